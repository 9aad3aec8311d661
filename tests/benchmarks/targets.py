"""Each speed target as a ratio, from one run: python -m tests.benchmarks.targets [word ...]"""

import io
import json
import os
import random
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
import tracemalloc
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from itertools import cycle
from math import exp, nan
from operator import mul
from pathlib import Path
from shutil import which
from unittest.mock import patch

import purelinreg as p
from purelinreg.sums import whole_numbers

from .harness import make, race, textbook


def faster(work, ours, theirs, rival, target):
    a, b = race(ours, theirs)
    print(f"{work:46}{a * 1000:9.3f} ms {b / a:6.2f}x as fast as {rival} (target {target})")


def costs(work, ours, theirs, rival, target):
    a, b = race(ours, theirs)
    print(f"{work:46}{a * 1000:9.3f} ms {a / b:6.2f}x the cost of {rival} (target {target})")


def fitting(X, y, model=None):
    return lambda: (model or p.LinearRegression()).fit(X, y)


def typical(work, draw, ours, theirs, rival, target):
    """The median of five draws, since speed depends on the scales and offsets that are drawn."""
    draws = (draw(seed=seed) for seed in range(5))
    times = [race(partial(ours, *data), partial(theirs, *data), seconds=0.8) for data in draws]
    low, _, middle, _, high = sorted(b / a for a, b in times)
    took, spread = statistics.median(a for a, _ in times) * 1000, f"{low:.2f} to {high:.2f}"
    print(f"{work:46}{took:9.3f} ms {middle:6.2f}x as fast as {rival} ({spread}; target {target})")


def fit(X, y, exact=False):
    return p.LinearRegression(exact=exact).fit(X, y)


def released():
    """The package as it was in version 0.3.0, under another name."""
    folder = Path(tempfile.mkdtemp())
    archive = ["git", "archive", "--prefix=released/", "b7c16e3:purelinreg"]
    with tarfile.open(fileobj=io.BytesIO(subprocess.check_output(archive))) as files:
        files.extractall(folder)
    sys.path.insert(0, str(folder))
    return import_module("released")


def once(work):
    start = time.perf_counter()
    with suppress(p.SingularMatrixError):
        work()
    return time.perf_counter() - start


def core():
    for work, draw, exact in [
        ("fit 10 x 3", partial(make, 10, 3), False),
        ("fit 100 x 3", partial(make, 100, 3), False),
        ("fit 10,000 x 10", partial(make, 10_000, 10), False),
        ("fit 2,000 x 50", partial(make, 2000, 50), False),
        ("exact=True, 10,000 x 10", partial(make, 10_000, 10), True),
        ("near-perfect fit, 10,000 x 10", partial(make, 10_000, 10, noise=1e-6), False),
    ]:
        typical(work, draw, partial(fit, exact=exact), textbook, "textbook", 2)


def earlier():
    old = released()
    for work, draw, target in [
        ("fit 10 x 3", partial(make, 10, 3), "none"),
        ("fit 100 x 3", partial(make, 100, 3), 1.5),
        ("fit 1,000 x 3", partial(make, 1000, 3), 1.8),
        ("fit 10,000 x 10", partial(make, 10_000, 10), 1.15),
        ("fit 2,000 x 50", partial(make, 2000, 50), 0.85),
        ("fit 10,000 x 3, R² of 0.9995", partial(make, 10_000, 3, noise=0.02), 2.5),
    ]:
        typical(work, draw, fit, lambda X, y: old.LinearRegression().fit(X, y), "0.3.0", target)
    for rows in 1, 10_000:
        X, y = make(10_000, 5)
        ours, theirs = (partial(m.LinearRegression().fit(X, y).predict, X[:rows]) for m in (p, old))
        faster(f"predict {rows:,} x 5", ours, theirs, "0.3.0", "none")


def points(n, seed):
    X, y = make(n, 1, seed=seed)
    return [row[0] for row in X], y


def lines():
    for n, target in (10, "none"), (100, 0.3), (1000, 0.85), (100_000, 1.25):
        work, draw = f"a line through {n:,} points", partial(points, n)
        typical(work, draw, fit, statistics.linear_regression, "statistics", target)
    work, draw = "Sums.of, 100,000 points", partial(points, 100_000)
    typical(work, draw, p.Sums.of, statistics.linear_regression, "statistics", 0.15)


def peers():
    if not find_spec("sklearn"):
        return
    import numpy
    from scipy.stats import linregress
    from sklearn.linear_model import LinearRegression
    from statsmodels.api import OLS, add_constant

    def summarised(X, y):
        return p.summary(fit(X, y))

    def p_values(X, y):
        return OLS(y, add_constant(X)).fit().pvalues

    work = "a line through 30 points, with its summary"
    typical(work, partial(points, 30), summarised, linregress, "linregress", 2)
    typical("30 x 3, with its summary", partial(make, 30, 3), summarised, p_values, "OLS", 1.5)
    for n, width, target in (100, 3, 6), (1000, 3, 1), (100_000, 3, 1), (10_000, 50, "none"):
        work, draw = f"fit {n:,} x {width}", partial(make, n, width)
        typical(work, draw, fit, lambda X, y: LinearRegression().fit(X, y), "scikit-learn", target)
    for n, width in (10, 1), (10_000, 10):
        X, y = make(n, width)
        lstsq = partial(numpy.linalg.lstsq, numpy.c_[numpy.ones(n), X], numpy.array(y), rcond=None)
        costs(f"fit {n:,} x {width}", fitting(X, y), lstsq, "lstsq on ready arrays", "none")


def headline():
    """The README's table: each library's time, from lists, in milliseconds."""
    if not find_spec("sklearn"):
        return
    import numpy
    from sklearn.linear_model import LinearRegression

    def lstsq(X, y):
        return numpy.linalg.lstsq(numpy.c_[numpy.ones(len(y)), X], y)

    for n, width in (100, 1), (100, 3), (10_000, 10):
        X, y = make(n, width)
        x = [row[0] for row in X] if width == 1 else X
        rivals = {"ours": partial(fit, x, y), "lstsq": partial(lstsq, x, y)}
        rivals["scikit-learn"] = partial(LinearRegression().fit, X, y)
        if width == 1:
            rivals["statistics"] = partial(statistics.linear_regression, x, y)
        times = [f"{name} {t * 1000:.3f}" for name, t in zip(rivals, race(*rivals.values()))]
        print(f"{f'{n:,} x {width}, in ms':46}{', '.join(times)}")


def factors():
    formula = "y ~ x + z + factor(id)"
    for levels, target in (300, 0.5), (900, 2):
        X, y = make(8 * levels, 2)
        x, z = zip(*X)
        data = {"y": y, "x": list(x), "z": list(z), "id": [i % levels for i in range(len(y))]}
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "panel.csv")
            write_csv(path, data)
            script = f"d <- read.csv('{path}'); summary(lm({formula}, d))"
            job = partial(lambda data: p.summary(p.lm(formula, data)), data)
            against_r(f"{levels} levels with summary", job, script, target)


def correlated(n, width, correlation):
    """y is of the order of 1e4."""
    rng, own = random.Random(0), (1 - correlation) ** 0.5
    shared = [rng.gauss(0, correlation**0.5) for _ in range(n)]
    X = [[common + rng.gauss(0, own) for _ in range(width)] for common in shared]
    slopes = [rng.gauss(0, 1e4 / width**0.5) for _ in range(width)]
    return X, [sum(map(mul, row, slopes)) + rng.gauss(0, 1000) for row in X]


def wide():
    X, y = make(500, 100)
    dependent = [row[:-1] + [row[0] + row[1]] for row in X]
    work = "naming a dependent column, 500 x 100"
    costs(work, partial(once, fitting(dependent, y)), partial(fit, X, y, True), "an exact fit", 1.5)
    for n, width in (600, 200), (900, 300):
        model = p.LinearRegression()
        took = once(fitting(*make(n, width, "standard"), model))
        saved = len(json.dumps(model.to_dict())) / 1e6
        print(f"{f'fit {n} x {width}, standard':46}{took:9.2f} s, saved in {saved:.1f} MB")
    for width in 100, 200, 400:
        X, y = correlated(1000, width, 0.8)
        lasso, ridge = fitting(X, y, p.Lasso()), fitting(X, y, p.Ridge())
        costs(f"lasso, 1,000 x {width}, correlated", lasso, ridge, "ridge", 2)
    X, y = make(50, 200, "standard")
    labels = [value > statistics.median(y) for value in y]
    took = once(fitting(X, labels, p.LogisticRegression(1.0)))
    print(f"{'penalised logistic, 50 x 200':46}{took:9.2f} s")


def accelerators():
    """Each must be twice as fast as the code without it, on a job that takes over 10 ms."""

    def pays(work, job, name, stand_in):
        def without():
            with patch(f"purelinreg.{name}", stand_in):
                job()

        faster(work, job, without, f"without it, by {name}", 2)

    X, y = make(10_000, 10)
    model, never = fit(X, y), 10**9
    pays("floats, 10,000 x 10", partial(fit, X, y), "solvers.accelerators.MANY_VALUES", never)
    job = partial(fit, *points(100_000, 0), True)
    pays("an exact line through 100,000 points", job, "sums._whole_quickly", lambda values: None)
    job = partial(fit, *make(2000, 50), True)
    pays("packed products, 2,000 x 50", job, "solvers.accelerators.MANY_PRODUCTS", never)
    job = partial(fit, *make(60, 30), True)
    pays("fixed-point elimination, 60 x 30", job, "solvers.accelerators.USE_ACCELERATORS", False)
    panel = {"y": y[:1200], "id": [i % 150 for i in range(1200)]}
    job = partial(p.lm, "y ~ factor(id)", panel)
    pays("sparse products, 150 levels", job, "solvers.accelerators.MANY_PRODUCTS", never)
    job = fitting(*make(50, 200, "standard"), p.Ridge())
    pays("dual ridge, 50 x 200", job, "models.ridge.suits_dual", lambda data: False)
    job = partial(model.predict, X)
    pays(
        "predictions in floats, 10,000 x 10",
        job,
        "solvers.solution.Solution.terms_cancel",
        lambda fit: True,
    )
    pays(
        "10,000 predictions of one row",
        lambda: list(map(model.predict, X)),
        "models.info.FEW_ROWS",
        0,
    )
    job = partial(p.predict_interval, model, X)
    pays("intervals in floats, 10,000 x 10", job, "stats.leverage.MOST_INFLATION_IN_FLOATS", 0)

    def by_sums(sums, row, sign):
        return sums.plus(p.Sums.of_whole(list(map(whole_numbers, zip(row[:-1]))), row[-1:]), sign)

    def adding():
        list(map(p.StreamingRegression(window=48).add, *line))

    line = points(10_000, 0)
    pays("10,000 adds to a window", adding, "models.streaming._plus_one_row", by_sums)


def formulas():
    X, y = make(1_000_000, 2)
    x, z = map(list, zip(*X))
    data = {"y": y, "x": x, "z": z, "g": [i % 1000 for i in range(len(y))]}
    whole = partial(p.lm, "y ~ x + z", data)
    costs("subset, half of 1,000,000 rows", partial(whole, subset="g < 500"), whole, "all", "none")
    data = {name: column[:30_000] for name, column in data.items()}
    job, whole = partial(p.lm_by, "y ~ x + z", data, "g"), partial(p.lm, "y ~ x + z", data)
    costs("lm_by, 1,000 groups of 30", job, whole, "one fit", "none")


def in_r(script):
    """The best of three times of the script's last statement."""
    *steps, last = script.split("; ")
    steps.append(f"cat(min(replicate(3, system.time({last})[3])))")
    if not which("Rscript"):
        return nan
    return float(subprocess.check_output(["Rscript", "-e", "; ".join(steps)]))


def against_r(work, ours, script, target):
    (took,), r = race(ours, seconds=0), in_r(script)
    print(f"{work:46}{took:9.2f} s  {r / took:6.2f}x as fast as R's {r} s (target {target})")


def write_csv(path, data):
    path.write_text("\n".join(",".join(map(str, row)) for row in [data, *zip(*data.values())]))


def corners():
    rng, times = random.Random(0), list(range(10_000))

    def adding(order):
        stream = p.StreamingRegression(span=20_000)
        return [stream.add(time, time % 7) for time in order]

    for name, order in ("newest first", times[::-1]), ("one very late", [0, -9999, *times[2:]]):
        ours, ordered = partial(adding, order), partial(adding, times)
        costs(f"10,000 adds to a span, {name}", ours, ordered, "in order", 3)
    x, y = points(10_000, 0)
    reading = partial(p.inverse_predict, fit(x[:30], y[:30]), y[0])
    costs("inverse_predict on a line", reading, fitting(x[:30], y[:30]), "the fit", "0.4 ms")
    if find_spec("scipy"):
        from scipy.stats import theilslopes

        ours = once(fitting(x, y, p.TheilSenRegression()))
        theirs = once(partial(theilslopes, y, x, method="joint"))
        work = "Theil-Sen, 10,000 points"
        print(f"{work:46}{ours:9.2f} s  {theirs / ours:6.2f}x as fast as scipy (target 10)")

    with tempfile.TemporaryDirectory() as folder:
        path, start = Path(folder, "data.csv"), datetime(2026, 1, 1)
        moments = [(start + timedelta(seconds=7 * i)).isoformat() for i in range(300_000)]
        write_csv(path, {"t": moments, "y": [f"{rng.gauss(9, 1):.3f}" for _ in moments]})
        script = f"lm(y ~ t, transform(read.csv('{path}'), "
        script += "t = as.POSIXct(t, 'UTC', '%Y-%m-%dT%H:%M:%S')))"
        against_r("300,000 ISO timestamps", lambda: p.lm("y ~ t", p.read_csv(path)), script, 1)

        data, formula = {"y": y, "x": x, "id": [i % 500 for i in times]}, "y ~ x + factor(id)"
        write_csv(path, data)
        script = f"d <- read.csv('{path}'); sandwich::vcovCL(lm({formula}, d), ~id, type = 'HC1')"
        work = "clustered errors, 500 fixed effects"
        against_r(
            work, lambda: p.robust_summary(p.lm(formula, data), data, cluster="id"), script, 0.5
        )


def limit():
    """It takes minutes, so it runs only when it is named."""
    rng = random.Random(0)
    X, y = make(2000, 1000, "standard")
    noise = [rng.gauss(0, 1) for _ in y]
    dependent = [row[:-1] + [row[0] + row[1]] for row in X]
    for work, given in (
        ("default", (X, noise)),
        ("exact", (X, y, True)),
        ("dependent", (dependent, y)),
    ):
        print(f"{'2,000 x 1,000, ' + work:46}{once(partial(fit, *given)):9.1f} s", flush=True)


def growth():
    tracemalloc.start()
    large = make(1_000_000, 5)
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.reset_peak()
    fitting(*large)()
    extra = tracemalloc.get_traced_memory()[1] - held
    tracemalloc.stop()
    small = make(100_000, 5)
    costs(
        "fit 1,000,000 x 5",
        fitting(*large),
        lambda: [fitting(*small)() for _ in range(10)],
        "10 fits of 100,000",
        1.3,
    )
    print(f"{'extra memory, 1,000,000 x 5':58} {extra / held:6.2f}x the input (target 0.5)")


def family():
    X, y = make(10_000, 10)
    model, rng = fitting(X, y)(), random.Random(0)
    costs(
        "fit and summary, 10,000 x 10", lambda: p.summary(fit(X, y)), fitting(X, y), "the fit", 1.2
    )
    costs("ridge", fitting(X, y, p.Ridge()), fitting(X, y), "a linear fit", 2)
    costs("lasso", fitting(X, y, p.Lasso(0.1)), fitting(X, y), "a linear fit", 2)
    costs("robust_summary", partial(p.robust_summary, model, X, y), fitting(X, y), "the fit", 6)
    costs("Huber", fitting(X, y, p.HuberRegression()), fitting(X, y), "a linear fit", 25)
    middle = statistics.fmean(y)
    labels = [rng.random() < 1 / (1 + exp(middle - value)) for value in y]
    costs("logistic", fitting(X, labels, p.LogisticRegression()), fitting(X, y), "a linear fit", 15)

    def in_chunks():
        stream = p.StreamingRegression()
        for start in range(0, len(y), 1000):
            stream.partial_fit(X[start : start + 1000], y[start : start + 1000])
        return stream.coef_

    costs(
        "partial_fit, chunks of 1,000",
        in_chunks,
        fitting(X, y, p.LinearRegression(exact=True)),
        "an exact fit",
        1.3,
    )
    x, y = [rng.uniform(1, 9) for _ in y], [rng.uniform(1, 9) for _ in y]
    faster(
        "cubic, 10,000 points",
        fitting(x, y, p.PolynomialRegression(3)),
        lambda: textbook([[v, v * v, v**3] for v in x], y),
        "textbook",
        "none",
    )
    for curve in p.ExponentialRegression(), p.PowerRegression():
        costs(type(curve).__name__, fitting(x, y, curve), fitting(x, y), "a linear fit", "none")
    ten = x[:10], y[:10]
    for window in 10, 10_000:
        stream, rows = p.StreamingRegression(window=window).fit(x, y), cycle(zip(x, y))
        costs(
            f"100 adds and slopes, window {window:,}",
            lambda stream=stream, rows=rows: [stream.add(*next(rows)).coef_ for _ in range(100)],
            lambda: [statistics.linear_regression(*ten) for _ in range(100)],
            "statistics on 10 points",
            10,
        )


def python(*arguments):
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    return partial(
        subprocess.run,
        [sys.executable, *arguments],
        check=True,
        capture_output=True,
        env=environment,
    )


def processes():
    data = "x = [i / 7 for i in range(100)]; y = [v * v % 3 for v in x]; "
    ours = python(
        "-c", data + "import purelinreg as p; print(p.LinearRegression().fit(x, y).coef_)"
    )
    if find_spec("numpy"):
        theirs = python("-c", data + "import numpy; print(numpy.polyfit(x, y, 1))")
        faster("new process, 100 points", ours, theirs, "numpy", 5.5)
    with tempfile.TemporaryDirectory() as folder:
        path, formula, rng = Path(folder, "data.csv"), "y ~ a + b + c + d + e", random.Random(0)

        def write(rows):
            with path.open("w") as file:
                file.write("y,a,b,c,d,e\n")
                file.writelines(
                    ",".join(f"{rng.uniform(0, 99):.4f}" for _ in range(6)) + "\n"
                    for _ in range(rows)
                )

        script = "import pandas, statsmodels.formula.api as api; "
        script += f"print(api.ols({formula!r}, pandas.read_csv({str(path)!r})).fit().summary())"
        for rows, target in (10_000, 3), (1_000_000, 0.8):
            write(rows)
            if find_spec("statsmodels"):
                ours, theirs = python("-m", "purelinreg", path, formula), python("-c", script)
                faster(
                    f"command line, {rows:,} x 5", ours, theirs, "pandas and statsmodels", target
                )
        if sys.platform == "linux":
            script = (
                "from purelinreg.cli import main; main(); print(open('/proc/self/status').read())"
            )
            peak = int(python("-c", script, path, formula)().stdout.split(b"VmHWM:")[1].split()[0])
            print(f"{'command line, 1,000,000 x 5':58} {peak / 1000:6.1f} MB (target 60)")


if __name__ == "__main__":
    print(sys.version)
    usual = [core, earlier, lines, peers, factors, wide, accelerators, formulas, family, corners]
    usual += [headline, processes, growth]
    named = [section for section in [*usual, limit] if section.__name__ in sys.argv[1:]]
    for section in named or usual:
        section()

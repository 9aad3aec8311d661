"""Each speed target as a ratio, from one run: python -m tests.benchmarks.targets [word ...]"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from itertools import cycle
from math import exp
from pathlib import Path

import purelinreg as p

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


def core():
    for work, draw, exact, target in [
        ("fit 10,000 x 10", partial(make, 10_000, 10), False, "6, reach 10"),
        ("fit 10,000 x 10, standard", partial(make, 10_000, 10, "standard"), False, 6),
        ("fit 2,000 x 50", partial(make, 2000, 50), False, 10),
        ("exact=True, 10,000 x 10", partial(make, 10_000, 10), True, 1.3),
        ("near-perfect fit, 10,000 x 10", partial(make, 10_000, 10, noise=1e-6), False, "none"),
    ]:
        typical(work, draw, partial(fit, exact=exact), textbook, "textbook", target)


def flat():
    def points(n, kind, seed):
        X, y = make(n, 1, kind, seed=seed)
        return [row[0] for row in X], y

    for n, kind, target in (100_000, "mixed", 2.5), (100_000, "standard", 2.5), (1000, "mixed", 2):
        work, draw = f"fit {n:,} points, {kind}", partial(points, n, kind)
        typical(work, draw, fit, statistics.linear_regression, "statistics", target)


def peers():
    if not find_spec("sklearn"):
        return
    import numpy
    from sklearn.linear_model import LinearRegression

    for n, width, target in (
        (100, 3, 5),
        (1000, 3, 1),
        (100_000, 1, 1),
        (100_000, 3, 1),
        (10_000, 50, "none"),
    ):
        work, draw = f"fit {n:,} x {width}", partial(make, n, width)
        typical(work, draw, fit, LinearRegression().fit, "scikit-learn", target)
    for n, width in (10, 1), (10_000, 10):
        X, y = make(n, width)
        lstsq = partial(numpy.linalg.lstsq, numpy.c_[numpy.ones(n), X], numpy.array(y), rcond=None)
        costs(f"fit {n:,} x {width}", fitting(X, y), lstsq, "lstsq on ready arrays", "none")


def wide():
    X, y = make(500, 100, "standard")
    for work, given in (
        ("floats", (X, y)),
        ("exact", (X, y, True)),
        ("dependent", ([row + row[:1] for row in X], y)),
    ):
        start = time.perf_counter()
        with suppress(p.SingularMatrixError):
            fit(*given)
        print(f"{'500 x 100, ' + work:46}{time.perf_counter() - start:9.2f} s")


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
    costs("summary, 10,000 x 10", partial(p.summary, model), fitting(X, y), "the fit", 0.2)
    costs("ridge", fitting(X, y, p.Ridge()), fitting(X, y), "a linear fit", 2)
    costs("lasso", fitting(X, y, p.Lasso(0.1)), fitting(X, y), "a linear fit", 2)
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
        faster("new process, 100 points", ours, theirs, "numpy", 4)
    with tempfile.TemporaryDirectory() as folder:
        path, formula, rng = Path(folder, "data.csv"), "y ~ a + b + c + d + e", random.Random(0)

        def write(rows):
            with path.open("w") as file:
                file.write("y,a,b,c,d,e\n")
                file.writelines(
                    ",".join(f"{rng.uniform(0, 99):.4f}" for _ in range(6)) + "\n"
                    for _ in range(rows)
                )

        write(10_000)
        if find_spec("statsmodels"):
            script = "import pandas, statsmodels.formula.api as api; "
            script += f"print(api.ols({formula!r}, pandas.read_csv({str(path)!r})).fit().summary())"
            faster(
                "command line, 10,000 x 5",
                python("-m", "purelinreg", path, formula),
                python("-c", script),
                "pandas and statsmodels",
                3,
            )
        if sys.platform == "linux":
            write(1_000_000)
            script = (
                "from purelinreg.cli import main; main(); print(open('/proc/self/status').read())"
            )
            start = time.perf_counter()
            peak = int(python("-c", script, path, formula)().stdout.split(b"VmHWM:")[1].split()[0])
            work, took = "command line, 1,000,000 x 5", time.perf_counter() - start
            print(f"{work:46}{took:9.1f} s  {peak / 1000:6.1f} MB (target 60)")


if __name__ == "__main__":
    print(sys.version)
    for section in core, flat, peers, wide, family, processes, growth:
        if section.__name__ in sys.argv[1:] or not sys.argv[1:]:
            section()

"""Every public function, input and kind of data at three sizes: python -m tests.benchmarks.sweep

Each cell is the time divided by that of a textbook fit of the same rows, so lower is faster, and
a figure that rises to the right grows faster than the rows do. To time a bundle of everything in
place of the package, give its module's name.
"""

import contextlib
import io
import statistics
import sys
import tempfile
from copy import copy
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from itertools import chain
from math import exp
from pathlib import Path

import purelinreg
from purelinreg import cli

from .harness import COLUMNS, make, race, textbook

SIZES = 14, 700, 40_000
p = import_module(sys.argv[1]) if sys.argv[1:] else purelinreg
matrix, metrics = p.matrix, p.metrics


def by_data(n):
    for kind in [*COLUMNS, "dependent", "near-perfect"]:
        X, y = make(n, 3, kind, noise=1e-7 if kind == "near-perfect" else 1, seed=1)
        model, weights = p.LinearRegression().fit(X, y), [1 + i % 4 / 3 for i in range(n)]
        yield f"fit, {kind}", p.LinearRegression().fit, X, y
        yield f"fit, {kind}, weighted", p.LinearRegression().fit, X, y, weights
        yield f"predict, {kind}", model.predict, X


def by_input(n):
    X, y = make(n, 3, seed=1)
    columns = dict(zip("abc", map(list, zip(*X))))
    makers = {"generator": lambda: (row for row in X), "mapping": lambda: columns}
    inputs = {"dicts": [dict(zip("abc", row)) for row in X]}
    for library, maker, given in (
        ("numpy", "array", X),
        ("pandas", "DataFrame", columns),
        ("polars", "DataFrame", columns),
    ):
        if find_spec(library):
            inputs[library] = getattr(import_module(library), maker)(given)
    makers.update({name: lambda value=value: value for name, value in inputs.items()})
    for name, maker in makers.items():
        model = p.LinearRegression().fit(maker(), y)
        yield f"fit from {name}", lambda maker=maker, model=model: model.fit(maker(), y)
        yield f"predict from {name}", lambda maker=maker, model=model: model.predict(maker())


def by_function(n, folder):
    X, y = make(n, 3, seed=1)
    middle, x = statistics.fmean(y), [row[0] for row in make(n, 1, "prices")[0]]
    positive, labels = (
        [exp((v - middle) / 9) for v in y],
        [(v > middle) != (i % 3 == 0) for i, v in enumerate(y)],
    )
    table = {"y": y, **dict(zip("abc", map(list, zip(*X)))), "g": ["uv"[i % 2] for i in range(n)]}
    path, model = Path(folder, "data.csv"), p.LinearRegression().fit(X, y)
    path.write_text("\n".join(",".join(map(str, row)) for row in [table, *zip(*table.values())]))
    for suffix, w in ("", None), (", weighted", [1 + i % 4 / 3 for i in range(n)]):
        for name, kind in [
            ("exact=True", p.LinearRegression(exact=True)),
            ("Ridge", p.Ridge()),
            ("Lasso", p.Lasso(0.1)),
            ("stream", p.StreamingRegression()),
            ("stream, window of all rows", p.StreamingRegression(window=n)),
        ]:
            yield name + suffix, lambda *given, kind=kind: kind.fit(*given).coef_, X, y, w
        for kind in p.PolynomialRegression(3), p.ExponentialRegression(), p.PowerRegression():
            yield f"{kind!r}{suffix}", kind.fit, x, positive, w
        yield f"LogisticRegression{suffix}", p.LogisticRegression(0.1).fit, X, labels, w
        yield f"HuberRegression{suffix}", p.HuberRegression().fit, X, y, w
        yield f"cross_validate{suffix}", partial(p.cross_validate, sample_weight=w), model, X, y
        yield f"lm{suffix}", p.lm, "y ~ a + b + g", table, w
        yield f"diagnose{suffix}", p.diagnose, p.LinearRegression().fit(X, y, w), X, y, w
        yield f"score{suffix}", model.score, X, y, w
    yield "TheilSenRegression", p.TheilSenRegression().fit, x, y
    yield "Sums.of, solve", lambda: p.Sums.of(X, y).solve()
    yield "Fit.predict", p.Sums.of(X, y).solve().predict, X
    yield "TextbookRegression", p.TextbookRegression().fit, X, y
    yield "summary", p.summary, model
    yield "f_test", p.f_test, p.summary(model), ["x0", "x1"]
    yield "compare", lambda: str(p.compare({"a": p.summary(model), "b": p.summary(model)}))
    yield "fitted", p.fitted, model, X
    yield "lm_by", p.lm_by, "y ~ a + b", table, "g"
    yield "model_matrix", p.model_matrix, "y ~ a + b + g", table
    yield "anova", p.anova, model
    yield "robust_summary", p.robust_summary, model, X, y
    yield "residuals", p.residuals, model, X, y
    yield "equation", str, model
    yield "to_source", p.to_source, model
    yield (
        "inverse_predict",
        p.inverse_predict,
        p.LinearRegression().fit(y, y[:-1] + [middle]),
        middle,
    )
    yield "lm with arithmetic", p.lm, "y ~ I(a / 2 + b) + log(c^2 + 1)", table
    yield "lm predict", p.lm("y ~ a + b + g", table).predict, table
    yield "logit", p.logit, "y ~ a", {**table, "y": labels}
    yield "predict_interval", p.predict_interval, model, X
    yield "cubic predict", p.PolynomialRegression(3).fit(x, y).predict, x
    yield "predict_proba", p.LogisticRegression(0.1).fit(X, labels).predict_proba, X
    yield "plot", p.plot, model, X, y
    yield "plot_residuals", p.plot_residuals, model, X, y
    yield "explain", p.explain, X, y
    yield "to_dict, from_dict", lambda: p.from_dict(model.to_dict())
    yield "matrix.transpose", matrix.transpose, X
    yield "matrix.matvec", matrix.matvec, X, X[0]
    yield "matrix.matmul", matrix.matmul, X, X[:3]
    # Elimination takes the cube of the side, so these sides make work in step with the rows.
    side = round(n ** (1 / 3))
    A, b = make(side, side, "standard")
    yield "matrix.identity", matrix.identity, side
    yield "matrix.solve", matrix.solve, A, b
    yield "matrix.inverse", matrix.inverse, A
    yield "matrix.determinant", matrix.determinant, A
    yield "explain_solve", p.explain_solve, [[2, 1], [4, 6]], [7, 18]
    stream = p.StreamingRegression().fit(X, y)
    yield "stream add, every row", lambda: list(map(p.StreamingRegression().add, X, y))
    yield "stream merge", copy(stream).merge, stream
    for name in purelinreg.metrics.__all__:
        given = {"accuracy_score": (labels, labels), "log_loss": (labels, [v / 100 for v in x])}
        yield name, getattr(metrics, name), *given.get(name, (y, positive))
    yield "read_csv, every column", lambda: dict(p.read_csv(path))
    yield "command line", cli.main, [str(path), "y ~ a + b + g"]
    for flags in ["--anova"], ["--robust"], ["--diagnose"], ["--predict", str(path)], ["--by", "g"]:
        yield f"command line {flags[0]}", cli.main, [str(path), "y ~ a + b", *flags]
    yield "command line --csv", cli.main, [str(path), "y ~ a + b", "--predict", str(path), "--csv"]


def main():
    table = {}
    for n in SIZES:
        X, y = make(n, 3, seed=1)
        with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
            for name, function, *given in chain(by_data(n), by_input(n), by_function(n, folder)):
                ours, theirs = race(
                    partial(function, *given), partial(textbook, X, y), seconds=0.05, rounds=2
                )
                table.setdefault(name, []).append(ours / theirs)
    print(f"{sys.version}\n{'rows':52}" + "".join(f"{n:10,}" for n in SIZES))
    for name, ratios in table.items():
        print(f"{name:52}" + "".join(f"{ratio:10.2f}" for ratio in ratios))


if __name__ == "__main__":
    main()

"""Each language's function is compiled and run."""

import json
import random
import re
import subprocess
import sys
from contextlib import suppress
from datetime import date
from math import exp
from statistics import pstdev

import pytest

import purelinreg as p
from purelinreg.data.expression import Expression

from ..shared import POST_X, POST_Y, near, tool

RNG = random.Random(0)
TABLE = {
    "t": [1_700_000_000 + 60 * k for k in range(40)],
    "a": [RNG.uniform(1, 9) for _ in range(40)],
    "b": [RNG.uniform(-3, 3) for _ in range(40)],
    "y": [20 + k**3 / 999 + RNG.random() for k in range(40)],
}
NAMES = [
    "*/ exit(1); /*",
    "a\nb\u2028c",
    "double",
    "lambda",
    "価格",
    "",
    "1st",
    "</script>\\",
    "log",
    "NAN",
]
NAMES += ["M_PI", "a b", "a_b", "coding: x", "z", "predict", "isinstance"]
NAMES += ["operator", "template", "errno", "PI", "HIGH", "PC1"]
ODD = {name: [RNG.random() for _ in range(40)] for name in NAMES}
FORMULAS = [
    "y ~ 1",
    "y ~ poly(t, 3) * a",
    "log(y) ~ log(a + 1) + I(a / b) + sin(2 * pi * a / 24) + I(-a^2 / 3) + abs(b):sqrt(a)",
    "y ~ 0 + I(b > 0) * a + I(a^-1.5) + log10(a) + log2(a + 2)",
    "y ~ I(t - 1700000000) + I(t > 1700000630) + I((t - 1700000000) / (1700009000 - t))",
    "y ~ exp(-b) + cos(a - -b) + I(1 - (a - b))",
]


def examples():
    for model in (
        p.PolynomialRegression(3),
        p.PowerRegression(),
        p.ExponentialRegression(),
        p.Ridge(),
    ):
        yield model.fit({"t": TABLE["t"]}, TABLE["y"]), TABLE
    yield p.PowerRegression().fit({"a": TABLE["a"]}, TABLE["y"]), TABLE
    yield p.PolynomialRegression(8).fit({"a": TABLE["a"]}, TABLE["y"]), TABLE
    yield p.LogisticRegression(1).fit(ODD, {"*/\n": [k % 3 == 0 for k in range(40)]}), ODD
    yield p.logit("I(b > 0) ~ a + t", TABLE), TABLE
    yield from ((p.lm(formula, TABLE), TABLE) for formula in FORMULAS)


# These lines go before the source, as Arduino.h would.
C_START = """#include <math.h>
#include <stdio.h>
static void show(long double value) { printf("%.17Lg\\n", value); }
#define PI 3.14159
#define HIGH 0x1
#define PC1 1
"""
SHORT_DOUBLES = "#define double float\n"
ORDINARY = ["python", "c", "c++", "javascript", "micropython"]
BOARDS = ["micropython-32", "c-32", "c++-32"]
HOSTS = [pytest.param(x, marks=pytest.mark.hosts) if "micro" in x else x for x in ORDINARY + BOARDS]


class Refused(Exception):
    """The source did not compile, or raised an error."""


def output_of(*command):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        raise Refused(done.stdout + done.stderr)
    return done.stdout


def run(host, model, rows, folder, **options):
    """What the model's function gives for each row."""
    calls = [f"predict({json.dumps(row)[1:-1]})" for row in rows]
    path = folder / "f.txt"
    if host.startswith("c"):
        source = (SHORT_DOUBLES if host in BOARDS else "") + p.to_source(model, "c", **options)
        main = "".join(f"show({call});" for call in calls)
        path.write_text(f"{C_START}{source}int main(void) {{ {main} }}", "utf-8")
        flags = ["-x", "c++", "-std=c++11"] if "++" in host else ["-x", "c", "-std=c99"]
        flags += ["-fsingle-precision-constant"] if host in BOARDS else []
        flags += ["-Wall", "-Wextra", "-Werror", "-o", folder / "f"]
        output_of(tool("CC", "cc"), *flags, path, "-lm")
        return list(map(float, output_of(folder / "f").split()))
    if host == "javascript":
        source, show, program = (
            p.to_source(model, host, **options),
            "console.log",
            tool("NODE", "node"),
        )
    else:
        source, show, program = p.to_source(model, **options), "print", sys.executable
        if host != "python":
            program = tool(host.upper().replace("-", "_"), host)
    assert "</script" not in source
    path.write_text(source + "".join(f"{show}({call})\n" for call in calls), "utf-8")
    return list(map(float, output_of(program, path).split()))


def rows_of(model, X):
    return [[X[x.name][row] for x in model._info.design.predictors()] for row in range(40)]


def right_on(host, expected):
    """Short floats promise a thousandth or so of the spread."""
    if host in BOARDS:
        return pytest.approx(expected, rel=0, abs=2e-3 * (pstdev(expected) or expected[0]))
    return near(expected)


@pytest.mark.parametrize("host", HOSTS)
def test_the_function_gives_the_predictions(host, tmp_path):
    for model, X in examples():
        is_logistic = hasattr(model, "predict_proba")
        expected = [yes for _, yes in model.predict_proba(X)] if is_logistic else model.predict(X)
        assert run(host, model, rows_of(model, X), tmp_path) == right_on(host, expected), model


@pytest.mark.parametrize("host", HOSTS)
def test_the_inverse_gives_x_back(host, tmp_path):
    curves = p.LinearRegression(), p.ExponentialRegression(), p.PowerRegression()
    for x in "t", "a":
        y = [2 + 7 * (value - min(TABLE[x])) / pstdev(TABLE[x]) for value in TABLE[x]]
        X, data = {x: TABLE[x]}, {x: TABLE[x], "y": y}
        models = [curve.fit(X, y) for curve in curves] + [p.lm(f"y ~ I(({x} - 5) / -2)", data)]
        if x == "a":
            formulas = "log(y) ~ log(a)", "y ~ log10(a)", "y ~ 0 + a"
            models += [p.lm(formula, data) for formula in formulas]
        for model in models:
            found = run(host, model, [[y] for y in model.predict(X)], tmp_path, inverse=True)
            tolerance = (2e-3 if host in BOARDS else 1e-9) * pstdev(TABLE[x])
            assert found == pytest.approx(TABLE[x], rel=0, abs=tolerance), model


@pytest.mark.parametrize("host", HOSTS)
def test_a_fractional_timestamp_is_right_or_refused(host, tmp_path):
    model = p.LinearRegression().fit({"t": [1_800_000_000, 1_800_000_100]}, [0, 50])
    if host in BOARDS:
        with pytest.raises(Refused, match="pass an int|invalid operands"):
            run(host, model, [[1_800_000_000.5]], tmp_path)
    else:
        assert run(host, model, [[1_800_000_000.5]], tmp_path) == [0.25]
        assert run(host, model, [[0.25]], tmp_path, inverse=True) == [1_800_000_000.5]


@pytest.mark.parametrize("host", HOSTS[-3:])
@pytest.mark.parametrize(
    "formula",
    [
        "y ~ log(t)",
        "y ~ t + sin(t / 100)",
        "y ~ I(t^2)",
        "y ~ I(near^2) + I(near^4)",
        "y ~ poly(west, 2) + log(-west)",
        "y ~ I(a + 5000000.5) + 0 + b",
        "t ~ a",
        "y ~ exp(12 * a)",
    ],
)
def test_what_short_floats_would_get_wrong_does_not_run(host, formula, tmp_path):
    data = {**TABLE, "near": [1e6 + a for a in TABLE["a"]], "west": [b - 122 for b in TABLE["b"]]}
    model = p.lm(formula, data)
    with pytest.raises(Refused, match="needs 64-bit"):
        run(host, model, rows_of(model, data), tmp_path)


def test_ordinary_data_get_no_guard():
    rng = random.Random(0)
    kinds = [(0, 1), (20, 5), (2020, 3), (101_325, 500), (-122.3, 0.1), (3e5, 1e5), (1e9, 3e8)]
    for _ in range(300):
        data = {
            x: [rng.gauss(*kind) for _ in range(20)] for x, kind in zip("aby", rng.sample(kinds, 3))
        }
        formula = rng.choice(["y ~ a", "y ~ a + b", "y ~ a * b", "y ~ poly(a, 3)"])
        assert not re.search("#if|long", p.to_source(p.lm(formula, data), "c")), formula


@pytest.mark.parametrize("host", ["python", "c", "javascript"])
@pytest.mark.parametrize("terms", ["I({})", "0 + I({})", "a:I({})", "I(2 * ({}))"])
@pytest.mark.parametrize("condition", ["b > 0 & log(b) < 0.5", "!(b > 0) | sqrt(b) > 1"])
def test_a_condition_guards_its_right_side_as_in_predict(condition, terms, host, tmp_path):
    model = p.lm(f"y ~ {terms.format(condition)}", TABLE)
    assert run(host, model, rows_of(model, TABLE), tmp_path) == near(model.predict(TABLE))


def test_conditions(monkeypatch, tmp_path):
    model = p.LinearRegression().fit({"a": [0, 1, 0], "b": [0, 0, 1]}, [0, 1, 0])
    a, b = Expression("column", text="a"), Expression("column", text="b")
    both = Expression("&", (Expression(">", (a, b)), Expression("!", (b,))))
    either = Expression("|", (both, Expression("<", (a, Expression("number", text="0")))))
    monkeypatch.setattr(model._info.design, "definitions", lambda: {"a": either})
    for host in "python", "c", "javascript":
        assert run(host, model, [[2, 0], [2, 1], [0, 0], [-1, 5]], tmp_path) == [1, 0, 0, 1]
    text = Expression("==", (b, Expression("text", text="yes")))
    monkeypatch.setattr(model._info.design, "definitions", lambda: {"a": text})
    with pytest.raises(ValueError, match="'b' holds text"):
        p.to_source(model)


def test_a_line_is_a_few_readable_lines():
    model = p.LinearRegression().fit({"unit price": [0, 2]}, {"sold": [5, 4]})
    assert p.to_source(model, "javascript", name="sold").splitlines() == [
        "function sold(unit_price) {",
        "    // Gives 'sold'.",
        "    // unit_price is 'unit price'.",
        "    return 5.0",
        "        - 0.5 * unit_price;",
        "}",
    ]


@pytest.mark.parametrize("host", HOSTS)
def test_a_probability_far_out_in_the_tail(host, tmp_path):
    model = p.LogisticRegression().fit([0, 0, 1, 1], [0, 1, 0, 1], [1, 1, 1, exp(1)])
    low, tail, overflowing, high = run(host, model, [[-1e4], [-50], [-110], [1e4]], tmp_path)
    assert [low, tail, high] == near([0, exp(-50), 1], 1e-5 if host in BOARDS else 1e-9)
    assert 0 <= overflowing < 1e-43


@pytest.mark.parametrize(
    "model, options, message",
    [
        (p.lm("y ~ g", {"y": POST_Y, "g": ["a", "b"] * 5}), {}, "'g' holds levels"),
        (
            p.lm("y ~ d", {"y": [1, 2], "d": [date(2026, 1, 1), date(2026, 1, 2)]}),
            {},
            "'d' holds dates",
        ),
        (p.LinearRegression().fit(POST_X, [[1, 2]] * 10), {}, "y has 2 columns"),
        (
            p.LinearRegression().fit([[k * 10**9, k * 10**9 + k % 2] for k in range(10)], POST_Y),
            {},
            "cancel",
        ),
        (p.LinearRegression().fit(POST_X, POST_Y), {"language": "go"}, "language is 'go'"),
        (p.LinearRegression().fit(POST_X, POST_Y), {"name": "f(); g"}, "name is"),
        (p.PolynomialRegression(2).fit(POST_X, POST_Y), {"inverse": True}, "only a line"),
        (p.lm("y ~ a + b", TABLE), {"inverse": True}, "only a line"),
        (p.lm("y ~ 1", TABLE), {"inverse": True}, "only a line"),
        (p.lm("y ~ sin(a)", TABLE), {"inverse": True}, "not one in 'sin"),
        (p.logit("I(b > 0) ~ a", TABLE), {"inverse": True}, "only a line"),
        (p.LinearRegression().fit([1, 2], [3, 3]), {"inverse": True}, "slope is 0"),
        (p.LinearRegression(), {}, "no fit yet"),
    ],
)
def test_what_it_cannot_express_is_refused(model, options, message):
    with pytest.raises(ValueError, match=message):
        p.to_source(model, **options)


@pytest.mark.parametrize("flags", [["-x", "c"], ["-x", "c++", "-std=c++20"]], ids=["c", "c++"])
def test_every_name_that_is_accepted_for_c_compiles(flags, tmp_path):
    """The candidates are all the words in the standard's math.h and float.h, and some keywords."""
    compiler, path = tool("CC", "cc"), tmp_path / "f.txt"
    path.write_text("#include <float.h>\n#include <math.h>\n")
    headers = output_of(compiler, "-x", "c", "-std=c99", "-E", "-dD", "-P", path)
    names = {*re.findall(r"\b[A-Za-z]\w*", headers), "template", "operator", "xor", "requires"}
    model, sources = p.ExponentialRegression().fit(POST_X, POST_Y), {}
    for name in names | {"celsius", "CO2"}:
        with suppress(ValueError):
            sources[name] = p.to_source(model, "c", name)
    assert {"celsius", "CO2"} <= set(sources) and "remainder" in names - set(sources)
    path.write_text("#include <float.h>\n" + "".join(sources.values()))
    output_of(compiler, *flags, "-fsyntax-only", path)
    assert "def remainder(" in p.to_source(model, "python", "remainder")

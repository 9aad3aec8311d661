"""Each language's function is compiled and run."""

import json
import random
import subprocess
import sys
from datetime import date
from math import exp

import pytest

import purelinreg as p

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
NAMES += ["M_PI", "a b", "a_b", "coding: x", "z", "predict"]
ODD = {name: [RNG.random() for _ in range(40)] for name in NAMES}
FORMULAS = [
    "y ~ 1",
    "y ~ poly(t, 3) * a",
    "log(y) ~ log(a + 1) + I(a / b) + sin(2 * pi * a / 24) + I(-a^2 / 3) + abs(b):sqrt(a)",
    "y ~ 0 + I(b > 0) * a + I(a^-1.5) + log10(a) + log2(a + 2)",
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


def run(language, source, calls, folder):
    if language == "c":
        prints = "".join(f'printf("%.17g\\n", {call});' for call in calls)
        (folder / "f.c").write_text(
            f"{source}#include <stdio.h>\nint main(void) {{ {prints} }}", "utf-8"
        )
        flags = ["-std=c99", "-Wall", "-Wextra", "-Werror", "-o", folder / "f"]
        subprocess.run([tool("CC", "cc"), folder / "f.c", *flags, "-lm"], check=True)
        command = [folder / "f"]
    else:
        show, program = (
            ("print", sys.executable)
            if language == "python"
            else ("console.log", tool("NODE", "node"))
        )
        (folder / "f").write_text(source + "".join(f"{show}({call})\n" for call in calls), "utf-8")
        command = [program, folder / "f"]
    return list(map(float, subprocess.check_output(command).split()))


@pytest.mark.parametrize("language", ["python", "c", "javascript"])
def test_the_function_gives_the_predictions(language, tmp_path):
    for model, X in examples():
        columns = [X[predictor.name] for predictor in model.predictors()]
        calls = [f"predict({json.dumps([c[row] for c in columns])[1:-1]})" for row in range(40)]
        is_logistic = hasattr(model, "predict_proba")
        expected = [yes for _, yes in model.predict_proba(X)] if is_logistic else model.predict(X)
        source = p.to_source(model, language)
        assert run(language, source, calls, tmp_path) == near(expected), source
        assert "</script" not in source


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


def test_a_probability_far_out_in_the_tail(tmp_path):
    model = p.LogisticRegression().fit([0, 0, 1, 1], [0, 1, 0, 1], [1, 1, 1, exp(1)])
    found = run("python", p.to_source(model), ["predict(-1e4)", "predict(-50)"], tmp_path)
    assert found == near([0, exp(-50)])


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
        (p.LinearRegression(), {}, "no fit yet"),
    ],
)
def test_what_it_cannot_express_is_refused(model, options, message):
    with pytest.raises(ValueError, match=message):
        p.to_source(model, **options)

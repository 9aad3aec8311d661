"""The printed equation, typed into a calculator, gives the predictions."""

import random
import re
from math import exp, log, sqrt
from statistics import pstdev

import pytest

import purelinreg as p

from ..shared import POST_X, POST_Y, shared


def typed_in(equation, **values):
    """The right side, worked out in floats as it is written. The text is this test's own."""
    right = re.sub(r"(?<=\d) (?=[a-z(])", " * ", equation.rpartition(" = ")[2]).replace("^", "**")
    return eval(right, {"exp": exp, "log": log, "sqrt": sqrt, **values})


def assert_reproduces(model, X, predictions):
    found = [typed_in(p.equation(model), **dict(zip(X, row))) for row in zip(*X.values())]
    assert found == pytest.approx(predictions, rel=0, abs=2e-4 * pstdev(predictions))


def test_the_usual_case():
    model = p.lm("Sales ~ TV", p.read_csv(shared("data/Advertising.csv")))
    assert p.equation(model) == str(model) == "Sales = 7.03259 + 0.0475366 TV"


@pytest.mark.parametrize("start", [1, 2015, 1_700_000_000])
@pytest.mark.parametrize("height", [0, 1e9])
@pytest.mark.parametrize(
    "model",
    [
        p.LinearRegression(),
        p.PolynomialRegression(3),
        p.PolynomialRegression(6),
        p.PolynomialRegression(2, fit_intercept=False),
        p.ExponentialRegression(),
        p.PowerRegression(),
        p.Ridge(),
        p.HuberRegression(),
        p.StreamingRegression(),
    ],
    ids=repr,
)
def test_models_of_one_x(model, start, height):
    rng, X = random.Random(0), {"x": range(start, start + 200)}
    model.fit(X, [height + 10 + k * k / 900 + rng.random() for k in range(200)])
    assert_reproduces(model, X, model.predict(X))


@pytest.mark.parametrize(
    "right", ["poly(t, 3) * z", "I((t - 5)^2 / 7) + t + sqrt(z)", "0 + t + t:z + z"]
)
def test_formulas_over_timestamps(right):
    rng = random.Random(0)
    X = {"t": [1.7e9 + 60 * k for k in range(40)], "z": [rng.uniform(1, 9) for _ in range(40)]}
    model = p.lm(f"y ~ {right}", {**X, "y": [rng.random() for _ in range(40)]})
    assert_reproduces(model, X, model.predict(X))


def test_levels_classes_and_several_y():
    data = {"x": [0, 1, 0, 1], "g": list("aabb"), "y": [1, 3, 0, -1]}
    assert str(p.lm("y ~ x * g", data)) == "y = 1 + 2 x - 1 gb - 3 x * gb"
    odds = p.LogisticRegression().fit(POST_X, [0, 1, 0, 0, 1, 1, 1, 0, 0, 1])
    assert str(odds).startswith("P(y = 1) = ")
    assert_reproduces(odds, {"x": POST_X}, [yes for _, yes in odds.predict_proba(POST_X)])
    assert (
        str(p.LinearRegression().fit([0, 1], {"u": [1, 3], "v": [0, -1]}))
        == "u = 1 + 2 x\nv = 0 - 1 x"
    )


def test_names_stay_text_and_an_unfitted_model_has_no_equation():
    data = {"\x1b[2J": POST_X, "g": ["\x07", "b"] * 5, "y": POST_Y}
    model = p.lm("y ~ .", data)
    assert (str(model) + repr(model)).isprintable()
    assert str(p.Ridge()) == repr(p.Ridge())
    with pytest.raises(p.NotFittedError):
        p.equation(p.Ridge())


def test_even_powers_of_a_negative_x():
    X = {"x": [-122.3 + k / 100 for k in range(-10, 10)]}
    model = p.lm("y ~ I(x^2) + I(x^4)", {**X, "y": [k * k for k in range(20)]})
    assert "(abs(x) - 122.3" in str(model)
    assert_reproduces(model, X, model.predict(X))


CASES = 300
TERMS = ["x", "I(x^2)", "I(x^3)", "I(x^4)", "z", "I(z^2)", "x:z", "I(x^2):z", "I(-x^2 / 3):I(z^2)"]
TERMS += ["I((x - 5)^2)", "log(abs(z))", "I(x^3):z"]


def random_case(rng):
    X = {}
    for name in "xz":
        offset = rng.choice([0, 3, 122.3, 2020, 1e6]) * rng.choice([-1, 1])
        signs = [-1, 1] if rng.random() < 0.1 else [1]
        X[name] = [rng.choice(signs) * (offset + rng.uniform(-2, 2)) for _ in range(20)]
    terms = rng.sample(TERMS, rng.randint(1, 4)) + ["0"] * (rng.random() < 0.2)
    return f"y ~ {' + '.join(terms)}", {**X, "y": [rng.gauss(0, 1) for _ in range(20)]}


def test_the_equation_and_the_source_give_the_predictions_of_random_formulas():
    rng, checked = random.Random(0), 0
    for _ in range(CASES):
        formula, data = random_case(rng)
        try:
            model = p.lm(formula, data)
            source = p.to_source(model)
        except ValueError as error:
            assert isinstance(error, p.SingularMatrixError) or "cancel" in str(error)
            continue
        names, expected, spread = {}, model.predict(data), pstdev(data["y"])
        exec(source, names)
        found = list(
            map(names["predict"], *[data[x.name] for x in model._info.design.predictors()])
        )
        assert found == pytest.approx(expected, rel=0, abs=1e-8 * spread), source
        typed = [typed_in(str(model), x=x, z=z) for x, z in zip(data["x"], data["z"])]
        assert typed == pytest.approx(expected, rel=0, abs=1e-3 * spread), str(model)
        checked += 1
    assert checked > 0.8 * CASES

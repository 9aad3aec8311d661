"""Many columns: large factors and dependence, against fractions."""

import json
import random

import pytest

import purelinreg as p

from ..oracle import coefficients, exact_fit
from ..shared import near


def whole_numbers(width, shared, offset):
    """Short ones, so that the oracle is quick. shared makes the columns alike."""
    rng = random.Random(shared)
    common = [rng.randint(-shared, shared) for _ in range(3 * width)]
    X = [[offset + c + rng.randint(-9, 9) for _ in range(width)] for c in common]
    return X, [sum(row) * 1000 + rng.randint(-9, 9) for row in X]


@pytest.mark.parametrize(
    "shared, offset, intercept",
    [(0, 0, True), (30, 10**12, True), (30, 0, False), (10**4, 0, True)],
)
def test_the_nearest_floats(shared, offset, intercept):
    X, y = whole_numbers(28, shared, offset)
    model, truth = p.LinearRegression(intercept).fit(X, y), exact_fit(X, y, None, intercept)
    assert coefficients(model) == [float(b) for b in truth.coef]
    assert p.summary(model).stderr == near(truth.stderr, 1e-11)
    reopened = p.from_dict(json.loads(json.dumps(model.to_dict())))
    assert vars(p.summary(reopened)) == vars(p.summary(model))
    assert p.predict_interval(reopened, X[:2]) == p.predict_interval(model, X[:2])


def test_clean_data_gives_a_clean_answer():
    X, _ = whole_numbers(40, 0, 1000)
    y = [3 * row[0] for row in X]
    model = p.LinearRegression().fit(X, y)
    assert coefficients(model) == [0, 3] + [0] * 39 and model.predict(X) == y


def test_the_nearest_floats_with_a_penalty():
    X, y = whole_numbers(28, 10**4, 0)
    expected = [float(b) for b in exact_fit(X, y, alpha=2).coef]
    assert coefficients(p.Ridge(2).fit(X, y)) == expected


@pytest.mark.parametrize("scale", [1, 0.1])
@pytest.mark.parametrize("place", [3, 99])
def test_a_dependent_column_is_named(scale, place):
    X, y = whole_numbers(100, 0, 50)
    for row in X:
        row[place] = (row[0] + 3 * row[2]) * scale
    with pytest.raises(p.SingularMatrixError, match=f"columns 0, 2 and {place} depend"):
        p.LinearRegression(exact=True).fit(X, y)


def test_columns_too_alike_for_floats_are_still_fitted():
    X, y = whole_numbers(26, 0, 0)
    for row in X:
        row[-1] += row[0] * 10**9
    assert coefficients(p.LinearRegression().fit(X, y)) == [float(b) for b in exact_fit(X, y).coef]


@pytest.mark.parametrize("weighted", [False, True])
def test_a_large_factor_equals_its_dummies(weighted):
    rng = random.Random(0)
    data = {"id": [i % 40 for i in range(700)], "g": [rng.choice("aaab") for _ in range(700)]}
    data.update({name: [rng.randint(900, 999) for _ in range(700)] for name in "xy"})
    weights = [1 + i % 3 for i in range(700)] if weighted else None
    rows = zip(data["id"], data["g"], data["x"])
    X = [[x, *[i == k for k in range(1, 40)], g == "b", x * (g == "b")] for i, g, x in rows]
    model, truth = (
        p.lm("y ~ x + factor(id) + g + x:g", data, weights),
        exact_fit(X, data["y"], weights),
    )
    assert coefficients(model) == [float(b) for b in truth.coef]
    assert p.summary(model).stderr == near(truth.stderr, 1e-11)
    dense = p.LinearRegression().fit(X, data["y"], weights)
    ours = p.predict_interval(model, data, kind="confidence")
    assert ours == [near(row, 1e-11) for row in p.predict_interval(dense, X, kind="confidence")]


def test_a_dependence_among_many_levels_is_named_by_term():
    data = {"y": [i * i % 7 for i in range(120)], "firm": [i % 40 for i in range(120)]}
    data["size"] = [firm * firm for firm in data["firm"]]
    with pytest.raises(p.SingularMatrixError, match=r"terms 'size' and 'factor\(firm\)' depend"):
        p.lm("y ~ size + factor(firm)", data)


@pytest.mark.parametrize("scale", [1e-100, 1e-300])
def test_the_zero_slope_of_a_tiny_column_is_zero(scale):
    rng = random.Random(0)
    X = [[scale * rng.random() for _ in range(14)] for _ in range(20)]
    assert coefficients(p.LinearRegression(exact=True).fit(X, [0.1] * 20)) == [0.1] + [0] * 14
    curve = p.PolynomialRegression(13).fit([row[0] for row in X], [0.1] * 20)
    assert coefficients(curve) == [0.1] + [0] * 13

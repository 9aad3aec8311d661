import random
from decimal import Decimal
from fractions import Fraction
from math import exp, inf, log, log1p

import pytest
from hypothesis import given, strategies as st

from purelinreg import (
    ExponentialRegression,
    LinearRegression,
    PolynomialRegression,
    PowerRegression,
    SingularMatrixError,
    diagnose,
    from_dict,
    lm,
    predict_interval,
    summary,
)

from ..oracle import coefficients, exact_fit
from ..shared import NIST_DEGREES, POST_X, POST_Y, case, digits, near, nist


@pytest.mark.parametrize("name", NIST_DEGREES)
@pytest.mark.parametrize("number, least", [(float, 13), (Decimal, 14.3)])
def test_nist(name, number, least):
    data = nist(name, number)
    model = (
        PolynomialRegression(data.degree) if data.degree > 1 else LinearRegression(data.intercept)
    )
    result = summary(model.fit(data.X, data.y))
    assert digits(result.coef + result.stderr, data.coef + data.stderr) >= least
    assert digits([result.sigma, result.r2], [data.sigma, data.r2]) >= least


@given(
    st.lists(st.integers(-99, 99), min_size=2, max_size=8),
    st.integers(-999, 999),
    st.sampled_from([0, 200]),
)
def test_a_polynomial_is_recovered_even_from_the_fewest_points(truth, start, spare):
    x = range(start, start + len(truth) + spare)
    y = [sum(b * v**k for k, b in enumerate(truth)) for v in x]
    assert coefficients(PolynomialRegression(len(truth) - 1).fit(x, y)) == truth


@pytest.mark.parametrize(
    "start, step", [(2015, 1), (1_700_000_000, 1), (1.7e9, 0.37), (1.7e12, 1e3)]
)
def test_a_cubic_far_from_zero_predicts(start, step):
    rng = random.Random(0)
    x = [start + step * i for i in range(40)]
    y, weights = [50 + i**3 / 1000 + rng.random() for i in range(40)], [1, 2] * 20
    truth = exact_fit([[Fraction(v) ** k for k in (1, 2, 3)] for v in x], y, weights).coef
    expected = [float(sum(b * Fraction(v) ** k for k, b in enumerate(truth))) for v in x]
    model = PolynomialRegression(3).fit(x, y, weights)
    assert model.predict(x) == near(expected, 1e-14)
    assert lm("y ~ x + I(x^2) + I(x^3)", {"x": x, "y": y}, weights).predict({"x": x}) == near(
        expected, 1e-14
    )
    moved = [v - start for v in x]
    near_zero = PolynomialRegression(3).fit(moved, y, weights)
    assert predict_interval(model, x, sample_weight=1)[5] == near(
        predict_interval(near_zero, moved, sample_weight=1)[5], 1e-12
    )
    assert diagnose(model, x, y, weights).leverage == near(
        diagnose(near_zero, moved, y, weights).leverage
    )


def test_cases():
    years, zero = case("cubic_in_years"), case("exponential_zero_y")
    model = PolynomialRegression(**years.options).fit(years.X, years.y)
    assert coefficients(model) == [years.expected["intercept"], *years.expected["coef"]]
    assert model.predict(years.X) == years.expected["fitted"]
    assert model.score(years.X, years.y) == near(years.expected["r2"], 1e-15)
    with pytest.raises(ValueError, match="y row 0 is 0: .*logarithm"):
        ExponentialRegression().fit(zero.X, zero.y)


@given(st.floats(0.01, 100), st.floats(-3, 3))
def test_exponential_and_power_laws_are_recovered(a, b):
    growth = ExponentialRegression().fit(POST_X, [a * exp(b * x) for x in POST_X])
    power = PowerRegression().fit(POST_X, [a * x**b for x in POST_X])
    assert (growth.a, growth.b, power.a, power.b) == pytest.approx(
        (a, b, a, b), rel=1e-12, abs=1e-13
    )


@pytest.mark.parametrize("start", [2015, 1_700_000_000])
@pytest.mark.parametrize("rate, a", [(2, 0), (0.5, inf)])
def test_growth_predicts_where_a_is_out_of_range(start, rate, a):
    model = ExponentialRegression().fit(range(start, start + 8), [rate**k for k in range(8)])
    assert (model.a, model.predict([start + 10])) == (a, near([rate**10], 1e-13))


def test_a_power_law_in_years():
    model = PowerRegression().fit(range(2000, 2020), [(x / 2000) ** 300 for x in range(2000, 2020)])
    assert (model.a, model.predict(2030)) == (0, near([1.015**300], 1e-10))


@pytest.mark.parametrize("start", [1_700_000_000, 1_700_000_000 * 10**9])
def test_a_power_law_in_timestamps(start):
    def law(x):
        return exp(start / 10 * log1p((x - start) / start))

    x = range(start, start + 300)
    model = from_dict(PowerRegression().fit(x, map(law, x)).to_dict())
    assert [model.b, *model.predict(start + 400)] == near([start / 10, law(start + 400)], 1e-12)


def test_inference_is_that_of_the_logarithms():
    curve = PowerRegression().fit({"price": POST_X}, POST_Y)
    line = LinearRegression().fit(map(log, POST_X), map(log, POST_Y))
    assert (summary(curve).terms[1], summary(curve).stderr) == ("log(price)", summary(line).stderr)
    assert predict_interval(curve, [5])[0] == near(
        tuple(map(exp, predict_interval(line, [log(5)])[0]))
    )


def test_refusals():
    with pytest.raises(SingularMatrixError, match="needs 3 distinct x values and there are 2"):
        PolynomialRegression(2).fit([1, 1.0, 2, 3], [1, 2, 3, 4], [1, 1, 1, 0])
    for degree in 0, 2.5, "2", 31:
        with pytest.raises(ValueError, match=f"degree is {degree!r}"):
            PolynomialRegression(degree).fit(POST_X, POST_Y)
    with pytest.raises(ValueError, match="X row 1 is -2"):
        PowerRegression().fit([1, -2], [1, 2])
    with pytest.raises(ValueError, match="X has 2 columns"):
        ExponentialRegression().fit([[1, 2], [3, 4]], [1, 2])


def test_a_polynomial_through_the_origin():
    model = PolynomialRegression(2, fit_intercept=False).fit([1, 2], [5, 14])
    assert (model.intercept, model.coef_, model.predict([3])) == (0, [3, 2], [27])
    with pytest.raises(SingularMatrixError, match="2 distinct x values and there are 1 besides 0"):
        model.fit([0, 1], [0, 1])

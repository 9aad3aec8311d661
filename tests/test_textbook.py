"""The definition, and the fast class held to it."""

from decimal import Decimal
from fractions import Fraction
from math import nan
from operator import mul

import pytest
from hypothesis import assume, given, strategies as st

from purelinreg import LinearRegression, SingularMatrixError, TextbookRegression

from .hostile import hostile
from .oracle import coefficients
from .shared import NIST_DEGREES, digits, near, nist, peer


def tables(values):
    def of_width(width):
        row = st.lists(values, min_size=width, max_size=width)
        return st.lists(row, min_size=width + 1, max_size=12)

    return st.integers(1, 5).flatmap(of_width)


def fitted_or_rejected(model, X, y):
    try:
        return model.fit(X, y)
    except SingularMatrixError:
        assume(False)


@given(tables(st.integers(-99, 99)), st.lists(st.integers(-99, 99), min_size=6, max_size=6))
def test_known_coefficients_are_recovered(X, truth):
    y = [truth[0] + sum(map(mul, row, truth[1:])) for row in X]
    model = fitted_or_rejected(TextbookRegression(), X, y)
    assert coefficients(model) == truth[: len(X[0]) + 1] and model.predict(X) == y


@given(
    tables(st.floats(-1e6, 1e6).filter(lambda v: not 0 < abs(v) < 1e-30) | st.integers()),
    st.lists(st.floats(-1e9, 1e9), min_size=12, max_size=12),
    st.booleans(),
)
def test_exact_gives_its_very_bits(X, y, intercept):
    fast = fitted_or_rejected(LinearRegression(intercept, exact=True), X, y[: len(X)])
    slow = TextbookRegression(intercept).fit(X, y[: len(X)])
    assert coefficients(fast) == coefficients(slow)


@given(
    st.sampled_from(["scales", "r2 near 1", "r2 near 0", "trend", "outlier", "prices"]),
    st.integers(),
)
def test_exact_gives_its_very_bits_on_hostile_data(kind, seed):
    X, y, _ = hostile(kind, seed, rows=15)
    expected = coefficients(TextbookRegression().fit(X, y))
    assert coefficients(LinearRegression(exact=True).fit(X, y)) == expected


@pytest.mark.parametrize("start", [1.7e9, 1.7e12, 1.7e13, 1.7e14, 999_999_999_999_900.0, 10**18])
@pytest.mark.parametrize("step", [1, 0.25, Fraction(1, 4)])
def test_it_fits_whatever_linear_regression_fits(start, step):
    x, y = [start + k * step for k in range(8)], [k * k % 5 for k in range(8)]
    try:
        fast = LinearRegression(exact=True).fit(x, y)
    except SingularMatrixError:
        assert start > 1.7e14 and isinstance(x[0], float)  # Floats are too coarse for the steps.
    else:
        assert coefficients(TextbookRegression().fit(x, y)) == coefficients(fast)


@pytest.mark.parametrize("gap", [1e-11, 1e-13])
def test_columns_that_differ_by_more_than_rounding_are_fitted(gap):
    X = [[1.1, 1.1 + gap], [2.3, 2.3 - gap], [0.7, 0.7 - gap], [1.9, 1.9 + gap]]
    assert abs(TextbookRegression().fit(X, [1, 0, 0, 1]).coef_[1]) > 0.1 / gap


@pytest.mark.parametrize("name", NIST_DEGREES)
def test_nist(name):
    data = nist(name, Fraction)
    X = [[x**k for x in row for k in range(1, data.degree + 1)] for row in data.X]
    assert (
        digits(coefficients(TextbookRegression(data.intercept).fit(X, data.y)), data.coef) >= 14.3
    )


@pytest.mark.peers
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("y_shape", [(9,), (9, 1), (9, 2)])
def test_shapes_and_values_are_the_numpy_formulas(y_shape, intercept):
    np, rng = peer("numpy"), peer("numpy").random.default_rng(0)
    X, y = rng.normal(size=(9, 2)), rng.normal(size=y_shape)
    A = np.c_[np.ones(9), X] if intercept else X
    theta = np.linalg.inv(A.T @ A) @ A.T @ y
    constant, slopes = (theta[0], theta[1:]) if intercept else (0.0, theta)
    model = TextbookRegression(intercept).fit(peer("pandas").DataFrame(X), y)
    pairs = [(model.intercept, constant), (model.coef_, slopes)]
    for ours, theirs in pairs + [
        (model.predict(new), new @ slopes + constant) for new in (X, X[0])
    ]:
        assert np.shape(ours) == np.shape(theirs) and np.array(ours) == near(theirs)


@pytest.mark.parametrize(
    "X, y, message",
    [
        ([[1, 2], [2, 4], [3, 6]], [1, 2, 4], "singular"),
        ([[c, c * 1.8 + 32] for c in (36.6, 37.1, 38.3, 39.9)], [1, 2, 4, 3], "only rounding"),
        ([[1], [nan]], [1, 2], "X row 1, column 0 is nan"),
        ([1, 2], [1, "2"], "y row 1 is '2'"),
        ([1, None], [1, 2], "X row 1 is None"),
        ([1, 1j], [1, 2], "X row 1 is 1j"),
        ([1, Decimal("1e999999999")], [1, 2], "X row 1 is .Decimal.*10,000"),
        ([[1], [2, 3]], [1, 2], "X row 1 has 2 entries"),
        ([1, 2], [1], "y has 1 rows"),
        ({"a": [1, 2]}, [1, 2], "must be a list of"),
        ([], [], "must be a list of"),
    ],
)
def test_refusals(X, y, message):
    model = TextbookRegression()
    with pytest.raises(ValueError, match=message):
        model.fit(X, y)
    with pytest.raises(ValueError, match="no fit yet"):
        model.predict([[1]])

"""Laws that least squares obeys."""

import random
from operator import mul

from hypothesis import given, strategies as st

from purelinreg import LinearRegression

from ..oracle import coefficients, exact_fit
from ..shared import near

SEEDS = st.integers(0, 10**9)
ROWS = st.sampled_from([20, 400])  # One size for each path.
TRUTHS = st.lists(st.integers(-1000, 1000), min_size=2, max_size=6)


def sample(seed, n, truth, noise=0):
    rng = random.Random(seed)
    X = [[rng.randint(-50, 50) for _ in truth[1:]] for _ in range(n)]
    return X, [truth[0] + sum(map(mul, row, truth[1:])) + rng.gauss(0, noise) for row in X]


def noisy(seed, n):
    return sample(seed, n, [40, 1, -2, 3], noise=20)


@given(SEEDS, ROWS, TRUTHS)
def test_clean_data_gives_its_coefficients_exactly(seed, n, truth):
    X, y = sample(seed, n, truth)
    model = LinearRegression().fit(X, y)
    assert coefficients(model) == truth
    assert model.predict(X) == y


@given(SEEDS, TRUTHS)
def test_noisy_data_gives_them_within_sampling_error(seed, truth):
    X, y = sample(seed, 300, truth, noise=5000)
    found = coefficients(LinearRegression().fit(X, y))
    assert all(abs(b - t) < 5 * se for b, t, se in zip(found, truth, exact_fit(X, y).stderr))


@given(SEEDS, ROWS)
def test_residuals_are_orthogonal_to_x(seed, n):
    X, y = noisy(seed, n)
    residuals = [a - b for a, b in zip(y, LinearRegression().fit(X, y).predict(X))]
    for column in [[1] * n, *zip(*X)]:
        products = list(map(mul, column, residuals))
        assert abs(sum(products)) < 1e-12 * sum(map(abs, products))


@given(SEEDS, ROWS, st.integers(-(10**14), 10**14))
def test_a_shift_moves_only_the_intercept(seed, n, shift):
    X, y = noisy(seed, n)
    before = LinearRegression().fit(X, y)
    after = LinearRegression().fit([[a + shift, b, c] for a, b, c in X], y)
    assert after.coef_ == near(before.coef_, 1e-11)
    assert after.intercept == near(before.intercept - shift * before.coef_[0], 1e-11)


@given(SEEDS, ROWS, st.integers(-400, 400), st.integers(-400, 400))
def test_scaling_scales_the_coefficients(seed, n, j, k):
    X, y = noisy(seed, n)
    a, b, c, d = coefficients(LinearRegression().fit(X, y))
    scaled = LinearRegression().fit([[u * 2.0**j, v, w] for u, v, w in X], [v * 2.0**k for v in y])
    assert [v / 2.0**k for v in coefficients(scaled)] == near([a, b / 2.0**j, c, d], 1e-11)


@given(SEEDS, ROWS)
def test_shuffling_changes_nothing(seed, n):
    X, y = noisy(seed, n)
    shuffled = list(zip(*random.Random(seed).sample(list(zip(X, y)), n)))
    exact = coefficients(LinearRegression(exact=True).fit(X, y))
    assert coefficients(LinearRegression(exact=True).fit(*shuffled)) == exact
    assert coefficients(LinearRegression().fit(*shuffled)) == near(exact, 1e-11)


@given(SEEDS, ROWS, st.booleans())
def test_an_integer_weight_repeats_its_row(seed, n, exact):
    X, y = noisy(seed, n)
    weights = [(i + seed) % 4 for i in range(n)]
    repeated = zip(*[row for row, weight in zip(zip(X, y), weights) for _ in range(weight)])
    weighted = coefficients(LinearRegression(exact=exact).fit(X, y, weights))
    assert weighted == near(
        coefficients(LinearRegression(exact=exact).fit(*repeated)), 0 if exact else 1e-11
    )

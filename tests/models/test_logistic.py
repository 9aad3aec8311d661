import random
from math import exp, log
from operator import mul

import pytest
from hypothesis import given
from hypothesis import strategies as st

from purelinreg import LogisticRegression, predict_interval, summary
from purelinreg.models import logistic

from ..oracle import coefficients
from ..shared import case, near, peer


def sample(seed, truth, n=400):
    rng = random.Random(seed)
    X = [[rng.gauss(0, 1) for _ in truth[1:]] for _ in range(n)]
    odds = [truth[0] + sum(map(mul, row, truth[1:])) for row in X]
    return X, [int(rng.random() < 1 / (1 + exp(-value))) for value in odds]


def assert_optimal(x, y, alpha=0):
    model = LogisticRegression(alpha).fit(x, y)
    misses = [p[0] if label else -p[1] for label, p in zip(y, model.predict_proba(x))]
    for column, pull in ([1] * len(x), 0), (x, alpha * model.coef_[0]):
        parts = list(map(mul, column, misses))
        assert abs(sum(parts) - pull) < 1e-8 * sum(map(abs, parts))


@given(st.integers(0, 10**6), st.lists(st.floats(-2, 2), min_size=2, max_size=4))
def test_known_coefficients_are_recovered(seed, truth):
    result = summary(LogisticRegression().fit(*sample(seed, truth)))
    assert all(abs(b - t) < 5 * se for b, t, se in zip(result.coef, truth, result.stderr))


@pytest.mark.parametrize("no, yes", [(0, 1), ("a", "b"), (False, True), (-2.5, 7.0), ("one", 2)])
def test_a_two_by_two_table_with_any_labels(no, yes):
    model = LogisticRegression().fit([0, 0, 1, 1], [yes, no, yes, no], [1, 4, 6, 2])
    assert model.classes_ == [no, yes] and model.predict([0, 1]) == [no, yes]
    assert coefficients(model) == near([log(1 / 4), log(12)], 1e-14)
    assert summary(model).stderr[1] == near((1 + 1 / 4 + 1 / 6 + 1 / 2) ** 0.5)
    assert model.score([0, 0, 1, 1], [no, no, no, yes]) == 0.75
    odds = [3 * exp(side * 1.959963984540054 * (1 / 6 + 1 / 2) ** 0.5) for side in (0, -1, 1)]
    assert predict_interval(model, [1], kind="confidence") == [
        near(tuple(v / (1 + v) for v in odds))
    ]


@pytest.mark.parametrize(
    "X, y",
    [
        ([1, 2, 3, 4], [0, 0, 1, 1]),
        ([1, 2, 3, 3, 4, 5], [0, 0, 0, 1, 1, 1]),
        ([1.7e9 + v for v in (1, 2, 3, 3, 4, 500)], [0, 0, 0, 1, 1, 1]),
        ([[i % 7, i > 297] for i in range(300)], [i % 3 == 0 or i > 297 for i in range(300)]),
        (
            [[a, b] for a in range(5) for b in range(5)] + [[2, 2]],
            [a + b > 4 for a in range(5) for b in range(5)] + [True],
        ),
    ],
)
def test_separation_suggests_a_penalty(X, y):
    with pytest.raises(ValueError, match="separation.*alpha"):
        LogisticRegression().fit(X, y)
    assert LogisticRegression(alpha=1e-6).fit(X, y).coef_[-1] > 1


def test_case_quasi_separation():
    with pytest.raises(ValueError, match="separation.*alpha"):
        LogisticRegression().fit(case("quasi_separation").X, case("quasi_separation").y)


@pytest.mark.parametrize(
    "x, y",
    [
        (list(range(400)), [i > 200 or i == 199 for i in range(400)]),
        ([-2, -1, 1e-7, 0, 1, 2], [0, 0, 0, 1, 1, 1]),
        ([1, 2, 3, 4, 1e13], [0, 1, 0, 1, 1]),
        ([-1] * 900 + [1] * 900 + [60], [0] * 900 + [1] * 900 + [0]),
    ],
)
def test_a_merely_strong_predictor_fits(x, y):
    assert_optimal(x, y)
    assert_optimal(x, y, alpha=0.5)


def test_steps_that_overshoot_are_shortened():
    x, y, weights = [0, 0, 0.001, 100, -1, -1], [0, 1, 0, 0, 0, 1], [50, 1, 50, 1, 5, 10]
    assert_optimal(*zip(*[row for *row, weight in zip(x, y, weights) for _ in range(weight)]))


def test_a_shift_to_timestamps_changes_no_probability():
    x, y = list(range(300)), [i * 7 % 300 < i for i in range(300)]
    far = [1_700_000_000 + v for v in x]
    expected = LogisticRegression().fit(x, y).predict_proba(x)
    assert LogisticRegression().fit(far, y).predict_proba(far) == [near(row) for row in expected]


@pytest.mark.peers
def test_alpha_is_one_over_c():
    X, y = sample(0, [1, 2, -1])
    theirs = (
        peer("sklearn.linear_model")
        .LogisticRegression(C=0.25, solver="newton-cholesky", tol=1e-14)
        .fit(X, y)
    )
    assert coefficients(LogisticRegression(4).fit(X, y)) == near(
        [*theirs.intercept_, *theirs.coef_[0]]
    )


def test_refusals(monkeypatch):
    for y, message in (
        ([1, 1, 1], "1 classes"),
        ([1, 2, 3], "3 classes"),
        ([0, None, 1], "y row 1 is None"),
    ):
        with pytest.raises(ValueError, match=message):
            LogisticRegression().fit([1, 2, 3], y)
    monkeypatch.setattr(logistic, "MAX_STEPS", 2)
    with pytest.raises(ValueError, match="did not converge"):
        LogisticRegression().fit(*sample(0, [1, 2]))

import random
from fractions import Fraction
from math import copysign
from operator import mul, truediv
from statistics import pstdev

import pytest
from hypothesis import given, strategies as st

from purelinreg import (
    Lasso,
    LinearRegression,
    Ridge,
    diagnose,
    predict_interval,
    residuals,
    summary,
)
from purelinreg.models import lasso

from ..hostile import KINDS, hostile
from ..oracle import coefficients, exact_fit
from ..shared import POST_X, POST_Y, case, near, peer


def awkward(kind, seed):
    rng = random.Random(seed)
    n, p = (12, 21) if kind == "wide" else (rng.choice([20, 200]), 6)
    X = [[rng.gauss(0, 1) for _ in range(p)] for _ in range(n)]
    y = [3 * row[0] - 2 * row[1] + row[2] + rng.gauss(1, 1) for row in X]
    for row in X:
        if kind == "twins":
            row[3:] = [row[0] + 1e-9 * row[3], row[1] + 1e-4 * row[4], row[1] * (1 + 1e-15)]
        elif kind == "dependent":
            row[3:] = [row[0], row[0] - row[1], 1.0]
        elif kind == "scales":
            row[:] = map(mul, row, [1e6, 1e-1, 1, 1e-6, 1e3, 1e-2])
        elif kind == "dummies":
            row[3:] = [int(row[0] < -0.5), int(abs(row[0]) <= 0.5), int(row[0] > 0.5)]
    return X, y, [rng.randint(0, 3) for _ in y] if seed % 2 else None


AWKWARD = ["plain", "wide", "twins", "dependent", "scales", "dummies"]


@pytest.mark.parametrize("kind", KINDS + AWKWARD)
def test_ridge_against_fractions(kind):
    for seed in range(5 if kind == "wide" else 8):
        X, y, weights = (hostile if kind in KINDS else awkward)(kind, seed)
        alpha, intercept = [1, 1e-12, 1e9][seed % 3], seed % 4 < 3
        truth = exact_fit(X, y, weights, intercept, alpha)
        found = coefficients(Ridge(alpha, intercept).fit(X, y, weights))
        for value, exact, stderr in zip(found, truth.coef, truth.stderr):
            assert abs(value - float(exact)) <= 1e-11 * max(abs(exact), stderr)


@pytest.mark.parametrize("kind", AWKWARD)
@pytest.mark.parametrize("alpha", [1e-4, 0.05, 1.0, 1e9])
def test_lasso_meets_its_optimality_conditions(kind, alpha):
    for seed in range(6):
        X, y, weights = awkward(kind, seed)
        model, w = Lasso(alpha, fit_intercept=seed < 4).fit(X, y, weights), weights or [1] * len(y)
        b, X = (
            list(map(Fraction, [model.intercept, *model.coef_])),
            [[1, *map(Fraction, row)] for row in X],
        )
        misses = [k * (Fraction(v) - sum(map(mul, row, b))) for k, row, v in zip(w, X, y)]
        pulls = [float(sum(map(mul, column, misses)) / sum(w)) for column in zip(*X)]
        assert abs(pulls[0]) < 1e-9 or not model.fit_intercept
        for pull, slope in zip(pulls[1:], model.coef_):
            assert (
                abs(pull - (alpha if slope > 0 else -alpha)) if slope else abs(pull) - alpha
            ) < 1e-9


@given(
    st.lists(st.integers(-9, 9), min_size=3, max_size=3),
    st.integers(1, 5),
    st.sampled_from([1, 40]),
)
def test_known_coefficients_shrink_as_algebra_says(truth, alpha, copies):
    X = [[a, b, c] for a in (-1, 1) for b in (-1, 1) for c in (-1, 1)] * copies
    y = [7 + sum(map(mul, row, truth)) for row in X]
    soft = [max(b - alpha, 0) + min(b + alpha, 0) for b in truth]
    assert coefficients(Lasso(alpha).fit(X, y)) == near([7, *soft], 1e-11)
    ridge = [b * len(X) / (len(X) + alpha) for b in truth]
    assert Ridge(alpha).fit(X, y).coef_ == pytest.approx(ridge, rel=1e-11, abs=1e-14)


@pytest.mark.peers
@pytest.mark.parametrize("ours", [Ridge, Lasso])
def test_the_objectives_are_scikit_learns(ours):
    X, y, weights = awkward("plain", 1)
    Y = [[v, v * row[4]] for v, row in zip(y, X)]
    theirs = getattr(peer("sklearn.linear_model"), ours.__name__)(0.3, tol=1e-14).fit(X, Y, weights)
    model = ours(0.3).fit(X, Y, weights)
    assert model.coef_ == [near(row) for row in theirs.coef_.T.tolist()]
    assert model.intercept == near(theirs.intercept_.tolist())


def test_every_step_of_the_search_lowers_the_objective(monkeypatch):
    """Which is why it ends. Wide data makes it drop coefficients on the way."""
    admit, gains, drops = lasso.ActiveSet.admit, [], []

    def watched(self, j, correlation, penalty):
        before, count = self.b[:], len(self.signs)
        admit(self, j, correlation, penalty)
        gains.append(objective(before) - objective(self.b))
        drops.append(count + 1 - len(self.signs))

    def objective(b):
        b = list(map(Fraction, b))
        squares = sum((v - sum(map(mul, row, b))) ** 2 for row, v in zip(X, y))
        return squares / 2 + sum(map(abs, b))

    monkeypatch.setattr(lasso.ActiveSet, "admit", watched)
    rng = random.Random(0)
    for _ in range(10):
        X = [[rng.randint(-9, 9) for _ in range(15)] for _ in range(6)]
        y, columns = [rng.randint(-99, 99) for _ in X], list(zip(*X))
        xx = [[float(sum(map(mul, u, v))) for v in columns] for u in columns]
        lasso.search_for_signs(xx, [float(sum(map(mul, u, y))) for u in columns], [1.0] * 15, 1e-9)
    assert min(gains) > 0 and sum(drops) > 5


def test_case_ridge_intercept():
    given = case("ridge_intercept")
    model = Ridge(given.options["alpha"]).fit(given.X, given.y)
    assert coefficients(model) == [given.expected["intercept"], *given.expected["coef"]]


@pytest.mark.parametrize("kind", [Ridge, Lasso])
def test_no_penalty_is_least_squares_and_a_penalty_has_no_inference(kind):
    assert (
        summary(kind(0).fit(POST_X, POST_Y)).stderr
        == summary(LinearRegression().fit(POST_X, POST_Y)).stderr
    )
    model = kind(0.1).fit(POST_X, POST_Y)
    for function, arguments in (
        (summary, ()),
        (predict_interval, ([1],)),
        (diagnose, (POST_X, POST_Y)),
    ):
        with pytest.raises(ValueError, match="not valid for a penalised fit"):
            function(model, *arguments)
    with pytest.raises(ValueError, match="alpha is -1"):
        kind(-1).fit(POST_X, POST_Y)


@pytest.mark.parametrize("kind", ["plain", "scales", "wide", "dependent"])
@pytest.mark.parametrize("model", [Ridge, Lasso])
@pytest.mark.parametrize("seed", [0, 1])
def test_standardize_is_a_fit_to_columns_of_deviation_1(model, kind, seed):
    X, y, weights = awkward(kind, seed)
    if kind == "dependent":
        X = [row[:3] + row[5:] for row in X]  # The constant column stays.
    repeated = [row for row, count in zip(X, weights or [1] * len(y)) for _ in range(count)]
    scales = [pstdev(column) or 1 for column in zip(*repeated)]
    plain = model(0.2).fit([list(map(truediv, row, scales)) for row in X], y, weights)
    ours = model(0.2, standardize=True).fit(X, y, weights)
    assert coefficients(ours) == near([plain.intercept, *map(truediv, plain.coef_, scales)])


def test_a_lasso_on_many_correlated_columns():
    rng = random.Random(0)
    X = [
        [2 * common + rng.gauss(0, 1) for _ in range(60)]
        for common in range(-4, 4)
        for _ in range(25)
    ]
    y = [1e3 * sum(row[::2]) + rng.gauss(0, 1e3) for row in X]
    model = Lasso(30).fit(X, y)
    misses = residuals(model, X, y)
    for column, slope in zip(zip(*X), model.coef_):
        pull = sum(map(mul, column, misses)) / len(y)
        assert abs(pull) < 30 if slope == 0 else pull == near(copysign(30, slope), 1e-9)
    assert 0 < model.coef_.count(0) < 30


@pytest.mark.parametrize("rows, columns", [(1, 1), (2, 2), (3, 8), (12, 12), (4, 15)])
@pytest.mark.parametrize("intercept", [True, False])
def test_ridge_takes_more_unknowns_than_rows_at_any_size(rows, columns, intercept):
    rng = random.Random(rows)
    X = [[rng.gauss(0, 1) for _ in range(columns)] for _ in range(rows)]
    y = [rng.gauss(0, 1) for _ in X]
    truth = exact_fit(X, y, None, intercept, alpha=1).coef
    assert coefficients(Ridge(1, intercept).fit(X, y)) == near(list(map(float, truth)), 1e-11)

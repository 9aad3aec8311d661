import random
from math import exp, log
from operator import mul

import pytest
from hypothesis import given, strategies as st

from purelinreg import LogisticRegression, lm, logit, predict_interval, read_csv, summary
from purelinreg.models import logistic as logistic_module

from ..oracle import coefficients
from ..shared import FAULTS, case, near, peer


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
def test_alpha_is_scikit_learns():
    X, y = sample(0, [1, 2, -1])
    theirs = (
        peer("sklearn.linear_model")
        .LogisticRegression(alpha=4, solver="newton-cholesky", tol=1e-14)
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
    monkeypatch.setattr(logistic_module, "MOST_NEWTON_STEPS", 2)
    with pytest.raises(ValueError, match="did not converge"):
        LogisticRegression().fit(*sample(0, [1, 2]))


@pytest.mark.parametrize(
    "name, formula, expected",
    [
        ("two_proportions", "rate ~ arm", [-1.1895840669, 0.1779831552]),
        ("proportions", "rate ~ dose", [-3.360499197, 1.099450736]),
    ],
)
def test_proportions_against_r(name, formula, expected):
    model = logit(formula, read_csv(FAULTS / f"{name}.csv"), "n")
    assert coefficients(model) == near(expected) and model.classes_ == [0, 1]


@pytest.mark.parametrize("alpha", [0, 2])
def test_proportions_are_their_trials_written_out(alpha):
    x, wins = [1, 2, 3, 4], [0, 3, 2, 5]
    trials = [(v, k < won) for v, won in zip(x, wins) for k in range(5)]
    grouped = LogisticRegression(alpha).fit(x, [won / 5 for won in wins], [5] * 4)
    single = LogisticRegression(alpha).fit(*zip(*trials))
    assert coefficients(grouped) == near(coefficients(single))
    assert grouped.score(x, [won / 5 for won in wins], [5] * 4) == near(single.score(*zip(*trials)))
    with pytest.raises(ValueError, match="separation: X column 0"):
        LogisticRegression().fit(x, [0, 0, 0.4, 1], [5] * 4)


@pytest.mark.parametrize(
    "formula, culprit",
    [
        ("y ~ x + g", "the level 'a' of g"),
        ("y ~ x + z", "z tells"),
        ("y ~ x + I(z - x)", r"x \+ I\(z - x\)"),
    ],
)
def test_separation_in_a_formula_names_the_term_or_level(formula, culprit):
    data = {
        "y": [0, 0, 0, 1, 0, 1, 1, 1],
        "g": list("aabbccbc"),
        "x": [1, 50, 20, 30, 40, 10, 60, 5],
    }
    data["z"] = [1, 2, 3, 6, 4, 7, 8, 9]
    with pytest.raises(ValueError, match=f"separation: {culprit}") as error:
        logit(formula, data)
    assert "alpha" not in str(error.value)


def test_true_and_false_in_a_file(tmp_path):
    (tmp_path / "f.csv").write_text(
        "on,y\nTrue,TRUE\nTrue,FALSE\nFalse,TRUE\nFalse,TRUE\nFalse,FALSE\n"
    )
    table = read_csv(tmp_path / "f.csv")
    assert coefficients(logit("y ~ on", table)) == near([log(2), -log(2)])
    assert lm("y ~ on", table).predict(table) == near([1 / 2] * 2 + [2 / 3] * 3)


def test_a_penalty_with_more_columns_than_rows():
    X, y = sample(0, [0.5] + [0.3] * 40, n=15)
    model = LogisticRegression(0.5).fit(X, y)
    misses = [label - p for label, (_, p) in zip(y, model.predict_proba(X))]
    assert [sum(map(mul, column, misses)) for column in zip(*X)] == near(
        [0.5 * b for b in model.coef_]
    )
    assert abs(sum(misses)) < 1e-12

import random
from math import acos, cos, isnan

import pytest

from purelinreg import LinearRegression, diagnose, lm, read_csv

from ..shared import near, peer, shared


def checked(X, y, weights=None):
    return diagnose(LinearRegression().fit(X, y, weights), X, y, weights)


@pytest.mark.parametrize(
    "number, expected",
    [(1, []), (2, ["a curve"]), (3, ["point in row 2"]), (4, ["row 7 lies far out"])],
)
def test_anscombe(number, expected):
    data = read_csv(shared("data/anscombe.csv"))
    text = str(checked(data[f"x{number}"], data[f"y{number}"]))
    alarms = ["a curve", "point in row 2", "row 7 lies far out"]
    assert [alarm for alarm in alarms if alarm in text] == expected
    assert max(map(len, text.splitlines())) <= 80


def test_each_fault_gets_its_sentence():
    rng = random.Random(0)
    X = [[i, i + rng.gauss(0, 5)] for i in range(200)]
    walk = [0]
    for i in range(199):
        walk.append(0.8 * walk[-1] + i * rng.expovariate(1))
    text = " ".join(checked(X, walk).findings.values())
    for words in "scatter changes", "not normal", "tend to be alike", "nearly repeat x0, x1":
        assert words in text


@pytest.mark.parametrize(
    "x, y, undefined",
    [
        ([1, 2, 3, 4, 5], [2, 4, 6, 8, 10], ["breusch_pagan", "normality", "reset"]),
        ([1, 2], [3, 1], ["breusch_pagan", "normality", "reset"]),
        ([1, 2, 4], [3, 1, 7], ["reset"]),
        ([0, 0, 0, 0, 1, 1], [0, 2, 0, 2, 5, 7], ["breusch_pagan", "reset"]),
    ],
)
def test_undefined_checks_are_nan_with_a_reason(x, y, undefined):
    result = checked(x, y)
    for name in "breusch_pagan", "normality", "reset":
        check = getattr(result, name)
        assert isnan(check.p_value) == bool(check.reason) == (name in undefined)
        assert check.reason in " ".join(result.findings.values())


def test_offsets_and_scales_change_nothing():
    rng = random.Random(0)
    x, y = list(range(300)), [i + rng.randint(-99, 99) for i in range(300)]
    plain = checked(x, y)
    for moved in (
        checked([v + 10**15 for v in x], [v + 10**12 for v in y]),
        checked([v * 2.0**-600 for v in x], [v * 2.0**300 for v in y]),
    ):
        for name in "durbin_watson", "vif", "leverage", "cooks_distance":
            assert getattr(moved, name) == near(getattr(plain, name))
        for name in "breusch_pagan", "reset", "normality":
            assert getattr(moved, name)[:2] == near(getattr(plain, name)[:2])


def test_other_rows_are_refused():
    model = LinearRegression().fit([1, 2, 3, 4], [1, 3, 2, 5], [1, 2, 1, 1])
    with pytest.raises(ValueError, match="same X, y and weights"):
        diagnose(model, [1, 2, 3, 4], [1, 3, 2, 5])


@pytest.mark.peers
def test_jarque_bera_above_5000_rows():
    rng = random.Random(0)
    x, y = [rng.random() for _ in range(5001)], [rng.gauss(0, 1) for _ in range(5001)]
    residuals = [a - b for a, b in zip(y, LinearRegression().fit(x, y).predict(x))]
    expected = peer("statsmodels.stats.stattools").jarque_bera(residuals)[:2]
    assert checked(x, y).normality[:2] == near(expected)


def test_outliers_that_hide_each_other_are_named():
    x = list(range(48))
    y = [900 if v in (3, 5) else 400 + 2 * v + (v % 3 - 1) for v in x]
    result = checked(x, y)
    assert result.studentized[3:6:2] == near([6.302439304, 6.253652050])
    assert result.outliers == [3, 5] and "row 3 and row 5" in str(result)
    assert "No single row" not in str(result) and "robust_summary" in str(result)


def test_a_small_baseline_level_raises_no_alarm():
    rng = random.Random(0)
    data = {name: [rng.gauss(0, 1) for _ in range(202)] for name in "xy"}
    data["g"] = ["a"] * 2 + ["b", "c"] * 100
    result = diagnose(lm("y ~ x + g", data), data)
    assert max(result.vif) > 20 and "nearly repeat" not in str(result)


@pytest.mark.parametrize(
    "deviations, words",
    [(-2.7, "be alike"), (-2.45, "look unrelated"), (2.45, "look unrelated"), (2.7, "alternate")],
)
def test_durbin_watson_warns_in_the_outer_1_percent(deviations, words):
    """A wave of ω radians a row has a statistic of 2 - 2·cos ω, and 2.58 is the normal's 0.5%."""
    n = 2500
    statistic = 2 + deviations * 2 / n**0.5
    data = {"y": [cos(k * acos(1 - statistic / 2)) for k in range(n)]}
    result = diagnose(lm("y ~ 1", data), data)
    assert result.durbin_watson == near(statistic, 1e-3)
    assert words in " ".join(result.findings.values())


def test_a_vif_of_9_is_said_to_triple_an_error():
    """The columns' correlation is √(8/9)."""
    u, v = [1, -1] * 4, [1, 1, -1, -1] * 2
    result = checked([[a, 8**0.5 * a + b] for a, b in zip(u, v)], [1, 3, 2, 5, 4, 9, 2, 2])
    assert result.findings["Collinearity: largest VIF 9"].endswith("by up to 3.00.")

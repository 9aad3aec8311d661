import csv
import json
import random
import re
import tracemalloc
from decimal import Decimal
from fractions import Fraction
from itertools import combinations
from math import isnan
from statistics import median

import pytest
from hypothesis import given, strategies as st

import purelinreg as p
from purelinreg import TheilSenRegression
from purelinreg.models.pair_slopes import PairSlopes

from ..shared import FAULTS, POST_X, POST_Y, near, peer

SHAPES = {
    "noise": lambda k, rng: (rng.random(), rng.gauss(0, 1)),
    "ties in x": lambda k, rng: (k % 7, k % 7 + rng.gauss(0, 1)),
    "ties in both": lambda k, rng: (k % 5, k % 5 + rng.randrange(4)),
    "line": lambda k, rng: (k, 3 - 2 * k),
    "two slopes": lambda k, rng: (k % 2, k % 2 * (k % 4)),
    "parabola": lambda k, rng: (k, k * k),
    "sawtooth": lambda k, rng: (k, k % 20),
}


def points(shape, rows):
    rng = random.Random(rows)
    return tuple(zip(*[SHAPES[shape](k, rng) for k in range(rows)]))


def figures(model):
    return [model.intercept, *model.coef_, model.slope_low, model.slope_high]


def all_slopes(x, y):
    pairs = combinations(zip(map(Fraction, x), map(Fraction, y)), 2)
    return sorted((d - b) / (c - a) for (a, b), (c, d) in pairs if a != c)


def exact_line(x, y):
    slope = median(all_slopes(x, y))
    return median(Fraction(v) - slope * Fraction(u) for u, v in zip(x, y)), slope


def test_timings_with_a_bad_last_one():
    """The values are scipy's."""
    _, *rows = csv.reader((FAULTS / "timings.csv").read_text().splitlines())
    model = TheilSenRegression().fit(*zip(*[map(float, row) for row in rows]))
    assert figures(model) == near([-0.014285714286, 0.001014285714, 0.000966666667, 0.0036625])


@pytest.mark.peers
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("rows, level", [(2, 0.95), (9, 0.6), (40, 0.99), (400, 0.95), (403, 0.9)])
def test_against_scipy(shape, rows, level):
    x, y = points(shape, rows)
    slope, intercept, low, high = peer("scipy.stats").theilslopes(y, x, level, method="joint")
    found = figures(TheilSenRegression(level).fit(x, y))
    assert found == near([intercept, slope, low, high], 1e-11)


@pytest.mark.parametrize("shape", list(SHAPES)[2:])
def test_every_change_of_slope_is_found_at_its_rank(shape):
    x, y = points(shape, 120)
    expected, slopes = all_slopes(x, y), PairSlopes(list(x), list(y))
    changes = [k for k in range(1, len(expected)) if expected[k - 1] != expected[k]]
    changes = changes[:: len(changes) // 20 + 1]
    assert slopes.count == len(expected)
    for rank in [0, *changes, *[k - 1 for k in changes], len(expected) - 1]:
        assert slopes.at_rank(rank) == expected[rank]


VALUES = st.one_of(
    st.integers(-3, 3),
    st.floats(1e-100, 1e100),
    st.sampled_from([Decimal("0.1"), Fraction(1, 3), 10**18 + 1]),
)


@given(st.lists(st.tuples(VALUES, VALUES), max_size=12))
def test_the_line_is_the_exact_one_rounded_once(rows):
    x, y = zip((-5, 0), (-4, 1), *rows)
    model = TheilSenRegression().fit(x, y)
    assert [model.intercept, *model.coef_] == list(map(float, exact_line(x, y)))


@pytest.mark.parametrize("outlier", [0, 1e30])
def test_timestamps_in_nanoseconds(outlier):
    x, y = [1_800_000_000 * 10**9 + 7 * k for k in range(10)], [*POST_Y[:9], outlier]
    intercept, slope = exact_line(x, y)
    model = TheilSenRegression().fit(x, y)
    assert model.predict(x) == [float(intercept + slope * time) for time in x]


@pytest.mark.parametrize("bad_row", [(1_800_002_000, 1e20), (0, 5), (1_800_002_000_000, 5)])
def test_an_outlier_costs_the_printed_equation_no_digits(bad_row):
    x, y = zip(*[(1_800_000_000 + 60 * k, 5 + k / 7) for k in range(20)], bad_row)
    right_side = str(TheilSenRegression().fit(x, y)).removeprefix("y = ")
    formula = re.sub(r"(\d) ([(x])", r"\1 * \2", right_side)
    assert eval(formula, {"x": x[7]}) == near(6, 1e-5)


@pytest.mark.parametrize("shape", ["noise", "line", "two slopes"])
def test_memory_is_in_step_with_the_rows(shape):
    x, y = points(shape, 2000)
    tracemalloc.start()
    try:
        TheilSenRegression().fit(x, y)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 1500 * 2000  # A list of all the slopes would take 8,000 bytes a row.


def test_too_many_ties_leave_no_limits_as_in_scipy():
    model = TheilSenRegression().fit([0, 0, 0, 1], [5, 5, 5, 5])
    restored = p.from_dict(json.loads(json.dumps(model.to_dict(), allow_nan=False)))
    assert restored.coef_ == [0] and isnan(restored.slope_low) and isnan(restored.slope_high)


def test_limits_belong_to_the_last_fit_and_to_each_y():
    model = TheilSenRegression(0.8)
    assert model.slope_low is None and model.slope_high is None
    *_, low, high = figures(model.fit(POST_X, POST_Y))
    model.fit(POST_X, [[y, -y] for y in POST_Y]).set_params(level=0.99)
    for same in model, p.from_dict(model.to_dict()):
        assert (same.slope_low, same.slope_high) == ([low, -high], [high, -low])


def test_a_weight_of_zero_leaves_a_row_out():
    weighted = TheilSenRegression().fit([0, *POST_X], [99, *POST_Y], [0] + [1] * 10)
    assert figures(weighted) == figures(TheilSenRegression().fit(POST_X, POST_Y))


def test_cross_validation_predicts_each_row_from_the_others():
    x, y = list(range(10)), [2 * k for k in range(9)] + [28]
    assert p.cross_validate(TheilSenRegression(), x, y) == near(10**0.5)


def test_it_plots_and_exports_but_has_no_standard_errors():
    x, y = [1, 2, 3, 4, 5], [3, 5, 7, 9, 500]
    model, names = TheilSenRegression().fit(x, y), {}
    exec(p.to_source(model, "python", "line"), names)
    assert names["line"](10) == 21 and "y = 1 + 2 x" in p.plot(model, x, y)
    with pytest.raises(ValueError, match="use slope_low and slope_high"):
        p.summary(model)


@pytest.mark.parametrize(
    "level, rows, message",
    [
        (95, ([1, 2], [1, 2]), "level is 95: use a number between 0 and 1"),
        ("high", ([1, 2], [1, 2]), "level is 'high'"),
        (0.95, ([], []), "needs 2 or more rows"),
        (0.95, ([1, 1, 1], [1, 2, 3]), "x is the same in every row"),
        (0.95, ([[1, 2], [2, 1]], [1, 2]), "X has 2 columns"),
        (0.95, ([1, 2], [1, 2], [1, 2.5]), "sample_weight row 1 is 2.5"),
        (0.95, ([0, 1e-300], [0, 1e300]), "too large for a float"),
        (0.95, (range(200_001), range(200_001)), "takes up to 200,000"),
    ],
)
def test_bad_input(level, rows, message):
    with pytest.raises(ValueError, match=message):
        TheilSenRegression(level).fit(*rows)

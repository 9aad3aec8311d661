"""Right or refused; clean data, clean answer; nothing dropped or invented."""

import decimal
import itertools
import random
import statistics
from decimal import Decimal
from fractions import Fraction

import pytest

from purelinreg import LinearRegression, SingularMatrixError, summary
from purelinreg.data.dataset import read_data
from purelinreg.solvers import accelerators, floats
from purelinreg.solvers.accelerators import suits_floats
from purelinreg.solvers.floats import fit_in_floats
from purelinreg.stats.inference import residual_sum

from ..hostile import KINDS, hostile
from ..oracle import coefficients, exact_fit
from ..shared import case, digits, near, nist, peer


def in_floats(X, y, weights=None, intercept=True):
    data = read_data(X, y, weights, intercept)
    return suits_floats(data) and fit_in_floats(data) is not None


def assert_promise(X, y, weights=None, intercept=True):
    """Also says whether floats kept it."""
    model = LinearRegression(intercept).fit(X, y, weights)
    truth = exact_fit(X, y, weights, intercept)
    for found, exact, stderr in zip(coefficients(model), truth.coef, truth.stderr):
        assert abs(Fraction(found) - exact) <= 1e-11 * max(abs(exact), stderr)
    assert abs(residual_sum(model._info.fits[0]) - truth.rss) <= truth.rss / 10**11
    if truth.df:
        assert summary(model).stderr == near(truth.stderr, 1e-11)
    exact = LinearRegression(intercept, exact=True).fit(X, y, weights)
    assert coefficients(exact) == [float(value) for value in truth.coef]
    return in_floats(X, y, weights, intercept)


@pytest.mark.parametrize("kind", KINDS)
def test_hostile_data(kind):
    kept = [assert_promise(*hostile(kind, seed), intercept=seed % 5 > 0) for seed in range(40)]
    assert sum(kept) >= 5


@pytest.mark.parametrize("kind", KINDS)
def test_with_the_accelerators_switched_off(kind, monkeypatch):
    monkeypatch.setattr(accelerators, "USE_ACCELERATORS", False)
    assert not any(assert_promise(*hostile(kind, seed)) for seed in range(10))


COLUMNS = {
    "floats": lambda rng, i: rng.gauss(3, 1),
    "far from zero": lambda rng, i: rng.gauss(-1e9, 1),
    "moderately far": lambda rng, i: rng.gauss(100, 1),
    "ints": lambda rng, i: 10**7 + rng.randrange(100),
    "ints among floats": lambda rng, i: 10**6 + (rng.random() if i % 3 else 1),
    "sorted timestamps": lambda rng, i: 1.7e12 + 1000.25 * i,
    "constant at first": lambda rng, i: 0.1 if i < 100 else rng.random(),
}


@pytest.mark.parametrize("kind", COLUMNS)
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("block", [64, 4096])
def test_each_sum_is_within_its_bound(kind, weighted, block, monkeypatch):
    monkeypatch.setattr(floats, "FLOAT_BLOCK", block)
    rng = random.Random(kind)
    x, y = ([COLUMNS[name](rng, i) for i in range(500)] for name in (kind, "moderately far"))
    weights = [rng.uniform(0, 3) * (i > 70) if weighted else 1 for i in range(500)]
    (sums,) = floats.float_sums(read_data(x, y, weights if weighted else None, True))
    columns = [
        [Fraction(v) - Fraction(a) for v in u] for u, a in zip([[1] * 500, x, y], sums.origin)
    ]
    for (i, u), (j, v) in itertools.product(enumerate(columns), repeat=2):
        exact = sum(Fraction(w) * a * b for w, a, b in zip(weights, u, v))
        assert (
            abs(Fraction(sums.table[i][j]) - exact)
            <= sums.error * sums.lengths[i] * sums.lengths[j]
        )
    assert sums.error < 2e-15


@pytest.mark.parametrize("kind", ["floats", "ints", "ints among floats", "sorted timestamps"])
@pytest.mark.parametrize("n", [300, 9000])
def test_an_r2_of_0_9995_stays_in_floats(kind, n):
    rng = random.Random(kind)
    x = [COLUMNS[kind](rng, i) for i in range(n)]
    mean, spread = statistics.fmean(x), statistics.pstdev(x)
    y = [(value - mean) / spread + rng.gauss(5, 0.0005**0.5) for value in x]
    assert assert_promise([[value] for value in x], y)


@pytest.mark.peers
@pytest.mark.parametrize("dtype", ["float64", "float32", "int64"])
def test_numpy_scalars_in_lists_stay_in_floats_and_stay_right(dtype):
    rng = random.Random(0)
    x = peer("numpy").array([rng.gauss(1e6, 50) for _ in range(300)]).astype(dtype)
    y = [value / 50 + rng.gauss(0, 1) for value in x.tolist()]
    model = LinearRegression().fit(list(x), y)
    assert type(model._info.fits[0]) is floats.FloatSolution
    assert coefficients(model) == coefficients(LinearRegression().fit(x.tolist(), y))


@pytest.mark.parametrize("bad", [None, "1", float("nan"), float("inf"), 1j, [1.0], Decimal("NaN")])
@pytest.mark.parametrize("n", [300, 9000])
def test_a_bad_cell_in_long_data_is_named(bad, n):
    good = [float(i * i % 11) for i in range(n)]
    with pytest.raises(ValueError, match=f"X row {n - 1} is "):
        LinearRegression().fit([*good[1:], bad], good)
    with pytest.raises(ValueError, match=f"y row {n - 1} is "):
        LinearRegression().fit(good, [*good[1:], bad])


def test_floats_are_not_used_if_sumprod_lacks_its_extra_digits(monkeypatch):
    monkeypatch.setattr(floats, "HAS_LONG_SUMS", False)
    assert not assert_promise(*hostile("prices", 0, rows=400))


def dialled(kind, dial, seed):
    rng = random.Random(seed)
    a, b, e = [[rng.gauss(1, 1) for _ in range(300)] for _ in range(3)]
    if kind == "fit":
        return [[u, v] for u, v in zip(a, b)], [2 * u + dial * v for u, v in zip(a, e)]
    if kind == "dependence":
        return [[u, u + dial * v] for u, v in zip(a, b)], [u + v for u, v in zip(a, e)]
    if kind == "chain":  # Each of eight columns is much like the one before.
        steps = [[u] + [dial * rng.gauss(0, 1) for _ in range(7)] for u in a[:60]]
        X = [list(itertools.accumulate(row)) for row in steps]
        return X, [row[-1] + v for row, v in zip(X, e)]
    return [[u + 1e12] for u in a], [u + 1e12 + dial * v for u, v in zip(a, e)]


@pytest.mark.parametrize("kind", ["fit", "dependence", "chain", "intercept"])
@pytest.mark.parametrize("seed", range(6))
def test_both_sides_of_where_floats_give_way(kind, seed):
    easy, hard = 3.0, 1e-9
    for _ in range(14):
        dial = (easy * hard) ** 0.5
        easy, hard = (dial, hard) if assert_promise(*dialled(kind, dial, seed)) else (easy, dial)
    assert 1e-9 < hard < easy < 3.0


def test_one_y_column_can_force_exact_sums():
    x = list(range(300))
    model = LinearRegression().fit(x, [[v * v % 11, 3 * v] for v in x])
    assert (model.coef_[0][1], model.intercept[1]) == (3, 0)


@pytest.mark.parametrize("seed", range(5))
def test_standard_errors_can_force_exact_sums(seed):
    """y has nothing to do with two twin columns, so only the errors lose digits."""
    rng = random.Random(seed)
    X = [[v, v + 0.003 * rng.gauss(0, 1)] for v in [rng.gauss(0, 1) for _ in range(50)]]
    assert_promise(X + X, [1.0] * 50 + [-1.0] * 50)


def test_the_intercept_can_force_exact_sums():
    """Its standard error shrinks with the rows, until the slope's last digit outweighs it."""
    rng = random.Random(0)
    X = [[1e6 + rng.gauss(0, 1)] for _ in range(100_000)]
    y = [x + rng.gauss(0, 0.02) for (x,) in X]
    assert not assert_promise(X, y)
    assert in_floats(X, [value + 1e6 for value in y])


def test_what_underflows_in_floats():
    X, y = [[i] for i in range(300)], [i * i % 7 for i in range(300)]
    assert_promise(X, [value * 1e-160 for value in y])
    assert_promise(X + [[1e202]], y + [0], [1] * 300 + [Fraction(1, 10**400)])
    assert assert_promise([[i * 1e-250] for i in range(300)], y, [1e250] * 300)


@pytest.mark.parametrize("seed", range(8))
def test_clean_data_gives_clean_predictions(seed):
    x = random.Random(seed).sample(range(1_700_000_000, 1_700_001_000), 7)
    y = [3 * (v - x[2]) for v in x]
    assert LinearRegression().fit(x, y).predict(x) == y


def test_many_rows_stay_in_floats_and_stay_right():
    rng = random.Random(0)
    X = [[0.1 * (i % 3), i] for i in range(60_000)]
    assert assert_promise(X, [a + b / 1e4 + rng.gauss(3, 1) for a, b in X])


@pytest.mark.parametrize("n", [8, 400])
@pytest.mark.parametrize(
    "make",
    [
        lambda i: 10**18 + i,
        lambda i: 10**30 + Fraction(i, 3),
        lambda i: Decimal(10**12) + Decimal(i) / 10,
        lambda i: 1e200 * i,
        lambda i: 1e-200 * i,
        lambda i: 1e-300 if i == 3 else float(i),
        lambda i: 10**12 + Fraction(1, 3) if i == 3 else 1e12 + i % 5,
        lambda i: 2**53 + 1 if i == 3 else 2.0**53 + 2**14 * i,
        lambda i: i % 3 == 0,
    ],
)
def test_numbers_that_floats_would_spoil(make, n):
    rng = random.Random(0)
    assert_promise([[make(i)] for i in range(n)], [rng.gauss(0, 1) for _ in range(n)])


def test_integers_of_any_size():
    x = [10**400 * k for k in range(300)]
    assert coefficients(LinearRegression().fit(x, [3 * v + 7 for v in x])) == [7.0, 3.0]
    assert LinearRegression().fit(x, range(300)).predict([10**402]) == [100.0]
    with pytest.raises(ValueError, match="too large for a float"):
        LinearRegression().fit(range(300), x)


@pytest.mark.parametrize("scale", [1.0, 2.0**-500, 2.0**500])
def test_ties_round_to_even(scale):
    rng = random.Random(0)
    X = [[0], [0], [1], [1]]
    for _ in range(40):
        assert_promise(X, [scale * rng.uniform(1, 2) for _ in X])


@pytest.mark.parametrize("n", [7, 1000])
def test_clean_data_gives_a_clean_answer(n):
    x = list(range(1, n + 1))
    assert coefficients(LinearRegression().fit(x, [3 * v for v in x])) == [0.0, 3.0]
    tenths = [Decimal(v) / 10 for v in x]
    assert coefficients(LinearRegression().fit(tenths, [3 * v for v in tenths])) == [0.0, 3.0]
    assert repr(coefficients(LinearRegression().fit(x, [0.1] * n))) == "[0.1, 0.0]"


def test_nothing_is_snapped():
    tiny = Fraction(1, 10**100)
    assert coefficients(LinearRegression().fit([1, 2, 3], [k + tiny for k in (1, 2, 3)])) == [
        1e-100,
        1,
    ]
    assert_promise([[0.1 * k] for k in range(9)], [0.3 * k for k in range(9)])


@pytest.mark.parametrize("n", [30, 500])
def test_predictions_far_from_zero(n):
    rng = random.Random(0)
    x = [1.7e9 + 0.001 * rng.random() for _ in range(n)]
    y = [1000 * (v - 1.7e9) + rng.gauss(5, 0.3) for v in x]
    a, b = exact_fit([[v] for v in x], y).coef
    assert LinearRegression().fit(x, y).predict(x) == near(
        [float(a + b * Fraction(v)) for v in x], 1e-13
    )


@pytest.mark.parametrize("n", [12, 400])
@pytest.mark.parametrize("order", list(itertools.permutations(["start", "duration", "end"])))
def test_a_sum_made_in_floats_is_dependent(n, order):
    rng = random.Random(0)
    rows = [{"start": 1.7e9 + 1e6 * rng.random(), "duration": rng.random()} for _ in range(n)]
    rows = [{**row, "end": row["start"] + row["duration"]} for row in rows]
    X = {name: [row[name] for row in rows] for name in order}
    with pytest.raises(SingularMatrixError, match="{!r}, {!r} and {!r} .*drop".format(*order)):
        LinearRegression().fit({"age": [rng.random() for _ in rows], **X}, range(n))


@pytest.mark.parametrize("n", [6, 400])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    "row, message",
    [
        (lambda i: [i, 5], "column 1 is constant"),
        (lambda i: [0.0, i], "column 0 is all zeros"),
        (lambda i: [i, 0.1 * 3 if i % 2 else 0.3], "column 1 is constant"),
        (lambda i: [i, i * i, 2 * i], "columns 0 and 2 depend"),
        (lambda i: [i, -i, i * i, 3 * i * i], "columns 0 and 1 depend"),
    ],
)
def test_dependent_columns_are_named(row, message, weighted, n):
    X, y = [row(i) for i in range(n)], [i % 5 for i in range(n)]
    with pytest.raises(SingularMatrixError, match=message):
        LinearRegression().fit(X, y, [1 + i % 3 for i in range(n)] if weighted else None)


def test_the_callers_decimal_context_is_neither_used_nor_changed():
    x = [Decimal("1.23456789") * k * k for k in range(300)]
    y, weights = [0.1 * (k % 7) for k in range(300)], [Decimal("0.7"), 0.5] * 150
    expected = LinearRegression().fit(x, y, weights)
    with decimal.localcontext() as context:
        context.prec, context.Emax = 2, 3
        context.clear_flags()
        context.traps.update(dict.fromkeys(context.traps, True))
        model = LinearRegression().fit(x, y, weights)
        assert (model.predict(x), model.score(x, x)) == (expected.predict(x), expected.score(x, x))
        assert context.prec == 2 and not any(context.flags.values())


@pytest.mark.parametrize("name", ["Norris", "NoInt1", "NoInt2", "Longley"])
@pytest.mark.parametrize("number, least", [(float, 13), (Decimal, 14.3)])
def test_nist(name, number, least):
    data = nist(name, number)
    assert (
        digits(coefficients(LinearRegression(data.intercept).fit(data.X, data.y)), data.coef)
        >= least
    )


@pytest.mark.parametrize(
    "name", ["timestamps", "r2_no_intercept", "constant_y", "perfect_fit", "zero_weights"]
)
def test_cases_with_answers(name):
    given = case(name)
    model = LinearRegression(**given.options).fit(given.X, given.y, getattr(given, "weights", None))
    assert model.coef_ == near(given.expected["coef"], 1e-15)
    assert model.intercept == near(given.expected.get("intercept", 0), 1e-15)
    if given.expected.get("r2"):
        assert model.score(given.X, given.y) == near(given.expected["r2"], 1e-14)


@pytest.mark.parametrize(
    "name, message",
    [
        ("dummy_trap", "columns 1, 2 and 3 .*intercept: drop one"),
        ("missing_x", "X row 2, column 0 is None"),
    ],
)
def test_cases_with_errors(name, message):
    with pytest.raises(ValueError, match=message):
        LinearRegression().fit(case(name).X, case(name).y)


def test_case_reordered_columns():
    given = case("reordered_columns")
    model = LinearRegression().fit(dict(zip(given.options["columns"], zip(*given.X))), given.y)
    new = dict(zip(given.options["predict_columns"], zip(*given.options["predict_X"])))
    assert model.predict(new) == near(given.expected["prediction"], 1e-15)

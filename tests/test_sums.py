"""Lesson 3: laws of Sums, and its fit against the definition and the oracle."""

import json
import shutil
import statistics
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from math import isnan, nan
from operator import mul

import pytest
from hypothesis import given, strategies as st

from purelinreg import LinearRegression, TextbookRegression, __version__, matrix
from purelinreg.sums import SingularMatrixError, Sums

from .hostile import KINDS, hostile
from .oracle import exact_fit
from .shared import ROOT, near, peer
from .test_textbook import fitted_or_rejected, tables

VALUES = st.floats(-1e6, 1e6) | st.integers() | st.sampled_from([Decimal("0.1"), Fraction(1, 3)])
ROWS = st.lists(st.tuples(VALUES, VALUES, st.sampled_from([1, 0, 0.3])), min_size=1, max_size=6)


@given(tables(st.integers(-99, 99)), st.lists(st.integers(-99, 99), min_size=6, max_size=6))
def test_known_coefficients_are_recovered(X, truth):
    X = X + [[int(i == j) for j in range(len(X[0]))] for i in range(len(X[0]) + 1)]  # Of full rank.
    y = [truth[0] + sum(map(mul, row, truth[1:])) for row in X]
    fit = Sums.of(X, y).solve()
    assert [fit.intercept, *fit.coef_] == truth[: len(X[0]) + 1] and fit.predict(X) == y


@given(
    tables(st.floats(-1e6, 1e6).filter(lambda v: not 0 < abs(v) < 1e-30) | st.integers()),
    st.lists(st.floats(-1e9, 1e9), min_size=12, max_size=12),
    st.booleans(),
)
def test_it_gives_the_bits_of_the_definition(X, y, intercept):
    fitted_or_rejected(LinearRegression(intercept), X, y[: len(X)])
    slow = TextbookRegression(intercept).fit(X, y[: len(X)])
    fit = Sums.of(X, y[: len(X)]).solve(intercept, check=False)
    assert (fit.intercept, fit.coef_) == (slow.intercept, slow.coef_)
    assert fit.predict(X) == slow.predict(X)


@given(ROWS, ROWS)
def test_sums_add_and_subtract_as_their_rows_do(first, second):
    a, b, both = (Sums.of(*zip(*rows)) for rows in (first, second, first + second))
    assert (a + b) - b == a and a + b == b + a == both
    assert (a + b == a) == (b.n == 0)
    assert sum([a, b], Sums()) == both and a - a == Sums() == Sums() + Sums()


@given(ROWS)
def test_saving_loses_nothing(rows):
    for sums in Sums.of(*zip(*rows)), Sums():
        restored = Sums.from_dict(json.loads(json.dumps(sums.to_dict(), allow_nan=False)))
        assert restored == sums and vars(restored) == vars(sums)


def test_the_released_format_opens():
    saved = json.loads((ROOT / "tests/saved/sums/sums-1.json").read_text())
    assert Sums.from_dict(saved) == Sums.of([[1, -0.5], [2, 0.1], [4, 3]], [3, 4, 8.5], [1, 0.5, 2])


@pytest.mark.parametrize(
    "change", [{"table": ["1"]}, {"scales": "1 0 1"}, {"n": None}, {"table": ["1", "1 1", "1 1 z"]}]
)
def test_damaged_and_newer_sums_are_refused(change):
    saved = Sums.of([1], [2]).to_dict()
    with pytest.raises(ValueError, match="give the dict that Sums.to_dict made"):
        Sums.from_dict(saved | change)
    with pytest.raises(ValueError, match="not sums in format 1"):
        Sums.from_dict(saved | {"sums_format": 2})


def test_it_prints_the_real_sums():
    assert repr(Sums()) == "Sums(n=0)"
    assert "(n=2, weight=2.5, x0=2.0, x1=5.5, y=7.75, " in repr(
        Sums.of([[1, 2], [0, 3]], [3, 3.5], [2, 0.5])
    )
    assert repr(Sums.of([1e200], [-1e200])).endswith("x*x=inf, x*y=-inf, y*y=inf)")


def test_sigma_df_and_r():
    x, y = [0, 0, 1, 1], [5, 3, 2, 0]
    fit = Sums.of(x, y).solve()
    assert (fit.df, fit.sigma) == (2, 2**0.5) and fit.r == near(statistics.correlation(x, y), 1e-15)
    assert isnan(Sums.of([[0, 0], [0, 1], [1, 0]], [1, 2, 3]).solve().r)


def test_rows_may_come_from_any_iterable():
    def refilled(row):
        for row[0], row[1] in zip(a, b):
            yield row

    a, b, y = [0, 1, 0], [0, 0, 1], [1, 3, 6]
    assert Sums.of(zip(a, b), iter(y)).solve().coef_ == [2, 5]
    assert Sums.of(refilled([0, 0]), y).solve().predict(zip(a, b)) == y


def test_predict_takes_a_single_number():
    fit = Sums.of([1, 2], [3, 5]).solve()
    assert [fit.predict(x) for x in (4, 4.0, Fraction(4), Decimal(4))] == [9] * 4


@pytest.mark.parametrize("bits", [10, 22])
def test_exactness_does_not_rest_on_float_bits(bits, monkeypatch):
    monkeypatch.setattr(matrix, "FLOAT_BITS", bits)
    window = Sums.of([0, 1, 2], [0.1, 20.3, 20.3]) + Sums.of([3], [20.3]) - Sums.of([0], [0.1])
    assert (window.solve().coef_, window.solve().intercept) == ([0], 20.3)


@pytest.mark.peers
@pytest.mark.parametrize("fit", [Sums.of, TextbookRegression().fit])
def test_a_masked_value_is_not_read_as_zero(fit):
    y = peer("numpy").ma.array([1.0, 2.0, 3.0], mask=[0, 1, 0])
    for given_y in y, list(y):
        with pytest.raises(ValueError, match="y row 1 is None"):
            fit([1, 2, 3], given_y)


@pytest.mark.hosts
@pytest.mark.parametrize("package", ["", "tool"])
def test_a_copy_passes_mypy(package, tmp_path):
    peer("mypy")
    (tmp_path / package).mkdir(exist_ok=True)
    for name in "matrix.py", "sums.py":
        shutil.copy(ROOT / "purelinreg" / name, tmp_path / package)
    if package:
        (tmp_path / package / "__init__.py").touch()
    (tmp_path / "script.py").write_text(
        f"from {package + '.' if package else ''}sums import SingularMatrixError, Sums\n"
        "xs = [1, 2, 3]\n"
        "fit = (Sums() + Sums.of(zip(xs), xs)).solve()\n"
        "print(fit.predict(4) + fit.predict(xs)[0] + fit.r, SingularMatrixError)\n"
    )
    for words in ["-m", "mypy", "--strict", "."], ["script.py"]:
        done = subprocess.run(
            [sys.executable, *words], cwd=tmp_path, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("file", ["matrix.py", "textbook.py", "sums.py"])
def test_each_file_names_the_project_and_its_version(file):
    first_line, *_ = (ROOT / "purelinreg" / file).read_text(encoding="utf-8").splitlines()
    assert f"purelinreg {__version__}" in first_line


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("intercept", [True, False])
def test_weights_r2_and_standard_errors(kind, intercept):
    X, y, weights = hostile(kind, 1, rows=15)
    fit, truth = Sums.of(X, y, weights).solve(intercept), exact_fit(X, y, weights, intercept)
    assert [fit.intercept] * intercept + fit.coef_ == list(map(float, truth.coef))
    assert fit.stderr == near(truth.stderr, 1e-15)
    total = sum(Fraction(w) * Fraction(v) ** 2 for w, v in zip(weights or [1] * 15, y))
    if intercept:
        total = exact_fit([[1]] * 15, y, weights, intercept=False).rss
    assert fit.r2 == float(1 - truth.rss / total)


def test_what_is_undefined_is_nan():
    assert isnan(Sums.of([1, 2], [3, 5]).solve().stderr[0])
    assert isnan(Sums.of([1, 2, 3], [4, 4, 4]).solve().r2)


def test_columns_that_only_rounding_keeps_apart():
    sums = Sums.of([[c, c * 1.8 + 32] for c in (36.6, 37.1, 38.3, 39.9)], [1, 2, 4, 3])
    with pytest.raises(SingularMatrixError, match="only rounding"):
        sums.solve()
    assert abs(sums.solve(check=False).coef_[0]) > 1e10
    assert Sums.of([10**18 + k for k in range(3)], [0, 2, 4]).solve().coef_ == [2]


@pytest.mark.parametrize(
    "attempt, message",
    [
        (lambda: Sums.of([[1], [nan]], [1, 2]), "X row 1, column 0 is nan"),
        (lambda: Sums.of([1, 2], [1, None]), "y row 1 is None"),
        (lambda: Sums.of([[1], [2, 3]], [1, 2]), "X row 1 has 2 entries"),
        (lambda: Sums.of(["1.5", "10.25"], [1, 2]), "X row 0 is '1.5'"),
        (lambda: Sums.of([1, 2], [1]), "y has 1 rows but X has 2"),
        (lambda: Sums.of([], []), "must be a list of"),
        (lambda: Sums.of([1, 2], [1, 2], [1, -1]), "weights row 1 is -1"),
        (lambda: Sums.of([Decimal("1e999999999")], [1]), "10,000"),
        (lambda: Sums().solve(), "needs 2 rows and has 0"),
        (lambda: Sums.of([1], [1]).solve(), "needs 2 rows and has 1"),
        (lambda: Sums.of([[1, 2], [2, 4], [3, 6]], [1, 2, 4]).solve(), "X column 1"),
        (lambda: Sums.of([0, 0], [1, 2]).solve(False), "X column 0"),
        (lambda: Sums.of([1], [1]) + Sums.of([[1, 2]], [1]), "different numbers of columns"),
        (lambda: Sums.of([1, 2], [1, 2]).solve().predict([[1, 2]]), "give rows of 1"),
    ],
)
def test_bad_input_is_named(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()


@pytest.mark.parametrize("never_added", [(4, 22.8), (30, 22.9)])
def test_sums_that_no_rows_could_have_are_refused(never_added):
    x, y = never_added
    window = Sums.of([4, 5, 6, 7], [21.6, 22.8, 23.1, 22.9]) - Sums.of([x], [y])
    with pytest.raises(ValueError, match="subtract only rows that were added"):
        window.solve()


@pytest.mark.parametrize(
    "y", [{1: 10, 2: 20, 3: 30}, frozendict({1: 10, 2: 20, 3: 30}), {10, 20, 30}]
)
def test_keys_are_not_taken_for_values(y):
    with pytest.raises(ValueError, match="y must be a list of one or more numbers"):
        Sums.of([1, 2, 3], y)

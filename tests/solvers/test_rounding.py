"""Columns that only rounding keeps apart are refused, and those that really differ are not."""

import random
import struct
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from math import log
from statistics import fmean, stdev

import pytest

import purelinreg as p
from purelinreg.solvers import collinearity

from ..innocent import SHAPES, innocent_table
from ..oracle import coefficients, exact_fit
from ..shared import FAULTS, NIST_DEGREES, digits, near, nist, peer


def single(value):
    return struct.unpack("f", struct.pack("f", value))[0]


ROUNDINGS = {f"{k} digits": lambda v, k=k: float(f"{v:.{k}g}") for k in (8, 10, 12, 15, 17)}
ROUNDINGS["8 decimals"] = lambda v: round(v, 8)
ROUNDINGS["32 bits"] = single
ROUNDINGS["32 bits, printed"] = lambda v: float(f"{single(v):.9g}")


def two_scales(rng):
    fahrenheit = round(rng.uniform(35, 95), 1)
    return {"F": fahrenheit, "C": (fahrenheit - 32) / 1.8}


def shares(rng):
    parts = [rng.uniform(1, 4) for _ in "abc"]
    return {name: part / sum(parts) for name, part in zip("abc", parts)}


def sample(make, rounded, n):
    rng = random.Random(n)
    rows = [
        {"other": rng.random(), **{k: rounded(v) for k, v in make(rng).items()}} for _ in range(n)
    ]
    return rows, [rng.gauss(0, 1) for _ in rows]


@pytest.mark.parametrize("n", [12, 700])
@pytest.mark.parametrize("rounding", ROUNDINGS)
@pytest.mark.parametrize("make, names", [(two_scales, "'F' and 'C'"), (shares, "'a', 'b' and 'c'")])
def test_however_they_were_rounded(make, names, rounding, n):
    X, y = sample(make, ROUNDINGS[rounding], n)
    for weights in None, [1 + i % 3 for i in range(n)]:
        with pytest.raises(p.SingularMatrixError, match=f"columns {names} "):
            p.LinearRegression().fit(X, y, weights)
    for stream in p.StreamingRegression(), p.StreamingRegression(window=10):
        for row, value in zip(X, y):
            stream.add(list(row.values()), value)
        with pytest.raises(p.NotFittedError, match="columns 1.* and"):
            p.from_dict(stream.to_dict()).predict(X)


@pytest.mark.parametrize(
    "name, columns",
    [
        ("shares_15_digits", "'a', 'b' and 'c'"),
        ("two_scales_10_digits", "'F' and 'C'"),
        ("two_scales_7_digits", "'F' and 'C'"),
    ],
)
@pytest.mark.parametrize("reader", ["ours", pytest.param("pandas", marks=pytest.mark.peers)])
def test_from_a_file(name, columns, reader):
    table = (p if reader == "ours" else peer("pandas")).read_csv(FAULTS / f"{name}.csv")
    with pytest.raises(p.SingularMatrixError, match=columns):
        p.lm("y ~ .", table)


@pytest.mark.parametrize("make", [two_scales, shares])
def test_at_seven_digits_we_refuse_only_what_r_would_drop(make):
    """lm drops the last column if the others leave under 1e-7 of its length."""
    outcomes = set()
    for n in range(6, 60):
        rows, y = sample(make, lambda v: float(f"{v:.7g}"), n)
        X, last = [list(row.values())[:-1] for row in rows], [[*row.values()][-1] for row in rows]
        r_drops = exact_fit(X, last).rss < sum(v * v for v in last) / 10**14
        outcomes.add(r_drops)
        if r_drops:
            with pytest.raises(p.SingularMatrixError, match="round"):
                p.LinearRegression().fit(rows, y)
        else:
            assert len(p.LinearRegression().fit(rows, y).coef_) == len(rows[0])
    assert outcomes == {True, False}


def test_the_error_says_what_was_assumed_and_what_to_do():
    with pytest.raises(p.SingularMatrixError, match=r"assuming .* rounded.*Decimals.*poly\(\)"):
        p.lm("y ~ .", p.read_csv(FAULTS / "two_scales_10_digits.csv"))


@pytest.mark.parametrize(
    "name, expected",
    [
        ("julian", [4]),
        ("half_metres", [7 / 15, -17 / 15]),
        ("bid_ask", [-101.89148, 101.89046]),
    ],
)
def test_columns_that_vary_little_for_their_size(name, expected):
    assert p.lm("y ~ .", p.read_csv(FAULTS / f"{name}.csv")).coef_ == near(expected, 1e-7)


@pytest.mark.parametrize(
    "X",
    [
        [[1000 + k * k % 7 / 10_000] for k in range(12)],
        [[t, t**2, t**3] for t in [2000.5 + k for k in range(12)]],
    ],
)
def test_fine_readings_and_exact_powers(X):
    y = [k * k % 5 for k in range(12)]
    assert coefficients(p.LinearRegression().fit(X, y)) == [float(b) for b in exact_fit(X, y).coef]


@pytest.mark.parametrize("shape", SHAPES)
def test_innocent_tables_are_refused_only_if_they_are_truly_singular(shape):
    alarms = 0
    for seed in range(2000):
        columns = innocent_table(shape, seed)
        rows = list(zip(*columns[: len(columns[0]) - 2]))
        y = [k * k % 7 for k in range(len(rows))]
        try:
            p.LinearRegression().fit(rows, y)
        except p.SingularMatrixError:
            with suppress(ZeroDivisionError):
                exact_fit([[Decimal(str(value)) for value in row] for row in rows], y)
                alarms += 1
    assert alarms < 2


def test_from_a_file_too_long_to_hold(tmp_path):
    X, y = sample(two_scales, ROUNDINGS["8 digits"], 40_000)
    lines = [f"{row['F']},{row['C']},{value}" for row, value in zip(X, y)]
    (tmp_path / "long.csv").write_text("\n".join(["F,C,y", *lines]))
    for formula in "y ~ F + C", "y ~ I(F / 10) + I(2 * C)":
        with pytest.raises(p.SingularMatrixError, match="F.* and .*C"):
            p.lm(formula, p.read_csv(tmp_path / "long.csv"))


@pytest.mark.peers
@pytest.mark.parametrize("scale", [1, 1e9])
def test_arithmetic_in_float32(scale):
    np = peer("numpy")
    a, b, y = (np.random.default_rng(0).uniform(1, 9, (3, 50)) * scale).astype("float32")
    with pytest.raises(p.SingularMatrixError, match="columns 0, 1 and 2"):
        p.LinearRegression().fit(np.c_[a, b, a + b], y)
    celsius = np.random.default_rng(0).normal(37, 0.4, 50)
    both = np.c_[celsius, celsius * 1.8 + 32].astype("float32")
    with pytest.raises(p.SingularMatrixError, match="columns 0 and 1"):
        p.LinearRegression().fit((both - both.mean(0)) / both.std(0), y)


@pytest.mark.parametrize("n", [15, 500])
def test_rounding_from_an_earlier_step(n):
    rng = random.Random(0)
    celsius, y = [rng.gauss(37, 0.4) for _ in range(n)], [rng.random() for _ in range(n)]
    scales = [celsius, [c * 9 / 5 + 32 for c in celsius]]
    standardised = [
        [(v - m) / s for v in x] for x, m, s in [(x, fmean(x), stdev(x)) for x in scales]
    ]
    pairs = [(rng.gauss(1, 0.002), rng.gauss(1, 0.002)) for _ in y]
    for X in zip(*standardised), [[log(a), log(b), log(a * b)] for a, b in pairs]:
        with pytest.raises(p.SingularMatrixError, match="columns 0.* and"):
            p.LinearRegression().fit(X, y)


@pytest.mark.parametrize(
    "pair",
    [
        lambda k, e: (10**14 * k, 10**14 * k + e),
        lambda k, e: (1e13 * k, 1e13 * k + e),
        lambda k, e: (k * 400.5, round(k * 400.5 + e / 10, 1)),
        lambda k, e: (Fraction(k, 3), Fraction(k, 3) + Fraction(e, 10**40)),
        lambda k, e: (Decimal(k) / 7, Decimal(k) / 7 + Decimal(e) / 10**20),
        lambda k, e: (round(1.7e9 + 1e4 * k + 0.123, 3), round(1.7e9 + 1e4 * k + e / 20, 3)),
    ],
    ids=["ints", "whole floats", "short decimals", "fractions", "decimals", "timestamps"],
)
def test_columns_that_really_differ(pair):
    X, y = [pair(k, k % 3) for k in range(20)], [k * k % 7 for k in range(20)]
    expected = [float(b) for b in exact_fit(X, y).coef]
    assert coefficients(p.LinearRegression().fit(X, y)) == expected


def test_powers_and_products_neither_hide_rounding_nor_add_any():
    X, y = sample(two_scales, ROUNDINGS["10 digits"], 40)
    data = [{**row, "y": value, "t": 1.7e9 + 0.37 * k} for k, (row, value) in enumerate(zip(X, y))]
    for formula in "y ~ F + poly(C, 2)", "y ~ F + C * other", "y ~ poly(t, 3) + F + C":
        with pytest.raises(p.SingularMatrixError, match="'F' and 'C'"):
            p.lm(formula, data)
    t, z = ([Fraction(row[name]) for row in data] for name in ("t", "other"))
    columns = [[u, u**2, u**3, v, u * v, u**2 * v, u**3 * v] for u, v in zip(t, z)]
    model = p.lm("y ~ poly(t, 3) * other", data)
    assert coefficients(model) == [float(b) for b in exact_fit(columns, y).coef]
    assert 0 < p.diagnose(model, data).breusch_pagan.p_value < 1


def test_a_column_may_vary_in_its_last_decimal_alone():
    x, y = [1234.567] * 9 + [1234.568], [0] * 9 + [1]
    assert p.LinearRegression(exact=True).fit({"x": x, "z": range(10)}, y).coef_ == near(
        [1000, 0], 1e-9
    )


@pytest.mark.parametrize("name", NIST_DEGREES)
def test_nist_from_a_file(name, tmp_path):
    data = nist(name, str)
    names = [f"x{j}" for j in range(len(data.X[0]))]
    rows = [["y", *names], *([y, *row] for y, row in zip(data.y, data.X))]
    (tmp_path / "nist.csv").write_text("\n".join(map(",".join, rows)))
    terms = f"poly(x0, {data.degree})" if data.degree > 1 else "."
    model = p.lm(f"y ~ {terms} + {int(data.intercept)}", p.read_csv(tmp_path / "nist.csv"))
    result = p.summary(model)
    assert digits(result.coef + result.stderr, data.coef + data.stderr) >= 13


@pytest.mark.parametrize("n", [10, 1000])
def test_independent_columns_are_never_looked_at(n, monkeypatch):
    monkeypatch.setattr(collinearity, "DependenceTest", lambda *_: pytest.fail("it cost something"))
    rng = random.Random(0)
    X = [[rng.gauss(100, 1) for _ in range(5)] for _ in range(n)]
    assert len(p.LinearRegression().fit(X, [rng.random() for _ in X]).coef_) == 5

"""Tails against the densities, integrated by mpmath: a method unlike the package's own."""

from math import inf, isnan, nan

import pytest
from mpmath import mp

from purelinreg.stats import distributions as d

from ..shared import near

DFS = [1, 2, 7, 59, 1000, 10**5, 10**7]
TAILS = [0.99, 0.4, 0.05, 1e-12, 1e-300]


@pytest.fixture(autouse=True)
def thirty_digits():
    with mp.workdps(30):
        yield


def beyond(x, log_density, width):
    """The integral from log(x) up, of a density in log(x) that falls off within about width."""
    start = mp.log(x)
    top = log_density(start)
    fall = max(top - log_density(start + width), 1)
    steps = [0] + [width / fall * 4**k for k in range(7)]
    area = mp.quad(lambda u: mp.exp(log_density(start + u) - top), steps, method="gauss-legendre")
    return float(area * mp.exp(top))


def true_f(f, df1, df2):
    a, b = mp.mpf(df1) / 2, mp.mpf(df2) / 2
    log_beta = mp.loggamma(a) + mp.loggamma(b) - mp.loggamma(a + b)
    width = mp.sqrt(1 / a + 1 / b)
    return beyond(f * a / b, lambda u: a * u - (a + b) * mp.log1p(mp.exp(u)) - log_beta, width)


def true_chi2(x, df):
    a = mp.mpf(df) / 2
    log_gamma = mp.loggamma(a)
    return beyond(
        mp.mpf(x) / 2, lambda u: a * u - mp.exp(min(u, 30)) - log_gamma, min(1 / mp.sqrt(a), 0.5)
    )


def reaching(tail, function):
    """Where to test: about where the function has this tail, if a float gets that far."""
    low, high = -300.0, 308.0
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (middle, high) if function(10**middle) > tail else (low, middle)
    return 10**low


@pytest.mark.parametrize("df", DFS)
@pytest.mark.parametrize("tail", TAILS[1:])
def test_t(df, tail):
    t = d.t_quantile(tail, df)
    truth = true_f(mp.mpf(t) ** 2, 1, df) / 2
    assert truth == near(tail, 1e-10)
    assert (d.t_tail(t, df), d.t_tail(-t, df)) == near((truth, 1 - truth), 1e-10)


@pytest.mark.parametrize(
    "df1, df2", [(1, 1), (3, 7), (10, 10**7), (10**7, 4), (999, 60), (10**7, 10**7)]
)
@pytest.mark.parametrize("tail", TAILS)
def test_f(df1, df2, tail):
    f = reaching(tail, lambda f: d.f_tail(f, df1, df2))
    assert d.f_tail(f, df1, df2) == near(true_f(mp.mpf(f), df1, df2), 1e-10)


@pytest.mark.parametrize("df", DFS)
@pytest.mark.parametrize("tail", TAILS)
def test_chi2(df, tail):
    x = reaching(tail, lambda x: d.chi2_tail(x, df))
    assert d.chi2_tail(x, df) == near(true_chi2(x, df), 1e-10)


@pytest.mark.parametrize("tail", TAILS)
def test_normal(tail):
    z = d.normal_quantile(tail)
    assert (d.normal_tail(z), float(mp.ncdf(-z))) == near((tail, tail), 1e-10)


def test_the_ends():
    for tail, middle in (
        (lambda x: d.t_tail(x, 3), 0.5),
        (lambda x: d.f_tail(x, 2, 3), 1),
        (lambda x: d.chi2_tail(x, 3), 1),
    ):
        assert (tail(0), tail(inf)) == (middle, 0) and isnan(tail(nan))
    assert (d.t_quantile(0.5, 3), d.t_quantile(0.75, 1)) == near((0, -1))

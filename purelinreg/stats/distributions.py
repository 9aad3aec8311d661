"""Upper tails of the normal, t, F and chi-squared distributions, and the quantiles we need.

A small tail is always computed directly: 1 - cdf would round it to zero.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import count
from math import erfc, exp, expm1, inf, isnan, lgamma, log, log1p, sqrt, tau
from statistics import NormalDist

_FAR = 1e100  # Beyond this, t and F tails are pure powers, and their arguments would overflow.


def normal_tail(z: float) -> float:
    """P(Z > z).

    >>> normal_tail(0)
    0.5
    """
    return erfc(z / sqrt(2)) / 2


def normal_quantile(tail: float) -> float:
    """The z for which P(Z > z) = tail."""
    return -NormalDist().inv_cdf(tail)


def t_tail(t: float, df: float) -> float:
    """P(T > t).

    >>> round(t_tail(1, 1), 12)
    0.25
    """
    if t > _FAR:
        return t_tail(_FAR, df) * float((_FAR / t) ** df)
    half = f_tail(t * t, 1, df) / 2
    return 1 - half if t < 0 else half


@lru_cache(maxsize=256)  # Fits of one size, as in a loop over groups, all ask for the same one.
def t_quantile(tail: float, df: float) -> float:
    """The t for which P(T > t) = tail, by Newton's method on the logarithms of both."""
    if tail >= 0.5:
        return -t_quantile(1 - tail, df) if tail > 0.5 else 0.0
    t = sqrt(df * expm1(min(normal_quantile(tail) ** 2 / df, 400)))
    while True:
        found = t_tail(t, df)
        # The tail's slope on log-log paper is -t·density/tail, and beyond _FAR it is constant.
        at, tail_at = (t, found) if t <= _FAR else (_FAR, t_tail(_FAR, df))
        step = log(found / tail) * tail_at / _beta_front(df / 2, 0.5, at * at / df)
        t *= exp(step)
        if abs(step) < 1e-8 or abs(found - tail) < 1e-15 * tail:  # The error is now about step².
            return t


def f_tail(f: float, df1: float, df2: float) -> float:
    """P(F > f)."""
    if f > _FAR * _FAR:
        return f_tail(_FAR * _FAR, df1, df2) * float((_FAR * _FAR / f) ** (df2 / 2))
    a, b, odds = df2 / 2, df1 / 2, f * df1 / df2
    if not odds > 1e-300:
        return f if isnan(f) else 1.0
    if odds > (b + 1) / (a + 1):
        return _incomplete_beta(a, b, odds)
    return 1 - _incomplete_beta(b, a, 1 / odds)


def chi2_tail(chi2: float, df: float) -> float:
    """P(χ² > chi2)."""
    a, x = df / 2, chi2 / 2
    if not 0 < x < inf:
        return x if isnan(x) else float(x <= 0)
    front = sqrt(a / tau) * exp(-_deviance(a, x) - _stirling_error(a))  # xᵃ·e⁻ˣ / Γ(a)
    if x > a + 1:
        terms = ((m * (a - m), x - a + 1 + 2 * m) for m in count(1))
        return front / _continued_fraction(x - a + 1, terms)
    term = total = 1 / a
    while term > 1e-17 * total:
        a += 1
        term *= x / a
        total += term
    return 1 - front * total


def _incomplete_beta(a: float, b: float, odds: float) -> float:
    """Iₓ(a, b) at x = 1/(1 + odds), by DiDonato and Morris's fraction, stable at large a."""
    x, y = 1 / (1 + odds), odds / (1 + odds)
    gap = a * y - b * x + 1

    def terms() -> Iterator[tuple[float, float]]:
        for m in count(1.0):
            middle = a + m + m
            ratio = x / (middle - 1.0)
            share, before = m * (b - m) * ratio, a + m - 1.0
            top = share * before * (before + b) * ratio
            yield top, m + share + (a + m) * (gap + m + m * y) / (middle + 1.0)

    return _beta_front(a, b, odds) / _continued_fraction(a * gap / (a + 1), terms())


def _continued_fraction(start: float, terms: Iterator[tuple[float, float]]) -> float:
    """start + top₁/(bottom₁ + top₂/(bottom₂ + ...)), by Lentz's method."""
    value, above, below = start, start, 0.0
    for top, bottom in terms:
        above, below = bottom + top / above, 1.0 / (bottom + top * below)
        change = above * below
        value *= change
        if not abs(change - 1.0) > 1e-15:
            break
    return value


def _beta_front(a: float, b: float, odds: float) -> float:
    """xᵃ·(1 - x)ᵇ / B(a, b), in Loader's form: a difference of lgammas loses digits at large a."""
    n = a + b
    errors = _stirling_error(n) - _stirling_error(a) - _stirling_error(b)
    misfit = _deviance(a, n / (1 + odds)) + _deviance(b, n * (odds / (1 + odds)))
    return sqrt(a * b / (tau * n)) * exp(errors - misfit)


def _deviance(seen: float, expected: float) -> float:
    excess = (expected - seen) / seen
    return seen * (excess - (log1p(excess) if excess > -0.5 else log(expected) - log(seen)))


@lru_cache(maxsize=256)  # Every p-value in a table asks for the same three.
def _stirling_error(a: float) -> float:
    """log Γ(a) less Stirling's approximation to it."""
    if a < 30:
        return lgamma(a) - (a - 0.5) * log(a) + a - log(tau) / 2
    return (1 / 12 - (1 / 360 - (1 / 1260 - 1 / (1680 * a * a)) / (a * a)) / (a * a)) / a

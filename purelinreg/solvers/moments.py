"""Means and variances read from Sums, and conversions of exact fractions to floats."""

from math import inf
lazy from fractions import Fraction

from ..sums import Sums, root


def means_and_variances(sums: Sums) -> list[tuple[Fraction, Fraction]]:
    """The weighted mean and population variance of each column of the table, ones included."""
    weight, moments = sums.table[0][0], []
    for j, (row, scale) in enumerate(zip(sums.table, sums.scales)):
        mean = Fraction(row[0], weight * scale)
        moments.append((mean, Fraction(row[j], weight * scale**2) - mean**2))
    return moments


def root_of(value: Fraction) -> float:
    """The square root as a float, even if the value itself is beyond the range of floats."""
    return root_or_infinity(value.numerator, value.denominator)


def root_or_infinity(top: int, bottom: int) -> float:
    try:
        return root(top, bottom) if top > 0 else 0.0
    except OverflowError:
        return inf


def float_or_infinity(value: Fraction) -> float:
    return quotient_or_infinity(value.numerator, value.denominator)


def quotient_or_infinity(top: int, bottom: int) -> float:
    try:
        return top / bottom
    except OverflowError:
        return inf if top > 0 else -inf

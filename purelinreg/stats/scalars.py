"""Single numbers of any type and size, made fit for statistics."""

from __future__ import annotations

from fractions import Fraction
from math import inf, ldexp, sqrt
from typing import Any

from ..arithmetic.compat import ratio


def fraction(value: Any) -> Fraction:
    return Fraction(*ratio(value))


def root_of(value: Any) -> float:
    """The square root of a number of any type, also where that is beyond the range of floats."""
    top, bottom = ratio(value)
    if top <= 0:
        return 0.0
    half = (top.bit_length() - bottom.bit_length()) // 2
    try:
        return ldexp(sqrt((top << max(-2 * half, 0)) / (bottom << max(2 * half, 0))), half)
    except OverflowError:
        return inf


def float_or_infinity(value: Fraction) -> float:
    try:
        return float(value)
    except OverflowError:
        return inf if value > 0 else -inf

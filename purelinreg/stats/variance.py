"""How far a fitted equation may be off, at any point.

At x its variance is σ²·xᵀ(XᵀX)⁻¹x. The terms of that cancel badly, so it is formed in integers.
"""

from __future__ import annotations

from fractions import Fraction
from math import inf, lcm, ldexp, nan, sqrt
from typing import Any

from ..arithmetic.compat import BLOCK, ratio
from ..base.fit import Solution
from ..base.model import Model
from ..data.columns import integers
from ..matrix import dot
from .distributions import normal_quantile, t_quantile


def unpenalised(model: Model, purpose: str) -> list[Solution]:
    if not isinstance(model, Model):
        raise TypeError(f"{purpose} needs a fitted purelinreg model, not {type(model).__name__}")
    fits = model._fitted()
    if not fits[0].inverse:
        raise ValueError(
            f"{purpose} is not valid for a penalised fit, whose coefficients are shrunk on "
            "purpose: fit with alpha=0, or judge the model on rows that it has not seen"
        )
    return fits


def fraction(value: Any) -> Fraction:
    return Fraction(*ratio(value))


def root(top: int, bottom: int) -> float:
    """√(top/bottom), also where the ratio itself is beyond the range of floats."""
    half = (top.bit_length() - bottom.bit_length()) // 2
    try:
        return ldexp(sqrt((top << max(-2 * half, 0)) / (bottom << max(2 * half, 0))), half)
    except OverflowError:
        return inf


def residual_df(fit: Solution) -> int:
    return fit.n - len(fit.coefficients)


def noise_and_margin(model: Model, fit: Solution, level: float) -> tuple[Fraction, float]:
    """σ², and how many standard errors make a margin at this level (nan if that is unknown)."""
    if not 0 < level < 1:
        raise ValueError(f"level is {level!r}: use a number between 0 and 1, such as 0.95")
    df, tail = residual_df(fit), (1 - float(level)) / 2
    if model._deviances:  # The variance of a yes or no follows from its probability.
        return Fraction(1), normal_quantile(tail)
    return (fraction(fit.rss) / df, t_quantile(tail, df)) if df else (Fraction(0), nan)


def standard_errors(
    fit: Solution, columns: list[Any], rows: int, noise: Fraction, new_point: bool = False
) -> list[float]:
    """Of the fitted value in each row or, with new_point, of a new observation there."""
    k = len(fit.inverse)
    flat, below = integers([value for row in fit.inverse for value in row])
    triangle = [
        [flat[i * k + j] + flat[j * k + i] * (j < i) for j in range(i + 1)] for i in range(k)
    ]
    origin, unit = integers(fit.origin)
    columns = [[1] * rows] * fit.intercept + columns
    errors = []
    for start in range(0, rows, BLOCK):
        block = [integers(column[start : start + BLOCK]) for column in columns]
        common = lcm(unit, *[bottom for _, bottom in block])
        moved = []
        for (tops, bottom), centre in zip(block, origin):
            up, centre = common // bottom, centre * (common // unit)
            moved.append([top * up - centre for top in tops])
        one = below * common * common
        extra, top, bottom = one * new_point, noise.numerator, noise.denominator * one
        for x in zip(*moved):
            errors.append(root((dot(x, [dot(row, x) for row in triangle]) + extra) * top, bottom))
    return errors

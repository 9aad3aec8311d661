"""Predictions and residuals for whole columns: in floats where that is safe, else exactly.

Floats are over twice as fast on 10,000 x 10. They are safe unless the terms of a prediction are
much larger than y itself, as with timestamps, so that cancellation loses their digits.
"""

from math import isfinite, lcm
lazy from collections.abc import Sequence
lazy from typing import Any

from ..data.columns import Column, add_multiples, whole_keeping_sparse
from ..data.inputs import BLOCK
from ..sums import root
from .solution import Solution


def predict_columns(fit: Solution, columns: Sequence[Column], rows: int) -> list[float]:
    """The value of the linear equation in each row."""
    if not fit.terms_cancel():
        try:
            values = add_multiples([fit.intercept] * rows, fit.coef_, columns)
            if isfinite(sum(values)):
                return values
        except OverflowError, TypeError:  # A number that floats cannot hold.
            pass
    return predict_exactly(fit, columns, [0] * rows)


def predict_few_rows(fit: Solution, rows: Sequence[Any]) -> list[float] | None:
    """Predictions in floats, row by row, or None unless the rows hold only plain numbers.

    For one row at a time, as in a loop over 10,000 readings, this is seven times as fast as by
    columns.
    """
    values = []
    for row in rows:
        if type(row) not in (list, tuple) or len(row) != len(fit.coef_):
            return None
        value = fit.intercept
        try:
            for b, x in zip(fit.coef_, row):
                value += b * x
        except TypeError, OverflowError:
            return None
        if type(value) is not float or not isfinite(value):
            return None
        values.append(value)
    return values


def predict_exactly(fit: Solution, columns: Sequence[Column], offsets: Column) -> list[float]:
    """Each row's prediction minus its offset, computed in integers and rounded only once."""
    (intercept, *slopes), denominator = fit.exact_coefficients()
    # The offsets are one more column, whose slope is -1.
    columns, slopes = list(columns) + [offsets], slopes + [-denominator]
    values = []
    for start in range(0, len(offsets), BLOCK):
        block = [whole_keeping_sparse(column[start : start + BLOCK]) for column in columns]
        common = lcm(*[scale for _, scale in block])
        multiples = [slope * (common // scale) for slope, (_, scale) in zip(slopes, block)]
        totals = [intercept * common] * min(BLOCK, len(offsets) - start)
        totals = add_multiples(totals, multiples, [numerators for numerators, _ in block])
        divisor = common * denominator
        try:
            values += [total / divisor for total in totals]
        except OverflowError:
            raise ValueError("a prediction is too large for a float: rescale y") from None
    return values


def exact_residuals(fit: Solution, columns: Sequence[Column], y: Column) -> list[float]:
    """y less the linear equation in each row, rounded only once."""
    return [0.0 - value for value in predict_exactly(fit, columns, y)]


def quick_residuals(fit: Solution, columns: Sequence[Column], y: Column) -> list[float]:
    """The residuals: in floats if rounding is far below a typical residual, or else exactly."""
    if isinstance(y, list) and fit.has_totals and not fit.terms_cancel():
        try:
            found = [a - b for a, b in zip(y, predict_columns(fit, columns, len(y)))]
            sample = sorted(map(abs, found[:: len(found) // 50 + 1]))
            unit = fit.sums.table[0][0] * (fit.denominator * fit.sums.scales[-1]) ** 2
            if root(fit.square_of_terms(), unit) < 5e4 * sample[len(sample) // 2]:
                return found
        except OverflowError:
            pass
    return exact_residuals(fit, columns, y)

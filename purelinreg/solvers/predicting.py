"""A Fit's predictions and residuals for whole columns: in floats where that is safe, else exactly.

Floats are four times as fast on 10,000 x 10. They are safe unless the terms of a prediction are
much larger than y itself, as they are with timestamps, and cancel.
"""

from math import isfinite, lcm
lazy from collections.abc import Sequence
lazy from typing import Any

from ..data.columns import Column, add_multiples, whole_keeping_sparse
from ..data.inputs import BLOCK
from ..sums import Fit, root

MOST_CANCELLATION = 1000  # How much larger than y its terms may be, for floats to predict well.


def _square_of_terms(fit: Fit) -> int:
    """Σ (coefficient·x)² over the rows and columns, in whole units, times the denominator²."""
    return sum([b * b * fit.sums.table[j][j] for j, b in enumerate(fit.numerators)])


def terms_cancel(fit: Fit) -> bool:
    if any(top and abs(b) < 1e-300 for top, b in zip(fit.numerators[1:], fit.coef_)):
        return True  # A slope underflowed, and its column may be as large as the slope is small.
    square_of_y = fit.sums.table[-1][-1] * fit.denominator**2
    return 4 * _square_of_terms(fit) >= MOST_CANCELLATION**2 * square_of_y


def predict_columns(
    fit: Fit, columns: Sequence[Column], rows: int, cancels: bool | None = None
) -> list[float]:
    """The value of the linear equation in each row. cancels is terms_cancel(fit), if known."""
    cancels = terms_cancel(fit) if cancels is None else cancels
    if not cancels:
        try:
            values = add_multiples([fit.intercept] * rows, fit.coef_, columns)
            if isfinite(sum(values)):
                return values
        except OverflowError, TypeError:  # A number that floats cannot hold.
            pass
    return predict_exactly(fit, columns, [0] * rows)


def predict_few_rows(fit: Fit, rows: Sequence[Any]) -> list[float] | None:
    """What predict_columns gives in floats, or None unless the rows are plain numbers.

    For one row at a time, as in a loop over 10,000 readings, this is ten times as fast.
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


def predict_exactly(fit: Fit, columns: Sequence[Column], offsets: Column) -> list[float]:
    """The linear equation less each row's offset, in whole numbers up to one last division."""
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


def exact_residuals(fit: Fit, columns: Sequence[Column], y: Column) -> list[float]:
    """y less the linear equation in each row, rounded only once."""
    return [0.0 - value for value in predict_exactly(fit, columns, y)]


def quick_residuals(fit: Fit, columns: Sequence[Column], y: Column) -> list[float]:
    """In floats, if their rounding is far below a typical residual."""
    if isinstance(y, list) and not terms_cancel(fit):
        try:
            found = [a - b for a, b in zip(y, predict_columns(fit, columns, len(y), cancels=False))]
            sample = sorted(map(abs, found[:: len(found) // 50 + 1]))
            unit = fit.sums.table[0][0] * (fit.denominator * fit.sums.scales[-1]) ** 2
            # The unit is 0 for a saved model that does not know its total weight.
            if unit and root(_square_of_terms(fit), unit) < 5e4 * sample[len(sample) // 2]:
                return found
        except OverflowError:
            pass
    return exact_residuals(fit, columns, y)

"""Weighted sums of columns, the step that turns X and coefficients into predictions."""

from __future__ import annotations

from ..arithmetic.compat import SHORTCUTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..matrix import Vector


def is_sparse(column: Any) -> bool:
    return hasattr(column, "rows")


def add_multiples(start: Vector, multiples: Vector, columns: list[Any]) -> Vector:
    """start + multiples[0]·columns[0] + multiples[1]·columns[1] + ..., as a new list."""
    totals, dense = start[:], []
    for multiple, column in zip(multiples, columns):
        if SHORTCUTS and is_sparse(column):
            for row, value in zip(column.rows, column.values):
                totals[row] += multiple * value
        else:
            dense.append((multiple, column))
    # Three at a time, since the loop costs more than the arithmetic.
    while SHORTCUTS and len(dense) >= 3:
        (a, u), (b, v), (c, w) = dense.pop(0), dense.pop(0), dense.pop(0)
        totals = [total + a * x + b * y + c * z for total, x, y, z in zip(totals, u, v, w)]
    for multiple, column in dense:
        totals = [total + multiple * x for total, x in zip(totals, column)]
    return totals

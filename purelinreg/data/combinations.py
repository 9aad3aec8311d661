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
    totals, pairs, done = start[:], list(zip(multiples, columns)), 0
    while done < len(pairs):
        (a, u), *others = pairs[done : done + 3]
        if SHORTCUTS and is_sparse(u):
            for row, value in zip(u.rows, u.values):
                totals[row] += a * value
        elif SHORTCUTS and len(others) == 2 and not any(is_sparse(v) for _, v in others):
            (b, v), (c, w) = others  # Three at a time, since the loop costs more than the sums.
            totals = [total + a * x + b * y + c * z for total, x, y, z in zip(totals, u, v, w)]
            done += 2
        else:
            totals = [total + a * x for total, x in zip(totals, u)]
        done += 1
    return totals

"""Iterative refinement: many digits of a large system for the price of solving it in floats.

Solve in floats, work out in Decimal what is left of the equations, and solve for that in turn.
Each round adds about twelve digits, at a cost of p² where elimination costs p³.
"""

from __future__ import annotations

from decimal import Decimal, getcontext

from ..matrix import dot
from .floats import FLOAT_SPARE_DIGITS
from .symmetric import WeakPivot, back_substitute, combination_from, eliminated, inverse_from
from .triangle import square_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..matrix import Matrix, Vector

# The inverse is not refined. Its error was measured at up to 1e-17 times the condition number.
MOST_CONDITION_FOR_ERRORS = 2e5
MOST_CONDITION_FOR_BOUNDS = 1e12


def solve_by_refinement(
    xx: Matrix, sides: Matrix, exact_inverse: bool
) -> tuple[Matrix, Matrix] | None:
    """The solutions and the inverse, or None if floats cannot be trusted with this xx."""
    scales = [1 / row[j].sqrt() if row[j] else Decimal(1) for j, row in enumerate(xx)]
    lower = [
        [float(a * scales[i] * scale) for a, scale in zip(row[: i + 1], scales)]
        for i, row in enumerate(xx)
    ]
    scaled = square_of(lower, len(xx))  # With ones on the diagonal, so nothing can overflow.
    try:
        triangle = eliminated(scaled, [], FLOAT_SPARE_DIGITS)
    except WeakPivot as weak:
        k = weak.column
        coefficients = _refined(xx[:k], xx[k][:k], weak.triangle, scales)
        if coefficients is None:
            return None
        raise WeakPivot(k, combination_from(coefficients, len(xx)), []) from None
    inverse = inverse_from(triangle)
    condition = _largest_row_sum(scaled) * _largest_row_sum(inverse)
    if not condition < (MOST_CONDITION_FOR_ERRORS if exact_inverse else MOST_CONDITION_FOR_BOUNDS):
        return None
    solutions = []
    for side in sides:
        solution = _refined(xx, side, triangle, scales)
        if solution is None:
            return None
        solutions.append(solution)
    unscaled = [
        [Decimal(a) * scales[i] * scale for a, scale in zip(row[: i + 1], scales)]
        for i, row in enumerate(inverse)
    ]
    return solutions, square_of(unscaled, len(xx))


def _refined(xx: Matrix, side: Vector, triangle: Matrix, scales: Vector) -> Vector | None:
    """The solution to nearly all the working digits, or None if the rounds do not converge."""
    b: Vector = [Decimal(0)] * len(side)
    last_size, enough = None, Decimal(10) ** (4 - getcontext().prec)
    while True:
        left = [(value - dot(row, b)) * scale for value, row, scale in zip(side, xx, scales)]
        size = max(map(abs, left), default=0)
        if size <= enough * max((abs(value / scale) for value, scale in zip(b, scales)), default=0):
            return b
        if last_size is not None and size * 10 > last_size:
            return None
        step = _substituted(triangle, [float(value / size) for value in left])
        b = [value + Decimal(more) * size * scale for value, more, scale in zip(b, step, scales)]
        last_size = size


def _substituted(triangle: Matrix, side: list[float]) -> Vector:
    """Solve for a new side. By symmetry, row k holds the multiples that elimination took of it."""
    n = len(triangle)
    for k, row in enumerate(triangle):
        factor = side[k] / row[k]
        side[k + 1 :] = [a - factor * b for a, b in zip(side[k + 1 :], row[k + 1 : n])]
    return back_substitute([row[:n] + [value] for row, value in zip(triangle, side)], n)


def _largest_row_sum(A: Matrix) -> float:
    return float(max(sum(map(abs, row)) for row in A))

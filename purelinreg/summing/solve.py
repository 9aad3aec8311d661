"""Solving the normal equations, by the quickest route for their size and their zeros."""

from __future__ import annotations

from ..arithmetic.compat import SHORTCUTS
from .symmetric import (
    MANY_UNKNOWNS,
    WeakPivot,
    back_substitute,
    count_nonzero,
    eliminated,
    inverse_from,
    part_of,
    sparsest_first,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..matrix import Matrix
    from .sums import Digits

FIRST_SPARE_DIGITS = 15  # What a precise solve allows itself to lose at its first attempt.


def solve_and_invert(xx: Matrix, sides: Matrix, digits: Digits) -> tuple[Matrix, Matrix]:
    """For each side, the b for which xx·b = side; and the inverse of xx. One elimination gives all.

    Raises WeakPivot if the columns are too nearly dependent for these digits.
    """
    if SHORTCUTS and len(xx) > MANY_UNKNOWNS:
        return _solve_large(xx, sides, digits)
    return _solve_directly(xx, sides, digits)


def _solve_directly(xx: Matrix, sides: Matrix, digits: Digits) -> tuple[Matrix, Matrix]:
    n, triangle = len(xx), eliminated(xx, sides, digits.spare)
    return [back_substitute(triangle, n + k) for k in range(len(sides))], inverse_from(triangle)


def _solve_large(xx: Matrix, sides: Matrix, digits: Digits) -> tuple[Matrix, Matrix]:
    from decimal import Decimal

    from .refinement import solve_by_refinement

    n = len(xx)
    if 2 * sum(map(count_nonzero, xx)) > n * n:
        refined = None
        # If the first attempt lost its spare digits, floats have no hope.
        if isinstance(xx[0][0], Decimal) and digits.spare == FIRST_SPARE_DIGITS:
            refined = solve_by_refinement(xx, sides, digits.exact_inverse)
        return refined or _solve_directly(xx, sides, digits)

    order = sparsest_first(xx, list(range(n)))
    back = sorted(range(n), key=lambda place: order[place])
    try:
        solutions, inverse = _solve_directly(
            part_of(xx, order), [[side[j] for j in order] for side in sides], digits
        )
    except WeakPivot as weak:
        combination = [weak.combination[place] for place in back]
        raise WeakPivot(order[weak.column], combination, []) from None
    return [[b[place] for place in back] for b in solutions], part_of(inverse, back)

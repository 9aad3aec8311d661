"""The count of lost digits: a bound on how far a solution in floats is from the exact one.

Each sum is off by at most precision times the lengths of its two columns. To first order that
moves b by inverse·(error in xy - error in xx·b), which gives every bound below.
"""

from __future__ import annotations

from math import sqrt

from ..matrix import dot
from .dependence import nearest_dependence
from .solution import intercept_at_zero, size_of_terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..data.data import Dataset
    from ..sums.sums import Sums
    from .solution import Solution

PROMISE = 1e-11  # The largest relative error that we let through.


def keeps_promise(sums: Sums, solutions: list[Solution], data: Dataset) -> bool:
    """Whether all that these solutions report is within PROMISE of the exact answer."""
    if not all(_is_accurate(sums, solution) for solution in solutions):
        return False
    # Columns that only rounding keeps apart are for the exact sums to name.
    return data.penalised or nearest_dependence(sums, solutions[0].inverse, data) is None


def _is_accurate(sums: Sums, solution: Solution) -> bool:
    allowed = PROMISE / sums.digits.precision  # How many times the error in the sums may grow.
    size = size_of_terms(sums, solution.y, solution.b)
    room = allowed * solution.rss  # A good fit cancels most of y's sum of squares.
    if not (size * size < room or size * size + _size_of_products(sums, solution) < 2 * room):
        return False

    # For each coefficient: its value, its row of the inverse, and its variance for σ = 1.
    coefficients, rows = solution.b[:], solution.inverse[:]
    variances = [row[j] for j, row in enumerate(rows)]
    roundoff = 0.0
    if sums.has_intercept:  # It is read off at zero, where the error of every slope tells.
        zero = [1.0] + [-centre for centre in sums.origin[1:]]
        coefficients[0] = intercept_at_zero(sums, solution)
        rows[0] = [dot(row, zero) for row in rows]
        variances[0] = dot(rows[0], zero)
        roundoff = dot(map(abs, solution.b), map(abs, zero))

    sigma = sqrt(solution.rss / sums.tally.n)
    for b, row, variance in zip(coefficients, rows, variances):
        amplification = dot(map(abs, row), sums.lengths)
        if not amplification * amplification <= allowed * variance:
            return False  # The standard error is in doubt.
        if not size * amplification + roundoff <= allowed * max(abs(b), sigma * sqrt(variance)):
            return False  # The coefficient is.
        roundoff = 0.0
    return True


def _size_of_products(sums: Sums, solution: Solution) -> float:
    """The square of y - X·b if no product cancelled another.

    Half of each sum's error goes with the sum itself, which for unrelated columns is near zero.
    """
    sizes, y = list(map(abs, solution.b)), solution.y
    among_x = dot(sizes, [dot(map(abs, row), sizes) for row in sums.xx])
    return float(y.yy + 2 * dot(sizes, map(abs, y.xy)) + among_x)

"""The count of lost digits: a bound on how far a solution in floats is from the exact one.

Each sum u·v is off by at most precision·(|u|·|v| + |u·v|) / 2. To first order that moves b by
inverse·(error in xy - error in xx·b), which gives every bound below.
"""

from __future__ import annotations

from math import sqrt

from ..matrix import dot
from .dependence import nearest_dependence
from .solution import intercept_at_zero, size_of_terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..data.data import Dataset
    from ..matrix import Vector
    from ..summing.sums import Sums
    from .solution import Solution

PROMISE = 1e-11  # The largest relative error that we let through.


def is_accurate_enough(sums: Sums, solutions: list[Solution], data: Dataset) -> bool:
    """Whether all that these solutions report is within PROMISE of the exact answer."""
    if not all(_keeps_promise(sums, solution) for solution in solutions):
        return False
    # Columns that only rounding keeps apart are for the exact sums to name.
    return data.penalised or nearest_dependence(sums, solutions[0].inverse, data) is None


def _keeps_promise(sums: Sums, solution: Solution) -> bool:
    most_growth = PROMISE / sums.digits.precision  # Of the error in the sums.
    *errors, y_error = _equation_errors(sums, solution)
    if not y_error + dot(map(abs, solution.b), errors) < most_growth * solution.rss:
        return False  # A good fit cancels most of y's sum of squares.
    sigma = sqrt(solution.rss / sums.tally.n)

    def holds_for(b: float, inverse_row: Vector, variance: float, more_error: float) -> bool:
        """variance is the coefficient's for σ = 1."""
        amplification = dot(map(abs, inverse_row), sums.lengths)
        if not amplification * amplification <= most_growth * variance:
            return False  # Its standard error is in doubt.
        growth = dot(map(abs, inverse_row), errors) + more_error
        return bool(growth <= most_growth * max(abs(b), sigma * sqrt(variance)))

    for j in range(sums.first_slope, len(solution.b)):
        if not holds_for(solution.b[j], solution.inverse[j], solution.inverse[j][j], 0.0):
            return False
    if not sums.has_intercept:
        return True
    # The intercept is read off where every x is zero, so the error of every slope tells.
    zero = [1.0] + [-centre for centre in sums.origin[1:]]
    row = [dot(each, zero) for each in solution.inverse]
    shifting_error = dot(map(abs, solution.b), map(abs, zero))
    return holds_for(intercept_at_zero(sums, solution), row, dot(row, zero), shifting_error)


def _equation_errors(sums: Sums, solution: Solution) -> Vector:
    """For each column u of X, and then for y, the error in u·(y - X·b), in units of precision."""
    y, b = solution.y, list(map(abs, solution.b))
    size = size_of_terms(sums, y, b)
    equations = zip([*sums.lengths, y.length], [*sums.xx, y.xy], [*y.xy, y.yy])
    return [(length * size + dot(map(abs, ux), b) + abs(uy)) / 2 for length, ux, uy in equations]

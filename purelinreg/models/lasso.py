"""The lasso: a penalty that sets coefficients to exactly zero.

Xᵀ(y - X·b) holds each column's correlation with the residuals. At the optimum, that of a non-zero
coefficient equals the penalty, with the coefficient's sign, and that of a zero one is no larger. So
once the signs are known, the answer is one more set of normal equations. The work is to find them.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..base.fit import Fit
from ..data.data import Data
from ..digits.solution import Solution, size_of_terms
from ..matrix import SingularMatrixError, dot
from ..regression import least_squares
from ..summing.solve import solve_and_invert
from ..summing.sums import Sums, Target
from ..summing.symmetric import part_of
from .active_set import Signs, search_for_signs, worst_violation
from .ridge import Penalised

if TYPE_CHECKING:
    from ..matrix import Vector


class Lasso(Penalised):
    """Minimises half the mean squared residual + alpha·Σ|coef|, as scikit-learn's does.

    >>> Lasso(alpha=1).fit([[-1, -1], [-1, 1], [1, -1], [1, 1]], [-3.5, -2.5, 2.5, 3.5]).coef_
    [2.0, 0.0]
    """

    def _penalised_fits(self, data: Data, alpha: float, scales: list[float]) -> list[Fit]:
        # If floats give way to exact sums, the signs that they found are usually still right.
        found: list[Signs] = [{} for _ in data.targets]

        def solve(sums: Sums) -> list[Solution]:
            number = sums.digits.number
            penalties = [number(0)] * sums.first_slope
            penalties += [number(alpha) * number(scale) * sums.weight for scale in scales]
            return [_optimum(sums, y, penalties, signs) for y, signs in zip(sums.targets, found)]

        return least_squares(data, solve)


def _optimum(sums: Sums, y: Target, penalties: Vector, signs: Signs) -> Solution:
    """Try these signs, if there are any; else search, and leave the new ones in their place."""
    solution = _solution_if_optimal(sums, y, penalties, signs) if signs else None
    if solution is None:
        signs.clear()
        signs.update(search_for_signs(sums, y, penalties))
        solution = _solution_if_optimal(sums, y, penalties, signs)
    if solution is None:
        raise ArithmeticError("rounding led the search astray")
    if sums.digits.is_float:
        noise = sums.digits.precision * size_of_terms(sums, y, solution.b)
        slopes = zip(sums.lengths[sums.first_slope :], penalties[sums.first_slope :])
        if any(noise * length > 4e-9 * penalty for length, penalty in slopes):
            raise ArithmeticError("floats cannot tell the correlations from the penalty")
    return solution


def _solution_if_optimal(sums: Sums, y: Target, penalties: Vector, signs: Signs) -> Solution | None:
    """Solve for these signs, dropping any coefficient that comes out the other way or as noise."""
    while True:
        try:
            solution = _solution_with(sums, y, penalties, signs)
        except SingularMatrixError:
            return None
        noise = sums.digits.precision * size_of_terms(sums, y, solution.b)
        slopes = [j for j in signs if j >= sums.first_slope]
        wrong = [j for j in slopes if not signs[j] * solution.b[j] * sums.lengths[j] > noise]
        if not wrong:
            return None if worst_violation(sums, y, penalties, solution.b, signs) else solution
        for j in wrong:
            del signs[j]


def _solution_with(sums: Sums, y: Target, penalties: Vector, signs: Signs) -> Solution:
    """The normal equations of the non-zero coefficients. Their inverse counts the digits lost."""
    kept, zeros = sorted(signs), [sums.digits.number(0)] * len(sums.xx)
    b, inverse = zeros[:], [zeros[:] for _ in zeros]
    if kept:
        side = [y.xy[j] - signs[j] * penalties[j] for j in kept]
        (values,), rows = solve_and_invert(part_of(sums.xx, kept), [side], sums.digits)
        for i, value, row in zip(kept, values, rows):
            b[i] = value
            for j, entry in zip(kept, row):
                inverse[i][j] = entry
    return Solution(y, b, y.yy - dot(b, y.xy), inverse)

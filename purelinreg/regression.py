"""Lesson 3: the steps of textbook.py, fast.

Floats are far quicker than Fractions, but they round. So we fit in floats, count the digits lost,
and start again in whole numbers if too many went. A float is a whole number times a power of two,
so that second path is exact. The steps are told here, and their details are left to other files:

    X and y as columns, in a Data                 read_data                 data/
    XᵀX and Xᵀy, the "sums" of products           float_sums, exact_sums    sums/
    matrix.py's elimination on those              solve_and_invert          sums/
    the count of lost digits                      is_accurate_enough        digits/
    intercept + coef_·x for each new row x        predict                   base/
"""

from __future__ import annotations

from .arithmetic.compat import MICROPYTHON
from .base.model import Model
from .data.data import read_data
from .digits.bound import is_accurate_enough
from .digits.dependence import check_enough_rows
from .digits.precise import solve_exact_sums
from .digits.solution import Solution, as_fit
from .matrix import SingularMatrixError, dot
from .summing.exact import exact_sums
from .summing.floats import float_sums
from .summing.solve import solve_and_invert

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .base.fit import Fit
    from .data.data import Data, Dataset
    from .digits.solution import Solver
    from .summing.sums import Sums


class LinearRegression(Model):
    """The line, or plane, with the least sum of squared residuals.

    >>> model = LinearRegression().fit([[1], [2], [3]], [3, 5, 7])
    >>> model.intercept, model.coef_, model.predict([[10]])
    (1.0, [2.0], [21.0])

    Each coefficient differs from the exact answer by at most 1e-11 of its size, or of its standard
    error where that is larger. With exact=True it is the nearest float.
    """

    parameters = ("fit_intercept", "exact")

    def __init__(self, fit_intercept: bool = True, *, exact: bool = False) -> None:
        self.fit_intercept = fit_intercept
        self.exact = exact

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> LinearRegression:
        """X is rows, as in [[1, 2], [3, 4]]; or one column, [1, 3]; or columns, {"a": [1, 3]}."""
        data = read_data(X, y, sample_weight, self.fit_intercept)
        return self._keep(self.fit_data(data), x_layout=data.x, y_layout=data.y)

    def fit_data(self, data: Data) -> list[Fit]:
        """Apart from fit, so that cross-validation can refit without reading X again."""
        return least_squares(data, exact=self.exact)


baseLinearRegression = LinearRegression  # As a well-known numpy tutorial names its class.


def solve_normal_equations(sums: Sums) -> list[Solution]:
    """The b for which XᵀX·b = Xᵀy. y may have several columns, the targets, and each gets a b."""
    right_sides = [target.xy for target in sums.targets]
    answers, inverse = solve_and_invert(sums.xx, right_sides, sums.digits)
    solutions = []
    for target, b in zip(sums.targets, answers):
        # The residual sum of squares, by Pythagoras: the residuals are perpendicular to X·b.
        rss = target.yy - dot(b, target.xy)
        solutions.append(Solution(target, b, rss, inverse))  # The inverse gives standard errors.
    return solutions


def least_squares(
    data: Dataset, solver: Solver = solve_normal_equations, exact: bool = False
) -> list[Fit]:
    """A fit for each target. Ridge and the lasso pass a solver of their own."""
    check_enough_rows(data)
    if not MICROPYTHON and not exact:  # A microcontroller's floats are too short to try.
        fits = fit_in_floats(data, solver)
        if fits is not None:
            return fits
    # This runs the solver with digits to spare or, for up to three x, takes Cramer's rule.
    return solve_exact_sums(exact_sums(data), data, solver)


def fit_in_floats(data: Dataset, solver: Solver) -> list[Fit] | None:
    """The fits, or None if rounding may have spoilt them."""
    sums = float_sums(data)
    if sums is None:  # Floats cannot hold the numbers, or they are so few that exact is as quick.
        return None
    try:
        solutions = solver(sums)
    except (SingularMatrixError, ArithmeticError):  # Rounding may be to blame.
        return None
    if not is_accurate_enough(sums, solutions, data):
        return None
    return [as_fit(sums, solution, data) for solution in solutions]

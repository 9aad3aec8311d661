"""Lesson 3: the steps of textbook.py, fast.

Floats are hundreds of times quicker than Fractions, but they round. So we fit in floats, count the
digits that were lost, and start again in whole numbers if too many went.
"""

from __future__ import annotations

from .arithmetic.compat import MICROPYTHON
from .base.model import Model
from .data.data import read_data
from .digits.bound import keeps_promise
from .digits.dependence import check_enough_rows
from .digits.precise import solve_exact_sums
from .digits.solution import Solution, as_fit
from .matrix import SingularMatrixError, dot
from .sums.exact import exact_sums
from .sums.floats import float_sums
from .sums.solve import solve_and_invert

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .base.fit import Fit
    from .data.data import Data, Dataset
    from .digits.solution import Solver
    from .sums.sums import Sums


class LinearRegression(Model):
    """The line, or plane, with the least sum of squared residuals.

    Each coefficient differs from the exact answer by at most 1e-11 of its size, or of its standard
    error where that is larger. With exact=True it is the nearest float. predict, which every
    model inherits, gives intercept + coef_·x for each row x.

    >>> model = LinearRegression().fit([[1], [2], [3]], [3, 5, 7])
    >>> model.intercept, model.coef_, model.predict([[10]])
    (1.0, [2.0], [21.0])
    """

    parameters = ("fit_intercept", "exact")

    def __init__(self, fit_intercept: bool = True, *, exact: bool = False) -> None:
        self.fit_intercept = fit_intercept
        self.exact = exact

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> LinearRegression:
        """X holds rows, named columns or one flat column. Weights multiply squared residuals."""
        data = read_data(X, y, sample_weight, self.fit_intercept)
        return self._keep(self.fit_data(data), data.x, data.y)

    def fit_data(self, data: Data) -> list[Fit]:
        return least_squares(data, exact=self.exact)


baseLinearRegression = LinearRegression  # The numpy class's name.


def solve_normal_equations(sums: Sums) -> list[Solution]:
    """For each y, the b for which XᵀX·b = Xᵀy. The inverse of XᵀX gives the standard errors."""
    # Each entry of XᵀX is a sum of products of two columns, hence the name "sums".
    answers, inverse = solve_and_invert(sums.xx, [y.xy for y in sums.targets], sums.digits)
    solutions = []
    for y, b in zip(sums.targets, answers):
        # The residual sum of squares, by Pythagoras: the residuals are perpendicular to X·b.
        rss = y.yy - dot(b, y.xy)
        solutions.append(Solution(y, b, rss, inverse))
    return solutions


def least_squares(
    data: Dataset, solve: Solver = solve_normal_equations, exact: bool = False
) -> list[Fit]:
    """A fit for each y: in floats if they will do, else in whole numbers, which never round."""
    check_enough_rows(data)
    if not MICROPYTHON and not exact:
        fits = fit_in_floats(data, solve)
        if fits is not None:
            return fits
    return solve_exact_sums(exact_sums(data), data, solve)


def fit_in_floats(data: Dataset, solve: Solver) -> list[Fit] | None:
    """None unless the answer is sure to be right."""
    sums = float_sums(data)
    if sums is None:  # The numbers are too long for floats, or too few to be worth the risk.
        return None
    try:
        solutions = solve(sums)
    except (SingularMatrixError, ArithmeticError):  # Rounding may be to blame.
        return None
    if not keeps_promise(sums, solutions, data):
        return None
    return [as_fit(sums, solution, data) for solution in solutions]

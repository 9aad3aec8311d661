"""Linear regression: the textbook method in floats, and again exactly when floats lose too much."""

from __future__ import annotations

from .arithmetic.compat import MICROPYTHON
from .base.model import Model
from .data.inputs import Data, read_data
from .digits.bound import keeps_promise, solve_normal_equations
from .digits.dependence import check_enough
from .digits.precise import fit_exactly
from .sums.floats import float_sums

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .base.fit import Solution
    from .digits.precise import Solver

SMALL = 250  # Up to this many values, exact sums cost next to nothing.


class LinearRegression(Model):
    """The line, or plane, with the least sum of squared residuals.

    Every coefficient is within 1e-11 of the exact answer; with exact=True it is the nearest float.

    >>> model = LinearRegression().fit([[1], [2], [3]], [3, 5, 7])
    >>> model.coef_, model.intercept
    ([2.0], 1.0)
    >>> model.predict([[10]])
    [21.0]
    """

    _parameters = ("fit_intercept", "exact")

    def __init__(self, fit_intercept: bool = True, *, exact: bool = False) -> None:
        self.fit_intercept = fit_intercept
        self.exact = exact

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> LinearRegression:
        """X holds rows, named columns or one flat column. Weights multiply squared residuals."""
        data = read_data(X, y, sample_weight)
        return self._keep(least_squares(data, bool(self.fit_intercept), self.exact), data.x, data.y)


baseLinearRegression = LinearRegression


def least_squares(
    data: Data, intercept: bool, exact: bool = False, penalised: Solver | None = None
) -> list[Solution]:
    """One solution for each y column. A penalised model brings its own solver for the sums."""
    check_enough(data.n, 1 if penalised else len(data.columns) + intercept)
    small = data.rows * (len(data.columns) + len(data.targets)) <= SMALL
    if not (exact or small or MICROPYTHON):
        try:
            sums = float_sums(data, intercept)
            if sums:
                fits = (penalised or solve_normal_equations)(sums)
                if all(keeps_promise(sums, k, fit) for k, fit in enumerate(fits)):
                    return fits
        except (ArithmeticError, TypeError, ValueError):
            pass  # Floats overflowed or saw a singular matrix. Only exact sums can judge that.
    return fit_exactly(data, intercept, penalised)

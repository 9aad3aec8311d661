"""Ridge regression: the normal equations with alpha added down the diagonal."""

from __future__ import annotations

from copy import copy
from typing import TYPE_CHECKING, Any

from ..base.fit import Solution
from ..base.model import Model
from ..data.cells import setting
from ..data.inputs import Data, read_data
from ..digits.bound import solve_normal_equations
from ..regression import least_squares
from ..sums.sums import Sums
from .wide import solve_wide_ridge

if TYPE_CHECKING:
    from typing_extensions import Self


class Penalised(Model):
    """What ridge and lasso share. The intercept is never penalised."""

    _parameters = ("alpha", "fit_intercept")

    def __init__(self, alpha: float = 1.0, fit_intercept: bool = True) -> None:
        self.alpha = alpha
        self.fit_intercept = fit_intercept

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        alpha, data = float(setting("alpha", self.alpha, 0)), read_data(X, y, sample_weight)
        return self._keep(self._solve(data, alpha, bool(self.fit_intercept)), data.x, data.y)

    def _solve(self, data: Data, alpha: float, intercept: bool) -> list[Solution]:
        raise NotImplementedError


class Ridge(Penalised):
    """Minimises Σ weight·residual² + alpha·Σ coef², as scikit-learn's does.

    >>> Ridge(alpha=2).fit([-1, 1], [-3, 3]).coef_  # Σxy / (Σx² + alpha) = 6 / 4
    [1.5]
    """

    def _solve(self, data: Data, alpha: float, intercept: bool) -> list[Solution]:
        if alpha and len(data.columns) > max(data.rows, 20):
            return solve_wide_ridge(data, alpha, intercept)
        return shrunk(solve_ridge, alpha, data, intercept)


def solve_ridge(sums: Sums, alpha: float) -> list[Solution]:
    stiffer = copy(sums)
    stiffer.xx = [row[:] for row in sums.xx]
    for j in range(sums.intercept, len(sums.xx)):
        stiffer.xx[j][j] += sums.number(alpha)
    return solve_normal_equations(stiffer)


def shrunk(solver: Any, alpha: float, data: Data, intercept: bool) -> list[Solution]:
    """Least squares with solver(sums, alpha), under the core's guard on lost digits."""
    if not alpha:
        return least_squares(data, intercept)
    fits = least_squares(data, intercept, penalised=lambda sums: solver(sums, alpha))
    for fit in fits:
        fit.inverse = []  # It would give standard errors that mean nothing.
    return fits

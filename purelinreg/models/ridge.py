"""Ridge regression: the normal equations with alpha added down the diagonal."""

from __future__ import annotations

from copy import copy
from typing import TYPE_CHECKING, Any

from ..core.cells import setting
from ..core.inputs import Data, read_data
from ..core.model import Model
from ..core.normal_equations import solve_normal_equations
from ..core.regression import least_squares
from ..core.solution import Solution
from ..core.sums import Sums

if TYPE_CHECKING:
    from typing_extensions import Self


class Penalised(Model):
    """What ridge and lasso share. The intercept is never penalised."""

    _parameters = ("alpha", "fit_intercept")

    def __init__(self, alpha: float = 1.0, fit_intercept: bool = True) -> None:
        self.alpha = alpha
        self.fit_intercept = fit_intercept

    def _fit(self, solver: Any, X: Any, y: Any, weights: Any) -> Self:
        alpha, data = float(setting("alpha", self.alpha, 0)), read_data(X, y, weights)
        return self._keep(shrunk(solver, alpha, data, bool(self.fit_intercept)), data.x, data.y)


class Ridge(Penalised):
    """Minimises Σ weight·residual² + alpha·Σ coef², as scikit-learn's does.

    >>> Ridge(alpha=2).fit([-1, 1], [-3, 3]).coef_  # Σxy / (Σx² + alpha) = 6 / 4
    [1.5]
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        return self._fit(solve_ridge, X, y, sample_weight)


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

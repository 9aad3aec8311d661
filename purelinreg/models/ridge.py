"""Ridge regression: the normal equations with alpha added down the diagonal."""

from __future__ import annotations

from copy import copy
from typing import TYPE_CHECKING, Any

from ..base.fit import Fit
from ..base.model import Model
from ..base.scores import shares_of, standard_deviation
from ..data.cells import checked_setting
from ..data.data import Data, read_data
from ..digits.solution import Solution
from ..regression import least_squares, solve_normal_equations
from ..summing.sums import Sums
from .wide import wide_ridge

if TYPE_CHECKING:
    from typing_extensions import Self


class Penalised(Model):
    """What ridge and lasso share. The intercept is never penalised.

    With standardize, the penalty falls on each coefficient times its column's standard deviation,
    so that units do not matter. coef_ stays in the user's units.
    """

    parameters = ("alpha", "fit_intercept", "standardize")

    def __init__(
        self, alpha: float = 1.0, fit_intercept: bool = True, *, standardize: bool = False
    ) -> None:
        self.alpha = alpha
        self.fit_intercept = fit_intercept
        self.standardize = standardize

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        data = read_data(X, y, sample_weight, self.fit_intercept)
        return self._keep(self.fit_data(data), data.x, data.y)

    def fit_data(self, data: Data) -> list[Fit]:
        alpha = float(checked_setting("alpha", self.alpha, 0))
        if not alpha:
            return least_squares(data)
        scales = [1.0] * len(data.columns)
        if self.standardize and data.tally.n:
            shares = shares_of(data.weights, data.rows)
            scales = [standard_deviation(column, shares) or 1.0 for column in data.columns]
        return self._penalised_fits(data.with_penalty(), alpha, scales)

    def _penalised_fits(self, data: Data, alpha: float, scales: list[float]) -> list[Fit]:
        raise NotImplementedError


class Ridge(Penalised):
    """Minimises Σ weight·residual² + alpha·Σ coef², as scikit-learn's does.

    >>> Ridge(alpha=2).fit([-1, 1], [-3, 3]).coef_  # Σxy / (Σx² + alpha) = 6 / 4
    [1.5]
    """

    def _penalised_fits(self, data: Data, alpha: float, scales: list[float]) -> list[Fit]:
        return ridge_fits(data, alpha, scales)


def ridge_fits(data: Data, alpha: float, scales: list[float]) -> list[Fit]:
    """The penalty is alpha·Σ(scale·coef)²."""
    if len(data.columns) > max(data.rows, 20):
        return wide_ridge(data, alpha, scales)

    def solve(sums: Sums) -> list[Solution]:
        number, with_penalty = sums.digits.number, copy(sums)
        with_penalty.xx = [row[:] for row in sums.xx]
        for j, scale in enumerate(scales, sums.first_slope):
            with_penalty.xx[j][j] += number(alpha) * number(scale) * number(scale)
        return solve_normal_equations(with_penalty)

    return least_squares(data, solve)

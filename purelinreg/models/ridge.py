"""Ridge regression: the normal equations with alpha added down the diagonal."""

from collections.abc import Callable
from fractions import Fraction

from ..data.cells import checked_setting
from ..data.dataset import Data, read_data
from ..metrics import shares_of, standard_deviation
from ..solvers.accelerators import suits_dual, suits_floats
from ..solvers.dual import dual_ridge
from ..solvers.floats import fit_in_floats
from ..solvers.solution import Solution
from ..solvers.solving import check_enough_rows, exact_sums, least_squares, solve_each
from ..sums import Fit, Sums, rescaled, whole_numbers
from .design import Design
from .family import GAUSSIAN, PENALISED
from .info import ModelInfo
from .model import Model


class Penalised(Model):
    """What ridge and lasso share. The intercept is never penalised.

    With standardize, the penalty falls on each coefficient times its column's standard deviation,
    so that units do not matter. coef_ stays in the user's units.
    """

    _parameters = ("alpha", "fit_intercept", "standardize")

    def __init__(
        self, alpha: float = 1.0, fit_intercept: bool = True, *, standardize: bool = False
    ) -> None:
        self.alpha = alpha
        self.fit_intercept = fit_intercept
        self.standardize = standardize

    def _fit(self, X: object, y: object, weights: object) -> ModelInfo:
        data = read_data(X, y, weights, self.fit_intercept)
        family = PENALISED if self.alpha else GAUSSIAN
        return ModelInfo(self._fit_data(data), Design(data.x, data.y), family, data.tally)

    def _fit_data(self, data: Data) -> list[Solution]:
        alpha = Fraction(checked_setting("alpha", self.alpha, 0))
        if not alpha:
            return least_squares(data)
        units = [Fraction(1)] * len(data.columns)
        if self.standardize and data.tally.n:
            shares = shares_of(data.weights, data.rows)
            units = [Fraction(standard_deviation(list(x), shares) or 1) for x in data.columns]
        return self._penalised_fits(data, alpha, units)

    def _penalised_fits(self, data: Data, alpha: Fraction, units: list[Fraction]) -> list[Solution]:
        raise NotImplementedError


def fit_with_penalty(
    data: Data, solve: Callable[[list[Sums], bool], list[Solution]]
) -> list[Solution]:
    """Fit by solve(all_sums, from_floats), on float sums if they suit and else on exact sums."""
    check_enough_rows(data.tally.n, 1)
    if suits_floats(data, is_penalised=True):
        fits = fit_in_floats(data, lambda all_sums: solve(all_sums, True))
        if fits:
            return fits
    all_sums = exact_sums(data)
    return [
        Solution(Fit(sums, data.has_intercept, fit.numerators, fit.denominator))
        for sums, fit in zip(all_sums, solve(all_sums, False))
    ]


class Ridge(Penalised):
    """Minimises Σ weight·residual² + alpha·Σ coef², as scikit-learn's does.

    >>> Ridge(alpha=2).fit([-1, 1], [-3, 3]).coef_  # Σxy / (Σx² + alpha) = 6 / 4
    [1.5]
    """

    def _penalised_fits(self, data: Data, alpha: Fraction, units: list[Fraction]) -> list[Solution]:
        return ridge_fits(data, [alpha * unit**2 for unit in units])


def ridge_fits(data: Data, penalties: list[Fraction]) -> list[Solution]:
    """The ridge fit of each y column, which minimises Σ weight·residual² + Σ penalty·coef²."""
    if suits_dual(data):
        return dual_ridge(data, penalties)

    def solve(all_sums: list[Sums], from_floats: bool) -> list[Solution]:
        with_penalty = [_with_penalty(sums, penalties) for sums in all_sums]
        return solve_each(with_penalty, data.has_intercept, needs_inverse=from_floats)

    return fit_with_penalty(data, solve)


def _with_penalty(sums: Sums, penalties: list[Fraction]) -> Sums:
    pairs = zip(penalties, sums.scales[1:])
    additions, scale = whole_numbers([penalty * s * s * sums.weight_scale for penalty, s in pairs])
    table = rescaled(sums, sums.scales, sums.weight_scale * scale).table
    for j, addition in enumerate(additions, 1):
        table[j][j] += addition
    # Each penalty acts as one more row, in which its own column is √penalty and all else is zero.
    return Sums(table, sums.scales, sums.weight_scale * scale, sums.n + len(penalties))

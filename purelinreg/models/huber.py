"""Huber's robust regression: rows far from the line get less weight, so outliers cannot ruin it."""

from itertools import compress
from math import dist, sqrt
from operator import mul
from statistics import median

from ..data.dataset import Data, read_data
from ..matrix import SingularMatrixError
from ..solvers.predicting import quick_residuals
from ..solvers.solution import Solution
from ..solvers.solving import least_squares
from ..solvers.tables import sum_of_squares
from ..sums import Fit, Sums
from .design import Design
from .family import HUBER
from .info import ModelInfo
from .model import Model

HUBER_K = 1.345  # A row within this many standard deviations of the fit keeps its full weight.
MAD_OF_NORMAL = 0.6745  # The median of |z| for a standard normal z, as R's MASS rounds it.
MOST_HUBER_STEPS = 10_000  # With only a few rows, convergence can take hundreds of steps.


class HuberRegression(Model):
    """A fit that resists outliers in y. It is that of R's MASS::rlm, run to convergence.

    A bad row at an extreme x can still pull the line: for one x, use TheilSenRegression then.

    >>> x, y = [1, 2, 3, 4, 5, 6, 7], [2.1, 3.9, 6.1, 80, 10.1, 11.9, 14.1]
    >>> round(HuberRegression().fit(x, y).predict([4])[0], 1)
    8.1
    """

    _parameters = ("fit_intercept",)

    def __init__(self, fit_intercept: bool = True) -> None:
        self.fit_intercept = fit_intercept

    def _fit(self, X: object, y: object, weights: object) -> ModelInfo:
        data = read_data(X, y, weights, self.fit_intercept)
        return ModelInfo(self._fit_data(data), Design(data.x, data.y), HUBER, data.tally)

    def _fit_data(self, data: Data) -> list[Solution]:
        fits = [_huber_fit(data.reweighted(data.weights, [y])) for y in data.targets]
        return list(map(_without_residuals, fits))


def _without_residuals(fit: Solution) -> Solution:
    """The same fit, with the sum of squares of its fitted values in place of Σy².

    Equations choose their digits from the size of y, which an outlier would make far too large.
    """
    sums, table = fit.sums, [row[:] for row in fit.sums.table]
    table[-1][-1] = sum_of_squares(fit.numerators, sums.table) // fit.denominator**2
    sums = Sums(table, sums.scales, sums.weight_scale, sums.n)
    return Solution(Fit(sums, fit.has_intercept, fit.numerators, fit.denominator))


def _huber_fit(data: Data) -> Solution:
    """Iteratively reweighted least squares, until the residuals stop changing.

    limit is HUBER_K robust standard deviations. A row whose residual is larger gets less weight.
    """
    own_weights = list(map(float, data.weights_or_ones()))
    roots = list(map(sqrt, own_weights))
    step, last_clipped, limit_at_check = data, None, float("inf")
    for _ in range(MOST_HUBER_STEPS):
        (fit,) = least_squares(step)
        residuals = quick_residuals(fit, data.columns, data.targets[0])
        residuals = list(map(mul, residuals, roots)) if data.weights else residuals
        sizes = list(map(abs, residuals))
        limit = HUBER_K * median(compress(sizes, roots)) / MAD_OF_NORMAL
        if not limit:
            return fit
        weights = [limit / size if size > limit else 1.0 for size in sizes]

        # Convergence is judged on residuals clipped to the limit, so that no outlier dominates it.
        clipped = list(map(mul, residuals, weights))
        if last_clipped and dist(clipped, last_clipped) < 1e-10 * limit * sqrt(len(clipped)):
            return fit
        if limit < limit_at_check / 100:  # The fit may be approaching zero residuals.
            limit_at_check = limit
            perfect = last_clipped and _perfect_fit(data, sizes, 100 * limit)
            if perfect:
                return perfect
        step, last_clipped = data.reweighted(list(map(mul, weights, own_weights))), clipped
    remedy = "add rows, or leave the outliers out and use least squares"
    raise ValueError(f"the fit did not converge in {MOST_HUBER_STEPS:,} steps: {remedy}")


def _perfect_fit(data: Data, sizes: list[float], far: float) -> Solution | None:
    """The line through all rows whose residuals are smaller than far, if they lie exactly on one.

    The iteration would approach such a line for ever, with its limit shrinking at each step.
    """
    own_weights = data.weights_or_ones()
    weights = [weight if size < far else 0 for weight, size in zip(own_weights, sizes)]
    try:
        (fit,) = least_squares(data.reweighted(weights))
    except SingularMatrixError:
        return None
    return None if fit.rss().top else fit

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
from .design import Design
from .family import HUBER
from .info import ModelInfo
from .model import Model

HUBER_K = 1.345  # Within so many standard deviations, a row keeps its full weight.
MAD_OF_NORMAL = 0.6745  # The median size of a standard normal error, as MASS rounds it.
MOST_HUBER_STEPS = 10_000  # With a handful of rows, the scale can creep for hundreds.


class HuberRegression(Model):
    """As R's MASS::rlm, run to convergence. It resists outliers in y, but not those in X.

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
        return [_huber_fit(data.reweighted(data.weights, [y])) for y in data.targets]


def _huber_fit(data: Data) -> Solution:
    """Fit, give less weight to the rows beyond the limit, and repeat until nothing moves."""
    own_weights = list(map(float, data.weights or [1] * data.rows))
    roots = list(map(sqrt, own_weights))
    step, last_pulls, last_try = data, None, float("inf")
    for _ in range(MOST_HUBER_STEPS):
        (fit,) = least_squares(step)
        residuals = quick_residuals(fit, data.columns, data.targets[0])
        residuals = list(map(mul, residuals, roots)) if data.weights else residuals
        sizes = list(map(abs, residuals))
        limit = HUBER_K * median(compress(sizes, roots)) / MAD_OF_NORMAL
        if not limit:
            return fit
        weights = [limit / size if size > limit else 1.0 for size in sizes]

        # A row's pull stops growing at the limit, so no outlier can drown the others' changes.
        pulls = list(map(mul, residuals, weights))
        if last_pulls and dist(pulls, last_pulls) < 1e-10 * limit * sqrt(len(pulls)):
            return fit
        if limit < last_try / 100:
            last_try, perfect = limit, last_pulls and _perfect_fit(data, sizes, 100 * limit)
            if perfect:
                return perfect
        step, last_pulls = data.reweighted(list(map(mul, weights, own_weights))), pulls
    remedy = "add rows, or leave the outliers out and use least squares"
    raise ValueError(f"the fit did not converge in {MOST_HUBER_STEPS:,} steps: {remedy}")


def _perfect_fit(data: Data, sizes: list[float], far: float) -> Solution | None:
    """If all but the far rows lie on one line, the limit shrinks for ever towards that line."""
    own_weights = data.weights or [1] * data.rows
    weights = [weight if size < far else 0 for weight, size in zip(own_weights, sizes)]
    try:
        (fit,) = least_squares(data.reweighted(weights))
    except SingularMatrixError:
        return None
    return None if fit.scaled_rss() else fit

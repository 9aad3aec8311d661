"""Huber's robust regression: rows far from the line get less weight, so outliers cannot ruin it."""

from __future__ import annotations

from itertools import compress
from math import dist, sqrt
from operator import mul
from statistics import median
from typing import TYPE_CHECKING, Any

from ..base.family import Family
from ..base.fit import Fit
from ..base.model import Model
from ..data.data import Data, read_data
from ..regression import least_squares
from .reweighting import Reweighting, reweighted_fit

if TYPE_CHECKING:
    from typing_extensions import Self

HUBER_K = 1.345  # Within so many standard deviations, a row keeps its full weight.
MAD_OF_NORMAL = 0.6745  # The median size of a standard normal error, as MASS rounds it.


class HuberRegression(Model):
    """As R's MASS::rlm, run to convergence. It resists outliers in y, but not those in X.

    >>> x, y = [1, 2, 3, 4, 5, 6, 7], [2.1, 3.9, 6.1, 80, 10.1, 11.9, 14.1]
    >>> round(HuberRegression().fit(x, y).predict([4])[0], 1)
    8.1
    """

    parameters = ("fit_intercept",)

    def __init__(self, fit_intercept: bool = True) -> None:
        self.fit_intercept = fit_intercept

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        data = read_data(X, y, sample_weight, self.fit_intercept)
        return self._keep(self.fit_data(data), data.x, data.y)

    def fit_data(self, data: Data) -> list[Fit]:
        problems = [_HuberWeights(data.reweighted(data.weights, [y])) for y in data.targets]
        fits = [reweighted_fit(problem, least_squares) for problem in problems]
        return [fit.in_family(Family("huber", "identity")) for fit in fits]


class _HuberWeights(Reweighting):
    """The guess is a list of residuals, each times the root of its row's own weight."""

    most_steps = 10_000  # With a handful of rows, the scale can creep for hundreds.
    remedy = "add rows, or leave the outliers out and use least squares"

    def __init__(self, data: Data) -> None:
        self.data = data
        self.weights = list(map(float, data.weights or []))  # Empty if the rows have none.
        self.roots = list(map(sqrt, self.weights))
        self.residuals: list[float] = []
        self.scale = self.first_scale = 0.0

    def as_least_squares(self) -> Data:
        if not self.residuals:
            return self.data
        limit = HUBER_K * self.scale
        weights = [limit / size if size > limit else 1.0 for size in map(abs, self.residuals)]
        if self.weights:
            weights = list(map(mul, weights, self.weights))
        return self.data.reweighted(weights)

    def move_to(self, fit: Fit) -> bool:
        before, residuals = self.residuals, self._residuals(fit)
        sizes = map(abs, compress(residuals, self.roots) if self.roots else residuals)
        self.residuals, self.scale = residuals, median(sizes) / MAD_OF_NORMAL
        self.first_scale = self.first_scale or self.scale
        if self.scale <= 1e-14 * self.first_scale:  # Most rows lie on the line, to the last digit.
            return True
        return bool(before) and dist(before, residuals) < 1e-10 * self.scale * sqrt(len(before))

    def _residuals(self, fit: Fit) -> list[float]:
        residuals = fit.quick_residuals(self.data.columns, self.data.targets[0])
        return list(map(mul, residuals, self.roots)) if self.roots else residuals

"""The binomial likelihood, maximised by Newton's method. Each step is weighted least squares."""

from __future__ import annotations

from itertools import compress
from math import exp, fsum, lgamma, log, log1p
from operator import mul, sub

from ..base.family import Family
from ..base.fit import Fit
from ..data.data import Data
from ..matrix import dot
from ..regression import least_squares
from .reweighting import Reweighting, reweighted_fit
from .ridge import ridge_fits


class Separation(ValueError):
    """No finite estimate exists. direction is the way in which the slopes run off."""

    def __init__(self, direction: list[float]) -> None:
        super().__init__("separation")
        self.direction = direction


def binomial_fit(data: Data, alpha: float) -> Fit:
    """y holds each row's share of successes, and the weights its number of trials."""
    if alpha:
        problem, scales = _Newton(data.with_penalty(), alpha), [1.0] * len(data.columns)
        fit = reweighted_fit(problem, lambda step: ridge_fits(step, alpha, scales))
    else:
        problem = _Newton(data, alpha)
        fit = reweighted_fit(problem, least_squares)
    return fit.in_family(
        _family(data.targets[0], problem.weights, problem.loss, data.has_intercept)
    )


class _Newton(Reweighting):
    """The guess is a margin for each row: its log-odds of the outcome that it mostly had.

    That outcome is its side, 1 or -1, and its minority is the share of its trials that went the
    other way. The loss is -2·log(likelihood), but for a constant.
    """

    most_steps = 200
    remedy = "drop columns that nearly separate the classes, or use a penalty"

    def __init__(self, data: Data, alpha: float) -> None:
        self.data, self.alpha, self.steps = data, alpha, 0
        self.weights = list(map(float, data.weights or [1] * data.rows))
        self.sides = [1.0 if y >= 0.5 else -1.0 for y in data.targets[0]]
        self.minorities = [min(y, 1 - y) for y in data.targets[0]]
        self.has_minorities = any(compress(self.minorities, self.weights))
        self.margins, self.slopes = [0.0] * data.rows, [0.0] * len(data.columns)
        self.loss = self._loss(self.margins)

    def as_least_squares(self) -> Data:
        """The working response η + (y - p) / (p·(1 - p)), with the weights p·(1 - p).

        They are written in each row's chance of a miss, which keeps its digits where p is near 1.
        """
        # The floors change the path but not the answer, and keep one bad row from swamping it.
        misses = [1 / (1 + exp(margin)) if margin < 230 else 1e-100 for margin in self.margins]
        hits = [1 - miss if miss < 1 - 1e-10 else 1e-10 for miss in misses]
        working = [
            side * (margin + (1 - minority / miss) / hit)
            for side, margin, minority, miss, hit in zip(
                self.sides, self.margins, self.minorities, misses, hits
            )
        ]
        variances = list(map(mul, self.weights, map(mul, misses, hits)))
        return self.data.reweighted(variances, [working])

    def move_to(self, fit: Fit) -> bool:
        margins = list(map(mul, self.sides, fit.predict(self.data.columns, self.data.rows)))
        slopes, loss, moves = fit.slopes, self._loss(margins), list(map(sub, margins, self.margins))
        counted = compress(zip(moves, margins), self.weights)
        converged = all(abs(move) <= 1e-9 * (1 + abs(margin)) for move, margin in counted)
        if not converged:
            if not self.alpha and self._is_separated(margins, moves):
                raise Separation(list(map(sub, slopes, self.slopes)))
            limit = (self.loss + self.alpha * dot(self.slopes, self.slopes)) * (1 + 1e-10)
            while loss + self.alpha * dot(slopes, slopes) > limit:  # Too far: go halfway.
                margins, slopes = _halfway(self.margins, margins), _halfway(self.slopes, slopes)
                loss = self._loss(margins)
        self.margins, self.slopes, self.loss, self.steps = margins, slopes, loss, self.steps + 1
        return converged

    def _is_separated(self, margins: list[float], moves: list[float]) -> bool:
        """Separation shows as a direction in which some rows gain and none loses.

        A strong predictor can look like that for a while, but not once the gainers are sure to 17
        digits, which takes 40 steps. A row with both outcomes loses by going far either way.
        """
        if not self.has_minorities and min(compress(margins, self.weights)) > 1e-6:
            return True
        if self.steps < 40:
            return False
        rows = compress(zip(moves, self.minorities), self.weights)
        gains = [-abs(move) if minority else move for move, minority in rows]
        return min(gains) > -1e-10 * max(gains)

    def _loss(self, margins: list[float]) -> float:
        losses = [log1p(exp(-margin)) if margin > -40 else -margin for margin in margins]
        if self.has_minorities:
            losses = [a + b * margin for a, b, margin in zip(losses, self.minorities, margins)]
        return 2 * fsum(map(mul, losses, self.weights))


def _halfway(start: list[float], end: list[float]) -> list[float]:
    return [(a + b) / 2 for a, b in zip(start, end)]


def _family(y: list[float], weights: list[float], loss: float, has_intercept: bool) -> Family:
    """A deviance is the loss beyond that of a model which meets every row's own share."""
    successes = fsum(map(mul, y, weights))
    failures = fsum([weight * (1 - share) for share, weight in zip(y, weights)])
    null_loss = 2 * log(2) * (successes + failures)
    if has_intercept:
        null_loss = _least_loss(successes, failures)
    mixed = [(w * share, w * (1 - share)) for share, w in zip(y, weights) if w and 0 < share < 1]
    least = fsum([_least_loss(*outcomes) for outcomes in mixed])
    log_orderings = fsum([lgamma(a + b + 1) - lgamma(a + 1) - lgamma(b + 1) for a, b in mixed])
    deviance, null_deviance = max(loss - least, 0.0), max(null_loss - least, 0.0)
    return Family("binomial", "logit", deviance, null_deviance, log_orderings - loss / 2)


def _least_loss(successes: float, failures: float) -> float:
    trials = successes + failures
    return -2 * (successes * log(successes / trials) + failures * log(failures / trials))

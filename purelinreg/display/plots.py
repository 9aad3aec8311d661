"""Plots of a fit and of its residuals."""

from __future__ import annotations

from itertools import compress
from math import sqrt
from statistics import quantiles
from typing import Any

from ..base.fit import Solution
from ..base.model import Model
from ..data.inputs import Data
from ..models.curves import ExponentialRegression
from ..models.logistic import LogisticRegression
from ..stats.distributions import normal_quantile
from ..stats.intervals import band
from .svg import Svg, chart, figure


def plot(model: Model, X: Any, y: Any = None) -> Svg:
    """The points, the fitted curve and its 95% band; with several predictors, observed on fitted.

    >>> from purelinreg import LinearRegression
    >>> x, y = [1, 2, 3], [2, 3, 7]
    >>> plot(LinearRegression().fit(x, y), x, y)[:4]
    '<svg'
    """
    fit, data, name = _prepared(model, X, y, None)
    if isinstance(model, LogisticRegression):
        observed = [float(label == model.classes_[1]) for label in data.targets[0]]
        name = f"probability that {name} is {model.classes_[1]}"
    else:
        observed = model._unlink([float(value) for value in data.targets[0]])
    if len(data.raw) != 1:
        fitted = model._unlink(fit.predict(data.columns, data.rows))
        ends = [min(fitted), max(fitted)]
        points, line = ("rows", fitted, observed), ("observed = fitted", ends, ends)
        one = chart(640, (f"fitted {name}", f"observed {name}"), points, line)
        return figure(f"Observed against fitted {name}", 640, [one])

    x, x_name = [float(value) for value in data.raw[0]], model._x_names()[0]
    low, high = min(x), max(x)
    grid = [low + (high - low) * k / 120 for k in range(121)]
    terms = model._terms([grid])
    curve, limits = model._unlink(fit.predict(terms, len(grid))), None
    if fit.inverse:
        _, lows, highs = band(model, fit, terms, len(grid), 0.95, new_point=False)
        limits = "95% confidence band", lows, highs
    one = chart(640, (x_name, name), ("observed", x, observed), ("fit", grid, curve), limits)
    return figure(f"{name} against {x_name}", 640, [one])


def plot_residuals(model: Model, X: Any, y: Any = None, sample_weight: Any = None) -> Svg:
    """Residuals against fitted values, and a normal Q-Q plot. Each is scaled by √weight.

    >>> from purelinreg import LinearRegression
    >>> x, y = [1, 2, 3], [2, 3, 7]
    >>> "normal quantile" in plot_residuals(LinearRegression().fit(x, y), x, y)
    True
    """
    if isinstance(model, LogisticRegression):
        raise ValueError("a logistic fit has no normal residuals to look at: use plot")
    fit, data, name = _prepared(model, X, y, sample_weight)
    name = f"log({name})" if isinstance(model, ExponentialRegression) else name
    weights = data.weights or [1] * data.rows
    fitted = list(compress(fit.predict(data.columns, data.rows), weights))
    misses = fit.predict_exactly(data.columns, data.targets[0])
    residuals = [-miss * sqrt(weight) for miss, weight in zip(misses, weights) if weight]
    n = len(residuals)
    if n < 2:
        raise ValueError(f"there are {n} rows with weight: a residual plot needs 2 or more")
    zero = "zero", [min(fitted), max(fitted)], [0.0, 0.0]
    left = chart(460, (f"fitted {name}", "residual"), ("rows", fitted, residuals), zero)

    # As in R's qqnorm and qqline, with the line through the quartiles.
    offset = 3 / 8 if n <= 10 else 1 / 2
    scores = [-normal_quantile((i + 1 - offset) / (n + 1 - 2 * offset)) for i in range(n)]
    low, _, high = quantiles(residuals, method="inclusive")
    slope, ends = (high - low) / 2 / normal_quantile(0.25), [scores[0], scores[-1]]
    normal = "normal", ends, [(low + high) / 2 + slope * score for score in ends]
    right = chart(460, ("normal quantile", "residual"), ("rows", scores, sorted(residuals)), normal)
    return figure(f"Residuals of {name}", 460, [left, right])


def _prepared(model: Model, X: Any, y: Any, weights: Any) -> tuple[Solution, Data, str]:
    fits = model._fitted()
    data = model._observed(X, y, weights)
    if len(fits) > 1 or len(data.targets) > 1:
        raise ValueError("y has several columns: fit and plot one at a time")
    if not data.rows:
        raise ValueError("X has no rows: give some to plot")
    return fits[0], data, model._y.labels[0] if model._y.named else "y"

"""Confidence and prediction intervals."""

from __future__ import annotations

from math import inf, nan, sqrt
from typing import Any

from ..base.fit import Fit
from ..base.interface import ModelInterface
from ..data.cells import shown
from .requirements import inferable_fits, inference_of
from .scalars import root_of
from .summary import critical_value, error_variance
from .variances import variance_factors


def predict_interval(
    model: ModelInterface,
    X: Any,
    level: float = 0.95,
    kind: str = "prediction",
    *,
    sample_weight: Any = None,
) -> Any:
    """(fit, low, high) for each row of X.

    A "prediction" interval holds a new observation, and a "confidence" one the mean. After a
    weighted fit, the first needs the weights of the new rows.

    >>> from purelinreg import LinearRegression
    >>> model = LinearRegression().fit([0, 0, 1, 1], [0, 2, 3, 5])
    >>> [round(value, 1) for value in predict_interval(model, [1], kind="confidence")[0]]
    [4.0, -0.3, 8.3]
    """
    if kind not in ("prediction", "confidence"):
        raise ValueError(f"kind is {shown(kind)}: use 'prediction' or 'confidence'")
    fits = inferable_fits(model, "predict_interval")
    if kind == "confidence":
        new, weights = model.new_rows(X), None
    elif fits[0].family.name == "binomial":
        raise ValueError("a class has no interval: use kind='confidence' for its probability")
    else:
        new, weights = model.weighted_new_rows(X, sample_weight)
        if weights is None and fits[0].weighted:
            raise ValueError(
                "the fit was weighted, so the scatter of a new row depends on its weight: give the "
                "new rows the columns that the weights came from, or give sample_weight"
            )
        weights = weights or [1] * new.count
    bands = [interval_band(fit, new.columns, new.count, level, weights) for fit in fits]
    intervals = model.result().like_y([list(zip(*lines)) for lines in bands])
    return intervals[0] if new.single else intervals


def interval_band(
    fit: Fit, columns: list[Any], rows: int, level: float, weights: Any = None
) -> list[list[float]]:
    """The fitted values, the lower limits and the upper: with weights, for new observations."""
    middle = fit.predict(columns, rows)
    margins = margins_of_error(fit, columns, rows, unit_margin(fit, level), weights)
    low = [value - margin for value, margin in zip(middle, margins)]
    high = [value + margin for value, margin in zip(middle, margins)]
    return [fit.family.inverse_link(line) for line in (middle, low, high)]


def unit_margin(fit: Fit, level: float) -> float:
    """t·σ: the margin of error for one observation of weight 1, were the equation known."""
    variance = error_variance(fit)
    margin = critical_value(level, None if fit.family.has_known_scale else inference_of(fit).df)
    return nan if variance is None else margin * root_of(variance)


def margins_of_error(
    fit: Fit, columns: list[Any], rows: int, unit: float, weights: Any
) -> list[float]:
    factors = variance_factors(fit, columns, rows)
    if weights is not None:
        factors = [a + 1 / float(weight) if weight else inf for a, weight in zip(factors, weights)]
    return [unit * sqrt(factor) for factor in factors]

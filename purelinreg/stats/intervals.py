"""Confidence and prediction intervals."""

from __future__ import annotations

from typing import Any

from ..base.fit import Solution
from ..base.model import Model
from .variance import noise_and_margin, standard_errors, unpenalised


def predict_interval(model: Model, X: Any, level: float = 0.95, kind: str = "prediction") -> Any:
    """(fit, low, high) for each row of X.

    A "prediction" interval holds a new observation of weight 1; a "confidence" one, the mean.

    >>> from purelinreg import LinearRegression
    >>> model = LinearRegression().fit([0, 0, 1, 1], [0, 2, 3, 5])
    >>> [round(value, 1) for value in predict_interval(model, [1], kind="confidence")[0]]
    [4.0, -0.3, 8.3]
    """
    if kind not in ("prediction", "confidence"):
        raise ValueError(f"kind is {kind!r}: use 'prediction' or 'confidence'")
    fits = unpenalised(model, "predict_interval")
    if model._deviances and kind == "prediction":
        raise ValueError("a class has no interval: use kind='confidence' for its probability")
    columns, rows, single = model._new_terms(X)
    bands = [band(model, fit, columns, rows, level, kind == "prediction") for fit in fits]
    intervals = model._like_y([list(zip(*lines)) for lines in bands])
    return intervals[0] if single else intervals


def band(
    model: Model, fit: Solution, terms: list[Any], rows: int, level: float, new_point: bool
) -> list[list[float]]:
    """The fitted values, the lower limits and the upper limits."""
    noise, margin = noise_and_margin(model, fit, level)
    middle, errors = fit.predict(terms, rows), standard_errors(fit, terms, rows, noise, new_point)
    limits = [[y + side * error for y, error in zip(middle, errors)] for side in (-margin, margin)]
    return [model._unlink(line) for line in [middle, *limits]]

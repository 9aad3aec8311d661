"""How well a model predicts rows that it has not seen: the way to choose alpha or a degree."""

from __future__ import annotations

from copy import copy
from math import exp, log1p
from random import Random
from typing import Any

from ..base.fit import Fit
from ..base.model import Model
from ..base.scores import average, root_mean_square, shares_of
from ..data.cells import checked_setting
from ..data.data import Data
from .residuals import response_residuals


def cross_validate(
    model: Model, X: Any, y: Any = None, sample_weight: Any = None, *, folds: int = 5, seed: int = 0
) -> float:
    """The root mean squared error on unseen rows, or for a logistic model the log loss.

    The rows are shuffled into folds, and each fold is predicted by a fit to the others. The model
    gives only its parameters, and is not changed.

    >>> from purelinreg import LinearRegression
    >>> cross_validate(LinearRegression(), [1, 2, 3, 4, 5], [2, 4, 6, 8, 10])
    0.0
    """
    if not isinstance(model, Model):
        raise TypeError(f"cross_validate needs a purelinreg model, not {type(model).__name__}")
    if getattr(model, "window", None):
        raise ValueError("a window depends on the order of rows, which folds shuffle: leave it out")
    folds = checked_setting("folds", folds, 2, whole=True)
    X, y, weights = (_readable_twice(values) for values in (X, y, sample_weight))
    twin: Any = type(model)(**model.get_params())
    weights = model.remembered_weights() if weights is None else weights
    if weights is None and model.coef_ is not None and model.result().fits[0].weighted:
        raise ValueError("the fit was weighted: give its weights as sample_weight, or all ones")
    observed = twin.fit(X, y, weights).observed(X, y, weights)
    data = observed.data
    weights = data.weights or [1] * data.rows
    counted = [row for row, weight in enumerate(weights) if weight]
    if folds > len(counted):
        raise ValueError(f"folds is {folds}: use at most one for each of the {len(counted)} rows")
    Random(checked_setting("seed", seed, 0, whole=True)).shuffle(counted)

    errors = [[0.0] * data.rows for _ in data.targets]
    for fold in range(folds):
        unseen, training = counted[fold::folds], weights[:]
        for row in unseen:
            training[row] = 0
        try:
            fits = twin.fit_data(data.reweighted(training))
        except ValueError as error:
            raise ValueError(f"without fold {fold + 1} of {folds}, {error}") from None
        for fit, response, column in zip(fits, observed.responses, errors):
            everywhere = _errors_by_row(fit, response, data)
            for row in unseen:
                column[row] = everywhere[row]
    pooled = average if fits[0].family.name == "binomial" else root_mean_square
    return average([pooled(column, shares_of(weights, data.rows)) for column in errors], None)


def _readable_twice(values: Any) -> Any:
    if not hasattr(values, "__next__"):
        return values
    return [copy(row) for row in values]  # A generator may refill one list each time.


def _errors_by_row(fit: Fit, response: Any, data: Data) -> list[float]:
    if fit.family.name != "binomial":
        return response_residuals(fit, response, data)
    log_odds = fit.predict(data.columns, data.rows)
    return [log1p(exp(-abs(z))) + max(z, 0) - share * z for z, share in zip(log_odds, response)]

"""Fitted values and residuals, lined up with the rows that were given."""

from __future__ import annotations

from itertools import compress
from math import nan, sqrt
from operator import mul
from typing import Any

from ..base.fit import Fit
from ..base.interface import ModelInterface, Observed
from ..base.scores import differences
from ..data.data import Data
from .requirements import fits_of
from .variances import FULL_LEVERAGE


def fitted(model: ModelInterface, X: Any, y: Any = None) -> list[Any]:
    """What the model gives for each row, or None where lm left the row out.

    For a logistic fit, that is the probability of the second class.

    >>> from purelinreg import lm
    >>> data = {"x": [0, 0, None, 1], "y": [0, 2, 9, 4]}
    >>> fitted(lm("y ~ x", data), data)
    [1.0, 1.0, None, 4.0]
    """
    fits = fits_of(model, "fitted")
    if y is None and not model.holds_response:
        new = model.new_rows(X)
        return model.result().like_y([_fitted(fit, new.columns, new.count) for fit in fits])
    observed = model.observed(X, y, None)
    columns = [_fitted(fit, observed.data.columns, observed.data.rows) for fit in fits]
    return _lined_up(model.result().like_y(columns), observed)


def residuals(model: ModelInterface, X: Any, y: Any = None) -> list[Any]:
    """y less the fitted value for each row, unweighted, or None where lm left the row out.

    >>> from purelinreg import LinearRegression
    >>> x, y = [0, 0, 1], [0, 2, 4]
    >>> residuals(LinearRegression().fit(x, y), x, y)
    [-1.0, 1.0, 0.0]
    """
    fits, observed = fits_of(model, "residuals"), model.observed(X, y, None)
    columns = [response_residuals(*pair, observed.data) for pair in zip(fits, observed.responses)]
    return _lined_up(model.result().like_y(columns), observed)


def response_residuals(fit: Fit, response: Any, data: Data) -> list[float]:
    """On the scale of y, which for a curve in logarithms is not that of the fit."""
    if fit.family.link == "identity":
        return fit.residuals(data.columns, response)
    return differences(response, _fitted(fit, data.columns, data.rows))


def scaled_by_weight(values: list[float], weights: Any) -> list[float]:
    """Each times the root of its weight, which evens the scatter out. Rows of weight 0 go."""
    return list(compress(map(mul, values, map(sqrt, weights)), weights)) if weights else values


def studentized(unit_residuals: list[float], leverages: list[float], df: int) -> list[float]:
    """Each residual over its standard error as the other rows estimate it: R's rstudent.

    The residuals are scaled so that their squares add up to 1.
    """
    results = []
    for e, h in zip(unit_residuals, leverages):
        if df < 2 or h > FULL_LEVERAGE:
            results.append(nan)
        else:
            rss_without = max(1 - e * e / (1 - h), 1e-30)
            results.append(e / sqrt(rss_without / (df - 1) * (1 - h)))
    return results


def _fitted(fit: Fit, columns: list[Any], rows: int) -> list[float]:
    return fit.family.inverse_link(fit.predict(columns, rows))


def _lined_up(values: list[Any], observed: Observed) -> list[Any]:
    lined_up: list[Any] = [None] * observed.given
    for index, value in zip(observed.indices, values):
        lined_up[index] = value
    return lined_up

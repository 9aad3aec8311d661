"""Confidence and prediction intervals. At a row x, the fitted value's variance is σ²·xᵀ(XᵀX)⁻¹x."""

from collections.abc import Sequence
from math import inf, sqrt
from typing import Literal, NamedTuple, cast

from ..data.caller import for_caller
from ..data.cells import Numbers, shown
from ..data.columns import Column
from ..models.info import ModelInfo
from ..models.model import Model
from ..solvers.predicting import predict_columns
from ..solvers.solution import Solution
from .inference import critical_value, inferable
from .leverage import design_rows


class Interval(NamedTuple):
    """A prediction and its limits."""

    fit: float
    low: float
    high: float


def predict_interval(
    model: Model,
    X: object,
    level: float = 0.95,
    kind: Literal["prediction", "confidence"] = "prediction",
    *,
    sample_weight: object = None,
) -> list[Interval]:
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
    info = inferable(model, "predict_interval")
    if kind == "confidence":
        new, weights = info.design.new_rows(X), None
    elif info.family.interval_kind == "confidence":
        raise ValueError("a class has no interval: use kind='confidence' for its probability")
    else:
        new, weights = info.design.weighted_new_rows(X, sample_weight)
        if weights is None and info.weighted is not False:
            if info.design.weights_text:
                raise missing_weight_error(info, "add the columns of the weights to the new rows")
            raise missing_weight_error(info, "fit it again with --weights")
        weights = weights or [1] * new.count
    bands = [interval_band(info, fit, new.columns, new.count, level, weights) for fit in info.fits]
    intervals = info.like_y([list(map(Interval, *lines)) for lines in bands])
    return cast(list[Interval], intervals[0] if new.single else intervals)


def missing_weight_error(info: ModelInfo, remedy_at_the_shell: str) -> ValueError:
    cause, remedy = "the fit was weighted", "give sample_weight"
    if info.weighted is None:
        cause = "this saved model does not record whether the fit was weighted"
        remedy += ", which is 1 if there were no weights"
        remedy_at_the_shell = "fit it again from the data"
    remedy = for_caller(python=remedy, shell=remedy_at_the_shell)
    return ValueError(f"{cause}, and the scatter of a new row depends on its weight: {remedy}")


def interval_band(
    info: ModelInfo,
    fit: Solution,
    columns: Sequence[Column],
    rows: int,
    level: float,
    weights: Numbers | None = None,
) -> list[list[float]]:
    """[fitted, low, high]: a prediction band if weights are given, or else a confidence band."""
    middle = predict_columns(fit, columns, rows)
    margins = margins_of_error(fit, columns, rows, unit_margin(info, fit, level), weights)
    low = [value - margin for value, margin in zip(middle, margins)]
    high = [value + margin for value, margin in zip(middle, margins)]
    return [info.family.inverse_link(line) for line in (middle, low, high)]


def unit_margin(info: ModelInfo, fit: Solution, level: float) -> float:
    """t·σ: the margin of error for an observation of weight 1, if the coefficients were known."""
    df = info.family.test_df(fit)
    return critical_value(level, df) * (1.0 if df is None else fit.sigma)


def margins_of_error(
    fit: Solution, columns: Sequence[Column], rows: int, unit: float, weights: Numbers | None
) -> list[float]:
    factors = design_rows(fit, columns, rows).variance_factors()
    if weights is not None:
        factors = [a + 1 / float(weight) if weight else inf for a, weight in zip(factors, weights)]
    return [unit * sqrt(factor) for factor in factors]

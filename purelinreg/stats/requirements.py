"""What each statistic needs of a model and of its rows, and the error if that is lacking."""

from __future__ import annotations

from math import hypot, sqrt
from operator import mul
from typing import Any

from ..base.fit import Fit
from ..base.inference import Inference
from ..base.interface import ModelInterface, Observed
from ..data.cells import shown
from ..data.data import Data
from .scalars import root_of


def fits_of(model: Any, purpose: str) -> list[Fit]:
    if not isinstance(model, ModelInterface):
        raise TypeError(f"{purpose} needs a fitted purelinreg model, not {type(model).__name__}")
    return model.result().fits


def inference_of(fit: Fit, purpose: str = "this") -> Inference:
    if fit.inference:
        return fit.inference
    remedy = "judge the model with cross_validate"
    if fit.family.name == "huber":
        reason = "a Huber fit, whose weights were chosen from its own residuals"
        raise ValueError(f"{purpose} is not valid for {reason}: {remedy}")
    reason = "a penalised fit, whose coefficients are shrunk on purpose"
    raise ValueError(f"{purpose} is not valid for {reason}: fit with alpha=0, or {remedy}")


def inferable_fits(model: Any, purpose: str, least_squares_only: bool = False) -> list[Fit]:
    fits = fits_of(model, purpose)
    inference_of(fits[0], purpose)
    if least_squares_only and fits[0].family.name != "gaussian":
        raise ValueError(f"{purpose} is for least squares, not a logistic fit: use summary")
    return fits


def weighted_rows(
    model: ModelInterface, X: Any, y: Any, sample_weight: Any, cluster: Any = None
) -> Observed:
    """The rows with their weights, which must not be forgotten if the fit had some."""
    observed = model.observed(X, y, sample_weight, cluster)
    if model.result().fits[0].weighted and not observed.data.weights:
        raise ValueError("the fit was weighted: give the same X, y and weights, as sample_weight")
    return observed


def check_fitted_rows(fit: Fit, data: Data, residuals: list[float]) -> None:
    inference = inference_of(fit)
    scaled = map(mul, residuals, map(sqrt, data.weights)) if data.weights else residuals
    length, signal = root_of(inference.rss), root_of(inference.explained)
    if data.tally.n != inference.n or abs(hypot(*scaled) - length) > 1e-7 * length + 1e-20 * signal:
        raise ValueError("these are not the rows that were fitted: give the same X, y and weights")


def checked_level(level: Any) -> float:
    try:
        if 0 < level < 1:
            return float(level)
    except TypeError:
        pass
    raise ValueError(f"level is {shown(level)}: use a number between 0 and 1, such as 0.95")


def one_or_many(results: list[Any]) -> Any:
    """A result for each y column: in a list only if there are several."""
    return results if len(results) > 1 else results[0]

"""Inverse prediction: the x that gives a y, as in reading an unknown from a calibration."""

from __future__ import annotations

from datetime import date, datetime, time, timedelta, timezone
from math import inf, isfinite, isnan, nan, sinh
from typing import Any

from ..base.interface import ModelInterface, Predictor
from ..data.cells import as_number, checked_setting, shown
from ..data.days import days_since
from ..export.equations import means_and_spreads
from .intervals import margins_of_error, unit_margin
from .requirements import inferable_fits
from .roots import first_rise_through_zero, roots_on_grid


def inverse_predict(
    model: ModelInterface,
    y: Any,
    level: float = 0.95,
    *,
    between: Any = None,
    sample_weight: Any = None,
) -> tuple[Any, Any, Any]:
    """(x, low, high): where a model of one x gives y, and where its prediction band crosses y.

    between=(low, high) chooses among several roots. After a weighted fit, sample_weight is the
    weight of the reading y. If x is a date, so are the answers.

    >>> from purelinreg import LinearRegression
    >>> model = LinearRegression().fit([0, 0, 10, 10], [-0.1, 0.1, 19.9, 20.1])
    >>> [round(x, 2) for x in inverse_predict(model, 10)]
    [5.0, 4.66, 5.34]
    """
    curve = _Calibration(model, y, level, sample_weight)
    predictor = curve.predictor
    grid = _grid(model, predictor, between)
    roots = roots_on_grid(curve.gaps, grid)
    where = "" if between is None else f" between {between[0]} and {between[1]}"
    if not roots:
        raise ValueError(f"the fit never reaches y = {shown(y)}{where}, so no x gives it")
    if len(roots) > 1:
        some = ", ".join(_as_text(x, predictor) for x in roots[:6])
        raise ValueError(
            f"the fit reaches y = {shown(y)} at several x{where}, such as {some}: "
            "choose with between=(low, high), or --between"
        )
    (x,) = roots
    low, high = curve.limits_around(x)
    if isnan(low + high) and curve.fit.weighted and sample_weight is None:
        raise ValueError(
            f"y = {shown(y)} is met at x = {_as_text(x, predictor)}, but with the fit's weights "
            "the band never leaves it: the slope is too weak, or give sample_weight"
        )
    if isnan(low + high):
        raise ValueError(
            f"y = {shown(y)} is met at x = {_as_text(x, predictor)}, but the slope is too weak "
            "for finite limits: add rows, spread them further in x, or lower the level"
        )
    return _as_given(x, predictor), _as_given(low, predictor), _as_given(high, predictor)


class _Calibration:
    """The fitted curve and its band as functions of x, measured from the wanted y."""

    def __init__(self, model: ModelInterface, y: Any, level: float, weight: Any) -> None:
        fits, predictors = inferable_fits(model, "inverse_predict"), model.predictors()
        if len(fits) > 1 or len(predictors) != 1 or predictors[0].levels:
            names = shown([predictor.name for predictor in predictors])
            raise ValueError(
                f"inverse_predict needs one y and one numeric x; the model has {names}"
            )
        self.model, self.fit, self.predictor = model, fits[0], predictors[0]
        self.unit = unit_margin(self.fit, level)
        if isnan(self.unit):
            raise ValueError("there are no spare degrees of freedom to set limits by: add rows")
        self.weight = None if weight is None else checked_setting("sample_weight", weight, 0)
        if self.weight == 0:
            raise ValueError("sample_weight is 0, so the reading tells nothing: give more")
        try:
            number = as_number(y)
        except ValueError:
            raise ValueError(f"y is {shown(y)}: give one finite number") from None
        try:
            self.target = self.fit.family.link_of(number)
        except (ValueError, ZeroDivisionError):
            raise ValueError(f"the fit never reaches y = {shown(y)}, so no x gives it") from None

    def gaps(self, xs: list[float]) -> list[float]:
        """The fitted values less the wanted one, or nan outside the domain of a logarithm, say."""
        try:
            return self.fit.predict_exactly(self.model.columns_from([xs]), [self.target] * len(xs))
        except ValueError:
            if len(xs) == 1:
                return [nan]
            return self.gaps(xs[: len(xs) // 2]) + self.gaps(xs[len(xs) // 2 :])

    def gap(self, x: float) -> float:
        return self.gaps([x])[0]

    def limits_around(self, x: float) -> tuple[float, float]:
        margin = self._margin(x)
        if not margin > 0:
            return x + margin, x + margin
        step = max(abs(x) * 1e-15, 1e-100)
        while isfinite(x + step) and abs(self.gap(x + step)) < margin / 100:
            step *= 30  # Until the curve has moved by a fair share of the margin.
        low, high = (first_rise_through_zero(self._excess, x, way * step / 10) for way in (-1, 1))
        return low, high

    def _excess(self, x: float) -> float:
        """Above zero where the band does not hold the wanted y."""
        gap = self.gap(x)
        return nan if isnan(gap) else abs(gap) - self._margin(x)

    def _margin(self, x: float) -> float:
        if self.fit.family.name == "binomial":  # A probability has only a confidence band.
            weights = None
        elif self.weight is not None:
            weights = [self.weight]
        elif not self.fit.weighted:
            weights = [1]
        else:
            try:
                weights = self.model.weights_from([[x]])
            except ValueError:
                return nan
            if weights is None:
                raise ValueError(
                    "the fit was weighted, so the limits depend on the weight of this reading: "
                    "give sample_weight, or fit with weights that are a function of x, as '1/x^2'"
                )
        return margins_of_error(self.fit, self.model.columns_from([[x]]), 1, self.unit, weights)[0]


def _grid(model: ModelInterface, predictor: Predictor, between: Any) -> list[float]:
    """Values of x close enough together to part the roots, amid the data and far beyond."""
    sizes = [10 ** (k / 2) for k in range(-24, 41)] + [1e-300, 1e-100, 1e-30, 1e30, 1e100, 1e300]
    grid = [0.0, *sizes, *[-size for size in sizes]]
    for label, (mean, spread) in means_and_spreads(
        model.result().fits[0], model.monomials()
    ).items():
        if label.strip("`") == predictor.name:
            grid += [mean + spread * sinh(k / 25) for k in range(-50, 51)]
            grid += [mean + spread * sinh(k / 3) for k in range(-50, 51)]
    low, high = (-inf, inf) if between is None else _checked_range(between, predictor)
    if isfinite(high - low):
        grid += [low + (high - low) * k / 100 for k in range(100)]
    return sorted({x for x in [*grid, low, high] if low <= x <= high and isfinite(x)})


def _checked_range(between: Any, predictor: Predictor) -> tuple[float, float]:
    try:
        low, high = (
            days_since(predictor.day_zero.toordinal(), end)
            if predictor.day_zero and isinstance(end, date)
            else float(end)
            for end in between
        )
        if low < high:
            return low, high
    except (OverflowError, TypeError, ValueError):
        pass
    raise ValueError(f"between is {shown(between)}: give the lowest and the highest x to consider")


def _as_given(x: float, predictor: Predictor) -> Any:
    if predictor.day_zero is None:
        return x
    try:
        return datetime.combine(
            predictor.day_zero, time(), timezone.utc if predictor.is_zoned else None
        ) + timedelta(days=x)
    except OverflowError:
        raise ValueError(f"{x:.6g} days from {predictor.day_zero} is off the calendar") from None


def _as_text(x: float, predictor: Predictor) -> str:
    if predictor.day_zero and abs(x) < 300_000:
        return f"{_as_given(x, predictor):%Y-%m-%d}"
    return f"{x:.10g}"

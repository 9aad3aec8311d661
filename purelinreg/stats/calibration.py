"""Inverse prediction: the x that gives a y, as in reading an unknown from a calibration."""

from collections.abc import Callable, Iterable
from datetime import UTC, date, datetime, time, timedelta
from math import inf, isfinite, isnan, nan, nextafter, sinh, ulp
from typing import Any, NamedTuple

from ..data.cells import Numbers, Value, as_number, checked_count, checked_setting, shown
from ..formula.evaluate import days_since
from ..models.design import Predictor
from ..models.info import ModelInfo
from ..models.model import Model
from ..solvers.predicting import predict_exactly
from .inference import inferable
from .intervals import margins_of_error, missing_weight_error, unit_margin
from .locations import locations

type OfEach = Callable[[list[float]], list[float]]  # A function of x, which is nan where undefined.


class InversePrediction(NamedTuple):
    """Floats, with an infinity for a limit that does not exist.

    If x is a date they are datetimes instead, with None for one that is off the calendar.
    """

    x: float | datetime | None
    low: float | datetime | None
    high: float | datetime | None


def inverse_predict(
    model: Model,
    y: Value,
    level: float = 0.95,
    *,
    between: Iterable[Value | date] | None = None,
    sample_weight: Value | None = None,
    replicates: int = 1,
) -> InversePrediction:
    """(x, low, high): where a model of one x gives y, and where its prediction band crosses y.

    between=(low, high) chooses among several roots. After a weighted fit, sample_weight is the
    weight of one reading. replicates is the number of readings of which y is the mean.

    >>> from purelinreg import LinearRegression
    >>> model = LinearRegression().fit([0, 0, 10, 10], [-0.1, 0.1, 19.9, 20.1])
    >>> [round(x, 2) for x in inverse_predict(model, 10)]
    [5.0, 4.66, 5.34]
    """
    curve = _Calibration(inferable(model, "inverse_predict"), y, level, sample_weight, replicates)
    predictor, grid, where = curve.predictor, curve.grid, ""
    if between is not None:
        low, high = _checked_range(between, predictor)
        more = [low + (high - low) * k / 100 for k in range(100)]
        grid = sorted({x for x in [*grid, *more, low, high] if low <= x <= high and isfinite(x)})
        where = f" between {_as_text(low, predictor)} and {_as_text(high, predictor)}"
    roots = _roots_on_grid(_where_defined(curve.gaps), grid)
    if not roots:
        raise ValueError(f"the fit never reaches y = {shown(y)}{where}, so no x gives it")
    if len(roots) > 1:
        some = ", ".join(_as_text(x, predictor) for x in roots[:6])
        raise ValueError(
            f"the fit reaches y = {shown(y)} at several x{where}, such as {some}: "
            "choose with between=(low, high), or --between"
        )
    (x,) = roots
    return InversePrediction(*[_as_given(each, predictor) for each in (x, *curve.limits_around(x))])


class _Calibration:
    """The fitted curve and its band as functions of x, measured from the wanted y."""

    def __init__(
        self, info: ModelInfo, y: object, level: float, weight: object, replicates: int
    ) -> None:
        predictors = info.design.predictors()
        if len(info.fits) > 1 or len(predictors) != 1 or predictors[0].levels:
            names = shown([predictor.name for predictor in predictors])
            raise ValueError(
                f"inverse_predict needs one y and one numeric x; the model has {names}"
            )
        self.info, self.fit, self.predictor = info, info.fits[0], predictors[0]
        self.unit, self.grid = unit_margin(info, self.fit, level), _grid(info, self.predictor)
        self.replicates = checked_count("replicates", replicates, 1)
        if replicates > 1 and info.family.interval_kind == "confidence":
            raise ValueError(
                "replicates is for readings, and a probability is not one: leave it out"
            )
        self.weight = None if weight is None else checked_setting("sample_weight", weight, 0)
        if self.weight == 0:
            raise ValueError("sample_weight is 0, so the reading tells nothing: give more")
        if weight is None and info.weighted is False:
            self.weight = 1
        try:
            number = as_number(y)
        except ValueError:
            raise ValueError(f"y is {shown(y)}: give one finite number") from None
        try:
            self.target = info.family.link_of(number)  # type: ignore[arg-type]
        except ValueError, ZeroDivisionError:
            raise ValueError(f"the fit never reaches y = {shown(y)}, so no x gives it") from None

    def gaps(self, xs: list[float]) -> list[float]:
        """The fitted values less the wanted one."""
        return predict_exactly(
            self.fit, self.info.design.columns_from([xs]), [self.target] * len(xs)
        )

    def limits_around(self, x: float) -> tuple[float, float]:
        """The nearest points at which the band leaves the wanted y."""
        if self._weights([]) is None and self.info.family.interval_kind == "prediction":
            raise missing_weight_error(self.info, "lm weights that are a function of x, as '1/x^2'")
        # The fit is perfect, or the band is so narrow that it lies between two floats.
        if self.unit == 0 or _where_defined(self._excesses)([x])[0] > 0:
            return x, x
        steps = [ulp(x or 1e-100) * 4**k for k in range(32)]
        grid = sorted({*self.grid, x, *[x + step for step in steps], *[x - step for step in steps]})
        crossings = _roots_on_grid(_where_defined(self._excesses), list(filter(isfinite, grid)))
        below = [each for each in crossings if each <= x]
        above = [each for each in crossings if each >= x]
        return max(below, default=-inf), min(above, default=inf)

    def _excesses(self, xs: list[float]) -> list[float]:
        """Above zero where the band does not hold the wanted y."""
        columns = self.info.design.columns_from([xs])
        margins = margins_of_error(self.fit, columns, len(xs), self.unit, self._weights(xs))
        excesses = [abs(gap) - margin for gap, margin in zip(self.gaps(xs), margins)]
        return [excess if isfinite(excess) else nan for excess in excesses]

    def _weights(self, xs: list[float]) -> Numbers | None:
        """Of the mean of the readings, were it taken at each x."""
        if (
            self.info.family.interval_kind == "confidence"
        ):  # A probability has only a confidence band.
            return None
        weights = [self.weight] * len(xs) if self.weight else self.info.design.weights_from([xs])
        return None if weights is None else [weight * self.replicates for weight in weights]


def _where_defined(f_of_each: OfEach) -> OfEach:
    """With nan in place of an error, as outside the domain of a logarithm."""

    def defined(xs: list[float]) -> list[float]:
        try:
            return f_of_each(xs)
        except ValueError:
            half = len(xs) // 2
            return defined(xs[:half]) + defined(xs[half:]) if half else [nan]

    return defined


def _grid(info: ModelInfo, predictor: Predictor) -> list[float]:
    """Values of x close enough together to part the roots, amid the data and far beyond."""
    sizes = [10 ** (k / 2) for k in range(-24, 41)] + [1e-300, 1e-100, 1e-30, 1e30, 1e100, 1e300]
    grid = [0.0, *sizes, *[-size for size in sizes]]
    for label, place in locations(info.fits[0], info.design.monomials()).items():
        if label.strip("`") == predictor.name:
            grid += [place.mean + place.spread * sinh(k / 25) for k in range(-50, 51)]
            grid += [place.mean + place.spread * sinh(k / 3) for k in range(-50, 51)]
    return sorted(set(filter(isfinite, grid)))


def _checked_range(between: Iterable[Any], predictor: Predictor) -> tuple[float, float]:
    try:
        low, high = (
            days_since(predictor.day_zero.toordinal(), end)
            if predictor.day_zero and isinstance(end, date)
            else float(end)
            for end in between
        )
        if low < high:
            return low, high
    except OverflowError, TypeError, ValueError:
        pass
    raise ValueError(f"between is {shown(between)}: give the lowest and the highest x to consider")


def _as_given(x: float, predictor: Predictor) -> float | datetime | None:
    if predictor.day_zero is None:
        return x
    zone = UTC if predictor.is_zoned else None
    try:
        return datetime.combine(predictor.day_zero, time(), zone) + timedelta(days=x)
    except OverflowError:
        return None


def _as_text(x: float, predictor: Predictor) -> str:
    moment = _as_given(x, predictor)
    return f"{moment:%Y-%m-%d}" if isinstance(moment, datetime) else f"{x:.10g}"


def _root_between(f: Callable[[float], float], a: float, b: float) -> float:
    """f has opposite signs at a and b, and a < b. Tries false position and bisection by turns."""
    fa, fb = f(a), f(b)
    for step in range(4000):
        lowest, highest = nextafter(a, b), nextafter(b, a)
        if lowest > highest:  # There is no float left between.
            break
        share = fa / (fa - fb) if step % 2 and isfinite(fa) else 0.5
        x = min(max(a + (b - a) * share, lowest), highest)
        fx = f(x)
        if fx == 0 or isnan(fx):
            return x
        if (fx > 0) == (fa > 0):
            a, fa = x, fx
        else:
            b, fb = x, fx
    return a if abs(fa) < abs(fb) else b


def _roots_on_grid(f_of_each: OfEach, grid: list[float]) -> list[float]:
    """One for each change of sign, unless it is a jump, as 1/x has at 0."""

    def f(x: float) -> float:
        return f_of_each([x])[0]

    value_at = dict(zip(grid, f_of_each(grid)))
    for a, b in zip(grid, grid[1:]):
        if isnan(value_at[a]) != isnan(value_at[b]) and 1e-20 < abs(b - a) < 1e20:
            edge = _edge_of_domain(f, a, b) if isnan(value_at[b]) else _edge_of_domain(f, b, a)
            value_at[edge] = f(edge)
    for before, x, after in zip(grid, grid[1:], grid[2:]):
        sign = 1 if value_at[x] > 0 else -1
        if sign * value_at[before] > sign * value_at[x] < sign * value_at[after]:
            turn = _lowest_point(f_of_each, sign, before, after)  # Two roots may hide around it.
            value_at[turn] = f(turn)
    points = sorted(value_at.items())
    roots = [x for x, value in points if value == 0]
    for (a, fa), (b, fb) in zip(points, points[1:]):
        if fa < 0 < fb or fb < 0 < fa:
            x = _root_between(f, a, b)
            too_close_to_tell = b - a < 1e4 * ulp(x)
            if too_close_to_tell or abs(f(x)) <= 1e-3 * max(abs(fa), abs(fb)):
                roots.append(x)
    return sorted(roots)


def _lowest_point(f_of_each: OfEach, sign: int, low: float, high: float) -> float:
    """Of sign·f, by ever finer grids, or the first point found at which that is below zero."""
    for _ in range(10):
        grid = [low + (high - low) * k / 12 for k in range(13)]
        value, k = min((sign * value, k) for k, value in enumerate(f_of_each(grid)))
        if value < 0:
            break
        low, high = grid[max(k - 1, 0)], grid[min(k + 1, 12)]
    return grid[k]


def _edge_of_domain(f: Callable[[float], float], inside: float, outside: float) -> float:
    for _ in range(40):
        middle = (inside + outside) / 2
        inside, outside = (inside, middle) if isnan(f(middle)) else (middle, outside)
    return inside

"""Inverse prediction: the x that gives a y, as in reading an unknown from a calibration."""

from collections.abc import Callable, Iterable
from datetime import UTC, date, datetime, time, timedelta
from fractions import Fraction
from functools import cached_property
from math import inf, isfinite, isnan, nan, nextafter, sinh, ulp
from operator import mul
from typing import Any, NamedTuple

from ..data.caller import for_caller
from ..data.cells import Numbers, Value, as_number, checked_count, checked_setting, shown
from ..formula.times import days_since, on_clock
from ..models.design import Predictor
from ..models.info import ModelInfo
from ..models.model import Model, info_of
from ..solvers.moments import float_or_infinity, root_of
from ..solvers.predicting import predict_exactly
from .intervals import margins_of_error, missing_weight_error, unit_margin
from .locations import locations

type OfEach = Callable[[list[float]], list[float]]  # Maps each x to f(x), or nan if undefined.
# Only the data show whether x is a date. Type checkers take this for a float, until isinstance
# has shown it to be a datetime.
type FloatOrDate = float | Any
STRETCH = 50  # Grid points searched at a time. A limit is usually among the first of them.


class NoRootError(ValueError):
    """No x gives the wanted y."""


class InversePrediction(NamedTuple):
    """An estimate of x and its limits: infinite if unbounded, nan without standard errors.

    If x is a date, all three are datetimes, with None for one beyond the range of datetime.
    """

    x: FloatOrDate
    low: FloatOrDate
    high: FloatOrDate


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

    Of several roots, a formula's model gives the only one in the range that it was fitted on.
    Otherwise between=(low, high) must choose. After a weighted fit, sample_weight is the weight of
    one reading. replicates is the number of readings of which y is the mean.

    >>> from purelinreg import LinearRegression
    >>> model = LinearRegression().fit([0, 0, 10, 10], [-0.1, 0.1, 19.9, 20.1])
    >>> [round(x, 2) for x in inverse_predict(model, 10)]
    [5.0, 4.66, 5.34]
    """
    curve = _Calibration(info_of(model, "inverse_predict"), y, level, sample_weight, replicates)
    predictor, low, high, where = curve.predictor, -inf, inf, ""
    if between is not None:
        low, high = _checked_range(between, predictor)
        where = f" between {_as_text(low, predictor)} and {_as_text(high, predictor)}"
    roots = curve.roots(low, high)
    if not roots:
        raise NoRootError(f"the fit never reaches y = {shown(y)}{where}, so no x gives it")
    inside = [x for x in roots if predictor.range and predictor.range[0] <= x <= predictor.range[1]]
    if len(inside) == 1:
        roots = inside
    if len(roots) > 1:
        some = ", ".join(_as_text(x, predictor) for x in roots[:6])
        remedy = for_caller(python="between=(low, high)", shell="--between LOW HIGH")
        raise ValueError(
            f"the fit reaches y = {shown(y)} at several x{where}, such as {some}: "
            f"choose with {remedy}"
        )
    (x,) = roots
    return InversePrediction(*[as_given(each, predictor) for each in (x, *curve.limits_around(x))])


class _Calibration:
    """The fitted curve and its band as functions of x, measured from the wanted y.

    Any curve can be searched on a grid. A straight line has formulas instead, which are over ten
    times as fast on a file of 1,000 unknowns.
    """

    def __init__(
        self, info: ModelInfo, y: object, level: float, weight: object, replicates: int
    ) -> None:
        predictors = info.design.predictors()
        if len(info.fits) > 1 or len(predictors) != 1 or predictors[0].levels:
            names = shown([predictor.name for predictor in predictors])
            raise ValueError(
                f"inverse prediction needs one y and one numeric x; the model has {names}: "
                "fit a model of one x"
            )
        self.info, self.fit, self.predictor = info, info.fits[0], predictors[0]
        self.unit = nan if info.family.no_inference else unit_margin(info, self.fit, level)
        self.replicates = checked_count("replicates", replicates, 1)
        self.is_reading = info.family.interval_kind == "prediction"
        if replicates > 1 and not self.is_reading:
            name = for_caller(python="replicates", shell="--replicates")
            raise ValueError(f"{name} is for readings, and a probability is not one: leave it out")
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
            raise NoRootError(f"the fit never reaches y = {shown(y)}, so no x gives it") from None
        self.line_root = self._root_of_line()

    def roots(self, low: float, high: float) -> list[float]:
        """Each x from low to high at which the fit gives the wanted y."""
        if self.line_root is not None:
            x = float_or_infinity(self.line_root)
            return [x] if low <= x <= high and isfinite(x) else []
        more = [low + (high - low) * k / 100 for k in range(100)]
        grid = {x for x in [*self.grid, *more, low, high] if low <= x <= high and isfinite(x)}
        return _roots_on_grid(_where_defined(self._gaps), sorted(grid))

    def limits_around(self, x: float) -> tuple[float, float]:
        """The nearest points below and above x at which an edge of the band crosses y."""
        if self.info.family.no_inference:
            return nan, nan
        if self.is_reading and self._weights([]) is None:
            raise missing_weight_error(self.info, "fit with weights that follow x, such as '1/x^2'")
        if isnan(self.unit):  # No degrees of freedom are left, so nothing bounds the scatter.
            return -inf, inf
        if self.unit == 0:  # The fit is perfect.
            return x, x
        has_one_weight = self.weight or not self.is_reading
        if self.line_root is not None and has_one_weight and isfinite(self.unit):
            below, above = self._fieller_margins(self.line_root)
            return x - below, x + above
        excesses = _where_defined(self._excesses)
        if excesses([x])[0] > 0:  # The band is so narrow that it lies between two floats.
            return x, x
        steps = [ulp(x or 1e-100) * 4**k for k in range(32)]
        near = [x + step for step in steps] + [x - step for step in steps]
        grid = sorted(filter(isfinite, {x, *near, *self.grid}))
        middle = grid.index(x)
        return _first_root(excesses, grid[middle::-1], -inf), _first_root(
            excesses, grid[middle:], inf
        )

    def _root_of_line(self) -> Fraction | None:
        """(y - intercept) / slope, or None unless the fit is a sloping line in x itself."""
        name = self.predictor.name
        is_line = self.info.design.column_names() in ([name], [f"`{name}`"])
        (intercept, *slopes), denominator = self.fit.exact_coefficients()
        if not is_line or not slopes[0]:
            return None
        return (Fraction(self.target) * denominator - intercept) / slopes[0]

    def _fieller_margins(self, root: Fraction) -> tuple[float, float]:
        """How far below and above the root a line's band crosses y, by Fieller's theorem.

        At a distance d from the root the line is slope·d from y. The band's half-width there is
        t·σ·√(h₀ + 2·h₁·d + h₂·d²), where h₀ includes the reading's own 1/weight. Setting the two
        equal gives a quadratic in d.
        """
        fit, (inverse, denominator) = self.fit, self.fit.inverse()
        tops, bottom = fit.exact_coefficients()
        scale, to_users_units = fit.sums.scales[1], Fraction(fit.sums.weight_scale, denominator)
        point = [Fraction(1), root * scale][fit.first_column :]
        products = [to_users_units * sum(map(mul, row, point)) for row in inverse]
        h0: Fraction = sum(map(mul, products, point))
        h1 = products[-1] * scale
        h2 = inverse[-1][-1] * scale**2 * to_users_units
        if self.is_reading and self.weight:
            h0 += 1 / Fraction(self.weight * self.replicates)
        g = (Fraction(self.unit) * bottom / tops[1]) ** 2  # (t·σ / slope)²
        # With d = width / u, the quadratic is u² + 2·skew·u - (1 - g·h₂) = 0.
        width = root_of(g * h0)
        if not width:
            return (0.0, 0.0) if g * h2 < 1 else (inf, inf)
        skew = root_of(g * h1**2 / h0) * (1 if h1 > 0 else -1)
        discriminant = 1 - g * (h2 - h1**2 / h0)
        if discriminant < 0:  # The band holds y at every x.
            return inf, inf
        below, above = root_of(discriminant) + skew, root_of(discriminant) - skew
        return width / below if below > 0 else inf, width / above if above > 0 else inf

    @cached_property
    def grid(self) -> list[float]:
        """Values of x close enough to separate the roots: dense near the data, sparse beyond."""
        sizes = [10 ** (k / 2) for k in range(-24, 41)]
        sizes += [1e-300, 1e-100, 1e-30, 1e30, 1e100, 1e300]
        grid = [0.0, *sizes, *[-size for size in sizes]]
        for label, place in locations(self.fit, self.info.design.monomials()).items():
            if label.strip("`") == self.predictor.name:
                grid += [place.mean + place.spread * sinh(k / 25) for k in range(-50, 51)]
                grid += [place.mean + place.spread * sinh(k / 3) for k in range(-50, 51)]
        return grid

    def _gaps(self, xs: list[float]) -> list[float]:
        """The fitted values less the wanted one."""
        columns = self.info.design.columns_from([xs])
        return predict_exactly(self.fit, columns, [self.target] * len(xs))

    def _excesses(self, xs: list[float]) -> list[float]:
        """How far the wanted y lies outside the band at each x. It is negative inside the band."""
        columns = self.info.design.columns_from([xs])
        gaps = predict_exactly(self.fit, columns, [self.target] * len(xs))
        margins = margins_of_error(self.fit, columns, len(xs), self.unit, self._weights(xs))
        excesses = [abs(gap) - margin for gap, margin in zip(gaps, margins)]
        return [excess if isfinite(excess) else nan for excess in excesses]

    def _weights(self, xs: list[float]) -> Numbers | None:
        """The weight that the mean of the readings would have at each x."""
        if not self.is_reading:  # A probability has only a confidence band.
            return None
        weights = [self.weight] * len(xs) if self.weight else self.info.design.weights_from([xs])
        return None if weights is None else [weight * self.replicates for weight in weights]


def _where_defined(f_of_each: OfEach) -> OfEach:
    """The same function, but giving nan for an x that it refuses, as log does a negative one."""

    def defined(xs: list[float]) -> list[float]:
        try:
            return f_of_each(xs)
        except ValueError:
            half = len(xs) // 2
            return defined(xs[:half]) + defined(xs[half:]) if half else [nan]

    return defined


def _checked_range(between: Iterable[Any], predictor: Predictor) -> tuple[float, float]:
    ends = [as_fitted(end, predictor) for end in between] if isinstance(between, Iterable) else []
    try:
        low, high = map(float, ends)
        if low < high:
            return low, high
    except OverflowError, TypeError, ValueError:
        pass
    problem = for_caller(python=f"between is {shown(between)}", shell="--between is no range of x")
    raise ValueError(f"{problem}: give the lowest and the highest x to consider")


def as_fitted(x: Any, predictor: Predictor) -> Any:
    """A date as a number of days, if the predictor is a date. Anything else is unchanged."""
    if not (predictor.day_zero and isinstance(x, date)):
        return x
    moment = on_clock(x, predictor.clock, predictor.name) if predictor.is_zoned else x
    return days_since(predictor.day_zero.toordinal(), moment)


def as_given(x: float, predictor: Predictor) -> float | datetime | None:
    """A number of days as a datetime on the predictor's clock, if the predictor is a date."""
    if predictor.day_zero is None:
        return x
    zone = UTC if predictor.is_zoned else None
    try:
        moment = datetime.combine(predictor.day_zero, time(), zone) + timedelta(days=x)
        return moment.astimezone(predictor.clock) if predictor.clock else moment
    except OverflowError:
        return None


def _as_text(x: float, predictor: Predictor) -> str:
    moment = as_given(x, predictor)
    return f"{moment:%Y-%m-%d}" if isinstance(moment, datetime) else f"{x:.10g}"


def _root_between(f: Callable[[float], float], a: float, fa: float, b: float, fb: float) -> float:
    """A root of f in [a, b], where it changes sign, by false position and bisection in turn."""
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
    """A root for each change of sign along the grid, unless it is a jump, as 1/x has at 0."""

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
            x = _root_between(f, a, fa, b, fb)
            too_close_to_tell = b - a < 1e4 * ulp(x)
            if too_close_to_tell or abs(f(x)) <= 1e-3 * max(abs(fa), abs(fb)):
                roots.append(x)
    return sorted(roots)


def _first_root(f_of_each: OfEach, path: list[float], default: float) -> float:
    """The root nearest the start of a path, which is searched in overlapping stretches."""
    for start in range(0, len(path), STRETCH):
        if roots := _roots_on_grid(f_of_each, sorted(path[start : start + STRETCH + 2])):
            return min(roots, key=lambda root: abs(root - path[0]))
    return default


def _lowest_point(f_of_each: OfEach, sign: int, low: float, high: float) -> float:
    """Where sign·f is least, by ever finer grids. It stops early at any value below zero."""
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

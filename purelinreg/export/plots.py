"""Plots of a fit and of its residuals. The predictors decide which kind of chart is drawn."""

from heapq import nlargest
from itertools import compress
from math import sqrt
from statistics import quantiles

from ..models.design import Observed, Predictor
from ..models.info import ModelInfo
from ..models.model import Model, info_of
from ..solvers.predicting import exact_residuals
from ..stats.distributions import normal_quantile
from ..stats.inference import weighted_rows
from ..stats.intervals import interval_band
from ..stats.normality import normal_scores
from ..stats.printing import r2_text
from .svg import BLUE, LETTER_WIDTH, RED, Chart, Layer, Svg, date_axis, figure, group_axis

PLOT_WIDTH, CURVE_STEPS, MOST_GROUPS = 640, 120, 12
PANEL_WIDTH, LABELLED_ROWS = 460, 3
# These colours can be told apart with any common kind of colour blindness.
LEVEL_COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000", "#888"]


def plot(
    model: Model,
    X: object,
    y: object = None,
    *,
    title: str | None = None,
    x_label: str | None = None,
    y_label: str | None = None,
) -> Svg:
    """Plot the points, the fitted curve and its 95% confidence band, as SVG.

    One numeric predictor with a factor gives a curve for each level. A factor alone gives labelled
    groups. Any other model gives observed against fitted values.

    >>> from purelinreg import LinearRegression
    >>> x, y = [1, 2, 3], [2, 4, 6]
    >>> "y = 0 + 2 x" in plot(LinearRegression().fit(x, y), x, y)
    True
    """
    info = _info_to_plot(model)
    observed = _rows_to_plot(info.observed(X, y, None))
    scene, name, caption = _Scene(info, observed), info.response_names()[0], ""
    numbers = [x.name for x in scene.predictors if not x.levels]
    factors = [x.name for x in scene.predictors if x.levels]
    levels = [level for x in scene.predictors for level in x.levels or []]
    # A predictor used only in a condition may have missing values, which no axis can show.
    if len(factors) > 1 or any(None in values for values in observed.values):
        numbers, levels = [], []
    if len(numbers) == 1 and not factors:
        chart, description, caption = scene.curve(), f"{name} against {numbers[0]}", str(model)
        if info.design.holds_response:  # Backticks are only a formula's way of quoting names.
            caption = caption.replace("`", "")
        if (scale := info.family.r2_remark()) is not None:
            caption += f",  R² = {r2_text(info.fits[0].r2)}{scale}"
    elif len(numbers) == 1 and 0 < len(levels) <= len(LEVEL_COLOURS) and numbers != factors:
        chart, description = scene.curve_by_level(levels), f"{name} against {numbers[0]}"
    elif not numbers and 0 < len(levels) <= MOST_GROUPS:
        chart, description = scene.groups(levels), f"{name} by {factors[0]}"
    else:
        chart, description = scene.observed_on_fitted(), f"Observed against fitted {name}"
    if x_label is not None:
        chart.x_title = str(x_label)
    if y_label is not None:
        chart.y_title = str(y_label)
    return figure([chart], description, title, caption)


def plot_residuals(
    model: Model,
    X: object,
    y: object = None,
    sample_weight: object = None,
    *,
    title: str | None = None,
) -> Svg:
    """Plot the residuals against the fitted values, beside a normal Q-Q plot of them.

    Each residual is multiplied by √weight. As in R, the three largest are labelled with their row.

    >>> from purelinreg import LinearRegression
    >>> x, y = [1, 2, 3], [2, 3, 7]
    >>> "normal quantile" in plot_residuals(LinearRegression().fit(x, y), x, y)
    True
    """
    info = _info_to_plot(model)
    info.family.check_residuals("plot_residuals", "plot")
    observed = _rows_to_plot(weighted_rows(info, X, y, sample_weight))
    data, name = observed.data, info.response_names()[0]
    name = f"log({name})" if info.family.link == "log" else name
    counted = data.weights_or_ones()
    fitted = list(compress(info.linear_values(data.columns, data.rows)[0], counted))
    raw = exact_residuals(info.fits[0], data.columns, data.targets[0])
    residuals = [residual * sqrt(weight) for residual, weight in zip(raw, counted) if weight]
    if len(residuals) < 2:
        raise ValueError(f"there are {len(residuals)} rows with weight: a residual plot needs 2")
    positions = list(compress(observed.kept.positions, counted))
    largest = nlargest(LABELLED_ROWS, range(len(residuals)), key=lambda i: abs(residuals[i]))
    labels = {i: f"{observed.kept.unit} {positions[i]}" for i in largest if residuals[i]}
    y_title = "weighted residual" if data.tally.weighted else "residual"

    def panel(x_title: str, x: list[float], line: Layer) -> Chart:
        notes = [(x[i], residuals[i], text) for i, text in labels.items()]
        layers = [Layer("points", "rows", BLUE, x, residuals), line]
        return Chart(PANEL_WIDTH, x_title, y_title, layers, annotations=notes)

    zero = Layer("line", "zero", RED, [min(fitted), max(fitted)], [0.0, 0.0])
    scores = normal_scores(residuals)
    panels = [
        panel(f"fitted {name}", fitted, zero),
        panel("normal quantile", scores, _line_through_quartiles(scores, residuals)),
    ]
    return figure(panels, f"Residuals of {name}", title)


def _line_through_quartiles(scores: list[float], residuals: list[float]) -> Layer:
    """The Q-Q plot's reference line, through the first and third quartiles, as R's qqline."""
    low, _, high = quantiles(residuals, method="inclusive")
    slope, ends = (high - low) / 2 / normal_quantile(0.25), [min(scores), max(scores)]
    return Layer("line", "normal", RED, ends, [(low + high) / 2 + slope * end for end in ends])


def _info_to_plot(model: Model) -> ModelInfo:
    info = info_of(model, "a plot")
    if len(info.fits) > 1:
        raise ValueError("y has several columns: fit and plot one at a time")
    return info


def _rows_to_plot(observed: Observed) -> Observed:
    if not observed.data.rows:
        raise ValueError("X has no rows: give some to plot")
    return observed


class _Scene:
    """A fit and its rows, with a method for each sort of chart."""

    def __init__(self, info: ModelInfo, observed: Observed) -> None:
        self.info, self.observed, self.predictors = info, observed, info.design.predictors()
        self.name, self.y = info.response_names()[0], list(map(float, observed.responses[0]))

    def curve(self) -> Chart:
        predictor, x = self._numeric_predictor()
        points = Layer("points", "observed", BLUE, x, self.y)
        layers = [points, *self._curve_over(x, "", RED, "fit", "95% confidence band")]
        return self._chart_along(predictor, x, layers)

    def curve_by_level(self, levels: list[str]) -> Chart:
        predictor, x = self._numeric_predictor()
        factor, level_by_row = self._factor()
        layers = []
        for level, colour in zip(levels, LEVEL_COLOURS):
            rows = [each == level for each in level_by_row]
            own_x = list(compress(x, rows))
            layers.append(Layer("points", "", colour, own_x, list(compress(self.y, rows))))
            layers += self._curve_over(own_x or x, level, colour, f"{factor.name} = {level}", "")
        return self._chart_along(predictor, x, layers)

    def _curve_over(
        self, x: list[float], level: str, colour: str, name: str, band_name: str
    ) -> list[Layer]:
        """The fitted curve from the least x to the greatest, and its band if it has one."""
        low, high = min(x), max(x)
        grid = [low + (high - low) / CURVE_STEPS * k for k in range(CURVE_STEPS)] + [high]
        values = [[level] * len(grid) if each.levels else grid for each in self.predictors]
        middle, outline = self._fitted_and_band(values)
        line = Layer("line", name, colour, grid, middle)
        band = Layer("band", band_name, colour, grid + grid[::-1], outline)
        return [line, band] if outline else [line]

    def groups(self, levels: list[str]) -> Chart:
        factor, level_by_row = self._factor()
        place = {level: k for k, level in enumerate(levels)}
        # Multiples of the golden ratio spread the points evenly, and the same way every time.
        x = [
            place[level] + (row * 0.618034 % 1 - 0.5) / 3 for row, level in enumerate(level_by_row)
        ]
        means, outline = self._fitted_and_band([levels])
        ends = [k + side * 0.3 for k in place.values() for side in (-1, 1)]
        layers = [
            Layer("points", "observed", BLUE, x, self.y),
            Layer("dashes", "fit", RED, ends, [mean for mean in means for _ in (-1, 1)]),
        ]
        for k, low, high in zip(place.values(), outline, outline[::-1]):
            corners = [k - 0.3, k + 0.3, k + 0.3, k - 0.3], [low, low, high, high]
            layers.append(Layer("band", "" if k else "95% confidence interval", RED, *corners))
        longest = (PLOT_WIDTH - 140) // len(levels) // LETTER_WIDTH
        names = [level if len(level) <= longest else level[: longest - 1] + "…" for level in levels]
        return Chart(PLOT_WIDTH, factor.name, self.name, layers, group_axis(names))

    def observed_on_fitted(self) -> Chart:
        data = self.observed.data
        (fitted,) = self.info.fitted_values(data.columns, data.rows)
        ends = [min(fitted), max(fitted)]
        layers = [
            Layer("points", "rows", BLUE, fitted, self.y),
            Layer("line", "observed = fitted", RED, ends, ends),
        ]
        return Chart(PLOT_WIDTH, f"fitted {self.name}", f"observed {self.name}", layers)

    def _chart_along(self, predictor: Predictor, x: list[float], layers: list[Layer]) -> Chart:
        axis = date_axis(x, predictor.day_zero) if predictor.day_zero else None
        return Chart(PLOT_WIDTH, predictor.name, self.name, layers, axis)

    def _fitted_and_band(
        self, values: list[list[float] | list[str]]
    ) -> tuple[list[float], list[float]]:
        """The fitted values, and the band's outline: its lower limits, then the upper reversed."""
        columns, rows = self.info.design.columns_from(values), len(values[0])
        if self.info.family.no_inference:
            return self.info.fitted_values(columns, rows)[0], []
        middle, low, high = interval_band(self.info, self.info.fits[0], columns, rows, 0.95)
        return middle, low + high[::-1]

    def _numeric_predictor(self) -> tuple[Predictor, list[float]]:
        pairs = zip(self.predictors, self.observed.values)
        return next((x, list(map(float, values))) for x, values in pairs if not x.levels)

    def _factor(self) -> tuple[Predictor, list[str]]:
        return next(pair for pair in zip(self.predictors, self.observed.values) if pair[0].levels)

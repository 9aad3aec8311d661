"""Pictures of what a fit leaves over."""

from __future__ import annotations

from heapq import nlargest
from itertools import compress
from statistics import quantiles
from typing import Any

from ..base.interface import ModelInterface
from ..stats.distributions import normal_quantile
from ..stats.normality import normal_scores
from ..stats.requirements import weighted_rows
from ..stats.residuals import scaled_by_weight
from .plots import only_fit_to_plot, rows_to_plot
from .svg import BLUE, RED, Annotation, Chart, Layer, Svg, figure

PANEL_WIDTH, LABELLED_ROWS = 460, 3


def plot_residuals(
    model: ModelInterface,
    X: Any,
    y: Any = None,
    sample_weight: Any = None,
    *,
    title: str | None = None,
) -> Svg:
    """Residuals against fitted values, and a normal Q-Q plot. Each is scaled by √weight.

    As in R, the three largest are labelled with their row.

    >>> from purelinreg import LinearRegression
    >>> x, y = [1, 2, 3], [2, 3, 7]
    >>> "normal quantile" in plot_residuals(LinearRegression().fit(x, y), x, y)
    True
    """
    fit = only_fit_to_plot(model)
    if fit.family.name == "binomial":
        raise ValueError("a logistic fit has no normal residuals to look at: use plot")
    observed = rows_to_plot(weighted_rows(model, X, y, sample_weight))
    data, name = observed.data, model.response_names()[0]
    name = f"log({name})" if fit.family.link == "log" else name
    counted = data.weights or [1] * data.rows
    fitted = list(compress(fit.predict(data.columns, data.rows), counted))
    residuals = scaled_by_weight(fit.residuals(data.columns, data.targets[0]), data.weights)
    if len(residuals) < 2:
        raise ValueError(f"there are {len(residuals)} rows with weight: a residual plot needs 2")
    positions = list(compress(observed.positions, counted))
    largest = nlargest(LABELLED_ROWS, range(len(residuals)), key=lambda i: abs(residuals[i]))
    labels = {i: f"{observed.unit} {positions[i]}" for i in largest if residuals[i]}
    y_title = "weighted residual" if data.tally.weighted else "residual"

    def panel(x_title: str, x: list[float], line: Layer) -> Chart:
        notes = tuple(Annotation(x[i], residuals[i], text) for i, text in labels.items())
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
    """As R's qqline."""
    low, _, high = quantiles(residuals, method="inclusive")
    slope, ends = (high - low) / 2 / normal_quantile(0.25), [min(scores), max(scores)]
    return Layer("line", "normal", RED, ends, [(low + high) / 2 + slope * end for end in ends])

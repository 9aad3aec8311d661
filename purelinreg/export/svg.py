"""Just enough SVG for a chart: points, lines, bands and labels, on axes with a legend."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from html import escape
from itertools import cycle
from math import ceil, floor, isfinite, log10
from os import PathLike
from pathlib import Path
from textwrap import wrap
from typing import Literal, NamedTuple

from ..data.cells import printable

BLUE, RED = "#1f5fa8", "#c8401e"
PLOT_HEIGHT, LINE_HEIGHT, LETTER_WIDTH, BELOW_PLOT = 300, 18, 8, 56
MOST_TICKS, MINUTES_IN_A_DAY = 7, 1440
LONGEST_PATH = 10_000  # The most points in one path. Qt does not draw one of over 16,383.


class Svg(str):
    """SVG text that shows itself in a notebook."""

    def save(self, path: str | PathLike[str]) -> None:
        """Write it to a file whose name ends in .svg, or has no ending."""
        if Path(path).suffix.lower() not in (".svg", ""):
            raise ValueError(f"path is {str(path)!r}, but a plot is SVG: end the name with .svg")
        Path(path).write_text(self, encoding="utf-8")

    def _repr_svg_(self) -> str:
        return str(self)


class Layer(NamedTuple):
    """One series of a chart. It appears in the legend if it has a name.

    "dashes" joins the points two by two, and "band" fills the polygon that they outline.
    """

    kind: Literal["points", "line", "dashes", "band"]
    name: str
    colour: str
    x: list[float]
    y: list[float]


class Axis(NamedTuple):
    """An axis from low to high, with a label for each tick."""

    low: float
    high: float
    ticks: list[float]
    labels: list[str]

    def pixels(self, values: list[float], start: float, end: float) -> list[float]:
        span = self.high - self.low
        return [start + (value - self.low) / span * (end - start) for value in values]


class Chart:
    """Layers drawn on one pair of axes, numeric by default. An annotation is (x, y, text)."""

    def __init__(
        self,
        width: int,
        x_title: str,
        y_title: str,
        layers: list[Layer],
        x_axis: Axis | None = None,
        annotations: Sequence[tuple[float, float, str]] = (),
    ) -> None:
        self.width, self.x_title, self.y_title = width, x_title, y_title
        self.annotations = annotations
        self.layers = [one for one in layers if one.kind != "band" or all(map(isfinite, one.y))]
        self.x_axis = x_axis or number_axis([x for layer in self.layers for x in layer.x])
        self.y_axis = number_axis([y for layer in self.layers for y in layer.y])
        self.left, self.right = 38 + LETTER_WIDTH * max(map(len, self.y_axis.labels)), width - 44
        self.legend = self._legend_places()
        self.top = max(y for _, y in self.legend.values()) + LINE_HEIGHT + 4
        self.bottom = self.top + PLOT_HEIGHT

    def drawn(self) -> str:
        middle = -(self.top + self.bottom) / 2
        parts = [
            *self._grid(),
            svg_text((self.left + self.right) / 2, self.bottom + 42, self.x_title),
            f'<g transform="rotate(-90)">{svg_text(middle, 18, self.y_title)}</g>',
        ]
        for place, layer in enumerate(self.layers):
            parts += self._layer(layer, self.legend.get(place))
        parts += self._annotations()
        return "\n".join(parts)

    def _annotations(self) -> list[str]:
        """Draw each label with a line to its point, moved up or down to clear the other labels."""
        parts: list[str] = []
        points = [self._pixels([x], [y])[0] for x, y, _ in self.annotations]
        taken = [y for _, y in points]
        for (_, _, text), (x, y) in zip(self.annotations, points):
            side, anchor = (1, "start") if x < (self.left + self.right) / 2 else (-1, "end")
            step, line = 2 if y < (self.top + self.bottom) / 2 else -2, y
            while any(abs(line - other) < 14 for other in taken):
                line += step
            taken.append(line)
            parts.append(f'<path d="M{x:.1f} {y:.1f}l{side * 14} {line - y:.0f}" stroke="#888"/>')
            parts.append(svg_text(x + side * 16, line + 4, text, anchor))
        return parts

    def _legend_places(self) -> dict[int, tuple[int, int]]:
        """The position of each named layer's legend entry. Entries wrap, as words do."""
        places, x, y = {}, self.left, 22
        for place, layer in enumerate(self.layers):
            if layer.name:
                length = 44 + LETTER_WIDTH * len(layer.name)
                if x > self.left and x + length > self.width + 20:
                    x, y = self.left, y + LINE_HEIGHT
                places[place], x = (x, y), x + length
        return places

    def _grid(self) -> list[str]:
        parts, labels = [], self.x_axis.labels
        places = self.x_axis.pixels(self.x_axis.ticks, self.left, self.right)
        room = (places[-1] - places[0]) / (len(places) - 1) if len(places) > 1 else self.width
        every = 1 + int(LETTER_WIDTH * max(map(len, labels)) / room)  # Skip labels that overlap.
        for k, x in enumerate(places):
            parts.append(f'<path d="M{x:.1f} {self.top}V{self.bottom}" stroke="#ddd"/>')
            if k % every == 0:
                parts.append(svg_text(x, self.bottom + 18, labels[k]))
        heights = self.y_axis.pixels(self.y_axis.ticks, self.bottom, self.top)
        for y, label in zip(heights, self.y_axis.labels):
            parts.append(f'<path d="M{self.left} {y:.1f}H{self.right}" stroke="#ddd"/>')
            parts.append(svg_text(self.left - 6, y + 4, label, "end"))
        return parts

    def _layer(self, layer: Layer, key_place: tuple[int, int] | None) -> list[str]:
        pixels, colour = self._pixels(layer.x, layer.y), layer.colour
        if layer.kind == "points":
            # Points that would hide one another are drawn once, which bounds the size of the file.
            total = sum(len(other.x) for other in self.layers if other.kind == "points")
            grain, size = 0.25 if total < 20_000 else 2, 7 if total < 500 else 3
            cells = sorted({(round(x / grain), round(y / grain)) for x, y in pixels})
            # A point is a very short line with round ends. Qt would skip one of no length.
            steps, key = [f"M{x * grain:g} {y * grain:g}h.1" for x, y in cells], "m9 0h.1"
            style = f'stroke="{colour}" stroke-width="{size}" stroke-linecap="round" opacity=".7"'
        else:
            moves = cycle("ML") if layer.kind == "dashes" else "M" + "L" * len(pixels)
            steps = [f"{move}{x:.1f} {y:.1f}" for move, (x, y) in zip(moves, pixels)]
            key, style = "h18", f'stroke="{colour}" stroke-width="2" fill="none"'
            if layer.kind == "band":
                key, style = "m0 -5h18v10h-18z", f'fill="{colour}" opacity=".18"'
        legend = []
        if key_place:
            x, y = key_place
            steps.append(f"M{x} {y}{key}")
            legend.append(svg_text(x + 24, y + 4, layer.name, "start"))
        shapes = ["".join(steps[k : k + LONGEST_PATH]) for k in range(0, len(steps), LONGEST_PATH)]
        return [f"<g {style}>", *[f'<path d="{shape}"/>' for shape in shapes], "</g>", *legend]

    def _pixels(self, xs: list[float], ys: list[float]) -> list[tuple[float, float]]:
        across = self.x_axis.pixels(xs, self.left, self.right)
        return list(zip(across, self.y_axis.pixels(ys, self.bottom, self.top)))


def figure(charts: list[Chart], description: str, title: str | None, caption: str = "") -> Svg:
    """Charts side by side, under a title and a caption if there are any."""
    width, parts, y = sum(chart.width for chart in charts), [], 6
    for line in wrap(printable(str(title or "")), width // 10):
        y += LINE_HEIGHT + 4
        parts.append(f'<g font-size="16" font-weight="bold">{svg_text(width / 2, y, line)}</g>')
    for line in wrap(printable(caption), width // LETTER_WIDTH):
        y += LINE_HEIGHT
        parts.append(svg_text(width / 2, y, line))
    x = 0
    for chart in charts:
        parts.append(f'<g transform="translate({x} {y})">\n{chart.drawn()}\n</g>')
        x += chart.width
    height, body = y + max(chart.bottom for chart in charts) + BELOW_PLOT, "\n".join(parts)
    return Svg(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12" role="img">\n'
        f"<title>{escape(printable(str(title or description)))}</title>\n"
        f'<rect width="{width}" height="{height}" fill="white"/>\n{body}\n</svg>\n'
    )


def svg_text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(printable(text))}</text>'


def number_axis(values: list[float]) -> Axis:
    low, high = min(values), max(values)
    if not isfinite(2 * (abs(low) + abs(high))):
        raise ValueError(f"values from {low:g} to {high:g} are too large to plot: rescale them")
    size = max(abs(low), abs(high))
    if high - low <= max(1e-14 * size, 1e-300):
        low, high = low - max(size / 10, 1), high + max(size / 10, 1)
    exponent = floor(log10((high - low) / (MOST_TICKS - 1)))
    steps = [k * 10.0**exponent for k in (1, 2, 5, 10)]
    ticks = _multiples(next(step for step in steps if step * MOST_TICKS >= high - low), low, high)
    whole = floor(log10(max(map(abs, ticks)))) + 1
    digits = max(whole - exponent, whole if whole <= 10 else 1)
    return Axis(ticks[0], ticks[-1], ticks, [f"{tick:.{digits}g}" for tick in ticks])


def group_axis(names: list[str]) -> Axis:
    """An axis of categories, with the k-th name at position k."""
    return Axis(-0.5, len(names) - 0.5, list(range(len(names))), names)


def date_axis(days: list[float], day_zero: date) -> Axis:
    """An axis of dates, with ticks on round minutes, hours, days, months or years."""
    low, high, midnight = min(days), max(days), datetime.combine(day_zero, time())
    if high - low > 100:
        moments, form = _month_starts(midnight + timedelta(low), midnight + timedelta(high))
        ticks = [(moment - midnight) / timedelta(1) for moment in moments]
    else:
        steps = [minutes / MINUTES_IN_A_DAY for minutes in (1, 5, 15, 30, 60, 180, 360, 720)]
        steps += [1, 2, 7, 14, 28]
        step = next(step for step in steps if step * (MOST_TICKS - 2) >= high - low)
        ticks = _multiples(step, low, max(high, low + step))
        moments = [midnight + timedelta(minutes=round(tick * MINUTES_IN_A_DAY)) for tick in ticks]
        form = "%Y-%m-%d" if step >= 1 else "%m-%d %H:%M"
    return Axis(ticks[0], ticks[-1], ticks, [f"{moment:{form}}" for moment in moments])


def _month_starts(first: datetime, last: datetime) -> tuple[list[datetime], str]:
    """Evenly spaced starts of months that cover first to last, and the format of their labels."""
    low, high = 12 * first.year + first.month - 1, 12 * last.year + last.month
    steps = [1, 2, 3, 6, *(12 * years for years in (1, 2, 5, 10, 20, 50, 100, 200, 500, 2000))]
    step = next(step for step in steps if step * MOST_TICKS >= high - low)
    months = [min(max(int(month), 12), 12 * 9999) for month in _multiples(step, low, high)]
    starts = [datetime(month // 12, month % 12 + 1, 1) for month in months]
    return starts, "%Y" if step >= 12 else "%Y-%m"


def _multiples(step: float, low: float, high: float) -> list[float]:
    """The multiples of step, from the last at or below low to the first at or above high."""
    return [k * step for k in range(floor(low / step), ceil(high / step) + 1)]

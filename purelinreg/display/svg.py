"""Just enough SVG for a chart: points, lines, bands and labels, on axes with a legend."""

from __future__ import annotations

from html import escape
from math import isfinite
from os import PathLike
from pathlib import Path
from textwrap import wrap
from typing import NamedTuple

from ..data.cells import printable
from .axes import Axis, number_axis

BLUE, RED = "#1f5fa8", "#c8401e"
PLOT_HEIGHT, LINE_HEIGHT, LETTER_WIDTH, BELOW_PLOT = 300, 18, 7, 56


class Svg(str):
    """SVG text that shows itself in a notebook."""

    def save(self, path: str | PathLike[str]) -> None:
        Path(path).write_text(self, encoding="utf-8")

    def _repr_svg_(self) -> str:
        return str(self)


class Layer(NamedTuple):
    """kind is "points", "line", "dashes" (a line through each pair) or "band" (an outline).

    It has an entry in the legend if it has a name.
    """

    kind: str
    name: str
    colour: str
    x: list[float]
    y: list[float]


class Annotation(NamedTuple):
    x: float
    y: float
    text: str


class Chart:
    """Without an x_axis of dates or groups, x gets one of numbers."""

    def __init__(
        self,
        width: int,
        x_title: str,
        y_title: str,
        layers: list[Layer],
        x_axis: Axis | None = None,
        annotations: tuple[Annotation, ...] = (),
    ) -> None:
        self.width, self.x_title, self.y_title, self.annotations = (
            width,
            x_title,
            y_title,
            annotations,
        )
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
            svg_text((self.left + self.right) / 2, self.bottom + 42, self.x_title, "middle"),
            f'<g transform="rotate(-90)">{svg_text(middle, 18, self.y_title, "middle")}</g>',
        ]
        for place, layer in enumerate(self.layers):
            parts += self._layer(layer, self.legend.get(place))
        parts += self._annotations()
        return "\n".join(parts)

    def _annotations(self) -> list[str]:
        """Each goes on the first side of its point where it covers no earlier one."""
        parts: list[str] = []
        taken: list[tuple[float, float]] = []
        for note in self.annotations:
            ((x, y),), width = self._pixels([note.x], [note.y]), LETTER_WIDTH * len(note.text)
            beside = width / 2 + 6
            places = [(x - beside, y + 4), (x + beside, y + 4), (x, y - 9), (x, y + 18)]
            free = [
                (a, b)
                for a, b in places
                if a - width / 2 > self.left
                and all(abs(a - c) > width or abs(b - d) > 12 for c, d in taken)
            ]
            taken.append((free or places)[0])
            parts.append(svg_text(*taken[-1], note.text, "middle"))
        return parts

    def _legend_places(self) -> dict[int, tuple[int, int]]:
        """Where each named layer's key goes, in lines like words."""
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
        room = (self.right - self.left) / len(labels) + LETTER_WIDTH
        every = 1 + int(LETTER_WIDTH * max(map(len, labels)) / room)  # So that none overlap.
        for k, x in enumerate(self.x_axis.pixels(self.x_axis.ticks, self.left, self.right)):
            parts.append(f'<path d="M{x:.1f} {self.top}V{self.bottom}" stroke="#ddd"/>')
            if k % every == 0:
                parts.append(svg_text(x, self.bottom + 18, labels[k], "middle"))
        heights = self.y_axis.pixels(self.y_axis.ticks, self.bottom, self.top)
        for y, label in zip(heights, self.y_axis.labels):
            parts.append(f'<path d="M{self.left} {y:.1f}H{self.right}" stroke="#ddd"/>')
            parts.append(svg_text(self.left - 6, y + 4, label, "end"))
        return parts

    def _layer(self, layer: Layer, key_place: tuple[int, int] | None) -> list[str]:
        pixels = self._pixels(layer.x, layer.y)
        if layer.kind == "points":
            # Points that would hide one another are drawn once, which bounds the size of the file.
            total = sum(len(other.x) for other in self.layers if other.kind == "points")
            grain = 0.25 if total < 20_000 else 2
            cells = sorted({(round(x / grain), round(y / grain)) for x, y in pixels})
            shape, key = "".join(f"M{x * grain:g} {y * grain:g}h0" for x, y in cells), "m9 0h0"
            size = 7 if total < 500 else 3
            style = (
                f'stroke="{layer.colour}" stroke-width="{size}" stroke-linecap="round" opacity=".7"'
            )
        else:
            length = 2 if layer.kind == "dashes" else len(pixels)
            steps = [
                f"{'L' if k % length else 'M'}{x:.1f} {y:.1f}" for k, (x, y) in enumerate(pixels)
            ]
            shape, key = "".join(steps), "h18"
            style = f'stroke="{layer.colour}" stroke-width="2" fill="none"'
            if layer.kind == "band":
                key, style = "m0 -5h18v10h-18z", f'fill="{layer.colour}" opacity=".18"'
        if key_place is None:
            return [f'<path d="{shape}" {style}/>']
        x, y = key_place  # The path ends by drawing its own key.
        return [
            f'<path d="{shape}M{x} {y}{key}" {style}/>',
            svg_text(x + 24, y + 4, layer.name, "start"),
        ]

    def _pixels(self, xs: list[float], ys: list[float]) -> list[tuple[float, float]]:
        across = self.x_axis.pixels(xs, self.left, self.right)
        return list(zip(across, self.y_axis.pixels(ys, self.bottom, self.top)))


def figure(charts: list[Chart], description: str, title: str | None, caption: str = "") -> Svg:
    """Charts side by side, under a title and a caption if there are any."""
    width, parts, y = sum(chart.width for chart in charts), [], 6
    for line in wrap(printable(str(title or "")), width // 10):
        y += LINE_HEIGHT + 4
        parts.append(
            f'<g font-size="16" font-weight="bold">{svg_text(width / 2, y, line, "middle")}</g>'
        )
    for line in wrap(printable(caption), width // LETTER_WIDTH):
        y += LINE_HEIGHT
        parts.append(svg_text(width / 2, y, line, "middle"))
    x = 0
    for chart in charts:
        parts.append(f'<g transform="translate({x} {y})">\n{chart.drawn()}\n</g>')
        x += chart.width
    height = y + max(chart.bottom for chart in charts) + BELOW_PLOT
    return Svg(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12" role="img">\n'
        f"<title>{escape(printable(str(title or description)))}</title>\n"
        '<rect width="100%" height="100%" fill="white"/>\n' + "\n".join(parts) + "\n</svg>\n"
    )


def svg_text(x: float, y: float, text: str, anchor: str) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(printable(text))}</text>'

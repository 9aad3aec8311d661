"""Just enough SVG for a chart: axes with round ticks, points, a line, a band and a legend."""

from __future__ import annotations

from html import escape
from math import ceil, floor, isfinite, log10
from os import PathLike
from pathlib import Path

from ..stats.tables import printable

HEIGHT, TOP, BOTTOM = 400, 44, 344
BLUE, RED = "#1f5fa8", "#c8401e"


class Svg(str):
    """SVG text that shows itself in a notebook."""

    def save(self, path: str | PathLike[str]) -> None:
        Path(path).write_text(self, encoding="utf-8")

    def _repr_svg_(self) -> str:
        return str(self)


class Axis:
    """Maps values to pixels between two round ticks."""

    def __init__(self, values: list[float], start: float, end: float) -> None:
        low, high = min(values), max(values)
        if not isfinite(2 * (abs(low) + abs(high))):
            raise ValueError(f"values from {low:g} to {high:g} are too large to plot: rescale them")
        size = max(abs(low), abs(high))
        if high - low <= max(1e-14 * size, 1e-300):
            low, high = low - max(size / 10, 1), high + max(size / 10, 1)
        exponent = floor(log10((high - low) / 6))
        step = next(
            k * 10.0**exponent for k in (1, 2, 5, 10) if k * 10.0**exponent * 7 >= high - low
        )
        self.ticks = [k * step for k in range(floor(low / step), ceil(high / step) + 1)]
        whole = floor(log10(max(map(abs, self.ticks)))) + 1
        digits = max(whole - exponent, whole if whole <= 10 else 1)
        self.labels = [f"{tick:.{digits}g}" for tick in self.ticks]
        self.start, self.length = start, end - start

    def __call__(self, values: list[float]) -> list[float]:
        low, span = self.ticks[0], self.ticks[-1] - self.ticks[0]
        return [self.start + (value - low) / span * self.length for value in values]


def chart(
    width: int,
    titles: tuple[str, str],
    points: tuple[str, list[float], list[float]],
    line: tuple[str, list[float], list[float]],
    band: tuple[str, list[float], list[float]] | None = None,
) -> str:
    """points and line are a name, x and y; band is a name and the limits along the line."""
    limits = [value for value in band[1] + band[2] if isfinite(value)] if band else []
    y = Axis(points[2] + line[2] + limits, BOTTOM, TOP)
    left, right = 38 + 7 * max(map(len, y.labels)), width - 44
    x = Axis(points[1] + line[1], left, right)
    parts = []
    crowded = 8 * sum(map(len, x.labels)) > right - left
    for k, (at, label) in enumerate(zip(x(x.ticks), x.labels)):
        parts.append(f'<path d="M{at:.1f} {TOP}V{BOTTOM}" stroke="#ddd"/>')
        parts.append("" if crowded and k % 2 else _text(at, BOTTOM + 18, label, "middle"))
    for at, label in zip(y(y.ticks), y.labels):
        parts.append(f'<path d="M{left} {at:.1f}H{right}" stroke="#ddd"/>')
        parts.append(_text(left - 6, at + 4, label, "end"))
    parts.append(_text((left + right) / 2, HEIGHT - 14, titles[0], "middle"))
    parts.append(
        f'<g transform="rotate(-90)">{_text(-(TOP + BOTTOM) / 2, 18, titles[1], "middle")}</g>'
    )

    # Points that would hide one another are drawn once, which bounds the size of the file.
    grain = 0.25 if len(points[1]) < 20_000 else 2
    cells = {(round(a / grain), round(b / grain)) for a, b in zip(x(points[1]), y(points[2]))}
    dots = "".join(f"M{a * grain:g} {b * grain:g}h0" for a, b in sorted(cells))
    size = 7 if len(cells) < 500 else 3
    dotted = f'stroke="{BLUE}" stroke-width="{size}" stroke-linecap="round" opacity=".7"'
    solid = f'stroke="{RED}" stroke-width="2" fill="none"'
    curve = _path(x(line[1]), y(line[2]))
    layers = [(points[0], dots, "m9 0h0", dotted), (line[0], curve, "h18", solid)]
    if band and len(limits) == 2 * len(line[1]):
        outline = _path(x(line[1] + line[1][::-1]), y(band[1] + band[2][::-1]))
        layers.append((band[0], outline, "m0 -5h18v10h-18z", f'fill="{RED}" opacity=".18"'))
    for name, shape, key, style in layers:  # Each path ends by drawing its key in the legend.
        parts += [
            f'<path d="{shape}M{left} 22{key}" {style}/>',
            _text(left + 24, 26, name, "start"),
        ]
        left += 44 + 7 * len(name)
    return "\n".join(parts)


def figure(title: str, width: int, charts: list[str]) -> Svg:
    """Charts of one width, side by side."""
    total = width * len(charts)
    groups = [
        f'<g transform="translate({width * k})">\n{one}\n</g>' for k, one in enumerate(charts)
    ]
    return Svg(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{total}" height="{HEIGHT}" '
        f'viewBox="0 0 {total} {HEIGHT}" font-family="sans-serif" font-size="12" role="img">\n'
        f"<title>{escape(printable(title))}</title>\n"
        '<rect width="100%" height="100%" fill="white"/>\n' + "\n".join(groups) + "\n</svg>\n"
    )


def _path(xs: list[float], ys: list[float]) -> str:
    return "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in zip(xs, ys))


def _text(x: float, y: float, text: str, anchor: str) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(printable(text))}</text>'

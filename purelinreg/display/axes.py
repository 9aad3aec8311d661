"""The axes of a chart: where the ticks go, what they say, and which pixel a value has."""

from __future__ import annotations

from datetime import date, datetime, time, timedelta
from math import ceil, floor, isfinite, log10

MOST_TICKS = 7
MINUTES_IN_A_DAY = 1440


class Axis:
    """It runs from low to high, and has a label for each tick."""

    def __init__(self, low: float, high: float, ticks: list[float], labels: list[str]) -> None:
        self.low, self.high, self.ticks, self.labels = low, high, ticks, labels

    def pixels(self, values: list[float], start: float, end: float) -> list[float]:
        span = self.high - self.low
        return [start + (value - self.low) / span * (end - start) for value in values]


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
    """Group k stands at k."""
    return Axis(-0.5, len(names) - 0.5, list(range(len(names))), names)


def date_axis(days: list[float], day_zero: date) -> Axis:
    """Ticks fall on round minutes, hours, days, months or years, whichever suits the span."""
    low, high, midnight = min(days), max(days), datetime.combine(day_zero, time())
    if high - low > 100:
        moments, form = _month_starts(midnight + timedelta(low), midnight + timedelta(high))
        ticks = [(moment - midnight) / timedelta(1) for moment in moments]
    else:
        minutes = [
            1,
            5,
            15,
            30,
            60,
            180,
            360,
            720,
            *(MINUTES_IN_A_DAY * k for k in (1, 2, 7, 14, 28)),
        ]
        steps = [count / MINUTES_IN_A_DAY for count in minutes]
        step = next(step for step in steps if step * (MOST_TICKS - 2) >= high - low)
        ticks = _multiples(step, low, max(high, low + step))
        moments = [midnight + timedelta(minutes=round(tick * MINUTES_IN_A_DAY)) for tick in ticks]
        form = "%Y-%m-%d" if step >= 1 else "%m-%d %H:%M"
    return Axis(ticks[0], ticks[-1], ticks, [f"{moment:{form}}" for moment in moments])


def _month_starts(first: datetime, last: datetime) -> tuple[list[datetime], str]:
    """The ticks, and the format of their labels."""
    low, high = 12 * first.year + first.month - 1, 12 * last.year + last.month
    steps = [1, 2, 3, 6, *(12 * years for years in (1, 2, 5, 10, 20, 50, 100, 200, 500, 2000))]
    step = next(step for step in steps if step * MOST_TICKS >= high - low)
    months = [min(max(int(month), 12), 12 * 9999) for month in _multiples(step, low, high)]
    return [
        datetime(month // 12, month % 12 + 1, 1) for month in months
    ], "%Y" if step >= 12 else "%Y-%m"


def _multiples(step: float, low: float, high: float) -> list[float]:
    """From the last at or below low to the first at or above high."""
    return [k * step for k in range(floor(low / step), ceil(high / step) + 1)]

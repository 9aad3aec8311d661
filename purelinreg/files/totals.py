"""Rows of totals and averages, known by their arithmetic.

An honest row can equal a sum or a mean by luck, above all in a small file of short numbers. So
each match is given its chance of being a coincidence, and only a very unlikely row is refused.
A label such as "Total" proves nothing alone, but a row that has one needs only to match.
"""

from __future__ import annotations

from decimal import Decimal
from math import isclose, prod, sqrt
from typing import NamedTuple

from .blocks import Block
from .tally import EDGE, MANY, ColumnTally, Extent

_FEWEST = 3  # Rows that can have a total.
_AT_TOP = 3  # Rows that are checked there. A block of totals is longer at the bottom.
_UNLIKELY = 1e-4  # For the first and the last row.
_UNLIKELY_FURTHER_IN = 1e-5  # As for a total above an average, which is a rarer thing.
_LABELS = {"total", "totals", "grand total", "sum", "mean", "average", "avg"}


class EndRow(NamedTuple):
    line: int
    at_top: bool
    is_outermost: bool
    is_labelled: bool


class Match(NamedTuple):
    is_sum: bool  # Or else a mean.
    chance: float
    position: float  # How far the value is from the centre of the others, in their ranges.
    rows: int  # How many others there are.


def labelled_lines(block: Block) -> list[int]:
    """A label is used once, unlike a level of a factor, such as a rating of "Average"."""
    return [
        block.lines[cells.index(cell)]
        for cells in block.columns[:2]
        for cell in cells[:EDGE] + cells[-EDGE:]
        if cell.strip(" :").lower() in _LABELS and cells.count(cell) == 1
    ]


def suspects(tallies: list[ColumnTally], labelled: list[int]) -> list[EndRow]:
    """The rows near either end that these few columns give reason to check in every column."""
    lines = sorted({line for tally in tallies for line in tally.edges})
    bottom, top = lines[_FEWEST:][-EDGE:], lines[:-_FEWEST][:_AT_TOP]
    rows = [EndRow(line, False, line == lines[-1], line in labelled) for line in bottom]
    rows += [EndRow(line, True, line == lines[0], line in labelled) for line in top]
    return [row for row in rows if row.is_labelled or _is_telling(_matches(row, tallies))]


def _is_telling(matches: list[Match | None]) -> bool:
    telling = [match for match in matches if match and match.chance < 1]
    return bool(telling) and (all(matches) or any(match.is_sum for match in telling))


def is_totals(row: EndRow, tallies: list[ColumnTally]) -> bool:
    columns = _matches(row, tallies)
    matches = [match for match in columns if match]
    if 2 * len(matches) <= len(columns):  # A mean lies amid the data, so most columns must agree.
        matches = [match for match in matches if match.is_sum]
    if row.is_labelled:
        return bool(matches)
    return _joint_chance(matches) < (_UNLIKELY if row.is_outermost else _UNLIKELY_FURTHER_IN)


def _joint_chance(matches: list[Match]) -> float:
    """Columns in proportion, as in a calibration, share a position, and are one coincidence."""
    counted: list[Match] = []
    for match in sorted(matches, key=lambda match: match.chance):
        slack = 0.03 if match.rows < MANY else 1e-9  # As in 10, 20, 30, 40, 100, with some noise.
        if not any(isclose(match.position, other.position, rel_tol=slack) for other in counted):
            counted.append(match)
    return prod(match.chance for match in counted)


def _matches(row: EndRow, tallies: list[ColumnTally]) -> list[Match | None]:
    """For each column that has a number in this row."""
    matches = []
    for tally in tallies:
        if row.line in tally.edges:
            others = tally.below(row.line) if row.at_top else tally.above(row.line)
            matches.append(_match(tally.edges[row.line], others))
    return matches


def _match(value: float, others: Extent) -> Match | None:
    if others.size < _FEWEST:
        return None
    distance = abs(value - (others.low + others.high) / 2)
    position = round(distance / ((others.high - others.low) or 1), 9)
    if chance := _chance_as_sum(value, others):
        return Match(is_sum=True, chance=chance, position=position, rows=others.size)
    if chance := _chance_as_mean(value, others):
        return Match(is_sum=False, chance=chance, position=position, rows=others.size)
    return None


def _chance_as_sum(value: float, others: Extent) -> float | None:
    """None if it is not their sum."""
    if others.nonzero < _FEWEST:  # 1, 2, 3 is not a total, and neither is 0, 1, 2, 3.
        return None
    step, largest = _last_place(value), max(others.high, -others.low)
    error = abs(value - others.total)
    if others.nonzero >= MANY and abs(value - others.total / 2) <= step / 4:
        error = 0.0  # A grand total: under subtotals, every row has been counted twice.
    # Each of the others may have been rounded too, and their errors add up like a random walk.
    if error > step * (1 + sqrt(others.size)) / 2:
        return None
    if abs(abs(value) - 2 * largest) <= step:  # In 1, 2, 4, 8, each is about the sum so far.
        return 1.0
    chance = _chance(error, step, max(others.high, value) - min(others.low, value))
    if abs(value) > 2 * largest:  # Even in skewed data, few values dwarf all the rest.
        chance *= (2 * largest / abs(value)) ** 4
    return chance


def _chance_as_mean(value: float, others: Extent) -> float | None:
    """None if it is not their mean."""
    step = _last_place(value)
    error = abs(value - others.total / others.size)
    if error > step * (1 + 1 / sqrt(others.size)) / 2:
        return None
    is_centre = abs(value - (others.low + others.high) / 2) <= step / 4  # Of a symmetric design.
    if is_centre or not others.low < value < others.high:
        return 1.0
    return _chance(error, step, others.high - others.low)


def _chance(error: float, step: float, spread: float) -> float:
    """Of coming this close from anywhere in the spread. On a coarse scale it proves nothing."""
    width = max(step, 2 * error)
    return width / spread if 5 * width < spread else 1.0


def _last_place(value: float) -> float:
    """The worth of the last digit shown, or of the twelfth, since our own sums are rounded.

    >>> _last_place(2.75), _last_place(300.0)
    (0.01, 1.0)
    """
    exponent = 0 if value == int(value) else int(Decimal(repr(value)).as_tuple().exponent)
    return max(10.0**exponent, abs(value) * 1e-12)

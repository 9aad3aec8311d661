"""Numbers that are not data: rows of totals or averages, and codes for a missing value."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from decimal import Decimal
from math import isclose
from typing import Any

from .csv_text import Block, Row, option
from .source import has_gaps
from .spelling import parse_number, plain_numbers

_TOTAL_LABELS = {"total", "totals", "grand total", "subtotal", "sum", "σ"}
_MEAN_LABELS = {"mean", "average", "avg"}
# These may follow a total. Alone they prove nothing: Max is a name, and N is north.
_OTHER_LABELS = {"median", "min", "max", "minimum", "maximum", "sd", "std", "stdev", "n", "count"}
_NINES = re.compile(r"-?99+(?:\.9+|\.0)?")


def refuse_totals(
    head: list[Row], tail: list[Row], blocks: Callable[[], Iterable[Block]], mark: str, title: str
) -> None:
    """head and tail are the rows at either end. blocks is read only if they raise a suspicion."""
    first = next((row for row in head if _numbers_in(row.cells, mark)), None)
    if first is None:
        return
    last_rows: list[Row] = []
    for row in reversed(tail):
        if _numbers_in(row.cells, mark):
            last_rows.insert(0, row)
            if not _labels(row) & (_TOTAL_LABELS | _MEAN_LABELS | _OTHER_LABELS):
                break

    for row in [first, *last_rows]:
        lines = range(row.line + 1, tail[-1].line + 1) if row is first else range(row.line)
        others = [other for other in head + tail if other.line in lines]
        # Average is a level, as of a rating, if another row has it too.
        means = _labels(row) & _MEAN_LABELS
        is_level = any(means & _labels(other) for other in head + tail if other.line != row.line)
        if _labels(row) & _TOTAL_LABELS or (means and not is_level):
            finding = "is labelled as a total or an average"
        elif _sums_up(row, others, lines, blocks, mark):
            finding = "matches the totals or averages of the other rows"
        else:
            continue
        remedy = "" if row is first else f", or end the data with --last {row.line - 1}"
        raise ValueError(
            f"{title} line {row.line} {finding}: delete it{remedy}; "
            f"if it is data, give the last line as {option('last', 'LINE')}"
        )


def _labels(row: Row) -> set[str]:
    return {cell.strip(" :*.").lower() for cell in row.cells[:2]}


def _sums_up(
    row: Row, nearby: list[Row], lines: range, blocks: Callable[[], Iterable[Block]], mark: str
) -> bool:
    """Whether it is the sum or mean of these lines in two of its columns, and a third of them."""
    candidates = {
        j: _Candidate(numbers[0])
        for j, cell in enumerate(row.cells)
        if (numbers := _numbers_in([cell], mark))
    }
    needed = max(2, len(candidates) / 3)
    standing_out = {}
    for j, candidate in candidates.items():
        numbers = _numbers_in([other.cells[j] for other in nearby], mark)
        if candidate.is_well_above(numbers) or candidate.has_more_decimals(numbers):
            standing_out[j] = candidate
    if len(standing_out) < needed:
        return False
    for block in blocks():
        for j, candidate in standing_out.items():
            cells = [cell for line, cell in zip(block.lines, block.columns[j]) if line in lines]
            candidate.add(_numbers_in(cells, mark))
    return sum(candidate.is_sum_or_mean() for candidate in standing_out.values()) >= needed


class _Candidate:
    """A number that may be the sum or the mean of the others in its column.

    Small or coarse numbers often match by luck. So a sum must also be well above the others, and
    a mean must have more decimals than any of them.
    """

    def __init__(self, value: float) -> None:
        self.value = value
        self.decimals = 0 if value == int(value) else -int(Decimal(repr(value)).as_tuple().exponent)
        self.count, self.total = 0, 0.0
        self.may_be_sum = self.may_be_mean = True

    def is_well_above(self, others: list[float]) -> bool:
        return all(abs(self.value) > 2 * abs(other) for other in others)

    def has_more_decimals(self, others: list[float]) -> bool:
        return self.decimals > 0 and all(round(x, self.decimals - 1) == x for x in others)

    def add(self, others: list[float]) -> None:
        self.count += len(others)
        self.total = sum(others, self.total)
        self.may_be_sum = self.may_be_sum and self.is_well_above(others)
        self.may_be_mean = self.may_be_mean and self.has_more_decimals(others)

    def is_sum_or_mean(self) -> bool:
        if self.count < 3:
            return False
        rounding = 0.501 * 10.0**-self.decimals
        if self.may_be_mean and isclose(self.value, self.total / self.count, abs_tol=rounding):
            return True
        # The others may each have been rounded after they were added.
        slack = min(self.count * rounding, 0.02 * abs(self.value))
        return self.may_be_sum and isclose(self.value, self.total, abs_tol=slack)


def _numbers_in(cells: list[str], mark: str) -> list[float]:
    """Other cells are passed over, since these columns may be of any kind."""
    values = plain_numbers(cells, mark)
    if values is not None:
        return values
    numbers = filter(None, map(parse_number, map(str.strip, cells)))
    return [number.values[mark] for number in numbers if mark in number.values]


class CodeFinder:
    """Sets aside a column's suspect values as they go by, and counts the rest.

    The suspects are the extremes that are all nines, and the lowest value if it is -9 or less.
    """

    def __init__(self) -> None:
        self.nines: dict[float, int] = {}  # With the line of each.
        self.lowest, self.lowest_line = -9.0, 0
        self.counts: Counter[float] = Counter()  # Of the values that are not nines.

    def add(self, lines: list[int], cells: list[Any]) -> None:
        values = [cell for cell in cells if cell is not None] if has_gaps(cells) else cells
        while values:
            low, high = min(values), max(values)
            suspect = high if _NINES.fullmatch(repr(high)) else low
            if _NINES.fullmatch(repr(suspect)):
                self.nines.setdefault(suspect, lines[cells.index(suspect)])
            elif low <= self.lowest:
                if low not in self.counts:
                    self.lowest, self.lowest_line = low, lines[cells.index(low)]
                self.counts[low] += values.count(low)
            else:
                # Only the number and range of the rest matter, so two of them stand for them all.
                self.counts[low] += 1
                self.counts[high] += len(values) - 1
                return
            values = [value for value in values if value != suspect]

    def codes(self) -> dict[float, int]:
        """Each with the line where it first stands."""
        found, rest = {}, self.counts.copy()
        if rest.pop(self.lowest, 0) > 1 and _is_far_below(self.lowest, rest):
            found[self.lowest] = self.lowest_line
        else:
            rest = self.counts
        return found | {code: line for code, line in self.nines.items() if _is_code(code, rest)}


def _is_far_below(value: float, others: Counter[float]) -> bool:
    """The others must vary, or this is one of two levels, as in a design of -10 and 10."""
    if sum(others.values()) < 5:
        return False
    low, high = min(others), max(others)
    return high > low and value < 2 * low and low - value > 2 * (high - low)


def _is_code(nines: float, others: Counter[float]) -> bool:
    """Whether it is too far from the other values to be one of them."""
    count = sum(others.values())
    if count < 3:
        return False
    low, high = min(others), max(others)
    if nines < 0:
        is_only_negative = low >= 0 and (nines < -100 or count >= 10)
        return is_only_negative or (nines < 2 * low and low - nines > high - low)
    # Honest data often have a long tail on this side, and 99 and 99.99 are everyday prices.
    is_far_above = nines > 2 * high and nines - high > 5 * (high - low)
    if nines < 100:
        return is_far_above and count >= 10 and nines > 8 * high
    return is_far_above and (count >= 5 or nines > 1000)

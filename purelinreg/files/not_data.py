"""Numbers that are not data: codes for a missing value, and rows of totals or averages.

A file cannot always show whether -200 is a reading or a code. So two independent signs are grounds
to refuse, and one is grounds to warn.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from itertools import islice, product
from math import inf, isclose
from typing import Any, NamedTuple

from .csv_text import Block, Row
from .spelling import parse_number, plain_numbers

_MAX_CODES = 3  # At each end of a column.
_VARIED = 5  # A column with this many distinct values is taken for measurements, not set levels.
_NINES = re.compile(r"-?99+(?:\.9+|\.0)?")

_CLOSING_ROWS = 5
_LABEL_COLUMNS = 3
_MAX_LABELS = 1000  # The most labels that are remembered, so that memory stays bounded.
_TOTAL_WORDS, _MEAN_WORDS = ("total", "subtotal", "sum", "σ"), ("mean", "average", "avg")
_TOTAL_LABEL = re.compile(rf"\b(?:{'|'.join(_TOTAL_WORDS)})s?\b", re.IGNORECASE)
_MEAN_LABEL = re.compile(rf"\b(?:{'|'.join(_MEAN_WORDS)})s?\b", re.IGNORECASE)
_LABEL_WORD = re.compile(f"{_TOTAL_LABEL.pattern}|{_MEAN_LABEL.pattern}", re.IGNORECASE)
_BARE_LABEL = re.compile(rf"\W*(?:grand |overall )?(?:{_LABEL_WORD.pattern})\W*", re.IGNORECASE)


# Codes.


class Codes(NamedTuple):
    values: list[float]
    is_refusal: bool  # True for two signs of a code, which is an error. One sign is a warning.


class CodeFinder:
    """Finds missing-value codes, such as -999, among a column's lowest and highest values."""

    def __init__(self) -> None:
        self.counts: Counter[float] = Counter()  # Counts are exact up to 3, which is enough.
        self.kept = _MAX_CODES + _VARIED  # The distinct values to keep at each end of the range.
        self.low, self.high = inf, -inf  # Values between these are too central to be codes.

    def add(self, cells: list[Any]) -> None:
        low, high = self.low, self.high
        outer = [cell for cell in cells if cell is not None and (cell <= low or cell >= high)]
        if {value for value, count in self.counts.items() if count >= 3}.issuperset(outer):
            return
        outer.sort()
        start, stop = 0, len(outer)
        for _ in range(self.kept):
            if start < stop:
                start, before = bisect_right(outer, outer[start]), start
                self.counts[outer[before]] += start - before
            if start < stop:
                stop, before = bisect_left(outer, outer[stop - 1]), stop
                self.counts[outer[stop]] += before - stop
        distinct = sorted(self.counts)
        for value in distinct[self.kept : -self.kept]:
            del self.counts[value]
        if len(distinct) >= 2 * _MAX_CODES + _VARIED:
            self.low, self.high = distinct[_MAX_CODES], distinct[-_MAX_CODES - 1]

    def finding(self) -> Codes | None:
        """The suspected codes, or None. Extremes are tested in groups, as one can mask another."""
        values, warning = sorted(self.counts), None
        for below, above in sorted(product(range(_MAX_CODES + 1), repeat=2), key=sum):
            stop = max(len(values) - above, 0)
            ends, rest = [values[:below], values[stop:]], values[below:stop]
            rows_left = sum(self.counts[value] for value in rest)
            if rows_left < 3 or not all(_stand_apart(end, rest) for end in ends if end):
                continue
            apart = ends[0] + ends[1]
            if codes := [value for value in apart if self._is_surely_code(value, rest)]:
                return Codes(_near_to(codes, apart), is_refusal=True)
            codes = [value for value in apart if self.counts[value] > 1 or _is_nines(value)]
            if codes and len(rest) >= _VARIED and not warning:
                warning = Codes(_near_to(codes, apart), is_refusal=False)
        return warning

    def _is_surely_code(self, value: float, rest: list[float]) -> bool:
        """Whether an outlier shows a second sign of being a code, such as being all nines."""
        low, high, is_repeated = rest[0], rest[-1], self.counts[value] > 1
        if value <= -9 and value < 2 * low:
            return _is_nines(value) or (is_repeated and (value == -9 or len(rest) >= _VARIED))
        # Above the rest, more evidence is needed: long right tails and prices of 99 are common.
        is_far_above = value > 2 * high and value - high > 5 * (high - low) > 0
        are_prices = all(str(other).endswith("9") for other in rest)
        return _is_nines(value) and is_far_above and (is_repeated or value > 100) and not are_prices


def _stand_apart(end: list[float], rest: list[float]) -> bool:
    """Whether the values at one end of a column are far from the rest. Both lists are sorted."""
    low, high = rest[0], rest[-1]
    if end[0] > high:
        return end[0] - high > 2 * (high - low)
    are_only_negatives = end[-1] <= -9 and low >= 0 and (len(end) == 1 or len(rest) >= _VARIED)
    ranges_away = 1 if _is_nines(end[-1]) else 2  # So that -99.9 is found among -20 to 35.
    return are_only_negatives or low - end[-1] > ranges_away * (high - low)


def _is_nines(value: float) -> bool:
    return _NINES.fullmatch(repr(value)) is not None


def _near_to(codes: list[float], values: list[float]) -> list[float]:
    """The values within 15% of a code, as 998 is of 999. Other outliers may be real data."""
    return [value for value in values if any(isclose(value, c, rel_tol=0.15) for c in codes)]


# Totals and averages.


class TotalRow(NamedTuple):
    line: int
    label: str
    is_refusal: bool
    first_closing_line: int  # The first line after the data. A row such as Min may precede Mean.
    from_end: int  # The number of rows from that line on, or 0 if it is not near the end.


class _ColumnStats(NamedTuple):
    """Running statistics of one column, over the rows that a suspected total would cover."""

    rows: int = 0
    total: float = 0.0
    low: float = inf
    high: float = -inf
    decimals: int = 0  # The most that any of them has.

    def including(self, values: list[float]) -> _ColumnStats:
        decimals = self.decimals
        for value in values:
            if round(value, decimals) != value:
                decimals = _decimals_in(value)
        low, high = min([self.low, *values]), max([self.high, *values])
        return _ColumnStats(self.rows + len(values), sum(values, self.total), low, high, decimals)

    def are_dwarfed_by(self, value: float) -> bool:
        return self.rows >= 3 and abs(value) > 2 * max(self.high, -self.low)

    def add_up_to(self, value: float) -> bool:
        """Whether value is the numbers' total, allowing for each to have been rounded."""
        slack = min(self.rows * _rounding_in(value), 0.02 * abs(value))
        is_trivial = self.rows < 2 or self.low <= value <= self.high
        return not is_trivial and isclose(value, self.total, abs_tol=slack)

    def average_to(self, value: float) -> bool:
        """Whether value is the numbers' mean, to enough digits that a chance match is unlikely."""
        rounding = _rounding_in(value)
        is_fine_enough = self.rows >= 3 and 10 * rounding < self.high - self.low
        return is_fine_enough and isclose(value, self.total / self.rows, abs_tol=rounding)


class TotalFinder:
    """Finds a row of totals or averages. Give each block to add(), and then call finding().

    head is the opening rows. blocks reads the file again, to check a row that looks unlike them.
    mark is the decimal mark. Labels such as Total are not sought in value_columns.
    """

    def __init__(
        self,
        head: list[Row],
        blocks: Callable[[], Iterable[Block]],
        mark: str,
        value_columns: list[int],
    ) -> None:
        self.head, self.blocks, self.mark, self.value_columns = head, blocks, mark, value_columns
        self.label_counts: Counter[str] = Counter()
        self.labelled: list[Row] = []  # The first row with each label, such as "North total".
        self.last_blocks: deque[Block] = deque(maxlen=2)  # Two, since the last may be very short.

    def add(self, block: Block) -> None:
        self.last_blocks.append(block.part(slice(-100, None)))
        for j, cells in enumerate(block.columns[:_LABEL_COLUMNS]):
            if j in self.value_columns:
                continue
            text = "".join(cells).lower()
            # A search for one letter is much faster, and rules out a column of numbers.
            if any(word[0] in text and word in text for word in _TOTAL_WORDS + _MEAN_WORDS):
                for cell in filter(_LABEL_WORD.search, dict.fromkeys(cells)):
                    self._count_label(cell, cells, block)

    def _count_label(self, cell: str, cells: list[str], block: Block) -> None:
        label = cell.strip()
        if label not in self.label_counts and len(self.labelled) < _MAX_LABELS:
            i = cells.index(cell)
            self.labelled += block.part(slice(i, i + 1)).rows()
            self.label_counts[label] = cells.count(cell)
        elif self.label_counts[label] == 1:  # It matters only whether a label is repeated.
            self.label_counts[label] = 2

    def finding(self) -> TotalRow | None:
        """A row that totals the rows above it (or below, for the first row), or else None."""
        first = next(filter(self._numbers_of, self.head), None)
        if first is None:
            return None
        tail = [row for block in self.last_blocks for row in block.rows()]
        closing = list(islice(filter(self._numbers_of, reversed(tail)), _CLOSING_ROWS))
        below = [row for row in self.head if row.line > first.line]
        opening = [
            _ColumnStats().including(_numbers_in([row.cells[j] for row in below], self.mark))
            for j in range(len(first.cells))
        ]

        def found(row: Row, start: Row, is_refusal: bool) -> TotalRow:
            from_end = len(tail) - tail.index(start) if start in closing and start != first else 0
            return TotalRow(row.line, _label_of(row), is_refusal, start.line, from_end)

        if self._stands_out(first, opening):
            _, others = next(self._others_above([tail[-1].line + 1], skipped=first.line))
            if self._sums_up(first, others, below, is_at_an_end=True):
                return found(first, first, is_refusal=True)

        rows = {row.line: row for row in self.labelled + closing}
        suspects = [row for row in rows.values() if row in below or self._stands_out(row, opening)]
        last_suspect = max((row.line for row in suspects if row != first), default=0)
        ends_of_data: list[tuple[Row, list[_ColumnStats]]] = []
        for line, others in self._others_above(sorted(k for k in rows if k <= last_suspect)):
            row, above = rows[line], [other for other in self.head if other.line < line]
            if self._sums_up(row, others, above, is_at_an_end=row in closing):
                return found(row, row, is_refusal=True)
            for start, data in reversed(ends_of_data):
                if self._matches_its_label(row, data):
                    return found(row, start, is_refusal=True)
            if row in closing:
                ends_of_data.append((row, others))

        for row in [first, *reversed(closing)]:
            if _BARE_LABEL.fullmatch(self._unique_label(row)):
                return found(row, row, is_refusal=False)
        return None

    def _stands_out(self, row: Row, opening: list[_ColumnStats]) -> bool:
        """Whether a row's label, size or decimals make it worth reading the file again to test."""
        numbers = self._numbers_of(row)
        large = {j for j, value in numbers.items() if opening[j].are_dwarfed_by(value)}
        fine = {j for j, value in numbers.items() if _decimals_in(value) > opening[j].decimals}
        label = self._unique_label(row)
        if _MEAN_LABEL.search(label) or _BARE_LABEL.fullmatch(label) or (large and _label_of(row)):
            return True
        return len(large | fine) >= _columns_needed(numbers)

    def _sums_up(
        self, row: Row, others: list[_ColumnStats], nearby: list[Row], is_at_an_end: bool
    ) -> bool:
        """Whether there are two signs that the row holds the totals or averages of the others."""
        numbers = self._numbers_of(row)
        large = [j for j, value in numbers.items() if others[j].are_dwarfed_by(value)]
        sums = [j for j in large if others[j].add_up_to(numbers[j])]
        if sums and _TOTAL_LABEL.search(_label_of(row)):
            return True
        if large and _TOTAL_LABEL.search(self._unique_label(row)):
            return True
        if self._matches_its_label(row, others):
            return True
        # With no label to go by, a mean counts only if it has more decimals than the data.
        means = [
            j
            for j, value in numbers.items()
            if _decimals_in(value) > others[j].decimals and others[j].average_to(value)
        ]
        if len(nearby) < 8 and self._are_proportional(sums, row, nearby):
            sums = sums[:1]  # Proportional columns, as in a calibration, count as one match.
        return is_at_an_end and len(sums + means) >= _columns_needed(numbers)

    def _matches_its_label(self, row: Row, others: list[_ColumnStats]) -> bool:
        """Whether the row has a unique label such as Total or Mean, and enough columns agree."""
        label, numbers = self._unique_label(row), self._numbers_of(row)
        matches = 0
        for j, value in numbers.items():
            if others[j].low == others[j].high == value:  # A constant column is no evidence.
                continue
            if _TOTAL_LABEL.search(label):  # Subtotals among the rows double their sum.
                matches += others[j].add_up_to(value) or others[j].add_up_to(2 * value)
            else:
                matches += others[j].average_to(value)
        needed = 1 if len(numbers) == 1 else _columns_needed(numbers)
        return bool(label) and matches >= needed

    def _are_proportional(self, columns: list[int], total: Row, rows: list[Row]) -> bool:
        """Whether each row has nearly the same share of the total in all of these columns."""
        totals = self._numbers_of(total)
        for numbers in map(self._numbers_of, rows):
            shares = [numbers[j] / totals[j] for j in columns if j in numbers]
            if shares and not isclose(min(shares), max(shares), rel_tol=0.04, abs_tol=0.002):
                return False
        return True

    def _others_above(
        self, lines: list[int], skipped: int = 0
    ) -> Iterator[tuple[int, list[_ColumnStats]]]:
        """For each of these ascending lines, yield it and each column's statistics above it.

        Rows up to and including the line skipped are left out.
        """
        waiting, others = deque(lines), [_ColumnStats()] * len(self.head[0].cells)
        for block in self.blocks() if waiting else ():
            start = bisect_right(block.lines, skipped)
            while waiting:
                stop = bisect_left(block.lines, waiting[0])
                numbers = [_numbers_in(cells[start:stop], self.mark) for cells in block.columns]
                others, start = list(map(_ColumnStats.including, others, numbers)), stop
                if stop == len(block.lines):
                    break
                yield waiting.popleft(), others
            if not waiting:
                return
        yield from ((line, others) for line in waiting)

    def _unique_label(self, row: Row) -> str:
        """The row's label, or "" if it repeats: then it is a category, such as Total in surgery."""
        label = _label_of(row)
        return label if self.label_counts[label] == 1 else ""

    def _numbers_of(self, row: Row) -> dict[int, float]:
        """The numbers in the row, by column index."""
        cells = enumerate(row.cells)
        return {j: value for j, cell in cells for value in _numbers_in([cell], self.mark)}


def _columns_needed(numbers: dict[int, float]) -> float:
    """How many of a row's numbers must match: a third, and at least two, to rule out chance."""
    return max(2, len(numbers) / 3)


def _label_of(row: Row) -> str:
    """The first of the row's leading cells that has a word such as total or mean, or else ""."""
    return next(filter(_LABEL_WORD.search, row.cells[:_LABEL_COLUMNS]), "").strip()


def _numbers_in(cells: list[str], mark: str) -> list[float]:
    """The numbers among these cells. Cells that are not numbers are skipped."""
    values = plain_numbers(cells, mark)
    if values is not None:
        return values
    numbers = filter(None, map(parse_number, map(str.strip, cells)))
    return [number.values[mark] for number in numbers if mark in number.values]


def _decimals_in(value: float) -> int:
    return 0 if value == int(value) else -int(Decimal(repr(value)).as_tuple().exponent)


def _rounding_in(value: float) -> float:
    """The most that rounding can have changed value: just over half a unit of its last digit."""
    return 0.501 * 10.0 ** -_decimals_in(value)

"""Named columns that are already in memory, as a source for a formula."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from math import inf
from os import PathLike
from typing import Any

from ..data.cells import (
    as_number,
    has_finite_sum,
    in_microseconds,
    is_finer_than_microseconds,
    is_missing,
    shown,
    unwrap,
)
from ..data.expression import Expression
from ..data.inputs import (
    as_list,
    as_table,
    check_rows,
    column_keys,
    declared_levels,
    declared_type,
    float_bits,
    holds_float32,
)
from ..files.source import Chunk, Source, Wanted
from ..files.spelling import THREE_FIELDS, UNITS_PER_DAY
from .evaluate import level_name


def as_source(data: object) -> Source:
    return data if isinstance(data, Source) else InMemory(data)


class InMemory(Source):
    """A mapping of columns, a list of dicts or a data frame."""

    def __init__(self, data: object) -> None:
        if isinstance(data, (str, PathLike)):
            raise ValueError(f"data is {shown(data)}: for a file, give read_csv(path)")
        self.table, self.declared = as_table(data, "data"), {}
        if isinstance(self.table, list):
            raise ValueError(f"data is {shown(self.table)}: give named columns, or a list of dicts")
        self.keys, self.has_float32 = column_keys(self.table), holds_float32(self.table)
        self.names = [str(key) for key in self.keys]
        self.kind_of: dict[str, str] = {}
        self.values_of: dict[str, list[object]] = {}
        self.bits_of: dict[str, int] = {}
        self.in_seconds: set[str] = set()  # The columns of durations and of times of day.

    def kinds(self, wanted: Wanted) -> dict[str, str]:
        for name, way in wanted.items():
            if name not in self.kind_of:
                any_cell = bool(way)
                kind, values = self._checked(name, self._cells(name), any_cell)
                if kind == "text" and not any_cell and name not in self.declared:
                    self._refuse_disguised(name, values)
                if kind == "duration":
                    kind = "number"
                    self.in_seconds.add(name)
                self.kind_of[name], self.values_of[name] = kind, values
        return {name: self.kind_of[name] for name in wanted}

    def chunks(self, wanted: Wanted) -> Iterator[Chunk]:
        self.kinds(wanted)
        columns = {name: self.values_of[name] for name in wanted}
        first = next(iter(columns or self.names))
        rows = len(columns[first] if columns else self._cells(first))
        for name, column in columns.items():
            check_rows(len(column), f"data column {name!r}", rows, f"column {first!r}")
        yield list(range(rows)), columns

    def notes(self, names: list[str]) -> list[str]:
        return [f"{name} is in seconds." for name in names if name in self.in_seconds]

    def units_per_day(self, name: str) -> int | None:
        return UNITS_PER_DAY[THREE_FIELDS] if name in self.in_seconds else None

    def float_bits(self, name: str) -> int:
        return self.bits_of.get(name, 64)

    def conventions(self, names: list[str]) -> dict[str, Any]:
        """Record that these durations are in seconds, so that a later file may give h:mm:ss."""
        signs = {name: THREE_FIELDS for name in names if name in self.in_seconds}
        return {"signs": signs} if signs else {}

    def _cells(self, name: str) -> list[object]:
        column = self.table[self.keys[self.find(name)]]
        _refuse_nanoseconds(name, column)
        if levels := declared_levels(column):
            self.declared[name] = list(dict.fromkeys(map(level_name, levels)))
            cells = unwrap(column)
            level_of = {cell: level_name(cell) for cell in set(cells) if not is_missing(cell)}
            return list(map(level_of.get, cells))
        cells = as_list(column, f"data column {name!r}")
        first = next((cell for cell in cells if cell is not None), None)  # It may be from numpy.
        self.bits_of[name] = float_bits(declared_type(column) or declared_type(first))
        return cells

    def _checked(self, name: str, cells: list[object], any_cell: bool) -> tuple[str, list[object]]:
        """The column's kind, and its values with None for those that are missing."""
        # Plain columns are judged whole, which makes a long fit several times as fast.
        types = set(map(type, cells)) - {type(None)}
        if types in ({str}, {bool}):
            return "text", cells
        if types and types <= {date, datetime}:
            return "date", cells
        if types <= {int, float} and has_finite_sum(cells):
            return "number", cells
        if types <= {int, float} and inf not in cells and -inf not in cells:
            return "number", [cell if cell == cell else None for cell in cells]  # nan ≠ nan
        values: list[object] = []
        rows_of: dict[str, list[int]] = {"text": [], "date": [], "duration": [], "number": []}
        for row, cell in enumerate(cells):
            if is_finer_than_microseconds(cell):
                _refuse_nanoseconds(name, cell)
            cell = unwrap(cell)
            if is_missing(cell):
                cell = None
            elif isinstance(cell, (str, bool)):
                rows_of["text"].append(row)
            elif isinstance(cell, date):
                rows_of["date"].append(row)
            elif isinstance(cell, (time, timedelta)):
                rows_of["duration"].append(row)
                cell = _seconds(cell)
            else:
                rows_of["number"].append(row)
                try:
                    cell = as_number(cell)
                except ValueError as remedy:
                    raise self.fault(row, name, cell, str(remedy)) from None
            values.append(cell)
        kinds = [kind for kind, rows in rows_of.items() if rows] or ["number"]
        if len(kinds) == 1:
            return kinds[0], values
        if any_cell:
            return "text", values
        rarest, *_, commonest = sorted(kinds, key=lambda kind: len(rows_of[kind]))
        row = rows_of[rarest][0]
        raise self.fault(row, name, cells[row], f"make it a {commonest} like the rest")

    def _refuse_disguised(self, name: str, cells: list[object]) -> None:
        """Refuse a column in which nine in ten of the distinct strings spell a number or a date."""
        distinct = [cell for cell in dict.fromkeys(cells) if isinstance(cell, str)]
        strings = [cell for cell in distinct if cell.strip().lower() not in _WORDS_FOR_NO_VALUE]
        disguised = [cell for cell in strings if _DISGUISED_PATTERN.fullmatch(cell.strip())]
        if disguised and len(disguised) >= 0.9 * len(strings):
            factor = Expression("factor", (Expression("column", text=name),))
            remedy = (
                "these are numbers or dates held as text, so convert them (read_csv does); "
                f"if they are labels, write {factor.label}"
            )
            raise self.fault(cells.index(disguised[0]), name, disguised[0], remedy)


def _seconds(cell: time | timedelta) -> float:
    """The length of a duration, or the time since midnight. A time with a zone is taken to UTC."""
    if isinstance(cell, time):
        on_clock = datetime.combine(date.min, cell, tzinfo=None) - datetime.min
        cell = on_clock - (cell.utcoffset() or timedelta())
    return cell / timedelta(seconds=1)


def _refuse_nanoseconds(name: str, times: Any) -> None:
    """Refuse times finer than a microsecond, which conversion to Python's types would truncate.

    pandas has times of its own that keep every digit, and Arrow's timestamps become those.
    """
    type_name = declared_type(times)
    if is_finer_than_microseconds(times):
        would_be_cut = (times > in_microseconds(times)).any()
    elif type_name == "Time" or "time_unit='ns'" in type_name:  # These are from polars.
        would_be_cut = (times.to_physical() % 1000 != 0).any()
    elif type_name == "time64[ns]":  # This is Arrow's time of day.
        would_be_cut = any(count % 1000 for count in unwrap(times.cast("int64")) if count)
    else:
        return
    if would_be_cut:
        raise ValueError(
            f"data column {name!r} has times finer than a microsecond, and those digits would be "
            "lost: cast it to int64 to fit the count itself"
        )


_MONTH_PATTERN = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_DISGUISED_PATTERN = re.compile(
    r"[-+]?[$€£]?(?:\d[\d.,' ]*|[.,]\d+)(?:e[-+]?\d+)?%?"  # 1,234.5
    r"|\d{1,4}[-/.]\d\d?[-/.]\d{1,4}(?:[T ,].*)?"  # 2026-01-31, perhaps with a time
    r"|\d{4}-(?:0[1-9]|1[0-2])"  # 2026-01
    rf"|\d\d?[-/ ]{_MONTH_PATTERN}[-/ ]\d\d.*"  # 31 Jan 2026
    rf"|{_MONTH_PATTERN} (?:\d\d?,? )?\d{{4}}.*",  # Jan 31, 2026
    re.IGNORECASE,
)
_WORDS_FOR_NO_VALUE = {"", "na", "n/a", "#n/a", "nan", "null", "none", "?", "-", "."}

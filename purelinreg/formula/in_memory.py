"""Named columns that are already in Python, as a source for a formula."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date
from math import isfinite
from os import PathLike
from typing import Any

from ..arithmetic.compat import ratio
from ..data.cells import as_list, as_number, shown, unwrap
from ..data.inputs import as_table, check_rows, column_keys
from ..data.labels import is_missing
from ..data.source import Chunk, Source, Wanted


class InMemory(Source):
    """A mapping of columns, a list of dicts or a data frame."""

    def __init__(self, data: Any) -> None:
        if isinstance(data, (str, PathLike)):
            raise ValueError(f"data is {shown(data)}: for a file, give read_csv(path)")
        self.table, self.declared = as_table(data, "data"), {}
        if isinstance(self.table, list):
            raise ValueError(f"data is {shown(self.table)}: give named columns, or a list of dicts")
        self.keys = column_keys(self.table)
        self.names = [str(key) for key in self.keys]
        self.read: dict[str, tuple[str, list[Any]]] = {}

    def kinds(self, wanted: Wanted) -> dict[str, str]:
        for name, labels in wanted.items():
            if name not in self.read:
                self.read[name] = self._checked(name, self._cells(name), labels)
        return {name: self.read[name][0] for name in wanted}

    def chunks(self, wanted: Wanted) -> Iterator[Chunk]:
        self.kinds(wanted)
        columns = {name: self.read[name][1] for name in wanted}
        first = next(iter(columns or self.names))
        rows = len(columns[first] if columns else self._cells(first))
        for name, column in columns.items():
            check_rows(len(column), f"data column {name!r}", rows, f"column {first!r}")
        yield list(range(rows)), columns

    def _cells(self, name: str) -> list[Any]:
        column = self.table[self.keys[self.find(name)]]
        if str(getattr(column, "dtype", "")).startswith(("category", "Enum")):
            self.declared[name] = list(map(level_name, unwrap(column.dtype.categories)))
            return [None if is_missing(cell) else level_name(cell) for cell in unwrap(column)]
        return as_list(column, f"data column {name!r}")

    def _checked(self, name: str, cells: list[Any], labels: str) -> tuple[str, list[Any]]:
        types = set(map(type, cells))
        if types == {str}:
            return "text", cells
        if types == {int} or (types == {float} and isfinite(sum(cells))):
            return "number", cells
        values: list[Any] = []
        rows: dict[str, list[int]] = {}
        for row, cell in enumerate(map(unwrap, cells)):
            if is_missing(cell):
                values.append(None)
                continue
            kind = (
                "text"
                if isinstance(cell, (str, bool))
                else "date"
                if isinstance(cell, date)
                else "number"
            )
            rows.setdefault(kind, []).append(row)
            try:
                values.append(as_number(cell) if kind == "number" else cell)
            except ValueError as remedy:
                raise self.fault(row, name, cell, str(remedy)) from None
        kinds = sorted(rows, key=lambda kind: (len(rows[kind]), kind == "number")) or ["number"]
        if len(kinds) > 1 and not labels:
            row, advice = rows[kinds[0]][0], f"make it a {kinds[-1]} like the rest, or None"
            raise self.fault(row, name, cells[row], advice)
        return kinds[0] if len(kinds) == 1 else "text", values


def level_name(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if not hasattr(value, "as_integer_ratio"):
        return str(value).removesuffix(" 00:00:00" if isinstance(value, date) else "")
    top, bottom = ratio(value)
    return str(top) if bottom == 1 else f"{top / bottom:.15g}"

"""Named columns that are already in Python, as a source for a formula."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from math import inf, isfinite
from os import PathLike
from typing import Any

from ..arithmetic.compat import ratio
from ..data.cells import as_number, shown, unwrap
from ..data.containers import as_list, as_table, check_rows, column_keys
from ..data.expression import Expression
from ..data.labels import is_missing
from ..data.source import Chunk, Source, Wanted
from .disguised import disguised_value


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
        self.kind_of: dict[str, str] = {}
        self.values_of: dict[str, list[Any]] = {}

    def kinds(self, wanted: Wanted) -> dict[str, str]:
        for name, way in wanted.items():
            if name not in self.kind_of:
                any_cell = way in ("labels", "text")
                kind, values = self._checked(name, self._cells(name), any_cell)
                if kind == "text" and not any_cell and name not in self.declared:
                    self._refuse_disguised(name, values)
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

    def _cells(self, name: str) -> list[Any]:
        column = self.table[self.keys[self.find(name)]]
        if str(getattr(column, "dtype", "")).startswith(("category", "Enum")):
            self.declared[name] = list(map(level_name, unwrap(column.dtype.categories)))
            cells = unwrap(column)
            level_of = {cell: level_name(cell) for cell in set(cells) if not is_missing(cell)}
            return list(map(level_of.get, cells))
        return as_list(column, f"data column {name!r}")

    def _checked(self, name: str, cells: list[Any], any_cell: bool) -> tuple[str, list[Any]]:
        """The column's kind, and its values with None for those that are missing."""
        types = set(map(type, cells)) - {type(None)}
        if types in ({str}, {bool}):
            return "text", cells
        if types == {int}:
            return "number", cells
        if types <= {int, float}:
            with suppress(TypeError, OverflowError):
                if isfinite(sum(cells)):
                    return "number", cells
            if inf not in cells and -inf not in cells:
                return "number", [cell if cell == cell else None for cell in cells]  # nan ≠ nan
        return self._checked_cell_by_cell(name, cells, any_cell)

    def _checked_cell_by_cell(
        self, name: str, cells: list[Any], any_cell: bool
    ) -> tuple[str, list[Any]]:
        values: list[Any] = []
        rows_of: dict[str, list[int]] = {"text": [], "date": [], "number": []}
        for row, cell in enumerate(map(unwrap, cells)):
            if is_missing(cell):
                cell = None
            elif isinstance(cell, (str, bool)):
                rows_of["text"].append(row)
            elif isinstance(cell, date):
                rows_of["date"].append(row)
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
        raise self.fault(row, name, cells[row], f"make it a {commonest} like the rest, or None")

    def _refuse_disguised(self, name: str, cells: list[Any]) -> None:
        cell = disguised_value(cells)
        if cell is not None:
            factor = Expression("factor", (Expression("column", text=name),))
            remedy = (
                "these are numbers or dates held as text, so convert them or load the file with "
                f"read_csv; if they are labels, write {factor.label}"
            )
            raise self.fault(cells.index(cell), name, cell, remedy)


def level_name(value: Any) -> str:
    """A factor's level as R spells it."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, date):
        return str(value).removesuffix(" 00:00:00")
    if not hasattr(value, "as_integer_ratio"):
        return str(value)
    top, bottom = ratio(value)
    return str(top) if bottom == 1 else f"{top / bottom:.15g}"

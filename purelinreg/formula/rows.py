"""The rows that a formula fits: those in the subset that have every value it needs."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from datetime import date
from itertools import compress
from math import inf, isfinite
from os import PathLike
from typing import Any, NamedTuple

from ..data.cells import as_number, shown, unwrap
from ..data.containers import as_list, as_table, check_rows, column_keys
from ..data.expression import Expression
from ..data.labels import is_missing
from ..data.source import Chunk, Source, Wanted, has_gaps
from .evaluate import Evaluator, as_monomial, level_name
from .parse import Formula, parse_weights

_LISTED_WEIGHTS = "(weights)"  # As R names a column of weights that came as a list.


class KeptRows(NamedTuple):
    chunk: Chunk  # Its positions are row numbers, or lines in a file.
    indices: Sequence[int]  # Each row's place among the rows given, counting from 0.


class Rows:
    """y, if given, stands in for the response's column. weights is text such as "1/x", or a list.

    texts is a fitted design's. Once the rows have been read to the end, given and dropped count
    them, and gaps says how many values each column with a gap was missing.
    """

    def __init__(
        self,
        formula: Formula,
        source: Source,
        y: Any = None,
        weights: Any = None,
        texts: Iterable[str] = (),
    ) -> None:
        self.formula, self.source = formula, source
        self.given = self.dropped = 0
        self.gaps: dict[str, int] = {}

        listed = {}
        names = formula.response.column_names()
        if y is not None:
            if len(names) > 1:
                raise ValueError(f"y cannot stand for all of {shown(names)}: put them in the data")
            listed[names[0]] = as_list(y, "y")
        self.weights: Expression | None = None
        if isinstance(weights, str):
            self.weights = parse_weights(weights, source)
        elif weights is not None:
            self.weights = Expression("column", text=_LISTED_WEIGHTS)
            listed[_LISTED_WEIGHTS] = as_list(weights, "weights")

        wanted = dict.fromkeys(names, "labels" if formula.response.operator == "factor" else "")
        if self.weights is not None:
            wanted |= dict.fromkeys(self.weights.column_names(), "")
        self._listed = {
            name: _whole_column(InMemory({name: values}), name, wanted.pop(name))
            for name, values in listed.items()
        }
        self.wanted = wanted | formula.wanted(texts)

    def chunks(self) -> Iterator[Chunk]:
        """The complete rows, some at a time, so that a file need not be held."""
        return (kept.chunk for kept in self._kept_in_parts())

    def kept(self) -> KeptRows:
        """All the complete rows at once."""
        parts = list(self._kept_in_parts())
        if len(parts) == 1:
            return parts[0]
        indices = [index for part in parts for index in part.indices]
        return KeptRows(joined_chunks(part.chunk for part in parts), indices)

    def response_values(self, origins: dict[str, int], chunk: Chunk) -> Any:
        """The left side as numbers: a list, or a Product."""
        response = self.formula.response
        if response.operator == "factor":
            raise ValueError(
                f"the response {response.label} is not a number: use logistic regression"
            )
        return Evaluator(chunk, self.source, origins).column([as_monomial(response)])

    def response_labels(self, origins: dict[str, int], chunk: Chunk) -> list[Any]:
        """The left side for logistic regression, where it may be text."""
        response, evaluator = self.formula.response, Evaluator(chunk, self.source, origins)
        if response.operator in ("column", "factor"):
            (name,) = response.column_names()
            return evaluator.cells[name]
        return evaluator.numbers(response)

    def weight_values(self, origins: dict[str, int], chunk: Chunk) -> list[Any] | None:
        if self.weights is None:
            return None
        return weights_in(self.weights, Evaluator(chunk, self.source, origins))

    def extra_column(self, column: Any, kept: KeptRows, title: str = "cluster") -> list[Any]:
        """Labels for the kept rows, from a column's name or a list with one for each row given."""
        if isinstance(column, str):
            name, source = column, self.source
        else:
            name, source = title, InMemory({title: as_list(column, title)})
        cells = _whole_column(source, name, "labels")
        check_rows(len(cells), name, self.given, "data")
        labels = [cells[index] for index in kept.indices]
        positions, _ = kept.chunk
        _refuse_gaps((positions, {name: labels}), self.source)
        return labels

    def _kept_in_parts(self) -> Iterator[KeptRows]:
        read = kept = 0
        gaps: Counter[str] = Counter()
        for positions, columns in self.source.chunks(self.wanted):
            start, read = read, read + len(positions)
            for name, column in self._listed.items():
                check_rows(min(len(column), read), name, read, "data")
                columns[name] = column[start:read]
            indices: Sequence[int] = range(start, read)
            incomplete = {name: column for name, column in columns.items() if has_gaps(column)}
            if incomplete:
                gaps.update({name: column.count(None) for name, column in incomplete.items()})
                keep = [None not in cells for cells in zip(*incomplete.values())]
                positions, indices = list(compress(positions, keep)), list(compress(indices, keep))
                columns = {name: list(compress(column, keep)) for name, column in columns.items()}
            kept += len(positions)
            if positions:
                yield KeptRows((positions, columns), indices)
        for name, column in self._listed.items():
            check_rows(len(column), name, read, "data")
        if not read:
            raise ValueError(f"{self.source.title} has no complete rows: add some")
        if not kept:
            emptiest = max(gaps, key=lambda name: gaps[name])
            raise ValueError(
                f"{self.source.title} has no complete rows: column {shown(emptiest)} is missing "
                f"in {gaps[emptiest]:,} of {read:,}, so fill it in or leave it out"
            )
        self.given, self.dropped, self.gaps = read, read - kept, dict(gaps)


def weights_in(expression: Expression, evaluator: Evaluator) -> list[Any]:
    weights = evaluator.numbers(expression)
    least = min(weights, default=0)
    if least < 0:
        raise evaluator.fault(expression, weights.index(least), "use a weight of 0 or more")
    return weights


def as_source(data: Any) -> Source:
    return data if isinstance(data, Source) else InMemory(data)


def rows_to_predict(source: Source, wanted: Wanted) -> Chunk:
    """Every row. A missing value is an error, since leaving a row out would shift the answers."""
    chunk = joined_chunks(source.chunks(wanted), wanted)
    _refuse_gaps(chunk, source)
    return chunk


def joined_chunks(chunks: Iterable[Chunk], names: Iterable[str] = ()) -> Chunk:
    """The names get a column even if there are no chunks."""
    positions: list[int] = []
    columns: dict[str, list[Any]] = {name: [] for name in names}
    for more, parts in chunks:
        positions += more
        for name, part in parts.items():
            columns.setdefault(name, []).extend(part)
    return positions, columns


def _whole_column(source: Source, name: str, way: str) -> list[Any]:
    return [cell for _, columns in source.chunks({name: way}) for cell in columns[name]]


def _refuse_gaps(chunk: Chunk, source: Source) -> None:
    positions, columns = chunk
    for name, column in columns.items():
        if has_gaps(column):
            remedy = "fill it in or leave the row out"
            raise source.fault(positions[column.index(None)], name, None, remedy)


class Reading(NamedTuple):
    """How the rows were read: how many were left out, notes on it, and how a file was spelt."""

    dropped: int
    notes: list[str]
    conventions: dict[str, Any]

    def saved(self) -> dict[str, Any]:
        conventions = deepcopy(self.conventions) or None
        return {"dropped": self.dropped, "notes": self.notes[:], "conventions": conventions}

    @staticmethod
    def restored(saved: dict[str, Any]) -> Reading:
        dropped, notes = int(saved["dropped"]), saved["notes"]
        if notes is None:  # Format 1 kept only the count.
            notes = _left_out(dropped, [])
        return Reading(dropped, notes[:], deepcopy(saved["conventions"] or {}))


def reading_of(rows: Rows) -> Reading:
    """For rows that have been read to the end."""
    source, names, gaps = rows.source, list(rows.wanted), []
    for name in rows.gaps:
        markers = [marker or "empty" for marker in source.markers(name)] if name in names else []
        gaps.append(f"{name} ({', '.join(markers)})" if markers else name)
    notes = source.notes(names) + _left_out(rows.dropped, gaps)
    return Reading(rows.dropped, notes, source.conventions(names))


def _left_out(count: int, gaps: list[str]) -> list[str]:
    if not count:
        return []
    rows = "1 row" if count == 1 else f"{count:,} rows"
    where = f", in {', '.join(gaps)}" if gaps else ""
    return [f"Left out: {rows} with missing values{where}."]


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


def disguised_value(cells: Iterable[object]) -> str | None:
    """The first such string, if nine in ten of the distinct ones spell a number or a date.

    >>> disguised_value(["NA", "1.5", "", "2"]), disguised_value(["1", "2", "3 or more"])
    ('1.5', None)
    """
    strings = [
        cell
        for cell in dict.fromkeys(cells)
        if isinstance(cell, str) and cell.strip().lower() not in _WORDS_FOR_NO_VALUE
    ]
    disguised = [cell for cell in strings if _DISGUISED_PATTERN.fullmatch(cell.strip())]
    if disguised and len(disguised) >= 0.9 * len(strings):
        return disguised[0]
    return None

"""A CSV file as named columns."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from os import PathLike
from typing import Any

from ..data.cells import printable, shown
from ..data.source import Chunk, Source, Wanted, has_gaps
from .blocks import Block, read_blocks
from .checks import refuse_codes, refuse_totals
from .columns import Columns, Ways
from .formats import Format
from .layout import FileLayout, find_layout
from .options import Options, option
from .profile import loosely
from .tally import ColumnTally
from .text import TextFile
from .totals import labelled_lines


def read_csv(
    path: str | PathLike[str],
    *,
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str = "utf-8-sig",
    missing: str | float | Iterable[str | float] | None = None,
    dates: str | None = None,
    header: int | None = None,
    last: int | None = None,
) -> Sheet:
    """The file as a mapping from names to lists of numbers, text, bools or datetimes.

    None is a missing value. A column is interpreted when it is first used, so a fault in another
    one is no obstacle. missing replaces the usual markers, such as NA. dates is "dmy", "mdy" or
    "ymd". header is the line of the names, or 0 for none, and last is the last line of data.
    """
    if isinstance(missing, (str, int, float)):
        missing = [missing]
    markers = None if missing is None else [str(marker).strip() for marker in missing]
    options = Options(delimiter, decimal, encoding, markers, dates, header, last)
    file = TextFile(path, encoding, str(path))
    layout = find_layout(file, options)
    held = list(read_blocks(file, layout, last))
    return Sheet(file.title, partial(iter, held), layout, options)


def open_csv(
    path: str | PathLike[str],
    title: str,
    options: Options,
    progress: Callable[[int], None] | None = None,
) -> Sheet:
    """A sheet that holds no rows, but reads the file again for each pass.

    title is what errors call the file. progress is told of the line that a pass has reached.
    """
    file = TextFile(path, options.encoding, title)
    layout = find_layout(file, options)

    def blocks() -> Iterator[Block]:
        for block in read_blocks(file, layout, options.last):
            if progress and block.lines:
                progress(block.lines[-1])
            yield block

    return Sheet(title, blocks, layout, options)


class Sheet(Source, Mapping[str, list[Any]]):
    """fitted holds the conventions of a model's own data, if these are rows for it to predict."""

    unit = "line"

    def __init__(
        self,
        title: str,
        blocks: Callable[[], Iterator[Block]],
        layout: FileLayout,
        options: Options,
        fitted: dict[str, Any] | None = None,
    ) -> None:
        self.title, self.names = title, layout.names
        self._blocks, self._layout, self._options, self._fitted = blocks, layout, options, fitted
        self._columns = Columns(self._data_blocks, layout, options, fitted or {}, self._fault)
        self._loose_names = [loosely(name) for name in self.names]
        self._last_ways: Ways = {}  # How each column was last asked for.
        self._markers_met: dict[int, set[str]] = {}
        self._looked_up: dict[str, list[Any]] = {}

    def __getitem__(self, name: str) -> list[Any]:
        if name not in self:
            raise KeyError(name)
        if name not in self._looked_up:
            chunks = self.chunks({name: ""})
            self._looked_up[name] = [value for _, part in chunks for value in part[name]]
        return self._looked_up[name][:]  # A fit reads the text, so would not see a change.

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and bool(self.matches(name))

    def __iter__(self) -> Iterator[str]:
        return filter(None, self.names)

    def __len__(self) -> int:
        return len(list(iter(self)))

    def __repr__(self) -> str:
        return printable(f"<{self.title}: {', '.join(self)}>")

    def matches(self, name: str) -> list[int]:
        loose = loosely(name)
        return super().matches(name) or [
            j for j, known in enumerate(self._loose_names) if known == loose
        ]

    def find(self, name: str) -> int:
        try:
            return super().find(name)
        except ValueError as error:
            if name in self or self._layout.is_ordinary():
                raise
            remedy = f"if the names are on another line, give {option('header', 'LINE')}"
            raise ValueError(f"{error}; {remedy}") from None

    def kinds(self, wanted: Wanted) -> dict[str, str]:
        formats = self._columns.formats(self._ways(wanted))
        kinds = {name: formats[self.find(name)].kind for name in wanted}
        return {name: "text" if kind == "boolean" else kind for name, kind in kinds.items()}

    def chunks(self, wanted: Wanted) -> Iterator[Chunk]:
        """Errors that need a whole column, such as a row of totals, come after the last chunk."""
        places, ways = {name: self.find(name) for name in wanted}, self._ways(wanted)
        formats = self._columns.formats(ways)
        tallies = {j: ColumnTally() for j in ways if formats[j].kind == "number" and not ways[j]}
        for name, j in places.items():
            if j in tallies:
                self._refuse_another_sign(name, formats[j].sign)
        labelled = []
        for block, values in self._columns.read(ways):
            labelled += labelled_lines(block)
            for j, column in values.items():
                if has_gaps(column):
                    met = (cell for cell, value in zip(block.columns[j], column) if value is None)
                    self._markers_met.setdefault(j, set()).update(map(str.strip, met))
            for j, tally in tallies.items():
                tally.add(block.lines, values[j])
            yield block.lines[:], {name: values[j] for name, j in places.items()}
        if self._options.last is None and self._fitted is None:
            refuse_totals(self._columns, tallies, labelled, self.title)
        if self._options.missing is None:
            refuse_codes(self._columns, tallies, set().union(*self._markers_met.values()))

    def notes(self, names: list[str]) -> list[str]:
        notes = []
        if not self._layout.header_line:
            notes.append("The file has no header, so its columns are named V1, V2 and so on.")
        for line in self._layout.unit_lines:
            notes.append(f"Line {line} was skipped, as units or more of the header.")
        for name, form in self._formats(names).items():
            if form.sign:
                notes.append(f"{name} is in {form.sign}.")
        return notes

    def markers(self, name: str) -> list[str]:
        return sorted(self._markers_met.get(self.find(name), ()))

    def conventions(self, names: list[str]) -> dict[str, Any]:
        formats = self._formats(names)
        marks = {form.decimal for form in formats.values()} - {""}
        marks = marks or {self._columns.shared_mark()} & {".", ","}
        orders = {form.order for form in formats.values()} - {""}
        missing = self._options.missing
        return {
            "decimal": self._options.decimal or (marks.pop() if len(marks) == 1 else None),
            "dates": self._options.dates or (orders.pop() if len(orders) == 1 else None),
            "missing": None if missing is None else list(missing),
            "signs": {name: form.sign for name, form in formats.items() if form.sign},
            "unit_rows": len(self._layout.unit_lines),
        }

    def for_prediction(self, conventions: dict[str, Any]) -> Sheet:
        options, layout = self._options, self._layout
        if options.missing is None:
            options = replace(options, missing=conventions.get("missing"))
        # A row that is wrongly skipped would shift every answer, so the fit must vouch for it.
        layout = replace(layout, unit_lines=layout.unit_lines[: conventions.get("unit_rows", 0)])
        return Sheet(self.title, self._blocks, layout, options, conventions)

    def _ways(self, wanted: Wanted) -> Ways:
        ways = {self.find(name): way for name, way in wanted.items()}
        self._last_ways.update(ways)
        return ways

    def _formats(self, names: list[str]) -> dict[str, Format]:
        places = {name: self.find(name) for name in names}
        formats = self._columns.formats({j: self._last_ways.get(j, "") for j in places.values()})
        return {name: formats[j] for name, j in places.items()}

    def _data_blocks(self) -> Iterator[Block]:
        """Without the rows of units. In rows to predict, an empty one may not precede another."""
        above_data = max(self._layout.unit_lines, default=0)
        first_empty = None
        for lines, columns, empty_lines in self._blocks():
            if skipped := bisect_right(lines, above_data):
                lines, columns = lines[skipped:], [cells[skipped:] for cells in columns]
            first_empty = first_empty or next((at for at in empty_lines if at > above_data), None)
            if self._fitted is not None and first_empty and lines and first_empty < lines[-1]:
                raise ValueError(
                    f"{self.title} line {first_empty} is empty, so the predictions would not "
                    "line up with the rows: fill it in or delete it"
                )
            if lines:
                yield Block(lines, columns, empty_lines)

    def _refuse_another_sign(self, name: str, sign: str) -> None:
        """5% is read as 5, which a model of fractions such as 0.05 would take for 500%."""
        if self._fitted is None:
            return
        expected = self._fitted.get("signs", {}).get(name, "")
        if sign != expected:
            found, fitted = (f"in {s}" if s else "plain numbers" for s in (sign, expected))
            raise ValueError(
                f"{self.title} column {shown(name)} is {found}, but in the fit it was {fitted}: "
                "write it in the same way"
            )

    def _fault(self, j: int, line: int, cell: str, remedy: str) -> ValueError:
        return self.fault(line, self.names[j], cell, remedy)

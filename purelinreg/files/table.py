"""A CSV file as named columns."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from copy import copy
from dataclasses import replace
from html import escape
from itertools import islice
from os import PathLike
from typing import Any, Literal
from warnings import warn

from ..data.caller import for_caller, option
from ..data.cells import printable, shown
from ..data.notes import DataWarning, Note
from .column_reader import ColumnReader, Format, Hints, loosely
from .csv_text import Block, CsvFile, Options, Row, footnote_remedy, missing_option, read_blocks
from .layout import find_layout, is_ordinary
from .not_data import CodeFinder, Codes, TotalFinder, TotalRow
from .source import Chunk, Source, Wanted
from .spelling import THREE_FIELDS, TWO_FIELDS, UNITS_PER_DAY, Markers

_OPENING_ROWS = 100  # A column's type is first inferred from this many rows.
_SHOWN_ROWS, _SHOWN_COLUMNS, _SHOWN_CHARACTERS = 5, 12, 24
_CLOCK_NOTES = {
    TWO_FIELDS: "is read as a count of its last field, so 5:30 is 330.",
    THREE_FIELDS: "is in seconds, so 0:12:00 is 720.",
}


def read_csv(
    path: str | PathLike[str],
    *,
    delimiter: str | None = None,
    decimal: Literal[".", ","] | None = None,
    encoding: str = "utf-8-sig",
    missing: str | float | Iterable[str | float] | None = None,
    dates: Literal["dmy", "mdy", "ymd"] | None = None,
    header: int | None = None,
    last: int | None = None,
    check: bool = True,
) -> Table:
    """The file as a mapping from names to lists of numbers, text, bools or datetimes.

    None is a missing value. A column is interpreted when it is first used, so a fault in another
    one is no obstacle. missing gives markers: numbers add to the usual ones, such as NA, and words
    replace them. dates is "dmy", "mdy" or "ymd". header is the line of the names, or 0 for none.
    last is the last line of data, or -1 to leave out the last row. check=False says that every
    number is data, so that none is taken for a total or for a code such as -999.
    """
    if isinstance(missing, (str, int, float)):
        missing = [missing]
    markers = None if missing is None else [str(marker).strip() for marker in missing]
    options = Options(delimiter, decimal, encoding, markers, dates, header, last, check)
    return Table(CsvFile(path, str(path), options), hold=True)


class Table(Source, Mapping[str, list[Any]]):
    """What read_csv returns: a read-only mapping from the names of columns to lists of values."""

    unit = "line"

    def __init__(self, file: CsvFile, hold: bool) -> None:
        """hold keeps the cells in memory. Without it, each pass reads the file again."""
        self._file, self._layout = file, find_layout(file)
        self._held = list(read_blocks(file, self._layout)) if hold else None
        self.title, self.names = file.title, self._layout.names[:]
        if not self.names[0] and "V1" not in self.names:
            self.names[0] = self.row_names = "V1"
        self._start(file.options, fitted=None)

    def _start(self, options: Options, fitted: dict[str, Any] | None) -> None:
        """Reset what is known of the columns. For prediction, fitted is the model's conventions."""
        self._options, self._fitted = options, fitted
        self._readers: list[ColumnReader] = []
        self._may_have_totals = options.check and fitted is None
        self._checked: set[int] = set()  # The columns that have been searched for codes.
        self._warnings: dict[int | None, str] = {}  # By column's index, or None for a total row.
        self._found: dict[str, Format] = {}  # The format in which each column was last read.
        self._looked_up: dict[str, list[Any]] = {}  # A cache, for table["x"] in a loop.

    def __getitem__(self, name: str) -> list[Any]:
        if name not in self:
            raise KeyError(name)
        if name not in self._looked_up:
            chunks = self.chunks({name: ""})
            self._looked_up[name] = [value for _, part in chunks for value in part[name]]
        return self._looked_up[name][:]  # A copy, since a fit would ignore changes to the list.

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and bool(self.matches(name))

    def __iter__(self) -> Iterator[str]:
        """The column names, except for row names, which dict(table) would make a predictor."""
        return iter(self.variables())

    def __len__(self) -> int:
        return len(self.variables())

    def __dir__(self) -> list[str]:
        """List only a mapping's methods, so that tab completion omits those meant for formulas."""
        return dir(Mapping)

    def __repr__(self) -> str:
        size, rows = self._preview()
        widths = [max(map(len, column)) for column in zip(*rows)]
        return "\n".join([size, *("  ".join(map(str.rjust, row, widths)) for row in rows)])

    def _repr_html_(self) -> str:
        size, (names, *rows) = self._preview()
        lines = ["".join(f"<th>{escape(name)}</th>" for name in names)]
        lines += ["".join(f"<td>{escape(cell)}</td>" for cell in row) for row in rows]
        return f"<p>{escape(size)}</p><table><tr>{'</tr><tr>'.join(lines)}</tr></table>"

    def _preview(self) -> tuple[str, list[list[str]]]:
        """The table's size and its first rows, unconverted so that a bad cell raises no error."""
        count = sum(len(block.lines) for block in self.blocks())
        rows = []
        for cells in [self.names, *(row.cells for row in self._head(_SHOWN_ROWS))]:
            more = ["..."] if len(cells) > _SHOWN_COLUMNS else []
            rows.append([*map(_shortened, cells[:_SHOWN_COLUMNS]), *more])
        return printable(f"{self.title}: {count:,} rows x {len(self.names):,} columns"), rows

    def matches(self, name: str) -> list[int]:
        if exact := super().matches(name):
            return exact
        loose = _loose_name(name)
        return [j for j, known in enumerate(self.names) if _loose_name(known) == loose]

    def find(self, name: str) -> int:
        try:
            return super().find(name)
        except ValueError as error:
            if name in self or is_ordinary(self._layout):
                raise
            remedy = f"if the names are on another line, give {option('header')}"
            raise ValueError(f"{error}; {remedy}") from None

    def kinds(self, wanted: Wanted) -> dict[str, str]:
        formats = self._formats(wanted, self._hints(wanted)).items()
        return {name: "text" if form.kind == "boolean" else form.kind for name, form in formats}

    def chunks(self, wanted: Wanted) -> Iterator[Chunk]:
        """The wanted columns by blocks. Missing-value codes and totals are reported at the end."""
        formats = self._formats(wanted, self._hints(wanted))
        numeric = [name for name in wanted if formats[name].kind == "number" and not wanted[name]]
        self._refuse_other_units({name: formats[name].unit for name in numeric})
        code_finders = {
            name: CodeFinder()
            for name in numeric
            if self._options.check
            and self.find(name) not in self._checked
            and formats[name].unit not in UNITS_PER_DAY  # 16:39 is not the code 999.
        }
        total_finder = self._total_finder(formats) if self._may_have_totals else None
        for block, columns in self._converted(wanted):
            for name, finder in code_finders.items():
                finder.add(columns[name])
            if total_finder:
                total_finder.add(block)
            yield block.lines[:], columns
        if total_finder and (total := total_finder.finding()):
            self._report_total(total)
        self._may_have_totals = False
        self._report_codes({name: finder.finding() for name, finder in code_finders.items()})
        self._checked.update(map(self.find, code_finders))

    def notes(self, names: list[str]) -> list[str]:
        notes: list[str] = []
        layout = self._layout
        if not layout.header_line:
            notes.append("The file has no header, so its columns are named V1, V2 and so on.")
        for line in layout.unit_lines:
            notes.append(f"Line {line} was skipped, as units or more of the header.")
        if layout.rows_after:
            rows = "1 row" if layout.rows_after == 1 else f"{layout.rows_after:,} rows"
            text = f"Left out: {rows} at the end, after line {layout.last_line}."
            notes.append(Note(text, "after last"))
        for name, form in self._last_formats(names).items():
            if form.unit:
                notes.append(f"{name} {_CLOCK_NOTES.get(form.unit, f'is in {form.unit}.')}")
        places = [None, *map(self.find, names)]
        return notes + [f"{text}." for place, text in self._warnings.items() if place in places]

    def units_per_day(self, name: str) -> int | None:
        return UNITS_PER_DAY.get(self._last_formats([name])[name].unit)

    def markers(self, name: str) -> list[str]:
        return sorted(self._reader(name).markers_met)

    def decimal_mark(self, wanted: Wanted) -> str:
        """The file's decimal mark, as given or as inferred from its opening rows."""
        return self._options.decimal or self._hints(wanted).decimal or "."

    def conventions(self, names: list[str]) -> dict[str, Any]:
        formats = self._last_formats(names)
        marks = {form.decimal for form in formats.values() if form.decimal}
        marks = marks or {self._hints({}).decimal} - {""}
        orders = {form.order for form in formats.values() if form.order}
        missing = self._options.missing
        return {
            "decimal": self._options.decimal or (marks.pop() if len(marks) == 1 else None),
            "delimiter": self._delimiter(),
            "dates": self._options.dates or (orders.pop() if len(orders) == 1 else None),
            "missing": None if missing is None else list(missing),
            "signs": {name: form.unit for name, form in formats.items() if form.unit},
            "unit_rows": len(self._layout.unit_lines),
            "date_columns": [
                self.names[self.find(name)] for name in names if formats[name].kind == "date"
            ],
            "race_times": [
                self.names[self.find(name)] for name in names if self._reader(name).are_race_times()
            ],
            "check": self._options.check,
        }

    def _delimiter(self) -> str | None:
        """The delimiter, or None if there is only one column for it to part."""
        return self._layout.delimiter if len(self.names) > 1 else None

    def for_prediction(self, conventions: dict[str, Any]) -> Table:
        table, options = copy(self), self._options
        if options.missing is None:
            options = replace(options, missing=conventions.get("missing"))
        options = replace(options, check=options.check and conventions.get("check", True))
        # A wrongly skipped row would shift every answer, so skip no more than the fit did.
        unit_lines = self._layout.unit_lines[: conventions.get("unit_rows", 0)]
        table._layout = self._layout._replace(unit_lines=unit_lines)
        table._start(options, conventions)
        return table

    def blocks(self) -> Iterator[Block]:
        """The data as unconverted text, in blocks whose rows match those of chunks().

        Rows of units are left out. So are empty rows, except above a row to predict, so that the
        answers stay aligned with the file's rows.
        """
        above_data = max(self._layout.unit_lines, default=0)
        empty: list[int] = []
        for block in read_blocks(self._file, self._layout) if self._held is None else self._held:
            if skipped := bisect_right(block.lines, above_data):
                block = block.part(slice(skipped, None))
            if self._fitted is not None:
                empty += [line for line in block.empty_lines if line > above_data]
            if block.lines:
                count = bisect_right(empty, block.lines[-1])
                yield block.with_empty_rows(empty[:count]) if count else block
                del empty[:count]

    def _converted(self, wanted: Wanted) -> Iterator[tuple[Block, dict[str, list[Any]]]]:
        """Each block, with the values of its wanted columns."""
        hints = self._hints(wanted)
        formats = self._formats(wanted, hints)
        readers = {name: self._reader(name) for name in wanted}
        for block in self.blocks():
            columns: dict[str, list[Any]] = {}
            for name, reader in readers.items():
                values = reader.read_plain(block, formats[name])
                if values is None and wanted[name] != "text" and not reader.has_seen_all:
                    reader.examine(block)
                    formats |= self._formats({name: wanted[name]}, hints)
                columns[name] = reader.read(block, formats[name]) if values is None else values
            yield block, columns

    def _head(self, count: int) -> list[Row]:
        rows = (row for block in self.blocks() for row in block.part(slice(count)).rows())
        return list(islice(rows, count))

    def _all_readers(self) -> list[ColumnReader]:
        if not self._readers:
            head, markers = self._head(_OPENING_ROWS), Markers(self._options.missing)
            columns = [[row.cells[j] for row in head] for j in range(len(self.names))]
            opening = Block([row.line for row in head], columns, [])
            self._readers = [
                ColumnReader(j, opening, self._options, markers, self, self._footnote_remedy)
                for j in range(len(columns))
            ]
        return self._readers

    def _footnote_remedy(self, line: int) -> str:
        """Advice to end the data above this line, or "". --last does not apply to new rows."""
        if self._fitted is None:
            with suppress(OSError):
                return footnote_remedy(self._file, self._layout.delimiter, line)
        return ""

    def _reader(self, name: str) -> ColumnReader:
        return self._all_readers()[self.find(name)]

    def _formats(self, wanted: Wanted, hints: Hints) -> dict[str, Format]:
        """Each wanted column's format. Those that need all their rows examined share one pass."""
        readers = {name: self._reader(name) for name in wanted}
        unsure = [
            reader for name, reader in readers.items() if reader.needs_all_rows(wanted[name], hints)
        ]
        if unsure:
            for block in self.blocks():
                for reader in unsure:
                    reader.examine(block)
            for reader in unsure:
                reader.has_seen_all = True
        formats = {name: reader.format(wanted[name], hints) for name, reader in readers.items()}
        self._found |= formats
        return formats

    def _last_formats(self, names: list[str]) -> dict[str, Format]:
        if unread := {name: "" for name in names if name not in self._found}:
            self.kinds(unread)
        return {name: self._found[name] for name in names}

    def _hints(self, wanted: Wanted) -> Hints:
        """Evidence from the other columns and from the fit, for a column that is ambiguous."""
        readers, fitted = self._all_readers(), self._fitted or {}
        # Cells such as 12,3 may be lists, so they show a decimal comma only if read as numbers.
        witnesses = [reader for reader in readers if not reader.may_be_lists]
        witnesses += [self._reader(name) for name, mode in wanted.items() if not mode]
        marks = {mark for reader in witnesses for mark in reader.opening_marks}
        has_commas = any("," in reader.opening_marks for reader in readers)
        has_commas = has_commas or fitted.get("decimal") == ","
        # A file with another delimiter came from another program, which may use another mark.
        delimiters = {self._delimiter(), fitted.get("delimiter")} - {None}
        fitted_mark = fitted.get("decimal") if len(delimiters) < 2 else None
        return Hints(
            decimal=marks.pop() if len(marks) == 1 else fitted_mark or "",
            points_are_decimal=self._delimiter() == "," and not has_commas,
            order=fitted.get("dates") or "",
            expects_dates=self._fitted is not None or self._options.dates is not None,
            fitted_dates=None if self._fitted is None else fitted.get("date_columns", []),
            race_times=fitted.get("race_times", []),
        )

    def _refuse_other_units(self, units: dict[str, str]) -> None:
        """New rows may leave out the fit's unit, as in 1000 for $1,000, but may not change it.

        A plain number cannot stand for a percentage or a time, since 0.05 may mean 5% or 0.05%.
        """
        if self._fitted is None:
            return
        for name, unit in units.items():
            expected = self._fitted.get("signs", {}).get(name, "")
            may_be_left_out = expected not in ("%", *UNITS_PER_DAY)
            if unit != expected and (unit or not may_be_left_out):
                found, fitted = (f"in {u}" if u else "plain numbers" for u in (unit, expected))
                raise ValueError(
                    f"{self.title} column {shown(name)} is {found}, but in the fit it was "
                    f"{fitted}: write it in the same way"
                )

    def _total_finder(self, formats: dict[str, Format]) -> TotalFinder:
        marks = {mark for reader in self._all_readers() for mark in reader.opening_marks}
        mark = self._options.decimal or ("," if marks == {","} else ".")
        # Labels such as Total are not sought in columns read as numbers or dates, nor in other
        # numeric columns but the first, where Total may stand under a list of years.
        values = [self.find(name) for name, form in formats.items() if form.kind != "text"]
        values += [reader.place for reader in self._all_readers()[1:] if reader.opens_with_numbers]
        return TotalFinder(self._head(_OPENING_ROWS), self.blocks, mark, values)

    def _report_total(self, row: TotalRow) -> None:
        remedy = "delete it"
        if row.from_end:
            last = option("last", -row.from_end - self._layout.rows_after)
            remedy = f"give {last} to leave out the rows from line {row.first_closing_line}"
        label = f" ({shown(row.label)})" if row.label else ""
        problem = f"{self.title} line {row.line}{label} looks like a row of totals or averages"
        self._report(None, row.is_refusal, f"{problem}: {remedy}")

    def _report_codes(self, findings: dict[str, Codes | None]) -> None:
        """Raise or warn about missing-value codes. The remedy lists those of every column."""
        found = {name: finding for name, finding in findings.items() if finding}
        refused = {name: finding for name, finding in found.items() if finding.is_refusal}
        for name, finding in (refused or found).items():
            codes = [code for each in refused.values() or [finding] for code in each.values]
            markers = [*(self._options.missing or []), *map(_number_text, codes)]
            line, value = next(
                (line, value)
                for block, columns in self._converted({name: ""})
                for line, value in zip(block.lines, columns[name])
                if value in finding.values
            )
            remedy = (
                "it is far from the rest, like a code for a missing value; "
                f"give {missing_option(list(dict.fromkeys(markers)))}"
            )
            fault = self.fault(line, name, _number_text(value), remedy)
            self._report(self.find(name), finding.is_refusal, str(fault))

    def _report(self, place: int | None, is_refusal: bool, message: str) -> None:
        message += f", or {for_caller(python='check=False', shell='--no-check')} if it is data"
        if is_refusal:
            raise ValueError(message)
        self._warnings[place] = message
        warn(message, DataWarning, stacklevel=2)


def _number_text(value: float) -> str:
    return str(value).removesuffix(".0")


def _loose_name(name: str) -> str:
    return loosely(name).lstrip("# ") or name


def _shortened(cell: str) -> str:
    cell = cell.strip()
    return printable(cell if len(cell) <= _SHOWN_CHARACTERS else cell[:_SHOWN_CHARACTERS] + "...")

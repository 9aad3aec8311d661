"""Read a file's text in blocks of bounded size, and split it into cells."""

import csv
from collections.abc import Buffer, Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from io import BufferedIOBase, BufferedReader, FileIO, RawIOBase, TextIOWrapper
from itertools import chain, islice, repeat
from os import PathLike, fspath
from shlex import quote
from threading import Lock
from typing import NamedTuple, TextIO

from ..data.caller import for_caller, option
from ..data.cells import shown
from .spelling import ORDERS, parse_number

MAX_LINE = 2_000_000  # Characters.
BLOCK_SIZE = 100_000  # Characters; more in a wide file, so that a block still has enough rows.
SPACES = " "  # As a delimiter, it stands for any run of spaces and tabs.
_MAX_FOOTNOTE_ROWS = 20
_FIELD_LIMIT_LOCK = Lock()


@dataclass(frozen=True)
class Options:
    """The keywords of read_csv, checked. None means that the setting is inferred from the file."""

    delimiter: str | None = None
    decimal: str | None = None
    encoding: str = "utf-8-sig"
    missing: list[str] | None = None
    dates: str | None = None
    header: int | None = None
    last: int | None = None
    check: bool = True

    def __post_init__(self) -> None:
        if self.delimiter is not None and (len(self.delimiter) != 1 or self.delimiter in '"\r\n'):
            raise self._fault("delimiter", "one character, such as ';'")
        if self.decimal not in (None, ".", ","):
            raise self._fault("decimal", "'.' or ','")
        if self.dates not in (None, *ORDERS):
            raise self._fault("dates", "'dmy', 'mdy' or 'ymd'")
        if self.header is not None and (type(self.header) is not int or self.header < 0):
            raise self._fault("header", "the number of its line, or 0 for none")
        if self.last is not None and (type(self.last) is not int or self.last == 0):
            raise self._fault("last", "the last line of data, or -1 to leave out the last row")
        if type(self.check) is not bool:
            raise self._fault("check", "True or False")

    def _fault(self, name: str, remedy: str) -> ValueError:
        named = for_caller(python=name, shell=f"--{name}")
        return ValueError(f"{named} is {shown(getattr(self, name))}: use {remedy}")


def missing_option(markers: list[str]) -> str:
    """The option that sets these markers. Without "=", argparse would take -99,-9 for a flag."""
    return for_caller(python=f"missing={markers}", shell=quote(f"--missing={','.join(markers)}"))


class CsvFile(NamedTuple):
    path: str | PathLike[str] | BufferedIOBase  # Or an open file, which need have no name.
    title: str  # What errors call it.
    options: Options
    progress: Callable[[int], None] | None = None  # Called with the line number after each block.

    @contextmanager
    def open(self) -> Iterator[LineReader]:
        path = self.path
        raw = _Cursor(path) if isinstance(path, BufferedIOBase) else FileIO(fspath(path))
        with BufferedReader(raw) as data:
            stream = TextIOWrapper(data, self.options.encoding, "surrogateescape")
            yield LineReader(stream, self)


class _Cursor(RawIOBase):
    """Reads an open file from its start. It keeps its own position, since passes can overlap."""

    def __init__(self, file: BufferedIOBase) -> None:
        self.file, self.position = file, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Buffer) -> int:
        self.file.seek(self.position)
        count = self.file.readinto(buffer)
        self.position += count
        return count


class LineReader:
    """An open file that counts its lines, and refuses one that is too long before it is read."""

    def __init__(self, stream: TextIO, file: CsvFile) -> None:
        self.stream, self.file = stream, file
        self.count = 0

    def read(self, size: int = 0) -> list[str]:
        """Read size characters and the rest of that line. Return the lines, without newlines."""
        text = ""
        try:
            text = self.stream.read(min(size, MAX_LINE)) + self.stream.readline(MAX_LINE + 1)
            text.encode()  # This fails at the first byte that was not decoded, and so locates it.
        except UnicodeError as error:
            line = self.count + 1 + text.count("\n", 0, getattr(error, "start", 0))
            encoding = self.file.options.encoding.upper().removesuffix("-SIG")
            raise ValueError(
                f"{self.file.title} line {line} is not {encoding} text: give its encoding, "
                f"such as {option('encoding', 'cp1252', 'utf-16')}"
            ) from None
        if not text:
            return []
        lines = text.removesuffix("\n").split("\n")
        self.count += len(lines)
        if len(lines[-1]) > MAX_LINE:
            raise ValueError(
                f"{self.file.title} line {self.count} is longer than the limit of {MAX_LINE:,} "
                "characters: check that this is a CSV file, with one row to a line"
            )
        return lines

    def __iter__(self) -> Iterator[str]:
        while lines := self.read():
            yield from lines

    def skip(self, count: int) -> None:
        """Skip to the end of line count. No read overshoots, as no line is under one character."""
        while self.count < count and self.read(count - self.count - 1):
            pass


class Row(NamedTuple):
    line: int  # Where it starts: a quoted cell may run over several lines.
    cells: list[str]

    def is_empty(self) -> bool:
        """Whether the row is blank, or is a Markdown code fence around the table."""
        return "".join(self.cells).strip() in ("", "```", "```csv")


def split_rows(
    lines: Iterable[str], delimiter: str, first: int, last: int, title: str, strict: bool = True
) -> list[Row]:
    """The rows that start on lines first to last. More lines are taken only to close a quote."""
    if delimiter == SPACES:
        lines = (line.replace("\t", " ").strip() for line in lines)
    ended = (line + "\n" for line in lines)
    # Without strict, one stray quote would swallow the rest of the file unseen.
    reader = csv.reader(ended, delimiter=delimiter, skipinitialspace=True, strict=strict)
    rows, line = [], first
    with _FIELD_LIMIT_LOCK:  # The csv module has one limit for the whole process.
        usual_limit = csv.field_size_limit(MAX_LINE)
        try:
            with suppress(StopIteration):
                while line <= last:
                    rows.append(Row(line, next(reader)))
                    line = first + reader.line_num
        except csv.Error as error:
            remedy = "close each quote, and double any quote inside a cell"
            raise ValueError(f"{title} line {line} is not CSV ({error}): {remedy}") from None
        finally:
            csv.field_size_limit(usual_limit)
    return rows


class FileLayout(NamedTuple):
    delimiter: str
    names: list[str]
    header_line: int  # 0 if there is no header.
    first_line: int  # The line after the header, which may itself take several.
    unit_lines: list[int]  # The line numbers of rows of units under the header.
    last_line: int | None  # The last line of data, if the option `last` sets one.
    rows_after: int  # How many rows that leaves out.


class Block(NamedTuple):
    """A few thousand rows, as columns of text."""

    lines: list[int]  # Where each row starts.
    columns: list[list[str]]
    empty_lines: list[int]  # Of the empty rows, which are left out of the columns.

    def part(self, rows: slice) -> Block:
        return Block(self.lines[rows], [cells[rows] for cells in self.columns], self.empty_lines)

    def rows(self) -> list[Row]:
        return [Row(line, cells) for line, *cells in zip(self.lines, *self.columns)]

    def with_empty_rows(self, lines: list[int]) -> Block:
        rows = sorted(self.rows() + [Row(line, [""] * len(self.columns)) for line in lines])
        columns = zip(*[row.cells for row in rows], strict=True)
        return Block([row.line for row in rows], list(map(list, columns)), [])


def read_blocks(file: CsvFile, layout: FileLayout) -> Iterator[Block]:
    """Read everything under the header, a block at a time."""
    last_line = layout.last_line
    with file.open() as reader:
        reader.skip(layout.first_line - 1)
        while last_line is None or reader.count < last_line:
            first = reader.count + 1
            lines = reader.read(BLOCK_SIZE + 500 * len(layout.names))
            if not lines:
                return
            last = min(reader.count, last_line or reader.count)
            if file.progress:
                file.progress(last)
            if columns := _split_plain(lines[: last - first + 1], layout):
                yield Block(list(range(first, last + 1)), columns, [])
            else:
                rows = split_rows(chain(lines, reader), layout.delimiter, first, last, file.title)
                yield _as_block(rows, layout, file)


def rows_from(file: CsvFile, delimiter: str, line: int) -> Iterator[Row]:
    """The non-empty rows from this line on. Stray quotes, as in footnotes, are tolerated."""
    with file.open() as reader:
        reader.skip(line - 1)
        while lines := reader.read(BLOCK_SIZE):
            more, first = chain(lines, reader), reader.count - len(lines) + 1
            rows = split_rows(more, delimiter, first, reader.count, file.title, strict=False)
            yield from (row for row in rows if not row.is_empty())


def footnote_remedy(file: CsvFile, delimiter: str, line: int) -> str:
    """Advice to end the data above this line, if only a few rows of text follow, or else ""."""
    rows = list(islice(rows_from(file, delimiter, line), _MAX_FOOTNOTE_ROWS + 1))
    below = [cell.strip() for row in rows[1:] for cell in row.cells]
    if len(rows) > _MAX_FOOTNOTE_ROWS or any(map(parse_number, below)):
        return ""
    return f"if the data end above this line, give {option('last', -len(rows))}"


def _split_plain(lines: list[str], layout: FileLayout) -> list[list[str]] | None:
    """Split lines into columns, or return None if a line has quotes, is blank or is ragged.

    A fit to a long file of numbers is over twice as fast with this as with split_rows.
    """
    delimiter, width = layout.delimiter, len(layout.names)
    text = delimiter.join(lines)
    if delimiter == SPACES or '"' in text or "`" in text:
        return None
    if set(map(str.count, lines, repeat(delimiter))) != {width - 1}:
        return None
    cells = text.split(delimiter)
    columns = [cells[j::width] for j in range(width)]
    return columns if all(map(str.strip, columns[0])) else None


def _as_block(rows: list[Row], layout: FileLayout, file: CsvFile) -> Block:
    width = len(layout.names)
    lines, table, empty_lines = [], [], []
    for row in rows:
        if row.is_empty():
            empty_lines.append(row.line)
        else:
            lines.append(row.line)
            table.append(row.cells if len(row.cells) == width else _to_width(row, layout, file))
    return Block(lines, [[cells[j] for cells in table] for j in range(width)], empty_lines)


def _to_width(row: Row, layout: FileLayout, file: CsvFile) -> list[str]:
    """Pad or trim a row to the table's width, or raise an error if that would be a guess."""
    width, count = len(layout.names), len(row.cells)
    if count < width and layout.delimiter != SPACES:
        return row.cells + [""] * (width - count)
    if count > width and not "".join(row.cells[width:]).strip():
        return row.cells[:width]
    top = f"the header on line {layout.header_line}" if layout.header_line else "the first row"
    if count > width and layout.header_line and row.line == layout.first_line:
        remedy = (
            f"if the header lacks a name, skip it with {option('header', 0)}, "
            "and the columns will be V1, V2 and so on"
        )
    elif count < width:
        remedy = "write NA for a missing value"
    else:
        remedy = f"quote any cell that holds {layout.delimiter!r}"
    if row.line > layout.first_line:
        remedy = footnote_remedy(file, layout.delimiter, row.line) or remedy
    raise ValueError(
        f"{file.title} line {row.line} has {count} cells but {top} has {width}: {remedy}"
    )

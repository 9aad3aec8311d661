"""Where the table is in a file: its delimiter, its header and any rows of units."""

from __future__ import annotations

import csv
import re
from dataclasses import dataclass
from itertools import chain, islice
from unicodedata import normalize

from .dates import parse_date
from .missing import Markers
from .numbers import parse_number, to_ascii
from .options import Options, option
from .text import SPACES, Row, TextFile, split_rows

_HEAD = 200  # Lines that decide the layout.
_MAX_UNIT_ROWS = 3
_YEAR_AS_NAME = re.compile(r"(?:19|20)\d\d")
_ONE_NUMBER = re.compile(r"-?[\d.]+(?:,\d+)?")


@dataclass(frozen=True)
class FileLayout:
    delimiter: str
    names: list[str]
    header_line: int  # 0 if there is no header.
    first_line: int  # The line after the header, which may itself take several.
    unit_lines: list[int]  # Of rows under the header that are not data.

    def is_ordinary(self) -> bool:
        """Whether the header is the first line, a word for each column, with the data under it."""
        are_words = all(self.names[1:]) and not _has_value(self.names)
        return are_words and self.header_line == 1 and not self.unit_lines


def find_layout(file: TextFile, options: Options) -> FileLayout:
    first = options.header or 1
    with file.open() as reader:
        reader.skip(first - 1)
        head = list(islice(reader, _HEAD))
        last = min(reader.count, options.last or reader.count)
        delimiter = options.delimiter or _find_delimiter(head[: last - first + 1])
        rows = split_rows(chain(head, reader), delimiter, first, last, file.title)
        starts = [row.line for row in rows] + [reader.count + 1]
    rows = [Row(row.line, list(map(str.strip, row.cells))) for row in rows if not row.is_empty()]
    if options.header and (not rows or rows[0].line != options.header):
        remedy = f"give the line of the names as {option('header', 'LINE')}"
        raise ValueError(f"{file.title} line {options.header} is empty or past the end: {remedy}")
    if not rows:
        raise ValueError(f"{file.title} is empty: it needs a line of column names, and rows")

    if delimiter == SPACES:
        rows = _without_sentences(rows, options.header)
    if options.header is None:
        header = _find_header(rows, file.title)
    else:
        header = rows[0] if options.header else None
    if header is None:
        width = min(len(rows[0].cells), max(map(_width, rows)))
        return FileLayout(delimiter, [f"V{j + 1}" for j in range(width)], 0, 1, [])
    names = [normalize("NFC", " ".join(name.strip("\ufeff").split())) for name in header.cells]
    next_line = starts[starts.index(header.line) + 1]
    below = [row for row in rows if row.line > header.line]
    return FileLayout(delimiter, names, header.line, next_line, _unit_lines(below, options))


def _find_delimiter(head: list[str]) -> str:
    """The one that sets numbers apart. A comma comes after tab and semicolon, since it also
    occurs inside numbers, and spaces come last, since they also occur inside text."""
    lines = [line for line in head if line.strip()]
    if not lines:
        return ","
    top, *rest = [line.strip() for line in lines]
    if rest and "," not in top and all(map(_ONE_NUMBER.fullmatch, rest)):
        return ";"  # One column, whose commas are decimal.
    counts = {delimiter: sum(delimiter in line for line in lines) for delimiter in "\t;,"}
    if len(top.split()) > 1 and _is_spaced(lines, max(counts.values())):
        return SPACES
    present = [delimiter for delimiter, count in counts.items() if count]
    if len(present) < 2:
        return present[0] if present else ","
    split = {delimiter: _split_by(lines, delimiter) for delimiter in present}
    scores = {delimiter: sum(map(_has_value, rows)) for delimiter, rows in split.items()}
    if not any(scores.values()):  # A table of words.
        scores = {delimiter: len(rows) for delimiter, rows in split.items()}
    best = max(scores.values())
    return next((delimiter for delimiter, score in scores.items() if 2 * score > best), ",")


def _is_spaced(lines: list[str], otherwise_split: int) -> bool:
    """Whether spaces set a number apart on most lines, where no other delimiter divides most."""
    if 2 * otherwise_split > len(lines):
        return False
    spaced = [cells for cells in map(str.split, lines) if len(cells) > 1 and _has_value(cells)]
    return 2 * len(spaced) >= len(lines) and len(spaced) > otherwise_split


def _split_by(lines: list[str], delimiter: str) -> list[list[str]]:
    """The cells of those lines that the delimiter divides. A line's start is enough to tell."""
    starts = [line[:10_000].replace("\0", "") for line in lines if delimiter in line]
    rows = [next(csv.reader([start], delimiter=delimiter)) for start in starts]
    return [cells for cells in rows if len(cells) > 1]


def _without_sentences(rows: list[Row], header: int | None) -> list[Row]:
    """Between spaces, a title has more cells than the data, and so has numpy's header, "# x y"."""
    width = sorted(len(row.cells) for row in rows)[len(rows) // 2]
    rows = [
        Row(line, cells[1:] if cells[0] == "#" and len(cells) == width + 1 else cells)
        for line, cells in rows
    ]
    first = next(i for i, row in enumerate(rows) if len(row.cells) == width)
    return rows if header is not None or _is_data(rows[first]) else rows[first:]


def _find_header(rows: list[Row], title: str) -> Row | None:
    """The fullest row of names above the data; None if the file opens with a row of numbers."""
    usual = sorted(map(_fullness, rows))[len(rows) // 2]
    full = [row for row in rows if _fullness(row) >= usual]
    start = _start_of_data(full)
    if start is None:
        return full[0]
    names = [row for row in rows if row.line < start.line and not _is_data(row)]
    taken = {0, *(row.line for row in rows)}
    if names:
        # Of two that are equally full, a gap above shows that the earlier one is a title.
        return max(names, key=lambda row: (_fullness(row), row.line - 1 not in taken))
    if all(map(_is_value, rows[0].cells[: _width(rows[0])])):
        return None
    if _has_word_over_value(start, full[-1], Markers()):
        # Names after a gap show that this was a setting, such as "Rate,100".
        for row, following in zip(full, full[1:]):
            opens_table = row.line - 1 not in taken and not _is_data(row)
            if opens_table and _has_word_over_value(row, following, Markers()):
                return row
        return start
    raise ValueError(
        f"{title} line {start.line} could be names or data: give the line of the names as "
        f"{option('header', 'LINE')}, or 0 if there are none"
    )


def _start_of_data(full: list[Row]) -> Row | None:
    """Two rows running if possible, since a lone one may be a title: "Exported,2026-03-01"."""
    for row, following in zip(full, full[1:] + full[-1:]):
        if _is_data(row) and _is_data(following):
            return row
    return next(filter(_is_data, full), None)


def _unit_lines(below: list[Row], options: Options) -> list[int]:
    """The rows straight under the header that have no value, and a word where values follow."""
    for count, row in enumerate(below[: _MAX_UNIT_ROWS + 1]):
        if _has_value(row.cells):
            markers, lines = Markers(options.missing), []
            for above in below[:count]:
                if not _has_word_over_value(above, row, markers):
                    break
                lines.append(above.line)
            return lines
    return []


def _is_data(row: Row) -> bool:
    """Whether it holds a number or a date. After a word, a run of years may be names."""
    if not _has_value(row.cells):
        return False
    if _is_value(row.cells[0]):
        return True
    values = [cell for cell in row.cells if _is_value(cell)]
    return len(values) < 2 or not all(map(_YEAR_AS_NAME.fullmatch, values))


def _has_word_over_value(row: Row, below: Row, markers: Markers) -> bool:
    return any(
        _is_value(lower) and not _is_value(upper) and not markers.among_numbers(upper)
        for upper, lower in zip(row.cells, below.cells)
    )


def _is_value(cell: str) -> bool:
    return bool(parse_number(cell) or parse_date(to_ascii(cell)))


def _has_value(cells: list[str]) -> bool:
    return any(_is_value(cell.strip()) for cell in cells)


def _fullness(row: Row) -> int:
    """The first cell always counts, since a header leaves it blank above the names of rows."""
    return len(row.cells) - row.cells[1:].count("")


def _width(row: Row) -> int:
    return max(j + 1 for j, cell in enumerate(row.cells) if cell)

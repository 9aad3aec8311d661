"""Where the table is in a file: its delimiter, its header and any rows of units."""

import csv
import re
import sys
from collections import Counter, deque
from itertools import chain, islice
from unicodedata import normalize

from ..data.caller import option
from .csv_text import SPACES, CsvFile, FileLayout, Options, Row, rows_from, split_rows
from .spelling import CURRENCY_SIGN, UNITS_PER_DAY, Markers, parse_date, parse_number

_HEAD = 200  # The layout is inferred from this many lines.
_MAX_UNIT_ROWS = 3
_YEAR_AS_NAME = re.compile(r"(?:19|20)\d\d")
_SIGN_OR_NO_UNIT = re.compile(f"|%|[A-Z]*{CURRENCY_SIGN}")
_ONE_NUMBER = re.compile(r"-?[\d.]+(?:,\d+)?")
_COMMENT = re.compile(r"#(?![,;\t\d])")  # "#" alone may be a name, and "#1" a cell.
_BEFORE_NAMES = re.compile(r"^# +(?!of )")  # The "# " of numpy's headers, but not "# of rooms".


def find_layout(file: CsvFile) -> FileLayout:
    options, comment = file.options, None
    with file.open() as reader:
        reader.skip((options.header or 1) - 1)
        head = reader.read()
        while head and not options.header and (_COMMENT.match(head[0]) or not head[0].strip()):
            comment = Row(reader.count, head) if head[0].strip() else comment
            head = reader.read()
        first = reader.count
        head = [_BEFORE_NAMES.sub("", line) for line in head] + list(islice(reader, _HEAD))
        lines_of_data = options.last
        if options.last and options.last > 0:
            lines_of_data = options.last - first + 1
        delimiter = options.delimiter or _find_delimiter(head[:lines_of_data])
        last_line, rows_after = _find_end(file, delimiter, first)
        last = reader.count if last_line is None else min(reader.count, last_line)
        rows = split_rows(chain(head, reader), delimiter, first, last, file.title)
        starts = [row.line for row in rows] + [reader.count + 1]
    rows = [Row(row.line, list(map(str.strip, row.cells))) for row in rows if not row.is_empty()]
    if options.header and (not rows or rows[0].line != options.header):
        remedy = f"give the line of the names as {option('header')}"
        raise ValueError(f"{file.title} line {options.header} is empty or past the end: {remedy}")
    if not rows:
        remedy = f"leave out {option('last', options.last)}" if rows_after else "add names and rows"
        raise ValueError(f"{file.title} is empty: {remedy}")

    written = {row.line: row for row in rows}
    rows = _without_shared_units(rows)
    if options.header is None:
        if delimiter == SPACES:
            rows = _without_sentences(rows)
        header = _names_in(comment, rows[0], delimiter) or _find_header(rows, file.title)
    else:
        header = rows[0] if options.header else None
    if header is None:
        if rows[1:] and len(rows[0].cells) < _width(rows[1]) and not _is_data(rows[0]):
            rows, first = rows[1:], rows[1].line  # Skip a header that has too few names.
        width = min(len(rows[0].cells), max(map(_width, rows)))
        names = [f"V{j + 1}" for j in range(width)]
        return FileLayout(delimiter, names, 0, first, [], last_line, rows_after)
    cells = written.get(header.line, header).cells
    names = [normalize("NFC", " ".join(name.strip("\ufeff").split())) for name in cells]
    next_line = next(line for line in starts if line > header.line)
    unit_lines = _unit_lines([row for row in rows if row.line > header.line], options)
    return FileLayout(delimiter, names, header.line, next_line, unit_lines, last_line, rows_after)


def _find_end(file: CsvFile, delimiter: str, first: int) -> tuple[int | None, int]:
    """The last line of data, if the option last sets one, and the number of rows below it."""
    last = file.options.last
    if last is None:
        return None, 0
    lines = (row.line for row in rows_from(file, delimiter, first))
    if last > 0:
        return last, sum(line > last for line in lines)
    left_out = deque(lines, maxlen=min(-last, sys.maxsize))
    return (left_out[0] - 1 if left_out else None), len(left_out)


def _without_shared_units(rows: list[Row]) -> list[Row]:
    """The rows, with 0.5 in place of each cell whose unit recurs in its column.

    So "3 kg" above "5 kg" counts as data, while "2019 sales" above 17 may still be a name.
    """
    counts = Counter(pair for row in rows[-20:] for pair in enumerate(map(_unit_of, row.cells)))
    plain = [Row(row.line, row.cells[:]) for row in rows]
    for j, unit in [(j, unit) for (j, unit), count in counts.items() if unit and count > 1]:
        for row in plain:
            if j < len(row.cells) and _unit_of(row.cells[j]) == unit:
                row.cells[j] = "0.5"
    return plain


def _unit_of(cell: str) -> str:
    """The cell's unit, or "". Clock values such as 59:30 and 1:01:00 all have the unit "time"."""
    unit = number.unit if (number := parse_number(cell)) else ""
    return "time" if unit in UNITS_PER_DAY else unit


def is_ordinary(layout: FileLayout) -> bool:
    """Whether the header is the first line, a word for each column, with the data under it."""
    are_words = all(layout.names[1:]) and not _has_value(layout.names)
    return are_words and layout.header_line == 1 and not layout.unit_lines


def _find_delimiter(head: list[str]) -> str:
    """The delimiter that best separates the numbers. Tab and semicolon are preferred to a comma,
    which also occurs inside numbers. Spaces come last, since they also occur inside text."""
    lines = [line for line in head if line.strip()]
    if not lines:
        return ","
    top, *rest = [line.strip() for line in lines]
    if rest and "," not in top and all(map(_ONE_NUMBER.fullmatch, rest)):
        return ";"  # One column, whose commas are decimal.
    counts = {delimiter: sum(delimiter in line for line in lines) for delimiter in "\t;,"}
    if len(top.split()) > 1 and _is_spaced(lines, max(counts.values())):
        return SPACES
    if counts["\t"] and _mixes_spaces_with_tabs(lines):
        return SPACES
    present = [delimiter for delimiter, count in counts.items() if count]
    if len(present) < 2:
        return present[0] if present else ","
    split = {mark: [_cells(line, mark) for line in lines if mark in line] for mark in present}
    split = {mark: [cells for cells in rows if len(cells) > 1] for mark, rows in split.items()}
    scores = {mark: sum(map(_has_quantity, rows)) for mark, rows in split.items()}
    if not any(scores.values()):  # A table of words.
        scores = {mark: len(rows) for mark, rows in split.items()}
    best = max(scores.values())
    return next((delimiter for delimiter, score in scores.items() if 2 * score > best), ",")


def _is_spaced(lines: list[str], otherwise_split: int) -> bool:
    """Whether spaces delimit the data. otherwise_split lines contain some other delimiter."""
    if 2 * otherwise_split > len(lines):
        return False
    spaced = [cells for cells in map(str.split, lines) if len(cells) > 1 and _has_value(cells)]
    return 2 * len(spaced) >= len(lines) and len(spaced) > otherwise_split


def _mixes_spaces_with_tabs(lines: list[str]) -> bool:
    """Whether tabs alone leave numbers joined, while spaces and tabs give rows of one width."""
    if len({len(_cells(line, SPACES)) for line in lines}) > 1:
        return False
    joined = (cell for line in lines for cell in line.split("\t") if len(cell.split()) > 1)
    return any(all(map(_is_value, cell.split())) and not _is_value(cell.strip()) for cell in joined)


def _cells(line: str, delimiter: str) -> list[str]:
    """Split one line into cells, tolerating bad quotes. Only the start of a long line is used."""
    line = line[:100_000].replace("\0", "")
    if delimiter == SPACES:
        line = line.replace("\t", " ").strip()
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))


def _without_sentences(rows: list[Row]) -> list[Row]:
    """Drop title lines above a space-separated header: they split into a different width."""
    width = sorted(len(row.cells) for row in rows)[len(rows) // 2]
    first = next(i for i, row in enumerate(rows) if len(row.cells) == width)
    return rows if _is_data(rows[first]) else rows[first:]


def _names_in(comment: Row | None, below: Row, delimiter: str) -> Row | None:
    """The comment line as a header, if it has a name for each cell of the data below, or None."""
    if comment is None or not _is_data(below):
        return None
    names = Row(comment.line, _cells(_BEFORE_NAMES.sub("", comment.cells[0]), delimiter))
    fits = _width(below) <= len(names.cells) <= len(below.cells)
    return names if fits and not _is_data(names) else None


def _find_header(rows: list[Row], title: str) -> Row | None:
    """The header: the non-data row above the data with most cells filled. None if there is none."""
    usual = sorted(map(_fullness, rows))[len(rows) // 2]
    full = [row for row in rows if _fullness(row) >= usual]
    start = _start_of_data(full)
    if start is None:
        return full[0]
    names = [row for row in rows if row.line < start.line and not _is_data(row)]
    # A row of missing values, such as NA,NA, is the header only if there is no other candidate.
    names = [row for row in names if not Markers().texts.issuperset(row.cells)] or names
    taken = {0, *(row.line for row in rows)}
    if names:
        # In a tie, prefer a row under a blank line, since what is above that is a title.
        return max(names, key=lambda row: (_fullness(row), row.line - 1 not in taken))
    if all(map(_is_value, rows[0].cells[: _width(rows[0])])):
        return None
    if _has_word_over_value(start, full[-1], Markers()):
        # If names follow a blank line further down, start was a setting, such as "Rate,100".
        for row, following in zip(full, full[1:]):
            opens_table = row.line - 1 not in taken and not _is_data(row)
            if opens_table and _has_word_over_value(row, following, Markers()):
                return row
        return start
    # Names may be whole numbers, such as years, but they seldom have decimals or are dates.
    if _is_value(start.cells[0]) and _has_value([c for c in start.cells if not c.isdecimal()]):
        return None
    raise ValueError(
        f"{title} line {start.line} could be names or data: give the line of the names as "
        f"{option('header')}, which is 0 if there are none"
    )


def _start_of_data(full: list[Row]) -> Row | None:
    """The first of two adjacent data rows, if any: a lone "Exported,2026-03-01" may be a title."""
    for row, following in zip(full, full[1:] + full[-1:]):
        if _is_data(row) and _is_data(following):
            return row
    return next(filter(_is_data, full), None)


def _unit_lines(below: list[Row], options: Options) -> list[int]:
    """The lines of units under the header: rows with no number or date, and a word above one."""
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
    """Whether the row holds a number or a date, and is not a header like "Country,2019,2020"."""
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
    """Whether the cell is a date, or a number with no unit but % or a currency.

    Other units do not count, since "2019 sales" may well be a name.
    """
    number = parse_number(cell)
    return bool(_SIGN_OR_NO_UNIT.fullmatch(number.unit) if number else parse_date(cell))


def _has_value(cells: list[str]) -> bool:
    return any(_is_value(cell.strip()) for cell in cells)


def _has_quantity(cells: list[str]) -> bool:
    return any(parse_number(cell) or parse_date(cell) for cell in map(str.strip, cells))


def _fullness(row: Row) -> int:
    """The number of filled cells. The first always counts: it is blank above row names."""
    return len(row.cells) - row.cells[1:].count("")


def _width(row: Row) -> int:
    return max(j + 1 for j, cell in enumerate(row.cells) if cell)

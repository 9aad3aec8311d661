"""The cells under the header, as columns of text, a few thousand rows at a time."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, repeat
from typing import NamedTuple

from .layout import FileLayout
from .text import SPACES, Row, TextFile, split_rows

BLOCK_SIZE = 100_000  # Characters; more in a wide file, so that a block still has enough rows.


class Block(NamedTuple):
    lines: list[int]  # Where each row starts.
    columns: list[list[str]]
    empty_lines: list[int]  # Of the empty rows, which are left out of the columns.


def read_blocks(file: TextFile, layout: FileLayout, last_line: int | None) -> Iterator[Block]:
    with file.open() as reader:
        reader.skip(layout.first_line - 1)
        while last_line is None or reader.count < last_line:
            first = reader.count + 1
            lines = reader.read(BLOCK_SIZE + 500 * len(layout.names))
            if not lines:
                return
            last = min(reader.count, last_line or reader.count)
            if columns := _split_plain(lines[: last - first + 1], layout):
                yield Block(list(range(first, last + 1)), columns, [])
            else:
                rows = split_rows(chain(lines, reader), layout.delimiter, first, last, file.title)
                yield _as_block(rows, layout, file.title)


def _split_plain(lines: list[str], layout: FileLayout) -> list[list[str]] | None:
    """The quick way, for lines with no quotes that are all of full width and not empty."""
    delimiter, width = layout.delimiter, len(layout.names)
    text = delimiter.join(lines)
    if delimiter == SPACES or '"' in text or "`" in text:
        return None
    if set(map(str.count, lines, repeat(delimiter))) != {width - 1}:
        return None
    cells = text.split(delimiter)
    columns = [cells[j::width] for j in range(width)]
    return columns if all(map(str.strip, columns[0])) else None


def _as_block(rows: list[Row], layout: FileLayout, title: str) -> Block:
    width = len(layout.names)
    lines, table, empty_lines = [], [], []
    for row in rows:
        if row.is_empty():
            empty_lines.append(row.line)
        else:
            lines.append(row.line)
            table.append(row.cells if len(row.cells) == width else _to_width(row, layout, title))
    return Block(lines, [[cells[j] for cells in table] for j in range(width)], empty_lines)


def _to_width(row: Row, layout: FileLayout, title: str) -> list[str]:
    """A short row ends in missing values, unless spaces leave it unclear which cell is missing."""
    width, count = len(layout.names), len(row.cells)
    if count < width and layout.delimiter != SPACES:
        return row.cells + [""] * (width - count)
    if count > width and not "".join(row.cells[width:]).strip():
        return row.cells[:width]
    top = f"the header on line {layout.header_line}" if layout.header_line else "the first row"
    remedy = f"quote any cell that holds {layout.delimiter!r}" if count > width else "fill it in"
    raise ValueError(
        f"{title} line {row.line} has {count} cells but {top} has {width}: {remedy}, or give "
        "--delimiter, --header or --last (delimiter=, header= or last= in read_csv)"
    )

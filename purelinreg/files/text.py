"""A file's text, a limited amount at a time, and its division into rows of cells."""

from __future__ import annotations

import csv
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from os import PathLike
from threading import Lock
from typing import NamedTuple, TextIO

from .options import option

MAX_LINE = 2_000_000  # Characters.
SPACES = " "  # As a delimiter, it stands for any run of spaces and tabs.
_FIELD_LIMIT_LOCK = Lock()


class Row(NamedTuple):
    line: int  # Where it starts: a quoted cell may run over several lines.
    cells: list[str]

    def is_empty(self) -> bool:
        """A Markdown fence around the table counts as empty too."""
        return "".join(self.cells).strip() in ("", "```", "```csv")


class LineReader:
    """An open file that counts its lines, and refuses one that is too long before it is read."""

    def __init__(self, stream: TextIO, title: str) -> None:
        self.stream, self.title = stream, title
        self.count = 0

    def read(self, size: int = 0) -> list[str]:
        """Whole lines without their ends: size characters, and on to the end of a line."""
        text = self.stream.read(min(size, MAX_LINE)) + self.stream.readline(MAX_LINE + 1)
        if not text:
            return []
        lines = text.removesuffix("\n").split("\n")
        self.count += len(lines)
        if len(lines[-1]) > MAX_LINE:
            raise ValueError(
                f"{self.title} line {self.count} is longer than the limit of {MAX_LINE:,} "
                "characters: check that this is a CSV file, with one row to a line"
            )
        return lines

    def __iter__(self) -> Iterator[str]:
        while lines := self.read():
            yield from lines

    def skip(self, count: int) -> None:
        while self.count < count and self.read():
            pass


@dataclass(frozen=True)
class TextFile:
    """Each pass opens the file afresh. title is what errors call it."""

    path: str | PathLike[str]
    encoding: str
    title: str

    @contextmanager
    def open(self) -> Iterator[LineReader]:
        try:
            with open(self.path, encoding=self.encoding) as stream:
                yield LineReader(stream, self.title)
        except UnicodeError as error:
            encoding = getattr(error, "encoding", self.encoding).upper()
            raise ValueError(
                f"{self.title} line {self._undecodable_line()} is not {encoding} text: save the "
                f"file as CSV UTF-8, or name its encoding, as in {option('encoding', 'cp1252')}"
            ) from None

    def _undecodable_line(self) -> int:
        with open(self.path, encoding=self.encoding) as stream:
            reader = LineReader(stream, self.title)
            try:
                while reader.read():
                    pass
            except UnicodeDecodeError as error:  # Python decodes some lines ahead of the reader.
                return reader.count + 1 + error.object[: error.start].count(b"\n")
            except UnicodeError:
                pass
            return reader.count + 1


def split_rows(
    lines: Iterable[str], delimiter: str, first: int, last: int, title: str
) -> list[Row]:
    """The rows that start on lines first to last. More lines are taken only to close a quote."""
    if delimiter == SPACES:
        lines = (line.replace("\t", " ").strip() for line in lines)
    ended = (line + "\n" for line in lines)
    # Without strict, one stray quote would swallow the rest of the file unseen.
    reader = csv.reader(ended, delimiter=delimiter, skipinitialspace=True, strict=True)
    rows, line = [], first
    try:
        with _long_cells(), suppress(StopIteration):
            while line <= last:
                rows.append(Row(line, next(reader)))
                line = first + reader.line_num
    except csv.Error as error:
        remedy = f"check its quotes, or give {option('delimiter', 'CHARACTER')}"
        raise ValueError(f"{title} line {line} is not CSV ({error}): {remedy}") from None
    return rows


@contextmanager
def _long_cells() -> Iterator[None]:
    """The csv module has one limit for the whole process, so it is put back afterwards."""
    with _FIELD_LIMIT_LOCK:
        before = csv.field_size_limit(MAX_LINE)
        try:
            yield
        finally:
            csv.field_size_limit(before)

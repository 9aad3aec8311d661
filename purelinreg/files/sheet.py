"""A CSV file as named columns."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from os import PathLike
from typing import Any

from ..data.source import Chunk, Source, Wanted
from .grid import Grid
from .survey import Survey, loosely


def read_csv(
    path: str | PathLike[str],
    *,
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str = "utf-8-sig",
) -> Sheet:
    """The file as a mapping from names to lists of numbers, text or datetimes; None is missing.

    A column is interpreted when it is first used, so a fault in another one is no obstacle.
    """
    sheet = open_csv(path, str(path), delimiter, decimal, encoding)
    sheet.held = [(lines, list(zip(*rows))) for lines, rows in sheet.grid.blocks()]
    return sheet


def open_csv(
    path: str | PathLike[str], title: str, delimiter: str | None, decimal: str | None, encoding: str
) -> Sheet:
    """A sheet that reads the file again for each pass."""
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal is {decimal!r}: use '.' or ','")
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n'):
        raise ValueError(f"delimiter is {delimiter!r}: use one character, such as ';'")
    return Sheet(Grid(path, encoding, title, delimiter), decimal)


class Sheet(Source, Mapping[str, list[Any]]):
    unit = "line"
    sibling: Sheet | None = None  # A file of the same origin, whose decimal mark is a clue.
    held: list[tuple[list[int], list[tuple[str, ...]]]] | None = None  # Lines and columns of text.
    progress: Callable[[int], None] | None = None  # Told of the line that each pass has reached.

    def __init__(self, grid: Grid, decimal: str | None) -> None:
        self.grid, self.decimal, self.names, self.title = grid, decimal, grid.names, grid.title
        self.loose_names = [loosely(name) for name in self.names]
        self.surveys: dict[int, Survey] = {}
        self.columns_read: dict[str, list[Any]] = {}

    def __getitem__(self, name: str) -> list[Any]:
        if name not in self:
            raise KeyError(name)
        if name not in self.columns_read:
            chunks = self.chunks({name: ""})
            self.columns_read[name] = [value for _, part in chunks for value in part[name]]
        return self.columns_read[name][:]  # A fit reads the text, so would not see a change.

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and bool(self.matches(name))

    def __iter__(self) -> Iterator[str]:
        return filter(None, self.names)

    def __len__(self) -> int:
        return len(list(iter(self)))

    def __repr__(self) -> str:
        return f"<{self.title}: {', '.join(self)}>"

    def matches(self, name: str) -> list[int]:
        loose = loosely(name)
        return super().matches(name) or [
            j for j, known in enumerate(self.loose_names) if known == loose
        ]

    def kinds(self, wanted: Wanted) -> dict[str, str]:
        surveys = self._surveyed([self.find(name) for name in wanted])
        return {name: survey.kind(wanted[name]) for name, survey in zip(wanted, surveys)}

    def chunks(self, wanted: Wanted) -> Iterator[Chunk]:
        places = [self.find(name) for name in wanted]
        readers = [
            survey.reader(labels, self.decimal, self._clues)
            for survey, labels in zip(self._surveyed(places), wanted.values())
        ]
        for lines, columns in self._cells(places):
            yield lines, {name: read(cells) for name, read, cells in zip(wanted, readers, columns)}

    def _cells(self, places: list[int]) -> Iterator[tuple[list[int], list[list[str]]]]:
        if self.held is not None:
            for lines, columns in self.held:
                yield lines, [list(columns[j]) for j in places]
            return
        for lines, rows in self.grid.blocks():
            if self.progress:
                self.progress(lines[-1])
            yield lines, [[row[j] for row in rows] for j in places]

    def _surveyed(self, places: list[int]) -> list[Survey]:
        new = {j: Survey(partial(self._fault, j)) for j in places if j not in self.surveys}
        if new:
            for lines, columns in self._cells(list(new)):
                for survey, cells in zip(new.values(), columns):
                    survey.see(lines, cells)
            self.surveys.update(new)
        return [self.surveys[j] for j in places]

    def _fault(self, j: int, line: int, cell: str, remedy: str) -> ValueError:
        return self.fault(line, self.names[j], cell, remedy)

    def _clues(self, cell: str) -> set[str]:
        """The other columns' decimal marks. Failing those, points are decimal between commas."""
        commas = self.grid.delimiter == "," and len(self.names) > 1 and "." in cell
        return (
            self._marks() or (self.sibling._marks() if self.sibling else set()) or set("." * commas)
        )

    def _marks(self) -> set[str]:
        surveys = self._surveyed(list(range(len(self.names))))
        return {mark for survey in surveys for mark in survey.marks()}

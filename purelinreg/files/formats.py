"""How a column's cells become values, once it is known what the column holds."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any
from unicodedata import normalize

from .dates import parse_date
from .missing import Markers
from .numbers import parse_number, plain_numbers, to_ascii

BOOLEANS = {"true": True, "false": False}


@dataclass(frozen=True)
class Format:
    """decimal and order are "" where every choice would give the same values."""

    kind: str  # "number", "date", "text" or "boolean".
    decimal: str = ""
    sign: str = ""  # The % or currency that every number has.
    order: str = ""  # Of day, month and year.

    def read(self, cells: list[str], markers: Markers) -> list[Any]:
        values = self.read_plain(cells, markers)
        if values is None:
            by_cell = {cell: self._value(cell.strip(), markers) for cell in set(cells)}
            return [by_cell[cell] for cell in cells]
        return values

    def read_plain(self, cells: list[str], markers: Markers) -> list[Any] | None:
        """The quick way, if every cell is a marker or a number as Python spells it."""
        if self.kind != "number":
            return None
        allow_points = self.decimal == "."
        values: list[Any] | None = plain_numbers(cells, allow_points)
        if values is None:
            present = plain_numbers([c for c in cells if c not in markers.texts], allow_points)
            if present is None:
                return None
            numbers = iter(present)
            values = [None if cell in markers.texts else next(numbers) for cell in cells]
        if markers.numbers:
            return [None if value in markers.numbers else value for value in values]
        return values

    def _value(self, cell: str, markers: Markers) -> Any:
        if cell in markers.texts:
            return None
        if self.kind == "text":
            return normalize("NFC", cell)
        if self.kind == "boolean":
            return BOOLEANS[cell.lower()]
        if markers.among_numbers(cell):
            return None
        if self.kind == "date":
            return parse_date(to_ascii(cell))[self.order or "dmy"]
        number = parse_number(cell)
        if number is None:
            raise ValueError(f"{cell[:60]!r} was not there before: the file changed while in use")
        value = number.values[self.decimal or "."]
        return None if value in markers.numbers else value

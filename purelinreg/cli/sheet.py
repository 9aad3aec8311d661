"""A table of results, and how it is written as text, JSON or CSV."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import compress
from math import isfinite, isnan
from typing import NamedTuple, TextIO

from ..stats.printing import aligned

# nan is a missing answer. None is an unknown one, such as a date outside the years 1 to 9999.
type Entry = str | float | datetime | None
# Dashes alone are a common marker of a missing value, and no spreadsheet takes them for a formula.
_LIKE_A_FORMULA = re.compile(r"\s*(?:[=+@]|-+[^-])")
_SIGNED_NUMBER = re.compile(r"[-+][$€£]?[\d.,]+(?:[eE][-+]?\d+)?%?")  # As a spreadsheet reads one.


class Heading(NamedTuple):
    """What a column is called in each form of output. None leaves it out of that form."""

    json: str | None = None
    csv: str | None = None
    text: str | None = None


class Sheet:
    """A table of results. rows may be a generator, so a sheet can be written only once."""

    def __init__(
        self, headings: list[Heading], rows: Iterable[Sequence[Entry]], decimal: str = "."
    ) -> None:
        self.headings, self.rows, self.decimal = headings, rows, decimal

    def __str__(self) -> str:
        """The sheet as aligned text, without any column that is entirely empty."""
        titles, rows = self._in_form("text")
        columns = zip(titles, *[map(entry_text, row) for row in rows], strict=True)
        filled = [column for column in columns if any(column[1:])]
        return "\n".join(aligned([list(row) for row in zip(*filled, strict=True)]))

    def records(self) -> list[dict[str, Entry]]:
        keys, rows = self._in_form("json")
        return [dict(zip(keys, row, strict=True)) for row in rows]

    def write_csv(self, file: TextIO) -> None:
        names, rows = self._in_form("csv")
        delimiter = ";" if self.decimal == "," else ","
        writer = csv.writer(file, delimiter=delimiter, lineterminator="\n")
        writer.writerow(map(self._csv_cell, _distinct_names(names)))
        writer.writerows(map(self._csv_cell, row) for row in rows)

    def _in_form(self, form: str) -> tuple[list[str], Iterator[Iterator[Entry]]]:
        names = [getattr(heading, form) for heading in self.headings]
        is_shown = [name is not None for name in names]
        return list(compress(names, is_shown)), (compress(row, is_shown) for row in self.rows)

    def _csv_cell(self, entry: Entry) -> str:
        if isinstance(entry, str):  # A leading apostrophe makes a spreadsheet keep it as text.
            is_unsafe = _LIKE_A_FORMULA.match(entry) and not _SIGNED_NUMBER.fullmatch(entry.strip())
            return f"'{entry}" if is_unsafe else entry
        if isinstance(entry, bool):
            return "TRUE" if entry else "FALSE"
        if isinstance(entry, datetime):
            return entry.isoformat(" ", "seconds")
        if entry is None or not isfinite(entry):  # Spreadsheets have no infinity.
            return ""
        return repr(entry).replace(".", self.decimal)


def _distinct_names(names: list[str]) -> list[str]:
    """The names with repeats numbered, so that a second column called low becomes low_2."""
    distinct: dict[str, None] = {}
    for name in names:
        candidate, count = name, 1
        while candidate in distinct:
            count += 1
            candidate = f"{name}_{count}"
        distinct[candidate] = None
    return list(distinct)


def entry_text(entry: Entry) -> str:
    if isinstance(entry, str):
        return entry
    if entry is None:
        return "no date"
    if isinstance(entry, datetime):
        return f"{entry:%Y-%m-%d %H:%M%:z}"
    if isnan(entry):
        return ""
    return f"{entry:.0f}" if 1e7 <= abs(entry) < 1e15 else f"{entry:.7g}"  # Timestamps stay whole.


def as_json(value: object) -> object:
    if isinstance(value, float):
        return value if isfinite(value) else None  # JSON has no NaN or infinity.
    if value is None or isinstance(value, (str, int)):
        return value
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds")
    if isinstance(value, Sheet):
        return as_json(value.records())
    if isinstance(value, list):
        return list(map(as_json, value))
    if isinstance(value, dict):
        return {key: as_json(item) for key, item in value.items()}
    return as_json(value._asdict() if hasattr(value, "_asdict") else vars(value))

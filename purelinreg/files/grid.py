"""Where the table is in a CSV file: its delimiter, its header and its rows."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from os import PathLike
from statistics import median_high
from unicodedata import normalize

from .survey import MISSING, loosely

_SAMPLE = 100  # Lines that decide the delimiter and the header.
_FOOT = 10  # Rows in which totals are looked for; notes may follow them.
_YEAR = re.compile(r"\s*(19|20)\d\d\s*")
_VALUE = re.compile(r"\s*[-+−]?[.,]?\d[-+\d.,/: eET]*")
_TOTAL = re.compile(r"(grand |sub-?)?(total[se]?|totaal|summe|jumlah|итого)\b|gesamt|合计|合計")
_PERHAPS_TOTAL = re.compile(r"(sum|all|average|mean|overall):?")


class Grid:
    """The cells as text. Each pass opens the file afresh, so none are held."""

    def __init__(
        self, path: str | PathLike[str], encoding: str, title: str, delimiter: str | None
    ) -> None:
        self.path, self.encoding, self.title = path, encoding, title
        head = list(islice(self._lines(), _SAMPLE))
        self.delimiter = delimiter or _delimiter(head)
        self.sample = list(islice(self._rows(), _SAMPLE))
        if not self.sample:
            raise ValueError(f"{title} is empty: it needs a line of column names, and rows")
        self.header_line, header = _header(self.sample)
        self.names = [normalize("NFC", " ".join(name.strip("\ufeff").split())) for name in header]

    def blocks(self) -> Iterator[tuple[list[int], list[list[str]]]]:
        """Line numbers and rows of full width, some at a time."""
        width = len(self.names)
        rows = (item for item in self._rows() if item[0] > self.header_line)
        last: list[tuple[int, list[str]]] = []
        while block := list(islice(rows, 64 + 20_000 // width)):
            for line, row in block:
                if len(row) != width:
                    if "".join(row[width:]).strip():
                        raise ValueError(
                            f"{self.title} line {line} has {len(row)} cells but the header on line "
                            f"{self.header_line} has {width}: quote any cell that holds "
                            f"{self.delimiter!r}, or give --delimiter"
                        )
                    row += [""] * (width - len(row))
            last = (last + block[-_FOOT:])[-_FOOT:]
            yield [line for line, _ in block], [row for _, row in block]
        for line, row in last:
            self._refuse_totals(line, row)

    def _refuse_totals(self, line: int, row: list[str]) -> None:
        """A label that is common in its column is a level, and a row with no figures is a note."""
        for j, label in enumerate(map(loosely, row) if _has_value(row) else ()):
            if _TOTAL.match(label):
                common = (len(self.sample) - 1) / 5
            elif j == 0 and _PERHAPS_TOTAL.fullmatch(label):
                common = 1
            else:
                continue
            if (
                sum(other[j : j + 1] == [row[j]] for at, other in self.sample if at != line)
                < common
            ):
                raise ValueError(
                    f"{self.title} line {line}, column {j + 1} is {row[j]!r}: "
                    "delete a row of totals, or rename this cell if the row is data"
                )

    def _lines(self) -> Iterator[str]:
        count = 0
        try:
            with open(self.path, encoding=self.encoding, newline="") as lines:
                for count, line in enumerate(lines, 1):  # noqa: B007 (the handler needs count)
                    yield line
        except UnicodeError as error:
            before = getattr(error, "object", b"")[: getattr(error, "start", 0)]
            raise ValueError(
                f"{self.title} line {count + len((before + b'.').splitlines())} is not "
                f"{getattr(error, 'encoding', 'such').upper()} text: save the file as CSV UTF-8, "
                "or give its --encoding, such as cp1252 or utf-16"
            ) from None

    def _rows(self) -> Iterator[tuple[int, list[str]]]:
        # Without strict, one stray quote would swallow the rest of the file unseen.
        reader = csv.reader(
            self._lines(), delimiter=self.delimiter, skipinitialspace=True, strict=True
        )
        line = 1
        try:
            for row in reader:
                if "".join(row).strip() not in ("", "```", "```csv"):  # Or a Markdown fence.
                    yield line, row
                line = reader.line_num + 1
        except csv.Error as error:
            remedy = "check its quotes, and the file's --delimiter and --encoding"
            raise ValueError(f"{self.title} line {line} is not CSV ({error}): {remedy}") from None


def _delimiter(lines: list[str]) -> str:
    """The one that sets numbers apart. A comma comes last, since it also occurs inside them."""
    head, *rest = [line.strip() for line in lines if line.strip()] or [""]
    if "," not in head and rest and all(re.fullmatch(r"-?[\d.]+(,\d+)?", line) for line in rest):
        return ";"  # One column, with decimal commas.
    scores = {}
    for delimiter in "\t;,":
        rows = []
        with suppress(csv.Error):
            rows = [row for row in csv.reader(lines, delimiter=delimiter) if len(row) > 1]
        scores[delimiter] = sum(1 + 100 * _has_value(row) for row in rows)
    best = max(scores.values())
    return next((key for key, score in scores.items() if 2 * score > best), ",")


def _header(rows: list[tuple[int, list[str]]]) -> tuple[int, list[str]]:
    """The fullest row of words above the data; titles and notes are shorter, or set apart."""
    filled = [sum(cell.strip() not in MISSING for cell in row) for _, row in rows]
    usual, numeric = median_high(filled), [_has_value(row) for _, row in rows]
    # The first name may be blank, above the names of the rows.
    full = [count + (not row[0]) >= usual for count, (_, row) in zip(filled, rows)]
    after_gap = [False] + [b[0] > a[0] + 1 for a, b in zip(rows, rows[1:])]
    data = [a and b for a, b in zip(full, numeric)] + [True]
    start = next((i for i in range(len(rows)) if data[i] and data[i + 1]), 0)
    words = [i for i in range(start) if not numeric[i] and (full[i] or 2 * filled[i] > usual)]
    if not any(full[i] for i in words) and all(map(_YEAR.fullmatch, rows[start][1][1:] or ["0"])):
        return rows[start]  # Columns named by years.
    if words:
        return rows[max(words, key=lambda i: (filled[i], after_gap[i], -i))]
    # Notes with figures in them look like data, but a gap sets them apart from the header.
    first = full.index(True)
    apart = (i for i in range(len(rows)) if after_gap[i] and full[i] and not numeric[i])
    return rows[next(apart, first) if numeric[first] else first]


def _has_value(row: list[str]) -> bool:
    return any(map(_VALUE.fullmatch, row))

"""What a column of text cells holds. It is judged whole, and what cannot be told is refused."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from math import isfinite
from typing import Any
from unicodedata import normalize

from .dates import ORDERS, readings

MISSING = {"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "?"}
_NO_NUMBER = re.compile(r"na|n/a|n\.a\.|nan|null|none|nil|missing|\\n|<na>|[-–—.*]+", re.IGNORECASE)
_STYLES = {
    mark: re.compile(
        rf"[+-]?(?=\{mark}?\d)(?:\d*|[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+{indian})"
        rf"(?:\{mark}\d*)?(?:[eE][+-]?\d+)?"
    )
    for mark, group, indian in [(".", ",", r"|[1-9]\d?(?:,\d\d)+,\d{3}"), (",", ".", "")]
}
_LOOKALIKES = str.maketrans("−－．，’\u00a0\u202f\u2009", "--.,'   ")
# A number with a unit or a currency, or a date or a time that we cannot read.
_NEARLY_A_NUMBER = re.compile(
    r"(?!\d+(?:st|nd|rd|th|\+| ?[-–] ?\d+|[- ]?Q\d)$)"  # But 1st, 65+ and 18-25 are labels.
    r"[-+(<>~'= ]*(?:[A-Z]{0,2}[$€£¥₹]|R[psM]\.?|kr\.?|USD|EUR|GBP|CHF|IDR|INR)?[- ]*\.?\d"
    r"|(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[-/ ']\d"
    r"|.*\d[.,:/]\d|#[A-Z/0]+[!?]|[+-]?inf(inity)?$"
)
_NUMBERS = ("whole", ".", ",", "either")

Fault = Callable[[int, str, str], ValueError]  # From a line, a cell and the remedy.


def loosely(text: str) -> str:
    """The text without the differences that people do not mean."""
    return " ".join(normalize("NFKC", text).casefold().split()).strip(".\0")


class Survey:
    """Sees a column's cells chunk by chunk, in bounded memory, and then says how to read them."""

    def __init__(self, fault: Fault) -> None:
        self.fault = fault
        self.counts: Counter[str] = Counter()
        self.first: dict[str, tuple[int, str]] = {}  # The line and text of each sort's first cell.
        self.orders = set(ORDERS)
        self.spellings: dict[str, tuple[str, int]] = {}

    def see(self, lines: list[int], cells: list[str]) -> None:
        joined = "".join(cells)
        if "_" not in joined and ("." in self.first or "." not in joined):
            with suppress(ValueError):  # Plain numbers with nothing more to tell: the usual case.
                if isfinite(sum(map(float, cells))):
                    self._note("whole", lines[0], cells[0], len(cells))
                    return
        first_lines = dict(zip(reversed(cells), reversed(lines)))
        for cell in dict.fromkeys(cells):
            if cell.strip() not in MISSING:
                self._sort(first_lines[cell], cell.strip())

    def _note(self, sort: str, line: int, cell: str, count: int = 1) -> None:
        self.counts[sort] += count
        self.first.setdefault(sort, (line, cell))

    def _sort(self, line: int, cell: str) -> None:
        plain = cell.translate(_LOOKALIKES)
        marks = [mark for mark, style in _STYLES.items() if style.fullmatch(plain)]
        if marks and isfinite(float(plain.translate(_TO_PYTHON[marks[0]]))):
            unmarked = "." not in plain and "," not in plain
            self._note("whole" if unmarked else "either" if marks[1:] else marks[0], line, cell)
        elif moments := readings(plain):
            self._note("date", line, cell)
            self.orders &= moments.keys()
            if len(set(moments.values())) > 1:
                self._note("two-way date", line, cell)
            if not self.orders:
                self._note("odd date", line, cell)
        elif _NEARLY_A_NUMBER.match(plain):
            self._note("nearly", line, cell)
        elif not _NO_NUMBER.fullmatch(cell):
            self._note("word", line, cell)
            if len(self.spellings) < 2000:  # More levels than that cannot be fitted anyway.
                text = normalize("NFC", cell)
                if self.spellings.setdefault(loosely(cell), (text, line))[0] != text:
                    self._note("misspelt", line, cell)

    def kind(self, labels: str) -> str:
        """With labels, the user has said that the cells are categories, so none is a stray."""
        numbers, dates = sum(self.counts[sort] for sort in _NUMBERS), self.counts["date"]
        kind, values = (
            "date" if dates > numbers else "number",
            numbers + dates + self.counts["nearly"],
        )
        others = _NUMBERS if kind == "date" else ("date",)
        strays = [self.first[sort] for sort in ("word", "nearly", *others) if sort in self.first]
        if not strays and labels != "text":
            return kind
        if labels:
            return "text"
        if self.counts["word"] <= 4 * values:
            form = " (YYYY-MM-DD)" if dates else "" if numbers else " or date"
            remedy = f"write a plain {kind}{form} or leave it empty; for labels, use factor()"
            raise self.fault(*min(strays), remedy)
        if "misspelt" in self.first:
            line, cell = self.first["misspelt"]
            other, at = self.spellings[loosely(cell)]
            remedy = f"line {at} spells it {other!r}; match them, or use factor() to keep both"
            raise self.fault(line, cell, remedy)
        return "text"

    def marks(self) -> set[str]:
        """The decimal marks that this column proves, if it is one of numbers."""
        mostly_numbers = 2 * sum(self.counts[sort] for sort in _NUMBERS) > sum(self.counts.values())
        return self.first.keys() & {".", ","} if mostly_numbers else set()

    def reader(
        self, labels: str, decimal: str | None, clues: Callable[[str], set[str]]
    ) -> Callable[[list[str]], list[Any]]:
        """A function from cells to values. clues(cell) gives the marks that the file suggests."""
        kind = self.kind(labels)
        if kind == "text":
            return lambda cells: _each(
                cells, lambda cell: normalize("NFC", cell), MISSING.__contains__
            )
        if kind == "date":
            order = self._order()
            return lambda cells: _each(
                cells, lambda cell: readings(cell.translate(_LOOKALIKES))[order]
            )
        mark = decimal or self._mark(clues)
        other = "," if mark == "." else "."
        if other in self.first:
            raise self.fault(
                *self.first[other], f"the decimal mark here is {mark!r}; use one throughout"
            )
        return lambda cells: _numbers(cells, mark)

    def _order(self) -> str:
        remedy = "write the dates as YYYY-MM-DD"
        if not self.orders:
            raise self.fault(*self.first["odd date"], f"earlier dates have another order; {remedy}")
        if len(self.orders) > 1 and "two-way date" in self.first:
            either = " or ".join(sorted(self.orders))
            raise self.fault(*self.first["two-way date"], f"it is ambiguous, {either}; {remedy}")
        return min(self.orders)

    def _mark(self, clues: Callable[[str], set[str]]) -> str:
        proven = [mark for mark in self.first if mark in (".", ",")]
        if proven or "either" not in self.first:
            return proven[0] if proven else "."
        marks = clues(self.first["either"][1])
        if len(marks) != 1:
            remedy = "it is ambiguous, decimals or thousands; give --decimal . or --decimal ,"
            raise self.fault(*self.first["either"], f"{remedy} (decimal= in read_csv)")
        return marks.pop()


_TO_PYTHON = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}


def _is_no_number(cell: str) -> bool:
    return cell in MISSING or bool(_NO_NUMBER.fullmatch(cell))


def _each(
    cells: list[str], read: Callable[[str], Any], missing: Callable[[str], bool] = _is_no_number
) -> list[Any]:
    values = {cell: None if missing(cell.strip()) else read(cell.strip()) for cell in set(cells)}
    return list(map(values.__getitem__, cells))


def _numbers(cells: list[str], mark: str) -> list[Any]:
    """Whole numbers stay ints, so that long ones keep their digits."""
    with suppress(ValueError):
        return list(map(int, cells))
    with suppress(ValueError):
        if mark == "." and isfinite(sum(values := list(map(float, cells)))):
            return values

    def number(cell: str) -> float:
        plain = cell.translate(_LOOKALIKES).translate(_TO_PYTHON[mark])
        return int(plain) if plain.lstrip("+-").isdecimal() else float(plain)

    return _each(cells, number)

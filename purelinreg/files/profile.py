"""What a column of text cells holds. It is judged whole, and what cannot be told is refused."""

from __future__ import annotations

import re
from collections.abc import Callable
from datetime import datetime
from itertools import combinations
from typing import NamedTuple
from unicodedata import normalize

from ..data.cells import shown
from .dates import ORDERS, parse_date
from .formats import BOOLEANS, Format
from .missing import Markers
from .numbers import Number, parse_number, plain_numbers, to_ascii
from .options import option

_MAX_DISTINCT = 2000  # Cells remembered of each sort. More levels than that cannot be fitted.
_LABEL = re.compile(r"\d+(?:st|nd|rd|th|\+| ?[-–] ?\d+|[- ]?Q\d)")  # 1st, 65+, 18-25, 2024Q1.
# A number with a unit, or a date or a time that we cannot read.
_MALFORMED = re.compile(
    r"[-+(<>~'= ]{0,9}(?:[A-Z]{0,2}[$€£¥₹]|R[psM]\.?|kr\.?|USD|EUR|GBP|CHF|IDR|INR)?[- ]{0,9}\.?\d"
    r"|(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[-/ ']\d"
    r"|.*\d[.,:/]\d|#[A-Z/0]+[!?]|[+-]?inf(?:inity)?$"
)

Fault = Callable[[int, str, str], ValueError]  # From a line, a cell's text and the remedy.


class Cell(NamedTuple):
    line: int
    text: str


def loosely(text: str) -> str:
    """The text without the differences that people do not mean."""
    return " ".join(normalize("NFKC", text).casefold().split()).strip(".\0")


class Profile:
    """Sees a column's cells block by block, in bounded memory, and then says how to read them.

    Where it keeps a Cell, that is the first of its sort, for an error to point at.
    """

    def __init__(self, markers: Markers, fault: Fault) -> None:
        self.markers, self.fault = markers, fault
        # By sort: "number", "date", "malformed", "word", or "dash" for a marker among numbers.
        self.first: dict[str, Cell] = {}
        self.distinct: dict[str, set[str]] = {}
        self.marks: dict[str, Cell] = {}  # Numbers that can be read with only one decimal mark.
        self.ambiguous_number: Cell | None = None
        self.signs: dict[str, Cell] = {}
        self.ruled_out: dict[str, Cell] = {}  # Dates that do not fit an order.
        self.ambiguous_dates: dict[tuple[str, str], Cell] = {}  # By two orders that disagree.
        self.spellings: dict[str, Cell] = {}
        self.misspelt: Cell | None = None

    def add(self, lines: list[int], cells: list[str]) -> None:
        if "" in self.signs and plain_numbers(cells, allow_points="." in self.marks):
            self._remember("number", cells)  # More plain numbers have nothing else to tell.
            return
        first_lines: dict[str, int] = {}
        for line, text in zip(lines, cells):
            first_lines.setdefault(text.strip(), line)
        for text, line in first_lines.items():
            if text not in self.markers.texts:
                cell = Cell(line, text)
                sort = self._examine(cell)
                self.first.setdefault(sort, cell)
                self._remember(sort, [text])

    def _remember(self, sort: str, cells: list[str]) -> None:
        known = self.distinct.setdefault(sort, set())
        for text in map(str.strip, cells):
            if len(known) == _MAX_DISTINCT:
                return
            if text not in self.markers.texts:
                known.add(text)

    def _examine(self, cell: Cell) -> str:
        if number := parse_number(cell.text):
            self._add_number(cell, number)
            return "number"
        text = to_ascii(cell.text)
        if moments := parse_date(text):
            self._add_date(cell, moments)
            return "date"
        if _MALFORMED.match(text) and not _LABEL.fullmatch(text):
            return "malformed"
        if self.markers.among_numbers(cell.text):
            return "dash"
        self._add_word(Cell(cell.line, normalize("NFC", cell.text)))
        return "word"

    def _add_number(self, cell: Cell, number: Number) -> None:
        self.signs.setdefault(number.sign, cell)
        if len(number.values) == 1:
            (mark,) = number.values
            self.marks.setdefault(mark, cell)
        elif number.values["."] != number.values[","]:
            self.ambiguous_number = self.ambiguous_number or cell

    def _add_date(self, cell: Cell, moments: dict[str, datetime]) -> None:
        for order in ORDERS:
            if order not in moments:
                self.ruled_out.setdefault(order, cell)
        for one, other in combinations(sorted(moments), 2):
            if moments[one] != moments[other]:
                self.ambiguous_dates.setdefault((one, other), cell)

    def _add_word(self, cell: Cell) -> None:
        if len(self.spellings) < _MAX_DISTINCT:
            earlier = self.spellings.setdefault(loosely(cell.text), cell)
            if earlier.text != cell.text:
                self.misspelt = self.misspelt or cell

    def _count(self, *sorts: str) -> int:
        return sum(len(self.distinct.get(sort, ())) for sort in sorts)

    def kind(self, labels: bool, opens_with_numbers: bool = False) -> str:
        """With labels, the user has said that the cells are categories, so none is a stray."""
        if set(self.first) == {"word"} and BOOLEANS.keys() >= {
            word.lower() for word in self.distinct["word"]
        }:
            return "boolean"
        has_more_dates = self._count("date") > self._count("number")
        kind = "date" if has_more_dates and not opens_with_numbers else "number"
        strays = [cell for sort, cell in self.first.items() if sort not in (kind, "dash")]
        if labels:
            return "text" if strays or any(self.signs) else kind
        if not strays:
            return kind
        values = self._count("number", "date", "malformed")
        # Unless four cells in five are words, it is likelier a spoilt column than one of labels.
        if opens_with_numbers or self._count("word") <= 4 * values:
            raise self.fault(*min(strays), self._remedy_for_stray(kind))
        if self.misspelt:
            line, text = self.spellings[loosely(self.misspelt.text)]
            remedy = (
                f"line {line} spells it {shown(text)}; match them, or use factor() to keep both"
            )
            raise self.fault(*self.misspelt, remedy)
        return "text"

    def _remedy_for_stray(self, kind: str) -> str:
        form = "date (YYYY-MM-DD)" if kind == "date" else "number"
        if kind not in self.first:
            form = "number or date (YYYY-MM-DD)"
        return (
            f"write a plain {form}; for labels, use factor(); for a marker or a footnote, "
            "give --missing or --last (missing= or last= in read_csv)"
        )

    def number_format(self, given: str | None, fallback: Callable[[str], str]) -> Format:
        """fallback gives the decimal mark for an ambiguous number, or "" if there is no telling."""
        signs, decimal = list(self.signs), given or next(iter(self.marks), "")
        if len(signs) > 1:
            line, text = self.signs[signs[0]]
            remedy = f"line {line} has {shown(text)}; give every number the same sign, or none"
            raise self.fault(*self.signs[signs[1]], remedy)
        advice = f"give {option('decimal', '. or ,')}"
        if not decimal and self.ambiguous_number:
            decimal = fallback(self.ambiguous_number.text)
            if not decimal:
                remedy = f"it is ambiguous, decimals or thousands; {advice}"
                raise self.fault(*self.ambiguous_number, remedy)
        for mark, cell in self.marks.items():
            if mark != decimal:
                remedy = f"the decimal mark here is {decimal!r}; use one throughout, or {advice}"
                raise self.fault(*cell, remedy)
        return Format("number", decimal=decimal, sign=signs[0] if signs else "")

    def date_format(self, given: str | None, fallback: str | None) -> Format:
        if given in self.ruled_out:
            remedy = (
                f"it is no date in the order {given}; correct it, or {option('dates', 'ORDER')}"
            )
            raise self.fault(*self.ruled_out[given], remedy)
        orders = [given] if given else [order for order in ORDERS if order not in self.ruled_out]
        if not orders:
            remedy = "earlier dates have another order; write the dates as YYYY-MM-DD"
            raise self.fault(*max(self.ruled_out.values()), remedy)
        if len(orders) == 1:
            return Format("date", order=orders[0])
        doubts = [cell for pair, cell in self.ambiguous_dates.items() if set(pair) <= set(orders)]
        if not doubts:
            return Format("date", order=orders[0] if "dmy" in self.ruled_out else "")
        if fallback and fallback in orders:
            return Format("date", order=fallback)
        remedy = f"give {option('dates', ' or '.join(orders))}, or write the dates as YYYY-MM-DD"
        raise self.fault(*min(doubts), f"it is ambiguous; {remedy}")

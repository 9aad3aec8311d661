"""What a column of text cells holds, and its values. What cannot be told is refused."""

import re
from collections import Counter, defaultdict
from datetime import datetime
from itertools import combinations
from typing import Any, NamedTuple
from unicodedata import normalize

from ..data.cells import shown
from .csv_text import Block, Options, option
from .source import Source
from .spelling import ORDERS, Markers, Numeral, parse_date, parse_number, plain_numbers

_MAX_DISTINCT = 2000  # Cells remembered of each sort. More levels than that cannot be fitted.
_BOOLEANS = {"true": True, "false": False}
_LABEL = re.compile(r"\d+(?:st|nd|rd|th|\+| ?[-–] ?\d+|[- ]?Q\d)")  # 1st, 65+, 18-25, 2024Q1.
# Something like a number, a date or a time, but in a form that we cannot read.
_MALFORMED = re.compile(
    r"[-−+(<>~'= ]{0,9}(?:[A-Z]{0,2}[$€£¥₹]|R[psM]\.?|kr\.?|USD|EUR|GBP|CHF|IDR|INR)?"
    r"[-−\s]{0,9}\.?\d"
    r"|(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[-/ ']\d"
    r"|.*\d[.,:/]\d|[+-]?inf(?:inity)?$"
)
_MAY_BE_LIST = re.compile(r"\d+,(?:0|[1-9]\d*)|0\d+,\d+")  # 12,3 may be, but not 27,02 or -1,5.


class Cell(NamedTuple):
    line: int
    text: str


class Hints(NamedTuple):
    """What decides where a column's own cells leave a doubt."""

    decimal: str  # The mark of the other columns or of the fitted file, or "".
    points_are_decimal: bool
    order: str  # Of the fitted file's dates, or "".
    expects_dates: bool  # Then 2009-10 is a month, and not a season.


class Format(NamedTuple):
    """decimal and order are "" where every choice would give the same values."""

    kind: str  # "number", "date", "text" or "boolean".
    decimal: str = ""
    unit: str = ""  # What stands by every number: %, a currency, or a word such as kg.
    order: str = ""  # Of day, month and year.


class ColumnReader:
    """Gathers evidence from the cells that it examines, in bounded memory, and reads by it.

    It starts with the file's opening rows. Where it keeps a Cell, that is the first of its sort,
    for an error to point at.
    """

    def __init__(
        self, place: int, opening: Block, options: Options, markers: Markers, source: Source
    ) -> None:
        self.place, self.options, self.markers, self.source = place, options, markers, source
        self.cells: dict[str, dict[str, int]] = defaultdict(dict)  # By sort, with the line of each.
        self.units: dict[str, Cell] = {}
        self.marks: dict[str, Cell] = {}  # Numbers that can be read with only one decimal mark.
        self.ambiguous_number: Cell | None = None
        self.only_lists = True  # Whether every decimal comma could also be the comma of a list.
        self.ruled_out: dict[str, Cell] = {}  # Dates that do not fit an order.
        self.ambiguous_dates: dict[tuple[str, str], Cell] = {}  # By two orders that disagree.
        self.markers_met: set[str] = set()
        self.has_seen_all = False

        self.examine(opening)
        self.opens_with_numbers = set(self.cells) - {"dash"} == {"number"}
        self.opens_ambiguous = self.ambiguous_number is not None and not self.marks
        self.opening_marks = set(self.marks) if self.opens_with_numbers else set()
        self.may_be_lists = self.only_lists and self.opening_marks == {","}

    def examine(self, block: Block) -> None:
        cells = block.columns[self.place]
        are_plain = plain_numbers(cells, ".") is not None
        have_points = "." in "".join(cells)
        seen = set(self.markers.texts)
        for line, text in zip(block.lines, map(str.strip, cells)):
            if text in seen:
                continue
            seen.add(text)
            alike = self.cells[self._sort_of(Cell(line, text))]
            if len(alike) < _MAX_DISTINCT:
                alike.setdefault(text, line)
            # More plain numbers have nothing to tell. Stopping is 3 times as fast on 500 columns.
            if are_plain and ("." in self.marks or not have_points):
                return

    def _sort_of(self, cell: Cell) -> str:
        if number := parse_number(cell.text):
            self._add_number(cell, number)
            return "number"
        if moments := parse_date(cell.text):
            self._add_date(cell, moments)
            return "season" if _is_season(cell.text) else "date"
        if _MALFORMED.match(cell.text) and not _LABEL.fullmatch(cell.text):
            return "malformed"
        return "dash" if self.markers.among_numbers(cell.text) else "word"

    def _add_number(self, cell: Cell, number: Numeral) -> None:
        self.units.setdefault(number.unit, cell)
        if len(number.values) == 1:
            (mark,) = number.values
            self.marks.setdefault(mark, cell)
            if mark == "," and not _MAY_BE_LIST.fullmatch(cell.text):
                self.only_lists = False
        elif number.values["."] != number.values[","]:
            self.ambiguous_number = self.ambiguous_number or cell

    def _add_date(self, cell: Cell, moments: dict[str, datetime]) -> None:
        for order in ORDERS:
            if order not in moments:
                self.ruled_out.setdefault(order, cell)
        for one, other in combinations(sorted(moments), 2):
            if moments[one] != moments[other]:
                self.ambiguous_dates.setdefault((one, other), cell)

    def needs_all_rows(self, way: str, hints: Hints) -> bool:
        """Numbers can be read as they come, once their decimal mark is known. Nothing else can.

        So a long file of numbers is read only once. If it has gaps or decimal commas, that is over
        five times as fast as examining it first.
        """
        if self.has_seen_all or way == "text":
            return False
        if way == "labels" or not self.opens_with_numbers:
            return True
        return self.ambiguous_number is not None and not self._known_mark(hints)

    def format(self, way: str, hints: Hints) -> Format:
        """By the cells examined so far. way is as in Wanted."""
        kind = "text" if way == "text" else self._kind(way == "labels", hints)
        if kind == "number":
            return self._number_format(hints)
        if kind == "date":
            return self._date_format(hints)
        return Format(kind)

    def _kind(self, labels: bool, hints: Hints) -> str:
        """With labels, the user has said that the cells are categories, so none is a stray."""
        counts = Counter({sort: len(cells) for sort, cells in self.cells.items()})
        if set(counts) == {"word"} and all(x.lower() in _BOOLEANS for x in self.cells["word"]):
            return "boolean"
        seasons_are_dates = counts["date"] or (hints.expects_dates and not labels)
        counts["date" if seasons_are_dates else "word"] += counts["season"]
        has_more_dates = counts["date"] > counts["number"] and not self.opens_with_numbers
        kind = "date" if has_more_dates else "number"
        fitting = (kind, "dash", "season") if has_more_dates else (kind, "dash")
        strays = [cells for sort, cells in self.cells.items() if sort not in fitting]
        if labels:
            return "text" if strays or any(self.units) else kind
        if not strays:
            return kind
        values = counts["number"] + counts["date"] + counts["malformed"]
        # Unless four cells in five are words, it is likelier a spoilt column than one of labels.
        if self.opens_with_numbers or counts["word"] <= 4 * values:
            form = "date (YYYY-MM-DD)" if kind == "date" else "number"
            if not counts[kind]:
                form = "number or date (YYYY-MM-DD)"
            remedy = (
                f"write a plain {form}; for labels, use factor(); for a marker or a footnote, "
                "give --missing or --last (missing= or last= in read_csv)"
            )
            text, line = next(iter(strays[0].items()))
            raise self._fault(Cell(line, text), remedy)
        self._refuse_two_spellings()
        return "text"

    def _refuse_two_spellings(self) -> None:
        first_spelling: dict[str, Cell] = {}
        for text, line in self.cells.get("word", {}).items():
            cell = Cell(line, normalize("NFC", text))
            first = first_spelling.setdefault(loosely(text), cell)
            if first.text != cell.text:
                remedy = "match them, or use factor() to keep both"
                raise self._fault(
                    cell, f"line {first.line} spells it {shown(first.text)}; {remedy}"
                )

    def _hinted_mark(self, hints: Hints) -> str:
        if self.ambiguous_number is None:
            return ""
        if hints.points_are_decimal and "." in self.ambiguous_number.text:
            return hints.decimal or "."
        return hints.decimal

    def _known_mark(self, hints: Hints) -> str:
        """The mark that no later cell can change, since rows may already have been read by it."""
        hinted = self._hinted_mark(hints) if self.opens_ambiguous else ""
        return self.options.decimal or hinted or next(iter(self.marks), "")

    def _number_format(self, hints: Hints) -> Format:
        if len(self.units) > 1:
            first, other, *_ = self.units.values()
            remedy = "give every number the same unit, or none; for labels, use factor()"
            raise self._fault(other, f"line {first.line} has {shown(first.text)}; {remedy}")
        decimal = self._known_mark(hints) or self._hinted_mark(hints)
        advice = f"give {option('decimal', '. or ,')}"
        if self.ambiguous_number and not decimal:
            remedy = f"it is ambiguous, decimals or thousands; {advice}"
            raise self._fault(self.ambiguous_number, remedy)
        for mark, cell in self.marks.items():
            if mark != decimal:
                remedy = f"the decimal mark here is {decimal!r}; use one throughout, or {advice}"
                raise self._fault(cell, remedy)
        return Format("number", decimal=decimal, unit=next(iter(self.units), ""))

    def _date_format(self, hints: Hints) -> Format:
        given = self.options.dates
        if given in self.ruled_out:
            remedy = (
                f"it is no date in the order {given}; correct it, or {option('dates', 'ORDER')}"
            )
            raise self._fault(self.ruled_out[given], remedy)
        orders = [given] if given else [order for order in ORDERS if order not in self.ruled_out]
        if not orders:
            remedy = "earlier dates have another order; write the dates as YYYY-MM-DD"
            raise self._fault(max(self.ruled_out.values()), remedy)
        doubts = [cell for pair, cell in self.ambiguous_dates.items() if set(pair) <= set(orders)]
        if not doubts:
            has_order = len(orders) == 1 or "dmy" in self.ruled_out
            return Format("date", order=orders[0] if has_order else "")
        if hints.order in orders:
            return Format("date", order=hints.order)
        remedy = f"give {option('dates', ' or '.join(orders))}, or write the dates as YYYY-MM-DD"
        raise self._fault(min(doubts), f"it is ambiguous; {remedy}")

    def _fault(self, cell: Cell, remedy: str) -> ValueError:
        return self.source.fault(cell.line, self.source.names[self.place], cell.text, remedy)

    def read_plain(self, block: Block, form: Format) -> list[Any] | None:
        """The values, if every cell is a marker or a plain number: those need no examining.

        On a file of 1,000,000 x 5 numbers, this is over ten times as fast as examine and read.
        """
        if form.kind != "number" or form.unit:
            return None
        cells, texts = block.columns[self.place], self.markers.texts
        codes = self.markers.numbers
        if not codes and (values := plain_numbers(cells, form.decimal)) is not None:
            return values
        values = plain_numbers([cell for cell in cells if cell not in texts], form.decimal)
        if values is None or (codes and not codes.isdisjoint(values)):
            return None
        self.markers_met |= texts.intersection(cells)
        numbers = iter(values)
        return [None if cell in texts else next(numbers) for cell in cells]

    def read(self, block: Block, form: Format) -> list[float | str | datetime | None]:
        """The values of cells that have been examined."""
        cells = block.columns[self.place]
        values = {cell: self._value(cell.strip(), form) for cell in set(cells)}
        self.markers_met |= {cell.strip() for cell, value in values.items() if value is None}
        return [values[cell] for cell in cells]

    def _value(self, cell: str, form: Format) -> float | str | datetime | None:
        if cell in self.markers.texts:
            return None
        if form.kind == "text":
            return normalize("NFC", cell)
        if form.kind == "boolean":
            return _BOOLEANS[cell.lower()]
        if self.markers.among_numbers(cell):
            return None
        if form.kind == "date":
            return parse_date(cell)[form.order or "dmy"]
        number = parse_number(cell)
        if number is None:
            raise ValueError(f"{shown(cell)} was not there before: the file changed while in use")
        value = number.values[form.decimal or "."]
        return None if value in self.markers.numbers else value


def _is_season(text: str) -> bool:
    """Whether it may be a year and the next, as 2009-10 is, as well as a year and a month."""
    year, _, rest = text.partition("-")
    return year.isdecimal() and rest == f"{(int(year) + 1) % 100:02}"


def loosely(text: str) -> str:
    """The text without the differences that people do not mean."""
    return " ".join(normalize("NFKC", text).casefold().split()).strip(".\0")

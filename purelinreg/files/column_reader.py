"""Infer the type and format of a column of text cells, and convert it. Ambiguity is an error."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from datetime import datetime
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple
from unicodedata import normalize

from ..data.caller import option
from ..data.cells import shown
from .csv_text import Block, Options, missing_option
from .source import Source
from .spelling import (
    COMPACT_DAY,
    CURRENCY_SIGN,
    ORDERS,
    THREE_FIELDS,
    UNITS_PER_DAY,
    Markers,
    Numeral,
    parse_date,
    parse_number,
    plain_dates,
    plain_numbers,
)

_MAX_DISTINCT = 2000  # Distinct cells kept in each category. A fit cannot have more levels.
_BOOLEANS = {"true": True, "false": False}
_LABEL = re.compile(r"\d+(?:st|nd|rd|th|\+| ?[-–] ?\d+|[- ]?Q\d)")  # 1st, 65+, 18-25, 2024Q1.
# Something like a number, a date or a time, but in a form that we cannot read.
_MALFORMED = re.compile(
    r"[-−+(<>~'= ]{0,9}"
    rf"(?:[A-Z]{{0,2}}{CURRENCY_SIGN}|R[psM]\.?|kr\.?|USD|EUR|GBP|CHF|IDR|INR)?"
    r"[-−\s]{0,9}\.?\d"
    r"|(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[-/ ']\d"
    r"|.*\d[.,:/]\d|[+-]?inf(?:inity)?$"
)
_MAY_BE_LIST = re.compile(r"\d+,(?:0|[1-9]\d*)|0\d+,\d+")  # Lists: 12,3 but not 27,02 or -1,5.
_LEADING_ZERO = re.compile(r"\n *0\d")  # For cells joined with a newline before each.
_FINER_THAN_MICROSECONDS = re.compile(r":\d\d\.\d{6}0*[1-9]")
_MINUTES_AND_SECONDS = re.compile(r"(?:2[5-9]|[3-5]\d):[\d.,]+")  # 59:30 is no time of day.


class Cell(NamedTuple):
    line: int
    text: str


class Hints(NamedTuple):
    """Evidence from outside a column, used when its own cells are ambiguous."""

    decimal: str  # The mark of the other columns or of the fitted file, or "".
    points_are_decimal: bool  # Whether 1.234 is taken for a decimal, as in a comma-separated file.
    order: str  # The order of the fitted file's dates, such as "dmy", or "".
    expects_dates: bool  # If so, 2009-10 is October 2009, and not the 2009-2010 season.
    fitted_dates: list[str] | None  # For rows to predict, the columns that were dates in the fit.
    race_times: list[str]  # The columns that mixed 59:30 with 1:01:00 in the fit.


class Format(NamedTuple):
    """How to convert a column. decimal and order are "" if any choice gives the same values."""

    kind: str  # "number", "date", "text" or "boolean".
    decimal: str = ""
    unit: str = ""  # The unit that every number has: %, a currency, or a word such as kg.
    order: str = ""  # Of day, month and year.


class ColumnReader:
    """Infers one column's format from the cells that it examines, and converts its cells.

    It starts with the file's opening rows, and its memory is bounded. Each Cell that it keeps is
    the first example, for an error to cite. footnote_remedy gives advice for a line below the data.
    """

    def __init__(
        self,
        place: int,
        opening: Block,
        options: Options,
        markers: Markers,
        source: Source,
        footnote_remedy: Callable[[int], str],
    ) -> None:
        self.place, self.options, self.source = place, options, source
        self.markers, self.footnote_remedy = markers, footnote_remedy
        self.cells: dict[str, dict[str, int]] = defaultdict(dict)  # {category: {text: first line}}
        self.units: dict[str, Cell] = {}
        self.marks: dict[str, Cell] = {}  # By decimal mark, a number that allows only that mark.
        self.ambiguous_number: Cell | None = None
        self.only_lists = True  # Whether every decimal comma could also be the comma of a list.
        self.ruled_out: dict[str, Cell] = {}  # By date order, a date that does not fit it.
        self.ambiguous_dates: dict[tuple[str, str], Cell] = {}  # By two orders that disagree.
        self.markers_met: set[str] = set()
        self.only_compact_dates = True  # Whether every number is also a date, as 20260130 is.
        self.has_leading_zero = False
        self.has_seen_all = False

        self.examine(opening)
        self.opens_with_numbers = set(self.cells) - {"marker"} == {"number"}
        self.opens_with_dates = set(self.cells) - {"marker"} == {"date"}
        self.opens_ambiguous = self.ambiguous_number is not None and not self.marks
        self.opening_marks = set(self.marks) if self.opens_with_numbers else set()
        self.may_be_lists = self.only_lists and self.opening_marks == {","}

    def examine(self, block: Block) -> None:
        cells = block.columns[self.place]
        are_plain = plain_numbers(cells, ".") is not None
        joined = "\n" + "\n".join(cells)
        have_points = "." in joined
        self.has_leading_zero |= bool(_LEADING_ZERO.search(joined))
        self.markers.met |= self.markers.texts.intersection(cells)
        seen = set(self.markers.texts)
        for line, text in zip(block.lines, map(str.strip, cells)):
            if text in seen:
                continue
            seen.add(text)
            alike = self.cells[self._category_of(Cell(line, text))]
            if len(alike) < _MAX_DISTINCT:
                alike.setdefault(text, line)
            # Further plain numbers add no evidence. Stopping is 3 times as fast on 500 columns.
            if are_plain and not self.only_compact_dates and ("." in self.marks or not have_points):
                return

    def _category_of(self, cell: Cell) -> str:
        if number := parse_number(cell.text):
            self._add_number(cell, number)
            return "number"
        if moments := parse_date(cell.text):
            if _FINER_THAN_MICROSECONDS.search(cell.text):
                return "nanoseconds"
            self._add_date(cell, moments)
            return "season" if _is_season(cell.text) else "date"
        if _MALFORMED.match(cell.text) and not _LABEL.fullmatch(cell.text):
            return "malformed"
        return "marker" if self.markers.among_numbers(cell.text) else "word"

    def _add_number(self, cell: Cell, number: Numeral) -> None:
        self.units.setdefault(number.unit, cell)
        if self.only_compact_dates:
            self.only_compact_dates = bool(
                re.match(COMPACT_DAY, cell.text) and parse_date(cell.text)
            )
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

    def needs_all_rows(self, mode: str, hints: Hints) -> bool:
        """Whether the whole column must be examined before any of it is read.

        Numbers can be read as they come once their decimal mark is known, and so can dates that
        mean the same in any order. On a long file, that is over five times as fast.
        """
        if self.has_seen_all or mode == "text":
            return False
        if self.opens_with_dates and not mode:
            return bool(self.ruled_out)
        if mode or not self.opens_with_numbers or self.only_compact_dates:
            return True
        return self.ambiguous_number is not None and not self._known_mark(hints)

    def format(self, mode: str, hints: Hints) -> Format:
        """The format that the cells examined so far imply. mode is one of the values of Wanted."""
        kind = "text" if mode == "text" else self._kind(bool(mode), hints)
        if kind == "number":
            kind = self._kind_of_digits(mode, hints)
        if kind == "number":
            return self._number_format(hints)
        if kind == "date":
            return self._date_format(hints)
        return Format(kind)

    def _kind(self, labels: bool, hints: Hints) -> str:
        """The column's Format.kind. With labels it is a factor, so mixed cells are no error."""
        counts = Counter({category: len(cells) for category, cells in self.cells.items()})
        if set(counts) == {"word"} and all(x.lower() in _BOOLEANS for x in self.cells["word"]):
            return "boolean"
        seasons_are_dates = counts["date"] or (hints.expects_dates and not labels)
        counts["date" if seasons_are_dates else "word"] += counts["season"]
        has_more_dates = counts["date"] > counts["number"] and not self.opens_with_numbers
        kind = "date" if has_more_dates or self.opens_with_dates else "number"
        fitting = (kind, "marker", "season") if kind == "date" else (kind, "marker")
        strays = [category for category in self.cells if category not in fitting]
        if labels:
            return "text" if strays or any(self.units) else kind
        if not strays:
            return kind
        values = counts["number"] + counts["date"] + counts["malformed"] + counts["nanoseconds"]
        # Unless over 4 in 5 distinct cells are words, take it for numbers or dates with errors.
        if self.opens_with_numbers or self.opens_with_dates or counts["word"] <= 4 * values:
            raise self._stray_fault(strays[0], kind, counts, is_new=hints.fitted_dates is not None)
        self._refuse_two_spellings()
        return "text"

    def _kind_of_digits(self, mode: str, hints: Hints) -> str:
        """Classify digits as labels (01234), dates (20260130) or numbers. New rows copy the fit."""
        if mode == "spelt" and self.has_leading_zero and hints.fitted_dates is None:
            return "text"
        may_be_dates = (
            hints.fitted_dates is None
            or self.source.names[self.place] in hints.fitted_dates
            or self.options.dates == "ymd"
        )
        are_dates = self.only_compact_dates and "number" in self.cells
        return "date" if are_dates and may_be_dates and not mode else "number"

    def _stray_fault(
        self, category: str, kind: str, counts: Counter[str], is_new: bool
    ) -> ValueError:
        """The error for the first cell of a category that does not suit this kind of column.

        is_new says that these are new rows for a model, so the column cannot become a factor.
        """
        text, line = next(iter(self.cells[category].items()))
        form = "date (YYYY-MM-DD)" if kind == "date" else "number"
        if category == "nanoseconds":
            remedy = "a time holds six decimals of a second, so round it to microseconds"
        elif not counts[kind]:
            remedy = "write a plain number or date (YYYY-MM-DD), or use factor() for labels"
        elif category != "word":
            remedy = f"write a plain {form}, as in the other rows"
        elif counts["word"] > counts[kind] and not is_new:
            remedy = f"other cells hold a {form}; if they are all labels, use factor()"
        else:
            # A word among the markers replaces the usual ones, so those in use must be listed too.
            in_use = {*self.markers.met, *self.markers_met, *(self.options.missing or [])} - {""}
            as_marker = f"if it is a marker, give {missing_option([*sorted(in_use), text])}"
            remedy = f"it is not a {form}; {self.footnote_remedy(line) or as_marker}"
        return self._fault(Cell(line, text), remedy)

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
        """The decimal mark if it is settled, or "". Later cells must not change a settled mark."""
        hinted = self._hinted_mark(hints) if self.opens_ambiguous else ""
        return self.options.decimal or hinted or next(iter(self.marks), "")

    def _number_format(self, hints: Hints) -> Format:
        unit = next(iter(self.units), "")
        were_race_times = self.source.names[self.place] in hints.race_times
        only_clocks = unit and self.units.keys() <= UNITS_PER_DAY.keys()
        if self.are_race_times() or (were_race_times and only_clocks):
            unit = THREE_FIELDS
        elif len(self.units) > 1:
            first, other, *_ = self.units.values()
            remedy = "write every number in the same way, or use factor() for labels"
            raise self._fault(other, f"line {first.line} has {shown(first.text)}; {remedy}")
        decimal = self._known_mark(hints) or self._hinted_mark(hints)
        if self.ambiguous_number and not decimal:
            remedy = f"it is ambiguous, decimals or thousands; give {option('decimal', '.', ',')}"
            raise self._fault(self.ambiguous_number, remedy)
        for mark, cell in self.marks.items():
            if mark != decimal:
                remedy = f"the decimal mark here is {decimal!r}; use one throughout"
                raise self._fault(cell, remedy)
        return Format("number", decimal=decimal, unit=unit)

    def are_race_times(self) -> bool:
        """Whether the column mixes times like 1:01:00 and 59:30, so that both end in seconds."""
        has_both_forms = self.units.keys() == UNITS_PER_DAY.keys()
        return has_both_forms and any(map(_MINUTES_AND_SECONDS.fullmatch, self.cells["number"]))

    def _date_format(self, hints: Hints) -> Format:
        given = self.options.dates
        if given in self.ruled_out:
            remedy = f"it is no date under {option('dates', given)}; correct it"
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
        remedy = f"give {option('dates', *orders)}"
        raise self._fault(min(doubts), f"it is ambiguous; {remedy}")

    def _fault(self, cell: Cell, remedy: str) -> ValueError:
        return self.source.fault(cell.line, self.source.names[self.place], cell.text, remedy)

    def read_plain(self, block: Block, form: Format) -> list[Any] | None:
        """The values, if every cell is a marker, a plain number or an ISO date, or else None.

        Such cells need not be examined. On a file of 1,000,000 x 5 numbers, or of 300,000
        timestamps, this is over ten times as fast as examine() and read().
        """
        if form.kind not in ("number", "date") or form.unit:
            return None
        convert = plain_dates if form.kind == "date" else partial(plain_numbers, mark=form.decimal)
        cells, texts = block.columns[self.place], self.markers.texts
        codes = self.markers.numbers
        if self.options.missing is None and (values := convert(cells)) is not None:
            return values
        values = convert([cell for cell in cells if cell not in texts])
        if values is None or (codes and not codes.isdisjoint(values)):
            return None
        self.markers_met |= texts.intersection(cells)
        remaining = iter(values)
        return [None if cell in texts else next(remaining) for cell in cells]

    def read(self, block: Block, form: Format) -> list[float | str | datetime | None]:
        """Convert this column of a block. examine() must already have seen its cells."""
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
    """Whether the text could be a span of two years, as 2009-10 could, rather than a month."""
    year, _, rest = text.partition("-")
    return year.isdecimal() and rest == f"{(int(year) + 1) % 100:02}"


def loosely(text: str) -> str:
    """The text normalised for comparison: ignoring case, extra spaces and dots at either end."""
    return " ".join(normalize("NFKC", text).casefold().split()).strip(".\0")

"""Parse single cells: numbers, dates and missing values, in the forms that files use."""

import re
from contextlib import suppress
from datetime import datetime, timedelta, timezone
from decimal import Decimal
from functools import lru_cache
from math import hypot, isfinite
from typing import NamedTuple

# Typographic minus signs, spaces and the like, and the ordinary ones that they stand for.
_LOOKALIKES = str.maketrans("−－．，％’\u00a0\u202f\u2009", "--.,%'   ")
CURRENCY_SIGN = "[$€£¥₹]"
_CURRENCY = "[A-Z]{0,2}" + CURRENCY_SIGN
_UNIT_BEFORE = re.compile(rf"([+-]?)({_CURRENCY}) *")
_UNIT_AFTER = re.compile(
    rf"(?:%|{_CURRENCY}|(?<= )(?:[^\W\d_]|°)[\w/^°·]*"
    # A unit with no space before it has no digits (1e3, 2024Q1, 1h30), and is not as in 1st or 9am.
    r"|(?<=\d)(?!(?i:st|nd|rd|th|am|pm)$)(?:[^\W\d_]|[/°·]|(?<=m)[23])+)$"
)
_LONGEST_UNIT = 20

_EXPONENT = r"(?:[eE][+-]?\d+)?"
_LAKHS = r"[1-9]\d?(?:,\d\d)+,\d{3}"  # 12,34,567, as in India.
_WITH_MARK = {
    ".": re.compile(
        rf"[+-]?(?=\.?\d)(?:\d*|[1-9]\d?\d?(?:[, ']\d\d\d)+|{_LAKHS})(?:\.\d*)?{_EXPONENT}"
    ),
    ",": re.compile(rf"[+-]?(?=,?\d)(?:\d*|[1-9]\d?\d?(?:[. ']\d\d\d)+)(?:,\d*)?{_EXPONENT}"),
}
_TO_PYTHON = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}
_LONG = 2**53  # From here on, a float cannot hold every whole number.

_CLOCK = re.compile(
    r"(-?)(?:(\d{1,9}):(?=\d\d:))?(\d{1,9}):([0-5]\d)([.,]\d+)? ?([ap]m)?", re.IGNORECASE
)
# The units of clock values. A value is counted in its last field's unit, so 5:30 is 330.
TWO_FIELDS, THREE_FIELDS = "the form 0:00", "the form 0:00:00"
UNITS_PER_DAY = {TWO_FIELDS: 1440, THREE_FIELDS: 86400}

ORDERS = ("dmy", "mdy", "ymd")
# Spelt out here because strptime and calendar follow the locale of the process.
_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_MONTHS = {
    spelling: number
    for number, name in enumerate(_MONTH_NAMES.split(), 1)
    for spelling in (name, name[:3])
} | {"sept": 9}

_YEAR, _SHORT_YEAR = r"(?P<year>\d{4})", r"(?P<year>\d\d)"
_MONTH, _MONTH_NAME = r"(?P<month>\d\d?)", r"(?P<month>[a-z]{3,9})"
_DAY = r"(?P<day>\d\d?)"
_MARK, _SAME_MARK = r"(?P<mark>[-/.])", r"(?P=mark)"
COMPACT_DAY = r"(?P<year>(?:1[89]|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)"
# Each pattern for a date, and the orders of day, month and year that it is consistent with.
_FORMS = {
    _YEAR + _MARK + _MONTH + _SAME_MARK + _DAY: ORDERS,
    _DAY + _MARK + _MONTH + _SAME_MARK + _YEAR: ("dmy",),
    _MONTH + _MARK + _DAY + _SAME_MARK + _YEAR: ("mdy",),
    _DAY + _MARK + _MONTH + _SAME_MARK + _SHORT_YEAR: ("dmy",),
    _MONTH + _MARK + _DAY + _SAME_MARK + _SHORT_YEAR: ("mdy",),
    _SHORT_YEAR + _MARK + _MONTH + _SAME_MARK + _DAY: ("ymd",),
    COMPACT_DAY: ORDERS,
    f"{_YEAR}-{_MONTH}": ORDERS,
    f"{_DAY}[- ]{_MONTH_NAME}[- ]{_YEAR}": ORDERS,
    f"{_DAY}-{_MONTH_NAME}-{_SHORT_YEAR}": ("dmy", "mdy"),
    f"{_MONTH_NAME} (?:{_DAY},? )?{_YEAR}": ORDERS,
}
_DAY_AND_TIME = re.compile(
    r"(\d{8}|\d{1,4}[-/. ]\w{1,9}(?:[-/. ]\d{1,4})?|[a-z]{3,9} (?:\d\d?,? )?\d{4})"
    r"(?:[T, ]+(\d\d?):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?([ap]m)?"
    r" ?(Z|UTC|([+-]\d\d):?(\d\d)?)?)?",
    re.IGNORECASE,
)
_DIGITS_TO_ZERO = str.maketrans("123456789", "000000000")
_ISO_SHAPE = re.compile(r"0000-00-00(?:[T ]00:00(?::00(?:\.0{1,6})?)?(?:Z|[+-]00(?::?00)?)?)?")

_USUAL_MARKERS = ["NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "?", "."]
_USUAL_MARKERS += ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"]
# These mean missing only among numbers or dates: in text, "None" may be a treatment. The last two
# patterns match spreadsheets' error values in any language.
_MARKERS_AMONG_NUMBERS = re.compile(
    r"na|n/a|n\.a\.|nan|null|none|nil|missing|\\n|<na>|[-–—.*]+|#\S+[!?]|err:\d+", re.IGNORECASE
)


class Numeral(NamedTuple):
    values: dict[str, float]  # The value under each decimal mark that fits the cell.
    unit: str  # "%", a currency, a word such as "kg", a key of UNITS_PER_DAY, or "".


def parse_number(cell: str) -> Numeral | None:
    """What a stripped cell may mean. A whole number is an int, so that a long one keeps its digits.

    >>> parse_number("$1,250")
    Numeral(values={'.': 1250, ',': 1.25}, unit='$')
    """
    text, unit = cell.translate(_LOOKALIKES), ""
    if ":" in text:
        return _parse_clock(text)
    if before := _UNIT_BEFORE.match(text):
        text, unit = before[1] + text[before.end() :], before[2]
    elif after := _UNIT_AFTER.search(text[-_LONGEST_UNIT:]):
        text, unit = text.removesuffix(after[0]).rstrip(), after[0]
    values: dict[str, float] = {}
    for mark, pattern in _WITH_MARK.items():
        if pattern.fullmatch(text):
            plain = text.translate(_TO_PYTHON[mark])
            if isfinite(value := float(plain)):
                # By way of Decimal, since int() has a limit on digits, leading zeros included.
                values[mark] = int(Decimal(plain)) if _is_whole(plain) else value
    return Numeral(values, unit) if values else None


def _parse_clock(text: str) -> Numeral | None:
    """A duration or a time of day, counted in its last field's unit, so that 5:30 is 330."""
    match = _CLOCK.fullmatch(text)
    if not match:
        return None
    sign, *fields, fraction, half = match.groups("")
    first, *rest = [int(field) for field in fields if field]
    count = _on_24_hour_clock(first, half)
    if count is None or max(rest) > 59:
        return None
    for field in rest:
        count = 60 * count + field
    unit = TWO_FIELDS if len(rest) == 1 else THREE_FIELDS
    if fraction:
        return Numeral({fraction[0]: float(f"{sign}{count}.{fraction[1:]}")}, unit)
    return Numeral(dict.fromkeys(".,", -count if sign else count), unit)


def _on_24_hour_clock(hour: int, half: str) -> int | None:
    """half is "am", "pm" or "". The result is None if the hour contradicts it, as in 13:00 am."""
    match half.lower():
        case "am":
            return hour % 12 if hour <= 12 else None
        case "pm":
            return hour % 12 + 12 if hour < 24 else None
    return hour


def plain_numbers(cells: list[str], mark: str) -> list[float] | None:
    """A fast parse_number, or None unless every cell is a Python number with this decimal mark."""
    text = "".join(cells)
    if "_" in text or ("." in text and mark != "."):
        return None
    if mark == ",":
        cells = [cell.replace(",", ".") for cell in cells]
    convert = float if any(sign in text for sign in ".,eE") else int
    try:
        values: list[float] = list(map(convert, cells))
        length = hypot(*values)  # One quick call shows up any nan, infinity or very large number.
    except ValueError, OverflowError:
        return None
    if not isfinite(length):
        return None
    if convert is float and length >= _LONG and any(map(_is_whole, cells)):
        return None
    return values


def _is_whole(text: str) -> bool:
    return text.strip().lstrip("+-").isdecimal()


def parse_date(text: str) -> dict[str, datetime]:
    """What the text means in each order that fits it. A time keeps its zone.

    >>> {order: moment.month for order, moment in parse_date("01/02/2024").items()}
    {'dmy': 2, 'mdy': 1}
    """
    match = _DAY_AND_TIME.fullmatch(text.translate(_LOOKALIKES))
    if not match:
        return {}
    day, hour, minute, second, half, zone, zone_hours, zone_minutes = match.groups("")
    hours = _on_24_hour_clock(int(hour or 0), half)
    if hours is None or hours > 24:
        return {}
    time = timedelta(hours=hours, minutes=int(minute or 0), seconds=float(second or 0))
    offset = timedelta(hours=abs(int(zone_hours or 0)), minutes=int(zone_minutes or 0))
    try:
        clock = timezone(-offset if zone.startswith("-") else offset) if zone else None
        days = _midnights(day.lower()).items()
        return {order: (midnight + time).replace(tzinfo=clock) for order, midnight in days}
    except OverflowError, ValueError:
        return {}


def plain_dates(cells: list[str]) -> list[datetime] | None:
    """A fast parse_date for cells in ISO 8601 form. It returns None if any cell is not."""
    shapes = set("\n".join(cells).translate(_DIGITS_TO_ZERO).split("\n"))
    if all(map(_ISO_SHAPE.fullmatch, shapes)):
        with suppress(ValueError):
            return list(map(datetime.fromisoformat, cells))
    return None


@lru_cache(maxsize=1 << 14)  # A file of timestamps repeats its days, and reads twice as fast.
def _midnights(text: str) -> dict[str, datetime]:
    found: dict[str, datetime] = {}
    for form, orders in _FORMS.items():
        if match := re.fullmatch(form, text):
            parts = match.groupdict()
            with suppress(ValueError):  # There is no such day in this order.
                month = _MONTHS.get(parts["month"]) or int(parts["month"])
                midnight = datetime(_full_year(parts["year"]), month, int(parts.get("day") or 1))
                found.update(dict.fromkeys(orders, midnight))
    return found


def _full_year(text: str) -> int:
    year = int(text)
    if len(text) == 4:
        return year
    if 40 < year < 69:
        raise ValueError(f"{year} is as likely to be 19{year} as 20{year}")
    return 2000 + year if year <= 40 else 1900 + year


class Markers:
    """The cells that stand for a missing value. An empty cell always does.

    Given markers add to the usual ones if they are all numbers, and otherwise replace them.
    """

    def __init__(self, given: list[str] | None = None) -> None:
        numerals = list(map(parse_number, given or []))
        self.keeps_usual = given is None or (bool(given) and all(numerals))
        self.texts = {"", *(given or []), *(_USUAL_MARKERS if self.keeps_usual else [])}
        self.met: set[str] = set()  # The markers seen so far, in any column.
        self.numbers = {  # So that -99.99 also stands for -99.990 and -99,99.
            number.values["." if "." in number.values else ","] for number in numerals if number
        }

    def among_numbers(self, cell: str) -> bool:
        """Whether a stripped cell is missing in a column of numbers or dates."""
        if cell in self.texts:
            return True
        return self.keeps_usual and _MARKERS_AMONG_NUMBERS.fullmatch(cell) is not None

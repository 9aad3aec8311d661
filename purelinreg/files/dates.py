"""Dates as files spell them, and as numbers of days."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import datetime, timedelta
from functools import lru_cache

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
# Each form of a day, and the orders under which a column may hold it.
_FORMS = {
    _YEAR + _MARK + _MONTH + _SAME_MARK + _DAY: ORDERS,
    _DAY + _MARK + _MONTH + _SAME_MARK + _YEAR: ("dmy",),
    _MONTH + _MARK + _DAY + _SAME_MARK + _YEAR: ("mdy",),
    _DAY + _MARK + _MONTH + _SAME_MARK + _SHORT_YEAR: ("dmy",),
    _MONTH + _MARK + _DAY + _SAME_MARK + _SHORT_YEAR: ("mdy",),
    _SHORT_YEAR + _MARK + _MONTH + _SAME_MARK + _DAY: ("ymd",),
    f"{_YEAR}-{_MONTH}": ORDERS,
    f"{_DAY}[- ]{_MONTH_NAME}[- ]{_YEAR}": ORDERS,
    f"{_DAY}-{_MONTH_NAME}-{_SHORT_YEAR}": ("dmy", "mdy"),
    f"{_MONTH_NAME} (?:{_DAY},? )?{_YEAR}": ORDERS,
}
_DAY_AND_TIME = re.compile(
    r"(\d{1,4}[-/. ]\w{1,9}(?:[-/. ]\d{1,4})?|[a-z]{3,9} (?:\d\d?,? )?\d{4})"
    r"(?:[T, ]+(\d\d?):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?([ap]m)?"
    r" ?(?:Z|UTC|([+-]\d\d):?(\d\d)?)?)?",
    re.IGNORECASE,
)


def parse_date(text: str) -> dict[str, datetime]:
    """What the text means in each order that fits it. A time with a zone is taken to UTC.

    >>> {order: moment.month for order, moment in parse_date("01/02/2024").items()}
    {'dmy': 2, 'mdy': 1}
    """
    match = _DAY_AND_TIME.fullmatch(text)
    if not match:
        return {}
    day, hour, minute, second, half, zone_hours, zone_minutes = match.groups("")
    hours = int(hour or 0)
    if hours > 24:
        return {}
    if half:
        hours = hours % 12 + (12 if half.lower() == "pm" else 0)
    time = timedelta(hours=hours, minutes=int(minute or 0), seconds=float(second or 0))
    if zone_hours:
        offset = timedelta(hours=abs(int(zone_hours)), minutes=int(zone_minutes or 0))
        time += offset if zone_hours.startswith("-") else -offset
    try:
        return {order: midnight + time for order, midnight in _midnights(day.lower()).items()}
    except OverflowError:
        return {}


@lru_cache(maxsize=1 << 14)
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

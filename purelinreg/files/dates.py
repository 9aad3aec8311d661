"""Dates as files spell them, and as numbers of days."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import lru_cache

ORDERS = ("day first", "month first", "year first")
_IN_ANY_ORDER = ("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d.%m.%y", "%Y-%m", "%d-%b-%y")
_WITH_MONTH_NAMES = ("%d %b %Y", "%d-%b-%Y", "%b %d %Y", "%b %d, %Y", "%b %Y")
_FORMATS = [
    *[(form, ORDERS) for form in _IN_ANY_ORDER + _WITH_MONTH_NAMES],
    *[(form.replace("%b", "%B"), ORDERS) for form in _WITH_MONTH_NAMES],
    *[(form, ORDERS[:1]) for form in ("%d/%m/%Y", "%d-%m-%Y", "%d/%m/%y")],
    *[(form, ORDERS[1:2]) for form in ("%m/%d/%Y", "%m-%d-%Y", "%m/%d/%y")],
    ("%y/%m/%d", ORDERS[2:]),
]
_DATE = re.compile(
    r"(\d{1,4}[-/. ]\w{1,9}(?:[-/. ]\d{1,4})?|[a-z]{3,9} (?:\d\d?,? )?\d{4})"
    r"(?:[T, ]+(\d\d?):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?([ap]m)?"
    r" ?(?:Z|UTC|([+-]\d\d):?(\d\d)?)?)?",
    re.IGNORECASE,
)


def readings(text: str) -> dict[str, datetime]:
    """What the text means in each order that fits it. A time with a zone is taken to UTC.

    >>> {order: moment.month for order, moment in readings("01/02/2024").items()}
    {'day first': 2, 'month first': 1}
    """
    match = _DATE.fullmatch(text)
    if not match:
        return {}
    day, hour, minute, second, half, zone, zone_minutes = match.groups("")
    if not hour:
        return _days(day)
    hours = int(hour) % 12 + 12 * (half.lower() == "pm") if half else int(hour)
    ahead = int(zone) * 60 + int(zone[0] + (zone_minutes or "0")) if zone else 0
    time = timedelta(0, (hours * 60 + int(minute) - ahead) * 60 + float(second or 0))
    with suppress(OverflowError):
        return {order: midnight + time for order, midnight in _days(day).items() if hours <= 24}
    return {}


@lru_cache(maxsize=1 << 14)
def _days(text: str) -> dict[str, datetime]:
    found: dict[str, datetime] = {}
    marks = _marks(text)
    for form, orders in _FORMATS:
        if len(found) < len(ORDERS) and _marks(form) == marks:
            with suppress(ValueError):
                day = datetime.strptime(text, form)
                if "%y" in form and day.year > 2040 and orders != ORDERS[2:]:
                    return {}  # Year 55 is as likely to be 1955, so it is not read at all.
                found.update(dict.fromkeys(orders, day))
    return found


@lru_cache
def _marks(text: str) -> list[str]:
    """strptime is slow, the more so over many formats, so it gets only those that could fit."""
    return re.findall("[-/., ]", text)


def days_since(origin: int, moment: date) -> float:
    """origin is a day's ordinal."""
    if not isinstance(moment, datetime):
        return moment.toordinal() - origin
    elapsed = moment.replace(tzinfo=None) - datetime.fromordinal(origin)
    return (elapsed - (moment.utcoffset() or timedelta())) / timedelta(days=1)

"""Dates as numbers of days, and the time zone in which a formula's quoted times are read."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from typing import Any, NamedTuple

from ..data.cells import Number, shown
from ..data.expression import COMPARISON_SIGNS, Expression
from ..files.source import Source

EPOCH_DAY = date(1970, 1, 1).toordinal()  # Day 0 where dates are only compared.
_ONE_DAY = timedelta(days=1)
_ZONE_PATTERN = re.compile(r":\d\d[^-+ZU]*(Z|UTC|[-+]\d\d:?\d*)\s*$", re.IGNORECASE)


class Calendar(NamedTuple):
    """What it takes to turn dates and times into numbers. Each dict goes by the name of a column.

    origins holds day 0 of each column of dates, as an ordinal. units_per_day is for columns of
    durations or times of day: 86400 if they count seconds. offsets is for columns with a zone, and
    gives the seconds by which their clock was ahead of UTC at each time that is written in quotes.
    """

    origins: dict[str, int]
    units_per_day: dict[str, int]
    offsets: dict[str, dict[str, int]]


def days_since(origin: int, moment: date) -> float:
    """The days from origin, a date's ordinal, to moment. A time with a zone is taken to UTC."""
    if not isinstance(moment, datetime):
        return moment.toordinal() - origin
    # Times from pandas keep their nanoseconds through this arithmetic.
    elapsed = moment.replace(tzinfo=None) - datetime.fromordinal(origin)
    return (elapsed - (moment.utcoffset() or timedelta())) / _ONE_DAY


def column_in_days(origin: int, moments: Sequence[Any]) -> list[Number]:
    """Each moment in days. On 300,000 times with no zone, this is 3 times as fast as days_since."""
    midnight = datetime.fromordinal(origin)
    with suppress(TypeError):  # Some have a zone, or are dates with no time.
        return [(moment - midnight) / _ONE_DAY for moment in moments]
    return [days_since(origin, moment) for moment in moments]


def quoted_time(name: str, text: str) -> datetime:
    """Parse quoted text that is compared with the named column of dates."""
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        raise ValueError(
            f"column {shown(name)} holds dates, and {shown(text)} is not one: "
            'write "YYYY-MM-DD" or "YYYY-MM-DD HH:MM"'
        ) from None


def offsets_in(
    expressions: Iterable[Expression], dated: Iterable[str], source: Source
) -> dict[str, dict[str, int]]:
    """Build Calendar.offsets. A quoted time with no zone is in its column's zone, as in pandas."""
    offsets: dict[str, dict[str, int]] = {}
    zones: dict[str, set[tzinfo]] = {}
    for expression in expressions:
        for name, text in _quoted_times(expression, set(dated)):
            if name not in zones:
                zones[name] = zones_of(source, name)
            moment = quoted_time(name, text)
            if moment.tzinfo and not zones[name]:
                raise ValueError(
                    f"the times in column {shown(name)} have no zone, so they cannot be compared "
                    f"with {shown(text)}: leave its zone out"
                )
            if zones[name] and not moment.tzinfo:
                offsets.setdefault(name, {})[text] = _offset_at(moment, zones[name], name)
    return offsets


def _quoted_times(expression: Expression, dated: set[str]) -> Iterator[tuple[str, str]]:
    """(column, text) for each comparison of dates with quoted text. A number there is refused."""
    if expression.operator in COMPARISON_SIGNS:
        left, right = (side.unbracketed() for side in expression.operands)
        for side, other in (left, right), (right, left):
            if side.operator != "column" or side.text not in dated or other.column_names():
                continue
            if other.operator != "text":
                raise ValueError(
                    f"{shown(expression.label)} compares dates with a number: "
                    'write a date in quotes, as "YYYY-MM-DD"'
                )
            yield side.text, other.text
    for operand in expression.operands:
        yield from _quoted_times(operand, dated)


def _offset_at(moment: datetime, zones: set[tzinfo], name: str) -> int:
    offsets = {zone.utcoffset(moment) or timedelta() for zone in zones}
    if len(offsets) > 1:
        raise ValueError(
            f"the times in column {shown(name)} are in several zones, so its clock is not known: "
            f'give the time a zone, as in "{moment.replace(tzinfo=timezone(min(offsets)))}"'
        )
    return int(offsets.pop().total_seconds())


def zones_of(source: Source, name: str) -> set[tzinfo]:
    """The zones in a column of dates. A file gives its times in UTC, so its text is consulted."""
    zones: set[tzinfo] = set()
    endings = set()
    for _, columns in source.chunks({name: "text"}):
        for cell in columns[name]:
            if isinstance(cell, datetime) and cell.tzinfo:
                zones.add(cell.tzinfo)
            elif isinstance(cell, str) and (match := _ZONE_PATTERN.search(cell)):
                endings.add(match[1].upper().replace("UTC", "Z"))
    return zones | {time.fromisoformat(f"00:00{ending}").tzinfo or UTC for ending in endings}

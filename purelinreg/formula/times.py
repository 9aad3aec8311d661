"""Dates as numbers of days, and the clock on which a time with no zone is read."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from typing import Any, NamedTuple
lazy from zoneinfo import ZoneInfo

from ..data.cells import Number, shown
from ..data.expression import COMPARISON_SIGNS, Expression
from ..files.source import Source, Wanted

# For each column whose times had a zone in the fit, its clock, or None if that is not known.
type Clocks = dict[str, tzinfo | None]

EPOCH_DAY = date(1970, 1, 1).toordinal()  # Day 0 where dates are only compared.
_ONE_DAY = timedelta(days=1)


class Calendar(NamedTuple):
    """What it takes to turn dates and times into numbers. Each dict goes by the name of a column.

    origins holds day 0 of each column of dates, as an ordinal. units_per_day is for columns of
    durations or times of day: 86400 if they count seconds.
    """

    origins: dict[str, int]
    units_per_day: dict[str, int]
    clocks: Clocks


def days_since(origin: int, moment: date) -> float:
    """The days from origin, a date's ordinal, to moment. A time with a zone is taken to UTC."""
    if not isinstance(moment, datetime):
        return moment.toordinal() - origin
    # Times from pandas keep their nanoseconds through this arithmetic.
    elapsed = moment.replace(tzinfo=None) - datetime.fromordinal(origin)
    return (elapsed - (moment.utcoffset() or timedelta())) / _ONE_DAY


def column_in_days(name: str, origin: int, moments: Sequence[Any], clocks: Clocks) -> list[Number]:
    """Each moment in days. On 300,000 times, the first way is 3 times as fast as days_since."""
    midnight = datetime.fromordinal(origin).replace(tzinfo=UTC if name in clocks else None)
    with suppress(TypeError):  # Some differ from the fit in having a zone, or have no time.
        return [(moment - midnight) / _ONE_DAY for moment in moments]
    if name in clocks:
        moments = [on_clock(moment, clocks[name], name) for moment in moments]
    return [days_since(origin, moment) for moment in moments]


def on_clock(moment: date, clock: tzinfo | None, name: str) -> datetime:
    """The moment with a zone. If it has none, it is on the clock of the named column."""
    if not isinstance(moment, datetime):
        moment = datetime.combine(moment, time())
    if moment.tzinfo:
        return moment
    if clock is None:
        raise ValueError(
            f"the clock of column {shown(name)} is not known, as it had several zones or none was "
            f'saved: give the time a zone, as in "{moment}+01:00"'
        )
    return moment.replace(tzinfo=clock)


def zones_in(cells: Iterable[object]) -> set[Any]:
    """The zones of the cells that have one, each as it is saved: an offset, a name or None."""
    zones = {getattr(cell, "tzinfo", None) for cell in cells}
    return set(map(encode_clock, filter(None, zones)))


def clocks_of(zones: dict[str, set[Any]]) -> Clocks:
    """Each column's clock, from what zones_in found there. It is known if there is one zone."""
    return {
        name: decode_clock(*found) if len(found) == 1 else None
        for name, found in zones.items()
        if found
    }


def encode_clock(clock: tzinfo | None) -> float | str | None:
    """A fixed offset in seconds, or else a name such as Europe/Paris, from zoneinfo or pytz."""
    if clock and (offset := clock.utcoffset(None)) is not None:
        return offset.total_seconds()
    return getattr(clock, "key", None) or getattr(clock, "zone", None)


def decode_clock(saved: float | str | None) -> tzinfo | None:
    if not isinstance(saved, str):
        return None if saved is None else timezone(timedelta(seconds=saved))
    with suppress(KeyError):  # This computer may not know the zone.
        return ZoneInfo(saved)
    return None


def quoted_time(name: str, text: str) -> datetime:
    """Parse quoted text that is compared with the named column of dates."""
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        raise ValueError(
            f"column {shown(name)} holds dates, and {shown(text)} is not one: "
            'write "YYYY-MM-DD" or "YYYY-MM-DD HH:MM"'
        ) from None


def compared_clocks(quoted: list[tuple[str, str]], source: Source, wanted: Wanted) -> Clocks:
    """The clocks of the columns that are compared with quoted times, which must suit them."""
    zones: dict[str, set[Any]] = {name: set() for name, _ in quoted}
    for name, found in zones.items():
        for _, columns in source.chunks({name: wanted[name]}):
            found |= zones_in(columns[name])
    clocks = clocks_of(zones)
    for name, text in quoted:
        moment = quoted_time(name, text)
        if name in clocks:
            on_clock(moment, clocks[name], name)  # It refuses a time whose clock is not known.
        elif moment.tzinfo:
            raise ValueError(
                f"the times in column {shown(name)} have no zone, so they cannot be compared "
                f"with {shown(text)}: leave its zone out"
            )
    return clocks


def quoted_times(expression: Expression, dated: set[str]) -> Iterator[tuple[str, str]]:
    """(column, text) for each comparison of dates with quoted text. A number there is refused."""
    if expression.operator in COMPARISON_SIGNS:
        left, right = (side.unbracketed() for side in expression.operands)
        for side, other in (left, right), (right, left):
            dates = [name for name in side.column_names() if name in dated]
            if other.operator == "text" and len(dates) == 1:
                yield dates[0], other.text
            elif other.operator == "text" and side.operands:
                raise ValueError(
                    f"{shown(side.label)} is compared with text, but is no date plus a time: "
                    "compare it with a number, without quotes"
                )
            elif dates and side.operator == "column" and not other.column_names():
                raise ValueError(
                    f"{shown(expression.label)} compares dates with a number: "
                    'write a date in quotes, as "YYYY-MM-DD"'
                )
    for operand in expression.operands:
        yield from quoted_times(operand, dated)

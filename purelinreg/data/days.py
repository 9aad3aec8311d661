"""Dates as numbers."""

from __future__ import annotations

from datetime import date, datetime, timedelta


def days_since(origin: int, moment: date) -> float:
    """origin is a day's ordinal. A time with a zone is taken to UTC."""
    if not isinstance(moment, datetime):
        return moment.toordinal() - origin
    elapsed = moment.replace(tzinfo=None) - datetime.fromordinal(origin)
    return (elapsed - (moment.utcoffset() or timedelta())) / timedelta(days=1)

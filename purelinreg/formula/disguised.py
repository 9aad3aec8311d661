"""Numbers and dates that are held as strings, and so would pass for the levels of a factor."""

from __future__ import annotations

import re
from collections.abc import Iterable

_MONTH_PATTERN = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_DISGUISED_PATTERN = re.compile(
    r"[-+]?[$€£]?(?:\d[\d.,' ]*|[.,]\d+)(?:e[-+]?\d+)?%?"  # 1,234.5
    r"|\d{1,4}[-/.]\d\d?[-/.]\d{1,4}(?:[T ,].*)?"  # 2026-01-31, perhaps with a time
    r"|\d{4}-(?:0[1-9]|1[0-2])"  # 2026-01
    rf"|\d\d?[-/ ]{_MONTH_PATTERN}[-/ ]\d\d.*"  # 31 Jan 2026
    rf"|{_MONTH_PATTERN} (?:\d\d?,? )?\d{{4}}.*",  # Jan 31, 2026
    re.IGNORECASE,
)
_WORDS_FOR_NO_VALUE = {"", "na", "n/a", "#n/a", "nan", "null", "none", "?", "-", "."}


def disguised_value(cells: Iterable[object]) -> str | None:
    """The first such string, if nine in ten of the distinct ones spell a number or a date.

    >>> disguised_value(["NA", "1.5", "", "2"]), disguised_value(["1", "2", "3 or more"])
    ('1.5', None)
    """
    strings = [
        cell
        for cell in dict.fromkeys(cells)
        if isinstance(cell, str) and cell.strip().lower() not in _WORDS_FOR_NO_VALUE
    ]
    disguised = [cell for cell in strings if _DISGUISED_PATTERN.fullmatch(cell.strip())]
    if disguised and len(disguised) >= 0.9 * len(strings):
        return disguised[0]
    return None

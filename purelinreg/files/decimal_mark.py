"""What the other columns say about a number such as 25.461, which can be read in two ways."""

from __future__ import annotations

import re

from .missing import Markers
from .numbers import parse_number

_PAIR = re.compile(r"(\d\d?),([1-9]\d?)")
_MOST_CHOICES = 30
UNSURE = "?"
COMMA_OR_LIST = ",?"  # As "2,4", which may be two choices in a survey.


def agreed_mark(shown: set[str]) -> str:
    """The mark that columns agree on; UNSURE if they leave a doubt; "" if they show none."""
    proved = shown & {".", ","}
    if len(proved) == 1:
        return proved.pop()
    return UNSURE if any(shown) else ""


def mark_shown(cells: list[str], markers: Markers) -> str:
    """By one column: ".", ",", COMMA_OR_LIST, UNSURE, or "" for none."""
    present = [cell for cell in map(str.strip, cells) if not markers.among_numbers(cell)]
    numbers = [(cell, number) for cell in present if (number := parse_number(cell))]
    if 2 * len(numbers) <= len(present):
        return ""
    commas = [cell for cell, number in numbers if "." not in number.values]
    if any("," not in number.values for _, number in numbers):
        return UNSURE if commas else "."
    if 2 * len(commas) > len(numbers):
        return COMMA_OR_LIST if all(map(_may_be_list, commas)) else ","
    return UNSURE if commas else ""


def _may_be_list(cell: str) -> bool:
    """Two single digits, or two small numbers in rising order."""
    pair = _PAIR.fullmatch(cell)
    return pair is not None and (len(cell) == 3 or int(pair[1]) < int(pair[2]) <= _MOST_CHOICES)

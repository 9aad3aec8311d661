"""What the other columns say about a number such as 25.461, which can be read in two ways."""

from __future__ import annotations

import re

from .missing import Markers
from .numbers import parse_number

_PAIR = re.compile(r"\d,\d")  # As likely to be two choices in a survey as a number.
UNSURE = "?"


def decimal_mark(columns: list[list[str]], markers: Markers) -> str:
    """The mark that these columns agree on; UNSURE if they leave a doubt; "" if they show none."""
    shown = {_shown_by(cells, markers) for cells in columns}
    proved = shown & {".", ","}
    if len(proved) == 1:
        return proved.pop()
    return UNSURE if proved or UNSURE in shown else ""


def _shown_by(cells: list[str], markers: Markers) -> str:
    present = [cell for cell in map(str.strip, cells) if not markers.among_numbers(cell)]
    numbers = [(cell, number) for cell in present if (number := parse_number(cell))]
    if 2 * len(numbers) <= len(present):
        return ""
    commas = [cell for cell, number in numbers if "." not in number.values]
    if any("," not in number.values for _, number in numbers):
        return UNSURE if commas else "."
    if 2 * len(commas) > len(numbers) and not all(map(_PAIR.fullmatch, commas)):
        return ","
    return UNSURE if commas else ""

"""The cells that stand for a missing value, and the numbers that look as if they do."""

from __future__ import annotations

import re

from .numbers import parse_number

_USUAL = ["NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "?", "."]
# Among words these may be levels, such as "None" for a treatment.
_AMONG_NUMBERS = re.compile(r"na|n/a|n\.a\.|nan|null|none|nil|missing|\\n|<na>|[-–—.*]+", re.I)
_NINES = re.compile(r"-?99+(?:\.9+|\.0)?")


class Markers:
    """The usual markers, or else those given. An empty cell is missing in either case."""

    def __init__(self, given: list[str] | None = None) -> None:
        self.given = given
        self.texts = {"", *(_USUAL if given is None else given)}
        self.numbers = set()  # So that -99.99 also stands for -99.990 and -99,99.
        for number in map(parse_number, given or []):
            if number:
                self.numbers.add(number.values["." if "." in number.values else ","])

    def among_numbers(self, cell: str) -> bool:
        """Whether a stripped cell is missing in a column of numbers or dates."""
        if cell in self.texts:
            return True
        return self.given is None and _AMONG_NUMBERS.fullmatch(cell) is not None


def is_all_nines(value: float) -> bool:
    """Whether it is spelt like the codes that stand for a missing value: 999, -99.99, -9999."""
    return _NINES.fullmatch(repr(value)) is not None


def is_far_outside(code: float, count: int, low: float, high: float) -> bool:
    """Whether a code is too far from the count other values, low to high, to be one of them."""
    if count < (5 if 0 < code < 9999 else 3):
        return False
    if code > 0:  # Honest data often have a long tail on this side, so it takes more.
        return code > 2 * high and code - high > 5 * (high - low)
    return low >= 0 or (code < 2 * low and low - code > high - low)

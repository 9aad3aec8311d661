"""Numbers as files spell them."""

from __future__ import annotations

import re
from decimal import Decimal
from math import hypot, isfinite
from typing import NamedTuple

_LOOKALIKES = str.maketrans("−－．，％’\u00a0\u202f\u2009", "--.,%'   ")
_CURRENCY = r"[A-Z]{0,2}[$€£¥₹]"
_SIGN_BEFORE = re.compile(rf"([+-]?)({_CURRENCY}) *")
_SIGN_AFTER = re.compile(rf"(?:%|{_CURRENCY})$")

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


class Number(NamedTuple):
    values: dict[str, float]  # By each decimal mark with which the cell can be read.
    sign: str  # "%", a currency, or "".


def to_ascii(cell: str) -> str:
    """With typographic minus signs, spaces and the like replaced by the ordinary ones."""
    return cell if cell.isascii() else cell.translate(_LOOKALIKES)


def parse_number(cell: str) -> Number | None:
    """What a stripped cell may mean. A whole number is an int, so that a long one keeps its digits.

    >>> parse_number("$1,250")
    Number(values={'.': 1250, ',': 1.25}, sign='$')
    """
    text, sign = to_ascii(cell), ""
    if before := _SIGN_BEFORE.match(text):
        text, sign = before[1] + text[before.end() :], before[2]
    elif after := _SIGN_AFTER.search(text[-3:]):
        text, sign = text.removesuffix(after[0]).rstrip(), after[0]
    values: dict[str, float] = {}
    for mark, pattern in _WITH_MARK.items():
        if pattern.fullmatch(text):
            plain = text.translate(_TO_PYTHON[mark])
            if isfinite(value := float(plain)):
                # By way of Decimal, since int() has a limit on digits, leading zeros included.
                values[mark] = int(Decimal(plain)) if _is_whole(plain) else value
    return Number(values, sign) if values else None


def plain_numbers(cells: list[str], allow_points: bool) -> list[float] | None:
    """What parse_number would give, many times faster; None unless all are spelt as in Python."""
    text = "".join(cells)
    if "_" in text or ("." in text and not allow_points):
        return None
    convert = float if "." in text or "e" in text or "E" in text else int
    try:
        values: list[float] = list(map(convert, cells))
        length = hypot(*values)  # One quick call shows up any nan, infinity or very large number.
    except (ValueError, OverflowError):
        return None
    if not isfinite(length):
        return None
    if convert is float and length >= _LONG and any(map(_is_whole, cells)):
        return None
    return values


def _is_whole(text: str) -> bool:
    return text.strip().lstrip("+-").isdecimal()


def needs_point(cell: str) -> bool:
    """Whether a point in it can only be decimal, as in 2.5 but not in 2.500."""
    number = parse_number(cell.strip())
    return number is not None and "," not in number.values

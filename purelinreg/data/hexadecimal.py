"""Numbers as hexadecimal text for saved models, so that no JSON reader can round them."""

lazy from fractions import Fraction
lazy from typing import Any

from ..sums import ratio
from .cells import as_number, shown, unwrap


def encode(value: Any) -> Any:
    """Write a number, or nested lists of numbers, as hexadecimal text. Floats end in " float".

    >>> encode([255, 0.75, Fraction(1, 3), True])
    ['0xff', '0x3/0x4 float', '0x1/0x3', True]
    """
    if isinstance(value, (list, tuple)):
        return [encode(item) for item in value]
    if value is None or isinstance(value, bool):
        return value
    top, bottom = ratio(value)
    if isinstance(value, float):
        return f"{hex(top)}/{hex(bottom)} float"
    return hex(top) if bottom == 1 else f"{hex(top)}/{hex(bottom)}"


def decode(text: Any) -> Any:
    if isinstance(text, list):
        return [decode(item) for item in text]
    if not isinstance(text, str):
        return text
    if "/" not in text:
        return int(text, 16)
    top, bottom = [int(part, 16) for part in text.split()[0].split("/")]
    try:
        if text.endswith(" float") and ratio(top / bottom) == (top, bottom):
            return top / bottom
    except OverflowError:
        pass
    return top if bottom == 1 else Fraction(top, bottom)


def json_scalar(value: object, name: str) -> object:
    value = unwrap(value)
    if value is None or isinstance(value, (str, bool)):
        return value
    try:
        number = as_number(value)
    except ValueError:
        raise ValueError(f"{name} is {shown(value)}: only text and numbers can be saved") from None
    return number if isinstance(number, int) else float(number)

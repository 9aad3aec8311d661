"""A model's numbers as JSON text that loses no digit, on any interpreter."""

from __future__ import annotations

from ..arithmetic.compat import quotient, ratio
from ..arithmetic.rational import Ratio
from .fit import Solution

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FORMAT = 1
_FIELDS = ["intercept", "coefficients", "origin", "local", "delicate"]
_FIELDS += ["inverse", "rss", "explained", "spreads", "n", "log_weights"]


def encode(value: Any) -> Any:
    """Numbers, in lists of any depth, as hexadecimal fractions, with floats marked.

    >>> encode([255, 0.75, Ratio(1, 3), True])
    ['0xff', '0x3/0x4 float', '0x1/0x3', True]
    """
    if isinstance(value, (list, tuple)):
        return [encode(item) for item in value]
    if isinstance(value, bool):
        return value
    if isinstance(value, int):
        return hex(value)
    return "/".join(map(hex, ratio(value))) + (" float" if isinstance(value, float) else "")


def decode(text: Any) -> Any:
    if isinstance(text, list):
        return [decode(item) for item in text]
    if isinstance(text, bool):
        return text
    parts = [int(part, 16) for part in text.split()[0].split("/")]
    if len(parts) == 1:
        return parts[0]
    return quotient(*parts) if text.endswith(" float") else Ratio(*parts)


def encode_solution(fit: Solution) -> dict[str, Any]:
    return {field: encode(getattr(fit, field)) for field in _FIELDS}


def decode_solution(saved: dict[str, Any]) -> Solution:
    fit = Solution()
    for field in _FIELDS:
        setattr(fit, field, decode(saved[field]))
    return fit


def checksum(value: Any) -> int:
    """A number that changes if any value does, but not if JSON reorders keys or writes 1.0 as 1."""
    if isinstance(value, dict):
        value = [[key, value[key]] for key in sorted(value)]
    if isinstance(value, list):
        total = len(value)
        for item in value:
            total = (total * 1_000_003 + checksum(item)) % 4_294_967_291
        return total
    text = f"'{value}" if isinstance(value, (str, bool)) or value is None else encode(Ratio(value))
    return int.from_bytes(text.encode(), "big") % 4_294_967_291

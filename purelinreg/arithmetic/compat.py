"""What differs between interpreters: stand-ins for what MicroPython lacks."""

from __future__ import annotations

import sys
from math import frexp, ldexp, sqrt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MICROPYTHON = sys.implementation.name == "micropython"
BLOCK = 32 if MICROPYTHON else 512  # Rows at a time: few enough for the cache, or a small heap.

if TYPE_CHECKING or not MICROPYTHON:
    from math import dist, fsum, gcd, lcm
    from operator import mul
    from operator import truediv as quotient

    def ratio(value: Any) -> tuple[int, int]:
        """The numerator and the denominator of any finite number."""
        return value.as_integer_ratio()  # type: ignore[no-any-return]

else:
    fsum = sum

    def dist(u: Any, v: Any) -> float:
        return sqrt(sum((a - b) ** 2 for a, b in zip(u, v)))

    def gcd(a: int, b: int) -> int:
        while b:
            a, b = b, a % b
        return abs(a)

    def lcm(*values: int) -> int:
        multiple = 1
        for value in values:
            multiple *= value // gcd(multiple, value)
        return multiple

    def mul(a: Any, b: Any) -> Any:
        return a * b

    def quotient(top: int, bottom: int) -> float:
        """top / bottom for bottom > 0, rounded to the nearest float, as MicroPython's is not."""
        exponent = max(len(bin(abs(top))) - len(bin(bottom)) - 53, -1074)
        size, unit = abs(top) << max(-exponent, 0), bottom << max(exponent, 0)
        if size >= unit << 53:
            exponent, unit = exponent + 1, unit * 2
        whole, rest = divmod(size, unit)
        if 2 * rest + whole % 2 > unit:  # Ties go to even.
            whole += 1
        return ldexp(-whole if top < 0 else whole, exponent)

    def ratio(value: Any) -> tuple[int, int]:
        if isinstance(value, (int, bool)):
            return int(value), 1
        if not isinstance(value, float):
            return value.as_integer_ratio()
        fraction, exponent = frexp(value)
        top, bottom = int(ldexp(fraction, 53)) << max(exponent, 0), 1 << 53 + max(-exponent, 0)
        common = min(top & -top, bottom) or bottom
        return top // common, bottom // common


__all__ = ["BLOCK", "MICROPYTHON", "dist", "fsum", "gcd", "lcm", "mul", "quotient", "ratio"]

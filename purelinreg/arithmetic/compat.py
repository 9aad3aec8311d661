"""What differs between interpreters: the length of a float, and what MicroPython lacks."""

from __future__ import annotations

import sys
from math import frexp, ldexp, sqrt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CPYTHON = sys.implementation.name == "cpython"
MICROPYTHON = sys.implementation.name in ("micropython", "circuitpython")
SMALLEST = False  # True in the bundle of LinearRegression alone, which only fits and predicts.
SHORTCUTS = not (MICROPYTHON or SMALLEST)  # Whether to carry code that only saves time.
BLOCK = 32 if MICROPYTHON else 512  # Rows at a time: few enough for a small heap, or the cache.


def measure_float_bits() -> int:
    """53 on a computer, and 24 or 22 on most microcontrollers."""
    bits = 1
    while 1.0 + ldexp(1.0, -bits) > 1.0:
        bits += 1
    return bits


FLOAT_BITS = measure_float_bits()

if not MICROPYTHON:
    from gc import get_referents
    from math import dist, fsum, gcd, lcm
    from operator import mul, truediv

    bit_length = int.bit_length
    quotient = truediv  # Of two ints, which Python rounds correctly however long they are.

    def ratio(value: Any) -> tuple[int, int]:
        """The numerator and the denominator of any finite number."""
        return value.as_integer_ratio()  # type: ignore[no-any-return]

elif not TYPE_CHECKING:
    fsum = sum

    def dist(u: Any, v: Any) -> float:
        largest = max(abs(a - b) for a, b in zip(u, v)) or 1  # Or squares could overflow.
        return largest * sqrt(sum(((a - b) / largest) ** 2 for a, b in zip(u, v)))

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
        exponent = max(bit_length(top) - bit_length(bottom) - FLOAT_BITS, -1074)
        size, unit = abs(top) << max(-exponent, 0), bottom << max(exponent, 0)
        if size >= unit << FLOAT_BITS:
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
        top, bottom = int(ldexp(fraction, 53)) << max(exponent, 0), 1 << (53 + max(-exponent, 0))
        lowest_set_bit = top & -top
        common = min(lowest_set_bit, bottom) or bottom
        return top // common, bottom // common

    def bit_length(value: int) -> int:
        return len(bin(abs(value))) - 2


def holds_objects(values: Any) -> bool:
    """Whether any value is an instance of a class written in Python, as a Fraction is."""
    if not MICROPYTHON and CPYTHON:
        # Each such object refers to its class, while floats and ints refer to nothing. Asking
        # the garbage collector is ten times as fast as asking each value for its type.
        return bool(get_referents(*values))
    return not set(map(type, values)) <= {float, int, bool}


def new_lock() -> Any:
    """A lock for a with block. If it can be taken twice, an interruption cannot jam it."""
    try:
        import _thread
    except ImportError:  # A board with no threads.
        return _NoLock()
    return _thread.RLock() if hasattr(_thread, "RLock") else _thread.allocate_lock()


class _NoLock:
    def __enter__(self) -> None: ...
    def __exit__(self, *error: object) -> None: ...


__all__ = ["dist", "fsum", "gcd", "lcm", "mul"]

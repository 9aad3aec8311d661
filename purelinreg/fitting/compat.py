"""What differs between interpreters. Above all, MicroPython has few modules and little memory."""

from __future__ import annotations

import sys
from math import log, sqrt

from ..sums import bit_length, divide, ratio, whole_numbers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from contextlib import AbstractContextManager
    from fractions import Fraction

try:
    from gc import get_referents
    from math import dist, fsum

    BLOCK = 512  # Rows at a time: few enough to stay in the processor's cache.
    USE_ACCELERATORS = True  # With False every fit goes through sums.py alone, and is still right.
    CAN_WRITE_EQUATIONS = True

    def fraction(top: int, bottom: int) -> Fraction:
        from fractions import Fraction  # It is slow to import, and most fits never need it.

        return Fraction(top, bottom)

except ImportError:  # MicroPython.
    BLOCK = 32
    USE_ACCELERATORS = CAN_WRITE_EQUATIONS = False

    if not TYPE_CHECKING:
        fsum = sum

        def dist(u: Sequence[float], v: Sequence[float]) -> float:
            largest = max(abs(a - b) for a, b in zip(u, v)) or 1  # Or squares could overflow.
            return largest * sqrt(sum(((a - b) / largest) ** 2 for a, b in zip(u, v)))

        class fraction:
            """Enough of a Fraction to hold a saved number that this machine's floats cannot."""

            def __init__(self, top: int, bottom: int) -> None:
                self.top, self.bottom = top, bottom

            def as_integer_ratio(self) -> tuple[int, int]:
                return self.top, self.bottom

            def __float__(self) -> float:
                return divide(*ratio(self))


def difference(a: float | Fraction, b: float | Fraction) -> float:
    """a - b, rounded only once, whatever their types."""
    if type(a) is type(b) and type(a) in (int, float):
        return a - b  # type: ignore[return-value]
    (whole_a, whole_b), scale = whole_numbers([a, b])
    return divide(whole_a - whole_b, scale)


def log_of_one_plus(x: float) -> float:
    """math.log1p, which MicroPython lacks. The last factor makes up for the rounding of 1 + x."""
    rounded = 1 + x
    return x if rounded == 1 else log(rounded) * (x / (rounded - 1))


def log_of_int(value: int) -> float:
    """math.log, which on MicroPython cannot take an int beyond the range of floats."""
    shift = max(bit_length(value) - 64, 0)
    return log(value >> shift) + shift * log(2)


def holds_objects(values: Iterable[object]) -> bool:
    """Whether any value is an instance of a class written in Python, as a Fraction is."""
    if sys.implementation.name == "cpython":
        # Each such object refers to its class, while floats and ints refer to nothing. Asking
        # the garbage collector is ten times as fast as asking each value for its type.
        return bool(get_referents(*values))
    return not set(map(type, values)) <= {float, int, bool}


def new_lock() -> AbstractContextManager[object]:
    """A lock for a with block. If it can be taken twice, an interruption cannot jam it."""
    try:
        import _thread
    except ImportError:  # A board with no threads.
        return _NoLock()
    return _thread.RLock() if hasattr(_thread, "RLock") else _thread.allocate_lock()


class _NoLock:
    def __enter__(self) -> None: ...
    def __exit__(self, *error: object) -> None: ...


__all__ = ["dist", "fsum"]

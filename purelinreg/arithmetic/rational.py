"""Numbers with more digits than a float: Decimal where there is one, else a minimal fraction."""

from __future__ import annotations

from .compat import MICROPYTHON, gcd, quotient, ratio

TYPE_CHECKING = False
if TYPE_CHECKING:
    from contextlib import AbstractContextManager
    from typing import Any

    from ..matrix import Number


class Ratio:
    """Just enough of a fraction for matrix.py.

    Decimal input is held in it too, which puts it out of reach of the caller's decimal context.
    """

    def __init__(self, value: Number, bottom: int = 1) -> None:
        top, below = ratio(value)
        if not bottom:
            raise ZeroDivisionError("division by zero")
        common = gcd(top, bottom) if bottom > 0 else -gcd(top, bottom)
        self.top, self.bottom = top // common, below * bottom // common

    def as_integer_ratio(self) -> tuple[int, int]:
        return self.top, self.bottom

    def __add__(self, other: Number) -> Ratio:
        top, bottom = ratio(other)
        return Ratio(self.top * bottom + top * self.bottom, self.bottom * bottom)

    def __mul__(self, other: Number) -> Ratio:
        top, bottom = ratio(other)
        return Ratio(self.top * top, self.bottom * bottom)

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, other: Number) -> Ratio:
        top, bottom = ratio(other)
        return Ratio(self.top * bottom, self.bottom * top)

    def __neg__(self) -> Ratio:
        return self * -1

    def __sub__(self, other: Number) -> Ratio:
        return self + -other  # type: ignore[no-any-return]

    def __abs__(self) -> Ratio:
        return -self if self.top < 0 else self

    def __eq__(self, other: object) -> bool:
        return other is not None and ratio(self) == ratio(other)

    def __hash__(self) -> int:
        return hash(float(self))

    def __lt__(self, other: Number) -> bool:
        top, bottom = ratio(other)
        return self.top * bottom < top * self.bottom

    def __gt__(self, other: Number) -> bool:
        return -self < -other  # type: ignore[no-any-return]

    def __bool__(self) -> bool:
        return self.top != 0

    def __float__(self) -> float:
        return float(quotient(self.top, self.bottom))

    def __repr__(self) -> str:
        return repr(float(self))


if TYPE_CHECKING or not MICROPYTHON:
    import decimal

    def working_digits(digits: int) -> AbstractContextManager[Any]:
        """Decimal arithmetic to so many digits. Every setting is given, so none is inherited."""
        traps: Any = [decimal.InvalidOperation, decimal.DivisionByZero]
        limits = decimal.MIN_EMIN, decimal.MAX_EMAX
        context = decimal.Context(digits, decimal.ROUND_HALF_EVEN, *limits, 1, 0, [], traps)
        return decimal.localcontext(context)

    Precise: Any = decimal.Decimal
else:

    class working_digits:
        """A fraction has every digit already."""

        def __init__(self, digits: int) -> None: ...
        def __enter__(self) -> None: ...
        def __exit__(self, *error: object) -> None: ...

    Precise = Ratio

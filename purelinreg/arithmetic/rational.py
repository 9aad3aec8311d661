"""A minimal fraction, for where the fractions module is absent or slow to import."""

from __future__ import annotations

from .compat import gcd, quotient, ratio

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..matrix import Number


class Ratio:
    """value / bottom, exactly. Any arithmetic with a Ratio, even with a float, gives a Ratio.

    Fraction and Decimal input is held in it, which puts it out of reach of the caller's context.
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

    def __rtruediv__(self, other: Number) -> Ratio:
        return Ratio(other) / self

    def __neg__(self) -> Ratio:
        return self * -1

    def __sub__(self, other: Number) -> Number:
        return self + -other

    def __rsub__(self, other: Number) -> Number:
        return -self + other

    def __abs__(self) -> Ratio:
        return -self if self.top < 0 else self

    def __eq__(self, other: object) -> bool:
        is_number = isinstance(other, (int, float)) or hasattr(other, "as_integer_ratio")
        return is_number and ratio(self) == ratio(other)

    def __hash__(self) -> int:
        return hash(float(self))

    def __lt__(self, other: Number) -> bool:
        top, bottom = ratio(other)
        return self.top * bottom < top * self.bottom

    def __gt__(self, other: Number) -> Number:
        return -self < -other

    def __bool__(self) -> bool:
        return self.top != 0

    def __float__(self) -> float:
        return float(quotient(self.top, self.bottom))

    def __repr__(self) -> str:
        return repr(float(self))

"""Arithmetic with more digits than a float has."""

from __future__ import annotations

from .compat import MICROPYTHON, bit_length, ratio
from .rational import Ratio

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..matrix import Number

if not MICROPYTHON:
    import decimal

    # PyPy's Decimal is written in Python and goes by way of text, which stops at 4,300 digits.
    DECIMAL_IN_PYTHON = hasattr(decimal.Decimal, "_int")
    MOST_DIGITS_IN_PYTHON = 1000


class working_digits:
    """A with block that computes to so many digits. It yields the way to make such a number.

    >>> with working_digits(20) as number:
    ...     print(number(1) / 3)
    0.33333333333333333333
    """

    def __init__(self, digits: int) -> None:
        self.digits = digits

    def __enter__(self) -> Any:
        if MICROPYTHON:
            return Ratio  # It has every digit.
        else:
            self.callers = decimal.getcontext()
            context = decimal.Context(  # Every setting is given, so that none is inherited.
                prec=self.digits,
                rounding=decimal.ROUND_HALF_EVEN,
                Emin=decimal.MIN_EMIN,
                Emax=decimal.MAX_EMAX,
                clamp=0,
                traps=[decimal.InvalidOperation, decimal.DivisionByZero],
            )
            decimal.setcontext(context)
            if not DECIMAL_IN_PYTHON:
                return decimal.Decimal
            return Ratio if self.digits > MOST_DIGITS_IN_PYTHON else shortened_decimal

    def __exit__(self, *error: object) -> None:
        if not MICROPYTHON:
            decimal.setcontext(self.callers)


def shortened_decimal(value: int | float) -> Number:
    spare_bits = bit_length(int(value)) - 4 * MOST_DIGITS_IN_PYTHON
    if spare_bits <= 0:
        return decimal.Decimal(value)
    return decimal.Decimal(int(value) >> spare_bits) * decimal.Decimal(2) ** spare_bits


def converted(value: Number, number: Any) -> Number:
    """Any number, in the type that working_digits yielded, or as a float."""
    if number is float or type(value) is number:
        return number(value)
    top, bottom = ratio(value)
    return number(top) / number(bottom)

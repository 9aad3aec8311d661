"""How much rounding a column of floats carries, judged by the digits of its values.

15.22222 was probably rounded on its way into a file, while 59.4 and 1700000000 probably were not.
"""

from __future__ import annotations

from math import floor, frexp, ldexp, log

from ..arithmetic.compat import FLOAT_BITS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SHORT_DECIMAL = 6  # Numbers of up to this many digits are taken to be meant as they stand.
ALL_DIGITS = 17
ROUNDING_SAMPLE = 16  # Different values that are enough to judge a column by.


class Rounding:
    """What has been seen of a column's floats. Other types of number carry no rounding.

    digits is the most significant digits in any of them, and largest the largest size. whole says
    that all were whole numbers, and single that all could have been 32-bit floats.
    """

    def __init__(self, digits: int, largest: float, whole: bool, single: bool) -> None:
        self.digits, self.largest, self.whole, self.single = digits, largest, whole, single

    def merged(self, other: Rounding) -> Rounding:
        return Rounding(
            max(self.digits, other.digits),
            max(self.largest, other.largest),
            self.whole and other.whole,
            self.single and other.single,
        )

    def binary_error(self) -> float:
        """What a few operations in floats may leave in a value, as a share of it."""
        if self._is_single():
            return ldexp(3.0, -min(FLOAT_BITS, 24))
        return 0.0 if self.whole else ldexp(3.0, -FLOAT_BITS)

    def decimal_error(self) -> float:
        """Half a unit in the last digit, if the values were cut to a number of digits."""
        if self.whole or not SHORT_DECIMAL < self.digits < ALL_DIGITS:
            return 0.0
        return 10.0 ** (floor(log(self.largest) / log(10)) + 1 - self.digits) / 2

    def inherited_error(self) -> float:
        """As a share of the column's spread: earlier rounding, which a subtraction magnified.

        Standardised body temperatures look like any floats, but carry errors of 37 / 0.4 steps.
        """
        if self._is_single():
            return 1e-5
        return 0.0 if self.whole or self.digits <= SHORT_DECIMAL else 1e-12

    def _is_single(self) -> bool:
        """Any number of seven digits could have been one."""
        return self.single and self.digits > 7


UNROUNDED = Rounding(0, 0.0, True, True)


def rounding_of(column: Any) -> Rounding:
    if type(column) is not list:  # A Product or a Sparse column has its own way.
        return column.rounding()  # type: ignore[no-any-return]
    rounding, seen = UNROUNDED, set()
    for value in column:
        if type(value) is not float or value in seen:
            continue
        # A whole number tells nothing, unless it is so large that it may have been rounded.
        if value % 1 or abs(value) >= (
            ldexp(1.0, min(FLOAT_BITS, 24)) if rounding.single else 1e15
        ):
            rounding = rounding.merged(_rounding_of_one(abs(value)))
            seen.add(value)
            if rounding.digits == ALL_DIGITS and not rounding.single:
                break
            if len(seen) >= ROUNDING_SAMPLE and not rounding.whole:
                break
    return rounding


def _rounding_of_one(size: float) -> Rounding:
    whole = size % 1 == 0 and size < 1e15
    text = f"{size:.14e}"
    digits = len(text.split("e")[0].rstrip("0")) - 1
    if abs(float(text) - size) > 3e-16 * size:  # Not zero, since parsers can be a step off.
        digits = ALL_DIGITS
    fraction, exponent = frexp(size)
    nearest_single = ldexp(round(ldexp(fraction, 24)), exponent - 24) if size < 1e38 else 0.0
    if not whole:  # It may have been printed to its few digits since.
        nearest_single = float("{:.{}e}".format(nearest_single, digits - 1))
    return Rounding(digits, size, whole, abs(nearest_single - size) <= 1e-14 * size)

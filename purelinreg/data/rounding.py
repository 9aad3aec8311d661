"""How much rounding a column of floats carries, judged by the digits of its values.

15.22222 was probably rounded on its way into a file. 59.4 was rounded only to make it a float.
1700000000 and 2000.5 were not rounded at all.
"""

from math import floor, frexp, ldexp, log

from ..sums import ratio
from .cells import Numbers

SHORT_DECIMAL = 6  # Numbers of up to this many digits are assumed not to have been rounded.
ALL_DIGITS = 17
ROUNDING_SAMPLE = 16  # This many distinct values are enough to judge a column by.


class Rounding:
    """Evidence of how a column's floats were rounded. Other types of number carry no rounding.

    digits is the most significant digits in any value, and largest the largest absolute value.
    exact says that all pass is_short_decimal, and single that all could have been 32-bit floats.
    """

    def __init__(self, digits: int, largest: float, exact: bool, single: bool) -> None:
        self.digits, self.largest, self.exact, self.single = digits, largest, exact, single

    def merged(self, other: Rounding) -> Rounding:
        return Rounding(
            max(self.digits, other.digits),
            max(self.largest, other.largest),
            self.exact and other.exact,
            self.single and other.single,
        )

    def known_error(self, has_float32: bool, spread: float) -> float:
        """The error from storing the column as floats, relative to the column's norm.

        spread is the norm of the centred column, divided by the norm of the column.
        """
        if has_float32 and self._looks_single():
            # Standardising magnifies earlier rounding errors by mean / standard deviation, which
            # is 37 / 0.4 for body temperatures. The second term allows for that.
            return ldexp(3.0, -24) + 1e-5 * spread
        return 0.0 if self.exact else ldexp(3.0, -53)

    def guessed_error(self, spread: float, typical_size: float) -> float:
        """The relative error that the digits suggest, from rounding in a file or to 32 bits."""
        if self.exact or self.digits <= SHORT_DECIMAL:
            return 0.0
        error = self.known_error(has_float32=True, spread=spread) + 1e-12 * spread
        if self.digits < ALL_DIGITS:
            half_unit = 10.0 ** (floor(log(self.largest) / log(10)) + 1 - self.digits) / 2
            # A column may truly vary in its last decimal alone, so blame rounding for at most
            # 1% of its spread.
            error += min(half_unit / typical_size, spread / 100)
        return error

    def _looks_single(self) -> bool:
        """Whether the values look like 32-bit floats. With 7 digits or fewer, any value would."""
        return self.single and self.digits > 7


UNROUNDED = Rounding(0, 0.0, True, True)


def rounding_of(column: Numbers) -> Rounding:
    """A column's Rounding, from a sample of values. If those are exact, the rest are read too."""
    rounding = UNROUNDED
    seen: set[float] = set()
    for value in column:
        if type(value) is not float or value in seen or _is_small_and_whole(value):
            continue
        if len(seen) < ROUNDING_SAMPLE or not is_short_decimal(value):
            rounding = rounding.merged(_rounding_of_one(abs(value)))
            seen.add(value)
        needs_every_bit = rounding.digits == ALL_DIGITS and not rounding.single
        if needs_every_bit or (len(seen) >= ROUNDING_SAMPLE and not rounding.exact):
            break
    return rounding


def _is_small_and_whole(value: float) -> bool:
    """Whether it is a whole number that even 32 bits hold, and so no evidence of rounding."""
    return value % 1 == 0 and abs(value) < 2**24


def is_short_decimal(value: float) -> bool:
    """Whether a float is exactly a decimal of no more digits than floats keep, as 2000.5 is."""
    top, bottom = ratio(value)
    digits: int = abs(top) * 5 ** (bottom.bit_length() - 1)  # top / 2ᵏ is top·5ᵏ / 10ᵏ.
    return digits < 10**15


def _rounding_of_one(size: float) -> Rounding:
    text = f"{size:.14e}"
    digits = len(text.split("e")[0].rstrip("0")) - 1
    if abs(float(text) - size) > 3e-16 * size:  # Some parsers are off by one in the last bit.
        digits = ALL_DIGITS
    fraction, exponent = frexp(size)
    nearest_single = ldexp(round(ldexp(fraction, 24)), exponent - 24) if size < 1e38 else 0.0
    exact = is_short_decimal(size)
    if not exact:  # A 32-bit float may since have been rounded to this many decimal digits.
        nearest_single = float(f"{nearest_single:.{digits - 1}e}")
    return Rounding(digits, size, exact, abs(nearest_single - size) <= 1e-14 * size)

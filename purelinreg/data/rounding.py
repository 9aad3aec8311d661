"""How much rounding a column of floats carries, judged by the digits of its values.

15.22222 was probably rounded on its way into a file. 59.4 was rounded only to make it a float.
1700000000 and 2000.5 were not rounded at all.
"""

from math import floor, frexp, ldexp, log

from ..sums import ratio
from .cells import Numbers

SHORT_DECIMAL = 6  # Numbers of up to this many digits are taken to be meant as they stand.
ALL_DIGITS = 17
ROUNDING_SAMPLE = 16  # Different values that are enough to judge a column by.


class Rounding:
    """What has been seen of a column's floats. Other types of number carry no rounding.

    digits is the most significant digits in any of them, and largest the largest size. exact says
    that each was exactly a short decimal, and single that each could have been a 32-bit float.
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
        """What the type of float must leave in a value, as a share of the column's length.

        spread is the column's length about its mean, as such a share too.
        """
        if has_float32 and self._looks_single():
            # Standardised body temperatures look like any floats, but carry errors of 37 / 0.4
            # steps, because a subtraction magnified them. So some of the spread is allowed too.
            return ldexp(3.0, -24) + 1e-5 * spread
        return 0.0 if self.exact else ldexp(3.0, -53)

    def guessed_error(self, spread: float, typical_size: float) -> float:
        """What the digits suggest was lost earlier, in a file or in shorter floats."""
        if self.exact or self.digits <= SHORT_DECIMAL:
            return 0.0
        error = self.known_error(has_float32=True, spread=spread) + 1e-12 * spread
        if self.digits < ALL_DIGITS:
            half_unit = 10.0 ** (floor(log(self.largest) / log(10)) + 1 - self.digits) / 2
            # A column that varies in its last decimal alone is still a column, so the others must
            # explain nearly all of it before its decimals are blamed.
            error += min(half_unit / typical_size, spread / 100)
        return error

    def _looks_single(self) -> bool:
        """Any number of seven digits could have been one."""
        return self.single and self.digits > 7


UNROUNDED = Rounding(0, 0.0, True, True)


def rounding_of(column: Numbers) -> Rounding:
    """A sample will do, unless it is all exact: then one rounded value may yet be hiding."""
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
    """Such a value is the same in any float, so it tells nothing."""
    return value % 1 == 0 and abs(value) < 2**24


def is_short_decimal(value: float) -> bool:
    """Whether a float is exactly a decimal of no more digits than floats keep, as 2000.5 is."""
    top, bottom = ratio(value)
    digits: int = abs(top) * 5 ** (bottom.bit_length() - 1)  # top / 2ᵏ is top·5ᵏ / 10ᵏ.
    return digits < 10**15


def _rounding_of_one(size: float) -> Rounding:
    text = f"{size:.14e}"
    digits = len(text.split("e")[0].rstrip("0")) - 1
    if abs(float(text) - size) > 3e-16 * size:  # Not zero, since parsers can be a step off.
        digits = ALL_DIGITS
    fraction, exponent = frexp(size)
    nearest_single = ldexp(round(ldexp(fraction, 24)), exponent - 24) if size < 1e38 else 0.0
    exact = is_short_decimal(size)
    if not exact:  # It may have been printed to its few digits since.
        nearest_single = float(f"{nearest_single:.{digits - 1}e}")
    return Rounding(digits, size, exact, abs(nearest_single - size) <= 1e-14 * size)

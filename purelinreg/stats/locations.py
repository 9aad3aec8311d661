"""Where each variable's values lie. A model keeps no rows, so this is estimated from its sums."""

from fractions import Fraction
from math import floor, inf, isclose, log10
from typing import NamedTuple

from ..data.columns import Powers
from ..solvers.moments import means_and_variances, root_of
from ..solvers.solution import Solution

type PowersKey = frozenset[tuple[str, int]]


class Location(NamedTuple):
    """A variable's mean and spread. is_absolute means those of |x|, found from an even power."""

    mean: float
    spread: float
    is_absolute: bool = False

    def centre(self) -> float:
        """The mean as a short decimal, or 0 where centring would gain nothing."""
        is_dummy = isclose(self.spread * self.spread, self.mean * (1 - self.mean))
        if is_dummy or not abs(self.mean) > self.spread > 0:
            return 0.0
        return round(self.mean, -floor(log10(self.spread)))


def locations(fit: Solution, monomials: list[Powers]) -> dict[str, Location]:
    """Estimate each variable's location from a column that is its power times another column.

    This assumes that the two are independent. If they are not, the spread comes out too wide.
    """
    products = product_moments(fit, monomials)
    factors = [(label, power, key) for key in products for label, power in key]
    # An odd power shows the sign, and the fewer the other factors the better the estimate.
    factors.sort(key=lambda factor: (factor[1] % 2 == 0, len(factor[2])))
    found: dict[str, Location] = {}
    for label, power, key in factors:
        rest_mean, rest_variance = products.get(key - {(label, power)}, (0, 0))
        if label in found or not rest_mean:
            continue
        product_mean, product_variance = products[key]
        mean = product_mean / rest_mean
        mean_square = (product_variance + product_mean**2) / (rest_variance + rest_mean**2)
        size, spread = root_of(mean**2), root_of(abs(mean_square - mean**2))
        if size + spread < inf:
            root = size ** (1 / power)
            spread = spread / size * root / power if size > spread else spread ** (1 / power)
            found[label] = Location(-root if mean < 0 else root, spread, power % 2 == 0)
    return found


def product_moments(
    fit: Solution, monomials: list[Powers]
) -> dict[PowersKey, tuple[Fraction, Fraction]]:
    """The mean and variance of each product of powers that makes a column, lowest powers first."""
    products = {powers_key({}): (Fraction(1), Fraction(0))}
    for (multiple, powers), (mean, variance) in zip(monomials, column_moments(fit)[0]):
        if factor := Fraction(multiple):
            products[powers_key(powers)] = mean / factor, variance / factor**2
    return {key: products[key] for key in sorted(products, key=total_power)}


def powers_key(powers: dict[str, int]) -> PowersKey:
    return frozenset((label, power) for label, power in powers.items() if power)


def total_power(key: PowersKey) -> int:
    return sum(power for _, power in key)


def column_moments(fit: Solution) -> tuple[list[tuple[Fraction, Fraction]], Fraction]:
    """Each column's mean and variance, and y's variance (its squared mean if y is constant).

    Some saved models know none of these, and give no columns.
    """
    if not fit.has_totals:
        return [], Fraction(1)
    _, *columns, (mean, variance) = means_and_variances(fit.sums)
    return columns, variance if variance * 10**40 > mean**2 else mean**2 or Fraction(1)

"""An accelerator for many columns: the normal equations, solved in fixed point.

The numbers of solve_exactly lengthen with every column, so on 60 x 30 it is eight times as slow.
"""

lazy from fractions import Fraction

from ..sums import Fit, Sums
from .elimination import Elimination, Inspector, factorised
from .solution import fit_with


def solve_wide(all_sums: list[Sums], has_intercept: bool, judge: Inspector | None) -> list[Fit]:
    """A fit for each y column, from one elimination."""
    xx, _ = all_sums[0].normal_equations(has_intercept)
    elimination = factorised(xx, judge)
    fits = [_nearest_fit(sums, has_intercept, elimination) for sums in all_sums]
    inverse = elimination.inverse()
    for fit in fits:
        fit.known_inverse = inverse
    return fits


def _nearest_fit(sums: Sums, has_intercept: bool, elimination: Elimination) -> Fit:
    """The last bits are rounded off, so that an answer of 0, or of any float, is just that."""
    first, y_scale = 0 if has_intercept else 1, sums.scales[-1]
    lengths = [row[j].bit_length() // 2 for j, row in enumerate(sums.table)]
    bits = 2 * max(lengths) + 64  # An intercept of 1e-100 beside values of 1 is not zero.
    numerators, denominator = elimination.solve(sums.table[-1][first:-1], bits + 32)
    coefficients = []
    for numerator, scale, length in zip(numerators, sums.scales[first:], lengths[first:]):
        places = bits + length - lengths[-1] + y_scale.bit_length() - scale.bit_length()
        step = Fraction(1, 2) ** places  # Over 1, if the column is tiny.
        top, bottom = numerator * scale * step.denominator, denominator * y_scale * step.numerator
        coefficients.append((2 * top // bottom + 1) // 2 * step)
    return fit_with(sums, has_intercept, coefficients)

"""An accelerator for many columns: the normal equations, solved in fixed point.

On 60 x 30 this is seven times as fast as solve_exactly, whose integers grow with every column.
"""

from math import lcm
lazy from fractions import Fraction

from ..sums import Fit, Sums
from .elimination import Elimination
from .solution import Solution


def solve_in_fixed_point(
    all_sums: list[Sums], has_intercept: bool, elimination: Elimination
) -> list[Solution]:
    """A solution for each y column, from one elimination of XᵀX."""
    inverse = elimination.inverse()
    return [Solution(_nearest_fit(sums, has_intercept, elimination), inverse) for sums in all_sums]


def _nearest_fit(sums: Sums, has_intercept: bool, elimination: Elimination) -> Fit:
    """Solve, then round off the last bits, so that an answer such as 0 or 0.5 comes out exactly."""
    y_scale = sums.scales[-1]
    lengths = [row[j].bit_length() // 2 for j, row in enumerate(sums.table)]
    bits = 2 * max(lengths) + 64  # Enough to keep an intercept of 1e-100 beside values of 1.
    _, xy = sums.normal_equations(has_intercept)
    numerators, denominator = elimination.solve(xy, bits + 32)
    numerators = numerators if has_intercept else [0, *numerators]
    coefficients = []
    for numerator, scale, length in zip(numerators, sums.scales, lengths):
        places = bits + length - lengths[-1] + y_scale.bit_length() - scale.bit_length()
        step = Fraction(1, 2) ** places  # This is over 1 if the column is tiny.
        top, bottom = numerator * scale * step.denominator, denominator * y_scale * step.numerator
        coefficients.append((2 * top // bottom + 1) // 2 * step)
    return fit_with(sums, has_intercept, coefficients)


def fit_with(sums: Sums, has_intercept: bool, coefficients: list[Fraction]) -> Fit:
    """The Fit that has these coefficients: the intercept or 0, and then the slopes."""
    *x_scales, y_scale = sums.scales
    scaled = [b * y_scale / scale for b, scale in zip(coefficients, x_scales, strict=True)]
    denominator = lcm(2**64, *[b.denominator for b in scaled])  # 2⁶⁴ keeps the RSS precise.
    numerators = [b.numerator * (denominator // b.denominator) for b in scaled]
    return Fit(sums, has_intercept, numerators, denominator)

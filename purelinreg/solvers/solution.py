"""A solution: the Fit of sums.py, with what the rest of the package needs to know about it."""

from math import lcm
lazy from fractions import Fraction

from ..data.cells import Grid
from ..matrix import identity, solve_exactly
from ..sums import Fit, Sums
from .accelerators import suits_fixed_point
lazy from .elimination import factorised


def inverse_of(fit: Fit) -> tuple[Grid, int]:
    """(XᵀX)⁻¹, which is found only once."""
    if fit.known_inverse is None:
        xx, _ = fit.sums.normal_equations(fit.has_intercept)
        fit.known_inverse = inverted(xx)
    return fit.known_inverse


def inverted(A: Grid, good_bits: int = 60) -> tuple[Grid, int]:
    """The inverse of a table of sums, as numerators and their denominator."""
    if suits_fixed_point(len(A), needs_inverse=True):
        return factorised(A, good_bits=good_bits).inverse()
    return solve_exactly(A, identity(len(A)))


def fit_with(sums: Sums, has_intercept: bool, coefficients: list[Fraction]) -> Fit:
    """The Fit that has these coefficients, in the user's units, however they were found."""
    *x_scales, y_scale = sums.scales[0 if has_intercept else 1 :]
    scaled = [b * y_scale / scale for b, scale in zip(coefficients, x_scales)]
    denominator = lcm(2**64, *[b.denominator for b in scaled])  # Residuals are counted in these.
    numerators = [b.numerator * (denominator // b.denominator) for b in scaled]
    try:
        return Fit(sums, has_intercept, numerators, denominator)
    except OverflowError:
        raise ValueError("a coefficient is too large for a float: rescale X or y") from None

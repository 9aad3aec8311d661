"""The normal equations, XᵀX·b = Xᵀy, and a count of the digits that solving them loses."""

from __future__ import annotations

from math import sqrt

from .. import matrix
from ..base.fit import Solution
from ..matrix import dot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..matrix import Matrix, Number, Vector
    from ..sums.sums import Sums

PROMISE = 1e-11  # The largest relative error that we let through.
ROUNDING = 3 * 2.0**-53  # What a few operations in floats may leave in a value, relative to it.


def solve_normal_equations(sums: Sums) -> list[Solution]:
    """One solution for each y column, in the number type of the sums."""
    answers, inverse = solve_and_invert(sums.xx, sums.xy, sums.lengths)
    return [solution_for(sums, k, b, inverse) for k, b in enumerate(answers)]


def solve_and_invert(xx: Matrix, sides: Matrix, lengths: Vector) -> tuple[Matrix, Matrix]:
    """One elimination serves every side and, with the identity beside them, gives the inverse."""
    answers = solve_scaled(xx, sides + matrix.identity(len(xx)), lengths)
    return answers[: len(sides)], answers[len(sides) :]


def solve_scaled(xx: Matrix, sides: Matrix, lengths: Vector) -> Matrix:
    """The b for which xx·b = side, for each side."""
    # Dividing each column by its length makes the choice of pivots blind to the user's units.
    A = [[value / length for value, length in zip(row, lengths)] for row in xx]
    scaled = matrix.solve(A, list(zip(*sides)))
    return [[value / length for value, length in zip(b, lengths)] for b in zip(*scaled)]


def solution_for(sums: Sums, k: int, b: Vector, inverse: Matrix) -> Solution:
    """Everything that follows from the coefficients b of y column k."""
    fit = Solution()
    fit.local, fit.inverse, fit.coefficients = b, inverse, b[:]
    fit.rss = sums.yy[k] - dot(b, sums.xy[k])
    fit.origin = sums.origin[: len(b)] + [sums.origin[len(b) + k]]
    if sums.intercept:  # The sums were taken about an origin amid the data: move back to zero.
        fit.coefficients[0] -= dot(b, fit.origin) - fit.origin[-1]
    fit.note_for_later(sums, k)
    return fit


def reach(sums: Sums, k: int, b: Vector) -> Number:
    """How long y - X·b would be if nothing in it cancelled. Every error grows with this."""
    return sums.lengths[len(b) + k] + dot(map(abs, b), sums.lengths)


def gain(sums: Sums, row: Vector) -> Number:
    """How much a coefficient magnifies errors in the sums, from its row of the inverse."""
    return dot(map(abs, row), sums.lengths)


def keeps_promise(sums: Sums, k: int, fit: Solution) -> bool:
    """Whether a solution in floats is within PROMISE of the exact one, in all that it reports."""
    size, allowed = reach(sums, k, fit.local), PROMISE / sums.precision
    if not size * size < allowed * fit.rss:  # A good fit cancels most of y's sum of squares.
        return False
    variances = [row[j] for j, row in enumerate(fit.inverse)]
    gains = [gain(sums, row) for row in fit.inverse]
    errors = [size * each for each in gains]
    if fit.intercept:  # It is read off far from the data, where every slope's error tells.
        lever = [1.0] + [-centre for centre in fit.origin[1:-1]]
        row = [dot(row, lever) for row in fit.inverse]
        variances[0], gains[0] = dot(row, lever), gain(sums, row)
        errors[0] = size * gains[0] + dot(map(abs, fit.local), map(abs, lever))
    sigma = sqrt(fit.rss / fit.n)
    for b, error, its_gain, variance in zip(fit.coefficients, errors, gains, variances):
        if not its_gain * its_gain <= allowed * variance:  # The standard error is in doubt.
            return False
        if not error <= allowed * max(abs(b), sigma * sqrt(variance)):  # The coefficient is.
            return False
    # A column that varies only in its last digits may be all rounding: exact sums will tell.
    offsets = dot(map(sqrt, variances), map(abs, fit.origin)) * sums.lengths[0]
    return bool(ROUNDING * offsets < 0.5)

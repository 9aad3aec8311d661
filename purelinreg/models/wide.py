"""Ridge for more columns than rows: one equation for each row instead of each column.

The answer is a blend of the centred rows, b = Xᵀa, where (W·XXᵀ + alpha)·a = W·y.
"""

from __future__ import annotations

from fractions import Fraction
from operator import mul

from .. import matrix
from ..arithmetic.compat import ratio
from ..arithmetic.rational import Precise, working_digits
from ..base.fit import Solution
from ..data.inputs import Data
from ..digits.dependence import check_enough
from ..digits.precise import nearest_float
from ..matrix import dot


def solve_wide_ridge(data: Data, alpha: float, intercept: bool) -> list[Solution]:
    check_enough(data.n, 1)
    p, given = len(data.columns), [data.weights or [1] * data.rows, *data.columns, *data.targets]
    weights, *columns = [[Fraction(*ratio(value)) for value in column] for column in given]
    total = sum(weights)
    means = [dot(column, weights) / total * intercept for column in columns]
    centred = [[value - mean for value in column] for column, mean in zip(columns, means)]
    # The eigenvalues lie between alpha and this much of it, which bounds the digits lost.
    spread = total * max(max(map(abs, column)) for column in centred[:p]) ** 2 * p / Fraction(alpha)
    fits = []
    with working_digits(100 + int(spread).bit_length()):
        w, means, *centred = [
            [Precise(value.numerator) / value.denominator for value in column]
            for column in [weights, means, *centred]
        ]
        rows = list(zip(*centred[:p]))
        A = [[weight * dot(row, other) for other in rows] for weight, row in zip(w, rows)]
        for i, row in enumerate(A):
            row[i] += Precise(alpha)
        sides = list(zip(*[map(mul, w, y) for y in centred[p:]]))
        for mean_y, a in zip(means[p:], zip(*matrix.solve(A, sides))):
            fit, slopes = Solution(), [dot(column, a) for column in centred[:p]]
            fit.local = [mean_y - dot(slopes, means)] * intercept + slopes
            fit.coefficients = [nearest_float(value, 0) for value in fit.local]
            fit.intercept, fit.delicate, fit.origin = intercept, True, [0] * (len(fit.local) + 1)
            fit.n, fit.log_weights = data.count()
            fit.inverse, fit.spreads, fit.rss, fit.explained = [], [], 0, 0  # No inference here.
            fits.append(fit)
    return fits

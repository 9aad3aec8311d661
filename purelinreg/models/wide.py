"""Ridge for more columns than rows: one equation for each row instead of each column.

At the optimum the slopes are b = Xᵀa, where the dual coefficient a is weight·residual / alpha. So
(XXᵀ + alpha / weight)·a + intercept = y, and the residuals about an intercept give Σa = 0.
"""

from __future__ import annotations

from itertools import compress
from operator import mul
from typing import Any

from ..arithmetic.integers import integers
from ..arithmetic.precision import converted, working_digits
from ..arithmetic.rational import Ratio
from ..base.fit import Fit, Moments, Unrounded
from ..data.data import Data
from ..digits.dependence import check_enough_rows
from ..digits.precise import nearest_float
from ..matrix import dot
from ..summing.symmetric import back_substitute, eliminate
from ..summing.triangle import square_of


def wide_ridge(data: Data, alpha: float, scales: list[float]) -> list[Fit]:
    check_enough_rows(data)
    given = data.weights or [1] * data.rows
    weights = list(filter(None, given))
    n, p = len(weights), len(data.columns)
    cells, unit = integers([value for column in data.columns for value in compress(column, given)])
    columns = [cells[j * n : (j + 1) * n] for j in range(p)]
    inverse_penalties, penalty_unit = integers([_inverse_square(scale) for scale in scales])

    rows = list(zip(*columns))
    scaled_rows = [list(map(mul, row, inverse_penalties)) for row in rows]
    gram = [[dot(u, v) for v in rows[: i + 1]] for i, u in enumerate(scaled_rows)]
    gram_unit = unit * unit * penalty_unit
    # The eigenvalues lie between alpha and this much of it, which bounds the digits lost.
    spread = Ratio(n * max(row[-1] for row in gram), gram_unit) * max(weights) / alpha
    lost = (spread.top // spread.bottom).bit_length() // 3

    with working_digits(60 + 2 * lost) as number:
        below = number(gram_unit)
        A = square_of([[number(value) / below for value in row] for row in gram], n)
        targets = [[converted(v, number) for v in compress(y, given)] for y in data.targets]
        for i, weight in enumerate(weights):
            A[i][i] += number(alpha) / converted(weight, number)
        fits = []
        for y, (dual, intercept) in zip(
            targets, _dual_solutions(A, targets, data.has_intercept, number)
        ):
            tops, bottom = integers(dual)
            slope_unit = number(bottom * unit * penalty_unit)
            pairs = zip(inverse_penalties, columns)
            slopes = [number(factor * dot(x, tops)) / slope_unit for factor, x in pairs]
            moments = _moments(columns, unit, y, weights, number)
            fits.append(_wide_fit(intercept, slopes, moments, data))
    return fits


def _inverse_square(scale: float) -> Ratio:
    """Near enough, and with a power of two below, so that all share a short denominator."""
    return Ratio(1 / scale) * (1 / scale)


def _dual_solutions(
    A: Any, targets: Any, has_intercept: bool, number: Any
) -> list[tuple[Any, Any]]:
    """For each y, the dual coefficients a and the intercept."""
    if has_intercept:
        A = [row + [number(1)] for row in A] + [[number(1)] * len(A) + [number(0)]]
        targets = [y + [number(0)] for y in targets]
    equations = [row + list(sides) for row, sides in zip(A, zip(*targets))]
    eliminate(equations, lambda rows, k: k)  # No pivot on the diagonal can be small.
    answers = [back_substitute(equations, len(A) + k) for k in range(len(targets))]
    return [(a[:-1], a[-1]) if has_intercept else (a, 0) for a in answers]


def _moments(columns: Any, unit: int, y: Any, weights: Any, number: Any) -> Moments:
    tops, _ = integers(weights)  # Only the ratios of the weights matter.
    weighted = [list(map(mul, column, tops)) for column in columns]
    totals = [number(sum(column)) / number(unit) for column in weighted]
    squares = [number(dot(u, v)) / number(unit * unit) for u, v in zip(weighted, columns)]
    weighted_y = [value * number(top) for value, top in zip(y, tops)]
    origin = [0] * len(columns)
    return Moments(sum(tops), origin, totals, squares, 0, sum(weighted_y), dot(weighted_y, y))


def _wide_fit(intercept: Any, slopes: Any, moments: Moments, data: Data) -> Fit:
    return Fit(
        intercept=nearest_float(intercept, 0),
        slopes=[nearest_float(slope, 0) for slope in slopes],
        has_intercept=data.has_intercept,
        weighted=data.tally.weighted > 0,
        cancels=True,  # It is not known, and exact predictions cost little beside such a fit.
        unrounded=Unrounded(intercept, slopes, [0] * len(slopes), 0),
        moments=moments,
        inference=None,
    )

"""Variance inflation: how much the other columns loosen the estimate of a column or of a term."""

from __future__ import annotations

from math import prod
from typing import Any

from ..arithmetic.precision import converted
from ..base.fit import Fit
from ..summing.symmetric import eliminated
from .requirements import inference_of


def variance_inflation(fit: Fit, columns: list[int]) -> float:
    """For one slope, its VIF. For several, Fox and Monette's generalised VIF, as in car::vif."""
    inference, first = inference_of(fit), 1 if fit.has_intercept else 0
    if 2 * len(columns) > len(fit.slopes):  # The other columns have the same, and are fewer.
        columns = sorted(set(range(len(fit.slopes))) - set(columns))
    chosen = [first + j for j in columns]
    xx, inverse = inference.normal_matrix(), inference.inverse_matrix()
    with inference.working_digits() as number:
        spread = [[converted(xx[i][j], number) for j in chosen] for i in chosen]
        if fit.has_intercept:  # About the means.
            weight, *totals = [converted(xx[0][j], number) for j in [0, *chosen]]
            spread = [
                [a - u * v / weight for a, v in zip(row, totals)] for row, u in zip(spread, totals)
            ]
        variances = [[converted(inverse[i][j], number) for j in chosen] for i in chosen]
        spare = (inference.spare_digits or 10) + 10
        inflation = _determinant(spread, spare) * _determinant(variances, spare)
        return float(min(inflation, number(10**308)))


def _determinant(A: list[list[Any]], spare_digits: int) -> Any:
    return prod(row[k] for k, row in enumerate(eliminated(A, [], spare_digits)))

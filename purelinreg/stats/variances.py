"""How far a fitted equation may be off at any row x: its variance there is σ²·xᵀ(XᵀX)⁻¹x.

The terms of that cancel where columns are nearly dependent, as powers of a year are. So the work is
done in floats only if they are not, and otherwise in as many digits as the fit had.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from math import isfinite
from operator import mul
from typing import Any

from ..arithmetic.compat import holds_objects
from ..arithmetic.integers import integers
from ..arithmetic.precision import converted
from ..base.fit import Fit
from ..data.combinations import add_multiples, is_sparse
from .requirements import inference_of

MOST_INFLATION_IN_FLOATS = 1e4
FULL_LEVERAGE = 1 - 1e-10  # Above this, a row decides a coefficient alone.


class DesignMatrix:
    """Rows as XᵀX saw them: with the ones, about its origin, and in one type of number."""

    def __init__(self, fit: Fit, columns: list[Any], rows: int, number: Any) -> None:
        inference = inference_of(fit)
        self.number, self.rows, self.inverse = number, rows, inference.inverse_matrix()
        ones = [[number(1)] * rows] if fit.has_intercept else []
        origin = [converted(centre, number) for centre in inference.origin[len(ones) :]]
        self.columns = ones + [self._centred(*pair) for pair in zip(columns, origin)]

    def variance_factors(self) -> list[float]:
        """xᵀ(XᵀX)⁻¹x for each row."""
        dense = [j for j, column in enumerate(self.columns) if not is_sparse(column)]
        totals = zeros = [self.number(0)] * self.rows
        for place, j in enumerate(dense):
            partners = dense[: place + 1]
            entries = [self._entry(j, k) for k in partners]
            inner = add_multiples(zeros, entries, [self.columns[k] for k in partners])
            totals = [total + x * y for total, x, y in zip(totals, self.columns[j], inner)]
        if len(dense) < len(self.columns):
            totals = self._with_sparse_columns(totals[:], dense)
        return [max(value, 0.0) for value in map(float, totals)]

    def leverages(self, weights: Any) -> list[float]:
        factors = self.variance_factors()
        return list(map(mul, factors, map(float, weights))) if weights else factors

    def _with_sparse_columns(self, totals: list[Any], dense: list[int]) -> list[Any]:
        met: list[list[tuple[int, Any]]] = [[] for _ in totals]  # Each row's sparse entries so far.
        for j, column in enumerate(self.columns):
            if is_sparse(column):
                beside = [(self._entry(j, k), self.columns[k]) for k in dense]
                for row, value in zip(column.rows, column.values):
                    met[row].append((j, value))
                    inner = sum(entry * other[row] for entry, other in beside)
                    totals[row] += value * (inner + sum(self._entry(j, k) * x for k, x in met[row]))
        return totals

    def _entry(self, j: int, k: int) -> Any:
        """Of the inverse, doubled off the diagonal, since each pair is visited only once."""
        entry = converted(self.inverse[j][k], self.number)
        return entry if j == k else 2 * entry

    def _centred(self, column: Any, centre: Any) -> Any:
        if is_sparse(column):
            sparse = column.with_values(self._centred(column.values, self.number(0)))
            return add_multiples([-centre] * self.rows, [1], [sparse]) if centre else sparse
        if self.number is float:
            return [value - centre for value in column]
        tops, bottom = integers(column)
        unit = 1 / self.number(bottom)
        return [self.number(top) * unit - centre for top in tops]


@contextmanager
def design_matrix(fit: Fit, columns: list[Any], rows: int) -> Iterator[DesignMatrix]:
    """Within this block, arithmetic on the matrix's numbers has the digits that it needs."""
    with inference_of(fit).working_digits() as precise:
        number = float if _floats_will_do(fit, columns, precise) else precise
        yield DesignMatrix(fit, columns, rows, number)


def variance_factors(fit: Fit, columns: list[Any], rows: int) -> list[float]:
    with design_matrix(fit, columns, rows) as X:
        return X.variance_factors()


def _floats_will_do(fit: Fit, columns: list[Any], precise: Any) -> bool:
    inference = inference_of(fit)
    squares = [converted(row[j], precise) for j, row in enumerate(inference.normal_matrix())]
    variances = [converted(row[j], precise) for j, row in enumerate(inference.inverse_matrix())]
    if sum(map(mul, squares, variances)) > MOST_INFLATION_IN_FLOATS:
        return False
    if not (max(squares) < 10**100 and min(squares) * 10**100 > 1):
        return False
    for column, centre in zip(columns, inference.origin[-len(columns) :]):
        values = column.values if is_sparse(column) else column
        if type(values) is not list or abs(centre) > 2**50 or holds_objects(values):
            return False
        try:
            if not isfinite(sum(values) * 1e150):
                return False
        except OverflowError:
            return False
    return True

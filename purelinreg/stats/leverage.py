"""xᵀ(XᵀX)⁻¹x for each row x, on which intervals, leverages and robust errors rest."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import compress
from math import isfinite, lcm
from operator import mul
from typing import Any

from ..data.cells import Numbers, holds_objects, inner_product
from ..data.columns import Column, Sparse, add_multiples, whole_column
from ..solvers.moments import quotient_or_infinity
from ..solvers.solution import Solution
from ..solvers.tables import about_zero, scaled_sums
from ..sums import rescaled, whole_numbers

MOST_INFLATION_IN_FLOATS = 10_000
FULL_LEVERAGE = 1 - 1e-10  # Above this, a row decides a coefficient alone.


def design_rows(fit: Solution, columns: Sequence[Column], rows: int) -> WholeRows:
    """The rows of X in floats, or in integers if collinearity would make xᵀ(XᵀX)⁻¹x cancel."""
    with suppress(OverflowError):
        if all(map(_is_plain, columns)):
            in_floats = FloatRows(fit, columns, rows)
            if in_floats.are_safe():
                return in_floats
    return WholeRows(fit, columns, rows)


def _is_plain(column: Column) -> bool:
    values = column.values if isinstance(column, Sparse) else column
    return isinstance(values, list) and not holds_objects(values) and isfinite(sum(values) * 1e150)


class WholeRows:
    """Rows of X, with any column of ones, as integers: in the fit's units, times self.scale."""

    columns: list[Any]  # Lists, or Sparse.

    def __init__(self, fit: Solution, columns: Sequence[Column], rows: int) -> None:
        self.fit, self.rows, self.columns = fit, rows, []
        self.inverse, self.denominator = fit.inverse()
        wholes = [whole_column(x.values if isinstance(x, Sparse) else x) for x in columns]
        self.scale = lcm(*[scale for _, scale in wholes])
        if fit.has_intercept:
            self.columns.append([self.scale] * rows)
        for column, (values, scale), fitted_scale in zip(columns, wholes, fit.sums.scales[1:]):
            values = [value * (fitted_scale * self.scale // scale) for value in values]
            self.columns.append(
                column.with_values(values) if isinstance(column, Sparse) else values
            )

    def entry(self, j: int, k: int) -> float:
        """Entry j, k of (XᵀX)⁻¹, in the units of self.columns."""
        return self.inverse[j][k]

    def in_users_units(self, totals: list[Any]) -> list[float]:
        top, bottom = self.fit.sums.weight_scale, self.denominator * self.scale**2
        return [quotient_or_infinity(total * top, bottom) for total in totals]

    def factors_from(self, values: list[float]) -> tuple[Sequence[float], int]:
        """The values in the columns' type of number, and the denominator that they are over."""
        return whole_numbers(values)

    def whole_table(self, products: list[list[Any]]) -> tuple[list[list[int]], Fraction]:
        """Convert sums of products of the columns to the fit's units, as integers and a factor."""
        return products, Fraction(1, self.scale**2)

    def variance_factors(self) -> list[float]:
        """xᵀ(XᵀX)⁻¹x for each row."""
        dense = [j for j, column in enumerate(self.columns) if not isinstance(column, Sparse)]
        zeros: list[Any] = [0] * self.rows
        totals = zeros[:]
        for place, j in enumerate(dense):
            partners = dense[: place + 1]
            entries = [self._pair(j, k) for k in partners]
            inner = add_multiples(zeros, entries, [self.columns[k] for k in partners])
            totals = [total + x * y for total, x, y in zip(totals, self.columns[j], inner)]
        if len(dense) < len(self.columns):
            self._add_sparse_columns(totals, dense)
        return [max(value, 0.0) for value in self.in_users_units(totals)]

    def leverages(self, weights: Numbers | None) -> list[float]:
        factors = self.variance_factors()
        return list(map(mul, factors, map(float, weights))) if weights else factors

    def _add_sparse_columns(self, totals: list[float], dense: list[int]) -> None:
        met: list[list[tuple[int, float]]] = [[] for _ in totals]  # Each row's entries so far.
        for j in sorted(set(range(len(self.columns))) - set(dense)):
            beside = [(self._pair(j, k), self.columns[k]) for k in dense]
            for row, value in zip(self.columns[j].rows, self.columns[j].values):
                met[row].append((j, value))
                inner = sum(entry * other[row] for entry, other in beside)
                totals[row] += value * (inner + sum(self._pair(j, k) * x for k, x in met[row]))

    def _pair(self, j: int, k: int) -> float:
        """Entry j, k, doubled off the diagonal since each pair is visited only once."""
        return self.entry(j, k) if j == k else 2 * self.entry(j, k)


class FloatRows(WholeRows):
    """Rows of X as centred floats, which makes intervals over twice as fast on 10,000 x 10."""

    def __init__(self, fit: Solution, columns: Sequence[Any], rows: int) -> None:
        self.fit, self.rows = fit, rows
        self.inverse, self.denominator = fit.inverse()
        table, self.scales = fit.sums.table, fit.sums.scales[fit.first_column : -1]
        self.columns = [[1.0] * rows] if fit.has_intercept else []
        self.centres = [0.0] * len(self.columns)
        for j, column in enumerate(columns, 1):
            if isinstance(column, Sparse):  # Its zeros must stay zeros.
                self.centres.append(0.0)
                self.columns.append(column.with_values(list(map(float, column.values))))
            else:
                centre = table[0][j] / (table[0][0] * self.scales[j]) if fit.has_intercept else 0.0
                self.centres.append(centre)
                self.columns.append([value - centre for value in column])

        # Centring changes only the first row of the inverse, and that is worked out exactly.
        point, self.scale = whole_numbers([1, *self.centres[1:]])
        point = list(map(mul, point, self.scales))
        self.first_row = [
            inner_product(compress(row, point), filter(None, point)) for row in self.inverse
        ]
        self.corner = inner_product(self.first_row, point)

    def entry(self, j: int, k: int) -> float:
        if j and k:
            top, bottom = self.inverse[j][k] * self.scales[j] * self.scales[k], 1
        elif j or k:
            top, bottom = self.first_row[j or k] * self.scales[j or k], self.scale
        else:
            top, bottom = self.corner, self.scale**2
        return top * self.fit.sums.weight_scale / (bottom * self.denominator)

    def are_safe(self) -> bool:
        sums, inflation = self.fit.sums, 0.0
        for j, (centre, scale) in enumerate(zip(self.centres, self.scales)):
            row = sums.table[self.fit.first_column + j]
            square = row[self.fit.first_column + j]
            if centre:
                square -= row[0] ** 2 // sums.table[0][0]
            square_in_floats = square / (scale**2 * sums.weight_scale)
            if not (1e-100 < square_in_floats < 1e100 and abs(centre) < 2**50):
                return False
            inflation += square_in_floats * self.entry(j, j)
        return inflation < MOST_INFLATION_IN_FLOATS

    def in_users_units(self, totals: list[Any]) -> list[float]:
        return totals

    def factors_from(self, values: list[float]) -> tuple[Sequence[float], int]:
        return values, 1

    def whole_table(self, products: list[list[Any]]) -> tuple[list[list[int]], Fraction]:
        sums = about_zero(*scaled_sums(products, self.centres, self.rows))
        common = lcm(*sums.scales)
        table = rescaled(sums, [common * scale for scale in self.scales], sums.weight_scale).table
        return table, Fraction(1, common**2 * sums.weight_scale)

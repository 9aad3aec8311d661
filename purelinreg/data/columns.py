"""The kinds of column: a plain list, a product of powers, and one that is mostly zeros."""

from operator import mul
lazy from bisect import bisect_left
lazy from collections.abc import Iterable, Iterator, Sequence
lazy from typing import Any

from ..sums import whole_numbers
from .cells import Number, Numbers, Whole
from .rounding import UNROUNDED, Rounding, rounding_of

# A column as a monomial: 3·x²·z is (3, {"x": 2, "z": 1}).
type Powers = tuple[Number, dict[str, int]]
type Column = Numbers | Product | Sparse
type ListOrSparse = list[Any] | Sparse  # Its values are all ints, or all floats.


class Product:
    """A product of powers of columns, such as x²·z, kept as factors to be multiplied exactly.

    rescaled means that it is just its first factor times a constant. Only then does the test for
    collinearity take it to have rounding errors.
    """

    def __init__(self, factors: Sequence[tuple[Numbers, int]], rescaled: bool = False) -> None:
        self.factors, self.rescaled = factors, rescaled

    def __len__(self) -> int:
        column, _ = self.factors[0]
        return len(column)

    def __getitem__(self, rows: slice) -> Product:
        return Product([(column[rows], power) for column, power in self.factors], self.rescaled)

    def __iter__(self) -> Iterator[float]:
        """The values rounded to floats, for when that is enough."""
        return iter(_multiplied([(list(map(float, column)), k) for column, k in self.factors]))

    def as_whole(self) -> Whole:
        factors, product_scale = [], 1
        for column, power in self.factors:
            numerators, scale = whole_numbers(column)
            factors.append((numerators, power))
            product_scale *= scale**power
        return _multiplied(factors), product_scale


def _multiplied[Factor: (int, float)](factors: list[tuple[list[Factor], int]]) -> list[Factor]:
    powers = [column if k == 1 else [value**k for value in column] for column, k in factors]
    product = powers[0]
    for column in powers[1:]:
        product = list(map(mul, product, column))
    return product


class Sparse:
    """A column that is zero in most rows, such as a dummy for one level of a factor.

    rows lists the other rows in rising order, and values holds one number for each of them.
    """

    def __init__(self, length: int, rows: list[int], values: Numbers | Product) -> None:
        self.length, self.rows, self.values = length, rows, values

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, rows: slice) -> Sparse:
        start, stop = rows.start, min(rows.stop, self.length)
        kept = slice(bisect_left(self.rows, start), bisect_left(self.rows, stop))
        return Sparse(stop - start, [row - start for row in self.rows[kept]], self.values[kept])

    def __iter__(self) -> Iterator[Number]:
        return iter(self.spread_out(self.values))

    def with_values(self, values: Numbers) -> Sparse:
        return Sparse(self.length, self.rows, values)

    def spread_out(self, values: Iterable[Any]) -> list[Any]:
        """A full-length list with these values at self.rows, and zeros elsewhere."""
        column = [0] * self.length
        for row, value in zip(self.rows, values):
            column[row] = value
        return column


def whole_column(column: Column) -> Whole:
    """Any kind of column as a full list of integer numerators, and their common denominator."""
    if isinstance(column, Sparse):
        numerators, scale = whole_column(column.values)
        return column.spread_out(numerators), scale
    return column.as_whole() if isinstance(column, Product) else whole_numbers(column)


def whole_keeping_sparse(column: Column) -> tuple[list[int] | Sparse, int]:
    if isinstance(column, Sparse):
        numerators, scale = whole_column(column.values)
        return column.with_values(numerators), scale
    return whole_column(column)


def column_rounding(column: Column) -> Rounding:
    if isinstance(column, Sparse):
        return column_rounding(column.values)
    if not isinstance(column, Product):
        return rounding_of(column)
    first_factor, _ = column.factors[0]
    is_rounded = column.rescaled and not rounding_of(first_factor).exact
    return rounding_of(list(column)) if is_rounded else UNROUNDED


def add_multiples[Factor: (int, float)](
    start: list[Factor], multiples: Sequence[Factor], columns: Sequence[Iterable[Any]]
) -> list[Factor]:
    """start + multiples[0]·columns[0] + multiples[1]·columns[1] + ..., as a new list."""
    totals = start[:]
    for multiple, column in zip(multiples, columns):
        if isinstance(column, Sparse):
            values: Any = column.values
            for row, value in zip(column.rows, values):
                totals[row] += multiple * value
        else:
            totals = [total + multiple * value for total, value in zip(totals, column)]
    return totals

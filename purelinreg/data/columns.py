"""Columns as whole numbers over one denominator, in which arithmetic is exact."""

from __future__ import annotations

from math import frexp, trunc

from ..arithmetic.compat import lcm, mul, ratio

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..matrix import Vector


class Product:
    """A column that is a product of powers of others. It is multiplied out late, and exactly."""

    def __init__(self, factors: list[tuple[Vector, int]]) -> None:
        self.factors = factors

    def __len__(self) -> int:
        return len(self.factors[0][0])

    def __getitem__(self, rows: slice) -> Product:
        return Product([(column[rows], power) for column, power in self.factors])

    def __iter__(self) -> Iterator[float]:
        """The values rounded to floats, for when that is enough."""
        return iter(_multiplied([([float(v) for v in column], k) for column, k in self.factors]))


class Sparse:
    """A column that is zero but in a few rows, as a factor's dummies are.

    rows is in rising order, and values holds one number for each of them.
    """

    def __init__(self, length: int, rows: list[int], values: Vector | Product) -> None:
        self.length, self.rows, self.values = length, rows, values

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, rows: slice) -> Sparse:
        start, stop = rows.start, min(rows.stop, self.length)
        first = len([row for row in self.rows if row < start])
        kept = [row - start for row in self.rows if start <= row < stop]
        return Sparse(stop - start, kept, self.values[first : first + len(kept)])

    def __iter__(self) -> Iterator[float]:
        return iter(self.spread(list(self.values)))

    def spread(self, values: Vector) -> Vector:
        """A full column, with these values in the rows that are not zero."""
        column = [0] * self.length
        for row, value in zip(self.rows, values):
            column[row] = value
        return column


def integers(column: Vector | Product | Sparse) -> tuple[list[int], int]:
    """Numerators and their common denominator.

    >>> integers([1, 0.5, 0.75])
    ([4, 2, 3], 4)
    """
    if isinstance(column, Sparse):
        tops, bottom = integers(column.values)
        return column.spread(tops), bottom
    if isinstance(column, Product):
        factors, denominator = [], 1
        for values, power in column.factors:
            tops, bottom = integers(values)
            factors.append((tops, power))
            denominator *= bottom**power
        return _multiplied(factors), denominator
    kinds = list(map(type, column))
    if kinds and kinds[0] is float and kinds.count(float) == len(kinds):
        # A float has 53 bits, so the power of two that makes the smallest whole makes all whole.
        smallest = min(column)
        if smallest <= 0:
            smallest = min(filter(None, map(abs, column)), default=2.0**53)
        shift = max(53 - frexp(smallest)[1], 0)
        try:
            scale = 2.0**shift
            return [trunc(value * scale) for value in column], 1 << shift
        except (OverflowError, ValueError):
            pass
    elif set(kinds) <= {int, bool}:
        return column, 1
    ratios = list(map(ratio, column))
    denominator = lcm(*{bottom for _, bottom in ratios})
    return [top * (denominator // bottom) for top, bottom in ratios], denominator


def _multiplied(factors: list[tuple[Vector, int]]) -> Vector:
    powers = [column if k == 1 else [value**k for value in column] for column, k in factors]
    product = powers[0]
    for column in powers[1:]:
        product = list(map(mul, product, column))
    return product

"""Two kinds of column that are more than a list. Each says how it becomes integers or floats."""

from __future__ import annotations

from ..arithmetic.compat import mul
from ..arithmetic.integers import integers
from .combinations import add_multiples
from .rounding import UNROUNDED, rounding_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..matrix import Vector
    from .rounding import Rounding


class Product:
    """A product of powers of columns. It is multiplied out late, and exactly.

    It counts as free of rounding, unless it is just its first factor, rescaled.
    """

    def __init__(self, factors: list[tuple[Vector, int]], rescaled: bool = False) -> None:
        self.factors, self.rescaled = factors, rescaled

    def __len__(self) -> int:
        column, _ = self.factors[0]
        return len(column)

    def __getitem__(self, rows: slice) -> Product:
        return Product([(column[rows], power) for column, power in self.factors], self.rescaled)

    def __iter__(self) -> Iterator[float]:
        """The values rounded to floats, for when that is enough."""
        return iter(_multiplied([(list(map(float, column)), k) for column, k in self.factors]))

    def as_integers(self) -> tuple[list[int], int]:
        factors, denominator = [], 1
        for column, power in self.factors:
            tops, bottom = integers(column)
            factors.append((tops, power))
            denominator *= bottom**power
        return _multiplied(factors), denominator

    def as_plain_list(self) -> Vector | None:
        """None, since a list of floats would lose digits."""
        return None

    def rounding(self) -> Rounding:
        column, _ = self.factors[0]
        if self.rescaled and not rounding_of(column).whole:
            return rounding_of(list(self))
        return UNROUNDED


def _multiplied(factors: list[tuple[Vector, int]]) -> Vector:
    powers = [column if k == 1 else [value**k for value in column] for column, k in factors]
    product = powers[0]
    for column in powers[1:]:
        product = list(map(mul, product, column))
    return product


class Sparse:
    """A column that is zero but in a few rows, as a factor's dummies are.

    rows is in rising order, and values holds one number for each of them.
    """

    def __init__(self, length: int, rows: list[int], values: Vector | Product) -> None:
        self.length, self.rows, self.values = length, rows, values

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, rows: slice) -> Sparse:
        from bisect import bisect_left  # Only formulas come here, so a plain fit need not load it.

        start, stop = rows.start, min(rows.stop, self.length)
        kept = slice(bisect_left(self.rows, start), bisect_left(self.rows, stop))
        return Sparse(stop - start, [row - start for row in self.rows[kept]], self.values[kept])

    def __iter__(self) -> Iterator[float]:
        return iter(add_multiples([0.0] * self.length, [1], [self]))

    def with_values(self, values: Vector) -> Sparse:
        return Sparse(self.length, self.rows, values)

    def as_integers(self) -> tuple[Sparse, int]:
        tops, bottom = integers(self.values)
        return self.with_values(tops), bottom

    def as_plain_list(self) -> Vector | None:
        if isinstance(self.values, Product):
            return None
        column = [0.0] * self.length
        for row, value in zip(self.rows, self.values):
            column[row] = value
        return column

    def rounding(self) -> Rounding:
        return rounding_of(self.values)

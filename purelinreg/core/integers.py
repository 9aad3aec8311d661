"""Columns as whole numbers over one denominator, in which arithmetic is exact."""

from __future__ import annotations

from math import frexp, trunc

from .compat import lcm, mul, ratio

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


def integers(column: Vector | Product) -> tuple[list[int], int]:
    """Numerators and their common denominator.

    >>> integers([1, 0.5, 0.75])
    ([4, 2, 3], 4)
    """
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

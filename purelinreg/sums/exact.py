"""Sums of products with no rounding at all, so that their order cannot matter."""

from __future__ import annotations

from ..arithmetic.compat import BLOCK, lcm, mul, ratio
from ..data.columns import Product, integers
from ..data.inputs import Data, log_total
from ..matrix import dot
from .sums import pairs_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..matrix import Vector


class ExactSums:
    """Σ weight·u·v for the columns 1, X and y, in the order of pairs_of. Never changed in place.

    Each is a whole number over the denominators of u, of v and, last in the list, of the weights.
    floats is how many each term holds, since only they carry rounding error; count is Data's.
    """

    def __init__(
        self,
        pairs: list[tuple[int, int]],
        products: list[int],
        denominators: list[int],
        floats: list[int],
        count: list[int],
    ) -> None:
        self.pairs, self.products, self.denominators = pairs, products, denominators
        self.floats, self.count, self.terms = floats, count, len(floats)

    def over(self, denominators: list[int]) -> list[int]:
        """The products over denominators that are multiples of their own."""
        if denominators == self.denominators:
            return self.products
        up = [new // old for new, old in zip(denominators, self.denominators)]
        return [total * up[i] * up[j] * up[-1] for total, (i, j) in zip(self.products, self.pairs)]

    def plus(self, other: ExactSums, sign: int = 1) -> ExactSums:
        """The sums with the rows of other added or, with sign -1, taken away."""
        common = list(map(lcm, self.denominators, other.denominators))
        products = _added(self.over(common), other.over(common), sign)
        floats = _added(self.floats, other.floats, sign)
        count = _added(self.count, other.count, sign)
        return ExactSums(self.pairs, products, common, floats, count)

    def plus_row(self, row: Vector, sign: int = 1) -> ExactSums:
        """plus, for one row of X, y and weight. Blocks and packing would only slow it down."""
        if not row[-1]:
            return self
        ratios = [(1, 1)] + list(map(ratio, row))
        common = [lcm(old, new) for old, (_, new) in zip(self.denominators, ratios)]
        tops = [top * (unit // bottom) for (top, bottom), unit in zip(ratios, common)]
        weight = sign * tops[-1]
        products = [
            total + weight * tops[i] * tops[j]
            for total, (i, j) in zip(self.over(common), self.pairs)
        ]
        floats = [
            n + sign * (type(value) is float) for n, value in zip(self.floats, (1,) + tuple(row))
        ]
        count = _added(self.count, [1, 0 if row[-1] == 1 else log_total(row[-1:])], sign)
        return ExactSums(self.pairs, products, common, floats, count)

    def reordered(self, order: list[int]) -> ExactSums:
        """The sums with column order[j] in place j."""
        found = dict(zip(self.pairs, self.products))
        products = [found[max(order[i], order[j]), min(order[i], order[j])] for i, j in self.pairs]
        denominators = [self.denominators[j] for j in order + [-1]]
        floats = [self.floats[j] for j in order[: self.terms]]
        return ExactSums(self.pairs, products, denominators, floats, self.count)


def _added(u: list[int], v: list[int], sign: int) -> list[int]:
    return [a + sign * b for a, b in zip(u, v)]


def exact_sums(data: Data) -> ExactSums:
    columns, terms = data.columns + data.targets, 1 + len(data.columns)
    pairs, floats = pairs_of(terms, 1 + len(columns)), [0] + list(map(_floats_in, data.columns))
    total = ExactSums(pairs, [0] * len(pairs), [1] * (len(columns) + 2), floats, data.count())
    # Each block has its own denominators, so one 1e-300 does not lengthen every row.
    for start in range(0, data.rows, BLOCK):
        ones = [1] * min(BLOCK, data.rows - start)
        block = [(ones, 1)] + [integers(column[start : start + BLOCK]) for column in columns]
        weights, below = integers(data.weights[start : start + BLOCK]) if data.weights else ([], 1)
        products = _products([tops for tops, _ in block], weights, terms)
        denominators = [bottom for _, bottom in block] + [below]
        total = total.plus(ExactSums(pairs, products, denominators, [0] * terms, [0, 0]))
    return total


def _floats_in(column: Vector | Product) -> int:
    return 0 if isinstance(column, Product) else list(map(type, column)).count(float)


def _products(columns: list[list[int]], weights: list[int], terms: int) -> list[int]:
    """Rows are packed side by side into long integers: one multiplication then does many."""
    weighted = [list(map(mul, column, weights)) for column in columns] if weights else columns
    total_weight = sum(weighted[0])
    largest = max([max(max(column), -min(column)) for column in columns])
    width = len(bin(total_weight * largest * largest)) - 1  # Room for any sum and its sign.
    half, mask = 1 << width - 1, (1 << width) - 1
    products, packed = [total_weight], columns[1]
    for i in range(1, len(columns)):
        if 1 < i < terms:
            packed = [(left << width) + right for left, right in zip(packed, columns[i])]
        total, row = dot(weighted[i], packed), []
        for _ in range(min(i, terms - 1)):
            row.append((total + half & mask) - half)
            total = total + half >> width
        products += [sum(weighted[i])] + row[::-1]
        if i >= terms:  # The y columns are not packed, so each needs its own square.
            products.append(dot(weighted[i], columns[i]))
    return products

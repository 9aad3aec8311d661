"""Sums of products with no rounding at all, so that their order cannot matter."""

from __future__ import annotations

from ..arithmetic.compat import BLOCK, SHORTCUTS, bit_length, lcm, ratio
from ..arithmetic.integers import integers
from ..arithmetic.rational import Ratio
from ..data.combinations import is_sparse
from ..data.data import Data, Tally, tally_of
from .products import products_of
from .sums import Sums
from .triangle import added, entry_of, partners, squares_of, totals_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..data.data import Dataset
    from ..matrix import Number, Vector
    from .sums import Digits
    from .triangle import Triangle

ONE_ROW = Tally(1)


class ExactSums:
    """Σ weight·u·v for the columns 1, X and y. terms counts the ones and the columns of X.

    Each column is held as whole numbers over its own denominator, and so are the weights.
    """

    def __init__(
        self,
        triangle: Triangle,
        terms: int,
        denominators: list[int],
        weight_denominator: int,
        tally: Tally,
    ) -> None:
        self.triangle, self.terms, self.tally = triangle, terms, tally
        self.denominators, self.weight_denominator = denominators, weight_denominator

    def product(self, i: int, j: int) -> Ratio:
        below = self.denominators[i] * self.denominators[j] * self.weight_denominator
        return Ratio(entry_of(self.triangle, i, j), below)

    def plus(self, other: ExactSums, sign: int = 1) -> ExactSums:
        """The sums with the rows of other added or, with sign -1, taken away."""
        common = list(map(lcm, self.denominators, other.denominators))
        below = lcm(self.weight_denominator, other.weight_denominator)
        triangle = added(self._over(common, below), other._over(common, below), sign)
        return ExactSums(triangle, self.terms, common, below, self.tally.plus(other.tally, sign))

    def plus_row(self, values: Vector, weight: Number, sign: int = 1) -> ExactSums:
        """plus, for the X and y of one row, which streams need to be quick."""
        ratios = [(1, 1)] + list(map(ratio, values))
        common = [lcm(old, new) for old, (_, new) in zip(self.denominators, ratios)]
        tops = [top * (unit // bottom) for (top, bottom), unit in zip(ratios, common)]
        weight_top, weight_bottom = ratio(weight)
        below = lcm(self.weight_denominator, weight_bottom)
        multiple, triangle = sign * weight_top * (below // weight_bottom), []
        for i, products in enumerate(self._over(common, below)):
            u = multiple * tops[i]
            triangle.append([a + u * v for a, v in zip(products, partners(tops, i, self.terms))])
        tally = self.tally.plus(ONE_ROW if weight == 1 else tally_of([weight]), sign)
        return ExactSums(triangle, self.terms, common, below, tally)

    def reordered(self, order: list[int]) -> ExactSums:
        """The sums with column order[j] in place j."""
        triangle = [
            [entry_of(self.triangle, i, j) for j in partners(order, place, self.terms)]
            for place, i in enumerate(order)
        ]
        denominators = [self.denominators[j] for j in order]
        return ExactSums(triangle, self.terms, denominators, self.weight_denominator, self.tally)

    def span(self) -> int:
        """The number of digits in the longest sum."""
        return bit_length(max(squares_of(self.triangle))) * 3 // 10 + 2

    def rounded(self, digits: Digits, has_intercept: bool, centred: bool) -> Sums:
        """These sums to so many digits. If centred, about the means of columns far from zero."""
        number, zero = digits.number, digits.number(0)
        units = [number(1) / number(denominator) for denominator in self.denominators]
        below = number(self.weight_denominator)
        exact, origin = self.triangle, [zero] * len(units)
        if SHORTCUTS and centred:
            exact, centres = self._centred()
            origin = [number(centre) * unit for centre, unit in zip(centres, units)]
        triangle, lengths = [], []
        root_of_below = number(_rough_root(self.weight_denominator))
        for i, (row, square) in enumerate(zip(exact, squares_of(exact))):
            unit, pairs = units[i] / below, zip(row, partners(units, i, self.terms))
            triangle.append([number(a) * unit * other if a else zero for a, other in pairs])
            lengths.append(number(_rough_root(square)) * units[i] / root_of_below)
        return Sums(triangle, self.terms, has_intercept, lengths, origin, self.tally, digits)

    def square_of_combination(self, multiples: list[int], unit: int) -> Ratio:
        """The sum of squares of Σ multiples[j]·term j / unit."""
        common = lcm(*self.denominators[: self.terms])
        scaled = [multiple * (common // d) for multiple, d in zip(multiples, self.denominators)]
        total = 0
        for u, row in zip(scaled, self.triangle):
            if u:
                total += u * (2 * sum([a * v for a, v in zip(row, scaled) if a]) - u * row[-1])
        return Ratio(total, (common * unit) ** 2 * self.weight_denominator)

    def _over(self, denominators: list[int], weight_denominator: int) -> Triangle:
        """The triangle over denominators that are multiples of its own."""
        if denominators == self.denominators and weight_denominator == self.weight_denominator:
            return self.triangle
        growth = [new // old for new, old in zip(denominators, self.denominators)]
        triangle = []
        for i, row in enumerate(self.triangle):
            own = growth[i] * (weight_denominator // self.weight_denominator)
            triangle.append([a * own * g for a, g in zip(row, partners(growth, i, self.terms))])
        return triangle

    def _centred(self) -> tuple[Triangle, list[int]]:
        """Σ(u - c)(v - d) = Σuv - c·Σv - d·(Σu - c·Σ1). Zeros stay, as dummies are not moved."""
        totals, squares = totals_of(self.triangle), squares_of(self.triangle)
        weight = totals[0]
        centres = [t // weight if 2 * t * t > weight * s else 0 for t, s in zip(totals, squares)]
        centres[0], triangle = 0, []
        for i, row in enumerate(self.triangle):
            c, rest = centres[i], totals[i] - centres[i] * weight
            others = zip(row, partners(totals, i, self.terms), partners(centres, i, self.terms))
            triangle.append([a - c * total - d * rest for a, total, d in others])
        return triangle, centres


def _rough_root(value: int) -> int:
    """A power of two within a factor of √2 of the root; 1 for 0."""
    return 1 << (bit_length(value) // 2)


def exact_sums(data: Dataset) -> ExactSums:
    total = None
    for chunk in data.chunks():
        for block in _blocks_of(chunk) if chunk.rows > BLOCK else [chunk]:
            columns, denominators = [], [1]
            for column in block.columns + block.targets:
                tops, bottom = integers(column)
                columns.append(tops)
                denominators.append(bottom)
            weights, below = integers(block.weights) if block.weights else (None, 1)
            terms = 1 + len(block.columns)
            products = products_of(columns, weights, terms)
            part = ExactSums(products, terms, denominators, below, block.tally)
            total = total.plus(part) if total else part
    assert total, "a fit with no rows is refused before it gets here"
    return total


def _blocks_of(data: Data) -> Iterator[Data]:
    """Each block gets its own denominators, so one 1e-300 does not lengthen every row."""
    size = BLOCK
    if SHORTCUTS and any(map(is_sparse, data.columns)):  # Or a triangle would outweigh its rows.
        size = max(BLOCK, len(data.columns) ** 2 // 4)
    for start in range(0, data.rows, size):
        columns = [x[start : start + size] for x in data.columns]
        targets = [y[start : start + size] for y in data.targets]
        weights = data.weights and data.weights[start : start + size]
        tally = Tally(0) if start else data.tally  # The first block counts for them all.
        yield Data(columns, targets, weights, data.has_intercept, data.x, data.y, tally=tally)

"""Gaussian elimination of a table of sums in fixed point: the LDLᵀ factorisation.

Each number is an int in units of 2^-bits. If the columns are so nearly dependent that too many of
those bits are lost, the elimination starts again with twice as many. Statistics such as anova read
the pivots and multipliers themselves, which solve_exactly does not give.
"""

from itertools import compress
lazy from collections.abc import Iterator, Sequence
lazy from fractions import Fraction
lazy from functools import cached_property

from ..data.cells import Grid, Inverse, Whole, inner_product
from ..data.columns import add_multiples
from ..matrix import SingularMatrixError
from .packing import packed, unpacked
from .tables import is_null_vector, square_of, times


def factorised(A: Grid, order: Sequence[int] | None = None, good_bits: int = 60) -> Elimination:
    """The LDLᵀ factorisation of a table of sums of products, accurate to good_bits bits."""
    attempts = eliminations(A, order, good_bits)
    return next(attempt for attempt in attempts if attempt.is_complete)


def eliminations(
    A: Grid, order: Sequence[int] | None = None, good_bits: int = 60
) -> Iterator[Elimination]:
    """Yield eliminations of A, doubling the bits each time, up to the first that is complete.

    An incomplete attempt shows which columns are nearly dependent, so a caller can stop early.
    """
    order = sparsest_first(A, range(len(A))) if order is None else order
    bits = good_bits + 30
    while True:
        attempt = Elimination(A, order, bits, good_bits)
        yield attempt
        if attempt.is_complete:
            return
        if is_null_vector(attempt.weak_combination, A):
            raise SingularMatrixError("the columns depend on one another: drop one of them")
        bits *= 2


def sparsest_first(A: Grid, columns: Sequence[int]) -> list[int]:
    """The columns, with those that are mostly zeros in A first, which keeps the factors sparse."""
    return sorted(columns, key=lambda j: 2 * A[j].count(0) < len(A))


class Elimination:
    """Gaussian elimination of a symmetric table, on some of its columns in a given order.

    Each column is first divided by 2^lengths[k], which leaves its sum of squares near 1. Then
    leftovers[k] is row k of L⁻¹: the combination of columns that gives column k's residual on those
    before it. pivots[k] is that residual's sum of squares. The elimination stops at a column whose
    residual is too small for the bits in use.
    """

    def __init__(self, A: Grid, order: Sequence[int], bits: int, good_bits: int) -> None:
        self.A, self.order, self.bits = A, order, bits
        self.lengths = [A[j][j].bit_length() // 2 for j in order]
        self.pivots: list[int] = []
        self.leftovers: Grid = []
        self.packed_leftovers: list[int] = []
        spare_bits = bits - good_bits
        self.width = (2 * bits + spare_bits + 24) // 8  # Bytes for the product of two entries.

        rows: Grid = []  # The rows of the upper triangle, each starting at its pivot.
        packed_rows: list[int] = []
        for k, i in enumerate(order):
            factors = {
                above: (row[k - above] << bits) // row[0]
                for above, row in enumerate(rows)
                if row[k - above]
            }
            # From row k take multiples of the rows above, and do the same to a row of the identity.
            shift = 8 * self.width
            taken = sum(f * (packed_rows[r] >> shift * (k - r)) for r, f in factors.items())
            parts = unpacked(taken, len(order) - k, self.width)
            row = [
                (A[i][j] << bits >> self.lengths[k] + length) - (part >> bits)
                for j, length, part in zip(order[k:], self.lengths[k:], parts)
            ]
            taken = sum([f * self.packed_leftovers[above] for above, f in factors.items()])
            leftover = [-(part >> bits) for part in unpacked(taken, k, self.width)] + [1 << bits]
            if inner_product(leftover, leftover) >= row[0] << bits + spare_bits:
                return
            rows.append(row)
            packed_rows.append(packed(row, self.width))
            self.pivots.append(row[0])
            self.leftovers.append(leftover)
            self.packed_leftovers.append(packed(leftover, self.width))

    @property
    def is_complete(self) -> bool:
        return len(self.pivots) == len(self.order)

    def solve(self, side: list[int], good_bits: int) -> Whole:
        """Solve A·x = side by iterative refinement, in which each step's residual is exact."""
        places = self.order[: len(self.pivots)]
        longest = max(self.lengths, default=0)
        size = max([side[j].bit_length() - n for j, n in zip(places, self.lengths)], default=0)
        shift = max(good_bits + longest + self.bits - size, 0)
        x = [0] * len(side)
        while True:
            left = [(a << shift) - b for a, b in zip(side, times(self.A, x))]
            shares = [(a << self.bits) // pivot for a, pivot in zip(self._along(left), self.pivots)]
            step = [0] * len(places)
            for share, leftover in zip(shares, self.leftovers):
                for k in compress(range(len(leftover)), leftover):
                    step[k] += share * leftover[k]
            for j, length, change in zip(places, self.lengths, step):
                x[j] += change >> 2 * self.bits + length
            if max(map(abs, step), default=0) >> 3 * self.bits + longest == 0:
                return x, 1 << shift

    def inverse_times(self, B: Grid) -> Inverse:
        """A⁻¹·B. A factor's dummies leave L⁻¹ sparse, so this is far quicker than forming A⁻¹."""
        shifts, zeros = [max(self.lengths) - n for n in self.lengths], [0] * len(B[0])
        rows = [[value << shift for value in B[j]] for j, shift in zip(self.order, shifts)]
        product = [zeros] * len(rows)
        for leftover, pivot in zip(self.leftovers, self.pivots, strict=True):
            used = list(compress(range(len(leftover)), leftover))
            along = add_multiples(zeros, [leftover[k] for k in used], [rows[k] for k in used])
            shares = [(value << self.bits) // pivot for value in along]
            for k in used:
                j = self.order[k]
                product[j] = add_multiples(product[j], [leftover[k] << shifts[k]], [shares])
        return product, 1 << 2 * (self.bits + max(self.lengths))

    def _along(self, side: list[int]) -> list[int]:
        """L⁻¹·side, with side first reordered and scaled as the columns were."""
        return times(self.leftovers, [side[j] >> n for j, n in zip(self.order, self.lengths)])

    def explained_squares(self, side: list[int]) -> list[Fraction]:
        """The sequential sums of squares: what each column in turn adds to sideᵀ·A⁻¹·side."""
        extra = max(self.lengths, default=0) + self.bits
        products = self._along([value << extra for value in side])
        return [
            Fraction(a * a // p, 1 << self.bits + 2 * extra) for a, p in zip(products, self.pivots)
        ]

    def determinant(self) -> Fraction:
        product = Fraction(1)
        for pivot, length in zip(self.pivots, self.lengths):
            product *= Fraction(pivot << 2 * length, 1 << self.bits)
        return product

    @cached_property
    def weak_combination(self) -> list[int]:
        """A near-null vector: the column where elimination stopped, less its fit on the earlier."""
        k = self.order[len(self.pivots)]
        multiples, own = self.solve(self.A[k], 2 * max(self.lengths) + 100)
        return [own if j == k else -multiple for j, multiple in enumerate(multiples)]

    def inverse(self) -> Inverse:
        """A⁻¹, computed as the sum over the columns of leftover·leftoverᵀ / pivot."""
        bits, size, longest = self.bits, len(self.pivots), max(self.lengths)
        triangle = []
        for i in range(size):
            mask = (1 << 8 * self.width * (i + 1)) - 1
            total = 0
            for k in range(i, size):
                if self.leftovers[k][i]:
                    factor = (self.leftovers[k][i] << bits) // self.pivots[k]
                    total += factor * (self.packed_leftovers[k] & mask)
            parts, shift = unpacked(total, i + 1, self.width), 2 * longest - self.lengths[i]
            triangle.append([part >> bits << shift - n for part, n in zip(parts, self.lengths)])
        in_order, place = square_of(triangle), sorted(range(size), key=self.order.__getitem__)
        return [[in_order[i][j] for j in place] for i in place], 1 << bits + 2 * longest

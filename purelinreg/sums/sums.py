"""The sums of products that least squares needs, whichever way they were formed."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..matrix import Matrix, Number, Vector


def pairs_of(terms: int, width: int) -> list[tuple[int, int]]:
    """Which columns to multiply: each with the terms before it, and then with itself."""
    return [(i, j) for i in range(width) for j in list(range(min(i, terms))) + [i]]


class Sums:
    """XᵀX as xx, and for each y column a row of xy and an entry of yy. All are weighted.

    The terms are a column of ones, if there is an intercept, and then the columns of X. lengths
    and origin list the terms and then the y columns: each column was measured from its origin,
    and its length is about the root of its sum of squares. Each sum is right to within
    precision times the lengths of its two columns.
    """

    def __init__(
        self,
        products: Vector,
        terms: int,
        intercept: bool,
        lengths: Vector,
        origin: Vector,
        precision: Number,
        count: list[int],
    ) -> None:
        """products follows pairs_of. It, lengths and origin start with the ones in every case."""
        rows, end = [], 0
        for i in range(len(lengths)):
            start, end = end, end + min(i, terms) + 1
            rows.append(products[start:end])
        first = 0 if intercept else 1
        self.xx: Matrix = [
            rows[i][first:] + [row[i] for row in rows[i + 1 : terms]] for i in range(first, terms)
        ]
        self.xy: Matrix = [row[first:-1] for row in rows[terms:]]
        self.yy: Vector = [row[-1] for row in rows[terms:]]
        self.lengths, self.origin = lengths[first:], origin[first:]
        self.intercept, self.precision, self.number = intercept, precision, type(precision)
        self.weight = products[0]
        self.n, self.log_weights = count

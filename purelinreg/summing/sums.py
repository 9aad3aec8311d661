"""Sums: XᵀX and Xᵀy, whichever way they were formed. All of them are weighted."""

from __future__ import annotations

from .triangle import products_with_terms, square_of, squares_of, totals_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..data.data import Tally
    from ..matrix import Number, Vector
    from .triangle import Triangle


class Digits:
    """The arithmetic that some sums are held in.

    number makes a number of their type. Each sum is right to within precision times the lengths of
    its two columns. spare is how many digits solving may lose before it is not worth going on.
    Without exact_inverse, the inverse serves only to bound errors, so its first digits will do.
    """

    def __init__(
        self,
        number: Any,
        precision: Number,
        spare: int,
        exact_inverse: bool = True,
    ) -> None:
        self.number, self.precision = number, precision
        self.spare, self.exact_inverse = spare, exact_inverse
        self.is_float = number is float


class Target:
    """The sums of one y column: xy is Xᵀy, yy is yᵀy and total is Σy, all about its origin."""

    def __init__(self, xy: Vector, yy: Number, total: Number, length: Number, origin: Number):
        self.xy, self.yy, self.total, self.length, self.origin = xy, yy, total, length, origin


class Sums:
    """XᵀX as xx, and a Target for each y column.

    xx, totals, lengths and origin follow the unknowns: the intercept, if there is one, and then
    from first_slope on the columns of X. Each column was measured from its origin. Its length is
    about the root of its sum of squares. weight is the sum of the weights.
    """

    def __init__(
        self,
        triangle: Triangle,
        terms: int,
        has_intercept: bool,
        lengths: Vector,
        origin: Vector,
        tally: Tally,
        digits: Digits,
    ) -> None:
        """The triangle, lengths and origin have the column of ones first in any case."""
        first = 0 if has_intercept else 1
        totals, squares = totals_of(triangle), squares_of(triangle)
        self.xx = square_of(triangle, terms, first)
        self.targets = [
            Target(xy, squares[k], totals[k], lengths[k], origin[k])
            for k, xy in enumerate(products_with_terms(triangle, terms, first), terms)
        ]
        self.totals, self.weight = totals[first:terms], totals[0]
        self.lengths, self.origin = lengths[first:terms], origin[first:terms]
        self.has_intercept, self.first_slope = has_intercept, 1 - first
        self.tally, self.digits = tally, digits

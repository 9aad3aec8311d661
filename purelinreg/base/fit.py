"""Fit: what a model keeps for one y column, and predictions from it."""

from __future__ import annotations

from math import isfinite, sqrt

from ..arithmetic.compat import BLOCK, FLOAT_BITS, lcm, quotient
from ..arithmetic.integers import integers
from ..data.combinations import add_multiples
from ..matrix import dot
from .family import GAUSSIAN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..matrix import Number, Vector
    from .family import Family
    from .inference import Inference


class Unrounded:
    """The equation with every digit that we have: y - y_origin = constant + slopes·(x - origin)."""

    def __init__(self, constant: Number, slopes: Vector, origin: Vector, y_origin: Number) -> None:
        self.constant, self.slopes, self.origin, self.y_origin = constant, slopes, origin, y_origin


class Moments:
    """Where the data lay: Σweight, then Σx and Σx² for each column about its origin, and y's."""

    def __init__(
        self,
        weight: Number,
        origin: Vector,
        totals: Vector,
        squares: Vector,
        y_origin: Number,
        y_total: Number,
        y_square: Number,
    ) -> None:
        self.weight, self.origin, self.totals, self.squares = weight, origin, totals, squares
        self.y_origin, self.y_total, self.y_square = y_origin, y_total, y_square


class Fit:
    """intercept + slopes·x, as the user sees it, and all else that is known of it.

    weighted says that the rows had weights other than 1 and 0. cancels says that the terms are so
    much larger than y that floats would spoil a prediction. inference is None where standard
    errors would mean nothing, as after a penalty.
    """

    def __init__(
        self,
        intercept: float,
        slopes: list[float],
        has_intercept: bool,
        weighted: bool,
        cancels: bool,
        unrounded: Unrounded,
        moments: Moments | None,
        inference: Inference | None,
        family: Family = GAUSSIAN,
    ) -> None:
        self.intercept, self.slopes, self.has_intercept = intercept, slopes, has_intercept
        self.weighted, self.cancels, self.unrounded = weighted, cancels, unrounded
        self.moments, self.inference, self.family = moments, inference, family

    def in_family(self, family: Family) -> Fit:
        return Fit(
            self.intercept,
            self.slopes,
            self.has_intercept,
            self.weighted,
            self.cancels,
            self.unrounded,
            self.moments,
            None if family.name == "huber" else self.inference,
            family,
        )

    def coefficients(self) -> list[float]:
        """The intercept, if there is one, and then the slopes."""
        return [self.intercept] + self.slopes if self.has_intercept else self.slopes[:]

    def predict(self, columns: list[Any], rows: int) -> list[float]:
        """The value of the linear equation in each row."""
        if not self.cancels and FLOAT_BITS == 53:  # Short floats cannot even hold a timestamp.
            try:
                values = add_multiples([self.intercept] * rows, self.slopes, columns)
                total = sum(values, 0.0)
                if type(total) is float and isfinite(total):
                    return values
            except OverflowError:
                pass
        return self.predict_exactly(columns, [0] * rows)

    def residuals(self, columns: list[Any], y: Any) -> list[float]:
        """y less the linear equation in each row, rounded only once."""
        return [0.0 - value for value in self.predict_exactly(columns, y)]

    def quick_residuals(self, columns: list[Any], y: Any) -> list[float]:
        """In floats, if their rounding is far below a typical residual."""
        moments = self.moments
        if moments and not self.cancels and type(y) is list:
            try:
                found = [float(a - b) for a, b in zip(y, self.predict(columns, len(y)))]
                sample = sorted(map(abs, found[:: len(found) // 50 + 1]))
                pairs = zip(moments.origin, moments.squares)
                weight = float(moments.weight)
                sizes = [abs(float(at)) + sqrt(float(square) / weight) for at, square in pairs]
                terms = abs(self.intercept) + dot(map(abs, self.slopes), sizes)
                if terms < 1e5 * sample[len(sample) // 2]:
                    return found
            except ArithmeticError:
                pass
        return self.residuals(columns, y)

    def predict_exactly(self, columns: list[Any], offsets: Any) -> list[float]:
        """The linear equation less each row's offset, in whole numbers up to one last division."""
        equation = self.unrounded
        numerators, denominator = integers([equation.constant, equation.y_origin] + equation.slopes)
        constant, y_origin, *slopes = numerators
        origin, origin_denominator = integers(equation.origin)
        at_zero = (constant + y_origin) * origin_denominator - dot(slopes, origin)
        # The offsets are one more column, whose slope is -1.
        columns, slopes = columns + [offsets], slopes + [-denominator]
        values = []
        for start in range(0, len(offsets), BLOCK):
            block = [integers(column[start : start + BLOCK]) for column in columns]
            common = lcm(origin_denominator, *[bottom for _, bottom in block])
            multiples = [slope * (common // bottom) for slope, (_, bottom) in zip(slopes, block)]
            totals = [at_zero * (common // origin_denominator)] * min(BLOCK, len(offsets) - start)
            totals = add_multiples(totals, multiples, [tops for tops, _ in block])
            divisor = common * denominator
            try:
                values += [quotient(total, divisor) for total in totals]
            except OverflowError:
                raise ValueError("a prediction is too large for a float: rescale y") from None
        return values

"""What a fit keeps for one y column, and predictions from it."""

from __future__ import annotations

from math import isfinite

from ..arithmetic.compat import BLOCK, lcm, quotient
from ..data.columns import integers
from ..matrix import dot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..matrix import Matrix, Number, Vector
    from ..sums.sums import Sums


class Solution:
    """The fitted equation and its uncertainty. Lists follow the terms, intercept first."""

    intercept: bool
    coefficients: list[float]  # As the user sees them.
    origin: Vector  # Of the terms and, last, of y.
    local: Vector  # The coefficients about the origin, with every digit that we have.
    delicate: bool  # Whether the terms cancel, so that floats would spoil a prediction.
    inverse: Matrix  # Of XᵀX about the origin; empty if a penalty makes it meaningless.
    rss: Number  # The residual sum of squares,
    explained: Number  # and the part of y's sum of squares that the fit accounts for.
    spreads: Vector  # Each term's sum of squares, about its mean if there is an intercept.
    n: int
    log_weights: int

    def note_for_later(self, sums: Sums, k: int) -> None:
        """Keep what summaries and predictions will need from the sums of y column k."""
        self.intercept, self.n, self.log_weights = sums.intercept, sums.n, sums.log_weights
        # The row of the ones holds Σ1 and every Σx, which is all it takes to centre a sum.
        b, xy, totals = self.local, sums.xy[k], sums.xx[0]
        means = [total / totals[0] if sums.intercept else 0 for total in totals]
        self.spreads = [sums.xx[j][j] - means[j] * totals[j] for j in range(len(b))]
        self.explained = dot(b, [product - mean * xy[0] for product, mean in zip(xy, means)])
        ones = sums.lengths[0]
        sizes = [length + abs(centre) * ones for length, centre in zip(sums.lengths, sums.origin)]
        self.delicate = dot(map(abs, b), sizes) > 1000 * sizes[len(b) + k]

    def predict(self, columns: list[Any], rows: int) -> list[float]:
        if columns and not self.delicate:
            try:
                values = self._in_floats(columns)
                total = sum(values, 0.0)
                if type(total) is float and isfinite(total):
                    return values
            except (OverflowError, TypeError):
                pass
        return self.predict_exactly(columns, [0] * rows)

    def _in_floats(self, columns: list[Any]) -> list[float]:
        start = self.coefficients[0] if self.intercept else 0.0
        slopes = self.coefficients[self.intercept :]
        slope = slopes[0]
        values = [start + slope * x for x in columns[0]]
        for slope, column in zip(slopes[1:], columns[1:]):
            values = [value + slope * x for value, x in zip(values, column)]
        return values

    def predict_exactly(self, columns: list[Any], minus: Vector) -> list[float]:
        """prediction - minus for each row, rounded only once."""
        local, below = integers(self.local if self.intercept else [0] + self.local)
        origin, unit = integers(self.origin[self.intercept :])
        constant = local[0] * unit + origin[-1] * below - dot(local[1:], origin)
        values = []
        for start in range(0, len(minus), BLOCK):
            block = [integers(column[start : start + BLOCK]) for column in columns + [minus]]
            common = lcm(unit, *[bottom for _, bottom in block])
            totals = [constant * (common // unit)] * len(block[0][0])
            for slope, (tops, bottom) in zip(local[1:] + [-below], block):
                slope *= common // bottom
                totals = [total + slope * top for total, top in zip(totals, tops)]
            common *= below
            try:
                values += [quotient(total, common) for total in totals]
            except OverflowError:
                raise ValueError("a prediction is too large for a float: rescale y") from None
        return values

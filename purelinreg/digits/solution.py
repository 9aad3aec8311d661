"""Solution, which is what a solver finds, and the Fit that is made from it."""

from __future__ import annotations

from ..arithmetic.compat import SMALLEST
from ..base.fit import Fit, Moments, Unrounded
from ..base.inference import Inference
from ..matrix import dot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..data.data import Dataset
    from ..matrix import Matrix, Number, Vector
    from ..summing.sums import Sums, Target

    Solver = Callable[[Sums], list["Solution"]]

MOST_CANCELLATION = 1000  # How much larger than y its terms may be, for floats to predict well.


class Solution:
    """The coefficients b for one y column, about the origin of the sums and in their numbers."""

    def __init__(self, y: Target, b: Vector, rss: Number, inverse: Matrix) -> None:
        self.y, self.b, self.rss, self.inverse = y, b, rss, inverse


def size_of_terms(sums: Sums, y: Target, b: Vector) -> Number:
    """How long y - X·b would be if nothing in it cancelled. Every error grows with this."""
    return y.length + dot(map(abs, b), sums.lengths)


def intercept_at_zero(sums: Sums, solution: Solution) -> Number:
    """The sums were taken about an origin amid the data, so b[0] is the height there."""
    return solution.b[0] - (dot(solution.b, sums.origin) - solution.y.origin)


def as_fit(sums: Sums, solution: Solution, data: Dataset) -> Fit:
    """For a solution in floats."""
    first, y, b = sums.first_slope, solution.y, solution.b
    intercept = intercept_at_zero(sums, solution) if sums.has_intercept else 0.0
    constant = b[0] if sums.has_intercept else 0.0
    unrounded = Unrounded(constant, b[first:], sums.origin[first:], y.origin)
    cancels = terms_cancel(sums, solution)
    return assembled_fit(sums, solution, data, intercept, b[first:], cancels, unrounded)


def terms_cancel(sums: Sums, solution: Solution) -> bool:
    """Whether intercept + slopes·x is a small difference of large numbers, as with timestamps."""
    y, ones = solution.y, sums.lengths[0]
    offsets = dot(map(abs, solution.b), map(abs, sums.origin)) * ones
    size_of_y = y.length + abs(y.origin) * ones
    return bool(size_of_terms(sums, y, solution.b) + offsets > MOST_CANCELLATION * size_of_y)


def assembled_fit(
    sums: Sums,
    solution: Solution,
    data: Dataset,
    intercept: float,
    slopes: list[float],
    cancels: bool,
    unrounded: Unrounded,
) -> Fit:
    moments = inference = None
    if not SMALLEST:
        moments = _moments_from(sums, solution.y)
        inference = None if data.penalised else _inference_from(sums, solution)
    weighted = sums.tally.weighted > 0
    return Fit(
        intercept, slopes, sums.has_intercept, weighted, cancels, unrounded, moments, inference
    )


def _moments_from(sums: Sums, y: Target) -> Moments:
    first = sums.first_slope
    squares = [row[j] for j, row in enumerate(sums.xx)]
    origin, totals = sums.origin[first:], sums.totals[first:]
    return Moments(sums.weight, origin, totals, squares[first:], y.origin, y.total, y.yy)


def _inference_from(sums: Sums, solution: Solution) -> Inference:
    first, y = sums.first_slope, solution.y
    mean_y = y.total / sums.weight if sums.has_intercept else 0
    centred_xy = [xy - total * mean_y for xy, total in zip(y.xy, sums.totals)]
    return Inference(
        xx=sums.xx,
        inverse=solution.inverse,
        origin=sums.origin,
        spare_digits=None if sums.digits.is_float else sums.digits.spare,
        rss=solution.rss,
        explained=dot(solution.b[first:], centred_xy[first:]),
        n=sums.tally.n,
        log_weights=sums.tally.log_weights,
    )

"""With up to three x, Cramer's rule gives each coefficient as one division of whole numbers.

Python rounds that division correctly, and it is several times quicker than eliminating in Decimal.
"""

from __future__ import annotations

from math import isfinite

from ..arithmetic.compat import SHORTCUTS, quotient, ratio
from ..matrix import dot
from ..summing.triangle import line_sums, products_with_terms, square_of, squares_of, totals_of
from .solution import MOST_CANCELLATION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..data.data import Dataset
    from ..matrix import Matrix
    from ..summing.exact import ExactSums

    # The intercept, the slopes, and whether their terms cancel.
    ClosedForm = tuple[float, list[float], bool]

SAFE_INFLATION = 2**26  # Below this variance inflation, no rounding could explain a column.


def closed_form(exact: ExactSums, data: Dataset) -> ClosedForm | None:
    """None unless this is a plain fit of one y, with clearly independent columns."""
    if data.penalised or not data.has_intercept or len(exact.denominators) > exact.terms + 1:
        return None
    try:
        if exact.terms == 2:
            return _line(exact, data)
        return _plane(exact) if SHORTCUTS and exact.terms in (3, 4) else None
    except OverflowError:
        return None


def _line(exact: ExactSums, data: Dataset) -> ClosedForm | None:
    n, x, xx, y, xy, yy = line_sums(exact.triangle)
    _, x_unit, y_unit = exact.denominators
    spread, covariance = n * xx - x * x, n * xy - x * y
    if n * xx >= SAFE_INFLATION * spread:  # As for timestamps: could x vary by rounding alone?
        top, bottom = ratio(data.roundings()[0].binary_error())
        if spread * bottom * bottom <= 4 * top * top * n * xx:
            return None
    intercept = _in_range(y * xx - x * xy, spread * y_unit)
    slope = _in_range(covariance * x_unit, spread * y_unit)
    cancels = 4 * covariance * covariance * xx > (MOST_CANCELLATION * spread) ** 2 * yy
    return intercept, [slope], cancels


def _plane(exact: ExactSums) -> ClosedForm | None:
    """The same steps, with a matrix for the spread."""
    n, *x, y = totals_of(exact.triangle)
    _, *squares, yy = squares_of(exact.triangle)
    _, *x_units, y_unit = exact.denominators
    xx = square_of(exact.triangle, exact.terms, first=1)
    (xy,) = products_with_terms(exact.triangle, exact.terms, first=1)
    spread = [[n * product - u * v for product, v in zip(row, x)] for row, u in zip(xx, x)]
    covariance = [n * product - u * y for product, u in zip(xy, x)]

    adjugate = _adjugate(spread)
    determinant = dot(adjugate[0], spread[0])
    for j, square in enumerate(squares):
        if n * square * adjugate[j][j] >= SAFE_INFLATION * determinant:
            return None
    tops = [dot(row, covariance) for row in adjugate]
    intercept = _in_range(y * determinant - dot(tops, x), n * determinant * y_unit)
    slopes = [_in_range(top * unit, determinant * y_unit) for top, unit in zip(tops, x_units)]
    size = 4 * dot([top * top for top in tops], squares)
    return intercept, slopes, size > (MOST_CANCELLATION * determinant) ** 2 * yy


def _adjugate(A: Matrix) -> Matrix:
    """The inverse times the determinant, for a symmetric matrix of 2 or 3 rows."""
    if len(A) == 2:
        (a, b), (_, d) = A
        return [[d, -b], [-b, a]]
    (a, b, c), (_, d, e), (_, _, f) = A
    upper, corner, lower = c * e - b * f, b * e - c * d, b * c - a * e
    return [
        [d * f - e * e, upper, corner],
        [upper, a * f - c * c, lower],
        [corner, lower, a * d - b * b],
    ]


def _in_range(top: int, bottom: int) -> float:
    value: float = quotient(top, bottom)
    if not isfinite(value) or (top and abs(value) < 1e-30):
        raise OverflowError("this is for the precise solve, which knows what to do at the extremes")
    return value

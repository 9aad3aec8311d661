"""Sums of products in floats, as fast as the standard library can form them.

math.dist is several times faster than any loop that multiplies, and its error does not grow with
the rows. The law of cosines turns it into a product: 2·u·v = |u|² + |v|² - |u - v|².
"""

from __future__ import annotations

import sys
from math import dist, hypot, sqrt

from ..arithmetic.compat import BLOCK, CPYTHON, SHORTCUTS, holds_objects
from ..data.cells import fits_in_floats
from ..data.data import Tally
from ..matrix import dot
from .sums import Digits, Sums
from .triangle import added, partners, squares_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..data.data import Data, Dataset
    from ..matrix import Matrix, Vector
    from .triangle import Triangle

    Block = tuple[float, ...]

# Each u·v is taken to be off by half of this times |u|·|v| + |u·v|, which is at most twice |u|·|v|.
# It is set so that the worst fit that tests/benchmarks/edge.py finds uses under a third of the
# promise. CPython 3.10 made dist more accurate.
FLOAT_PRECISION = 2e-15 if CPYTHON and sys.version_info >= (3, 10) else 3e-15
FLOAT_SPARE_DIGITS = 10
FEW_VALUES = 250  # Up to this many, exact sums cost little more than floats.
FEW_DUMMIES = 24  # Among more columns than this, exact sums gain more by skipping zeros.
SAMPLE_ROWS = 24
NEAR_ZERO = 100  # An offset of up to so many times a column's spread costs few digits.


def float_sums(data: Dataset) -> Sums | None:
    """The sums, or None where exact ones are needed or are as quick."""
    rows = data.known_rows()
    if rows is not None and rows * (len(data.x.labels) + len(data.y.labels)) <= FEW_VALUES:
        return None
    if SHORTCUTS and rows and not data.penalised and _is_too_wide(rows, len(data.x.labels)):
        return None
    try:
        return _float_sums(data)
    except OverflowError:  # An int beyond the range of floats.
        return None


def _is_too_wide(rows: int, width: int) -> bool:
    """So many standard errors are seldom safe in floats, and a failed try would double the time."""
    return width > 150 and rows < 8 * width


def _float_sums(data: Dataset) -> Sums | None:
    origin: Vector = []
    total, tally, precision = _PairwiseTotal(), Tally(0), FLOAT_PRECISION
    for chunk in data.chunks():
        columns, weights = _plain_lists(chunk), chunk.weights
        if columns is None or (weights and holds_objects(weights)):
            return None
        origin = origin or _origin(columns, weights, data.has_intercept)
        terms, tally = 1 + len(chunk.columns), tally.plus(chunk.tally)
        leave_y = SHORTCUTS and len(columns) == 2 and not weights and _y_can_stay(*columns)
        for start in range(0, chunk.rows, 4 * BLOCK):
            rows = slice(start, start + 4 * BLOCK)
            block = [tuple(column[rows]) for column in columns]
            if any(map(holds_objects, block)):
                return None
            if weights:
                total.add(_weighted_products(block, origin, weights[rows], terms))
            else:
                products, error = _unweighted_products(block, origin, terms, leave_y)
                total.add(products)
                precision = max(precision, FLOAT_PRECISION + error)
        if max(map(abs, origin)) > 2**40 and not all(map(fits_in_floats, columns)):
            return None  # An int beyond 2⁵³ was rounded, which matters only far from zero.
    triangle = total.result()
    lengths = list(map(sqrt, squares_of(triangle)))
    if not (min(lengths) > 1e-140 and sum(lengths) < 1e140):
        return None
    digits = Digits(float, precision, FLOAT_SPARE_DIGITS)
    return Sums(triangle, terms, data.has_intercept, lengths, [0.0] + origin, tally, digits)


class _PairwiseTotal:
    """Adds triangles in pairs, then pairs of pairs, and so on, so that errors do not pile up."""

    def __init__(self) -> None:
        self.count = 0
        self.subtotals: list[Triangle] = []

    def add(self, part: Triangle) -> None:
        self.count += 1
        count = self.count
        while count % 2 == 0:
            part, count = added(self.subtotals.pop(), part), count // 2
        self.subtotals.append(part)

    def result(self) -> Triangle:
        total = self.subtotals[-1]
        for part in self.subtotals[-2::-1]:
            total = added(total, part)
        return total


def _plain_lists(chunk: Data) -> Matrix | None:
    """The columns of X and then of y, if all can be lists."""
    columns = chunk.columns + chunk.targets
    for j, column in enumerate(columns):
        if type(column) is not list:
            columns[j] = column.as_plain_list() if len(columns) <= FEW_DUMMIES else None
            if columns[j] is None:
                return None
    return columns


def _origin(columns: Matrix, weights: Vector | None, has_intercept: bool) -> Vector:
    """A point in the midst of each column. Zero is best if it will do: it saves subtracting."""
    if not has_intercept:
        return [0.0] * len(columns)
    step = 2 * (len(columns[0]) // (2 * SAMPLE_ROWS)) + 1  # Odd, in case the rows alternate.
    some_weights = weights[::step] if weights else []
    total_weight = sum(some_weights)
    origin = []
    for column in columns:
        sample = column[::step]
        if total_weight:
            origin.append(float(dot(sample, some_weights) / total_weight))
        else:
            mean = float(sum(sample) / len(sample))
            spread = dist(sample, (mean,) * len(sample)) / sqrt(len(sample))
            origin.append(mean if abs(mean) > spread else 0.0)
    return origin


def _y_can_stay(x: Vector, y: Vector) -> bool:
    """Whether to give x the mean and length of y, and leave y as it is, which halves the work.

    That loses digits, so it is only for columns near zero that are not closely correlated.
    """
    if len(x) < 500:
        return False
    samples = []
    for column in x, y:
        sample = list(map(float, column[:: len(column) // SAMPLE_ROWS]))
        mean = sum(sample) / len(sample)
        length = dist(sample, (mean,) * len(sample))
        if not abs(mean) * sqrt(len(sample)) < NEAR_ZERO * length:
            return False
        samples.append([(value - mean) / length for value in sample])
    return bool(abs(dot(*samples)) < 0.9)


def _unweighted_products(
    columns: list[Block], origin: Vector, terms: int, leave_y: bool
) -> tuple[Triangle, float]:
    """The products of some rows, and the precision that was lost by leaving y where it is.

    Every column is moved to one place, usually zero, and scaled to about one common length.
    """
    rows = len(columns[0])
    lengths = [dist(column, (centre,) * rows) for column, centre in zip(columns, origin)]
    place, common = (origin[-1], lengths[-1]) if leave_y else (0.0, _middle_of(lengths))
    if not 1e-100 < common < 1e100:
        place, common = 0.0, 1.0
    spread, offsets = common / sqrt(rows), 0.0
    moved, sides = [(place + spread,) * rows], [common]  # The column of ones comes first.
    for column, centre, length in zip(columns, origin, lengths):
        scale = _scale_for(length, common)
        moved.append(_moved(column, centre, scale, place))
        sides.append(length * scale or common)
        if place:
            offsets += abs(centre * scale) / spread
    lost_precision = 1e-15 * offsets  # Values are rounded at their offset, not at their spread.
    return _by_cosines(moved, sides, [sqrt(rows)] + lengths, terms), lost_precision


def _weighted_products(
    columns: list[Block], origin: Vector, weights: Vector, terms: int
) -> Triangle:
    """Every column, the ones too, is multiplied by the roots of the weights."""
    roots = tuple(map(sqrt, weights))
    weighted = [roots]
    for column, centre in zip(columns, origin):
        weighted.append(tuple([(value - centre) * root for value, root in zip(column, roots)]))
    lengths = [hypot(*column) for column in weighted]
    common = _middle_of(lengths) if 1e-100 < _middle_of(lengths) < 1e100 else 1.0
    scales = [_scale_for(length, common) for length in lengths]
    moved = [_moved(column, 0.0, scale, 0.0) for column, scale in zip(weighted, scales)]
    sides = [length * scale or common for length, scale in zip(lengths, scales)]
    return _by_cosines(moved, sides, lengths, terms)


def _middle_of(lengths: Vector) -> float:
    return float(sorted(lengths)[len(lengths) // 2])


def _scale_for(length: float, common: float) -> float:
    """The law of cosines loses the shorter of two sides, so all are brought near one length."""
    return 1.0 if not length or 0.6 < common / length < 1.6 else common / length


def _moved(column: Block, centre: float, scale: float, place: float) -> Block:
    """(column - centre)·scale + place. This is most of a fit's time, so no idle step is taken."""
    if scale == 1:
        shift = place - centre
        return tuple([value + shift for value in column]) if shift else column
    if place:
        shift = place - centre * scale
        return tuple([value * scale + shift for value in column])
    if centre:
        return tuple([(value - centre) * scale for value in column])
    return tuple([value * scale for value in column])


def _by_cosines(moved: list[Block], sides: Vector, lengths: Vector, terms: int) -> Triangle:
    """sides holds the lengths of the moved columns, and lengths those of the real ones."""
    triangle = []
    for i, (u, a, length) in enumerate(zip(moved, sides, lengths)):
        row = []
        for v, b, other_length in zip(partners(moved, i, terms)[:-1], sides, lengths):
            gap = dist(u, v)
            cosine = (a * a + b * b - gap * gap) / (2 * a * b)
            row.append(cosine * length * other_length)
        row.append(length * length)
        triangle.append(row)
    return triangle

"""Sums of products in floats, as fast as the standard library can form them.

math.dist is several times faster than any loop that multiplies, and its error does not grow with
the rows. The law of cosines turns it into a product: 2·u·v = |u|² + |v|² - |u - v|².
"""

from __future__ import annotations

from math import sqrt

from ..arithmetic.compat import BLOCK, dist
from ..data.cells import fits_in_floats
from ..matrix import dot
from .sums import Sums, pairs_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..data.inputs import Data
    from ..matrix import Matrix, Vector

PRECISION = 8e-16  # Covers the sums and their elimination; tests/core/test_promises.py checks it.


def float_sums(data: Data, intercept: bool) -> Sums | None:
    """The sums, or None for numbers that floats cannot hold."""
    columns, weights = data.columns + data.targets, data.weights
    if not all(type(column) is list for column in columns):
        return None
    step = data.rows // 24 | 1
    samples = [column[::step] for column in columns]
    if not fits_in_floats(sum(samples, []) + (weights or [])):
        return None
    some_weights = weights and weights[::step]
    origin = [_origin(sample, some_weights) if intercept else 0.0 for sample in samples]
    terms = 1 + len(data.columns)
    pairs = pairs_of(terms, 1 + len(columns))

    def total(start: int, stop: int) -> Vector:
        if stop - start > 4 * BLOCK:  # Adding halves keeps errors from piling up.
            middle = (start + stop) // 2
            return [a + b for a, b in zip(total(start, middle), total(middle, stop))]
        block = [tuple(column[start:stop]) for column in columns]
        return _block_sums(block, origin, weights and weights[start:stop], pairs)

    products = total(0, data.rows)
    lengths = [sqrt(product) for product, (i, j) in zip(products, pairs) if i == j]
    if not all(1e-140 < length < 1e140 for length in lengths):
        return None
    for column, centre, length in zip(columns, origin, lengths[1:]):
        # A stray Fraction or huge int was rounded. That matters only far from zero, so look there.
        if abs(centre) * lengths[0] > 100 * length and not fits_in_floats(column):
            return None
    return Sums(products, terms, intercept, lengths, [0.0] + origin, PRECISION, data.count())


def _origin(sample: Vector, weights: Vector | None) -> float:
    """A point in the midst of the column. Zero is best if it will do: it saves subtracting."""
    total = sum(weights) if weights else 0
    mean: float = dot(sample, weights) / total if weights and total else sum(sample) / len(sample)
    spread = dist(sample, [mean] * len(sample)) / sqrt(len(sample))
    return mean if total or abs(mean) > 2 * spread else 0.0


def _block_sums(
    columns: list[tuple[float, ...]],
    origin: Vector,
    weights: Vector | None,
    pairs: list[tuple[int, int]],
) -> Vector:
    rows = len(columns[0])
    if weights:
        roots = tuple(map(sqrt, weights))
        weighted: Matrix = [
            [(value - centre) * root for value, root in zip(column, roots)]
            for column, centre in zip(columns, origin)
        ]
        columns, origin = (
            [roots] + [tuple(column) for column in weighted],
            [0.0] * (len(origin) + 1),
        )
    lengths = [dist(column, (centre,) * rows) for column, centre in zip(columns, origin)]

    # The law of cosines loses the shorter of two sides, so bring all near one length.
    common = sorted(lengths)[len(lengths) // 2]
    if not 1e-100 < common < 1e100:
        common = 1.0
    scales = [1.0 if not size or 0.5 < common / size < 2 else common / size for size in lengths]
    moved = list(map(_moved, columns, origin, scales))
    sides = [length * scale or common for length, scale in zip(lengths, scales)]
    if not weights:
        moved.insert(0, (common / sqrt(rows),) * rows)
        lengths.insert(0, sqrt(rows))
        sides.insert(0, common)

    products = []
    for i, j in pairs:
        a, b = sides[i], sides[j]
        cosine = (a * a + b * b - dist(moved[i], moved[j]) ** 2) / (2 * a * b) if i != j else 1.0
        products.append(cosine * lengths[i] * lengths[j])
    return products


def _moved(column: tuple[float, ...], centre: float, scale: float) -> tuple[float, ...]:
    """(column - centre)·scale. This is most of a fit's time, so no idle operation is done."""
    if scale == 1:
        return tuple([value - centre for value in column]) if centre else column
    if centre:
        return tuple([(value - centre) * scale for value in column])
    return tuple([value * scale for value in column])

"""An accelerator for long data: sums in floats, used only if their error is shown to be small.

On 10,000 x 10 it is four times as fast as whole numbers. math.dist is several times faster than any
loop that multiplies, and its error does not grow with the rows. The law of cosines turns it into
a product: 2·u·v = |u|² + |v|² - |u - v|².
"""

from math import dist, hypot, sqrt
from operator import add
lazy from collections.abc import Callable, Sequence
lazy from typing import Any

from ..data.cells import Numbers, fits_in_floats, holds_objects, inner_product
from ..data.columns import Product, Sparse
from ..data.dataset import Data, Dataset
from ..sums import Fit, Sums, whole_numbers
from .collinearity import refuse_collinear, suspicious_inflation
from .solution import Solution
from .tables import about_zero, scaled_sums, table_for_each_y

type Floats = Sequence[float]
type FloatBlock = tuple[float, ...]
type FloatTable = list[list[float]]  # The terms, which are the ones and X, come first, and then y.
type Triangle = FloatTable  # Its lower half, as in products.py.
type Centred = tuple[FloatTable, list[float]]  # The sums about an origin, and that origin.
type Solver = Callable[[list[Sums]], list[Solution]]

PROMISE = 1e-11  # The largest relative error that we let through.
# Each u·v is taken to be off by half of this times |u|·|v| + |u·v|. It is set so that the worst
# fit that tests/benchmarks/edge.py finds uses under a third of the promise.
FLOAT_PRECISION = 2e-15
FEW_DUMMIES = 24  # Among more columns than this, exact sums gain more by skipping zeros.
SAMPLE_ROWS = 24
FLOAT_BLOCK = 2048


def fit_in_floats(data: Dataset, penalised_solver: Solver | None = None) -> list[Solution] | None:
    """The fits, or None if floats cannot hold the numbers or rounding may have spoilt them."""
    try:
        centred = _float_sums(data)
    except ArithmeticError:
        return None
    try:
        if penalised_solver:
            return _penalised_fits(centred, data, penalised_solver)
        return _plain_fits(centred, data)
    except ArithmeticError, ValueError:  # Rounding may be to blame, and exact sums will tell.
        return None


def _plain_fits(centred: list[Centred], data: Dataset) -> list[Solution]:
    first, terms = data.first_column, 1 + len(data.x.labels)
    rows = [row[first:terms] for row in centred[0][0][first:terms]]
    for table, _ in centred:
        for row, uy in zip(rows, table[-1][first:]):
            row.append(uy)
    inverse, solutions = _gauss_jordan(rows)
    fits = []
    for b, (table, origin) in zip(solutions, centred):
        *xy, yy = table[-1][first:]
        _check_promise(table, origin, b, yy - inner_product(b, xy), inverse, data)
        sums, whole_origin = scaled_sums(table, origin, data.tally.n)
        scaled = [value * (sums.scales[-1] / scale) for value, scale in zip(b, sums.scales[first:])]
        numerators, denominator = whole_numbers(scaled)
        fits.append(_moved_back(sums, whole_origin, [0] * first + numerators, denominator, data))

    # Centring changes no slope's entry in the inverse, so the columns' inflations are at hand.
    (table, origin), limit = centred[0], suspicious_inflation(data)
    for j in range(1, terms):
        square = table[j][j] + origin[j] * (2 * table[0][j] + origin[j] * table[0][0])
        if square * inverse[j - first][j - first] > limit:
            refuse_collinear(fits[0], data)
            break
    return fits


def _gauss_jordan(rows: FloatTable) -> tuple[Sequence[Floats], Sequence[Floats]]:
    """From the rows of [XᵀX | Xᵀy], the columns of (XᵀX)⁻¹, and the coefficients for each y.

    Each column, once it is cleared, is used to hold one of the inverse. XᵀX needs no swaps.
    """
    columns = range(len(rows[0]))
    for k, pivot_row in enumerate(rows):
        pivot, pivot_row[k] = pivot_row[k], 1.0
        if not pivot > 0:
            raise ArithmeticError("rounding has left nothing of a column")
        for j in columns:
            pivot_row[j] /= pivot
        for row in rows:
            if row is not pivot_row:
                factor, row[k] = row[k], 0.0
                for j in columns:
                    row[j] -= factor * pivot_row[j]
    solved = list(zip(*rows))
    return solved[: len(rows)], solved[len(rows) :]


def _penalised_fits(centred: list[Centred], data: Dataset, solver: Solver) -> list[Solution]:
    """The solver works in whole numbers, so its answer is judged in their units."""
    whole = [scaled_sums(table, origin, data.tally.n) for table, origin in centred]
    fits = []
    for (sums, origin), fit in zip(whole, solver([sums for sums, _ in whole])):
        rows, denominator = fit.inverse()
        inverse = [[value / denominator for value in row] for row in rows]
        table = [list(map(float, row)) for row in fit.sums.table]
        b = [top / fit.denominator for top in fit.numerators[data.first_column :]]
        rss = fit.rss().top / fit.denominator
        _check_promise(table, list(map(float, origin)), b, rss, inverse, data)
        fits.append(_moved_back(sums, origin, fit.numerators, fit.denominator, data))
    return fits


def _check_promise(
    table: FloatTable,
    origin: list[float],
    b: Floats,
    rss: float,
    inverse: Sequence[Floats],
    data: Dataset,
) -> None:
    """That the coefficients, their standard errors and Σ residual² are all within PROMISE.

    To first order, errors in the sums move b by inverse·(error in Xᵀy - error in XᵀX·b).
    """
    most_growth = PROMISE / FLOAT_PRECISION
    table = table if data.has_intercept else [row[1:] for row in table[1:]]
    lengths = [sqrt(row[j]) for j, row in enumerate(table)]
    sizes = [*map(abs, b), 1.0]  # Of each column's multiple in a residual, y's too.
    terms = inner_product(sizes, lengths)
    # For each column u, the error in u·(y - X·b), in units of FLOAT_PRECISION.
    errors = [
        (u * terms + inner_product(map(abs, row), sizes)) / 2 for u, row in zip(lengths, table)
    ]
    if not inner_product(sizes, errors) < most_growth * rss:
        raise ArithmeticError("so good a fit cancels most of y's sum of squares")

    # Each with its row of the inverse, and its variance for σ = 1.
    coefficients = [(b[j], row, row[j]) for j, row in enumerate(inverse)]
    if data.has_intercept:  # It is read off where every x is zero, so every slope's error tells.
        zero = [1.0] + [-centre for centre in origin[1:-1]]
        own_row = [inner_product(row, zero) for row in inverse]
        coefficients[0] = inner_product(b, zero) + origin[-1], own_row, inner_product(own_row, zero)
    for coefficient, row, variance in coefficients:
        row = list(map(abs, row))
        if not inner_product(row, lengths) ** 2 <= most_growth * variance:
            raise ArithmeticError("a standard error is in doubt")
        standard_error = sqrt(rss / data.tally.n * variance)
        if not inner_product(row, errors) <= most_growth * max(abs(coefficient), standard_error):
            raise ArithmeticError("a coefficient is in doubt")


def _moved_back(
    sums: Sums, origin: list[int], b: list[int], denominator: int, data: Dataset
) -> Solution:
    """The same slopes, with the intercept read off where every x is zero."""
    height, *slopes = b
    intercept = height + origin[-1] * denominator - inner_product(slopes, origin[1:])
    numerators = [intercept, *slopes]
    return Solution(Fit(about_zero(sums, origin), data.has_intercept, numerators, denominator))


def _float_sums(data: Dataset) -> list[Centred]:
    """For each y column; or an ArithmeticError, if floats cannot hold the numbers."""
    origin: list[float] = []
    subtotals: list[Triangle] = []
    count, terms = 0, 1 + len(data.x.labels)
    for chunk in data.chunks():
        columns, weights = _plain_lists(chunk), chunk.weights
        origin = origin or _origin(columns, weights, data.has_intercept)
        if max(map(abs, origin)) > 2**40 and not all(map(fits_in_floats, columns)):
            raise ArithmeticError("an int beyond 2⁵³ would be rounded, far from zero")
        for start in range(0, chunk.rows, FLOAT_BLOCK):
            rows = slice(start, start + FLOAT_BLOCK)
            block = [tuple(column[rows]) for column in columns]
            if any(map(holds_objects, block)):
                raise ArithmeticError("a Fraction would be rounded")
            if weights:
                part = _weighted_products(block, origin, weights[rows], terms)
            else:
                part = _unweighted_products(block, origin, terms)
            count += 1
            _add_in_pairs(subtotals, part, count)
    triangle = subtotals.pop()
    while subtotals:
        triangle = _added(subtotals.pop(), triangle)
    if not all(1e-280 < row[-1] < 1e280 for row in triangle):
        raise ArithmeticError("a square is near the end of the range of floats")
    return table_for_each_y(triangle, [0.0, *origin], terms)


def _add_in_pairs(subtotals: list[Triangle], part: Triangle, count: int) -> None:
    """Parts are added in pairs, then pairs of pairs, and so on, so that errors do not pile up."""
    while count % 2 == 0:
        part, count = _added(subtotals.pop(), part), count // 2
    subtotals.append(part)


def _added(first: Triangle, second: Triangle) -> Triangle:
    return [list(map(add, u, v)) for u, v in zip(first, second)]


def _plain_lists(chunk: Data) -> list[Any]:
    """The columns of X and then of y. A product would lose digits in floats."""
    columns, lists = [*chunk.columns, *chunk.targets], []
    for column in columns:
        if isinstance(column, Sparse) and not isinstance(column.values, Product):
            column = list(column) if len(columns) <= FEW_DUMMIES else column
        if isinstance(column, (Sparse, Product)):
            raise ArithmeticError("products and large factors are for exact sums")
        lists.append(column)
    return lists


def _origin(
    columns: list[list[float]], weights: Numbers | None, has_intercept: bool
) -> list[float]:
    """A point in the midst of each column. Zero is best if it will do: it saves subtracting."""
    if not has_intercept:
        return [0.0] * len(columns)
    step = 2 * (len(columns[0]) // (2 * SAMPLE_ROWS)) + 1  # Odd, in case the rows alternate.
    some_weights = list(map(float, weights[::step])) if weights else []
    total_weight = sum(some_weights)
    origin = []
    for column in columns:
        sample = column[::step]
        if total_weight:
            origin.append(inner_product(sample, some_weights) / total_weight)
        else:
            mean = float(sum(sample) / len(sample))
            spread = dist(sample, (mean,) * len(sample)) / sqrt(len(sample))
            origin.append(mean if abs(mean) > spread else 0.0)
    return origin


def _unweighted_products(columns: list[FloatBlock], origin: list[float], terms: int) -> Triangle:
    rows = len(columns[0])
    lengths = [dist(column, (centre,) * rows) for column, centre in zip(columns, origin)]
    common = _common_length(lengths)
    moved, sides = [(common / sqrt(rows),) * rows], [common]  # The column of ones comes first.
    for column, centre, length in zip(columns, origin, lengths):
        scale = _scale_for(length, common)
        moved.append(_moved(column, centre, scale))
        sides.append(length * scale or common)
    return _by_cosines(moved, sides, [sqrt(rows), *lengths], terms)


def _weighted_products(
    columns: list[FloatBlock], origin: list[float], weights: Numbers, terms: int
) -> Triangle:
    """Every column, the ones too, is multiplied by the roots of the weights."""
    if holds_objects(weights):
        raise ArithmeticError("a Fraction would be rounded")
    roots = tuple(map(sqrt, weights))
    weighted = [roots]
    for column, centre in zip(columns, origin):
        weighted.append(tuple([(value - centre) * root for value, root in zip(column, roots)]))
    lengths = [hypot(*column) for column in weighted]
    common = _common_length(lengths)
    scales = [_scale_for(length, common) for length in lengths]
    moved = [_moved(column, 0.0, scale) for column, scale in zip(weighted, scales)]
    sides = [length * scale or common for length, scale in zip(lengths, scales)]
    return _by_cosines(moved, sides, lengths, terms)


def _common_length(lengths: list[float]) -> float:
    """The law of cosines loses the shorter of two sides, so all are brought near one length."""
    middle = sorted(lengths)[len(lengths) // 2]
    return middle if 1e-100 < middle < 1e100 else 1.0


def _scale_for(length: float, common: float) -> float:
    return 1.0 if not length or 0.6 < common / length < 1.6 else common / length


def _moved(column: FloatBlock, centre: float, scale: float) -> FloatBlock:
    """(column - centre)·scale. This is most of a fit's time, so no idle step is taken."""
    if scale == 1:
        return tuple([value - centre for value in column]) if centre else column
    if centre == 0:
        return tuple([value * scale for value in column])
    return tuple([(value - centre) * scale for value in column])


def _by_cosines(
    moved: list[FloatBlock], sides: list[float], lengths: list[float], terms: int
) -> Triangle:
    """sides holds the lengths of the moved columns, and lengths those of the real ones."""
    triangle = []
    for i, (u, a, length) in enumerate(zip(moved, sides, lengths)):
        row = []
        for j in range(min(i, terms)):
            b, gap = sides[j], dist(u, moved[j])
            cosine = (a * a + b * b - gap * gap) / (2.0 * a * b)
            row.append(cosine * length * lengths[j])
        row.append(length * length)
        triangle.append(row)
    return triangle

"""An accelerator for long data: sum and solve in floats, and then bound the error.

The answer is kept only if its relative error is provably under 1e-11. On 10,000 x 10 this is
three times as fast as exact integer sums. docs/accuracy.md derives the bound.
"""

from math import hypot, isfinite, sqrt, sumprod, ulp
lazy from collections.abc import Callable, Iterable

from ..data.cells import as_number, inner_product
from ..data.columns import Sparse
from ..data.dataset import Data, Dataset
from ..sums import Fit, Sums, rescaled, whole_numbers
from .collinearity import refuse_collinear, suspicious_inflation
from .solution import Solution
from .tables import about_zero, scaled_sums, table_for_each_y

type FloatTable = list[list[float]]  # Laid out as in Sums: the ones, the columns of X, and y.
type Solver = Callable[[list[Sums]], list[Solution]]

PROMISE = 0.99e-11  # The largest relative error let through, less a margin for second-order terms.
ROUNDING = 2.0**-53  # The largest relative error of one float operation.
WEIGHTED_ROUNDINGS = 7  # Three in each factor (√w, x - mean, their product), and one in the sum.
PENALISED_ERROR = 5e-15  # The largest CentredSums.error that the lasso's sign search can tolerate.
FLOAT_BLOCK = 4096  # Rows at a time: few enough to stay in the processor's cache.
FEW_DUMMIES = 24  # With this many columns or more, a factor is faster in sparse exact sums.

# The bound relies on three things that CPython does but does not promise: sum carries twice the
# digits of a float, sumprod carries three times, and sumprod's products are exact.
HAS_LONG_SUMS = (
    sum([1e40, 1.0, -1e40]) == 1
    and sumprod([1e40, 1e20, 1.0, -1e40, -1e20], [1.0] * 5) == 1
    and sumprod([1 + 2.0**-30, -1.0], [1 - 2.0**-30, 1.0]) == -(2.0**-60)
)


def fit_in_floats(data: Dataset, penalised_solver: Solver | None = None) -> list[Solution] | None:
    """A fit for each y column, or None if floats cannot hold the data or meet the error bound."""
    if not HAS_LONG_SUMS:
        return None
    try:
        all_sums = float_sums(data)
    except ArithmeticError:
        return None
    try:
        if penalised_solver:
            return _penalised_fits(all_sums, data, penalised_solver)
        return _plain_fits(all_sums, data)
    except ArithmeticError, ValueError:  # Rounding may be to blame, and exact sums will tell.
        return None


# Sum.


class CentredSums:
    """The sums of products for X and one y, after subtracting origin[j] from each column j.

    lengths[j] is that column's Euclidean norm. Entry i, j of the table is off by at most
    error·lengths[i]·lengths[j]. offsets[j] bounds the uncentred norm, as a multiple of lengths[j].
    """

    def __init__(self, table: FloatTable, origin: list[float], rows: int, roundings: int) -> None:
        """rows is the most rows summed at once. roundings is k in docs/accuracy.md."""
        self.table, self.origin = table, origin
        self.lengths, self.offsets = [], []
        largest_inexact = 1.0
        for j, row in enumerate(table):
            if not 1e-280 < row[j] < 1e280:
                raise ArithmeticError(
                    "a sum of squares is 0, or near the end of the range of floats"
                )
            self.lengths.append(sqrt(row[j]))
            offset = 1 + abs(origin[j]) * self.lengths[0] / self.lengths[j]
            self.offsets.append(offset)
            # sum makes no error on a column that lies within a factor of two of its mean.
            if offset > largest_inexact and offset < 1 + 2 * sqrt(table[0][0]):
                largest_inexact = offset
        largest, n_roundings = max(self.offsets), (rows + 3) * ROUNDING
        from_sum = 4 * n_roundings**2 * largest * largest_inexact
        from_sumprod = 16 * n_roundings**3 * largest * largest
        self.error = roundings * ROUNDING + from_sum + from_sumprod


def float_sums(data: Dataset) -> list[CentredSums]:
    """The sums for each y column. Raises ArithmeticError if floats cannot hold the numbers."""
    size = FLOAT_BLOCK if data.unknowns <= 16 else FLOAT_BLOCK // 2  # Wide rows need more cache.
    if isinstance(data, Data) and data.rows <= size:
        roundings = WEIGHTED_ROUNDINGS if data.weights else 1
        return [CentredSums(table, origin, data.rows, roundings) for table, origin in _tables(data)]
    totals, roundings = [Sums()] * len(data.y.labels), 1
    for chunk in data.chunks():
        roundings = WEIGHTED_ROUNDINGS if chunk.weights else 1
        for block in chunk.blocks(size):
            parts = [about_zero(*scaled_sums(table, origin, 0)) for table, origin in _tables(block)]
            totals = [total + part for total, part in zip(totals, parts, strict=True)]
    # Moving to the common means can double each block's error, and the total is rounded again.
    return [CentredSums(*_centred(total, data), size, 2 * roundings + 1) for total in totals]


def _centred(sums: Sums, data: Dataset) -> tuple[FloatTable, list[float]]:
    """The exact total of the blocks' tables, moved to the means of all the rows, and rounded."""
    columns = range(len(sums.table))
    origin = [0.0] * len(columns)
    if data.has_intercept:
        origin[1:] = [(sums.entry(0, j) / sums.entry(0, 0)).rounded() for j in columns[1:]]
    means, scale = whole_numbers(origin)
    shifts = [-mean * own for mean, own in zip(means, sums.scales, strict=True)]
    sums = rescaled(sums, [1] + [scale * own for own in sums.scales[1:]], sums.weight_scale)
    sums = about_zero(sums, shifts)
    return [[sums.entry(i, j).rounded() for j in columns] for i in columns], origin


def _tables(data: Data) -> list[tuple[FloatTable, list[float]]]:
    """For each y column, the table and its origin: the means, or zero if there is no intercept."""
    width = len(data.columns)
    columns = [_plain_floats(column, width) for column in (*data.columns, *data.targets)]
    if data.weights:
        triangle, origin = _weighted_products(columns, _plain_floats(data.weights, 0), data)
    else:
        triangle, origin = _unweighted_products(columns, data)
    if not isfinite(sum(map(sum, triangle))):
        raise ArithmeticError("a cell or a sum is not finite")
    return table_for_each_y(triangle, origin, 1 + width)


def _plain_floats(column: Iterable[object], width: int) -> list[float]:
    """The column as floats, as sumprod's extra precision needs. ArithmeticError if that rounds."""
    if isinstance(column, Sparse) and width < FEW_DUMMIES and isinstance(column.values, list):
        column = list(column)
    if not isinstance(column, list):
        raise ArithmeticError("products and large factors are for exact sums")
    types = set(map(type, column))
    if types == {float}:
        return column
    if types <= {int, bool, float}:
        floats = [value * 1.0 for value in column]
        if hypot(*floats) < 2**53:  # Floats hold every int up to here.
            return floats
    try:
        numbers = list(map(as_number, column))
    except ValueError:
        raise ArithmeticError("a cell is not a number, and the exact path will name it") from None
    floats = list(map(float, numbers))
    if floats != numbers:
        raise ArithmeticError("a Fraction or a long int would be rounded")
    return floats


def _unweighted_products(columns: list[list[float]], data: Data) -> tuple[FloatTable, list[float]]:
    """The lower triangle of centred sums of products, and the means, without centring a copy.

    For columns u and v with means near a and b, let s = Σ(u - a) and t = Σ(v - b). Then
    Σ(u - a)(v - b) = Σuv - n·a·b - a·t - s·b. The last three terms are appended to the columns, so
    that the cancellation happens in sumprod's extra precision.
    """
    n, width = data.rows, len(data.columns)
    triangle, origin = [[float(n)]], [0.0]
    earlier: list[list[float]] = []
    for u in columns:
        a = sum(u) / n if data.has_intercept else 0.0
        a -= a % (ulp(a) * 2 ** n.bit_length())  # Drop its last bits, so that n·a is exact.
        s = sum(u, -n * a)
        left, right = u + [-n * a, -a, -s], u + [a, s, a]
        triangle.append([s] + [sumprod(left, v) for v in earlier[:width]] + [sumprod(left, right)])
        earlier.append(right)
        origin.append(a)
    return triangle, origin


def _weighted_products(
    columns: list[list[float]], weights: list[float], data: Data
) -> tuple[FloatTable, list[float]]:
    """The weighted triangle and means. Multiplying by √weight rounds, so centring comes first."""
    total_weight, roots = sum(weights), list(map(sqrt, weights))
    triangle, origin, earlier = [[total_weight]], [0.0], [roots]
    for column in columns:
        a = sumprod(column, weights) / total_weight if data.has_intercept and total_weight else 0.0
        u = [(value - a) * root for value, root in zip(column, roots)]
        triangle.append([sumprod(u, v) for v in earlier[: 1 + len(data.columns)] + [u]])
        earlier.append(u)
        origin.append(a)
    return triangle, origin


# Solve.


def _plain_fits(all_sums: list[CentredSums], data: Dataset) -> list[Solution]:
    first = data.first_column
    inverse = _gauss_jordan([row[first:-1] for row in all_sums[0].table[first:-1]])
    fits: list[Solution] = []
    for sums in all_sums:
        table = [row[first:] for row in sums.table[first:]] if first else sums.table
        xy = table[-1][:-1]
        b = [sumprod(row, xy) for row in inverse]
        # One step of iterative refinement solves these sums' equations to b's last rounding.
        multiples = b + [-1.0]
        *excess, minus_rss = [sumprod(row, multiples) for row in table]
        b = [value - sumprod(row, excess) for value, row in zip(b, inverse)]
        rss = sumprod(multiples, excess + [minus_rss])
        _check_promise(sums, sums.lengths[first:], sums.origin, b, rss, inverse, data)
        fits.append(FloatSolution(sums, [0.0] * first + b, data))

    # Centring leaves the slopes' part of the inverse unchanged, so it gives variance inflations.
    sums, limit = all_sums[0], suspicious_inflation(data)
    for j in range(1, len(sums.table) - 1):
        if sums.offsets[j] ** 2 * sums.table[j][j] * inverse[j - first][j - first] > limit:
            refuse_collinear(fits[0], data.checked())
            break
    return fits


def _gauss_jordan(rows: FloatTable) -> FloatTable:
    """Invert XᵀX in place. It is positive definite, so no rows need to be swapped."""
    columns = range(len(rows))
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
    return rows


class FloatSolution(Solution):
    """A solution found in floats. b holds the intercept for the centred data, and the slopes.

    The attributes sums, numerators and denominator take longer to make than a small fit does, so
    __getattr__ makes them on first use.
    """

    def __init__(self, centred: CentredSums, b: list[float], data: Dataset) -> None:
        self._centred, self._b, self._n = centred, b, data.tally.n
        self.has_intercept, self.coef_, self.df = data.has_intercept, b[1:], self._n - data.unknowns
        self.intercept = sumprod(
            b + [1.0], [1.0] + [-a for a in centred.origin[1:-1]] + centred.origin[-1:]
        )
        self.first_column, self.first_slope = data.first_column, 1 - data.first_column

    def __getattr__(self, name: str) -> object:
        if name not in ("sums", "numerators", "denominator"):
            raise AttributeError(name)
        sums, origin = scaled_sums(self._centred.table, self._centred.origin, self._n)
        tops, bottom = whole_numbers(self._b)
        common = max(sums.scales)  # The scales are powers of two, so each divides the largest.
        b = [top * sums.scales[-1] * (common // own) for top, own in zip(tops, sums.scales)]
        self.denominator = bottom * common
        self.sums, self.numerators = _moved_back(sums, origin, b, self.denominator)
        return getattr(self, name)


def _penalised_fits(all_sums: list[CentredSums], data: Dataset, solver: Solver) -> list[Solution]:
    """Run a ridge or lasso solver on the sums scaled to integers, and check its error bound."""
    if max(centred.error for centred in all_sums) > PENALISED_ERROR:
        raise ArithmeticError("the sums are too rough for a penalised fit")
    whole = [scaled_sums(centred.table, centred.origin, data.tally.n) for centred in all_sums]
    fits, first = [], data.first_column
    for centred, (sums, origin), fit in zip(all_sums, whole, solver([sums for sums, _ in whole])):
        rows, denominator = fit.inverse()
        inverse = [[value / denominator for value in row] for row in rows]
        lengths = [sqrt(row[j]) for j, row in enumerate(fit.sums.table)][first:]
        b = [top / fit.denominator for top in fit.numerators[first:]]
        rss = fit.rss().top / fit.denominator
        _check_promise(centred, lengths, list(map(float, origin)), b, rss, inverse, data)
        sums, numerators = _moved_back(sums, origin, fit.numerators, fit.denominator)
        fits.append(Solution(Fit(sums, data.has_intercept, numerators, fit.denominator)))
    return fits


def _moved_back(
    sums: Sums, origin: list[int], b: list[int], denominator: int
) -> tuple[Sums, list[int]]:
    """Undo the centring: return the sums about zero, and b with its intercept at x = 0."""
    height, *slopes = b
    intercept = height + origin[-1] * denominator - inner_product(slopes, origin[1:])
    return about_zero(sums, origin), [intercept, *slopes]


# Bound.


def _check_promise(
    sums: CentredSums,
    lengths: list[float],
    origin: list[float],
    b: list[float],
    rss: float,
    inverse: FloatTable,
    data: Dataset,
) -> None:
    """Raise an ArithmeticError unless b, its standard errors and rss are all within PROMISE."""
    most_growth = PROMISE / (sums.error + ROUNDING)  # Rounding b counts as one more error.
    *x_lengths, y_length = lengths
    terms = sumprod(map(abs, b), x_lengths) + y_length  # T in docs/accuracy.md.
    if not terms * terms < most_growth * rss:
        raise ArithmeticError("so good a fit cancels most of y's sum of squares")

    for j, (coefficient, row) in enumerate(zip(b, inverse)):
        variance = row[j]  # The coefficient's variance, if σ were 1.
        if j == 0 and data.has_intercept:  # Undoing the centring mixes in the slopes' errors.
            zero = [1.0] + [-a for a in origin[1:-1]]
            row = [sumprod(each, zero) for each in inverse]
            coefficient, variance = sumprod(b, zero) + origin[-1], sumprod(row, zero)
        sensitivity = sumprod(map(abs, row), x_lengths)
        if not sensitivity * sensitivity <= most_growth * variance:
            raise ArithmeticError("a standard error is in doubt")
        standard_error = sqrt(rss / data.tally.n) * sqrt(variance)
        if not sensitivity * terms <= most_growth * max(abs(coefficient), standard_error):
            raise ArithmeticError("a coefficient is in doubt")

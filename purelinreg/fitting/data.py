"""Data: the checked input of a fit, and the kinds of column that it can hold."""

from math import fsum
from operator import mul
lazy from bisect import bisect_left
lazy from collections.abc import Iterable, Iterator, Sequence
lazy from typing import Any

from ..sums import whole_numbers
from .cells import Number, Numbers, Whole, logarithms, shown
from .inputs import Layout, check_rows, check_same_order, read_columns, read_labels, read_weights
from .rounding import UNROUNDED, Rounding, rounding_of

# A column as constant · Π value^power, with each value known by its label.
type Powers = tuple[Number, dict[str, int]]

LOG_UNIT = 2.0**52  # Logarithms of weights are counted in whole 1/2⁵²ths, so that they add exactly.


class Product:
    """A column that is a product of powers of others. It is multiplied out late, and exactly.

    It counts as free of rounding, unless it is just its first factor, rescaled.
    """

    def __init__(self, factors: Sequence[tuple[Numbers, int]], rescaled: bool = False) -> None:
        self.factors, self.rescaled = factors, rescaled

    def __len__(self) -> int:
        column, _ = self.factors[0]
        return len(column)

    def __getitem__(self, rows: slice) -> Product:
        return Product([(column[rows], power) for column, power in self.factors], self.rescaled)

    def __iter__(self) -> Iterator[float]:
        """The values rounded to floats, for when that is enough."""
        return iter(_multiplied([(list(map(float, column)), k) for column, k in self.factors]))

    def as_whole(self) -> Whole:
        factors, product_scale = [], 1
        for column, power in self.factors:
            numerators, scale = whole_numbers(column)
            factors.append((numerators, power))
            product_scale *= scale**power
        return _multiplied(factors), product_scale


def _multiplied[Factor: (int, float)](factors: list[tuple[list[Factor], int]]) -> list[Factor]:
    powers = [column if k == 1 else [value**k for value in column] for column, k in factors]
    product = powers[0]
    for column in powers[1:]:
        product = list(map(mul, product, column))
    return product


class Sparse:
    """A column that is zero but in a few rows, as a factor's dummies are.

    rows is in rising order, and values holds one number for each of them.
    """

    def __init__(self, length: int, rows: list[int], values: Numbers | Product) -> None:
        self.length, self.rows, self.values = length, rows, values

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, rows: slice) -> Sparse:
        start, stop = rows.start, min(rows.stop, self.length)
        kept = slice(bisect_left(self.rows, start), bisect_left(self.rows, stop))
        return Sparse(stop - start, [row - start for row in self.rows[kept]], self.values[kept])

    def __iter__(self) -> Iterator[Number]:
        return iter(self.spread_out(self.values))

    def with_values(self, values: Numbers) -> Sparse:
        return Sparse(self.length, self.rows, values)

    def spread_out(self, values: Iterable[Any]) -> list[Any]:
        """A full column, with these values in its own rows."""
        column = [0] * self.length
        for row, value in zip(self.rows, values):
            column[row] = value
        return column


type Column = Numbers | Product | Sparse
type ListOrSparse = list[Any] | Sparse  # Of ints throughout, or of floats throughout.


def whole_column(column: Column) -> Whole:
    """As whole_numbers, for any kind of column."""
    if isinstance(column, Sparse):
        numerators, scale = whole_column(column.values)
        return column.spread_out(numerators), scale
    return column.as_whole() if isinstance(column, Product) else whole_numbers(column)


def whole_keeping_sparse(column: Column) -> tuple[list[int] | Sparse, int]:
    if isinstance(column, Sparse):
        numerators, scale = whole_column(column.values)
        return column.with_values(numerators), scale
    return whole_column(column)


def column_rounding(column: Column) -> Rounding:
    if isinstance(column, Sparse):
        return column_rounding(column.values)
    if not isinstance(column, Product):
        return rounding_of(column)
    first_factor, _ = column.factors[0]
    is_rounded = column.rescaled and not rounding_of(first_factor).exact
    return rounding_of(list(column)) if is_rounded else UNROUNDED


def add_multiples[Factor: (int, float)](
    start: list[Factor], multiples: Sequence[Factor], columns: Sequence[Iterable[Any]]
) -> list[Factor]:
    """start + multiples[0]·columns[0] + multiples[1]·columns[1] + ..., as a new list."""
    totals = start[:]
    for multiple, column in zip(multiples, columns):
        if isinstance(column, Sparse):
            values: Any = column.values
            for row, value in zip(column.rows, values):
                totals[row] += multiple * value
        else:
            totals = [total + multiple * value for total, value in zip(totals, column)]
    return totals


class Tally:
    """n counts the rows that have weight, and weighted those whose weight is not 1 either.

    log_weights is Σ log(weight), which AIC needs, times LOG_UNIT.
    """

    def __init__(self, n: int, weighted: int = 0, log_weights: int = 0) -> None:
        self.n, self.weighted, self.log_weights = n, weighted, log_weights

    def plus(self, other: Tally, sign: int = 1) -> Tally:
        return Tally(
            self.n + sign * other.n,
            self.weighted + sign * other.weighted,
            self.log_weights + sign * other.log_weights,
        )


def tally_of(weights: Numbers) -> Tally:
    counted = list(filter(None, weights))
    log_weights = int(fsum(logarithms(counted, "sample_weight")) * LOG_UNIT)
    return Tally(len(counted), len(counted) - counted.count(1), log_weights)


class Dataset:
    """What a solver needs to know besides the sums. The rows may be in memory, in a file or gone.

    shared lists each variable that several columns are made from, as two lists of their positions:
    the columns in which it stands alone, and those in which it is multiplied.
    """

    x: Layout
    y: Layout
    has_intercept: bool
    tally: Tally
    shared: Sequence[tuple[list[int], list[int]]] = ()

    def chunks(self) -> Iterable[Data]:
        """The rows, some at a time."""
        raise NotImplementedError

    def roundings(self) -> list[Rounding]:
        """For each column of X. This is slow, so a solver asks only if columns look dependent."""
        raise NotImplementedError


class Data(Dataset):
    """Rows in memory: the columns of X, those of y (the targets), and the weights or None."""

    def __init__(
        self,
        columns: Sequence[Column],
        targets: Sequence[Column],
        weights: Numbers | None,
        has_intercept: bool,
        x: Layout,
        y: Layout,
        tally: Tally | None = None,
    ) -> None:
        self.columns, self.targets, self.weights = columns, targets, weights
        self.has_intercept, self.x, self.y = has_intercept, x, y
        self.rows = len(targets[0])
        self.tally = tally or (tally_of(weights) if weights else Tally(self.rows))

    def chunks(self) -> Iterable[Data]:
        return [self]

    def roundings(self) -> list[Rounding]:
        return [column_rounding(column) for column in self.columns]

    def reweighted(self, weights: Numbers | None, targets: Sequence[Column] = ()) -> Data:
        """The same X with other weights, and perhaps other targets, as one step of a fit."""
        n = self.rows - weights.count(0) if weights else self.rows
        targets = targets or self.targets
        data = Data(self.columns, targets, weights, self.has_intercept, self.x, self.y, Tally(n))
        data.shared = self.shared
        return data

    def transformed(self, columns: Sequence[Column], targets: Sequence[Column], x: Layout) -> Data:
        """The same rows and weights, with functions of X and y in their place."""
        data = Data(columns, targets, self.weights, self.has_intercept, x, self.y, self.tally)
        data.shared = self.shared
        return data


def read_data(
    X: object,
    y: object,
    weights: object,
    has_intercept: bool,
    like_x: Layout | None = None,
    like_y: Layout | None = None,
    labels: bool = False,
) -> Data:
    """like_x and like_y are the layouts of an earlier X and y, whose columns these must have.

    With labels, y is one column that may hold any values.
    """
    if has_intercept not in (True, False):  # As in StreamingRegression(60), meant for a span.
        raise ValueError(f"fit_intercept is {shown(has_intercept)}: use True or False")
    if type(y) is not list or weights is not None:
        check_same_order({"X": X, "y": y, "sample_weight": weights})
    columns, x_layout = read_columns(X, "X", like_x)
    targets, y_layout = read_labels(y, "y") if labels else read_columns(y, "y", like_y)
    rows = len(targets[0])
    check_rows(rows, "y", len(columns[0]), "X")
    column_of_weights = None if weights is None else read_weights(weights, rows, "y")
    return Data(columns, targets, column_of_weights, bool(has_intercept), x_layout, y_layout)

"""The checked input of a fit: its columns and weights, and the count of its rows."""

from math import fsum
lazy from collections.abc import Iterable, Iterator, Sequence

from .cells import Numbers, logarithms, shown
from .columns import Column, column_rounding
from .inputs import (
    Shape,
    check_rows,
    check_same_order,
    checked_columns,
    read_columns,
    read_labels,
    read_weights,
    split_columns,
)
from .rounding import Rounding

LOG_UNIT = 2.0**52  # Logs of weights are multiplied by this and kept as ints, to add exactly.

type SharedVariables = Sequence[tuple[list[int], list[int]]]


class Tally:
    """Row counts: n rows have a weight above 0, and weighted of those have one other than 1.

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

    shared has an entry for each variable that is used both alone and in products, as x is in x, x²
    and x·z. The entry is the positions of the columns of the first kind, and of the second.
    """

    def __init__(
        self, x: Shape, y: Shape, has_intercept: bool, tally: Tally, shared: SharedVariables = ()
    ) -> None:
        self.x, self.y, self.has_intercept = x, y, has_intercept
        self.tally, self.shared = tally, shared
        self.first_column = 0 if has_intercept else 1  # Column 0 of a table of sums is the ones.
        self.unknowns = 1 + len(x.labels) - self.first_column

    def chunks(self) -> Iterable[Data]:
        """The rows, in pieces that each fit in memory."""
        raise NotImplementedError

    def checked(self) -> Dataset:
        """The same data, after checking that every cell is a finite number."""
        return self

    def roundings(self) -> list[Rounding]:
        """The Rounding of each column of X. It is slow, so ask only if columns look dependent."""
        raise NotImplementedError


class Data(Dataset):
    """Rows in memory: the columns of X, those of y (the targets), and the weights or None."""

    def __init__(
        self,
        columns: Sequence[Column],
        targets: Sequence[Column],
        weights: Numbers | None,
        has_intercept: bool,
        x: Shape,
        y: Shape,
        tally: Tally | None = None,
        shared: SharedVariables = (),
    ) -> None:
        self.columns, self.targets, self.weights = columns, targets, weights
        self.rows = len(targets[0])
        tally = tally or (tally_of(weights) if weights else Tally(self.rows))
        super().__init__(x, y, has_intercept, tally, shared)

    def chunks(self) -> Iterable[Data]:
        return [self]

    def roundings(self) -> list[Rounding]:
        return [column_rounding(column) for column in self.columns]

    def weights_or_ones(self) -> Numbers:
        return self.weights or [1] * self.rows

    def blocks(self, size: int) -> Iterator[Data]:
        """The rows, in blocks of at most size rows."""
        if self.rows <= size:
            yield self
            return
        for start in range(0, self.rows, size):
            rows = slice(start, start + size)
            columns, targets = [x[rows] for x in self.columns], [y[rows] for y in self.targets]
            weights = self.weights and self.weights[rows]
            yield Data(columns, targets, weights, self.has_intercept, self.x, self.y, Tally(0))

    def reweighted(self, weights: Numbers | None, targets: Sequence[Column] = ()) -> Data:
        """The same X with other weights, and perhaps other targets, for an iterative fit."""
        n = self.rows - weights.count(0) if weights else self.rows
        targets = targets or self.targets
        return Data(
            self.columns,
            targets,
            weights,
            self.has_intercept,
            self.x,
            self.y,
            Tally(n),
            self.shared,
        )

    def transformed(self, columns: Sequence[Column], targets: Sequence[Column], x: Shape) -> Data:
        """The same rows and weights, with these columns and targets in place of X and y."""
        return Data(
            columns, targets, self.weights, self.has_intercept, x, self.y, self.tally, self.shared
        )


class UncheckedData(Data):
    """Data whose cells are not yet checked. floats.py checks them while it forms its sums.

    Checking first would mean reading every long column twice.
    """

    def checked(self) -> Data:
        columns = checked_columns(self.columns, self.x, "X")
        targets = checked_columns(self.targets, self.y, "y")
        return self.transformed(columns, targets, self.x)


def read_data(
    X: object,
    y: object,
    weights: object,
    has_intercept: bool,
    like_x: Shape | None = None,
    like_y: Shape | None = None,
    labels: bool = False,
    check: bool = True,
) -> Data:
    """Read a user's X, y and weights as Data.

    like_x and like_y are the shapes of an earlier X and y, whose columns these must have. If labels
    is true, y is one column of class labels. If check is false, least_squares checks the cells.
    """
    if has_intercept not in (True, False):  # StreamingRegression(60) is an easy slip for span=60.
        raise ValueError(f"fit_intercept is {shown(has_intercept)}: use True or False")
    if type(y) is not list or weights is not None:
        check_same_order({"X": X, "y": y, "sample_weight": weights})
    read = read_columns if check else split_columns
    columns, x_shape = read(X, "X", like_x)
    targets, y_shape = read_labels(y, "y") if labels else read(y, "y", like_y)
    rows = len(targets[0])
    check_rows(rows, "y", len(columns[0]), "X")
    column_of_weights = None if weights is None else read_weights(weights, rows, "y")
    kind = Data if check else UncheckedData
    return kind(columns, targets, column_of_weights, bool(has_intercept), x_shape, y_shape)

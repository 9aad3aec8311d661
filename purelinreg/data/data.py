"""Data: the checked input of a fit."""

from __future__ import annotations

from ..arithmetic.compat import MICROPYTHON, SMALLEST, fsum
from .cells import as_numbers, logarithms, shown
from .containers import as_list, check_rows, check_same_order
from .rounding import rounding_of
from .tables import read_columns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from ..matrix import Vector
    from .rounding import Rounding
    from .tables import Layout

LOG_UNIT = 2.0**52  # Logarithms of weights are counted in whole 1/2⁵²ths, so that they add exactly.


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


def tally_of(weights: Vector) -> Tally:
    counted = list(filter(None, weights))
    log_weights = 0
    if not SMALLEST:
        log_weights = int(fsum(logarithms(counted, "sample_weight")) * LOG_UNIT)
    return Tally(len(counted), len(counted) - counted.count(1), log_weights)


class Dataset:
    """What a solver needs to know besides the sums. The rows may be in memory, in a file or gone.

    A penalised fit can do with dependent columns, and with fewer rows than columns.
    """

    x: Layout
    y: Layout
    has_intercept: bool
    penalised = False

    def known_rows(self) -> int | None:
        """How many rows have weight, if that is known without reading them."""
        return None

    def chunks(self) -> Iterable[Data]:
        """The rows, some at a time."""
        raise NotImplementedError

    def roundings(self) -> list[Rounding]:
        """For each column of X. This is slow, so a solver asks only if columns look dependent."""
        raise NotImplementedError

    def evenly_weighted(self) -> Data | None:
        """The same rows with weights of 1 and 0, if they have weights and are at hand."""
        return None


class Data(Dataset):
    """Rows in memory: the columns of X, those of y (the targets), and the weights or None.

    A column is a list of numbers, a Product or a Sparse.
    """

    def __init__(
        self,
        columns: list[Any],
        targets: list[Any],
        weights: Vector | None,
        has_intercept: bool,
        x: Layout,
        y: Layout,
        penalised: bool = False,
        tally: Tally | None = None,
    ) -> None:
        self.columns, self.targets, self.weights = columns, targets, weights
        self.has_intercept, self.x, self.y, self.penalised = has_intercept, x, y, penalised
        self.rows = len(targets[0])
        self.tally = tally or (tally_of(weights) if weights else Tally(self.rows))

    def known_rows(self) -> int:
        return self.tally.n

    def chunks(self) -> Iterable[Data]:
        return [self]

    def roundings(self) -> list[Rounding]:
        return [rounding_of(column) for column in self.columns]

    def evenly_weighted(self) -> Data | None:
        if not self.weights:
            return None
        return self.reweighted([1 if weight else 0 for weight in self.weights])

    def reweighted(self, weights: Vector | None, targets: list[Any] | None = None) -> Data:
        """The same X with other weights, and perhaps other targets, as one step of a fit."""
        n = self.rows - weights.count(0) if weights else self.rows
        tally = Tally(n, self.tally.weighted, self.tally.log_weights)
        return Data(
            self.columns,
            targets or self.targets,
            weights,
            self.has_intercept,
            self.x,
            self.y,
            self.penalised,
            tally,
        )

    def transformed(self, columns: list[Any], targets: list[Any], x: Layout) -> Data:
        """The same rows and weights, with functions of X and y in their place."""
        return Data(columns, targets, self.weights, self.has_intercept, x, self.y, tally=self.tally)

    def with_penalty(self) -> Data:
        columns, targets, weights = self.columns, self.targets, self.weights
        return Data(columns, targets, weights, self.has_intercept, self.x, self.y, True, self.tally)


def read_data(
    X: Any,
    y: Any,
    weights: Any,
    has_intercept: Any,
    like_x: Layout | None = None,
    like_y: Layout | None = None,
    read_y: Any = read_columns,
) -> Data:
    """like_x and like_y are the layouts of an earlier X and y, whose columns these must have."""
    if not MICROPYTHON and not (type(y) is list and weights is None):
        check_same_order({"X": X, "y": y, "sample_weight": weights})
    columns, x_layout = read_columns(X, "X", like_x)
    targets, y_layout = read_y(y, "y", like_y)
    check_rows(len(targets[0]), "y", len(columns[0]), "X")
    if weights is not None:
        weights = read_weights(weights, len(targets[0]), "y")
    return Data(columns, targets, weights, bool(has_intercept), x_layout, y_layout)


def read_weights(weights: Any, rows: int, beside: str) -> Vector:
    column = as_numbers(as_list(weights, "sample_weight"), "sample_weight")
    check_rows(len(column), "sample_weight", rows, beside)
    if column and min(column) < 0:
        row = [weight < 0 for weight in column].index(True)
        raise ValueError(f"sample_weight row {row} is {shown(column[row])}: use 0 or more")
    return column

"""What a stream remembers. Nothing here changes: each step makes a new History from the old.

A stream takes a step by one assignment, so an interruption or a reader sees all of it or none.
"""

from __future__ import annotations

from ..data.cells import shown
from ..data.data import Data, Dataset
from ..data.rounding import rounding_of
from ..summing.exact import exact_sums

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..base.interface import Result
    from ..data.rounding import Rounding
    from ..data.tables import Layout
    from ..matrix import Matrix, Number, Vector
    from ..summing.exact import ExactSums

ROWS_TO_JUDGE_BY = 32  # For the rounding of a window's columns.


class Window:
    """The last size rows before stop in a list. Each row is its X, then its y, then its weight.

    Successive windows share the list and only ever write past their own end.
    """

    def __init__(self, size: int, log: Matrix, stop: int) -> None:
        self.size, self.log, self.stop = size, log, stop

    def last(self, count: int) -> Matrix:
        return self.log[max(self.stop - min(count, self.size), 0) : self.stop]

    def pushed_out_by(self, count: int) -> Matrix:
        start = self.stop - self.size
        return self.log[max(start, 0) : max(min(start + count, self.stop), 0)]

    def extended(self, rows: Matrix) -> Window:
        if self.stop >= self.size + self.size // 4:  # Let go of the rows that have left.
            log = self.last(self.size) + rows
        else:
            log = self.log
            log[self.stop :] = rows  # This overwrites whatever an interrupted step left there.
        return Window(self.size, log, len(log))


class History(Dataset):
    """The sums of the rows so far, or of those in the window, and the rounding seen in X."""

    result: Result | None = None  # A cache, which the stream fills when it is first asked.

    def __init__(
        self,
        sums: ExactSums,
        window: Window | None,
        seen: list[Rounding],
        has_intercept: bool,
        x: Layout,
        y: Layout,
    ) -> None:
        self.sums, self.window, self.seen = sums, window, seen
        self.has_intercept, self.x, self.y = has_intercept, x, y

    def roundings(self) -> list[Rounding]:
        if self.window is None:
            return self.seen
        rows = self.window.last(ROWS_TO_JUDGE_BY)
        return [rounding_of([row[j] for row in rows]) for j in range(len(self.x.labels))]

    def plus_row(self, values: Vector, weight: Number) -> History:
        """values holds the row's X and then its y."""
        sums, window, seen = self.sums.plus_row(values, weight), self.window, self.seen
        if window:
            for leaving in window.pushed_out_by(1):
                sums = sums.plus_row(leaving[:-1], leaving[-1], sign=-1)
            window = window.extended([values + [weight]])
        else:
            # Digits are slow to count, so most rows are only watched for a first fraction.
            sampled = sums.tally.n < 32 or sums.tally.n % 16 == 0
            seen = seen[:]
            for j, (rounding, x) in enumerate(zip(seen, values)):
                if type(x) is float and (sampled or (rounding.whole and x % 1)):
                    seen[j] = rounding.merged(rounding_of([x]))
        return self.replaced(sums, window, seen)

    def plus_data(self, data: Data) -> History:
        data = data.transformed(data.columns, in_order(data.targets, data.y, self.y), data.x)
        if self.window is None:
            sums = self.sums.plus(exact_sums(data))
            return self.replaced(sums, None, _merged(self.seen, data.roundings()))
        rows = _last_rows(data, self.window.size)
        sums = self.sums.plus(_sums_of_rows(rows, data))
        leaving = self.window.pushed_out_by(len(rows))
        if leaving:
            sums = sums.plus(_sums_of_rows(leaving, data), sign=-1)
        return self.replaced(sums, self.window.extended(rows), self.seen)

    def plus_history(self, other: History) -> History:
        terms, width = other.sums.terms, len(other.sums.denominators)
        x_order = in_order(list(range(1, terms)), other.x, self.x)
        y_order = in_order(list(range(terms, width)), other.y, self.y)
        sums = self.sums.plus(other.sums.reordered([0] + x_order + y_order))
        return self.replaced(sums, None, _merged(self.seen, in_order(other.seen, other.x, self.x)))

    def replaced(self, sums: ExactSums, window: Window | None, seen: list[Rounding]) -> History:
        return History(sums, window, seen, self.has_intercept, self.x, self.y)


def first_history(data: Data, size: int | None) -> History:
    if size is None:
        return History(exact_sums(data), None, data.roundings(), data.has_intercept, data.x, data.y)
    rows = _last_rows(data, size)
    window = Window(size, rows, len(rows))
    return History(_sums_of_rows(rows, data), window, [], data.has_intercept, data.x, data.y)


def in_order(columns: Vector, given: Layout, wanted: Layout) -> Vector:
    """Columns as the stream has them: by name if both have names, else by position."""
    by_name = given.named and wanted.named
    same_names = not by_name or set(given.labels) == set(wanted.labels)
    if len(given.labels) != len(wanted.labels) or not same_names:
        have = shown(wanted.labels)
        raise ValueError(f"the columns are {shown(given.labels)}: the stream has {have}")
    return [columns[given.labels.index(label)] for label in wanted.labels] if by_name else columns


def _merged(first: list[Rounding], second: list[Rounding]) -> list[Rounding]:
    return [a.merged(b) for a, b in zip(first, second)]


def _last_rows(data: Data, count: int) -> Matrix:
    columns = data.columns + data.targets + [data.weights or [1] * data.rows]
    return [list(row) for row in zip(*[column[-count:] for column in columns])]


def _sums_of_rows(rows: Matrix, like: Data) -> ExactSums:
    columns, width = [list(column) for column in zip(*rows)], len(like.columns)
    x, y, weights = columns[:width], columns[width:-1], columns[-1]
    return exact_sums(Data(x, y, weights, like.has_intercept, like.x, like.y))

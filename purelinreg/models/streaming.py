"""Regression on rows that keep arriving. Exact sums can be added and subtracted without error."""

from __future__ import annotations

from collections import deque

from ..arithmetic.compat import quotient
from ..base.model import Model, NotFittedError
from ..base.saved_format import decode, encode
from ..data.cells import as_number, setting, shown
from ..data.inputs import Data, Layout, read_data
from ..digits.precise import solve_precisely
from ..sums.exact import ExactSums, exact_sums
from ..sums.sums import pairs_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from typing_extensions import Self

    from ..base.fit import Solution
    from ..matrix import Vector


class StreamingRegression(Model):
    """The exact fit of all rows so far or, with a window, of the last so many.

    >>> trend = StreamingRegression(window=2)
    >>> for x, y in [(1, 50), (2, 4), (3, 6)]:
    ...     _ = trend.add(x, y)
    >>> trend.coef_, trend.intercept
    ([2.0], 0.0)
    """

    _parameters = ("fit_intercept", "window")
    _sums: ExactSums | None = None
    _rows: deque[Any] | None = None  # With a window: each row's X, y and weight.

    def __init__(self, fit_intercept: bool = True, *, window: int | None = None) -> None:
        self.fit_intercept = fit_intercept
        self.window = window

    def add(self, x: Any, y: Any, weight: Any = 1) -> Self:
        """Take one row. x is a number, a list of numbers or a dict of them."""
        row, sums, rows = self._plain_row(x, y, weight), self._sums, self._rows
        if not (row and sums):
            return self.partial_fit([x], [y], [weight])
        sums = sums.plus_row(row)
        if rows is not None:
            if len(rows) == self._size:
                sums = sums.plus_row(rows[0], -1)
            rows.append(row)
        self._sums, self._solutions = sums, None
        return self

    def partial_fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Take a chunk of rows. A bad chunk changes nothing."""
        size = self._checked_window()
        data = read_data(X, y, sample_weight, self._x if self._sums else None)
        if not data.rows:
            return self
        if self._sums:
            data.x = self._x
            data.targets, data.y = _in_order(data.targets, data.y, self._y), self._y
        rows, arriving, leaving = self._rows, [], []
        if size:
            columns = data.columns + data.targets + [data.weights or [1] * data.rows]
            columns = [column[-size:] for column in columns]
            arriving, data = list(zip(*columns)), _as_data(columns, data)
            rows = rows or deque((), size)
            leaving = [row for _, row in zip(range(len(rows) + len(arriving) - size), rows)]
        sums = self._sums.plus(exact_sums(data)) if self._sums else exact_sums(data)
        if leaving:
            sums = sums.plus(exact_sums(_as_data(list(map(list, zip(*leaving))), data)), -1)
        if rows is not None:
            rows.extend(arriving)
        self._sums, self._rows, self._size = sums, rows, size
        return self._keep(None, data.x, data.y)

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Start again from these rows."""
        return self._become(type(self)(**self.get_params()).partial_fit(X, y, sample_weight))

    def merge(self, other: StreamingRegression) -> Self:
        """Take in all the rows that another stream has seen."""
        if not isinstance(other, StreamingRegression):
            raise ValueError(f"other is {shown(other)}: only a StreamingRegression can be merged")
        if any(stream._checked_window() for stream in (self, other)):
            raise ValueError("a window depends on the order of rows, so it cannot merge: use add")
        if other.fit_intercept != self.fit_intercept:
            raise ValueError("the streams differ in fit_intercept: make them alike")
        if not (self._sums and other._sums):
            return self._become(other) if other._sums else self
        terms, width = self._sums.terms, len(self._sums.denominators) - 1
        order = [0] + _in_order(list(range(1, other._sums.terms)), other._x, self._x)
        order += _in_order(list(range(terms, width)), other._y, self._y)
        self._sums = self._sums.plus(other._sums.reordered(order))
        return self._keep(None, self._x, self._y)

    def _slopes(self) -> Any:
        sums = self._sums
        if sums and sums.terms == 2 and self._y.flat and self.fit_intercept:
            # One slope is one division. It may be read after every row, so spare it the full
            # solve, unless x is nearly constant or the answer is near overflow.
            weight, x, xx, y, xy, _ = sums.products
            spread, (_, x_unit, y_unit, _) = weight * xx - x * x, sums.denominators
            top, bottom = (weight * xy - x * y) * x_unit, spread * y_unit
            if spread << 96 > weight * xx and abs(top) >> 900 < bottom:
                return [quotient(top, bottom)]
        return super()._slopes()

    def __copy__(self) -> Self:
        return type(self)(**self.get_params())._become(self)

    def _plain_row(self, x: Any, y: Any, weight: Any) -> Vector | None:
        """The row, if it can skip the general reader, which also has the words for any fault."""
        if not (self._sums and self._y.flat and self.window == self._size):
            return None
        try:
            row = list(map(as_number, (list(x) if type(x) in (list, tuple) else [x]) + [y, weight]))
        except ValueError:
            return None
        return row if len(row) == self._sums.terms + 1 and row[-1] > 0 else None

    def _checked_window(self) -> int | None:
        size = None if self.window is None else setting("window", self.window, 1, whole=True)
        if self._sums and size != self._size:
            raise ValueError(
                f"window was {self._size} for the rows so far: call fit to start again"
            )
        return size

    def _become(self, other: StreamingRegression) -> Self:
        self._sums, self._rows, self._solutions = other._sums, None, None
        if other._sums:
            self._x, self._y, self._size = other._x, other._y, other._size
            if other._rows and other._size:
                self._rows = deque(other._rows, other._size)
        return self

    def _current(self) -> list[Solution] | None:
        try:
            return self._fitted()
        except NotFittedError:
            return None

    def _fitted(self) -> list[Solution]:
        if not self._sums:
            raise NotFittedError("the stream has no rows yet: call add or partial_fit first")
        intercept = bool(self.fit_intercept)
        if not self._solutions or self._solutions[0].intercept != intercept:
            try:
                self._solutions = solve_precisely(self._sums, intercept, self._x.labels)
            except ValueError as reason:
                raise NotFittedError(f"the rows do not determine a fit yet: {reason}") from None
        return self._solutions

    def _state(self) -> dict[str, Any]:
        state, sums = super()._state(), self._sums
        state["solutions"], state["window"] = None, self._size
        state["sums"] = sums and encode([sums.products, sums.denominators, sums.floats, sums.count])
        state["rows"] = encode(list(self._rows or ()))
        return state

    def _restore(self, state: dict[str, Any]) -> None:
        super()._restore(state)
        terms, self._size = 1 + len(self._x.labels), state["window"]
        pairs = pairs_of(terms, terms + len(self._y.labels))
        self._sums = state["sums"] and ExactSums(pairs, *decode(state["sums"]))
        self._rows = self._size and deque(decode(state["rows"]), self._size)


def _in_order(columns: Vector, given: Layout, wanted: Layout) -> Vector:
    """Columns as the stream has them: by name if both have names, else by position."""
    named = given.named and wanted.named
    if len(given.labels) != len(wanted.labels) or (
        named and set(given.labels) != set(wanted.labels)
    ):
        raise ValueError(
            f"the columns are {shown(given.labels)}: the stream has {shown(wanted.labels)}"
        )
    return [columns[given.labels.index(label)] for label in wanted.labels] if named else columns


def _as_data(columns: list[Vector], like: Data) -> Data:
    p = len(like.columns)
    return Data(columns[:p], like.x, columns[p:-1], like.y, columns[-1])

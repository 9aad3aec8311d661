"""Regression on rows that keep arriving. Exact sums can be added and subtracted without error."""

from __future__ import annotations

from ..arithmetic.compat import MICROPYTHON, new_lock
from ..base.interface import NotFittedError, Result
from ..base.model import Model
from ..base.saved_format import (
    decode,
    decode_layout,
    decode_rounding,
    decode_sums,
    encode,
    encode_layout,
    encode_rounding,
    encode_sums,
)
from ..data.cells import as_number, checked_setting, shown
from ..data.data import read_data
from ..digits.precise import solve_exact_sums
from ..regression import least_squares, solve_normal_equations
from .history import History, Window, first_history

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from typing_extensions import Self

    from ..base.fit import Fit
    from ..data.data import Data


class StreamingRegression(Model):
    """The exact fit of all rows so far or, with a window, of the last so many.

    Every change happens whole or not at all, and threads may share a stream.

    >>> trend = StreamingRegression(window=2)
    >>> for x, y in [(1, 50), (2, 4), (3, 6)]:
    ...     _ = trend.add(x, y)
    >>> trend.coef_, trend.intercept
    ([2.0], 0.0)
    """

    parameters = ("fit_intercept", "window")
    _history: History | None = None

    def __init__(self, fit_intercept: bool = True, *, window: int | None = None) -> None:
        self.fit_intercept = fit_intercept
        self.window = window
        self._lock = new_lock()

    def add(self, x: Any, y: Any, weight: Any = 1) -> Self:
        """Take one row. x is a number, a list of numbers or a dict of them."""
        try:  # A plain row can skip the general reader, which has the words for any fault.
            xs = list(map(as_number, x)) if type(x) in (list, tuple) else [as_number(x)]
            y, weight = as_number(y), as_number(weight)
        except ValueError:
            xs = []
        with self._lock:
            history = self._history
            if history and history.y.flat and len(xs) == len(history.x.labels) and weight > 0:
                self._history = history.plus_row(xs + [y], weight)
                return self
        return self.partial_fit([x], [y], [weight])

    def partial_fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Take a chunk of rows."""
        with self._lock:
            history = self._history
            if history is None:
                self._history = self._first_history(X, y, sample_weight)
            else:
                data = read_data(X, y, sample_weight, history.has_intercept, history.x)
                self._history = history.plus_data(data) if data.rows else history
        return self

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Start again from these rows, with the present parameters."""
        with self._lock:
            self._history = self._first_history(X, y, sample_weight)
        return self

    def merge(self, other: StreamingRegression) -> Self:
        """Take in all the rows that another stream has seen."""
        if not isinstance(other, StreamingRegression):
            raise ValueError(f"other is {shown(other)}: only a StreamingRegression can be merged")
        with self._lock:
            ours, theirs = self._history, other._history
            if (ours.window if ours else self.window) or (
                theirs.window if theirs else other.window
            ):
                raise ValueError("a window depends on the order of rows, so it cannot merge")
            our_intercept = ours.has_intercept if ours else bool(self.fit_intercept)
            if our_intercept != (theirs.has_intercept if theirs else bool(other.fit_intercept)):
                raise ValueError("the streams differ in fit_intercept: make them alike")
            self._history = ours.plus_history(theirs) if ours and theirs else ours or theirs
        return self

    def result(self) -> Result:
        history = self._history
        if history is None:
            raise NotFittedError("the stream has no rows yet: call add or partial_fit first")
        if history.result is None:
            try:
                fits = solve_exact_sums(history.sums, history, solve_normal_equations)
            except ValueError as reason:
                raise NotFittedError(f"the rows do not determine a fit yet: {reason}") from None
            history.result = Result(fits, history.x, history.y)
        return history.result

    def fit_data(self, data: Data) -> list[Fit]:
        return least_squares(data, exact=True)

    def saved_state(self) -> dict[str, Any] | None:
        history = self._history
        if history is None:
            return None
        window = history.window
        return {
            "x": encode_layout(history.x),
            "y": encode_layout(history.y),
            "has_intercept": history.has_intercept,
            "sums": encode_sums(history.sums),
            "roundings": [encode_rounding(rounding) for rounding in history.seen] or None,
            "window": window.size if window else None,
            "rows": encode(window.last(window.size)) if window else None,
        }

    def restore(self, state: dict[str, Any]) -> None:
        rows = decode(state["rows"])
        self._history = History(
            decode_sums(state["sums"]),
            Window(int(state["window"]), rows, len(rows)) if state["window"] else None,
            [decode_rounding(rounding) for rounding in state["roundings"] or []],
            state["has_intercept"],
            decode_layout(state["x"]),
            decode_layout(state["y"]),
        )

    if not MICROPYTHON:

        def __getstate__(self) -> dict[str, Any]:
            """A copy gets a lock of its own, and a list of its own with just the window's rows."""
            state, history = dict(self.__dict__, _lock=None), self._history
            if history:
                rows = history.window.last(history.window.size) if history.window else []
                window = history.window and Window(history.window.size, rows, len(rows))
                state["_history"] = history.replaced(history.sums, window, history.seen)
            return state

        def __setstate__(self, state: dict[str, Any]) -> None:
            self.__dict__.update(state, _lock=new_lock())

    def _first_history(self, X: Any, y: Any, sample_weight: Any) -> History | None:
        size = None if self.window is None else checked_setting("window", self.window, 1, True)
        data = read_data(X, y, sample_weight, self.fit_intercept)
        return first_history(data, size) if data.rows else None

"""Regression on rows that keep arriving. Sums can be added and subtracted without error."""

import sys
from math import lcm
lazy from collections.abc import Sequence
lazy from threading import RLock
lazy from typing import Self
lazy from warnings import warn_explicit

from ..data.cells import Number, Saved, as_number, checked_count, checked_setting, shown
from ..data.dataset import Data, Dataset, Tally, read_data, tally_of
from ..data.hexadecimal import decode, encode
from ..data.inputs import Shape
from ..data.notes import DataWarning
from ..data.rounding import Rounding, is_short_decimal, rounding_of
from ..solvers.solution import Solution
from ..solvers.solving import exact_sums, least_squares, solve_or_refuse
from ..sums import Sums, ratio, rescaled
from .design import Design
from .family import GAUSSIAN
from .info import ModelInfo
from .model import Model, NotFittedError
from .window import Horizon, StreamRow, StreamRows, Window

ROWS_TO_JUDGE_BY = 32  # This many rows are enough to show how a column was rounded.
MOST_LATE_ROWS = 100_000  # A stuck clock would otherwise fill memory with rows that are too old.


class StreamingRegression(Model):
    """The exact fit of all rows so far, or of the recent ones.

    window keeps the last so many rows. span keeps those whose first x is within span of the largest
    so far, in whatever order they come. A row that is already too old gives a DataWarning: see
    rewind. Every change happens whole or not at all, and threads may share a stream.

    >>> trend = StreamingRegression(span=60)
    >>> for seconds, level in [(0, 50), (100, 4), (130, 10)]:
    ...     _ = trend.add(seconds, level)
    >>> trend.coef_, trend.intercept
    ([0.2], -16.0)
    """

    _parameters = ("fit_intercept", "window", "span")
    _history: History | None = None
    _warned_at: Number | None = None  # The largest x at the time of the last warning.

    def __init__(
        self, fit_intercept: bool = True, *, window: int | None = None, span: float | None = None
    ) -> None:
        self.fit_intercept = fit_intercept
        self.window = window
        self.span = span
        self._lock = RLock()

    def add(self, x: object, y: object, weight: object = 1) -> Self:
        """Take one row. x is a number, a list of numbers or a dict of them."""
        try:  # A row of plain numbers skips partial_fit, which reads or refuses anything else.
            values = list(x) if type(x) in (list, tuple) else [x]  # type: ignore[call-overload]
            row = list(map(as_number, values + [y, weight]))
        except ValueError:
            row = []
        with self._lock:
            history = self._history
            if history and history.y.flat and len(row) == len(history.x.labels) + 2 and row[-1] > 0:
                self._advance(history.plus_rows([row]))
                return self
        return self.partial_fit([x], [y], [weight])

    def partial_fit(self, X: object, y: object, sample_weight: object = None) -> Self:
        """Take a chunk of rows."""
        with self._lock:
            history = self._history
            if history is None:
                self.fit(X, y, sample_weight)
            else:
                data = read_data(X, y, sample_weight, history.has_intercept, history.x)
                self._advance(history.plus_data(data) if data.rows else history)
        return self

    def fit(self, X: object, y: object, sample_weight: object = None) -> Self:
        """Start again from these rows, with the present parameters."""
        with self._lock:
            window, data = self._new_window(), read_data(X, y, sample_weight, self.fit_intercept)
            history = History.empty(data, window).plus_data(data) if data.rows else None
            self._advance(history, is_new=True)
        return self

    def rewind(self) -> Self:
        """Undo a mistaken largest x: drop the rows in the span, and fit those that came too old.

        >>> import warnings
        >>> trend = StreamingRegression(span=60)
        >>> with warnings.catch_warnings(action="ignore"):
        ...     _ = trend.add(100_000, 1).add(101, 2).add(102, 4)  # The first is in milliseconds.
        >>> trend.coef_, trend.rewind().coef_
        (None, [2.0])
        """
        with self._lock:
            history = self._history
            if not (history and history.window and history.late):
                raise ValueError("no row has come too old to count: call rewind after its warning")
            horizon = Horizon(history.window.horizon.size, history.window.horizon.span)
            rows = [row for _, row in history.late.entries()]
            self._advance(History.empty(history, Window(horizon, [])).plus_rows(rows), is_new=True)
        return self

    def merge(self, other: StreamingRegression) -> Self:
        """Take in all the rows that another stream has seen."""
        if not isinstance(other, StreamingRegression):
            raise ValueError(f"other is {shown(other)}: only a StreamingRegression can be merged")
        with self._lock:
            if self._current_window() or other._current_window():
                raise ValueError(
                    "a stream with a window or a span forgets rows, so it cannot merge"
                )
            ours, theirs = self._history, other._history
            our_intercept = ours.has_intercept if ours else bool(self.fit_intercept)
            if our_intercept != (theirs.has_intercept if theirs else bool(other.fit_intercept)):
                raise ValueError("the streams differ in fit_intercept: make them alike")
            self._history = ours.plus_history(theirs) if ours and theirs else ours or theirs
        return self

    def _advance(self, history: History | None, is_new: bool = False) -> None:
        """Store the new history, then warn of late rows, so that a raised warning loses no row."""
        late_before = None if is_new or not self._history else self._history.late
        if is_new:
            self._warned_at = None
        self._history = history
        if history and history.window and history.late is not late_before:
            horizon = history.window.horizon
            if self._warned_at is None or horizon.is_too_old(self._warned_at):  # Warn once a span.
                self._warned_at = horizon.largest
                _warn_of_late_row(horizon)

    def _current_window(self) -> Window | None:
        history = self._history
        return history.window if history else self._new_window()

    def _new_window(self) -> Window | None:
        size = None if self.window is None else checked_count("window", self.window, 1)
        span = None if self.span is None else checked_setting("span", self.span, 0)
        return None if size is None and span is None else Window(Horizon(size, span), [])

    def _fitted(self) -> ModelInfo:
        history = self._history
        if history is None:
            raise NotFittedError("the stream has no rows yet: call add or partial_fit first")
        return history.info()

    def _fit_data(self, data: Data) -> list[Solution]:
        return least_squares(data, exact=True)

    def _saved_state(self) -> Saved | None:
        history = self._history
        return history.saved() if history else None

    def _restore(self, state: Saved) -> None:
        self._history = History.restored(state)

    def __getstate__(self) -> Saved:
        """A copy shares nothing that can change: it gets its own lock and its own windows."""
        history = self._history
        return dict(self.__dict__, _lock=None, _history=history and history.compacted())

    def __setstate__(self, state: Saved) -> None:
        self.__dict__.update(state, _lock=RLock())


def _warn_of_late_row(horizon: Horizon) -> None:
    text = (
        f"a row is too old to count, being over {horizon.span} below the largest x, "
        f"{shown(horizon.largest)}: if that x was a mistake, call rewind()"
    )
    caller = sys._getframe(1)
    while caller.f_back and isinstance(caller.f_locals.get("self"), StreamingRegression):
        caller = caller.f_back
    # Plain warn would remember every different text for ever, and a stream may run for years.
    place = caller.f_code.co_filename, caller.f_lineno, caller.f_globals.get("__name__", "")
    warn_explicit(text, DataWarning, *place)


class History(Dataset):
    """What a stream remembers: the Sums for each y column, and the rounding seen in X.

    window holds the rows in those sums, if they must be subtracted later. late holds the rows that
    came too old for the span, for rewind. It has the same span, measured from its own largest x.

    A History is immutable: adding rows makes a new one. So a stream is updated by one assignment,
    and neither an interruption nor another thread can see half of an update.
    """

    def __init__(
        self,
        like: Dataset,
        sums: list[Sums],
        tally: Tally,
        seen: list[Rounding],
        window: Window | None = None,
        late: Window | None = None,
    ) -> None:
        super().__init__(like.x, like.y, like.has_intercept, tally)
        self.sums, self.seen, self.window, self.late = sums, seen, window, late
        self._info: ModelInfo | None = None

    @staticmethod
    def empty(like: Dataset, window: Window | None) -> History:
        size = len(like.x.labels) + 2
        no_rows = Sums([[0] * size] * size, [1] * size, 1, 0)
        return History(like, [no_rows] * len(like.y.labels), Tally(0), [], window)

    def compacted(self) -> History:
        window, late = (each and each.compacted() for each in (self.window, self.late))
        return History(self, self.sums, self.tally, self.seen, window, late)

    def info(self) -> ModelInfo:
        """The fit of these rows, which is worked out when it is first asked for."""
        if self._info is None:
            try:
                fits = solve_or_refuse(self.sums, self)
            except ValueError as reason:
                rows, horizon = "the rows", self.window and self.window.horizon
                if horizon and horizon.span is not None:  # One wild x may have pushed out the rest.
                    rows += f" within {horizon.span} of the largest x, {horizon.largest},"
                raise NotFittedError(f"{rows} do not determine a fit yet: {reason}") from None
            self._info = ModelInfo(fits, Design(self.x, self.y), GAUSSIAN, self.tally)
        return self._info

    def roundings(self) -> list[Rounding]:
        if self.window is None:
            return self.seen
        entries = self.window.entries(last=ROWS_TO_JUDGE_BY)
        return [rounding_of([row[j] for _, row in entries]) for j in range(len(self.x.labels))]

    def plus_data(self, data: Data) -> History:
        data = data.transformed(data.columns, in_order(data.targets, data.y, self.y), data.x)
        if self.window:
            columns = list(data.columns) + list(data.targets) + [data.weights_or_ones()]
            return self.plus_rows(list(map(list, zip(*columns))))
        sums = [a + b for a, b in zip(self.sums, exact_sums(data))]
        seen = _merged(self.seen, data.roundings())
        return History(self, sums, self.tally.plus(data.tally), seen)

    def plus_rows(self, rows: StreamRows) -> History:
        if self.window is None:
            sums, tally = self._sums_with_rows(self.sums, self.tally, rows, 1)
            return History(self, sums, tally, self._seen_after(rows[0]))
        window, entering, leaving, too_old = self.window.after(rows)
        sums, tally = self._sums_with_rows(self.sums, self.tally, entering, 1)
        sums, tally = self._sums_with_rows(sums, tally, leaving, -1)
        late = self.late
        if too_old:
            size, span = window.horizon.size or MOST_LATE_ROWS, window.horizon.span
            late = late or Window(Horizon(size, span), [])
            late, *_ = late.after(too_old)
        return History(self, sums, tally, [], window, late)

    def _sums_with_rows(
        self, sums: list[Sums], tally: Tally, rows: StreamRows, sign: int
    ) -> tuple[list[Sums], Tally]:
        """The sums and the tally with some rows added or, if sign is -1, taken away."""
        if len(rows) == len(sums) == 1:
            weight = rows[0][-1]
            counted = Tally(1) if weight == 1 else tally_of([weight])
            return [_plus_one_row(sums[0], rows[0], sign)], tally.plus(counted, sign)
        if not rows:
            return sums, tally
        columns, width = list(map(list, zip(*rows))), len(self.x.labels)
        weights = None if columns[-1].count(1) == len(rows) else columns[-1]
        data = Data(columns[:width], columns[width:-1], weights, self.has_intercept, self.x, self.y)
        sums = [a.plus(b, sign) for a, b in zip(sums, exact_sums(data))]
        return sums, tally.plus(data.tally, sign)

    def _seen_after(self, row: StreamRow) -> list[Rounding]:
        """The rounding of each column, once it has this row too.

        Counting digits is slow, so after the first few rows only one in 16 is examined, and any
        that brings a column's first rounded value.
        """
        sampled = self.tally.n < ROWS_TO_JUDGE_BY or self.tally.n % 16 == 0
        seen = self.seen[:]
        for j, (rounding, x) in enumerate(zip(seen, row)):
            if type(x) is float and (sampled or (rounding.exact and not is_short_decimal(x))):
                seen[j] = rounding.merged(rounding_of([x]))
        return seen

    def plus_history(self, other: History) -> History:
        order = [0] + in_order(range(1, 1 + len(other.x.labels)), other.x, self.x) + [-1]
        sums = []
        for ours, theirs in zip(self.sums, in_order(other.sums, other.y, self.y)):
            table = [[theirs.table[i][j] for j in order] for i in order]
            scales = [theirs.scales[j] for j in order]
            sums.append(ours + Sums(table, scales, theirs.weight_scale, theirs.n))
        seen = _merged(self.seen, in_order(other.seen, other.x, self.x))
        return History(self, sums, self.tally.plus(other.tally), seen)

    def saved(self) -> Saved:
        return {
            "x": self.x.saved(),
            "y": self.y.saved(),
            "has_intercept": self.has_intercept,
            "sums": list(map(Sums.to_dict, self.sums)),
            "tally": encode([self.tally.n, self.tally.weighted, self.tally.log_weights]),
            "roundings": [encode([r.digits, r.largest, r.exact, r.single]) for r in self.seen]
            or None,
            "window": self.window and self.window.saved(),
            "late": self.late and self.late.saved(),
        }

    @staticmethod
    def restored(state: Saved) -> History:
        sums, tally = list(map(Sums.from_dict, state["sums"])), Tally(*decode(state["tally"]))
        x, y = Shape.restored(state["x"]), Shape.restored(state["y"])
        like = Dataset(x, y, state["has_intercept"], tally)
        roundings = decode(state["roundings"]) or []
        seen = [Rounding(digits, float(largest), *flags) for digits, largest, *flags in roundings]
        history = History(like, sums, tally, seen)
        if not state["window"]:
            return history
        window, late = Window.restored(state["window"]), state["late"]
        # The machine that saved it may have rounded differently, and kept a row outside the span.
        outside = [row for number, row in window.log if not window.horizon.keeps(number, row)]
        sums, tally = history._sums_with_rows(sums, tally, outside, -1)
        return History(like, sums, tally, seen, window, late and Window.restored(late)).compacted()


def _plus_one_row(sums: Sums, row: StreamRow, sign: int) -> Sums:
    """Add a row to sums, or subtract it. For 10,000 adds this is twice as fast as Sums.plus."""
    values, scales = [1], [1]
    for value, scale in zip(row, sums.scales[1:] + [sums.weight_scale]):
        top, bottom = ratio(value)
        scales.append(lcm(scale, bottom) if scale % bottom else scale)
        values.append(top * (scales[-1] // bottom))
    weight, weight_scale, table = sign * values.pop(), scales.pop(), sums.table
    if scales != sums.scales or weight_scale != sums.weight_scale:
        table = rescaled(sums, scales, weight_scale).table
    table = [[uv + weight * u * v for uv, v in zip(line, values)] for line, u in zip(table, values)]
    return Sums(table, scales, weight_scale, sums.n + sign if weight else sums.n)


def in_order[Part](parts: Sequence[Part], given: Shape, wanted: Shape) -> list[Part]:
    """Put parts, one for each given column, in the wanted order. Columns match by name, if any."""
    given_names, wanted_names = given.names("x"), wanted.names("x")
    by_name = given.named and wanted.named
    if len(given_names) != len(wanted_names) or (by_name and set(given_names) != set(wanted_names)):
        have = shown(wanted.labels)
        raise ValueError(f"the columns are {shown(given.labels)}: the stream has {have}")
    return [parts[given_names.index(name)] for name in wanted_names] if by_name else list(parts)


def _merged(first: list[Rounding], second: list[Rounding]) -> list[Rounding]:
    return [a.merged(b) for a, b in zip(first, second)] if first else second

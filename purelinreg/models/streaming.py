"""Regression on rows that keep arriving. Sums can be added and subtracted without error."""

from math import lcm
lazy from collections.abc import Sequence
lazy from threading import RLock
lazy from typing import Self

from ..data.cells import (
    Number,
    Numbers,
    Saved,
    as_number,
    checked_count,
    checked_setting,
    difference,
    shown,
)
from ..data.dataset import Data, Dataset, Tally, read_data, tally_of
from ..data.hexadecimal import decode, encode
from ..data.inputs import Shape
from ..data.rounding import Rounding, is_short_decimal, rounding_of
from ..solvers.solution import Solution
from ..solvers.solving import exact_sums, least_squares, solve_or_refuse
from ..solvers.tables import decode_sums, encode_sums
from ..sums import Sums, ratio
from .design import Design
from .family import GAUSSIAN
from .info import ModelInfo
from .model import Model, NotFittedError

type StreamRow = list[Number]  # Its x, then its y, then its weight.
type Entry = tuple[int, StreamRow]  # A row, after its number in the order of arrival.

ROWS_TO_JUDGE_BY = 32  # For the rounding of a stream's columns.


class StreamingRegression(Model):
    """The exact fit of all rows so far, or of the recent ones.

    window keeps the last so many rows. span keeps those whose first x is within span of the largest
    so far, in whatever order they come. Every change happens whole or not at all, and threads may
    share a stream.

    >>> trend = StreamingRegression(span=60)
    >>> for seconds, level in [(0, 50), (100, 4), (130, 10)]:
    ...     _ = trend.add(seconds, level)
    >>> trend.coef_, trend.intercept
    ([0.2], -16.0)
    """

    _parameters = ("fit_intercept", "window", "span")
    _history: History | None = None

    def __init__(
        self, fit_intercept: bool = True, *, window: int | None = None, span: float | None = None
    ) -> None:
        self.fit_intercept = fit_intercept
        self.window = window
        self.span = span
        self._lock = RLock()

    def add(self, x: object, y: object, weight: object = 1) -> Self:
        """Take one row. x is a number, a list of numbers or a dict of them."""
        try:  # A plain row can skip the general reader, which has the words for any fault.
            values = list(x) if type(x) in (list, tuple) else [x]  # type: ignore[call-overload]
            row = list(map(as_number, values + [y, weight]))
        except ValueError:
            row = []
        with self._lock:
            history = self._history
            if history and history.y.flat and len(row) == len(history.x.labels) + 2 and row[-1] > 0:
                self._history = history.plus_rows([row])
                return self
        return self.partial_fit([x], [y], [weight])

    def partial_fit(self, X: object, y: object, sample_weight: object = None) -> Self:
        """Take a chunk of rows."""
        with self._lock:
            history = self._history
            if history is None:
                self._history = self._first_history(X, y, sample_weight)
            else:
                data = read_data(X, y, sample_weight, history.has_intercept, history.x)
                self._history = history.plus_data(data) if data.rows else history
        return self

    def fit(self, X: object, y: object, sample_weight: object = None) -> Self:
        """Start again from these rows, with the present parameters."""
        with self._lock:
            self._history = self._first_history(X, y, sample_weight)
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

    def _current_window(self) -> Window | None:
        history = self._history
        return history.window if history else self._new_window()

    def _new_window(self) -> Window | None:
        size = None if self.window is None else checked_count("window", self.window, 1)
        span = None if self.span is None else checked_setting("span", self.span, 0)
        return None if size is None and span is None else Window(size, span)

    def _first_history(self, X: object, y: object, sample_weight: object) -> History | None:
        window, data = self._new_window(), read_data(X, y, sample_weight, self.fit_intercept)
        if not data.rows:
            return None
        size = len(data.columns) + 2
        nothing = [Sums([[0] * size] * size, [1] * size, 1, 0)] * len(data.targets)
        return History(data, nothing, Tally(0), window, []).plus_data(data)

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
        """A copy gets a lock of its own, and a list of its own with just the window's rows."""
        state, history = dict(self.__dict__, _lock=None), self._history
        if history:
            window = history.window and history.window.compacted()
            state["_history"] = History(history, history.sums, history.tally, window, history.seen)
        return state

    def __setstate__(self, state: Saved) -> None:
        self.__dict__.update(state, _lock=RLock())


class History(Dataset):
    """What a stream remembers: the Sums for each y column, and the rounding seen in X.

    Nothing here changes, for each step makes a new History from the old. So a stream takes a step
    by one assignment, and an interruption or a reader sees all of it or none.
    """

    def __init__(
        self,
        like: Dataset,
        sums: list[Sums],
        tally: Tally,
        window: Window | None,
        seen: list[Rounding],
    ) -> None:
        super().__init__(like.x, like.y, like.has_intercept, tally)
        self.sums, self.window, self.seen = sums, window, seen
        self._info: ModelInfo | None = None

    def info(self) -> ModelInfo:
        """The fit of these rows, which is worked out when it is first asked for."""
        if self._info is None:
            try:
                fits = solve_or_refuse(self.sums, self)
            except ValueError as reason:
                rows, window = "the rows", self.window
                if window and window.span is not None:  # One wild x may have pushed out the rest.
                    rows += f" within {window.span} of the largest x, {window.largest},"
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
            columns = list(data.columns) + list(data.targets) + [data.weights or [1] * data.rows]
            return self.plus_rows(list(map(list, zip(*columns))))
        sums = [a + b for a, b in zip(self.sums, exact_sums(data))]
        seen = _merged(self.seen, data.roundings())
        return History(self, sums, self.tally.plus(data.tally), None, seen)

    def plus_rows(self, rows: list[StreamRow]) -> History:
        if self.window is None:
            sums, tally = self._with(self.sums, self.tally, rows, 1)
            return History(self, sums, tally, None, self._seen_after(rows[0]))
        window, entering, leaving = self.window.after(rows)
        sums, tally = self._with(self.sums, self.tally, entering, 1)
        sums, tally = self._with(sums, tally, leaving, -1)
        return History(self, sums, tally, window, [])

    def _with(
        self, sums: list[Sums], tally: Tally, rows: list[StreamRow], sign: int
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
        """Digits are slow to count, so most rows are only watched for a first rounded value."""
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
        return History(self, sums, self.tally.plus(other.tally), None, seen)

    def saved(self) -> Saved:
        return {
            "x": self.x.saved(),
            "y": self.y.saved(),
            "has_intercept": self.has_intercept,
            "sums": list(map(encode_sums, self.sums)),
            "tally": encode([self.tally.n, self.tally.weighted, self.tally.log_weights]),
            "roundings": [encode([r.digits, r.largest, r.exact, r.single]) for r in self.seen]
            or None,
            "window": self.window and self.window.saved(),
        }

    @staticmethod
    def restored(state: Saved) -> History:
        sums, tally = list(map(decode_sums, state["sums"])), Tally(*decode(state["tally"]))
        x, y = Shape.restored(state["x"]), Shape.restored(state["y"])
        like = Dataset(x, y, state["has_intercept"], tally)
        roundings = decode(state["roundings"]) or []
        seen = [Rounding(digits, float(largest), *flags) for digits, largest, *flags in roundings]
        history = History(like, sums, tally, None, seen)
        if not state["window"]:
            return history
        # The floats of another machine may have kept a row that is just outside the span here.
        window = Window.restored(state["window"])
        outside = [row for number, row in window.log if not window.holds(number, row)]
        sums, tally = history._with(sums, tally, outside, -1)
        return History(like, sums, tally, window.compacted(), seen)


def _plus_one_row(sums: Sums, row: StreamRow, sign: int) -> Sums:
    """sums.plus(Sums.of(the row), sign). It makes 10,000 adds over twice as fast."""
    values, scales = [1], [1]
    for value, scale in zip(row, sums.scales[1:] + [sums.weight_scale]):
        top, bottom = ratio(value)
        scales.append(lcm(scale, bottom) if scale % bottom else scale)
        values.append(top * (scales[-1] // bottom))
    weight, weight_scale, table = sign * values.pop(), scales.pop(), sums.table
    if scales != sums.scales or weight_scale != sums.weight_scale:
        table = sums.table_at(scales, weight_scale)
    table = [[uv + weight * u * v for uv, v in zip(line, values)] for line, u in zip(table, values)]
    return Sums(table, scales, weight_scale, sums.n + sign if weight else sums.n)


def in_order[Part](parts: Sequence[Part], given: Shape, wanted: Shape) -> list[Part]:
    """One part for each column, as the stream has them: by name if both have names."""
    given_names, wanted_names = given.names("x"), wanted.names("x")
    by_name = given.named and wanted.named
    if len(given_names) != len(wanted_names) or (by_name and set(given_names) != set(wanted_names)):
        have = shown(wanted.labels)
        raise ValueError(f"the columns are {shown(given.labels)}: the stream has {have}")
    return [parts[given_names.index(name)] for name in wanted_names] if by_name else list(parts)


def _merged(first: list[Rounding], second: list[Rounding]) -> list[Rounding]:
    return [a.merged(b) for a, b in zip(first, second)] if first else second


class Window:
    """Which rows a stream holds: those among the last size to arrive, and within span of largest.

    They are among log[start:stop]. Successive windows share that list, and each writes only past
    its own end. count is the number of arrivals, and no row came more than lag behind the largest.
    """

    def __init__(self, size: int | None, span: Number | None) -> None:
        self.size = size
        self.span = span if span is None or type(span) is int else float(span)  # As ages are.
        self.log: list[Entry] = []
        self.start = self.stop = self.count = 0
        self.largest: Number | None = None
        self.lag = 0.0

    def age(self, row: StreamRow) -> float:
        return 0 if self.largest is None else difference(self.largest, row[0])

    def holds(self, number: int, row: StreamRow) -> bool:
        is_recent = self.size is None or number > self.count - self.size
        return is_recent and (self.span is None or self.age(row) <= self.span)

    def entries(self, last: int | None = None) -> list[Entry]:
        start = self.start if last is None else max(self.start, self.stop - last)
        return [entry for entry in self.log[start : self.stop] if self.holds(*entry)]

    def after(self, rows: list[StreamRow]) -> tuple[Window, list[StreamRow], list[StreamRow]]:
        """The window once these rows have come, those of them that enter, and those that leave."""
        new = self._holding(self.log, self.start, self.stop)
        new.count += len(rows)
        for row in [] if self.span is None else rows:
            if new.largest is None or new.age(row) < 0:
                new.largest = row[0]
            elif new.holds(new.count, row):
                new.lag = max(new.lag, new.age(row))

        leaving = []
        for place in range(self.start, self.stop):
            number, row = self.log[place]
            if not new.holds(number, row):
                leaving += [row] if self.holds(number, row) else []
                new.start += 1 if place == new.start else 0
            elif not new.lag or new.age(row) + 2 * new.lag < 0.999 * self.span:  # type: ignore
                break  # No later row lags enough to be out. The margins allow for rounding.

        entering = [entry for entry in enumerate(rows, self.count + 1) if new.holds(*entry)]
        self.log[self.stop :] = entering  # This overwrites whatever an interrupted step left there.
        new.stop = len(self.log)
        if 5 * new.start > new.stop + 40:  # Let go of the rows that have left.
            new = new.compacted()
        return new, [row for _, row in entering], leaving

    def compacted(self) -> Window:
        log = self.entries()
        window = self._holding(log, 0, len(log))
        window.lag = 0 if self.span is None else _longest_lag([row[0] for _, row in log])
        return window

    def _holding(self, log: list[Entry], start: int, stop: int) -> Window:
        window = Window(self.size, self.span)
        window.log, window.start, window.stop = log, start, stop
        window.count, window.largest, window.lag = self.count, self.largest, self.lag
        return window

    def saved(self) -> Saved:
        return {
            "size": self.size,
            "span": encode(self.span),
            "largest": encode(self.largest),
            "count": encode(self.count),
            "rows": encode([[number] + row for number, row in self.entries()]),
        }

    @staticmethod
    def restored(saved: Saved) -> Window:
        window = Window(saved["size"] and int(saved["size"]), decode(saved["span"]))
        window.count, window.largest = decode(saved["count"]), decode(saved["largest"])
        window.log = [(values[0], values[1:]) for values in decode(saved["rows"])]
        window.stop = len(window.log)
        return window


def _longest_lag(times: Numbers) -> float:
    """How far any time is behind an earlier one."""
    lag, largest = 0.0, times[0] if times else 0
    for time in times:
        behind = difference(largest, time)
        lag, largest = max(lag, behind), time if behind < 0 else largest
    return lag

"""The rows that a stream holds, if it has a window or a span and so must forget old ones."""

from bisect import bisect
from heapq import heapify, heappop, heappush
from itertools import islice

from ..data.cells import Number, Saved, difference
from ..data.hexadecimal import decode, encode

type StreamRow = list[Number]  # A row's x values, then its y values, then its weight.
type StreamRows = list[StreamRow]
type Entry = tuple[int, StreamRow]  # A row's number in the order of arrival, from 1, and the row.
type EntriesByX = list[tuple[Number, Entry]]


class Horizon:
    """The rule for which rows a stream keeps.

    A row must be among the last `size` to arrive, and its first x within `span` of `largest`.
    count is the number of rows that have arrived, and largest is the largest first x among them.
    """

    def __init__(
        self, size: int | None, span: Number | None, count: int = 0, largest: Number | None = None
    ) -> None:
        self.size, self.count, self.largest = size, count, largest
        # The span is compared with difference(largest, x), which is an int or a float.
        self.span = span if span is None or type(span) is int else float(span)
        self.first_number = 1 if size is None else count - size + 1

    def is_too_old(self, x: Number) -> bool:
        if self.span is None or self.largest is None:
            return False
        return difference(self.largest, x) > self.span

    def keeps(self, number: int, row: StreamRow) -> bool:
        return number >= self.first_number and not self.is_too_old(row[0])

    def after(self, rows: StreamRows) -> tuple[Horizon, StreamRows]:
        """The horizon once these rows have come, and the rows that were too old as they came."""
        horizon, too_old = self, []
        for row in rows:
            if horizon.is_too_old(row[0]):
                too_old.append(row)
            largest = horizon.largest
            if self.span is not None and (largest is None or row[0] > largest):
                largest = row[0]
            horizon = Horizon(self.size, self.span, horizon.count + 1, largest)
        return horizon, too_old


class Window:
    """The rows that a horizon keeps. Adding rows makes a new Window, and the old one stays valid.

    log[:stop] lists rows in their order of arrival. held counts those that are still kept; the rest
    await compaction. Successive windows share the log, and each writes only past its own stop.

    heap has the same rows with the smallest x first, so that a span can drop them in that order.
    after() takes the heap from the old window, so an interruption cannot leave it a damaged heap.
    """

    def __init__(
        self,
        horizon: Horizon,
        log: list[Entry],
        held: int | None = None,
        heap: EntriesByX | None = None,
    ) -> None:
        self.horizon, self.log, self.stop, self.heap = horizon, log, len(log), heap
        self.held = len(log) if held is None else held

    def entries(self, last: int | None = None) -> list[Entry]:
        """The rows that are kept, or only the last so many of them, in their order of arrival."""
        newest_first = (self.log[place] for place in reversed(range(self.stop)))
        kept = (entry for entry in newest_first if self.horizon.keeps(*entry))
        return list(islice(kept, last))[::-1]

    def after(self, rows: StreamRows) -> tuple[Window, StreamRows, StreamRows, StreamRows]:
        """The window after these rows, and the rows that enter, leave, or came too old to enter."""
        old = self.horizon
        horizon, too_old = old.after(rows)
        entering = [entry for entry in enumerate(rows, old.count + 1) if horizon.keeps(*entry)]
        start = bisect(self.log, (old.first_number,), hi=self.stop)
        stop = bisect(self.log, (horizon.first_number,), hi=self.stop)
        expired = dict(self.log[start:stop])  # By number, since a row may expire in both ways.
        heap = None
        if horizon.span is not None:
            heap = self._take_heap()
            while heap and horizon.is_too_old(heap[0][0]):
                _, (number, row) = heappop(heap)
                expired[number] = row
            for number, row in entering:
                heappush(heap, (row[0], (number, row)))
        leaving = [row for number, row in expired.items() if old.keeps(number, row)]

        self.log[self.stop :] = entering  # This overwrites whatever an interrupted step left there.
        window = Window(horizon, self.log, self.held + len(entering) - len(leaving), heap)
        if window.stop > 1.5 * window.held + 16:
            window = window.compacted()
        return window, [row for _, row in entering], leaving, too_old

    def _take_heap(self) -> EntriesByX:
        heap, self.heap = self.heap, None
        if heap is None:
            heap = [(row[0], (number, row)) for number, row in self.entries()]
            heapify(heap)
        return heap

    def compacted(self) -> Window:
        """The same window with a log of its own, without the rows that have left."""
        return Window(self.horizon, self.entries())

    def saved(self) -> Saved:
        return {
            "size": self.horizon.size,
            "span": encode(self.horizon.span),
            "largest": encode(self.horizon.largest),
            "count": encode(self.horizon.count),
            "rows": encode([[number] + row for number, row in self.entries()]),
        }

    @staticmethod
    def restored(saved: Saved) -> Window:
        size, span = saved["size"] and int(saved["size"]), decode(saved["span"])
        horizon = Horizon(size, span, decode(saved["count"]), decode(saved["largest"]))
        return Window(horizon, [(values[0], values[1:]) for values in decode(saved["rows"])])

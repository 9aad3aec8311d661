"""What the checks on a whole column need to know of it, gathered as its numbers go by."""

from __future__ import annotations

from itertools import islice
from math import inf
from typing import Any, NamedTuple

from ..data.source import has_gaps

EDGE = 6  # Numbers kept from each end of a column, which is where totals stand.
MANY = 6  # Numbers other than zero are counted only until there are this many.


class Extent(NamedTuple):
    size: int = 0
    nonzero: int = 0
    total: float = 0.0
    low: float = inf
    high: float = -inf

    def plus(self, values: list[float]) -> Extent:
        if not values:
            return self
        return Extent(
            size=self.size + len(values),
            nonzero=self.nonzero + len(list(islice(filter(None, values), MANY))),
            total=sum(values, self.total),
            low=min(self.low, min(values)),
            high=max(self.high, max(values)),
        )


class ColumnTally:
    """The first and last few numbers of a column, by line, and a summary of those between."""

    def __init__(self) -> None:
        self.edges: dict[int, float] = {}
        self.middle = Extent()

    def add(self, lines: list[int], values: list[Any]) -> None:
        if has_gaps(values):
            lines = [line for line, value in zip(lines, values) if value is not None]
            values = [value for value in values if value is not None]
        lines, values = [*self.edges, *lines], [*self.edges.values(), *values]
        self.middle = self.middle.plus(values[EDGE:-EDGE])
        self.edges = dict(zip(lines[:EDGE] + lines[-EDGE:], values[:EDGE] + values[-EDGE:]))

    def whole(self) -> Extent:
        return self.middle.plus(list(self.edges.values()))

    def above(self, line: int) -> Extent:
        return self.middle.plus([value for at, value in self.edges.items() if at < line])

    def below(self, line: int) -> Extent:
        return self.middle.plus([value for at, value in self.edges.items() if at > line])

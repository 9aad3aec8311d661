"""The rows that a formula fits: those with the response, every predictor and a weight."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import compress
from typing import Any

from ..data.cells import as_list
from ..data.columns import Product
from ..data.inputs import Data, Layout, check_rows
from ..data.source import Chunk, Source
from .design import Design
from .in_memory import InMemory
from .parser import Variable

_WEIGHTS = "(weights)"  # As R names a column of weights that came as a list.


class Rows:
    """y, if given, stands in for the response's column. weights is a column's name, or a list."""

    def __init__(self, design: Design, source: Source, y: Any, weights: Any) -> None:
        self.design, self.source, self.response = design, source, design.variables[0]
        self.y_layout = Layout([self.response.label], flat=True)
        self.weights = weights if weights is None or isinstance(weights, str) else _WEIGHTS
        given = {} if y is None else {self.response.column: as_list(y, "y")}
        if self.weights == _WEIGHTS:
            given[_WEIGHTS] = as_list(weights, "weights")
        self.given = next(InMemory(given).chunks(dict.fromkeys(given, "")))[1] if given else {}
        self.wanted = {self.response.column: "labels" * (self.response.function == "factor")}
        self.wanted |= {self.weights: ""} if self.weights else {}
        self.wanted = {k: v for k, v in self.wanted.items() if k not in given} | design.wanted()
        self.dropped = 0

    def chunks(self) -> Iterator[Chunk]:
        read = kept = 0
        for positions, columns in self.source.chunks(self.wanted):
            start, read = read, read + len(positions)
            for name, column in self.given.items():
                check_rows(min(len(column), read), name, read, "data")
                columns[name] = column[start:read]
            chunk = _complete((positions, columns))
            kept += len(chunk[0])
            if chunk[0]:
                yield chunk
        for name, column in self.given.items():
            check_rows(len(column), name, read, "data")
        if not kept:
            remedy = "look for an empty column" if read else "add some"
            raise ValueError(
                f"{self.source.title} has no complete rows of {', '.join(self.wanted)}: {remedy}"
            )
        self.dropped = read - kept

    def data(self, chunk: Chunk, labels: bool = False) -> Data:
        """With labels, the response may be text."""
        design, source, response = self.design, self.source, self.response
        y: Any = chunk[1][response.column]
        if response.function == "factor" and not labels:
            raise ValueError(
                f"the response {response.label} is not a number: use logistic regression"
            )
        if not (labels and response.function in ("", "factor")):
            y = design.values(response, chunk, source)
            y = Product([(y, response.power)]) if response.power > 1 else y
        weights = design.values(Variable(self.weights), chunk, source) if self.weights else None
        if self.weights and weights and (least := min(weights)) < 0:
            position = chunk[0][weights.index(least)]
            raise source.fault(position, self.weights, least, "use a weight of 0 or more")
        return Data(
            design.columns(chunk, source), Layout(design.names()), [y], self.y_layout, weights
        )


def as_source(data: Any) -> Source:
    return data if isinstance(data, Source) else InMemory(data)


def joined(chunks: Iterator[Chunk], names: Any = ()) -> Chunk:
    positions: list[int] = []
    columns: dict[str, list[Any]] = {name: [] for name in names}
    for more, parts in chunks:
        positions += more
        for name, part in parts.items():
            columns.setdefault(name, []).extend(part)
    return positions, columns


def _complete(chunk: Chunk) -> Chunk:
    positions, columns = chunk
    gappy = [column for column in columns.values() if None in column]
    if not gappy:
        return chunk
    keep = [None not in cells for cells in zip(*gappy)]
    return list(compress(positions, keep)), {k: list(compress(v, keep)) for k, v in columns.items()}

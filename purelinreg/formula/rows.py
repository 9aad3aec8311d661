"""The rows that a formula fits: those with the response, every predictor and a weight."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from typing import Any, NamedTuple

from ..data.cells import shown
from ..data.containers import as_list, check_rows
from ..data.expression import Expression
from ..data.source import Chunk, Source, Wanted, has_gaps
from .design import Design
from .expression_parser import parse_weights
from .in_memory import InMemory
from .monomials import as_monomial
from .parser import Formula
from .values import Evaluator

_LISTED_WEIGHTS = "(weights)"  # As R names a column of weights that came as a list.


class KeptRows(NamedTuple):
    chunk: Chunk  # Its positions are row numbers, or lines in a file.
    indices: Sequence[int]  # Each row's place among the rows given, counting from 0.


class Rows:
    """y, if given, stands in for the response's column. weights is text such as "1/x", or a list.

    texts is a fitted design's. Once the rows have been read to the end, given and dropped count
    them, and gaps says how many values each column with a gap was missing.
    """

    def __init__(
        self,
        formula: Formula,
        source: Source,
        y: Any = None,
        weights: Any = None,
        texts: Iterable[str] = (),
    ) -> None:
        self.formula, self.source = formula, source
        self.given = self.dropped = 0
        self.gaps: dict[str, int] = {}

        listed = {}
        names = formula.response.column_names()
        if y is not None:
            if len(names) > 1:
                raise ValueError(f"y cannot stand for all of {shown(names)}: put them in the data")
            listed[names[0]] = as_list(y, "y")
        self.weights: Expression | None = None
        if isinstance(weights, str):
            self.weights = parse_weights(weights, source)
        elif weights is not None:
            self.weights = Expression("column", text=_LISTED_WEIGHTS)
            listed[_LISTED_WEIGHTS] = as_list(weights, "weights")

        wanted = dict.fromkeys(names, "labels" if formula.response.operator == "factor" else "")
        if self.weights is not None:
            wanted |= dict.fromkeys(self.weights.column_names(), "")
        self._listed = {
            name: _whole_column(InMemory({name: values}), name, wanted.pop(name))
            for name, values in listed.items()
        }
        self.wanted = wanted | formula.wanted(texts)

    def chunks(self) -> Iterator[Chunk]:
        """The complete rows, some at a time, so that a file need not be held."""
        return (kept.chunk for kept in self._kept_in_parts())

    def kept(self) -> KeptRows:
        """All the complete rows at once."""
        parts = list(self._kept_in_parts())
        if len(parts) == 1:
            return parts[0]
        indices = [index for part in parts for index in part.indices]
        return KeptRows(joined_chunks(part.chunk for part in parts), indices)

    def response_values(self, design: Design, chunk: Chunk) -> Any:
        """The left side as numbers: a list, or a Product."""
        response = self.formula.response
        if response.operator == "factor":
            raise ValueError(
                f"the response {response.label} is not a number: use logistic regression"
            )
        return Evaluator(chunk, self.source, design.origins).column([as_monomial(response)])

    def response_labels(self, design: Design, chunk: Chunk) -> list[Any]:
        """The left side for logistic regression, where it may be text."""
        response, evaluator = self.formula.response, Evaluator(chunk, self.source, design.origins)
        if response.operator in ("column", "factor"):
            (name,) = response.column_names()
            return evaluator.cells[name]
        return evaluator.numbers(response)

    def weight_values(self, design: Design, chunk: Chunk) -> list[Any] | None:
        if self.weights is None:
            return None
        return weights_in(self.weights, Evaluator(chunk, self.source, design.origins))

    def extra_column(self, column: Any, kept: KeptRows, title: str = "cluster") -> list[Any]:
        """Labels for the kept rows, from a column's name or a list with one for each row given."""
        if isinstance(column, str):
            name, source = column, self.source
        else:
            name, source = title, InMemory({title: as_list(column, title)})
        cells = _whole_column(source, name, "labels")
        check_rows(len(cells), name, self.given, "data")
        labels = [cells[index] for index in kept.indices]
        positions, _ = kept.chunk
        _refuse_gaps((positions, {name: labels}), self.source)
        return labels

    def _kept_in_parts(self) -> Iterator[KeptRows]:
        read = kept = 0
        gaps: Counter[str] = Counter()
        for positions, columns in self.source.chunks(self.wanted):
            start, read = read, read + len(positions)
            for name, column in self._listed.items():
                check_rows(min(len(column), read), name, read, "data")
                columns[name] = column[start:read]
            indices: Sequence[int] = range(start, read)
            incomplete = {name: column for name, column in columns.items() if has_gaps(column)}
            if incomplete:
                gaps.update({name: column.count(None) for name, column in incomplete.items()})
                keep = [None not in cells for cells in zip(*incomplete.values())]
                positions, indices = list(compress(positions, keep)), list(compress(indices, keep))
                columns = {name: list(compress(column, keep)) for name, column in columns.items()}
            kept += len(positions)
            if positions:
                yield KeptRows((positions, columns), indices)
        for name, column in self._listed.items():
            check_rows(len(column), name, read, "data")
        if not read:
            raise ValueError(f"{self.source.title} has no complete rows: add some")
        if not kept:
            emptiest = max(gaps, key=lambda name: gaps[name])
            raise ValueError(
                f"{self.source.title} has no complete rows: column {shown(emptiest)} is missing "
                f"in {gaps[emptiest]:,} of {read:,}, so fill it in or leave it out"
            )
        self.given, self.dropped, self.gaps = read, read - kept, dict(gaps)


def weights_in(expression: Expression, evaluator: Evaluator) -> list[Any]:
    weights = evaluator.numbers(expression)
    least = min(weights, default=0)
    if least < 0:
        raise evaluator.fault(expression, weights.index(least), "use a weight of 0 or more")
    return weights


def as_source(data: Any) -> Source:
    return data if isinstance(data, Source) else InMemory(data)


def rows_to_predict(source: Source, wanted: Wanted) -> Chunk:
    """Every row. A missing value is an error, since leaving a row out would shift the answers."""
    chunk = joined_chunks(source.chunks(wanted), wanted)
    _refuse_gaps(chunk, source)
    return chunk


def joined_chunks(chunks: Iterable[Chunk], names: Iterable[str] = ()) -> Chunk:
    """The names get a column even if there are no chunks."""
    positions: list[int] = []
    columns: dict[str, list[Any]] = {name: [] for name in names}
    for more, parts in chunks:
        positions += more
        for name, part in parts.items():
            columns.setdefault(name, []).extend(part)
    return positions, columns


def _whole_column(source: Source, name: str, way: str) -> list[Any]:
    return [cell for _, columns in source.chunks({name: way}) for cell in columns[name]]


def _refuse_gaps(chunk: Chunk, source: Source) -> None:
    positions, columns = chunk
    for name, column in columns.items():
        if has_gaps(column):
            remedy = "fill it in or leave the row out"
            raise source.fault(positions[column.index(None)], name, None, remedy)

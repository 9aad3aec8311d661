"""The rows that a formula fits: those in the subset that have every value it needs."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from ..data.cells import shown, sorted_labels
from ..data.expression import Expression
from ..data.inputs import Cells, as_list, check_rows, declared_levels
from ..data.notes import Note
from ..files.source import Chunk, Source, Wanted, has_gaps
from ..models.design import refuse_two_way_clusters
from .evaluate import (
    Evaluator,
    RowValues,
    are_dates,
    compared_text,
    part_of_chunk,
    texts_sought,
)
from .in_memory import InMemory
from .parse import Formula, columns_wanted, parse_subset, parse_weights
from .times import EPOCH_DAY, Calendar, Clocks, compared_clocks, quoted_times

MOST_CELLS_HELD = 100_000
_LISTED_WEIGHTS = "(weights)"  # As R names a column of weights that came as a list.


class KeptRows(NamedTuple):
    chunk: Chunk  # Its positions are row numbers, or lines in a file.
    indices: Sequence[int]  # Each row's place among the rows given, counting from 0.

    def only(self, rows: Sequence[int]) -> KeptRows:
        return KeptRows(part_of_chunk(self.chunk, rows), [self.indices[row] for row in rows])


class Group(NamedTuple):
    """The rows with one level of the column named by. in_no_group counts rows with no level."""

    by: str
    level: object
    text: str  # The level, as a condition would spell it.
    rows: KeptRows
    in_no_group: int


class EarlierFit(NamedTuple):
    """The columns that a fit read as text and as numbers, and the clocks of its times."""

    texts: list[str]
    numbers: list[str]
    clocks: Clocks


class Rows:
    """The rows of a source that are in the subset and have every value that the formula needs.

    y, if given, stands in for the response's column. weights is text such as "1/x", or a list.
    Given an earlier fit, the columns are read as they were then. The rows for a new fit are held
    in memory unless the file is long. by is a column to group by.

    Each pass counts the rows: given counts them all, outside those for which the subset is FALSE,
    and dropped those that lack a value. gaps counts the dropped rows by the column that they lack.
    """

    def __init__(
        self,
        formula: Formula,
        source: Source,
        y: object = None,
        weights: object = None,
        subset: str | None = None,
        earlier: EarlierFit | None = None,
        by: str | None = None,
    ) -> None:
        self.formula, self.source, self.subset_text = formula, source, subset
        self.weights_text = weights if isinstance(weights, str) else None
        self.given = self.outside = self.dropped = 0
        self.gaps: Counter[str] = Counter()
        self.earlier = earlier

        self._order_of_y = None if y is None else declared_levels(y)
        listed = {}
        if y is not None:
            names = formula.response.column_names()
            if len(names) > 1:
                raise ValueError(f"y cannot stand for all of {shown(names)}: put them in the data")
            listed[names[0]] = as_list(y, "y")
        self.weights: Expression | None = None
        if isinstance(weights, str):
            self.weights = parse_weights(weights, source)
        elif weights is not None:
            self.weights = Expression("column", text=_LISTED_WEIGHTS)
            listed[_LISTED_WEIGHTS] = as_list(weights, "weights")
        self._subset = None if subset is None else parse_subset(subset, source)

        needed = [formula.response, self.weights, *formula.predictors, self._subset]
        self._needed = [expression for expression in needed if expression]
        self.wanted = columns_wanted(self._needed)
        if earlier:
            self.wanted = {name: self._way_in(earlier, name) for name in self.wanted}
        self._listed = {
            name: _whole_column(InMemory({name: values}), name, self.wanted.pop(name))
            for name, values in listed.items()
        }
        # Each (column, text) in a comparison that no row has matched yet, with texts seen instead.
        self._unmet: dict[tuple[str, str], list[str]] = {
            sought: [] for expression in self._needed for sought in texts_sought(expression)
        }
        if by is not None:
            self.wanted.setdefault(by, "spelt")
        self.calendar = self._calendar()
        self.held = self._all_rows_if_few() if not earlier and by is None else None

    def _way_in(self, earlier: EarlierFit, name: str) -> str:
        """How to read a column as the fit did. As labels, 00501 and 20260130 stay numbers."""
        if name in earlier.texts:
            return "text"
        looks_like_dates = name in earlier.numbers and self.source.kinds({name: ""})[name] == "date"
        return "labels" if self.wanted[name] or looks_like_dates else ""

    def _calendar(self) -> Calendar:
        """A calendar for choosing rows. It counts from 1970, as first days are not yet known."""
        source, kinds = self.source, self.source.kinds(self.wanted)
        dated = [name for name, kind in kinds.items() if kind == "date"]
        units = {name: count for name in kinds if (count := source.units_per_day(name))}
        # After a fit, the formula's own times are read as its coding says.
        conditions = filter(None, [self._subset]) if self.earlier else self._needed
        quoted = [pair for each in conditions for pair in quoted_times(each, set(dated))]
        clocks = (
            self.earlier.clocks if self.earlier else compared_clocks(quoted, source, self.wanted)
        )
        return Calendar(dict.fromkeys(dated, EPOCH_DAY), units, clocks)

    def _all_rows_if_few(self) -> KeptRows | None:
        parts, cells = [], 0
        for part in self._complete(self._in_subset()):
            if cells > MOST_CELLS_HELD:
                return None
            parts.append(part)
            cells += len(part.indices) * len(self.wanted)
        return _joined_rows(parts)

    def chunks(self) -> Iterator[Chunk]:
        """The rows, some at a time, so that a file need not be held."""
        parts = [self.held] if self.held else self._complete(self._in_subset())
        return (part.chunk for part in parts)

    def kept(self) -> KeptRows:
        """All the rows at once."""
        return self.held or _joined_rows(list(self._complete(self._in_subset())))

    def groups(self, by: str) -> Iterator[Group]:
        """A group for each level of the column, in the order of the levels."""
        everything = _joined_rows(list(self._in_subset()))
        _, columns = everything.chunk
        text_of = {cell: compared_text(cell) for cell in set(columns[by]) if cell is not None}
        if not text_of:
            raise ValueError(f"column {shown(by)} is missing in every row: group by another")
        rows_of: dict[str | None, list[int]] = {}
        for row, cell in enumerate(columns[by]):
            rows_of.setdefault(text_of.get(cell), []).append(row)
        in_no_group = len(rows_of.pop(None, []))
        for level in sorted_labels(text_of, self.source.declared.get(by, ())):
            if rows := rows_of.pop(text_of[level], None):  # None if it respells an earlier level.
                yield Group(by, level, text_of[level], everything.only(rows), in_no_group)

    def declared_classes(self) -> Cells:
        """The categories of the response, in order, if it is a categorical column."""
        response = self.formula.response
        if response.operator not in ("column", "factor"):
            return []
        if self._order_of_y is not None:
            return self._order_of_y
        return self.source.declared.get(response.column_names()[0], [])

    def clusters(self, cluster: object, kept: KeptRows) -> list[object]:
        """Labels for the kept rows, from a column's name or a list with one for each row given."""
        if isinstance(cluster, str):
            if cluster not in self.source.names:  # At the shell, two names come as "a,b".
                refuse_two_way_clusters(cluster.split(","), self.source.names)
            name, source = cluster, self.source
        else:
            refuse_two_way_clusters(cluster, self.source.names)
            name, source = "cluster", InMemory({"cluster": as_list(cluster, "cluster")})
        cells = _whole_column(source, name, "labels")
        check_rows(len(cells), name, self.given, "data")
        labels = [cells[index] for index in kept.indices]
        positions, _ = kept.chunk
        _refuse_gaps((positions, {name: labels}), self.source)
        return labels

    def notes(self) -> list[Note]:
        """What a summary says of these rows, once they have been read to the end."""
        notes = [
            text if isinstance(text, Note) else Note(text, "file")
            for text in self.source.notes(list(self.wanted))
        ]
        if self.subset_text is not None:
            outside = _row_count(self.outside)
            text = f"Left out: {outside} outside the subset {self.subset_text}."
            notes.append(Note(text, "outside subset"))
        notes += [Note(f"Check the subset: {self._unmet_text(*sought)}.") for sought in self._unmet]
        places = []
        for name in self.gaps:
            markers = self.source.markers(name) if name in self.wanted else []
            listed = ", ".join(marker or "empty" for marker in markers)
            places.append(f"{name} ({listed})" if markers else name)
        if self.dropped:
            dropped = _row_count(self.dropped)
            text = f"Left out: {dropped} with missing values, in {', '.join(places)}."
            notes.append(Note(text, "missing"))
        return notes

    def _in_subset(self) -> Iterator[KeptRows]:
        """The rows in the subset, and those where it is NA, which R counts as incomplete."""
        read = chosen = 0
        is_ever_true = self._subset is None
        for positions, columns in self.source.chunks(self.wanted):
            start, read = read, read + len(positions)
            for name, column in self._listed.items():
                check_rows(min(len(column), read), name, read, "data")
                columns[name] = column[start:read]
            part = KeptRows((positions, columns), range(start, read))
            self._look_for_texts(part.chunk)
            if self._subset:
                truths = Evaluator(part.chunk, self.source, self.calendar).truths(self._subset)
                is_ever_true = is_ever_true or any(truths)
                part = part.only([row for row, truth in enumerate(truths) if truth is not False])
            chosen += len(part.indices)
            if part.indices:
                yield part
        for name, column in self._listed.items():
            check_rows(len(column), name, read, "data")
        if not read:
            raise ValueError(f"{self.source.title} has no complete rows: add some")
        if not self.earlier:
            self._refuse_unmet_texts()
        if not is_ever_true:
            reasons = [self._unmet_text(*sought) for sought in self._unmet] or ["widen it"]
            problem = f"no row of {self.source.title} is in the subset {shown(self.subset_text)}"
            raise ValueError(f"{problem}: {reasons[0]}")
        self.given, self.outside = read, read - chosen

    def _complete(self, parts: Iterable[KeptRows]) -> Iterator[KeptRows]:
        read = dropped = 0
        gaps: Counter[str] = Counter()
        for part in parts:
            _, columns = part.chunk
            count = len(part.indices)
            if any(map(has_gaps, columns.values())):
                evaluator = Evaluator(part.chunk, self.source, self.calendar)
                missing = set().union(*map(evaluator.missing_rows, self._needed))
                for name, column in columns.items():
                    gaps.update(name for row in missing if column[row] is None)
                part = part.only([row for row in range(count) if row not in missing])
                dropped += len(missing)
            read += count
            if part.indices:
                yield part
        if dropped == read:
            ((emptiest, count),) = gaps.most_common(1)
            raise ValueError(
                f"{self.source.title} has no complete rows: column {shown(emptiest)} is missing "
                f"in {count:,} of {read:,}, so leave it out of the formula"
            )
        self.dropped, self.gaps = dropped, gaps

    def _look_for_texts(self, chunk: Chunk) -> None:
        _, columns = chunk
        for name, text in list(self._unmet):
            cells = set(columns[name]) - {None}
            found = set(map(compared_text, cells))
            if text in found or (cells and are_dates(cells)):
                del self._unmet[name, text]
            else:
                self._unmet[name, text] = sorted(found.union(self._unmet[name, text]))[:100]

    def _refuse_unmet_texts(self) -> None:
        """Refuse quoted text in the formula that no row has. In a subset it only gets a note."""
        for variable in (self.formula.response, *self.formula.predictors):
            for sought in texts_sought(variable):
                if sought in self._unmet:
                    raise ValueError(f"in {shown(variable.label)}, {self._unmet_text(*sought)}")

    def _unmet_text(self, name: str, text: str) -> str:
        others = self._unmet[name, text]
        close = get_close_matches(text, others, 1)
        hint = f"the nearest is {shown(close[0])}" if close else f"it has {shown(others)}"
        return f"no row has {shown(text)} in column {shown(name)}; {hint}"


class GroupRows(Rows):
    """One group's rows, as the subset by == level would give, without reading the data again."""

    def __init__(self, whole: Rows, group: Group) -> None:
        vars(self).update(vars(whole))  # The formula, source, weights and calendar are shared.
        column = Expression("column", text=group.by)
        level = Expression("text", text=group.text)
        condition = Expression("==", (column, level)).label
        self.subset_text = f"{condition} & ({whole.subset_text})" if whole._subset else condition
        self.outside = whole.given - len(group.rows.indices) - group.in_no_group
        self.held = _joined_rows(list(self._complete([group.rows])))
        if group.in_no_group:
            self.dropped += group.in_no_group
            self.gaps[group.by] += group.in_no_group


def _joined_rows(parts: list[KeptRows]) -> KeptRows:
    if len(parts) == 1:
        return parts[0]
    indices = [index for part in parts for index in part.indices]
    return KeptRows(joined_chunks(part.chunk for part in parts), indices)


def weights_in(expression: Expression, evaluator: Evaluator) -> RowValues:
    weights = evaluator.numbers(expression)
    least = min(weights, default=0)
    if least < 0:
        raise evaluator.fault(expression, weights.index(least), "use a weight of 0 or more")
    return weights


def rows_to_predict(source: Source, wanted: Wanted) -> Chunk:
    """Every row. A missing value is an error, since leaving a row out would shift the answers."""
    chunk = joined_chunks(source.chunks(wanted), wanted)
    _refuse_gaps(chunk, source)
    return chunk


def joined_chunks(chunks: Iterable[Chunk], names: Iterable[str] = ()) -> Chunk:
    """Join chunks into one. Each of names gets a column even if there are no chunks."""
    positions: list[int] = []
    columns: dict[str, list[object]] = {name: [] for name in names}
    for more, parts in chunks:
        positions += more
        for name, part in parts.items():
            columns.setdefault(name, []).extend(part)
    return positions, columns


def _whole_column(source: Source, name: str, way: str) -> list[object]:
    return [cell for _, columns in source.chunks({name: way}) for cell in columns[name]]


def _refuse_gaps(chunk: Chunk, source: Source) -> None:
    positions, columns = chunk
    for name, column in columns.items():
        if has_gaps(column):
            remedy = "fill it in or leave the row out"
            raise source.fault(positions[column.index(None)], name, None, remedy)


def _row_count(count: int) -> str:
    return "1 row" if count == 1 else f"{count:,} rows"

"""Designs: how rows become the columns that are fitted, and what the terms are called."""

lazy from collections.abc import Sequence
lazy from datetime import date, tzinfo
lazy from typing import Any

from ..data.cells import Number, Numbers, Saved, is_mapping, shown
from ..data.columns import Column, Powers
from ..data.dataset import Data, read_data
from ..data.inputs import (
    Cells,
    Shape,
    as_table,
    check_rows,
    check_same_order,
    column_keys,
    is_sequence,
    read_labels,
    read_new_rows,
    read_weights,
)
from ..data.notes import Note
from .family import Family
lazy from ..data.expression import Expression


class ModelTerm:
    """A term, such as a factor, that anova tests as a whole. columns indexes its slopes."""

    def __init__(self, name: str, columns: list[int]) -> None:
        self.name, self.columns = name, columns


class Predictor:
    """A column of the user's X: a factor if it has levels, or dates as days from its day_zero.

    is_zoned says that its times had a zone, so that the days are in UTC, and clock is that zone.
    range is its least and greatest value in the rows that counted, in days for dates. Either is
    None if it is not known.
    """

    def __init__(
        self,
        name: str,
        levels: list[str] | None = None,
        day_zero: date | None = None,
        is_zoned: bool = False,
        range: tuple[Number, Number] | None = None,
        clock: tzinfo | None = None,
    ) -> None:
        self.name, self.levels, self.day_zero, self.is_zoned = name, levels, day_zero, is_zoned
        self.range, self.clock = range, clock


class NewRows:
    """The model's columns for rows to predict. single says that X was one flat row: [1, 2]."""

    def __init__(self, columns: Sequence[Column], count: int, single: bool) -> None:
        self.columns, self.count, self.single = columns, count, single


class Observed:
    """Rows of X with their y, read and transformed in the same way as for the fit.

    data holds the model's columns, and responses holds each y before any link. values holds each
    predictor's numbers or levels. clusters has a label for each row, if they were asked for.
    """

    def __init__(
        self,
        data: Data,
        responses: Sequence[Column],
        values: Sequence[Any],
        clusters: Cells | None,
        kept: RowNumbers,
    ) -> None:
        self.data, self.responses, self.values = data, responses, values
        self.clusters, self.kept = clusters, kept


class RowNumbers:
    """Which of the given rows were kept. indices counts them from 0, and given counts them all.

    unit and positions are for messages, which speak of "row 0", or of "line 2" in a file. outside
    counts the rows that a subset left out.
    """

    def __init__(
        self,
        given: int,
        indices: Sequence[int],
        unit: str,
        positions: Sequence[int],
        outside: int = 0,
    ) -> None:
        self.given, self.indices, self.unit, self.positions = given, indices, unit, positions
        self.outside = outside


class Design:
    """The plain design, whose columns are those of X. Curves and formulas have their own.

    x and y hold the labels and the layout of the X and y that were fitted.
    """

    holds_response = False  # Whether X holds y too, as it does for a formula.
    columns_are_x = True
    weights_text: str | None = None  # The fit's weights, if given as an expression in X's columns.
    growth_pattern = "{a} exp({b} {x})"  # How to write the equation, if it is linear in log(y).

    def __init__(self, x: Shape, y: Shape) -> None:
        self.x, self.y = x, y

    def saved(self) -> Saved:
        return {"x": self.x.saved(), "y": self.y.saved()}

    @staticmethod
    def restored(x: Shape, y: Shape, state: Saved) -> Design:
        return Design(x, y)

    def notes(self) -> list[Note]:
        """What a reader must know to interpret the coefficients."""
        return []

    def predictors(self) -> list[Predictor]:
        return [Predictor(name) for name in self.x.names("x")]

    def column_names(self) -> list[str]:
        """What each slope multiplies."""
        return self.x.names("x")

    def model_terms(self) -> list[ModelTerm]:
        return [ModelTerm(name, [j]) for j, name in enumerate(self.column_names())]

    def monomials(self) -> list[Powers]:
        """Each column as a constant and a product of powers: 2·x³ is (2, {"x": 3})."""
        return [(1, {name: 1}) for name in self.column_names()]

    def definitions(self) -> dict[str, Expression]:
        """What each label in monomials() stands for, unless it is a predictor or a dummy."""
        return {}

    def columns_from(self, values: Sequence[Any]) -> Sequence[Column]:
        """The model's columns, from a list of numbers (days, for dates) or levels per predictor."""
        return values

    def weights_from(self, values: Sequence[Any]) -> Numbers | None:
        """The weights at these values of the predictors, if they alone determine the weights."""
        return None

    def terms_within(self, other: Design) -> set[str]:
        """This model's terms that lie in the other's column space, judged by the formulas."""
        return set()

    def new_rows(self, X: object) -> NewRows:
        values, single = read_new_rows(X, self.x)
        return NewRows(self.columns_from(values), len(values[0]), single)

    def weighted_new_rows(self, X: object, sample_weight: object) -> tuple[NewRows, Numbers | None]:
        """The rows to predict, and their weights or None. A single weight applies to every row."""
        new = self.new_rows(X)
        if sample_weight is None:
            return new, None
        check_same_order({"X": X, "sample_weight": sample_weight})
        weights = sample_weight if is_sequence(sample_weight) else [sample_weight] * new.count
        return new, read_weights(weights, new.count, "X")

    def observed(
        self,
        X: Any,
        y: object,
        weights: object,
        cluster: object,
        family: Family,
        has_intercept: bool,
    ) -> Observed:
        """Read rows as the fit did. cluster names a column of X, or has a label for each row."""
        check_same_order({"X": X, "y": y, "cluster": cluster})
        if hasattr(X, "columns") or is_mapping(X):
            refuse_two_way_clusters(cluster, column_keys(X))
        if isinstance(cluster, str):
            X = as_table(X, "X")
            if type(X) is list or cluster not in column_keys(X):
                raise ValueError(f"X has no column {cluster!r}: give a label for each row instead")
            cluster = X[cluster]
        outputs = len(self.y.labels)
        like_y = self.y if outputs > 1 else None
        raw = read_data(X, y, weights, has_intercept, self.x, like_y, family.takes_labels)
        raw = family.with_numeric_y(raw)
        if len(raw.targets) != outputs:
            raise ValueError(f"y has {len(raw.targets)} columns: the model was fitted to {outputs}")
        data, clusters = self.data_from(raw, family), None
        if cluster is not None:
            (clusters,), _ = read_labels(cluster, "cluster")
            check_rows(len(clusters), "cluster", raw.rows, "X")
        every_row = RowNumbers(raw.rows, range(raw.rows), "row", range(raw.rows))
        return Observed(data, raw.targets, raw.columns, clusters, every_row)

    def data_from(self, raw: Data, family: Family) -> Data:
        """The columns that are fitted, from the X and y that were given."""
        names = Shape(self.column_names(), has_float32=raw.x.has_float32)
        return raw.transformed(self.columns_from(raw.columns), family.linked(raw.targets), names)


def refuse_two_way_clusters(cluster: object, columns: list[Any]) -> None:
    """Refuse a list of several column names, which would be mistaken for a label for each row."""
    if not isinstance(cluster, (list, tuple)) or not 1 < len(cluster) <= len(columns):
        return
    names = {name for name in cluster if isinstance(name, str) and name in columns}
    if len(names) == len(cluster):
        raise ValueError(
            f"cluster is {shown(cluster)}, but two-way clusters are out of scope: name one column"
        )

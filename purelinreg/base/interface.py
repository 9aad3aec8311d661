"""All that stats/ and display/ may ask of a model.

The answers here suit a model whose columns are those of X. Curves and formulas give their own.
"""

from __future__ import annotations

from ..data.containers import as_table, check_rows, check_same_order, column_keys, is_sequence
from ..data.data import read_data, read_weights
from ..data.tables import Layout, read_new_rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from datetime import date
    from typing import Any

    from ..data.data import Data
    from ..data.expression import Expression
    from ..matrix import Matrix, Number, Vector
    from .fit import Fit

    # A column as constant · Π value^power, with each value known by its label.
    Powers = tuple[Number, dict[str, int]]


class NotFittedError(ValueError):
    """The model was asked for a result before it had one."""


class Result:
    """A fit for each y column, and how X and y were given."""

    def __init__(self, fits: list[Fit], x: Layout, y: Layout) -> None:
        self.fits, self.x, self.y = fits, x, y

    def like_y(self, columns: Matrix) -> Vector:
        """A column for each fit, in the shape of y: flat, or as rows."""
        return columns[0] if self.y.flat else [list(row) for row in zip(*columns)]


class ModelTerm:
    """What a table of tests treats as one thing. columns holds its positions among the slopes."""

    def __init__(self, name: str, columns: list[int]) -> None:
        self.name, self.columns = name, columns


class Predictor:
    """A column of the user's X: a factor if it has levels, and days if it has a day_zero.

    is_zoned says that its times had a zone, so that the days are in UTC.
    """

    def __init__(
        self,
        name: str,
        levels: list[str] | None = None,
        day_zero: date | None = None,
        is_zoned: bool = False,
    ) -> None:
        self.name, self.levels, self.day_zero, self.is_zoned = name, levels, day_zero, is_zoned


class NewRows:
    """The model's columns for rows to predict. single says that one row came without its list."""

    def __init__(self, columns: list[Any], count: int, single: bool) -> None:
        self.columns, self.count, self.single = columns, count, single


class Observed:
    """Rows with their y, as the fit saw them or would have.

    data holds the model's columns, and responses each y before any link. values holds each
    predictor's numbers or levels, and clusters a label for each row if they were asked for. Of the
    rows given, indices says which were kept. positions and unit say what to call those in a
    message: "row" 0, or "line" 2 of a file.
    """

    def __init__(
        self,
        data: Data,
        responses: Matrix,
        values: Matrix,
        clusters: Vector | None,
        given: int,
        indices: Sequence[int],
        positions: Sequence[int],
        unit: str,
    ) -> None:
        self.data, self.responses, self.values, self.clusters = data, responses, values, clusters
        self.given, self.indices, self.positions, self.unit = given, indices, positions, unit


class ModelInterface:
    holds_response = False  # Whether X holds y too, as it does for a formula.
    _result: Result | None = None

    def result(self) -> Result:
        if self._result is None:
            raise NotFittedError(f"this {type(self).__name__} has no fit yet: call fit(X, y) first")
        return self._result

    def fit_data(self, data: Data) -> list[Fit]:
        """Fit the model's own columns, with its present parameters, and leave it unchanged."""
        raise NotImplementedError

    # What the parts of the model are called.

    def predictors(self) -> list[Predictor]:
        return [Predictor(name) for name in self.result().x.names("x")]

    def column_names(self) -> list[str]:
        """What each slope multiplies."""
        return self.result().x.names("x")

    def model_terms(self) -> list[ModelTerm]:
        return [ModelTerm(name, [j]) for j, name in enumerate(self.column_names())]

    def response_names(self) -> list[str]:
        """What is predicted, for each fit."""
        return self.result().y.names("y")

    def notes(self) -> list[str]:
        """What a reader must know to interpret the coefficients."""
        return []

    # How its columns are made.

    def monomials(self) -> list[Powers]:
        return [(1, {name: 1}) for name in self.column_names()]

    def definitions(self) -> dict[str, Expression]:
        """What each label in monomials() stands for, unless it is a predictor or a dummy."""
        return {}

    def columns_from(self, values: Matrix) -> list[Any]:
        """The model's columns, from a list of numbers (days, for dates) or levels per predictor."""
        return values

    def weights_from(self, values: Matrix) -> Vector | None:
        """The weights at such values, if the fit's were a function of the predictors alone."""
        return None

    # Reading rows as the fit did.

    def remembered_weights(self) -> str | None:
        """How to find the weights in X, if the fit was told so."""
        return None

    def new_rows(self, X: Any) -> NewRows:
        values, single = read_new_rows(X, self.result().x)
        return NewRows(self.columns_from(values), len(values[0]), single)

    def weighted_new_rows(self, X: Any, sample_weight: Any) -> tuple[NewRows, Vector | None]:
        """With their weights, or None if there are none to be found. One number serves all rows."""
        new = self.new_rows(X)
        if sample_weight is None:
            return new, None
        check_same_order({"X": X, "sample_weight": sample_weight})
        weights = sample_weight if is_sequence(sample_weight) else [sample_weight] * new.count
        return new, read_weights(weights, new.count, "X")

    def observed(self, X: Any, y: Any, sample_weight: Any, cluster: Any = None) -> Observed:
        """cluster is the name of a column of X, or a list with a label for each row."""
        check_same_order({"X": X, "y": y, "cluster": cluster})
        if isinstance(cluster, str):
            X = as_table(X, "X")
            if type(X) is list or cluster not in column_keys(X):
                raise ValueError(f"X has no column {cluster!r}: give a label for each row instead")
            cluster = X[cluster]
        raw, fitted = self._read(X, y, sample_weight), len(self.result().fits)
        if len(raw.targets) != fitted:
            raise ValueError(f"y has {len(raw.targets)} columns: the model was fitted to {fitted}")
        if cluster is not None:
            from ..data.labels import read_labels

            (cluster,), _ = read_labels(cluster, "cluster")
            check_rows(len(cluster), "cluster", raw.rows, "X")
        columns, names = self.columns_from(raw.columns), Layout(self.column_names())
        data, rows = raw.transformed(columns, self._link(raw.targets), names), range(raw.rows)
        return Observed(data, raw.targets, raw.columns, cluster, raw.rows, rows, rows, "row")

    def _read(self, X: Any, y: Any, sample_weight: Any) -> Data:
        result = self.result()
        like_y = result.y if len(result.fits) > 1 else None
        return read_data(X, y, sample_weight, result.fits[0].has_intercept, result.x, like_y)

    def _link(self, targets: Matrix) -> Matrix:
        """The y columns on the scale on which the model is linear."""
        return targets

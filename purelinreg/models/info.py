"""ModelInfo: the one object that a fitted model holds, and all that stats/ and export/ see."""

lazy from collections.abc import Sequence
lazy from typing import Any

from ..data.cells import Numbers, printable
from ..data.columns import Column, Powers
from ..data.dataset import Data, Tally, read_data
from ..data.hexadecimal import Saved
from ..data.inputs import (
    Layout,
    as_table,
    check_rows,
    check_same_order,
    column_keys,
    is_sequence,
    read_labels,
    read_new_rows,
    read_weights,
)
from ..solvers.predicting import predict_columns, predict_few_rows, terms_cancel
from ..sums import Fit
from .design import ModelTerm, NewRows, Observed, Predictor
from .family import GAUSSIAN, Family
lazy from ..data.expression import Expression
lazy from ..export.equations import linked_text


class ModelInfo:
    """A Fit for each y column, and how rows become the columns that were fitted.

    The answers here suit a model whose columns are those of X. Curves and formulas give their own.
    weighted says that some rows had weights other than 1 and 0, and is None if that is not known.
    """

    holds_response = False  # Whether X holds y too, as it does for a formula.
    columns_are_x = True
    weights_text: str | None = None  # How to find the weights in X, if the fit was told so.
    known_cancels: list[bool] | None = None

    def __init__(
        self, fits: list[Fit], x: Layout, y: Layout, tally: Tally, family: Family = GAUSSIAN
    ) -> None:
        self.fits, self.x, self.y, self.family = fits, x, y, family
        self.weighted: bool | None = tally.weighted > 0
        self.log_weights = tally.log_weights

    def saved_extras(self) -> Saved:
        """What a subclass knows besides, as JSON."""
        return {}

    # What the parts of the model are called.

    def predictors(self) -> list[Predictor]:
        return [Predictor(name) for name in self.x.names("x")]

    def column_names(self) -> list[str]:
        """What each slope multiplies."""
        return self.x.names("x")

    def model_terms(self) -> list[ModelTerm]:
        return [ModelTerm(name, [j]) for j, name in enumerate(self.column_names())]

    def response_names(self) -> list[str]:
        """What is predicted, for each fit."""
        return [self.family.predicted(name) for name in self.y.names("y")]

    def notes(self) -> list[str]:
        """What a reader must know to interpret the coefficients."""
        return self.family.notes()

    def equation(self) -> str:
        """A line for each y column."""
        pairs = zip(self.response_names(), self.fits)
        return "\n".join([printable(f"{name} = {self.right_side(fit)}") for name, fit in pairs])

    def right_side(self, fit: Fit) -> str:
        return linked_text(fit, self.monomials(), self.family.link)

    # How its columns are made.

    def monomials(self) -> list[Powers]:
        return [(1, {name: 1}) for name in self.column_names()]

    def definitions(self) -> dict[str, Expression]:
        """What each label in monomials() stands for, unless it is a predictor or a dummy."""
        return {}

    def columns_from(self, values: Sequence[Any]) -> Sequence[Column]:
        """The model's columns, from a list of numbers (days, for dates) or levels per predictor."""
        return values

    def weights_from(self, values: Sequence[Any]) -> Numbers | None:
        """The weights at such values, if the fit's were a function of the predictors alone."""
        return None

    def terms_within(self, other: ModelInfo) -> set[str]:
        """Those of its terms that the other model's span, as far as their definitions show."""
        return set()

    # Reading rows as the fit did.

    def new_rows(self, X: object) -> NewRows:
        values, single = read_new_rows(X, self.x)
        return NewRows(self.columns_from(values), len(values[0]), single)

    def weighted_new_rows(self, X: object, sample_weight: object) -> tuple[NewRows, Numbers | None]:
        """With their weights, or None if there are none to be found. One number serves all rows."""
        new = self.new_rows(X)
        if sample_weight is None:
            return new, None
        check_same_order({"X": X, "sample_weight": sample_weight})
        weights = sample_weight if is_sequence(sample_weight) else [sample_weight] * new.count
        return new, read_weights(weights, new.count, "X")

    def observed(
        self, X: Any, y: object, sample_weight: object, cluster: object = None
    ) -> Observed:
        """cluster is the name of a column of X, or a list with a label for each row."""
        check_same_order({"X": X, "y": y, "cluster": cluster})
        if isinstance(cluster, str):
            X = as_table(X, "X")
            if type(X) is list or cluster not in column_keys(X):
                raise ValueError(f"X has no column {cluster!r}: give a label for each row instead")
            cluster = X[cluster]
        raw = self.read(X, y, sample_weight)
        if len(raw.targets) != len(self.fits):
            fitted = f"the model was fitted to {len(self.fits)}"
            raise ValueError(f"y has {len(raw.targets)} columns: {fitted}")
        names = Layout(self.column_names(), has_float32=raw.x.has_float32)
        columns, targets = self.columns_from(raw.columns), self.family.linked(raw.targets)
        data = raw.transformed(columns, targets, names)
        observed = Observed(data, raw.targets, raw.columns)
        if cluster is not None:
            (observed.clusters,), _ = read_labels(cluster, "cluster")
            check_rows(len(observed.clusters), "cluster", raw.rows, "X")
        return observed

    def read(self, X: object, y: object, sample_weight: object) -> Data:
        like_y, has_intercept = self.y if len(self.fits) > 1 else None, self.fits[0].has_intercept
        labels = self.family.is_binomial
        data = read_data(X, y, sample_weight, has_intercept, self.x, like_y, labels)
        return self.family.with_numeric_y(data)

    # Predicting.

    def cancels(self) -> list[bool]:
        """For each fit, whether its predictions need whole numbers."""
        if self.known_cancels is None:
            self.known_cancels = list(map(terms_cancel, self.fits))
        return self.known_cancels

    def linear_values(self, columns: Sequence[Column], rows: int) -> list[list[float]]:
        """For each fit, the value of its linear equation in each row."""
        return [predict_columns(fit, columns, rows, c) for fit, c in zip(self.fits, self.cancels())]

    def fitted_values(self, columns: Sequence[Column], rows: int) -> list[list[float]]:
        """The same on the scale of y."""
        return list(map(self.family.inverse_link, self.linear_values(columns, rows)))

    def predict_short_list(self, X: list[Any]) -> list[float] | float | None:
        """The answer for a few plain rows, or one without its list. None for anything else."""
        if not (self.columns_are_x and self.y.flat) or self.cancels()[0]:
            return None
        if type(X[0]) in (list, tuple):
            return predict_few_rows(self.fits[0], X)
        if self.x.flat:
            return predict_few_rows(self.fits[0], list(zip(X)))
        values = predict_few_rows(self.fits[0], [X])
        return values[0] if values else None

    def like_y[Item](self, columns: list[list[Item]]) -> list[Item] | list[list[Item]]:
        """A column for each fit, in the shape of y: flat, or as rows."""
        return columns[0] if self.y.flat else [list(row) for row in zip(*columns)]

"""ModelInfo: the one object that a fitted model holds, and all that stats/ and export/ see."""

from math import exp, inf, log
lazy from collections.abc import Sequence
lazy from datetime import date
lazy from typing import Any

from ..sums import Fit, Sums
from .cells import Numbers, logarithms, printable
from .data import Column, Data, Powers, Tally, read_data
from .inputs import (
    Cells,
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
from .predicting import predict_columns, predict_few_rows, terms_cancel
lazy from ..export.equations import linked_text
lazy from ..formula.expression import Expression

type Saved = dict[str, Any]  # JSON.


class Family:
    """What kind of y a fit describes, as in R's glm. This one is plain least squares.

    link says what is linear in X: y itself ("identity"), its "log", or its log-odds ("logit").
    no_inference gives the reason, if standard errors would mean nothing.
    """

    link = "identity"
    is_binomial = False  # Then y may be labels, and its variance follows from its mean.

    def __init__(self, name: str = "gaussian", no_inference: str = "") -> None:
        self.name, self.no_inference = name, no_inference

    def link_of(self, y: float) -> float:
        """A value on the scale of y, taken to that of the linear equation."""
        return y

    def inverse_link(self, values: list[float]) -> list[float]:
        """Values of the linear equation, taken to the scale of y."""
        return values

    def linked(self, targets: Sequence[Any]) -> Sequence[Column]:
        """The y columns that the fit is made to."""
        return targets

    def with_numeric_y(self, data: Data) -> Data:
        return data

    def predicted(self, response: str) -> str:
        """What to call a prediction of this response."""
        return response

    def notes(self) -> list[str]:
        return []

    def deviances(self) -> tuple[float, float, float] | None:
        """The deviance, the null deviance and the log-likelihood, if squares will not serve."""
        return None

    def comparable_sums(self, fit: Fit) -> Sums | None:
        """Sums that depend on the data alone, by which two models' columns can be recognised."""
        return fit.sums

    def saved(self) -> Saved:
        return {"name": self.name}


class Logarithms(Family):
    """Least squares on log(y)."""

    link = "log"

    def link_of(self, y: float) -> float:
        return log(y)

    def inverse_link(self, values: list[float]) -> list[float]:
        return list(map(exp_or_infinity, values))

    def linked(self, targets: Sequence[Any]) -> Sequence[Column]:
        return [logarithms(column, "y") for column in targets]

    def notes(self) -> list[str]:
        return ["These figures describe the fit of log(y); the intercept is log(a)."]


def exp_or_infinity(value: float) -> float:
    try:
        return exp(value)
    except OverflowError:
        return inf


GAUSSIAN, LOGARITHMS = Family(), Logarithms("logarithms")
PENALISED = Family(
    "penalised",
    "a penalised fit, whose coefficients are shrunk on purpose: fit with alpha=0, or judge the "
    "model with cross_validate",
)
HUBER = Family(
    "huber",
    "a Huber fit, whose weights were chosen from its own residuals: judge the model with "
    "cross_validate",
)


class ModelTerm:
    """What a table of tests treats as one thing. columns holds its positions among the slopes."""

    def __init__(self, name: str, columns: list[int]) -> None:
        self.name, self.columns = name, columns


def coding_by_marginality[Item](
    terms: Sequence[Sequence[Item]], factors: set[Item]
) -> list[list[Item]]:
    """For each term, the factors that keep a column for their baseline, given an intercept.

    A factor can give its baseline up only if an earlier term covers the rest of this term.
    """
    fully_coded = []
    earlier: list[set[Item]] = [set()]  # The intercept is the term with no variables.
    for term in terms:
        coded = []
        for variable in term:
            rest = set(term) - {variable}
            if variable in factors and not any(rest <= other for other in earlier):
                coded.append(variable)
        fully_coded.append(coded)
        earlier.append(set(term))
    return fully_coded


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

    def __init__(self, columns: Sequence[Column], count: int, single: bool) -> None:
        self.columns, self.count, self.single = columns, count, single


class Observed:
    """Rows with their y, as the fit saw them or would have.

    data holds the model's columns, and responses each y before any link. values holds each
    predictor's numbers or levels, and clusters a label for each row if they were asked for. Of the
    rows given, indices says which were kept. positions and unit say what to call those in a
    message: "row" 0, or "line" 2 of a file.
    """

    def __init__(self, data: Data, responses: Sequence[Column], values: Sequence[Any]) -> None:
        self.data, self.responses, self.values = data, responses, values
        self.clusters: Cells | None = None
        self.given, self.unit = data.rows, "row"
        self.indices: Sequence[int] = range(data.rows)
        self.positions: Sequence[int] = range(data.rows)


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

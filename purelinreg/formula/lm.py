"""What users call with a formula: lm, lm_by, logit and model_matrix."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import fsum
from operator import mul
from typing import Any, Self
from warnings import warn

from ..data.caller import for_caller
from ..data.cells import Saved, printable, shown
from ..data.dataset import Data, Tally
from ..data.expression import Expression
from ..data.inputs import Shape, check_rows, check_same_order, is_array
from ..data.notes import DataWarning
from ..files.source import Chunk, Source
from ..matrix import SingularMatrixError
from ..metrics import r2_score
from ..models.family import GAUSSIAN, Family
from ..models.info import ModelInfo
from ..models.logistic import (
    Classifier,
    Newton,
    Separation,
    classes_of,
    separating_columns,
    separation_error,
    with_shares,
)
from ..models.model import Model
from ..solvers.solution import Solution
from ..solvers.solving import least_squares
from .coding import Coding, learn_coding
from .design import ChunkedData, FormulaDesign, Reading, data_and_extent, response_labels
from .evaluate import level_name
from .extent import Extent
from .in_memory import as_source
from .parse import columns_wanted, parse_formula, without_column_in_dot
from .rows import GroupRows, Rows, joined_chunks, rows_to_predict

type FitOfRows = tuple[list[Solution], Tally, Family, Extent]


def lm(
    formula: str, data: object, weights: object = None, *, subset: str | None = None
) -> FormulaRegression:
    """Fit as R's lm does. weights is a column's name, an expression, or a list.

    subset is a condition that chooses the rows, such as 'g == "a" & x > 0'.

    >>> model = lm("y ~ x + g", {"x": [1, 2, 1, 3], "g": ["a", "a", "b", "b"], "y": [3, 5, 13, 17]})
    >>> print(model)
    y = 1 + 2 x + 10 gb
    >>> model.predict({"x": [0], "g": ["b"]})
    [11.0]
    """
    return FormulaRegression(formula, subset=subset).fit(data, sample_weight=weights)


class GroupModels(dict[Any, "FormulaRegression"]):
    """What lm_by returns: {level: model}. skipped holds {level: reason} for the groups left out."""

    def __init__(self, models: dict[Any, FormulaRegression], skipped: dict[Any, str]) -> None:
        super().__init__(models)
        self.skipped = skipped

    def __repr__(self) -> str:
        return super().__repr__() + (f", skipping {list(self.skipped)}" if self.skipped else "")


def lm_by(
    formula: str,
    data: object,
    by: str,
    weights: object = None,
    *,
    subset: str | None = None,
    skip: bool = False,
) -> GroupModels:
    """A model for each level of the column by, fitted alone. Each has its group as its subset.

    With skip, a group that cannot be fitted is left out, and is named in the result's skipped.

    >>> data = {"g": ["a", "a", "b", "b"], "x": [0, 1, 0, 1], "y": [1, 3, 5, 4]}
    >>> for level, model in lm_by("y ~ x", data, "g").items():
    ...     print(level, model.coef_, model.subset)
    a [2.0] g == "a"
    b [-1.0] g == "b"
    """
    check_same_order({"data": data, "weights": weights})
    source = as_source(data)
    if not isinstance(by, str):
        raise ValueError(f"by is {shown(by)}: give the name of one column")
    source.find(by)
    if isinstance(formula, str):  # parse_formula has the error for anything else.
        formula = without_column_in_dot(formula, Expression("column", text=by))
    whole = Rows(parse_formula(formula, source), source, None, weights, subset, by=by)
    models, errors = {}, {}
    for group in whole.groups(by):
        try:
            rows = GroupRows(whole, group)
            model = FormulaRegression(formula, subset=rows.subset_text)
            models[group.level] = model._fit_to(rows, is_array(data))
        except ValueError as error:
            errors[group.level] = error.with_traceback(None)  # Its frames would hold the rows.
    if errors and not (skip and models):
        raise _groups_error(by, errors, offer_skip=bool(models))
    return GroupModels(models, {level: str(error) for level, error in errors.items()})


def _groups_error(by: str, errors: dict[Any, ValueError], offer_skip: bool) -> ValueError:
    """An error that names every group that failed, and gives the reason for the first."""
    names, first = [shown(level_name(level)) for level in errors], next(iter(errors.values()))
    message = f"in the group {by} = {names[0]}, {first}"
    if offer_skip:  # This remedy takes the place of the group's own.
        cause, colon, _ = str(first).rpartition(": ")
        keyword = for_caller(python="skip=True", shell="--skip-groups")
        message = f"in the group {by} = {names[0]}, {cause if colon else first}"
        message += f": give {keyword} to fit the other groups"
    if len(names) > 1:
        message = f"the groups {', '.join(names)} cannot be fitted; {message}"
    return (SingularMatrixError if isinstance(first, SingularMatrixError) else ValueError)(message)


def model_matrix(
    formula: str, data: object, *, like: object = None
) -> tuple[dict[str, list[float]], list[Any]]:
    """(X, y): the formula's named columns, without the intercept's, and its response.

    Rows with a missing value are left out, as in lm. If like is given, levels and day zero come
    from it, and data holds rows to predict: each is kept, and y is None where it is not known.

    >>> old = {"x": [1, 2, 3], "g": ["a", "b", "b"], "y": [5, 7, 8]}
    >>> model_matrix("y ~ x + g", old)
    ({'x': [1, 2, 3], 'gb': [0, 1, 1]}, [5, 7, 8])
    >>> model_matrix("y ~ x + g", {"x": [4], "g": ["b"]}, like=old)
    ({'x': [4], 'gb': [1]}, [None])
    """
    source = as_source(data if like is None else like)
    rows = Rows(parse_formula(formula, source), source)
    coding = learn_coding(rows)
    names = coding.names()
    for name, count in Counter(names).items():
        if count > 1:
            raise ValueError(f"the formula makes two columns named {shown(name)}: rename a column")
    if like is None:
        evaluator = coding.evaluator(rows.kept().chunk, source)
        y = response_labels(coding.response, evaluator)
    else:
        source = as_source(data).for_prediction(source.conventions(list(rows.wanted)))
        evaluator = coding.evaluator(rows_to_predict(source, coding.wanted()), source)
        y = _response_where_known(coding, source, evaluator.rows)
    columns: list[Iterable[Any]] = list(coding.columns(evaluator))
    return {name: list(column) for name, column in zip(names, columns)}, list(y)


def _response_where_known(coding: Coding, source: Source, count: int) -> Sequence[object]:
    response, names = coding.response, coding.response.column_names()
    if not all(map(source.matches, names)):
        return [None] * count
    chunk = joined_chunks(source.chunks(columns_wanted([response])), names)
    y = response_labels(response, coding.evaluator(chunk, source))
    check_rows(len(y), response.label, count, "the rest of the data")
    return y


class FormulaModel(Model):
    """What lm and logit share. X is named columns that hold the response, so y is left out."""

    _parameters = ("formula", "subset")
    _design_type = FormulaDesign
    _fitted_formula: str | None = None  # set_params may have changed formula since.

    def __init__(self, formula: str, *, subset: str | None = None) -> None:
        self.formula, self.subset = formula, subset

    def fit(self, X: object, y: object = None, sample_weight: object = None) -> Self:
        """X is a mapping of columns, a list of dicts, a data frame or a table from read_csv."""
        check_same_order({"data": X, "y": y, "weights": sample_weight})
        source = as_source(X)
        rows = Rows(parse_formula(self.formula, source), source, y, sample_weight, self.subset)
        return self._fit_to(rows, is_array(X))

    def score(
        self, X: object, y: object = None, sample_weight: object = None, *, subset: bool = True
    ) -> float:
        """For lm, R² on the scale of the left side. For logit, the share that is predicted rightly.

        Rows with a missing value are left out. So are those outside the model's subset, unless
        subset is False. If that leaves out rows of new data, there is a DataWarning.
        """
        info, design = self._fitted(), self._design() if subset else self._design().without_subset()
        observed = design.observed(X, y, sample_weight, None, info.family, design.coding.intercept)
        if observed.kept.outside and not _were_fitted(info, observed.data):
            warn(
                f"score left out {observed.kept.outside:,} of {observed.kept.given:,} rows, which "
                f"are outside the subset {design.subset_text}: give subset=False to score them all",
                DataWarning,
                stacklevel=2,
            )
        return self._score_of(observed.data)

    @property
    def dropped(self) -> int:
        """How many rows were left out for a missing value."""
        return self._design().reading.dropped if self._info else 0

    def __repr__(self) -> str:
        notes = self._info.notes() if self._info else []
        return printable(" ".join([super().__repr__(), *notes]))

    def _design(self) -> FormulaDesign:
        design = self._fitted().design
        assert isinstance(design, FormulaDesign)
        return design

    def _fit_to(self, rows: Rows, wants_arrays: bool) -> Self:
        coding = learn_coding(rows)
        try:
            fits, tally, family, extent = self._fit_rows(coding, rows)
        except SingularMatrixError as error:
            raise coding.empty_cell(rows) or _by_term(error, coding) from None
        x = Shape(list(coding.wanted()), is_array=wants_arrays)
        y = coding.response_shape()
        conventions = rows.source.conventions(list(rows.wanted))
        reading = Reading(rows.dropped, rows.notes(), conventions or None)
        design = FormulaDesign(x, y, coding, reading, extent, rows.weights_text, rows.subset_text)
        self._info, self._fitted_formula = ModelInfo(fits, design, family, tally), self.formula
        return self

    def _restore(self, state: Saved) -> None:
        super()._restore(state)
        self._fitted_formula = self.formula

    def _fit_rows(self, coding: Coding, rows: Rows) -> FitOfRows:
        raise NotImplementedError

    def _score_of(self, data: Data) -> float:
        raise NotImplementedError


def _were_fitted(info: ModelInfo, data: Data) -> bool:
    """Whether these seem to be the fitted rows, judged by their count and the normal equations.

    By those equations, the weighted residuals are orthogonal to the linear predictor.
    """
    (fit,), (y,) = info.fits, data.targets
    if data.tally.n != fit.sums.n:
        return False
    (linear,) = info.linear_values(data.columns, data.rows)
    weighted = list(map(mul, linear, data.weights)) if data.weights else linear
    product = fsum(map(mul, weighted, info.family.residuals(fit, data, y)))
    return abs(product) <= 1e-9 * fsum(map(abs, map(mul, weighted, y)))


def fitted_twin(model: Model, X: Any, y: Any, weights: object) -> Model:
    """A new model with the same parameters, fitted to these rows.

    A formula that was fitted is not parsed again, as an older version may have read it otherwise.
    For the same reason its columns are read as they were in that fit.
    """
    twin = type(model)(**model.get_params())
    if not (isinstance(model, FormulaModel) and model.formula == model._fitted_formula):
        twin.fit(X, y, weights)
        return twin
    assert isinstance(twin, FormulaModel)
    check_same_order({"data": X, "y": y, "weights": weights})
    design = model._design()
    earlier = design.coding.as_earlier_fit() if model.subset == design.subset_text else None
    rows = Rows(design.coding.formula, as_source(X), y, weights, model.subset, earlier)
    rows.held = rows.kept()
    return twin._fit_to(rows, wants_arrays=False)


def _by_term(error: SingularMatrixError, coding: Coding) -> SingularMatrixError:
    """The error with the names of terms, if it would otherwise list dozens of dummy columns."""
    involved = set(error.columns)
    labels = [shown(term.name) for term in coding.terms() if involved.intersection(term.columns)]
    if len(involved) <= 12 or not 1 < len(labels) <= 12:
        return error
    listed = f"{', '.join(labels[:-1])} and {labels[-1]}"
    return SingularMatrixError(f"the terms {listed} depend on one another: drop one of them")


class FormulaRegression(FormulaModel):
    """What lm returns. Predictions are on the scale of the left side: for log(y), logarithms."""

    def _score_of(self, data: Data) -> float:
        (fitted,) = self._fitted().fitted_values(data.columns, data.rows)
        return r2_score(list(data.targets[0]), fitted, sample_weight=data.weights)

    def _fit_data(self, data: Data) -> list[Solution]:
        return least_squares(data)

    def _fit_rows(self, coding: Coding, rows: Rows) -> FitOfRows:
        if rows.held:
            data, extent = data_and_extent(coding, rows, rows.held.chunk)
            return least_squares(data), data.tally, GAUSSIAN, extent
        long_file = ChunkedData(coding, rows)
        fits = least_squares(long_file)
        return fits, long_file.tally, GAUSSIAN, long_file.extent


def logit(
    formula: str, data: object, weights: object = None, *, subset: str | None = None
) -> FormulaLogistic:
    """Fit as R's binomial glm does. With proportions for a response, weights are the trials.

    >>> model = logit("rate ~ arm", {"arm": ["a", "b"], "rate": [0.5, 0.75], "n": [10, 20]}, "n")
    >>> [round(p, 9) for p in model.predict_proba({"arm": "b"})]
    [0.25, 0.75]
    """
    return FormulaLogistic(formula, subset=subset).fit(data, sample_weight=weights)


class FormulaLogistic(FormulaModel, Classifier):
    """What logit returns."""

    _score_of = Classifier._score_of

    def _fit_data(self, data: Data) -> list[Solution]:
        try:
            return [Newton(data, alpha=0.0).fit]
        except Separation as separation:
            raise _separated_by_term(self._design().coding, data, separation) from None

    def _fit_rows(self, coding: Coding, rows: Rows) -> FitOfRows:
        chunk = rows.kept().chunk
        labelled, extent = data_and_extent(coding, rows, chunk, labels=True)
        classes = classes_of(
            labelled, rows.declared_classes(), coding.response.operator == "factor"
        )
        data = with_shares(labelled, classes)
        try:
            newton = Newton(data, alpha=0.0)
        except Separation as separation:
            by_level = _separated_by_level(coding, chunk, data)
            raise by_level or _separated_by_term(coding, data, separation) from None
        return [newton.fit], data.tally, newton.family(classes), extent


def _separated_by_level(coding: Coding, chunk: Chunk, data: Data) -> ValueError | None:
    """The error to give if all the rows at some level of a factor have the same outcome."""
    (_, cells), weights = chunk, data.weights_or_ones()
    for factor, *others in coding.formula.terms:
        if others or not coding.is_named_factor(factor):
            continue
        (name,), outcomes = factor.column_names(), defaultdict(set)
        for cell, share, weight in zip(cells[name], data.targets[0], weights):
            if weight:
                outcomes[cell].add(share)
        for cell, shares in outcomes.items():
            if shares in ({0}, {1}):
                culprit = f"the level {shown(level_name(cell))} of {name}"
                return separation_error(culprit, "merge it with another level")
    return None


def _separated_by_term(coding: Coding, data: Data, separation: Separation) -> ValueError:
    columns = set(separating_columns(data, separation))
    labels = [term.name for term in coding.terms() if columns.intersection(term.columns)]
    return separation_error(" + ".join(labels[:12]), "drop a term from the formula")

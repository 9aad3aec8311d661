"""What users call with a formula: lm, lm_by, logit and model_matrix."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..base.fit import Fit
from ..base.scores import r2_score
from ..data.cells import shown
from ..data.columns import Product
from ..data.containers import check_rows, check_same_order
from ..data.data import Data, Dataset
from ..data.expression import Expression
from ..data.rounding import UNROUNDED, Rounding, rounding_of
from ..data.source import Chunk, Source
from ..data.tables import Layout, is_array
from ..models.binomial import Separation, binomial_fit
from ..models.logistic import (
    LogisticRegression,
    classes_of,
    separating_columns,
    separation_error,
    with_shares,
)
from ..regression import least_squares
from .design import Design, learn_design
from .evaluate import Evaluator, Values, as_monomial, level_name
from .model import FormulaModel
from .parse import columns_wanted, parse_formula, without_column_in_dot
from .rows import Rows, as_source, group_error, joined_chunks, rows_to_predict, weights_in

ROWS_JUDGED_IN_A_CHUNK = 64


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


def lm_by(
    formula: str, data: object, by: str, weights: object = None, *, subset: str | None = None
) -> dict[Any, FormulaRegression]:
    """A model for each level of the column by, fitted alone. Each has its group as its subset.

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
    rows = Rows(parse_formula(formula, source), source, None, weights, subset)
    models = {}
    for level, group in rows.groups(by):
        model = FormulaRegression(formula, subset=group.subset_text)
        try:
            models[level] = model._fit_to(group, is_array(data))
        except ValueError as error:
            raise group_error(by, level, error) from None
    return models


def model_matrix(
    formula: str, data: object, *, like: object = None
) -> tuple[dict[str, list[float]], list[Any]]:
    """(X, y): the formula's named columns, without the intercept's, and its response.

    Rows with a missing value are left out, as in lm. But given like, the data to take levels and
    day zero from, these are rows to predict: each is kept, and y is None where it is not known.

    >>> old = {"x": [1, 2, 3], "g": ["a", "b", "b"], "y": [5, 7, 8]}
    >>> model_matrix("y ~ x + g", old)
    ({'x': [1, 2, 3], 'gb': [0.0, 1.0, 1.0]}, [5, 7, 8])
    >>> model_matrix("y ~ x + g", {"x": [4], "g": ["b"]}, like=old)
    ({'x': [4], 'gb': [1.0]}, [None])
    """
    source = as_source(data if like is None else like)
    rows = Rows(parse_formula(formula, source), source)
    design = learn_design(rows)
    names = design.names()
    for name, count in Counter(names).items():
        if count > 1:
            raise ValueError(f"the formula makes two columns named {shown(name)}: rename a column")
    if like is None:
        evaluator = design.evaluator(rows.kept().chunk, source)
        y = _response_labels(design.response, evaluator)
    else:
        source = as_source(data).for_prediction(source.conventions(list(rows.wanted)))
        evaluator = design.evaluator(rows_to_predict(source, design.wanted()), source)
        y = _response_where_known(design, source, evaluator.rows)
    columns: list[Iterable[Any]] = list(design.columns(evaluator))
    return {name: list(column) for name, column in zip(names, columns)}, list(y)


def _response_where_known(design: Design, source: Source, count: int) -> list[object]:
    response = design.response
    y: list[object] = [None] * count
    if all(map(source.matches, response.column_names())):
        chunk = joined_chunks(source.chunks(columns_wanted([response])), response.column_names())
        evaluator = design.evaluator(chunk, source)
        check_rows(evaluator.rows, response.label, count, "the rest of the data")
        known = sorted(set(range(count)) - evaluator.missing_rows(response))
        for row, value in zip(known, _response_labels(response, evaluator.within(known, response))):
            y[row] = value
    return y


class FormulaRegression(FormulaModel):
    """What lm returns. X is always the named columns; it holds the response, so y is left out.

    Predictions are on the scale of the formula's left side: for log(y) they are logarithms.
    """

    def fit_data(self, data: Data) -> list[Fit]:
        return least_squares(data)

    def score(self, X: object, y: object = None, sample_weight: object = None) -> float:
        """R² on the scale of the formula's left side, over the rows with no missing value."""
        data = self.observed(X, y, sample_weight).data
        fitted = self.result().fits[0].predict(data.columns, data.rows)
        return r2_score(list(data.targets[0]), fitted, sample_weight=data.weights)

    def _fit_rows(self, design: Design, rows: Rows) -> list[Fit]:
        if rows.held:
            return least_squares(chunk_data(design, rows, rows.held.chunk))
        return least_squares(ChunkedData(design, rows))

    def _data_for(self, rows: Rows, chunk: Chunk) -> Data:
        return chunk_data(self._design, rows, chunk)


def chunk_data(design: Design, rows: Rows, chunk: Chunk, labels: bool = False) -> Data:
    """With labels, the response may be text."""
    response, evaluator = design.response, design.evaluator(chunk, rows.source)
    y = _response_labels(response, evaluator) if labels else _response_values(response, evaluator)
    columns = design.columns(evaluator)
    weights = weights_in(rows.weights, evaluator) if rows.weights else None
    return Data(columns, [y], weights, design.intercept, *_layouts(design))


def _response_values(response: Expression, evaluator: Evaluator) -> Values | Product:
    if response.operator == "factor":
        raise ValueError(f"the response {response.label} is not a number: use logistic regression")
    return evaluator.column([as_monomial(response)])


def _response_labels(response: Expression, evaluator: Evaluator) -> Sequence[object]:
    if response.operator in ("column", "factor"):
        (name,) = response.column_names()
        return evaluator.cells[name]
    return evaluator.numbers(response)


class ChunkedData(Dataset):
    """A long file's rows, read again for each pass. Their rounding is noted as they go by."""

    def __init__(self, design: Design, rows: Rows) -> None:
        self.design, self.rows, self.has_intercept = design, rows, design.intercept
        self.x, self.y = _layouts(design)
        self.seen = [UNROUNDED] * len(self.x.labels)

    def chunks(self) -> Iterator[Data]:
        for count, chunk in enumerate(self.rows.chunks()):
            data = chunk_data(self.design, self.rows, chunk)
            for j, (rounding, column) in enumerate(zip(self.seen, data.columns)):
                if rounding.whole or count % 16 == 0:  # Digits are slow to count.
                    self.seen[j] = rounding.merged(rounding_of(column[0:ROWS_JUDGED_IN_A_CHUNK]))
            yield data

    def roundings(self) -> list[Rounding]:
        return self.seen


def _layouts(design: Design) -> tuple[Layout, Layout]:
    x = Layout(design.names(), shared=design.shared_variables())
    return x, Layout([design.response.label], flat=True)


def logit(
    formula: str, data: object, weights: object = None, *, subset: str | None = None
) -> FormulaLogistic:
    """Fit as R's binomial glm does. With proportions for a response, weights are the trials.

    >>> model = logit("rate ~ arm", {"arm": ["a", "b"], "rate": [0.5, 0.75], "n": [10, 20]}, "n")
    >>> [round(p, 9) for p in model.predict_proba({"arm": "b"})]
    [0.25, 0.75]
    """
    return FormulaLogistic(formula, subset=subset).fit(data, sample_weight=weights)


class FormulaLogistic(FormulaModel, LogisticRegression):
    """What logit returns. X is always the named columns, which hold the response."""

    def fit_data(self, data: Data) -> list[Fit]:
        try:
            return [binomial_fit(data, alpha=0.0)]
        except Separation as separation:
            raise _separated_by_term(self._design, data, separation) from None

    def _fit_rows(self, design: Design, rows: Rows) -> list[Fit]:
        chunk = rows.kept().chunk
        labelled = chunk_data(design, rows, chunk, labels=True)
        classes = classes_of(labelled, as_labels=design.response.operator == "factor")
        data = with_shares(labelled, classes)
        try:
            fit = binomial_fit(data, alpha=0.0)
        except Separation as separation:
            by_level = _separated_by_level(design, chunk, data)
            raise by_level or _separated_by_term(design, data, separation) from None
        self._classes = classes
        return [fit]

    def _data_for(self, rows: Rows, chunk: Chunk) -> Data:
        return with_shares(chunk_data(self._design, rows, chunk, labels=True), self._classes)


def _separated_by_level(design: Design, chunk: Chunk, data: Data) -> ValueError | None:
    """If all the rows at some level of a factor have the same outcome."""
    (_, cells), weights = chunk, data.weights or [1] * data.rows
    for factor, *others in design.formula.terms:
        if others or not design.is_named_factor(factor):
            continue
        (name,), outcomes = factor.column_names(), defaultdict(set)
        for cell, share, weight in zip(cells[name], data.targets[0], weights):
            if weight:
                outcomes[cell].add(share)
        for cell, shares in outcomes.items():
            if shares in ({0}, {1}):
                culprit = f"the level {shown(level_name(cell))} of {name}"
                return separation_error(culprit, "merge it with another, or leave its rows out")
    return None


def _separated_by_term(design: Design, data: Data, separation: Separation) -> ValueError:
    columns = set(separating_columns(data, separation))
    labels = [term.name for term in design.terms() if columns.intersection(term.columns)]
    return separation_error(" + ".join(labels[:12]), "drop a term from the formula, or add rows")

"""What users call with a formula: lm, lm_by, logit and model_matrix."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ..base.fit import Fit
from ..base.scores import r2_score
from ..data.cells import shown
from ..data.data import Data, Dataset
from ..data.rounding import UNROUNDED, Rounding, rounding_of
from ..data.source import Chunk
from ..data.tables import Layout
from ..models.binomial import Separation, binomial_fit
from ..models.logistic import (
    LogisticRegression,
    classes_of,
    separating_columns,
    separation_error,
    with_shares,
)
from ..regression import least_squares
from .design import Design
from .evaluate import level_name
from .model import FormulaModel
from .rows import Rows, joined_chunks


def lm(formula: str, data: Any, weights: Any = None) -> FormulaRegression:
    """Fit as R's lm does. weights is a column's name, an expression, or a list.

    >>> model = lm("y ~ x + g", {"x": [1, 2, 1, 3], "g": ["a", "a", "b", "b"], "y": [3, 5, 13, 17]})
    >>> print(model)
    y = 1 + 2 x + 10 gb
    >>> model.predict({"x": [0], "g": ["b"]})
    [11.0]
    """
    return FormulaRegression(formula).fit(data, sample_weight=weights)


class FormulaRegression(FormulaModel):
    """What lm returns. X is always the named columns; it holds the response, so y is left out.

    Predictions are on the scale of the formula's left side: for log(y) they are logarithms.
    """

    def fit_data(self, data: Data) -> list[Fit]:
        return least_squares(data)

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """R² on the scale of the formula's left side, over the rows with no missing value."""
        data = self.observed(X, y, sample_weight).data
        fitted = self.result().fits[0].predict(data.columns, data.rows)
        return r2_score(list(data.targets[0]), fitted, sample_weight=data.weights)

    def _fit_rows(self, design: Design, rows: Rows) -> list[Fit]:
        return least_squares(formula_dataset(design, rows))

    def _data_for(self, rows: Rows, chunk: Chunk) -> Data:
        return chunk_data(self._design, rows, chunk)


MOST_CELLS_HELD = 100_000
ROWS_JUDGED_IN_A_CHUNK = 64


def chunk_data(design: Design, rows: Rows, chunk: Chunk, labels: bool = False) -> Data:
    """With labels, the response may be text."""
    y = (
        rows.response_labels(design.origins, chunk)
        if labels
        else rows.response_values(design.origins, chunk)
    )
    columns, weights = design.columns(chunk, rows.source), rows.weight_values(design.origins, chunk)
    return Data(columns, [y], weights, design.intercept, *_layouts(design))


def formula_dataset(design: Design, rows: Rows) -> Dataset:
    """Sums add up chunk by chunk, so a long file need not be held."""
    chunks, cells = [], 0
    for positions, columns in rows.chunks():
        if cells > MOST_CELLS_HELD:
            return ChunkedData(design, rows)
        chunks.append((positions, columns))
        cells += len(positions) * len(columns)
    return chunk_data(design, rows, chunks[0] if len(chunks) == 1 else joined_chunks(chunks))


class ChunkedData(Dataset):
    """Rows that are read again for each pass. Their rounding is noted as they go by."""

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


def logit(formula: str, data: Any, weights: Any = None) -> FormulaLogistic:
    """Fit as R's binomial glm does. With proportions for a response, weights are the trials.

    >>> model = logit("rate ~ arm", {"arm": ["a", "b"], "rate": [0.5, 0.75], "n": [10, 20]}, "n")
    >>> [round(p, 9) for p in model.predict_proba({"arm": "b"})]
    [0.25, 0.75]
    """
    return FormulaLogistic(formula).fit(data, sample_weight=weights)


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
    labels = [term.label for term in design.terms() if columns.intersection(term.columns)]
    return separation_error(" + ".join(labels[:12]), "drop a term from the formula, or add rows")

"""logit: logistic regression from a formula and named columns."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from ..base.fit import Fit
from ..data.cells import shown
from ..data.data import Data
from ..data.source import Chunk
from ..models.binomial import Separation, binomial_fit
from ..models.logistic import (
    LogisticRegression,
    classes_of,
    separating_columns,
    separation_error,
    with_shares,
)
from .dataset import chunk_data
from .design import Design
from .in_memory import level_name
from .model import FormulaModel
from .rows import Rows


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

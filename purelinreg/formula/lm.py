"""lm: least squares from a formula and named columns."""

from __future__ import annotations

from typing import Any

from ..base.fit import Fit
from ..base.scores import r2_score
from ..data.data import Data
from ..data.source import Chunk
from ..regression import least_squares
from .dataset import chunk_data, formula_dataset
from .design import Design
from .model import FormulaModel
from .rows import Rows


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

"""lm: a regression from a formula and named columns."""

from __future__ import annotations

from datetime import date
from functools import reduce
from typing import TYPE_CHECKING, Any

from ..base.model import Model
from ..base.scores import r2_score
from ..data.cells import is_sequence
from ..data.expression import Expression
from ..data.inputs import Data, Layout
from ..digits.precise import solve_precisely
from ..files.sheet import Sheet
from ..matrix import SingularMatrixError
from ..models.logistic import LogisticRegression
from ..regression import least_squares
from ..sums.exact import ExactSums, exact_sums
from .design import Design
from .in_memory import InMemory
from .learning import learn_design
from .parser import parse_formula
from .rows import Rows, as_source, joined_chunks, rows_to_predict
from .saved_design import decode_design, decode_format_1_design, encode_design
from .values import Evaluator

if TYPE_CHECKING:
    from typing_extensions import Self

    from ..data.source import Chunk
    from ..matrix import Matrix


def lm(formula: str, data: Any, weights: Any = None) -> FormulaRegression:
    """Fit as R's lm does. weights is a column's name, or a list with one for each row.

    >>> model = lm("y ~ x + g", {"x": [1, 2, 1, 3], "g": ["a", "a", "b", "b"], "y": [3, 5, 13, 17]})
    >>> model.feature_names, model.coef_
    (['x', 'gb'], [2.0, 10.0])
    >>> model.predict({"x": [0], "g": ["b"]})
    [11.0]
    """
    return FormulaRegression(formula).fit(data, sample_weight=weights)


class FormulaRegression(Model):
    """What lm returns. X is always the named columns; it holds the response, so y is left out.

    Predictions are on the scale of the formula's left side: for log(y) they are logarithms.
    """

    _parameters: tuple[str, ...] = ("formula",)
    _design: Design
    _weights_name: str | None = None
    dropped = 0  # The rows left out for a missing value.

    def __init__(self, formula: str) -> None:
        self.formula = formula

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        source = as_source(X)
        rows = Rows(parse_formula(self.formula, source), source, y, sample_weight)
        design = learn_design(rows)
        try:
            self._solve(design, rows)
        except SingularMatrixError as error:
            raise design.empty_cell(rows.chunks(), source) or error from None
        self._design, self.dropped, self._x = design, rows.dropped, Layout(list(design.wanted()))
        self._weights_name = sample_weight if isinstance(sample_weight, str) else None
        return self

    def _solve(self, design: Design, rows: Rows) -> None:
        intercept, x = design.intercept, Layout(design.names())
        if isinstance(rows.source, Sheet):  # Exact sums add up, so a file need not be held.
            sums = reduce(
                ExactSums.plus,
                (exact_sums(_chunk_data(design, rows, chunk)) for chunk in rows.chunks()),
            )
            fits = solve_precisely(sums, intercept, x.labels)
        else:
            fits = least_squares(_chunk_data(design, rows, rows.kept().chunk), intercept)
        self._keep(fits, x, Layout([design.response.label], flat=True))

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """R² on the scale of the formula's left side, over the rows with no missing value."""
        data = self._observed(X, y, sample_weight)
        fitted = self._fitted()[0].predict(data.columns, data.rows)
        return r2_score(list(data.targets[0]), fitted, sample_weight=data.weights)

    def _new_terms(self, X: Any) -> tuple[list[Any], int, bool]:
        if hasattr(X, "iloc") and X.ndim == 1:
            X = X.to_dict()
        single = isinstance(X, dict) and not any(map(is_sequence, X.values()))
        source, wanted = as_source([X] if single else X), self._design.wanted()
        positions, _ = chunk = rows_to_predict(source, wanted)
        return self._design.columns(chunk, source), len(positions), single

    def _observed(self, X: Any, y: Any, weights: Any) -> Data:
        self._fitted()
        design, weights = self._design, self._weights_name if weights is None else weights
        rows = Rows(design.formula, as_source(X), y, weights, design.texts)
        chunk = joined_chunks(rows.chunks())
        data = _chunk_data(design, rows, chunk, labels=bool(self._deviances))
        numeric = [] if design.levels else self._x.labels
        evaluator = Evaluator(chunk, rows.source, design.origins)
        data.raw = [evaluator.numbers(Expression("column", text=name)) for name in numeric]
        data.positions, data.unit = chunk[0], rows.source.unit
        return data

    def _terms(self, columns: Matrix) -> list[Any]:
        """From numeric columns, with dates as days: how a plot traces the curve."""
        undated = Design(self._design.formula, {}, self._design.fully_coded, {}, [])
        source = InMemory(dict(zip(self._x.labels, columns)))
        return undated.columns(next(source.chunks(undated.wanted())), source)

    def _term_names(self) -> list[str]:
        return self._design.names()

    def _x_names(self) -> list[str]:
        starts = {name: date.fromordinal(day) for name, day in self._design.origins.items()}
        return [f"{x} (days from {starts[x]})" if x in starts else x for x in self._x.labels]

    def _notes(self) -> list[str]:
        notes = [
            f"{name} is in days from {date.fromordinal(origin)}."
            for name, origin in sorted(self._design.origins.items())
        ]
        if self.dropped:
            rows = "1 row" if self.dropped == 1 else f"{self.dropped:,} rows"
            notes.append(f"Left out: {rows} with missing values.")
        return super()._notes() + notes

    def __repr__(self) -> str:
        return " ".join([super().__repr__(), *(self._notes() if self._solutions else [])])

    def _state(self) -> dict[str, Any]:
        design = encode_design(self._design)
        ours = {"design": design, "weights": self._weights_name, "dropped": self.dropped}
        return super()._state() | ours

    def _restore(self, state: dict[str, Any]) -> None:
        super()._restore(state)
        decode = decode_format_1_design if "variables" in state["design"] else decode_design
        self._design = decode(state["design"])
        self._weights_name, self.dropped = state["weights"], state["dropped"]


class FormulaLogistic(FormulaRegression, LogisticRegression):
    """The command line's --logistic."""

    def _solve(self, design: Design, rows: Rows) -> None:
        self._fit(_chunk_data(design, rows, rows.kept().chunk, labels=True), design.intercept, 0.0)


def _chunk_data(design: Design, rows: Rows, chunk: Chunk, labels: bool = False) -> Data:
    y = rows.response_labels(design, chunk) if labels else rows.response_values(design, chunk)
    x_layout, y_layout = Layout(design.names()), Layout([design.response.label], flat=True)
    weights = rows.weight_values(design, chunk)
    return Data(design.columns(chunk, rows.source), x_layout, [y], y_layout, weights)

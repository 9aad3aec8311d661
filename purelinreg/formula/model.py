"""What lm and logit share: a model whose X is named columns, which also hold the response."""

from __future__ import annotations

from datetime import date
from typing import TYPE_CHECKING, Any

from ..base.fit import Fit
from ..base.interface import ModelTerm, NewRows, Observed, Predictor
from ..base.model import Model
from ..data.cells import printable, shown
from ..data.columns import Product, Sparse
from ..data.containers import check_same_order
from ..data.data import Data
from ..data.expression import Expression
from ..data.source import Chunk, Source
from ..data.tables import Layout, is_array, is_one_record
from ..matrix import SingularMatrixError
from .design import Design, decode_design, design_notes, encode_design, learn_design
from .evaluate import Evaluator, Values
from .parse import columns_wanted, parse_formula, parse_weights
from .rows import InMemory, Reading, Rows, as_source, rows_to_predict, weights_in

if TYPE_CHECKING:
    from typing_extensions import Self

    from ..base.interface import Powers
    from ..matrix import Matrix, Vector


class FormulaModel(Model):
    parameters: tuple[str, ...] = ("formula", "subset")
    holds_response = True
    _design: Design
    _reading = Reading(0, [], {})
    _weights_text: str | None = None  # The column's name or the expression, if they came as one.
    _subset_text: str | None = None  # That of the fit, since set_params may change subset.

    def __init__(self, formula: str, *, subset: str | None = None) -> None:
        self.formula, self.subset = formula, subset

    @property
    def dropped(self) -> int:
        """How many rows were left out for a missing value."""
        return self._reading.dropped

    def fit(self, X: object, y: object = None, sample_weight: object = None) -> Self:
        check_same_order({"data": X, "y": y, "weights": sample_weight})
        source = as_source(X)
        rows = Rows(parse_formula(self.formula, source), source, y, sample_weight, self.subset)
        return self._fit_to(rows, is_array(X))

    def _fit_to(self, rows: Rows, wants_arrays: bool) -> Self:
        design = learn_design(rows)
        try:
            fits = self._fit_rows(design, rows)
        except SingularMatrixError as error:
            raise design.empty_cell(rows) or _by_term(error, design) from None
        self._design, self._reading = design, rows.reading()
        self._weights_text, self._subset_text = rows.weights_text, rows.subset_text
        x = Layout(list(design.wanted()), is_array=wants_arrays)
        return self._keep(fits, x, Layout([design.response.label], flat=True))

    def _fit_rows(self, design: Design, rows: Rows) -> list[Fit]:
        raise NotImplementedError

    def _data_for(self, rows: Rows, chunk: Chunk) -> Data:
        raise NotImplementedError

    def predictors(self) -> list[Predictor]:
        design, predictors = self._fitted_design(), []
        for variable in self._inputs():
            (name,) = variable.column_names()
            origin = design.origins.get(name)
            day_zero = date.fromordinal(origin) if origin else None
            predictors.append(
                Predictor(name, design.input_levels(variable), day_zero, name in design.zoned)
            )
        return predictors

    def remembered_weights(self) -> str | None:
        return self._weights_text

    def column_names(self) -> list[str]:
        return self._fitted_design().names()

    def model_terms(self) -> list[ModelTerm]:
        return self._fitted_design().terms()

    def notes(self) -> list[str]:
        return super().notes() + design_notes(self._fitted_design()) + self._reading.notes

    def monomials(self) -> list[Powers]:
        return self._fitted_design().monomials()

    def definitions(self) -> dict[str, Expression]:
        return self._fitted_design().definitions()

    def columns_from(self, values: Matrix) -> list[Values | Product | Sparse]:
        design, (chunk, source) = self._fitted_design(), self._as_chunk(values)
        return design.columns(Evaluator(chunk, source, design.origins, in_days=True))

    def weights_from(self, values: Matrix) -> Vector | None:
        chunk, source = self._as_chunk(values)
        weights = self._parsed_weights(source)
        evaluator = Evaluator(chunk, source, self._design.origins, in_days=True)
        return None if weights is None else weights_in(weights, evaluator)

    def new_rows(self, X: object) -> NewRows:
        return self._new_rows_of(*self._source_to_predict(X))

    def weighted_new_rows(self, X: object, sample_weight: object) -> tuple[NewRows, Vector | None]:
        if sample_weight is not None and not isinstance(sample_weight, str):
            return super().weighted_new_rows(X, sample_weight)
        source, single = self._source_to_predict(X)
        new = self._new_rows_of(source, single)
        if sample_weight is None:
            weights = self._parsed_weights(source)
        else:
            weights = parse_weights(sample_weight, source)
        if weights is None:
            return new, None
        chunk = rows_to_predict(source, columns_wanted([weights]))
        return new, weights_in(weights, self._design.evaluator(chunk, source))

    def observed(
        self, X: object, y: object, sample_weight: object, cluster: object = None
    ) -> Observed:
        check_same_order({"data": X, "y": y, "weights": sample_weight, "cluster": cluster})
        design = self._fitted_design()
        weights = self._weights_text if sample_weight is None else sample_weight
        rows = Rows(design.formula, as_source(X), y, weights, self._subset_text, design.texts)
        kept = rows.kept()
        data = self._data_for(rows, kept.chunk)
        evaluator = design.evaluator(kept.chunk, rows.source)
        values = [list(design.input_values(x, evaluator)) for x in self._inputs()]
        clusters = None if cluster is None else rows.extra_column(cluster, kept)
        (positions, _), unit = kept.chunk, rows.source.unit
        return Observed(
            data, data.targets, values, clusters, rows.given, kept.indices, positions, unit
        )

    def saved_state(self) -> dict[str, Any] | None:
        state = super().saved_state()
        if state:
            state["design"], state["weights"] = encode_design(self._design), self._weights_text
            state["reading"], state["subset"] = self._reading.saved(), self._subset_text
        return state

    def restore(self, state: dict[str, Any]) -> None:
        super().restore(state)
        self._design, self._weights_text = decode_design(state["design"]), state["weights"]
        self._reading, self._subset_text = Reading.restored(state["reading"]), state.get("subset")

    def __repr__(self) -> str:
        return printable(" ".join([super().__repr__(), *(self.notes() if self._result else [])]))

    def _equation(self, response: str, fit: Fit) -> str:
        days = [f"{x.name} in days from {x.day_zero}" for x in self.predictors() if x.day_zero]
        equation = super()._equation(response, fit)
        return f"{equation}, with {' and '.join(days)}" if days else equation

    def _fitted_design(self) -> Design:
        self.result()  # It raises the error for a model with no fit.
        return self._design

    def _inputs(self) -> list[Expression]:
        """The factors, and the columns that expressions use."""
        design, inputs = self._fitted_design(), []
        for variable in design.formula.predictors:
            columns = [Expression("column", text=name) for name in variable.column_names()]
            inputs += [variable] if design.is_named_factor(variable) else columns
        return list(dict.fromkeys(inputs))

    def _source_to_predict(self, X: Any) -> tuple[Source, bool]:
        self.result()
        if hasattr(X, "iloc") and X.ndim == 1:  # A row of a data frame.
            X = X.to_dict()
        elif hasattr(X, "_fields"):
            X = X._asdict()
        single = is_one_record(X)
        return as_source([X] if single else X).for_prediction(self._reading.conventions), single

    def _new_rows_of(self, source: Source, single: bool) -> NewRows:
        positions, _ = chunk = rows_to_predict(source, self._design.wanted())
        columns = self._design.columns(self._design.evaluator(chunk, source))
        return NewRows(columns, len(positions), single)

    def _as_chunk(self, values: Matrix) -> tuple[Chunk, Source]:
        columns = {predictor.name: cells for predictor, cells in zip(self.predictors(), values)}
        return (list(range(len(values[0]))), columns), InMemory(columns)

    def _parsed_weights(self, source: Source) -> Expression | None:
        """The fit's weights, if this source has the columns for them."""
        try:
            return None if self._weights_text is None else parse_weights(self._weights_text, source)
        except ValueError:
            return None


def _by_term(error: SingularMatrixError, design: Design) -> SingularMatrixError:
    """Dozens of dummies say less than the name of their factor."""
    involved = set(getattr(error, "columns", ()))
    labels = [shown(term.name) for term in design.terms() if involved.intersection(term.columns)]
    if len(involved) <= 12 or not 1 < len(labels) <= 12:
        return error
    listed = f"{', '.join(labels[:-1])} and {labels[-1]}"
    return SingularMatrixError(f"the terms {listed} depend on one another: drop one of them")

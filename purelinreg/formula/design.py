"""What lm and logit keep: how a formula's data became columns, and how later rows do."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from datetime import date
from typing import Any, NamedTuple

from ..data.cells import Numbers
from ..data.columns import Column, Powers, column_rounding
from ..data.dataset import Data, Dataset, Tally
from ..data.expression import Expression
from ..data.hexadecimal import Saved
from ..data.inputs import Layout, check_same_order, is_one_record
from ..data.rounding import UNROUNDED, Rounding
from ..files.source import Chunk, Source
from ..models.design import ModelTerm, NewRows, Observed, Predictor
from ..models.info import ModelInfo
from ..sums import Fit
from .coding import Design, decode_design, encode_design
from .evaluate import Evaluator, as_monomial
from .in_memory import InMemory, as_source
from .nesting import spanned_terms
from .parse import columns_wanted, parse_weights
from .rows import Rows, rows_to_predict, weights_in

ROWS_JUDGED_IN_A_CHUNK = 64


class Reading(NamedTuple):
    """How the rows were read: how many were left out, notes on it, and how a file was spelt."""

    dropped: int
    notes: list[str]
    conventions: Saved | None


class FormulaInfo(ModelInfo):
    """subset_text is the condition of the fit, since set_params may change the model's."""

    holds_response = True
    columns_are_x = False
    design: Design
    subset_text: str | None
    reading: Reading

    def saved_extras(self) -> Saved:
        texts = {"weights": self.weights_text, "subset": self.subset_text}
        reading = deepcopy(self.reading._asdict())
        return {"design": encode_design(self.design), "reading": reading, **texts}

    def restore_extras(self, state: Saved) -> None:
        self.design = decode_design(state["design"])
        reading = deepcopy(state["reading"])
        self.reading = Reading(int(reading["dropped"]), reading["notes"], reading["conventions"])
        self.weights_text, self.subset_text = state["weights"], state["subset"]

    def predictors(self) -> list[Predictor]:
        design, predictors = self.design, []
        for variable in self._inputs():
            (name,) = variable.column_names()
            origin = design.origins.get(name)
            day_zero = date.fromordinal(origin) if origin else None
            levels = design.input_levels(variable)
            predictors.append(Predictor(name, levels, day_zero, name in design.zoned))
        return predictors

    def column_names(self) -> list[str]:
        return self.design.names()

    def model_terms(self) -> list[ModelTerm]:
        return self.design.terms()

    def notes(self) -> list[str]:
        return super().notes() + self.design.notes() + self.reading.notes

    def right_side(self, fit: Fit) -> str:
        days = [f"{x.name} in days from {x.day_zero}" for x in self.predictors() if x.day_zero]
        text = super().right_side(fit)
        return f"{text}, with {' and '.join(days)}" if days else text

    def monomials(self) -> list[Powers]:
        return self.design.monomials()

    def definitions(self) -> dict[str, Expression]:
        return self.design.definitions()

    def columns_from(self, values: Sequence[Any]) -> Sequence[Column]:
        return self.design.columns(self._evaluator_of(values))

    def weights_from(self, values: Sequence[Any]) -> Numbers | None:
        evaluator = self._evaluator_of(values)
        weights = self._parsed_weights(evaluator.source)
        return None if weights is None else weights_in(weights, evaluator)

    def terms_within(self, other: ModelInfo) -> set[str]:
        if isinstance(other, FormulaInfo):
            with suppress(OverflowError):
                return spanned_terms(self.design, other.design)
        return set()

    def new_rows(self, X: object) -> NewRows:
        return self._new_rows_of(*self._source_to_predict(X))

    def weighted_new_rows(self, X: object, sample_weight: object) -> tuple[NewRows, Numbers | None]:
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
        return new, weights_in(weights, self.design.evaluator(chunk, source))

    def observed(
        self, X: object, y: object, sample_weight: object, cluster: object = None
    ) -> Observed:
        check_same_order({"data": X, "y": y, "weights": sample_weight, "cluster": cluster})
        design, weights = self.design, self.weights_text if sample_weight is None else sample_weight
        rows = Rows(design.formula, as_source(X), y, weights, self.subset_text, design.texts)
        kept = rows.kept()
        labelled = chunk_data(design, rows, kept.chunk, self.family.is_binomial)
        data = self.family.with_numeric_y(labelled)
        evaluator = design.evaluator(kept.chunk, rows.source)
        values = [list(design.input_values(x, evaluator)) for x in self._inputs()]
        observed = Observed(data, data.targets, values)
        observed.clusters = None if cluster is None else rows.clusters(cluster, kept)
        observed.given, observed.indices = rows.given, kept.indices
        (observed.positions, _), observed.unit = kept.chunk, rows.source.unit
        return observed

    def _inputs(self) -> list[Expression]:
        """The factors, and the columns that expressions use."""
        inputs = []
        for variable in self.design.formula.predictors:
            columns = [Expression("column", text=name) for name in variable.column_names()]
            inputs += [variable] if self.design.is_named_factor(variable) else columns
        return list(dict.fromkeys(inputs))

    def _source_to_predict(self, X: Any) -> tuple[Source, bool]:
        if hasattr(X, "iloc") and X.ndim == 1:  # A row of a data frame.
            X = X.to_dict()
        elif hasattr(X, "_fields"):
            X = X._asdict()
        single = is_one_record(X)
        source = as_source([X] if single else X)
        return source.for_prediction(self.reading.conventions or {}), single

    def _new_rows_of(self, source: Source, single: bool) -> NewRows:
        evaluator = self.design.evaluator(rows_to_predict(source, self.design.wanted()), source)
        return NewRows(self.design.columns(evaluator), evaluator.rows, single)

    def _evaluator_of(self, values: Sequence[Any]) -> Evaluator:
        columns = {predictor.name: cells for predictor, cells in zip(self.predictors(), values)}
        chunk = list(range(len(values[0]))), columns
        return Evaluator(chunk, InMemory(columns), self.design.origins, in_days=True)

    def _parsed_weights(self, source: Source) -> Expression | None:
        """The fit's weights, if this source has the columns for them."""
        try:
            return None if self.weights_text is None else parse_weights(self.weights_text, source)
        except ValueError:
            return None


def chunk_data(design: Design, rows: Rows, chunk: Chunk, labels: bool = False) -> Data:
    """With labels, the response may be text."""
    response, evaluator = design.response, design.evaluator(chunk, rows.source)
    if labels:
        y: Any = response_labels(response, evaluator)
    elif response.operator == "factor":
        raise ValueError(f"the response {response.label} is not a number: use logistic regression")
    else:
        y = evaluator.column([as_monomial(response)])
    columns = design.columns(evaluator)
    weights = weights_in(rows.weights, evaluator) if rows.weights else None
    data = Data(columns, [y], weights, design.intercept, *_layouts(design, rows))
    data.shared = design.shared_variables()
    return data


def response_labels(response: Expression, evaluator: Evaluator) -> Sequence[object]:
    if response.operator in ("column", "factor"):
        (name,) = response.column_names()
        return evaluator.cells[name]
    return evaluator.where_known(response)


class ChunkedData(Dataset):
    """A long file's rows, read again for each pass. Their rounding is noted as they go by."""

    def __init__(self, design: Design, rows: Rows) -> None:
        self.design, self.rows, self.has_intercept = design, rows, design.intercept
        self.x, self.y = _layouts(design, rows)
        self.shared, self.seen = design.shared_variables(), [UNROUNDED] * len(self.x.labels)

    def chunks(self) -> Iterator[Data]:
        self.tally = Tally(0)
        for count, chunk in enumerate(self.rows.chunks()):
            data = chunk_data(self.design, self.rows, chunk)
            self.tally = self.tally.plus(data.tally)
            for j, (rounding, column) in enumerate(zip(self.seen, data.columns)):
                if rounding.exact or count % 16 == 0:  # Digits are slow to count.
                    sample = column[0:ROWS_JUDGED_IN_A_CHUNK]
                    self.seen[j] = rounding.merged(column_rounding(sample))
            yield data

    def roundings(self) -> list[Rounding]:
        return self.seen


def _layouts(design: Design, rows: Rows) -> tuple[Layout, Layout]:
    x = Layout(design.names(), has_float32=rows.source.has_float32)
    return x, Layout([design.response.label], flat=True)

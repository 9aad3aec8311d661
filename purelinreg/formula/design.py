"""What lm and logit keep: how a formula's data became columns, and how later rows do."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from datetime import date
from typing import Any, NamedTuple

from ..data.caller import for_caller
from ..data.cells import Numbers, Saved
from ..data.columns import Column, Powers, column_rounding
from ..data.dataset import Data, Dataset, Tally
from ..data.expression import Expression
from ..data.hexadecimal import decode, encode
from ..data.inputs import Shape, check_same_order, is_one_record
from ..data.notes import Note
from ..data.rounding import UNROUNDED, Rounding
from ..files.source import Chunk, Source
from ..models.design import Design, ModelTerm, NewRows, Observed, Predictor, RowNumbers
from ..models.family import Family
from .coding import Coding, decode_coding, encode_coding
from .evaluate import Evaluator, as_monomial
from .extent import Extent
from .in_memory import InMemory, as_source
from .nesting import spanned_terms
from .parse import columns_wanted, parse_weights
from .rows import Rows, rows_to_predict, weights_in

ROWS_JUDGED_IN_A_CHUNK = 64


class Reading(NamedTuple):
    """How the rows were read: how many were left out, notes on it, and how a file was spelt."""

    dropped: int
    notes: list[Note]
    conventions: Saved | None


class FormulaDesign(Design):
    """A formula's coding, with the weights and the subset that the fit was given as text.

    The subset is kept here because set_params may change the model's own.
    """

    holds_response = True
    columns_are_x = False

    def __init__(
        self,
        x: Shape,
        y: Shape,
        coding: Coding,
        reading: Reading,
        extent: Extent,
        weights_text: str | None,
        subset_text: str | None,
    ) -> None:
        super().__init__(x, y)
        self.coding, self.reading, self.extent = coding, reading, extent
        self.weights_text, self.subset_text = weights_text, subset_text

    def saved(self) -> Saved:
        dropped, notes, conventions = self.reading
        return super().saved() | {
            "design": encode_coding(self.coding),
            "reading": {
                "dropped": dropped,
                "notes": [[str(note), note.kind] for note in notes],
                "conventions": deepcopy(conventions),
            },
            "ranges": {name: encode(ends) for name, ends in self.extent.ranges.items()},
            "largest_weight": encode(self.extent.largest_weight),
            "weights": self.weights_text,
            "subset": self.subset_text,
        }

    @staticmethod
    def restored(x: Shape, y: Shape, state: Saved) -> Design:
        saved = state["reading"]
        notes = [Note(text, kind) for text, kind in saved["notes"]]
        reading = Reading(int(saved["dropped"]), notes, deepcopy(saved["conventions"]))
        coding = decode_coding(state["design"])
        ranges = {name: tuple(decode(ends)) for name, ends in state["ranges"].items()}
        extent = Extent(ranges, decode(state["largest_weight"]))
        return FormulaDesign(x, y, coding, reading, extent, state["weights"], state["subset"])

    def predictors(self) -> list[Predictor]:
        coding, predictors = self.coding, []
        for variable in coding.inputs():
            (name,) = variable.column_names()
            origin = coding.calendar.origins.get(name)
            day_zero = date.fromordinal(origin) if origin else None
            levels = coding.input_levels(variable)
            # A time of day that the fit never saw may yet make a moment within its dates.
            ends = None if levels or coding.is_time_of_day(name) else self.extent.ranges.get(name)
            clocks = coding.calendar.clocks
            predictors.append(
                Predictor(name, levels, day_zero, name in clocks, ends, clocks.get(name))
            )
        return predictors

    def column_names(self) -> list[str]:
        return self.coding.names()

    def model_terms(self) -> list[ModelTerm]:
        return self.coding.terms()

    def notes(self) -> list[Note]:
        return self.coding.notes() + self.reading.notes

    def monomials(self) -> list[Powers]:
        return self.coding.monomials()

    def definitions(self) -> dict[str, Expression]:
        return self.coding.definitions()

    def columns_from(self, values: Sequence[Any]) -> Sequence[Column]:
        return self.coding.columns(self._evaluator_of(values))

    def weights_from(self, values: Sequence[Any]) -> Numbers | None:
        evaluator = self._evaluator_of(values)
        weights = self.parsed_weights(evaluator.source)
        return None if weights is None else self.extent.new_weights(weights, evaluator)

    def without_subset(self) -> FormulaDesign:
        parts = self.coding, self.reading, self.extent, self.weights_text
        return FormulaDesign(self.x, self.y, *parts, subset_text=None)

    def terms_within(self, other: Design) -> set[str]:
        if isinstance(other, FormulaDesign):
            with suppress(OverflowError):
                return spanned_terms(self.coding, other.coding)
        return set()

    def new_rows(self, X: object) -> NewRows:
        return self._new_rows_of(*self._source_to_predict(X))

    def weighted_new_rows(self, X: object, sample_weight: object) -> tuple[NewRows, Numbers | None]:
        if sample_weight is not None and not isinstance(sample_weight, str):
            return super().weighted_new_rows(X, sample_weight)
        source, single = self._source_to_predict(X)
        new = self._new_rows_of(source, single)
        if sample_weight is None:
            weights = self.parsed_weights(source)
        else:
            weights = parse_weights(sample_weight, source)
        if weights is None:
            return new, None
        chunk = rows_to_predict(source, columns_wanted([weights]))
        return new, self.extent.new_weights(weights, self.coding.evaluator(chunk, source))

    def observed(
        self,
        X: object,
        y: object,
        sample_weight: object,
        cluster: object,
        family: Family,
        has_intercept: bool,
    ) -> Observed:
        check_same_order({"data": X, "y": y, "weights": sample_weight, "cluster": cluster})
        coding, weights = self.coding, self.weights_text if sample_weight is None else sample_weight
        rows = Rows(
            coding.formula, as_source(X), y, weights, self.subset_text, coding.as_earlier_fit()
        )
        kept = rows.kept()
        evaluator = coding.evaluator(kept.chunk, rows.source)
        data = family.with_numeric_y(chunk_data(coding, rows, evaluator, family.takes_labels))
        values = [list(coding.input_values(x, evaluator)) for x in coding.inputs()]
        clusters = None if cluster is None else rows.clusters(cluster, kept)
        positions, _ = kept.chunk
        numbers = RowNumbers(rows.given, kept.indices, rows.source.unit, positions, rows.outside)
        return Observed(data, data.targets, values, clusters, numbers)

    def _source_to_predict(self, X: Any) -> tuple[Source, bool]:
        if hasattr(X, "iloc") and X.ndim == 1:  # A row of a data frame.
            X = X.to_dict()
        elif hasattr(X, "_fields"):
            X = X._asdict()
        elif hasattr(type(X), "to_py"):  # An object from JavaScript.
            X = X.to_py()
        single = is_one_record(X)
        source = as_source([X] if single else X)
        return source.for_prediction(self.reading.conventions or {}), single

    def _new_rows_of(self, source: Source, single: bool) -> NewRows:
        evaluator = self.coding.evaluator(rows_to_predict(source, self.coding.wanted()), source)
        return NewRows(self.coding.columns(evaluator), evaluator.rows, single)

    def _evaluator_of(self, values: Sequence[Any]) -> Evaluator:
        columns = {predictor.name: cells for predictor, cells in zip(self.predictors(), values)}
        chunk = list(range(len(values[0]))), columns
        return Evaluator(chunk, InMemory(columns), self.coding.calendar, in_days=True)

    def parsed_weights(self, source: Source) -> Expression | None:
        """The expression for the fit's weights, or None if the source lacks its columns."""
        try:
            return None if self.weights_text is None else parse_weights(self.weights_text, source)
        except ValueError:
            return None


def chunk_data(coding: Coding, rows: Rows, evaluator: Evaluator, labels: bool = False) -> Data:
    """The evaluator's rows as X, y and weights. With labels, the response may be text."""
    response = coding.response
    if labels:
        y: Any = response_labels(response, evaluator)
    elif response.operator == "factor" or evaluator.holds_text(response):
        remedy = for_caller(python="use logit", shell="give --logistic")
        raise evaluator.fault(response, 0, f"the response is not a number; {remedy}")
    else:
        y = evaluator.column([as_monomial(response)])
    columns = coding.columns(evaluator)
    weights = weights_in(rows.weights, evaluator) if rows.weights else None
    shapes, shared = _shapes(coding, rows), coding.shared_variables()
    return Data(columns, [y], weights, coding.intercept, *shapes, shared=shared)


def data_and_extent(
    coding: Coding, rows: Rows, chunk: Chunk, earlier: Extent | None = None, labels: bool = False
) -> tuple[Data, Extent]:
    """A chunk's rows as they are fitted, and the extent of those rows with any earlier ones."""
    evaluator = coding.evaluator(chunk, rows.source)
    data, extent = chunk_data(coding, rows, evaluator, labels), earlier or Extent({}, None)
    return data, extent.including(coding.numeric_inputs, evaluator, data.weights)


def response_labels(response: Expression, evaluator: Evaluator) -> Sequence[object]:
    if response.operator in ("column", "factor"):
        (name,) = response.column_names()
        return evaluator.cells[name]
    return evaluator.where_known(response)


class ChunkedData(Dataset):
    """A long file's rows, read again on each pass. A pass records their rounding and extent."""

    def __init__(self, coding: Coding, rows: Rows) -> None:
        x, y = _shapes(coding, rows)
        super().__init__(x, y, coding.intercept, Tally(0), coding.shared_variables())
        self.coding, self.rows, self.seen = coding, rows, [UNROUNDED] * len(x.labels)
        self.extent = Extent({}, None)

    def chunks(self) -> Iterator[Data]:
        self.tally = Tally(0)
        for count, chunk in enumerate(self.rows.chunks()):
            data, self.extent = data_and_extent(self.coding, self.rows, chunk, self.extent)
            self.tally = self.tally.plus(data.tally)
            for j, (rounding, column) in enumerate(zip(self.seen, data.columns)):
                if rounding.exact or count % 16 == 0:  # Digits are slow to count.
                    sample = column[0:ROWS_JUDGED_IN_A_CHUNK]
                    self.seen[j] = rounding.merged(column_rounding(sample))
            yield data

    def roundings(self) -> list[Rounding]:
        return self.seen


def _shapes(coding: Coding, rows: Rows) -> tuple[Shape, Shape]:
    x = Shape(coding.names(), has_float32=rows.source.has_float32)
    return x, coding.response_shape()

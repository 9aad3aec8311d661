"""The ranges of the fitted data, and the limit that they put on the weights of new rows."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import compress
from math import inf, nan
from typing import Any, NamedTuple

from ..data.cells import Number, Numbers
from ..data.expression import Expression
from .evaluate import Evaluator, RowValues
from .rows import weights_in

type Ranges = dict[str, tuple[Number, Number]]


class Extent(NamedTuple):
    """The least and greatest value of each numeric predictor, by name, and the largest weight.

    largest_weight is None if the fit had no weights, or if an older saved model cannot tell.
    """

    ranges: Ranges
    largest_weight: Number | None

    def including(
        self, columns: Iterable[Expression], evaluator: Evaluator, weights: Numbers | None
    ) -> Extent:
        """This extent, widened to cover the evaluator's rows. Rows of weight 0 do not count."""
        ranges = dict(self.ranges)
        for column in columns:
            values: Any = evaluator.where_known(column)
            if weights:
                values = list(compress(values, weights))
            low, high = ranges.get(column.text, (inf, -inf))
            # A column that is used only in a condition may have gaps.
            beyond = [x for x in values if x is not None and (x < low or x > high)]
            if beyond:
                ranges[column.text] = min(low, min(beyond)), max(high, max(beyond))
        return Extent(ranges, max(self.largest_weight or 0, max(weights)) if weights else None)

    def new_weights(self, expression: Expression, evaluator: Evaluator) -> RowValues:
        """The weights of new rows. Computed weights are capped at the largest in the fit.

        1/x^2 grows without limit towards x = 0, but the scatter of a reading does not vanish there.
        Where the expression is negative or undefined, as 1/x is below 0, the nearest end of the
        fitted range stands in for x.
        """
        is_given = expression.operator == "column" and expression.text not in self.ranges
        if is_given or self.largest_weight is None:
            return weights_in(expression, evaluator)
        weights = _WeightEvaluator(evaluator, {}).numbers(expression)
        if not all(weight >= 0 for weight in weights):
            nearest = _WeightEvaluator(evaluator, self.ranges).numbers(expression)
            weights = [own if own >= 0 else other for own, other in zip(weights, nearest)]
        for row, weight in enumerate(weights):
            if not weight >= 0:
                problem = f"the weight {expression.label} is negative or undefined"
                raise evaluator.fault(expression, row, f"{problem}; correct the row")
        return [min(weight, self.largest_weight) for weight in weights]


class _WeightEvaluator(Evaluator):
    """An evaluator that clamps values to their column's range, and gives inf or nan for errors."""

    def __init__(self, plain: Evaluator, ranges: Ranges) -> None:
        super().__init__(
            (plain.positions, plain.cells), plain.source, plain.calendar, plain.in_days
        )
        self.ranges = ranges

    def _numeric_column(self, column: Expression) -> RowValues:
        low, high = self.ranges.get(column.text, (-inf, inf))
        return [min(max(value, low), high) for value in super()._numeric_column(column)]

    def _applied(
        self,
        expression: Expression,
        function: Callable[..., float | Fraction],
        operands: list[RowValues],
    ) -> RowValues:
        results: RowValues = []
        for arguments in zip(*operands, strict=True):
            try:
                results.append(function(*arguments))
            except ZeroDivisionError, OverflowError:
                results.append(inf)
            except ValueError:
                is_power_of_zero = expression.operator == "^" and arguments[0] == 0
                results.append(inf if is_power_of_zero else nan)
        return results

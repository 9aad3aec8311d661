"""Polynomial, exponential and power curves: least squares on powers of x, or on logarithms."""

from math import log1p
lazy from collections.abc import Sequence
lazy from fractions import Fraction
lazy from typing import Any

from ..data.cells import Number, Numbers, Saved, checked_count, logarithms
from ..data.columns import Column, Powers, Product
from ..data.dataset import Data, read_data
from ..data.hexadecimal import decode, encode
from ..data.inputs import MAX_DEGREE, Shape
from ..matrix import SingularMatrixError
from ..solvers.solution import Solution
from ..solvers.solving import least_squares
from ..sums import ratio, whole_numbers
from .design import Design
from .family import GAUSSIAN, LOGARITHMS, Family, exp_or_infinity
from .info import ModelInfo
from .model import Model
lazy from ..data.expression import Expression, exact_number


class Curve(Model):
    """A model of one x, fitted by least squares after x or y is transformed."""

    def _fit_data(self, data: Data) -> list[Solution]:
        return least_squares(data)

    def _fit_curve(self, raw: Data, design: Design, family: Family) -> ModelInfo:
        return ModelInfo(self._fit_data(design.data_from(raw, family)), design, family, raw.tally)


def read_one_x(X: object, y: object, weights: object, has_intercept: bool) -> tuple[Data, Numbers]:
    """The checked data of a model that takes a single x, and the values of that x."""
    raw = read_data(X, y, weights, has_intercept)
    if len(raw.columns) != 1:
        raise ValueError(f"X has {len(raw.columns)} columns: this model takes one; lm takes more")
    x = Shape(raw.x.labels, True, raw.x.is_array)  # predict will read a flat list as many rows.
    return raw.transformed(raw.columns, raw.targets, x), list(raw.columns[0])


class PowersDesign(Design):
    """The columns x, x², ... up to a degree."""

    columns_are_x = False

    def __init__(self, x: Shape, y: Shape, degree: int) -> None:
        super().__init__(x, y)
        self.degree = degree

    def column_names(self) -> list[str]:
        (x,) = self.x.names("x")
        return [x] + [f"{x}^{power}" for power in range(2, self.degree + 1)]

    def monomials(self) -> list[Powers]:
        (x,) = self.x.names("x")
        return [(1, {x: power}) for power in range(1, self.degree + 1)]

    def columns_from(self, values: Sequence[Any]) -> Sequence[Column]:
        return [Product([(values[0], power)]) for power in range(1, self.degree + 1)]

    def saved(self) -> Saved:
        return super().saved() | {"form": encode(self.degree)}

    @staticmethod
    def restored(x: Shape, y: Shape, state: Saved) -> Design:
        return PowersDesign(x, y, decode(state["form"]))


class PolynomialRegression(Curve):
    """y = intercept + coef_[0]·x + coef_[1]·x² + ...

    The powers are formed exactly. Use predict, not the coefficients: for large x their terms
    cancel, and predict works from many more digits than a float can show.

    >>> model = PolynomialRegression(degree=2).fit([0, 1, 2, 3], [1, 2, 5, 10])
    >>> model.intercept, model.coef_
    (1.0, [0.0, 1.0])
    """

    _parameters = ("degree", "fit_intercept")
    _design_type = PowersDesign

    def __init__(self, degree: int = 2, fit_intercept: bool = True) -> None:
        self.degree = degree
        self.fit_intercept = fit_intercept

    def _fit(self, X: object, y: object, weights: object) -> ModelInfo:
        raw, x = read_one_x(X, y, weights, self.fit_intercept)
        degree = checked_count("degree", self.degree, 1)
        _check_degree(degree, x, raw)
        return self._fit_curve(raw, PowersDesign(raw.x, raw.y, degree), GAUSSIAN)


def _check_degree(degree: int, x: Numbers, raw: Data) -> None:
    if degree > MAX_DEGREE:
        raise ValueError(f"degree is {degree} and the limit is {MAX_DEGREE}: use a lower one")
    needed = degree + 1 if raw.has_intercept else degree
    distinct = set()
    for row, value in enumerate(x):
        if (raw.has_intercept or value) and (not raw.weights or raw.weights[row]):
            distinct.add(ratio(value))
        if len(distinct) == needed:
            return
    raise SingularMatrixError(
        f"degree {degree} needs {needed} distinct x values and there are {len(distinct)}"
        f"{'' if raw.has_intercept else ' besides 0'}: add points or lower the degree"
    )


class ExponentialRegression(Curve):
    """y = a·exp(b·x), by least squares on log(y), as spreadsheets do.

    intercept and coef_ are those of the line, log(a) and [b]. predict uses the line, so it is
    right even where a is too small or too large for a float.

    >>> model = ExponentialRegression().fit([0, 1, 2], [3, 6, 12])
    >>> round(model.a, 9), round(model.b, 3)  # y doubles at each step, and log(2) is 0.693.
    (3.0, 0.693)
    """

    @property
    def a(self) -> float:
        """The a of the equation, which is exp(intercept); None until fitted."""
        info = self._fitted_or_none()
        a = info and info.like_y([[exp_or_infinity(fit.intercept)] for fit in info.fits])[0]
        return a  # type: ignore[return-value]

    @property
    def b(self) -> float:
        """The b of the equation, which is the slope of the fit to log(y); None until fitted."""
        return None if self.coef_ is None else self.coef_[0]

    def _fit(self, X: object, y: object, weights: object) -> ModelInfo:
        raw, _ = read_one_x(X, y, weights, True)
        return self._fit_curve(raw, Design(raw.x, raw.y), LOGARITHMS)


class LogarithmDesign(Design):
    """The column log(x).

    If x spans a narrow range, as timestamps do, rounding hides the differences in log(x). It is
    then taken as log(x / x₀) + log(x₀), where x₀ is one of the x values. anchor holds both x₀ and
    log(x₀), since another machine might round that logarithm differently.
    """

    columns_are_x = False
    growth_pattern = "{a} {x}^{b}"

    def __init__(self, x: Shape, y: Shape, anchor: tuple[Number, Number] | None) -> None:
        super().__init__(x, y)
        self.anchor = anchor

    def column_names(self) -> list[str]:
        return [f"log({self.x.names('x')[0]})"]

    def columns_from(self, values: Sequence[Any]) -> Sequence[Column]:
        logs: list[Number] = list(logarithms(values[0], "X"))
        if self.anchor:
            anchor, log_of_anchor = self.anchor
            for row, value in enumerate(values[0]):
                (x, middle), _ = whole_numbers([value, anchor])
                if 2 * abs(x - middle) < middle:
                    rest = log1p((x - middle) / middle)
                    parts, scale = whole_numbers([log_of_anchor, rest])
                    logs[row] = Fraction(sum(parts), scale)
        return [logs]

    def definitions(self) -> dict[str, Expression]:
        x = Expression("column", text=self.x.names("x")[0])
        logarithm = Expression("log", (x,))
        if self.anchor:
            anchor, base = map(exact_number, self.anchor)
            share = Expression("/", (Expression("()", (Expression("-", (x, anchor)),)), anchor))
            logarithm = Expression("+", (base, Expression("log1p", (share,))))
        return {self.column_names()[0]: logarithm}

    def saved(self) -> Saved:
        return super().saved() | {"form": encode(self.anchor)}

    @staticmethod
    def restored(x: Shape, y: Shape, state: Saved) -> Design:
        return LogarithmDesign(x, y, state["form"] and tuple(decode(state["form"])))


class PowerRegression(ExponentialRegression):
    """y = a·x^b, by least squares on log(x) and log(y). With x a price, b is the elasticity.

    >>> model = PowerRegression().fit([1, 2, 4], [8, 4, 2])
    >>> round(model.a, 9), round(model.b, 9)
    (8.0, -1.0)
    """

    _design_type = LogarithmDesign

    def _fit(self, X: object, y: object, weights: object) -> ModelInfo:
        raw, x = read_one_x(X, y, weights, True)
        (low, high), _ = whole_numbers([min(x), max(x)] if x else [0, 0])
        anchor = (x[0], logarithms(x[:1], "X")[0]) if 1000 * high < 1001 * low else None
        return self._fit_curve(raw, LogarithmDesign(raw.x, raw.y, anchor), LOGARITHMS)

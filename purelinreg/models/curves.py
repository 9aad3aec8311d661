"""Curves that are straight lines in disguise: in powers of x, or in logarithms."""

from math import log1p
lazy from collections.abc import Sequence
lazy from fractions import Fraction
lazy from typing import Any

from ..data.cells import Number, Numbers, checked_count, logarithms
from ..data.columns import Column, Powers, Product
from ..data.dataset import Data, read_data
from ..data.hexadecimal import Saved, decode, encode
from ..data.inputs import MAX_DEGREE, Layout
from ..matrix import SingularMatrixError
from ..saving.format import decode_info
from ..solvers.solving import least_squares
from ..sums import Fit, ratio, whole_numbers
from .family import LOGARITHMS, exp_or_infinity
from .info import ModelInfo
from .model import Model
lazy from ..data.expression import Expression, exact_number
lazy from ..export.equations import growth_text


class Curve(Model):
    """A line in some functions of one x."""

    def _fit_data(self, data: Data) -> list[Fit]:
        return least_squares(data)

    def _fit_curve(self, info: ModelInfo, raw: Data) -> ModelInfo:
        """info already knows how x becomes columns, and gets its fits here."""
        columns, targets = info.columns_from(raw.columns), info.family.linked(raw.targets)
        info.fits = self._fit_data(raw.transformed(columns, targets, Layout(info.column_names())))
        return info


def _read_curve(X: object, y: object, weights: object, has_intercept: bool) -> tuple[Data, Numbers]:
    raw = read_data(X, y, weights, has_intercept)
    if len(raw.columns) != 1:
        raise ValueError(f"X has {len(raw.columns)} columns: a curve takes one; lm takes more")
    raw.x = Layout(raw.x.labels, True, raw.x.is_array)  # So a flat list to predict is a column.
    return raw, list(raw.columns[0])


class PolynomialRegression(Curve):
    """y = intercept + coef_[0]·x + coef_[1]·x² + ...

    The powers are formed exactly. Use predict, not the coefficients: for large x their terms
    cancel, and predict works from many more digits than a float can show.

    >>> model = PolynomialRegression(degree=2).fit([0, 1, 2, 3], [1, 2, 5, 10])
    >>> model.intercept, model.coef_
    (1.0, [0.0, 1.0])
    """

    _parameters = ("degree", "fit_intercept")

    def __init__(self, degree: int = 2, fit_intercept: bool = True) -> None:
        self.degree = degree
        self.fit_intercept = fit_intercept

    def _fit(self, X: object, y: object, weights: object) -> ModelInfo:
        raw, x = _read_curve(X, y, weights, self.fit_intercept)
        info = PolynomialInfo([], raw.x, raw.y, raw.tally)
        info.degree = checked_count("degree", self.degree, 1)
        _check_degree(info.degree, x, raw)
        return self._fit_curve(info, raw)

    def _restore(self, state: Saved) -> None:
        info = decode_info(state, PolynomialInfo)
        info.degree = decode(state["form"])
        self._info = info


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


class PolynomialInfo(ModelInfo):
    columns_are_x = False
    degree: int

    def column_names(self) -> list[str]:
        (x,) = self.x.names("x")
        return [x] + [f"{x}^{power}" for power in range(2, self.degree + 1)]

    def monomials(self) -> list[Powers]:
        (x,) = self.x.names("x")
        return [(1, {x: power}) for power in range(1, self.degree + 1)]

    def columns_from(self, values: Sequence[Any]) -> Sequence[Column]:
        return [Product([(values[0], power)]) for power in range(1, self.degree + 1)]

    def saved_extras(self) -> Saved:
        return {"form": encode(self.degree)}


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
        """The constant in front; None until fitted."""
        info = self._fitted_or_none()
        a = info and info.like_y([[exp_or_infinity(fit.intercept)] for fit in info.fits])[0]
        return a  # type: ignore[return-value]

    @property
    def b(self) -> float:
        """The slope of the line in logarithms; None until fitted."""
        return None if self.coef_ is None else self.coef_[0]

    def _fit(self, X: object, y: object, weights: object) -> ModelInfo:
        raw, _ = _read_curve(X, y, weights, True)
        return self._fit_curve(ExponentialInfo([], raw.x, raw.y, raw.tally, LOGARITHMS), raw)

    def _restore(self, state: Saved) -> None:
        self._info = decode_info(state, ExponentialInfo)


class ExponentialInfo(ModelInfo):
    columns_are_x = False
    pattern = "{a} exp({b} {x})"

    def right_side(self, fit: Fit) -> str:
        return growth_text(fit, self.monomials(), self.pattern, self.predictors()[0].name)


class PowerRegression(ExponentialRegression):
    """y = a·x^b, by least squares on log(x) and log(y). With x a price, b is the elasticity.

    >>> model = PowerRegression().fit([1, 2, 4], [8, 4, 2])
    >>> round(model.a, 9), round(model.b, 9)
    (8.0, -1.0)
    """

    def _fit(self, X: object, y: object, weights: object) -> ModelInfo:
        raw, x = _read_curve(X, y, weights, True)
        info = PowerInfo([], raw.x, raw.y, raw.tally, LOGARITHMS)
        (low, high), _ = whole_numbers([min(x), max(x)] if x else [0, 0])
        if 1000 * high < 1001 * low:
            info.anchor = x[0], logarithms(x[:1], "X")[0]
        return self._fit_curve(info, raw)

    def _restore(self, state: Saved) -> None:
        info = decode_info(state, PowerInfo)
        info.anchor = tuple(decode(state["form"])) if state["form"] else None
        self._info = info


class PowerInfo(ExponentialInfo):
    """If x is as narrow as timestamps are, its logarithms are too alike for floats.

    Then each is log(x / anchor) + log(anchor), for an anchor amid the data. The anchor is kept
    with its logarithm, since a machine with shorter floats would work out another.
    """

    pattern = "{a} {x}^{b}"
    anchor: tuple[Number, Number] | None = None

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

    def saved_extras(self) -> Saved:
        return {"form": encode(self.anchor)}

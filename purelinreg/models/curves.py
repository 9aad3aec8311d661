"""Curves that are straight lines in disguise: in powers of x, or in logarithms."""

from __future__ import annotations

from math import atanh, exp, inf

from ..arithmetic.compat import ratio
from ..arithmetic.rational import Ratio
from ..base.model import Model
from ..base.saved_format import decode, encode
from ..data.cells import logarithms, setting
from ..data.columns import Product
from ..data.inputs import Data, Layout, read_data
from ..matrix import SingularMatrixError
from ..regression import least_squares

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from typing_extensions import Self

    from ..matrix import Matrix, Number, Vector

MAX_DEGREE = 30  # The exact sums lengthen with the degree, and time grows with its fifth power.


class PolynomialRegression(Model):
    """y = intercept + coef_[0]·x + coef_[1]·x² + ...

    The powers are formed exactly. Use predict, not the coefficients: for large x their terms
    cancel, and predict works from many more digits than a float can show.

    >>> model = PolynomialRegression(degree=2).fit([0, 1, 2, 3], [1, 2, 5, 10])
    >>> model.intercept, model.coef_
    (1.0, [0.0, 1.0])
    """

    _parameters = ("degree",)

    def __init__(self, degree: int = 2) -> None:
        self.degree = degree

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        degree = setting("degree", self.degree, 1, whole=True)
        if degree > MAX_DEGREE:
            raise ValueError(f"degree is {degree} and the limit is {MAX_DEGREE}: use a lower one")
        data = _one_column(X, y, sample_weight)
        x, layout = data.columns[0], data.x
        distinct: set[tuple[int, int]] = set()
        for row, value in enumerate(x):
            if len(distinct) > degree:
                break
            if not data.weights or data.weights[row]:
                distinct.add(ratio(value))
        if len(distinct) <= degree:
            raise SingularMatrixError(
                f"degree {degree} needs {degree + 1} distinct x values and there are "
                f"{len(distinct)}: add points or lower the degree"
            )
        data.columns, data.x = _powers(x, degree), Layout(_power_names("x", degree))
        return self._keep(least_squares(data, intercept=True), _as_column(layout), data.y)

    def _terms(self, columns: Matrix) -> list[Any]:
        return _powers(columns[0], len(self._fitted()[0].coefficients) - 1)

    def _term_names(self) -> list[str]:
        return _power_names(self._x_names()[0], len(self._fitted()[0].coefficients) - 1)


class ExponentialRegression(Model):
    """y = a·exp(b·x), by least squares on log(y), as spreadsheets do.

    intercept and coef_ are those of the line, log(a) and [b]. predict uses the line, so it is
    right even where a is too small or too large for a float.

    >>> model = ExponentialRegression().fit([0, 1, 2], [3, 6, 12])
    >>> round(model.a, 9), round(exp(model.b), 9)
    (3.0, 2.0)
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        data = _one_column(X, y, sample_weight)
        data.targets = _log_y(data.targets)
        return self._keep(least_squares(data, intercept=True), _as_column(data.x), data.y)

    @property
    def a(self) -> Any:
        fits = self._current()
        return fits and self._like_y([self._unlink(fit.coefficients[:1]) for fit in fits])[0]

    @property
    def b(self) -> Any:
        return self.coef_ and self.coef_[0]

    def _observed(self, X: Any, y: Any, weights: Any) -> Data:
        data = super()._observed(X, y, weights)
        data.targets = _log_y(data.targets)
        return data

    def _unlink(self, values: list[float]) -> list[float]:
        return [inf if value > 709.782712893384 else exp(value) for value in values]

    def _notes(self) -> list[str]:
        return ["These figures describe the fit of log(y); the intercept is log(a)."]


class PowerRegression(ExponentialRegression):
    """y = a·x^b, by least squares on log(x) and log(y). With x a price, b is the elasticity.

    >>> model = PowerRegression().fit([1, 2, 4], [8, 4, 2])
    >>> round(model.a, 9), round(model.b, 9)
    (8.0, -1.0)
    """

    _anchor: Number = 0

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        data = _one_column(X, y, sample_weight)
        x = data.columns[0]
        narrow = bool(x) and Ratio(max(x)) * 1000 < Ratio(min(x)) * 1001
        anchor = x[0] if narrow else 0
        data.columns, data.targets = [_log_x(x, anchor)], _log_y(data.targets)
        self._keep(least_squares(data, intercept=True), _as_column(data.x), data.y)
        self._anchor = anchor
        return self

    def _terms(self, columns: Matrix) -> list[Any]:
        return [_log_x(columns[0], self._anchor)]

    def _term_names(self) -> list[str]:
        return [f"log({self._x_names()[0]})"]

    def _state(self) -> dict[str, Any]:
        return dict(super()._state(), anchor=encode(self._anchor))

    def _restore(self, state: dict[str, Any]) -> None:
        super()._restore(state)
        self._anchor = decode(state["anchor"])


def _log_x(x: Vector, anchor: Number) -> Vector:
    """Timestamps have logarithms too alike for floats, so add log(x / anchor) exactly."""
    logs: Vector = logarithms(x, "X")
    if anchor:
        base = Ratio(logarithms([anchor], "X")[0])
        for row, value in enumerate(map(Ratio, x)):
            gap = float((value - anchor) / (value + anchor))
            if abs(gap) < 0.5:
                logs[row] = base + 2 * atanh(gap)
    return logs


def _log_y(targets: Matrix) -> Matrix:
    return [logarithms(column, "y") for column in targets]


def _one_column(X: Any, y: Any, weights: Any) -> Data:
    data = read_data(X, y, weights)
    if len(data.columns) != 1:
        raise ValueError(f"X has {len(data.columns)} columns: a curve takes one; lm takes more")
    return data


def _as_column(layout: Layout) -> Layout:
    """A curve has one x, so a flat list given to predict can only be a column."""
    return Layout(layout.labels, flat=True)


def _powers(x: list[Any], degree: int) -> list[Any]:
    return [Product([(x, power)]) for power in range(1, degree + 1)]


def _power_names(name: str, degree: int) -> list[str]:
    return [name] + [f"{name}^{power}" for power in range(2, degree + 1)]

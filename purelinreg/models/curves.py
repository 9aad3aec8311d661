"""Curves that are straight lines in disguise: in powers of x, or in logarithms."""

from __future__ import annotations

from math import exp, log

from ..arithmetic.compat import MICROPYTHON, ratio
from ..arithmetic.rational import Ratio
from ..base.family import Family
from ..base.model import Model
from ..base.saved_format import decode, encode
from ..data.cells import checked_setting, logarithms
from ..data.columns import Product
from ..data.data import read_data
from ..data.tables import Layout
from ..matrix import SingularMatrixError
from ..regression import least_squares

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from typing_extensions import Self

    from ..base.fit import Fit
    from ..base.interface import Powers
    from ..data.data import Data
    from ..data.expression import Expression
    from ..matrix import Matrix, Vector

MAX_DEGREE = 30  # The exact sums lengthen with the degree, and time grows with its fifth power.


class Curve(Model):
    """A line in some functions of one x.

    The form is what a fit settles about those: a polynomial's degree, or a power law's anchor.
    """

    fit_intercept = True
    _form: Any = None

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        raw = read_data(X, y, sample_weight, self.fit_intercept)
        if len(raw.columns) != 1:
            raise ValueError(f"X has {len(raw.columns)} columns: a curve takes one; lm takes more")
        form = self._form_for(raw)
        columns, names = self._columns(raw.columns[0], form), Layout(self._names("x", form))
        fits = self.fit_data(raw.transformed(columns, self._link(raw.targets), names))
        self._form = form
        # With one x, a flat list given to predict can only be a column.
        return self._keep(fits, Layout(raw.x.labels, True, raw.x.is_array), raw.y)

    def fit_data(self, data: Data) -> list[Fit]:
        return least_squares(data)

    def columns_from(self, values: Matrix) -> list[Any]:
        return self._columns(values[0], self._form)

    def column_names(self) -> list[str]:
        return self._names(self.result().x.names("x")[0], self._form)

    def saved_state(self) -> dict[str, Any] | None:
        state = super().saved_state()
        if state:
            state["form"] = encode(self._form)
        return state

    def restore(self, state: dict[str, Any]) -> None:
        super().restore(state)
        self._form = decode(state["form"])

    def _form_for(self, raw: Data) -> Any:
        return None

    def _columns(self, x: Vector, form: Any) -> list[Any]:
        return [x]

    def _names(self, x: str, form: Any) -> list[str]:
        return [x]


class PolynomialRegression(Curve):
    """y = intercept + coef_[0]·x + coef_[1]·x² + ...

    The powers are formed exactly. Use predict, not the coefficients: for large x their terms
    cancel, and predict works from many more digits than a float can show.

    >>> model = PolynomialRegression(degree=2).fit([0, 1, 2, 3], [1, 2, 5, 10])
    >>> model.intercept, model.coef_
    (1.0, [0.0, 1.0])
    """

    parameters = ("degree", "fit_intercept")

    def __init__(self, degree: int = 2, fit_intercept: bool = True) -> None:
        self.degree = degree
        self.fit_intercept = fit_intercept

    def monomials(self) -> list[Powers]:
        x = self.column_names()[0]
        return [(1, {x: power}) for power in range(1, self._form + 1)]

    def _form_for(self, raw: Data) -> int:
        degree: int = checked_setting("degree", self.degree, 1, whole=True)
        if degree > MAX_DEGREE:
            raise ValueError(f"degree is {degree} and the limit is {MAX_DEGREE}: use a lower one")
        needed = degree + 1 if raw.has_intercept else degree
        distinct = set()
        for row, x in enumerate(raw.columns[0]):
            if (raw.has_intercept or x) and (not raw.weights or raw.weights[row]):
                distinct.add(ratio(x))
            if len(distinct) == needed:
                return degree
        raise SingularMatrixError(
            f"degree {degree} needs {needed} distinct x values and there are {len(distinct)}"
            f"{'' if raw.has_intercept else ' besides 0'}: add points or lower the degree"
        )

    def _columns(self, x: Vector, degree: int) -> list[Any]:
        return [Product([(x, power)]) for power in range(1, degree + 1)]

    def _names(self, x: str, degree: int) -> list[str]:
        return [x] + [f"{x}^{power}" for power in range(2, degree + 1)]


class ExponentialRegression(Curve):
    """y = a·exp(b·x), by least squares on log(y), as spreadsheets do.

    intercept and coef_ are those of the line, log(a) and [b]. predict uses the line, so it is
    right even where a is too small or too large for a float.

    >>> model = ExponentialRegression().fit([0, 1, 2], [3, 6, 12])
    >>> round(model.a, 9), round(model.b / log(2), 9)
    (3.0, 1.0)
    """

    _pattern = "{a} exp({b} {x})"

    @property
    def a(self) -> Any:
        result = self._result_or_none()
        if result is None:
            return None
        return result.like_y([fit.family.inverse_link([fit.intercept]) for fit in result.fits])[0]

    @property
    def b(self) -> Any:
        return None if self.coef_ is None else self.coef_[0]

    def fit_data(self, data: Data) -> list[Fit]:
        return [fit.in_family(Family("gaussian", "log")) for fit in least_squares(data)]

    def notes(self) -> list[str]:
        return ["These figures describe the fit of log(y); the intercept is log(a)."]

    def _link(self, targets: Matrix) -> Matrix:
        return [logarithms(column, "y") for column in targets]

    if not MICROPYTHON:

        def _equation(self, response: str, fit: Fit) -> str:
            from ..export.equations import digits_for, linear_text, number_text, terms_about_zero

            constant, slope = terms_about_zero(fit, self.monomials())
            if not (1e-9 < abs(fit.intercept) < 30 and slope.size < 1000):  # a would be awkward.
                return f"{response} = exp({linear_text(fit, self.monomials())})"
            # An error in log(a) is a relative error in a.
            a = number_text(exp(fit.intercept), digits_for(constant.size / abs(fit.intercept)))
            b, x = number_text(fit.slopes[0], digits_for(slope.size)), self.predictors()[0].name
            return f"{response} = " + self._pattern.format(a=a, b=b, x=x)


class PowerRegression(ExponentialRegression):
    """y = a·x^b, by least squares on log(x) and log(y). With x a price, b is the elasticity.

    >>> model = PowerRegression().fit([1, 2, 4], [8, 4, 2])
    >>> round(model.a, 9), round(model.b, 9)
    (8.0, -1.0)
    """

    _pattern = "{a} {x}^{b}"

    def definitions(self) -> dict[str, Expression]:
        from ..data.expression import Expression, exact_number

        x = Expression("column", text=self.result().x.names("x")[0])
        logarithm = Expression("log", (x,))
        if self._form:
            anchor, base = map(exact_number, self._form)
            share = Expression("/", (Expression("()", (Expression("-", (x, anchor)),)), anchor))
            logarithm = Expression("+", (base, Expression("log1p", (share,))))
        return {self.column_names()[0]: logarithm}

    def _form_for(self, raw: Data) -> Vector | None:
        """An anchor amid the data, if x is as narrow as timestamps are, and its logarithm.

        That is kept, since a machine with shorter floats would work out another.
        """
        x = raw.columns[0]
        is_narrow = x and Ratio(max(x)) * 1000 < Ratio(min(x)) * 1001
        return [x[0], logarithms(x[:1], "X")[0]] if is_narrow else None

    def _columns(self, x: Vector, form: Vector | None) -> list[Any]:
        """Such logarithms are too alike for floats, so add log(x / anchor) to log(anchor)."""
        logs: Vector = logarithms(x, "X")
        if form:
            anchor, base = form[0], Ratio(form[1])
            for row, value in enumerate(x):
                share = (Ratio(value) - anchor) / anchor
                if abs(share) < 0.5:
                    logs[row] = base + _log_of_one_plus(float(share))
        return [logs]

    def _names(self, x: str, form: Vector | None) -> list[str]:
        return [f"log({x})"]


def _log_of_one_plus(x: float) -> float:
    """math.log1p, which MicroPython lacks. The last factor makes up for the rounding of 1 + x."""
    rounded = 1 + x
    return x if rounded == 1 else log(rounded) * (x / (rounded - 1))

"""Lesson 2: least squares as numpy tutorials write it, inv(X.T @ X) @ X.T @ y, line for line.

The best line y = a + b·x has the least sum of squared residuals, y - (a + b·x). There, its
derivatives by a and by b are zero, which says that Σ residual = 0 and Σ x·residual = 0:

    n·a + Σx·b = Σy      and      Σx·a + Σx²·b = Σxy

These are the normal equations. If X has a row [1, x] for each point, and Xᵀ is its transpose, they
read XᵀX·[a, b] = Xᵀy. For the points (1, 3), (2, 4) and (4, 8):

    X = [[1, 1],      XᵀX = [[3,  7],      Xᵀy = [15,      3a +  7b = 15      a = 1
         [1, 2],             [7, 21]]             43]      7a + 21b = 43      b = 12/7
         [1, 4]]

In floats that formula can lose every digit, so here it runs in Fractions: exact, and slow.
"""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any

from .matrix import SingularMatrixError, checked, inverse, is_flat, matmul, transpose

type Fractions = list[list[Fraction]]


class TextbookRegression:
    """Exact least squares, which the fast version is checked against. y may have several columns.

    >>> model = TextbookRegression().fit([[1], [2], [3]], [3, 5, 7])
    >>> model.intercept, model.coef_, model.predict([[10]])
    (1.0, [2.0], [21.0])
    """

    def __init__(self, fit_intercept: bool = True) -> None:
        self.coef_: Any = None  # Their shapes will follow that of y.
        self.intercept: Any = None
        self.fit_intercept = fit_intercept

    def fit(self, X: Iterable[object], y: Iterable[object]) -> TextbookRegression:
        X, flat_x = _as_fractions(X, "X")
        y, flat_y = _as_fractions(y, "y")
        if len(y) != len(X):
            raise ValueError(f"y has {len(y)} rows but X has {len(X)}: make them match")
        if self.fit_intercept:
            X = [[Fraction(1)] + row for row in X]  # The ones multiply the intercept.

        Xt = transpose(X)
        XtX = matmul(Xt, X)
        XtX_inverse = inverse(XtX)
        _refuse_collinear(X, XtX, XtX_inverse)
        b = matmul(XtX_inverse, matmul(Xt, y))  # The coefficients: a row for each column of X.

        rounded = _as_floats(b, flat_y)
        self.intercept = rounded.pop(0) if self.fit_intercept else 0.0
        self.coef_ = rounded
        self._b, self._flat_x, self._flat_y = b, flat_x, flat_y  # For predict.
        return self

    def predict(self, X: Iterable[object]) -> Any:
        if self.coef_ is None:
            raise ValueError("this TextbookRegression has no fit yet: call fit(X, y) first")
        X, flat = _as_fractions(X, "X")
        if flat and not self._flat_x:  # The fit had rows, so a flat list is one row.
            return self.predict(transpose(X))[0]
        if len(X[0]) != len(self.coef_):
            raise ValueError(f"X has {len(X[0])} columns: give {len(self.coef_)}, as in the fit")
        if len(self._b) > len(self.coef_):  # There is an intercept.
            X = [[Fraction(1)] + row for row in X]
        return _as_floats(matmul(X, self._b), self._flat_y)


def _as_fractions(values: Any, name: str) -> tuple[Fractions, bool]:
    values = values.to_numpy() if hasattr(values, "to_numpy") else values  # As from pandas.
    if not hasattr(values, "__iter__") or hasattr(values, "keys"):
        raise ValueError(f"{name} must be a list of numbers, or a list of rows of numbers")
    values = list(values)
    flat = is_flat(values)
    rows = checked(values, name, flat)
    for i, row in enumerate(rows):  # Decimal("1e999999999") would take hours to write out.
        if any(isinstance(value, Decimal) and abs(value.adjusted()) > 10_000 for value in row):
            raise ValueError(f"{name} row {i} is {row}: rescale it to exponents within ±10,000")
    return [[Fraction(value) for value in row] for row in rows], flat


def _as_floats(rows: Fractions, flat: bool) -> list[Any]:
    return [float(row[0]) if flat else [float(value) for value in row] for row in rows]


def _refuse_collinear(X: Fractions, XtX: Fractions, XtX_inverse: Fractions) -> None:
    """°F = 1.8·°C + 32, but rounding hides that from exact arithmetic, which fits the errors."""
    if any(value.denominator > 1 for row in X for value in row):  # Whole numbers are not rounded.
        for j in range(len(XtX)):
            if XtX[j][j] * XtX_inverse[j][j] > 10**24:  # The others give column j to 12 digits.
                raise SingularMatrixError("X has columns that only rounding keeps apart: drop one")

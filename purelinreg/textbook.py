"""Lesson 2: least squares as the well-known numpy class does it, line for line.

The best coefficients are theta = (AᵀA)⁻¹·Aᵀy, where A is X with a column of ones in front. In
floats that formula can lose every digit, so here it runs in Fractions: exact, and slow.
"""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction
from typing import Any

from .matrix import SingularMatrixError, checked, inverse, matmul, transpose


class TextbookRegression:
    """The definition of the right answer. y is a list, or has a column for each thing to predict.

    >>> model = TextbookRegression().fit([[1], [2], [3]], [3, 5, 7])
    >>> model.intercept, model.coef_, model.predict([[10]])
    (1.0, [2.0], [21.0])
    """

    def __init__(self, fit_intercept: bool = True) -> None:
        self.coef_: Any = None
        self.intercept: Any = None
        self.fit_intercept = fit_intercept

    def fit(self, X: Any, y: Any) -> TextbookRegression:
        (X, flat_x), (y, flat_y) = _as_fractions(X, "X"), _as_fractions(y, "y")
        if len(y) != len(X):
            raise ValueError(f"y has {len(y)} rows but X has {len(X)}: make them match")

        ones = [Fraction(1)] if self.fit_intercept else []  # The ones multiply the intercept.
        A = [ones + row for row in X]
        At = transpose(A)
        AtA = matmul(At, A)  # This is what books call XᵀX.
        AtA_inverse = inverse(AtA)
        _refuse_if_only_rounding_apart(A, AtA, AtA_inverse)
        theta = matmul(AtA_inverse, matmul(At, y))  # A row for each column of A.

        coefficients = _as_floats(theta, flat_y)
        self.intercept = coefficients[0] if ones else 0.0
        self.coef_ = coefficients[len(ones) :]
        self._theta, self._ones, self._flat_x, self._flat_y = theta, ones, flat_x, flat_y
        return self

    def predict(self, X: Any) -> Any:
        if self.coef_ is None:
            raise ValueError("this TextbookRegression has no fit yet: call fit(X, y) first")
        X, flat = _as_fractions(X, "X")
        if flat and not self._flat_x:  # As in numpy, a flat list is one row.
            return self.predict(transpose(X))[0]
        if len(X[0]) != len(self.coef_):
            raise ValueError(f"X has {len(X[0])} columns: give {len(self.coef_)}, as in the fit")
        A = [self._ones + row for row in X]
        return _as_floats(matmul(A, self._theta), self._flat_y)


def _as_fractions(values: Any, name: str) -> tuple[Any, bool]:
    """Rows of Fractions, and whether they came as a flat list, which becomes one column."""
    values = values.to_numpy() if hasattr(values, "to_numpy") else values  # As from pandas.
    if not hasattr(values, "__iter__") or hasattr(values, "keys"):
        raise ValueError(f"{name} must be a list of numbers, or a list of rows of numbers")
    values = list(values)
    flat = bool(values) and not hasattr(values[0], "__len__")
    rows = checked([[value] for value in values] if flat else values, name)
    for i, row in enumerate(rows):  # Decimal("1e999999999") would take hours to write out.
        if any(isinstance(value, Decimal) and abs(value.adjusted()) > 10_000 for value in row):
            raise ValueError(f"{name} row {i} is {row}: rescale it to exponents within ±10,000")
    return [[Fraction(value) for value in row] for row in rows], flat


def _as_floats(rows: Any, flat: bool) -> Any:
    return [float(row[0]) if flat else [float(value) for value in row] for row in rows]


def _refuse_if_only_rounding_apart(A: Any, AtA: Any, AtA_inverse: Any) -> None:
    """Celsius and Fahrenheit differ in floats only by rounding, which Fractions would then fit."""
    if all(value.denominator == 1 for row in A for value in row):
        return  # Whole numbers were never rounded.
    for j in range(len(AtA)):
        if AtA[j][j] * AtA_inverse[j][j] > 10**24:  # The others repeat column j to 12 digits.
            raise SingularMatrixError("X has columns that only rounding keeps apart: drop one")

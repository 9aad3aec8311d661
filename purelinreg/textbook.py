"""Lesson 2 of purelinreg 0.4.0: least squares as numpy tutorials write it, line for line.

We want the line y = a + b·x, with intercept a and slope b, that best fits n points. A point's
residual is its actual y minus the line's, and Σ means "add up over all the points". The best line
has the least Σ residual². Section 1 of docs/tutorial.md shows that it is the line for which

    Σ residual = 0,     that is,    a·n  + b·Σx    = Σy
    Σ x·residual = 0,   that is,    a·Σx + b·Σ(x²) = Σxy

These are the normal equations. If the first did not hold, moving the line up or down would improve
it. If the second did not hold, tilting it would.

Give a matrix A the row [1, x] for each point, and let Aᵀ be its transpose. Each entry of AᵀA is the
dot product of two columns of A: n, Σx or Σ(x²). Likewise, Aᵀy is [Σy, Σxy].

So with theta = [a, b] the equations read AᵀA·theta = Aᵀy, and theta = (AᵀA)⁻¹·Aᵀy. This is the
problem of lesson 1 in new letters: the matrix is AᵀA, the unknowns are theta, and the right side is
Aᵀy. For the points (1, 3), (2, 4) and (4, 8):

    A = [[1, 1],      AᵀA = [[3,  7],      Aᵀy = [15,      3a +  7b = 15      a = 1
         [1, 2],             [7, 21]]             43]      7a + 21b = 43      b = 12/7
         [1, 4]]

With a large x, such as a timestamp, floats round Σ(x²) by so much that the slope is lost. So here
the formula runs in Fractions, which are exact but slow.
"""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any, Self

from .matrix import SingularMatrixError, checked_array, inverse, is_flat, matmul, transpose


class TextbookRegression:
    """The definition of the right answer. The comments give each line as numpy would have it.

    >>> model = TextbookRegression().fit([[1], [2], [3]], [3, 5, 7])
    >>> model.intercept, model.coef_, model.predict([[10]])
    (1.0, [2.0], [21.0])
    """

    def __init__(self, fit_intercept: bool = True) -> None:
        self.coef_: Any = None  # The slopes, one for each column of X.
        self.intercept: Any = None
        self.fit_intercept = fit_intercept

    def fit(self, X: Iterable[object], y: Iterable[object]) -> Self:
        """Solve the normal equations. X has a row for each point."""
        X, y = _checked_points(X, y)  # X, y = np.array(X), np.array(y)
        A, y_column = _fraction_rows(X), _fraction_rows(y)  # A flat list becomes one column.
        if self.fit_intercept:
            A = _with_ones(A)  # A = np.c_[np.ones(len(X)), X], which joins columns.

        At = transpose(A)  # A.T
        AtA_inverse = inverse(matmul(At, A))  # np.linalg.inv(A.T @ A)
        theta = matmul(AtA_inverse, matmul(At, y_column))  # ... @ A.T @ y
        _refuse_dependent_columns(X, A, AtA_inverse)  # As when one column repeats another.

        rounded = _as_floats(theta, is_flat(y))
        if self.fit_intercept:
            self.intercept, self.coef_ = rounded[0], rounded[1:]  # theta[0], theta[1:]
        else:
            self.intercept, self.coef_ = 0.0, rounded
        self._theta, self._flat_x, self._flat_y = theta, is_flat(X), is_flat(y)  # For predict.
        return self

    def predict(self, X: Iterable[object]) -> Any:
        """The fitted y for each row of X."""
        A, is_one_row = self._rows_to_predict(X)  # A = np.c_[np.ones(len(X)), X]
        y_pred = _as_floats(matmul(A, self._theta), self._flat_y)  # A @ theta
        return y_pred[0] if is_one_row else y_pred  # A single row gives a single number.

    # The lesson ends here. The rest converts between lists and Fractions, and checks the input.

    def _rows_to_predict(self, X: Iterable[object]) -> tuple[list[list[Fraction]], bool]:
        """The matrix A for new rows, and whether X was a single row with no list around it."""
        if self.coef_ is None:
            raise ValueError("this TextbookRegression has no fit yet: call fit(X, y) first")
        X = _checked_table(X, "X")
        is_one_row = is_flat(X) and not self._flat_x
        A = _fraction_rows([X] if is_one_row else X)
        if len(A[0]) != len(self.coef_):
            raise ValueError(f"X has {len(A[0])} columns: give {len(self.coef_)}, as in the fit")
        has_intercept = len(self._theta) > len(self.coef_)
        return _with_ones(A) if has_intercept else A, is_one_row


def _with_ones(rows: list[list[Fraction]]) -> list[list[Fraction]]:
    """The rows with a 1 in front of each, for the intercept to multiply."""
    return [[Fraction(1), *row] for row in rows]


def _as_rows(values: list[Any]) -> list[list[Any]]:
    """A flat list as one column. Rows stay as they are."""
    return [[value] for value in values] if is_flat(values) else values


def _fraction_rows(values: list[Any]) -> list[list[Fraction]]:
    """Rows or a flat list, as rows of Fractions."""
    return [[Fraction(value) for value in row] for row in _as_rows(values)]


def _as_floats(rows: list[list[Fraction]], flat: bool) -> list[Any]:
    """Rows of Fractions as rows of floats or, if flat, as one list."""
    return [float(row[0]) if flat else [float(value) for value in row] for row in rows]


def _checked_points(X: object, y: object) -> tuple[list[Any], list[Any]]:
    """X and y as lists of finite numbers, or of rows of them, with equal lengths."""
    X, y = _checked_table(X, "X"), _checked_table(y, "y")
    if len(y) != len(X):
        raise ValueError(f"y has {len(y)} rows but X has {len(X)}: make them match")
    return X, y


def _checked_table(values: object, name: str) -> list[Any]:
    """A list, an array or a data frame, as a checked list."""
    table = checked_array(values.to_numpy() if hasattr(values, "to_numpy") else values, name)
    for i, row in enumerate(_as_rows(table)):  # Decimal("1e999999999") would take hours to convert.
        if any(isinstance(value, Decimal) and abs(value.adjusted()) > 10_000 for value in row):
            raise ValueError(f"{name} row {i} is {row}: rescale it to exponents within ±10,000")
    return table


def _refuse_dependent_columns(
    X: list[Any], A: list[list[Fraction]], AtA_inverse: list[list[Fraction]]
) -> None:
    """Refuse a column that the others repeat but for its rounding, as °C does °F = 1.8·°C + 32.

    Exact arithmetic would fit the rounding errors. A float that is exactly a decimal of up to 15
    digits is taken to have none. Any other may be off by 3 parts in 2⁵³.
    """
    columns = transpose(_as_rows(X))
    for j, column in enumerate(columns, len(A[0]) - len(columns)):
        floats = [Decimal.from_float(value) for value in column if isinstance(value, float)]
        is_rounded = any(len(value.as_tuple().digits) > 15 for value in floats)
        # The column's sum of squares, over that of the part which the other columns do not explain.
        variance_inflation = sum(row[j] ** 2 for row in A) * AtA_inverse[j][j]
        if is_rounded and variance_inflation > Fraction(2**53, 3) ** 2:
            raise SingularMatrixError("X has columns that only rounding keeps apart: drop one")

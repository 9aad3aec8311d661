"""Lesson 1: matrices as lists of rows, and Gaussian elimination.

Entries may be floats, Fractions or Decimals, and answers come in the same type; ints divide into
floats. This file needs no other, so it can be copied alone.
"""

from __future__ import annotations

from math import isfinite, sqrt
from operator import mul

TYPE_CHECKING = False  # The block below never runs: it only names the types for the annotations.
if TYPE_CHECKING:
    from typing import Any

    Number = Any
    Vector = list[Number]
    Matrix = list[Vector]


class SingularMatrixError(ValueError):
    """The equations have no single solution."""


def dot(u: Any, v: Any) -> Number:
    """u[0]·v[0] + u[1]·v[1] + ..."""
    return sum(map(mul, u, v))


def transpose(A: Matrix) -> Matrix:
    """Rows become columns.

    >>> transpose([[1, 2, 3], [4, 5, 6]])
    [[1, 4], [2, 5], [3, 6]]
    """
    A = checked(A, "A")  # A list of rows of numbers, or an error that says what is wrong.
    return [list(column) for column in zip(*A)]


def matmul(A: Matrix, B: Matrix) -> Matrix:
    """Each row of A times each column of B.

    >>> matmul([[1, 2], [3, 4]], [[0, 1], [1, 0]])
    [[2, 1], [4, 3]]
    """
    A, B = checked(A, "A"), checked(B, "B")
    if len(A[0]) != len(B):
        raise ValueError(f"A has {len(A[0])} columns, so B needs as many rows, not {len(B)}")
    columns = list(zip(*B))
    return [[dot(row, column) for column in columns] for row in A]


def matvec(A: Matrix, v: Vector) -> Vector:
    """Each row of A times the vector v.

    >>> matvec([[1, 2], [3, 4]], [10, 1])
    [12, 34]
    """
    column = checked([[value] for value in v], "v")
    return [row[0] for row in matmul(A, column)]


def identity(n: int) -> Matrix:
    """Ones on the diagonal, zeros elsewhere.

    >>> identity(2)
    [[1, 0], [0, 1]]
    """
    if n < 1:
        raise ValueError(f"n is {n}: a matrix needs at least one row")
    return [[0] * i + [1] + [0] * (n - 1 - i) for i in range(n)]


def eliminate(rows: Matrix, choose_pivot: Any) -> int:
    """Make the equations [A | b] upper triangular, in place, and count the swaps of rows.

    choose_pivot(rows, k) gives the row to clear column k with. The simplest choice is row k:

    >>> rows = [[2, 1, 7], [4, 6, 18]]
    >>> eliminate(rows, lambda rows, k: k), rows
    (0, [[2, 1, 7], [0.0, 4.0, 4.0]])
    """
    swaps = 0
    for k in range(len(rows)):
        chosen = choose_pivot(rows, k)
        if chosen != k:
            rows[k], rows[chosen] = rows[chosen], rows[k]
            swaps += 1
        for row in rows[k + 1 :]:
            if row[k]:  # Take away the multiple of row k that leaves zero in column k.
                factor = row[k] / rows[k][k]
                row[k:] = [a - factor * b for a, b in zip(row[k:], rows[k][k:])]
    return swaps


def back_substitute(triangle: Matrix, b_column: int) -> Vector:
    """Solve the last row first. Each row above it then has only one new unknown.

    >>> back_substitute([[2, 1, 7], [0, 4, 4]], b_column=2)  # 2x + y = 7 and 4y = 4
    [3.0, 1.0]
    """
    n = len(triangle)
    found: Vector = []  # The unknowns after k.
    for k in reversed(range(n)):
        row = triangle[k]
        known_part = dot(row[k + 1 : n], found)
        found.insert(0, (row[b_column] - known_part) / row[k])
    return found


def solve(A: Matrix, b: Any) -> Any:
    """The x for which A·x = b. If b is a matrix, each of its columns gives a column of x.

    >>> solve([[2, 0], [0, 4]], [6, 2])
    [3.0, 0.5]
    """
    B, is_vector = checked_columns(b, "b")
    triangle, _ = _eliminate_safely(checked(A, "A"), B)
    columns = [back_substitute(triangle, j) for j in range(len(B), len(triangle[0]))]
    if not all(_is_finite(sum(row)) for row in triangle + columns):
        raise ValueError("the numbers grow too large for floats: rescale, or use Fractions")
    return columns[0] if is_vector else transpose(columns)


def inverse(A: Matrix) -> Matrix:
    """The X for which A·X is the identity.

    >>> inverse([[2, 0], [0, 4]])
    [[0.5, 0.0], [0.0, 0.25]]
    """
    A = checked(A, "A")
    X: Matrix = solve(A, identity(len(A)))
    return X


def determinant(A: Matrix) -> Number:
    """The product of the pivots, with a change of sign for each swap. Zero if A is singular.

    >>> determinant([[2, 1], [4, 5]])
    6.0
    """
    A = checked(A, "A")
    try:
        triangle, sign_and_scales = _eliminate_safely(A, B=[[]] * len(A))
    except SingularMatrixError:
        return _one_like(A) * 0
    return _product_in_range(sign_and_scales + [row[k] for k, row in enumerate(triangle)])


# You can stop here, and go on to textbook.py. The rest guards against bad input, and against
# rounding, mainly by choosing good pivots.


def checked(A: Any, name: str) -> Matrix:
    """A as a list of lists, if it is a rectangle of finite numbers."""
    try:
        rows = A.tolist() if hasattr(A, "tolist") else [list(row) for row in A]
        width = len(rows[0])
    except (TypeError, IndexError):
        width = 0
    if not width:
        raise ValueError(f"{name} must be a list of rows of numbers, such as [[1, 2], [3, 4]]")
    for i, row in enumerate(rows):
        if len(row) != width:
            raise ValueError(f"{name} row {i} has {len(row)} entries: give it {width}, like row 0")
        for j, value in enumerate(row):
            if type(value) is int or (type(value) is float and isfinite(value)):
                continue
            if hasattr(value, "item"):  # numpy's integers wrap around, and Python's do not.
                row[j] = value.item()
            if not _is_finite(row[j]):
                raise ValueError(f"{name} row {i}, column {j} is {value!r}: use a finite number")
    return list(rows)


def checked_columns(values: Any, name: str) -> tuple[Matrix, bool]:
    """A checked matrix, and whether it came as a flat list, which becomes one column."""
    values = values.tolist() if hasattr(values, "tolist") else list(values)
    is_flat = bool(values) and not hasattr(values[0], "__len__")
    return checked([[value] for value in values] if is_flat else values, name), is_flat


def _is_finite(value: Any) -> bool:
    try:
        return bool(value * 0 <= 0)  # Infinity times zero is NaN, for which no comparison holds.
    except (TypeError, ArithmeticError):
        return False


def _eliminate_safely(A: Matrix, B: Matrix) -> tuple[Matrix, Vector]:
    """The triangle made from [A | B], and what times its pivots gives the determinant of A."""
    n = len(A)
    if len(A[0]) != n or len(B) != n:
        raise ValueError(f"A is {n} x {len(A[0])}: it must be square, with one row of b for each")
    one = _one_like(A + B)
    rows = [[one * value for value in a + b] for a, b in zip(A, B)]
    sign_and_scales, weakest_pivot = _eliminate_with_pivoting(rows)
    epsilon = abs((one * 4 / 3 - 1) * 3 - 1)  # Machine epsilon: 4/3 is rounded, so this is not 0.
    if weakest_pivot * weakest_pivot < epsilon:
        # So small a pivot may be all error. A relative error of epsilon in each entry changes the
        # determinant by up to epsilon·Σ|A[i][j]·inverse[j][i]| of itself: could it reach zero?
        trial = [[one * value for value in a + unit] for a, unit in zip(A, identity(n))]
        _eliminate_with_pivoting(trial)
        terms = [dot(map(abs, A[i]), map(abs, back_substitute(trial, n + i))) for i in range(n)]
        if not n * epsilon * sum(terms) < 1:
            raise SingularMatrixError("A is singular within rounding: remove a dependent column")
    return rows, sign_and_scales


def _eliminate_with_pivoting(rows: Matrix) -> tuple[Vector, Number]:
    """Scaled partial pivoting: a small pivot magnifies errors, so take the largest for its row."""
    n, scales, sizes = len(rows), [], {}
    for row in rows:
        size = max(map(abs, row[:n]))
        if type(size) is float and size and not 1e-100 < size < 1e100:
            # The ratio of two such rows could overflow, so scale this one to be about 1.
            scales.append(sqrt(max(map(abs, row))) * sqrt(min(filter(None, map(abs, row)))))
            row[:] = [value / scales[-1] for value in row]
            size /= scales[-1]
        sizes[id(row)] = size  # By id, since the rows will be swapped.

    def relative_size(row: Vector, k: int) -> Number:
        return abs(row[k]) / sizes[id(row)]

    def largest_for_its_row(rows: Matrix, k: int) -> int:
        candidates = [i for i in range(k, n) if rows[i][k]]
        if not candidates:
            raise SingularMatrixError(f"A is singular: column {k} adds nothing new; remove it")
        return max(candidates, key=lambda i: relative_size(rows[i], k))

    sign = (-1) ** eliminate(rows, largest_for_its_row)
    return [sign] + scales, min(relative_size(row, k) for k, row in enumerate(rows))


def _one_like(A: Matrix) -> Number:
    """The number 1, in the type in which the entries of A divide."""
    try:
        zero = sum(map(sum, A)) * 0
        return (zero + 1) / 1 if zero == 0 else 1.0  # If it is NaN, floats overflowed.
    except TypeError:
        raise ValueError("Decimals do not mix with floats or Fractions: use one type") from None


def _product_in_range(factors: Vector) -> Number:
    """Taking large and small by turns keeps a product from overflowing on the way."""
    factors = sorted(factors, key=abs)
    product = factors.pop()
    while factors:
        product *= factors.pop() if abs(product) < 1 else factors.pop(0)
    return product

"""Lesson 1: matrices as lists of rows, and Gaussian elimination.

Entries may be floats, Fractions or Decimals, and answers come in the same type; ints divide into
floats. This file needs no other, so it can be copied alone.
"""

from __future__ import annotations

from math import isfinite, sqrt
from operator import mul

TYPE_CHECKING = False  # What follows is for type checkers only: typing is slow to import.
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
    return [list(column) for column in zip(*checked(A, "A"))]


def matmul(A: Matrix, B: Matrix) -> Matrix:
    """Each row of A times each column of B.

    >>> matmul([[1, 2], [3, 4]], [[0, 1], [1, 0]])
    [[2, 1], [4, 3]]
    """
    A, B = checked(A, "A"), checked(B, "B")
    if len(A[0]) != len(B):
        raise ValueError(f"A has {len(A[0])} columns, so it needs as many rows, not {len(B)}")
    columns = list(zip(*B))
    return [[dot(row, column) for column in columns] for row in A]


def matvec(A: Matrix, v: Vector) -> Vector:
    """Each row of A times the vector v.

    >>> matvec([[1, 2], [3, 4]], [10, 1])
    [12, 34]
    """
    return [row[0] for row in matmul(A, checked([[value] for value in v], "v"))]


def identity(n: int) -> Matrix:
    """Ones on the diagonal, zeros elsewhere.

    >>> identity(2)
    [[1, 0], [0, 1]]
    """
    if n < 1:
        raise ValueError(f"n is {n}: a matrix needs at least one row")
    return [[0] * i + [1] + [0] * (n - 1 - i) for i in range(n)]


def eliminate(rows: Matrix, choose_pivot: Any) -> int:
    """Turn the equations [A | b] into a triangle, in place, and count the swaps of rows.

    choose_pivot(rows, k) says which row to use for clearing column k.
    """
    swaps = 0
    for k in range(len(rows)):
        chosen = choose_pivot(rows, k)
        if chosen != k:
            rows[k], rows[chosen] = rows[chosen], rows[k]
            swaps += 1
        pivot_row = rows[k][k:]
        for row in rows[k + 1 :]:
            if row[k]:  # Take away the multiple of the pivot row that leaves zero in column k.
                factor = row[k] / pivot_row[0]
                row[k:] = [a - factor * b for a, b in zip(row[k:], pivot_row)]
    return swaps


def back_substitute(triangle: Matrix, side: int) -> Vector:
    """The unknowns, last first: each row has just one that the rows below it have not given.

    side is the column that holds b. Here 2x + y = 7 and 4y = 4:

    >>> back_substitute([[2, 1, 7], [0, 4, 4]], side=2)
    [3.0, 1.0]
    """
    n = len(triangle)
    x: Vector = []
    for k in range(n - 1, -1, -1):
        row = triangle[k]
        x.insert(0, (row[side] - dot(row[k + 1 : n], x)) / row[k])
    return x


def solve(A: Matrix, b: Any) -> Any:
    """The x for which A·x = b. If b is a matrix, each of its columns gives a column of x.

    >>> solve([[2, 0], [0, 4]], [6, 2])
    [3.0, 0.5]
    """
    b = b.tolist() if hasattr(b, "tolist") else list(b)
    if not (b and isinstance(b[0], (list, tuple))):
        return [row[0] for row in solve(A, [[value] for value in b])]
    triangle, _ = _eliminate_safely(checked(A, "A"), checked(b, "b"))
    columns = [back_substitute(triangle, side) for side in range(len(b), len(triangle[0]))]
    if not all(map(_is_finite, map(sum, triangle + columns))):
        raise ValueError("the numbers grow too large for floats: rescale, or use Fractions")
    return [list(row) for row in zip(*columns)]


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
        triangle, factors = _eliminate_safely(A, [[] for _ in A])
    except SingularMatrixError:
        return _one_like(A) * 0
    factors = sorted(factors + [row[k] for k, row in enumerate(triangle)], key=abs)
    product = factors.pop()
    while factors:  # Taking large and small by turns keeps the product within range.
        product *= factors.pop(-1 if abs(product) < 1 else 0)
    return product


# The lesson ends here: go on to textbook.py. The rest guards against bad input and rounding.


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


def _is_finite(value: Any) -> bool:
    try:
        return bool(value * 0 <= 0)  # Infinity times zero is NaN, for which no comparison holds.
    except (TypeError, ArithmeticError):
        return False


def _eliminate_safely(A: Matrix, B: Matrix) -> tuple[Matrix, Vector]:
    """The triangle made from [A | B], and the factors that it lacks of A's determinant."""
    n = len(A)
    if len(A[0]) != n or len(B) != n:
        raise ValueError(f"A is {n} x {len(A[0])}: it must be square, with one row of b for each")
    one = _one_like(A + B)
    rows = [[one * value for value in a + b] for a, b in zip(A, B)]
    factors, weakest_pivot = _eliminate_with_pivoting(rows)
    epsilon = _machine_epsilon(one)
    if weakest_pivot * weakest_pivot < epsilon:
        # So small a pivot may be all error. Changing each entry by a share epsilon changes the
        # determinant by a share of up to epsilon·Σ|A[i][j]·inverse[j][i]|: could it reach zero?
        trial = [[one * value for value in a + unit] for a, unit in zip(A, identity(n))]
        _eliminate_with_pivoting(trial)
        shares = [dot(map(abs, A[i]), map(abs, back_substitute(trial, n + i))) for i in range(n)]
        if not n * epsilon * sum(shares) < 1:
            raise SingularMatrixError("A is singular within rounding: remove a dependent column")
    return rows, factors


def _eliminate_with_pivoting(rows: Matrix) -> tuple[Vector, Number]:
    """A small pivot magnifies rounding errors, so take the one that is largest for its row."""
    n, factors, sizes, strengths = len(rows), [], {}, []
    for row in rows:
        size = max(map(abs, row[:n]))
        if type(size) is float and size and not 1e-100 < size < 1e100:
            # The ratio of two such rows could overflow, so centre this one on 1.
            middle = sqrt(max(map(abs, row))) * sqrt(min(abs(value) for value in row if value))
            row[:], size = [value / middle for value in row], size / middle
            factors.append(middle)
        sizes[id(row)] = size  # By id, since the rows will be swapped.

    def largest_for_its_row(rows: Matrix, k: int) -> int:
        shares = {i: abs(rows[i][k]) / sizes[id(rows[i])] for i in range(k, n) if rows[i][k]}
        if not shares:
            raise SingularMatrixError(f"A is singular: column {k} adds nothing new; remove it")
        strengths.append(max(shares.values()))
        return max(shares, key=lambda i: shares[i])

    swaps = eliminate(rows, largest_for_its_row)
    return factors + [(-1) ** swaps], min(strengths)


def _one_like(A: Matrix) -> Number:
    """The number 1, in the type in which the entries of A divide."""
    try:
        zero = sum(map(sum, A)) * 0
        return (zero + 1) / 1 if zero == 0 else 1.0  # Only a sum of floats can overflow.
    except TypeError:
        raise ValueError("Decimals do not mix with floats or Fractions: use one type") from None


def _machine_epsilon(one: Number) -> Number:
    """The step after 1 in this type. 4/3 must be rounded, and the rest lays that error bare."""
    return abs((one * 4 / 3 - 1) * 3 - 1)

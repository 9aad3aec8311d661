"""Matrices as lists of rows, and Gaussian elimination.

Entries may be floats, Fractions or Decimals, and answers come in the same type; ints divide into
floats. This file needs no other, so it can be copied alone.
"""

from __future__ import annotations

from operator import mul

TYPE_CHECKING = False  # Importing typing would take longer than importing this whole package.
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    Number = Any
    Vector = list[Number]
    Matrix = list[Vector]
    Watcher = Callable[[str, int, int, Number, Matrix], None]


class SingularMatrixError(ValueError):
    """The equations have no single solution."""


def identity(n: int) -> Matrix:
    """Ones on the diagonal, zeros elsewhere.

    >>> identity(2)
    [[1, 0], [0, 1]]
    """
    if n < 1:
        raise ValueError(f"n is {n}: a matrix needs at least one row")
    return [[0] * i + [1] + [0] * (n - 1 - i) for i in range(n)]


def transpose(A: Matrix) -> Matrix:
    """Rows become columns.

    >>> transpose([[1, 2, 3], [4, 5, 6]])
    [[1, 4], [2, 5], [3, 6]]
    """
    return [list(column) for column in zip(*_checked(A, "A"))]


def dot(u: Iterable[Number], v: Iterable[Number]) -> Number:
    """The sum of products, unchecked: the inner loop of everything else."""
    return sum(map(mul, u, v))


def matmul(A: Matrix, B: Matrix) -> Matrix:
    """Each row of A times each column of B.

    >>> matmul([[1, 2], [3, 4]], [[0, 1], [1, 0]])
    [[2, 1], [4, 3]]
    """
    A, B = _checked(A, "A"), _checked(B, "B")
    if len(A[0]) != len(B):
        raise ValueError(f"A has {len(A[0])} columns, so it needs as many rows, not {len(B)}")
    columns = list(zip(*B))
    return [[dot(row, column) for column in columns] for row in A]


def matvec(A: Matrix, v: Vector) -> Vector:
    """Each row of A times the vector v.

    >>> matvec([[1, 2], [3, 4]], [10, 1])
    [12, 34]
    """
    return [row[0] for row in matmul(A, _checked([[value] for value in v], "v"))]


def solve(A: Matrix, b: Any, watch: Watcher | None = None) -> Vector | Matrix:
    """The x for which A·x = b. A matrix b holds one right-hand side in each column.

    watch(step, row, pivot_row, factor, rows) is told of each "swap" and "subtract".

    >>> solve([[2, 0], [0, 4]], [6, 2])
    [3.0, 0.5]
    """
    b = b.tolist() if hasattr(b, "tolist") else list(b)
    many = bool(b) and isinstance(b[0], (list, tuple))
    B = _checked(b if many else [[value] for value in b], "b")
    rows, _ = _triangular(_checked(A, "A"), B, watch)
    solutions = _back_substitute(rows)
    if not _are_finite(rows + solutions):
        raise ValueError("the numbers grow too large for floats: rescale, or use Fractions")
    return [list(row) for row in zip(*solutions)] if many else solutions[0]


def inverse(A: Matrix) -> Matrix:
    """The X for which A·X is the identity.

    >>> inverse([[2, 0], [0, 4]])
    [[0.5, 0.0], [0.0, 0.25]]
    """
    A = _checked(A, "A")
    return solve(A, identity(len(A)))


def determinant(A: Matrix) -> Number:
    """The product of the pivots, or zero if A is singular.

    >>> determinant([[2, 1], [4, 5]])
    6.0
    """
    A = _checked(A, "A")
    try:
        rows, product = _triangular(A, [[] for _ in A])
    except SingularMatrixError:
        return _one_like(A) * 0
    pivots = sorted([row[k] for k, row in enumerate(rows)], key=abs)
    while pivots:  # Alternating large and small keeps the product in range on the way.
        product *= pivots.pop(-1 if abs(product) < 1 else 0)
    return product


def _eliminate(rows: Matrix, watch: Watcher | None = None) -> tuple[int, Number]:
    """Clear everything below the diagonal, in place.

    Returns -1 after an odd number of swaps, else 1; and the smallest pivot, as a share of its row.
    """
    n = len(rows)
    sizes = [max(map(abs, row[:n])) or 1 for row in rows]
    sign, strengths = 1, []
    for k in range(n):
        # Dividing by a small number magnifies errors, so pivot on the largest for its row.
        candidates = [(abs(rows[i][k]) / sizes[i], i) for i in range(k, n) if rows[i][k]]
        if not candidates:
            raise SingularMatrixError(f"A is singular: column {k} adds nothing new; remove it")
        strength, best = max(candidates, key=lambda pair: pair[0])
        strengths.append(strength)
        if best != k:
            rows[k], rows[best] = rows[best], rows[k]
            sizes[k], sizes[best] = sizes[best], sizes[k]
            sign = -sign
            if watch:
                watch("swap", best, k, None, rows)
        for i in range(k + 1, n):
            if rows[i][k]:
                factor = _subtract(rows[i], rows[k], k)
                if watch:
                    watch("subtract", i, k, factor, rows)
    return sign, min(strengths)


def _subtract(row: Vector, pivot_row: Vector, k: int) -> Number:
    """Take from row the multiple of pivot_row that leaves zero in column k; return the multiple."""
    factor = times = row[k] / pivot_row[k]
    if type(factor) is float and not 1e-300 < abs(factor) < 1e300:  # Out of range: divide first.
        times, pivot_row = row[k], [value / pivot_row[k] for value in pivot_row]
    row[k:] = [a - times * b for a, b in zip(row[k:], pivot_row[k:])]
    row[k] -= row[k]  # Zero by design, whatever rounding left there.
    return factor


def _back_substitute(rows: Matrix) -> Matrix:
    """Solve a triangular system from the last row up, once for each right-hand side."""
    n = len(rows)
    # Each row with its pivot and the entries that multiply the unknowns found before it.
    upwards = [(row, row[k], row[k + 1 : n]) for k, row in enumerate(rows)][::-1]
    solutions = []
    for side in range(n, len(rows[0])):
        x: Vector = []
        for row, pivot, known in upwards:
            x.insert(0, (row[side] - dot(known, x)) / pivot)
        solutions.append(x)
    return solutions


def _triangular(A: Matrix, B: Matrix, watch: Watcher | None = None) -> tuple[Matrix, int]:
    """Eliminate in [A | B], and refuse an A that only rounding keeps from being singular."""
    n = len(A)
    if len(A[0]) != n or len(B) != n:
        raise ValueError(f"A is {n} x {len(A[0])}: it must be square, with one row of b for each")
    one = _one_like(A + B)
    rows = [[one * value for value in a + b] for a, b in zip(A, B)]
    sign, weakest = _eliminate(rows, watch)
    # 4/3 must be rounded, and what that leaves is the step after 1 in this type: 0 for Fraction.
    epsilon = abs((one * 4 / 3 - 1) * 3 - 1)
    if weakest * weakest < epsilon:
        # So small a pivot may be all error. Moving each entry by a share epsilon moves the
        # determinant by a share of up to epsilon·Σ|A[i][j]·inverse[j][i]|: could it reach zero?
        trial = [[one * value for value in a + unit] for a, unit in zip(A, identity(n))]
        _eliminate(trial)
        pairs = zip(A, _back_substitute(trial))
        if not n * epsilon * sum([dot(map(abs, a), map(abs, x)) for a, x in pairs]) < 1:
            raise SingularMatrixError("A is singular within rounding: remove a dependent column")
    return rows, sign


def _one_like(A: Matrix) -> Number:
    """The number 1, in the type in which the entries of A divide."""
    try:
        zero = sum(map(sum, A)) * 0
        return (zero + 1) / 1 if zero == 0 else 1.0  # Only a sum of floats can overflow.
    except TypeError:
        raise ValueError("Decimals do not mix with floats or Fractions: use one type") from None


def _are_finite(rows: Matrix) -> bool:
    """A NaN, an infinity or a non-number shows in the total. So may a mere overflow."""
    try:
        return bool(sum(map(sum, rows)) * 0 == 0)
    except (TypeError, ArithmeticError):
        return False


def _checked(A: Any, name: str) -> Matrix:
    """A as a list of lists, if it is a rectangle of finite numbers."""
    try:
        A = A.tolist() if hasattr(A, "tolist") else A
        rows: Matrix = [row if type(row) is list else list(row) for row in A]
        width = len(rows[0])
    except (TypeError, IndexError):
        width = 0
    if not width:
        raise ValueError(f"{name} must be a list of rows of numbers, such as [[1, 2], [3, 4]]")
    if set(map(len, rows)) == {width} and _are_finite(rows):
        return rows
    for i, row in enumerate(rows):
        if len(row) != width:
            raise ValueError(f"{name} row {i} has {len(row)} entries: give it {width}, like row 0")
        for j, value in enumerate(row):
            if not _are_finite([[value]]):
                raise ValueError(f"{name} row {i}, column {j} is {value!r}: use a finite number")
    return rows

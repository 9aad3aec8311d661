"""Lesson 1: matrices as lists of rows, and Gaussian elimination."""

# Entries may be floats, Fractions or Decimals, and answers come in the same type; ints divide into
# floats. This file needs no other, and it runs as it stands on MicroPython. Lesson 2 rests on
# solve, and lesson 3 on solve_exactly.

TYPE_CHECKING = False  # Blocks under this name never run. They are notes for type checkers.
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from decimal import Decimal
    from fractions import Fraction
    from typing import Any, TypeVar, overload

    N = TypeVar("N", int, float, Fraction, Decimal)  # A number.
    R = TypeVar("R", float, Fraction, Decimal)  # A number that stays in its type when divided.
    Vector = Iterable[N]
    Matrix = Sequence[Sequence[N]]
    Listed = list[list[N]]

try:
    from operator import mul
except ImportError:  # MicroPython has no such module.
    mul = lambda a, b: a * b  # noqa: E731


class SingularMatrixError(ValueError):
    """The equations have no single solution. columns lists the columns to blame, if known."""

    columns: "list[int]" = []


def dot(u: "Vector[N]", v: "Vector[N]") -> "N":
    """u[0]·v[0] + u[1]·v[1] + ..., as far as the shorter goes."""
    return sum(map(mul, u, v))  # type: ignore[no-any-return]


def transpose(A: "Matrix[N]") -> "Listed[N]":
    """Rows become columns."""
    return list(map(list, zip(*checked(A, "A"))))


def matmul(A: "Matrix[N]", B: "Matrix[N]") -> "Listed[N]":
    """Each row of A times each column of B."""
    A, B = checked(A, "A"), checked(B, "B")
    if len(A[0]) != len(B):
        raise ValueError(f"A has {len(A[0])} columns: multiply it by as many rows")
    columns = transpose(B)
    return [[dot(row, column) for column in columns] for row in A]


def matvec(A: "Matrix[N]", v: "Vector[N]") -> "list[N]":
    """Each row of A times the vector v."""
    return transpose(matmul(A, checked(v, "v", flat=True)))[0]


def identity(n: int) -> "Listed[int]":
    """Ones on the diagonal, zeros elsewhere."""
    if n < 1:
        raise ValueError(f"n is {n}: use 1 or more")
    return [[int(i == j) for j in range(n)] for i in range(n)]


if TYPE_CHECKING:  # This only tells an editor that x has the shape of b.

    @overload
    def solve(A: "Matrix[R]", b: "Vector[R]") -> "list[R]": ...
    @overload
    def solve(A: "Matrix[R]", b: "Matrix[R]") -> "Listed[R]": ...


def solve(A: "Matrix[R]", b: "Any") -> "Any":
    """The x for which A·x = b. If b is a matrix, each of its columns gives a column of x.

    >>> solve([[2, 1], [4, 6]], [7, 18])  # 2x + y = 7 and 4x + 6y = 18
    [3.0, 1.0]
    """
    A, flat = checked(A, "A"), is_flat(b)
    rows = _equations(A, checked(b, "b", flat))  # A row of A and then of b is one equation.
    for k in range(len(rows)):
        swap_in_pivot(rows, k)
        eliminate_below(rows, k)
    x = back_substitute(rows)

    # A pivot under √epsilon of the largest row, or 1e-8 for floats, may be all rounding error.
    size = max(sum(map(abs, row)) for row in A)
    smallest_pivot = min(abs(row[k]) for k, row in enumerate(rows))
    if (smallest_pivot / size) ** 2 < machine_epsilon(smallest_pivot):
        _pivots_or_error(A)  # It looks more closely, and raises an error if so.
    return x[0] if flat else transpose(x)


def swap_in_pivot(rows: "Listed[R]", k: int) -> bool:
    # Bring up the row whose entry in column k is largest beside its own row's biggest, and say if
    # it moved. That entry is the pivot. We divide by it next, and a small one would magnify errors.
    sizes = {i: max(map(abs, rows[i][k : len(rows)])) for i in _possible_pivots(rows, k)}
    _check_in_range(max(sizes.values()) / min(sizes.values()))
    best = max(sizes, key=lambda i: abs(rows[i][k]) / sizes[i])
    rows[k], rows[best] = rows[best], rows[k]
    return best != k


def eliminate_below(rows: "Listed[R]", k: int) -> None:
    # From each row below row k, take the multiple of row k that leaves zero in column k.
    top = rows[k]
    for row in rows[k + 1 :]:
        factor = row[k] / top[k]
        for j in range(k, len(row)):
            row[j] -= factor * top[j]


def back_substitute(rows: "Listed[R]") -> "Listed[R]":
    # After elimination the last row has one unknown, and each row above it has one more.
    n, answers = len(rows), []
    for side in range(n, len(rows[0])):  # An answer for each column of b.
        x: "list[R]" = []
        for k in reversed(range(n)):
            x.insert(0, (rows[k][side] - dot(rows[k][k + 1 : n], x)) / rows[k][k])
        answers.append(x)
    _check_in_range(sum(map(sum, rows + answers)))
    return answers


def inverse(A: "Matrix[R]") -> "Listed[R]":
    """The X for which A·X is the identity."""
    A = checked(A, "A")
    return solve(A, identity(len(A)))  # type: ignore[type-var, return-value]


def determinant(A: "Matrix[R]") -> "R":
    """The product of the pivots, negated for each swap. Zero if A is singular."""
    A = checked(A, "A")
    try:
        pivots: "list[R]" = sorted(_pivots_or_error(A), key=abs)
    except SingularMatrixError:
        return A[0][0] * 0  # type: ignore[no-any-return]
    product = pivots.pop()
    while pivots:  # Large and small by turns, so that it does not overflow on the way.
        product *= pivots.pop(-1 if abs(product) < 1 else 0)
    return product


def solve_exactly(A: "Matrix[int]", b: "list[Any]") -> "tuple[list[Any], int]":
    """As solve, in whole numbers: the numerators of x, and their denominator, A's determinant.

    >>> solve_exactly([[2, 1], [4, 6]], [7, 18])  # x = 24/8 and y = 8/8
    ([24, 8], 8)
    """
    flat = is_flat(b)
    rows = _side_by_side(A, [[value] for value in b] if flat else b)
    if type(sum(map(sum, rows))) is not int:  # One float or Fraction would show in the sum.
        raise ValueError("solve_exactly takes only ints: scale the equations, or use solve")

    # Multiply where solve divides (Bareiss, 1968). That would double the digits at each step, but
    # every new entry is a multiple of the previous pivot (Sylvester's identity), so that is divided
    # out. In the example, the last row becomes 2·[4, 6, 18] - 4·[2, 1, 7] = [0, 8, 8].
    n, width, previous_pivot = len(rows), len(rows[0]), 1
    for k in range(n):
        if rows[k][k] == 0:  # Nothing is rounded, so any other pivot will do.
            i = _possible_pivots(rows, k)[0]
            rows[k], rows[i] = rows[i], [-value for value in rows[k]]  # Keeps the determinant.
        top, pivot = rows[k], rows[k][k]
        for row in rows[k + 1 :]:
            for j in range(k + 1, width):  # Column k would become 0, but is never read again.
                row[j] = (pivot * row[j] - row[k] * top[j]) // previous_pivot
        previous_pivot = pivot

    # The last pivot is the determinant, and each unknown times that is whole (Cramer's rule). So
    # substitute back for those products, and keep each in the place of its row's b. The last row's
    # is there already: 8·y = 8. The one above gives 8·x = (8·7 - 1·8) / 2 = 24.
    determinant = pivot
    for k in reversed(range(n - 1)):
        row = rows[k]
        for j in range(n, width):
            rest = determinant * row[j]
            for i in range(k + 1, n):
                rest -= row[i] * rows[i][j]  # Row i holds its answer by now.
            row[j] = rest // row[k]
    return [row[n] if flat else row[n:] for row in rows], determinant


# The lesson ends here. The rest guards against bad input, and against answers that are all error.


def checked(A: "Any", name: str, flat: bool = False) -> "Listed[Any]":
    # A as a list of lists, if it is a rectangle of finite numbers. A flat A makes one column.
    try:
        rows = [[row] if flat else list(row) for row in A]
    except TypeError:
        rows = []
    gave_keys = isinstance(A, (dict, set)) or hasattr(A, "columns")  # As a data frame does.
    if gave_keys or not rows or not rows[0]:
        raise ValueError(f"{name} must be a list of one or more {'numbers' if flat else 'rows'}")
    for i, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise ValueError(f"{name} row {i} has {len(row)} entries: give it as many as row 0")
        for j, value in enumerate(row):
            if hasattr(value, "item"):  # numpy's integers wrap around, and Python's do not.
                row[j] = value = value.item()
            if not _is_finite(value):
                shown = repr(value)  # CircuitPython 7 has no !r in f-strings.
                raise ValueError(f"{name} row {i}, column {j} is {shown}: use a finite number")
    return rows


def is_flat(values: "Any") -> bool:
    # Whether the first of the values is a number, not a row.
    try:
        len(values[0])
    except (TypeError, LookupError):
        return True
    return isinstance(values[0], str)  # Text is a bad number, and no row of characters.


def machine_epsilon(number: "R") -> "R":
    # The smallest step from 1 that numbers of its type can take. Fractions can take any.
    one = type(number)(1)
    step = one * 0 if hasattr(one, "denominator") else one
    while one - step / 2 < one < one + step / 2:
        step /= 2
    return step


def _is_finite(value: "Any") -> bool:
    try:
        return bool(value * 0 <= 0)  # Infinity times 0 is NaN, for which no comparison holds.
    except (TypeError, ArithmeticError):
        return False


def _check_in_range(value: object) -> None:
    if not _is_finite(value):
        raise ValueError("the numbers grow too large for floats: rescale, or use Fractions")


def _side_by_side(A: "Matrix[N]", B: "Listed[Any]") -> "Listed[N]":
    if set(map(len, A)) != {len(A)} or len(B) != len(A) or len(set(map(len, B))) > 1:
        raise ValueError("A must be square, with one row of b for each of its own, none ragged")
    return [list(a) + list(b) for a, b in zip(A, B)]


def _equations(A: "Matrix[R]", B: "Listed[Any]") -> "Listed[R]":
    # [A | B] with every entry in the one type in which they divide.
    rows = _side_by_side(A, B)
    try:
        one: "R" = type(sum(map(sum, rows)) / 1)(1)  # type: ignore[assignment]
    except TypeError:
        raise ValueError("Decimals do not mix with floats or Fractions: use one type") from None
    return [[one * value for value in row] for row in rows]


def _possible_pivots(rows: "Listed[N]", k: int) -> "list[int]":
    found = [i for i in range(k, len(rows)) if rows[i][k]]
    if not found:
        error = SingularMatrixError(f"A is singular: column {k} adds nothing new; remove it")
        error.columns = [k]
        raise error
    return found


def _pivots_or_error(A: "Matrix[R]") -> "list[R]":
    # The pivots, negated where rows were swapped; or an error if rounding could make A singular.
    # A relative error of epsilon in each entry changes the determinant by up to
    # epsilon·Σ|A[i][j]·inverse[j][i]| of itself, so the test is whether that can reach 1.
    n, pivots = len(A), []
    rows = _equations(A, identity(n))
    for k in range(n):
        sign = -1 if swap_in_pivot(rows, k) else 1
        eliminate_below(rows, k)
        pivots.append(sign * rows[k][k])
    change = sum(dot(map(abs, row), map(abs, x)) for row, x in zip(A, back_substitute(rows)))
    if n * machine_epsilon(pivots[0]) * change >= 1:
        raise SingularMatrixError("A is singular within rounding: remove a dependent column")
    return pivots

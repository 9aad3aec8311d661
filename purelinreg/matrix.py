"""Lesson 1 of purelinreg 0.4.0: matrices as lists of rows, and Gaussian elimination."""

# Entries may be floats, ints, Fractions or Decimals. This file needs no other. Helpers such as
# checked_matrix and is_flat (is it one list, not a list of rows?) come after the lesson.

import math
import sys


def dot(u: list[float], v: list[float]) -> float:
    """Multiply matching entries, and add up the products.

    >>> dot([1, 2], [3, 4])  # 1·3 + 2·4
    11
    """
    if len(u) != len(v):
        raise ValueError(f"one vector has {len(u)} entries and the other {len(v)}: make them match")
    return sum([a * b for a, b in zip(u, v)])


def transpose(A: list[list[float]]) -> list[list[float]]:
    """Turn the rows into columns.

    >>> transpose([[1, 2], [3, 4]])
    [[1, 3], [2, 4]]
    """
    A = checked_matrix(A, "A")  # A copy, or an error if A is not a rectangle of numbers.
    return [list(column) for column in zip(*A)]  # zip takes one entry from each row in turn.


def matmul(A: list[list[float]], B: list[list[float]]) -> list[list[float]]:
    """The matrix product: the dot product of each row of A with each column of B.

    >>> matmul([[1, 2], [3, 4]], [[1, 0], [1, 1]])
    [[3, 2], [7, 4]]
    """
    A, B = checked_matrix(A, "A"), checked_matrix(B, "B")
    if len(A[0]) != len(B):
        raise ValueError(f"A has {len(A[0])} columns: multiply it by as many rows")
    columns = transpose(B)
    return [[dot(row, column) for column in columns] for row in A]


def matvec(A: list[list[float]], v: list[float]) -> list[float]:
    """The dot product of each row of A with the vector v."""
    A, v = checked_matrix(A, "A"), checked_vector(v, "v")
    return [dot(row, v) for row in A]


def identity(n: int) -> list[list[int]]:
    """The n x n matrix with ones on the diagonal and zeros elsewhere."""
    if n < 1:
        raise ValueError(f"n is {n}: use 1 or more")
    return [[1 if i == j else 0 for j in range(n)] for i in range(n)]


# Gaussian elimination. Most of the examples solve 2x + y = 7 and 4x + 6y = 18. A name that starts
# with an underscore is a check or a conversion, and you can pass over it.


def solve(A: list[list[float]], b: list[float]) -> list[float]:
    """The x for which A·x = b. If b is a matrix, each of its columns gives a column of x.

    >>> solve([[2.0, 1.0], [4.0, 6.0]], [7.0, 18.0])
    [3.0, 1.0]
    """
    A, b = checked_matrix(A, "A"), checked_array(b, "b")
    rows, n = augment(A, b), len(A)
    if _are_ints(rows):  # Then nothing need be rounded until the end. See solve_exactly, below.
        numerators, denominator = solve_exactly(A, b)
        return _as_nearest_floats(numerators, denominator)

    rows = _of_one_type(rows)  # Any ints among floats become floats.
    for k in range(n):
        swap_in_pivot(rows, k)
        eliminate_below(rows, k)
    # b's columns start at index n. Usually there is just one, but inverse solves for several.
    solutions = [back_substitute(rows, j) for j in range(n, len(rows[0]))]
    _check_solutions(A, rows, solutions)  # An error, if the answer may be all rounding error.
    return solutions[0] if is_flat(b) else transpose(solutions)


def augment(A: list[list[float]], b: list[float]) -> list[list[float]]:
    """Write b to the right of A, so that each row is one whole equation.

    >>> augment([[2, 1], [4, 6]], [7, 18])
    [[2, 1, 7], [4, 6, 18]]
    """
    return [list(left) + list(right) for left, right in zip(A, _rows_of_b(A, b))]


def swap_in_pivot(rows: list[list[float]], k: int) -> bool:
    """Swap into row k the best row to eliminate column k with, and say whether it moved.

    >>> rows = [[1, 9, 10], [2, 1, 3]]  # x + 9y = 10 and 2x + y = 3
    >>> swap_in_pivot(rows, 0), rows
    (True, [[2, 1, 3], [1, 9, 10]])
    """
    # The pivot is the entry that we divide by next, and a small one magnifies rounding errors. So
    # divide each candidate by the largest coefficient in its own row (b does not count), and take
    # the greatest: in the example, 2/2 beats 1/9. This is called scaled partial pivoting.
    n = len(rows)
    candidates = _rows_with_a_pivot(rows, k)  # Those not 0 in column k. An error if there are none.
    largest = {i: max(map(abs, rows[i][k:n])) for i in candidates}  # By row, ignoring signs.
    _check_in_range([max(largest.values()) / min(largest.values())])  # Guards against overflow.
    best = max(candidates, key=lambda i: abs(rows[i][k]) / largest[i])
    rows[k], rows[best] = rows[best], rows[k]
    return best != k


def eliminate_below(rows: list[list[float]], k: int) -> None:
    """From each row below row k, subtract the multiple of row k that leaves 0 in column k.

    >>> rows = [[2, 1, 7], [4, 6, 18]]
    >>> eliminate_below(rows, 0)  # Subtract 4/2 times the first row from the second.
    >>> rows
    [[2, 1, 7], [0.0, 4.0, 4.0]]
    """
    pivot_row = rows[k]
    for row in rows[k + 1 :]:
        factor = row[k] / pivot_row[k]
        for j in range(k, len(row)):
            row[j] -= factor * pivot_row[j]


def back_substitute(rows: list[list[float]], b_index: int) -> list[float]:
    """Find the unknowns from the last row up, with b at the given index in each row.

    >>> back_substitute([[2, 1, 7], [0, 4, 4]], 2)  # y = 4 / 4, and then x = (7 - 1·y) / 2
    [3.0, 1.0]
    """
    # After elimination the last row has one unknown, and each row above it has one more.
    n = len(rows)
    x = [0.0] * n
    for k in reversed(range(n)):
        right_side = rows[k][b_index]
        for j in range(k + 1, n):
            right_side -= rows[k][j] * x[j]
        x[k] = right_side / rows[k][k]
    return x


def inverse(A: list[list[float]]) -> list[list[float]]:
    """The matrix X for which A·X is the identity.

    >>> inverse([[2.0, 1.0], [4.0, 6.0]])
    [[0.75, -0.125], [-0.5, 0.25]]
    """
    # Multiplying by the identity changes nothing, like multiplying by 1. So the inverse, written
    # A⁻¹, undoes A: if A·x = b, then x = A⁻¹·b.
    A = checked_matrix(A, "A")
    return solve(A, identity(len(A)))


def determinant(A: list[list[float]]) -> float:
    """The product of the pivots, with a change of sign for each swap. 0 means no single solution.

    >>> determinant([[2.0, 1.0], [4.0, 6.0]])  # The pivots are 2 and 4.
    8.0
    """
    # For two equations it is the difference of the two diagonal products: 2·6 - 1·4 in the example.
    # Swapping the two rows would give 4·1 - 6·2, which shows why a swap changes the sign.
    A = checked_matrix(A, "A")
    if _is_singular(A):  # Elimination would reach a column with only zeros to choose from.
        return type(A[0][0])(0)  # 0, as a float if the entries are floats.
    if _are_ints(A):
        return solve_exactly(A, [0] * len(A))[1]  # It finds the determinant, whatever b is.

    rows, pivots = _of_one_type(A), []
    for k in range(len(rows)):
        sign = -1 if swap_in_pivot(rows, k) else 1
        eliminate_below(rows, k)
        pivots.append(sign * rows[k][k])
    return _product(pivots)


# The same two steps in whole numbers, which Python never rounds. This is Bareiss's method (1968).
# Each of its divisions comes out whole. The proof of that is beyond this lesson, so the comments
# give examples, and lesson 3 needs only the result.


def solve_exactly(A: list[list[int]], b: list[int]) -> tuple[list[int], int]:
    """Solve A·x = b for ints. Gives the numerators of x, and their denominator: A's determinant.

    >>> solve_exactly([[2, 1], [4, 6]], [7, 18])  # x = 24/8 and y = 8/8
    ([24, 8], 8)
    """
    rows, n = augment(A, b), len(A)
    if not _are_ints(rows):
        raise ValueError("solve_exactly takes only ints: scale the equations, or use solve")
    for k in range(n):
        if rows[k][k] == 0:  # Nothing is rounded, so any pivot but 0 will do.
            i = _rows_with_a_pivot(rows, k)[0]
            # A swap changes the determinant's sign, and negating one equation changes it back.
            rows[k], rows[i] = rows[i], [-value for value in rows[k]]
        eliminate_below_exactly(rows, k)
    solutions = [back_substitute_exactly(rows, j) for j in range(n, len(rows[0]))]
    numerators = solutions[0] if is_flat(b) else [list(row) for row in zip(*solutions)]
    return numerators, rows[n - 1][n - 1]


def eliminate_below_exactly(rows: list[list[int]], k: int) -> None:
    """As eliminate_below, but each row is first multiplied by the pivot, so no fraction arises.

    >>> rows = [[2, 1, 7], [4, 6, 18]]
    >>> eliminate_below_exactly(rows, 0)  # 2 times the second row, less 4 times the first.
    >>> rows
    [[2, 1, 7], [0, 8, 8]]
    """
    # Multiplying by the pivot would double the digits at every step. But from the second step on,
    # every new entry is a multiple of the previous step's pivot, so we divide by that:
    #
    #     2  1  1      2  1  1      2  1  1     The first pivot is 2, and 3 becomes 2·3 - 1·1 = 5.
    #     1  3  1  ->  0  5  1  ->  0  5  1     The second is 5, and 7 becomes (5·7 - 1·1) / 2 = 17.
    #     1  1  4      0  1  7      0  0  17    This last pivot is the determinant.
    pivot_row, pivot = rows[k], rows[k][k]
    previous_pivot = rows[k - 1][k - 1] if k > 0 else 1
    for row in rows[k + 1 :]:
        for j in range(k + 1, len(row)):
            row[j] = (pivot * row[j] - row[k] * pivot_row[j]) // previous_pivot
        row[k] = 0


def back_substitute_exactly(rows: list[list[int]], b_index: int) -> list[int]:
    """As back_substitute, but it finds each unknown times the determinant.

    >>> back_substitute_exactly([[2, 1, 7], [0, 8, 8]], 2)
    [24, 8]
    """
    # The determinant D is the last pivot, and D times each unknown is always whole. In the example
    # D is 8. The last row, 8y = 8, gives D·y = D·8 / 8 = 8. The first row, 2x + y = 7, then gives
    # D·x = (D·7 - D·y) / 2 = 24.
    n = len(rows)
    last_pivot, numerators = rows[n - 1][n - 1], [0] * n
    for k in reversed(range(n)):
        right_side = last_pivot * rows[k][b_index]
        for j in range(k + 1, n):
            right_side -= rows[k][j] * numerators[j]
        numerators[k] = right_side // rows[k][k]
    return numerators


# The lesson ends here. The rest guards against bad input and against answers that are all rounding
# error, and does the arithmetic that MicroPython lacks.

_OUT_OF_RANGE = "the numbers grow too large or small for floats: rescale, or use Fractions"


class SingularMatrixError(ValueError):
    """The equations have no single solution. columns lists the columns to blame, if known."""

    columns: list[int] = []


def as_entries(values: object, name: str, what: str = "numbers") -> list[object]:
    """The entries of a list, an array or an iterator."""
    try:
        if isinstance(values, (list, tuple)):
            entries = list(values)
        elif hasattr(values, "tolist"):
            entries = list(values.tolist())
        elif hasattr(values, "columns") or hasattr(values, "items") or hasattr(values, "issubset"):
            entries = []  # A data frame or a mapping would give its keys, and a set has no order.
        else:  # A generator may refill one list for each row, so its rows are copied as they come.
            entries = [value.copy() if hasattr(value, "copy") else value for value in values]
    except TypeError:
        entries = []
    if not entries:
        raise ValueError(f"{name} must be a list of one or more {what}")
    return entries


def checked_vector(values: object, name: str, unit: str = " row") -> list[float]:
    """A copy of the values, or an error if they are not all finite numbers."""
    vector = as_entries(values, name)
    types = set(map(type, vector))
    if types == {int} or (types == {float} and _is_finite(sum(vector))):
        return vector  # Checking the list as a whole halves the time of a fit to 100,000 points.
    for i, value in enumerate(vector):
        if hasattr(value, "tolist"):  # numpy's ints wrap around, and its masked values act as 0.
            vector[i] = value = value.tolist()
        if not _is_finite(value):
            shown = repr(value)  # CircuitPython 7 has no !r in f-strings.
            raise ValueError(f"{name}{unit} {i} is {shown}: use a finite number")
    return vector


def checked_matrix(A: object, name: str) -> list[list[float]]:
    """A copy of A, or an error if it is not a rectangle of finite numbers."""
    rows = as_entries(A, name, "rows")
    if is_flat(rows):
        raise ValueError(f"{name} must be a list of one or more rows")
    for i, row in enumerate(rows):
        rows[i] = checked_vector(row, f"{name} row {i}", ", column")
        if len(rows[i]) != len(rows[0]):
            raise ValueError(f"{name} row {i} has {len(rows[i])} entries: give as many as in row 0")
    return rows


def checked_array(values: object, name: str) -> list[object]:
    """A checked vector or a checked matrix, whichever was given."""
    values = as_entries(values, name, "numbers, or of rows")
    return checked_vector(values, name) if is_flat(values) else checked_matrix(values, name)


def is_flat(values: object) -> bool:
    """Whether the first of the values is a single number, and not a row."""
    try:
        len(values[0])
    except (TypeError, LookupError):
        return True
    return isinstance(values[0], str)  # Text counts as a bad number, not as a row of characters.


def machine_epsilon(number: float) -> float:
    """The smallest step from 1 that numbers of this type can take. It is 0 for Fractions."""
    one = type(number)(1)
    step = one * 0 if hasattr(one, "denominator") else one
    while one - step / 2 < one < one + step / 2:
        step /= 2
    return step


# The binary digits that a float stores: 53 on a computer, and 24 or 22 on a microcontroller.
FLOAT_BITS = 2 - math.frexp(machine_epsilon(1.0))[1]


def divide(top: int, bottom: int) -> float:
    """The float nearest to top / bottom, for bottom > 0."""
    if sys.implementation.name not in ("micropython", "circuitpython"):
        return top / bottom
    # There, / rounds both ints first. So find a few bits too many, and round those just once. The
    # last bit is set if there is a remainder, so that the result is not mistaken for a tie.
    power = bit_length(top) - bit_length(bottom) - FLOAT_BITS - 4
    bits, remainder = divmod(top << max(-power, 0), bottom << max(power, 0))
    answer = math.ldexp(float(bits | 1 if remainder else bits), power)
    if math.isinf(answer):
        raise OverflowError("the answer is too large for a float")
    return answer


def bit_length(value: int) -> int:
    """The number of binary digits, which MicroPython's ints have no method for."""
    return value.bit_length() if hasattr(value, "bit_length") else len(bin(abs(value))) - 2


def _is_finite(value: object) -> bool:
    """Whether the value is a real number other than infinity and NaN."""
    try:
        return bool(value * 0 <= 0)  # Infinity times 0 is NaN, for which no comparison holds.
    except (TypeError, ArithmeticError):
        return False


def _check_in_range(values: list[float]) -> None:
    """Refuse values that have overflowed."""
    if not all(map(_is_finite, values)):
        raise ValueError(_OUT_OF_RANGE)


def _are_ints(rows: list[list[float]]) -> bool:
    """Whether every entry is an int."""
    return {type(value) for row in rows for value in row} <= {int, bool}


def _rows_of_b(A: list[list[float]], b: list[float]) -> list[list[float]]:
    """b as one row for each row of A, or an error if the shapes do not match."""
    rows = [[value] for value in b] if is_flat(b) else b
    if set(map(len, A)) != {len(A)} or len(rows) != len(A) or len(set(map(len, rows))) > 1:
        raise ValueError("A must be square, with one row of b for each of its own, none ragged")
    return rows


def _of_one_type(rows: list[list[float]]) -> list[list[float]]:
    """A copy whose entries all have one type, which is not int."""
    try:
        one = type(sum(map(sum, rows)) / 1)(1)  # The sum has the widest of their types.
        return [[one * value for value in row] for row in rows]
    except TypeError:
        raise ValueError("Decimals do not mix with floats or Fractions: use one type") from None
    except OverflowError:
        raise ValueError(_OUT_OF_RANGE) from None


def _as_nearest_floats(numerators: list[int], denominator: int) -> list[float]:
    """Each of a vector or a matrix of numerators, divided by the denominator."""
    if not is_flat(numerators):
        return [_as_nearest_floats(row, denominator) for row in numerators]
    try:
        return [divide(top if denominator > 0 else -top, abs(denominator)) for top in numerators]
    except OverflowError:
        raise ValueError(_OUT_OF_RANGE) from None


def _rows_with_a_pivot(rows: list[list[float]], k: int) -> list[int]:
    """The rows from k on that are not 0 in column k, or an error if there are none."""
    found = [i for i in range(k, len(rows)) if rows[i][k]]
    if not found:
        error = SingularMatrixError(f"A is singular: column {k} adds nothing new; remove it")
        error.columns = [k]
        raise error
    return found


def _check_solutions(A: object, rows: list[list[float]], solutions: list[list[float]]) -> None:
    """Refuse an answer that overflowed, or that may be all rounding error."""
    for row in rows + solutions:
        _check_in_range(row)
    # The full test is slow. It is needed only if a pivot is under √epsilon of the largest row.
    size = max(sum(map(abs, row)) for row in A)
    pivot = min(abs(row[k]) for k, row in enumerate(rows))
    if (pivot / size) ** 2 < machine_epsilon(pivot) and _is_singular(A, type(pivot)(0)):
        raise SingularMatrixError("A is singular within rounding: remove a dependent column")


def _is_singular(A: list[list[float]], zero: float = 0) -> bool:
    """Whether the determinant is 0, or rounding errors could make it 0."""
    n = len(A)
    rows = augment(A, identity(n))
    rows[0][0] += zero  # If the caller works in floats, so must this, even for an A of ints.
    try:
        if _are_ints(rows):
            return not solve_exactly(A, [0] * n)[1]
        rows = _of_one_type(rows)
        for k in range(n):
            swap_in_pivot(rows, k)
            eliminate_below(rows, k)
    except SingularMatrixError:
        return True
    # A relative error of epsilon in each entry changes the determinant by up to
    # epsilon·Σ|A[i][j]·inverse[j][i]| of itself, so the test is whether that can reach 1.
    change = sum(abs(a * x) for i in range(n) for a, x in zip(A[i], back_substitute(rows, n + i)))
    _check_in_range([change])
    return n * machine_epsilon(rows[0][0]) * change >= 1


def _product(factors: list[float]) -> float:
    """Their product. Taking large and small by turns avoids overflow on the way."""
    factors = sorted(factors, key=abs)
    product = factors.pop()
    while factors:
        product *= factors.pop(-1 if abs(product) < 1 else 0)
    if product == 0 or not _is_finite(product):
        raise ValueError(_OUT_OF_RANGE)
    return product


# The annotations above are written for readers, and show only the usual case. matrix.pyi has the
# exact ones. A copy of this file that lacks it passes mypy because of the next line.
# mypy: ignore-errors

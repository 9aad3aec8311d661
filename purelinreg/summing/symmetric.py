"""matrix.py's elimination, put to work on XᵀX, which is symmetric and needs no swaps of rows."""

from __future__ import annotations

from ..arithmetic.compat import SHORTCUTS, mul
from ..data.combinations import add_multiples
from ..matrix import SingularMatrixError, dot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..matrix import Matrix, Vector

MANY_UNKNOWNS = 24  # Below this, no trick repays its cost.


def eliminate(rows: Matrix, choose_pivot) -> int:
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


class WeakPivot(SingularMatrixError):
    """The columns before this one leave next to nothing of it.

    combination holds a multiple of each column, so that together they come close to zero. triangle
    holds the rows that were eliminated before it.
    """

    def __init__(self, column: int, combination: Vector, triangle: Matrix) -> None:
        super().__init__(f"XᵀX is nearly singular in column {column}")
        self.column, self.combination, self.triangle = column, combination, triangle


def eliminated(xx: Matrix, sides: Matrix, spare_digits: int) -> Matrix:
    """The triangle made from [xx | sides], unless a pivot loses more than the spare digits."""
    rows = [row[:] for row in xx]
    for side in sides:
        for row, value in zip(rows, side):
            row.append(value)
    most_lost = 10**spare_digits

    def on_the_diagonal(rows: Matrix, k: int) -> int:
        if not rows[k][k] * most_lost > xx[k][k]:
            raise WeakPivot(k, combination_from(back_substitute(rows[:k], k), len(xx)), rows[:k])
        return k

    eliminate(rows, on_the_diagonal)
    return rows


def combination_from(coefficients: Vector, width: int) -> Vector:
    """A column less its regression on the columns before it."""
    return [-value for value in coefficients] + [1] + [0] * (width - len(coefficients) - 1)


def inverse_from(triangle: Matrix) -> Matrix:
    """Back substitution for the identity, from the last row up. Symmetry gives the other half."""
    n = len(triangle)
    inverse: Matrix = []
    for k in range(n - 1, -1, -1):
        pivot = triangle[k][k]
        reciprocal = 1 / pivot
        multiples = [-value * reciprocal for value in triangle[k][k + 1 : n]]
        if SHORTCUTS and n > MANY_UNKNOWNS and 4 * count_nonzero(multiples) < len(multiples):
            rows = [row for row, multiple in zip(inverse, multiples) if multiple]
            edge = add_multiples([pivot * 0] * len(multiples), list(filter(None, multiples)), rows)
        else:
            edge = [sum(map(mul, multiples, row)) for row in inverse]
        for row, value in zip(inverse, edge):
            row.insert(0, value)
        inverse.insert(0, [reciprocal + sum(map(mul, multiples, edge))] + edge)
    return inverse


def count_nonzero(values: Vector) -> int:
    return len(list(filter(None, values)))


def sparsest_first(xx: Matrix, columns: list[int]) -> list[int]:
    """A factor's dummies never meet, so eliminating them first keeps XᵀX mostly zeros."""
    return sorted(columns, key=lambda j: count_nonzero(xx[j]))


def part_of(xx: Matrix, columns: list[int]) -> Matrix:
    """The rows and columns of a square matrix that are listed, in that order."""
    return [list(map(xx[i].__getitem__, columns)) for i in columns]

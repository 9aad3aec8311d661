"""How sums of products are packed. u·v equals v·u, so only one of each pair is kept.

The columns are numbered: the ones, then X, then y. The ones and X are the terms. Row i of a
triangle holds the products of column i with the terms before it, and last with itself.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..matrix import Matrix, Number, Vector

    Triangle = Matrix


def partners(values: Vector, i: int, terms: int) -> Vector:
    """Of one value for each column, those that go with the entries in row i."""
    return values[: i + 1] if i <= terms else values[:terms] + [values[i]]


def entry_of(triangle: Triangle, i: int, j: int) -> Number:
    """The product of columns i and j, of which one is a term unless they are the same."""
    return triangle[i][-1] if i == j else triangle[max(i, j)][min(i, j)]


def squares_of(triangle: Triangle) -> Vector:
    """Each column's product with itself."""
    return [row[-1] for row in triangle]


def totals_of(triangle: Triangle) -> Vector:
    """Each column's product with the ones."""
    return [row[0] for row in triangle]


def products_with_terms(triangle: Triangle, terms: int, first: int) -> Matrix:
    """For each y column, its products with the terms from first on."""
    return [row[first:terms] for row in triangle[terms:]]


def square_of(triangle: Triangle, terms: int, first: int = 0) -> Matrix:
    """The whole symmetric table of the terms from first on."""
    square: Matrix = []
    for row in triangle[first:terms]:
        for above, value in zip(square, row[first:]):
            above.append(value)
        square.append(row[first:])
    return square


def line_sums(triangle: Triangle) -> tuple[Number, ...]:
    """Σ1, Σx, Σx², Σy, Σxy and Σy², where there is one x and one y."""
    (ones,), (x, xx), (y, xy, yy) = triangle
    return ones, x, xx, y, xy, yy


def triangle_of(square: Matrix) -> Triangle:
    return [row[: i + 1] for i, row in enumerate(square)]


def added(first: Triangle, second: Triangle, sign: int = 1) -> Triangle:
    return [[a + sign * b for a, b in zip(u, v)] for u, v in zip(first, second)]

"""The product of every pair of columns, by plain multiplication: exact, if the numbers are ints."""

from __future__ import annotations

from ..arithmetic.compat import SHORTCUTS, bit_length, mul
from ..data.combinations import is_sparse
from ..matrix import dot
from .triangle import entry_of, partners

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..matrix import Matrix, Vector
    from .triangle import Triangle

COLUMNS_IN_A_PACK = 24  # Longer integers gain little, and cost more to build.


def products_of(columns: list[Any], weights: Vector | None, terms: int) -> Triangle:
    """Σ weight·u·v for a column of ones and these columns."""
    if SHORTCUTS and set(map(type, columns)) != {list}:
        return _sparse_products(columns, weights, terms)
    rows = len(columns[0])
    weighted = [list(map(mul, column, weights)) for column in columns] if weights else columns
    triangle = [[sum(weights) if weights else rows]]
    if SHORTCUTS and terms > 2 and rows > 30 and type(weighted[0][0]) is int:
        return triangle + _packed_products(columns, weighted, triangle[0][0], terms)
    for i, u in enumerate(weighted):
        row = [sum(u)]
        for v in partners(columns, i, terms - 1):
            row.append(sum(map(mul, u, v)))
        triangle.append(row)
    return triangle


def _packed_products(columns: Matrix, weighted: Matrix, total_weight: int, terms: int) -> Matrix:
    """Columns are packed side by side into long integers: one multiplication then does many."""
    largest = max(max(max(column), -min(column)) for column in columns)
    width = bit_length(total_weight * largest * largest) + 1  # Room for any sum and its sign.
    rows = []
    packs: Matrix = []
    for i, (u, column) in enumerate(zip(weighted, columns)):
        is_term = i < terms - 1
        if is_term and i % COLUMNS_IN_A_PACK:
            packs[-1] = [(left << width) + right for left, right in zip(packs[-1], column)]
        elif is_term:
            packs.append(column)
        row, partners_left = [sum(u)], min(i + 1, terms - 1)
        for pack in packs:
            row += _unpacked(dot(u, pack), min(partners_left, COLUMNS_IN_A_PACK), width)
            partners_left -= COLUMNS_IN_A_PACK
        if not is_term:  # The y columns are not packed, so each needs its own square.
            row.append(dot(u, column))
        rows.append(row)
    return rows


def _unpacked(total: int, count: int, width: int) -> list[int]:
    """So many signed numbers of this many bits, from left to right."""
    half, mask, backwards = 1 << (width - 1), (1 << width) - 1, []
    for _ in range(count):
        backwards.append(((total + half) & mask) - half)
        total = (total + half) >> width
    return backwards[::-1]


def _sparse_products(columns: list[Any], weights: Vector | None, terms: int) -> Triangle:
    """Each Sparse column is multiplied only in the rows where it is not zero."""
    columns = [[1] * len(columns[0])] + columns
    triangle = [[0] * (min(i, terms) + 1) for i in range(len(columns))]
    dense = [i for i, column in enumerate(columns) if not is_sparse(column)]
    if len(dense) > 1:
        dense_terms = len([i for i in dense if i < terms])
        among_dense = products_of([columns[i] for i in dense[1:]], weights, dense_terms)
        for place, i in enumerate(dense):
            for other, j in enumerate(dense[: min(place, dense_terms)]):
                triangle[i][j] = entry_of(among_dense, place, other)
            triangle[i][-1] = entry_of(among_dense, place, place)
    else:
        triangle[0][0] = sum(weights or columns[0])

    met: Matrix = [[] for _ in columns[0]]  # For each row, the Sparse columns so far, and values.
    for i, column in enumerate(columns):
        if not is_sparse(column):
            continue
        weighted = column.values
        if weights:
            weighted = [value * weights[row] for row, value in zip(column.rows, column.values)]
        for j in dense:
            triangle[max(i, j)][min(i, j)] = dot(weighted, [columns[j][row] for row in column.rows])
        for row, value, weighted_value in zip(column.rows, column.values, weighted):
            met[row].append((i, value))
            for j, other_value in met[row]:
                triangle[i][j] += weighted_value * other_value
    return triangle

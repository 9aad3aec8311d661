"""An accelerator for the inner products of pairs of columns, which Sums forms one pair at a time.

Packing columns side by side into long integers is over twice as fast on 2,000 x 50. Skipping the
zeros of a factor's dummies is seven times as fast on 150 levels.

Results are the lower triangle of the symmetric table. The argument terms counts the leading columns
(the ones and X); the rest are y columns, which are not multiplied by one another. So row i holds
the products of column i with the terms before it, and last with itself.
"""

from operator import mul
lazy from collections.abc import Sequence
lazy from typing import Any

from ..data.cells import Grid, inner_product
from ..data.columns import Sparse, whole_keeping_sparse
from ..data.dataset import Data
from ..sums import Sums, whole_numbers
from .packing import unpacked
from .tables import table_for_each_y

LONG_NUMBER = 2**100  # Above this, multiplying is so slow that packing saves little.
COLUMNS_IN_A_PACK = 24  # Longer integers gain little, and cost more to build.


def quick_sums(data: Data) -> list[Sums]:
    """The Sums of X with each y column. The products within X are formed only once."""
    columns, scales = zip(*map(whole_keeping_sparse, [*data.columns, *data.targets]))
    weights, weight_scale = whole_numbers(data.weights) if data.weights else (None, 1)
    terms, n = 1 + len(data.columns), data.rows - (weights.count(0) if weights else 0)
    triangle = products_of([[1] * data.rows, *columns], weights, terms)
    tables = table_for_each_y(triangle, [1, *scales], terms)
    return [Sums(table, own_scales, weight_scale, n) for table, own_scales in tables]


def products_of(columns: Sequence[Any], weights: list[int] | None, terms: int) -> list[list[Any]]:
    """The triangle of Σ weight·u·v. Columns are lists or Sparse, all of ints or all of floats."""
    if any(isinstance(column, Sparse) for column in columns):
        return _sparse_products(columns, weights, terms)
    weighted = [list(map(mul, column, weights)) for column in columns] if weights else columns
    if terms > 2 and type(columns[0][0]) is int:
        largest = max(max(max(column), -min(column)) for column in columns)
        if largest < LONG_NUMBER:
            largest_sum = sum(weights or [len(columns[0])]) * largest * largest
            return _packed_products(columns, weighted, largest_sum.bit_length() // 8 + 1, terms)
    return [
        [inner_product(u, v) for v in [*columns[: min(i, terms)], columns[i]]]
        for i, u in enumerate(weighted)
    ]


def _packed_products(
    columns: Sequence[list[int]], weighted: Sequence[list[int]], width: int, terms: int
) -> Grid:
    """The triangle, from columns packed width bytes apart so that one product yields many."""
    triangle, shift = [], 8 * width
    packs: Grid = []
    for i, (u, column) in enumerate(zip(weighted, columns)):
        if i < terms and i % COLUMNS_IN_A_PACK:
            packs[-1] = [(left << shift) + right for left, right in zip(packs[-1], column)]
        elif i < terms:
            packs.append(column)
        row: list[int] = []
        for pack in packs:
            count = min(min(i + 1, terms) - len(row), COLUMNS_IN_A_PACK)
            row += reversed(unpacked(inner_product(u, pack), count, width))
        triangle.append(row if i < terms else [*row, inner_product(u, column)])
    return triangle


def _sparse_products(columns: Sequence[Any], weights: list[int] | None, terms: int) -> Grid:
    """The triangle, skipping the zeros of Sparse columns, which must all be among the terms."""
    triangle = [[0] * (min(i, terms) + 1) for i in range(len(columns))]
    dense = [i for i, column in enumerate(columns) if not isinstance(column, Sparse)]
    dense_terms = [i for i in dense if i < terms]
    among_dense = (
        products_of([columns[i] for i in dense], weights, len(dense_terms)) if dense else []
    )
    for i, (*with_earlier, with_itself) in zip(dense, among_dense):
        for j, product in zip(dense_terms, with_earlier):
            triangle[i][j] = product
        triangle[i][-1] = with_itself

    seen_in_row: list[list[tuple[int, int]]] = [[] for _ in range(len(columns[0]))]
    for i in sorted(set(range(len(columns))) - set(dense)):
        rows, values = columns[i].rows, columns[i].values
        weighted = [value * weights[row] for row, value in zip(rows, values)] if weights else values
        for j in dense:
            triangle[max(i, j)][min(i, j)] = inner_product(
                weighted, [columns[j][row] for row in rows]
            )
        for row, value, weighted_value in zip(rows, values, weighted):
            seen_in_row[row].append((i, value))
            for j, other_value in seen_in_row[row]:
                triangle[i][j] += weighted_value * other_value
    return triangle

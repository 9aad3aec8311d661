"""Helpers for tables of sums of products: building them, moving their origin and multiplying."""

from itertools import compress
lazy from collections.abc import Sequence

from ..data.cells import Grid, Numbers, inner_product
from ..sums import Sums, ratio, whole_numbers


def square_of[Entry](triangle: list[list[Entry]]) -> list[list[Entry]]:
    """The symmetric matrix whose lower half this is."""
    return [row + [lower[i] for lower in triangle[i + 1 :]] for i, row in enumerate(triangle)]


def table_for_each_y[Entry](
    triangle: list[list[Entry]], figures: list[Entry], terms: int
) -> list[tuple[list[list[Entry]], list[Entry]]]:
    """Split the lower triangle for X and several y columns into a full table for each y.

    Its first terms rows are the ones and X. figures has a value per column, and is split likewise.
    """
    return [
        (square_of(triangle[:terms] + [y_row]), figures[:terms] + [y_figure])
        for y_row, y_figure in zip(triangle[terms:], figures[terms:])
    ]


def scaled_sums(table: Sequence[Numbers], origin: Numbers, n: int) -> tuple[Sums, list[int]]:
    """A table of sums about an origin as integer Sums, and that origin in the same units."""
    whole_origin, scales = zip(*map(ratio, origin))
    entries, weight_scale = whole_numbers([value for row in table for value in row])
    rows = [entries[start : start + len(table)] for start in range(0, len(entries), len(table))]
    whole = [[uv * u * v for uv, v in zip(row, scales)] for row, u in zip(rows, scales)]
    return Sums(whole, list(scales), weight_scale, n), list(whole_origin)


def about_zero(sums: Sums, origin: list[int]) -> Sums:
    """Turn sums about origin into sums about zero: Σ(u + c)(v + d) = Σuv + c·Σv + d·Σ(u + c)."""
    totals, table = sums.table[0], []
    for row, c in zip(sums.table, origin):
        moved_total = row[0] + c * totals[0]
        table.append([uv + c * v + d * moved_total for uv, v, d in zip(row, totals, origin)])
    return Sums(table, sums.scales, sums.weight_scale, sums.n)


def times(A: Grid, v: list[int]) -> list[int]:
    """A·v, skipping the zeros of A."""
    return [inner_product(compress(row, row), compress(v, row)) for row in A]


def is_null_vector(combination: list[int], table: Grid) -> bool:
    """Whether this combination of columns is so near zero that the columns must be dependent.

    The columns hold whole numbers of limited length, so a combination that is not zero cannot be
    arbitrarily small beside its parts.
    """
    diagonal = [table[j][j] for j in range(len(combination))]
    largest_part = max(c * c * entry for c, entry in zip(combination, diagonal, strict=True))
    return (
        sum_of_squares(combination, table) << 2 * max(diagonal).bit_length() + 100 <= largest_part
    )


def sum_of_squares(combination: list[int], table: Grid) -> int:
    """The sum of squares of a combination of a table's first columns: cᵀ·table·c."""
    return inner_product(combination, times(table, combination))


def part_of(A: list[list[int]], places: Sequence[int]) -> list[list[int]]:
    """The rows and columns of a square matrix that are listed, in that order."""
    return [[A[i][j] for j in places] for i in places]

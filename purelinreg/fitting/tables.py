"""Tables of sums in other forms: as half of one, in floats, or about a point in the data."""

from __future__ import annotations

from ..sums import Sums, bit_length, common_multiple, ratio

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from .cells import Numbers


def square_of(triangle: list[list[Any]]) -> list[list[Any]]:
    """The symmetric matrix whose lower half this is."""
    padded = [row + [0] * (len(triangle) - len(row)) for row in triangle]
    return [row + list(column[len(row) :]) for row, column in zip(triangle, zip(*padded))]


def scaled_sums(
    table: Sequence[Numbers], origin: Numbers, n: int, bits: int = 64
) -> tuple[Sums, list[int]]:
    """The table in whole numbers of at least so many bits, and the origin in the same units."""
    ratios = [list(map(ratio, row)) for row in table]
    sizes = [bit_length(row[j][0]) - bit_length(row[j][1]) for j, row in enumerate(ratios)]
    centres = list(map(ratio, origin))
    scales = [
        common_multiple(1 << max((sizes[0] - size) // 2, 0), bottom)
        for size, (_, bottom) in zip(sizes, centres)
    ]
    weight_scale = 1 << max(bits + 4 - sizes[0], 0)
    whole = [
        [top * factor * scale // bottom for (top, bottom), scale in zip(row, scales)]
        for row, factor in zip(ratios, [scale * weight_scale for scale in scales])
    ]
    whole_origin = [top * (scale // bottom) for (top, bottom), scale in zip(centres, scales)]
    return Sums(whole, scales, weight_scale, n), whole_origin


def about_zero(sums: Sums, origin: list[int]) -> Sums:
    """Σ(u + c)(v + d) = Σuv + c·Σv + d·(Σu + c·Σ1), exactly."""
    totals, table = sums.table[0], []
    for row, c in zip(sums.table, origin):
        moved_total = row[0] + c * totals[0]
        table.append([uv + c * v + d * moved_total for uv, v, d in zip(row, totals, origin)])
    return Sums(table, sums.scales, sums.weight_scale, sums.n)

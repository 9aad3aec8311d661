"""Numbers as whole numbers over one denominator, in which arithmetic is exact."""

from __future__ import annotations

from math import frexp, trunc

from .compat import MICROPYTHON, lcm, ratio

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def integers(column: Any) -> tuple[Any, int]:
    """Numerators and their common denominator.

    >>> integers([1, 0.5, 0.75])
    ([4, 2, 3], 4)
    """
    if type(column) is not list:  # A Product or a Sparse column has its own way.
        return column.as_integers()  # type: ignore[no-any-return]
    kinds = list(map(type, column))
    if not MICROPYTHON and column and kinds[0] is float and kinds.count(float) == len(column):
        # A float has 53 bits, so the power of two that makes the smallest whole makes all whole.
        smallest = min(column)
        if smallest <= 0:
            smallest = min(filter(None, map(abs, column)), default=2.0**53)
        shift = max(53 - frexp(smallest)[1], 0)
        try:
            scale = 2.0**shift
            return [trunc(value * scale) for value in column], 1 << shift
        except (OverflowError, ValueError):
            pass
    elif kinds.count(int) == len(column):
        return column, 1
    ratios = list(map(ratio, column))
    denominator = lcm(*{bottom for _, bottom in ratios})
    return [top * (denominator // bottom) for top, bottom in ratios], denominator

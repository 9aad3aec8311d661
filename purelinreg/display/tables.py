"""Tables as text and as HTML, and the rounding of the figures in them."""

from __future__ import annotations

from html import escape
from math import ceil, log10
from textwrap import fill

from ..data.cells import printable

WIDTH = 80
USUAL_THRESHOLDS = (0.001, 0.01, 0.05, 0.1)


def p_text(p: float) -> str:
    """Two digits, or as many as show on which side of a usual threshold it lies.

    >>> p_text(0.0412), p_text(0.0498)
    ('0.041', '0.0498')
    """
    if p < 1e-300:
        return "<1e-300"
    digits = 2
    while float(f"{p:.{digits}g}") in USUAL_THRESHOLDS and p not in USUAL_THRESHOLDS:
        digits += 1
    return f"{p:.{digits}g}"


def r2_text(r2: float) -> str:
    """Four decimals, or as many as show two digits of what is missing from 1.

    >>> r2_text(0.96671), r2_text(0.9999871)
    ('0.9667', '0.999987')
    """
    decimals = ceil(-log10(1 - r2)) + 1 if r2 < 1 else 4
    return f"{r2:.{min(max(decimals, 4), 16)}f}"


def aligned(rows: list[list[str]]) -> list[str]:
    """Names to the left and numbers to the right, closer together if the page is short of room."""
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows)]
    gap = "  " if sum(widths) + 2 * (len(widths) - 1) <= WIDTH else " "
    lines = [[row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])] for row in rows]
    return [gap.join(cells).rstrip() for cells in lines]


def table_text(rows: list[list[str]], remarks: list[str]) -> str:
    below = [fill(printable(line), WIDTH) for line in remarks]
    return "\n".join([*aligned(rows), "", *below]).rstrip("\n")


def table_html(rows: list[list[str]], remarks: list[str]) -> str:
    lines = []
    for i, row in enumerate(rows):
        tag = "td" if i else "th"
        lines.append("<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row) + "</tr>")
    return f"<table>{''.join(lines)}</table><p>{'<br>'.join(map(escape, remarks))}</p>"

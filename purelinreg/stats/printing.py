"""Tables as text, HTML and Markdown, and the rounding of the figures in them."""

import re
from html import escape
from math import ceil, log10
from textwrap import fill

from ..data.cells import printable

WIDTH = 80
USUAL_THRESHOLDS = (0.001, 0.01, 0.05, 0.1)


def p_text(p: float, digits: int = 2) -> str:
    """A p-value, with more digits if rounding would put it on a threshold such as 0.05.

    >>> p_text(0.0412), p_text(0.0498)
    ('0.041', '0.0498')
    """
    if p < 1e-300:
        return "<1e-300"
    while float(f"{p:.{digits}g}") in USUAL_THRESHOLDS and p not in USUAL_THRESHOLDS:
        digits += 1
    return f"{p:.{digits}g}"


def r2_text(r2: float) -> str:
    """R² to four decimals, or to as many as it takes to show two digits of 1 - R².

    >>> r2_text(0.96671), r2_text(0.9999871)
    ('0.9667', '0.999987')
    """
    decimals = ceil(-log10(1 - r2)) + 1 if r2 < 1 else 4
    return f"{r2:.{min(max(decimals, 4), 16)}f}"


def aligned(rows: list[list[str]]) -> list[str]:
    """A table's lines, with names aligned left and numbers right. A wide table gets less gap."""
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows)]
    gap = "  " if sum(widths) + 2 * (len(widths) - 1) <= WIDTH else " "
    lines = [[row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])] for row in rows]
    return [gap.join(cells).rstrip() for cells in lines]


def limit_titles(level: float) -> list[str]:
    return [f"{50 + side * 50 * level:g}%" for side in (-1, 1)]


def table_text(tables: list[list[list[str]]], remarks: list[str]) -> str:
    """Each table is a list of rows, and its first row is its heading."""
    parts = ["\n".join(aligned(rows)) for rows in tables]
    parts.append("\n".join(fill(printable(line), WIDTH) for line in remarks))
    return "\n\n".join(parts).rstrip("\n")


def table_html(tables: list[list[list[str]]], remarks: list[str]) -> str:
    parts = []
    for heading, *rows in tables:
        lines = [_html_row(heading, "th")] + [_html_row(row, "td") for row in rows]
        parts.append(f"<table>{''.join(lines)}</table>")
    return f"{''.join(parts)}<p>{'<br>'.join(map(escape, remarks))}</p>"


def _html_row(cells: list[str], tag: str) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"


def table_markdown(rows: list[list[str]], remarks: list[str]) -> str:
    heading, *body = [" | ".join(map(_markdown_text, row)) for row in rows]
    rule = "|---|" + "--:|" * (len(rows[0]) - 1)
    lines = [f"| {heading} |", rule, *[f"| {row} |" for row in body]]
    return "\n\n".join(["\n".join(lines), *map(_markdown_text, remarks)])


def _markdown_text(text: str) -> str:
    """Every sign that could start markup or end a cell is escaped."""
    return re.sub(r"[\\`*_\[\]|~$^@]", r"\\\g<0>", escape(printable(text), quote=False))

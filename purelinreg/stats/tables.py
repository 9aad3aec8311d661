"""Summaries as text and as HTML. All rounding for display happens here."""

from __future__ import annotations

from html import escape
from math import isnan
from textwrap import fill
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .summary import Summary

WIDTH = 80


def printable(text: str) -> str:
    """The text with line breaks and terminal codes spelled out, so that they stay text."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def p_text(p: float) -> str:
    return "<1e-300" if p < 1e-300 else f"{p:.2g}"


def aligned(rows: list[list[str]]) -> list[str]:
    """Names to the left and numbers to the right, closer together if the page is short of room."""
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows)]
    gap = "  " if sum(widths) + 2 * (len(widths) - 1) <= WIDTH else " "
    return [
        gap.join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
    ]


def summary_text(result: Summary) -> str:
    below = [fill(printable(line), WIDTH) for line in _figures(result) + result.notes]
    return "\n".join([*aligned(_cells(result)), "", *below])


def summary_html(result: Summary) -> str:
    rows = [
        "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row) + "</tr>"
        for i, row in enumerate(_cells(result))
        for tag in ["td" if i else "th"]
    ]
    below = "<br>".join(map(escape, _figures(result) + result.notes))
    return f"<table>{''.join(rows)}</table><p>{below}</p>"


def _cells(s: Summary) -> list[list[str]]:
    limits = [f"{50 + side * 50 * s.level:g}%" for side in (-1, 1)]
    rows = [["", "Estimate", "Std. error", "t" if isnan(s.deviance) else "z", "p", *limits]]
    columns = s.terms, s.coef, s.stderr, s.statistic, s.p_value, s.low, s.high
    for term, b, se, t, p, low, high in zip(*columns):
        rows.append(
            [term, f"{b:.6g}", f"{se:.4g}", f"{t:.4g}", p_text(p), f"{low:.5g}", f"{high:.5g}"]
        )
    return rows


def _figures(s: Summary) -> list[str]:
    last = f"{s.n:,} rows, AIC {s.aic:.2f}, BIC {s.bic:.2f}"
    if not isnan(s.deviance):
        null = f"null deviance {s.null_deviance:.6g}"
        return [f"Deviance {s.deviance:.6g} on {s.df} degrees of freedom, {null}", last]
    return [
        f"Residual standard error {s.sigma:.4g} on {s.df} degrees of freedom",
        f"R-squared {s.r2:.4f}, adjusted {s.adj_r2:.4f}; F {s.f:.4g}, p {p_text(s.f_p_value)}",
        last,
    ]

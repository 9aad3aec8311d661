"""A plain sentence for each check: what it found, and what to try."""

from __future__ import annotations

from math import isnan, sqrt
from textwrap import fill
from typing import TYPE_CHECKING

from .tables import WIDTH, p_text, printable

if TYPE_CHECKING:
    from .diagnose import Check, Diagnosis

SHAPIRO_LIMIT = 5000


def findings(d: Diagnosis, terms: list[str], unit: str) -> dict[str, str]:
    """A heading with the figures, and a sentence, for each check. unit is "row" or "line"."""
    normality = "Shapiro-Wilk" if len(d.rows) <= SHAPIRO_LIMIT else "Jarque-Bera"
    curve = "The data follow a curve that the model misses: try a squared term or a logarithm."
    spread = "The scatter changes with X, so the errors are off: try log(y) or weights."
    shape = "The residuals are not normal: look for an outlier, or transform y."
    return dict(
        [
            _test("Shape: RESET", d.reset, curve, "No sign of a missed pattern."),
            _test("Spread: Breusch-Pagan", d.breusch_pagan, spread, "The scatter looks even."),
            _test(f"Normality: {normality}", d.normality, shape, "The residuals look normal."),
            _order(d),
            _overlap(d, terms),
            _levers(d, unit),
            _influence(d, unit),
        ]
    )


def findings_text(d: Diagnosis) -> str:
    indented = [
        fill(printable(sentence), WIDTH, initial_indent="  ", subsequent_indent="  ")
        for sentence in d.findings.values()
    ]
    return "\n".join(f"{heading}\n{text}" for heading, text in zip(d.findings, indented))


def _test(name: str, check: Check, problem: str, fine: str) -> tuple[str, str]:
    if check.reason:
        return f"{name} nan", f"Undefined: {check.reason}."
    heading = f"{name} {check.statistic:.4g}, p {p_text(check.p_value)}"
    return heading, problem if check.p_value < 0.05 else fine


def _order(d: Diagnosis) -> tuple[str, str]:
    heading = f"Independence: Durbin-Watson {d.durbin_watson:.3g}"
    if isnan(d.durbin_watson):
        return heading, f"Undefined: {d.reset.reason}."
    # Independent residuals give about 2, with a deviation of 2/√n: flag the outer 1%.
    if abs(d.durbin_watson - 2) < 2.58 * 2 / sqrt(len(d.rows)):
        return heading, "No sign that a residual depends on the one before."
    advice = "if the rows are in time order, add a lagged term or fit differences"
    return heading, f"Each residual depends on the one before: {advice}."


def _overlap(d: Diagnosis, terms: list[str]) -> tuple[str, str]:
    heading = f"Collinearity: largest VIF {max(d.vif, default=1):.3g}"
    high = ", ".join(term for term, vif in zip(terms, d.vif) if vif > 10)
    if not high:
        return heading, "Each term brings information of its own."
    return heading, f"Other terms nearly repeat {high}, so estimates are loose: drop or centre one."


def _levers(d: Diagnosis, unit: str) -> tuple[str, str]:
    most, mean = max(d.leverage), sum(d.leverage) / len(d.leverage)
    heading, row = f"Leverage: largest {most:.3g}", f"{unit} {d.rows[d.leverage.index(most)]}"
    if most < min(max(3 * mean, 0.2), 0.9):
        return heading, "No row lies far from the others in X."
    return heading, f"X in {row} lies far out and steers the fit: check it, or gather rows near it."


def _influence(d: Diagnosis, unit: str) -> tuple[str, str]:
    for i, distance in enumerate(d.cooks_distance):
        if isnan(distance):
            alone = f"{unit} {d.rows[i]} alone decides a coefficient, so nothing can check it"
            reason = d.reset.reason if isnan(d.durbin_watson) else alone
            return "Influence: Cook's distance nan", f"Undefined: {reason}."
    most = max(d.cooks_distance)
    heading = f"Influence: largest Cook's distance {most:.3g}"
    row = f"{unit} {d.rows[d.cooks_distance.index(most)]}"
    if most <= 1:
        return heading, "No single row moves the fit much."
    return heading, f"The outlier in {row} moves the fit: check it, and fit without it too."

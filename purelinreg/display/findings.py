"""diagnose: the checks of stats/diagnose.py, each with a sentence on what it found."""

from __future__ import annotations

from dataclasses import dataclass
from math import isnan, sqrt
from textwrap import fill
from typing import Any

from ..base.interface import ModelInterface, ModelTerm
from ..data.cells import printable
from ..stats.diagnose import SHAPIRO_LIMIT, Check, DiagnosisFigures, check_assumptions
from ..stats.requirements import inferable_fits, one_or_many, weighted_rows
from .tables import WIDTH, p_text

Finding = tuple[str, str]  # A heading with the figures, and a sentence.


@dataclass(repr=False)
class Diagnosis(DiagnosisFigures):
    findings: dict[str, str]

    def __repr__(self) -> str:
        lines = []
        for heading, sentence in self.findings.items():
            text = fill(printable(sentence), WIDTH, initial_indent="  ", subsequent_indent="  ")
            lines += [heading, text]
        return "\n".join(lines)


def diagnose(model: ModelInterface, X: Any, y: Any = None, sample_weight: Any = None) -> Any:
    """Check a model on the rows it was fitted to: a Diagnosis, or a list if y has several columns.

    >>> from purelinreg import LinearRegression
    >>> x, y = [0, 0, 1, 1], [0, 2, 3, 5]
    >>> diagnose(LinearRegression().fit(x, y), x, y).leverage
    [0.5, 0.5, 0.5, 0.5]
    """
    fits = inferable_fits(model, "diagnose", least_squares_only=True)
    observed, terms, results = weighted_rows(model, X, y, sample_weight), model.model_terms(), []
    for fit, target in zip(fits, observed.data.targets):
        figures = check_assumptions(fit, terms, observed, target)
        findings = dict(_findings(figures, terms, observed.unit))
        results.append(Diagnosis(**vars(figures), findings=findings))
    return one_or_many(results)


def _findings(d: DiagnosisFigures, terms: list[ModelTerm], unit: str) -> list[Finding]:
    """unit is "row" or "line"."""
    normality = "Shapiro-Wilk" if len(d.rows) <= SHAPIRO_LIMIT else "Jarque-Bera"
    curve = "The data follow a curve that the model misses: try a squared term or a logarithm."
    spread = (
        "The scatter changes with X, so the errors are off: use robust_summary (--robust), or try "
        "log(y) or weights."
    )
    shape = "The residuals are not normal: look for an outlier, or transform y."
    return [
        _test_finding("Shape: RESET", d.reset, curve, "No sign of a missed pattern."),
        _test_finding("Spread: Breusch-Pagan", d.breusch_pagan, spread, "The scatter looks even."),
        _test_finding(f"Normality: {normality}", d.normality, shape, "The residuals look normal."),
        _independence_finding(d),
        _collinearity_finding(d, terms),
        _leverage_finding(d, unit),
        _outlier_finding(d, unit),
        _influence_finding(d, unit),
    ]


def _test_finding(name: str, check: Check, problem: str, fine: str) -> Finding:
    if check.reason:
        return f"{name} nan", f"Undefined: {check.reason}."
    heading = f"{name} {check.statistic:.4g}, p {p_text(check.p_value)}"
    return heading, problem if check.p_value < 0.05 else fine


def _independence_finding(d: DiagnosisFigures) -> Finding:
    heading = f"Independence: Durbin-Watson {d.durbin_watson:.3g}"
    if isnan(d.durbin_watson):
        return heading, f"Undefined: {d.reset.reason}."
    # Independent residuals give about 2, with a deviation of 2/√n: flag the outer 1%.
    if abs(d.durbin_watson - 2) < 2.58 * 2 / sqrt(len(d.rows)):
        return heading, "No sign that a residual depends on the one before."
    return heading, (
        "Each residual depends on the one before, so the errors are off: use robust_summary with "
        "lags for rows in time order, or with cluster for rows in groups."
    )


def _collinearity_finding(d: DiagnosisFigures, terms: list[ModelTerm]) -> Finding:
    """A factor is judged whole, by its generalised VIF for each of its degrees of freedom."""
    inflations = [vif ** (1 / len(term.columns)) for term, vif in zip(terms, d.term_vif)]
    heading = f"Collinearity: largest VIF {max(inflations, default=1):.3g}"
    high = ", ".join(term.name for term, vif in zip(terms, inflations) if vif > 10)
    if not high:
        return heading, "Each term brings information of its own."
    return heading, f"Other terms nearly repeat {high}, so estimates are loose: drop or centre one."


def _leverage_finding(d: DiagnosisFigures, unit: str) -> Finding:
    most, mean = max(d.leverage), sum(d.leverage) / len(d.leverage)
    heading, row = f"Leverage: largest {most:.3g}", f"{unit} {d.rows[d.leverage.index(most)]}"
    if most < min(max(3 * mean, 0.2), 0.9):
        return heading, "No row lies far from the others in X."
    return heading, f"X in {row} lies far out and steers the fit: check it, or gather rows near it."


def _outlier_finding(d: DiagnosisFigures, unit: str) -> Finding:
    sizes = [abs(t) for t in d.studentized if not isnan(t)]
    if not sizes:
        return "Outliers: studentized residual nan", f"Undefined: {d.reset.reason}."
    heading = f"Outliers: largest studentized residual {max(sizes):.3g}"
    if not d.outliers:
        return heading, "No y lies further from the fit than chance explains."
    *others, last = [f"{unit} {row}" for row in d.outliers[:6]]
    rows = f"{', '.join(others)} and {last}" if others else last
    if len(d.outliers) > 6:
        rows += f", among {len(d.outliers):,},"
    return heading, f"y in {rows} lies far from the fit: check it, or use HuberRegression."


def _influence_finding(d: DiagnosisFigures, unit: str) -> Finding:
    for row, distance in zip(d.rows, d.cooks_distance):
        if isnan(distance):
            alone = f"{unit} {row} alone decides a coefficient, so nothing can check it"
            reason = d.reset.reason if isnan(d.durbin_watson) else alone
            return "Influence: Cook's distance nan", f"Undefined: {reason}."
    most = max(d.cooks_distance)
    heading = f"Influence: largest Cook's distance {most:.3g}"
    if most > 1:
        worst = f"{unit} {d.rows[d.cooks_distance.index(most)]}"
        return heading, f"The outlier in {worst} moves the fit: check it, and fit without it too."
    if d.outliers:
        return heading, "Outliers can hide from this measure: fit without those above, and compare."
    return heading, "No single row moves the fit much."

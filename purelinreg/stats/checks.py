"""Checks of what least squares assumes. Weighted rows are scaled by the root of their weight."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import compress
from math import dist, fsum, hypot, isnan, nan, sqrt
from operator import mul, truediv
from textwrap import fill
from typing import NamedTuple

from ..data.caller import for_caller
from ..data.cells import inner_product, printable
from ..data.columns import Column
from ..data.dataset import Data
from ..data.inputs import Shape
from ..matrix import SingularMatrixError
from ..models.design import ModelTerm, Observed
from ..models.model import Model
from ..solvers.elimination import factorised
from ..solvers.moments import float_or_infinity, root_of
from ..solvers.predicting import exact_residuals, predict_columns, predict_exactly
from ..solvers.solution import Solution
from ..solvers.solving import least_squares
from ..solvers.tables import part_of
from .distributions import chi2_tail, f_tail, t_quantile
from .inference import (
    check_fitted_rows,
    explained_sum,
    inferable,
    one_or_many,
    residual_sum,
    weighted_rows,
)
from .leverage import FULL_LEVERAGE, design_rows
from .normality import jarque_bera, shapiro_wilk
from .printing import WIDTH, p_text

SHAPIRO_LIMIT = 5000
_PERFECT_FIT = "the fit is perfect, so there are no residuals"
type Finding = tuple[str, str]  # A heading with the figures, and a sentence.


def diagnose(model: Model, X: object, y: object = None, sample_weight: object = None) -> Diagnosis:
    """Check a model on the rows that it was fitted to. With several y columns it gives a list.

    >>> from purelinreg import LinearRegression
    >>> x, y = [0, 0, 1, 1], [0, 2, 3, 5]
    >>> diagnose(LinearRegression().fit(x, y), x, y).leverage
    [0.5, 0.5, 0.5, 0.5]
    """
    info = inferable(model, "diagnose")
    info.family.check_residuals("diagnose", "summary")
    observed, terms = weighted_rows(info, X, y, sample_weight), info.design.model_terms()
    pairs = zip(info.fits, observed.data.targets)
    return one_or_many([_diagnosis(fit, terms, observed, target) for fit, target in pairs])


class Check(NamedTuple):
    """One test of a Diagnosis."""

    statistic: float = nan
    p_value: float = nan
    reason: str = ""  # Why the two are nan, if they are.


@dataclass(repr=False)
class Diagnosis:
    """The result of diagnose. vif has an entry for each slope, and term_vif one for each term.

    rows has the position of each row counted, and leverage, cooks_distance and studentized match
    it. outliers has the positions of the outliers, the worst first. findings is the printed text.
    """

    durbin_watson: float
    breusch_pagan: Check
    normality: Check
    reset: Check
    vif: list[float]
    term_vif: dict[str, float]
    outliers: list[int]
    leverage: list[float]
    cooks_distance: list[float]
    studentized: list[float]
    rows: list[int]
    findings: dict[str, str]

    def __repr__(self) -> str:
        lines = []
        for heading, sentence in self.findings.items():
            text = fill(printable(sentence), WIDTH, initial_indent="  ", subsequent_indent="  ")
            lines += [heading, text]
        return "\n".join(lines)


def _diagnosis(fit: Solution, terms: list[ModelTerm], observed: Observed, y: Column) -> Diagnosis:
    data, rss = observed.data, residual_sum(fit)
    roots = [sqrt(weight) for weight in data.weights_or_ones()]
    raw = exact_residuals(fit, data.columns, y)
    check_fitted_rows(fit, data, raw)
    length = root_of(rss) or 1.0  # In these units, the squares add up to 1.
    residuals = [residual * root / length for residual, root in zip(raw, roots)]
    leverages = design_rows(fit, data.columns, data.rows).leverages(data.weights)
    leverage = [min(h, 1.0) for h in compress(leverages, roots)]
    rows = list(compress(observed.kept.positions, roots))
    term_vif = {term.name: _variance_inflation(fit, term.columns) for term in terms}
    if rss:
        counted = list(compress(residuals, roots))
        durbin_watson = dist(counted[1:], counted[:-1]) ** 2
        spread = _breusch_pagan(fit, data, residuals, roots)
        normality, reset = _normality(counted), _reset(fit, data, residuals, roots)
        studentized = _studentized(counted, leverage, fit.df)
        cooks_distance = _cooks_distances(counted, leverage, fit.df)
    else:
        durbin_watson, studentized, cooks_distance = nan, [nan] * len(rows), [nan] * len(rows)
        spread = normality = reset = Check(reason=_PERFECT_FIT)
    outliers = [rows[i] for i in _outliers(studentized, fit.df)]
    places = [f"{observed.kept.unit} {row}" for row in rows]  # Such as "row 0", or "line 2".
    findings = [
        *_test_findings(reset, spread, normality, len(rows)),
        _independence_finding(durbin_watson, len(rows)),
        _collinearity_finding(term_vif, terms),
        _leverage_finding(leverage, places),
        _outlier_finding(
            studentized, [f"{observed.kept.unit} {row}" for row in outliers], reset.reason
        ),
        _influence_finding(cooks_distance, places, bool(outliers), is_perfect=not rss),
    ]
    return Diagnosis(
        durbin_watson=durbin_watson,
        breusch_pagan=spread,
        normality=normality,
        reset=reset,
        vif=[_variance_inflation(fit, [j]) for j in range(len(fit.coef_))],
        term_vif=term_vif,
        outliers=outliers,
        leverage=leverage,
        cooks_distance=cooks_distance,
        studentized=studentized,
        rows=rows,
        findings=dict(findings),
    )


def _variance_inflation(fit: Solution, columns: list[int]) -> float:
    """For one slope, its VIF. For several, Fox and Monette's generalised VIF, as in car::vif."""
    if 2 * len(columns) > len(fit.coef_):  # The other columns have the same VIF, and are fewer.
        columns = sorted(set(range(len(fit.coef_))) - set(columns))
    (inverse, denominator), table = fit.inverse(), fit.sums.table
    variances = part_of(inverse, [1 + j - fit.first_column for j in columns])
    # Including the column of ones gives the determinant of the centred columns, times Σw.
    spread = part_of(table, [0, *[1 + j for j in columns]][fit.first_column :])
    unit = denominator ** len(columns) * (table[0][0] if fit.has_intercept else 1)
    product = factorised(spread).determinant() * factorised(variances).determinant()
    return float_or_infinity(product / unit)


def _studentized(unit_residuals: list[float], leverages: list[float], df: int) -> list[float]:
    """Each residual over its standard error as the other rows estimate it: R's rstudent.

    The residuals are scaled so that their squares add up to 1.
    """
    results = []
    for e, h in zip(unit_residuals, leverages):
        if df < 2 or h > FULL_LEVERAGE:
            results.append(nan)
        else:
            rss_without = max(1 - e * e / (1 - h), 1e-30)
            results.append(e / sqrt(rss_without / (df - 1) * (1 - h)))
    return results


def _cooks_distances(unit_residuals: list[float], leverages: list[float], df: int) -> list[float]:
    coefficients = len(leverages) - df
    return [
        e * e * df * h / (coefficients * (1 - h) ** 2) if h < FULL_LEVERAGE else nan
        for e, h in zip(unit_residuals, leverages, strict=True)
    ]


def _outliers(t: list[float], df: int) -> list[int]:
    """Outliers by Bonferroni's test at the 5% level, worst first, as in car::outlierTest."""
    limit = t_quantile(0.025 / len(t), df - 1) if df > 1 else nan
    found = [i for i, value in enumerate(t) if not isnan(value) and abs(value) > limit]
    return sorted(found, key=lambda i: -abs(t[i]))


def _normality(residuals: list[float]) -> Check:
    if len(residuals) < 3 or _all_alike(residuals):
        return Check(reason="it takes 3 or more residuals that are not all alike")
    test = shapiro_wilk if len(residuals) <= SHAPIRO_LIMIT else jarque_bera
    return Check(*test(residuals))


def _breusch_pagan(fit: Solution, data: Data, residuals: list[float], roots: list[float]) -> Check:
    """Koenker's version: how well do the terms predict the squared residuals?"""
    n, df = data.tally.n, len(fit.coefficients()) - 1
    if df < 1:
        return Check(reason="it takes two or more coefficients")
    if _all_alike([abs(value) for value in compress(residuals, roots)]):
        return Check(reason="every residual has the same size")
    excess = [value * value * n - 1 if root else 0.0 for value, root in zip(residuals, roots)]
    explained = explained_sum(_regress(data, excess, [], roots))
    # Scaled rows have no constant, so what the intercept explains counts too.
    if fit.has_intercept:
        explained += Fraction(fsum(map(mul, excess, roots)) / hypot(*roots)) ** 2
    statistic = max(n * float(explained) / inner_product(excess, excess), 0.0)
    return Check(statistic, chi2_tail(statistic, df))


def _reset(fit: Solution, data: Data, residuals: list[float], roots: list[float]) -> Check:
    """Ramsey's test: do the squares and cubes of the fitted values predict the residuals?"""
    df = fit.df - 2
    if df < 1:
        return Check(reason="it takes 3 or more spare degrees of freedom")
    shift = 0.0
    if fit.has_intercept and len(set(roots)) == 1:  # A shift makes the powers less collinear.
        (shift,) = predict_columns(fit, [column[0:1] for column in data.columns], 1)
    fitted = list(map(mul, predict_exactly(fit, data.columns, [shift] * data.rows), roots))
    largest = max(map(abs, fitted)) or 1.0
    try:
        powers = [[(value / largest) ** k for value in fitted] for k in (2, 3)]
        wider = _regress(data, residuals, powers, roots)
    except SingularMatrixError:
        return Check(reason="the fitted values take too few distinct values")
    statistic = float(explained_sum(wider)) / 2 / (float(residual_sum(wider)) / df or 1e-300)
    return Check(statistic, f_tail(statistic, 2, df))


def _regress(
    data: Data, target: list[float], extra: list[list[float]], roots: list[float]
) -> Solution:
    """Regress target on √w·X and the extra columns, as a weighted fit of each divided by √w."""
    divisors = [root or 1.0 for root in roots]
    y, *added = [list(map(truediv, column, divisors)) for column in [target, *extra]]
    columns = [*data.columns, *added]
    (fit,) = least_squares(data.transformed(columns, [y], Shape(list(range(len(columns))))))
    return fit


def _all_alike(values: list[float]) -> bool:
    return max(values) - min(values) <= 1e-10 * max(map(abs, values))


def _test_findings(reset: Check, spread: Check, normality: Check, n: int) -> list[Finding]:
    test = "Shapiro-Wilk" if n <= SHAPIRO_LIMIT else "Jarque-Bera"
    robust = for_caller(python="robust_summary", shell="--robust")
    curve = "The data follow a curve that the model misses: try a squared term or a logarithm."
    uneven = f"The scatter changes with X, so the standard errors are off: use {robust}."
    shape = "The residuals are not normal: look for an outlier, or transform y."
    return [
        _test_finding("Shape: RESET", reset, curve, "No sign of a missed pattern."),
        _test_finding("Spread: Breusch-Pagan", spread, uneven, "The scatter looks even."),
        _test_finding(f"Normality: {test}", normality, shape, "The residuals look normal."),
    ]


def _test_finding(name: str, check: Check, problem: str, fine: str) -> Finding:
    if check.reason:
        return f"{name} nan", f"Undefined: {check.reason}."
    heading = f"{name} {check.statistic:.4g}, p {p_text(check.p_value)}"
    return heading, problem if check.p_value < 0.05 else fine


def _independence_finding(durbin_watson: float, n: int) -> Finding:
    heading = f"Independence: Durbin-Watson {durbin_watson:.3g}"
    if isnan(durbin_watson):
        return heading, f"Undefined: {_PERFECT_FIT}."
    # Independent residuals give about 2, with a deviation of 2/√n: flag the outer 1%.
    if abs(durbin_watson - 2) < 2.58 * 2 / sqrt(n):
        return heading, "In the order given, neighbouring residuals look unrelated."
    remedy = for_caller(
        python="if that is the order of time, use robust_summary with lags",
        shell="if the rows come in groups, use --cluster",
    )
    pattern = "be alike" if durbin_watson < 2 else "alternate in sign"
    return heading, f"In the order given, neighbouring residuals tend to {pattern}: {remedy}."


def _collinearity_finding(term_vif: dict[str, float], terms: list[ModelTerm]) -> Finding:
    """Report the largest VIF. A term with several columns counts as its GVIF^(1/df)."""
    inflations = {term.name: term_vif[term.name] ** (1 / len(term.columns)) for term in terms}
    largest = max(inflations.values(), default=1)
    heading = f"Collinearity: largest VIF {largest:.3g}"
    if high := ", ".join(name for name, vif in inflations.items() if vif > 10):
        remedy = "drop or centre one"
        return heading, f"Other terms nearly repeat {high}, so estimates are loose: {remedy}."
    return (
        heading,
        f"Overlap between terms multiplies a standard error by up to {sqrt(largest):.2f}.",
    )


def _leverage_finding(leverage: list[float], places: list[str]) -> Finding:
    most, mean = max(leverage), sum(leverage) / len(leverage)
    heading, row = f"Leverage: largest {most:.3g}", places[leverage.index(most)]
    if most < min(max(3 * mean, 0.2), 0.9):
        return heading, "No row lies far from the others in X."
    return heading, f"X in {row} lies far out and steers the fit: check it, or gather rows near it."


def _outlier_finding(studentized: list[float], outliers: list[str], why_nan: str) -> Finding:
    sizes = [abs(t) for t in studentized if not isnan(t)]
    if not sizes:
        return "Outliers: studentized residual nan", f"Undefined: {why_nan}."
    heading = f"Outliers: largest studentized residual {max(sizes):.3g}"
    if not outliers:
        return heading, "No y lies further from the fit than chance explains."
    *others, last = outliers[:6]
    rows = f"{', '.join(others)} and {last}" if others else last
    if len(outliers) > 6:
        rows += f", among {len(outliers):,},"
    remedy = for_caller(python="check it, or use HuberRegression", shell="check it")
    return heading, f"y in {rows} lies far from the fit: {remedy}."


def _influence_finding(
    distances: list[float], places: list[str], has_outliers: bool, is_perfect: bool
) -> Finding:
    for place, distance in zip(places, distances, strict=True):
        if isnan(distance):
            alone = f"{place} alone decides a coefficient, so nothing can check it"
            reason = _PERFECT_FIT if is_perfect else alone
            return "Influence: Cook's distance nan", f"Undefined: {reason}."
    most = max(distances)
    heading = f"Influence: largest Cook's distance {most:.3g}"
    if most > 1:
        worst = places[distances.index(most)]
        return heading, f"The point in {worst} moves the fit: check it, and fit without it too."
    if has_outliers:
        return heading, "Outliers can hide from this measure: fit without those above, and compare."
    return heading, "No single row moves the fit much."

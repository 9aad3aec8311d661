"""Checks of what least squares assumes. Weighted rows are scaled by the root of their weight."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from itertools import compress
from math import dist, fsum, hypot, isnan, nan, sqrt
from operator import mul, truediv
from typing import Any, NamedTuple

from ..base.fit import Fit
from ..base.inference import Inference
from ..base.interface import ModelTerm, Observed
from ..data.data import Data
from ..data.tables import Layout
from ..matrix import SingularMatrixError, dot
from ..regression import least_squares
from .collinearity import variance_inflation
from .distributions import chi2_tail, f_tail, t_quantile
from .normality import jarque_bera, shapiro_wilk
from .requirements import check_fitted_rows, inference_of
from .residuals import studentized
from .scalars import fraction, root_of
from .variances import FULL_LEVERAGE, design_matrix

SHAPIRO_LIMIT = 5000


class Check(NamedTuple):
    statistic: float = nan
    p_value: float = nan
    reason: str = ""  # Why the two are nan, if they are.


@dataclass(repr=False)
class DiagnosisFigures:
    """vif follows the slopes, and term_vif the terms. The last lists follow rows, which has the
    position of each row that was counted. outliers has those positions, the worst first."""

    durbin_watson: float
    breusch_pagan: Check
    normality: Check
    reset: Check
    vif: list[float]
    term_vif: list[float]
    outliers: list[int]
    leverage: list[float]
    cooks_distance: list[float]
    studentized: list[float]
    rows: list[int]


def check_assumptions(
    fit: Fit, terms: list[ModelTerm], observed: Observed, y: Any
) -> DiagnosisFigures:
    data, inference = observed.data, inference_of(fit)
    roots = [sqrt(weight) for weight in data.weights or [1] * data.rows]
    raw = fit.residuals(data.columns, y)
    check_fitted_rows(fit, data, raw)
    length = root_of(inference.rss) or 1.0  # In these units, the squares add up to 1.
    residuals = [residual * root / length for residual, root in zip(raw, roots)]
    with design_matrix(fit, data.columns, data.rows) as X:
        leverage = [min(h, 1.0) for h in compress(X.leverages(data.weights), roots)]
    perfect = Check(reason="the fit is perfect, so there are no residuals")
    result = DiagnosisFigures(
        durbin_watson=nan,
        breusch_pagan=perfect,
        normality=perfect,
        reset=perfect,
        vif=[variance_inflation(fit, [j]) for j in range(len(fit.slopes))],
        term_vif=[variance_inflation(fit, term.columns) for term in terms],
        outliers=[],
        leverage=leverage,
        cooks_distance=[nan] * inference.n,
        studentized=[nan] * inference.n,
        rows=list(compress(observed.positions, roots)),
    )
    if inference.rss:
        counted, df, unknowns = (
            list(compress(residuals, roots)),
            inference.df,
            len(inference.origin),
        )
        result.durbin_watson = dist(counted[1:], counted[:-1]) ** 2
        result.breusch_pagan = _breusch_pagan(fit, data, residuals, roots)
        result.normality = _normality(counted)
        result.reset = _reset(fit, data, residuals, roots)
        result.studentized = studentized(counted, leverage, df)
        result.outliers = [result.rows[i] for i in _outliers(result.studentized, df)]
        for i, (e, h) in enumerate(zip(counted, leverage)):
            if h < FULL_LEVERAGE:
                result.cooks_distance[i] = e * e * df * h / (unknowns * (1 - h) ** 2)
    return result


def _outliers(t: list[float], df: int) -> list[int]:
    """Bonferroni's test, as in car::outlierTest: clean data shows one in 5% of samples."""
    limit = t_quantile(0.025 / len(t), df - 1) if df > 1 else nan
    found = [i for i, value in enumerate(t) if not isnan(value) and abs(value) > limit]
    return sorted(found, key=lambda i: -abs(t[i]))


def _normality(residuals: list[float]) -> Check:
    if len(residuals) < 3 or _all_alike(residuals):
        return Check(reason="it takes 3 or more residuals that are not all alike")
    test = shapiro_wilk if len(residuals) <= SHAPIRO_LIMIT else jarque_bera
    return Check(*test(residuals))


def _breusch_pagan(fit: Fit, data: Data, residuals: list[float], roots: list[float]) -> Check:
    """Koenker's version: how well do the terms predict the squared residuals?"""
    n, df = data.tally.n, len(fit.coefficients()) - 1
    if df < 1:
        return Check(reason="it takes two or more coefficients")
    if _all_alike([abs(value) for value in compress(residuals, roots)]):
        return Check(reason="every residual has the same size")
    excess = [value * value * n - 1 if root else 0.0 for value, root in zip(residuals, roots)]
    explained = fraction(_regress(data, excess, [], roots).explained)
    # Scaled rows have no constant, so what the intercept explains counts too.
    if fit.has_intercept:
        explained += Fraction(fsum(map(mul, excess, roots)) / hypot(*roots)) ** 2
    statistic = max(n * float(explained) / dot(excess, excess), 0.0)
    return Check(statistic, chi2_tail(statistic, df))


def _reset(fit: Fit, data: Data, residuals: list[float], roots: list[float]) -> Check:
    """Ramsey's test: do the squares and cubes of the fitted values predict the residuals?"""
    df = inference_of(fit).df - 2
    if df < 1:
        return Check(reason="it takes 3 or more spare degrees of freedom")
    shift = 0.0
    if fit.has_intercept and len(set(roots)) == 1:  # It changes nothing, but keeps powers apart.
        (shift,) = fit.predict([column[0:1] for column in data.columns], 1)
    fitted = list(map(mul, fit.predict_exactly(data.columns, [shift] * data.rows), roots))
    largest = max(map(abs, fitted)) or 1.0
    try:
        powers = [[(value / largest) ** k for value in fitted] for k in (2, 3)]
        wider = _regress(data, residuals, powers, roots)
    except SingularMatrixError:
        return Check(reason="the fitted values take too few distinct values")
    statistic = max(float(wider.explained), 0.0) / 2 / (float(wider.rss) / df or 1e-300)
    return Check(statistic, f_tail(statistic, 2, df))


def _regress(
    data: Data, target: list[float], extra: list[list[float]], roots: list[float]
) -> Inference:
    """Regress on the scaled terms and extra columns, by unscaling the rest and weighting."""
    divisors = [root or 1.0 for root in roots]
    y, *added = [list(map(truediv, column, divisors)) for column in [target, *extra]]
    columns = data.columns + added
    x = Layout(list(range(len(columns))), shared=data.x.shared)
    (fit,) = least_squares(data.transformed(columns, [y], x))
    return inference_of(fit)


def _all_alike(values: list[float]) -> bool:
    return max(values) - min(values) <= 1e-10 * max(map(abs, values))

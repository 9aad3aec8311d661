"""Checks of what least squares assumes. Weighted rows are scaled by the root of their weight."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from itertools import compress
from math import dist, fsum, hypot, nan, sqrt
from operator import mul, truediv
from typing import Any, NamedTuple

from ..arithmetic.compat import ratio
from ..base.fit import Solution
from ..base.model import Model
from ..data.inputs import Data, Layout
from ..matrix import SingularMatrixError, dot
from ..regression import least_squares
from .distributions import chi2_tail, f_tail
from .findings import SHAPIRO_LIMIT, findings, findings_text
from .normality import jarque_bera, shapiro_wilk
from .variance import fraction, residual_df, root, standard_errors, unpenalised


class Check(NamedTuple):
    statistic: float = nan
    p_value: float = nan
    reason: str = ""  # Why the two are nan, if they are.


@dataclass(repr=False)
class Diagnosis:
    """vif follows the terms. leverage and cooks_distance follow rows, which lists those counted."""

    durbin_watson: float
    breusch_pagan: Check
    normality: Check
    reset: Check
    vif: list[float]
    leverage: list[float]
    cooks_distance: list[float]
    rows: list[int]
    findings: dict[str, str] = field(default_factory=dict)

    __repr__ = findings_text


def diagnose(model: Model, X: Any, y: Any = None, sample_weight: Any = None) -> Any:
    """Check a model on the rows it was fitted to: a Diagnosis, or a list if y has several columns.

    >>> from purelinreg import LinearRegression
    >>> x, y = [0, 0, 1, 1], [0, 2, 3, 5]
    >>> [round(h, 12) for h in diagnose(LinearRegression().fit(x, y), x, y).leverage]
    [0.5, 0.5, 0.5, 0.5]
    """
    fits = unpenalised(model, "diagnose")
    if model._deviances:
        raise ValueError("diagnose checks least squares, not a logistic fit: use summary")
    data = model._observed(X, y, sample_weight)
    if len(data.targets) != len(fits):
        raise ValueError(f"y has {len(data.targets)} columns: the model was fitted to {len(fits)}")
    results = [_diagnose(model, fit, data, target) for fit, target in zip(fits, data.targets)]
    return results if len(results) > 1 else results[0]


def _diagnose(model: Model, fit: Solution, data: Data, y: list[Any]) -> Diagnosis:
    roots = [sqrt(weight) for weight in data.weights or [1] * data.rows]
    residuals = _unit_residuals(fit, data, y, roots)
    errors = standard_errors(fit, data.columns, data.rows, Fraction(1))
    k, df = len(fit.coefficients), residual_df(fit)
    inflations = [fraction(fit.inverse[j][j]) * fraction(fit.spreads[j]) for j in range(k)]
    perfect = Check(reason="the fit is perfect, so there are no residuals")
    result = Diagnosis(
        durbin_watson=nan,
        breusch_pagan=perfect,
        normality=perfect,
        reset=perfect,
        vif=[float(min(value, Fraction(10**308))) for value in inflations[fit.intercept :]],
        leverage=[min((error * scale) ** 2, 1.0) for error, scale in zip(errors, roots) if scale],
        cooks_distance=[nan] * fit.n,
        rows=list(compress(data.positions or range(data.rows), roots)),
    )
    if fit.rss:
        counted = list(compress(residuals, roots))
        result.durbin_watson = dist(counted[1:], counted[:-1]) ** 2
        result.breusch_pagan = _breusch_pagan(fit, data, residuals, roots)
        result.normality = _normality(counted)
        result.reset = _reset(fit, data, residuals, roots)
        for i, (e, h) in enumerate(zip(counted, result.leverage)):
            if h < 1 - 1e-10:
                result.cooks_distance[i] = e * e * df * h / (k * (1 - h) ** 2)
    result.findings = findings(result, model._term_names(), data.unit)
    return result


def _unit_residuals(fit: Solution, data: Data, y: list[Any], roots: list[float]) -> list[float]:
    """The residuals of the scaled rows, in units that make their squares add up to 1."""
    misses = list(map(mul, fit.predict_exactly(data.columns, y), roots))
    length, signal = (root(*ratio(abs(fraction(total)))) for total in (fit.rss, fit.explained))
    if data.n != fit.n or abs(hypot(*misses) - length) > 1e-7 * length + 1e-20 * signal:
        raise ValueError("these are not the rows that were fitted: give the same X, y and weights")
    return [-miss / (length or 1) for miss in misses]


def _normality(residuals: list[float]) -> Check:
    if len(residuals) < 3 or _all_alike(residuals):
        return Check(reason="it takes 3 or more residuals that are not all alike")
    return Check(*(shapiro_wilk if len(residuals) <= SHAPIRO_LIMIT else jarque_bera)(residuals))


def _breusch_pagan(fit: Solution, data: Data, residuals: list[float], roots: list[float]) -> Check:
    """Koenker's version: how well do the terms predict the squared residuals?"""
    if len(fit.coefficients) < 2:
        return Check(reason="it takes two or more coefficients")
    if _all_alike([abs(value) for value, weight in zip(residuals, roots) if weight]):
        return Check(reason="every residual has the same size")
    excess = [(value * value * fit.n - 1) * bool(weight) for value, weight in zip(residuals, roots)]
    explained = fraction(_regress(fit, data, excess, [], roots).explained)
    if fit.intercept:  # Scaled rows have no constant, so what the intercept explains counts too.
        explained += Fraction(fsum(map(mul, excess, roots)) / hypot(*roots)) ** 2
    statistic = max(fit.n * float(explained) / dot(excess, excess), 0.0)
    return Check(statistic, chi2_tail(statistic, len(fit.coefficients) - 1))


def _reset(fit: Solution, data: Data, residuals: list[float], roots: list[float]) -> Check:
    """Ramsey's test: do the squares and cubes of the fitted values predict the residuals?"""
    df = residual_df(fit) - 2
    if df < 1:
        return Check(reason="it takes 3 or more spare degrees of freedom")
    # With a constant among the terms, a shift changes nothing but keeps the powers apart.
    shift = fit.predict(data.columns, data.rows)[0] if fit.intercept and len(set(roots)) == 1 else 0
    fitted = list(map(mul, fit.predict_exactly(data.columns, [shift] * data.rows), roots))
    largest = max(map(abs, fitted)) or 1.0
    try:
        powers = [[(value / largest) ** k for value in fitted] for k in (2, 3)]
        wider = _regress(fit, data, residuals, powers, roots)
    except SingularMatrixError:
        return Check(reason="the fitted values take too few distinct values")
    statistic = max(float(wider.explained), 0.0) / 2 / (float(wider.rss) / df or 1e-300)
    return Check(statistic, f_tail(statistic, 2, df))


def _regress(
    fit: Solution, data: Data, target: list[float], extra: list[list[float]], roots: list[float]
) -> Solution:
    """Regress on the scaled terms and extra columns, by unscaling the rest and weighting."""
    divisors = [weight or 1.0 for weight in roots]
    y, *added = [list(map(truediv, column, divisors)) for column in [target, *extra]]
    columns = data.columns + added
    wider = Data(columns, Layout(list(range(len(columns)))), [y], data.y, data.weights)
    return least_squares(wider, fit.intercept)[0]


def _all_alike(values: list[float]) -> bool:
    return max(values) - min(values) <= 1e-10 * max(map(abs, values))

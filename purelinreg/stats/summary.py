"""The coefficient table and the fit's overall figures, as R's summary gives them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import inf, log, nan, tau
from typing import NamedTuple

from ..base.fit import Fit
from ..base.interface import ModelInterface, ModelTerm
from ..data.cells import shown
from ..data.data import LOG_UNIT
from .covariance import Covariance
from .distributions import f_tail, normal_quantile, normal_tail, t_quantile, t_tail
from .requirements import checked_level, inference_of
from .scalars import float_or_infinity, fraction, root_of


class CoefficientRow(NamedTuple):
    coef: float
    stderr: float
    statistic: float
    p_value: float
    low: float
    high: float


@dataclass(repr=False)
class SummaryFigures:
    """Lists follow terms, intercept first. What is undefined is nan, and notes says why."""

    terms: list[str]
    coef: list[float]
    stderr: list[float]
    statistic: list[float]
    p_value: list[float]
    low: list[float]
    high: list[float]
    level: float
    n: int
    df: int
    notes: list[str]
    sigma: float = nan
    r2: float = nan
    adj_r2: float = nan
    f: float = nan
    f_p_value: float = nan
    aic: float = nan
    bic: float = nan
    deviance: float = nan  # These two belong to logistic fits.
    null_deviance: float = nan

    def __getitem__(self, term: str) -> CoefficientRow:
        if term not in self.terms:
            raise KeyError(f"there is no term {shown(term)}: use one of {shown(self.terms)}")
        j = self.terms.index(term)
        columns = self.coef, self.stderr, self.statistic, self.p_value, self.low, self.high
        return CoefficientRow(*[column[j] for column in columns])

    def __iter__(self) -> Iterator[str]:
        return iter(self.terms)


class Basis(NamedTuple):
    """What a summary rests on, which further tests need. df is None if the scale is known."""

    covariance: Covariance
    df: int | None
    terms: list[ModelTerm]


def ordinary_basis(model: ModelInterface, fit: Fit) -> Basis:
    df = None if fit.family.has_known_scale else inference_of(fit).df
    return Basis(Covariance(fit, error_variance(fit)), df, model.model_terms())


def error_variance(fit: Fit) -> Fraction | None:
    """σ², or None if no degrees of freedom are left to estimate it from."""
    if fit.family.has_known_scale:  # The variance of a yes or no follows from its probability.
        return Fraction(1)
    inference = inference_of(fit)
    return fraction(inference.rss) / inference.df if inference.df else None


def r_squared(fit: Fit) -> float:
    """The share of y's sum of squares that is explained: about 0 if there is no intercept."""
    inference = inference_of(fit)
    explained = max(fraction(inference.explained), Fraction(0))
    total = explained + fraction(inference.rss)
    return float(explained / total) if total else nan


def critical_value(level: float, df: int | None) -> float:
    """How many standard errors make a margin at this level."""
    tail = (1 - checked_level(level)) / 2
    if df is None:
        return normal_quantile(tail)
    return t_quantile(tail, df) if df else nan


def summarise(model: ModelInterface, fit: Fit, basis: Basis, level: float) -> SummaryFigures:
    inference, margin = inference_of(fit), critical_value(level, basis.df)
    coef, stderr = fit.coefficients(), basis.covariance.standard_errors()
    statistic = [b / se if se else b * inf for b, se in zip(coef, stderr)]
    if not (fit.family.has_known_scale or inference.rss or inference.explained):
        statistic = [nan] * len(coef)
    result = SummaryFigures(
        terms=(["(Intercept)"] if fit.has_intercept else []) + model.column_names(),
        coef=coef,
        stderr=stderr,
        statistic=statistic,
        p_value=[_two_sided(t, basis.df) for t in statistic],
        low=[b - margin * se for b, se in zip(coef, stderr)],
        high=[b + margin * se for b, se in zip(coef, stderr)],
        level=float(level),
        n=inference.n,
        df=inference.df if basis.df is None else basis.df,
        notes=model.notes(),
    )
    if fit.family.name == "binomial":
        _add_deviances(result, fit)
    else:
        _add_goodness_of_fit(result, fit)
    return result


def _two_sided(statistic: float, df: int | None) -> float:
    return 2 * (normal_tail(abs(statistic)) if df is None else t_tail(abs(statistic), df or 1))


def _add_deviances(result: SummaryFigures, fit: Fit) -> None:
    family = fit.family
    result.deviance, result.null_deviance = family.deviance, family.null_deviance
    _add_criteria(result, family.log_likelihood, len(result.coef))


def _add_goodness_of_fit(result: SummaryFigures, fit: Fit) -> None:
    inference, variance = inference_of(fit), error_variance(fit)
    rss, explained = fraction(inference.rss), max(fraction(inference.explained), Fraction(0))
    n, total, slopes = inference.n, rss + explained, len(fit.slopes)
    if not fit.has_intercept:
        result.notes.append("With no intercept, R-squared is uncentred: it measures y from 0.")
    result.r2 = r_squared(fit)
    if not total:
        result.notes.append("y is constant, so R-squared, t, p and F are undefined.")
    if variance is None:
        result.notes.append("There are no spare degrees of freedom, so errors are undefined.")
        return
    result.sigma = root_of(variance)
    if total:
        result.adj_r2 = float(1 - variance * (inference.df + slopes) / total)
    if total and slopes:
        result.f = float_or_infinity(explained / slopes / variance) if variance else inf
        result.f_p_value = f_tail(result.f, slopes, inference.df)
    elif total:
        result.notes.append("There is no predictor, so F is undefined.")
    if total and not rss:
        result.notes.append("The fit is perfect, so t is infinite, or undefined for a zero.")
    log_rss = log(rss.numerator) - log(rss.denominator) if rss else -inf
    log_likelihood = (inference.log_weights / LOG_UNIT - n * (log(tau / n) + log_rss + 1)) / 2
    _add_criteria(result, log_likelihood, len(result.coef) + 1)  # R counts σ as a parameter.


def _add_criteria(result: SummaryFigures, log_likelihood: float, parameters: int) -> None:
    result.aic = 2 * parameters - 2 * log_likelihood
    result.bic = log(result.n) * parameters - 2 * log_likelihood

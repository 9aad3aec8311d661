"""The coefficient table and the fit's overall figures, as R's summary gives them."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from math import inf, log, nan, tau
from typing import Any

from ..base.fit import Solution
from ..base.model import Model
from .distributions import f_tail, normal_tail, t_tail
from .tables import summary_html, summary_text
from .variance import fraction, noise_and_margin, residual_df, root, standard_errors, unpenalised


@dataclass(repr=False)
class Summary:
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

    __repr__ = summary_text
    _repr_html_ = summary_html


def summary(model: Model, level: float = 0.95) -> Any:
    """A Summary, or a list with one for each column if y has several.

    >>> from purelinreg import LinearRegression
    >>> result = summary(LinearRegression().fit([0, 0, 1, 1], [0, 2, 3, 5]))
    >>> result.coef, result.stderr[0], result.df
    ([1.0, 3.0], 1.0, 2)
    """
    results = [_summary(model, fit, level) for fit in unpenalised(model, "summary")]
    if len(results) == 1:
        return results[0]
    for result, label in zip(results, model._y.labels):
        result.notes.insert(0, f"This is the fit of y column {label!r}.")
    return results


def _summary(model: Model, fit: Solution, level: float) -> Summary:
    noise, margin = noise_and_margin(model, fit, level)
    coef, df, logistic = fit.coefficients[:], residual_df(fit), bool(model._deviances)
    # The intercept is the fitted value where every x is zero.
    stderr = standard_errors(fit, [[0]] * (len(coef) - 1), 1, noise) if fit.intercept else []
    for j in range(fit.intercept, len(coef)):
        stderr.append(root(*(noise * fraction(fit.inverse[j][j])).as_integer_ratio()))
    if not (df or logistic):
        stderr = [nan] * len(coef)
    varies = logistic or fit.rss or fit.explained
    statistic = [(b / se if se else b * inf) if varies else nan for b, se in zip(coef, stderr)]
    result = Summary(
        terms=["(Intercept)"] * fit.intercept + model._term_names(),
        coef=coef,
        stderr=stderr,
        statistic=statistic,
        p_value=[
            2 * (normal_tail(abs(t)) if logistic else t_tail(abs(t), df or 1)) for t in statistic
        ],
        low=[b - margin * se for b, se in zip(coef, stderr)],
        high=[b + margin * se for b, se in zip(coef, stderr)],
        level=float(level),
        n=fit.n,
        df=df,
        notes=model._notes(),
    )
    if model._deviances:
        result.deviance, result.null_deviance = model._deviances
        _add_criteria(result, result.deviance, len(coef))
    else:
        _add_goodness_of_fit(result, fit, noise)
    return result


def _add_goodness_of_fit(result: Summary, fit: Solution, noise: Fraction) -> None:
    rss, explained = fraction(fit.rss), max(fraction(fit.explained), Fraction(0))
    n, df, total, slopes = fit.n, result.df, rss + explained, len(result.coef) - fit.intercept
    if not fit.intercept:
        result.notes.append("With no intercept, R-squared is uncentred: it measures y from 0.")
    if total:
        result.r2 = float(explained / total)
    else:
        result.notes.append("y is constant, so R-squared, t, p and F are undefined.")
    if not df:
        result.notes.append("There are no spare degrees of freedom, so errors are undefined.")
        return
    result.sigma = root(*noise.as_integer_ratio())
    if total:
        result.adj_r2 = float(1 - noise * (n - fit.intercept) / total)
    if total and slopes:
        result.f = float(explained / slopes / noise) if explained < noise * 10**308 else inf
        result.f_p_value = f_tail(result.f, slopes, df)
    elif total:
        result.notes.append("There is no predictor, so F is undefined.")
    if total and not rss:
        result.notes.append("The fit is perfect, so t is infinite, or undefined for a zero.")
    log_rss = log(rss.numerator) - log(rss.denominator) if rss else -inf
    misfit = n * (log(tau / n) + log_rss + 1) - fit.log_weights / 2**52
    _add_criteria(result, misfit, len(result.coef) + 1)  # R counts σ as a parameter.


def _add_criteria(result: Summary, minus_twice_log_likelihood: float, parameters: int) -> None:
    result.aic = minus_twice_log_likelihood + 2 * parameters
    result.bic = minus_twice_log_likelihood + log(result.n) * parameters

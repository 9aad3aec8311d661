"""Standard errors that do not assume even or independent scatter: the sandwich estimators.

A row's score is its x times its weighted residual. The meat of the sandwich is the sum of the
scores' products, once those that may depend on one another have been added together.
"""

from __future__ import annotations

from fractions import Fraction
from itertools import accumulate
from math import nan
from operator import mul, sub
from typing import Any

from ..base.fit import Fit
from ..base.interface import ModelInterface, Observed
from ..data.cells import checked_setting, shown
from ..data.columns import Sparse
from ..data.combinations import add_multiples, is_sparse
from ..summing.products import products_of
from ..summing.triangle import square_of
from .covariance import Sandwich
from .requirements import check_fitted_rows, inference_of
from .summary import Basis, SummaryFigures, summarise
from .variances import FULL_LEVERAGE, DesignMatrix, design_matrix
from .wald import wald_test

# Each residual is divided by this power of 1 - leverage.
LEVERAGE_POWERS = {"HC0": 0, "HC1": 0, "HC2": 0.5, "HC3": 1}
MOST_SLOPES_FOR_F = 100


def checked_lags(kind: str, cluster: Any, lags: Any) -> int | None:
    if kind not in list(LEVERAGE_POWERS):
        raise ValueError(f"kind is {shown(kind)}: use 'HC0', 'HC1', 'HC2' or 'HC3'")
    if cluster is not None and lags is not None:
        raise ValueError("cluster and lags are two ways to allow for dependence: give one")
    if kind in ("HC0", "HC2") and not (cluster is None and lags is None):
        raise ValueError(f"kind is {kind!r}, but cluster and lags always use HC1: leave it out")
    return None if lags is None else checked_setting("lags", lags, 0, whole=True)


def summarise_robustly(
    model: ModelInterface,
    fit: Fit,
    observed: Observed,
    y: Any,
    kind: str,
    lags: int | None,
    level: float,
) -> tuple[SummaryFigures, Basis]:
    covariance, df, note = _sandwich(fit, observed, y, kind, lags)
    basis = Basis(covariance, df, model.model_terms())
    result = summarise(model, fit, basis, level)
    result.notes.insert(0, note)
    slopes = list(range(covariance.size - len(fit.slopes), covariance.size))
    if len(slopes) > MOST_SLOPES_FOR_F or not covariance.can_test(len(slopes)):
        result.f = result.f_p_value = nan
        result.notes.append("There are too many slopes to test at once: give some to f_test.")
    elif slopes:
        result.f, result.f_p_value, _, _ = wald_test(basis, slopes)
    return result, basis


def _sandwich(
    fit: Fit, observed: Observed, y: Any, kind: str, lags: int | None
) -> tuple[Sandwich, int, str]:
    """The covariance, the degrees of freedom for its tests, and a note of which it is."""
    data, inference = observed.data, inference_of(fit)
    n, df = inference.n, inference.df
    if not df:
        raise ValueError("there are no spare degrees of freedom to estimate errors from: add rows")
    residuals = fit.quick_residuals(data.columns, y)
    check_fitted_rows(fit, data, residuals)
    weights = data.weights and list(map(float, data.weights))
    largest = max(map(abs, residuals)) or 1.0  # Dividing by it keeps the squares within range.
    factors = [residual / largest for residual in residuals]
    factors = list(map(mul, factors, weights)) if weights else factors

    with design_matrix(fit, data.columns, data.rows) as X:
        if observed.clusters is not None:
            groups = _group_numbers(observed.clusters, weights)
            count = max(groups) + 1
            scores = [_summed_by_group(score, groups, count) for score in _scores(X, factors)]
            correction, df = Fraction(count * (n - 1), (count - 1) * df), count - 1
            note = f"Standard errors are clustered (HC1), with {count:,} clusters."
        elif lags is not None:
            if lags >= data.rows:
                raise ValueError(f"lags is {lags}: use fewer than the {data.rows} rows")
            scores = [_moving_sums(score, lags + 1, X) for score in _scores(X, factors)]
            correction = Fraction(n, df * (lags + 1))
            note = f"Standard errors are Newey-West, with lags = {lags}."
        else:
            if LEVERAGE_POWERS[kind]:
                factors = _inflated_by_leverage(factors, X, weights, kind, observed)
            scores, correction = _scores(X, factors), Fraction(n, df if kind == "HC1" else n)
            note = f"Standard errors are robust to uneven scatter ({kind})."
        terms = len(scores) + 1
        meat = square_of(products_of(scores, None, terms), terms, first=1)
    rank = n if observed.clusters is None else df
    return Sandwich(fit, correction * Fraction(largest) ** 2, meat, rank), df, note


def _scores(X: DesignMatrix, factors: list[float]) -> list[Any]:
    numbers = list(map(X.number, factors))
    return [
        column.with_values([x * numbers[row] for row, x in zip(column.rows, column.values)])
        if is_sparse(column)
        else list(map(mul, column, numbers))
        for column in X.columns
    ]


def _inflated_by_leverage(
    factors: list[float], X: DesignMatrix, weights: Any, kind: str, observed: Observed
) -> list[float]:
    """A fit is drawn towards a row of high leverage, whose residual then understates its error."""
    leverages = X.leverages(weights)
    if max(leverages) > FULL_LEVERAGE:
        row = f"{observed.unit} {observed.positions[leverages.index(max(leverages))]}"
        raise ValueError(f"{row} alone decides a coefficient, so {kind} is undefined: use HC1")
    power = LEVERAGE_POWERS[kind]
    return [factor / (1 - h) ** power for factor, h in zip(factors, leverages)]


def _group_numbers(labels: list[Any], weights: Any) -> list[int]:
    """Rows of weight 0 have scores of 0, so they may join any group, and must not start one."""
    counted = [label for label, weight in zip(labels, weights) if weight] if weights else labels
    number_of = {label: k for k, label in enumerate(dict.fromkeys(counted))}
    if len(number_of) < 2:
        raise ValueError("all the rows are in one cluster: give two or more")
    return [number_of.get(label, 0) for label in labels]


def _summed_by_group(score: Any, groups: list[int], count: int) -> Any:
    if not is_sparse(score):
        totals = [score[0] * 0] * count
        for group, value in zip(groups, score):
            totals[group] += value
        return totals
    found: dict[int, Any] = {}
    for row, value in zip(score.rows, score.values):
        found[groups[row]] = found.get(groups[row], 0) + value
    return Sparse(count, sorted(found), [found[group] for group in sorted(found)])


def _moving_sums(score: Any, width: int, X: DesignMatrix) -> list[Any]:
    """Rows j apart share width - j of these, which gives their product Newey and West's weight."""
    zero = X.number(0)
    dense = add_multiples([zero] * X.rows, [1], [score]) if is_sparse(score) else score
    running = list(accumulate([zero] * width + dense + [zero] * (width - 1)))
    return list(map(sub, running[width:], running))

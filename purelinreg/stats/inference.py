"""What every statistic starts from: a fit that allows it, its rows, and its sums of squares."""

from collections.abc import Sequence
from fractions import Fraction
from math import hypot, nan, sqrt
from operator import mul
from typing import cast

from ..data.cells import shown
from ..data.dataset import Data
from ..models.design import Observed
from ..models.info import ModelInfo
from ..models.model import Model, info_of
from ..solvers.elimination import Elimination, factorised
from ..solvers.moments import root_of
from ..solvers.solution import Solution
from .distributions import normal_quantile, t_quantile


def inferable(model: Model, purpose: str) -> ModelInfo:
    """What a fitted model holds, or an error if its standard errors would mean nothing."""
    info = info_of(model, purpose)
    info.family.check_inference(purpose)
    return info


def weighted_rows(
    info: ModelInfo, X: object, y: object, sample_weight: object, cluster: object = None
) -> Observed:
    """Read the rows, and refuse them if the fit was weighted but they have no weights."""
    observed = info.observed(X, y, sample_weight, cluster)
    if info.weighted and not observed.data.weights:
        raise ValueError("the fit was weighted: give the same X, y and weights, as sample_weight")
    return observed


def check_fitted_rows(fit: Solution, data: Data, residuals: list[float]) -> None:
    scaled = map(mul, residuals, map(sqrt, data.weights)) if data.weights else residuals
    length, signal = root_of(residual_sum(fit)), root_of(explained_sum(fit))
    if data.tally.n != fit.sums.n or abs(hypot(*scaled) - length) > 1e-7 * length + 1e-20 * signal:
        raise ValueError("these are not the rows that were fitted: give the same X, y and weights")


def one_or_many[Result](results: list[Result]) -> Result:
    """The only result, or the list if y has several columns. The return type omits the list."""
    return cast(Result, results) if len(results) > 1 else results[0]


def unit_of_squares(fit: Solution) -> int:
    """What the table's sums of y² must be divided by, to be in the user's units."""
    return fit.sums.weight_scale * fit.sums.scales[-1] ** 2


def residual_sum(fit: Solution) -> Fraction:
    rss = fit.rss()
    return Fraction(rss.top, rss.bottom)


def total_sum(fit: Solution) -> Fraction:
    tss = fit.tss()
    return Fraction(tss.top, tss.bottom)


def explained_sum(fit: Solution) -> Fraction:
    return max(total_sum(fit) - residual_sum(fit), Fraction(0))


def error_variance(fit: Solution, df: int | None) -> Fraction | None:
    """σ², or None if nothing is left to estimate it from. df is from Family.test_df."""
    if df is None:  # The variance of a yes or no follows from its probability.
        return Fraction(1)
    variance = fit.variance()
    return Fraction(variance.top, variance.bottom) if df else None


def critical_value(level: float, df: int | None) -> float:
    """The two-sided critical value of t at this confidence level, or of z if df is None."""
    try:
        tail = (1 - float(level)) / 2 if 0 < level < 1 else None
    except TypeError:
        tail = None
    if tail is None:
        raise ValueError(f"level is {shown(level)}: use a number between 0 and 1, such as 0.95")
    if df is None:
        return normal_quantile(tail)
    return t_quantile(tail, df) if df else nan


def eliminated(A: list[list[int]], order: Sequence[int] | None = None) -> Elimination:
    """The elimination of A, with enough bits that differences of sums of squares are right."""
    longest = max([row[j].bit_length() for j, row in enumerate(A)], default=0)
    return factorised(A, order, good_bits=min(longest, 400) + 100)


def inverse_quadratic_form(A: list[list[int]], side: list[int]) -> Fraction:
    """sideᵀ·A⁻¹·side."""
    return sum(eliminated(A).explained_squares(side), Fraction(0))

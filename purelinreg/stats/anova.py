"""Analysis of variance: what each term explains in turn, or what a larger model adds."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from math import inf, nan

from ..arithmetic.precision import converted
from ..base.fit import Fit
from ..base.interface import ModelInterface, ModelTerm
from ..data.cells import shown
from ..matrix import dot
from ..sums.symmetric import MANY_UNKNOWNS, sparsest_first
from .covariance import Covariance
from .distributions import f_tail
from .requirements import inference_of
from .scalars import float_or_infinity, fraction
from .summary import error_variance


@dataclass(repr=False)
class AnovaFigures:
    """Lists with an entry for each line of the table."""

    terms: list[str]
    df: list[int]
    sum_sq: list[float]
    f: list[float]
    p_value: list[float]

    def add(self, name: str, df: int, square: Fraction, largest: Fit) -> None:
        """A line, tested against the residual variance of the largest model."""
        variance, f = error_variance(largest), nan
        if variance:
            f = float_or_infinity(square / df / variance)
        elif variance is not None and square:
            f = inf
        self.terms.append(name)
        self.df.append(df)
        self.sum_sq.append(float_or_infinity(square))
        self.f.append(f)
        self.p_value.append(f_tail(f, df, inference_of(largest).df or 1))


def sequential_anova(terms: list[ModelTerm], fit: Fit) -> AnovaFigures:
    """R's table: each term after those above it, and last the residuals."""
    table, inference = AnovaFigures([], [], [], [], []), inference_of(fit)
    first = 1 if fit.has_intercept else 0
    explained = _explained_by_first_columns(terms, fit, first)
    noise = (fraction(inference.rss) + fraction(inference.explained)) / 10**28
    for term in terms:
        square = explained[first + term.columns[-1] + 1] - explained[first + term.columns[0]]
        table.add(term.name, len(term.columns), square if square > noise else Fraction(0), fit)
    table.add("Residuals", inference.df or 1, fraction(inference.rss), fit)
    table.df[-1], table.f[-1], table.p_value[-1] = inference.df, nan, nan
    return table


def _explained_by_first_columns(
    terms: list[ModelTerm], fit: Fit, first: int
) -> dict[int, Fraction]:
    """By the number of columns, at each boundary between terms.

    One elimination would give them all. But a large factor must be eliminated before the columns
    above it, or XᵀX fills up, so each run of terms that follows one gets its own.
    """
    covariance, inference = Covariance(fit, None), inference_of(fit)
    large = [term.columns for term in terms if len(term.columns) > MANY_UNKNOWNS]
    starts = [0] + [first + columns[-1] + 1 for columns in large]
    stops = [first + columns[0] for columns in large] + [covariance.size]
    explained = {}
    with inference.working_digits() as number:
        xx = covariance.normal_matrix(number)
        # The intercept enters first and takes the mean with it, so its own value does not matter.
        b = [number(0)] * first + [converted(slope, number) for slope in fit.unrounded.slopes]
        side = [dot(row, b) for row in xx]
        for start, stop in zip(starts, stops):
            order = sparsest_first(xx, list(range(start))) + list(range(start, stop))
            squares = covariance.sequential_squares(xx, side, order)
            for count in range(start, stop + 1):
                explained[count] = fraction(sum(squares[:count]))
    return explained


def nested_anova(models: list[ModelInterface], fits: list[Fit]) -> AnovaFigures:
    """A line for each model after the first, named by the terms that it adds."""
    table = AnovaFigures([], [], [], [], [])
    for k in range(1, len(models)):
        _check_comparable(models[k - 1], fits[k - 1], models[k], fits[k], k)
        small, big = inference_of(fits[k - 1]), inference_of(fits[k])
        square = fraction(small.rss) - fraction(big.rss)
        if big.df >= small.df or square < -fraction(small.rss) / 10**9:
            raise ValueError(
                f"model {k + 1} does not contain model {k}: give nested models, smallest first"
            )
        known = {term.name for term in models[k - 1].model_terms()}
        added = [term.name for term in models[k].model_terms() if term.name not in known]
        name = " + ".join(added) or "(Intercept)"
        table.add(name, small.df - big.df, max(square, Fraction(0)), fits[-1])
    return table


def _check_comparable(
    smaller: ModelInterface, small: Fit, larger: ModelInterface, big: Fit, k: int
) -> None:
    pair, ours, theirs = f"models {k} and {k + 1}", inference_of(small), inference_of(big)
    if ours.n != theirs.n:
        raise ValueError(
            f"{pair} were fitted to different rows, {ours.n} and {theirs.n} of them: "
            "leave rows with a missing value out of both"
        )
    if abs(ours.log_weights - theirs.log_weights) > 10**7 * ours.n or not _same_y(small, big):
        raise ValueError(f"{pair} have different responses, rows or weights: fit both to the same")
    if smaller.result().x.named and larger.result().x.named:
        lost = {x.name for x in smaller.predictors()} - {x.name for x in larger.predictors()}
        if lost:
            raise ValueError(
                f"model {k + 1} lacks {shown(min(lost))}: give nested models, smallest first"
            )


def _same_y(first: Fit, second: Fit) -> bool:
    """No rows are kept, but other rows or another response would have another mean or spread."""
    if not (first.moments and second.moments):  # Saved in format 1.
        totals = [inference_of(fit) for fit in (first, second)]
        a, b = (fraction(each.rss) + fraction(each.explained) for each in totals)
        return abs(a - b) * 10**9 <= a
    means, variances = [], []
    for moments in first.moments, second.moments:
        offset = fraction(moments.y_total) / fraction(moments.weight)
        means.append(offset + fraction(moments.y_origin))
        variances.append(fraction(moments.y_square) / fraction(moments.weight) - offset**2)
    tolerance = abs(variances[0]) / 10**9 + means[0] ** 2 / 10**40
    same_mean = (means[0] - means[1]) ** 2 <= tolerance / 10**9
    return same_mean and abs(variances[0] - variances[1]) <= tolerance

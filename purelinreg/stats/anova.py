"""Analysis of variance: what each term explains in turn. nesting.py compares models."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from math import inf, nan

from ..arithmetic.precision import converted
from ..base.fit import Fit
from ..base.interface import ModelTerm
from ..matrix import dot
from ..summing.symmetric import MANY_UNKNOWNS, sparsest_first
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
        self._append(name, df, square, f, f_tail(f, df, inference_of(largest).df or 1))

    def add_residuals(self, fit: Fit) -> None:
        inference = inference_of(fit)
        self._append("Residuals", inference.df, fraction(inference.rss), nan, nan)

    def _append(self, name: str, df: int, square: Fraction, f: float, p_value: float) -> None:
        self.terms.append(name)
        self.df.append(df)
        self.sum_sq.append(float_or_infinity(square))
        self.f.append(f)
        self.p_value.append(p_value)


def sequential_anova(terms: list[ModelTerm], fit: Fit) -> AnovaFigures:
    """R's table: each term after those above it, and last the residuals."""
    table, inference = AnovaFigures([], [], [], [], []), inference_of(fit)
    first = 1 if fit.has_intercept else 0
    explained = _explained_by_first_columns(terms, fit, first)
    noise = (fraction(inference.rss) + fraction(inference.explained)) / 10**28
    for term in terms:
        square = explained[first + term.columns[-1] + 1] - explained[first + term.columns[0]]
        table.add(term.name, len(term.columns), square if square > noise else Fraction(0), fit)
    table.add_residuals(fit)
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

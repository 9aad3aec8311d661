"""Analysis of variance: what each term explains in turn, or what each model adds to the last."""

from dataclasses import dataclass
from fractions import Fraction
from math import inf, isclose, isnan, nan
from typing import NamedTuple

from ..data.cells import shown
from ..data.dataset import LOG_UNIT
from ..models.info import ModelInfo
from ..models.model import Model
from ..solvers.elimination import sparsest_first
from ..solvers.moments import float_or_infinity, means_and_variances
from ..solvers.solution import Solution
from ..sums import root
from .distributions import chi2_tail, f_tail
from .inference import (
    eliminated,
    error_variance,
    inferable,
    inverse_quadratic_form,
    one_or_many,
    residual_sum,
    total_sum,
    unit_of_squares,
)
from .printing import p_text, table_html, table_text

LARGE_FACTOR = 24  # A term with more columns than this is eliminated before the others.
SAME = 1e-9  # Two fits of the same rows agree at least this closely.


def anova(model: Model, *larger: Model) -> Anova:
    """For one model, what each term adds to those before it. For several, what each model adds.

    Logistic fits are compared by their likelihood ratio. With several y columns it gives a list.

    >>> from purelinreg import LinearRegression
    >>> table = anova(LinearRegression().fit([0, 0, 1, 1], [0, 2, 3, 5]))
    >>> table.terms, table.df, table.sum_sq
    (['x', 'Residuals'], [1, 2], [9.0, 4.0])
    """
    first, *others = infos = [inferable(each, "anova") for each in [model, *larger]]
    if any(len(info.fits) != len(first.fits) for info in others):
        raise ValueError("the models have different numbers of y columns: fit all to the same")
    if any(bool(info.family.deviances()) != bool(first.family.deviances()) for info in others):
        raise ValueError(
            "least squares compares with least squares, not a logistic fit: give one kind"
        )
    if others:
        return one_or_many([_nested_anova(infos, k) for k in range(len(first.fits))])
    if first.family.deviances():
        raise ValueError("anova of a logistic fit needs a smaller one first, such as that of y ~ 1")
    return one_or_many([_sequential_anova(first, fit) for fit in first.fits])


@dataclass(repr=False)
class Anova:
    """An ANOVA table, as a list for each column. Logistic fits have deviance, not sum_sq or f."""

    terms: list[str]
    df: list[int]
    sum_sq: list[float]
    f: list[float]
    deviance: list[float]
    p_value: list[float]

    def __repr__(self) -> str:
        return table_text([self._cells()], [])

    def _repr_html_(self) -> str:
        return table_html([self._cells()], [])

    def _cells(self) -> list[list[str]]:
        if not isnan(self.deviance[0]):
            rows = [["", "df", "Deviance", "p"]]
            for term, df, deviance, p in zip(self.terms, self.df, self.deviance, self.p_value):
                rows.append([term, str(df), f"{deviance:.6g}", p_text(p)])
            return rows
        rows = [["", "df", "Sum of squares", "Mean square", "F", "p"]]
        for term, df, square, f, p in zip(self.terms, self.df, self.sum_sq, self.f, self.p_value):
            test = ["", ""] if isnan(f) else [f"{f:.4g}", p_text(p)]
            rows.append([term, str(df), f"{square:.6g}", f"{square / df:.6g}" if df else "", *test])
        return rows


class _AnovaLine(NamedTuple):
    term: str
    df: int
    sum_sq: float = nan
    f: float = nan
    deviance: float = nan
    p_value: float = nan


def _anova_of(lines: list[_AnovaLine]) -> Anova:
    terms, df, sum_sq, f, deviance, p_value = map(list, zip(*lines, strict=True))
    return Anova(terms, df, sum_sq, f, deviance, p_value)


def _f_line(
    name: str, df: int, square: Fraction, variance: Fraction | None, residual_df: int
) -> _AnovaLine:
    """A line of the table: the F test of a sum of squares against the residual variance."""
    f = nan
    if variance:
        f = float_or_infinity(square / df / variance)
    elif variance is not None and square:
        f = inf
    return _AnovaLine(
        name, df, float_or_infinity(square), f, p_value=f_tail(f, df, residual_df or 1)
    )


def _sequential_anova(info: ModelInfo, fit: Solution) -> Anova:
    """The sequential (type I) table: each term given those above it, and then the residuals."""
    lines, first_slope = [], fit.first_slope
    terms = [
        (term.name, first_slope + term.columns[0], len(term.columns))
        for term in info.design.model_terms()
    ]
    large = [(at, at + df) for _, at, df in terms if df > LARGE_FACTOR]
    explained = _explained_by_first_columns(fit, large)
    variance, noise = error_variance(fit, fit.df), total_sum(fit) / 10**28
    for name, at, df in terms:
        square = explained[at + df] - explained[at]
        lines.append(_f_line(name, df, square if square > noise else Fraction(0), variance, fit.df))
    return _anova_of([*lines, _AnovaLine("Residuals", fit.df, fit.rss().rounded())])


def _explained_by_first_columns(fit: Solution, large: list[tuple[int, int]]) -> dict[int, Fraction]:
    """{k: the sum of squares that the first k columns explain}, for each k at which a term ends.

    One elimination would give them all. But a large factor must be eliminated before the columns
    above it to avoid fill-in of XᵀX, so the terms after each large factor get a new elimination.
    """
    xx, xy = fit.sums.normal_equations(fit.has_intercept)
    unit = unit_of_squares(fit)
    if fit.has_intercept:  # Centre y, or its mean would swamp the small sums of squares.
        xy, unit = [xx[0][0] * uy - u * xy[0] for uy, u in zip(xy, xx[0])], unit * xx[0][0] ** 2
    starts, stops = [0] + [end for _, end in large], [start for start, _ in large] + [len(xx)]
    explained = {}
    for start, stop in zip(starts, stops):
        order = sparsest_first(xx, range(start)) + list(range(start, stop))
        squares = eliminated(xx, order).explained_squares(xy)
        total = sum(squares[:start], Fraction(0))
        for count, square in enumerate([Fraction(0), *squares[start:]], start):
            total += square
            explained[count] = total / unit
    return explained


def _nested_anova(infos: list[ModelInfo], y: int) -> Anova:
    """A line for each model after the first, named by the terms that it adds."""
    lines = []
    remedy = "give the smallest first, and make each from the one before by adding terms"
    for k, (smaller, larger) in enumerate(zip(infos, infos[1:]), 1):
        is_centred = smaller.fits[y].has_intercept and larger.fits[y].has_intercept
        small, big = _Columns(smaller, y, is_centred), _Columns(larger, y, is_centred)
        _check_same_rows(small, big, f"models {k} and {k + 1}")
        if lost := small.terms_missing_from(big):
            unproved = f"model {k + 1} lacks {shown(lost[0])} of model {k}, as far as can be told"
            raise ValueError(f"{unproved}: {remedy}")
        df, gain = small.fit.df - big.fit.df, small.misfit - big.misfit
        if df < 1 or gain < -Fraction(SAME) * small.misfit:
            raise ValueError(f"model {k + 1} adds nothing to model {k}: {remedy}")
        name, gain = " + ".join(big.terms_missing_from(small)), max(gain, Fraction(0))
        if larger.family.deviances():
            lines.append(
                _AnovaLine(name, df, deviance=float(gain), p_value=chi2_tail(float(gain), df))
            )
        else:
            largest = infos[-1].fits[y]
            variance = error_variance(largest, largest.df)
            lines.append(_f_line(name, df, gain, variance, largest.df))
    return _anova_of(lines)


def _check_same_rows(small: _Columns, big: _Columns, pair: str) -> None:
    n = small.fit.sums.n
    if n != big.fit.sums.n:
        raise ValueError(
            f"{pair} were fitted to different rows, {n} and {big.fit.sums.n} of them: "
            'leave rows with a missing value out of both, as subset="x == x" does for x'
        )
    same_weights = abs(small.info.log_weights - big.info.log_weights) <= SAME * LOG_UNIT * n
    if small.sums and big.sums:
        same_y = small.is_same(-1, big, -1, {})
    else:
        same_y = isclose(small.null_misfit, big.null_misfit, rel_tol=SAME)
    if not (same_weights and same_y):
        raise ValueError(f"{pair} have different responses, rows or weights: fit both to the same")


class _Columns:
    """A model's columns, identified by their sums of products, since a model keeps no rows.

    Two columns are the same if all their sums are: alone, with y, and with the others. Some saved
    models lack those sums, and their columns are then known by name.

    With no intercept, sums may have been rounded about zero, which spoils a variance that is small
    beside the mean. So unless is_centred, a small share of mean² is added to outweigh that error.
    """

    def __init__(self, info: ModelInfo, y: int, is_centred: bool) -> None:
        self.info, self.fit = info, info.fits[y]
        self.names = ["(Intercept)", *info.design.column_names()]
        sums, deviances = info.family.comparable_sums(self.fit), info.family.deviances()
        self.sums = sums
        self.misfit = Fraction(deviances[0]) if deviances else residual_sum(self.fit)
        self.null_misfit = deviances[1] if deviances else float_or_infinity(total_sum(self.fit))
        self.mean_share = Fraction(0) if is_centred else Fraction(1, 10_000)
        self.moments = [
            (mean, variance + self.mean_share * mean**2)
            for mean, variance in (means_and_variances(self.sums) if self.sums else [])
        ]

    def terms_missing_from(self, other: _Columns) -> list[str]:
        """This model's terms that cannot be shown to lie in the other's column space."""
        matches: dict[int, int] = {}
        places = {name: k for k, name in enumerate(other.names)}
        has_names = self.info.design.x.named and other.info.design.x.named
        within, lost = self.info.design.terms_within(other.info.design), []
        for term in self.info.design.model_terms():
            for j in [1 + column for column in term.columns]:
                namesake = places.get(self.names[j]) if has_names else None
                if self.sums and other.sums:
                    # Try other names only if neither its name nor the formula gives a match.
                    others = () if namesake or term.name in within else range(1, len(other.names))
                    candidates = [namesake] if namesake else others
                    alike = (k for k in candidates if self.is_same(j, other, k, matches))
                    found = next(alike, None)
                else:
                    found = namesake
                if found:
                    matches[j] = found
                elif (namesake or term.name not in within) and term.name not in lost:
                    lost.append(term.name)
        return lost if other.spans_ones() or not self.fit.has_intercept else ["(Intercept)", *lost]

    def is_same(self, j: int, other: _Columns, k: int, matches: dict[int, int]) -> bool:
        """Whether column j is the other's column k, given the pairs that are matched already."""
        (mean, variance), (other_mean, other_variance) = self.moments[j], other.moments[k]
        slack = Fraction(SAME) * (variance + mean**2 / 10**30)  # Not zero, even for a constant.
        if (
            abs(variance - other_variance) > slack
            or (mean - other_mean) ** 2 > Fraction(SAME) * slack
        ):
            return False
        partners = [(-1, -1), *matches.items()]
        gaps = (self._correlation(j, u) - other._correlation(k, v) for u, v in partners)
        return all(abs(gap) <= SAME for gap in gaps)

    def _correlation(self, i: int, j: int) -> float:
        assert self.sums
        table, totals = self.sums.table, self.sums.table[0]
        left, whole = self.mean_share.as_integer_ratio()
        uv, uu, vv = (
            whole * totals[0] * table[a][b] - (whole - left) * totals[a] * totals[b]
            for a, b in [(i, j), (i, i), (j, j)]
        )
        size = root(uv * uv, uu * vv) if uu > 0 and vv > 0 else 0.0
        return size if uv > 0 else -size

    def spans_ones(self) -> bool:
        """Whether a constant lies in the column space, as it does in y ~ 0 + g for a factor g."""
        if self.fit.has_intercept or not self.sums:
            return self.fit.has_intercept
        weight, *totals = self.sums.table[0][:-1]
        return (
            inverse_quadratic_form(self.sums.normal_equations(False)[0], totals) / weight
            > 1 - 1e-13
        )

"""The coefficient table and the fit's overall figures, as R's summary gives them; and f_test."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from math import inf, isnan, log, nan, tau
from typing import NamedTuple, TypedDict

from ..data.cells import shown
from ..data.dataset import LOG_UNIT
from ..data.inputs import is_sequence
from ..matrix import SingularMatrixError, dot
from ..models.family import exp_or_infinity
from ..models.info import ModelInfo
from ..models.model import Model
from ..solvers.moments import float_or_infinity, quotient_or_infinity, root_or_infinity
from ..solvers.solution import Solution
from ..solvers.tables import part_of, times
from .distributions import chi2_tail, f_tail, normal_tail, t_tail
from .inference import (
    critical_value,
    error_variance,
    inferable,
    one_or_many,
    sum_explained,
    sums_of_squares,
)
from .printing import limit_titles, p_text, r2_text, table_html, table_text


def summary(model: Model, level: float = 0.95) -> Summary:
    """A table of the coefficients, with these fields. With several y columns, a list of them.

    terms coef stderr statistic p_value low high    lists, intercept first
    ["price"]                                       one term's coef, stderr and the rest
    rows()                                          a dict for each term, for csv or pandas
    covariance                                      rows and columns follow terms
    n df sigma r2 adj_r2 f f_p_value aic bic        as in R
    deviance null_deviance                          logistic only
    odds_ratio odds_low odds_high                   logistic only; lists, like coef
    level notes                                     notes gives the reason for each nan

    >>> from purelinreg import LinearRegression
    >>> result = summary(LinearRegression().fit([0, 0, 1, 1], [0, 2, 3, 5]))
    >>> result["x"].coef, result["(Intercept)"].stderr, result.df
    (3.0, 1.0, 2)
    """
    info = inferable(model, "summary")
    results = [summarise(info, Covariance(info, fit), level) for fit in info.fits]
    return labelled_by_y(results, info)


class Coefficient(NamedTuple):
    """One term of a Summary."""

    coef: float
    stderr: float
    statistic: float
    p_value: float
    low: float
    high: float


class SummaryRow(TypedDict):
    """The same as a dict, with the term's name."""

    term: str
    coef: float
    stderr: float
    statistic: float
    p_value: float
    low: float
    high: float


@dataclass(repr=False)
class Summary:
    """Lists follow terms, intercept first. What is undefined is nan, and notes says why."""

    __slots__ = ("_basis", "__dict__")  # The basis is no figure, so vars and asdict leave it out.

    terms: list[str]
    coef: list[float]
    stderr: list[float]
    statistic: list[float]
    p_value: list[float]
    low: list[float]
    high: list[float]
    odds_ratio: list[float]
    odds_low: list[float]
    odds_high: list[float]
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
    deviance: float = nan
    null_deviance: float = nan

    @property
    def covariance(self) -> list[list[float]]:
        """Rows and columns follow terms."""
        return basis_of(self).matrix()

    def rows(self) -> list[SummaryRow]:
        """A dict for each term, as csv.DictWriter and pandas.DataFrame take them."""
        columns = self.coef, self.stderr, self.statistic, self.p_value, self.low, self.high
        return [
            SummaryRow(term=term, coef=b, stderr=se, statistic=t, p_value=p, low=low, high=high)
            for term, b, se, t, p, low, high in zip(self.terms, *columns)
        ]

    def __iter__(self) -> Iterator[SummaryRow]:
        return iter(self.rows())

    def __contains__(self, term: object) -> bool:
        return term in self.terms

    def __getitem__(self, term: str) -> Coefficient:
        if term not in self.terms:
            raise KeyError(f"there is no term {shown(term)}: use one of {shown(self.terms)}")
        j = self.terms.index(term)
        columns = self.coef, self.stderr, self.statistic, self.p_value, self.low, self.high
        return Coefficient(*[column[j] for column in columns])

    def __repr__(self) -> str:
        return table_text(self._tables(), self._remarks())

    def _repr_html_(self) -> str:
        return table_html(self._tables(), self._remarks())

    def _tables(self) -> list[list[list[str]]]:
        is_logistic, limits = not isnan(self.deviance), limit_titles(self.level)
        table = [["", "Estimate", "Std. error", "z" if is_logistic else "t", "p", *limits]]
        for row in self.rows():
            figures = [f"{row['coef']:.6g}", f"{row['stderr']:.4g}", f"{row['statistic']:.4g}"]
            ends = [f"{row['low']:.5g}", f"{row['high']:.5g}"]
            table.append([row["term"], *figures, p_text(row["p_value"]), *ends])
        if not is_logistic:
            return [table]
        odds = [["", "Odds ratio", *limits]]
        for term, *ratios in zip(self.terms, self.odds_ratio, self.odds_low, self.odds_high):
            odds.append([term, *[f"{ratio:.5g}" for ratio in ratios]])
        return [table, odds]

    def _remarks(self) -> list[str]:
        freedom = f"on {self.n - len(self.terms)} degrees of freedom"
        if isnan(self.deviance):
            r2 = f"R-squared {r2_text(self.r2)}, adjusted {r2_text(self.adj_r2)}"
            lines = [
                f"Residual standard error {self.sigma:.4g} {freedom}",
                f"{r2}; F {self.f:.4g}, p {p_text(self.f_p_value)}",
            ]
        else:
            lines = [
                f"Deviance {self.deviance:.6g} {freedom}, null deviance {self.null_deviance:.6g}"
            ]
        return [*lines, f"{self.n:,} rows, AIC {self.aic:.2f}, BIC {self.bic:.2f}", *self.notes]


def basis_of(result: Summary) -> Covariance:
    basis: Covariance = result._basis  # type: ignore[attr-defined]
    return basis


def summarise(info: ModelInfo, covariance: Covariance, level: float) -> Summary:
    fit, df = covariance.fit, covariance.df
    coef, stderr = fit.coefficients(), covariance.standard_errors()
    margin, (total, _, _) = critical_value(level, df), covariance.squares
    statistic, p_value, low, high = [], [], [], []
    for b, se in zip(coef, stderr):
        t = b / se if se else b * inf
        if not total and df is not None:  # y is constant, and t would be 0 / 0.
            t = nan
        statistic.append(t)
        p_value.append(2 * (normal_tail(abs(t)) if df is None else t_tail(abs(t), df or 1)))
        low.append(b - margin * se)
        high.append(b + margin * se)
    result = Summary(
        terms=(["(Intercept)"] if fit.has_intercept else []) + info.design.column_names(),
        coef=coef,
        stderr=stderr,
        statistic=statistic,
        p_value=p_value,
        low=low,
        high=high,
        odds_ratio=[nan] * len(coef),
        odds_low=[nan] * len(coef),
        odds_high=[nan] * len(coef),
        level=float(level),
        n=fit.sums.n,
        df=fit.df if df is None else df,
        notes=info.notes(),
    )
    result._basis = covariance  # type: ignore[attr-defined]
    if info.weighted:
        by = f" by {info.design.weights_text}" if info.design.weights_text else ""
        result.notes.append(f"The rows are weighted{by}.")
    deviances = info.family.deviances()
    if deviances:
        result.odds_ratio = list(map(exp_or_infinity, coef))
        result.odds_low = list(map(exp_or_infinity, low))
        result.odds_high = list(map(exp_or_infinity, high))
        result.deviance, result.null_deviance, log_likelihood = deviances
        _add_criteria(result, log_likelihood, len(coef))
    else:
        _add_goodness_of_fit(result, info, covariance)
    return result


def _add_goodness_of_fit(result: Summary, info: ModelInfo, covariance: Covariance) -> None:
    fit, (total, residual, denominator) = covariance.fit, covariance.squares
    n, df, slopes = fit.sums.n, fit.df, len(fit.coef_)
    if not fit.has_intercept:
        result.notes.append("With no intercept, R-squared is uncentred: it measures y from 0.")
    explained = max(total - residual, 0)
    if total:
        result.r2 = explained / total
    else:
        result.notes.append("y is constant, so R-squared, t, p and F are undefined.")
    if not df:
        result.notes.append("There are no spare degrees of freedom, so errors are undefined.")
        return
    result.sigma = root_or_infinity(residual, denominator * df)
    if total:
        result.adj_r2 = (explained * (df + slopes) - total * slopes) / (total * df)
        if slopes:
            result.f = quotient_or_infinity(explained * df, residual * slopes) if residual else inf
            result.f_p_value = f_tail(result.f, slopes, df)
        else:
            result.notes.append("There is no predictor, so F is undefined.")
        if not residual:
            result.notes.append("The fit is perfect, so t is infinite, or undefined for a zero.")
    log_rss = log(residual) - log(denominator) if residual else -inf
    log_likelihood = (info.log_weights / LOG_UNIT - n * (log(tau / n) + log_rss + 1)) / 2
    _add_criteria(result, log_likelihood, len(result.coef) + 1)  # R counts σ as a parameter.


def _add_criteria(result: Summary, log_likelihood: float, parameters: int) -> None:
    result.aic = 2 * parameters - 2 * log_likelihood
    result.bic = log(result.n) * parameters - 2 * log_likelihood


def labelled_by_y(results: list[Summary], info: ModelInfo) -> Summary:
    if len(results) > 1:
        for result, label in zip(results, info.design.y.labels):
            result.notes.insert(0, f"This is the fit of y column {shown(label)}.")
    return one_or_many(results)


class Covariance:
    """σ²·(XᵀX)⁻¹, held as whole numbers: entry i, j is unit·block[i][j]·scales[i]·scales[j].

    unit is None if there are no spare degrees of freedom to estimate σ² from.
    """

    kind = "ordinary"

    def __init__(self, info: ModelInfo, fit: Solution) -> None:
        self.info, self.fit, self.df = info, fit, info.family.test_df(fit)
        self.scales = fit.sums.scales[fit.first_column : -1]
        self.inverse, self.denominator = fit.inverse()
        self.squares = sums_of_squares(fit)
        variance = error_variance(self.squares, self.df)
        self.unit = variance and variance * Fraction(fit.sums.weight_scale, self.denominator)

    def block(self, chosen: list[int]) -> list[list[int]]:
        return part_of(self.inverse, chosen)

    def diagonal(self) -> list[int]:
        return [row[j] for j, row in enumerate(self.inverse)]

    def standard_errors(self) -> list[float]:
        if self.unit is None:
            return [nan] * len(self.scales)
        top, bottom = self.unit.as_integer_ratio()
        return [
            root_or_infinity(top * entry * scale**2, bottom)
            for entry, scale in zip(self.diagonal(), self.scales)
        ]

    def matrix(self) -> list[list[float]]:
        if self.unit is None:
            return [[nan] * len(self.scales) for _ in self.scales]
        top, bottom = self.unit.as_integer_ratio()
        block = self.block(list(range(len(self.scales))))
        sizes = [row[j].bit_length() for j, row in enumerate(block)]

        def entry(i: int, j: int) -> float:
            if 2 * block[i][j].bit_length() < sizes[i] + sizes[j] - 112:
                return 0.0  # A correlation under 2⁻⁵⁶ is all that a wide inverse leaves of zero.
            return quotient_or_infinity(top * block[i][j] * self.scales[i] * self.scales[j], bottom)

        return [[entry(i, j) for j in range(len(block))] for i in range(len(block))]

    def columns_named(self, terms: str | Iterable[str]) -> list[int]:
        """The positions of some coefficients. A factor's name stands for all of its levels."""
        first_slope = self.fit.first_slope
        names = ["(Intercept)"] * first_slope + self.info.design.column_names()
        places = {name: [j] for j, name in enumerate(names)}
        for term in self.info.design.model_terms():
            places[term.name] = [first_slope + j for j in term.columns]
        chosen = []
        for name in terms if is_sequence(terms) else [terms]:
            if not isinstance(name, str) or name not in places:
                raise ValueError(
                    f"there is no term {shown(name)}: use some of {shown(list(places))}"
                )
            chosen += places[name]
        return list(dict.fromkeys(chosen))

    def test(self, chosen: list[int]) -> FTest:
        """Wald's test, from bᵀV⁻¹b: the distance of some coefficients from zero."""
        fit, count, wald = self.fit, len(chosen), nan
        if self.unit is not None:
            with suppress(SingularMatrixError):
                distance = self.distance(chosen, fit.numerators[fit.first_column :])
                distance /= (fit.denominator * fit.sums.scales[-1]) ** 2
                if self.unit:
                    wald = float_or_infinity(distance / self.unit)
                elif distance:  # The fit is perfect.
                    wald = inf
        if self.df is None:
            return FTest(wald / count, chi2_tail(wald, count), count, None)
        return FTest(wald / count, f_tail(wald / count, count, self.df or 1), count, self.df)

    def distance(self, chosen: list[int], b: list[int]) -> Fraction:
        """bᵀ·block⁻¹·b, for the chosen part of b."""
        rest = sorted(set(range(len(b))) - set(chosen))
        if len(chosen) <= len(rest):
            return sum_explained(self.block(chosen), [b[j] for j in chosen])
        # For a large factor it is quicker to find what the rest cannot explain of its part of X·b.
        xx, _ = self.fit.sums.normal_equations(self.fit.has_intercept)
        b = [0 if j in rest else value for j, value in enumerate(b)]
        side = times(xx, b)
        explained = sum_explained(part_of(xx, rest), [side[j] for j in rest])
        return (dot(b, side) - explained) / self.denominator


class FTest(NamedTuple):
    """denominator_df is None after a logistic fit, where df·statistic is a chi-squared."""

    statistic: float
    p_value: float
    df: int
    denominator_df: int | None


def f_test(summary: Summary, terms: str | Iterable[str]) -> FTest:
    """Are these coefficients all zero? A factor's name stands for all of its levels.

    It uses the summary's own covariance, whether ordinary or robust.

    >>> from purelinreg import LinearRegression, summary
    >>> f_test(summary(LinearRegression().fit([0, 0, 1, 1], [0, 2, 3, 5])), ["x"]).statistic
    4.5
    """
    if not isinstance(summary, Summary):
        raise TypeError(
            f"f_test needs a summary, not {type(summary).__name__}: give summary(model)"
        )
    chosen = basis_of(summary).columns_named(terms)
    if not chosen:
        raise ValueError("terms is empty: name one or more")
    return basis_of(summary).test(sorted(chosen))

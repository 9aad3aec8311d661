"""The coefficient table and the fit's overall figures, as R's summary gives them; and f_test."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import inf, isnan, log, nan, tau
from typing import Any, NamedTuple

from ..data.cells import shown
from ..data.dataset import LOG_UNIT
from ..models.family import exp_or_infinity
from ..models.model import Model
from ..sums import Quotient
from .covariance import Covariance, FTest
from .distributions import normal_tail, t_tail
from .inference import critical_value, inferable, one_or_many
from .printing import limit_titles, p_text, r2_text, table_html, table_text

SummaryRow = dict[str, Any]  # A Coefficient as a dict, with its name under "term".


def summary(model: Model, level: float = 0.95) -> Summary:
    """A table of the coefficients, with these fields. With several y columns, a list of them.

    terms coef stderr statistic p_value low high    lists, intercept first
    ["price"]                                       one term's coef, stderr and the rest
    rows()                                          a dict for each term, for csv or pandas
    covariance                                      rows and columns follow terms
    n df sigma r2 adj_r2 f f_p_value aic bic        as in R
    r                                               the signed correlation, for one x
    deviance null_deviance                          logistic only
    odds_ratio odds_low odds_high                   logistic only; lists, like coef
    level notes                                     notes gives the reason for each nan

    >>> from purelinreg import LinearRegression
    >>> result = summary(LinearRegression().fit([0, 0, 1, 1], [0, 2, 3, 5]))
    >>> result["x"].coef, result["(Intercept)"].stderr, result.df
    (3.0, 1.0, 2)
    """
    info = inferable(model, "summary")
    return one_or_many([Summary(Covariance(info, fit), level) for fit in info.fits])


class Coefficient(NamedTuple):
    """One term of a Summary."""

    coef: float
    stderr: float
    statistic: float
    p_value: float
    low: float
    high: float


@dataclass(init=False, repr=False)
class Summary:
    """The result of summary. Lists are in the order of terms, and notes explains each nan."""

    __slots__ = ("_basis", "__dict__")  # In a slot, the basis stays out of vars(summary).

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
    sigma: float
    r: float
    r2: float
    adj_r2: float
    f: float
    f_p_value: float
    aic: float
    bic: float
    deviance: float
    null_deviance: float

    def __init__(self, basis: Covariance, level: float) -> None:
        """Work out every figure from a covariance, whether ordinary or robust."""
        info, fit, df = basis.info, basis.fit, basis.df
        margin, total = critical_value(level, df), fit.tss()
        self._basis, self.terms = basis, basis.terms[:]
        self.coef, self.stderr = fit.coefficients(), basis.standard_errors()
        self.statistic, self.p_value, self.low, self.high = [], [], [], []
        for b, se in zip(self.coef, self.stderr, strict=True):
            t = b / se if se else b * inf
            if not total.top and df is not None:  # y is constant, and t would be 0 / 0.
                t = nan
            self.statistic.append(t)
            self.p_value.append(
                2 * (normal_tail(abs(t)) if df is None else t_tail(abs(t), df or 1))
            )
            self.low.append(b - margin * se)
            self.high.append(b + margin * se)

        deviances = info.family.deviances()
        self.odds_ratio, self.odds_low, self.odds_high = [
            list(map(exp_or_infinity, log_odds)) if deviances else [nan] * len(log_odds)
            for log_odds in (self.coef, self.low, self.high)
        ]
        self.level, self.n, self.df = float(level), fit.sums.n, fit.df if df is None else df
        self.notes = _notes_on_model(basis)
        self.sigma = self.r = self.r2 = self.adj_r2 = self.f = self.f_p_value = nan
        self.aic = self.bic = self.deviance = self.null_deviance = nan
        if deviances:
            self.deviance, self.null_deviance, log_likelihood = deviances
            self._set_criteria(log_likelihood, len(self.coef))
        else:
            self._set_goodness_of_fit(total)

    def _set_goodness_of_fit(self, total: Quotient) -> None:
        """The overall figures of least squares, with a note for any that is undefined."""
        fit = self._basis.fit
        n, df, slopes, rss = self.n, fit.df, len(fit.coef_), fit.rss()
        if not fit.has_intercept:
            self.notes.append("With no intercept, R-squared is uncentred: it measures y from 0.")
        if total.top:
            self.r2, self.r = fit.r2, fit.r if slopes == 1 else nan
        else:
            self.notes.append("y is constant, so R-squared, t, p and F are undefined.")
        if not df:
            self.notes.append("There are no spare degrees of freedom, so errors are undefined.")
            return
        self.sigma = fit.sigma
        if total.top:
            unexplained = rss / total
            self.adj_r2 = (Quotient(1, 1) - unexplained * Quotient(df + slopes, df)).rounded()
            if slopes:
                self.f, self.f_p_value, _, _, reason = self._basis.test_of_slopes(unexplained)
                if reason:
                    self.notes.append(f"F is undefined: {reason}.")
            else:
                self.notes.append("There is no predictor, so F is undefined.")
            if not rss.top:
                self.notes.append("The fit is perfect, so t is infinite, or undefined for a zero.")
        log_rss = log(rss.top) - log(rss.bottom) if rss.top else -inf
        log_weights = self._basis.info.log_weights / LOG_UNIT
        log_likelihood = (log_weights - n * (log(tau / n) + log_rss + 1)) / 2
        self._set_criteria(log_likelihood, len(self.coef) + 1)  # R counts σ as a parameter.

    def _set_criteria(self, log_likelihood: float, parameters: int) -> None:
        self.aic = 2 * parameters - 2 * log_likelihood
        self.bic = log(self.n) * parameters - 2 * log_likelihood

    @property
    def covariance(self) -> list[list[float]]:
        """The covariance matrix of the coefficients, in the order of terms."""
        return self._basis.matrix()

    def rows(self) -> list[SummaryRow]:
        """A dict for each term, as csv.DictWriter and pandas.DataFrame take them."""
        return [{"term": term, **self._at(j)._asdict()} for j, term in enumerate(self.terms)]

    def __iter__(self) -> Iterator[SummaryRow]:
        return iter(self.rows())

    def __contains__(self, term: object) -> bool:
        return term in self.terms

    def __getitem__(self, term: str) -> Coefficient:
        if term not in self.terms:
            raise KeyError(f"there is no term {shown(term)}: use one of {shown(self.terms)}")
        return self._at(self.terms.index(term))

    def _at(self, j: int) -> Coefficient:
        return Coefficient(*[getattr(self, field)[j] for field in Coefficient._fields])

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
    return result._basis


def _notes_on_model(basis: Covariance) -> list[str]:
    info = basis.info
    notes = basis.notes() + info.notes() + _notes_on_powers(basis)
    if len(info.fits) > 1:
        label = info.design.y.labels[info.fits.index(basis.fit)]
        notes.insert(0, f"This is the fit of y column {shown(label)}.")
    if info.weighted:
        by = f" by {info.design.weights_text}" if info.design.weights_text else ""
        notes.append(f"The rows are weighted{by}.")
    return notes


def _notes_on_powers(covariance: Covariance) -> list[str]:
    """Test each degree of a polynomial given those below it, as R's orthogonal poly does.

    Raw powers are so alike that the table's own tests can make all of them look needless.
    """
    monomials, notes = [powers for _, powers in covariance.info.design.monomials()], []
    for square in monomials:
        if list(square.values()) != [2]:
            continue
        (label,) = square
        columns: list[int] = []
        while (power := {label: len(columns) + 1}) in monomials:
            columns.append(covariance.fit.first_slope + monomials.index(power))
        if columns and (tests := covariance.sequential_tests(columns)):
            p = ", ".join(p_text(test.p_value, digits=4) for test in tests)
            degrees = f"Degrees 1 to {len(tests)} of {label}"
            notes.append(f"{degrees}, each tested given those below it: p = {p}.")
    return notes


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

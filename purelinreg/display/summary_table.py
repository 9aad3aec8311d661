"""summary and robust_summary: the figures of stats/summary.py, in a form that prints."""

from __future__ import annotations

from math import isnan
from typing import Any

from ..base.interface import ModelInterface
from ..data.cells import shown
from ..stats.requirements import inferable_fits, one_or_many, weighted_rows
from ..stats.robust import checked_lags, summarise_robustly
from ..stats.summary import Basis, SummaryFigures, ordinary_basis, summarise
from .tables import p_text, r2_text, table_html, table_text


class Summary(SummaryFigures):
    __slots__ = ("basis",)  # Kept apart from the figures, which vars and asdict give.

    def __init__(self, figures: SummaryFigures, basis: Basis) -> None:
        super().__init__(**vars(figures))
        self.basis = basis

    @property
    def covariance(self) -> list[list[float]]:
        """Rows and columns follow terms."""
        return self.basis.covariance.matrix()

    def __repr__(self) -> str:
        return table_text(self._cells(), self._remarks())

    def _repr_html_(self) -> str:
        return table_html(self._cells(), self._remarks())

    def _cells(self) -> list[list[str]]:
        limits = [f"{50 + side * 50 * self.level:g}%" for side in (-1, 1)]
        rows = [["", "Estimate", "Std. error", "z" if self.basis.df is None else "t", "p", *limits]]
        columns = self.coef, self.stderr, self.statistic, self.p_value, self.low, self.high
        for term, b, se, t, p, low, high in zip(self.terms, *columns):
            estimate = [f"{b:.6g}", f"{se:.4g}", f"{t:.4g}", p_text(p)]
            rows.append([term, *estimate, f"{low:.5g}", f"{high:.5g}"])
        return rows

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


def summary(model: ModelInterface, level: float = 0.95) -> Any:
    """A Summary, or a list with one for each column if y has several.

    >>> from purelinreg import LinearRegression
    >>> result = summary(LinearRegression().fit([0, 0, 1, 1], [0, 2, 3, 5]))
    >>> result["x"].coef, result["(Intercept)"].stderr, result.df
    (3.0, 1.0, 2)
    """
    results = []
    for fit in inferable_fits(model, "summary"):
        basis = ordinary_basis(model, fit)
        results.append(Summary(summarise(model, fit, basis, level), basis))
    return _labelled_by_y(results, model)


def robust_summary(
    model: ModelInterface,
    X: Any,
    y: Any = None,
    sample_weight: Any = None,
    *,
    kind: str = "HC3",
    cluster: Any = None,
    lags: int | None = None,
    level: float = 0.95,
) -> Any:
    """A summary whose errors allow for uneven scatter, from the rows that were fitted.

    cluster, a column's name or a list of labels, allows also for dependence within groups. lags
    allows for it between rows up to that far apart.

    >>> from purelinreg import LinearRegression
    >>> x, y = [0, 0, 1, 1], [0, 0, 1, 7]
    >>> robust_summary(LinearRegression().fit(x, y), x, y, kind="HC1").stderr
    [0.0, 3.0]
    """
    fits = inferable_fits(model, "robust_summary", least_squares_only=True)
    lags = checked_lags(kind, cluster, lags)
    observed = weighted_rows(model, X, y, sample_weight, cluster)
    results = [
        Summary(*summarise_robustly(model, fit, observed, target, kind, lags, level))
        for fit, target in zip(fits, observed.data.targets)
    ]
    return _labelled_by_y(results, model)


def _labelled_by_y(results: list[Summary], model: ModelInterface) -> Any:
    if len(results) > 1:
        for result, label in zip(results, model.result().y.labels):
            result.notes.insert(0, f"This is the fit of y column {shown(label)}.")
    return one_or_many(results)

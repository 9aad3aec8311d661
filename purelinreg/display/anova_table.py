"""anova: the figures of stats/anova.py, in a form that prints."""

from __future__ import annotations

from math import isnan
from typing import Any

from ..base.interface import ModelInterface
from ..stats.anova import AnovaFigures, sequential_anova
from ..stats.nesting import nested_anova
from ..stats.requirements import inferable_fits, one_or_many
from .tables import p_text, table_html, table_text


class Anova(AnovaFigures):
    def __repr__(self) -> str:
        return table_text(self._cells(), [])

    def _repr_html_(self) -> str:
        return table_html(self._cells(), [])

    def _cells(self) -> list[list[str]]:
        rows = [["", "df", "Sum of squares", "Mean square", "F", "p"]]
        for term, df, square, f, p in zip(self.terms, self.df, self.sum_sq, self.f, self.p_value):
            test = ["", ""] if isnan(f) else [f"{f:.4g}", p_text(p)]
            rows.append([term, str(df), f"{square:.6g}", f"{square / df:.6g}" if df else "", *test])
        return rows


def anova(model: ModelInterface, *larger: ModelInterface) -> Any:
    """For one model, what each term adds to those before it. For several, what each model adds.

    >>> from purelinreg import LinearRegression
    >>> table = anova(LinearRegression().fit([0, 0, 1, 1], [0, 2, 3, 5]))
    >>> table.terms, table.df, table.sum_sq
    (['x', 'Residuals'], [1, 2], [9.0, 4.0])
    """
    models = [model, *larger]
    fits = [inferable_fits(each, "anova", least_squares_only=True) for each in models]
    if len(set(map(len, fits))) > 1:
        raise ValueError("the models have different numbers of y columns: fit all to the same")
    if larger:
        tables = [nested_anova(models, list(of_one_y)) for of_one_y in zip(*fits)]
    else:
        tables = [sequential_anova(model.model_terms(), fit) for fit in fits[0]]
    return one_or_many([Anova(**vars(table)) for table in tables])

"""Several summaries side by side, as in the tables of a paper."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from math import isnan
from typing import Any

from ..data.cells import shown
from ..data.inputs import is_sequence
from .printing import WIDTH, r2_text, table_html, table_markdown, table_text
from .summary import Summary, basis_of


def compare(
    summaries: Mapping[Any, Summary], terms: str | Iterable[str] | None = None
) -> Comparison:
    """A column for each summary, ordinary or robust. terms chooses the rows, and their order.

    >>> from purelinreg import lm, summary
    >>> data = {"x": [0, 0, 1, 1], "y": [0, 2, 3, 5]}
    >>> line, level = summary(lm("y ~ x", data)), summary(lm("y ~ 1", data))
    >>> compare({"line": line, "level": level}).coef
    [[1.0, 2.5], [3.0, None]]
    """
    if not isinstance(summaries, Mapping) or not summaries:
        raise ValueError(f'summaries is {shown(summaries)}: give {{"name": summary(model), ...}}')
    for name, result in summaries.items():
        if not isinstance(result, Summary):
            kind = type(result).__name__
            raise TypeError(f"{shown(name)} is a {kind}, not a summary: give summary(model)")
    results = list(summaries.values())
    rows = list(dict.fromkeys(_chosen_terms(results, terms)))
    coefs = [dict(zip(result.terms, result.coef)) for result in results]
    errors = [dict(zip(result.terms, result.stderr)) for result in results]
    return Comparison(
        names=list(map(str, summaries)),
        terms=rows,
        coef=[[of_model.get(term) for of_model in coefs] for term in rows],
        stderr=[[of_model.get(term) for of_model in errors] for term in rows],
        n=[result.n for result in results],
        r2=[result.r2 for result in results],
        deviance=[result.deviance for result in results],
        errors=[basis_of(result).kind for result in results],
    )


def _chosen_terms(results: list[Summary], terms: str | Iterable[str] | None) -> list[str]:
    everything = [term for result in results for term in result.terms]
    if terms is None:
        return everything
    chosen = []
    for name in terms if is_sequence(terms) else [str(terms)]:
        found = []
        for result in results:
            with suppress(ValueError):  # It is enough that some model has it.
                found += [result.terms[j] for j in basis_of(result).columns_named([name])]
        if not found:
            known = shown(list(dict.fromkeys(everything)))
            raise ValueError(f"no model has the term {shown(name)}: use some of {known}")
        chosen += found
    return chosen


@dataclass(repr=False)
class Comparison:
    """coef and stderr have a row for each term, with None where a model lacks it.

    Those rows, and the other lists, follow names. errors says which kind each model's are.
    """

    names: list[str]
    terms: list[str]
    coef: list[list[float | None]]
    stderr: list[list[float | None]]
    n: list[int]
    r2: list[float]
    deviance: list[float]
    errors: list[str]

    def to_markdown(self) -> str:
        """The table for a report. Names stay text, whatever signs they hold."""
        return table_markdown(self._cells(), [_IN_BRACKETS])

    def _repr_html_(self) -> str:
        return table_html([self._cells()], [_IN_BRACKETS])

    def __repr__(self) -> str:
        """Models that do not fit across the page go on in further tables."""
        labels, *columns = zip(*self._cells())
        room = WIDTH - max(map(len, labels))
        across = max(room // (2 + max(len(cell) for column in columns for cell in column)), 1)
        tables = [
            list(map(list, zip(labels, *columns[start : start + across])))
            for start in range(0, len(columns), across)
        ]
        return table_text(tables, [_IN_BRACKETS])

    def _cells(self) -> list[list[str]]:
        rows = [["", *self.names]]
        for term, coefs, errors in zip(self.terms, self.coef, self.stderr):
            rows.append([term, *["" if b is None else f"{b:.6g}" for b in coefs]])
            rows.append(["", *["" if se is None else f"({se:.4g})" for se in errors]])
        rows.append(["n", *[f"{n:,}" for n in self.n]])
        if any(map(isnan, self.deviance)):
            pairs = zip(self.r2, self.deviance)
            cells = [r2_text(r2) if isnan(deviance) else "" for r2, deviance in pairs]
            rows.append(["R-squared", *cells])
        if not all(map(isnan, self.deviance)):
            rows.append(["Deviance", *["" if isnan(d) else f"{d:.6g}" for d in self.deviance]])
        if set(self.errors) != {"ordinary"}:
            rows.append(["Errors", *self.errors])
        return rows


_IN_BRACKETS = "Standard errors are in brackets."

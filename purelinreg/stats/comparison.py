"""Several summaries side by side, as in the tables of a paper."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from math import isnan
from typing import Any

from ..data.cells import shown
from ..data.inputs import is_sequence
from ..formula.design import FormulaDesign
from .covariance import Covariance
from .locations import powers_key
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
    names, results = list(map(str, summaries)), list(summaries.values())
    bases = list(map(basis_of, results))
    labels = _row_labels(bases)
    rows = list(dict.fromkeys(_chosen_rows(bases, labels, terms)))
    coefs = [dict(zip(own, result.coef)) for own, result in zip(labels, results)]
    errors = [dict(zip(own, result.stderr)) for own, result in zip(labels, results)]
    return Comparison(
        names=names,
        terms=rows,
        coef=[[of_model.get(term) for of_model in coefs] for term in rows],
        stderr=[[of_model.get(term) for of_model in errors] for term in rows],
        n=[result.n for result in results],
        r2=[result.r2 for result in results],
        deviance=[result.deviance for result in results],
        errors=[basis.kind for basis in bases],
        notes=_differences(names, bases) + _hidden_terms(names, bases, labels, set(rows)),
    )


def _row_labels(bases: list[Covariance]) -> list[list[str]]:
    """Each model's row labels, one for each coefficient. a:b and b:a get the first spelling."""
    first_spelling: dict[object, str] = {}
    labels = []
    for basis in bases:
        own = basis.terms[:]
        for j, (multiple, powers) in enumerate(
            basis.info.design.monomials(), basis.fit.first_slope
        ):
            own[j] = first_spelling.setdefault((multiple, powers_key(powers)), own[j])
        labels.append(own)
    return labels


def _chosen_rows(
    bases: list[Covariance], labels: list[list[str]], terms: str | Iterable[str] | None
) -> list[str]:
    everything = [label for own in labels for label in own]
    if terms is None:
        return everything
    chosen = []
    for name in terms if is_sequence(terms) else [str(terms)]:
        found = []
        for basis, own in zip(bases, labels):
            with suppress(ValueError):  # It is enough that some model has it.
                found += [own[j] for j in basis.columns_named([name])]
        if not found:
            known = shown(list(dict.fromkeys(everything)))
            raise ValueError(f"no model has the term {shown(name)}: use some of {known}")
        chosen += found
    return chosen


def _differences(names: list[str], bases: list[Covariance]) -> list[str]:
    """A note for each setting on which the models disagree."""
    models_with: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for name, basis in zip(names, bases):
        for setting, value in _settings(basis).items():
            models_with[setting][value].append(name)
    notes = []
    for setting, values in models_with.items():
        if len(values) > 1:
            parts = [f"{value} for {', '.join(models)}" for value, models in values.items()]
            notes.append(f"The {setting} differs: {'; '.join(parts)}.")
    return notes


def _settings(basis: Covariance) -> dict[str, str]:
    """The settings that must agree for models to be comparable, such as response and subset."""
    info, design = basis.info, basis.info.design
    response = info.response_names()[info.fits.index(basis.fit)]
    settings = {"response": f"log({response})" if info.family.link == "log" else response}
    if not info.family.deviances():
        settings["kind of R-squared"] = "centred" if basis.fit.has_intercept else "uncentred"
    settings["subset"], baselines = "all rows", {}
    if isinstance(design, FormulaDesign):
        settings["subset"] = design.subset_text or "all rows"
        for factor, level in design.coding.baselines().items():
            if design.coding.is_named_factor(factor):
                baselines[factor.column_names()[0]] = level
    for x in design.predictors():
        if x.levels:
            settings[f"baseline of {x.name}"] = baselines.get(x.name, "no level")
        elif x.day_zero:
            settings[f"day zero of {x.name}"] = str(x.day_zero)
    return settings


def _hidden_terms(
    names: list[str], bases: list[Covariance], labels: list[list[str]], rows: set[str]
) -> list[str]:
    """Notes on what the models have and the table does not. A whole factor is named only once."""
    models_hiding = defaultdict(list)
    for name, basis, own in zip(names, bases, labels):
        first_slope = basis.fit.first_slope
        hidden = [label for label in own[:first_slope] if label not in rows]
        for term in basis.info.design.model_terms():
            missing = [
                own[first_slope + j] for j in term.columns if own[first_slope + j] not in rows
            ]
            hidden += [term.name] if len(missing) == len(term.columns) else missing
        if hidden:
            models_hiding[", ".join(hidden)].append(name)
    return [f"Not shown for {', '.join(who)}: {terms}." for terms, who in models_hiding.items()]


@dataclass(repr=False)
class Comparison:
    """The result of compare. coef and stderr have a row for each term, None where it is absent.

    Those rows, and n, r2, deviance and errors, have an entry for each model in names. errors is the
    kind of standard error. notes says where the models are unlike, and which terms are not shown.
    """

    names: list[str]
    terms: list[str]
    coef: list[list[float | None]]
    stderr: list[list[float | None]]
    n: list[int]
    r2: list[float]
    deviance: list[float]
    errors: list[str]
    notes: list[str]

    def to_markdown(self) -> str:
        """The table in Markdown, with any markup in the names escaped."""
        return table_markdown(self._cells(), [_IN_BRACKETS, *self.notes])

    def _repr_html_(self) -> str:
        return table_html([self._cells()], [_IN_BRACKETS, *self.notes])

    def __repr__(self) -> str:
        """The table as text, split into several if the models do not fit across the page."""
        labels, *columns = zip(*self._cells())
        room = WIDTH - max(map(len, labels))
        across = max(room // (2 + max(len(cell) for column in columns for cell in column)), 1)
        tables = [
            list(map(list, zip(labels, *columns[start : start + across])))
            for start in range(0, len(columns), across)
        ]
        return table_text(tables, [_IN_BRACKETS, *self.notes])

    def _cells(self) -> list[list[str]]:
        rows = [["", *self.names]]
        for term, coefs, errors in zip(self.terms, self.coef, self.stderr):
            rows.append([term, *["" if b is None else f"{b:.6g}" for b in coefs]])
            rows.append(["", *["" if se is None else f"({se:.4g})" for se in errors]])
        rows.append(["Rows fitted", *[f"{n:,}" for n in self.n]])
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

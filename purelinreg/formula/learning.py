"""What a formula must learn from the data before it can make columns: levels and first dates."""

from __future__ import annotations

from datetime import date
from fractions import Fraction
from typing import Any

from ..data.cells import shown
from ..data.expression import COMPARISON_SIGNS, Expression
from ..data.labels import sorted_labels
from ..data.source import Source
from .design import Design
from .in_memory import level_name
from .parser import Formula, check_expansion
from .rows import Rows


def learn_design(rows: Rows) -> Design:
    """The rows are read only if there are factors or dates."""
    formula, kinds = rows.formula, rows.source.kinds(rows.wanted)
    texts = [name for name in formula.wanted() if kinds[name] == "text"]
    levels: dict[str, list[str]] = {}
    factors, numeric = [], []
    for variable in formula.predictors:
        if variable.operator == "factor" or (
            variable.operator == "column" and variable.text in texts
        ):
            factors.append(variable)
        else:
            numeric.append(variable)
            if variable.unbracketed().operator in COMPARISON_SIGNS:
                levels[variable.label] = ["FALSE", "TRUE"]

    def dates_in(expression: Expression) -> list[str]:
        return [name for name in expression.column_names() if kinds.get(name) == "date"]

    expressions = [*numeric, formula.response]
    if rows.weights is not None:
        expressions.append(rows.weights)
    combined = [expression for expression in expressions if len(dates_in(expression)) > 1]
    dated = [name for expression in numeric + combined for name in dates_in(expression)]

    seen, origins, zoned = _values_and_first_days(rows, factors, dated)
    if combined:  # end - start is a duration only if both count from the same day.
        origins = dict.fromkeys(origins, min(origins.values()))
    for factor in factors:
        levels[factor.label] = _ordered_levels(factor, seen[factor], rows.source)
    return Design(formula, levels, _coding_as_in_r(formula, levels), origins, texts, sorted(zoned))


def _values_and_first_days(
    rows: Rows, factors: list[Expression], dated: list[str]
) -> tuple[dict[Expression, set[Any]], dict[str, int], set[str]]:
    """Also the columns whose times have a zone."""
    zoned = set()
    seen: dict[Expression, set[Any]] = {factor: set() for factor in factors}
    first_days = dict.fromkeys(dated, date.max.toordinal())
    if factors or dated:
        for _, columns in rows.chunks():
            for factor, values in seen.items():
                (name,) = factor.column_names()
                values.update(columns[name])
                check_expansion(len(values) - 1)
            for name, first in first_days.items():
                first_days[name] = min(first, min(map(date.toordinal, columns[name])))
                if getattr(columns[name][0], "tzinfo", None):
                    zoned.add(name)
    return seen, first_days, zoned


def _ordered_levels(factor: Expression, values: set[Any], source: Source) -> list[str]:
    """The baseline comes first."""
    (name,) = factor.column_names()
    levels = [level for level in source.declared.get(name, ()) if level in values]
    if not levels:
        levels = list(dict.fromkeys(map(level_name, sorted_labels(values))))
    if len(levels) < 2:
        raise ValueError(f"column {shown(name)} has only the levels {shown(levels)}: drop it")
    if len(factor.operands) < 2:
        return levels
    _, ref = factor.operands
    baseline = level_name(Fraction(ref.text)) if ref.operator == "number" else ref.text
    if baseline not in levels:
        raise ValueError(
            f"no row that is fitted has the level {shown(baseline)} in column {shown(name)}: "
            f"for ref, use one of {shown(levels)}"
        )
    return [baseline] + [level for level in levels if level != baseline]


def coding_by_marginality(formula: Formula, levels: dict[str, list[str]]) -> list[list[Expression]]:
    """For each term, the factors that keep a column for their baseline, given an intercept.

    A factor can give its baseline up only if an earlier term covers the rest of this term.
    """
    fully_coded = []
    earlier: list[set[str]] = [set()]  # The intercept is the term with no variables.
    for term in formula.terms:
        labels = {variable.label for variable in term}
        coded = []
        for variable in term:
            rest = labels - {variable.label}
            if variable.label in levels and not any(map(rest.issubset, earlier)):
                coded.append(variable)
        fully_coded.append(coded)
        earlier.append(labels)
    return fully_coded


def _coding_as_in_r(formula: Formula, levels: dict[str, list[str]]) -> list[list[Expression]]:
    """With no intercept, the first factor keeps its baseline, whether or not it had it already."""
    fully_coded = coding_by_marginality(formula, levels)
    if not formula.intercept:
        for term, coded in zip(formula.terms, fully_coded):
            factors = [variable for variable in term if variable.label in levels]
            if factors:
                if factors[0] not in coded:
                    coded.append(factors[0])
                break
    return fully_coded

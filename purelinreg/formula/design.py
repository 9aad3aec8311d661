"""The design matrix: the columns that a formula makes, and what it learns from the data first."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from fractions import Fraction
from functools import reduce
from itertools import product
from math import prod
from typing import Any, NamedTuple

from ..data.cells import shown
from ..data.columns import Sparse
from ..data.expression import COMPARISON_SIGNS, Expression
from ..data.labels import sorted_labels
from ..data.source import Chunk, Source, Wanted
from ..matrix import SingularMatrixError
from .evaluate import Evaluator, Monomial, as_monomial, level_name
from .parse import Formula, check_expansion, term_label
from .rows import Rows


class DesignTerm(NamedTuple):
    label: str
    columns: list[int]  # Their positions, not counting the intercept.


class NamedMonomial(NamedTuple):
    """A column as constant · Π value^power, where each value is known by its label."""

    constant: Fraction
    powers: dict[str, int]


class SharedVariable(NamedTuple):
    """The columns in which one variable is the only number, and those in which it is multiplied."""

    alone: list[int]
    products: list[int]


class _ExpandedTerm(NamedTuple):
    """A term has a column for each cell: its numeric part in that cell's rows, and 0 elsewhere."""

    label: str
    numbers: list[Monomial]  # One for each variable that is not a factor.
    numeric_part: Monomial  # Their product.
    factors: list[Expression]
    cells: list[tuple[str, ...]]  # A level of each factor. With no factors, one cell has all rows.
    names: list[str]


class Design:
    """A formula with what was learnt from the data, which later rows must agree with.

    levels holds each factor's levels by its label, and the first is the baseline.
    fully_coded holds, for each term, the factors whose baseline gets a column too.
    origins holds day 0 of each column of dates, as an ordinal.
    texts names the columns that were text in the fit, and zoned those of times with a zone.
    """

    def __init__(
        self,
        formula: Formula,
        levels: dict[str, list[str]],
        fully_coded: list[list[Expression]],
        origins: dict[str, int],
        texts: list[str],
        zoned: Iterable[str] = (),
    ) -> None:
        self.formula, self.response, self.intercept = formula, formula.response, formula.intercept
        self.levels, self.fully_coded = levels, fully_coded
        self.origins, self.texts, self.zoned = origins, texts, list(zoned)
        self._terms: list[_ExpandedTerm] = []
        width = 0
        for variables, coded in zip(formula.terms, fully_coded):
            self._terms.append(self._expanded(variables, coded))
            width += len(self._terms[-1].cells)
            check_expansion(width)

    def _expanded(
        self, variables: tuple[Expression, ...], coded: list[Expression]
    ) -> _ExpandedTerm:
        numbers, factors, choices = [], [], []
        for variable in variables:
            levels = self.levels.get(variable.label)
            if levels:
                factors.append(variable)
                choices.append(levels if variable in coded else levels[1:])
            else:
                numbers.append(as_monomial(variable))
        check_expansion(prod(map(len, choices)))
        # As in R, the first factor varies fastest, where product() would vary the last.
        cells = [cell[::-1] for cell in product(*choices[::-1])]
        labels = {variable: variable.label for variable in variables}
        names = []
        for cell in cells:
            level_of = dict(zip(factors, cell))
            names.append(":".join(label + level_of.get(v, "") for v, label in labels.items()))
        numeric_part = reduce(Monomial.times, numbers) if numbers else Monomial(Fraction(1), {})
        return _ExpandedTerm(term_label(variables), numbers, numeric_part, factors, cells, names)

    def wanted(self) -> Wanted:
        return self.formula.wanted(self.texts)

    def names(self) -> list[str]:
        return [name for term in self._terms for name in term.names]

    def terms(self) -> list[DesignTerm]:
        terms, start = [], 0
        for term in self._terms:
            stop = start + len(term.cells)
            terms.append(DesignTerm(term.label, list(range(start, stop))))
            start = stop
        return terms

    def baselines(self) -> dict[str, str]:
        """By each factor's label, the level that some term leaves out."""
        return {
            factor.label: self.levels[factor.label][0]
            for term, coded in zip(self._terms, self.fully_coded)
            for factor in term.factors
            if factor not in coded
        }

    def definitions(self) -> dict[str, Expression]:
        """What the labels in monomials() stand for. One that is not here is a level's dummy."""
        found = {atom.label: atom for term in self._terms for atom in term.numeric_part.powers}
        for variable in self.formula.predictors:
            if variable.label in self.levels and not self.is_named_factor(
                variable
            ):  # A comparison.
                one = Expression("number", text="1")
                found[f"{variable.label}TRUE"] = variable
                found[f"{variable.label}FALSE"] = Expression("-", (one, variable))
        return found

    def is_named_factor(self, variable: Expression) -> bool:
        """Whether its levels are the cells of a column, not the outcomes of a comparison."""
        return variable.label in self.levels and variable.operator in ("column", "factor")

    def monomials(self) -> list[NamedMonomial]:
        """One for each column: I(x^2/10):g gives 1/10 with {"x": 2, "gb": 1}."""
        numeric_labels = {atom.label for term in self._terms for atom in term.numeric_part.powers}
        monomials = []
        for term in self._terms:
            for cell in term.cells:
                powers = {atom.label: power for atom, power in term.numeric_part.powers.items()}
                for factor, level in zip(term.factors, cell):
                    dummy = factor.label + level
                    if dummy in numeric_labels:  # Level 1 of g, say, beside a column named g1.
                        dummy = f"{factor.label}[{level}]"
                    powers[dummy] = 1
                monomials.append(NamedMonomial(term.numeric_part.constant, powers))
        return monomials

    def columns(self, chunk: Chunk, source: Source) -> list[Any]:
        """Each is a list, a Product, or a Sparse if it involves a factor."""
        evaluator = Evaluator(chunk, source, self.origins)
        columns: list[Any] = []
        for term in self._terms:
            if not term.factors:
                columns.append(evaluator.column(term.numbers))
                continue
            rows_of = self._rows_of_cells(term.factors, evaluator)
            for cell in term.cells:
                rows = rows_of.get(cell, [])
                values = evaluator.column(term.numbers, rows)
                columns.append(Sparse(evaluator.rows, rows, values))
        return columns

    def shared_variables(self) -> list[SharedVariable]:
        alone: dict[Expression, list[int]] = defaultdict(list)
        products: dict[Expression, list[int]] = defaultdict(list)
        for term, (_, columns) in zip(self._terms, self.terms()):
            powers = term.numeric_part.powers
            for atom in powers:
                (alone if sum(powers.values()) == 1 else products)[atom] += columns
        return [SharedVariable(alone[atom], products[atom]) for atom in alone if atom in products]

    def empty_cell(self, chunks: Iterable[Chunk], source: Source) -> SingularMatrixError | None:
        """The error for a singular fit, if an interaction has levels that never come together."""
        crossed = [term for term in self._terms if len(term.factors) > 1]
        if not crossed:
            return None
        seen: dict[str, set[tuple[str, ...]]] = {term.label: set() for term in crossed}
        for chunk in chunks:
            evaluator = Evaluator(chunk, source, self.origins)
            for term in crossed:
                seen[term.label].update(self._rows_of_cells(term.factors, evaluator))
        for term in crossed:
            labels = [factor.label for factor in term.factors]
            for cell in product(*[self.levels[label] for label in labels]):
                if cell not in seen[term.label]:
                    return _empty_cell_error(term.label, labels, cell)
        return None

    def _rows_of_cells(
        self, factors: list[Expression], evaluator: Evaluator
    ) -> dict[tuple[str, ...], list[int]]:
        rows_of = defaultdict(list)
        for row, cell in enumerate(zip(*[self.level_by_row(f, evaluator) for f in factors])):
            rows_of[cell].append(row)
        return rows_of

    def level_by_row(self, factor: Expression, evaluator: Evaluator) -> list[str]:
        if not self.is_named_factor(factor):
            return ["TRUE" if value else "FALSE" for value in evaluator.numbers(factor)]
        (name,) = factor.column_names()
        cells, levels = evaluator.cells[name], self.levels[factor.label]
        known = set(levels)
        level_of = {cell: level_name(cell) for cell in dict.fromkeys(cells)}
        for cell, level in level_of.items():
            if level not in known and level.upper() in known & {"TRUE", "FALSE"}:
                level_of[cell] = level.upper()  # A file may spell its bools in any case.
            elif level not in known:
                remedy = f"the fit saw no such level; use one of {shown(levels)}"
                raise evaluator.fault(factor, cells.index(cell), remedy)
        return [level_of[cell] for cell in cells]


def _empty_cell_error(term: str, factors: list[str], cell: tuple[str, ...]) -> SingularMatrixError:
    levels = [shown(level).strip("'") for level in cell]
    first, *others = [f"{factor} = {level}" for factor, level in zip(factors, levels)]
    return SingularMatrixError(
        f"no row has {first} with {' and '.join(others)}, so {term} cannot be estimated: "
        f"add such rows, or leave the interaction out, as in {' + '.join(factors)}"
    )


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


def encode_design(design: Design) -> dict[str, Any]:
    formula = design.formula
    place = {variable: i for i, variable in enumerate(formula.predictors)}
    return {
        "response": _encode_expression(formula.response),
        "predictors": [_encode_expression(variable) for variable in formula.predictors],
        "terms": [
            [{"predictor": place[v], "fully_coded": v in coded} for v in term]
            for term, coded in zip(formula.terms, design.fully_coded)
        ],
        "intercept": formula.intercept,
        "levels": {label: list(levels) for label, levels in design.levels.items()},
        "origins": dict(design.origins),
        "texts": list(design.texts),
        "zoned": list(design.zoned) or None,
    }


def decode_design(saved: dict[str, Any]) -> Design:
    if "format 1" in saved:
        return decode_format_1_design(saved["format 1"])
    predictors = [_decode_expression(variable) for variable in saved["predictors"]]
    terms, fully_coded = [], []
    for term in saved["terms"]:
        is_coded = {predictors[int(part["predictor"])]: part["fully_coded"] for part in term}
        terms.append(tuple(is_coded))
        fully_coded.append([variable for variable, coded in is_coded.items() if coded])
    formula = Formula(_decode_expression(saved["response"]), predictors, terms, saved["intercept"])
    return _design_with_saved_facts(formula, fully_coded, saved)


def decode_format_1_design(saved: dict[str, Any]) -> Design:
    """Format 1 lists the response first among the variables, each as [column, function, power]."""
    variables = [_format_1_variable(*variable) for variable in saved["variables"]]
    terms = [tuple(variables[int(i)] for i in term) for term in saved["terms"]]
    used = {variable for term in terms for variable in term}
    predictors = [variable for variable in variables if variable in used]
    formula = Formula(variables[0], predictors, terms, saved["intercept"])
    return _design_with_saved_facts(formula, _format_1_coding(formula, saved["levels"]), saved)


def _design_with_saved_facts(
    formula: Formula, fully_coded: list[list[Expression]], saved: dict[str, Any]
) -> Design:
    levels = {label: list(levels) for label, levels in saved["levels"].items()}
    origins = {name: int(day) for name, day in saved["origins"].items()}
    return Design(
        formula, levels, fully_coded, origins, list(saved["texts"]), saved.get("zoned") or ()
    )


def _encode_expression(expression: Expression) -> dict[str, Any]:
    if not expression.operands:
        return {"operator": expression.operator, "text": expression.text}
    operands = [_encode_expression(operand) for operand in expression.operands]
    return {"operator": expression.operator, "operands": operands}


def _decode_expression(saved: dict[str, Any]) -> Expression:
    if "operands" not in saved:
        return Expression(saved["operator"], text=saved["text"])
    return Expression(saved["operator"], tuple(map(_decode_expression, saved["operands"])))


def _format_1_variable(name: str, function: str, power: int) -> Expression:
    inside = Expression("column", text=name)
    if function == "I":
        inside = Expression("^", (inside, Expression("number", text=str(int(power)))))
    return Expression(function, (inside,)) if function else inside


def _format_1_coding(formula: Formula, levels: dict[str, list[str]]) -> list[list[Expression]]:
    """With no intercept, format 1 gave the baseline back to the first factor that lacked one."""
    fully_coded = coding_by_marginality(formula, levels)
    if not formula.intercept:
        for term, coded in zip(formula.terms, fully_coded):
            lacking = [v for v in term if v.label in levels and v not in coded]
            if lacking:
                coded.append(lacking[0])
                break
    return fully_coded


def design_notes(design: Design) -> list[str]:
    notes = [
        f"{name} is in days from {date.fromordinal(origin)}."
        for name, origin in sorted(design.origins.items())
    ]
    baselines = [f"{factor} = {level}" for factor, level in design.baselines().items()]
    if baselines:
        notes.append(f"Baseline: {', '.join(baselines)}.")
    return notes

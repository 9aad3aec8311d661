"""How a formula's terms are coded as columns, and what must first be learnt from the data."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, date, datetime
from fractions import Fraction
from functools import cached_property, reduce
from itertools import product
from math import prod
from typing import Any, NamedTuple

from ..data.cells import shown, sorted_labels
from ..data.columns import Powers, Product, Sparse
from ..data.expression import CONDITION_SIGNS, Expression
from ..data.inputs import Shape
from ..data.notes import Note
from ..files.source import Chunk, Source, Wanted, has_gaps
from ..matrix import SingularMatrixError
from ..models.design import ModelTerm
from .evaluate import (
    Evaluator,
    Monomial,
    RowValues,
    as_monomial,
    compared_text,
    durations_added_to_dates,
    expression_degree,
    level_name,
    texts_sought,
)
from .parse import Formula, check_expansion, columns_wanted, term_label
from .rows import EarlierFit, Rows
from .times import Calendar, Clocks, clocks_of, decode_clock, encode_clock, zones_in

_OTHER_TEXT = "(other)"


class _CodedColumn(NamedTuple):
    """A column of the model matrix: a product of numbers where its levels apply, or else 0."""

    name: str
    term: str
    numbers: list[Monomial]  # One for each variable that is not a factor.
    numeric_part: Monomial  # Their product.
    factors: tuple[Expression, ...]
    cell: tuple[str, ...]  # A level of each factor. With no factors, every row is included.
    ranks: tuple[int, ...]  # For each variable, the place of its level, or its degree.


class Coding:
    """A formula with what was learnt from the data, which later rows must agree with.

    levels holds each factor's levels by its label, and the first is the baseline.
    fully_coded holds, for each term, the factors whose baseline gets a column too.
    texts names the columns that were text in the fit, among the predictors and in conditions.
    """

    def __init__(
        self,
        formula: Formula,
        levels: dict[str, list[str]],
        fully_coded: list[list[Expression]],
        calendar: Calendar,
        texts: list[str],
    ) -> None:
        self.formula, self.response, self.intercept = formula, formula.response, formula.intercept
        self.levels, self.fully_coded = levels, fully_coded
        self.calendar, self.texts = calendar, texts
        self._columns: list[_CodedColumn] = []
        for name, variables, coded in zip(formula.term_names, formula.terms, fully_coded):
            self._columns += self._expanded(name, variables, coded)
            check_expansion(len(self._columns))
        # As in R, a term's first variable varies fastest, be it by its levels or by its powers.
        place = {name: j for j, name in enumerate(formula.term_names)}
        self._columns.sort(key=lambda column: (place[column.term], column.ranks[::-1]))

    def _expanded(
        self, term: str, variables: tuple[Expression, ...], coded: list[Expression]
    ) -> Iterator[_CodedColumn]:
        numbers, factors, choices = [], [], []
        labels = [variable.label for variable in variables]
        for variable, label in zip(variables, labels):
            if label in self.levels:
                factors.append(variable)
                ranked = list(enumerate(self.levels[label]))
                choices.append(ranked if variable in coded else ranked[1:])
            else:
                numbers.append(as_monomial(variable))
                choices.append([(expression_degree(variable), "")])
        check_expansion(prod(map(len, choices)))
        numeric_part = reduce(Monomial.times, numbers) if numbers else Monomial(Fraction(1), {})
        for choice in product(*choices):
            ranks, levels = zip(*choice)
            name = ":".join(label + level for label, level in zip(labels, levels))
            cell = tuple(level for label, level in zip(labels, levels) if label in self.levels)
            yield _CodedColumn(name, term, numbers, numeric_part, tuple(factors), cell, ranks)

    def wanted(self) -> Wanted:
        """How to read the predictors' columns. Text in the fit stays text, even if all digits."""
        wanted = columns_wanted(self.formula.predictors)
        return {name: "text" if name in self.texts else way for name, way in wanted.items()}

    def as_earlier_fit(self) -> EarlierFit:
        numbers = [x.text for x in self.numeric_inputs if x.text not in self.calendar.origins]
        return EarlierFit(self.texts, numbers, self.calendar.clocks)

    def response_shape(self) -> Shape:
        """The shape of y. Its name appears in titles and equations, so it has no backticks."""
        return Shape([self.response.label.replace("`", "")], flat=True)

    def names(self) -> list[str]:
        return [column.name for column in self._columns]

    def terms(self) -> list[ModelTerm]:
        columns_of = defaultdict(list)
        for j, column in enumerate(self._columns):
            columns_of[column.term].append(j)
        return [ModelTerm(name, columns) for name, columns in columns_of.items()]

    def baselines(self) -> dict[Expression, str]:
        """The first level of each factor, if some term has no column for that level."""
        return {
            factor: self.levels[factor.label][0]
            for term, coded in zip(self.formula.terms, self.fully_coded)
            for factor in term
            if factor.label in self.levels and factor not in coded
        }

    def notes(self) -> list[Note]:
        """Notes that give each date column's day zero, and each factor's baseline level."""
        notes = []
        for name, origin in sorted(self.calendar.origins.items()):
            zone = " 00:00 UTC" if name in self.calendar.clocks else ""
            text = f"{name} is in days from {date.fromordinal(origin)}{zone}."
            notes.append(Note(text, "day zero"))
        baselines = [f"{factor.label} = {level}" for factor, level in self.baselines().items()]
        if baselines:
            notes.append(Note(f"Baseline: {', '.join(baselines)}.", "baseline"))
        return notes

    def definitions(self) -> dict[str, Expression]:
        """The expression behind each label in monomials(), except for the dummy of a level."""
        found = {atom.label: atom for atom in self._atoms()}
        for variable in self.formula.predictors:
            if variable.label in self.levels and not self.is_named_factor(variable):
                found[f"{variable.label}TRUE"] = variable
                found[f"{variable.label}FALSE"] = Expression("!", (variable,))
        return found

    def _atoms(self) -> Iterable[Expression]:
        return dict.fromkeys(atom for each in self._columns for atom in each.numeric_part.powers)

    def inputs(self) -> list[Expression]:
        """The factors, and the columns that expressions use."""
        inputs = []
        for variable in self.formula.predictors:
            columns = [Expression("column", text=name) for name in variable.column_names()]
            inputs += [variable] if self.is_named_factor(variable) else columns
        return list(dict.fromkeys(inputs))

    @cached_property
    def numeric_inputs(self) -> list[Expression]:
        """Those of the inputs that are columns of numbers or dates."""
        return [x for x in self.inputs() if x.text not in self.texts and not self.input_levels(x)]

    def input_levels(self, variable: Expression) -> list[str] | None:
        """An input's levels, if any. A column compared with texts has those and "(other)"."""
        if variable.label in self.levels or variable.text in self.calendar.origins:
            return self.levels.get(variable.label)
        sought = [pair for each in self.formula.predictors for pair in texts_sought(each)]
        texts = sorted({text for name, text in sought if name == variable.text})
        return [*texts, _OTHER_TEXT] if texts else None

    def input_values(self, variable: Expression, evaluator: Evaluator) -> Sequence[object]:
        """An input's value in each row: its level if it has levels, and otherwise its number."""
        if self.is_named_factor(variable):
            return self._level_by_row(variable, evaluator)
        cells = evaluator.cells[variable.text]
        if levels := self.input_levels(variable):
            return [text if text in levels else _OTHER_TEXT for text in map(compared_text, cells)]
        if has_gaps(cells) or evaluator.holds_text(variable):  # Only a condition uses it.
            return cells
        return evaluator.numbers(variable)

    def is_named_factor(self, variable: Expression) -> bool:
        """Whether the variable is a factor whose levels come from a column, not a condition."""
        return variable.label in self.levels and variable.operator in ("column", "factor")

    def monomials(self) -> list[Powers]:
        """Each column as a constant and powers: I(x^2/10):g gives 1/10 with {"x": 2, "gb": 1}."""
        numeric_labels = {atom.label for atom in self._atoms()}
        monomials: list[Powers] = []
        for column in self._columns:
            powers = {atom.label: power for atom, power in column.numeric_part.powers.items()}
            for factor, level in zip(column.factors, column.cell):
                dummy = factor.label + level
                if dummy in numeric_labels:  # Level 1 of g, say, beside a column named g1.
                    dummy = f"{factor.label}[{level}]"
                powers[dummy] = 1
            monomials.append((column.numeric_part.constant, powers))
        return monomials

    def evaluator(self, chunk: Chunk, source: Source) -> Evaluator:
        """The chunk's evaluator. Durations must be in the fit's unit, unless added to a date."""
        _, columns = chunk
        for name in (x.text for x in self.numeric_inputs if x.text in columns):
            units = source.units_per_day(name)
            is_changed = units and units != self.calendar.units_per_day.get(name)
            if is_changed and not self.is_time_of_day(name):
                raise ValueError(
                    f"{source.title} column {shown(name)} holds durations, and the fit did not "
                    "count it in seconds: give plain numbers, in the unit of the fit"
                )
        return Evaluator(chunk, source, self.calendar)

    def is_time_of_day(self, name: str) -> bool:
        """Whether the formula adds this column to a date, as in I(date + time)."""

        def is_added_in(expression: Expression) -> bool:
            added = durations_added_to_dates(expression, self.calendar)
            return name in added or any(map(is_added_in, expression.operands))

        return name in self.calendar.units_per_day and any(
            map(is_added_in, self.formula.predictors)
        )

    def columns(self, evaluator: Evaluator) -> list[RowValues | Product | Sparse]:
        """The model's columns in the evaluator's rows. Those that involve a factor are Sparse."""
        crossings = dict.fromkeys(column.factors for column in self._columns if column.factors)
        rows_of = {factors: self._rows_of_cells(factors, evaluator) for factors in crossings}
        columns: list[RowValues | Product | Sparse] = []
        for column in self._columns:
            if column.factors:
                rows = rows_of[column.factors].get(column.cell, [])
                columns.append(Sparse(evaluator.rows, rows, evaluator.column(column.numbers, rows)))
            else:
                columns.append(evaluator.column(column.numbers))
        return columns

    def shared_variables(self) -> list[tuple[list[int], list[int]]]:
        """For each variable used both ways: the columns where it is alone, and in a product."""
        alone: dict[Expression, list[int]] = defaultdict(list)
        products: dict[Expression, list[int]] = defaultdict(list)
        for j, column in enumerate(self._columns):
            powers = column.numeric_part.powers
            for atom in powers:
                (alone if sum(powers.values()) == 1 else products)[atom].append(j)
        return [(alone[atom], products[atom]) for atom in alone if atom in products]

    def empty_cell(self, rows: Rows) -> SingularMatrixError | None:
        """The error for a singular fit, if an interaction has levels that never come together."""
        for term, variables in zip(self.formula.term_names, self.formula.terms):
            factors = tuple(variable for variable in variables if variable.label in self.levels)
            if len(factors) < 2:
                continue
            seen: set[tuple[str, ...]] = set()
            for chunk in rows.chunks():
                seen.update(self._rows_of_cells(factors, self.evaluator(chunk, rows.source)))
            labels = [factor.label for factor in factors]
            for cell in product(*[self.levels[label] for label in labels]):
                if cell not in seen:
                    return _empty_cell_error(term, labels, cell)
        return None

    def _rows_of_cells(
        self, factors: tuple[Expression, ...], evaluator: Evaluator
    ) -> dict[tuple[str, ...], list[int]]:
        rows_of = defaultdict(list)
        for row, cell in enumerate(zip(*[self._level_by_row(f, evaluator) for f in factors])):
            rows_of[cell].append(row)
        return rows_of

    def _level_by_row(self, factor: Expression, evaluator: Evaluator) -> list[str]:
        if not self.is_named_factor(factor):
            return ["TRUE" if value else "FALSE" for value in evaluator.numbers(factor)]
        (name,) = factor.column_names()
        cells, levels = evaluator.cells[name], self.levels[factor.label]
        known = set(levels)
        level_of = {cell: level_name(cell) for cell in dict.fromkeys(cells)}
        for cell, level in level_of.items():
            if level not in known and level.upper() in known & {"TRUE", "FALSE"}:
                level_of[cell] = level.upper()  # A file may spell its bools in any case.
            elif level not in known and isinstance(cell, datetime) and cell.tzinfo:
                # Older saved models named a file's times in UTC, with no zone.
                level_of[cell] = level_name(cell.astimezone(UTC).replace(tzinfo=None))
            if level_of[cell] not in known:
                remedy = f"the fit saw no such level; use one of {shown(levels)}"
                raise evaluator.fault(factor, cells.index(cell), remedy)
        return [level_of[cell] for cell in cells]


def _empty_cell_error(term: str, factors: list[str], cell: tuple[str, ...]) -> SingularMatrixError:
    levels = [shown(level).strip("'") for level in cell]
    first, *others = [f"{factor} = {level}" for factor, level in zip(factors, levels)]
    return SingularMatrixError(
        f"no row has {first} with {' and '.join(others)}, so {term} cannot be estimated: "
        f"leave the interaction out, as in {' + '.join(factors)}"
    )


def learn_coding(rows: Rows) -> Coding:
    """Find the levels and each day zero. That takes a pass only if there are factors or dates."""
    formula, kinds = rows.formula, rows.source.kinds(rows.wanted)
    compared = [name for name, way in rows.wanted.items() if way in ("spelt", "text")]
    names = dict.fromkeys([*columns_wanted(formula.predictors), *compared])
    texts = [name for name in names if kinds.get(name) == "text"]
    levels: dict[str, list[str]] = {}
    factors, numeric = [], []
    for variable in formula.predictors:
        is_text = variable.operator == "column" and variable.text in texts
        if variable.operator == "factor" or is_text:
            factors.append(variable)
        else:
            numeric.append(variable)
            if variable.unbracketed().operator in CONDITION_SIGNS:
                levels[variable.label] = ["FALSE", "TRUE"]

    def dates_in(expression: Expression) -> list[str]:
        return [name for name in expression.column_names() if kinds.get(name) == "date"]

    expressions = [*numeric, formula.response]
    if rows.weights is not None:
        expressions.append(rows.weights)
    combined = [expression for expression in expressions if len(dates_in(expression)) > 1]
    dated = [name for expression in numeric + combined for name in dates_in(expression)]

    seen, origins, clocks = _values_and_first_days(rows, factors, dated)
    if combined:  # end - start is a duration only if both count from the same day.
        origins = dict.fromkeys(origins, min(origins.values()))
    for factor in factors:
        levels[factor.label] = _ordered_levels(factor, seen[factor], rows.source)
    clocks = rows.earlier.clocks if rows.earlier else clocks | rows.calendar.clocks
    calendar = rows.calendar._replace(origins=origins, clocks=clocks)
    return Coding(formula, levels, _coding_as_in_r(formula, levels), calendar, texts)


def _values_and_first_days(
    rows: Rows, factors: list[Expression], dated: list[str]
) -> tuple[dict[Expression, set[object]], dict[str, int], Clocks]:
    """Each factor's values, and each dated column's first day and clock."""
    zones: dict[str, set[object]] = {name: set() for name in dated}
    seen: dict[Expression, set[object]] = {factor: set() for factor in factors}
    first_days = dict.fromkeys(dated, date.max.toordinal())
    if factors or dated:
        for _, columns in rows.chunks():
            for factor, values in seen.items():
                (name,) = factor.column_names()
                values.update(columns[name])
                check_expansion(len(values) - 1)
            for name, first in first_days.items():
                days = list(filter(None, columns[name]))  # A condition can do without some.
                first_days[name] = min(first, min(map(date.toordinal, days), default=first))
                zones[name] |= zones_in(days)
    return seen, first_days, clocks_of(zones)


def _ordered_levels(factor: Expression, values: set[object], source: Source) -> list[str]:
    """A factor's levels, with the baseline first."""
    (name,) = factor.column_names()
    in_order = sorted_labels(values, source.declared.get(name, ()))
    levels = list(dict.fromkeys(map(level_name, in_order)))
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


def _coding_as_in_r(formula: Formula, levels: dict[str, list[str]]) -> list[list[Expression]]:
    """Each term's fully coded factors. With no intercept, R also codes the first factor fully."""
    all_factors = {variable for variable in formula.predictors if variable.label in levels}
    fully_coded = coding_by_marginality(formula.terms, all_factors)
    if not formula.intercept:
        first = None  # The first term with a factor, whose name all the powers of a poly share.
        for name, term, coded in zip(formula.term_names, formula.terms, fully_coded):
            factors = [variable for variable in term if variable in all_factors]
            if factors and first in (None, name):
                first = name
                if factors[0] not in coded:
                    coded.append(factors[0])
    return fully_coded


def encode_coding(coding: Coding) -> dict[str, Any]:
    formula = coding.formula
    place = {variable: i for i, variable in enumerate(formula.predictors)}
    return {
        "response": _encode_expression(formula.response),
        "predictors": [_encode_expression(variable) for variable in formula.predictors],
        "terms": [
            [{"predictor": place[v], "fully_coded": v in coded} for v in term]
            for term, coded in zip(formula.terms, coding.fully_coded)
        ],
        "term_names": list(formula.term_names),
        "intercept": formula.intercept,
        "levels": {label: list(levels) for label, levels in coding.levels.items()},
        "origins": dict(coding.calendar.origins),
        "units_per_day": dict(coding.calendar.units_per_day),
        "clocks": {name: encode_clock(clock) for name, clock in coding.calendar.clocks.items()},
        "texts": list(coding.texts),
    }


def decode_coding(saved: dict[str, Any]) -> Coding:
    predictors = [_decode_expression(variable) for variable in saved["predictors"]]
    terms, fully_coded = [], []
    for term in saved["terms"]:
        variables = tuple(predictors[int(part["predictor"])] for part in term)
        terms.append(variables)
        fully_coded.append([v for v, part in zip(variables, term) if part["fully_coded"]])
    names = list(saved["term_names"] or map(term_label, terms))
    response = _decode_expression(saved["response"])
    formula = Formula(response, predictors, terms, names, saved["intercept"])
    levels = {label: list(levels) for label, levels in saved["levels"].items()}
    origins = {name: int(day) for name, day in saved["origins"].items()}
    clocks = {name: decode_clock(clock) for name, clock in saved["clocks"].items()}
    calendar = Calendar(origins, {**saved["units_per_day"]}, clocks)
    return Coding(formula, levels, fully_coded, calendar, list(saved["texts"]))


def _encode_expression(expression: Expression) -> dict[str, Any]:
    if not expression.operands:
        return {"operator": expression.operator, "text": expression.text}
    operands = [_encode_expression(operand) for operand in expression.operands]
    return {"operator": expression.operator, "operands": operands}


def _decode_expression(saved: dict[str, Any]) -> Expression:
    if "operands" not in saved:
        return Expression(saved["operator"], text=saved["text"])
    return Expression(saved["operator"], tuple(map(_decode_expression, saved["operands"])))


def coding_by_marginality[Item](
    terms: Sequence[Sequence[Item]], factors: set[Item]
) -> list[list[Item]]:
    """For each term, the factors that keep a column for their baseline, given an intercept.

    A factor drops that column only if an earlier term contains the rest of this term.
    """
    fully_coded = []
    earlier: list[set[Item]] = [set()]  # The intercept is the term with no variables.
    for term in terms:
        coded = []
        for variable in term:
            rest = set(term) - {variable}
            if variable in factors and not any(rest <= other for other in earlier):
                coded.append(variable)
        fully_coded.append(coded)
        earlier.append(set(term))
    return fully_coded

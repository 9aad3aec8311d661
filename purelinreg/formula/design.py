"""The columns that a formula makes from a table, by R's rules."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from itertools import product
from math import exp, log, prod, sqrt
from operator import mul
from typing import Any

from ..data.cells import shown
from ..data.columns import Product
from ..data.labels import sorted_labels
from ..data.source import Chunk, Source, Wanted
from ..files.dates import days_since
from .in_memory import level_name
from .parser import Variable, check_size

_FUNCTIONS = {
    "log": (log, "only values above 0 have a logarithm"),
    "sqrt": (sqrt, "only values of 0 or more have a square root"),
    "exp": (exp, "its exp is too large for a float"),
}


@dataclass
class Design:
    """A parsed formula with what was learnt from the data, which later rows must agree with."""

    variables: list[Variable]
    terms: list[list[int]]
    intercept: bool
    levels: dict[str, list[str]] = field(default_factory=dict)  # By the variable's label.
    origins: dict[str, int] = field(default_factory=dict)  # Day 0 of each column of dates.
    texts: list[str] = field(default_factory=list)

    @property
    def predictors(self) -> list[Variable]:
        return [self.variables[i] for i in sorted({i for term in self.terms for i in term})]

    def wanted(self) -> Wanted:
        """The predictors' columns. What was text in the fit stays text, even if all digits."""
        ways = {v.column: "labels" for v in self.predictors if v.function == "factor"}
        ways |= dict.fromkeys(self.texts, "text")
        return {v.column: ways.get(v.column, "") for v in self.predictors}

    def learn(self, source: Source, wanted: Wanted, chunks: Iterator[Chunk]) -> None:
        """Find the levels and the first dates. chunks is read only if there are any to find."""
        kinds = source.kinds(wanted)
        self.texts = [name for name in self.wanted() if kinds[name] == "text"]
        seen: dict[Variable, set[Any]] = {
            v: set()
            for v in self.predictors
            if v.function == "factor" or (kinds[v.column] == "text" and not v.function)
        }
        dated = {v.column for v in self.predictors if kinds[v.column] == "date" and v not in seen}
        for _, columns in chunks if seen or dated else ():
            for variable, values in seen.items():
                values.update(columns[variable.column])
                check_size(len(values) - 1)
            for name in dated:
                first = min(map(date.toordinal, columns[name]))
                self.origins[name] = min(first, self.origins.get(name, first))
        for variable, values in seen.items():
            declared = [
                level for level in source.declared.get(variable.column, ()) if level in values
            ]
            levels = declared or list(dict.fromkeys(map(level_name, sorted_labels(values))))
            if len(levels) < 2:
                raise ValueError(f"{variable.label} has only the levels {levels}: drop it")
            self.levels[variable.label] = levels
        check_size(sum(prod(map(len, choices)) for choices in self._choices()))

    def _choices(self) -> Iterator[list[list[tuple[Variable, str | None]]]]:
        """For each variable of each term: its levels that get a column, or None for a number.

        A factor gives up its first level only if the term without it is already in the model.
        """
        needs_baseline = not self.intercept
        for place, term in enumerate(self.terms):
            choices: list[list[tuple[Variable, str | None]]] = []
            for i in term:
                variable, rest = self.variables[i], set(term) - {i}
                levels = self.levels.get(variable.label)
                if levels and (not rest or any(map(rest.issubset, self.terms[:place]))):
                    levels, needs_baseline = levels if needs_baseline else levels[1:], False
                choices.append(
                    [(variable, level) for level in levels] if levels else [(variable, None)]
                )
            yield choices

    def _recipes(self) -> list[tuple[tuple[Variable, str | None], ...]]:
        """What to multiply for each column. As in R, a term's first variable varies fastest."""
        return [parts[::-1] for choices in self._choices() for parts in product(*choices[::-1])]

    def names(self) -> list[str]:
        return [
            ":".join(v.label + (level or "") for v, level in parts) for parts in self._recipes()
        ]

    def values(self, variable: Variable, chunk: Chunk, source: Source) -> list[Any]:
        """A variable's level names, or its numbers before any power."""
        (positions, columns), name = chunk, variable.column
        cells = columns[name]

        def fault(cell: Any, remedy: str) -> ValueError:
            return source.fault(positions[cells.index(cell)], name, cell, remedy)

        if levels := self.levels.get(variable.label):
            names = {cell: level_name(cell) for cell in dict.fromkeys(cells)}
            for cell, level in names.items():
                if level not in levels:
                    raise fault(cell, f"the fit saw no such level; use one of {shown(levels)}")
            return list(map(names.__getitem__, cells))
        dated = name in self.origins
        if cells and (isinstance(cells[0], str) or isinstance(cells[0], date) != dated):
            raise fault(cells[0], f"{variable.label} needs {'dates' if dated else 'numbers'} here")
        numbers = [days_since(self.origins[name], cell) for cell in cells] if dated else cells
        if variable.function not in _FUNCTIONS:
            return numbers
        function, reason = _FUNCTIONS[variable.function]
        results: list[float] = []
        try:
            results.extend(map(function, numbers))
        except (ValueError, OverflowError):
            raise fault(cells[len(results)], f"{reason}, so correct it or leave it out") from None
        return results

    def columns(self, chunk: Chunk, source: Source) -> list[Any]:
        values = {variable: self.values(variable, chunk, source) for variable in self.predictors}
        # Beside its powers x itself must count as exact, or they would seem to differ by rounding.
        powered = {variable.column for variable in values if variable.power > 1}
        columns: list[Any] = []
        for parts in self._recipes():
            factors = [
                (
                    values[v] if level is None else [int(cell == level) for cell in values[v]],
                    v.power,
                )
                for v, level in parts
            ]
            numeric = [v.column for v, level in parts if level is None]
            if len(numeric) > 1 or powered.intersection(numeric):
                columns.append(Product(factors))
            else:
                column = factors[0][0]
                for dummy, _ in factors[1:]:
                    column = list(map(mul, column, dummy))
                columns.append(column)
        return columns

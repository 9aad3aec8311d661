"""A small subset of R's formulas. The text is only ever parsed, never evaluated."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from itertools import chain
from typing import NamedTuple

from ..data.inputs import MAX_COLUMNS
from ..models.curves import MAX_DEGREE

_NAME = r"(?:[^\W\d_]|\.(?!\d))(?:[\w.]|[^\x00-\x7f\s])*"
_TOKEN = re.compile(rf"`[^`]+`|{_NAME}|[\d.]+|\S")
_FUNCTIONS = ("log", "sqrt", "exp", "I", "factor")

Term = frozenset[int]  # The variables that are multiplied, by their place in Formula.variables.


class Variable(NamedTuple):
    column: str
    function: str = ""
    power: int = 1

    @property
    def label(self) -> str:
        """As R prints it."""
        name = self.column if re.fullmatch(_NAME, self.column) else f"`{self.column}`"
        if self.function == "I":
            return f"I({name}^{self.power})"
        return f"{self.function}({name})" if self.function else name


class Formula(NamedTuple):
    variables: list[Variable]  # The response is the first.
    terms: list[list[int]]
    intercept: bool


def parse(text: str, columns: list[str], find: Callable[[str], object]) -> Formula:
    """columns is what "." stands for; find identifies the column of a name, or raises.

    >>> formula = parse("y ~ a * log(b) - 1", ["y", "a", "b"], str)
    >>> [[formula.variables[i].label for i in term] for term in formula.terms], formula.intercept
    ([['a'], ['log(b)'], ['a', 'log(b)']], False)
    """
    if not isinstance(text, str):
        raise ValueError(f"the formula is {text!r}: give text such as 'y ~ x'")
    return _Parser(text, columns, find).formula()


class _Parser:
    """One method for each level of precedence: + and -, then *, then :, then a variable."""

    def __init__(self, text: str, columns: list[str], find: Callable[[str], object]) -> None:
        self.text, self.columns, self.find = text, columns, find
        self.tokens = [("", len(text))] + [(m[0], m.start()) for m in _TOKEN.finditer(text)][::-1]
        self.variables: list[Variable] = []
        self.places: dict[object, int] = {}

    def formula(self) -> Formula:
        self.variable()
        self.expect("~", "put ~ between the response and the predictors, as in y ~ x")
        terms: list[Term] = []
        intercept, sign = True, self.take("+", "-") or "+"
        while sign:
            if digit := self.take("0", "1"):
                intercept = (digit == "1") == (sign == "+")
            elif sign == "+":
                terms = _distinct(terms + self.crossing())
            else:
                unwanted = set(self.crossing())
                terms = [term for term in terms if term not in unwanted]
            sign = self.take("+", "-")
        remedy = "join terms with + - : or *, and put a name with spaces or signs in `backticks`"
        self.expect("", "write a power as I(x^2)" if self.tokens[-1][0] == "^" else remedy)
        if any(0 in term for term in terms):
            raise ValueError(f"{self.variables[0].label} is on both sides of ~: remove one")
        if not (terms or intercept):
            raise ValueError(f"{self.text!r} leaves nothing to fit: add a term or the intercept")
        return Formula(self.variables, sorted(map(sorted, terms), key=len), intercept)

    def crossing(self) -> list[Term]:
        terms = self.interaction()
        while self.take("*"):
            more = self.interaction()
            terms = _distinct(chain(terms, more, _products(terms, more)))
        return terms

    def interaction(self) -> list[Term]:
        terms = self.operand()
        while self.take(":"):
            terms = _distinct(_products(terms, self.operand()))
        return terms

    def operand(self) -> list[Term]:
        if not self.take("."):
            return [self.variable()]
        response = self.find(self.variables[0].column)
        others = (name for name in self.columns if name and self.find(name) != response)
        return _distinct(self.term(Variable(name)) for name in others)

    def variable(self) -> Term:
        if len(self.tokens) < 2 or self.tokens[-2][0] != "(":
            return self.term(Variable(self.name()))
        function, power = self.take(*_FUNCTIONS), 1
        if not function:
            raise self.error("the functions are log, sqrt, exp, I and factor")
        self.take("(")
        column = self.name()
        if function == "I":
            self.expect("^", "I() takes a power of one column, as in I(x^2)")
            power = int(self.take(*map(str, range(1, MAX_DEGREE + 1))) or 0)
            if not power:
                raise self.error(f"use a whole power from 1 to {MAX_DEGREE}")
        self.expect(")", f"{function}() takes one column and ends with )")
        return self.term(Variable(column, function, power))

    def name(self) -> str:
        token = self.tokens[-1][0]
        if token == "." or not re.fullmatch(f"`.+`|{_NAME}", token, re.DOTALL):
            raise self.error("a column's name belongs here, in `backticks` if it is unusual")
        try:
            self.find(token.strip("`"))
        except ValueError as unknown:
            rest = self.text[self.tokens[-1][1] :].lower()
            meant = [
                name
                for name in self.columns
                if name[len(token) :] and rest.startswith(name.lower())
            ]
            hint = f"did you mean `{max(meant, key=len)}`, in backticks?" if meant else ""
            raise self.error(hint or str(unknown)) from None
        return self.tokens.pop()[0].strip("`")

    def term(self, variable: Variable) -> Term:
        place = self.places.setdefault(
            (self.find(variable.column), *variable[1:]), len(self.places)
        )
        if place == len(self.variables):
            self.variables.append(variable)
        return frozenset([place])

    def take(self, *wanted: str) -> str:
        return self.tokens.pop()[0] if self.tokens[-1][0] in wanted else ""

    def expect(self, wanted: str, remedy: str) -> None:
        if self.tokens[-1][0] != wanted:
            raise self.error(remedy)
        self.tokens.pop()

    def error(self, remedy: str) -> ValueError:
        token, start = self.tokens[-1]
        place = f"at {token!r} (character {start + 1})" if token else "at its end"
        return ValueError(f"formula {self.text!r}, {place}: {remedy}")


def _products(left: list[Term], right: list[Term]) -> Iterable[Term]:
    return (a | b for a in left for b in right)


def _distinct(terms: Iterable[Term]) -> list[Term]:
    """Counted as they come, since each * can double them."""
    found: dict[Term, None] = {}
    for term in terms:
        found[term] = None
        check_size(len(found))
    return list(found)


def check_size(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise ValueError(
            f"the formula expands past the limit of {MAX_COLUMNS:,} columns: "
            "use fewer terms, and no text column with a level for nearly every row"
        )

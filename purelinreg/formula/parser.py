"""A formula's text, expanded into terms by R's rules."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from itertools import chain
from typing import NamedTuple

from ..data.cells import shown
from ..data.containers import MAX_COLUMNS
from ..data.expression import BINARY_SIGNS, Expression
from ..data.source import Source, Wanted
from ..models.curves import MAX_DEGREE
from .expression_parser import ExpressionParser
from .tokens import Tokens

_MAX_EXPANSION_STEPS = 1_000_000  # Terms that cancel or repeat take time without adding columns.

_TermNumbers = frozenset[int]  # The variables that a term multiplies, numbered as they first come.


class Formula(NamedTuple):
    """A variable is a column or a function of columns, and a term is a product of variables."""

    response: Expression
    predictors: list[Expression]  # The variables in the terms, in the order that they were written.
    terms: list[tuple[Expression, ...]]
    intercept: bool

    def wanted(self, texts: Iterable[str] = ()) -> Wanted:
        """The predictors' columns. Those named in texts stay text, even if they are all digits."""
        wanted = {name: "" for variable in self.predictors for name in variable.column_names()}
        for variable in self.predictors:
            if variable.operator == "factor":
                wanted[variable.operands[0].text] = "labels"
        return wanted | dict.fromkeys(texts, "text")


def parse_formula(text: str, source: Source) -> Formula:
    """The source is asked only for the names of its columns.

    >>> from purelinreg.formula.in_memory import InMemory
    >>> formula = parse_formula("y ~ a * log(b) - 1", InMemory({"y": [], "a": [], "b": []}))
    >>> [term_label(term) for term in formula.terms], formula.intercept
    (['a', 'log(b)', 'a:log(b)'], False)
    """
    if not isinstance(text, str):
        raise ValueError(f"the formula is {shown(text)}: give text such as 'y ~ x'")
    return _FormulaParser(Tokens(text, "formula"), source).formula()


def term_label(term: tuple[Expression, ...]) -> str:
    return ":".join(variable.label for variable in term)


def check_expansion(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise ValueError(
            f"the formula expands past the limit of {MAX_COLUMNS:,} columns: "
            "use fewer terms, and no text column with a level for nearly every row"
        )


class _FormulaParser:
    """One method for each level of precedence: + and -, then *, then :, then ^."""

    def __init__(self, tokens: Tokens, source: Source) -> None:
        self.tokens, self.source = tokens, source
        self.expressions = ExpressionParser(tokens, source)
        self.variables: list[Expression] = []
        self.number_of: dict[Hashable, int] = {}  # Each variable's place in that list.
        self.intercept = True
        self.steps = 0
        self.response = self._response()
        self.other_columns: list[_TermNumbers] = []  # What "." stands for, once it has been met.

    def formula(self) -> Formula:
        (response_number,) = self._term(self.response)
        self.tokens.expect("~", "put ~ between the response and the predictors, as in y ~ x")
        terms = self._sum(outermost=True)
        self._expect_after_terms("")
        used = sorted(set(chain.from_iterable(terms)))
        if response_number in used:
            raise ValueError(f"{shown(self.response.label)} is on both sides of ~: remove one")
        if not terms and not self.intercept:
            raise self.tokens.error("this leaves nothing to fit, so add a term or the intercept")
        return Formula(
            response=self.response,
            predictors=[self.variables[i] for i in used],
            terms=[tuple(self.variables[i] for i in sorted(t)) for t in sorted(terms, key=len)],
            intercept=self.intercept,
        )

    def _response(self) -> Expression:
        """As in R, signs on the left side are arithmetic even without I()."""
        start = self.tokens.peek()
        if self.tokens.peek(1).text == "~":
            return self.expressions.variable()
        if not self.expressions.at_call("factor"):
            return self.expressions.arithmetic()
        response = self.expressions.variable()
        if len(response.operands) > 1:
            raise self.tokens.error("only a predictor has a baseline, so leave ref out", start)
        return response

    def _sum(self, outermost: bool) -> list[_TermNumbers]:
        terms: dict[_TermNumbers, None] = {}  # A set that keeps its order.
        sign = self.tokens.take("+", "-") or "+"
        while sign:
            if self.tokens.peek().text == "-" and self.tokens.peek(1).text in ("0", "1"):
                self.tokens.pop()
                sign = "-" if sign == "+" else "+"
            if outermost and (digit := self.tokens.take("0", "1")):
                self.intercept = sign + digit in ("+1", "-0")
            elif sign == "+":
                terms.update(dict.fromkeys(self._crossing()))
                check_expansion(len(terms))
            else:
                for term in self._crossing():
                    terms.pop(term, None)
            sign = self.tokens.take("+", "-")
        return list(terms)

    def _crossing(self) -> list[_TermNumbers]:
        terms = self._interaction()
        while self.tokens.take("*"):
            more = self._interaction()
            terms = self._distinct(chain(terms, more, self._products(terms, more)))
        return terms

    def _interaction(self) -> list[_TermNumbers]:
        terms = self._power()
        while self.tokens.take(":"):
            terms = self._products(terms, self._power())
        return terms

    def _power(self) -> list[_TermNumbers]:
        """(a + b + c)^2 is the terms and their interactions in twos."""
        base = self._operand()
        sign = self.tokens.peek()
        if not self.tokens.take("^", "**"):
            return base
        if len(base) < 2:  # R would read x^2 as x, which nobody who writes it means.
            raise self.tokens.error("write a power as I(x^2)", sign)
        terms = base
        for _ in range(self._whole_power() - 1):
            terms = self._products(base, terms)
        return terms

    def _operand(self) -> list[_TermNumbers]:
        start = self.tokens.peek()
        if self.tokens.take("."):
            return self._dot()
        if self.tokens.take("("):
            with self.tokens.nested():
                terms = self._sum(outermost=False)
            self._expect_after_terms(")")
            if not terms:
                raise self.tokens.error("these brackets leave no term, so remove them", start)
            return terms
        if self.expressions.at_call("poly"):
            return self._poly()
        if start.kind == "number" and self.tokens.peek(1).kind in ("sign", "end"):
            raise self.tokens.error(
                "put arithmetic inside I(), an intercept's 0 or 1 outside any brackets, "
                "and a column's name in `backticks` if it starts with a digit"
            )
        return [self._term(self.expressions.variable())]

    def _dot(self) -> list[_TermNumbers]:
        if not self.other_columns:
            place = self.expressions.place
            taken = set(map(place, self.response.column_names()))
            names = (name for name in self.source.variables() if place(name) not in taken)
            self.other_columns = self._distinct(
                self._term(Expression("column", text=name)) for name in names
            )
        return self._distinct(self.other_columns)

    def _poly(self) -> list[_TermNumbers]:
        """poly(x, 3) is short for (x + I(x^2) + I(x^3))."""
        usage = "write poly(x, 3) for x, I(x^2) and I(x^3)"
        start = self.tokens.pop()
        self.tokens.take("(")
        x = self.expressions.arithmetic()
        self.tokens.expect(",", usage)
        degree = self._whole_power()
        if self.tokens.take(","):
            for word in ("raw", "=", "TRUE"):
                self.tokens.expect(word, f"the powers are always raw: {usage}")
        self.tokens.expect(")", usage)
        variables, base = [x], x
        if x.operator in (*BINARY_SIGNS, "negate", "()"):
            variables = [Expression("I", (x.unbracketed(),))]
            base = Expression("()", (x.unbracketed(),))
        for k in range(2, degree + 1):
            power = Expression("^", (base, Expression("number", text=str(k))))
            variables.append(Expression("I", (power,)))
        self.expressions.checked(variables[-1], start)
        return [self._term(variable) for variable in variables]

    def _whole_power(self) -> int:
        if digits := self.tokens.take(*map(str, range(1, MAX_DEGREE + 1))):
            return int(digits)
        raise self.tokens.error(f"use a whole power from 1 to {MAX_DEGREE}")

    def _expect_after_terms(self, wanted: str) -> None:
        token = self.tokens.peek()
        if token.text in BINARY_SIGNS:
            remedy = "put arithmetic and comparisons inside I(), as in I(a / b)"
        elif token.kind == "end":
            remedy = "close the ( with )"
        elif token.text == ")":
            remedy = "this ) has no ( before it, so remove it"
        else:
            remedy = (
                "join terms with + - : or *, and put a name with spaces or signs in `backticks`"
            )
        self.tokens.expect(wanted, remedy)

    def _term(self, variable: Expression) -> _TermNumbers:
        number = self.number_of.setdefault(self._identity(variable), len(self.variables))
        if number == len(self.variables):
            self.variables.append(variable)
        return frozenset([number])

    def _identity(self, expression: Expression) -> Hashable:
        """Equal for two spellings of one variable, such as log(Price) and log(price) in a file."""
        if expression.operator == "column":
            return self.expressions.place(expression.text)
        return expression.operator, expression.text, *map(self._identity, expression.operands)

    def _products(self, left: list[_TermNumbers], right: list[_TermNumbers]) -> list[_TermNumbers]:
        return self._distinct(a | b for a in left for b in right)

    def _distinct(self, terms: Iterable[_TermNumbers]) -> list[_TermNumbers]:
        """Counted as they come, since each * can double them."""
        found: dict[_TermNumbers, None] = {}
        for term in terms:
            found[term] = None
            check_expansion(len(found))
            self.steps += len(term)
            if self.steps > _MAX_EXPANSION_STEPS:
                limit = f"{_MAX_EXPANSION_STEPS:,} steps"
                raise self.tokens.error(f"it takes over {limit} to expand, so repeat fewer terms")
        return list(found)

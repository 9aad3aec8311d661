"""Arithmetic as R writes it, read into a tree. The text is never evaluated as Python."""

from __future__ import annotations

from decimal import Decimal

from ..data.cells import shown
from ..data.expression import COMPARISON_SIGNS, Expression
from ..data.source import Source
from ..models.curves import MAX_DEGREE
from .monomials import as_monomial, expression_degree
from .tokens import MAX_FORMULA_DEPTH, TOO_DEEP_REMEDY, Token, Tokens
from .values import FORMULA_FUNCTIONS

_MAX_NUMBER_LENGTH = 50
_MAX_NUMBER_EXPONENT = 300


def parse_weights(text: str, source: Source) -> Expression:
    """The column of that very name if there is one, and otherwise arithmetic such as 1/x^2."""
    if source.matches(text):
        return Expression("column", text=text)
    tokens = Tokens(text, "weights")
    weights = ExpressionParser(tokens, source).arithmetic()
    tokens.expect("", "give a column's name, or arithmetic such as 1/x^2")
    return weights


class ExpressionParser:
    """One method for each level of precedence: comparisons, + and -, * and /, a sign, then ^."""

    def __init__(self, tokens: Tokens, source: Source) -> None:
        self.tokens, self.source = tokens, source
        self.places: dict[str, int] = {}  # Where each name that was read stands in the source.

    def arithmetic(self) -> Expression:
        start = self.tokens.peek()
        return self.checked(self._comparison(), start)

    def variable(self) -> Expression:
        """What can stand as a term: a column, or a function such as log(x), I(x/2) or factor(g)."""
        start = self.tokens.peek()
        if self.at_call("factor"):
            return self._factor()
        if self.tokens.peek(1).text == "(":
            return self.checked(self._call(), start)
        return self._column()

    def at_call(self, function: str) -> bool:
        return self.tokens.peek().text == function and self.tokens.peek(1).text == "("

    def checked(self, expression: Expression, start: Token) -> Expression:
        """The expression, unless it is a constant or is past one of the limits."""
        if _tree_depth(expression) > MAX_FORMULA_DEPTH:
            raise self.tokens.error(TOO_DEEP_REMEDY, start)
        if not expression.column_names():
            raise self.tokens.error("this is the same in every row: use a column in it", start)
        try:
            if expression_degree(expression) > MAX_DEGREE:
                raise ValueError(
                    f"use a whole power from 1 to {MAX_DEGREE}, counting powers of powers "
                    "and products together"
                )
            as_monomial(expression)  # This refuses a constant that is too long.
        except ValueError as remedy:
            raise self.tokens.error(str(remedy), start) from None
        return expression

    def _comparison(self) -> Expression:
        left = self._sum()
        if sign := self.tokens.take(*COMPARISON_SIGNS):
            left = Expression(sign, (left, self._sum()))
        if self.tokens.peek().text in COMPARISON_SIGNS:
            raise self.tokens.error("compare two things at a time, as in (1 < x) * (x < 2)")
        if self.tokens.peek().text == "=":
            raise self.tokens.error("write == to compare")
        return left

    def _sum(self) -> Expression:
        left = self._product()
        while sign := self.tokens.take("+", "-"):
            left = Expression(sign, (left, self._product()))
        return left

    def _product(self) -> Expression:
        left = self._signed()
        while sign := self.tokens.take("*", "/"):
            left = Expression(sign, (left, self._signed()))
        return left

    def _signed(self) -> Expression:
        with self.tokens.nested():
            if self.tokens.take("-"):
                return Expression("negate", (self._signed(),))
            return self._power()

    def _power(self) -> Expression:
        base = self._operand()
        if self.tokens.take("^", "**"):
            return Expression("^", (base, self._signed()))
        return base

    def _operand(self) -> Expression:
        token = self.tokens.peek()
        if token.kind == "number":
            return self._number()
        if token.kind == "text":
            raise self.tokens.error("arithmetic takes numbers; a column's name takes `backticks`")
        if self.tokens.take("("):
            inside = self._comparison()
            self.tokens.expect(")", "an operator or a closing ) belongs here")
            return Expression("()", (inside,))
        if token.kind == "name" and self.tokens.peek(1).text == "(":
            return self._call()
        if token.text == "pi" and "pi" not in self.source.names:
            return self._pi()
        return self._column()

    def _pi(self) -> Expression:
        if not self.source.matches("pi"):
            self.tokens.pop()
            return Expression("pi")
        # A file's names match in any case, so its column PI could be taken for the number.
        if {self.tokens.peek(-1).text, self.tokens.peek(1).text} & {"*", "/"}:
            raise self.tokens.error("write `pi` for the column, or 3.141592653589793")
        return self._column()

    def _call(self) -> Expression:
        token = self.tokens.peek()
        if token.text in ("factor", "poly"):
            raise self.tokens.error(f"{token.text}() can only be a term of its own, after the ~")
        if token.text != "I" and token.text not in FORMULA_FUNCTIONS:
            known = f"the functions are {', '.join(FORMULA_FUNCTIONS)}, I, poly and factor"
            raise self.tokens.error(self._backticks_hint() or known)
        self.tokens.pop()
        self.tokens.take("(")
        operand = self._comparison()
        self.tokens.expect(")", f"{token.text}() takes one value and ends with )")
        return Expression(token.text, (operand,))

    def _factor(self) -> Expression:
        usage = 'write factor(g), or factor(g, ref="b") to make b the baseline'
        self.tokens.take("factor")
        self.tokens.take("(")
        if self.tokens.peek(1).text == "(":
            raise self.tokens.error(usage)
        operands = [self._column()]
        if self.tokens.take(","):
            self.tokens.expect("ref", usage)
            self.tokens.expect("=", usage)
            if self.tokens.peek().kind == "number":
                operands.append(self._number())
            elif self.tokens.peek().kind == "text":
                operands.append(Expression("text", text=self.tokens.pop().text[1:-1]))
            else:
                raise self.tokens.error(usage)
        self.tokens.expect(")", usage)
        return Expression("factor", tuple(operands))

    def _number(self) -> Expression:
        """Spelt as R prints it: with an exponent only if that is shorter."""
        token = self.tokens.pop()
        if len(token.text) > _MAX_NUMBER_LENGTH:
            raise self.tokens.error(f"use at most {_MAX_NUMBER_LENGTH} digits", token)
        mantissa, _, power_of_ten = token.text.lower().partition("e")
        digits = mantissa.replace(".", "").strip("0")
        if not digits:
            return Expression("number", text="0")
        exponent = Decimal(mantissa).adjusted() + int(power_of_ten or 0)
        if abs(exponent) > _MAX_NUMBER_EXPONENT:
            raise self.tokens.error(f"exponents are limited to ±{_MAX_NUMBER_EXPONENT}", token)
        scientific = f"{digits[0]}.{digits[1:]}".rstrip(".") + f"e{exponent:+03d}"
        fixed = format(Decimal(scientific), "f")
        return Expression("number", text=fixed if len(fixed) <= len(scientific) else scientific)

    def _column(self) -> Expression:
        token = self.tokens.peek()
        if token.kind != "name" or token.text == ".":
            remedy = "a column's name belongs here, in `backticks` if it is unusual"
            raise self.tokens.error(self._backticks_hint() or remedy)
        name = token.text.strip("`")
        try:
            self.place(name)
        except ValueError as unknown:
            remedy = str(unknown).replace(repr(name), shown(name))
            raise self.tokens.error(self._backticks_hint() or remedy) from None
        self.tokens.pop()
        return Expression("column", text=name)

    def place(self, name: str) -> int:
        """Where a column stands in the source, which is asked only once for each name."""
        if name not in self.places:
            self.places[name] = self.source.find(name)
        return self.places[name]

    def _backticks_hint(self) -> str:
        """Advice, if the text from here on spells a name that is longer than the next token."""
        token = self.tokens.peek()
        rest = self.tokens.text[token.start :].lower()
        meant = [name for name in self.source.names if rest.startswith(name.lower())]
        longest = max(meant, key=len, default="")
        if len(longest) <= len(token.text):
            return ""
        return f"did you mean `{longest}`, in backticks?"


def _tree_depth(expression: Expression) -> int:
    """Found level by level, since a long sum makes a tree that is too deep for recursion."""
    depth, level = 0, list(expression.operands)
    while level:
        depth += 1
        level = [operand for node in level for operand in node.operands]
    return depth

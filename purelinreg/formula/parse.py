"""A formula's text, read into terms by R's rules. The text is never evaluated as Python.

Tokens splits the text, ExpressionParser reads arithmetic and conditions, and _FormulaParser reads
the terms that are made of those.
"""

import re
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from itertools import chain, islice, product
from typing import NamedTuple

from ..data.caller import for_caller
from ..data.cells import shown
from ..data.expression import (
    BINARY_SIGNS,
    COMPARISON_SIGNS,
    CONDITION_SIGNS,
    PLAIN_NAME_PATTERN,
    Expression,
)
from ..data.inputs import MAX_COLUMNS, MAX_DEGREE
from ..files.source import Source, Wanted
from .evaluate import FORMULA_FUNCTIONS, expression_degree, texts_sought

_MAX_FORMULA_LENGTH = 200_000  # Room to list 1,000 columns with long names.
_MAX_FORMULA_TOKENS = 20_000
_MAX_FORMULA_DEPTH = 50  # Far below Python's own limit on recursion.
_MAX_EXPANSION_STEPS = 1_000_000  # Terms that cancel or repeat take time without adding columns.
_MAX_NUMBER_LENGTH = 50
_MAX_NUMBER_EXPONENT = 300

# How tightly each sign binds its operands, as in R.
_PRECEDENCE = {"|": 1, "&": 2, "+": 4, "-": 4, "*": 5, "/": 5, "^": 6, "**": 6}
_PRECEDENCE |= dict.fromkeys(COMPARISON_SIGNS, 3)

_FACTOR_USAGE = 'write factor(g), or factor(g, ref="b") to make b the baseline'
_CONDITION_REMEDY = "write a whole condition on each side of & or |, as in x == 1 | x == 2"
_TEXT_REMEDY = "text is only for comparing with a column; a column's name takes `backticks`"
_TOO_DEEP_REMEDY = f"the limit is {_MAX_FORMULA_DEPTH} operations, one inside another: use fewer"

# Without quotes, 2020-03-15 would be a subtraction and 15/03/2020 a division.
_YEAR_PATTERN, _DAY_PATTERN = r"(?:1[89]|2[01])\d\d", r"[0-3]?\d"
_DATE_PATTERN = re.compile(
    rf"(?:{_YEAR_PATTERN}([-/]){_DAY_PATTERN}\1{_DAY_PATTERN}"
    rf"|{_DAY_PATTERN}([-/]){_DAY_PATTERN}\2{_YEAR_PATTERN})(?![\d.])"
)

_TOKEN_PATTERN = re.compile(
    rf"(?P<name>`[^`]+`|{PLAIN_NAME_PATTERN})"
    r"|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r"""|(?P<text>"(?:[^"\\]|\\[\s\S])*"|'(?:[^'\\]|\\[\s\S])*')"""
    r"|(?P<sign>\*\*|[<>=!]=|\S)"
)


class _Part(NamedTuple):
    """One variable of a term. Both fields are indices into _FormulaParser.variables.

    They differ only in a poly: for its square, written is poly(x, 2) and variable is I(x^2).
    """

    written: int
    variable: int


_Term = frozenset[_Part]


class Formula(NamedTuple):
    """A parsed formula. A variable is a column or a function of columns; a term multiplies some.

    poly(x, 2) gives the terms x and I(x^2), which have one name and so are tested as one.
    """

    response: Expression
    predictors: list[Expression]  # The variables in the terms, in the order that they were written.
    terms: list[tuple[Expression, ...]]
    term_names: list[str]
    intercept: bool


def columns_wanted(expressions: list[Expression]) -> Wanted:
    """How to read each column. One in factor(), or only compared with text, may mix types."""
    wanted: Wanted = {}
    spelt = {name for each in expressions for name, _ in texts_sought(each)}

    def add(expression: Expression) -> None:
        signs = [operand.operator for operand in expression.operands]
        if expression.operator == "column":
            wanted[expression.text] = ""
        elif expression.operator in ("==", "!=") and set(signs) == {"column", "text"}:
            wanted.setdefault(expression.column_names()[0], "spelt")
        else:
            for operand in expression.operands:
                add(operand)

    for expression in expressions:
        add(expression)
    for factor in (each for each in expressions if each.operator == "factor"):
        column, *ref = factor.operands
        has_leading_zero = any(re.match(r"0\d", level.text) for level in ref)
        wanted[column.text] = "spelt" if column.text in spelt or has_leading_zero else "labels"
    return wanted


def parse_formula(text: str, source: Source) -> Formula:
    """Parse a formula into its terms. The source is asked only for the names of its columns.

    >>> from purelinreg.formula.in_memory import InMemory
    >>> formula = parse_formula("y ~ a * log(b) - 1", InMemory({"y": [], "a": [], "b": []}))
    >>> formula.term_names, formula.intercept
    (['a', 'log(b)', 'a:log(b)'], False)
    """
    if not isinstance(text, str):
        raise ValueError(f"the formula is {shown(text)}: give text such as 'y ~ x'")
    return _FormulaParser(Tokens(text, "formula"), source).formula()


def parse_weights(text: str, source: Source) -> Expression:
    """Parse weights: a column's name if the text is one, or else arithmetic such as 1/x^2."""
    if source.matches(text):
        return Expression("column", text=text)
    tokens = Tokens(text, for_caller(python="weights", shell="--weights"))
    weights = ExpressionParser(tokens, source).arithmetic()
    tokens.expect("", "give a column's name, or arithmetic such as 1/x^2")
    return weights


def parse_subset(text: str, source: Source) -> Expression:
    """Parse a subset: a condition or a column of bools, but not row numbers as R allows."""
    example = """a condition, such as 'g == "a" & x > 0'"""
    if not isinstance(text, str):
        raise ValueError(f"subset is {shown(text)}: give {example}")
    tokens = Tokens(text, for_caller(python="subset", shell="--where"))
    start = tokens.peek()
    subset = ExpressionParser(tokens, source).arithmetic().unbracketed()
    tokens.expect("", "join conditions with & or |, and put a name with spaces in `backticks`")
    is_bools = subset.operator == "column" and "text" in source.kinds({subset.text: ""}).values()
    if subset.operator not in CONDITION_SIGNS and not is_bools:
        raise tokens.error(f"give {example}", start)
    return subset


def without_column_in_dot(text: str, column: Expression) -> str:
    """The formula with each . written as (. - column)."""

    others = f"(. - {column.label})"
    return _TOKEN_PATTERN.sub(lambda token: others if token[0] == "." else token[0], text)


def term_label(term: Iterable[Expression]) -> str:
    return ":".join(variable.label for variable in term)


def check_expansion(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise ValueError(
            f"the formula expands past the limit of {MAX_COLUMNS:,} columns: "
            "use fewer terms, and no text column with a level for nearly every row"
        )


class _FormulaParser:
    """One method for each level of precedence: + and -, then * and /, then :, then ^."""

    def __init__(self, tokens: Tokens, source: Source) -> None:
        self.tokens, self.source = tokens, source
        self.expressions = ExpressionParser(tokens, source)
        self.variables: list[Expression] = []
        self.number_of: dict[Hashable, int] = {}  # Each variable's place in that list.
        self.intercept = True
        self.steps = 0
        self.response = self._response()
        self.other_columns: list[_Term] = []  # What "." stands for, once it has been met.

    def formula(self) -> Formula:
        response_number = self._number(self.response)
        self.tokens.expect("~", "put ~ between the response and the predictors, as in y ~ x")
        terms = self._sum(outermost=True)
        self._expect_after_terms("")
        used = sorted({part.variable for term in terms for part in term})
        if response_number in used:
            raise ValueError(f"{shown(self.response.label)} is on both sides of ~: remove one")
        if not terms and not self.intercept:
            raise self.tokens.error("this leaves nothing to fit, so add a term or the intercept")
        by_name: dict[str, list[tuple[Expression, ...]]] = {}
        for parts in map(sorted, sorted(terms, key=len)):
            name = term_label(self.variables[part.written] for part in parts)
            by_name.setdefault(name, []).append(tuple(self.variables[p.variable] for p in parts))
        return Formula(
            response=self.response,
            predictors=[self.variables[i] for i in used],
            terms=[term for named in by_name.values() for term in named],
            term_names=[name for name, named in by_name.items() for _ in named],
            intercept=self.intercept,
        )

    def _response(self) -> Expression:
        """Parse the left side of ~, where signs are arithmetic even without I(), as in R."""
        start = self.tokens.peek()
        if self.tokens.peek(1).text == "~":
            return self.expressions.variable()
        if not self.expressions.at_call("factor"):
            return self.expressions.arithmetic()
        response = self.expressions.variable()
        if len(response.operands) > 1:
            raise self.tokens.error("only a predictor has a baseline, so leave ref out", start)
        return response

    def _sum(self, outermost: bool) -> list[_Term]:
        """Parse terms joined by + and -. A plain x repeats or removes the x of poly(x, 2)."""
        terms: dict[tuple[int, ...], _Term] = {}
        sign = self.tokens.take("+", "-") or "+"
        while sign:
            if self.tokens.peek().text == "-" and self.tokens.peek(1).text in ("0", "1"):
                self.tokens.pop()
                sign = "-" if sign == "+" else "+"
            if outermost and (digit := self.tokens.take("0", "1")):
                self.intercept = sign + digit in ("+1", "-0")
            elif sign == "+":
                for term in self._crossing():
                    terms.setdefault(_variables_in(term), term)
                check_expansion(len(terms))
            else:
                for term in self._crossing():
                    terms.pop(_variables_in(term), None)
            sign = self.tokens.take("+", "-")
        return list(terms.values())

    def _crossing(self) -> list[_Term]:
        terms = self._interaction()
        while sign := self.tokens.take("*", "/"):
            more = self._interaction()
            if sign == "*":
                terms = self._distinct(chain(terms, more, self._products(terms, more)))
            else:  # (a + b)/c is a + b + a:b:c.
                terms = self._distinct(chain(terms, self._products(_all_crossed(terms), more)))
        return terms

    def _interaction(self) -> list[_Term]:
        terms = self._power()
        while self.tokens.take(":"):
            terms = self._products(terms, self._power())
        return terms

    def _power(self) -> list[_Term]:
        """(a + b + c)^2 is the terms and their interactions in twos."""
        base = self._operand()
        sign = self.tokens.peek()
        if not self.tokens.take("^", "**"):
            return base
        # R would read x^2 as x, which nobody who writes it means.
        if len({frozenset(part.written for part in term) for term in base}) < 2:
            raise self.tokens.error("write a power as I(x^2)", sign)
        terms = base
        for _ in range(self._whole_power() - 1):
            terms = self._products(base, terms)
        return terms

    def _operand(self) -> list[_Term]:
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

    def _dot(self) -> list[_Term]:
        if not self.other_columns:
            place = self.source.find
            taken = set(map(place, self.response.column_names()))
            names = (name for name in self.source.variables() if place(name) not in taken)
            self.other_columns = self._distinct(
                self._term(Expression("column", text=name)) for name in names
            )
        return self._distinct(self.other_columns)

    def _poly(self) -> list[_Term]:
        """poly(x, 3) is x, I(x^2) and I(x^3), under one name."""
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
        if x.operator in (*BINARY_SIGNS, "negate", "!", "()"):
            variables = [Expression("I", (x.unbracketed(),))]
            base = Expression("()", (x.unbracketed(),))
        for k in range(2, degree + 1):
            power = Expression("^", (base, Expression("number", text=str(k))))
            variables.append(Expression("I", (power,)))
        self.expressions.checked(variables[-1], start)
        written = self._number(Expression("poly", (x, Expression("number", text=str(degree)))))
        return [frozenset([_Part(written, self._number(variable))]) for variable in variables]

    def _whole_power(self) -> int:
        if digits := self.tokens.take(*map(str, range(1, MAX_DEGREE + 1))):
            return int(digits)
        raise self.tokens.error(f"use a whole power from 1 to {MAX_DEGREE}")

    def _expect_after_terms(self, wanted: str) -> None:
        token = self.tokens.peek()
        if token.text in BINARY_SIGNS:
            remedy = "put arithmetic and conditions inside I(), as in I(a > b)"
        elif token.kind == "end":
            remedy = "close the ( with )"
        elif token.text == ")":
            remedy = "this ) has no ( before it, so remove it"
        else:
            remedy = "join terms with + - : * or /; a name with spaces or signs takes `backticks`"
        self.tokens.expect(wanted, remedy)

    def _term(self, variable: Expression) -> _Term:
        number = self._number(variable)
        return frozenset([_Part(number, number)])

    def _number(self, variable: Expression) -> int:
        number = self.number_of.setdefault(self._identity(variable), len(self.variables))
        if number == len(self.variables):
            self.variables.append(variable)
        return number

    def _identity(self, expression: Expression) -> Hashable:
        """Equal for two spellings of one variable, such as log(Price) and log(price) in a file."""
        if expression.operator == "column":
            return self.source.find(expression.text)
        return expression.operator, expression.text, *map(self._identity, expression.operands)

    def _products(self, left: Iterable[_Term], right: list[_Term]) -> list[_Term]:
        """Each left term times each right term. a:a is a, so a poly is not crossed with itself."""
        products = (a | b for a in left for b in right)
        return self._distinct(t for t in products if len({part.written for part in t}) == len(t))

    def _distinct(self, terms: Iterable[_Term]) -> list[_Term]:
        """The terms, once each. The limits are checked on the way, since each * can double them."""
        found: dict[_Term, None] = {}
        for term in terms:
            found[term] = None
            check_expansion(len(found))
            self.steps += len(term)
            if self.steps > _MAX_EXPANSION_STEPS:
                limit = f"{_MAX_EXPANSION_STEPS:,} steps"
                raise self.tokens.error(f"it takes over {limit} to expand, so repeat fewer terms")
        return list(found)


def _variables_in(term: _Term) -> tuple[int, ...]:
    return tuple(sorted(part.variable for part in term))


def _all_crossed(terms: list[_Term]) -> Iterator[_Term]:
    """The interaction of every variable in the terms: one term, or one for each power of a poly."""
    choices: dict[int, list[_Part]] = {}
    for part in sorted(set(chain.from_iterable(terms))):
        choices.setdefault(part.written, []).append(part)
    return map(frozenset, product(*choices.values()))


class ExpressionParser:
    """Arithmetic and conditions, read by precedence climbing."""

    def __init__(self, tokens: Tokens, source: Source) -> None:
        self.tokens, self.source = tokens, source

    def arithmetic(self) -> Expression:
        start = self.tokens.peek()
        return self.checked(self._expression(), start)

    def variable(self) -> Expression:
        """Parse one variable: a column, or a function such as log(x), I(x/2) or factor(g)."""
        start = self.tokens.peek()
        if self.at_call("factor"):
            return self._factor()
        if self.tokens.peek(1).text == "(":
            return self.checked(self._call(), start)
        return self._column()

    def at_call(self, function: str) -> bool:
        return self.tokens.peek().text == function and self.tokens.peek(1).text == "("

    def checked(self, expression: Expression, start: Token) -> Expression:
        """Return the expression, or raise if it is constant, too deep or of too high a degree."""
        if _tree_depth(expression) > _MAX_FORMULA_DEPTH:
            raise self.tokens.error(_TOO_DEEP_REMEDY, start)
        if not expression.column_names():
            raise self.tokens.error("this is the same in every row: use a column in it", start)
        try:
            if expression_degree(expression) > MAX_DEGREE:
                raise ValueError(
                    f"use a whole power from 1 to {MAX_DEGREE}, counting powers of powers "
                    "and products together"
                )
        except ValueError as remedy:  # Finding the degree also refuses a constant that is too long.
            raise self.tokens.error(str(remedy), start) from None
        return expression

    def _expression(self, precedence: int = 0) -> Expression:
        """Parse an operand and the operations after it whose precedence is above the given one."""
        start = self.tokens.peek()
        with self.tokens.nested():
            left = self._operand()
            if self.tokens.peek().text == "=":
                raise self.tokens.error("write == to compare")
            if self.tokens.peek().text + self.tokens.peek(1).text in ("&&", "||"):
                raise self.tokens.error("write a single & or |")
            while _PRECEDENCE.get(self.tokens.peek().text, 0) > precedence:
                left = self._operation(left, start)
        if left.operator == "text" and precedence != _PRECEDENCE["=="]:
            follows_logic = precedence in (_PRECEDENCE["|"], _PRECEDENCE["&"])
            raise self.tokens.error(_CONDITION_REMEDY if follows_logic else _TEXT_REMEDY, start)
        return left

    def _operation(self, left: Expression, start: Token) -> Expression:
        """Parse the next binary operator and its right operand, and join them to left."""
        if left.operator in COMPARISON_SIGNS and self.tokens.peek().text in COMPARISON_SIGNS:
            raise self.tokens.error("compare two things at a time, as in 1 < x & x < 2")
        sign = self.tokens.pop().text
        if sign in ("^", "**"):  # Only powers group from the right: a^b^c is a^(b^c).
            sign, right = "^", self._expression(_PRECEDENCE["*"])
        else:
            right = self._expression(_PRECEDENCE[sign])
        if sign in ("&", "|"):
            for side in left, right:
                if not side.column_names() and side.unbracketed().operator not in ("TRUE", "FALSE"):
                    raise self.tokens.error(_CONDITION_REMEDY, start)
        kinds = {left.operator, right.operator}
        # A sum may be a date plus a time. That is checked once the columns' types are known.
        has_sum = any(side.unbracketed().operator in ("+", "-") for side in (left, right))
        if "text" in kinds and not (sign in COMPARISON_SIGNS and ("column" in kinds or has_sum)):
            raise self.tokens.error(_TEXT_REMEDY, start)
        return Expression(sign, (left, right))

    def _text(self) -> Expression:
        quoted = self.tokens.pop().text
        return Expression("text", text=re.sub(r"""\\([\\"'])""", r"\1", quoted[1:-1]))

    def _operand(self) -> Expression:
        token = self.tokens.peek()
        if token.kind == "number":
            if _DATE_PATTERN.match(self.tokens.text, token.start):
                raise self.tokens.error('write a date in quotes, as in day >= "2020-03-15"')
            return self._number()
        if token.kind == "text":
            return self._text()
        if self.tokens.take("-"):
            return Expression("negate", (self._expression(_PRECEDENCE["*"]),))
        if self.tokens.take("!"):  # As in R, !x > 0 is !(x > 0).
            return Expression("!", (self._expression(_PRECEDENCE["&"]),))
        if self.tokens.take("("):
            inside = self._expression()
            self.tokens.expect(")", "an operator or a closing ) belongs here")
            return Expression("()", (inside,))
        if token.kind == "name" and self.tokens.peek(1).text == "(":
            return self._call()
        if token.text == "pi" and "pi" not in self.source.names:
            return self._pi()
        if token.text in ("TRUE", "FALSE") and token.text not in self.source.names:
            return Expression(self.tokens.pop().text)
        return self._column()

    def _pi(self) -> Expression:
        if not self.source.matches("pi"):
            return Expression(self.tokens.pop().text)
        # A file's names match in any case, so its column PI could be taken for the number.
        if {self.tokens.peek(-1).text, self.tokens.peek(1).text} & {"*", "/"}:
            raise self.tokens.error("write `pi` for the column, or 3.141592653589793")
        return self._column()

    def _call(self) -> Expression:
        token = self.tokens.peek()
        if token.text in ("factor", "poly"):
            raise self.tokens.error(f"{token.text}() can only be a term of its own, after the ~")
        if token.text in ("as.factor", "C", "relevel"):
            raise self.tokens.error(_FACTOR_USAGE)
        if token.text != "I" and token.text not in FORMULA_FUNCTIONS:
            known = f"the functions are {', '.join(FORMULA_FUNCTIONS)}, I, poly and factor"
            raise self.tokens.error(self._backticks_hint() or known)
        self.tokens.pop()
        self.tokens.take("(")
        operand = self._expression()
        self.tokens.expect(")", f"{token.text}() takes one value and ends with )")
        return Expression(token.text, (operand,))

    def _factor(self) -> Expression:
        self.tokens.take("factor")
        self.tokens.take("(")
        if self.tokens.peek(1).text == "(":
            raise self.tokens.error(_FACTOR_USAGE)
        operands = [self._column()]
        if self.tokens.take(","):
            self.tokens.expect("ref", _FACTOR_USAGE)
            self.tokens.expect("=", _FACTOR_USAGE)
            if self.tokens.peek().kind == "number":
                operands.append(self._number())
            elif self.tokens.peek().kind == "text":
                operands.append(self._text())
            else:
                raise self.tokens.error(_FACTOR_USAGE)
        self.tokens.expect(")", _FACTOR_USAGE)
        return Expression("factor", tuple(operands))

    def _number(self) -> Expression:
        """Parse a number and respell it as R does: with an exponent only if that is shorter."""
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
        if token.text in ('"', "'"):
            raise self.tokens.error("this quote is never closed, so close it")
        if token.kind != "name" or token.text == ".":
            remedy = "a column's name belongs here, in `backticks` if it is unusual"
            raise self.tokens.error(self._backticks_hint() or remedy)
        name = token.text.strip("`")
        try:
            self.source.find(name)
        except ValueError as unknown:
            remedy = str(unknown).replace(repr(name), shown(name))
            if self.tokens.peek(-1).text in ("==", "!="):
                remedy = f'text takes "quotes", and a bool is TRUE or FALSE; {remedy}'
            raise self.tokens.error(self._backticks_hint() or remedy) from None
        self.tokens.pop()
        return Expression("column", text=name)

    def _backticks_hint(self) -> str:
        """Suggest backticks if a column's name starts here but spans several tokens, or give ""."""
        token = self.tokens.peek()
        rest = self.tokens.text[token.start :].lower()
        meant = [name for name in self.source.names if rest.startswith(name.lower())]
        longest = max(meant, key=len, default="")
        if len(longest) <= len(token.text):
            return ""
        return f"did you mean `{longest}`, in backticks?"


def _tree_depth(expression: Expression) -> int:
    """The depth of the tree, found without recursion, which a long sum would overflow."""
    depth, level = 0, list(expression.operands)
    while level:
        depth += 1
        level = [operand for node in level for operand in node.operands]
    return depth


class Token(NamedTuple):
    kind: str  # "name", "number", "text", "sign" or "end"
    text: str
    start: int


class Tokens:
    """The tokens of a text, read from left to right. title is what errors call the text."""

    def __init__(self, text: str, title: str) -> None:
        if len(text) > _MAX_FORMULA_LENGTH:
            raise ValueError(
                f"{title} {shown(text)} has {len(text):,} characters and the limit is "
                f"{_MAX_FORMULA_LENGTH:,}: write . for all the other columns"
            )
        self.text, self.title = text, title
        self._tokens = [
            Token(str(match.lastgroup), match.group(), match.start())
            for match in islice(_TOKEN_PATTERN.finditer(text), _MAX_FORMULA_TOKENS + 1)
        ]
        self._read = 0
        self._depth = 0
        if len(self._tokens) > _MAX_FORMULA_TOKENS:
            limit = f"the limit is {_MAX_FORMULA_TOKENS:,} names, numbers and signs"
            raise self.error(f"{limit}, so shorten it", self._tokens[-1])
        self._tokens += [Token("end", "", len(text))] * 2  # Two, since peek may look one ahead.

    def peek(self, ahead: int = 0) -> Token:
        return self._tokens[self._read + ahead]

    def pop(self) -> Token:
        self._read += 1
        return self.peek(-1)

    def take(self, *wanted: str) -> str:
        """Read the next token if it is one of these. Otherwise give ""."""
        return self.pop().text if self.peek().text in wanted else ""

    def expect(self, wanted: str, remedy: str) -> None:
        if self.peek().text != wanted:
            raise self.error(remedy)
        self.pop()

    @contextmanager
    def nested(self) -> Iterator[None]:
        """Count one more level of recursion in a parser."""
        if self._depth == _MAX_FORMULA_DEPTH:
            raise self.error(_TOO_DEEP_REMEDY)
        self._depth += 1
        yield
        self._depth -= 1

    def error(self, remedy: str, token: Token | None = None) -> ValueError:
        """An error at a token, by default the next. A long text is cut to the part around it."""
        token = token or self.peek()
        excerpt = self.text
        if len(excerpt) > 100:
            start, stop = max(token.start - 40, 0), token.start + 40
            before = "..." if start > 0 else ""
            after = "..." if stop < len(self.text) else ""
            excerpt = before + self.text[start:stop] + after
        if token.kind == "end":
            place = "at its end"
        else:
            place = f"at {shown(token.text)} (character {token.start + 1})"
        return ValueError(f"{self.title} {excerpt!r}, {place}: {remedy}")

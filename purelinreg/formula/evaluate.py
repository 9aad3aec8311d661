"""The value of an expression in each row, with products and whole powers kept exact."""

from __future__ import annotations

import math
from collections.abc import Callable
from datetime import date
from fractions import Fraction
from operator import add, eq, ge, gt, le, lt, mul, ne, neg, sub, truediv
from typing import Any, NamedTuple

from ..arithmetic.compat import ratio
from ..data.cells import as_number, fits_in_floats, shown
from ..data.columns import Product
from ..data.days import days_since
from ..data.expression import BINARY_SIGNS, Expression
from ..data.source import Chunk, Source

FORMULA_FUNCTIONS: dict[str, Callable[[Any], Any]] = {
    "log": math.log,
    "log2": math.log2,
    "log10": math.log10,
    "exp": math.exp,
    "sqrt": math.sqrt,
    "abs": abs,
    "sin": math.sin,
    "cos": math.cos,
}
_COMPARISON_TESTS = {"<": lt, "<=": le, ">": gt, ">=": ge, "==": eq, "!=": ne}
_WHY_UNDEFINED = {
    **dict.fromkeys(("log", "log2", "log10"), "only values above 0 have a logarithm"),
    "sqrt": "only values of 0 or more have a square root",
    "/": "it divides by zero",
    "^": "0 has no negative power, and a negative value has no fractional one",
}


class Evaluator:
    """Arithmetic on the rows of one chunk. origins holds day 0 of each column of dates."""

    def __init__(self, chunk: Chunk, source: Source, origins: dict[str, int]) -> None:
        self.positions, self.cells = chunk
        self.source, self.origins = source, origins
        self.rows = len(self.positions)
        self._known: dict[Expression, list[Any]] = {}

    def numbers(self, expression: Expression) -> list[Any]:
        """One finite number for each row. A comparison gives 1 or 0."""
        expression = expression.unbracketed()
        if expression not in self._known:
            self._known[expression] = self._numbers(expression)
        return self._known[expression]

    def column(
        self, monomials: list[Monomial], rows: list[int] | None = None
    ) -> list[Any] | Product:
        """Their product in these rows, or in all. A lone atom is a plain list."""
        length = self.rows if rows is None else len(rows)
        factors = []
        for monomial in monomials:
            for atom, power in monomial.powers.items():
                values = self.numbers(atom)
                factors.append((values if rows is None else [values[row] for row in rows], power))
            if monomial.constant != 1:
                factors.append(([_as_cell(monomial.constant)] * length, 1))
        if not factors:
            return [1] * length
        degree = sum(power for monomial in monomials for power in monomial.powers.values())
        if degree != 1:
            return Product(factors)
        values, _ = factors[0]
        return values if len(factors) == 1 else Product(factors, rescaled=True)

    def fault(self, expression: Expression, row: int, remedy: str) -> ValueError:
        """An error that shows the cells which an expression uses in one row."""
        place = [f"{self.source.title} {self.source.unit} {self.positions[row]}"]
        for name in expression.column_names()[:4]:
            place.append(f"column {shown(name)} is {shown(self.cells[name][row])}")
        return ValueError(f"{', '.join(place)}: {remedy}")

    def _numbers(self, expression: Expression) -> list[Any]:
        if not self.rows:
            return []
        if expression.operator == "column":
            return self._numeric_column(expression)
        columns = [Expression("column", text=name) for name in expression.column_names()]
        if all(fits_in_floats(self.numbers(column)) for column in columns):
            return self._computed(expression, in_fractions=False)
        return list(map(_as_cell, self._computed(expression, in_fractions=True)))

    def _numeric_column(self, column: Expression) -> list[Any]:
        """The cells as they are, or dates as days. The source has seen that they are all alike."""
        cells, origin = self.cells[column.text], self.origins.get(column.text)
        if origin is None:
            if isinstance(cells[0], (str, date)):
                raise self.fault(column, 0, "the model needs numbers here")
            return cells
        if not isinstance(cells[0], date):
            raise self.fault(column, 0, "the model needs dates here")
        return [days_since(origin, cell) for cell in cells]

    def _computed(self, expression: Expression, in_fractions: bool) -> list[Any]:
        """Python's own arithmetic, in which ints and Fractions stay exact and floats round."""
        expression = expression.unbracketed()
        operator = expression.operator
        if operator == "column":
            values = self.numbers(expression)
            if in_fractions:
                return [v if isinstance(v, float) else Fraction(*ratio(v)) for v in values]
            return values
        if operator == "pi":
            return [math.pi] * self.rows
        constant = exact_constant(expression)
        if constant is not None:
            return self._repeated(expression, constant, in_fractions)
        operands = [self._computed(operand, in_fractions) for operand in expression.operands]
        if operator in _COMPARISON_TESTS:
            return list(map(int, map(_COMPARISON_TESTS[operator], *operands)))
        if exponent := whole_exponent(expression):
            return self._applied(expression, lambda base: base**exponent, operands[:1])
        if operator == "^":
            return self._applied(expression, math.pow, operands)
        function = FORMULA_FUNCTIONS.get(operator) or RATIONAL_OPERATIONS[operator]
        results = self._applied(expression, function, operands)
        if in_fractions and operator == "/" and expression.operands[1].column_names():
            # A different denominator in each row would make the exact sums impossibly long.
            return self._applied(expression, float, [results])
        return results

    def _repeated(self, expression: Expression, value: Fraction, in_fractions: bool) -> list[Any]:
        """A constant in every row. Beside floats it is rounded as they were, so 0.1 equals 0.1."""
        if value.denominator == 1:
            return [value.numerator] * self.rows
        if in_fractions:
            return [value] * self.rows
        return self._applied(expression, float, [[value]]) * self.rows

    def _applied(
        self, expression: Expression, function: Callable[..., Any], operands: list[list[Any]]
    ) -> list[Any]:
        too_large = "it is too large for a float"
        results: list[Any] = []
        try:
            results.extend(map(function, *operands))  # On an error, the rows before it are kept.
        except OverflowError:
            row, reason = len(results), too_large
        except (ValueError, ZeroDivisionError):
            row, reason = len(results), _WHY_UNDEFINED[expression.operator]
        else:
            if max(map(abs, results)) != math.inf:
                return results
            row, reason = list(map(abs, results)).index(math.inf), too_large
        problem = f"{shown(expression.label)} has no value, since {reason}"
        raise self.fault(expression, row, f"{problem}; correct the row or leave it out")


def _as_cell(value: Any) -> Any:
    """A Fraction as the rest of the package holds numbers."""
    if isinstance(value, Fraction) and value.denominator == 1:
        return value.numerator
    return as_number(value)


RATIONAL_OPERATIONS: dict[str, Any] = {"+": add, "-": sub, "*": mul, "/": truediv, "negate": neg}
_MAX_CONSTANT_DIGITS = 600


class Monomial(NamedTuple):
    """constant · Π atom^power. An atom is what cannot be split further: x, log(x) or (x - 1)."""

    constant: Fraction
    powers: dict[Expression, int]

    def times(self, other: Monomial) -> Monomial:
        powers = dict(self.powers)
        for atom, power in other.powers.items():
            powers[atom] = powers.get(atom, 0) + power
        return Monomial(self.constant * other.constant, powers)


def as_monomial(expression: Expression) -> Monomial:
    """The expression with its products and whole powers multiplied out."""
    expression = expression.unbracketed()
    operator, operands = expression.operator, expression.operands
    constant = exact_constant(expression)
    if constant is not None:
        return Monomial(constant, {})
    if operator == "negate":
        return Monomial(Fraction(-1), {}).times(as_monomial(operands[0]))
    if operator == "*":
        product = as_monomial(operands[0]).times(as_monomial(operands[1]))
        _check_constant_size(product.constant)
        return product
    if operator == "/" and (divisor := exact_constant(operands[1])):
        return Monomial(1 / divisor, {}).times(as_monomial(operands[0]))
    if exponent := whole_exponent(expression):
        base = as_monomial(operands[0])
        _check_constant_size(base.constant, exponent)
        powers = {atom: power * exponent for atom, power in base.powers.items()}
        return Monomial(base.constant**exponent, powers)
    atom = Expression("()", (expression,)) if operator in BINARY_SIGNS else expression
    return Monomial(Fraction(1), {atom: 1})


def exact_constant(expression: Expression) -> Fraction | None:
    """The value of arithmetic on numbers alone, such as 1/3. None for anything else."""
    expression = expression.unbracketed()
    if expression.operator == "number":
        return Fraction(expression.text)
    if expression.operator != "^" and expression.operator not in RATIONAL_OPERATIONS:
        return None
    values = []
    for operand in expression.operands:
        value = exact_constant(operand)
        if value is None:
            return None
        values.append(value)
    try:
        if expression.operator == "^":
            base, exponent = values
            if exponent.denominator != 1:
                return None
            _check_constant_size(base, exponent.numerator)
            return base**exponent.numerator
        result: Fraction = RATIONAL_OPERATIONS[expression.operator](*values)
    except ZeroDivisionError:
        return None  # It is reported when the rows are worked out, like any division by zero.
    _check_constant_size(result)
    return result


def whole_exponent(expression: Expression) -> int | None:
    """k, if the expression is a power whose exponent k is 1, 2, 3, ..."""
    if expression.operator != "^":
        return None
    exponent = exact_constant(expression.operands[1])
    if exponent is None or exponent.denominator != 1 or exponent < 1:
        return None
    return exponent.numerator


def expression_degree(expression: Expression) -> int:
    """How many values are multiplied together at most. Exact results lengthen in proportion."""
    if exact_constant(expression) is not None:
        return 0
    degrees = [expression_degree(operand) for operand in expression.operands]
    if expression.operator in ("*", "/"):
        return max(sum(degrees), 1)
    return max([1, *degrees]) * (whole_exponent(expression) or 1)


def _check_constant_size(base: Fraction, exponent: int = 1) -> None:
    """Refuse base^exponent before it is worked out, since 9^9^9 would take hours."""
    bits = max(base.numerator.bit_length(), base.denominator.bit_length())
    if (bits - 1) * abs(exponent) > 10 * _MAX_CONSTANT_DIGITS // 3:  # 10 bits make 3 digits.
        raise ValueError(
            f"its numbers come to over {_MAX_CONSTANT_DIGITS} digits: use smaller ones"
        )


def level_name(value: Any) -> str:
    """A factor's level as R spells it."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, date):
        return str(value).removesuffix(" 00:00:00")
    if not hasattr(value, "as_integer_ratio"):
        return str(value)
    top, bottom = ratio(value)
    return str(top) if bottom == 1 else f"{top / bottom:.15g}"

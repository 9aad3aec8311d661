"""The part of an expression that can be kept exact: a constant times whole powers."""

from __future__ import annotations

from fractions import Fraction
from operator import add, mul, neg, sub, truediv
from typing import Any, NamedTuple

from ..data.expression import BINARY_SIGNS, Expression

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

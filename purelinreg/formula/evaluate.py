"""The value of an expression in each row, with products and whole powers kept exact."""

import math
import struct
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, date
from fractions import Fraction
from operator import add, eq, ge, gt, le, lt, mul, ne, neg, sub, truediv
from typing import NamedTuple

from ..data.caller import for_caller
from ..data.cells import fits_in_floats, shown
from ..data.columns import Product
from ..data.expression import BINARY_SIGNS, COMPARISON_SIGNS, LOGICAL_SIGNS, Expression
from ..files.source import Chunk, Source, has_gaps
from .times import EPOCH_DAY, Calendar, column_in_days, days_since, on_clock, quoted_time

type RowValues = list[float | Fraction]  # An expression's number in each row.

_ANGLE_ROUNDING = 2.0**-50  # The relative error that a few float operations leave in an angle.
_LARGEST_ANGLE = 1e11  # Above this, that error is too large to tell a right angle from others.


def _exact_at_right_angles(function: Callable[[float], float]) -> Callable[[float], float]:
    """Wrap sin or cos so that it gives exactly 0 or ±1 at multiples of π/2.

    In floats sin(pi * 3) is 4e-16, and a column of such noise would get a huge coefficient.
    """

    def value(angle: float) -> float:
        from_right_angle = abs(math.remainder(angle, math.pi / 2))
        if from_right_angle <= _ANGLE_ROUNDING * abs(angle) and abs(angle) < _LARGEST_ANGLE:
            return float(round(function(angle)))
        return function(angle)

    return value


FORMULA_FUNCTIONS: dict[str, Callable[[float], float]] = {
    "log": math.log,
    "log2": math.log2,
    "log10": math.log10,
    "exp": math.exp,
    "sqrt": math.sqrt,
    "abs": abs,
    "sin": _exact_at_right_angles(math.sin),
    "cos": _exact_at_right_angles(math.cos),
}
_RATIONAL_OPERATIONS: dict[str, Callable[..., Fraction]] = {
    "+": add,
    "-": sub,
    "*": mul,
    "/": truediv,
    "negate": neg,
}
_SUM_SIGNS = ("+", "-", "negate")
_MILLISECONDS_IN_A_DAY = 86_400_000
_MAX_CONSTANT_DIGITS = 600
_TRUTH_WORDS = {"TRUE": 1, "FALSE": 0}
_COMPARISON_TESTS = {"<": lt, "<=": le, ">": gt, ">=": ge, "==": eq, "!=": ne}
_WHY_UNDEFINED = {
    **dict.fromkeys(("log", "log2", "log10"), "only values above 0 have a logarithm"),
    "sqrt": "only values of 0 or more have a square root",
    "/": "it divides by zero",
    "^": "0 has no negative power, and a negative value has no fractional one",
}


class Evaluator:
    """Arithmetic and conditions on the rows of one chunk.

    in_days says that the columns of dates are already counted in days from their day 0.
    """

    def __init__(
        self, chunk: Chunk, source: Source, calendar: Calendar, in_days: bool = False
    ) -> None:
        self.positions, self.cells = chunk
        self.source, self.calendar, self.in_days = source, calendar, in_days
        self.rows = len(self.positions)
        self._known: dict[Expression, RowValues] = {}

    def numbers(self, expression: Expression) -> RowValues:
        """One finite number for each row. A condition gives 1 or 0."""
        expression = expression.unbracketed()
        if expression not in self._known:
            self._known[expression] = self._numbers(expression)
        return self._known[expression]

    def column(
        self, monomials: list[Monomial], rows: list[int] | None = None
    ) -> RowValues | Product:
        """The product of the monomials in these rows, or in all. One variable gives a list."""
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

    def truths(self, condition: Expression) -> list[bool | None]:
        """The condition in each row, or None (R's NA) where a missing value leaves it undecided."""
        condition = condition.unbracketed()
        if condition.operator == "!":
            return [None if t is None else not t for t in self.truths(condition.operands[0])]
        if condition.operator in ("&", "|"):
            left, right = condition.operands
            deciding = condition.operator == "|"  # True short-circuits |, and False does &.
            truths = self.truths(left)
            # The right side sees only undecided rows, so that x > 0 & log(x) < 1 is safe.
            rows = [row for row, truth in enumerate(truths) if truth is not deciding]
            for row, truth in zip(rows, self._within(rows, right).truths(right)):
                if truth is deciding or truth is None:
                    truths[row] = truth
            return truths
        return [None if value is None else bool(value) for value in self.where_known(condition)]

    def where_known(self, expression: Expression) -> Sequence[float | Fraction | None]:
        """The expression's number in each row, or None where a cell that it needs is missing."""
        missing = self.missing_rows(expression)
        if not missing:
            return self.numbers(expression)
        rows = [row for row in range(self.rows) if row not in missing]
        value_in = dict(zip(rows, self._within(rows, expression).numbers(expression)))
        return list(map(value_in.get, range(self.rows)))

    def missing_rows(self, expression: Expression) -> set[int]:
        """The rows in which the expression has no value because a cell is missing."""
        if not any(has_gaps(self.cells[name]) for name in expression.column_names()):
            return set()
        if expression.operator == "column":
            return {row for row, cell in enumerate(self.cells[expression.text]) if cell is None}
        if expression.operator in LOGICAL_SIGNS:
            return {row for row, truth in enumerate(self.truths(expression)) if truth is None}
        return set().union(*map(self.missing_rows, expression.operands))

    def _within(self, rows: list[int], expression: Expression) -> Evaluator:
        """An evaluator of only these rows, and of the columns that the expression uses."""
        columns = {name: self.cells[name] for name in expression.column_names()}
        chunk = part_of_chunk((self.positions, columns), rows)
        return Evaluator(chunk, self.source, self.calendar, self.in_days)

    def holds_text(self, expression: Expression) -> bool:
        """Whether the expression is a column of text, other than a file's TRUE and FALSE."""
        if expression.operator != "column":
            return False
        cells = self.cells[expression.text]
        if str not in set(map(type, cells)):
            return False
        return not all(compared_text(cell) in _TRUTH_WORDS for cell in set(cells))

    def fault(self, expression: Expression, row: int, remedy: str) -> ValueError:
        """An error that shows the cells which an expression uses in one row."""
        place = [f"{self.source.title} {self.source.unit} {self.positions[row]}"]
        for name in expression.column_names()[:4]:
            place.append(f"column {shown(name)} is {shown(_as_cell(self.cells[name][row]))}")
        return ValueError(f"{', '.join(place)}: {remedy}")

    def _numbers(self, expression: Expression) -> RowValues:
        if not self.rows:
            return []
        if expression.operator == "column":
            return self._numeric_column(expression)
        if self._fits_in_floats(expression):
            return self._computed(expression, in_fractions=False)
        return list(map(_as_cell, self._computed(expression, in_fractions=True)))

    def _fits_in_floats(self, expression: Expression) -> bool:
        """Whether floats can hold every cell on which the expression does arithmetic."""
        if expression.operator == "column":
            return fits_in_floats(self.numbers(expression))
        if expression.operator in LOGICAL_SIGNS or self._compares_text(expression):
            return True
        return all(map(self._fits_in_floats, expression.operands))

    def _numeric_column(self, column: Expression) -> RowValues:
        """A column as numbers, with dates in days. The source has checked it has one type."""
        cells, origin = self.cells[column.text], self.calendar.origins.get(column.text)
        if origin is not None and not self.in_days:
            if not isinstance(cells[0], date):
                raise self.fault(column, 0, "the model needs dates here")
            return column_in_days(column.text, origin, cells, self.calendar.clocks)
        if isinstance(cells[0], str) and not self.holds_text(column):
            return [_TRUTH_WORDS[compared_text(cell)] for cell in cells]
        if isinstance(cells[0], (str, date)):
            raise self.fault(column, 0, "the model needs numbers here")
        if fitted := self.calendar.units_per_day.get(column.text):
            own = self.source.units_per_day(column.text) or fitted
            if own != fitted:  # A time of day may be in minutes in a file, and seconds in memory.
                return [cell * fitted / own for cell in cells]
        return cells

    def _compares_text(self, expression: Expression) -> bool:
        if expression.operator not in COMPARISON_SIGNS:
            return False
        sides = [operand.unbracketed() for operand in expression.operands]
        return any(side.operator == "text" or self.holds_text(side) for side in sides)

    def _text_comparison(self, comparison: Expression) -> RowValues:
        """1 or 0 for a comparison with text. Against a column of dates, the text is a date."""
        sides = [operand.unbracketed() for operand in comparison.operands]
        test = _COMPARISON_TESTS[comparison.operator]
        for name in comparison.column_names():
            if name in self.calendar.origins or are_dates(self.cells[name]):
                days = [self._days(side, name) for side in sides]
                if any(side.operands for side in sides):  # date + time has a rounding error.
                    days = [[round(day * _MILLISECONDS_IN_A_DAY) for day in each] for each in days]
                return list(map(int, map(test, *days)))
        if comparison.operator not in ("==", "!="):
            remedy = "text is compared only with == and !=, and a number takes no quotes"
            raise self.fault(comparison, 0, remedy)
        return list(map(int, map(test, *map(self._texts, sides))))

    def _days(self, side: Expression, name: str) -> RowValues:
        """One side of a comparison with the named column of dates, counted in days."""
        origin = self.calendar.origins.get(name, EPOCH_DAY)
        if side.operator == "column" and side.text == name and name not in self.calendar.origins:
            return column_in_days(name, origin, self.cells[name], self.calendar.clocks)
        if side.operator != "text":
            return self.numbers(side)
        # With no clock, the time is in UTC, as it was for models saved before they had clocks.
        moment = on_clock(quoted_time(name, side.text), self.calendar.clocks.get(name) or UTC, name)
        return [days_since(origin, moment)] * self.rows

    def _texts(self, side: Expression) -> list[str]:
        if side.operator == "text":
            return [compared_text(side.text)] * self.rows
        if side.operator in _TRUTH_WORDS:
            return [side.operator] * self.rows
        cells = self.cells[side.text] if side.operator == "column" else self.numbers(side)
        text_of = {cell: compared_text(cell) for cell in set(cells)}
        return [text_of[cell] for cell in cells]

    def _computed(self, expression: Expression, in_fractions: bool) -> RowValues:
        """Evaluate with Python's arithmetic: ints and Fractions stay exact, and floats round."""
        expression = expression.unbracketed()
        operator = expression.operator
        if operator == "column":
            values = self.numbers(expression)
            if not in_fractions:
                return values
            return [value if isinstance(value, float) else Fraction(value) for value in values]
        if operator == "pi":
            return [math.pi] * self.rows
        if operator in LOGICAL_SIGNS:
            return [1 if truth else 0 for truth in self.truths(expression)]
        if self._compares_text(expression):
            return self._text_comparison(expression)
        constant = exact_constant(expression)
        if constant is not None:
            return self._repeated(expression, constant, in_fractions)
        if durations_added_to_dates(expression, self.calendar):
            return self._sum_in_days(expression, in_fractions)
        operands = [self._computed(operand, in_fractions) for operand in expression.operands]
        if operator in _COMPARISON_TESTS:
            bits = max(map(self.source.float_bits, expression.column_names()), default=64)
            if bits < 64:  # 0.1 in 32 bits is above 0.1 in 64, so round both sides alike.
                operands = [[_rounded(value, bits) for value in side] for side in operands]
            return list(map(int, map(_COMPARISON_TESTS[operator], *operands)))
        if exponent := whole_exponent(expression):
            return self._applied(expression, lambda base: base**exponent, operands[:1])
        if operator == "^":
            return self._applied(expression, math.pow, operands)
        function = FORMULA_FUNCTIONS.get(operator) or _RATIONAL_OPERATIONS[operator]
        results = self._applied(expression, function, operands)
        if in_fractions and operator == "/" and expression.operands[1].column_names():
            # A different denominator in each row would make the exact sums impossibly long.
            return self._applied(expression, float, [results])
        return results

    def _sum_in_days(self, expression: Expression, in_fractions: bool) -> RowValues:
        """A sum with a date in it, in which a duration or a time of day is a fraction of a day."""
        expression = expression.unbracketed()
        if expression.operator in _SUM_SIGNS:
            parts = [self._sum_in_days(part, in_fractions) for part in expression.operands]
            return self._applied(expression, _RATIONAL_OPERATIONS[expression.operator], parts)
        values = self._computed(expression, in_fractions)
        if expression.operator == "column" and expression.text in self.calendar.units_per_day:
            return [value / self.calendar.units_per_day[expression.text] for value in values]
        return values

    def _repeated(self, expression: Expression, value: Fraction, in_fractions: bool) -> RowValues:
        """A constant in every row. Among floats it is rounded too, so that x == 0.1 can hold."""
        if value.denominator == 1:
            return [value.numerator] * self.rows
        if in_fractions:
            return [value] * self.rows
        return self._applied(expression, float, [[value]]) * self.rows

    def _applied(
        self,
        expression: Expression,
        function: Callable[..., float | Fraction],
        operands: list[RowValues],
    ) -> RowValues:
        too_large = "it is too large for a float"
        results: RowValues = []
        try:
            results.extend(map(function, *operands))  # On an error, the rows before it are kept.
        except OverflowError:
            row, reason = len(results), too_large
        except ValueError, ZeroDivisionError:
            row, reason = len(results), _WHY_UNDEFINED[expression.operator]
        else:
            if math.inf not in map(abs, results):
                return results
            row, reason = list(map(abs, results)).index(math.inf), too_large
        problem = f"{shown(expression.label)} has no value, since {reason}"
        how = for_caller(python="", shell=" (of a fit, with --where)")
        raise self.fault(expression, row, f"{problem}; leave the row out{how}")


def _as_cell(value: float | Fraction) -> float | Fraction:
    """A whole Fraction as an int, which is quicker and reads better. Anything else as it is."""
    return value.numerator if isinstance(value, Fraction) and value.denominator == 1 else value


def part_of_chunk(chunk: Chunk, rows: Sequence[int]) -> Chunk:
    positions, columns = chunk
    if len(rows) == len(positions):
        return chunk
    parts = {name: [column[row] for row in rows] for name, column in columns.items()}
    return [positions[row] for row in rows], parts


def are_dates(cells: Iterable[object]) -> bool:
    return all(cell is None or isinstance(cell, date) for cell in cells)


def _rounded(value: float | Fraction, bits: int) -> float | Fraction:
    """The nearest float of 16 or 32 bits, unless the value is beyond their range."""
    code = "e" if bits == 16 else "f"
    with suppress(OverflowError):
        (value,) = struct.unpack(code, struct.pack(code, float(value)))
    return value


def durations_added_to_dates(expression: Expression, calendar: Calendar) -> list[str]:
    """The columns of durations that a sum adds to a date, such as time in date + time."""
    if not calendar.units_per_day or expression.operator not in _SUM_SIGNS:
        return []
    summands = list(_summands(expression))
    columns = [part.text for part in summands if part.operator == "column"]
    if calendar.origins.keys().isdisjoint(columns):
        return []
    for part in summands:
        if part.operands and not calendar.units_per_day.keys().isdisjoint(part.column_names()):
            raise ValueError(
                f"the unit of {shown(part.label)} is unclear beside a date: "
                "add the column as it is, as in I(date + time), and it will count in days"
            )
    return [name for name in columns if name in calendar.units_per_day]


def _summands(expression: Expression) -> Iterator[Expression]:
    expression = expression.unbracketed()
    if expression.operator not in _SUM_SIGNS:
        yield expression
        return
    for operand in expression.operands:
        yield from _summands(operand)


def level_name(value: object) -> str:
    """A factor's level as R spells it."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, date):
        return str(value).removesuffix(" 00:00:00")
    if not hasattr(value, "as_integer_ratio"):
        return str(value)
    top, bottom = value.as_integer_ratio()
    return str(top) if bottom == 1 else f"{top / bottom:.15g}"


def compared_text(cell: object) -> str:
    """A cell as text, for == and !=. Bools become upper case, as a file may use any case."""
    text = level_name(cell)
    return text.upper() if text.upper() in _TRUTH_WORDS else text


def texts_sought(expression: Expression) -> Iterator[tuple[str, str]]:
    """The column's name and the text, for each part such as g == "a" or g != "a"."""
    operators = {side.operator for side in expression.operands}
    if expression.operator in ("==", "!=") and "column" in operators:
        for side in expression.operands:
            if side.operator == "text":
                yield expression.column_names()[0], compared_text(side.text)
    for operand in expression.operands:
        yield from texts_sought(operand)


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
    """The expression with its products, whole powers and arithmetic on numbers worked out."""
    expression = expression.unbracketed()
    operator = expression.operator
    if operator == "number":
        return Monomial(Fraction(expression.text), {})
    if operator in _TRUTH_WORDS:
        return Monomial(Fraction(_TRUTH_WORDS[operator]), {})
    if operator == "negate":
        return Monomial(Fraction(-1), {}).times(as_monomial(expression.operands[0]))
    if operator in ("+", "-", "*", "/", "^"):
        with suppress(ZeroDivisionError):  # It is reported when the rows are worked out.
            if result := _combined(operator, *map(as_monomial, expression.operands)):
                _check_constant_size(result.constant)
                return result
    atom = Expression("()", (expression,)) if operator in (*BINARY_SIGNS, "!") else expression
    return Monomial(Fraction(1), {atom: 1})


def _combined(sign: str, left: Monomial, right: Monomial) -> Monomial | None:
    """None if the result is no monomial, as with x + 1, 1/x and x^0.5."""
    if sign == "*":
        return left.times(right)
    if right.powers or (left.powers and sign in ("+", "-")):
        return None
    if sign != "^":
        return Monomial(_RATIONAL_OPERATIONS[sign](left.constant, right.constant), left.powers)
    exponent = right.constant.numerator
    if right.constant.denominator != 1 or (left.powers and exponent < 1):
        return None
    _check_constant_size(left.constant, exponent)
    powers = {atom: power * exponent for atom, power in left.powers.items()}
    return Monomial(left.constant**exponent, powers)


def exact_constant(expression: Expression) -> Fraction | None:
    """The value of arithmetic on numbers alone, such as 1/3. None for anything else."""
    monomial = as_monomial(expression)
    return None if monomial.powers else monomial.constant


def whole_exponent(expression: Expression) -> int | None:
    """k, if the expression is a power whose exponent k is 1, 2, 3, ..."""
    if expression.operator != "^":
        return None
    exponent = exact_constant(expression.operands[1])
    if exponent is None or exponent.denominator != 1 or exponent < 1:
        return None
    return exponent.numerator


def expression_degree(expression: Expression) -> int:
    """The most values that are multiplied together, which sets the length of exact results."""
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
        raise ValueError(f"its numbers pass {_MAX_CONSTANT_DIGITS} digits: use smaller ones")

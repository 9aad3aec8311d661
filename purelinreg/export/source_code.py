"""A fitted model as a few lines of Python, C or JavaScript that need no library.

Many microcontrollers have only short (32-bit) floats, of seven digits. So the generated code
subtracts a large whole origin, such as a timestamp's, in integers before it makes any float.
Where that is not enough, the code refuses to run with short floats.
"""

import keyword
import re
from fractions import Fraction
from math import inf, pi
from textwrap import indent
from typing import Literal

from ..data.caller import for_caller
from ..data.cells import shown
from ..data.expression import COMPARISON_SIGNS, Expression
from ..formula.evaluate import exact_constant
from ..models.info import ModelInfo
from ..models.model import Model, info_of
from ..stats.locations import Location, locations
from .equations import centred_if_needed, signed_sum, terms_about_zero

# These limit a number's size as a multiple of its spread. Above the first, it is centred. Above the
# second, short floats give under 3 digits of the answer. Above the third, doubles give under 9.
HARMLESS_SIZE, SHORT_FLOAT_SIZE, LARGEST_SIZE = 1e3, 1e4, 1e6
SHORT_FLOAT_WHOLE = 2**24  # Beyond it, short floats cannot hold every whole number.

_C_WORDS = """alignas alignof asm auto bool case char const constexpr default do double enum extern
false float goto inline int linux long main nullptr register restrict short signed sizeof static
static_assert struct switch thread_local true typedef typeof union unix unsigned void volatile"""
_JAVASCRIPT_WORDS = """arguments catch debugger delete eval export extends function implements
instanceof interface let new null package private protected public super this throw undefined var
Infinity NaN"""
_CALLED_WORDS = """Math ValueError abs cos exp expm1 fabs isinstance log log10 log1p log2 math pow
sin sqrt"""
_RESERVED_WORDS = {*keyword.kwlist, *f"{_C_WORDS} {_JAVASCRIPT_WORDS} {_CALLED_WORDS}".split()}

# A C function must also avoid the keywords of C++, and all that math.h and float.h declare.
_CPP_WORDS = """and_eq bitand bitor char8_t co_await co_return co_yield compl concept const_cast
consteval constinit decltype dynamic_cast explicit friend mutable namespace noexcept not_eq operator
or_eq reinterpret_cast requires static_cast std template typeid typename typeof_unqual using virtual
xor xor_eq INFINITY MAXFLOAT NAN NULL math_errhandling signgam uint ulong ushort"""
_MATH_FUNCTIONS = """a?(sin|cos|tan)(h|pi)? atan2 cbrt ceil copysign drem erfc? exp(2|10)?(m1)? fabs
fdim finite floor fma fmax fmin fmod fpclassify frexp [lt]?gamma hypot (i|l)logb [jy][01n] ldexp
is(finite|inf|nan|normal|unordered) is(greater|less)(equal|greater)? l?l?r(int|ound) modf nan pow
log(2|10|1p|b)? nearbyint next(after|toward) remainder remquo scalb(l?n)? signbit significand sqrt
trunc"""
_TAKEN_IN_C = "|".join(
    [
        *_CPP_WORDS.split(),
        *[f"{function}[fl]?" for function in _MATH_FUNCTIONS.split()],  # As in sinf and sinl.
        r"(DBL|DECIMAL|FLT|FP|HUGE|LDBL|M|MATH)_[A-Z0-9_]+",  # Macros.
        r"(w?char|char16|char32|double|float|size)_t",  # Types.
    ]
)


def to_source(
    model: Model,
    language: Literal["python", "c", "javascript"] = "python",
    name: str = "predict",
    *,
    inverse: bool = False,
) -> str:
    """Source code for a function from one number per column to the prediction or probability.

    With inverse, the function takes y and gives x, for a line, an exponential or a power law.

    >>> from purelinreg import LinearRegression
    >>> model = LinearRegression().fit({"volts": [0, 1]}, [1, 3])
    >>> print(to_source(model, "python", "volts_for", inverse=True), end="")
    def volts_for(y):
        # Gives 'volts'.
        return (y - 1.0) / 2.0
    """
    info = info_of(model, "to_source")
    if len(info.fits) > 1:
        raise ValueError(f"y has {len(info.fits)} columns: fit and write one at a time")
    for x in info.design.predictors():
        if x.levels or x.day_zero:
            raise _not_numbers(x.name, "levels" if x.levels else "dates")
    writers = {"python": _PythonWriter, "c": _CWriter, "javascript": _JavaScriptWriter}
    if language not in list(writers):
        raise ValueError(f"language is {shown(language)}: use 'python', 'c' or 'javascript'")
    if not _is_identifier(name) or (language == "c" and re.fullmatch(_TAKEN_IN_C, name)):
        raise ValueError(
            f"name is {shown(name)}, which is reserved or is no identifier: use one like 'predict'"
        )
    columns, response = [x.name for x in info.design.predictors()], info.response_names()[0]
    try:
        if inverse:
            return _inverse_source(info, writers[language](name, [response]))
        return _forward_source(info, writers[language](name, columns))
    except OverflowError:
        raise ValueError("a constant is too large for a float: rescale X or y") from None


def _not_numbers(column: str, kind: str) -> ValueError:
    problem = f"column {shown(column)} holds {kind}, and source code takes only numbers"
    return ValueError(f"{problem}: turn it into columns of numbers, and fit those")


def _forward_source(info: ModelInfo, writer: _Writer) -> str:
    terms, centred = centred_if_needed(info.fits[0], info.design.monomials(), HARMLESS_SIZE)
    if any(term.powers and LARGEST_SIZE < term.size < inf for term in terms):
        raise ValueError(
            "the terms cancel so far that floats would lose the answer: "
            "drop a nearly dependent column, or lower the degree"
        )
    writer.needs_long_floats = any(term.size > SHORT_FLOAT_SIZE for term in terms)
    places, definitions = (
        locations(info.fits[0], info.design.monomials()) | centred,
        _definitions(info),
    )
    variables = {}
    for label in dict.fromkeys(label for term in terms for label in term.powers):
        centre, spread = centred[label].centre() if label in centred else 0, 0.0
        if label in places:  # Cancelling terms magnify rounding error, so narrow the spread.
            largest = max(term.size for term in terms if label in term.powers)
            spread = places[label].spread / max(1, largest / 2)
        variables[label] = writer.variable(label, definitions[label], centre, spread)
    products = []
    for term in terms:
        factors = [variables[label] for label, power in term.powers.items() for _ in range(power)]
        products.append(" * ".join([writer.number(term.coefficient), *factors]))
    value = writer.long_sum(products)
    if info.family.link != "identity":
        z = writer.define("z", value)
        value = writer.logistic(z) if info.family.link == "logit" else writer.call("exp", z)
    return writer.function(info.response_names()[0], value)


def _inverse_source(info: ModelInfo, writer: _Writer) -> str:
    """Solve y or log(y) = constant + slope·v for v, which is x or its log, and then for x."""
    (fit,) = info.fits
    terms = terms_about_zero(fit, info.design.monomials())
    constant, line = terms[0].coefficient if fit.has_intercept else Fraction(0), terms[-1]
    refusal = "only a line, an exponential or a power law in one x has an inverse to write"
    remedy = for_caller(python="use inverse_predict", shell="use --inverse with a reading")
    if len(fit.coef_) != 1 or list(line.powers.values()) != [1] or info.family.link == "logit":
        raise ValueError(f"{refusal}: {remedy}")
    if not line.coefficient:
        raise ValueError("the slope is 0, so y says nothing about x: there is no inverse")
    (label,) = line.powers
    place = locations(fit, info.design.monomials()).get(label, Location(0, 0))
    variable, shift = _split_constant(_definitions(info)[label])
    mean, function = place.mean - float(shift), variable.operator

    origin = Fraction(0)  # x is written as origin + step.
    if function == "column" and abs(mean) > HARMLESS_SIZE * place.spread:
        origin = Fraction(Location(mean, place.spread).centre())
    constant += line.coefficient * (shift + origin)
    y = Expression("column", text=info.response_names()[0])
    y = Expression("log", (y,)) if info.family.link == "log" else y
    difference = writer.plus(y, -constant, abs(float(line.coefficient)) * place.spread)
    step = f"({difference})" if constant else difference
    step += f" / {writer.number(line.coefficient)}"

    if function == "column":
        is_narrow = abs(mean) >= SHORT_FLOAT_SIZE * place.spread
    elif function == "log1p":  # A power law in narrow x takes log1p((x - origin) / origin).
        _, origin = _split_constant(variable.operands[0].operands[0])
        origin, is_narrow = -origin, SHORT_FLOAT_SIZE * place.spread < 1
        step = f"{writer.number(origin)} * {writer.call('expm1', step)}"
    elif function.startswith("log") and variable.operands[0].unbracketed().operator == "column":
        is_narrow = 1 + abs(mean) > SHORT_FLOAT_SIZE * place.spread
        base = function.removeprefix("log")
        step = writer.call("pow", f"{base}.0", step) if base else writer.call("exp", step)
    else:
        raise ValueError(f"{refusal}, not one in {shown(label)}: {remedy}")

    (x,) = variable.column_names()
    if is_narrow and origin.denominator == 1 and SHORT_FLOAT_WHOLE <= abs(origin) < 2**63:
        return writer.function(x, writer.define(f"{x}_centred", step), int(origin))
    writer.needs_long_floats |= is_narrow
    return writer.function(x, signed_sum([step, writer.number(origin)]) if origin else step)


def _definitions(info: ModelInfo) -> dict[str, Expression]:
    """The expression that each label in the model's monomials stands for."""
    labels = [label for _, powers in info.design.monomials() for label in powers]
    given = {
        label: Expression("column", text=label) for label in labels
    } | info.design.definitions()
    return {f"abs({label})": Expression("abs", (given[label],)) for label in labels} | given


def _split_constant(expression: Expression) -> tuple[Expression, Fraction]:
    """Split an added constant off an expression: x - 5 gives (x, -5), and x gives (x, 0)."""
    expression = expression.unbracketed()
    if expression.operator in ("+", "-"):
        left, right = expression.operands
        if (constant := exact_constant(right)) is not None:
            return left.unbracketed(), constant if expression.operator == "+" else -constant
        if (constant := exact_constant(left)) is not None and expression.operator == "+":
            return right.unbracketed(), constant
    return expression, Fraction(0)


def _is_identifier(name: object) -> bool:
    is_word = isinstance(name, str) and re.fullmatch("[A-Za-z][A-Za-z0-9_]*", name)
    return bool(is_word) and name not in _RESERVED_WORDS


class _Writer:
    """Builds the source code of one function. A subclass for each language gives the syntax."""

    math, suffix, comment = "", "", "//"
    assignment, truth = "const {} = {};", "({} ? 1.0 : 0.0)"
    logic = {"&": "({}) && ({})", "|": "({}) || ({})", "!": "!({})"}

    def __init__(self, name: str, columns: list[str]) -> None:
        self.name, self.taken = name, {name}
        self.arguments = {column: self._fresh_name(column) for column in columns}
        self.statements: list[str] = []
        self.needs_math = self.needs_long_floats = False
        self.whole: set[str] = set()  # Arguments from which a large whole origin is subtracted.
        self.floated: set[str] = set()  # Arguments that are used in arithmetic with floats.

    def function(self, result: str, value: str, origin: int = 0) -> str:
        """The finished text, which returns origin + value."""
        self.needs_long_floats |= bool(self.whole & self.floated)
        comments = [f"Gives {result!r}."]
        for column, argument in self.arguments.items():
            if argument != column + self.suffix:
                comments.append(f"{argument} is {column!r}.")
        # repr escapes line breaks, and < is escaped, so no name can end the comment or a <script>.
        lines = [f"{self.comment} {text}".replace("<", "\\x3c") for text in comments]
        return self._function_text(lines, value, origin)

    def _function_text(self, comments: list[str], value: str, origin: int) -> str:
        raise NotImplementedError

    def variable(self, label: str, expression: Expression, centre: float, spread: float) -> str:
        """Assign expression - centre to a variable, unless it is an argument. Return its name."""
        expression, constant = _split_constant(expression)
        offset = constant - Fraction(centre)
        code = self.plus(expression, offset, spread)
        # The spread of a logarithm is that of its argument, as a share of the argument's size.
        if expression.operator.startswith("log") and 0 < SHORT_FLOAT_SIZE * spread < 1:
            self.needs_long_floats |= not self.whole.issuperset(expression.column_names())
        if expression.operator == "column" and not offset:
            return code
        return self.define(f"{label}_centred" if centre else label, code)

    def define(self, label: str, value: str) -> str:
        name = self._fresh_name(label)
        self.statements.append(self.assignment.format(name, value))
        return name

    def plus(self, expression: Expression, constant: Fraction, spread: float = 0) -> str:
        """The code for expression + constant. spread is the expression's, or 0 if not known."""
        if not constant:
            return self._code(expression)
        return signed_sum(self._operands_with_constant(expression, constant, spread))

    def _operands_with_constant(
        self, expression: Expression, constant: Fraction, spread: float = 0
    ) -> list[str]:
        """The code for each operand. A large whole constant stays an int, to cancel exactly."""
        if abs(constant) > (SHORT_FLOAT_SIZE * spread or SHORT_FLOAT_WHOLE):
            if expression.operator == "column" and constant % 1 == 0 and abs(constant) < 2**63:
                self.whole.add(expression.text)
                return [self.arguments[expression.text], str(constant)]
            self.needs_long_floats = True
        return [self._operand(expression), self.number(constant)]

    def number(self, value: Fraction | float) -> str:
        if value and not 1e-37 < abs(float(value)) < 1e38:  # The range of short floats.
            self.needs_long_floats = True
        return repr(float(value))

    def call(self, function: str, *operands: str) -> str:
        self.needs_math = True
        return f"{self.math}{function}({', '.join(operands)})"

    def logistic(self, z: str) -> str:
        return f"1 / (1 + {self.call('exp', f'-{z}')})"

    def long_sum(self, products: list[str]) -> str:
        return signed_sum(products, "\n    ")

    def _code(self, expression: Expression) -> str:
        expression = expression.unbracketed()
        operator, constant = expression.operator, exact_constant(expression)
        if operator == "column":
            self.floated.add(expression.text)
            return self.arguments[expression.text]
        if operator == "pi" or constant is not None:
            return self.number(pi if constant is None else constant)
        if operator in COMPARISON_SIGNS or operator in self.logic:
            return self.truth.format(self._condition(expression))
        if operator == "negate":
            return f"-{self._operand(expression.operands[0])}"
        if operator in ("+", "-"):
            return self._sum_or_comparison(expression)
        if operator in ("*", "/"):
            code = f" {operator} ".join(map(self._operand, expression.operands))
            may_be_whole = self.whole and all(map(Expression.column_names, expression.operands))
            return f"1.0 * {code}" if may_be_whole else code  # C would divide them as integers.
        function = {"^": "pow", "abs": "fabs"}.get(operator, operator)
        return self.call(function, *map(self._code, expression.operands))

    def _condition(self, expression: Expression) -> str:
        expression = expression.unbracketed()
        if expression.operator in self.logic:
            conditions = map(self._condition, expression.operands)
            return self.logic[expression.operator].format(*conditions)
        if expression.operator not in COMPARISON_SIGNS:
            return f"{self._operand(expression)} != 0.0"
        if any(operand.unbracketed().operator == "text" for operand in expression.operands):
            raise _not_numbers(expression.column_names()[0], "text")
        return self._sum_or_comparison(expression)

    def _sum_or_comparison(self, expression: Expression) -> str:
        """The code for a sum, difference or comparison. Either side may be a large constant."""
        left, right = (operand.unbracketed() for operand in expression.operands)
        if (constant := exact_constant(right)) is not None:
            first, second = self._operands_with_constant(left, constant)
        elif (constant := exact_constant(left)) is not None:
            second, first = self._operands_with_constant(right, constant)
        else:
            first, second = self._operand(left), self._operand(right)
        return f"{first} {expression.operator} {second}"

    def _operand(self, expression: Expression) -> str:
        code = self._code(expression)
        is_compound = expression.unbracketed().operator in ("+", "-", "*", "/")
        return f"({code})" if is_compound or code.startswith("-") else code

    def _fresh_name(self, text: str) -> str:
        """An unused, legal identifier that is as near as possible to the user's text."""
        stem = "_".join(re.findall("[A-Za-z0-9]+", text))[:40].rstrip("_")
        if not _is_identifier(stem):
            stem = f"x_{stem}".rstrip("_")
        name, count = stem + self.suffix, 1
        while name in self.taken:
            count += 1
            name = f"{stem}_{count}{self.suffix}"
        self.taken.add(name)
        return name


class _PythonWriter(_Writer):
    math, comment = "math.", "#"
    assignment, truth = "{} = {}", "float({})"
    logic = {"&": "({}) and ({})", "|": "({}) or ({})", "!": "not ({})"}

    def call(self, function: str, *operands: str) -> str:
        if function == "log1p":  # MicroPython lacks it.
            u = self.define("share", operands[0])
            return f"2 * {self.call('atanh', f'{u} / (2 + {u})')}"
        return super().call(function, *operands)

    def logistic(self, z: str) -> str:
        """The code for 1 / (1 + exp(-z)), avoiding exp's overflow error at 88 in short floats."""
        return f"{super().logistic(z)} if {z} > -80 else math.exp({z})"

    def long_sum(self, products: list[str]) -> str:
        return f"(\n    {super().long_sum(products)}\n)" if len(products) > 1 else products[0]

    def _function_text(self, comments: list[str], value: str, origin: int) -> str:
        is_short, checks, ending = "float(2**24 + 1) == 2**24", [], [f"return {value}"]
        if self.needs_long_floats:
            checks = [f"if {is_short}:", '    raise ValueError("this model needs 64-bit floats")']
        for column, x in self.arguments.items():
            if column in self.whole and not self.needs_long_floats:
                checks.append(f"if isinstance({x}, float) and {is_short}:")
                checks.append(f'    raise ValueError("floats here cannot hold {x}: pass an int")')
        if origin:
            ending = [
                f"if {is_short}:  # Floats here cannot hold the answer, so give an int.",
                f"    return {origin} + {self.call('floor', f'{value} + 0.5')}",
                f"return {origin} + {value}",
            ]
        body = indent("\n".join(comments + checks + self.statements + ending), "    ")
        head = "import math\n\n\n" if self.needs_math else ""
        return f"{head}def {self.name}({', '.join(self.arguments.values())}):\n{body}\n"


class _CWriter(_Writer):
    # C++ and a board's headers reserve thousands of names, such as operator, PI and PC1. None ends
    # in an underscore, so all of ours do.
    suffix, assignment = "_", "const double {} = {};"

    def _function_text(self, comments: list[str], value: str, origin: int) -> str:
        opening = self._signature("double", set())
        ending = [f"return {origin} + {value};" if origin else f"return {value};"]
        if_short = "#if DBL_MANT_DIG < 53 || defined(double)"
        if self.needs_long_floats:
            opening = f'{if_short}\n#error "This model needs 64-bit doubles."\n#endif\n\n{opening}'
        elif self.whole or origin:
            lines = [if_short, "// Doubles here are too short for these large whole numbers."]
            lines.append(self._signature("long long" if origin else "double", self.whole))
            if self.whole:
                given = ", ".join(self.arguments.values())
                named = self.arguments.items()
                checked = ", ".join(f"({x}) | 0" if c in self.whole else x for c, x in named)
                lines.append("// The | lets a call compile only if it passes them as integers.")
                lines.append(f"#define {self.name}({given}) {self.name}({checked})")
            opening = "\n".join([*lines, "#else", opening, "#endif"])
            if origin:
                rounded = f"return {origin} + (long long){self.call('floor', f'{value} + 0.5')};"
                ending = [if_short, rounded, "#else", *ending, "#endif"]
        headers = ["#include <float.h>\n"] if if_short in opening else []
        headers += ["#include <math.h>\n"] if self.needs_math else []
        body = indent("\n".join(comments + self.statements + ending), "    ")
        return f"{''.join(headers)}\n{opening}\n{{\n{body}\n}}\n".lstrip()

    def _signature(self, result: str, whole: set[str]) -> str:
        types = ["long long" if column in whole else "double" for column in self.arguments]
        typed = [f"{kind} {x}" for kind, x in zip(types, self.arguments.values())]
        return f"{result} {self.name}({', '.join(typed) or 'void'})"


class _JavaScriptWriter(_Writer):
    math, truth = "Math.", "({} ? 1 : 0)"

    def call(self, function: str, *operands: str) -> str:
        return super().call("abs" if function == "fabs" else function, *operands)

    def _function_text(self, comments: list[str], value: str, origin: int) -> str:
        ending = f"return {origin} + {value};" if origin else f"return {value};"
        body = indent("\n".join([*comments, *self.statements, ending]), "    ")
        return f"function {self.name}({', '.join(self.arguments.values())}) {{\n{body}\n}}\n"

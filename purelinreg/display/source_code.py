"""A fitted model as a few lines of Python, C or JavaScript that need no library."""

from __future__ import annotations

from fractions import Fraction
from math import inf, pi

from ..base.equation import negated, signed_sum
from ..base.fit import Fit
from ..base.interface import ModelInterface
from ..base.polynomial import PolynomialTerm, terms_about_centre, terms_about_zero
from ..data.cells import shown
from ..data.expression import BINARY_SIGNS, COMPARISON_SIGNS, Expression
from ..formula.evaluate import exact_constant
from ..stats.requirements import fits_of
from .languages import LANGUAGES, Identifiers, Language, comment_text, is_identifier

HARMLESS_TERM = 1e3  # Terms up to so many times the spread of y need no centring,
LARGEST_TERM = 1e6  # and floats cannot add larger ones to nine digits.


def to_source(model: ModelInterface, language: str = "python", name: str = "predict") -> str:
    """A function that takes one number for each column, and gives the prediction or probability.

    >>> from purelinreg import LinearRegression
    >>> print(to_source(LinearRegression().fit({"volts": [0, 1]}, [1, 3]), "c"), end="")
    double predict(double volts)
    {
        // Gives 'y'.
        return 1.0
            + 2.0 * volts;
    }
    """
    fit = _only_fit(model)
    if language not in list(LANGUAGES):
        raise ValueError(f"language is {shown(language)}: use 'python', 'c' or 'javascript'")
    if not is_identifier(name):
        raise ValueError(
            f"name is {shown(name)}: use one such as 'predict', that no language keeps"
        )
    terms, centres = _terms_for_floats(fit, model)
    writer = _SourceWriter(LANGUAGES[language], name, [x.name for x in model.predictors()])
    writer.comments.insert(0, f"Gives {comment_text(model.response_names()[0])}.")
    definitions, variables = model.definitions(), {}
    try:
        for label in dict.fromkeys(label for term in terms for label in term.powers):
            expression = definitions.get(label) or Expression("column", text=label)
            variables[label] = writer.variable(label, expression, centres.get(label))
        return writer.function([_product(term, variables) for term in terms], fit.family.link)
    except OverflowError:
        raise ValueError("a constant is too large for a float: rescale X or y") from None


def _only_fit(model: ModelInterface) -> Fit:
    fits = fits_of(model, "to_source")
    if len(fits) > 1:
        raise ValueError(f"y has {len(fits)} columns: fit and write one at a time")
    for x in model.predictors():
        if x.levels or x.day_zero:
            kind = "levels" if x.levels else "dates"
            remedy = "turn it into columns of numbers, and fit those"
            raise ValueError(f"column {shown(x.name)} holds {kind}, not numbers: {remedy}")
    return fits[0]


def _terms_for_floats(
    fit: Fit, model: ModelInterface
) -> tuple[list[PolynomialTerm], dict[str, str]]:
    terms = terms_about_zero(fit, model.monomials())
    centres: dict[str, str] = {}
    if any(term.powers and term.size > HARMLESS_TERM for term in terms):
        terms, centres = terms_about_centre(fit, model.monomials())
    if any(term.powers and LARGEST_TERM < term.size < inf for term in terms):
        raise ValueError(
            "the terms cancel so far that floats would lose the answer: "
            "drop a nearly dependent column, or lower the degree"
        )
    return terms, centres


def _product(term: PolynomialTerm, variables: dict[str, str]) -> str:
    factors = [variables[label] for label, power in term.powers.items() for _ in range(power)]
    return " * ".join([repr(float(term.coefficient)), *factors])


class _SourceWriter:
    """Gathers the parts of one function."""

    def __init__(self, language: Language, name: str, columns: list[str]) -> None:
        self.language, self.name, self.identifiers = language, name, Identifiers(name)
        self.arguments = {column: self.identifiers.fresh(column) for column in columns}
        self.comments = [
            f"{argument} is {comment_text(column)}."
            for column, argument in self.arguments.items()
            if argument != column
        ]
        self.statements: list[str] = []
        self.needs_math = False

    def variable(self, label: str, expression: Expression, centre: str | None) -> str:
        """The name of expression - centre, which gets a statement unless it is an argument."""
        offset, expression = -Fraction(float(centre or 0)), expression.unbracketed()
        if expression.operator == "+" and (constant := exact_constant(expression.operands[0])):
            offset, expression = offset + constant, expression.operands[1]  # Added exactly.
        code = self._code(expression)
        if expression.operator == "column" and not offset:
            return code
        variable = self.identifiers.fresh(f"{label}_centred" if centre else label)
        value = signed_sum([code, repr(float(offset))]) if offset else code
        self.statements.append(self.language.assignment.format(name=variable, value=value))
        return variable

    def function(self, products: list[str], link: str) -> str:
        language = self.language
        lines = [products[0]]
        lines += [f"- {negated(p)}" if p.startswith("-") else f"+ {p}" for p in products[1:]]
        total = language.long_sum(lines)
        if link == "identity":
            ending = [language.result.format(value=total)]
        else:
            self.needs_math, z = True, self.identifiers.fresh("z")
            value = language.logistic.format(z=z) if link == "logit" else self._call("exp", z)
            ending = [
                language.assignment.format(name=z, value=total),
                language.result.format(value=value),
            ]
        body = [f"{language.comment} {text}" for text in self.comments] + self.statements + ending
        return language.function(self.name, list(self.arguments.values()), body, self.needs_math)

    def _code(self, expression: Expression) -> str:
        expression = expression.unbracketed()
        operator, constant = expression.operator, exact_constant(expression)
        if operator == "column":
            return self.arguments[expression.text]
        if operator == "pi" or constant is not None:
            return repr(float(pi if constant is None else constant))
        if operator == "^" or operator not in (*BINARY_SIGNS, "negate"):
            return self._call(operator, *map(self._code, expression.operands))
        operands = [self._operand(operand) for operand in expression.operands]
        if operator == "negate":
            return f"-{operands[0]}"
        code = f" {operator} ".join(operands)
        return self.language.truth.format(test=code) if operator in COMPARISON_SIGNS else code

    def _operand(self, expression: Expression) -> str:
        code = self._code(expression)
        is_compound = expression.unbracketed().operator in BINARY_SIGNS or code.startswith("-")
        return f"({code})" if is_compound else code

    def _call(self, function: str, *operands: str) -> str:
        self.needs_math = True
        function = {"^": "pow", "abs": self.language.absolute}.get(function, function)
        return f"{self.language.math_prefix}{function}({', '.join(operands)})"

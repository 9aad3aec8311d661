"""Arithmetic and conditions on named columns, such as log(x + 1), as a tree."""

import re
from fractions import Fraction
from typing import NamedTuple

COMPARISON_SIGNS = ("<", "<=", ">", ">=", "==", "!=")
LOGICAL_SIGNS = ("&", "|", "!")
CONDITION_SIGNS = COMPARISON_SIGNS + LOGICAL_SIGNS
BINARY_SIGNS = ("+", "-", "*", "/", "^", "&", "|") + COMPARISON_SIGNS
# A name that needs no backticks: a letter or a dot, then anything but spaces and ASCII signs.
PLAIN_NAME_PATTERN = r"(?:[^\W\d_]|\.(?!\d))[^\s\x00-\x2d/:-@\[-^`{-\x7f]*"


class Expression(NamedTuple):
    """An operator and its operands.

    Operator                 Operands
    "column"                 none; text is its name
    "number"                 none; text is its exact decimal value, without a sign
    "text"                   none; text is what stands between the quotes
    "pi", "TRUE", "FALSE"    none
    one of BINARY_SIGNS      two
    "negate", "!"            one
    "()", "I"                one, whose value is unchanged. As in R, a label keeps its brackets
    "log", "sqrt", ...       one
    "factor"                 a column, and perhaps the baseline, as a "number" or a "text"
    "poly"                   the variable and the degree. It labels a term, and is not evaluated

    >>> total = Expression("+", (Expression("column", text="x"), Expression("number", text="1")))
    >>> Expression("log", (total,)).label
    'log(x + 1)'
    """

    operator: str
    operands: tuple[Expression, ...] = ()
    text: str = ""

    @property
    def label(self) -> str:
        """The expression as text, written as R prints it."""
        if self.operator == "column":
            return self.text if re.fullmatch(PLAIN_NAME_PATTERN, self.text) else f"`{self.text}`"
        if self.operator == "number":
            return self.text
        if self.operator == "text":
            return '"' + self.text.replace("\\", "\\\\").replace('"', '\\"') + '"'
        if not self.operands:
            return self.operator
        labels = [operand.label for operand in self.operands]
        if self.operator in ("/", "^"):
            return self.operator.join(labels)
        if self.operator in BINARY_SIGNS:
            return f" {self.operator} ".join(labels)
        if self.operator == "negate":
            return f"-{labels[0]}"
        if self.operator == "!":
            return f"!{labels[0]}"
        if self.operator == "()":
            return f"({labels[0]})"
        if self.operator == "factor" and len(labels) == 2:
            ref = self.operands[1]  # Not escaped, since saved models use this label as a key.
            baseline = f'"{ref.text}"' if ref.operator == "text" else ref.text
            return f"factor({labels[0]}, ref = {baseline})"
        return f"{self.operator}({', '.join(labels)})"

    def column_names(self) -> list[str]:
        """The columns that the expression uses, from left to right, once each."""
        if self.operator == "column":
            return [self.text]
        names = (name for operand in self.operands for name in operand.column_names())
        return list(dict.fromkeys(names))

    def unbracketed(self) -> Expression:
        """The expression without any outer brackets or I()."""
        if self.operator in ("()", "I"):
            return self.operands[0].unbracketed()
        return self


def exact_number(value: float | Fraction) -> Expression:
    """An Expression for a positive number, written as (top/bottom) so that no digit is lost."""
    top, bottom = value.as_integer_ratio()
    parts = Expression("number", text=str(top)), Expression("number", text=str(bottom))
    return Expression("()", (Expression("/", parts),))

"""How Python, C and JavaScript spell a small function, and which names are safe in all three."""

from __future__ import annotations

import keyword
import re
from dataclasses import dataclass
from textwrap import indent
from typing import Any

_C_WORDS = """alignas alignof asm auto bool case char const constexpr default do double enum extern
false float goto inline int linux long main nullptr register restrict short signed sizeof static
static_assert struct switch thread_local true typedef typeof union unix unsigned void volatile"""
_JAVASCRIPT_WORDS = """arguments catch debugger delete eval export extends function implements
instanceof interface let new null package private protected public super this throw undefined var"""
_MATH_WORDS = """Math math abs cos exp fabs log log10 log1p log2 pow sin sqrt math_errhandling
INFINITY Infinity MAXFLOAT NAN NULL NaN"""
_RESERVED_WORDS = {*keyword.kwlist, *f"{_C_WORDS} {_JAVASCRIPT_WORDS} {_MATH_WORDS}".split()}


@dataclass(frozen=True)
class Language:
    """Each field is a pattern for str.format, or a plain word."""

    opening: str
    closing: str
    argument: str
    no_arguments: str
    comment: str
    assignment: str
    result: str
    truth: str
    logistic: str
    math_import: str
    math_prefix: str
    absolute: str
    brackets_long_lines: bool

    def long_sum(self, lines: list[str]) -> str:
        if self.brackets_long_lines and len(lines) > 1:
            return "(\n" + indent("\n".join(lines), "    ") + "\n)"
        return "\n    ".join(lines)

    def function(self, name: str, arguments: list[str], body: list[str], needs_math: bool) -> str:
        listed = ", ".join(self.argument.format(name=each) for each in arguments)
        opening = self.opening.format(name=name, arguments=listed or self.no_arguments)
        text = f"{opening}\n{indent(chr(10).join(body), '    ')}\n{self.closing}"
        return self.math_import + text if needs_math else text


LANGUAGES = {
    "python": Language(
        opening="def {name}({arguments}):",
        closing="",
        argument="{name}",
        no_arguments="",
        comment="#",
        assignment="{name} = {value}",
        result="return {value}",
        truth="float({test})",
        logistic="1 / (1 + math.exp(-{z})) if {z} > -700 else math.exp({z})",
        math_import="import math\n\n\n",
        math_prefix="math.",
        absolute="fabs",
        brackets_long_lines=True,
    ),
    "c": Language(
        opening="double {name}({arguments})\n{{",
        closing="}\n",
        argument="double {name}",
        no_arguments="void",
        comment="//",
        assignment="const double {name} = {value};",
        result="return {value};",
        truth="({test} ? 1.0 : 0.0)",
        logistic="1 / (1 + exp(-{z}))",
        math_import="#include <math.h>\n\n",
        math_prefix="",
        absolute="fabs",
        brackets_long_lines=False,
    ),
    "javascript": Language(
        opening="function {name}({arguments}) {{",
        closing="}\n",
        argument="{name}",
        no_arguments="",
        comment="//",
        assignment="const {name} = {value};",
        result="return {value};",
        truth="({test} ? 1 : 0)",
        logistic="1 / (1 + Math.exp(-{z}))",
        math_import="",
        math_prefix="Math.",
        absolute="abs",
        brackets_long_lines=False,
    ),
}


def is_identifier(name: Any) -> bool:
    if not isinstance(name, str) or name in _RESERVED_WORDS:
        return False
    is_c_macro = re.fullmatch(r"(M|FP|HUGE|MATH|SNAN)_?[A-Z0-9_]*[A-Z0-9]", name) and "_" in name
    return bool(re.fullmatch("[A-Za-z][A-Za-z0-9_]*", name)) and not is_c_macro


class Identifiers:
    """Hands out safe names, each as near as can be to what the user called the thing."""

    def __init__(self, *taken: str) -> None:
        self.taken = set(taken)

    def fresh(self, text: str) -> str:
        stem = "_".join(re.findall("[A-Za-z0-9]+", text))[:40].rstrip("_")
        if not is_identifier(stem):
            stem = f"x_{stem}".rstrip("_")
        name, count = stem, 1
        while name in self.taken:
            count += 1
            name = f"{stem}_{count}"
        self.taken.add(name)
        return name


def comment_text(name: str) -> str:
    """Quoted and on one line, so that it cannot end the comment, or a script element around it."""
    return repr(name).replace("<", "\\x3c")

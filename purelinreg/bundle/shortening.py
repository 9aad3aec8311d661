"""Short names for a MicroPython file, since a board must hold all of its text to compile it."""

from __future__ import annotations

import ast
import builtins
import keyword
from collections import Counter
from itertools import product
from string import ascii_letters

from .. import HOMES
from .selection import USERS_METHODS


def with_short_names(source: str) -> str:
    """Variables and private functions are renamed. Attributes, and all that users see, are not."""
    tree = ast.parse(source)
    nodes, fixed = list(ast.walk(tree)), _names_that_must_stay(tree)
    uses = Counter(node.id for node in nodes if isinstance(node, ast.Name))
    uses.update(node.arg for node in nodes if isinstance(node, ast.arg))
    pairs = map("".join, product(ascii_letters, repeat=2))
    short = (name for name in [*ascii_letters, *pairs] if name not in fixed)
    new_name = {name: next(short) for name, _ in uses.most_common() if name not in fixed}
    for node in nodes:
        if isinstance(node, ast.Name):
            node.id = new_name.get(node.id, node.id)
        elif isinstance(node, ast.arg):
            node.arg = new_name.get(node.arg, node.arg)
        elif isinstance(node, (ast.FunctionDef, ast.ClassDef, ast.ExceptHandler)) and node.name:
            node.name = new_name.get(node.name, node.name)
    return ast.unparse(tree)


def _names_that_must_stay(tree: ast.Module) -> set[str]:
    fixed = {*dir(builtins), *keyword.kwlist, *HOMES, "self"}
    for node in ast.walk(tree):
        if isinstance(node, ast.alias):
            fixed.add(node.name)
        elif isinstance(node, ast.keyword) and node.arg:
            fixed.add(node.arg)
        elif isinstance(node, ast.ClassDef):
            if node.bases:  # An exception, or a model, whose name is shown.
                fixed.add(node.name)
            for part in node.body:
                if isinstance(part, ast.Assign):
                    fixed.update(each.id for each in ast.walk(part) if isinstance(each, ast.Name))
                elif isinstance(part, ast.FunctionDef):
                    fixed.add(part.name)
                    if part.name in USERS_METHODS or part.name == "__init__":
                        fixed.update(_argument_names(part))
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and node.name in fixed:  # Such as from_dict.
            fixed.update(_argument_names(node))
    return fixed


def _argument_names(function: ast.FunctionDef) -> list[str]:
    return [node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)]

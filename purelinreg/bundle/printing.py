"""The selected definitions as text: as they were written, or from their trees."""

from __future__ import annotations

import ast
import re
from copy import copy
from textwrap import dedent, fill

from .modules import Module, defined_name
from .selection import OPTIONAL_LIST, Selection, public_names


def standard_imports(selection: Selection, postponed_annotations: bool) -> str:
    lines = ["from __future__ import annotations", ""] if postponed_annotations else []
    imported = sorted(selection.standard.items())
    lines += [f"import {name}" for name, origin in imported if origin is None]
    for home in sorted({origin for _, origin in imported if origin}):
        names = [name for name, origin in imported if origin == home]
        lines.append(f"from {home} import {', '.join(names)}")
    return "\n".join(lines)


def written_text(module: Module, selection: Selection) -> str:
    """With its comments, docstrings and annotations."""
    parts = [
        _from_tree(statement, selection, docstrings=False)
        if defined_name(statement) == OPTIONAL_LIST
        else _as_written(statement, module, selection)
        for statement in module.statements
        if statement in selection.kept
    ]
    heading = _as_comment(ast.get_docstring(ast.parse(module.source)) or "")
    return "\n\n\n".join([heading, *parts]) if parts else ""


def bare_text(module: Module, selection: Selection, documented: list[str]) -> str:
    """Only the code, and the docstrings of the names listed."""
    kept = [statement for statement in module.statements if statement in selection.kept]
    parts = [_from_tree(each, selection, defined_name(each) in documented) for each in kept]
    return "\n\n".join(parts)


def with_tabs(text: str) -> str:
    return re.sub("^(    )+", lambda indent: "\t" * (len(indent[0]) // 4), text, flags=re.MULTILINE)


def namespace_text(module: Module) -> str:
    """A class that stands in for a module."""
    lines = [f"    {name} = staticmethod({name})" for name in public_names(module)]
    return "\n".join([f"class {module.name}:", *lines])


def _as_comment(text: str) -> str:
    paragraphs = [
        fill(each, 100, initial_indent="# ", subsequent_indent="# ") for each in text.split("\n\n")
    ]
    return "\n".join(paragraphs)


def _as_written(statement: ast.stmt, module: Module, selection: Selection) -> str:
    """Cut by lines, so that the comments stay."""
    lines, first = module.source.splitlines(), _first_line(statement)
    while lines[first - 2].startswith("#"):
        first -= 1
    unwanted: set[int] = set()
    for node in ast.walk(ast.parse(module.source)):
        if isinstance(node, ast.ImportFrom) and node.level:
            unwanted.update(_line_numbers(node))
    if isinstance(statement, ast.ClassDef):
        for part in statement.body:
            if part not in selection.kept:
                unwanted.update([_first_line(part) - 1, *_line_numbers(part)])
    numbers = range(first, _line_numbers(statement).stop)
    return dedent("\n".join(lines[number - 1] for number in numbers if number not in unwanted))


def _first_line(node: ast.stmt) -> int:
    return min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])


def _line_numbers(node: ast.stmt) -> range:
    return range(_first_line(node), (node.end_lineno or 0) + 1)


def _from_tree(statement: ast.stmt, selection: Selection, docstrings: bool) -> str:
    statement = copy(statement)
    if isinstance(statement, ast.ClassDef):
        statement.body = [part for part in statement.body if part in selection.kept] or [ast.Pass()]
    elif isinstance(statement, ast.Assign) and defined_name(statement) == OPTIONAL_LIST:
        entries = [ast.unparse(entry) for entry in ast.iter_child_nodes(statement.value)]
        return (
            f"{OPTIONAL_LIST} = [{', '.join(name for name in entries if name in selection.names)}]"
        )
    tree = ast.parse(ast.unparse(statement))  # A copy of its own, since modules are shared.
    for node in [] if docstrings else ast.walk(tree):
        if isinstance(node, (ast.ClassDef, ast.FunctionDef)) and ast.get_docstring(node):
            node.body = node.body[1:] or [ast.Pass()]
    return ast.unparse(tree)

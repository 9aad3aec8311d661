"""Writes chosen public names, and the top-level definitions that they need, as one file.

Definitions are cut from the source as text, so they keep their layout, types and docstrings. The
file runs on Python 3.12, so the few newer spellings in the source are written the older way.
"""

import argparse
import ast
import pkgutil
import re
import sys
import tokenize
from collections.abc import Iterator, Sequence
from functools import cache
from graphlib import TopologicalSorter
from io import StringIO
from pathlib import Path
from textwrap import dedent, fill, indent

from . import __all__ as PUBLIC_NAMES, __version__
from .data.cells import shown
lazy from .saving.loading import SAVED_MODELS

USUAL_NAMES = ["matrix", "LinearRegression", "baseLinearRegression", "PolynomialRegression"]
USUAL_NAMES += ["ExponentialRegression", "PowerRegression", "StreamingRegression", "from_dict"]
PUBLIC_MODULES = ("matrix", "metrics")
LESSON = ("matrix", "textbook", "sums")


def bundle(names: Sequence[str] = (), comments: bool = False) -> str:
    """The bundle's source. Comments stay if asked for, or if it holds only LESSON modules."""
    names = list(dict.fromkeys(names or USUAL_NAMES))
    for name in names:
        if name not in PUBLIC_NAMES:
            known = ", ".join(PUBLIC_NAMES)
            raise ValueError(f"{shown(name)} is not a public name: use some of {known}")
    selection = Selection(names)
    title = f"{', '.join(names)} from purelinreg {__version__}, made by its bundle command."
    public = sorted({*names, *selection.defined.intersection(PUBLIC_NAMES)})
    parts = [
        f'"""{fill(title, 94)}"""',
        "from __future__ import annotations",
        "\n".join(sorted(selection.imports, key=lambda line: (line.startswith("from"), line))),
        fill(f"__all__ = {public}", 100, subsequent_indent="    "),
        *map(selection.text_of, selection.modules_in_order()),
    ]
    text = "\n\n".join(filter(None, parts)) + "\n"
    text = re.sub(r"(?m)^( *except )(\w+(, \w+)+):", r"\1(\2):", text)  # Brackets, for 3.12.
    return text if comments or set(selection.wanted) <= set(LESSON) else without_comments(text)


def without_comments(text: str) -> str:
    """The source with its comments removed, except those that instruct a type checker."""
    lines = StringIO(text).readlines()
    for token in tokenize.generate_tokens(StringIO(text).readline):
        if token.type == tokenize.COMMENT and not token.string.startswith("# type:"):
            row, column = token.start
            code = lines[row - 1][:column].rstrip()
            lines[row - 1] = code + "\n" if code else ""
    return re.sub(r"\n{4,}", "\n\n\n", "".join(lines))


class Selection:
    """The definitions of some public names, and all that those depend on, directly or not."""

    def __init__(self, names: list[str]) -> None:
        self.names = names
        self.wanted: dict[str, set[str]] = {}  # The names to look for in each module.
        self.defined: set[str] = set()
        self.imports: set[str] = set()  # Lines that import from the standard library.
        for name in names:
            if name in PUBLIC_MODULES:
                self.imports.add("from types import SimpleNamespace")
                for member in read_module(name).public_names():
                    self.keep(name, member)
            else:
                self.keep(read_module("__init__").homes[name], name)
        if "matrix" in self.wanted:
            self.imports.update(MATRIX_STUB.standard.values())

    def keep(self, home: str, name: str) -> None:
        module, wanted = read_module(home), self.wanted.setdefault(home, set())
        if name in wanted:
            return
        wanted.add(name)
        if name in module.standard:
            self.imports.add(module.standard[name])
        if name in module.homes:
            self.keep(module.homes[name], name)
        for definition in module.definitions:
            if name in definition.names:
                self.defined.add(name)
                if name == "SAVED_MODELS":  # Its definition names every model, needed or not.
                    continue
                for other_module, mentioned in mentioned_names(definition.statement):
                    self.keep(other_module or home, mentioned)

    def modules_in_order(self) -> list[SourceFile]:
        """The modules that are needed, each after those that it imports."""
        needs = {name: read_module(name).homes.values() for name in sorted(self.wanted)}
        order = dict.fromkeys([*LESSON, *TopologicalSorter(needs).static_order()])
        return [read_module(name) for name in order if name in self.wanted]

    def text_of(self, module: SourceFile) -> str:
        text = ""
        for definition in module.definitions:
            if definition.names & self.wanted[module.name]:
                is_list = "SAVED_MODELS" in definition.names
                text += self.saved_models() if is_list else definition.text
        if module.name == "matrix":  # Type checkers take its types from its stub file.
            stub = "".join(definition.text for definition in MATRIX_STUB.definitions)
            branches = [indent(code.strip("\n"), "    ") for code in (stub, text)]
            text = "if TYPE_CHECKING:\n{}\n\nelse:\n{}\n".format(*branches)
        if module.name in self.names:  # A namespace stands in for the module.
            members = "".join(f"    {name}={name},\n" for name in module.public_names())
            text += f"\n\n{module.name} = SimpleNamespace(\n{members})"
        return f"\n{module.heading}\n\n{text.strip('\n')}" if text else ""

    def saved_models(self) -> str:
        models = [model.__name__ for model in SAVED_MODELS if model.__name__ in self.defined]
        return f"\nSAVED_MODELS: list[type[Model]] = [{', '.join(models)}]\n"


class Definition:
    """A top-level statement. Its text includes the comments and blank lines before it."""

    def __init__(self, statement: ast.stmt, text: str) -> None:
        self.statement, self.names = statement, set(defined_names(statement))
        self.text = text
        for module, name in mentioned_names(statement):
            if module:  # In a bundle, matrix.dot is just dot.
                self.text = re.sub(rf"\b{module}\.{name}\b", name, self.text)


def defined_names(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.Name(name, ast.Store()):
            yield name
        case ast.comprehension():  # Its variables are local to it.
            pass
        case _:
            for child in ast.iter_child_nodes(node):
                yield from defined_names(child)


def mentioned_names(statement: ast.AST) -> Iterator[tuple[str, str]]:
    """Each name that a statement uses: ("matrix", "dot") for matrix.dot, or ("", "dot") for dot."""
    for node in ast.walk(statement):
        match node:
            case ast.Attribute(ast.Name(module), name) if module in PUBLIC_MODULES:
                yield module, name
            case ast.Name(name) if name not in PUBLIC_MODULES:
                yield "", name
        match getattr(node, "annotation", None) or getattr(node, "returns", None):
            case ast.Constant(str(quoted)):  # matrix.py and sums.py quote some annotations.
                yield from mentioned_names(ast.parse(quoted))


class SourceFile:
    """One module's definitions, and where its other names come from.

    standard holds the import line for each name from the standard library, and homes holds the
    module of each name from this package.
    """

    def __init__(self, name: str, suffix: str = ".py") -> None:
        self.name = name
        self.definitions: list[Definition] = []
        self.standard = {"TYPE_CHECKING": "from typing import TYPE_CHECKING"}
        self.homes: dict[str, str] = {}
        source = pkgutil.get_data(__package__, name.replace(".", "/") + suffix) or b""
        self.lines = source.decode().replace("\r\n", "\n").splitlines(keepends=True)
        tree = ast.parse(source)
        self.heading = re.sub("(?m) $", "", indent(ast.get_docstring(tree) or "", "# ", bool))
        self.read(tree.body[1:], tree.body[0].end_lineno or 0)

    def read(self, statements: list[ast.stmt], start: int) -> None:
        """Record these statements' imports and definitions. start lines come before the first."""
        for statement in statements:
            match statement:
                case ast.Import() | ast.ImportFrom():
                    self.read_import(statement)
                case ast.Try([ast.ImportFrom() as first, *_]):  # The fallback is for MicroPython.
                    self.read_import(first)
                case ast.If(ast.Name("TYPE_CHECKING"), body):
                    self.read(body, statement.lineno)
                case ast.Assign([ast.Name(name)], ast.Attribute(ast.Name("matrix"), member)):
                    assert name == member, "in a bundle, matrix.name is the same as name"
                    self.homes[name] = "matrix"
                case ast.Assign([ast.Name("TYPE_CHECKING")]) | ast.If():
                    pass  # sums.py finds matrix.py with an if, and a bundle needs neither.
                case _:
                    text = dedent("".join(self.lines[start : statement.end_lineno]))
                    self.definitions.append(Definition(statement, text))
            start = statement.end_lineno or 0

    def read_import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            name = alias.asname or alias.name
            if isinstance(node, ast.Import):
                self.standard[name] = f"import {ast.unparse(alias)}"
            elif not node.level:
                self.standard[name] = f"from {node.module} import {ast.unparse(alias)}"
            elif node.module:
                self.homes[name] = ".".join([*self.name.split(".")[: -node.level], node.module])

    def public_names(self) -> list[str]:
        """The names in the module's __all__, or else its public functions and classes."""
        names = []
        for definition in self.definitions:
            match definition.statement:
                case ast.Assign([ast.Name("__all__")], listed):
                    return list(ast.literal_eval(listed))
                case ast.FunctionDef(name=name) | ast.ClassDef(name=name) if name[0] != "_":
                    names.append(name)
        return list(dict.fromkeys(names))


MATRIX_STUB = SourceFile("matrix", ".pyi")


@cache
def read_module(name: str) -> SourceFile:
    return SourceFile(name)


def bundle_command() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m purelinreg.bundle",
        description="Print public names as one file, with only what they need.",
    )
    usual = "by default matrix, LinearRegression, the curves, streams and from_dict"
    parser.add_argument("names", nargs="*", metavar="NAME", help=usual)
    parser.add_argument("-o", "--output", metavar="FILE", help="write to this file, in UTF-8")
    parser.add_argument("--all", action="store_true", help="take every public name")
    parser.add_argument("--comments", action="store_true", help="keep the comments")
    options = parser.parse_intermixed_args()
    try:
        names = [*options.names, *PUBLIC_NAMES] if options.all else options.names
        text = bundle(names, options.comments).encode()
        if options.output is None:
            sys.stdout.buffer.write(text)
        else:
            Path(options.output).write_bytes(text)
    except (ValueError, OSError) as error:
        parser.exit(1, f"purelinreg.bundle: {error}\n")


if __name__ == "__main__":
    bundle_command()

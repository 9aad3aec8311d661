"""Some public names, with the top-level definitions that they need, as one file.

Definitions are cut from the source as text, so they keep their layout and can keep their comments.
"""

from __future__ import annotations

import argparse
import ast
import pkgutil
import re
import sys
import tokenize
from collections.abc import Iterator, Sequence
from functools import cache
from graphlib import TopologicalSorter
from importlib.util import find_spec
from io import BytesIO
from itertools import accumulate
from pathlib import Path
from textwrap import fill, indent
from typing import Literal

from . import HOMES, __version__
from .fitting.cells import shown

USUAL_NAMES = ["matrix", "LinearRegression", "baseLinearRegression", "PolynomialRegression"]
USUAL_NAMES += ["ExponentialRegression", "PowerRegression", "StreamingRegression", "from_dict"]
ON_MICROPYTHON = [*USUAL_NAMES, "Sums", "Fit", "metrics", "NotFittedError", "SingularMatrixError"]
LESSON = ("matrix", "textbook", "sums")

Style = Literal["as written", "bare", "micropython"]


def bundle(names: Sequence[str] = (), micropython: bool = False, comments: bool = False) -> str:
    """The lesson alone keeps its comments. With comments, so does anything else."""
    names = list(dict.fromkeys(names or USUAL_NAMES))
    for name in names:
        if name not in HOMES:
            raise ValueError(f"{shown(name)} is not a public name: use some of {', '.join(HOMES)}")
        if micropython and name not in ON_MICROPYTHON:
            raise ValueError(
                f"{name} cannot run on MicroPython: use some of {', '.join(ON_MICROPYTHON)}, or "
                "fit on a computer and ship the answer with to_source"
            )
    style: Style = "bare"
    if micropython:
        style = "micropython"
    elif comments or all(HOMES[name] in LESSON for name in names):
        style = "as written"

    selection = Selection(names, style)
    title = f"{', '.join(names)} from purelinreg {__version__}, made by its bundle command."
    public = sorted({*names, *selection.names.intersection(HOMES)})
    parts = [
        f'"""{fill(title, 94)}"""',
        "" if micropython else "from __future__ import annotations",
        "\n".join(sorted(selection.imports, key=lambda line: (line.startswith("from"), line))),
        fill(f"__all__ = {public}", 100, subsequent_indent="    "),
        *map(selection.text_of, selection.modules_in_order()),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


class Selection:
    """The definitions that some names mention, those that they mention, and so on."""

    def __init__(self, names: list[str], style: Style) -> None:
        self.style = style
        self.kept: dict[str, set[str]] = {}  # The names wanted from each module.
        self.names: set[str] = set()
        self.imports: set[str] = set()
        self.attributes: dict[str, set[str]] = {}  # Those wanted as, for example, matrix.dot.
        for name in names:
            if name == HOMES[name]:
                for attribute in read_module(name, style).public_names():
                    self.keep_attribute(name, attribute)
            else:
                self.keep(HOMES[name], name)

    def keep(self, home: str, name: str) -> None:
        module, kept = read_module(home, self.style), self.kept.setdefault(home, set())
        if name in kept:
            return
        kept.add(name)
        if name in module.standard:
            self.imports.add(module.standard[name])
        if name in module.homes:
            self.keep(module.homes[name], name)
        for definition in module.definitions:
            if name in definition.names:
                self.names.add(name)
                if name != "SAVED_MODELS":  # Or from_dict would bring every model with it.
                    self.keep_mentioned(module, definition)

    def keep_mentioned(self, module: SourceFile, definition: Definition) -> None:
        for node in ast.walk(ast.parse(definition.text)):
            if isinstance(node, ast.Name):
                self.keep(module.name, node.id)
            elif isinstance(node, ast.Attribute) and ast.unparse(node.value) in module.modules:
                self.keep_attribute(module.modules[ast.unparse(node.value)], node.attr)

    def keep_attribute(self, home: str, name: str) -> None:
        self.attributes.setdefault(home, set()).add(name)
        self.keep(home, name)

    def modules_in_order(self) -> list[SourceFile]:
        """Each after those that it imports."""
        needs = {name: read_module(name, self.style).needs for name in sorted(self.kept)}
        order = TopologicalSorter(needs).static_order()
        return [read_module(name, self.style) for name in order if name in self.kept]

    def text_of(self, module: SourceFile) -> str:
        text = ""
        for definition in module.definitions:
            if definition.names & self.kept[module.name]:
                is_models = "SAVED_MODELS" in definition.names
                text += self.saved_models() if is_models else definition.text
        if module.name in self.attributes:  # A class stands in for the module.
            text += f"\n\nclass {module.name.split('.')[-1]}:\n"
            for name in sorted(self.attributes[module.name]):
                text += f"    {name} = staticmethod({name})\n"
        return "\n" + module.heading + text.strip("\n") if text else ""

    def saved_models(self) -> str:
        from .loading import SAVED_MODELS

        models = [model.__name__ for model in SAVED_MODELS if model.__name__ in self.names]
        return f"\nSAVED_MODELS = [{', '.join(models)}]\n"


class Definition:
    """A top-level statement, with the comments and blank lines before it."""

    def __init__(self, statement: ast.stmt, text: str) -> None:
        self.names, self.text = set(defined_names(statement)), text


def defined_names(node: ast.AST) -> Iterator[str]:
    if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        yield node.name
    elif isinstance(node, ast.alias):
        yield node.asname or node.name
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif not isinstance(node, ast.comprehension):  # Its variables are its own.
        for child in ast.iter_child_nodes(node):
            yield from defined_names(child)


class SourceFile:
    """One module's definitions, and where its other names come from.

    standard holds the import line of each name from the standard library. homes holds the module of
    each name from the package, and modules that of each name which is itself one of our modules.
    needs lists the modules that must run before this one.
    """

    def __init__(self, name: str, style: Style) -> None:
        self.name = name
        self.definitions: list[Definition] = []
        self.standard: dict[str, str] = {}
        self.homes: dict[str, str] = {}
        self.modules: dict[str, str] = {}
        source = pkgutil.get_data(__package__, name.replace(".", "/") + ".py") or b""
        text = Excerpts(source.replace(b"\r\n", b"\n"), style)
        self.tree = text.tree
        docstring = f"{ast.get_docstring(self.tree)}\n"
        heading = indent(docstring, "# ", lambda line: True).replace("# \n", "#\n") + "\n"
        self.heading = heading if style == "as written" else ""

        for before, statement in zip(self.tree.body, self.tree.body[1:]):
            if isinstance(statement, ast.Try) and is_our_import(statement.body[0]):
                self.note_import(statement.body[0])  # The rest is for a copy outside the package.
            elif isinstance(statement, (ast.Import, ast.ImportFrom)):
                self.note_import(statement)
            elif not is_for_type_checkers(statement):
                self.definitions.append(Definition(statement, text.since(before, statement)))
        self.needs = [*self.homes.values(), *self.modules.values()]

        # Functions import the accelerators and the equations, which MicroPython never calls.
        for statement in self.tree.body if style != "micropython" else []:
            if isinstance(statement, (ast.FunctionDef, ast.ClassDef)):
                for node in filter(is_our_import, ast.walk(statement)):
                    self.note_import(node)

    def note_import(self, node: ast.AST) -> None:
        assert isinstance(node, (ast.Import, ast.ImportFrom))
        for alias in node.names:
            if isinstance(node, ast.Import):
                self.standard[alias.asname or alias.name] = f"import {ast.unparse(alias)}"
            elif node.module == "__future__":
                pass  # The bundle has that line first, if at all.
            elif not node.level:
                line = f"from {node.module} import {ast.unparse(alias)}"
                self.standard[alias.asname or alias.name] = line
            else:
                path = self.name.split(".")[: -node.level] + ([node.module] if node.module else [])
                if is_folder(path):
                    self.modules[alias.name] = ".".join([*path, alias.name])
                else:
                    self.homes[alias.name] = ".".join(path)

    def public_names(self) -> list[str]:
        """Those in its __all__ if it has one, and else those with no underscore before them."""
        for statement in self.tree.body:
            if isinstance(statement, ast.Assign) and "__all__" in defined_names(statement):
                return list(ast.literal_eval(statement.value))
        names = [name for definition in self.definitions for name in definition.names]
        return [name for name in names if not name.startswith("_") and name != "TYPE_CHECKING"]


@cache
def read_module(name: str, style: Style) -> SourceFile:
    return SourceFile(name, style)


def is_folder(path: list[str]) -> bool:
    spec = find_spec("." + ".".join(path), __package__)
    return bool(spec and spec.submodule_search_locations)


def is_our_import(node: ast.AST) -> bool:
    return isinstance(node, ast.ImportFrom) and node.level > 0


def is_for_type_checkers(node: ast.AST) -> bool:
    return isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"


class Excerpts:
    """A module's text. What a style leaves out is overwritten with zeros, so that nothing moves."""

    def __init__(self, source: bytes, style: Style) -> None:
        self.source, self.text, self.tree = source, bytearray(source), ast.parse(source)
        self.line_starts = [0, 0, *accumulate(map(len, source.splitlines(keepends=True)))]
        for statement in self.tree.body:
            is_public = getattr(statement, "name", "") in HOMES
            for node in ast.walk(statement):
                if is_our_import(node) or is_for_type_checkers(node):
                    self.erase(*self.span(node))
                if style != "as written":
                    self.erase_annotation(node, style)
                if style == "micropython" or (style == "bare" and not is_public):
                    self.erase_docstring(node)
        if style != "as written":
            self.erase_comments()

    def since(self, before: ast.stmt, statement: ast.stmt) -> str:
        """The lines after one statement, to the end of the next."""
        start, stop = [self.line_starts[(each.end_lineno or 0) + 1] for each in (before, statement)]
        text = re.sub(r"(?m)^ *\0[ \0]*\n+", "", self.text[start:stop].decode())
        return re.sub(r" *\0+", "", text)

    def span(self, node: ast.AST) -> tuple[int, int]:
        assert isinstance(node, (ast.stmt, ast.expr))
        start = self.line_starts[node.lineno] + node.col_offset
        return start, self.line_starts[node.end_lineno or 0] + (node.end_col_offset or 0)

    def erase(self, start: int, stop: int) -> None:
        self.text[start:stop] = bytes(stop - start)

    def erase_annotation(self, node: ast.AST, style: Style) -> None:
        if isinstance(node, ast.FunctionDef) and node.returns:
            self.erase_from(b"->", node.returns)
        elif isinstance(node, ast.arg) and node.annotation:
            self.erase_from(b":", node.annotation)
        elif isinstance(node, ast.AnnAssign) and style == "micropython":
            # Other styles keep these, since dataclasses and named tuples are made from them.
            if node.value:
                self.erase_from(b":", node.annotation)
            else:
                self.erase(*self.span(node))

    def erase_from(self, sign: bytes, annotation: ast.expr) -> None:
        start, stop = self.span(annotation)
        self.erase(self.source.rindex(sign, 0, start), stop)

    def erase_docstring(self, node: ast.AST) -> None:
        if isinstance(node, (ast.FunctionDef, ast.ClassDef)) and ast.get_docstring(node):
            start, stop = self.span(node.body[0])
            self.erase(start, stop)
            if len(node.body) == 1:
                self.text[start : start + 4] = b"pass"

    def erase_comments(self) -> None:
        for token in tokenize.tokenize(BytesIO(self.source).readline):
            if token.type == tokenize.COMMENT:
                stop = self.line_starts[token.start[0] + 1] - 1
                self.erase(stop - len(token.string.encode()), stop)


def bundle_command() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m purelinreg.bundle",
        description="Print public names as one file, with only what they need.",
    )
    usual = "by default matrix, LinearRegression, the curves, streams and from_dict"
    parser.add_argument("names", nargs="*", metavar="NAME", help=usual)
    parser.add_argument("-o", "--output", metavar="FILE", help="write to this file, in UTF-8")
    parser.add_argument("--micropython", action="store_true", help="small, and always exact")
    parser.add_argument("--comments", action="store_true", help="keep comments and docstrings")
    options = parser.parse_intermixed_args()
    try:
        text = bundle(options.names, options.micropython, options.comments).encode()
        if options.output is None:
            sys.stdout.buffer.write(text)
        else:
            Path(options.output).write_bytes(text)
    except (ValueError, OSError) as error:
        parser.exit(1, f"purelinreg.bundle: {error}\n")


if __name__ == "__main__":
    bundle_command()

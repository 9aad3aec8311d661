"""Print the core, the curves and streaming as one file: python -m purelinreg.bundle > linreg.py"""

from __future__ import annotations

import argparse
import ast
import pkgutil
import sys
from typing import Any

from . import __version__

# In an order in which each needs only those before it.
MODULES = ["matrix", "arithmetic/compat", "arithmetic/rational", "data/cells", "data/inputs"]
MODULES += ["data/columns", "sums/sums", "sums/floats", "sums/exact", "base/fit", "digits/bound"]
MODULES += ["digits/dependence", "digits/precise", "base/scores", "base/saved_format"]
MODULES += ["base/model", "regression"]
MODULES += ["models/curves", "models/streaming", "saving"]

_HEAD = f'''"""purelinreg {__version__} in one file, made by python -m purelinreg.bundle."""

from __future__ import annotations

TYPE_CHECKING = False
'''
_TAIL = """

def _public(name: str) -> object:
    return globals().get(name)
"""
_NOT_IN_MICROPYTHON = ("from __future__ import annotations", "from operator import mul")


def bundle(micropython: bool = False) -> str:
    parts = [_HEAD]
    for name in MODULES:
        source = (pkgutil.get_data(__package__ or "", f"{name}.py") or b"").decode()
        parts.append(f"\n\n# {f' {name}.py ':-^98}\n\n{_without_our_imports(source)}\n")
        if name == "matrix":
            parts.append(_namespace(name, source))
    text = "".join(parts) + _TAIL
    return ast.unparse(_Stripper().visit(ast.parse(text))) + "\n" if micropython else text


def _without_our_imports(source: str) -> str:
    """Cut by lines, so that the comments stay."""
    lines: list[str | None] = list(source.splitlines())
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.stmt) and _is_plumbing(node):
            for line in range(node.lineno - 1, node.end_lineno or 0):
                lines[line] = None
    text = "\n".join(line for line in lines if line is not None).strip()
    while "\n\n\n\n" in text:
        text = text.replace("\n\n\n\n", "\n\n\n")
    return text


def _is_plumbing(node: ast.stmt) -> bool:
    if isinstance(node, ast.ImportFrom):
        return node.level > 0 or node.module == "__future__"
    if isinstance(node, ast.If):
        return ast.unparse(node.test) == "TYPE_CHECKING" and all(map(_is_plumbing, node.body))
    return isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) in (
        "TYPE_CHECKING",
        "__all__",
    )


def _namespace(name: str, source: str) -> str:
    """A class that stands in for the module, so that matrix.solve still reads so."""
    functions = [node.name for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    lines = [f"    {each} = staticmethod({each})\n" for each in functions if each[0] != "_"]
    return f"\n\nclass {name}:\n    SingularMatrixError = SingularMatrixError\n{''.join(lines)}"


class _Stripper(ast.NodeTransformer):
    """Drops docstrings, annotations and the imports that MicroPython lacks and compat supplies."""

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str):
            return ast.Pass()
        if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            return None
        if (
            isinstance(node, ast.ImportFrom)
            and not node.col_offset
            and ast.unparse(node) in _NOT_IN_MICROPYTHON
        ):
            return None
        if isinstance(node, ast.AnnAssign):
            node = ast.Assign([node.target], node.value, lineno=0) if node.value else ast.Pass()
        if isinstance(node, ast.arg):
            node.annotation = None
        if isinstance(node, ast.FunctionDef):
            node.returns = None
        self.generic_visit(node)
        if isinstance(node, (ast.Module, ast.ClassDef, ast.FunctionDef)):
            node.body = [part for part in node.body if not isinstance(part, ast.Pass)] or [
                ast.Pass()
            ]
        return node


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m purelinreg.bundle", description=__doc__)
    parser.add_argument("--micropython", action="store_true", help="no docstrings or annotations")
    sys.stdout.buffer.write(bundle(parser.parse_args().micropython).encode())

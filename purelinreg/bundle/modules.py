"""The package's own source, read as trees: what each module defines, and what it imports."""

from __future__ import annotations

import ast
import pkgutil
from functools import cache
from typing import Any, NamedTuple

PACKAGE = (__package__ or "").rpartition(".")[0]


class Build(NamedTuple):
    """The smallest is LinearRegression alone, which leaves out what it can do without."""

    micropython: bool
    is_smallest: bool

    def switches(self) -> dict[str, bool]:
        """The constants of compat.py that a bundle settles once and for all."""
        shortcuts = not (self.micropython or self.is_smallest)
        return {
            "MICROPYTHON": self.micropython,
            "SMALLEST": self.is_smallest,
            "SHORTCUTS": shortcuts,
        }


class Module:
    """statements is the top level as it would run, less imports, annotations and dead branches.

    ours gives the module of each name imported from the package, and standard that of each from
    the standard library, or None where the name is itself a module.
    """

    def __init__(self, name: str, build: Build) -> None:
        self.name = name
        self.source = (pkgutil.get_data(PACKAGE, name.replace(".", "/") + ".py") or b"").decode()
        self.ours: dict[str, str] = {}
        self.standard: dict[str, str | None] = {}
        self.statements: list[ast.stmt] = []
        for statement in _Simplifier(self, build).visit(ast.parse(self.source)).body:
            if isinstance(statement, ast.ImportFrom):
                self.standard.update({alias.name: statement.module for alias in statement.names})
            elif isinstance(statement, ast.Import):
                self.standard.update({alias.name: None for alias in statement.names})
            elif defined_name(statement):
                self.statements.append(statement)
        if build.micropython and self.standard.get("mul") == "operator":
            self.ours["mul"] = "arithmetic.compat"


@cache
def module_named(name: str, build: Build) -> Module:
    return Module(name, build)


def defined_names(statement: ast.AST) -> list[str]:
    """More than one for an assignment to a tuple."""
    return defined_name(statement).strip("()").split(", ")


def defined_name(statement: ast.AST) -> str:
    if isinstance(statement, (ast.FunctionDef, ast.ClassDef)):
        return statement.name
    if isinstance(statement, (ast.AnnAssign, ast.AugAssign)):
        return ast.unparse(statement.target)
    return ast.unparse(statement.targets[0]) if isinstance(statement, ast.Assign) else ""


class _Simplifier(ast.NodeTransformer):
    """Settles the tests of the switches, and takes out our own imports."""

    def __init__(self, module: Module, build: Build) -> None:
        self.module, self.known = module, {"TYPE_CHECKING": False, **build.switches()}

    def visit_ImportFrom(self, node: ast.ImportFrom) -> Any:
        if not node.level:
            return node
        home = ".".join([*self.module.name.split(".")[: -node.level], node.module or ""])
        self.module.ours.update({alias.name: home for alias in node.names})
        return None

    def visit_Name(self, node: ast.Name) -> Any:
        if isinstance(node.ctx, ast.Load) and node.id in self.known:
            return ast.Constant(self.known[node.id])
        return node

    def visit_UnaryOp(self, node: ast.UnaryOp) -> Any:
        self.generic_visit(node)
        if isinstance(node.op, ast.Not) and isinstance(node.operand, ast.Constant):
            return ast.Constant(not node.operand.value)
        return node

    def visit_BoolOp(self, node: ast.BoolOp) -> Any:
        self.generic_visit(node)
        first, *rest = node.values
        if not (isinstance(node.op, ast.And) and isinstance(first, ast.Constant)):
            return node
        if not first.value:
            return first
        return rest[0] if len(rest) == 1 else ast.BoolOp(ast.And(), rest)

    def visit_IfExp(self, node: ast.IfExp) -> Any:
        self.generic_visit(node)
        if isinstance(node.test, ast.Constant):
            return node.body if node.test.value else node.orelse
        return node

    def visit_If(self, node: ast.If) -> Any:
        node.test = self.visit(node.test)
        if not isinstance(node.test, ast.Constant):
            return self.generic_visit(node)
        taken = ast.Module(node.body if node.test.value else node.orelse, [])
        self.generic_visit(taken)
        return taken.body

    def visit_While(self, node: ast.While) -> Any:
        self.generic_visit(node)
        return None if isinstance(node.test, ast.Constant) and not node.test.value else node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> Any:
        node.returns = None
        self.generic_visit(node)
        node.body = node.body or [ast.Pass()]
        return node

    def visit_arg(self, node: ast.arg) -> Any:
        return ast.arg(node.arg)

    def visit_ClassDef(self, node: ast.ClassDef) -> Any:
        has_fields = any(  # Dataclasses and named tuples are made from their annotations.
            ast.unparse(part).startswith(("dataclass", "NamedTuple"))
            for part in [*node.decorator_list, *node.bases]
        )
        fields = [part for part in node.body if has_fields and isinstance(part, ast.AnnAssign)]
        node.body = [part for part in node.body if part not in fields]
        self.generic_visit(node)
        start = 1 if ast.get_docstring(node) else 0
        node.body[start:start] = fields
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        if node.value is None:
            return None
        return ast.copy_location(ast.Assign([node.target], self.visit(node.value)), node)

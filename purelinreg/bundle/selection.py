"""Which definitions some names need: those that they mention, and so on."""

from __future__ import annotations

import ast

from .. import HOMES
from ..loading import SAVED_MODELS
from .modules import Build, Module, defined_name, defined_names, module_named

# Methods that users call. Any other is kept only if some code that is kept mentions its name.
USERS_METHODS = {"fit", "predict", "score", "coef_", "intercept", "intercept_", "feature_names"}
USERS_METHODS |= {"get_params", "set_params", "to_dict", "n_features_in_", "feature_names_in_"}
USERS_METHODS |= {"predict_proba", "classes_", "a", "b", "add", "partial_fit", "merge", "dropped"}
USERS_METHODS |= {"covariance", "save", "_repr_html_", "_repr_svg_", "__str__"}
LEFT_OUT_OF_SMALLEST = {"to_dict", "__str__"}
OPTIONAL_LIST = "SAVED_MODELS"  # It holds only the entries that are needed for other reasons.


class Selection:
    """kept holds the statements and methods, and standard the imports that they rely on."""

    def __init__(self, names: list[str], build: Build) -> None:
        self.build = build
        self.modules: dict[str, Module] = {}
        self.kept: set[ast.AST] = set()
        self.names: set[str] = set()
        self.standard: dict[str, str | None] = {}
        self.attributes = set(USERS_METHODS)
        self.waiting: list[tuple[Module, ast.FunctionDef]] = []  # Methods not yet mentioned.
        if build.is_smallest:
            self.attributes -= LEFT_OUT_OF_SMALLEST
        for name in names:
            self._keep_public(name)
        if "f_test" in names:
            self._keep_public("summary")
        has_a_model = any(model.__name__ in self.names for model in SAVED_MODELS)
        if self.names & {"fits_of", "from_dict", "cross_validate"} and not has_a_model:
            self._keep_public("LinearRegression")  # Or there would be nothing to use them on.

    def modules_in_order(self) -> list[Module]:
        """Each after those that it imports."""
        order: dict[str, Module] = {}

        def visit(module: Module) -> None:
            for home in module.ours.values():
                if home in self.modules and home not in order:
                    visit(self.modules[home])
            order[module.name] = module

        for module in self.modules.values():
            visit(module)
        return list(order.values())

    def _keep_public(self, name: str) -> None:
        module = self._module(HOMES[name])
        for each in public_names(module) if name == module.name else [name]:
            self._keep_name(module, each)
        while ready := [pair for pair in self.waiting if pair[1].name in self.attributes]:
            self.waiting = [pair for pair in self.waiting if pair[1].name not in self.attributes]
            for module, method in ready:
                self._keep_code(module, method)

    def _keep_name(self, module: Module, name: str) -> None:
        if name in module.ours:
            self._keep_name(self._module(module.ours[name]), name)
        elif name in module.standard:
            self.standard[name] = module.standard[name]
        for statement in module.statements:
            if statement not in self.kept and name in defined_names(statement):
                self.names.add(name)
                if isinstance(statement, ast.ClassDef):
                    self._keep_class(module, statement)
                elif name == OPTIONAL_LIST:
                    self.kept.add(statement)
                else:
                    self._keep_code(module, statement)

    def _keep_class(self, module: Module, node: ast.ClassDef) -> None:
        self.kept.add(node)
        for part in [*node.decorator_list, *node.bases, *node.body]:
            if isinstance(part, ast.FunctionDef) and not _is_called_by_python(part.name):
                self.waiting.append((module, part))
            else:
                self._keep_code(module, part)

    def _keep_code(self, module: Module, code: ast.AST) -> None:
        self.kept.add(code)
        parts = list(ast.walk(code))
        own = {part.arg for part in parts if isinstance(part, ast.arg)}
        for part in parts:
            if isinstance(part, ast.Attribute):
                self.attributes.add(part.attr)
            elif isinstance(part, ast.Name) and part.id not in own:
                self._keep_name(module, part.id)

    def _module(self, name: str) -> Module:
        return self.modules.setdefault(name, module_named(name, self.build))


def _is_called_by_python(method: str) -> bool:
    return method.startswith("__") and method not in USERS_METHODS


def public_names(module: Module) -> list[str]:
    """Those in its __all__ if it has one, and else those with no underscore before them."""
    for statement in module.statements:
        if isinstance(statement, ast.Assign) and defined_name(statement) == "__all__":
            return list(ast.literal_eval(statement.value))
    names = map(defined_name, module.statements)
    return [name for name in names if not name.startswith("_") and name != "TYPE_CHECKING"]

"""The shape of the package: what it imports, and in which direction."""

import ast
import subprocess
import sys
import sysconfig
from graphlib import TopologicalSorter
from importlib.util import find_spec, resolve_name

import pytest

import purelinreg

from .shared import ROOT

LAYERS = [
    "matrix",
    "textbook",
    "arithmetic",
    "sums",
    "data",
    "summing",
    "base",
    "digits",
    "regression",
]
LAYERS += [
    "models",
    "metrics",
    "stats",
    "files",
    "formula",
    "export",
    "display",
    "saving",
    "cli",
    "bundle",
]
LAYERS += ["__main__"]
SOURCES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): ast.parse(path.read_text("utf-8"))
    for path in sorted(ROOT.glob("purelinreg/**/*.py"))
    if path != ROOT / "purelinreg/__init__.py"
}


def imports(module):
    """Every one, also those inside functions and those for type checkers."""
    for node in ast.walk(SOURCES[module]):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level:
            yield resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
        elif isinstance(node, ast.ImportFrom):
            assert not node.module.startswith("purelinreg"), "imports are relative"
            yield node.module


@pytest.mark.parametrize("module", SOURCES)
def test_imports_are_standard_or_run_down_the_layers(module):
    layer = module.split(".")[1]
    for name in imports(module):
        if name == "purelinreg":
            assert layer in ("cli", "bundle", "sums")
        elif name == "purelinreg.export.equations":  # Every model prints itself with it.
            continue
        elif name.startswith("purelinreg."):
            assert LAYERS.index(name.split(".")[1]) <= LAYERS.index(layer), name
        elif name not in ("builtins", "typing_extensions", "matrix"):  # The last is for copies.
            origin = find_spec(name).origin or "built-in"
            library = sysconfig.get_path("stdlib")
            assert origin in ("built-in", "frozen") or origin.startswith(library), name
            assert "-packages" not in origin, name


def test_imports_form_no_circle():
    graph = {module.removesuffix(".__init__"): set(imports(module)) for module in SOURCES}
    assert len(list(TopologicalSorter(graph).static_order())) > len(SOURCES)


@pytest.mark.parametrize(
    "module", [name for name in SOURCES if ".stats." in name or ".display." in name]
)
def test_statistics_and_display_use_no_private_name_of_another_object(module):
    for node in ast.walk(SOURCES[module]):
        if isinstance(node, ast.Attribute) and node.attr[0] == "_" and node.attr[1] != "_":
            assert ast.unparse(node.value) == "self", ast.unparse(node)


def test_import_loads_only_what_a_plain_fit_needs():
    code = "import sys, decimal; before = set(sys.modules)\n"  # PyPy's decimal imports re.
    code += "import purelinreg; print(*set(sys.modules) - before)"
    loaded = subprocess.check_output(
        [sys.executable, "-S", "-c", code], cwd=ROOT, text=True
    ).split()
    layers = {name.split(".")[1] for name in loaded if name.startswith("purelinreg.")}
    assert layers == set(LAYERS[: LAYERS.index("models")]) - {"textbook", "sums"}
    assert not {"typing", "re", "fractions", "purelinreg.base.saved_format"} & set(loaded)


def test_every_public_name_loads_and_no_other():
    assert all(getattr(purelinreg, name) for name in purelinreg.__all__)
    assert set(purelinreg.HOMES) == set(purelinreg.__all__) <= set(dir(purelinreg))
    assert not hasattr(purelinreg, "Elastic")

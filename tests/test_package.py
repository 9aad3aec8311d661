import ast
import subprocess
import sys
import sysconfig
from importlib.util import find_spec, resolve_name

import pytest

import purelinreg
from purelinreg.bundle import bundle

from .shared import ROOT

LAYERS = [
    "matrix",
    "arithmetic",
    "data",
    "sums",
    "base",
    "digits",
    "regression",
    "models",
    "metrics",
    "stats",
    "files",
    "formula",
    "display",
    "saving",
    "cli",
    "bundle",
    "__main__",
]
SOURCES = [path for path in sorted(ROOT.glob("purelinreg/**/*.py")) if path.name != "__init__.py"]


def imports(node):
    """What runs on import or in a call, but for type checkers' blocks and scikit-learn's hook."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        modules = [node.module] if node.module else [alias.name for alias in node.names]
        yield from ("." * node.level + module for module in modules)
    elif getattr(node, "name", "") != "__sklearn_tags__" and not ast.unparse(node).startswith(
        "if TYPE_CHECKING:"
    ):
        for child in ast.iter_child_nodes(node):
            yield from imports(child) if isinstance(child, (ast.stmt, ast.ExceptHandler)) else ()


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: path.stem)
def test_imports_are_standard_or_relative_and_run_one_way(path):
    parts = path.relative_to(ROOT).with_suffix("").parts
    for name in imports(ast.parse(path.read_text(encoding="utf-8"))):
        if name.startswith("."):
            layer = resolve_name(name, ".".join(parts[:-1])).split(".")[1]
            assert layer in ("__version__", "_public") or LAYERS.index(layer) <= LAYERS.index(
                parts[1]
            )
        else:
            origin = find_spec(name).origin or "built-in"
            standard = origin in ("built-in", "frozen") or origin.startswith(
                sysconfig.get_path("stdlib")
            )
            assert standard and "-packages" not in origin, name


def test_import_loads_only_the_lesson():
    code = "import sys, purelinreg; print(*sys.modules)"
    loaded = subprocess.check_output(
        [sys.executable, "-S", "-c", code], cwd=ROOT, text=True
    ).split()
    assert {name.split(".")[1] for name in loaded if name.startswith("purelinreg.")} == set(
        LAYERS[: LAYERS.index("models")]
    )


def test_no_two_modules_of_the_bundle_share_a_name():
    names = [node.name for node in ast.parse(bundle()).body if hasattr(node, "name")]
    assert len(names) == len(set(names))


def test_every_public_name_loads_and_no_other():
    assert all(getattr(purelinreg, name) for name in purelinreg.__all__)
    assert set(purelinreg._HOMES) <= set(purelinreg.__all__) <= set(dir(purelinreg))
    assert not hasattr(purelinreg, "Elastic")

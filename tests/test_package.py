"""The shape of the package: what it imports, and in which direction."""

import ast
import inspect
import re
import subprocess
import sys
import sysconfig
import typing
from graphlib import TopologicalSorter
from importlib.util import find_spec, resolve_name

import pytest

import purelinreg

from .shared import ROOT, peer

LAYERS = ["matrix", "textbook", "sums", "data", "solvers", "metrics", "models", "regression"]
LAYERS += [
    "files",
    "formula",
    "stats",
    "export",
    "saving",
    "cli",
    "bundle",
    "__main__",
]
# A model prints and saves itself.
UPWARD = {"purelinreg.models.model": {"purelinreg.export.equations", "purelinreg.saving.format"}}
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
        elif name in UPWARD.get(module, ()):
            continue
        elif name.startswith("purelinreg."):
            assert LAYERS.index(name.split(".")[1]) <= LAYERS.index(layer), name
        elif name not in ("builtins", "matrix"):  # The last is for copies.
            origin = find_spec(name).origin or "built-in"
            library = sysconfig.get_path("stdlib")
            assert origin in ("built-in", "frozen") or origin.startswith(library), name
            assert "-packages" not in origin, name


def test_imports_form_no_circle():
    graph = {module.removesuffix(".__init__"): set(imports(module)) for module in SOURCES}
    assert len(list(TopologicalSorter(graph).static_order())) > len(SOURCES)


@pytest.mark.parametrize("module", [name for name in SOURCES if re.search("stats|export", name)])
def test_stats_and_export_use_no_private_name_of_a_model(module):
    for node in ast.walk(SOURCES[module]):
        if isinstance(node, ast.Attribute) and node.attr[0] == "_" and node.attr[1] != "_":
            assert ast.unparse(node.value) != "model", ast.unparse(node)


def test_import_loads_only_what_a_plain_fit_needs():
    code = "import sys; before = set(sys.modules)\n"
    code += "import purelinreg; purelinreg.LinearRegression().fit([1, 2], [3, 5]).predict([1])\n"
    code += "print(*set(sys.modules) - before)"
    loaded = subprocess.check_output(
        [sys.executable, "-S", "-c", code], cwd=ROOT, text=True
    ).split()
    layers = {name.split(".")[1] for name in loaded if name.startswith("purelinreg.")}
    assert layers == set(LAYERS[: LAYERS.index("files")]) - {"textbook"}
    assert not {"typing", "re", "fractions", "collections", "purelinreg.solvers.floats"} & set(
        loaded
    )


def test_every_public_name_loads_and_no_other():
    assert all(getattr(purelinreg, name) for name in purelinreg.__all__)
    assert set(purelinreg.__all__) <= set(dir(purelinreg))
    assert not hasattr(purelinreg, "Elastic")


def test_the_readme_example_runs_through_the_lesson():
    called = set()
    sys.setprofile(lambda frame, *_: called.add(frame.f_code))
    try:
        purelinreg.LinearRegression().fit([[1, 1], [1, 2], [2, 2], [2, 3]], [6, 8, 9, 11])
    finally:
        sys.setprofile(None)
    lesson = purelinreg.Sums.of_whole, purelinreg.Sums.solve, purelinreg.matrix.solve_exactly
    assert {function.__code__ for function in lesson} <= called


def test_models_show_only_what_the_reference_documents():
    manual = "".join(path.read_text("utf-8") for path in ROOT.glob("docs/*.md"))
    classes = [getattr(purelinreg, name) for name in purelinreg.__all__]
    for model in [kind for kind in classes if hasattr(kind, "get_params")]:
        for name in dir(model):
            assert name.startswith("_") or re.search(rf"[`.]{name}\b", manual), (model, name)
    fitted = purelinreg.LinearRegression().fit([1, 2], [3, 5])
    assert {name for name in vars(fitted) if name[0] != "_"} == {"fit_intercept", "exact"}


def test_the_summary_method_of_statsmodels_points_to_the_function():
    model = purelinreg.LinearRegression().fit([1, 2], [3, 5])
    assert not hasattr(model, "summary")
    with pytest.raises(AttributeError, match=r"use purelinreg.summary\(model\)"):
        model.summary()


def test_help_lists_the_fields_of_a_summary():
    result = purelinreg.summary(purelinreg.LinearRegression().fit([1, 2, 3], [3, 5, 8]))
    assert set(vars(result)) <= set(purelinreg.summary.__doc__.split())


def test_a_notebook_shows_the_equation_as_text():
    model = purelinreg.LinearRegression().fit({"<b>": [1, 2]}, [3, 5])
    assert "y = 1 + 2 &lt;b&gt;" in model._repr_html_()


@pytest.mark.parametrize("name", ["summary", "anova", "to_source", "plot", "diagnose", "residuals"])
def test_the_textbook_class_is_told_what_to_use(name):
    model = purelinreg.TextbookRegression()
    model.fit([[1], [2], [3]], [3, 5, 8])
    rows = [[1, 2, 3], [3, 5, 8]] if name in ("plot", "diagnose", "residuals") else []
    with pytest.raises(TypeError, match=r"use LinearRegression\(exact=True\)"):
        getattr(purelinreg, name)(model, *rows)


def test_an_editor_completes_every_public_name():
    script = peer("jedi").Script("import purelinreg\npurelinreg.", path=ROOT / "script.py")
    assert set(purelinreg.__all__) <= {completion.name for completion in script.complete()}


def test_every_public_callable_has_type_hints():
    for name in purelinreg.__all__:
        thing = getattr(purelinreg, name)
        members = [getattr(thing, member) for member in vars(thing) if member[0] != "_"]
        for each in filter(inspect.isfunction, [thing, *members]):
            if each.__module__.startswith("purelinreg"):
                assert "return" in typing.get_type_hints(each), each

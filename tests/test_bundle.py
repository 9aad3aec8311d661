"""The single files: each works alone, as the package does. hosts/ runs them on MicroPython."""

import ast
import builtins
import dis
import os
import subprocess
import sys
from collections import defaultdict
from functools import cache
from types import ModuleType

import pytest

import purelinreg as p
from purelinreg.bundle import ON_MICROPYTHON, bundle, read_module

from .shared import ROOT

SETUP = """\
x, y, classes = [1, 2, 3, 4, 5, 6], [2.0, 4.5, 5.5, 8.5, 9.5, 12.5], [0, 1, 0, 0, 1, 1]
table = {"x": x, "y": y, "c": classes, "g": list("aabbab")}
line = lambda: LinearRegression().fit(x, y)
"""
USES = {
    "FormulaLogistic": "FormulaLogistic('c ~ x').fit(table).predict_proba(table)",
    "FormulaRegression": "FormulaRegression('y ~ x').fit(table).score(table)",
    "LogisticRegression": "LogisticRegression().fit(x, classes).predict_proba(x)",
    "NotFittedError": "NotFittedError.__name__",
    "SingularMatrixError": "SingularMatrixError.__name__",
    "TextbookRegression": "TextbookRegression().fit(x, y).predict(x)",
    "anova": "anova(line())",
    "cross_validate": "cross_validate(line(), x, y)",
    "equation": "equation(line())",
    "explain": "explain(x, y)",
    "f_test": "f_test(summary(line()), 'x')",
    "from_dict": "from_dict(line().to_dict()).predict(x)",
    "inverse_predict": "inverse_predict(line(), 5)",
    "lm": "lm('log(y) ~ x + g', table)",
    "lm_by": "lm_by('y ~ x', table, 'g')",
    "logit": "logit('c ~ x', table)",
    "matrix": "matrix.solve([[2]], [3]), matrix.determinant([[2]])",
    "metrics": "metrics.r2_score(x, y), metrics.log_loss([0, 1], [0.5, 0.5])",
    "model_matrix": "model_matrix('y ~ x + g', table)",
    "predict_interval": "predict_interval(line(), x)",
    "read_csv": f"dict(read_csv({str(ROOT / 'docs/examples/sales.csv')!r}))",
    "summary": "summary(line()), summary(line()).covariance",
    "to_source": "to_source(line(), 'c')",
}
for name in "diagnose", "fitted", "plot", "plot_residuals", "residuals", "robust_summary":
    USES[name] = f"{name}(line(), x, y)"


for name in "Text", "Svg", "Table", "Anova", "InversePrediction", "Check", "Diagnosis", "Model":
    USES[name] = f"{name}.__doc__"
for name in "Comparison", "Interval", "Coefficient", "FTest", "Summary", "SummaryRow":
    USES[name] = f"{name}.__doc__"
USES["compare"] = "compare({'a': summary(line()), 'b': summary(line())})"
USES["Sums"] = "(Sums.of(x, y) + Sums.of([7], [9])).solve().stderr"
USES["Fit"] = "Fit(Sums.of(x, y), True, [1, 2], 4).predict(x)"
MODEL_USE = "(m := {}().fit(x, y)).predict(x), m.score(x, y), repr(m), str(m), m.to_dict()"


def loaded(source):
    module = ModuleType("builtins")  # Dataclasses look their module up by its name.
    exec(compile(source, "linreg.py", "exec"), vars(module))
    return module


@cache
def bundled(names, comments=False):
    return loaded(bundle(names, comments=comments))


def outcome(use, library):
    names = {name: getattr(library, name) for name in library.__all__}
    exec(f"{SETUP}result = {use}", names)
    return str(names["result"])


def members(thing):
    if isinstance(thing, ModuleType):
        own = [name for name in vars(thing) if name[0] != "_" and name != "TYPE_CHECKING"]
        return set(getattr(thing, "__all__", own))
    return {name for name in dir(thing) if not name.startswith("__")}


@pytest.mark.parametrize("name", p.__all__)
@pytest.mark.parametrize("comments", [False, True])
def test_every_name_behaves_as_the_installed_one(name, comments):
    use = USES.get(name) or MODEL_USE.format(name)
    helpers = {"line()": "LinearRegression", "summary(": "summary", "Sums.": "Sums"}
    library = bundled(
        (name, *[helper for text, helper in helpers.items() if text in use]), comments
    )
    assert outcome(use, library) == outcome(use, p)
    assert members(getattr(library, name)) == members(getattr(p, name))


def globals_used(code):
    used = {op.argval for op in dis.get_instructions(code) if op.opname == "LOAD_GLOBAL"}
    return used.union(*[globals_used(part) for part in code.co_consts if hasattr(part, "co_code")])


@pytest.mark.parametrize("name", p.__all__)
def test_no_bundle_mentions_a_name_that_it_lacks_or_imports_the_package(name):
    """The branches that no example reaches, such as those of errors, must be whole too."""
    code = compile(bundle([name]), "", "exec")
    assert not globals_used(code) - {*vars(bundled((name,))), *dir(builtins)}
    assert "from ." not in bundle([name]) and "import purelinreg" not in bundle([name])


def test_a_bundle_brings_the_accelerators():
    X = [[(i * i * j + i * j**3) % 101 + i / 7 for j in range(1, 21)] for i in range(300)]
    y = [i % 13 for i in range(300)]
    for exact in False, True:
        fit = bundled(("LinearRegression",)).LinearRegression(exact=exact).fit(X, y)
        assert fit.to_dict() == p.LinearRegression(exact=exact).fit(X, y).to_dict()


def test_comments_stay_in_the_lesson_or_if_asked_for():
    assert "# The ones multiply the intercept." in bundle(["TextbookRegression"])
    assert "# u·v is v·u" in bundle(["Sums"])
    assert "# u·v is v·u" in bundle(["LinearRegression"], comments=True)
    assert "# u·v is v·u" not in bundle(["LinearRegression"])


def test_for_micropython_there_is_only_code():
    tree = ast.parse(bundle(ON_MICROPYTHON, micropython=True))
    for node in ast.walk(tree):
        assert not getattr(node, "annotation", None) and not getattr(node, "returns", None)
        assert not (isinstance(node, (ast.ClassDef, ast.FunctionDef)) and ast.get_docstring(node))
        assert getattr(node, "module", None) != "__future__"
        assert getattr(node, "name", None) not in ("fit_in_floats", "solve_wide", "linked_text")


def test_with_no_names_it_holds_the_core_the_curves_and_streams():
    library = loaded(bundle())
    stream = library.from_dict(p.StreamingRegression().fit([1, 2], [3, 5]).to_dict())
    assert stream.coef_ == library.baseLinearRegression().fit([1, 2], [3, 5]).coef_ == [2]
    assert library.matrix.transpose([[1, 2]]) == [[1], [2]] and not hasattr(library, "summary")
    with pytest.raises(ValueError, match="'Ridge' is not a model here"):
        library.from_dict(p.Ridge().to_dict())


def test_no_two_modules_give_one_name_two_meanings():
    """Constants, imports and builtins included, since all meet in one file."""
    meanings = defaultdict(set, {name: {"builtins"} for name in dir(builtins)})
    for path in ROOT.glob("purelinreg/**/*.py"):
        home = ".".join(path.relative_to(ROOT / "purelinreg").with_suffix("").parts)
        if "__" not in home and not home.startswith(("cli", "bundle")):
            module = read_module(home, "as written")
            for definition in module.definitions:
                for name in definition.names:
                    # What has a stand-in for MicroPython is elsewhere the library's own.
                    is_standard = name in ("dist", "fsum", "mul") and "except" in definition.text
                    if not is_standard:
                        meanings[name].add(home)
            for name, line in module.standard.items():
                meanings[name].add(line)
            for name, other in module.modules.items():
                meanings[name].add(other)
    clashes = {name for name, homes in meanings.items() if len(homes) > 1}
    assert clashes == {"TYPE_CHECKING", "__all__"}


def command(*arguments, **environment):
    words = [sys.executable, "-m", "purelinreg.bundle", *arguments]
    return subprocess.run(words, cwd=ROOT, env={**os.environ, **environment}, capture_output=True)


def test_the_file_is_utf_8_runs_alone_and_leaves_the_users_names_alone(tmp_path):
    path, ascii_only = tmp_path / "linreg.py", {"LC_ALL": "C", "PYTHONUTF8": "0"}
    assert command("lm", "-o", path, "summary", **ascii_only).stdout == b""
    assert path.read_bytes() == command("lm", "summary", **ascii_only).stdout
    assert path.read_bytes().decode("utf-8") == bundle(["lm", "summary"])
    code = "import sys, time; sys.path.insert(0, '.'); log = 'mine'; from linreg import *; "
    code += "print(time.__name__, log, lm('y ~ x', {'x': [1, 2], 'y': [3, 5]}))"
    printed = subprocess.check_output([sys.executable, "-I", "-S", "-c", code], cwd=tmp_path)
    assert printed.strip() == b"time mine y = 1 + 2 x"


@pytest.mark.parametrize("arguments", [["--micropython", "lm"], ["Elastic"]])
def test_a_name_that_cannot_be_had_is_refused_and_the_file_is_kept(arguments, tmp_path):
    (tmp_path / "linreg.py").write_text("old")
    done = command(*arguments, "-o", tmp_path / "linreg.py")
    assert done.returncode == 1 and arguments[-1] in done.stderr.decode()
    assert (tmp_path / "linreg.py").read_text() == "old"


def test_a_file_that_cannot_be_written_is_named(tmp_path):
    done = command("matrix", "-o", tmp_path / "absent/linreg.py")
    assert done.returncode == 1 and b"absent" in done.stderr and b"Traceback" not in done.stderr

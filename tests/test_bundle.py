"""The single files: each works alone, as the package does."""

import builtins
import dis
import os
import subprocess
import sys
from collections import defaultdict
from functools import cache
from types import ModuleType
from typing import get_type_hints

import pytest

import purelinreg as p
from purelinreg.bundle import bundle, read_module

from .hosts.scripts.uses import MODEL_USE, USES, outcome
from .shared import ROOT, peer


def loaded(source):
    module = ModuleType("builtins")  # Dataclasses look their module up by its name.
    exec(compile(source, "linreg.py", "exec"), vars(module))
    return module


@cache
def bundled(names, comments=False):
    return loaded(bundle(names, comments=comments))


def members(thing):
    if isinstance(thing, ModuleType):
        own = [name for name, value in vars(thing).items() if is_defined_in(value, thing)]
        return {name for name in getattr(thing, "__all__", own) if name[0] != "_"}
    return {name for name in dir(thing) if not name.startswith("__")}


def is_defined_in(value, module):
    return getattr(value, "__module__", None) == module.__name__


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
    assert "# The slopes, one for each column of X." in bundle(["TextbookRegression"])
    assert "# Σuv is Σvu" in bundle(["Sums"])
    assert "# Σuv is Σvu" in bundle(["LinearRegression"], comments=True)
    assert "# Σuv is Σvu" not in bundle(["LinearRegression"])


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
            module = read_module(home)
            for definition in module.definitions:
                for name in definition.names:
                    meanings[name].add(home)
            for name, line in module.standard.items():
                meanings[name].add(line)
    assert {name for name, homes in meanings.items() if len(homes) > 1} <= {"__all__"}


def test_a_bundle_keeps_its_types_and_docstrings():
    library = bundled(("summary",))
    assert library.summary.__doc__ == p.summary.__doc__
    assert library.critical_value.__doc__
    assert get_type_hints(library.summary)["return"] is library.Summary


@pytest.mark.hosts
@pytest.mark.parametrize("options", [[], ["--strict"], ["--strict", "--python-version", "3.12"]])
def test_bundles_pass_mypy_in_a_users_project(options, tmp_path):
    peer("mypy")
    choices = [[], p.__all__, ["Sums"], ["TextbookRegression"], ["lm", "summary"], ["from_dict"]]
    for k, names in enumerate(choices):
        (tmp_path / f"linreg{k}.py").write_text(bundle(names), encoding="utf-8")
    words = [sys.executable, "-m", "mypy", *options, "."]
    done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_all_takes_every_name():
    assert loaded(command("--all").stdout).__all__ == p.__all__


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


@pytest.mark.parametrize("arguments", [["Elastic"], ["lm", "Elastic"]])
def test_a_name_that_cannot_be_had_is_refused_and_the_file_is_kept(arguments, tmp_path):
    (tmp_path / "linreg.py").write_text("old")
    done = command(*arguments, "-o", tmp_path / "linreg.py")
    assert done.returncode == 1 and arguments[-1] in done.stderr.decode()
    assert (tmp_path / "linreg.py").read_text() == "old"


def test_a_file_that_cannot_be_written_is_named(tmp_path):
    done = command("matrix", "-o", tmp_path / "absent/linreg.py")
    assert done.returncode == 1 and b"absent" in done.stderr and b"Traceback" not in done.stderr

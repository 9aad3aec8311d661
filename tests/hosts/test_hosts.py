"""Each place that the package claims to run, on the real thing."""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import venv
import zipapp
from contextlib import suppress

import pytest

from purelinreg import (
    HOMES,
    LinearRegression,
    PolynomialRegression,
    __version__,
    from_dict,
    summary,
)
from purelinreg.bundle import USUAL_NAMES, bundle

from ..shared import ROOT, SHARED, tool

pytestmark = pytest.mark.hosts

BITS = ROOT / "tests/hosts/scripts/bits.py"
SUMMARY = str(summary(LinearRegression().fit([[0], [0], [1], [1]], [0, 2, 3, 5]))) + "\n"
FIT = "print(p.summary(p.LinearRegression().fit([[0], [0], [1], [1]], [0, 2, 3, 5])))"
COMMAND = [ROOT / "docs/examples/sales.csv", "quantity ~ price"]


def run(*command, cwd=None, **environment):
    inherited = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    done = subprocess.run(
        command, cwd=cwd, env={**inherited, **environment}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def isolated(folder, code):
    return run(
        sys.executable, "-I", "-S", "-c", f"import sys; sys.path.insert(0, {str(folder)!r}); {code}"
    )


def copy_package(target):
    shutil.copytree(ROOT / "purelinreg", target, ignore=shutil.ignore_patterns("__pycache__"))


@pytest.fixture(scope="module")
def bits():
    return run(sys.executable, BITS, PYTHONPATH=str(ROOT))


@pytest.mark.parametrize(
    "variable, program",
    [("OLDEST_PYTHON", "python3.9"), ("NEWEST_PYTHON", "python3.15"), ("PYPY", "pypy3")],
)
def test_other_pythons_give_the_same_bits(variable, program, bits):
    assert run(tool(variable, program), BITS, PYTHONPATH=str(ROOT)) == bits


def test_pyodide(bits):
    home = os.environ.get("PYODIDE") or pytest.skip("set PYODIDE to the folder of the npm package")
    assert run(tool("NODE", "node"), BITS.with_name("pyodide.mjs"), home, ROOT) == bits + SUMMARY


@pytest.mark.parametrize("zipped", [False, True])
def test_isolated_from_a_folder_or_a_zip(zipped, tmp_path, bits):
    place = shutil.make_archive(tmp_path / "lib", "zip", ROOT, "purelinreg") if zipped else ROOT
    code = f"import runpy, purelinreg as p; runpy.run_path({str(BITS)!r}); {FIT}"
    assert isolated(place, code) == bits + SUMMARY
    assert (
        isolated(place, "from purelinreg.bundle import bundle; print(len(bundle()))")
        == f"{len(bundle())}\n"
    )


def test_zipapp(tmp_path, bits):
    copy_package(tmp_path / "app/purelinreg")
    zipapp.create_archive(tmp_path / "app", tmp_path / "tool.pyz", main="purelinreg.cli:main")
    expected = run(sys.executable, "-m", "purelinreg", *COMMAND, cwd=ROOT)
    assert run(sys.executable, "-I", "-S", tmp_path / "tool.pyz", *COMMAND) == expected
    assert (
        subprocess.run(
            [sys.executable, tmp_path / "tool.pyz", "none.csv", "y ~ x"], capture_output=True
        ).returncode
        == 1
    )
    assert run(sys.executable, "-S", BITS, PYTHONPATH=str(tmp_path / "tool.pyz")) == bits


def test_matrix_works_alone(tmp_path):
    shutil.copy(ROOT / "purelinreg/matrix.py", tmp_path)
    assert isolated(tmp_path, "import matrix; print(matrix.solve([[2]], [3]))") == "[1.5]\n"


def test_the_folder_works_nested_under_another_name(tmp_path):
    copy_package(tmp_path / "tool/vendor/fit")
    code = f"from tool.vendor import fit as p; {FIT}; [getattr(p, name) for name in p.__all__]; "
    code += "print(type(p.from_dict(p.Ridge().to_dict())).__module__)"
    assert isolated(tmp_path, code) == SUMMARY + "tool.vendor.fit.models.ridge\n"


def test_the_bundle_passes_the_tests_of_the_core(tmp_path, bits):
    single = run(sys.executable, "-m", "purelinreg.bundle", cwd=ROOT)
    (tmp_path / "purelinreg.py").write_text(single, encoding="utf-8")
    shutil.copytree(
        ROOT / "tests", tmp_path / "tests", ignore=shutil.ignore_patterns("__pycache__")
    )
    assert run(sys.executable, "-S", BITS, PYTHONPATH=str(tmp_path)) == bits
    assert run(
        sys.executable, "-c", "import purelinreg as p; print(p.__file__)", cwd=tmp_path
    ).endswith("purelinreg.py\n")
    tests = ["tests/regression", "tests/data/test_inputs.py", "tests/digits/test_promises.py"]
    tests += ["tests/test_matrix.py", "--doctest-modules", "purelinreg.py"]
    assert " passed" in run(
        sys.executable, "-m", "pytest", "-q", *tests, cwd=tmp_path, PURELINREG_SHARED=str(SHARED)
    )


@pytest.fixture
def micropython(tmp_path):
    program = tool("MICROPYTHON", "micropython")
    source = run(sys.executable, "-m", "purelinreg.bundle", "--micropython", cwd=ROOT)
    (tmp_path / "linreg.py").write_text(source, encoding="utf-8")

    def start(*arguments):
        return run(program, *arguments, cwd=tmp_path, MICROPYPATH="")

    return start


def test_micropython_gives_the_same_bits(micropython, tmp_path, bits):
    assert micropython(shutil.copy(BITS, tmp_path), "linreg") == bits


def test_micropython_scores_values_whose_squares_are_out_of_range(micropython):
    code = "import linreg\nfor k in 1e200, 1e-200:\n"
    code += " x, y = [1, 2, 3, 4, 5], [k, 3*k, 2*k, 5*k, 4*k]\n"
    code += " print(round(100 * linreg.LinearRegression().fit(x, y).score(x, y)))"
    assert micropython("-c", code).split() == ["64", "64"]


def test_models_travel_to_and_from_micropython(micropython, tmp_path):
    x, y = list(range(10**9, 10**9 + 9)), [1, 3, 2, 5, 4, 6, 9, 7, 8]
    model = PolynomialRegression(2).fit(x, y)
    (tmp_path / "model.json").write_text(json.dumps(model.to_dict()))
    code = "import json, linreg; model = linreg.from_dict(json.load(open('model.json')))\n"
    code += f"print(json.dumps([model.predict({x}), model.fit({x}, {y}).to_dict()]))"
    predictions, saved = json.loads(micropython("-c", code))
    assert predictions == from_dict(saved).predict(x) == model.predict(x)


@pytest.mark.parametrize("window", [None, 50])
def test_micropython_streams_in_192_kb(micropython, tmp_path, window):
    run(tool("MPY_CROSS", "mpy-cross"), "linreg.py", cwd=tmp_path)
    (tmp_path / "linreg.py").unlink()
    code = f"import linreg; trend = linreg.StreamingRegression(window={window})\n"
    code += "for i in range(10000): trend.add(1700000000 + i, i / 3 + i % 7)\n"
    found = json.loads(
        micropython("-X", "heapsize=192k", "-c", code + "print(trend.coef_ + [trend.intercept])")
    )
    rows = range(10000)[-(window or 10000) :]
    exact = LinearRegression(exact=True).fit(
        [1700000000 + i for i in rows], [i / 3 + i % 7 for i in rows]
    )
    assert found == [*exact.coef_, exact.intercept]


def test_the_smallest_file_imports_as_source_and_fits_in_256_kb(tmp_path):
    (tmp_path / "linreg.py").write_text(bundle(["LinearRegression"], micropython=True), "utf-8")
    X, y = [[1700000000 + i, i * i % 7] for i in range(200)], [i / 3 + i % 5 for i in range(200)]
    (tmp_path / "rows.json").write_text(json.dumps([X, y]))
    code = "import json, linreg; rows = json.load(open('rows.json'))\n"
    code += "print(linreg.LinearRegression().fit(*rows).coef_)"
    found = run(tool("MICROPYTHON", "micropython"), "-X", "heapsize=256k", "-c", code, cwd=tmp_path)
    assert json.loads(found) == LinearRegression(exact=True).fit(X, y).coef_


def test_every_name_that_is_offered_for_micropython_runs_there(tmp_path):
    offered = []
    for name in HOMES:
        with suppress(ValueError):
            (tmp_path / "linreg.py").write_text(bundle([name], micropython=True), "utf-8")
            offered.append(name)
            code = f"import linreg; thing = linreg.{name}\n"
            if name.endswith("Regression"):
                code += "print(thing().fit([1, 2, 3], [2, 4, 7]).score([1, 2, 3], [2, 4, 7]) > 0.9)"
            printed = run(tool("MICROPYTHON", "micropython"), "-c", code, cwd=tmp_path)
            assert printed == ("True\n" if name.endswith("Regression") else "")
    assert set(offered) == {*USUAL_NAMES, "NotFittedError", "SingularMatrixError"}


@pytest.mark.parametrize("name", ["linear", "exact", "polynomial", "power", "stream", "window"])
def test_format_1_opens_on_micropython(micropython, name):
    path = ROOT / f"tests/saved/{name}-1.json"
    model, X = from_dict(json.loads(path.read_text())), [[2, 3] if name == "linear" else [2]]
    code = f"import json, linreg; model = linreg.from_dict(json.load(open({str(path)!r})))\n"
    code += f"print(json.dumps([model.predict({X}), model.to_dict()]))"
    predictions, saved = json.loads(micropython("-c", code))
    assert predictions == model.predict(X) and str(summary(from_dict(saved))) == str(summary(model))


def test_the_sdist_holds_the_docs_and_the_tests(tmp_path):
    venv.create(tmp_path / "clean", with_pip=True, symlinks=os.name != "nt")
    python = tmp_path / "clean" / ("Scripts/python" if os.name == "nt" else "bin/python")
    run(python, "-m", "pip", "install", "flit_core>=3.9,<4")
    build = f"from flit_core import buildapi; buildapi.build_sdist({str(tmp_path)!r})"
    run(python, "-c", build, cwd=ROOT)
    with tarfile.open(tmp_path / f"purelinreg-{__version__}.tar.gz") as archive:
        names = {name.partition("/")[2] for name in archive.getnames()}
    assert {"docs/tutorial.md", "tests/run.py", "tests/saved/lm-1.json"} <= names


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_installing(route, tmp_path):
    source = tmp_path / "source"
    copy_package(source / "purelinreg")
    for name in "pyproject.toml", "README.md":
        shutil.copy(ROOT / name, source)
    venv.create(tmp_path / "clean", with_pip=True, symlinks=os.name != "nt")
    scripts = tmp_path / "clean" / ("Scripts" if os.name == "nt" else "bin")
    if route == "wheel":
        run(scripts / "pip", "wheel", "--wheel-dir", tmp_path, source)
        target = next(tmp_path.glob("purelinreg-*-py3-none-any.whl"))
    else:
        git = [tool("GIT", "git"), "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        for arguments in ["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Test"]:
            run(*git, *arguments, cwd=source)
        target = f"git+{source.as_uri()}"
    run(scripts / "pip", "install", target)
    assert (
        run(scripts / "python", "-I", "-c", f"import purelinreg as p; {FIT}", cwd=tmp_path)
        == SUMMARY
    )
    assert "(Intercept)" in run(scripts / "purelinreg", *COMMAND, cwd=tmp_path)
    assert list(tmp_path.glob("clean/**/purelinreg/py.typed"))

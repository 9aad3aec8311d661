"""Each place that the package claims to run, on the real thing. test_boards.py has MicroPython."""

import os
import shutil
import subprocess
import sys
import tarfile
import venv
import zipapp

import pytest

from purelinreg import LinearRegression, __version__, summary
from purelinreg.bundle import bundle

from ..shared import ROOT, SHARED, tool

pytestmark = pytest.mark.hosts

BITS = ROOT / "tests/hosts/scripts/bits.py"
USES = BITS.with_name("uses.py")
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


@pytest.fixture(scope="module")
def uses():
    return run(sys.executable, USES, "purelinreg", PYTHONPATH=str(ROOT))


@pytest.fixture
def bundle_of_everything(tmp_path):
    run(sys.executable, "-m", "purelinreg.bundle", "--all", "-o", tmp_path / "linreg.py", cwd=ROOT)
    return tmp_path


def test_a_bundle_of_everything_on_python_3_12(bundle_of_everything, bits, uses):
    python, place = tool("PYTHON_312", "python3.12"), str(bundle_of_everything)
    assert run(python, BITS, "linreg", PYTHONPATH=place) == bits
    assert run(python, USES, "linreg", PYTHONPATH=place) == uses


def test_a_bundle_of_everything_on_pyodide(bundle_of_everything, bits, uses):
    home = os.environ.get("PYODIDE") or pytest.skip("set PYODIDE to the folder of the npm package")
    script = BITS.with_name("pyodide.mjs")
    found = run(tool("NODE", "node"), script, home, ROOT, bundle_of_everything)
    assert found == bits + uses + SUMMARY + "1 2\n21.0 21.0\n"  # The last are from data with nulls.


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
    tests = ["tests/regression", "tests/data/test_inputs.py"]
    tests += ["tests/test_matrix.py", "-k", "not stub", "--doctest-modules", "purelinreg.py"]
    assert " passed" in run(
        sys.executable, "-m", "pytest", "-q", *tests, cwd=tmp_path, PURELINREG_SHARED=str(SHARED)
    )


def test_the_sdist_holds_the_docs_and_the_tests(tmp_path):
    venv.create(tmp_path / "clean", with_pip=True, symlinks=os.name != "nt")
    python = tmp_path / "clean" / ("Scripts/python" if os.name == "nt" else "bin/python")
    run(python, "-m", "pip", "install", "flit_core>=4.2,<5")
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

"""Every example in the README and the docs runs, and prints what it says."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from .shared import ROOT, peer

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(language, pages=PAGES):
    text = "\n".join(page.read_text(encoding="utf-8") for page in pages)
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.DOTALL | re.MULTILINE)


@pytest.fixture(autouse=True)
def in_a_clone(tmp_path, monkeypatch):
    for folder in "docs", "purelinreg":
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks("pycon", [page])], ids=lambda page: page.stem
)
def test_python_sessions(page):
    # A blank line in what an example prints is written as one.
    sessions = [block.replace("\n\n", "\n<BLANKLINE>\n") for block in blocks("pycon", [page])]
    test = doctest.DocTestParser().get_doctest("\n".join(sessions), {}, page.name, None, 0)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    assert doctest.DocTestRunner(optionflags=flags).run(test).failed == 0


@pytest.mark.parametrize("session", blocks("console"), ids=lambda session: session[2:40])
def test_shell_sessions(session):
    lines = session.splitlines()
    script = " && ".join(line[2:] for line in lines if line.startswith("$ "))
    script = re.sub(
        r"(^|&& )python ", lambda match: f"{match[1]}{shlex.quote(sys.executable)} ", script
    )
    done = subprocess.run(
        script,
        shell=True,
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, "PYTHONUTF8": "1"},
    )
    assert done.stdout.splitlines() == [line for line in lines if not line.startswith("$ ")], (
        done.stderr
    )


@pytest.mark.peers
def test_the_dask_recipe(tmp_path):
    peer("dask.bag")
    (recipe,) = [block for block in blocks("python") if "dask" in block]
    (tmp_path / "recipe.py").write_text(recipe)
    assert subprocess.check_output([sys.executable, "recipe.py"], text=True) == "[2.0] 3.0\n"


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), target

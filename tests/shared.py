"""Other people's data, which lives outside the project, and the peers, which are optional."""

import json
import math
import os
import re
import shutil
import subprocess
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import pytest

ROOT = Path(__file__).resolve().parent.parent
FAULTS = ROOT / "tests/faults"  # Small made-up files, each of a kind that is easy to get wrong.
SHARED = Path(os.environ.get("PURELINREG_SHARED", ROOT.parent / "shared"))
NIST_DEGREES = {"Norris": 1, "Pontius": 2, "NoInt1": 1, "NoInt2": 1, "Filip": 10, "Longley": 1}
NIST_DEGREES.update({f"Wampler{k}": 5 for k in range(1, 6)})
POST_X = [3.5, 6.1, 4.1, 5.6, 4.7, 7.9, 7.8, 4.4, 6.2, 5.0]
POST_Y = [3.5, 2.2, 3.2, 2.5, 2.9, 1.3, 1.3, 3.1, 2.2, 2.8]


def shared(name):
    if not (SHARED / name).exists():
        pytest.skip(f"{name} is outside data: set PURELINREG_SHARED to the folder that holds it")
    return SHARED / name


def peer(name):
    return pytest.importorskip(name, reason=f"{name} comes with the peers extra")


def near(expected, rel=1e-9):
    """pytest.approx without its absolute tolerance, which would pass any tiny number."""
    return pytest.approx(expected, rel=rel, abs=0, nan_ok=True)


def case(name):
    cases = json.loads(shared("cases.json").read_text(encoding="utf-8"))
    return SimpleNamespace(**next(case for case in cases if case["id"] == name))


def nist(name, number=float):
    lines = shared(f"nist/{name}.dat").read_text().splitlines()
    head = "\n".join(lines[:60])
    rows = [[number(cell) for cell in line.split()] for line in lines[60:] if line.strip()]
    certified = re.findall(r"^\s*B\d+\s+(\S+)\s+(\S+)\s*$", head, re.MULTILINE)
    return SimpleNamespace(
        X=[row[1:] for row in rows],
        y=[row[0] for row in rows],
        coef=[Decimal(value) for value, _ in certified],
        stderr=[Decimal(value) for _, value in certified],
        sigma=Decimal(re.search(r"Standard Deviation +([\d.E+-]+)", head)[1]),
        r2=Decimal(re.search(r"R-Squared +(\S+)", head)[1]),
        intercept=not name.startswith("NoInt"),
        degree=NIST_DEGREES[name],
    )


def digits(values, certified):
    """NIST's log relative error (absolute where the truth is 0), for the worst value."""
    assert len(values) == len(certified)
    pairs = [(Fraction(value), Fraction(truth)) for value, truth in zip(values, certified)]
    error = max(abs(value - truth) / (abs(truth) or 1) for value, truth in pairs)
    return -math.log10(max(error, 1e-15))


def from_r(section):
    """See stats/reference.R."""
    return json.loads((ROOT / "tests/stats/reference.json").read_text())[section]


def tool(variable, program):
    """The program that the variable names, or else one on PATH."""
    if os.environ.get(variable):
        return os.environ[variable]
    path = shutil.which(program)
    # pyenv puts a shim on PATH for every version it has; those not selected exit with 127.
    if not path or subprocess.run([path, "--version"], capture_output=True).returncode == 127:
        pytest.skip(f"no {program}: set {variable}")
    return path

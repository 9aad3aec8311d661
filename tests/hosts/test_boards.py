"""What boards run, on MicroPython's and CircuitPython's Unix ports, with long and short floats."""

import ast
import json
import math
import random
import shutil
from fractions import Fraction

import pytest

from purelinreg import Sums

from ..shared import ROOT, near, tool
from ..test_docs import blocks
from .test_hosts import run

pytestmark = pytest.mark.hosts

PROGRAMS = {
    "MICROPYTHON": "micropython",
    "MICROPYTHON_32": "micropython-32",
    "MICROPYTHON_30": "micropython-30",
    "CIRCUITPYTHON": "circuitpython",
    "PYPY": "pypy3",
    "PYTHON_39": "python3.9",
    "PYTHON_315": "python3.15",
}


class Host:
    """An interpreter in a folder of its own."""

    def __init__(self, variable, folder):
        self.program, self.folder = tool(variable, PROGRAMS[variable]), folder
        self.has_short_floats = variable in ("MICROPYTHON_32", "MICROPYTHON_30", "CIRCUITPYTHON")
        self.json_module = "ujson" if variable == "CIRCUITPYTHON" else "json"
        self.opening = ""

    def answer(self, code, *options, **given):
        """The value of the last line, with the given names set. It must print nothing else."""
        *steps, last = code.strip().splitlines()
        (self.folder / "given.json").write_text(json.dumps(given))
        lines = [self.opening, f"import {self.json_module} as json"]
        lines.append("globals().update(json.load(open('given.json')))")
        script = "\n".join([*lines, *steps, f"print(json.dumps(({last})))"])
        (self.folder / "main.py").write_text(script, encoding="utf-8")
        return json.loads(run(self.program, *options, "main.py", cwd=self.folder))

    def error(self, code, **given):
        attempt = f"try:\n {code}\nexcept ValueError as error:\n text = str(error)\ntext"
        return self.answer(attempt, **given)

    def near(self, expected):
        return near(expected, 1e-5 if self.has_short_floats else 1e-11)


def with_two_files(variable, folder):
    for name in "matrix.py", "sums.py":
        shutil.copy(ROOT / "purelinreg" / name, folder)
    host = Host(variable, folder)
    host.opening = "from matrix import *\nfrom sums import *"
    return host


@pytest.fixture(params=PROGRAMS)
def two_files(request, tmp_path):
    return with_two_files(request.param, tmp_path)


def flat(value):
    return [x for item in value for x in flat(item)] if isinstance(value, list) else [value]


def exact_line(x, y, weights=None):
    """The intercept and the slope, as Fractions."""
    rows = [list(map(Fraction, row)) for row in zip(x, y, weights or [1] * len(x))]
    mean_x, mean_y = (sum(r[j] * r[2] for r in rows) / sum(r[2] for r in rows) for j in (0, 1))
    slope = sum(w * (x - mean_x) * y for x, y, w in rows)
    slope /= sum(w * (x - mean_x) ** 2 for x, _, w in rows)
    return mean_y - slope * mean_x, slope


def on_exact_line(new, x, y, weights=None):
    intercept, slope = exact_line(x, y, weights)
    return [float(intercept + slope * Fraction(value)) for value in new]


# matrix.py and sums.py, as they stand.

LESSON_START = """
A, rows = [[2, 1], [4, 6]], [[1.0, 9.0, 1.0], [4.0, 6.0, 2.0]]
sums = Sums.of([0, 0, 1, 1], [0, 2, 3, 5])
fit, whole = sums.solve(), [[2, 1, 7], [4, 6, 18]]
"""
LESSON_CALLS = {
    "dot([1, 2], [3, 4])": 11,
    "transpose(A)": [[2, 4], [1, 6]],
    "matmul(A, A)": [[8, 8], [32, 40]],
    "matvec(A, [3, 1])": [7, 18],
    "identity(2)": [[1, 0], [0, 1]],
    "solve(A, [7, 18])": [3, 1],
    "solve(A, [[7, 2], [18, 4]])": [[3, 1], [1, 0]],
    "swap_in_pivot(rows, 0)": True,
    "eliminate_below(rows, 0) or rows": [[4, 6, 2], [0, 7.5, 0.5]],
    "back_substitute(rows, 2)": [2 / 5, 1 / 15],
    "augment(A, [7, 18])": [[2, 1, 7], [4, 6, 18]],
    "solve([[2.0, 1], [4, 6]], [7, 18]), determinant([[2.0, 1], [4, 6]])": [3, 1, 8],
    "eliminate_below_exactly(whole, 0) or whole": [[2, 1, 7], [0, 8, 8]],
    "back_substitute_exactly(whole, 2)": [24, 8],
    "inverse(A)": [[0.75, -0.125], [-0.5, 0.25]],
    "determinant(A), determinant([[1, 2], [2, 4]])": [8, 0],
    "solve_exactly(A, [7, 18])": [[24, 8], 8],
    "solve_exactly(A, identity(2))": [[[6, -1], [-4, 2]], 8],
    "checked_vector((1, 2), 'v'), checked_matrix(A, 'A')": [1, 2, 2, 1, 4, 6],
    "checked_array(zip([1], [2]), 'X'), as_entries(range(2), 'y')": [1, 2, 0, 1],
    "is_flat([1]), is_flat(A)": [True, False],
    "machine_epsilon(1.0) * 2 ** (FLOAT_BITS - 1)": 1,
    "sums.table": [[4, 2, 10], [2, 2, 8], [10, 8, 38]],
    "Sums.of_whole([([1], 2), ([3], 1)], [2]).table": [[2, 2, 6], [2, 2, 6], [6, 6, 18]],
    "sums.normal_equations(True)": [[[4, 2], [2, 2]], [10, 8]],
    "sums.plus(sums).n, sums + Sums.of([0.1], [0.7]) - Sums.of([0.1], [0.7]) == sums": [8, True],
    "rescaled(sums, [1, 2, 1], 1).table[1]": [4, 8, 16],
    "fit.intercept, fit.coef_, fit.predict([2, 0.5])": [1, [3], [7, 2.5]],
    "fit.exact_coefficients()": [[4, 12], 4],
    "fit.rss().rounded(), fit.tss().rounded(), fit.variance().sqrt()": [4, 13, math.sqrt(2)],
    "fit.inverse(), fit.inverse_diagonal()[0].rounded()": [[[2, -2], [-2, 4]], 4, 0.5],
    "fit.df, fit.sigma, fit.r": [2, math.sqrt(2), 3 / math.sqrt(13)],
    "fit.predict(2), fit.predict_row([2]), sums.entry(0, 2).rounded()": [7, 7, 10],
    "Sums.from_dict((Sums() + sums).to_dict()) == sums, 'y=10.0' in repr(sums)": [True, True],
    "fit.r2, fit.stderr": [9 / 13, [1, math.sqrt(2)]],
    "Sums.of([1, 2], [1, 4], [4, 1]).solve(False).coef_": [1.5],
    "whole_numbers([1, 0.5, 0.75])": [[4, 2, 3], 4],
    "Sums.of([0.0, 2.0**-100, 2.0**100], [1, 1, 1]).solve().predict([5])": [1],
    "ratio(-0.375)": [-3, 8],
    "common_multiple(4, 6)": 12,
    "bit_length(-(2**70))": 71,
    "divide(-(10**400), 3 * 10**400)": -1 / 3,
    "root(2 * 10**400, 10**400)": math.sqrt(2),
}


def test_every_public_function_of_the_two_files(two_files):
    found = two_files.answer(LESSON_START + "".join(f"({call}), " for call in LESSON_CALLS))
    for value, (call, expected) in zip(found, LESSON_CALLS.items()):
        assert flat(value) == two_files.near(flat(expected)), call


@pytest.mark.parametrize("file", ["matrix.py", "sums.py"])
def test_the_calls_leave_no_function_out(file):
    tree = ast.parse((ROOT / "purelinreg" / file).read_text(encoding="utf-8"))
    members = [part for node in tree.body if isinstance(node, ast.ClassDef) for part in node.body]
    defined = {node.name for node in tree.body + members if isinstance(node, ast.FunctionDef)}
    calls = ast.walk(ast.parse(LESSON_START + "\n".join(LESSON_CALLS)))
    used = {getattr(node, "id", None) or getattr(node, "attr", None) for node in calls}
    assert {name for name in defined - used if not name.startswith("_")} == set()


@pytest.mark.parametrize(
    "code, message",
    [
        ("solve([[1, 2], [3]], [1, 2])", "A row 1 has 1 entries"),
        ("Sums.of([1, 2], [1, float('nan')])", "y row 1 is nan"),
        ("Sums.of([1, None], [1, 2])", "X row 1 is None"),
        ("Sums.of([[1, 2], [2, 4], [3, 6]], [1, 2, 4]).solve()", "X column 1 is constant or"),
        (
            "Sums.of([[c, c * 1.8 + 32] for c in (15.2, 19.1, 32.3, 15.7)], [1, 5, 2, 4]).solve()",
            "X ",
        ),
    ],
)
def test_the_two_files_refuse_bad_input(two_files, code, message):
    assert two_files.error(code).startswith(message)


def test_solve_refuses_singular_systems_and_no_others(two_files):
    """Each is made of whole numbers, and is tried in tenths and in sevenths too."""
    rng, singular, regular = random.Random(0), [], []
    for _ in range(500):
        u, v, w = ([rng.randint(-9, 9) for _ in range(3)] for _ in range(3))
        a, b = rng.randint(-4, 4), rng.randint(-4, 4)
        singular.append(rng.sample([u, v, [a * s + b * t for s, t in zip(u, v)]], 3))
        if sum(u[j] * (v[j - 2] * w[j - 1] - v[j - 1] * w[j - 2]) for j in range(3)):
            regular.append([u, v, w])
    code = """
def answered(systems):
    count = 0
    for A in systems:
        for unit in 1, 10, 7:
            try:
                solve([[value / unit for value in row] for row in A], [1, 2, 3])
                count += 1
            except SingularMatrixError:
                pass
    return count
answered(singular), answered(regular)"""
    assert two_files.answer(code, singular=singular, regular=regular) == [0, 3 * len(regular)]


@pytest.mark.parametrize("variable", ["MICROPYTHON_32", "MICROPYTHON_30", "CIRCUITPYTHON"])
def test_a_window_of_48_timestamps_fits_in_64_kb_from_source(variable, tmp_path):
    host = with_two_files(variable, tmp_path)
    code = """from sums import Sums
rows, sums = [], Sums()
for i in range(300):
    rows.append(([1800000007 + 60 * i], [20 + i / 8 + i * i % 7 / 4]))
    sums += Sums.of(*rows[-1])
    if len(rows) > 48:
        sums -= Sums.of(*rows.pop(0))
    if sums.n > 2:
        fit, whole = sums.solve(), [[2, 1, 7], [4, 6, 18]]
print(fit.predict([1800018000]))"""
    (tmp_path / "main.py").write_text(code)
    found = json.loads(run(host.program, "-X", "heapsize=64k", "main.py", cwd=tmp_path))
    rows = [(1800000007 + 60 * i, 20 + i / 8 + i * i % 7 / 4) for i in range(252, 300)]
    assert found == host.near(on_exact_line([1800018000], *zip(*rows)))


def test_flat_windows_are_exactly_flat(two_files):
    """30-bit floats read back with two more bits than they store, which must not be dropped."""
    code = """
fits = []
for tenths in range(1, 400):
    level = tenths / 10
    window = Sums.of([0, 1, 2], [0.1, level, level]) + Sums.of([3], [level]) - Sums.of([0], [0.1])
    fit = window.solve()
    fits.append([fit.coef_[0], fit.intercept - level])
fits"""
    assert two_files.answer(code) == [[0, 0]] * 399


def test_ints_solve_to_the_nearest_floats(two_files):
    """The machine's own division of two small floats is the reference."""
    code = """
wrong = 0
for top in range(-60, 60):
    for bottom in range(1, 60):
        wrong += solve([[bottom * 10**50]], [top * 10**50]) != [float(top) / float(bottom)]
wrong, determinant([[100000001, 100000000], [100000000, 99999999]])"""
    assert two_files.answer(code) == [0, -1]


def test_sums_travel_between_a_computer_and_a_board(two_files):
    ours = Sums.of([1_800_000_007, 1_800_000_067], [20.1, -1e-60])
    code = "(Sums.from_dict(saved) + Sums.of([1800000127], [0.625])).to_dict()"
    theirs = Sums.from_dict(two_files.answer(code, saved=ours.to_dict()))
    assert theirs == ours + Sums.of([1_800_000_127], [0.625])


def test_the_recipes(two_files):
    if two_files.json_module == "ujson":  # This old CircuitPython has other names for them.
        for module in "json", "os":
            (two_files.folder / f"{module}.py").write_text(f"from u{module} import *")
    code = (
        "\n".join(blocks("python", [ROOT / "docs/copying.md"]))
        + """
by_count, by_time = Window(5, 9999), Window(99, 180)
for row in zip(times, levels):
    by_count.add(*row)
    by_time.add(*row)
for window in by_count, by_time:
    save(window.sums, "sums.json")
trend = quick_line(load("sums.json").solve(), times[-1])
counts = [100, 900, 2000, 4000]
curve = calibrate(counts, [1 + c / 4 + c * c / 1024 for c in counts])
by_count.sums.solve().predict(times), [trend(time) for time in times], curve(1024)"""
    )
    times = [1_800_000_007 + 60 * k for k in range(12)]
    levels = [20 + k / 8 + k * k % 7 / 4 for k in range(12)]  # Any float can hold these exactly.
    by_count, by_time, degrees = two_files.answer(code, times=times, levels=levels)
    assert by_count == two_files.near(on_exact_line(times, times[-5:], levels[-5:]))
    assert by_time == two_files.near(on_exact_line(times, times[-4:], levels[-4:]))
    assert degrees == two_files.near(1281)

"""What boards run, on MicroPython's and CircuitPython's Unix ports, with long and short floats."""

import ast
import json
import math
import random
import shutil
import sys
from fractions import Fraction

import pytest

import purelinreg as p
from purelinreg.bundle import ON_MICROPYTHON, bundle

from ..shared import POST_X, POST_Y, ROOT, near, tool
from .test_hosts import BITS, run

pytestmark = pytest.mark.hosts

PROGRAMS = {
    "MICROPYTHON": "micropython",
    "MICROPYTHON_32": "micropython-32",
    "CIRCUITPYTHON": "circuitpython",
    "PYPY": "pypy3",
}
TIMES = [1_800_000_007 + 60 * k for k in range(40)]
LEVELS = [20 + k / 8 + k * k % 7 / 4 for k in range(40)]  # Any float can hold these exactly.


class Host:
    """An interpreter in a folder of its own."""

    def __init__(self, variable, folder):
        self.program, self.folder = tool(variable, PROGRAMS[variable]), folder
        self.has_short_floats = variable in ("MICROPYTHON_32", "CIRCUITPYTHON")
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


def with_bundle(variable, folder, names=()):
    (folder / "linreg.py").write_text(bundle(names, micropython=True), encoding="utf-8")
    host = Host(variable, folder)
    host.opening = "from linreg import *"
    return host


@pytest.fixture(params=PROGRAMS)
def two_files(request, tmp_path):
    return with_two_files(request.param, tmp_path)


@pytest.fixture(params=["MICROPYTHON", "MICROPYTHON_32"])
def board(request, tmp_path):
    return with_bundle(request.param, tmp_path, ON_MICROPYTHON)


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
fit = sums.solve()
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
    "back_substitute(rows)": [[2 / 5, 1 / 15]],
    "inverse(A)": [[0.75, -0.125], [-0.5, 0.25]],
    "determinant(A), determinant([[1, 2], [2, 4]])": [8, 0],
    "solve_exactly(A, [7, 18])": [[24, 8], 8],
    "solve_exactly(A, identity(2))": [[[6, -1], [-4, 2]], 8],
    "checked((1, 2), 'v', flat=True)": [[1], [2]],
    "is_flat([1]), is_flat(A)": [True, False],
    "machine_epsilon(1.0) * 2 ** (FLOAT_BITS - 1)": 1,
    "sums.table": [[4, 2, 10], [2, 2, 8], [10, 8, 38]],
    "Sums.of_whole([([1], 2), ([3], 1)], [2]).table": [[2, 2, 6], [2, 2, 6], [6, 6, 18]],
    "sums.normal_equations(True)": [[[4, 2], [2, 2]], [10, 8]],
    "sums.plus(sums).n, sums + Sums.of([0.1], [0.7]) - Sums.of([0.1], [0.7]) == sums": [8, True],
    "sums.table_at([1, 2, 1], 1)[1]": [4, 8, 16],
    "fit.intercept, fit.coef_, fit.predict([2, 0.5])": [1, [3], [7, 2.5]],
    "fit.exact_coefficients()": [[4, 12], 4],
    "fit.scaled_rss()": 16,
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
    defined = {node.name for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
    calls = ast.walk(ast.parse(LESSON_START + "\n".join(LESSON_CALLS)))
    used = {getattr(node, "id", None) or getattr(node, "attr", None) for node in calls}
    assert {name for name in defined - used if not name.startswith("_")} == set()


@pytest.mark.parametrize(
    "code, message",
    [
        ("solve([[1, 2], [3]], [1, 2])", "A row 1 has 1 entries"),
        ("Sums.of([1, 2], [1, float('nan')])", "y row 1, column 0 is nan"),
        ("Sums.of([1, None], [1, 2])", "X row 1, column 0 is None"),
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


@pytest.mark.parametrize("variable", ["MICROPYTHON", "MICROPYTHON_32", "CIRCUITPYTHON"])
def test_a_window_of_48_timestamps_fits_in_64_kb_from_source(variable, tmp_path):
    host = with_two_files(variable, tmp_path)
    code = """from sums import Sums
rows, sums = [], None
for i in range(300):
    rows.append(([1800000007 + 60 * i], [20 + i / 8 + i * i % 7 / 4]))
    sums = sums + Sums.of(*rows[-1]) if sums else Sums.of(*rows[-1])
    if len(rows) > 48:
        sums -= Sums.of(*rows.pop(0))
    if sums.n > 2:
        fit = sums.solve()
print(fit.predict([1800018000]))"""
    (tmp_path / "main.py").write_text(code)
    found = json.loads(run(host.program, "-X", "heapsize=64k", "main.py", cwd=tmp_path))
    rows = [(1800000007 + 60 * i, 20 + i / 8 + i * i % 7 / 4) for i in range(252, 300)]
    assert found == host.near(on_exact_line([1800018000], *zip(*rows)))


# The bundle.


def test_long_floats_give_the_bits_of_cpython(tmp_path):
    host = with_bundle("MICROPYTHON", tmp_path)
    found = run(host.program, shutil.copy(BITS, tmp_path), "linreg", cwd=tmp_path)
    assert found == run(sys.executable, BITS, PYTHONPATH=str(ROOT))


@pytest.mark.parametrize("name", ON_MICROPYTHON)
def test_each_name_that_is_offered_runs_alone(name, tmp_path):
    host = with_bundle("MICROPYTHON", tmp_path, [name])
    if name.endswith("Regression"):
        assert host.answer(f"{name}().fit([1, 2, 3], [2, 4, 7]).score([1, 2, 3], [2, 4, 7])") > 0.9
    else:
        assert host.answer(f"{name}.__name__") == name


K = range(1, 41)
MODELS = {
    "LinearRegression()": (TIMES, [3 + k / 2 for k in K]),
    "LinearRegression(False)": ([[k, k * k % 5] for k in K], [k - k * k % 5 / 8 for k in K]),
    "LinearRegression(exact=True)": ({"t": TIMES}, [[k, 100 - k] for k in K]),
    "PolynomialRegression(3)": (TIMES, [1 + k**3 for k in K]),
    "ExponentialRegression()": (TIMES[:9], [3 * 2**k for k in range(9)]),
    "PowerRegression()": (list(K), [5 * k**2 for k in K]),
    "StreamingRegression()": (TIMES, [3 + k / 2 for k in K]),
    "StreamingRegression(window=5)": (TIMES, [3 + k / 2 for k in K]),
}


@pytest.mark.parametrize("model", MODELS)
def test_every_model_fits_predicts_saves_and_loads(board, model):
    """y lies on the model's own curve, so the predictions must give it back."""
    X, y = MODELS[model]
    code = f"""
model = {model}.fit(X, y, [1 + k % 3 / 10 for k in range(len(y))])
copy = from_dict(json.loads(json.dumps(model.to_dict())))
same = copy.predict(X) == model.predict(X) and copy.coef_ == model.coef_
model.predict(X), model.score(X, y), same, str(model), model.to_dict()"""
    predictions, score, is_same, text, saved = board.answer(code, X=X, y=y)
    assert flat(predictions) == board.near(flat(y)) and score == board.near(1) and is_same
    on_computer = p.from_dict(saved)
    assert flat(on_computer.predict(X)) == board.near(flat(y)) and text == repr(on_computer)


@pytest.mark.parametrize("model", MODELS)
def test_every_model_from_a_computer_opens(board, model):
    X, y = MODELS[model]
    saved = eval(f"p.{model}").fit(X, y).to_dict()
    assert flat(board.answer("from_dict(saved).predict(X)", saved=saved, X=X)) == board.near(
        flat(y)
    )


@pytest.mark.parametrize("window", [None, 7])
@pytest.mark.parametrize("span", [600, 600.5, 600.1, 2000 / 3])
def test_a_span_travels_both_ways_and_carries_on(board, span, window):
    """Pairs of rows arrive out of order. The computer's rows are too long for short floats."""
    rows = [[TIMES[k ^ 1], LEVELS[k] + (0.1 if k < 30 else 0), 1 + k % 2 / 10] for k in range(40)]
    stream = p.StreamingRegression(window=window, span=span).fit(*zip(*rows[:30]))
    code = """
stream = from_dict(saved)
for row in rows:
    stream = from_dict(json.loads(json.dumps(stream.add(*row).to_dict())))
stream.predict(new), stream.span, stream.to_dict()"""
    found, found_span, saved = board.answer(
        code, saved=stream.to_dict(), rows=rows[30:35], new=TIMES
    )

    def expected(rows):
        largest = max(row[0] for row in rows)
        kept = [row for row in rows[-(window or 99) :] if largest - row[0] <= span]
        return on_exact_line(TIMES, *zip(*kept))

    assert found == board.near(expected(rows[:35])) and found_span == board.near(span)
    stream = p.from_dict(saved).partial_fit(*zip(*rows[35:]))
    assert stream.predict(TIMES) == board.near(expected(rows))


def test_a_row_that_only_rounding_kept_in_the_span_still_leaves_the_sums(board):
    code = "StreamingRegression(span=1).fit([-(2.0**-30), 0.5, 1], [100, 1, 2]).to_dict()"
    stream = p.from_dict(board.answer(code)).partial_fit([5, 6], [3, 5])
    assert (stream.coef_, stream.intercept) == ([2], -7)


SAVED_INPUTS = {
    "linear": [[1_700_000_000, 0], [1_700_000_001, 1], [1_700_000_002, 4]],
    "exact": {"x": [1, 2]},
    "polynomial": [10**9 + 4],
    "exponential": [1, 2],
    "power": [1, 2],
    "stream": [1, 2],
    "window": [1, 2],
}


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("name", SAVED_INPUTS)
def test_released_files_open(board, name, version):
    """tests/fitting holds the computer's own predictions to the data that were fitted."""
    saved, X = (
        json.loads((ROOT / f"tests/saved/{name}-{version}.json").read_text()),
        SAVED_INPUTS[name],
    )
    code = "model = from_dict(saved)\nmodel.predict(X), model.coef_, model.to_dict()"
    predictions, slopes, again = board.answer(code, saved=saved, X=X)
    model = p.from_dict(saved)
    assert flat([predictions, slopes]) == board.near(flat([model.predict(X), model.coef_]))
    assert p.from_dict(again).predict(X) == model.predict(X)
    assert str(p.summary(p.from_dict(again))) == str(p.summary(model))


def test_a_released_window_carries_on(board):
    saved = json.loads((ROOT / "tests/saved/window-1.json").read_text())
    found = board.answer("from_dict(saved).add(9, 1).predict([1, 2])", saved=saved)
    assert found == board.near(
        on_exact_line([1, 2], POST_X[7:] + [9], POST_Y[7:] + [1], [1, Fraction(1, 10), 1, 1])
    )


def test_a_format_1_power_of_timestamps_is_right_or_refused_with_the_remedy(board):
    saved = json.loads((ROOT / "tests/hosts/power-of-timestamps-1.json").read_text())
    times, y = [1_700_000_037 + 60 * k for k in range(40)], [20 + k / 25 for k in range(40)]
    logs = [math.log1p((time - times[0]) / times[0]) for time in times]
    expected = list(map(math.exp, on_exact_line(logs, logs, list(map(math.log, y)))))
    if board.has_short_floats:
        assert "on a computer, and save it again" in board.error("from_dict(saved)", saved=saved)
        saved = p.from_dict(saved).to_dict()
    assert board.answer("from_dict(saved).predict(x)", saved=saved, x=times) == board.near(expected)
    found = board.answer("PowerRegression().fit(x, y).predict(x)", x=times, y=y)
    assert found == board.near(expected)


def test_a_sound_model_that_is_too_large_for_short_floats_is_not_called_damaged(tmp_path):
    saved = p.LinearRegression().fit([0, 1], [0, 1e50]).to_dict()
    host = with_bundle("MICROPYTHON_32", tmp_path)
    assert "too large for this machine's floats" in host.error("from_dict(saved)", saved=saved)


def test_growth_beyond_the_range_of_floats_is_infinite(board):
    code = "str(ExponentialRegression().fit([0, 1], [1, 2]).predict([10000]))"
    assert board.answer(code) == "[inf]"


def test_ints_beyond_the_range_of_floats_have_logarithms(board):
    found = board.answer("ExponentialRegression().fit([0, 1], [1, 10**400]).b")
    assert found == board.near(400 * math.log(10))


@pytest.mark.parametrize(
    "X, message",
    [
        ("[[c, c * 1.8 + 32] for c in (15.2, 19.1, 32.3, 15.7, 17.2)]", "X columns 0 and 1"),
        ("[1, 2, None, 4, 5]", "X row 2 is None: fill it in"),
        ("[1, 2, '3', 4, 5]", "X row 2 is '3': convert text"),
        ("[1, 2, 3]", "y has 5 rows but X has 3"),
    ],
)
def test_bad_input_gets_the_usual_words(board, X, message):
    assert board.error(f"LinearRegression().fit({X}, [1, 5, 2, 4, 3])").startswith(message)


def test_ordinary_readings_are_not_refused(board):
    rng, tables = random.Random(0), []
    for _ in range(100):
        columns = [(20, 3, 1), (1013, 5, 1), (55, 10, 0), (3.3, 0.05, 3)]
        tables.append([[round(rng.gauss(m, s), d) for m, s, d in columns] for _ in range(12)])
    code = "[LinearRegression().fit(X, [2 * row[0] for row in X]).coef_ for X in tables]"
    assert board.answer(code, tables=tables) == [[2, 0, 0, 0]] * 100


def test_metrics(board):
    calls = {
        "mean_squared_error([1, 2], [2, 5])": 5,
        "root_mean_squared_error([0, 0], [0, 4], sample_weight=[3, 1])": 2,
        "mean_absolute_error([1, 2], [2, 5])": 2,
        "r2_score([1e30, 2e30, 3e30], [1e30, 2e30, 4e30])": 0.5,
        "r2_score([1e-30, 2e-30, 3e-30], [1e-30, 2e-30, 4e-30])": 0.5,
        "accuracy_score([0.5, 1.5, 1.5, 1.5], [0.5, 1.5, 1.5, 0.5])": 0.75,
        "log_loss(['no', 'yes'], [0.25, 0.75])": -math.log(0.75),
        "log_loss([0, 1], [1, 1]) > 7": True,
    }
    found = board.answer(", ".join(f"metrics.{call}" for call in calls))
    assert found == board.near(list(calls.values()))


@pytest.mark.parametrize("options", ["", "window=50", "span=49"])
def test_the_compiled_bundle_streams_in_192_kb(tmp_path, options):
    host = with_bundle("MICROPYTHON", tmp_path)
    run(tool("MPY_CROSS", "mpy-cross"), "linreg.py", cwd=tmp_path)
    (tmp_path / "linreg.py").unlink()
    code = f"""
trend = StreamingRegression({options})
for i in range(10000):
    trend.add(1700000000 + i, i / 3 + i % 7)
trend.intercept, trend.coef_[0]"""
    rows = [(1700000000 + i, i / 3 + i % 7) for i in range(9950 if options else 0, 10000)]
    assert host.answer(code, "-X", "heapsize=192k") == list(map(float, exact_line(*zip(*rows))))

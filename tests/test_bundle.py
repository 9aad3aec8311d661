"""The single files: their size, and that each works alone. hosts/ runs them on MicroPython."""

import builtins
import dis
import json
import math
import random
import struct
import subprocess
import sys
from collections import defaultdict
from types import SimpleNamespace

import pytest

import purelinreg as p
from purelinreg.bundle import bundle
from purelinreg.bundle.modules import Build, Module, defined_names

from .shared import ROOT, near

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


def loaded(source):
    names = {"__name__": "builtins"}
    exec(compile(source, "linreg.py", "exec"), names)
    return SimpleNamespace(**names)


@pytest.mark.parametrize("name", p.__all__)
@pytest.mark.parametrize("comments", [False, True])
def test_every_name_works_alone_and_gives_what_the_package_gives(name, comments, tmp_path):
    (tmp_path / "linreg.py").write_text(bundle([name], comments=comments), encoding="utf-8")
    use = USES.get(name, f"(m := {name}().fit(x, y)).predict(x), m.score(x, y), repr(m)")
    code = "import sys; sys.path.insert(0, '.')\nfrom linreg import *\n"
    code += f"{SETUP}print(ascii(str(({use}))))"
    printed = subprocess.check_output(
        [sys.executable, "-I", "-S", "-c", code], cwd=tmp_path, text=True
    )
    names = {each: getattr(p, each) for each in p.__all__}
    exec(f"{SETUP}result = {use}", names)
    assert printed.strip() == ascii(str(names["result"]))


def globals_used(code):
    used = {op.argval for op in dis.get_instructions(code) if op.opname == "LOAD_GLOBAL"}
    return used.union(*[globals_used(part) for part in code.co_consts if hasattr(part, "co_code")])


@pytest.mark.parametrize("name", p.__all__)
def test_no_bundle_mentions_a_name_that_it_lacks(name):
    """The branches that no example reaches, such as those of errors, must be whole too."""
    source = bundle([name])
    assert not globals_used(compile(source, "", "exec")) - {*vars(loaded(source)), *dir(builtins)}


def test_sizes():
    textbook = bundle(["TextbookRegression"])
    assert len(textbook.splitlines()) <= 280 and "# The ones multiply the intercept." in textbook
    assert len(bundle(["LinearRegression"]).encode()) <= 55_000
    assert len(bundle(["LinearRegression"], micropython=True).encode()) <= 35_000


def test_with_no_names_it_holds_the_core_the_curves_and_streams():
    library = loaded(bundle())
    stream = library.from_dict(p.StreamingRegression().fit([1, 2], [3, 5]).to_dict())
    assert stream.coef_ == library.baseLinearRegression().fit([1, 2], [3, 5]).coef_ == [2]
    assert library.matrix.transpose([[1, 2]]) == [[1], [2]] and not hasattr(library, "summary")
    with pytest.raises(ValueError, match="'Ridge' is not a model here"):
        library.from_dict(p.Ridge().to_dict())


def test_no_two_modules_give_one_name_two_meanings():
    """Constants and imports included, since all meet in one file."""
    meanings = defaultdict(set)
    for path in ROOT.glob("purelinreg/**/*.py"):
        name = ".".join(path.relative_to(ROOT / "purelinreg").with_suffix("").parts)
        if "__" not in name and not name.startswith(("cli", "bundle")):
            module = Module(name, Build(micropython=False, is_smallest=False))
            for statement in module.statements:
                for defined in defined_names(statement):
                    meanings[defined].add(name)
            for imported, origin in module.standard.items():
                meanings[imported].add(origin)
    clashes = {name for name, homes in meanings.items() if len(homes) > 1}
    assert clashes == {"TYPE_CHECKING", "__all__"}  # No bundle holds either.


@pytest.mark.parametrize(
    "arguments", [["--micropython", "lm"], ["--micropython", "summary"], ["Elastic"]]
)
def test_a_name_that_cannot_be_had_is_refused(arguments):
    command = [sys.executable, "-m", "purelinreg.bundle", *arguments]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode and not done.stdout and arguments[-1] in done.stderr


@pytest.fixture(params=[24, 22])
def board(request):
    """The MicroPython file, as it behaves once it has measured short floats."""
    source = bundle(micropython=True)
    (line,) = [line for line in source.splitlines() if line.startswith("\twhile 1.0 + ldexp")]
    counter = line.split("-")[1].split(")")[0]
    return loaded(source.replace(line, f"\twhile {counter} < {request.param}:"))


@pytest.mark.parametrize("rows", [20, 400])
def test_short_floats_keep_the_origin_of_a_saved_trend(board, rows):
    rng, times = random.Random(0), [1_700_000_007 + 3 * k for k in range(rows)]
    model = p.LinearRegression().fit(times, [30 + k / 50 + rng.gauss(0, 1) for k in range(rows)])
    on_board = board.from_dict(json.loads(json.dumps(model.to_dict())))
    assert on_board.predict(times) == near(model.predict(times), 5e-7)
    assert on_board.predict(times) != model.predict(times)  # Or the floats were not short.


def test_a_saved_power_law_does_not_depend_on_the_boards_logarithms(board):
    times = [1_700_000_037 + 60 * k for k in range(40)]
    model = p.PowerRegression().fit(times, [20 + k / 25 for k in range(40)])
    board.log = lambda x: struct.unpack("f", struct.pack("f", math.log(x)))[0]
    on_board = board.from_dict(json.loads(json.dumps(model.to_dict())))
    assert on_board.predict(times) == near(model.predict(times), 1e-5)


def test_short_floats_carry_more_rounding(board):
    def short(value):
        return struct.unpack("f", struct.pack("f", value))[0]

    X = [[short(c), short(c * 1.8 + 32)] for c in (15.2, 19.1, 32.3, 15.7, 17.2, 20.1)]
    for rows in X, [[round(a, 1), round(b, 2) + 1e-6 * k] for k, (a, b) in enumerate(X[::-1])]:
        with pytest.raises(ValueError, match="columns 0 and 1"):
            board.LinearRegression().fit(rows, [1, 5, 2, 4, 3, 7])

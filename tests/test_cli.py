import io
import json
import os
import subprocess
import sys
from dataclasses import asdict

import pytest

from purelinreg import __version__, cli, lm, predict_interval, read_csv, summary

from .shared import ROOT, near

SALES, FORMULA = str(ROOT / "docs/examples/sales.csv"), "log(quantity) ~ log(price) + region"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        try:
            status = cli.main(list(arguments)) or 0
        except SystemExit as stop:
            status = stop.code
        return (status, *capsys.readouterr())

    return run


def test_json_is_the_summary_with_the_extras(run, tmp_path):
    extras = [
        "--diagnose",
        "--explain",
        "--predict",
        SALES,
        "--plot",
        "fit.svg",
        "--weights",
        "price",
    ]
    status, out, err = run(SALES, FORMULA, "--json", *extras)
    result, model = (
        json.loads(out, parse_constant=pytest.fail),
        lm(FORMULA, read_csv(SALES), "price"),
    )
    assert (status, err, os.listdir(tmp_path)) == (0, "", ["fit.svg"])
    for name, value in asdict(summary(model)).items():
        assert result[name] == (value if value == value else None)
    assert tuple(result["predictions"][3].values()) == near(
        predict_interval(model, read_csv(SALES))[3]
    )
    assert result["diagnosis"]["rows"][0] == 2 and "Σ weight·log(price)" in result["explanation"]


def test_logistic(run):
    status, out, _ = run(
        SALES, "promotion ~ price", "--logistic", "--predict", SALES, "--plot", "a.svg"
    )
    assert status == 0 and "log-odds of 'yes' against 'no'" in out and "probability" in out


def test_new_rows_are_read_with_the_decimal_mark_of_the_fitted_file(run, tmp_path):
    (tmp_path / "old.csv").write_text("x;y\n1.000;2,5\n500;1,25\n")
    (tmp_path / "new.csv").write_text("x,note\n2.000,a\n")
    result = json.loads(run("old.csv", "y ~ x", "--predict", "new.csv", "--json")[1])
    assert result["predictions"][0]["fit"] == near(5, 1e-15)


def test_help_and_version(run):
    assert "examples:" in run("--help")[1] and __version__ in run("--version")[1]


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["none.csv", "y ~ x"], "none.csv: No such file"),
        ([".", "y ~ x"], ".: "),
        (["bad.csv", "y ~ x"], "bad.csv line 3, column 'x' is 'a\\nb'"),
        (["bad.csv", "y ~ z", "--weights", "z"], "bad.csv line 2, column 'z' is -1"),
        (["bad.csv", "y ~ log(z)"], "bad.csv line 2, column 'z' is -1"),
        (["bad.csv", "y ~ z", "--logistic"], "bad.csv: separation"),
        ([SALES, "quantity ~ prize"], "did you mean `price`?"),
        ([SALES, FORMULA, "--predict", "bad.csv"], "bad.csv has no column 'price'"),
        ([SALES, FORMULA, "--encoding", "klingon"], "--encoding is 'klingon'"),
        ([SALES, FORMULA, "--encoding", "utf-16"], "line 1 is not"),
        ([SALES, FORMULA, "--delimiter", "ab"], "one character"),
        ([SALES, FORMULA, "--plot", "bad.csv"], "ends in .svg"),
        ([SALES, FORMULA, "--plot", "no/a.svg"], "no/a.svg: No such file"),
        ([SALES, FORMULA, "--logistic", "--diagnose"], "leave out --logistic"),
        ([SALES], "required: formula"),
    ],
)
def test_a_mistake_gets_one_line_and_writes_nothing(run, tmp_path, arguments, message):
    (tmp_path / "bad.csv").write_text('x,y,z\n1,2,-1\n"a\nb",3,1\n')
    status, out, err = run("--plot", "a.svg", *arguments)
    assert status and not out and err.count("\n") == 1 and message in err
    assert os.listdir(tmp_path) == ["bad.csv"]


def test_standard_input_and_an_ascii_terminal():
    done = subprocess.run(
        [sys.executable, "-m", "purelinreg", "-", "y ~ .", "--delimiter", "tab", "--decimal", ","],
        input="é\ty\n1\t2,5\n2\t4,5\n".encode(),
        capture_output=True,
        cwd=ROOT,
        env={**os.environ, "PYTHONIOENCODING": "ascii"},
    )
    assert done.stdout.decode().splitlines()[2].split()[:2] == ["\\xe9", "2"]


def test_progress_shows_on_a_terminal(run, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr(sys, "stderr", Terminal())
    monkeypatch.setattr(cli, "QUIET_SECONDS", -1)
    assert run(SALES, FORMULA)[0] == 0 and "Reading line 61" in sys.stderr.getvalue()


def test_a_file_of_many_chunks(run, tmp_path):
    rows = [f"{i},{'ab'[i > 15000]},{1 + 2 * i + 7 * (i > 15000)}" for i in range(20_000)]
    (tmp_path / "big.csv").write_text("\n".join(["x,g,y", *rows, "1,c,"]))
    result = json.loads(run("big.csv", "y ~ x + g", "--json")[1])
    assert (result["coef"], result["n"], result["dropped"]) == ([1, 2, 7], 20_000, 1)

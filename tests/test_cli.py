import io
import json
import os
import subprocess
import sys
from dataclasses import asdict

import pytest

from purelinreg import (
    Ridge,
    __version__,
    anova,
    cli,
    inverse_predict,
    lm,
    predict_interval,
    read_csv,
    robust_summary,
    summary,
    to_source,
)

from .shared import FAULTS, ROOT, near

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


def test_without_a_formula_the_weights_are_neither_response_nor_predictor(run):
    _, out, _ = run(str(FAULTS / "weighted.csv"), "--weights", "w", "--json")
    expected = lm("area ~ conc", read_csv(FAULTS / "weighted.csv"), "w")
    assert json.loads(out)["equation"] == str(expected)


def test_a_failed_default_formula_is_named(run, tmp_path):
    (tmp_path / "f.csv").write_text("x,g\n1,a\n2,b\n3,a\n")
    assert "no formula was given, so this was 'g ~ .'" in run("f.csv")[2]


def test_no_flag_is_silently_passed_over(run):
    assert "leave out --inverse" in run(SALES, "quantity ~ price", "--source", "--inverse", "0")[2]
    assert "not robust" in run(SALES, FORMULA, "--robust", "--anova")[1]
    assert "Reading of log(quantity)" in run(SALES, "log(quantity) ~ price", "--inverse", "7")[1]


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
        ([SALES, FORMULA, "--logistic", "--robust"], "leave out --logistic"),
        ([SALES, FORMULA, "--level", "95"], "--level is 95"),
        ([SALES, FORMULA, "--save", "bad.csv"], "ends in .json"),
        ([SALES, FORMULA, "--save", "no/m.json"], "no/m.json: No such file"),
        ([SALES, FORMULA, "--save", "m.json", "--inverse", "3"], "one numeric x"),
        ([SALES, FORMULA, "--cluster", "shop"], "no column 'shop'"),
        ([SALES, FORMULA, "--source"], "'region' holds levels"),
        (["m.json"], "--plot needs the data"),
        ([], "required: file"),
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
    monkeypatch.setattr(cli.progress, "QUIET_SECONDS", -1)
    assert run(SALES, FORMULA)[0] == 0 and "Reading line 61" in sys.stderr.getvalue()


def test_a_file_of_many_chunks(run, tmp_path):
    rows = [f"{i},{'ab'[i > 15000]},{1 + 2 * i + 7 * (i > 15000)}" for i in range(20_000)]
    (tmp_path / "big.csv").write_text("\n".join(["x,g,y", *rows, "1,c,"]))
    result = json.loads(run("big.csv", "y ~ x + g", "--json")[1])
    assert (result["coef"], result["n"], result["dropped"]) == ([1, 2, 7], 20_000, 1)


def test_reading_options_carry_over_to_new_rows_but_for_the_lines(run, tmp_path):
    old = "1,2,3\nday,x,y\n01/02/24,0,1\n02/02/24,1,6\n03/02/24,-9,0\n04/02/24,0,7\nend,x,y\n"
    (tmp_path / "old.csv").write_text(old)
    (tmp_path / "new.csv").write_text("day,x\n" + "05/02/24,1\n" * 7)
    options = ["--header", "2", "--last", "6", "--dates", "dmy", "--missing=a,-9", "--missing", "b"]
    result = json.loads(
        run("old.csv", "y ~ day + x", *options, "--predict", "new.csv", "--json")[1]
    )
    assert (result["coef"], result["dropped"]) == ([1, 2, 3], 1)
    assert [row["fit"] for row in result["predictions"]] == [12] * 7


def test_missing_with_no_markers_leaves_only_empty_cells(run):
    arguments = [str(FAULTS / "na_level.csv"), "y ~ x + region", "--json"]
    assert json.loads(run(*arguments)[1])["dropped"] == 3
    assert json.loads(run(*arguments, "--missing=")[1])["dropped"] == 0
    assert "one number or two" in run(*arguments, "--missing=-99,99")[2]


def test_an_empty_row_to_predict_is_refused(run):
    new = str(FAULTS / "gap_new.csv")
    status, _, err = run(str(FAULTS / "weighted.csv"), "area ~ conc", "--predict", new)
    assert status and "gap_new.csv line 3 is empty" in err


def test_space_as_a_delimiter(run, tmp_path):
    (tmp_path / "f.txt").write_text("x y\n1,5  4\n2,5\t6\n")
    assert json.loads(run("f.txt", "y ~ x", "--delimiter", "space", "--json")[1])["coef"] == [1, 2]


def test_a_pipe_with_no_formula_and_no_header():
    done = subprocess.run(
        [sys.executable, "-m", "purelinreg", "-"],
        input="".join(f"{k} {2 * k}\n" for k in range(1, 11)),
        capture_output=True,
        text=True,
        cwd=ROOT,
    )
    assert done.stdout.splitlines()[2].split()[:2] == ["V1", "2"]
    assert "last column is fitted on the rest: V2 ~ ." in done.stdout


def test_a_saved_model_predicts_later_as_it_would_have(run, tmp_path):
    fit = [str(FAULTS / "two_digit_years.csv"), "y ~ day", "--dates", "dmy"]
    (tmp_path / "new.csv").write_text("day\n01/02/24\n")
    at_once = json.loads(run(*fit, "--save", "m.json", "--predict", "new.csv", "--json")[1])
    later = json.loads(run("m.json", "--predict", "new.csv", "--json")[1])
    assert later["predictions"] == at_once["predictions"]
    assert later["predictions"][0]["fit"] == near(1.04932619021 + 19 * 0.06447034132)
    before = (tmp_path / "m.json").read_text()
    assert run(*fit, "--save", "m.json", "--predict", "none.csv")[0] == 1
    assert (tmp_path / "m.json").read_text() == before
    (tmp_path / "m.json").write_text(before[:-99])
    assert "m.json is not a saved model" in run("m.json")[2]


def test_a_model_saved_from_python(run, tmp_path):
    (tmp_path / "m.json").write_text(json.dumps(Ridge(2).fit({"a": [-1, 1]}, [-3, 3]).to_dict()))
    (tmp_path / "new.csv").write_text("b,a\n0,2\n")
    assert run("m.json", "--predict", "new.csv")[1].split()[-2:] == ["1", "3"]
    (tmp_path / "new.csv").write_text("b,a\n0,2\n1,\n")
    assert "new.csv line 3" in run("m.json", "--predict", "new.csv")[2]


def test_weights_reach_the_prediction_interval(run):
    old, new = (str(FAULTS / name) for name in ("weighted.csv", "weighted_new.csv"))
    assert "95.90466  108.1459" in run(old, "area ~ conc", "--weights", "w", "--predict", new)[1]


def test_each_statistic_appears_in_text_and_in_json(run):
    table, formula = read_csv(SALES), "quantity ~ log(price)"
    model, extras = lm(formula, table), ["--level", "0.9", "--anova", "--inverse", "900"]
    for flags, options in (["--robust"], {}), (["--cluster", "week"], {"cluster": "week"}):
        result = json.loads(run(SALES, formula, *extras, *flags, "--json")[1])
        assert result["low"] == robust_summary(model, table, level=0.9, **options).low
        assert result["anova"]["sum_sq"] == anova(model).sum_sq
        found = tuple(result["inverse"][key] for key in ("x", "low", "high"))
        assert found == inverse_predict(model, 900, 0.9)
    text = run(SALES, formula, *extras, "--robust")[1]
    assert all(words in text for words in ("95%", "HC3", "Residuals", "Reading"))
    assert run(SALES, formula, "--source", "c")[1] == to_source(model, "c")


def test_the_usual_case_and_the_help_fit_a_page(run, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    assert len(run(SALES, FORMULA)[1].splitlines()) < 24 and len(run("--help")[1].splitlines()) < 50


def test_progress_shows_while_solving(capsys, monkeypatch):
    monkeypatch.setattr(cli.progress, "QUIET_SECONDS", -1)
    monkeypatch.setattr(cli.progress, "TICK_SECONDS", 0.001)
    shown = ""
    with cli.progress.Progress():
        while "Solving" not in shown:
            shown += capsys.readouterr().err
    assert capsys.readouterr().err.endswith(" \r")  # The line is wiped at the end.

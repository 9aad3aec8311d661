import csv
import errno
import io
import json
import os
import signal
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import pytest

from purelinreg import (
    ExponentialRegression,
    PowerRegression,
    Ridge,
    TheilSenRegression,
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
from purelinreg.cli import streams

from .shared import FAULTS, ROOT, near, peer

SALES, FORMULA = str(ROOT / "docs/examples/sales.csv"), "log(quantity) ~ log(price) + region"
SLOPES, WEAK = str(FAULTS / "two_slopes.csv"), str(FAULTS / "weak_slope.csv")
CALIBRATION = str(ROOT / "docs/examples/standards.csv"), "area ~ conc", "--weights", "1/conc^2"
UNKNOWNS = str(ROOT / "docs/examples/unknowns.csv")
needs_posix = pytest.mark.skipif(os.name != "posix", reason="it needs a POSIX shell or links")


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


@pytest.fixture
def run_json(run):
    def run_json(*arguments):
        status, out, err = run("--json", *arguments)
        assert (status, err) == (0, "")
        return json.loads(out, parse_constant=pytest.fail)

    return run_json


@pytest.fixture
def run_csv(run):
    def run_csv(*arguments):
        status, out, err = run("--csv", *arguments)
        assert (status, err) == (0, "")
        return list(csv.DictReader(io.StringIO(out)))

    return run_csv


def figures(row, *names):
    return [float(row[name]) for name in names]


def in_a_shell(words, **variables):
    return subprocess.run(
        f"'{sys.executable}' -m purelinreg {words}",
        shell=True,
        capture_output=True,
        cwd=ROOT,
        env={**os.environ, "PYTHONUNBUFFERED": "", **variables},
    )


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
        assert result[name] == json.loads(json.dumps(value), parse_constant=lambda nan: None)
    assert tuple(result["predictions"][3].values())[:3] == near(
        predict_interval(model, read_csv(SALES))[3]
    )
    assert (
        result["diagnosis"]["rows"][0] == 2
        and "sum of weight * log(price)" in result["explanation"]
    )


def test_logistic(run):
    status, out, _ = run(
        SALES, "promotion ~ price", "--logistic", "--predict", SALES, "--plot", "a.svg"
    )
    assert status == 0 and "log-odds of 'yes' against 'no'" in out and "probability" in out


def test_new_rows_are_read_with_the_decimal_mark_of_the_fitted_file(run, tmp_path):
    (tmp_path / "old.csv").write_text("x;y\n1.000;2,5\n500;1,25\n")
    (tmp_path / "new.csv").write_text("x;note\n2.000;a\n")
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
        ([SALES, FORMULA, "--by", "promotion"], "--plot is for one model"),
        ([SALES, FORMULA, "--where", "price > 99"], "is in the subset 'price > 99'"),
        ([SALES, FORMULA, "--where", "price"], "give a condition"),
        ([SALES, FORMULA, "--where", ""], "--where"),
        ([SALES, FORMULA, "--robust", "HC4"], "use 'HC0', 'HC1', 'HC2' or 'HC3'"),
        ([SALES, FORMULA, "--robust", "HC3", "--cluster", "week"], "always use HC1"),
        ([SALES, FORMULA, "--replicates", "3"], "--replicates goes with --inverse"),
        ([WEAK, "--inverse", "3", "--replicates", "0"], "replicates is 0"),
        ([WEAK, "y ~ exp(x)", "--inverse", "6", "--inverse", "-7"], "never reaches y = -7"),
        ([WEAK, "--inverse"], "--inverse has no reading"),
        ([WEAK, "--inverse", "3", "--between", "5", "1"], "--between is no range"),
        ([WEAK, "--csv", "--anova"], "leave out --anova"),
        ([WEAK, "--csv", "--predict", WEAK, "--inverse", "3"], "leave out --inverse"),
        ([WEAK, "--csv", "--predict", WEAK, "--robust"], "leave out --robust"),
        ([WEAK, "--csv", "--predict", "bad.csv"], "bad.csv line 3"),
        ([WEAK, "--sample", "x"], "--sample goes with --unknowns"),
        ([WEAK, "--skip-groups"], "--skip-groups goes with --by"),
        ([WEAK, "--unknowns", WEAK, "--sample", "x", "--replicates", "2"], "out --replicates"),
        ([SALES, "promotion ~ price"], "give --logistic"),
        ([SALES, "promotion ~ price", "--logistic", "--unknowns", SALES], "use --inverse"),
        ([WEAK, "--unknowns", "-", "--predict", "-"], "once"),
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
    monkeypatch.setattr(streams, "QUIET_SECONDS", -1)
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


@pytest.mark.parametrize(
    "name, formula, advice, rows",
    [
        ("stale_total.csv", "y ~ x", "--last -1", 5),
        ("stale_total.csv", "y ~ x", "--no-check", 6),
        ("minus_200.csv", "y ~ x", "--missing=-200", 6),
        ("minus_200.csv", "y ~ x", "--no-check", 8),
        ("short_header.csv", "V2 ~ V1", "--header 0", 3),
    ],
)
def test_advice_names_a_flag_that_works(run, run_json, name, formula, advice, rows):
    status, _, err = run(str(FAULTS / name), formula.replace("V2 ~ V1", "y ~ x"))
    assert status == 1 and advice in err
    assert not any(keyword in err for keyword in ["last=", "check=", "header=", "missing=["])
    assert run_json(str(FAULTS / name), formula, *advice.split())["n"] == rows


def test_a_warning_is_one_line_and_a_note(run):
    status, out, err = run(str(FAULTS / "price_99.csv"), "sold ~ price", "--robust", "--json")
    assert status == 0 and err.count("\n") == 1
    assert err.startswith("purelinreg: warning: ") and "line 7, column 'price' is '99'" in err
    assert any("--missing=99, or --no-check" in note for note in json.loads(out)["notes"])


def test_missing_with_no_markers_leaves_only_empty_cells(run):
    arguments = [str(FAULTS / "na_level.csv"), "y ~ x + region", "--json"]
    assert json.loads(run(*arguments)[1])["dropped"] == 3
    assert json.loads(run(*arguments, "--missing=")[1])["dropped"] == 0
    assert "one number or two" in run(*arguments, "--missing=-99,99")[2]


def test_a_row_with_a_gap_gets_empty_answers(run, run_json, run_csv, tmp_path):
    (tmp_path / "old.csv").write_text("x,y\n1,2\n2,4\n3,6\n")
    (tmp_path / "new.csv").write_text("x\n1\n\nNA\n3\n\n")
    arguments = "old.csv", "--predict", "new.csv"
    assert [row["fit"] for row in run_csv(*arguments)] == ["2.0", "", "", "6.0"]
    assert run_json(*arguments)["predictions"][1] == dict.fromkeys(
        ["fit", "low", "high", "outside"]
    )
    assert [len(line.split()) for line in run(*arguments)[1].splitlines()[-4:]] == [4, 1, 1, 4]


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
    assert run("m.json", "--predict", "new.csv")[1].split()[-4:] == ["1", "3", "not", "known"]
    assert run("m.json", "--csv")[1] == "term,coef\n(Intercept),0.0\na,1.5\n"
    (tmp_path / "m.json").write_text(json.dumps(PowerRegression().fit([1, 2], [3, 6]).to_dict()))
    (tmp_path / "new.csv").write_text("x\n2\nNA\n-1\n")
    assert "new.csv line 4 is -1" in run("m.json", "--predict", "new.csv")[2]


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
    monkeypatch.setattr(streams, "QUIET_SECONDS", -1)
    monkeypatch.setattr(streams, "TICK_SECONDS", 0.001)
    shown = ""
    with streams.progress_line():
        while "Solving" not in shown:
            shown += capsys.readouterr().err
    assert capsys.readouterr().err.endswith(" \r")  # The line is wiped at the end.


def test_where_is_the_subset_of_r(run, run_json):
    arguments = SALES, "quantity ~ price", "--where", 'region != "east" & price < 6'
    result = run_json(*arguments, "--robust", "--diagnose", "--explain", "--plot", "a.svg")
    assert (result["coef"], result["n"]) == (near([3159.607182040, -463.405624262]), 21)
    assert "39 rows outside the subset" in run(*arguments)[1]
    result = run_json(SALES, "promotion ~ price", "--logistic", "--where", 'region != "east"')
    assert result["coef"] == near([4.801284741407, -0.895425304696])


@pytest.mark.parametrize("flag, first, second", [("--where", "x > 1", "x < 5"), ("--by", "g", "x")])
def test_a_second_condition_or_grouping_is_not_dropped(run, flag, first, second):
    status, out, err = run(SLOPES, "y ~ x", flag, first, f"{flag}={second}")
    assert status == 2 and not out and f"{flag} is given twice" in err


@pytest.mark.hosts
def test_where_does_not_hold_a_long_file(run_json, tmp_path, monkeypatch):
    monkeypatch.setattr("purelinreg.formula.rows.MOST_CELLS_HELD", 100)
    monkeypatch.setattr("purelinreg.files.csv_text.BLOCK_SIZE", 2000)
    peaks = []
    for count in 4000, 4000, 16_000:  # The first run fills the caches.
        (tmp_path / "f.csv").write_text("x,y\n" + "".join(f"{k},{2 * k}\n" for k in range(count)))
        tracemalloc = pytest.importorskip("tracemalloc")
        tracemalloc.start()
        result = run_json("f.csv", "y ~ x", "--where", "x >= 10", "--inverse", "4")
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        assert (result["n"], result["inverse"]["outside"]) == (count - 10, True)
    assert peaks[2] < 1.5 * peaks[1]


def test_by_fits_each_group_alone_as_r_does(run, run_json):
    a, b = run_json(SLOPES, "--by", "g")["groups"].values()
    assert a["coef"] == near([0.246666666667, 0.948571428571])
    assert b["stderr"] == near([0.1908959660162, 0.0490175589808])
    lines = [line.split() for line in run(SLOPES, "y ~ x", "--by", "g")[1].splitlines()]
    assert lines[0] == ["a", "b"]
    assert lines[3:5] == [["x", "0.948571", "2.01714"], ["(0.0426)", "(0.04902)"]]
    result = run_json(SLOPES, "y ~ x", "--by", "g", "--weights", "x", "--where", "x > 1")
    assert result["groups"]["b"]["coef"] == near([-0.125714285714, 2.045714285714])


def test_by_names_a_group_that_lost_rows_or_cannot_be_fitted(run, tmp_path):
    status, out, err = run(str(FAULTS / "singleton.csv"), "y ~ x", "--by", "g")
    assert status and not out and "in the group g = 'c'" in err
    (tmp_path / "f.csv").write_text(Path(SLOPES).read_text() + "7,b,\n")
    out = run("f.csv", "y ~ x", "--by", "g")[1]
    assert "For b: Left out: 1 row with missing" in out and "outside" not in out


def test_a_thousand_groups_fit_the_width_of_a_page(run, tmp_path):
    rows = [f"s{g},{x},{g * x + x % 2}" for g in range(1000) for x in range(3)]
    (tmp_path / "f.csv").write_text("\n".join(["g,x,y", *rows]))
    lines = run("f.csv", "y ~ x", "--by", "g")[1].splitlines()
    slopes = [float(cell) for line in lines if line[:2] == "x " for cell in line.split()[1:]]
    assert sorted(slopes) == list(range(1000)) and max(map(len, lines)) <= 80


@pytest.mark.parametrize(
    "extra", ["--logistic", "--robust", "--cluster=x", "--anova", "--inverse=0", "--save=m.json"]
)
def test_by_refuses_what_is_for_one_model(run, extra):
    status, _, err = run(SLOPES, "y ~ x", "--by", "g", extra)
    assert status == 2 and f"{extra.split('=')[0]} is for one model" in err


@pytest.mark.parametrize(
    "arguments, kind, error",  # The sandwich, worked in R.
    [
        ([SLOPES, "y ~ x", "--robust", "HC0"], "HC0", 0.368340721269),
        (["--robust", "hc1", SLOPES, "y ~ x"], "HC1", 0.403497043774),
        ([SLOPES, "--robust=HC2", "y ~ x"], "HC2", 0.423106061065),
        ([SLOPES, "y ~ x", "--robust"], "HC3", 0.486787201971),
        ([SLOPES, "--robust", "y ~ x"], "HC3", 0.486787201971),
        (["--robust", SLOPES, "y ~ x"], "HC3", 0.486787201971),
        (["--rob", SLOPES, "y ~ x"], "HC3", 0.486787201971),
    ],
)
def test_robust_takes_a_kind_or_none_wherever_it_stands(run_json, arguments, kind, error):
    result = run_json(*arguments)
    assert (result["errors"], result["stderr"][1]) == (kind, near(error))


def test_hc1_serves_a_level_of_one_row_and_clusters(run_json):
    result = run_json(str(FAULTS / "singleton.csv"), "y ~ x + g", "--robust", "HC1")
    assert result["stderr"] == near([0.2397853844, 0.1140445301, 0.5925909392, 0.7346602831])
    clustered = SALES, FORMULA, "--cluster", "week"
    assert run_json(*clustered, "--robust") == run_json(*clustered)
    assert run_json(*clustered, "--robust", "HC1")["errors"] == "clustered"


def test_each_reading_is_answered_even_without_a_limit(run, run_json):
    readings = "--inverse", "60", "--inverse", "5", "--inverse", "-3", "--inverse", "5"
    answers = run_json(WEAK, *readings)["inverse"]
    assert [each["x"] for each in answers] == near([67.27777778, 28 / 9, -56 / 9, 28 / 9])
    assert [each["outside"] for each in answers] == [True, False, True, False]
    assert (answers[0]["low"], answers[0]["high"]) == (near(24.49521957), None)
    assert run_json(WEAK, "--inverse", "60")["inverse"] == answers[0]
    text = run(WEAK, *readings)[1]
    assert "60 67.27778 24.49522 inf" in " ".join(text.split())
    assert "inf  outside (x 1 to 6)" in text and text.count("outside") == 2


def test_the_range_of_x_is_that_of_the_rows_that_counted(run, run_json):
    arguments = WEAK, "y ~ x", "--inverse", "8.5"
    assert "outside (x 2 to 6)" in run(WEAK, "y ~ x", "--weights", "x - 1", "--inverse", "60")[1]
    assert run_json(*arguments, "--where", "x < 5", "--save", "m.json")["inverse"]["outside"]
    assert run_json("m.json", "--inverse", "8.5")["inverse"]["outside"] is True


@pytest.mark.parametrize("name", ["subset-3.json", "stream-3.json"])
def test_a_range_that_was_not_saved_is_not_taken_for_inside(run, run_json, run_csv, name):
    arguments = str(ROOT / "tests/saved" / name), "--predict", WEAK
    assert run_json(*arguments)["predictions"][0]["outside"] is None
    assert run_csv(*arguments)[0]["outside"] == "" and "not known" in run(*arguments)[1]


def test_replicates_narrow_the_limits(run_json):
    fit = str(FAULTS / "standards.csv"), "area ~ conc", "--weights", "1/conc^2"
    found = run_json(*fit, "--inverse", "31.4", "--replicates", "3")["inverse"]
    limits = [found[key] for key in ("x", "low", "high")]
    assert limits == near([30.69964531, 29.53019587, 31.96640722])


def test_a_date_off_the_calendar(run, run_json, tmp_path):
    rows = [f"2026-01-0{day},{y}" for day, y in enumerate([2, 6, 3, 9, 4, 8], 1)]
    (tmp_path / "f.csv").write_text("\n".join(["day,y", *rows]))
    soon, never = run_json("f.csv", "--inverse", "5", "--inverse", "1e9")["inverse"]
    assert (soon["x"], soon["high"], soon["outside"]) == ("2026-01-03T02:40:00", None, False)
    assert (never["x"], never["outside"]) == (None, True)
    text = run("f.csv", "--inverse", "1e9")[1]
    assert "no date" in text and "2026-01-06" in text


def test_odds_ratios_are_in_the_json(run_json):
    result = run_json(str(FAULTS / "case_control.csv"), 'I(k == "case") ~ x', "--logistic")
    odds = [result[key][1] for key in ("odds_ratio", "odds_low", "odds_high")]
    assert odds == near([1.8113716214530, 0.77639525862947, 4.22602677507], 1e-7)


def test_axis_labels(run, tmp_path):
    assert run(WEAK, "--plot", "a.svg", "--x-label", "Dose <mg>", "--y-label", "Yield")[0] == 0
    picture = (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert ">Dose &lt;mg&gt;<" in picture and ">Yield<" in picture
    assert "--x-label goes with --plot" in run(WEAK, "--x-label", "Dose")[2]


@needs_posix
@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize("flag, name", [("--save", "m.json"), ("--plot", "a.svg")])
def test_a_link_to_the_data_is_not_written_through(run, tmp_path, link, flag, name):
    data = tmp_path / "f.csv"
    data.write_text("x,y\n1,2\n2,5\n3,6\n")
    link(data, name)
    assert "holds the data" in run("f.csv", flag, name)[2]
    assert "holds the data" in run(WEAK, "--predict", "f.csv", flag, name)[2]
    assert b"holds the data" in in_a_shell(f"- {flag} '{tmp_path / name}' < '{data}'").stderr
    assert data.read_text() == "x,y\n1,2\n2,5\n3,6\n"


@needs_posix
def test_saving_keeps_links_and_permissions(run, tmp_path):
    saved, plain = tmp_path / "m.json", tmp_path / "plain"
    plain.touch()
    assert run(WEAK, "--save", "m.json")[0] == 0 and saved.stat().st_mode == plain.stat().st_mode
    saved.chmod(0o600)
    os.symlink(saved, "link.json")
    assert run(SLOPES, "--save", "link.json")[0] == run("m.json", "--save", "m.json")[0] == 0
    assert "gb" in run("m.json")[1] and saved.stat().st_mode & 0o777 == 0o600
    assert sorted(os.listdir()) == ["link.json", "m.json", "plain"]


def test_a_full_disk_blames_what_was_being_written(run, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left")

    def opened(path, mode, **options):
        file = open(path, mode, **options)  # noqa: SIM115
        assert path.parent == tmp_path.resolve()
        file.write = full
        return file

    (tmp_path / "m.json").write_text("older")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", opened)
        assert run(WEAK, "--save", "m.json") == (1, "", "purelinreg: m.json: No space left\n")
    assert os.listdir() == ["m.json"] and (tmp_path / "m.json").read_text() == "older"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"x,y")))
    monkeypatch.setattr(streams.shutil, "copyfileobj", full)
    assert "copying standard input to" in run("-")[2]


@needs_posix
@pytest.mark.parametrize(
    "words, message",
    [
        ("docs/examples/sales.csv > /dev/full", b"purelinreg: standard output: No space left"),
        ("docs/examples/sales.csv >&-", b"purelinreg: standard output is closed"),
        ("- <&-", b"purelinreg: standard input is closed"),
        ("none.csv 2>&-", b""),
    ],
)
def test_a_full_or_closed_stream_gets_one_line(words, message):
    if "/dev/full" in words and not os.path.exists("/dev/full"):
        pytest.skip("this system has no /dev/full")
    done = in_a_shell(words)
    assert (done.returncode, done.stdout) == (1, b"")
    assert done.stderr.startswith(message) and done.stderr.count(b"\n") <= 1


@needs_posix
def test_explain_on_a_cp1252_console():
    done = in_a_shell(f"'{WEAK}' --explain", PYTHONIOENCODING="cp1252")
    assert b"sum of x * y = 127" in done.stdout and b"\\u" not in done.stdout


def test_csv_holds_the_coefficients(run_csv):
    rows = run_csv(str(FAULTS / "durations.csv"), "time ~ km")
    assert list(rows[0]) == ["term", "coef", "stderr", "statistic", "p_value", "low", "high"]
    assert [float(row["coef"]) for row in rows] == near([-12.857142857, 366.428571429])
    rows = run_csv(SLOPES, "y ~ x", "--robust", "HC0")
    assert float(rows[1]["stderr"]) == near(0.368340721269)


def test_csv_keeps_cells_as_written_and_text_as_text(run, tmp_path):
    (tmp_path / "old.csv").write_text('x,y\n"$1,000.00",-1\n$0.00,0\n$500.00,-0.5\n')
    texts = ["=1+1", "+a", "-2+3", "@SUM(A1)", "\t=A1", 'é, "b"\nc']
    with open("new.csv", "w", encoding="utf-8", newline="") as file:
        rows = [["x", "=name", "low", "code"], *[["-2000", text, "-", "007"] for text in texts]]
        csv.writer(file).writerows(rows)
    out = run("old.csv", "--predict", "new.csv", "--csv")[1]
    names, *rows = csv.reader(io.StringIO(out))
    assert names == ["x", "'=name", "low", "code", "fit", "low_2", "high", "outside"]
    assert [row[1] for row in rows] == [f"'{text}" for text in texts[:-1]] + texts[-1:]
    assert rows[0] == ["-2000", "'=1+1", "-", "007", "2.0", "2.0", "2.0", "TRUE"]
    (tmp_path / "out.csv").write_text(out, encoding="utf-8")
    table = read_csv("out.csv")
    assert (table["x"], table["low"], table["outside"]) == ([-2000] * 6, [None] * 6, [True] * 6)


@pytest.mark.peers
def test_pandas_reads_the_csv(run):
    out = run(*CALIBRATION, "--unknowns", UNKNOWNS, "--csv")[1]
    frame = peer("pandas").read_csv(io.StringIO(out))
    assert frame["outside"].tolist() == [False, False, False, True, True]
    assert frame["low"][3] == near(-0.028087576993)


def test_csv_answers_have_the_decimal_mark_of_the_rows(run, tmp_path):
    (tmp_path / "f.csv").write_text("x;y\n1.000;2,5\n500;1,25\n")
    out = run("f.csv", "--predict", "f.csv", "--csv")[1]
    assert out.splitlines()[:2] == ["x;y;fit;low;high;outside", "1.000;2,5;2,5;;;FALSE"]


@needs_posix
def test_csv_is_utf8_on_any_console(tmp_path):
    (tmp_path / "f.csv").write_text("é,y\n1,2\n2,4\n", encoding="utf-8")
    done = in_a_shell(f"'{tmp_path / 'f.csv'}' --csv", PYTHONIOENCODING="ascii")
    assert "\né,2.0,".encode() in done.stdout


def test_csv_does_not_hold_the_new_rows(tmp_path, monkeypatch):
    monkeypatch.setattr("purelinreg.files.csv_text.BLOCK_SIZE", 2000)
    tracemalloc, peaks = pytest.importorskip("tracemalloc"), []
    for count in 3000, 3000, 12_000:  # The first run fills the caches.
        (tmp_path / "f.csv").write_text("x\n" + "".join(f"{k}.5\n" for k in range(count)))
        with open(tmp_path / "out.csv", "w") as out, monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", out)
            tracemalloc.start()
            cli.main([WEAK, "--predict", str(tmp_path / "f.csv"), "--csv"])
            peaks.append(tracemalloc.get_traced_memory()[1])
            tracemalloc.stop()
        assert (tmp_path / "out.csv").read_text().count("\n") == count + 1
    assert peaks[2] < 1.5 * peaks[1]


def test_a_late_mistake_leaves_no_part_of_the_table(run, tmp_path):
    (tmp_path / "f.csv").write_text("x\n" + "1.5\n" * 30_000 + "oops\n")
    status, out, err = run(WEAK, "--predict", "f.csv", "--csv", "--save", "m.json")
    assert (status, out, os.listdir()) == (1, "", ["f.csv"]) and "line 30002" in err


def test_predictions_are_flagged_by_each_predictor(run, run_json, tmp_path):
    rows = ["2026-01-05,3,east", "2026-01-04,3,east", "2026-01-05,9.4,east", "2026-01-05,9.39,east"]
    (tmp_path / "new.csv").write_text("\n".join(["week,price,region", *rows]))
    assert run(SALES, "quantity ~ week + price + region", "--save", "m.json")[0] == 0
    found = run_json("m.json", "--predict", "new.csv")
    assert [row["outside"] for row in found["predictions"]] == [False, True, True, False]
    assert "coef" in found
    text = run("m.json", "--predict", "new.csv")[1]
    assert text.startswith("New row") and "outside (price 2.66 to 9.39)" in text


def test_samples_of_unknowns_as_in_r(run, run_json, run_csv):
    assert run(*CALIBRATION, "--save", "m.json")[0] == 0
    for model in CALIBRATION, ["m.json"]:
        arguments = *model, "--unknowns", UNKNOWNS, "--sample", "sample"
        river, blank, spike = rows = run_csv(*arguments)
        names = "conc", "low", "high"
        assert figures(river, *names) == near([30.704920898, 29.581694253, 31.917374711])
        assert figures(blank, *names) == near([0.00798245811, -0.028087576993, 0.04350501244])
        assert figures(spike, *names) == near([137.24654808, 129.60398311, 145.84755465])
        assert [row["outside"] for row in rows] == ["FALSE", "TRUE", "TRUE"]
        first = run_json(*arguments)["unknowns"][0]
        assert (first["sample"], first["replicates"], first["x"]) == (
            "river",
            3,
            near(30.704920898),
        )
    (row,) = run_csv(*CALIBRATION, "--inverse", "0.11")
    assert figures(row, *names) == near([0.00798245811, -0.028087576993, 0.04350501244])


def test_unknowns_are_averaged_on_the_scale_that_was_fitted(run, run_csv, tmp_path):
    (tmp_path / "old.csv").write_text("x,y\n0,1\n1,2\n4,16\n")
    (tmp_path / "new.csv").write_text("id,y\n007,2\nNA,\n\n007,8\n007,\n")
    curve = ExponentialRegression().fit([0, 1, 4], [1, 2, 16])
    (tmp_path / "m.json").write_text(json.dumps(curve.to_dict()))
    for model in ["old.csv", "log(y) ~ x"], ["m.json"]:
        first, second = run_csv(*model, "--unknowns", "new.csv", "--sample", "id")
        assert (first["id"], first["replicates"], float(first["x"])) == ("007", "2", near(2))
        assert (second["id"], second["replicates"], second["x"]) == ("NA", "0", "")
    (tmp_path / "new.csv").write_text("id,y\na,2\n,8\n")
    assert "line 3, column 'id'" in run("m.json", "--unknowns", "new.csv", "--sample", "id")[2]


def test_unknowns_on_a_curve(run, tmp_path):
    (tmp_path / "old.csv").write_text("x,y\n1,1\n2,4\n3,9\n4,16\n")
    (tmp_path / "new.csv").write_text("y\n-1\n6.25\n")
    status, out, err = run("old.csv", "y ~ poly(x, 2)", "--unknowns", "new.csv", "--json")
    never, inside = json.loads(out)["unknowns"]
    assert (status, never["x"], inside["x"]) == (0, None, near(2.5))
    assert "warning: new.csv line 2: the fit never reaches" in err


@pytest.mark.parametrize("flags", [["--source", "--inverse"], ["--inverse", "--source", "python"]])
def test_source_for_the_inverse(run, flags):
    functions = {}
    exec(run(*CALIBRATION, *flags)[1], functions)
    assert functions["inverse"](140) == near(137.24654808)


def test_small_groups_are_skipped_and_named(run, run_json):
    arguments = str(FAULTS / "small_groups.csv"), "y ~ x", "--by", "g"
    assert all(words in run(*arguments)[2] for words in ["'b', 'd'", "give --skip-groups"])
    arguments += ("--skip-groups",)
    assert list(run_json(*arguments)["skipped"]) == ["b", "d"]
    assert "Left out: the group 'd'" in run(*arguments)[1]
    _, out, err = run(*arguments, "--csv")
    rows = [row for row in csv.DictReader(io.StringIO(out)) if row["term"] == "x"]
    assert {row["g"]: float(row["coef"]) for row in rows} == near({"a": 1.95, "c": 0.95})
    assert "the group 'b'" in err and "the group 'd'" in err


def test_each_row_is_predicted_by_its_own_group(run, tmp_path):
    (tmp_path / "new.csv").write_text("zip,x\n90210,2\n01234,4\n1234,2\n,2\n")
    arguments = str(FAULTS / "postcodes.csv"), "y ~ x", "--by", "zip", "--predict", "new.csv"
    _, out, err = run(*arguments, "--json")
    result = json.loads(out)
    assert list(result["groups"]) == ["01234", "90210"] and "['1234'], which were not" in err
    assert [row["fit"] for row in result["predictions"]] == [near(6.1 / 3), near(7.9), None, None]
    assert [row["outside"] for row in result["predictions"]] == [False, True, None, None]


@pytest.mark.parametrize(
    "name, arguments, coefficients",
    [
        ("minus_200.csv", ["y ~ x", "--missing=-200"], [100]),
        ("compact_dates.csv", ["kwh ~ day"], [1]),
        ("postcodes.csv", ["y ~ x", "--where", 'zip == "01234"'], [0.1, 1.95]),
        ("attached_units.csv", [], [74.65, -1.7]),
        ("headerless_units.csv", [], [1, 2]),
        ("short_header.csv", ["V2 ~ V1", "--header", "0"], [-1 / 3, 2.25]),
        ("date_and_time.csv", ["v ~ I(date + time)"], [2]),
    ],
)
def test_ordinary_files_give_the_coefficients_of_r(run_json, name, arguments, coefficients):
    found = run_json(str(FAULTS / name), *arguments)["coef"]
    assert found[-len(coefficients) :] == near(coefficients)


def test_the_notes_on_degrees_and_baselines(run):
    text = " ".join(run(str(FAULTS / "bend.csv"), "y ~ poly(x, 3)")[1].split())
    assert "7.372e-10, 5.067e-08, 0.6082" in text
    text = run(str(FAULTS / "two_sites.csv"), "y ~ trt", "--by", "site")[1]
    assert "Baseline: trt = ctl" in text and "Baseline: trt = high" in text


def test_a_saved_theil_sen_line(run_csv, tmp_path):
    model = TheilSenRegression().fit(*read_csv(FAULTS / "timings.csv").values())
    (tmp_path / "m.json").write_text(json.dumps(model.to_dict()))
    found = [float(row["coef"]) for row in run_csv("m.json")]
    assert found == near([-0.014285714286, 0.001014285714])


def test_a_condition_cuts_at_the_midnight_of_the_files_clock(run, run_json, tmp_path):
    times = ["01T22:00", "01T23:00", "02T00:00", "02T08:00"]
    text = "t,y\n" + "".join(f"2026-01-{t}+09:00,{y}\n" for t, y in zip(times, [1, 1, 5, 5]))
    (tmp_path / "f.csv").write_text(text)
    assert run_json("f.csv", "y ~ 1", "--where", 't >= "2026-01-02"')["n"] == 2
    assert run("f.csv", 'y ~ I(t >= "2026-01-02")', "--save", "m.json")[0] == 0
    found = run_json("m.json", "--predict", "f.csv")["predictions"]
    assert [row["fit"] for row in found] == [1, 1, 5, 5]
    (tmp_path / "f.csv").write_text(text + "2026-01-02T09:00+10:00,5\n")
    assert "give the time a zone" in run("f.csv", "--where", 't >= "2026-01-02"')[2]


@needs_posix
def test_a_signal_leaves_no_copy_of_piped_data(tmp_path):
    command, variables = [sys.executable, "-m", "purelinreg", "-"], {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, cwd=ROOT, env=os.environ | variables
    ) as child:
        child.stdin.write(b"1,2\n" * 500_000)  # More than a pipe holds, so the copying has begun.
        child.stdin.flush()
        child.terminate()
    assert (child.returncode, os.listdir(tmp_path)) == (-signal.SIGTERM, [])


@needs_posix
def test_a_signal_leaves_no_draft(tmp_path):
    (tmp_path / "m.json").write_text("older")
    code = "import os, shutil, signal; from purelinreg.cli import main\n"
    code += "shutil.copymode = lambda *_: os.kill(os.getpid(), signal.SIGTERM)\nmain()"
    files = "--plot", tmp_path / "a.svg", "--save", tmp_path / "m.json"
    done = subprocess.run([sys.executable, "-c", code, WEAK, *files], cwd=ROOT)
    assert (done.returncode, sorted(os.listdir(tmp_path))) == (-signal.SIGTERM, ["a.svg", "m.json"])
    assert json.loads((tmp_path / "m.json").read_text())["model"] == "FormulaRegression"


@pytest.mark.parametrize("by", [[], ["--by", "g"]])
def test_csv_counts_the_rows_that_were_left_out(run, tmp_path, by):
    (tmp_path / "gap.csv").write_text("g,x,y\na,1,2\na,2,5\na,3,NA\na,4,8\n")
    status, out, err = run("gap.csv", "y ~ x", "--csv", *by)
    assert status == 0 and "Left out" not in out and "Left out: 1 row with missing values" in err
    assert "Left out: 1 row at the end" in run("gap.csv", "y ~ x", "--csv", "--last=-1", *by)[2]


def test_two_cluster_columns_are_out_of_scope(run, tmp_path):
    (tmp_path / "panel.csv").write_text("a,b,x,y\nu,p,1,2\nu,q,2,5\nv,p,3,6\nv,q,4,8\n")
    assert "two-way clusters" in run("panel.csv", "y ~ x", "--cluster", "a,b")[2]


def test_a_file_with_another_delimiter_does_not_inherit_the_decimal_mark(run, tmp_path):
    (tmp_path / "german.csv").write_text("x;y\n0;0,5\n1;2,5\n2;4,5\n")
    (tmp_path / "english.csv").write_text("id,x\nA,5.125\n")
    status, _, err = run("german.csv", "y ~ x", "--predict", "english.csv")
    assert status == 1 and "'5.125'" in err and "--decimal" in err
    run("german.csv", "y ~ x", "--save", "model.json")
    _, out, _ = run("model.json", "--predict", "english.csv", "--decimal", ".", "--json")
    assert json.loads(out)["predictions"][0]["fit"] == 10.75


def test_csv_keeps_numbers_with_units_from_becoming_formulas(run, tmp_path):
    (tmp_path / "fit.csv").write_text("x,y\n0,1\n1,3\n2,6\n")
    cells = ["-1 A1", "-2/A", "+1 555 123", "-1.5e-3", "-5%"]
    (tmp_path / "new.csv").write_text("id,x\n" + "".join(f"{cell},1\n" for cell in cells))
    _, *rows = run("fit.csv", "y ~ x", "--predict", "new.csv", "--csv")[1].splitlines()
    assert [row.startswith("'") for row in rows] == [True, True, True, False, False]


def test_words_among_new_readings_are_offered_as_markers(run, tmp_path):
    (tmp_path / "fit.csv").write_text("x,y\n0,1\n1,3\n2,6\n")
    (tmp_path / "new.csv").write_text("id,y\nA,2\nA,n.d.\nB,<LOQ\nC,none found\n")
    assert "--missing" in run("fit.csv", "y ~ x", "--unknowns", "new.csv")[2]

"""New rows, read by the conventions of the file that was fitted."""

import json
from datetime import datetime

import pytest

from purelinreg import lm


@pytest.fixture
def new(read):
    def new(fitted, text, **options):
        conventions = json.loads(json.dumps(read(fitted, **options).conventions(["x"])))
        return read(text).for_prediction(conventions)["x"]

    return new


def test_conventions(read):
    table = read("day;x;y\n31.01.2024;1,5%;1\n", missing="-9")
    assert table.conventions(["day", "x"]) == {
        "decimal": ",",
        "delimiter": ";",
        "dates": "dmy",
        "missing": ["-9"],
        "signs": {"x": "%"},
        "unit_rows": 0,
        "date_columns": ["day"],
        "race_times": [],
        "check": True,
    }


def test_conventions_settle_what_the_file_leaves_open(new):
    assert new("x;y\n1;2,05\n", "x\n2.000\n") == [2000]
    assert new("x,y\n1.125,2\n", "x\n2.000\n") == [2]
    assert new("x\n01/31/2024\n", "x\n02/03/2024\n") == [datetime(2024, 2, 3)]
    assert new("x\n01/02/24\n", "x\n02/03/24\n", dates="dmy") == [datetime(2024, 3, 2)]
    assert new("x\nEU\nNA\n", "x\nNA\n", missing=[]) == ["NA"]
    assert new("x,y\nkg,m\n1,2\n", "x,y\nkg,m\n5,6\n") == [5]
    assert new("x\n2009-08\n2009-09\n", "x\n2009-10\n") == [datetime(2009, 10, 1)]
    assert new("x\n5%\n", "x\n6%\n") == [6]


def test_the_files_own_evidence_and_options_come_first(new, read):
    assert new("x\n1,25\n", "x\n2.000\n0.5\n") == [2, 0.5]
    assert new("x\n01/31/2024\n", "x\n02/03/2024\n13/03/2024\n")[0] == datetime(2024, 3, 2)
    assert read("x\n1\n2\n", missing="1").for_prediction({"missing": ["2"]})["x"] == [None, 2]


def test_new_rows_may_leave_out_the_unit(new):
    assert new('x\n"$1,000.00"\n', "x\n1000\n") == [1000]
    assert new("x\n5 kg\n", "x\n6\n") == [6]


def test_eight_digits_are_what_they_were_in_the_fit(new):
    assert new("x\n19000000\n21000000\n", "x\n20010101\n") == [20010101]
    assert new("x\n2001-02-03\n", "x\n20010101\n") == [datetime(2001, 1, 1)]


def test_numbers_that_were_data_in_the_fit_stay_data(new):
    assert new("x\n1\n", "x\n1\n2\n3\n-999\n", check=False)[-1] == -999


def test_dates_that_fit_any_order_settle_nothing(new):
    with pytest.raises(ValueError, match="ambiguous"):
        new("x\n2024-01-31\n", "x\n02/03/2024\n")


@pytest.mark.parametrize(
    "fitted, cell",
    [
        ("5%", "0.05"),
        ("0.05", "5%"),
        ("$5", "€5"),
        ("5 ns", "5 ms"),
        ("0:12:00", "720"),
        ("0:12:00", "12:00"),
    ],
)
def test_another_sign_is_refused(new, fitted, cell):
    with pytest.raises(ValueError, match="column 'x' is .*but in the fit it was"):
        new(f"x\n{fitted}\n", f"x\n{cell}\n")


@pytest.mark.parametrize(
    "text, line",
    [
        ("x,w\n1,1\n,\n2,1\n", 3),
        ("x\n1\n\n2\n", 3),
        ("x\n\n2\n", 2),
        ('x\n1\n""\n2\n', 3),
        ("x\n1\n" + "\n" * 200_000 + "2\n", 3),
    ],
    ids=range(5),
)
def test_an_empty_row_amid_the_rows(read, text, line):
    table = read(text)
    values = table.for_prediction({})["x"]
    assert values[line - 2] is None and len(values) == text.count("\n") - 1
    with pytest.raises(ValueError, match=f"line {line}, column 'x' is missing"):
        lm("y ~ x", {"x": [1, 2], "y": [3, 5]}).predict(table)
    assert table["x"][-1] == 2


def test_every_row_is_kept(read):
    assert read("Title\n\nx,w\n1,1\n2,1\n\n,\n").for_prediction({})["x"] == [1, 2]
    assert read("x\n12\n15\n9\n20\n17\n11\n14\n98\n").for_prediction({})["x"][-1] == 98
    labels = read("g\nA\n01\n02\n").for_prediction({})
    assert next(labels.chunks({"g": "text"}))[1] == {"g": ["A", "01", "02"]}

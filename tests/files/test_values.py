"""Missing values, dates, decimal marks, signs and bools."""

from datetime import datetime

import pytest
from hypothesis import given, strategies as st

from purelinreg import DataWarning, lm, summary
from purelinreg.files import csv_text
from purelinreg.files.column_reader import ColumnReader
from purelinreg.files.csv_text import CsvFile, Options
from purelinreg.files.spelling import parse_date, parse_number, plain_dates, plain_numbers
from purelinreg.files.table import Table


def column(cells):
    return "x;g\n" + "".join(f"{cell};a\n" for cell in cells)


@pytest.mark.parametrize(
    "rest, code",
    [
        ([350.1, 351.7, 353.4], -99.99),
        ([-5, 12, 30], -99.9),
        ([0, 52_000, 130_000], -9999),
        ([1, 5, 3, 4, 2, 99], 99),
        ([0, 52_000, 130_000, 9, 700] * 2, -99),
        ([18, 65, 40, 33, 90], 999),
        ([1990, 2020, 2001], 9999),
    ],
)
def test_a_code_is_refused_until_it_is_named_or_vouched_for(read, rest, code):
    text = column([rest[0], code, *rest[1:]])
    with pytest.raises(ValueError, match=f"line 3, column 'x'.*missing=..{code}'.,"):
        read(text)["x"]
    assert read(text, missing=str(code))["x"][1] is None
    assert read(text, missing=[code])["x"][1] is None
    assert read(text, check=False)["x"][1] == code
    assert len(list(read(text).chunks({"x": "labels"}))) == 1


@pytest.mark.parametrize("code", [-9, -200, -7777, -88.8])
@pytest.mark.parametrize("rows", [5, 50_000])
def test_a_repeated_negative_code_needs_no_nines(read, code, rows):
    rest = [1 + i % 5 for i in range(rows)]
    with pytest.raises(ValueError, match=f"line 3, column 'x'.*missing=..{code}'.,"):
        read(column([3, code, *rest, code]))["x"]


def test_a_falling_column_has_no_code(read):
    values = [-(i // 2) for i in range(60_000)]
    assert read(column(values))["x"] == values


def test_the_remedy_for_a_code_names_the_other_codes_too(read):
    table = read("x,y,g\n1,5,a\n-99.9,6,NA\n2,-9999,b\n4,8,a\n")
    with pytest.raises(ValueError, match="missing=..-9999', '-99.9'., or check=False"):
        lm("y ~ x + g", table)


@pytest.mark.parametrize(
    "values",
    [
        list(range(100)),
        [1, 2, 3, 99],
        [1, 5, 3, 4, 2, 99],
        [4.99, 9.99, 12.99, 14.99, 19.99] * 4 + [99.99, 99.99],
        [-10, 10] * 6,
        [-1, -1, 1, 2, 1, 2, 1, 2],
        [-200, 11, 14, 18, 21, 24],  # An outlier, but not a repeated one.
        [-122.4, -122.4, -74.0, -73.9, -73.8, -74.1, -74.2],
        [9, 19, 29, 39, 49, 99],
        [95.1, 95.2, 95.3, 95.2, 95.1, 99],
        [120, 450, 300, 999, 80, 610],
        [1013.2, 1011.5, 999.9, 1012.8, 1014.1, 1012.2],
        [-60, -65, -70, -62, -99],
        [-50, 80, 20, -99, 140],
    ],
)
@pytest.mark.filterwarnings("ignore::purelinreg.DataWarning")
def test_honest_extremes(read, values):
    assert read(column(values))["x"] == values


def test_codes_at_both_ends_do_not_hide_each_other(read):
    text = column([-3, 1, 9999, 4, -2, 0, -9999, 2])
    with pytest.raises(ValueError, match="missing=..-9999', '9999'"):
        read(text)["x"]
    with pytest.raises(ValueError, match="missing=..9999', '-9999'"):
        read(text, missing=9999)["x"]


def test_a_real_outlier_is_not_listed_with_a_code(read):
    with pytest.raises(ValueError, match=r"missing=\['998', '999'\]"):
        read(column([*range(18, 90), 300, 998, 999]))["x"]


def test_one_sign_is_one_warning_and_a_note(read):
    table = read("x,y\n" + "".join(f"{x},{x % 7}\n" for x in [*range(100, 120), 65535, 65535]))
    with pytest.warns(DataWarning, match="line 22, column 'x' is '65535'.*missing=") as caught:
        lm("y ~ x", table)
        result = summary(lm("y ~ x", table))
    assert (result.n, result.notes) == (22, [f"{warning.message}." for warning in caught])
    assert table.notes(["y"]) == []


def test_markers_that_are_numbers_add_to_the_usual_ones(read):
    table = read("x,g\n-200,a\n1,NA\n-,b\n", missing=-200)
    assert dict(table) == {"x": [None, 1, None], "g": ["a", None, "b"]}


def test_the_advice_for_a_word_among_numbers_works(read):
    text = column([1, "NA", "lost", 2])
    with pytest.raises(ValueError, match=r"missing=\['NA', 'lost'\]$"):
        read(text)["x"]
    assert read(text, missing=["NA", "lost"])["x"] == [1, None, None, 2]
    with pytest.raises(ValueError, match="last=-2$"):
        read(column([1, 2, 3, "Source", "Notes"]))["x"]


@pytest.mark.parametrize(
    "cells, values, per_day",
    [
        (["0:12:00", "1:01:00.5", "-0:00:30", "100:00:00"], [720, 3660.5, -30, 360000], 86400),
        (["5:30", "06:00", "125:07,5"], [330, 360, 7507.5], 1440),
        (["12:05 am", "12:05 PM", "6:30pm"], [5, 725, 1110], 1440),
        (["59:30", "1:00:00", "1:01:00"], [3570, 3600, 3660], 86400),
        (["0:01", "0:02", "0:03", "16:39"], [1, 2, 3, 999], 1440),
        (["1", "2"], [1, 2], None),
    ],
)
def test_a_time_is_a_count_of_its_last_field(read, cells, values, per_day):
    table = read(column(cells))
    assert (table["x"], table.units_per_day("x")) == (values, per_day)


@pytest.mark.parametrize(
    "cells",
    [
        ["06:00", "06:00:30"],
        ["330", "5:30"],
        ["5:30", "5:60"],
        ["1:00:00", "1:60:00"],
        ["1:00 am", "13:00 am"],
        ["2026-01-01 1:00 am", "2026-01-01 13:00 am"],
        ["2026-01-01T00:00:00.000001000", "2026-01-01T00:00:00.000001001"],
    ],
)
def test_a_time_that_cannot_be_read_as_it_is_written(read, cells):
    with pytest.raises(ValueError, match=f"line 3, column 'x' is '{cells[1]}'"):
        read(column(cells))["x"]


def test_eight_digits_are_dates_only_if_they_all_are(read):
    days = [20260130, 20260131, 20260201] * 9000
    assert read(column(days))["x"][2] == datetime(2026, 2, 1)
    assert read(column([*days, 20260132]))["x"][2] == 20260201
    assert read(column(days)).kinds({"x": "labels"}) == {"x": "number"}


def test_a_leading_zero_can_be_kept(read):
    def spelt(cells):
        return [x for _, part in read(column(cells)).chunks({"x": "spelt"}) for x in part["x"]]

    assert spelt([90210] * 30_000 + ["01234"])[-2:] == ["90210", "01234"]
    assert spelt(["1.0", "0.5", "0"]) == [1, 0.5, 0]


@given(
    st.lists(st.datetimes(), min_size=1, max_size=3),
    st.sampled_from(["minutes", "seconds", "microseconds"]),
    st.sampled_from(["", "Z", "+09:00", "-0330", "+01"]),
)
def test_plain_dates_agree_with_the_general_way(moments, digits, zone):
    cells = [moment.isoformat(timespec=digits) + zone for moment in moments]
    general = [parse_date(cell).get("dmy") for cell in cells]
    assert plain_dates(cells) == (None if None in general else general)


def test_late_dates_in_another_form_are_judged_with_the_whole_column(read):
    iso = ["2026-01-01"] * 20_000
    values = read(column([*iso, "01/02/2026", *iso, "13/02/2026"]))["x"]
    assert values[20_000] == datetime(2026, 2, 1)


def test_a_numeric_marker_matches_however_it_is_spelt(read):
    assert read(column(["1.5", "-99.990"]), missing="-99.99")["x"] == [1.5, None]
    assert read(column(["1,5", "-99,99"]), missing="-99.99")["x"] == [1.5, None]
    assert read(column(["1,5", "-99,990"]), missing="-99,99")["x"] == [1.5, None]


def test_missing_replaces_the_usual_markers(read):
    assert read(column(["NA", "EU", "", "x"]), missing="x")["x"] == ["NA", "EU", None, None]
    for marker in "NA", "-":
        with pytest.raises(ValueError, match=f"line 3, column 'x' is '{marker}'.*missing="):
            read(column([1, marker, 2]), missing="x")["x"]


def test_markers_are_those_that_were_met(read):
    table = read("x,g,y\n1,.,1\n NA,a,2\n,None,3\n-,b,4\n")
    assert dict(table)["g"] == [None, "a", "None", "b"]
    assert [table.markers(name) for name in "xgy"] == [["", "-", "NA"], ["."], []]


@pytest.mark.parametrize(
    "cell, order",
    [
        ("03.02.2024", "dmy"),
        ("02.03.2024", "mdy"),
        ("3/2/24", "dmy"),
        ("02-03-24", "mdy"),
        ("24.02.03", "ymd"),
        ("2024-02-03", "dmy"),
        ("3-Feb-24", None),
        ("FEBRUARY 3, 2024", None),
    ],
)
def test_dates(read, cell, order):
    assert read(column([cell]), dates=order)["x"] == [datetime(2024, 2, 3)]


def test_seasons_are_labels_unless_they_stand_among_months(read):
    seasons = ["1999-00", "2009-10", "2011-12", "2012-13"]
    assert read(column(seasons).replace(";a", ";1"))["x"] == seasons
    assert read(column(["2009-10", "2009-11"]))["x"] == [datetime(2009, m, 1) for m in (10, 11)]
    assert read(column(["2009-10"]), dates="ymd")["x"] == [datetime(2009, 10, 1)]


@pytest.mark.parametrize("error", ["#DIV/0!", "#VALUE!", "#NAME?", "#WERT!", "Err:502"])
def test_errors_of_spreadsheets_are_missing(read, error):
    assert read(column([1, error, 2]))["x"] == [1, None, 2]


def test_times_and_zones(read):
    cells = ["2024-02-03 12:30 am", "2024-02-02T21:00-03:30", "2024-02-03 1:00:00+00:30"]
    assert read(column(cells))["x"] == [
        datetime(2024, 2, 3, 0, 30),
        *[datetime.fromisoformat("2024-02-03 00:30Z")] * 2,
    ]


def test_a_date_against_the_given_order(read):
    with pytest.raises(ValueError, match="line 3, column 'x' .*dates='mdy'"):
        read(column(["01/02/2024", "13/02/2024"]), dates="mdy")["x"]


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    "other", [["1", "2,4", "3"], ["1,2", "4,2"], ["12,3", "7,4"], ["310,45", "0,2"], ["01,07"]]
)
def test_lists_in_another_column_prove_no_decimal_comma(read, delimiter, other):
    rows = [f'12.250{delimiter}"{cell}"\n' for cell in other]
    with pytest.raises(ValueError, match="ambiguous"):
        read(f"x{delimiter}picked\n" + "".join(rows))["x"]


def test_a_column_in_the_model_is_no_list(read):
    model = lm("y ~ x", read("x;y\n1.000;2,5\n2.000;3,5\n4.000;5,5\n"))
    assert [model.intercept, *model.coef_] == [1.5, 0.001]


def test_other_columns_settle_a_decimal_mark(read):
    assert read('x,y\n12.250,"27,3"\n8.125,"24,05"\n')["x"] == [12250, 8125]
    assert read('x,y,picked\n12.250,0.5,"2,4"\n8.125,1.5,1\n')["x"] == [12.25, 8.125]


@pytest.mark.parametrize(
    "cells, sign",
    [
        (["-5%", "12.5 %"], "%"),
        (["-5 m/s", "12.5 m/s"], "m/s"),
        (["-5 °C", "12,5\u00a0°C"], "°C"),
        (["-5°C", "12.5°C"], "°C"),
        (["-5m2", "1.25e1m2"], "m2"),
        (["-$5", "$12.50"], "$"),
        (["R$ -5", "R$ 12,50"], "R$"),
        (["-5 €", "12,5\u00a0€"], "€"),
    ],
)
def test_a_sign_on_every_number(read, cells, sign):
    table = read(column([*cells, "NA"]))
    assert (table["x"], table.notes(["x"])) == ([-5, 12.5, None], [f"x is in {sign}."])
    assert table.kinds({"x": "labels"}) == {"x": "text"}


@pytest.mark.parametrize("cells", [["5%", "0.06"], ["$5", "€6"], ["$5", "US$6"], ["$5", "$6%"]])
def test_mixed_signs(read, cells):
    with pytest.raises(ValueError, match="line 3, column 'x'"):
        read(column(cells))["x"]


@pytest.mark.parametrize("true, false", [("TRUE", "FALSE"), ("True", "False"), ("true", "false")])
def test_bools(read, true, false):
    table = read(f"b,y\n{true},3\n{false},1\n,7\n")
    assert table.kinds({"b": ""}) == {"b": "text"}
    assert [repr(value) for value in table["b"]] == ["True", "False", "None"]
    assert next(table.chunks({"b": "text"}))[1] == {"b": [true, false, None]}
    model = lm("y ~ b", table)
    assert (model.feature_names, model.coef_) == (["bTRUE"], [2])
    assert lm("b ~ y", table).coef_ == [0.5]


@given(st.lists(st.text("0123456789.,e-+_ nai", max_size=20), max_size=4), st.sampled_from(".,"))
def test_plain_numbers_agree_with_the_general_way(cells, mark):
    values = plain_numbers(cells, mark)
    if values is not None:
        assert values == [parse_number(cell.strip()).values[mark] for cell in cells]


def test_a_long_whole_number_among_decimals_keeps_its_digits(read):
    assert read(column([0.5, 2**53 + 1]))["x"] == [0.5, 2**53 + 1]


@pytest.mark.parametrize("opening", ["7", "7.5", "7.125"])
@pytest.mark.parametrize(
    "late", ["NA", "-", "1,5", "1.500", "1 500", "5%", "word", "1e3", "inf", "-9999", "2024-01-01"]
)
def test_the_result_does_not_depend_on_the_way_taken(read, monkeypatch, opening, late):
    text = "x,y\n" + f"{opening},1\n" * 400 + f'"{late}",2\n8,3\n'

    def outcome(examine_first=False):
        try:
            table = read(text)
            if examine_first:
                table.kinds({"x": "labels"})
            return table["x"]
        except ValueError as error:
            return str(error).partition("f.csv")[2]

    whole = outcome()
    monkeypatch.setattr(csv_text, "BLOCK_SIZE", 0)
    assert outcome() == whole
    monkeypatch.setattr(csv_text, "_split_plain", lambda *_: None)
    assert outcome(examine_first=True) == whole
    monkeypatch.setattr(ColumnReader, "read_plain", lambda *_: None)
    assert outcome() == whole


def test_plain_numbers_take_one_pass(write):
    rows = [f"{i},{50 + i % 7 / 8:.3f},{'NA' if i % 9000 == 5 else i % 5}\n" for i in range(40_000)]
    reached = []
    file = CsvFile(write("a,b,c\n" + "".join(rows)), "f", Options(), reached.append)
    sheet = Table(file, hold=False)
    wanted = dict.fromkeys("abc", "")
    assert set(sheet.kinds(wanted).values()) == {"number"}
    assert [a for _, part in sheet.chunks(wanted) for a in part["a"]] == list(range(40_000))
    assert reached.count(40_001) == 1

"""Made-up files, each standing for a kind of fault. The right values are from R 4.2's lm."""

import pytest

from purelinreg import lm, read_csv, summary

from ..shared import FAULTS, near


@pytest.mark.parametrize(
    "name, formula, options, expected",
    [
        ("missing_code.csv", "ppm ~ year", {"missing": "-99.99"}, [-2663.077112086, 1.514072597]),
        ("dot_level.csv", "mass ~ length + sex", {}, [-1856.80327869, 29.42622951, 204.50819672]),
        ("unused_column.csv", "y ~ secs", {"decimal": "."}, [1, 8]),
        ("year_first_dots.csv", "y ~ day", {"dates": "ymd"}, [0.99, 1.04]),
        ("not_totals.csv", "units ~ price", {}, [529.78984533, -86.71822461]),
        ("two_digit_years.csv", "y ~ day", {"dates": "dmy"}, [1.04932619021, 0.06447034132]),
        ("na_level.csv", "y ~ x + region", {"missing": []}, [0.1333333333, 0.95, 0.9666666667, 4]),
        ("units_row.csv", "head ~ flow", {}, [-0.1690488911, 0.1396440330]),
        ("stale_total.csv", "y ~ x", {"last": 6}, [42.2, 0.26]),
        ("stale_total.csv", "y ~ x", {"last": -1}, [42.2, 0.26]),
        ("minus_200.csv", "y ~ x", {"missing": -200}, [0, 100]),
        ("compact_dates.csv", "kwh ~ day", {}, [10, 1]),
        ("attached_units.csv", "V2 ~ V1", {}, [74.65, -1.7]),
        ("headerless_units.csv", "V2 ~ V1", {}, [1, 2]),
        ("short_header.csv", "V2 ~ V1", {"header": 0}, [-1 / 3, 2.25]),
        ("durations.csv", "time ~ km", {}, [-12.857142857, 366.428571429]),
        ("repeated_code.csv", "RH ~ T", {"missing": -200}, [82.445021661, -1.825870468]),
        ("unused_list.csv", "y ~ secs", {"decimal": "."}, [1, 8]),
        ("seasons.csv", "y ~ season", {}, [2.5, -1, 1.5]),
        ("price_99.csv", "sold ~ price", {}, [406.880387120, 1.941620612]),
        ("unnamed.csv", "price ~ V1", {}, [10.49, 0.54]),
        ("comment_noheader.csv", "V2 ~ .", {}, [0.15, 1.94]),
        ("numpy_header.csv", "y ~ x", {}, [0.15, 1.94]),
        ("spaces_tab.txt", "V1 ~ V3", {}, [28.69527940579, -0.03696396449]),
        ("units.csv", "Mean ~ N", {}, [1.516666667, 1.700945946]),
        ("spreadsheet_errors.csv", "y ~ x", {}, [0.09322033898, 2.00847457627]),
        ("spaces_no_header.txt", "V2 ~ V1", {}, [0.12, 1.97]),
        (
            "formatted_cells.csv",
            "units ~ price + discount",
            {},
            [62.62857142857, -0.03085714286, 1.21142857143],
        ),
    ],
)
@pytest.mark.filterwarnings("ignore:.*price_99:purelinreg.DataWarning")
def test_the_right_fit(name, formula, options, expected):
    model = lm(formula, read_csv(FAULTS / name, **options))
    assert [model.intercept_, *model.coef_] == near(expected)


def test_rows_with_errors_of_a_spreadsheet_are_named():
    notes = summary(lm("y ~ x", read_csv(FAULTS / "spreadsheet_errors.csv"))).notes
    assert "Left out: 2 rows with missing values, in y (#DIV/0!, n/a)." in notes


def test_months_first_with_dots():
    model = lm("y ~ day", read_csv(FAULTS / "month_first_dots.csv", dates="mdy"))
    assert [model.intercept_, *model.coef_] == [0, 1]


@pytest.mark.parametrize(
    "name, formula, message",
    [
        ("missing_code.csv", "ppm ~ year", "line 5, column 'ppm'.*missing=..-99.99"),
        ("unlabelled_totals.csv", "sales ~ staff", "line 9 looks like a row of totals.*last=-1"),
        ("stale_total.csv", "y ~ x", "line 7 .'Total'. looks like.*last=-1"),
        ("repeated_code.csv", "RH ~ T", "line 5, column '(T|RH)' is '-200'.*missing=..-200"),
        ("minus_200.csv", "y ~ x", "line 4, column 'y' is '-200'.*missing=..-200"),
        ("short_header.csv", "y ~ x", "line 2 has 3 cells.*header=0"),
        ("unused_list.csv", "y ~ secs", "line 2, column 'secs'.*decimal="),
        ("totals_on_top.csv", "sales ~ staff", "line 2 looks like a row of totals.*delete it"),
        ("unused_column.csv", "y ~ secs", "line 2, column 'secs'.*decimal="),
        ("month_first_dots.csv", "y ~ day", "line 3, column 'day'.*dates='dmy' or 'mdy'"),
        ("year_first_dots.csv", "y ~ day", "line 2, column 'day'.*dates='dmy' or 'ymd'"),
        ("two_digit_years.csv", "y ~ day", "dates='dmy' or 'ymd'"),
    ],
)
def test_refused(name, formula, message):
    with pytest.raises(ValueError, match=message) as refusal:
        lm(formula, read_csv(FAULTS / name))
    assert " --" not in str(refusal.value)


@pytest.mark.parametrize(
    "name, columns, notes",
    [
        ("units_row.csv", ["flow"], ["Line 2 was skipped, as units or more of the header."]),
        ("formatted_cells.csv", ["discount", "units"], ["discount is in %."]),
        ("units.csv", ["Mean", "N"], ["Mean is in ns."]),
        ("durations.csv", ["time"], ["time is in seconds, so 0:12:00 is 720."]),
        ("not_totals.csv", ["product", "price"], []),
        (
            "spaces_no_header.txt",
            ["V1"],
            ["The file has no header, so its columns are named V1, V2 and so on."],
        ),
    ],
)
def test_notes(name, columns, notes):
    assert read_csv(FAULTS / name).notes(columns) == notes

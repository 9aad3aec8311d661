"""Made-up files, each standing for a kind of fault. The right values are from R 4.2's lm."""

import pytest

from purelinreg import lm, read_csv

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
        ("spaces_no_header.txt", "V2 ~ V1", {}, [0.12, 1.97]),
        (
            "formatted_cells.csv",
            "units ~ price + discount",
            {},
            [62.62857142857, -0.03085714286, 1.21142857143],
        ),
    ],
)
def test_the_right_fit(name, formula, options, expected):
    model = lm(formula, read_csv(FAULTS / name, **options))
    assert [model.intercept_, *model.coef_] == near(expected)


def test_months_first_with_dots():
    model = lm("y ~ day", read_csv(FAULTS / "month_first_dots.csv", dates="mdy"))
    assert [model.intercept_, *model.coef_] == [0, 1]


@pytest.mark.parametrize(
    "name, formula, message",
    [
        ("missing_code.csv", "ppm ~ year", "line 5, column 'ppm'.*--missing=-99.99.*missing=\\["),
        ("unlabelled_totals.csv", "sales ~ staff", "line 9 matches the totals.*--last 8.*last="),
        ("totals_on_top.csv", "sales ~ staff", "line 2 matches the totals"),
        ("unused_column.csv", "y ~ secs", "line 2, column 'secs'.*--decimal.*decimal="),
        ("month_first_dots.csv", "y ~ day", "line 3, column 'day'.*--dates dmy or mdy.*dates="),
        ("year_first_dots.csv", "y ~ day", "line 2, column 'day'.*--dates dmy or ymd"),
        ("two_digit_years.csv", "y ~ day", "--dates dmy or ymd"),
    ],
)
def test_refused(name, formula, message):
    with pytest.raises(ValueError, match=message):
        lm(formula, read_csv(FAULTS / name))


@pytest.mark.parametrize(
    "name, columns, notes",
    [
        ("units_row.csv", ["flow"], ["Line 2 was skipped, as units or more of the header."]),
        ("formatted_cells.csv", ["discount", "units"], ["discount is in %."]),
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

"""Rows of totals and averages, and honest rows that resemble them."""

import pytest

from purelinreg import DataWarning, lm, summary

SHOPS = ["A,12,340", "B,15,410", "C,9,265", "D,20,545", "E,17,470", "F,11,300", "G,13,395"]
TOTAL, AVERAGE = "All shops,97,2725", ",13.86,389.3"


def table(*rows):
    return "\n".join(["shop,x,y", *rows])


def pairs(xs, ys):
    return table(*(f"a,{x},{y}" for x, y in zip(xs, ys)))


@pytest.mark.parametrize(
    "rows, line",
    [
        ([*SHOPS, TOTAL], 9),
        ([*SHOPS, AVERAGE], 9),
        ([TOTAL, *SHOPS], 2),
        ([AVERAGE, *SHOPS], 2),
        ([*SHOPS, TOTAL, "mean,13.86,389.3"], 9),
        ([*SHOPS, "mean,13.86,389.3", "Σ,97,2725"], 9),
        ([*SHOPS, "min,9,265", "max,20,545", "Mean,13.86,389.3"], 11),
        (["a,100,900", "b,5,40", "c,7,60", "Total,112,1000"], 5),
        ([*SHOPS * 9000, "Total,873000,24525000", *SHOPS * 9000], 63002),
        (["Total,873000,24525000", *SHOPS * 9000], 2),
        ([*SHOPS, "Subtotal,97,2725", *SHOPS, "Subtotal,97,2725", *SHOPS], 9),
        ([*SHOPS, "", TOTAL, *["a note"] * 20], 10),
        ([*SHOPS, ",13.9,2725"], 9),
        ([*SHOPS, ",98,2724"], 9),  # The parts were rounded after they were added.
        ([*SHOPS[:3], ",36,1015"], 5),
        ([*SHOPS, TOTAL, "avg,14,389", "min,9,265", "max,20,545", "n,7,7"], 9),
        ([*SHOPS, "Average,14,389", "SD,3.8,98.9"], 9),
        (["a,2,3", "b,3,5", "c,1,2", "d,4,6", "Total:,10,16"], 6),
        (["a,2.5,10", "b,3.1,8", "c,4.2,6", "d,5.5,3", "e,6,2", "TOTAL,3.52,29"], 7),
        ([*SHOPS[:3], ",36,1015", *SHOPS[3:], ",61,1710", "Total,97,2725"], 11),
        ([*SHOPS * 9000, ",873000,24525000"], 63002),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_refused(read, rows, line):
    with pytest.raises(ValueError, match=f"line {line} .*totals or averages"):
        lm("y ~ x", read(table(*rows)))


@pytest.mark.parametrize(
    "closing, last",
    [
        ([TOTAL], -1),
        ([TOTAL, "Target,100,3000", "", "Source: us"], -3),
        (["min,9,265", "max,20,545", "Mean,13.86,389.3"], -3),
    ],
)
def test_the_advice_for_closing_rows_works_as_the_file_grows(read, closing, last):
    with pytest.raises(ValueError, match=f"give last={last} to leave out the rows from line 9,"):
        read(table(*SHOPS, *closing))["x"]
    assert len(read(table(*SHOPS, *SHOPS, *closing), last=last)["x"]) == 14


def test_only_check_turns_the_check_off(read):
    with pytest.raises(ValueError, match="last=-2 .*check=False if it is data"):
        read(table(*SHOPS, TOTAL, "Target,100,3000"), last=-1)["x"]
    assert read(table(*SHOPS, TOTAL), check=False)["x"][-1] == 97


@pytest.mark.parametrize(
    "last, notes",
    [
        (-1, ["Left out: 1 row at the end, after line 7."]),
        (5, ["Left out: 3 rows at the end, after line 5."]),
        (8, []),
    ],
)
def test_a_note_counts_the_rows_that_last_leaves_out(read, last, notes):
    assert summary(lm("y ~ x", read(table(*SHOPS, "", ""), last=last))).notes == notes


@pytest.mark.parametrize("rows", [[*SHOPS, "Total,14,420"], ["Grand total,9,1", *SHOPS]])
def test_a_label_alone_is_a_warning_and_a_note(read, rows):
    with pytest.warns(DataWarning, match="line [29] .*otal.*totals or averages") as caught:
        result = summary(lm("y ~ x", read(table(*rows))))
    assert (result.n, result.notes) == (8, [f"{warning.message}." for warning in caught])


def test_a_label_in_a_column_of_numbers_hides_nothing(read):
    rows = [f"{2000 + i}{row[1:]}" for i, row in enumerate(SHOPS)]
    with pytest.raises(ValueError, match="line 9 looks like"):
        read(table(*rows, TOTAL))["x"]


@pytest.mark.parametrize(
    "xs, ys",
    [
        ([1, 2, 3], [10, 20, 30]),
        ([0, 100, 200, 300], [0, 1500, 3000, 4500]),
        ([1000, 2000, 3000, 4000, 5000], [250, 500, 750, 1000, 1250]),
        ([1, 2, 3, 6], [4, 1, 2, 7]),
        ([2**k for k in range(12)], [3 * 2**k for k in range(12)]),
        ([100 / 2**k for k in range(12)], [round(7 / 2**k, 3) for k in range(12)]),
        ([150, 250, 150, 250, 200], [1001, 3001, 2001, 4001, 2501]),  # A design's centre point.
        ([25, 50, 75, 100, 250], [251, 498, 752, 1003, 2497]),  # A calibration.
        ([10, 20, 90, 40], [21, 41, 181, 81]),
        ([0, 0, 0, 1, 1], [0, 1, 0, 0, 1]),
    ],
)
def test_honest_rows(read, xs, ys):
    for step in 1, -1:
        sheet = read(pairs(xs[::step], ys[::step]))
        assert next(sheet.chunks({"x": "", "y": ""}))[1] == {"x": xs[::step], "y": ys[::step]}
        assert sheet["y"] == ys[::step]


@pytest.mark.parametrize(
    "rows", [["Total care,14,420"], ["Max,14,420"], ["Average,10,290", "Average,14,377"]]
)
def test_a_name_or_a_level_proves_nothing(read, rows):
    assert len(read(table(*SHOPS, *rows))["x"]) == len(SHOPS) + len(rows)


def test_it_takes_a_third_of_the_columns(read):
    def wide(others):
        rows = [row + ",1" * others for row in [*SHOPS, TOTAL]]
        return read("\n".join(["shop,x,y" + ",z" * others, *rows]))

    assert wide(5)["x"][-1] == 97
    with pytest.raises(ValueError, match="line 9 looks like"):
        wide(4)["x"]


def test_constant_columns_do_not_bear_out_a_label(read):
    rows = ["Shell,2024,7,1.5", "Esso,2024,7,1.7", "Total,2024,7,1.6"]
    rows += [f"{brand},2024,7,1.4" for brand in "ABCDEF"]
    assert len(read("\n".join(["brand,year,month,price", *rows]))["price"]) == 9

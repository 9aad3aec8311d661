"""Made-up tables that test the guards in both directions. Each shape has a right outcome:

FIT      all the rows are data, so the fit must use them all
REFUSE   some numbers are plainly not data, so the error must name the line
TELL     the file cannot settle it, so there must be an error or a warning
"""

import random
import warnings

import pytest

from purelinreg import lm, read_csv, summary

FIT, REFUSE, TELL = "fit", "refuse", "tell"


def column(values):
    """A table whose x is the shape's values, and whose y is noise."""
    return lambda r: [("x", "y")] + [(x, round(r.gauss(10, 3), 2)) for x in values(r)]


def with_codes(codes, draw):
    return column(lambda r: r.sample([draw(r) for _ in range(60)] + codes, 60 + len(codes)))


def standards(levels, noise):
    return lambda r: [("x", "y")] + [(x, round(0.0123 * x * r.gauss(1, noise), 3)) for x in levels]


def labelled(labels, rows=60):
    def table(r):
        cells = [
            (r.choice(labels), r.randint(50, 85), round(r.gauss(9, 2), 1)) for _ in range(rows)
        ]
        return [("kind", "x", "y"), *cells]

    return table


def stores(r, rows=None):
    rows = rows or r.randint(8, 40)
    return [
        (f"s{r.randrange(10**6)}", r.randint(20, 90), round(r.gauss(100, 20), 1))
        for _ in range(rows)
    ]


def total(rows):
    return sum(row[1] for row in rows), round(sum(row[2] for row in rows), 1)


def mean(rows):
    return tuple(round(value / len(rows), 2) for value in total(rows))


def ending(closing_rows):
    def table(r):
        rows = stores(r)
        return [("store", "x", "y"), *rows, *closing_rows(rows, r)]

    return table


def subtotals(r):
    table = [("store", "x", "y")]
    for region in ("North", "South", "West"):
        rows = stores(r, 8)
        table += [*rows, (f"{region} Total", *total(rows))]
    return table


def age(r):
    return r.randint(18, 90)


SHAPES = {
    "storage at -80, 4, 25 and 37": (FIT, column(lambda r: [-80, 4, 25, 37] * 3)),
    "storage at -20, 4 and 8": (FIT, column(lambda r: [-20, 4, 8] * 4)),
    "visits on days -30, 0, 3 and 7": (FIT, column(lambda r: [-30, 0, 3, 7] * 5)),
    "log doses, with -12 for the control": (FIT, column(lambda r: [-12, -9, -8, -7, -6, -5] * 3)),
    "a signal with a floor of -100": (FIT, with_codes([-100] * 5, lambda r: r.randint(-70, -40))),
    "long-tailed counts": (
        FIT,
        column(lambda r: [int(r.lognormvariate(2, 1.5)) for _ in range(100)]),
    ),
    "winter temperatures": (FIT, column(lambda r: [round(r.gauss(6, 4)) for _ in range(60)])),
    "one price of 99": (
        FIT,
        with_codes([99], lambda r: r.choice([4.99, 6.5, 9.99, 12, 14.99, 19])),
    ),
    "standards 0, 1, 2, 3, 4, 10": (FIT, standards([0, 1, 2, 3, 4, 10], 0.002)),
    "standards 5, 10, 15, 20, 50": (FIT, standards([5, 10, 15, 20, 50], 0.002)),
    "standards 10, 20, 30, 40, 100": (FIT, standards([10, 20, 30, 40, 100], 0.01)),
    "partial and total surgery": (FIT, labelled(["Partial", "Total"])),
    "a brand called Total": (FIT, labelled(["Alpha", "Beta", "Total", "Delta", "Omega"])),
    "seasons, with Sum for summer": (FIT, labelled(["Win", "Spr", "Sum", "Fall"])),
    "pooling by mean, max or sum": (FIT, labelled(["mean", "max", "sum"])),
    "a few ratings, some Average": (FIT, labelled(["Poor", "Fair", "Average", "Good", "Top"], 12)),
    "a last row called Total protein": (FIT, ending(lambda b, r: [("Total protein", 55, 101.5)])),
    "Total": (REFUSE, ending(lambda b, r: [("Total", *total(b))])),
    "Total, out of date": (REFUSE, ending(lambda b, r: [("Total", *total(b + stores(r, 1)))])),
    "a total in another language": (REFUSE, ending(lambda b, r: [("Gesamt", *total(b))])),
    "Total, then a count": (
        REFUSE,
        ending(lambda b, r: [("Total", *total(b)), ("Rows", len(b), "")]),
    ),
    "Total, then a target": (
        REFUSE,
        ending(lambda b, r: [("Total", *total(b)), ("Target", 1500, 3000)]),
    ),
    "Mean, SD and CV": (
        REFUSE,
        ending(lambda b, r: [("Mean", *mean(b)), ("SD", 20, 19), ("CV", 0.3, 0.2)]),
    ),
    "Overall average": (REFUSE, ending(lambda b, r: [("Overall average", *mean(b))])),
    "a sum and a mean, unlabelled": (
        REFUSE,
        ending(lambda b, r: [("", *total(b)), ("", *mean(b))]),
    ),
    "Total sales, with an average price": (
        REFUSE,
        ending(lambda b, r: [("Total sales", mean(b)[0], total(b)[1])]),
    ),
    "Total, with rows added below it": (
        REFUSE,
        ending(lambda b, r: [("Total", *total(b)), *stores(r)]),
    ),
    "subtotals": (REFUSE, subtotals),
    "999 among ages": (REFUSE, with_codes([999] * 3, age)),
    "998 and 999 among ages": (REFUSE, with_codes([998, 999, 999], age)),
    "-888 and -999 among ages": (REFUSE, with_codes([-888, -999, -999], age)),
    "-9 among ages": (REFUSE, with_codes([-9] * 3, age)),
    "98 and 99 on a five-point scale": (
        REFUSE,
        with_codes([98, 99, 99], lambda r: r.randint(1, 5)),
    ),
    "99 among years of school": (REFUSE, with_codes([99] * 3, lambda r: r.randint(8, 20))),
    "-200 among readings of 650 to 2000": (
        REFUSE,
        with_codes([-200] * 3, lambda r: r.randint(650, 2000)),
    ),
    "-200 among long-tailed readings": (
        REFUSE,
        with_codes([-200] * 3, lambda r: int(r.lognormvariate(5.2, 0.8))),
    ),
    "-127 among room temperatures": (
        REFUSE,
        with_codes([-127] * 3, lambda r: round(r.gauss(20, 3), 2)),
    ),
    "one -9999": (REFUSE, with_codes([-9999], lambda r: round(r.gauss(0, 20), 2))),
    "999 among weights in pounds": (TELL, with_codes([999] * 3, lambda r: int(r.gauss(180, 40)))),
    "65535 from a sensor": (TELL, with_codes([65535] * 3, lambda r: r.randint(100, 900))),
    "a fill value of 9.97e36": (
        TELL,
        with_codes([9.96921e36] * 3, lambda r: round(r.gauss(0, 20), 2)),
    ),
    "a change of -100%, which may be real": (
        TELL,
        with_codes([-100] * 4, lambda r: round(r.gauss(3, 5), 1)),
    ),
}


def outcome(table, path):
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in table))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            rows = summary(lm("y ~ x", read_csv(path))).n
        except ValueError as error:
            return "refused" if "line" in str(error) else f"refused with no line: {error}"
    if rows != len(table) - 1:
        return "rows were left out"
    return "warned" if caught else "silent"


@pytest.mark.parametrize("shape", SHAPES)
def test_the_outcome_is_right_in_99_files_of_100(shape, tmp_path):
    wanted, make = SHAPES[shape]
    right = {FIT: {"silent", "warned"}, REFUSE: {"refused"}, TELL: {"refused", "warned"}}[wanted]
    outcomes = [outcome(make(random.Random(seed)), tmp_path / "a.csv") for seed in range(100)]
    assert sum(result in right for result in outcomes) >= 99, set(outcomes)

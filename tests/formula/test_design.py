import json
import math
from datetime import date
from decimal import Decimal
from fractions import Fraction

import pytest

from purelinreg import SingularMatrixError, lm, model_matrix, read_csv
from purelinreg.data.columns import Sparse
from purelinreg.formula.coding import (
    decode_coding,
    encode_coding,
    learn_coding,
)
from purelinreg.formula.in_memory import InMemory, as_source
from purelinreg.formula.parse import parse_formula
from purelinreg.formula.rows import Rows
from purelinreg.saving import migration

from ..shared import ROOT

DATA = {"y": [1, 3, 2, 7], "x": [4, 2, 0, -1], "g": list("abab"), "h": list("uuvv")}


def rows_of(text, data=DATA, **options):
    source = as_source(data)
    return Rows(parse_formula(text, source), source, **options)


def design_of(text, data=DATA):
    return learn_coding(rows_of(text, data))


def columns_of(design, data=DATA):
    source = InMemory(data)
    return design.columns(design.evaluator(next(source.chunks(design.wanted())), source))


@pytest.mark.parametrize(
    "terms, coefficients",
    [
        ("poly(t, 3)", [3 * 1_700_000_000**2, -3 * 1_700_000_000, 1]),
        ("I((t - 1700000000)^3)", [1]),
        ("I(((t - 1.7e9) / 10)^3)", [1000]),
        ("t + I(2 * t^2) + I(t^3 / 1000)", [3 * 1_700_000_000**2, -2_550_000_000, 1000]),
        ("t + I(-t * t) + I(0.001 * t**3)", [3 * 1_700_000_000**2, 3 * 1_700_000_000, 1000]),
    ],
)
@pytest.mark.parametrize("number", [int, float, Fraction, Decimal])
def test_a_cubic_in_timestamps_keeps_every_digit(terms, coefficients, number):
    data = {"t": [number(1_700_000_000 + k) for k in range(9)], "y": [k**3 for k in range(9)]}
    assert lm(f"y ~ {terms}", data).coef_ == coefficients


def test_sums_of_numbers_beyond_floats_are_exact():
    tiny = [1 + Fraction(k, 10**30) + Fraction(1, 10) for k in range(3)]
    assert lm("y ~ I(x - 1.1)", {"x": tiny, "y": [0, 1, 2]}).coef_ == [1e30]
    huge = [10**30 + k for k in range(3)]
    assert lm("y ~ I(x / 4 - 2.5e29)", {"x": huge, "y": [0, 1, 2]}).coef_ == [4]


@pytest.mark.parametrize("number", [float, Decimal])
def test_a_cell_equals_the_number_that_is_spelt_like_it(number):
    data = {"x": [number("0.1"), number("0.3")], "y": [0, 1]}
    (above,) = columns_of(design_of("y ~ I(x > 0.1)", data), data)
    (equal,) = columns_of(design_of("y ~ I(x == 0.3)", data), data)
    assert list(above) == list(equal) == [0, 1]


@pytest.mark.parametrize(
    "formula, weights, message",
    [
        ("y ~ log(x + 1)", None, r"row 3, column 'x' is -1.*'log\(x \+ 1\)'.*logarithm"),
        ("y ~ I(y / x)", None, "row 2, column 'y' is 2, column 'x' is 0.*divides by zero"),
        ("y ~ I(x / 0)", None, "row 0.*divides by zero"),
        ("y ~ I(x^0.5)", None, "row 3.*no fractional"),
        ("y ~ I(x^-1)", None, "row 2.*no negative power"),
        ("sqrt(x) ~ y", None, "row 3.*square root"),
        ("x ~ exp(y * 200)", None, "row 3.*too large"),
        ("x ~ I(1 / (exp(y * 100) * 1e10))", None, "row 3.*too large"),
        ("y ~ 1", "1/x^2", "row 2, column 'x' is 0.*divides by zero"),
        ("y ~ 1", "2 * x", "row 3, column 'x' is -1.*use a weight of 0 or more"),
        ("y ~ 1", "1/z", "weights '1/z', at 'z'.*no column 'z'"),
        ("y ~ factor(g, ref='c')", None, r"level 'c'.*\['a', 'b'\]"),
    ],
)
@pytest.mark.parametrize("number", [int, Decimal])
def test_a_value_that_cannot_be_worked_out_is_named(formula, weights, message, number):
    with pytest.raises(ValueError, match=message):
        lm(formula, DATA | {"x": list(map(number, DATA["x"]))}, weights)


def test_the_difference_of_two_dates_is_a_duration():
    data = {"start": [date(2026, 1, 1), date(2026, 1, 5)], "y": [9, 15]}
    data["end"] = [date(2026, 1, 10), date(2026, 1, 20)]
    for formula in "y ~ I(end - start)", "end - start ~ y":
        model = lm(formula, data)
        assert (model.intercept, model.coef_) == (0, [1])


@pytest.mark.parametrize(
    "cells",
    [
        ["1", "2.5", "", "-3e2"],
        ["NA", " 1,200", None, "7"],
        ["2026-01-31", "2026-02-01T10:00", "", "2026-02-03"],
        ["31/01/2026", "1/2/2026", "1 Jan 2026", "Jan 2, 2026"],
    ],
)
def test_numbers_and_dates_in_strings_are_refused_unless_called_labels(cells):
    data = DATA | {"s": cells}
    with pytest.raises(ValueError, match=r"column 's' is .*read_csv.*factor\(s\)"):
        lm("y ~ s", data)
    assert lm("y ~ factor(s)", data).score(data) == 1


def test_words_and_ranges_stay_levels_and_so_do_the_digits_among_them():
    model = lm("y ~ s", DATA | {"s": ["1", "2", "3-5", "6 to 10"]})
    assert model.predict({"s": ["2"]}) == [3]


def test_columns_with_a_level_are_sparse():
    design = design_of("y ~ x + g + x:g + g:h")
    x, *others = columns_of(design)
    assert x == DATA["x"] and all(isinstance(column, Sparse) for column in others)
    assert [(column.rows, column.values) for column in others] == [
        ([1, 3], [1, 1]),
        ([1, 3], [2, -1]),
        ([2], [1]),
        ([3], [1]),
    ]
    terms = {term.name: term.columns for term in design.terms()}
    assert terms == {"x": [0], "g": [1], "x:g": [2], "g:h": [3, 4]}


def test_a_baseline_is_named_only_where_it_is_left_out():
    assert design_of("y ~ 0 + g + h + I(x > 0)").notes() == ["Baseline: h = u, I(x > 0) = FALSE."]


def test_monomials():
    design = design_of("y ~ g + I(x/1000) + I(-(2 * (x - 2000))^2):log(y):g")
    assert design.monomials() == [
        (1, {"gb": 1}),
        (Fraction(1, 1000), {"x": 1}),
        (-4, {"(x - 2000)": 2, "log(y)": 1, "ga": 1}),
        (-4, {"(x - 2000)": 2, "log(y)": 1, "gb": 1}),
    ]
    definitions = design.definitions()
    assert {label: atom.unbracketed().operator for label, atom in definitions.items()} == {
        "x": "column",
        "(x - 2000)": "-",
        "log(y)": "log",
    }


def test_a_dummy_is_not_taken_for_a_column_of_the_same_name():
    ((_, powers),) = design_of("y ~ g:gb + gb", DATA | {"gb": [1, 2, 3, 4]}).monomials()[1:]
    assert powers == {"gb": 1, "g[b]": 1}


def test_rows_know_where_they_stood(tmp_path):
    (tmp_path / "a.csv").write_text("y,x,site,note\n1,,p,\n2,5,q,a\nNA,,r,b\n4,6,s,\n")
    rows = rows_of("y ~ x", read_csv(tmp_path / "a.csv"))
    kept = rows.kept()
    assert (kept.chunk, list(kept.indices)) == (([3, 5], {"y": [2, 4], "x": [5, 6]}), [1, 3])
    assert (rows.given, rows.dropped, rows.gaps) == (4, 2, {"y": 1, "x": 2})
    assert rows.clusters("site", kept) == ["q", "s"]
    assert rows.clusters([None, "7", None, "8"], kept) == ["7", "8"]
    with pytest.raises(ValueError, match="line 5, column 'note' is missing"):
        rows.clusters("note", kept)
    with pytest.raises(ValueError, match="cluster has 2 rows but data has 4"):
        rows.clusters([1, 2], kept)


def test_a_design_survives_json():
    design = design_of("log(y + 1) ~ 0 + sin(pi * x):factor(g, ref='b') + I(-x > 0.5) * h")
    opened = decode_coding(json.loads(json.dumps(encode_coding(design), sort_keys=True)))
    assert (opened.formula, opened.names()) == (design.formula, design.names())
    assert list(map(list, columns_of(opened))) == list(map(list, columns_of(design)))


def format_1_design(saved):
    added_since = {"term_names": None, "units_per_day": {}, "clocks": {}}
    return decode_coding(migration._design_from_format_1(saved) | added_since)


def test_format_1_opens_as_trees():
    saved = json.loads((ROOT / "tests/saved/lm-1.json").read_text())
    design = format_1_design(saved["state"]["design"])
    source = InMemory(dict.fromkeys(["y", "x", "g", "day"], ()))
    assert design.formula == parse_formula(saved["params"]["formula"], source)
    assert design.names() == ["I(x^2)", "gb", "day", "I(x^2):gb"]


def test_format_1_keeps_its_own_coding_of_factors_even_when_saved_again():
    saved = {  # y ~ 0 + x:g + g:h, for which R has no columns ga:hu and gb:hu.
        "variables": [["y", "", 1], ["x", "", 1], ["g", "", 1], ["h", "", 1]],
        "terms": [[1, 2], [2, 3]],
        "intercept": False,
        "levels": {"g": ["a", "b"], "h": ["u", "v"]},
        "origins": {},
        "texts": ["g", "h"],
    }
    design = decode_coding(encode_coding(format_1_design(saved)))
    assert design.names() == ["x:ga", "x:gb", "ga:hu", "gb:hu", "ga:hv", "gb:hv"]
    assert list(columns_of(design)[3]) == [0, 1, 0, 0]


def test_a_term_rounds_as_the_product_of_its_variables_so_that_saved_predictions_stay():
    x = [k / 7 for k in range(1, 30)]
    data = {"y": x, "x": x}
    (column,) = columns_of(design_of("y ~ I(x^2):x", data), data)
    assert list(column) == [value**2 * value for value in x]


@pytest.mark.parametrize("start", [0, -7, 2000, 1_700_000_000])
@pytest.mark.parametrize("term", ["sin(pi * t)", "sin(2*pi*t/2)", "cos(pi * (t + 0.5))"])
def test_a_wave_that_is_sampled_at_its_zeros_is_refused(term, start):
    data = {"t": range(start, start + 12), "y": [k * k % 7 for k in range(12)]}
    with pytest.raises(SingularMatrixError, match="zero"):
        lm(f"y ~ {term}", data)


def test_only_right_angles_are_made_exact():
    def values(term, t):
        return model_matrix(f"y ~ {term}", {"t": t, "y": t})[0][term]

    assert values("cos(2 * pi * t)", [1_700_000_001, 1_700_000_002]) == [1, 1]
    assert values("sin(10 * pi * t)", [k / 10 for k in range(50)]) == [0] * 50
    angles = [1e-20, -1e-300, 3.14159265358, 1e17, *range(1_700_000_000, 1_700_000_500)]
    assert values("sin(t)", angles) == list(map(math.sin, angles))

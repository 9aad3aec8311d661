import pytest

import purelinreg as p

from ..shared import FAULTS, near

DATA = p.read_csv(FAULTS / "singleton.csv")
SMALL, BIG = p.lm("y ~ x", DATA), p.lm("y ~ x + g", DATA)
BOTH = {"small": p.summary(SMALL), "big": p.robust_summary(BIG, DATA, kind="HC1")}


def test_side_by_side_against_r():
    result = p.compare(BOTH)
    assert result.terms == ["(Intercept)", "x", "gb", "gc"]
    assert result.stderr[1:3] == [near([0.063798861938, 0.1140445301]), [None, near(0.5925909392)]]
    assert result.r2 == near([0.99347675982, 0.9969231142])
    lines = [line.split() for line in str(result).splitlines()]
    assert ["(0.5926)"] in lines and ["Errors", "ordinary", "HC1"] in lines


def test_terms_chooses_the_rows_and_their_order():
    assert p.compare(BOTH, ["g", "x"]).terms == ["gb", "gc", "x"]
    assert p.compare(BOTH, "x").terms == ["x"]
    with pytest.raises(ValueError, match="no model has the term 'z'"):
        p.compare(BOTH, ["z"])


def test_names_stay_text():
    name = "<b>*a*|[b](c)\n"
    result = p.compare({name: p.summary(p.LinearRegression().fit({name: [1, 2, 4]}, [1, 3, 4]))})
    assert "<b>" not in result._repr_html_() and "&lt;b&gt;" in result._repr_html_()
    heading, _, _, _, row = result.to_markdown().splitlines()[:5]
    assert all(r"&lt;b&gt;\*a\*\|\[b\](c)" in line for line in (heading, row))


def test_many_models_stay_within_the_page():
    text = str(p.compare({f"model {k}": BOTH["small"] for k in range(40)}))
    assert max(map(len, text.splitlines())) <= 80 and "model 39" in text


@pytest.mark.parametrize("given", [{}, [BOTH["small"]], {"small": SMALL}])
def test_the_error_says_what_to_give(given):
    with pytest.raises((TypeError, ValueError), match=r"summary\(model\)"):
        p.compare(given)

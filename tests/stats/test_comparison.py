from datetime import date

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


def notes(data, **formulas):
    return p.compare({k: p.summary(p.lm(f, data)) for k, f in formulas.items()}).notes


def test_unlike_baselines_and_subsets_are_named_in_every_form():
    models = p.lm_by("y ~ trt", p.read_csv(FAULTS / "two_sites.csv"), "site")
    result = p.compare({site: p.summary(model) for site, model in models.items()})
    for text in str(result), result._repr_html_(), result.to_markdown():
        assert "The baseline of trt differs: ctl for A; high for B." in text
        assert "The subset differs: site == " in text


def test_models_that_are_alike_get_no_note():
    assert notes(DATA, a="y ~ x", b="y ~ g", c="y ~ factor(g) + x") == []


def test_unlike_responses_codings_and_days_are_named():
    assert notes(DATA, a="y ~ x", b="I(2 * y) ~ x") == [
        "The response differs: y for a; I(2 * y) for b."
    ]
    assert notes(DATA, a="y ~ g", b="y ~ 0 + g", c="y ~ factor(g, ref='c')") == [
        "The kind of R-squared differs: centred for a, c; uncentred for b.",
        "The baseline of g differs: a for a; no level for b; c for c.",
    ]
    data = {"day": [date(2026, 1, k) for k in range(1, 6)], "y": [1, 3, 2, 5, 4]}
    later = {name: column[1:] for name, column in data.items()}
    result = p.compare({k: p.summary(p.lm("y ~ day", d)) for k, d in [("a", data), ("b", later)]})
    assert result.notes == ["The day zero of day differs: 2026-01-01 for a; 2026-01-02 for b."]
    line, growth = p.LinearRegression(), p.ExponentialRegression()
    result = p.compare({type(m): p.summary(m.fit(range(5), data["y"])) for m in (line, growth)})
    assert "; log(y) for" in result.notes[0]


def test_what_terms_hides_is_listed():
    assert p.compare(BOTH, "x").notes == [
        "Not shown for small: (Intercept).",
        "Not shown for big: (Intercept), g.",
    ]
    assert p.compare(BOTH, ["(Intercept)", "x", "gb"]).notes == ["Not shown for big: gc."]


def test_a_product_is_one_row_and_n_is_only_a_term():
    data = {"a": [1, 2, 3, 4, 5, 7], "n": [2, 1, 5, 3, 9, 4], "y": [1, 3, 2, 5, 4, 9]}
    result = p.compare({f: p.summary(p.lm(f, data)) for f in ("y ~ a * n", "y ~ n * a")})
    assert result.terms == ["(Intercept)", "a", "n", "a:n"]
    assert result.coef[3][0] == near(result.coef[3][1])
    assert sum(line.startswith("n ") for line in str(result).splitlines()) == 1


def test_each_model_names_its_cluster():
    labels = {"named": "g", "listed": [0, 1] * 4}
    result = p.compare({k: p.robust_summary(SMALL, DATA, cluster=c) for k, c in labels.items()})
    assert result.errors == ["clustered by g", "clustered (2 groups)"]

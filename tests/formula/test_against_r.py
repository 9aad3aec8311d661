"""Names and coefficients as R 4.2's lm gives them. The .R files here made the stored ones."""

from pathlib import Path

import pytest

from purelinreg import SingularMatrixError, anova, f_test, from_dict, lm, logit, read_csv, summary

from ..shared import FAULTS

HERE = Path(__file__).parent
CASES = [line.split("\t") for line in (HERE / "generated.tsv").read_text().splitlines()]
CONDITIONS = [line.split("\t") for line in (HERE / "conditions.tsv").read_text().splitlines()]


@pytest.fixture(scope="module")
def data():
    return dict(read_csv(HERE / "generated.csv"))


def close_to(values):
    return pytest.approx(values, rel=1e-9, abs=1e-12)


@pytest.mark.parametrize("case", CASES, ids=[case[0] for case in CASES])
def test_generated_formulas(case, data):
    formula, weights, *results = case
    if results == ["NA"]:
        with pytest.raises(SingularMatrixError):
            lm(formula, data, weights or None)
        return
    expected = {name: float(value) for name, value in (pair.rsplit("=", 1) for pair in results)}
    model = lm(formula, data, weights or None)
    assert model.intercept == close_to(expected.pop("(Intercept)", 0))
    assert model.feature_names == list(expected)
    assert model.coef_ == close_to(list(expected.values()))


@pytest.mark.parametrize(
    "formula, expected",
    [
        (
            "y ~ 0 + x:g + g:h",
            {"x:ga": 0.986382142356, "x:gb": 2.123264159775, "x:gc": 3.071553690055}
            | {"ga:hv": 0.590528335439, "gb:hv": -1.708971758465, "gc:hv": 0.294470700995},
        ),
        (
            "y ~ 0 + g:x + h:x",
            {"ga:x": 1.02737820235, "gb:x": 1.939114451347, "gc:x": 3.102383179259}
            | {"x:hv": -0.00958170328604},
        ),
    ],
)
def test_the_first_factor_uses_up_the_missing_intercept(formula, expected):
    model = lm(formula, read_csv(FAULTS / "two_factors.csv"))
    assert dict(zip(model.feature_names, model.coef_)) == close_to(expected)


def test_an_empty_cell_is_named():
    with pytest.raises(SingularMatrixError, match=r"no row has a = r with b = v.* a \+ b"):
        lm("y ~ a * b", read_csv(FAULTS / "empty_cell.csv"))


def test_ref_is_relevel(data):
    model = lm("y ~ x + factor(g, ref='b') + factor(k, ref=10.0)", data)
    assert dict(zip(model.feature_names, model.coef_)) == close_to(
        {
            "x": -0.00966421018307,
            'factor(g, ref = "b")a': -0.29481662766546,
            'factor(g, ref = "b")c': -0.24514343805905,
            "factor(k, ref = 10)4": -0.41953270732653,
            "factor(k, ref = 10)6": 0.71401600854903,
        }
    )


@pytest.mark.parametrize("formula", ["y ~ poly(x, 3)", "y ~ x + poly(x, 3, raw=TRUE)"])
def test_poly_is_raw_powers(formula, data):
    model = lm(formula, data)
    assert model.feature_names == ["x", "I(x^2)", "I(x^3)"]
    assert model.coef_ == close_to([-0.6321117116854, 0.2234053669504, -0.0213736235871])


@pytest.mark.parametrize("case", CONDITIONS, ids=[" | ".join(case[:2]) for case in CONDITIONS])
def test_conditions_nesting_and_poly(case):
    formula, subset, dropped, terms, *results = case
    table = read_csv(HERE / "conditions.csv")
    expected = {name: float(value) for name, value in (pair.rsplit("=", 1) for pair in results)}
    intercept = expected.pop("(Intercept)", 0)
    fitted = lm(formula, table, subset=subset or None)
    for model in (
        fitted,
        from_dict(fitted.to_dict()),
        lm(formula, dict(table), subset=subset or None),
    ):
        assert (model.feature_names, model.dropped) == (list(expected), int(dropped))
        assert [model.intercept, *model.coef_] == close_to([intercept, *expected.values()])
        assert anova(model).terms == terms.split(";")
        assert model.score(table) == close_to(fitted.score(dict(table)))


def test_poly_is_one_term():
    table = read_csv(FAULTS / "two_slopes.csv")
    model = lm("y ~ poly(x, 2) + g", table)
    assert (anova(model).df[0], anova(model).f[0]) == (2, pytest.approx(29.92785))
    for names in "poly(x, 2)", ["x", "I(x^2)"]:
        assert f_test(summary(model), names).statistic == pytest.approx(29.92785)
    assert lm("y ~ (poly(x, 2) + g)^2", table).coef_ == close_to(
        [1.11107142857, -0.02321428571, 0.16, 0.76857142857, 0.04285714286]
    )


@pytest.mark.parametrize(
    "right, terms, columns",
    [
        ("x + poly(x, 3)", ["x", "poly(x, 3)"], ["x", "I(x^2)", "I(x^3)"]),
        ("poly(x, 3) + x", ["poly(x, 3)"], ["x", "I(x^2)", "I(x^3)"]),
        ("poly(x, 3) - x", ["poly(x, 3)"], ["I(x^2)", "I(x^3)"]),
        ("poly(x, 2) + x:h", ["poly(x, 2)", "x:h"], ["x", "I(x^2)", "x:hv"]),
        ("poly(x, 2) / h - x:h", ["poly(x, 2)", "poly(x, 2):h"], ["x", "I(x^2)", "I(x^2):hv"]),
    ],
)
def test_a_power_can_be_repeated_or_removed_alone(right, terms, columns, data):
    model = lm(f"y ~ {right}", data)
    assert (anova(model).terms[:-1], model.feature_names) == (terms, columns)


def test_a_condition_chooses_the_logistic_outcome():
    model = logit('I(k == "case") ~ x', read_csv(FAULTS / "case_control.csv"))
    assert [model.intercept, *model.coef_] == pytest.approx([-2.6733796209, 0.5940843602])

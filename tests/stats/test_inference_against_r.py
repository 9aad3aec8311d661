"""Residuals, anova, robust errors, Huber, inverse prediction and proportions: see inference.R."""

import json
from pathlib import Path

import pytest

import purelinreg as p

from ..oracle import coefficients
from ..shared import near

R = json.loads(Path(__file__).with_name("inference.json").read_text())
PANEL = p.read_csv(Path(__file__).with_name("panel.csv"))
OPTIONS = {kind: {"kind": kind} for kind in ("HC0", "HC1", "HC2", "HC3")}
OPTIONS.update(lags={"lags": 3}, cluster={"cluster": "firm"})


def cases(section):
    return pytest.mark.parametrize("r", R[section], ids=lambda r: str(list(r.values())[:2])[:50])


def from_lists(r):
    """The model's class, X, y and weights, for a formula that only adds numeric columns."""
    X = {name: PANEL[name] for name in ("x", "z") if name in r["formula"]}
    return "0 +" not in r["formula"], X, PANEL["y"], PANEL[r["weights"]] if r["weights"] else None


def assert_errors(result, last_term, expected):
    for name in "stderr", "p_value", "low":
        assert getattr(result, name) == near(expected[name]), name
    scale = result.stderr[0] * max(result.stderr)  # Some covariances are exactly zero.
    assert result.covariance[0] == pytest.approx(expected["first_row"], rel=1e-9, abs=scale / 1e13)
    assert p.f_test(result, [last_term])[:2] == near(expected["last_term"])


@cases("linear")
def test_a_formula(r):
    model = p.lm(r["formula"], PANEL, r["weights"] or None)
    for name in "residuals", "fitted":
        found = getattr(p, name)(model, PANEL)
        assert len(found) == 90
        assert found[:6] == [value and near(value) for value in r[name]]
    table = p.anova(model)
    assert (table.terms, table.df) == (r["anova"]["terms"], r["anova"]["df"])
    assert table.sum_sq == near(r["anova"]["sum_sq"])
    assert table.f[:-1] + table.p_value[:-1] == near(r["anova"]["f"] + r["anova"]["p_value"])
    checks = p.diagnose(model, PANEL)
    assert checks.studentized[:6] == near(r["studentized"])
    assert list(checks.term_vif.values())[: len(r["term_vif"])] == near(r["term_vif"])
    for kind, expected in r["errors"].items():
        if kind == "ordinary":
            result = p.summary(model)
        else:
            result = p.robust_summary(model, PANEL, **OPTIONS[kind])
        assert_errors(result, table.terms[-2], expected)


@pytest.mark.parametrize("r", R["linear"][:4], ids=lambda r: r["formula"] + r["weights"])
@pytest.mark.parametrize("exact", [False, True])
def test_a_model_from_lists(r, exact):
    intercept, X, y, weights = from_lists(r)
    model = p.LinearRegression(intercept, exact=exact).fit(X, y, weights)
    assert p.residuals(model, X, y)[:6] == near(r["residuals"])
    assert p.fitted(model, X)[:6] == near(r["fitted"])
    assert p.anova(model).sum_sq == near(r["anova"]["sum_sq"])
    for kind, options in {**OPTIONS, "cluster": {"cluster": PANEL["firm"]}}.items():
        result = p.robust_summary(model, X, y, weights, **options)
        assert_errors(result, list(X)[-1], r["errors"][kind])


@cases("timestamps")
def test_robust_errors_over_timestamps(r):
    t, y = PANEL["t"], PANEL["y"]
    models = [p.PolynomialRegression(r["degree"])] + [p.LinearRegression()] * (r["degree"] == 1)
    for model in models:
        for kind, options in (
            ("HC3", {}),
            ("lags", {"lags": 3}),
            ("cluster", {"cluster": PANEL["firm"]}),
        ):
            assert p.robust_summary(model.fit(t, y), t, y, **options).stderr[-1] == near(r[kind])


@cases("nested")
def test_nested_models(r):
    formulas = [formula.replace(", raw = TRUE", "") for formula in r["formulas"]]
    table = p.anova(*[p.lm(formula, PANEL, r["weights"] or None) for formula in formulas])
    for name in "df", "sum_sq", "f", "p_value":
        assert getattr(table, name) == near(r[name]), name


@cases("huber")
def test_huber(r):
    intercept, X, y, weights = from_lists(r)
    assert coefficients(p.HuberRegression(intercept).fit(X, y, weights)) == near(r["coef"], 1e-7)


@cases("inverse")
def test_inverse_prediction(r):
    weights, options = {"": None, "w": "w", "by_x": "1/x"}[r["weights"]], {}
    if weights == "w":
        options["sample_weight"] = 2
    if "^2" in r["formula"]:
        options["between"] = 1, 22
    model = p.lm(r["formula"], PANEL, weights)
    assert p.inverse_predict(model, r["y"], 0.8, **options) == near(r["answer"])


@cases("proportions")
def test_proportions(r):
    result = p.summary(p.logit(r["formula"], PANEL, "trials"))
    for name in "coef", "stderr", "deviance", "null_deviance", "aic", "df":
        assert getattr(result, name) == near(r[name], 1e-8), name

"""Formulas, summaries, intervals and checks against R's lm, glm, lmtest and car."""

from math import cos, sin, tan
from operator import sub

import pytest

from purelinreg import LinearRegression, diagnose, lm, logit, predict_interval, read_csv, summary
from purelinreg.stats.normality import shapiro_wilk

from ..shared import from_r, near, shared


def label(r):
    return f"{r['formula'][:40]} {r['weights']}"


def assert_summary(model, expected, rel):
    result = summary(model)
    for name, value in expected.items():
        assert getattr(result, name) == (value if name == "terms" else near(value, rel)), name


def assert_checks(found, expected):
    for name, value in expected.items():
        ours = getattr(found, name)
        ours = ours if name in ("durbin_watson", "vif") else list(ours[: len(value)])
        assert ours == near(value, 1e-6 if name == "normality" else 1e-9), name


@pytest.mark.parametrize("in_memory", [False, True])
@pytest.mark.parametrize("r", from_r("linear"), ids=label)
def test_lm(r, in_memory):
    data = read_csv(shared(f"data/{r['file']}"))
    first_two = {name: data[name][:2] for name in data}
    data = dict(data) if in_memory else data
    model = lm(r["formula"], data, r["weights"] or None)
    assert_summary(model, r["summary"], 1e-9)
    for kind in "confidence", "prediction":
        assert sum(predict_interval(model, first_two, 0.9, kind, sample_weight=1), ()) == near(
            r[kind]
        )
    if "checks" in r:
        assert_checks(diagnose(model, data), r["checks"])


@pytest.mark.parametrize(
    "r", [r for r in from_r("linear") if r["formula"].startswith("mpg ~ wt + hp")], ids=label
)
def test_the_class_itself(r):
    data = read_csv(shared("data/mtcars.csv"))
    X = {name: data[name] for name in ("wt", "hp", "qsec") if name in r["formula"]}
    weights = data[r["weights"]] if r["weights"] else None
    model = LinearRegression("- 1" not in r["formula"]).fit(X, data["mpg"], weights)
    assert_summary(model, r["summary"], 1e-9)
    assert_checks(diagnose(model, X, data["mpg"], weights), r["checks"])


@pytest.mark.parametrize("r", from_r("logistic"), ids=label)
def test_glm(r):
    data = read_csv(shared(f"data/{r['file']}"))
    model = logit(r["formula"], data, r["weights"] or None)
    assert_summary(model, r["summary"], 1e-8)
    assert list(map(sub, summary(model).high, summary(model).low)) == near(r["widths"], 1e-8)


@pytest.mark.parametrize("r", from_r("normality"), ids=lambda r: r["n"])
def test_shapiro_wilk(r):
    sample = [tan(1.2 * sin(i)) + cos(i**2) + sin(i**3) for i in range(1, r["n"] + 1)]
    assert shapiro_wilk(sample) == near(r["test"], 1e-6)

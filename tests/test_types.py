"""What mypy and pyright make of a user's script, with the built wheel installed."""

import re
import subprocess
import sys

import pytest

from .shared import ROOT, peer

pytestmark = pytest.mark.hosts

RIGHT = """\
from datetime import datetime
from typing import assert_type

import purelinreg as p
from purelinreg import LinearRegression, anova, lm, predict_interval, summary, to_source

X, y = [[1.0, 2.0], [2.0, 1.0], [3.0, 5.0], [4.0, 4.0]], [1.0, 2.0, 4.0, 4.5]
data = {"x": [1, 2, 3, 4], "y": [1, 2, 4, 5]}
m = LinearRegression().fit(X, y)
assert_type(m, LinearRegression)
assert_type(m.coef_, "list[float]")
assert_type(m.intercept, float)
assert_type(m.predict(X), "list[float]")
assert_type(LinearRegression().fit([1, 2], [3, 5]).coef_, "list[float]")
LinearRegression().fit(zip(y, y), [[value] for value in y]).coef_[0][0]
assert_type(summary(m), p.Summary)
assert_type(summary(m).r2, float)
assert_type(summary(m)["x0"].stderr, float)
print(summary(m).rows()[0]["p_value"] + 1, summary(m).rows()[0]["term"].upper())
assert_type(p.robust_summary(m, X, y, kind="HC1").stderr, "list[float]")
assert_type(p.f_test(summary(m), "x0").p_value, float)
assert_type(p.compare({"m": summary(m)}).to_markdown(), str)
assert_type(anova(m).p_value, "list[float]")
assert_type(p.diagnose(m, X, y).term_vif, "dict[str, float]")
assert_type(predict_interval(m, X, kind="confidence")[0].low, float)
print(p.inverse_predict(m, 5).x + 1, p.inverse_predict(lm("y ~ x", data), 5).x + 1)
if isinstance(when := p.inverse_predict(lm("y ~ day", data), 5).x, datetime):
    print(when.date())
assert_type(p.residuals(m, X, y), "list[float]")
assert_type(p.cross_validate(m, X, y), float)
assert_type(to_source(m, "c"), str)
assert_type(p.plot(m, X, y), p.Svg)
assert_type(lm("y ~ x", p.read_csv("data.csv")).predict(data), "list[float]")
assert_type(p.logit("y ~ x", data).predict_proba(data), "list[list[float]]")
assert_type(p.StreamingRegression(span=60).add(1, 2), p.StreamingRegression)
assert_type(p.from_dict(m.to_dict()).coef_, "list[float]")
stream = p.from_dict(p.StreamingRegression().to_dict(), p.StreamingRegression)
assert_type(stream.add(1, 2), p.StreamingRegression)
assert_type(p.TheilSenRegression().fit(y, y).slope_low, float)
assert_type(p.Sums.of(X, y).solve().stderr, "list[float]")
assert_type(p.metrics.r2_score(y, y), float)
assert_type(p.matrix.solve([[2.0]], [3.0]), "list[float]")
"""
MISTAKES = [
    "summary(m).rsquared",
    'predict_interval(m, X, kind="confidnce")',
    'to_source(m, "rust")',
    "m.coef_.upper()",
    "anova(m).pvalue",
    "p.inverse_predict(m, 5).x.upper()",
    "lm(3, data)",
    "p.sumary",
    "m.summary()",
    "m.coeff_",
    "p.from_dict(m.to_dict(), p.Ridge).add(1, 2)",
    "LinearRegression().fit(X, None)",
    'LinearRegression().fit(["1", "2"], y)',
]


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """In an environment that holds the wheel and nothing else."""
    home = tmp_path_factory.mktemp("installed")
    pip, python = [sys.executable, "-m", "pip", "--quiet"], home / "venv/bin/python"
    subprocess.run([*pip, "wheel", "--wheel-dir", home, ROOT], check=True)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", home / "venv"], check=True)
    subprocess.run([*pip, "--python", python, "install", *home.glob("*.whl")], check=True)
    return python


@pytest.mark.parametrize(
    "checker, options",
    [("mypy", ["--strict", "--python-executable"]), ("pyright", ["--pythonpath"])],
)
def test_the_right_script_passes_and_each_mistake_fails(checker, options, python, tmp_path):
    peer(checker)
    (tmp_path / "right.py").write_text(RIGHT)
    (tmp_path / "wrong.py").write_text(RIGHT + "\n".join(MISTAKES))
    command = [sys.executable, "-m", checker, *options, python, "right.py", "wrong.py"]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    errors = set(re.findall(r"(right|wrong)\.py:(\d+)\b.* error:", report))
    first = RIGHT.count("\n") + 1
    assert errors == {("wrong", str(first + k)) for k in range(len(MISTAKES))}, report

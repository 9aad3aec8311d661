import random
import re
from xml.etree import ElementTree

import pytest

import purelinreg as p

from ..shared import POST_X, POST_Y, ROOT


def texts(svg):
    return [node.text for node in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def layers(svg):
    """The pixels of the points, the line and the band, without their keys in the legend."""
    paths = [
        node.get("d")
        for node in ElementTree.fromstring(svg).iterfind(".//{*}path")
        if node.get("stroke") != "#ddd"
    ]
    return [
        [(float(x), float(y)) for x, y in re.findall(r"[ML]([\d.]+) ([\d.]+)", d)[:-1]]
        for d in paths
    ]


def test_the_line_passes_through_points_that_lie_on_it():
    x, y = [0, 5, 10], [1, 2, 3]
    points, line, _ = layers(p.plot(p.LinearRegression().fit(x, y), x, y))
    assert points == [line[0], line[60], line[-1]]
    assert points[0][0] < points[1][0] and points[0][1] > points[1][1]


def test_round_ticks_labels_and_legend(tmp_path):
    X, y = {"<x> & \x00": POST_X}, {"</text>": POST_Y}
    svg = p.plot(p.LinearRegression().fit(X, y), X, y)
    assert texts(svg)[:6] == ["3", "4", "5", "6", "7", "8"]
    assert texts(svg)[-5:] == ["<x> & \\x00", "</text>", "observed", "fit", "95% confidence band"]
    svg.save(tmp_path / "a.svg")
    assert (tmp_path / "a.svg").read_text(encoding="utf-8") == svg._repr_svg_()


@pytest.mark.parametrize(
    "model",
    [
        p.PolynomialRegression(3),
        p.ExponentialRegression(),
        p.PowerRegression(),
        p.Lasso(),
        p.StreamingRegression(),
    ],
    ids=repr,
)
@pytest.mark.parametrize("y", [POST_Y, [2] * 10])
def test_every_model(model, y):
    x = [1.7e9 + 1e4 * value for value in POST_X]
    assert len(layers(p.plot(model.fit(x, y), iter(x), y))[0]) == 10
    assert "normal quantile" in texts(p.plot_residuals(model, x, y))


def test_formulas_and_classes():
    data = p.read_csv(ROOT / "docs/examples/sales.csv")
    assert "week (days from 2026-01-05)" in texts(
        p.plot(p.lm("price ~ week + I(week^2)", data), data)
    )
    for formula in "log(quantity) ~ price + region", "log(quantity) ~ 1":
        assert "fitted log(quantity)" in texts(p.plot(p.lm(formula, data), data))
    x, y = data["price"], data["promotion"]
    assert "probability that y is yes" in texts(p.plot(p.LogisticRegression().fit(x, y), x, y))


def test_100000_points_stay_under_a_megabyte():
    rng = random.Random(0)
    x, y = [[rng.random() for _ in range(100_000)] for _ in "xy"]
    model = p.LinearRegression().fit(x, y)
    assert len(p.plot(model, x, y)) < 10**6 and len(p.plot_residuals(model, x, y)) < 10**6

import random
import re
from datetime import datetime, timedelta
from itertools import combinations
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
        if node.get("stroke") not in ("#ddd", "#888")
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
    assert texts(svg)[1:7] == ["3", "4", "5", "6", "7", "8"]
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
    assert "2026-03" in texts(p.plot(p.lm("price ~ week + I(week^2)", data), data))
    for formula in "log(quantity) ~ price + week", "log(quantity) ~ 1":
        assert "fitted log(quantity)" in texts(p.plot(p.lm(formula, data), data))
    x, y = data["price"], data["promotion"]
    assert "P(y = yes)" in texts(p.plot(p.LogisticRegression().fit(x, y), x, y))


def test_100000_points_stay_under_a_megabyte():
    rng = random.Random(0)
    x, y = [[rng.random() for _ in range(100_000)] for _ in "xy"]
    model = p.LinearRegression().fit(x, y)
    for svg in p.plot(model, x, y), p.plot_residuals(model, x, y):
        assert len(svg) < 10**6
        assert max(line.count("M") for line in svg.splitlines()) < 2**14  # Qt's limit for a path.


def values_at(svg, pixels):
    """The y values of some pixels, read off the first two horizontal grid lines."""
    marks = re.findall(r'd="M\d+ ([\d.]+)H\d+" stroke="#ddd"/>\n<text[^>]*>([^<]*)<', svg)
    (a, low), (b, high) = [map(float, mark) for mark in marks[:2]]
    return [low + (y - a) / (b - a) * (high - low) for _, y in pixels]


def to_a_pixel(values):
    return pytest.approx(values, abs=0.03)


def test_the_band_is_the_95_percent_confidence_band():
    x, y = [0, 0, 1, 1], [0, 2, 3, 5]
    svg = p.plot(p.LinearRegression().fit(x, y), x, y)
    band, t = values_at(svg, layers(svg)[2]), 4.302653  # R's qt(0.975, 2). Each end's error is 1.
    assert [band[0], band[120], band[121], band[-1]] == to_a_pixel([1 - t, 4 - t, 4 + t, 1 + t])


def test_residuals_are_y_less_the_fit_times_the_root_of_the_weight():
    data = {"x": [0, 0, 1, 1], "y": [0, 5, 6, 16], "w": [4, 1, 9, 1]}  # The means are 1 and 7.
    lists = p.LinearRegression().fit(data["x"], data["y"], data["w"])
    for arguments in (p.lm("y ~ x", data, "w"), data), (lists, data["x"], data["y"], data["w"]):
        svg = p.plot_residuals(*arguments)
        assert sorted(values_at(svg, layers(svg)[0])) == to_a_pixel([-3, -2, 4, 9])
        labels = [text for text in texts(svg) if text.startswith("row ")]
        assert labels == ["row 3", "row 1", "row 2"] * 2
    with pytest.raises(ValueError, match="was weighted.*sample_weight"):
        p.plot_residuals(lists, data["x"], data["y"])


def test_a_title_and_the_equation():
    x, y = [0, 0, 1, 1], [0, 2, 3, 5]
    model = p.LinearRegression().fit(x, y)
    assert texts(p.plot(model, x, y, title="<b> &"))[:2] == ["<b> &", "y = 1 + 3 x,  R² = 0.6923"]
    assert texts(p.plot_residuals(model, x, y, title="Lab 3"))[0] == "Lab 3"


def test_a_line_for_each_level_and_labelled_groups():
    data = {"x": [0, 1, 0, 1], "g": list("aabb"), "y": [0, 2, 8, 4]}
    svg = p.plot(p.lm("y ~ x * g", data), data)
    ends = [values_at(svg, [line[0], line[-1]]) for line in layers(svg)[1::2]]
    assert ends == [to_a_pixel([0, 2]), to_a_pixel([8, 4])]
    assert texts(svg)[-2:] == ["g = a", "g = b"]
    assert len(set(re.findall('stroke="(#[0-9a-f]{6})"', svg))) == 2
    svg = p.plot(p.lm("y ~ g", data), data)
    assert texts(svg)[:2] == ["a", "b"]
    assert values_at(svg, layers(svg)[1]) == to_a_pixel([1, 1, 6, 6])


@pytest.mark.parametrize(
    "hours, tick",
    [
        (0.01, "01-01 00:05"),
        (2, "01-01 12:00"),
        (48, "2026-01-08"),
        (800, "2026-07"),
        (9000, "2030"),
    ],
)
def test_a_time_axis(hours, tick):
    times = [datetime(2026, 1, 1) + timedelta(hours=hours * k) for k in range(10)]
    data = {"t": times, "y": POST_Y}
    assert tick in texts(p.plot(p.lm("y ~ t", data), data))


def test_axis_labels():
    data = {"x": [0, 1, 0, 1], "g": list("aabb"), "y": [0, 2, 8, 4]}
    for formula in "y ~ x", "y ~ x + g", "y ~ g", "y ~ 1":
        found = texts(p.plot(p.lm(formula, data), data, x_label="Time <s>", y_label="R & D"))
        assert found[found.index("Time <s>") + 1] == "R & D" and "y" not in found


def test_nothing_is_drawn_in_a_way_that_qt_skips():
    svg = p.plot(p.LinearRegression().fit(POST_X, POST_Y), POST_X, POST_Y)
    assert not re.search(r'h0[M"]|="\d+%"', svg)


def test_no_labels_overlap_in_residual_plots():
    rng = random.Random(0)
    for _ in range(100):
        rows, height = rng.choice([4, 12, 150]), rng.choice([0, 1e3, -1.7e9])
        x = [rng.choice([0, 1, rng.random()]) for _ in range(rows - 2)] + [0, 1]
        y = [height + value + rng.choice([0, 0, 5, -5]) + rng.random() / 99 for value in x]
        svg = ElementTree.fromstring(p.plot_residuals(p.LinearRegression().fit(x, y), x, y))
        for panel in svg.iterfind("{*}g"):
            boxes = []
            for node in panel.iterfind("{*}text"):
                width = 7.7 * len(node.text)  # That of a digit in DejaVu Sans, a wide font.
                share = {"start": 0, "middle": 0.5, "end": 1}[node.get("text-anchor")]
                left = float(node.get("x")) - share * width
                boxes.append((left, left + width, float(node.get("y")), node.text))
            for a, b in combinations(boxes, 2):
                assert a[1] <= b[0] or b[1] <= a[0] or abs(a[2] - b[2]) >= 12, (a, b)


def test_x_near_the_largest_float_is_plotted():
    x, y = [1e306, 5e306, 9e306], [1, 3, 2]
    assert "6e+306" in texts(p.plot(p.LinearRegression().fit(x, y), x, y))


def test_a_formulas_backticks_stay_out_of_the_equation():
    data = {"my x": [1, 2, 4], "y": [1, 3, 4]}
    picture = p.plot(p.lm("y ~ log(`my x`)", data), data)
    assert "log(my x)" in picture and "`" not in picture


def test_a_plot_is_not_saved_under_another_formats_name(tmp_path):
    with pytest.raises(ValueError, match=r"end the name with \.svg"):
        p.Svg("<svg/>").save(tmp_path / "a.png")
    p.Svg("<svg/>").save(tmp_path / "a.SVG")
    assert [path.name for path in tmp_path.iterdir()] == ["a.SVG"]

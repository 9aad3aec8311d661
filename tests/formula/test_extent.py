"""The range of each predictor, and the limit on weights that are worked out for new rows."""

import json
from datetime import date, datetime

import pytest

import purelinreg as p
from purelinreg.formula import rows
from purelinreg.models.model import info_of

from ..shared import POST_X, ROOT, near

STANDARDS = {
    "conc": [0.5, 0.5, 2, 2, 10, 10, 50, 50, 100, 100],
    "area": [0.62, 0.60, 2.21, 2.12, 10.5, 10.1, 52, 50.3, 98.7, 103.1],
}


def ranges(model):
    return {x.name: x.range for x in info_of(model, "a test").design.predictors()}


def reopened(model):
    return p.from_dict(json.loads(json.dumps(model.to_dict())))


def test_the_limits_of_a_blank_hold_its_weight_at_that_of_the_lowest_standard():
    """R gives these with the weight held at 4."""
    model = reopened(p.lm("area ~ conc", STANDARDS, "1/conc^2"))
    assert p.inverse_predict(model, 0.11) == near((0.00798245811, -0.028087576993, 0.04350501244))


@pytest.mark.parametrize(
    "weights, x, expected",
    [
        *[("1/conc^2", x, 4) for x in (0, 0.0, 1e-200, 0.1, -0.1)],
        ("conc^-2", 0, 4),
        ("1/conc^2", 200, 1 / 40_000),
        ("1/conc", -3, 2),
        ("1/sqrt(conc)", -3, 2**0.5),
        ("conc", 500, 100),
        ("conc", -3, 0.5),
    ],
)
def test_the_weight_of_a_new_row(weights, x, expected):
    model, new = p.lm("area ~ conc", STANDARDS, weights), {"conc": x}
    given = p.predict_interval(model, new, sample_weight=expected)
    assert p.predict_interval(model, new) == near(given)
    assert p.predict_interval(model, new, sample_weight=weights) == near(given)


def test_a_weight_that_is_given_is_not_limited_and_a_bad_one_is_named():
    data, new = STANDARDS | {"n": [1, 2] * 5}, {"conc": 1, "n": 50}
    model = p.lm("area ~ conc", data, "n")
    assert p.predict_interval(model, new) == p.predict_interval(model, new, sample_weight=50)
    assert p.predict_interval(model, new) != p.predict_interval(model, new, sample_weight=2)
    with pytest.raises(ValueError, match="row 0, column 'n' is -1: the weight sqrt.n. is negative"):
        p.predict_interval(p.lm("area ~ conc", data, "sqrt(n)"), new | {"n": -1})


def test_ranges_are_over_the_rows_that_counted():
    data = {
        "y": [0, 1, 1, 0, 1, None, 1, 0],
        "x": [2, 3, 2**60 + 1, 2.5, 1, 0, -1, -2],
        "z": [1, None, 2, 3, 4, 5, 6, 7],
        "day": [date(2026, 1, 1), datetime(2026, 1, 3, 12)] * 2 + [date(2027, 1, 1)] * 4,
        "g": list("aabbaabb"),
        "w": [1, 1, 1, 1, 0, 1, 0, 1],
    }
    model = p.lm("y ~ log(x + 2) + day + g", data, "w", subset="x > -2")
    assert ranges(reopened(model)) == {"x": (2, 2**60 + 1), "day": (0, 2.5), "g": None}
    model = p.logit("y ~ I(x > 2.7 | z < 5 | x < -1)", data | {"y": [0, 1, 1, 0, 1, 0, 1, 0]})
    assert ranges(model) == {"x": (-2, 2**60 + 1), "z": (1, 7)}


def test_a_long_file_has_the_extent_of_all_its_chunks(tmp_path, monkeypatch):
    monkeypatch.setattr(rows, "MOST_CELLS_HELD", 10)
    xs = [(i + 15_000) % 30_000 + 1 for i in range(30_000)]
    (tmp_path / "a.csv").write_text("x,y\n" + "".join(f"{x},{x + x % 3}\n" for x in xs))
    model = p.lm("y ~ x", p.read_csv(tmp_path / "a.csv"), "1/x")
    assert ranges(model) == {"x": (1, 30_000)}
    assert p.predict_interval(model, {"x": 0}) == p.predict_interval(
        model, {"x": 0}, sample_weight=1
    )


@pytest.mark.parametrize("version", [2, 3])
def test_an_older_saved_model_knows_no_range_and_limits_a_weight_to_the_total(version):
    model = p.from_dict(json.loads((ROOT / f"tests/saved/expression-{version}.json").read_text()))
    assert ranges(model) == {"x": None, "g": None}
    total = sum(1 / x**2 for x in POST_X[:9])
    for x, weight in (0, total), (4, 1 / 16):
        new = {"x": x, "g": "a"}
        expected = p.predict_interval(model, new, sample_weight=weight)
        assert p.predict_interval(model, new) == near(expected)

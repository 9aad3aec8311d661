"""subset, lm_by and model_matrix. test_against_r.py holds the conditions themselves to R."""

import pickle
from datetime import date, datetime
from pathlib import Path

import pytest

import purelinreg as p
from purelinreg.data.caller import AT_THE_SHELL
from purelinreg.files.csv_text import CsvFile, Options
from purelinreg.files.table import Table
from purelinreg.formula import rows

from ..shared import near

TABLE = p.read_csv(Path(__file__).parent / "conditions.csv")
DATA = {"y": [1, 3, 4, 9, 7, 2], "x": [0, 1, 2, 0, 1, 2], "g": list("aaabbb")}


def test_whatever_takes_the_fitted_rows_applies_the_subset_again():
    data = {name: TABLE[name] for name in "yxg"}
    chosen = [g == "b" for g in data["g"]]
    alone = {name: [v for v, c in zip(cells, chosen) if c] for name, cells in data.items()}
    model = p.from_dict(p.lm("y ~ x", data, subset='g == "b"').to_dict())
    plain = p.lm("y ~ x", alone)
    assert model.get_params() == {"formula": "y ~ x", "subset": 'g == "b"'}
    for use in (
        lambda m, d: m.score(d),
        lambda m, d: p.cross_validate(m, d),
        lambda m, d: p.robust_summary(m, d).stderr,
        lambda m, d: p.diagnose(m, d).leverage,
        lambda m, d: str(p.plot(m, d)),
    ):
        assert use(model, data) == use(plain, alone)
    inside = iter(p.residuals(plain, alone))
    assert p.residuals(model, data) == [next(inside) if c else None for c in chosen]
    assert model.predict({"x": [1], "g": ["a"]}) == model.predict({"x": [1]})
    assert model.set_params(subset='g == "a"').score(data) == plain.score(alone)


def test_the_summary_counts_the_subset_apart_from_missing_values():
    data = {"y": [1, 3, None, 4, None, 8], "x": [0, 1, 1, 2, 0, 0], "n": [1, 1, 1, 1, 0, 0]}
    assert p.summary(p.lm("y ~ x", data, subset="n > 0")).notes[-2:] == [
        "Left out: 2 rows outside the subset n > 0.",
        "Left out: 1 row with missing values, in y.",
    ]


def test_logit_takes_a_subset():
    data = {"y": [0, 1, 1, 1, 0, 0], "g": list("aaaabb")}
    model = p.logit("y ~ 1", data, subset='g == "a"')
    assert model.predict_proba(data)[0] == near([0.25, 0.75])


@pytest.mark.parametrize(
    "formula, subset, message",
    [
        ("y ~ x", 'g == "A"', r"no row has 'A' in column 'g'; it has \['a', 'b', 'c'\]"),
        ('I(g == "aa") ~ x', None, "no row has 'aa' in column 'g'; the nearest is 'a'"),
        ('y ~ I(g != "d")', None, "no row has 'd'"),
        ("y ~ x", "x > 9", "no row of .* is in the subset 'x > 9'"),
        ("y ~ x", "x", "give a condition"),
        ("y ~ x", [True], "give a condition"),
        ("y ~ x", "x > 0 and z > 0", "at 'and'.*with & or |"),
        ("y ~ x", 'g > "a"', "only with == and !="),
        ("y ~ x", "day > 2026-01-31", "date in quotes"),
        ("y ~ x", 'day > "31/01/2026"', "YYYY-MM-DD"),
    ],
)
def test_a_bad_condition_is_named(formula, subset, message):
    with pytest.raises(ValueError, match=message):
        p.lm(formula, TABLE, subset=subset)


def test_a_subset_may_exclude_what_is_not_there_but_says_so():
    model = p.lm("y ~ x", DATA, subset='g != "void"')
    assert model.coef_ == near([-1])
    assert "no row has 'void' in column 'g'" in str(p.summary(model))


def test_a_condition_on_text_or_dates_predicts_and_plots():
    model = p.lm('y ~ x + I(g == "b")', DATA)
    assert model.predict({"x": [1, 1], "g": ["b", "new"]}) == near([6, 8 / 3])
    assert "g = (other)" in str(p.plot(model, DATA))
    data = DATA | {"day": [date(2026, 1, day) for day in range(1, 7)]}
    model = p.lm('y ~ I(day > "2026-01-03")', data)
    assert model.predict({"day": [datetime(2026, 1, 3, 1), date(2025, 1, 1)]}) == near([6, 8 / 3])
    assert "y against day" in str(p.plot(model, data))


@pytest.mark.parametrize("subset", [None, "z > -9"])
def test_bools_in_a_file_may_be_spelt_in_any_case(tmp_path, subset):
    (tmp_path / "a.csv").write_text("y,z,ok\n1,1,true\n2,2,False\n3,4,True\n5,3,false\n")
    table = p.read_csv(tmp_path / "a.csv")
    for condition in "!ok", "ok == FALSE", 'ok == "FALSE"', "ok < 1":
        model = p.lm(f"y ~ I({condition})", table, subset=subset)
        assert model.predict(table) == p.fitted(model, table) == [2, 3.5, 2, 3.5]


def test_logic_is_written_out_as_source():
    data = {"y": [1, 2, 4, 8, 5], "a": [0, 0, 2, 2, 1], "b": [0, 1, 0, 1, 5]}
    model, scope = p.lm("y ~ I(a > 1 & b) + I(b * !(a | FALSE))", data), {}
    exec(p.to_source(model), scope)
    assert list(map(scope["predict"], data["a"], data["b"])) == near(model.predict(data))


@pytest.mark.hosts
def test_a_subset_of_a_long_file_is_read_in_bounded_memory(tmp_path, monkeypatch):
    tracemalloc = pytest.importorskip("tracemalloc")  # PyPy has none.
    monkeypatch.setattr(rows, "MOST_CELLS_HELD", 1000)
    peaks = []
    for count in 10_000, 30_000:
        lines = (f"{3 * i * (i % 2)},{i},{'ab'[i % 2]}\n" for i in range(count))
        (tmp_path / "a.csv").write_text("y,x,g\n" + "".join(lines))
        tracemalloc.start()
        model = p.lm(
            "y ~ x",
            Table(CsvFile(tmp_path / "a.csv", "a", Options()), hold=False),
            subset='g == "b"',
        )
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        assert model.coef_ == near([3]) and f"{count // 2:,} rows outside" in repr(model)
    assert peaks[1] < 1.5 * peaks[0]


@pytest.mark.parametrize(
    "by, levels", [("g", ["a", "b", "c"]), ("k", [4, 6, 10]), ("ok", [False, True])]
)
@pytest.mark.parametrize("subset", [None, "z > 0 | x > 1"])
def test_each_group_is_the_fit_of_its_own_subset(by, levels, subset):
    models = p.lm_by("y ~ x + h", TABLE, by, "z^2 + 1", subset=subset)
    assert list(models) == levels
    for model in models.values():
        alone = p.lm("y ~ x + h", TABLE, "z^2 + 1", subset=model.subset)
        assert (model.coef_, model.dropped) == (alone.coef_, alone.dropped)
        outside, missing = (note for note in p.summary(model).notes if note.startswith("Left out"))
        assert outside in p.summary(alone).notes and f" {by} (NA)" in missing
        assert p.diagnose(model, TABLE).rows == p.diagnose(alone, TABLE).rows


@pytest.mark.parametrize(
    "levels",
    [
        ["", "it's 5\" \\"],
        ["01", "1"],
        [-0.1, 1 / 3],
        [date(2026, 1, 1), date(2026, 1, 2)],
        [datetime(2026, 1, 1), datetime(2026, 1, 1, 0, 0, 1)],
    ],
)
def test_a_group_of_any_kind_is_found_again_and_kept_out_of_the_dot(levels):
    data = {"y": DATA["y"], "x": DATA["x"], "the g": [levels[0]] * 3 + [levels[1]] * 3}
    models = p.lm_by("y ~ .", data, "the g")
    assert {level: m.coef_ for level, m in models.items()} == dict(zip(levels, [[1.5], [-3.5]]))
    twin = p.FormulaRegression(**models[levels[1]].get_params()).fit(data)
    assert p.fitted(twin, data) == [None, None, None, 9.5, 6, 2.5]


@pytest.mark.parametrize("change", [{"x": [0, 1, 2, 5, 5, 5]}, {"y": [1, 2, 4, None, None, None]}])
def test_a_group_that_cannot_be_fitted_is_named(change):
    with pytest.raises(ValueError, match="in the group g = 'b', "):
        p.lm_by("y ~ x", DATA | change, "g")
    assert list(p.lm_by("y ~ x", DATA | change, "g", subset='g != "b"')) == ["a"]


def test_model_matrix_gives_other_models_the_columns_of_lm():
    X, y = p.model_matrix("log(y) ~ poly(x, 2) * g + day", TABLE)
    model = p.lm("log(y) ~ poly(x, 2) * g + day", TABLE)
    assert list(X) == model.feature_names
    assert {type(column) for column in (*X.values(), y)} == {list}
    assert p.Ridge(0).fit(X, y).coef_ == near(model.coef_, 1e-9)


def test_model_matrix_like_other_data(tmp_path):
    old = DATA | {"day": [date(2026, 1, day) for day in range(1, 7)]}
    new = {"g": ["a", "a"], "x": [5, 6], "day": [date(2026, 1, 11)] * 2}
    X = {"x": [5, 6], "gb": [0, 0], "day": [10, 10]}
    assert p.model_matrix("sqrt(y) ~ .", new, like=old) == (X, [None, None])
    assert p.model_matrix("sqrt(y) ~ .", new | {"y": [None, 4]}, like=old) == (X, [None, 2])
    (tmp_path / "a.csv").write_text("y,g,x,day\n,a,5,2026-01-11\n,a,6,2026-01-11\n")
    assert p.model_matrix("y ~ .", p.read_csv(tmp_path / "a.csv"), like=old) == (X, [None, None])
    with pytest.raises(ValueError, match="row 1, column 'x' is missing"):
        p.model_matrix("y ~ .", new | {"x": [5, None]}, like=old)
    with pytest.raises(ValueError, match="two columns named 'gb'"):
        p.model_matrix("y ~ g + gb", DATA | {"gb": DATA["x"]})


SMALL_GROUPS = {
    "g": list("aaabcccd"),
    "x": [1, 2, 3, 1, 1, 2, 3, 2],
    "y": [2, 4.1, 5.9, 3, 1, 2.2, 2.9, 5],
}


def test_every_group_that_fails_is_named_and_can_be_skipped():
    with pytest.raises(p.SingularMatrixError) as error:
        p.lm_by("y ~ x", SMALL_GROUPS, "g")
    assert str(error.value) == (
        "the groups 'b', 'd' cannot be fitted; in the group g = 'b', the fit needs 2 or more rows "
        "and has 1: give skip=True to fit the other groups"
    )
    with AT_THE_SHELL.set(True), pytest.raises(ValueError, match="give --skip-groups to"):
        p.lm_by("y ~ x", SMALL_GROUPS, "g")
    models = p.lm_by("y ~ x", SMALL_GROUPS, "g", skip=True)
    assert {level: model.coef_[0] for level, model in models.items()} == near(
        {"a": 1.95, "c": 0.95}
    )
    for each in models, pickle.loads(pickle.dumps(models)):
        assert list(each.skipped) == ["b", "d"] and "has 1" in each.skipped["d"]
    assert repr(models).endswith("skipping ['b', 'd']")


def test_skipping_every_group_is_an_error():
    with pytest.raises(ValueError, match="'a', 'b', 'c', 'd' cannot be fitted.*has 3: add rows"):
        p.lm_by("y ~ poly(x, 3)", SMALL_GROUPS, "g", skip=True)


@pytest.mark.parametrize("term", ["as.factor(g)", "C(g)", 'relevel(factor(g), ref="b")'])
def test_other_spellings_of_a_factor_point_to_ours(term):
    with pytest.raises(ValueError, match=r'write factor\(g\), or factor\(g, ref="b"\)'):
        p.lm(f"y ~ {term}", DATA)


def test_two_way_clusters_are_out_of_scope():
    plain = p.LinearRegression().fit({"x": DATA["x"]}, DATA["y"])
    for model, y in (p.lm("y ~ x", DATA), None), (plain, DATA["y"]):
        with pytest.raises(ValueError, match="two-way clusters are out of scope"):
            p.robust_summary(model, DATA, y, cluster=["g", "x"])

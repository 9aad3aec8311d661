"""Conditions choose the rows that they seem to, and times add up as they do on a clock."""

import json
import warnings
from datetime import UTC, date, datetime, time, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest

import purelinreg as p

from ..shared import near, peer

DAYS = {"day": [date(2020, 3, day) for day in range(12, 18)], "y": [0, 0, 0, 1, 1, 1]}
DAYS["year"] = [2019, 2020, 2021] * 2


@pytest.fixture
def read(tmp_path):
    def read(*lines):
        (tmp_path / "a.csv").write_text("\n".join(lines) + "\n")
        return p.read_csv(tmp_path / "a.csv")

    return read


def reopened(model):
    return p.from_dict(json.loads(json.dumps(model.to_dict())))


@pytest.mark.parametrize(
    "condition, remedy",
    [
        ("day >= 2020-03-15", "date in quotes"),
        ("day - 2020-03-15 > 0", "date in quotes"),
        ("day + 1 > 15/03/2020", "date in quotes"),
        ("20200315 <= (day)", "date in quotes"),
        ("day >= 2020 - 03 - 15", "date in quotes"),
        ('day >= "2020-03-15 00:00+09:00"', "leave its zone out"),
        ("year == 2020 | 2021", "whole condition"),
        ("year != 2020 & (-1)", "whole condition"),
        ('year == "2020" | "2021"', "whole condition"),
    ],
)
def test_a_misleading_condition_is_refused_wherever_it_stands(condition, remedy):
    for formula, weights, subset in [
        (f"y ~ I({condition})", None, None),
        (f"I({condition}) ~ y", None, None),
        ("y ~ 1", f"1 + ({condition})", None),
        ("y ~ 1", None, condition),
    ]:
        with pytest.raises(ValueError, match=remedy):
            p.lm(formula, DAYS, weights, subset=subset)


def test_arithmetic_that_is_no_date_is_allowed():
    assert p.lm("year ~ I(year/10/10/1000 + 2020-1)", DAYS).coef_ == near([100_000], 1e-6)
    assert p.lm('y ~ I(day >= "2020-03-15")', DAYS).coef_ == [1]


@pytest.mark.peers
def test_short_floats_are_compared_in_their_own_precision():
    np, pd, pl, pa = map(peer, ["numpy", "pandas", "polars", "pyarrow"])
    dose, y = np.array([0.1, 0.1, 0.7, 0.7], "float32"), [1, 1, 5, 5]
    half = np.array([0.1, 0.1, 0.7, 0.7], "float16")
    tables = [{"dose": x, "y": y} for x in (dose, list(dose), half, pd.array(dose, "Float32"))]
    for data in tables + [make(tables[0]) for make in (pd.DataFrame, pl.DataFrame, pa.table)]:
        for condition in "dose > 0.1", "dose >= 0.7", "0.7 == dose", "dose * 10 > 1 & dose < 1e300":
            assert p.lm("y ~ 1", data, subset=condition).intercept == 5
            model = p.lm(f"y ~ I({condition})", data)
            assert list(model.predict(data)) == model.predict({"dose": [0.1, 0.1, 0.7, 0.7]}) == y


AROUND_MIDNIGHT = [datetime(2026, 7, 1, 22) + timedelta(hours=k) for k in range(4)]


@pytest.mark.parametrize(
    "zone", [timezone(timedelta(hours=9)), ZoneInfo("America/St_Johns"), UTC], ids=str
)
def test_a_time_with_no_zone_is_on_the_clock_of_the_column(zone, read):
    times, y = [moment.replace(tzinfo=zone) for moment in AROUND_MIDNIGHT], [1, 1, 5, 5]
    file = read("t,y", *(f"{t.isoformat()},{value}" for t, value in zip(times, y)))
    for data in {"t": times, "y": y}, file:
        model = p.lm("y ~ 1", data, subset='t >= "2026-07-02"')
        assert p.fitted(model, data) == [None, None, 5, 5]
        model = reopened(p.lm('y ~ I(t >= "2026-07-02")', data))
        assert model.predict(data) == model.predict({"t": [t.astimezone(UTC) for t in times]}) == y
        last = list(p.lm_by("y ~ 1", data, "t").values())[-1]
        assert p.fitted(last, data) == [None, None, None, 5]


def test_a_column_in_several_zones_needs_one_in_the_condition(read):
    table = read("t,y", "2026-03-28 12:00+01,1", "2026-03-29 00:30+0100,5", "2026-03-30 12:00Z,5")
    with pytest.raises(ValueError, match="several zones.*give the time a zone"):
        p.lm("y ~ 1", table, subset='t >= "2026-03-29"')
    assert p.fitted(p.lm("y ~ 1", table, subset='t >= "2026-03-29 00:00+01:00"'), table)[1] == 5


def test_a_code_is_matched_as_the_file_spells_it(read):
    rows = ["01234,1,2", "01234,2,4.1", "01234,3,5.9", "90210,1,1", "90210,2,2.2", "90210,3,2.9"]
    table = read("zip,x,y", *rows)
    models = p.lm_by("y ~ x", table, "zip")
    assert list(models) == ["01234", "90210"]
    for model in models["01234"], p.lm("y ~ x", table, subset='zip == "01234"'):
        assert [model.intercept, *model.coef_] == near([0.1, 1.95])
        assert p.fitted(model, table)[2:4] == [near(5.95), None]
    model = reopened(p.lm('y ~ I(zip == "01234")', table))
    assert model.predict(read("zip,x", "01234,0", "1234,0")) == near([4, 6.1 / 3])


@pytest.mark.parametrize("fit", [p.lm, p.logit])
def test_score_says_when_the_subset_leaves_out_rows_of_new_data(fit):
    data = {"x": [0, 0, 0, 1, 1, 1, 0, 1], "y": [0, 0, 1, 0, 1, 1, 1, 0], "old": [True] * 8}
    data["old"][6:] = False, False
    model = reopened(fit("y ~ x", data, subset="old"))
    with pytest.warns(p.DataWarning, match="left out 2 of 8 rows.*subset=False"):
        model.score(data | {"y": [1, 1, 0, 1, 0, 0, 0, 0]})
    with warnings.catch_warnings(action="error"):
        # The predictions are 1/3 and 2/3, so the squared errors add up to 20/9, against 2.
        assert model.score(data) == near(1 / 9 if fit is p.lm else 2 / 3)
        del data["old"]
        assert model.score(data, subset=False) == near(-1 / 9 if fit is p.lm else 1 / 2)


def test_a_date_and_a_time_of_day_make_a_moment(read):
    days, hours = [date(2026, 3, day) for day in (1, 1, 2, 3)], [6, 18, 6, 0]
    v, new_day = [1, 2, 3, 4.5], date(2026, 3, 4)
    tables = [
        read("date,time,v", *(f"{d},{h:02}:00{seconds},{y}" for d, h, y in zip(days, hours, v)))
        for seconds in ("", ":00")
    ]
    tables.append({"date": days, "time": list(map(time, hours)), "v": v})
    tables.append({"date": days, "time": [timedelta(hours=h) for h in hours], "v": v})
    for data, spelling in zip(tables, ["12:00", "12:00:00", "12:00:00", "12:00:00"]):
        for formula in "v ~ I(date + time)", "v ~ I(-(1 - time - date))":
            model = reopened(p.lm(formula, data))
            assert model.coef_ == near([2])
            assert [x.range for x in model._design().predictors() if x.name == "time"] == [None]
            assert model.predict(read("date,time", f"{new_day},{spelling}")) == near([7.5])
            for noon in time(12), timedelta(hours=12):
                assert model.predict({"date": new_day, "time": noon}) == near(7.5)
            assert p.fitted(model, tables[2]) == near(v)
        with pytest.raises(ValueError, match="add the column as it is"):
            p.lm("v ~ I(date + time/1440)", data)


def test_a_duration_alone_counts_seconds(read):
    data = {"km": [2, 4, 6], "time": [timedelta(minutes=m) for m in (12, 24, 36)]}
    model = p.lm("time ~ km", data)
    assert model.coef_ == [360] and "time is in seconds." in p.summary(model).notes
    for fitted in read("km,time", "2,12:00", "4,24:00"), {"km": [2, 4], "time": [12, 24]}:
        with pytest.raises(ValueError, match="give plain numbers, in the unit of the fit"):
            p.lm("km ~ time", fitted).predict(data)


@pytest.mark.parametrize("left", ["`unit price`", "sqrt(`unit price`)"])
def test_the_name_of_a_response_has_no_backticks(left):
    data = {"unit price": [1, 4, 9], "x": [1, 2, 3]}
    model = reopened(p.lm(f"{left} ~ x", data))
    assert str(model).startswith(left.replace("`", "") + " = ")
    assert "`" not in str(p.plot(model, data))

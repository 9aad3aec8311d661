"""Later rows are read as the fit read its own: on the same clock, and as the same type."""

import json
from datetime import UTC, date, datetime, timedelta, timezone
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

import purelinreg as p
from purelinreg import cli

TESTS = Path(__file__).parent.parent
MIDNIGHTS = ["t,y", *(f"2026-05-0{day + 1}T00:00+09:00,{24 * day}" for day in range(4))]
POSTCODES = ["zip,x,y", "00501,1,2", "00501,2,4.1", "00501,3,6"]
POSTCODES += ["10001,1,5", "10001,2,6", "10001,3,7.2"]


@pytest.fixture
def read(tmp_path):
    def read(*lines):
        (tmp_path / "a.csv").write_text("\n".join(lines))
        return p.read_csv(tmp_path / "a.csv")

    return read


def reopened(model):
    return p.from_dict(json.loads(json.dumps(model.to_dict())))


def older(name):
    return p.from_dict(json.loads((TESTS / "saved" / "readings" / f"{name}-3.json").read_text()))


def test_new_rows_and_inverses_are_on_the_clock_of_the_fit(read):
    table = read(*MIDNIGHTS)
    for data in table, dict(table):
        model = reopened(p.lm("y ~ t", data))
        assert model.predict(read("t", "2026-05-02 00:00", "2026-05-02 00:00Z")) == [24, 33]
        found = p.inverse_predict(model, 30, between=(date(2026, 5, 2), date(2026, 5, 3)))
        assert str(found.x) == "2026-05-02 06:00:00+09:00"
        assert p.lm("y ~ 1", data, subset='t >= "2026-05-02"').intercept == 48
        assert str(next(iter(p.lm_by("y ~ 1", data, "t")))) == "2026-05-01 00:00:00+09:00"


def test_a_named_zone_keeps_its_summer_time():
    times = [datetime(2026, 1, day, tzinfo=ZoneInfo("Europe/London")) for day in (1, 2)]
    model = reopened(p.lm("y ~ t", {"t": times, "y": [0, 24]}))
    assert model.predict({"t": datetime(2026, 7, 1)}) == pytest.approx(181 * 24 - 1)


def test_a_clock_that_is_not_known_needs_a_zone(read):
    model = reopened(p.lm("y ~ t", read("t,y", "2026-05-01 01:00+01,0", "2026-05-02 00:00Z,24")))
    assert model.predict({"t": datetime(2026, 5, 3, tzinfo=UTC)}) == 48
    with pytest.raises(ValueError, match="give the time a zone"):
        model.predict({"t": datetime(2026, 5, 3)})
    with pytest.raises(ValueError, match="give the time a zone"):
        p.inverse_predict(model, 12, between=(date(2026, 5, 1), date(2026, 5, 3)))


def test_the_shell_shows_the_zone_and_names_its_own_option(read, tmp_path, capsys):
    read(*MIDNIGHTS)
    cli.main([str(tmp_path / "a.csv"), "y ~ t", "--inverse", "30"])
    assert "2026-05-02 06:00+09:00" in capsys.readouterr().out
    read("conc,y", "0,0.1", "1,2", "2,4.2")
    with pytest.raises(SystemExit):
        cli.main([str(tmp_path / "a.csv"), "y ~ conc", "--weights", "1/conc"])
    assert "--where" in capsys.readouterr().err


def test_older_models_keep_their_cut_in_utc(read):
    start = datetime(2026, 5, 1, 12, tzinfo=timezone(timedelta(hours=9)))
    y = [1, 2, 4, 10, 12, 11, 15, 13]
    table = read("t,x,y", *(f"{start + timedelta(hours=4 * k)},{k},{y[k]}" for k in range(8)))
    in_utc = p.FormulaRegression('y ~ I(t >= "2026-05-02 00:00Z")')
    expected = p.cross_validate(in_utc, table, folds=4)
    assert p.cross_validate(older("zoned-cut"), table, folds=4) == expected
    assert p.fitted(older("zoned-subset"), table) == [None] * 6 + [15, 13]


def test_an_older_model_still_reads_compact_dates_as_numbers():
    table, model = p.read_csv(TESTS / "faults" / "compact_dates.csv"), older("compact-days")
    numbers = {"day": [int(f"{day:%Y%m%d}") for day in table["day"]], "kwh": table["kwh"]}
    assert model.predict(table) == model.predict(numbers)
    assert model.score(table) == model.score(numbers)
    assert p.cross_validate(model, table, folds=4) == p.cross_validate(model, numbers, folds=4)


def test_a_subset_in_numbers_is_not_applied_to_dates():
    data = {"day": [20260130, 20260131, 20260201], "kwh": [1, 2, 4]}
    model = p.lm("kwh ~ 1", data, subset="day < 20260201")
    with pytest.raises(ValueError, match="compares dates with a number"):
        model.score(p.read_csv(TESTS / "faults" / "compact_dates.csv"))


def test_codes_with_a_leading_zero(read):
    table = read(*POSTCODES)
    assert older("postcode").score(table) == pytest.approx(1200 / 1201)
    assert reopened(p.lm_by("y ~ x", table, "zip")["00501"]).score(table) == pytest.approx(
        1200 / 1201
    )
    model = reopened(p.lm('y ~ factor(zip, ref="00501")', table))
    assert "= 00501" in repr(model)
    assert model.predict(read("zip", "00501")) == pytest.approx([12.1 / 3])


def test_new_race_times_may_take_either_form(read):
    model = reopened(p.lm("y ~ time", read("y,time", "330,5:30", "3570,59:30", "4200,1:10:00")))
    assert model.predict(read("time", "30:00")) == [1800]
    assert model.predict(read("time", "5:30", "1:00:00")) == [330, 3600]


@pytest.mark.parametrize("moment", ["I(date + time)", "date + time", "(time + date)"])
def test_a_date_plus_a_time_is_compared_with_a_quoted_time(moment, read):
    rows = ["2026-03-01,06:00,1", "2026-03-01,18:00,2", "2026-03-02,08:00,3", "2026-03-02,18:00,4"]
    table = read("date,time,v", *rows)
    assert p.lm("v ~ 1", table, subset=f'{moment} > "2026-03-01 12:00"').intercept == 3
    model = p.lm(f'v ~ I({moment} == "2026-03-02 08:00")', table)
    assert model.predict(table) == pytest.approx([7 / 3, 7 / 3, 3, 7 / 3])
    with pytest.raises(ValueError, match="no date plus a time"):
        p.lm("v ~ 1", table, subset='v + 1 == "2"')

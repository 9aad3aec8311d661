"""What R cannot vouch for: coverage, refusals, and laws."""

import pickle
import random
from datetime import date, datetime, timedelta, timezone
from math import exp, isnan, log, sqrt

import pytest

import purelinreg as p

from ..shared import FAULTS, POST_X, POST_Y, near

DATA = {"x": POST_X, "y": POST_Y, "g": ["a", "b"] * 5, "gappy": [None, *range(9)]}
LINE = p.LinearRegression().fit(POST_X, POST_Y)


def coverage(trial, count=600):
    rng = random.Random(1)
    limits = [trial(rng) for _ in range(count)]
    return sum(low < truth < high for low, truth, high in limits) / count


def slope_limits(x, errors, **options):
    y = [2 * value + error for value, error in zip(x, errors)]
    row = p.robust_summary(p.LinearRegression().fit(x, y), x, y, **options)["x"]
    return row.low, 2, row.high


def uneven(rng):
    x = [rng.uniform(-1, 1) for _ in range(200)]
    return slope_limits(x, [rng.gauss(0, abs(value)) for value in x])


def clustered(rng):
    groups = [(k, rng.gauss(0, 1), rng.gauss(0, 1)) for k in range(50)]
    rows = [(k, x + rng.gauss(0, 0.3), e + rng.gauss(0, 0.3)) for k, x, e in groups * 4]
    labels, x, errors = zip(*rows)
    return slope_limits(x, errors, cluster=labels)


def serial(rng):
    x, errors = [0.0], [0.0]
    for _ in range(800):
        x.append(0.3 * x[-1] + rng.gauss(0, 1))
        errors.append(0.3 * errors[-1] + rng.gauss(0, 1))
    return slope_limits(x, errors, lags=6)


def calibrated(rng):
    x = [1, 2, 4, 6, 8, 10]
    model = p.LinearRegression().fit(x, [3 * value + rng.gauss(0, 0.5) for value in x])
    _, low, high = p.inverse_predict(model, 3 * 7 + rng.gauss(0, 0.5))
    return low, 7, high


@pytest.mark.parametrize("trial", [uneven, clustered, serial, calibrated])
def test_95_percent_limits_cover_about_95_percent(trial):
    assert abs(coverage(trial) - 0.95) < 0.027  # Three standard errors.


@pytest.mark.parametrize("model", [p.Ridge(), p.Lasso(0.1), p.HuberRegression()], ids=repr)
def test_inference_is_refused_where_it_is_invalid(model):
    model.fit(POST_X, POST_Y)
    for function, arguments in [
        (p.summary, ()),
        (p.anova, ()),
        (p.robust_summary, (POST_X, POST_Y)),
        (p.predict_interval, ([1],)),
        (p.diagnose, (POST_X, POST_Y)),
    ]:
        with pytest.raises(ValueError, match="not valid for a (penalised|Huber) fit"):
            function(model, *arguments)
    sums = [a + b for a, b in zip(p.fitted(model, POST_X), p.residuals(model, POST_X, POST_Y))]
    assert sums == near(POST_Y, 1e-14)


@pytest.mark.parametrize(
    "options, message",
    [
        ({"kind": "HC4"}, "kind is 'HC4'"),
        ({"cluster": "g", "lags": 1}, "give one"),
        ({"cluster": "g", "kind": "HC0"}, "always use HC1"),
        ({"cluster": [1] * 10}, "one cluster"),
        ({"cluster": [1, 2]}, "2 rows"),
        ({"cluster": "gappy"}, "row 0, column 'gappy' is missing"),
        ({"lags": -1}, "lags is -1"),
        ({"lags": 10}, "fewer than the 10 rows"),
        ({"level": 95}, "level is 95"),
        ({"y": POST_Y[::-1]}, "not the rows that were fitted"),
    ],
)
def test_robust_summary_names_a_mistake(options, message):
    with pytest.raises(ValueError, match=message):
        p.robust_summary(p.lm("y ~ x", DATA), DATA, **options)


def test_a_robust_summary_says_which_it_is():
    model = p.lm("y ~ x + I(x^2)", DATA)
    for options, words in (
        ({}, "(HC3)"),
        ({"lags": 2}, "Newey-West"),
        ({"cluster": "g"}, "2 clusters"),
    ):
        result = p.robust_summary(model, DATA, **options)
        assert words in str(result)
        assert pickle.loads(pickle.dumps(result)).covariance == result.covariance
    assert result.df == 1 and isnan(result.f)
    assert "too few clusters" in p.f_test(result, ["x", "I(x^2)"]).reason
    lonely = {**DATA, "g": ["a"] * 9 + ["b"]}
    with pytest.raises(ValueError, match="row 9 alone decides.*HC1"):
        p.robust_summary(p.lm("y ~ x + g", lonely), lonely)


def test_rows_of_weight_0_are_not_counted():
    weights, kept = [0, 0, *range(1, 9)], {name: column[2:] for name, column in DATA.items()}
    for options, fewer in ({}, {}), ({"cluster": [9, 9, *"abcdabcd"]}, {"cluster": [*"abcdabcd"]}):
        whole = p.robust_summary(p.lm("y ~ x", DATA, weights), DATA, None, weights, **options)
        part = p.robust_summary(p.lm("y ~ x", kept, weights[2:]), kept, None, weights[2:], **fewer)
        assert (whole.stderr, whole.df) == (near(part.stderr), part.df)


def test_a_row_by_name_and_a_test_of_everything():
    result = p.summary(p.lm("y ~ x + g", DATA))
    assert result["gb"] == tuple(getattr(result, name)[2] for name in result["gb"]._fields)
    assert p.f_test(result, ["x", "g"])[:2] == near((result.f, result.f_p_value))
    assert p.f_test(result, "(Intercept)").statistic == near(result.statistic[0] ** 2)
    with pytest.raises(KeyError, match="no term 'g'"):
        result["g"]
    with pytest.raises(ValueError, match="no term 'q'"):
        p.f_test(result, ["q"])
    assert p.summary(p.LinearRegression().fit([-1, 0, 1], [1, 5, 2])).covariance[0][1] == 0


@pytest.mark.parametrize(
    "larger, message",
    [
        (p.lm("y ~ x + gappy", DATA), "different rows, 10 and 9"),
        (p.lm("log(y) ~ x + g", DATA), "different responses"),
        (p.lm("I(y + 1) ~ x + g", DATA), "different responses"),
        (p.lm("y ~ x + g", DATA, "x"), "different responses, rows or weights"),
        (p.lm("y ~ g", DATA), "lacks 'x'"),
        (p.lm("y ~ log(x) + g", DATA), "lacks 'x'"),
        (p.lm("y ~ 0 + x + I(x^2) + I(x^3)", DATA), "lacks '.Intercept.'"),
        (p.LinearRegression().fit([[k, k * k] for k in range(10)], POST_Y), "lacks 'x'"),
        (p.lm("y ~ x", DATA), "adds nothing"),
        (p.logit("g ~ x", DATA), "not a logistic fit"),
    ],
)
def test_anova_refuses_models_that_cannot_be_compared(larger, message):
    with pytest.raises(ValueError, match=message):
        p.anova(p.lm("y ~ x", DATA), larger)


def test_anova_knows_a_column_without_its_name_and_a_line_within_a_factor():
    wider = p.LinearRegression().fit([[k, x] for k, x in enumerate(POST_X)], POST_Y)
    assert p.anova(LINE, wider).terms == ["x0"]
    assert p.anova(LINE, wider).f == near([p.summary(wider)["x0"].statistic ** 2])
    data = {"x": [0, 0, 1, 1, 2, 2], "y": [0, 2, 3, 5, 0, 2]}  # The means are 1, 4 and 1.
    lack_of_fit = p.anova(p.lm("y ~ x", data), p.lm("y ~ factor(x)", data))
    assert (lack_of_fit.terms, lack_of_fit.sum_sq) == (["factor(x)"], near([12]))


def test_a_prediction_interval_takes_the_weights_of_new_rows():
    table, new = p.read_csv(FAULTS / "weighted.csv"), {"conc": [100], "w": [0.0001]}
    expected = near((95.90466335, 108.14592270))
    formula, lists = p.lm("area ~ conc", table, "w"), p.LinearRegression()
    lists.fit(table["conc"], table["area"], table["w"])
    assert p.predict_interval(formula, new)[0][1:] == expected
    assert p.predict_interval(p.from_dict(formula.to_dict()), new)[0][1:] == expected
    assert p.predict_interval(p.lm("area ~ conc", table, "1/conc^2"), {"conc": 100})[1:] == expected
    for model, X in (formula, {"conc": [100]}), (lists, [100]):
        assert p.predict_interval(model, X, sample_weight=[0.0001])[0][1:] == expected
        assert len(p.predict_interval(model, X, kind="confidence")) == 1
        with pytest.raises(ValueError, match="was weighted.*sample_weight"):
            p.predict_interval(model, X)
    with pytest.raises(ValueError, match="was weighted.*sample_weight"):
        p.inverse_predict(formula, 50)


@pytest.mark.parametrize(
    "model, law",
    [
        (p.LinearRegression(), lambda x: 9 - x / 3),
        (p.PolynomialRegression(3), lambda x: x**3 / 50 + x),
        (p.ExponentialRegression(), lambda x: exp(x / 4)),
        (p.PowerRegression(), lambda x: 5 / x),
        (p.StreamingRegression(window=8), lambda x: x),
    ],
    ids=lambda each: repr(each)[:12],
)
@pytest.mark.parametrize("start", [0, 1_700_000_000])
def test_the_band_crosses_y_at_the_limits(model, law, start):
    rng, x = random.Random(0), range(1, 13)
    model.fit([start + v for v in x], [law(v) * rng.gauss(1, 0.003) for v in x])
    y = law(7.5)
    found = p.inverse_predict(model, y)
    (middle, _, _), (_, *first), (_, *second) = p.predict_interval(model, list(found))
    tolerance = 1e-6 if start else 1e-12  # The floats near a timestamp are that far apart.
    assert found[1] < found[0] < found[2] and middle == near(y, tolerance)
    for limits in first, second:
        assert min(limits, key=lambda limit: abs(limit - y)) == near(y, tolerance)


@pytest.mark.parametrize("model", [p.Ridge(), p.Lasso(0.1), p.HuberRegression()], ids=repr)
def test_a_fit_without_standard_errors_gives_the_point_alone(model):
    x, low, high = p.inverse_predict(model.fit(POST_X, POST_Y), 2)
    assert model.predict([x]) == near([2], 1e-14) and isnan(low) and isnan(high)


@pytest.mark.parametrize("start", ["", "0 +"])
@pytest.mark.parametrize("weights, options", [(None, {}), ("w", {"sample_weight": 0.3})])
@pytest.mark.parametrize("slope", [-2, 0.01, 0.15, 0.3, 5])
def test_fiellers_limits_are_those_that_a_search_finds(start, weights, options, slope):
    """I(x) is not known to be a line, so it is searched. Weak slopes lack one limit or both."""
    y = [slope * x + k * k % 7 / 3 - 0.6 for k, x in enumerate(POST_X)]
    data = {"x": POST_X, "y": y, "w": [0.5, 1.25] * 5}
    line, curve = (p.lm(f"y ~ {start} {x}", data, weights) for x in ("x", "I(x)"))
    for reading in -30, 0.1, 2, 30:
        expected = p.inverse_predict(curve, reading, replicates=2, **options)
        assert p.inverse_predict(line, reading, replicates=2, **options) == near(expected)


def test_no_root_several_roots_and_a_weak_slope():
    x = [-3, -2, -1, 0, 1, 2, 3]
    parabola = p.PolynomialRegression(2).fit(x, [9.1, 3.9, 1, 0.1, 1, 3.9, 9.1])
    with pytest.raises(ValueError, match="never reaches y = -5"):
        p.inverse_predict(parabola, -5)
    with pytest.raises(ValueError, match="several x.*between"):
        p.inverse_predict(parabola, 4)
    left, right = (p.inverse_predict(parabola, 4, between=ends) for ends in [(-9, 0), (0, 9)])
    assert (-left[0], -left[2], -left[1]) == near(right)
    weak = p.inverse_predict(p.LinearRegression().fit(x, [1, 5, 2, 4, 1, 5, 3]), 3)
    assert weak == (0, -float("inf"), float("inf"))
    with pytest.raises(ValueError, match="never reaches"):
        p.inverse_predict(p.ExponentialRegression().fit(POST_X, POST_Y), -1)
    with pytest.raises(ValueError, match="one numeric x"):
        p.inverse_predict(p.lm("y ~ x + g", DATA), 2)
    assert p.inverse_predict(p.LinearRegression().fit([1, 2, 3], [2, 4, 6]), 9) == (4.5, 4.5, 4.5)


def test_roots_that_lie_close_together_or_among_coarse_floats():
    x = range(-10, 11)
    cubic = p.PolynomialRegression(3).fit(x, [v**3 - 75 * v + (v % 3 - 1) / 100 for v in x])
    with pytest.raises(ValueError, match=r"several x, such as -5\.0.*, -4\.9"):
        p.inverse_predict(cubic, 249.95)
    start = 1_700_000_000 * 10**6
    line = p.LinearRegression().fit([start + v for v in x], [v + (v % 3 - 1) / 10 for v in x])
    assert abs(p.inverse_predict(line, 5.3)[0] - start - 5.3) <= 0.25


def test_times_with_a_zone_come_back_with_one():
    start = datetime(2026, 1, 1, 8, tzinfo=timezone(timedelta(hours=9)))
    data = {"t": [start + timedelta(hours=6 * k) for k in range(3)], "y": [0, 6, 12]}
    model = p.from_dict(p.lm("y ~ t", data).to_dict())
    assert abs(p.inverse_predict(model, 15)[0] - start - timedelta(hours=15)) < timedelta(
        seconds=1e-3
    )


def test_when_will_the_disk_be_full():
    days = [date(2026, 1, 1) + timedelta(k) for k in range(4)]
    model = p.lm("used ~ day", {"day": days, "used": [10.5, 19.5, 29.5, 40.5]})
    when, earliest, latest = p.inverse_predict(model, 100)
    assert earliest < when == datetime(2026, 1, 10) < latest


def test_the_dose_that_gives_half():
    model = p.logit("rate ~ dose", p.read_csv(FAULTS / "proportions.csv"), "n")
    assert p.inverse_predict(model, 0.5)[0] == near(3.360499197 / 1.099450736)


def test_leaving_one_out_gives_the_press_statistic():
    leverage = p.diagnose(LINE, POST_X, POST_Y).leverage
    press = [(e / (1 - h)) ** 2 for e, h in zip(p.residuals(LINE, POST_X, POST_Y), leverage)]
    unfitted = p.LinearRegression()
    for arguments in (unfitted, iter(POST_X), iter(POST_Y)), (p.lm("y ~ x", DATA), DATA):
        assert p.cross_validate(*arguments, folds=10) == near(sqrt(sum(press) / 10))
    assert unfitted.coef_ is None


def test_cross_validation_chooses_the_degree_and_scores_classes():
    rng, x = random.Random(0), [k / 5 for k in range(40)]
    y = [v * v + rng.gauss(0, 1) for v in x]
    assert min([1, 2, 12], key=lambda k: p.cross_validate(p.PolynomialRegression(k), x, y)) == 2
    assert (
        p.cross_validate(LINE, x, y, seed=1)
        != p.cross_validate(LINE, x, y)
        == p.cross_validate(LINE, x, y)
    )
    # Without any one row, its own class has 1 of the 3 others in its group.
    loss = p.cross_validate(p.LogisticRegression(), [0] * 4 + [1] * 4, [0, 1] * 4, folds=8)
    assert loss == near(log(3))
    with pytest.raises(ValueError, match="was weighted"):
        p.cross_validate(p.LinearRegression().fit(x, y, range(40)), x, y)
    for folds in 1, 11:
        with pytest.raises(ValueError, match=f"folds is {folds}"):
            p.cross_validate(LINE, POST_X, POST_Y, folds=folds)

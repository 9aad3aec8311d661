import random
from decimal import Decimal
from fractions import Fraction
from math import inf, isnan
from statistics import correlation
from xml.etree import ElementTree

import pytest

from purelinreg import (
    LinearRegression,
    NotFittedError,
    metrics,
    predict_interval,
    read_csv,
    summary,
)
from purelinreg.stats.distributions import t_quantile
from purelinreg.stats.printing import p_text

from ..hostile import KINDS, hostile
from ..oracle import exact_fit, root
from ..shared import POST_X, POST_Y, case, digits, near, nist, shared


@pytest.mark.parametrize("kind", KINDS)
def test_standard_errors_keep_the_promise(kind):
    for seed in range(12):
        X, y, weights = hostile(kind, seed)
        truth = exact_fit(X, y, weights, seed % 4 > 0)
        result = summary(LinearRegression(seed % 4 > 0).fit(X, y, weights))
        assert result.stderr == near(truth.stderr, 1e-11)
        assert result.sigma == near(root(truth.rss / truth.df), 1e-11)


@pytest.mark.parametrize("name", ["Norris", "NoInt1", "NoInt2", "Longley"])
def test_nist(name):
    data = nist(name, Decimal)
    result = summary(LinearRegression(data.intercept).fit(data.X, data.y))
    assert (
        digits([*result.stderr, result.sigma, result.r2], [*data.stderr, data.sigma, data.r2])
        >= 14.3
    )


def test_the_published_price_figures():
    data = read_csv(shared("data/harga_qty.csv"))
    model = LinearRegression().fit(data["harga"], data["qty"])
    result = summary(model)
    assert [round(v, 4) for v in result.coef + result.stderr] == [17.1082, -0.4849, 0.7998, 0.0424]
    assert round(result.r2, 7) == 0.6928005
    assert (
        round(metrics.mean_absolute_error(data["qty"], model.predict(data["harga"])), 6) == 0.563642
    )


def test_95_percent_intervals_cover_95_percent():
    rng, x, covered = random.Random(1), list(range(6)), [0, 0, 0]
    for _ in range(1500):
        model = LinearRegression().fit(x, [1 + 2 * v + rng.gauss(0, 3) for v in x])
        result = summary(model)
        limits = [(result.low[1], result.high[1])]
        limits += [
            predict_interval(model, [7], kind=kind)[0][1:] for kind in ("confidence", "prediction")
        ]
        for k, truth in enumerate([2, 15, 15 + rng.gauss(0, 3)]):
            covered[k] += limits[k][0] < truth < limits[k][1]
    assert all(abs(count / 1500 - 0.95) < 0.017 for count in covered)  # Three standard errors.


@pytest.mark.parametrize("n", [10, 600])
@pytest.mark.parametrize("start, step", [(1.7e9, 0.001), (1_700_000_000 * 10**9, 1)])
def test_intervals_at_timestamps(n, start, step):
    rng = random.Random(0)
    x, y = [start + step * i for i in range(n)], [i / n + rng.gauss(5, 1) for i in range(n)]
    truth, at = exact_fit([[v] for v in x], y), Fraction(x[3])
    (a, b), (_, c) = truth.inverse
    margin = t_quantile(0.025, n - 2) * root((a + 2 * b * at + c * at * at) * truth.rss / (n - 2))
    fit = float(truth.coef[0] + truth.coef[1] * at)
    found = predict_interval(LinearRegression().fit(x, y), [x[3]], kind="confidence")
    assert found == [near((fit, fit - margin, fit + margin), 1e-11)]


def test_cases():
    flat, weighted, origin = map(case, ["constant_y", "zero_weights", "r2_no_intercept"])
    result = summary(LinearRegression().fit(flat.X, flat.y))
    assert isnan(result.r2) and isnan(result.p_value[1]) and "y is constant" in str(result)
    result = summary(LinearRegression().fit(weighted.X, weighted.y, weighted.weights))
    assert (result.df, result.stderr[1:]) == (
        weighted.expected["df_resid"],
        near(weighted.expected["coef_se"]),
    )
    result = summary(LinearRegression(fit_intercept=False).fit(origin.X, origin.y))
    assert result.r2 == near(origin.expected["r2_uncentered"]) and "uncentred" in str(result)


def test_what_is_undefined_says_why():
    model = LinearRegression().fit([1, 2], [1, 5])
    result = summary(model)
    assert all(map(isnan, [*result.stderr, *result.p_value, *result.low, result.sigma, result.f]))
    assert "no spare degrees of freedom" in str(result)
    assert predict_interval(model, [3]) == [near((9, float("nan"), float("nan")))]
    result = summary(LinearRegression().fit([1, 2, 3], [2, 4, 6]))
    assert (result.stderr, result.p_value[1], result.r2, result.f) == ([0, 0], 0, 1, inf)
    assert "perfect" in str(result)


def test_several_y_columns():
    model = LinearRegression().fit(POST_X, {"a": POST_Y, "b": POST_Y[::-1]})
    alone = LinearRegression().fit(POST_X, POST_Y[::-1])
    assert summary(model)[1].stderr == summary(alone).stderr and "'b'" in str(summary(model)[1])
    assert predict_interval(model, [4])[0][1] == predict_interval(alone, [4])[0]


def test_tables_fit_the_page_and_names_stay_text():
    name = "<b>&\x1b\n"
    result = summary(LinearRegression().fit({name: [v * 1e-120 for v in POST_X]}, POST_Y))
    assert max(map(len, str(result).splitlines())) <= 80 and "<b>&\\x1b\\n" in str(result)
    page = ElementTree.fromstring(result._repr_html_().split("<p>")[0].replace("\x1b", ""))
    assert page[2][0].text == "<b>&\n"


def test_refusals():
    model = LinearRegression().fit(POST_X, POST_Y)
    with pytest.raises(NotFittedError):
        summary(LinearRegression())
    with pytest.raises(ValueError, match="level is 95"):
        summary(model, 95)
    with pytest.raises(ValueError, match="kind is 'mean'"):
        predict_interval(model, [1], kind="mean")


def test_rounding_never_hides_which_side_a_figure_is_on():
    assert [p_text(p) for p in (0.0498, 0.05004, 0.05, 0.00996)] == [
        "0.0498",
        "0.05004",
        "0.05",
        "0.00996",
    ]
    x = [1, 2, 3, 4]
    # The residuals are ±0.001 and the total sum of squares is 5.000004.
    assert "R-squared 0.99999920," in str(
        summary(LinearRegression().fit(x, [1.001, 1.999, 2.999, 4.001]))
    )


def test_r_is_the_signed_correlation_of_one_x():
    assert summary(LinearRegression().fit(POST_X, POST_Y)).r == near(correlation(POST_X, POST_Y))
    assert isnan(summary(LinearRegression().fit([[x, x * x] for x in POST_X], POST_Y)).r)
    for seed in range(20):  # y is symmetric, and the sums of so many rows are rounded.
        rng = random.Random(seed)
        x, y = ([rng.random() for _ in range(500)] for _ in "xy")
        assert abs(summary(LinearRegression().fit(x + [-v for v in x], y + y)).r) < 1e-7

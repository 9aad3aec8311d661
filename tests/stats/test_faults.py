"""Ordinary inputs that are easy to get wrong. The right values are R's."""

import csv
import io
import random
from datetime import date, timedelta
from math import exp, inf, isnan

import pytest

import purelinreg as p

from ..oracle import exact_fit
from ..shared import FAULTS, near, peer


def table(name):
    return p.read_csv(FAULTS / f"{name}.csv")


def test_a_clustered_variance_of_zero_is_no_certainty():
    data = table("cluster_zero")
    result = p.robust_summary(p.lm("y ~ g", data), data, cluster="g")
    assert all(map(isnan, result.stderr + result.p_value))
    assert "a level for each cluster" in " ".join(result.notes)


def test_too_few_clusters_are_blamed_for_a_missing_f():
    rng = random.Random(0)
    X, y = [[rng.random() for _ in range(3)] for _ in range(30)], [rng.random() for _ in range(30)]
    result = p.robust_summary(p.LinearRegression().fit(X, y), X, y, cluster=[0, 1, 2] * 10)
    assert isnan(result.f) and "too few clusters" in " ".join(result.notes)


@pytest.mark.parametrize("option", [{"cluster": "g"}, {"lags": 1}])
def test_a_kind_is_never_swapped_for_another(option):
    data = table("two_slopes")
    model = p.lm("y ~ x", data)
    with pytest.raises(ValueError, match="always use HC1"):
        p.robust_summary(model, data, kind="HC3", **option)
    given, default = (p.robust_summary(model, data, kind=k, **option) for k in ("HC1", None))
    assert given.stderr == default.stderr


def test_newey_west_follows_the_dates():
    data = table("unsorted")
    result = p.robust_summary(p.lm("y ~ day", data), data, lags=2)
    assert result.stderr == near([0.6125101587, 0.1244754564])
    assert "in order of day" in result.notes[0]


def test_hc1_serves_where_a_row_decides_a_coefficient():
    data = table("singleton")
    result = p.robust_summary(p.lm("y ~ x + g", data), data, kind="HC1")
    assert result.stderr == near([0.2397853844, 0.1140445301, 0.5925909392, 0.7346602831])


@pytest.mark.parametrize(
    "small, big, f", [("y ~ x", "y ~ x:g", 1279.790124), ("y ~ x + g", "y ~ g + g:x", 270.7277419)]
)
def test_nesting_is_judged_by_the_span(small, big, f):
    data = table("two_slopes")
    assert p.anova(p.lm(small, data), p.lm(big, data)).f == near([f])


def test_columns_with_the_same_moments_are_not_the_same():
    A, B, C = [1, -1] * 8, [1, 1, -1, -1] * 4, ([1] * 4 + [-1] * 4) * 2
    y = [a + 5 * b + k * k % 7 / 9 for k, (a, b) in enumerate(zip(A, B))]

    def fit(*columns):
        return p.LinearRegression().fit(list(zip(*columns)), y)

    with pytest.raises(ValueError, match="lacks 'x0'"):
        p.anova(fit(A), fit(B, C))
    assert p.anova(fit(A), fit(B, A)).terms == ["x0"]


def test_poly_is_one_term():
    data = table("two_slopes")
    model = p.lm("y ~ poly(x, 2) + g", data)
    result = p.anova(model)
    assert (result.terms[0], result.df[0], result.f[0]) == ("poly(x, 2)", 2, near(29.92785, 1e-6))
    assert p.f_test(p.summary(model), "poly(x, 2)").df == 2
    assert p.diagnose(model, data).term_vif == near({"poly(x, 2)": 1, "g": 1})


def test_a_level_with_two_rows_never_lands_in_one_fold():
    data = table("rare_level")
    model = p.lm("y ~ x + g", data)
    assert all(0 < p.cross_validate(model, data, seed=seed) < 3 for seed in range(10))
    assert p.cross_validate(model, data, folds=10) == near(0.7731436626)


def test_a_weighted_summary_says_so():
    data = table("standards")
    assert "weighted by 1/conc^2" in str(p.summary(p.lm("area ~ conc", data, "1/conc^2")))
    assert "weighted" not in str(p.summary(p.lm("area ~ conc", data)))


def test_logistic_fits_compare_by_their_likelihood_ratio():
    data = table("case_control")
    null, model = (p.logit(f'I(k == "case") ~ {terms}', data) for terms in ("1", "x"))
    result = p.anova(null, model)
    assert (result.terms, result.df, result.p_value) == (["x"], [1], near([0.1041528028]))
    assert result.deviance == near([2.6407738141])


def test_odds_ratios():
    result = p.summary(p.logit('I(k == "case") ~ x', table("case_control")))
    assert [result.odds_ratio[1], result.odds_low[1], result.odds_high[1]] == near(
        [1.8113716215, 0.77639525863, 4.2260267751], 1e-7
    )
    assert "Odds ratio" in str(result)


def test_a_limit_that_does_not_exist_is_infinite():
    found = p.inverse_predict(p.lm("y ~ x", table("weak_slope")), 60)
    assert found == near((67.27777778, 24.49521957, inf))


def test_a_limit_off_the_calendar_is_none():
    data = dict(table("weak_slope"))
    data["x"] = [date(2026, 1, 1) + timedelta(days) for days in data["x"]]
    found = p.inverse_predict(p.lm("y ~ x", data), 60)
    assert (found.x.date(), found.low.date()) == (date(2026, 3, 9), date(2026, 1, 25))
    assert found.high is None


def test_replicates_multiply_the_weight():
    model = p.lm("area ~ conc", table("standards"), "1/conc^2")
    found = p.inverse_predict(model, 31.4, replicates=3)
    assert found == near((30.69964531, 29.53019587, 31.96640722))


@pytest.mark.parametrize("bump, outliers", [(8.14, []), (8.66, [4])])
def test_an_outlier_is_named_at_a_bonferroni_p_of_5_percent(bump, outliers):
    """car::outlierTest's p is 0.06 for the first, and 0.04 for the second."""
    x = list(range(12))
    y = [k * k % 5 + bump * (k == 4) for k in x]
    assert p.diagnose(p.LinearRegression().fit(x, y), x, y).outliers == outliers


def test_a_summary_is_rows_for_csv():
    result, file = p.summary(p.lm("y ~ x", table("weak_slope"))), io.StringIO()
    writer = csv.DictWriter(file, ["term", "coef", "stderr", "statistic", "p_value", "low", "high"])
    writer.writerows(result.rows())
    assert file.getvalue().splitlines()[1].startswith(f"x,{result.coef[1]},{result.stderr[1]},")


@pytest.mark.peers
def test_a_summary_is_rows_for_pandas():
    result = p.summary(p.lm("y ~ x", table("weak_slope")))
    for given in result, result.rows():
        assert list(peer("pandas").DataFrame(given)["stderr"]) == result.stderr


@pytest.mark.parametrize("origin", [0, 2000, 1.7e9])
@pytest.mark.parametrize(
    "singletons, f", list(enumerate([1.64155921297, 3.94340549948, 5.65021893794, None, None]))
)
def test_a_robust_f_is_undefined_once_levels_of_one_row_leave_no_variance(origin, singletons, f):
    g = [f"l{i % 24}" for i in range(96)] + [f"s{i}" for i in range(singletons)]
    rows = range(len(g))
    data = {"g": g, "x": [origin + i * i % 17 for i in rows], "y": [i**3 % 23 / 10 for i in rows]}
    result = p.robust_summary(p.lm("y ~ x + g", data), data, kind="HC1")
    statistic = p.f_test(result, "g").statistic
    assert statistic == near(f) if f else isnan(statistic)
    without_intercept = p.robust_summary(p.lm("y ~ 0 + g + x", data), data, kind="HC1")
    assert isnan(without_intercept.f) == (singletons > 0)


def test_limits_closer_than_floats_can_show_are_not_infinite():
    x = [1.7e9 + k for k in range(10)]
    model = p.LinearRegression().fit(x, [3 + k / 10 for k in range(10)])
    assert p.inverse_predict(model, 3.77) == (1700000007.7,) * 3


@pytest.mark.parametrize("offset", [1e4, 1e6, 1e9])
def test_nested_fits_without_an_intercept_compare_far_from_zero(offset):
    rng = random.Random(0)
    X = [[rng.gauss(1, 1) for _ in range(3)] for _ in range(100)]
    y = [offset + rng.gauss(0, 1) for _ in X]
    first = [row[:1] for row in X]
    small, big = (p.LinearRegression(False).fit(rows, y) for rows in (first, X))
    before, after = (exact_fit(rows, y, intercept=False).rss for rows in (first, X))
    assert p.anova(small, big).f == near([float((before - after) / 2 / (after / 97))])
    with pytest.raises(ValueError, match="different responses"):
        p.anova(small, p.LinearRegression(False).fit(X, [value + 1 for value in y]))


def test_the_root_of_a_steep_curve_is_found():
    data = {"x": [0, 1, 2, 3], "y": [exp(x) for x in range(4)]}
    assert p.inverse_predict(p.lm("y ~ exp(x)", data), exp(150)).x == near(150)


def test_the_remedy_for_different_rows_works():
    data = {"y": [1, 3, 2, 5, 4], "z": [None, 1, 5, 2, 7]}
    with pytest.raises(ValueError, match='subset="x == x"'):
        p.anova(p.lm("y ~ 1", data), p.lm("y ~ z", data))
    assert p.anova(p.lm("y ~ 1", data, subset="z == z"), p.lm("y ~ z", data)).df == [1]


def test_f_test_says_why_it_is_nan():
    data = table("cluster_zero")
    for result, term, words in [
        (p.robust_summary(p.lm("y ~ g", data), data, cluster="g"), "g", "no variance"),
        (p.summary(p.LinearRegression().fit([1, 2], [1, 5])), "x", "no spare degrees"),
        (p.summary(p.LinearRegression().fit([1, 2, 3], [2, 4, 6])), "(Intercept)", "perfect"),
    ]:
        test = p.f_test(result, term)
        assert isnan(test.statistic) and words in test.reason


@pytest.mark.parametrize("origin", [0, 1_700_000_000])
def test_each_degree_is_tested_given_those_below_it(origin):
    """The p-values are R's for its orthogonal poly(x, 3), which no shift of x can change."""
    data = {"x": [origin + x for x in table("bend")["x"]], "y": table("bend")["y"]}
    for model in (
        p.lm("y ~ poly(x, 3)", data),
        p.lm("y ~ I(x^3) + x + I(x^2)", data),
        p.PolynomialRegression(3).fit(data["x"], data["y"]),
    ):
        assert "p = 7.372e-10, 5.067e-08, 0.6082." in p.summary(model).notes[0]
    assert not p.summary(p.lm("y ~ x + I(x^3)", data)).notes


@pytest.mark.parametrize("origin", [0, 1_700_000_000])
def test_high_degrees_are_tested_as_in_anova(origin):
    rng, x = random.Random(0), range(origin, origin + 60)
    model = p.PolynomialRegression(12).fit(x, [rng.gauss(0, 1) for _ in x])
    noted = p.summary(model).notes[0].split("p = ")[1].removesuffix(".").split(", ")
    assert list(map(float, noted)) == near(p.anova(model).p_value[:-1], 1e-3)
    powers = p.summary(model).terms[1:]
    assert p.f_test(p.summary(model), powers).statistic == near(p.summary(model).f)


def test_a_blank_takes_the_largest_weight_of_the_fit():
    model = p.lm("area ~ conc", table("low_standards"), "1/conc^2")
    assert p.inverse_predict(model, 0.11) == near((0.00798245811, -0.028087576993, 0.04350501244))
    river = p.inverse_predict(model, 31.4, replicates=3)
    assert river == near((30.704920898, 29.581694253, 31.917374711))
    assert p.inverse_predict(model, 140) == near((137.24654808, 129.60398311, 145.84755465))


def test_the_only_root_in_the_fitted_range_is_the_answer():
    data = {"x": [0, 1, 2, 3, 4], "y": [x * (10 - x) for x in range(5)]}
    model = p.lm("y ~ poly(x, 2)", data)
    assert p.inverse_predict(model, 21).x == 3
    assert p.inverse_predict(model, 21, between=(5, 9)).x == 7
    with pytest.raises(ValueError, match="several x"):
        p.inverse_predict(model, 24.75)  # 4.5 and 5.5 are both outside.


def test_cross_validation_scores_the_terms_that_were_saved():
    data = {"x": range(12), "y": [k * k % 7 + k for k in range(12)]}
    saved, wider = p.from_dict(p.lm("y ~ .", data).to_dict()), data | {"z": [0, 1, 5] * 4}
    assert p.cross_validate(saved, wider) == p.cross_validate(p.FormulaRegression("y ~ x"), data)
    saved.set_params(formula="y ~ z")
    assert p.cross_validate(saved, wider) == p.cross_validate(p.FormulaRegression("y ~ z"), wider)

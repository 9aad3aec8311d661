"""What R cannot vouch for. The fits themselves are in stats/test_against_r.py."""

from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from math import nan

import pytest

from purelinreg import LinearRegression, SingularMatrixError, anova, diagnose, lm, summary

from ..shared import digits, near, nist, peer

DATA = {"y": [3, 5, 13, 17, 12], "price": [1, 2, 1, 3, 0.5], "g": ["a", "a", "b", "b", "b"]}


@pytest.mark.parametrize(
    "formula, message",
    [
        ("y ~ pryce", "character 5.*did you mean `price`"),
        ("y ~ price^2", r"at '\^' \(character 10\).*I\(x\^2\)"),
        ("y ~ price +", "at its end"),
        ("y ~ price g", "at 'g'.*backticks"),
        ("y price", "put ~"),
        ("~ price", "at '~'"),
        ("", "at its end"),
        ("y ~ (price + g", r"at its end: close the \("),
        ("y ~ price & g", "at '&'"),
        ("y ~ 2", "at '2'"),
        ("y ~ `price", "at '`'"),
        ("y ~ tan(price)", "at 'tan'.*functions are"),
        ("y ~ __import__('os')", "character 5"),
        ("y ~ log(price + )", r"at '\)'"),
        ("y ~ poly(price, 0.5)", "at '0.5'.*whole power"),
        ("y ~ I(price^999999999)", "from 1 to 30"),
        ("y ~ y + price", "both sides"),
        ("y ~ 0", "nothing to fit"),
        ("y ~ log(g)", "row 0, column 'g' is 'a'"),
        ("g ~ price", "row 0, column 'g' is 'a'"),
    ],
)
def test_a_bad_formula_points_at_the_place(formula, message):
    with pytest.raises(ValueError, match=message):
        lm(formula, DATA)


@pytest.mark.parametrize(
    "change, message",
    [
        ({"price": [1, 2, "n.d.", 3, 4]}, "row 2, column 'price' is 'n.d.'"),
        ({"price": [1, None, float("inf"), 3, 4]}, "row 2, column 'price' is inf"),
        ({"price": [None, 2, 1, 0, 4]}, "row 3, column 'price' is 0: .*logarithm"),
        ({"price": [1, 2]}, "'price' has 2 rows"),
        ({"price": [None] * 5}, "no complete rows"),
        ({"g": ["a"] * 5}, r"only the levels \['a'\]"),
    ],
)
def test_bad_data_is_named(change, message):
    with pytest.raises(ValueError, match=message):
        lm("y ~ log(price) + g", {**DATA, **change})


def test_too_many_columns_are_refused_at_once():
    data = {f"x{j}": range(3000) for j in range(41)}
    for formula in "x0 ~ " + " * ".join(list(data)[1:]), "x0 ~ factor(x1)", "x0 ~ .:.:.":
        with pytest.raises(ValueError, match="limit of 1,000 columns"):
            lm(formula, data)
    with pytest.raises(ValueError, match="limit of 1,000 columns"):
        lm("y ~ factor(a):factor(b)", dict.fromkeys("yab", range(40)))


def test_rows_with_gaps_are_counted_and_their_levels_go_with_them():
    rows = [dict(zip(DATA, row)) for row in zip(*DATA.values())]
    rows[1:1] = [{"y": nan, "price": 1, "g": "c", "other": 1}, {"y": 1, "price": 1}, rows[0]]
    model = lm("y ~ price + g", rows, weights=[1, 1, 1, None, 1, 1, 1, 1])
    assert (model.coef_, model.dropped) == ([2, 10], 3)
    assert "Left out: 3 rows with missing values" in str(summary(model))
    assert diagnose(model, rows, None, [1, 1, 1, None, 1, 1, 1, 1]).rows == [0, 4, 5, 6, 7]


def test_predictions():
    model = lm("y ~ price + g", DATA)
    assert (model.predict({"g": "b", "price": 0}), model.score(DATA)) == (11, 1)
    assert model.score({"price": DATA["price"], "g": DATA["g"]}, DATA["y"]) == 1
    assert lm("y ~ 1", DATA).predict({"other": [1, 2]}) == [10, 10]
    for new, message in (
        ({"price": [1], "g": ["c"]}, "'c'.*no such level"),
        ({"price": [nan], "g": ["a"]}, "missing"),
    ):
        with pytest.raises(ValueError, match=f"row 0.*{message}"):
            model.predict(new)


def test_the_order_of_levels():
    def names(term, values):
        return lm(f"y ~ 0 + {term}", {"y": range(len(values)), "g": values}).feature_names

    assert names("g", ["b", "É", "B", "10", "9"]) == ["g10", "g9", "gB", "gb", "gÉ"]
    assert names("factor(g)", [10, 9.0, Decimal("0.5")]) == [
        "factor(g)0.5",
        "factor(g)9",
        "factor(g)10",
    ]
    assert names("g", [True, False]) == ["gFALSE", "gTRUE"]


def test_a_yes_or_no_response_is_1_or_0():
    assert lm("y ~ x", {"y": [False, True], "x": [0, 2]}).coef_ == [0.5]


def test_dates_are_days():
    model = lm("y ~ day", {"day": [date(2026, 3, 1), date(2026, 2, 27)], "y": [14, 10]})
    assert (model.intercept, model.coef_) == (10, [2]) and "days from 2026-02-27" in str(
        summary(model)
    )
    assert model.predict(
        {"day": [datetime(2026, 2, 28, 14, tzinfo=timezone(timedelta(hours=2)))]}
    ) == [13]
    with pytest.raises(ValueError, match="needs dates"):
        model.predict({"day": [5]})


def test_dependent_terms_are_named():
    with pytest.raises(SingularMatrixError, match="'price' and 'cost'"):
        lm("y ~ .", {**DATA, "cost": [1.1 * price for price in DATA["price"]]})


def test_a_power_of_a_sum_is_nested_in_its_expansion_and_no_less():
    data = {"y": [3, 1, 4, 1, 5, 9, 2], "a": [0, 1, 2, 3, 4, 5, 6], "b": [2, 7, 1, 8, 2, 8, 1]}
    small = lm("y ~ I((a - b)^2)", data)
    assert anova(small, lm("y ~ I(a^2) + a:b + I(b^2)", data)).df == [2]
    with pytest.raises(ValueError, match="lacks"):
        anova(small, lm("y ~ I(a^2) + a + I(b^2)", data))


def test_filip():
    data = nist("Filip")
    formula = "y ~ x" + "".join(f" + I(x^{k})" for k in range(2, 11))
    result = summary(lm(formula, {"y": data.y, "x": [row[0] for row in data.X]}))
    assert digits(result.coef + result.stderr, data.coef + data.stderr) >= 13


@pytest.mark.peers
@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_frames(library):
    days = [datetime(2026, 1, day) for day in (1, 2, 1, 3)] + [None]
    frame = peer(library).DataFrame({**DATA, "price": days, "g": ["a", "a", "b", "b", None]})
    model = lm("y ~ .", frame)
    assert (list(model.coef_), model.dropped) == (near([2, 10]), 1)


@pytest.mark.peers
def test_a_categorical_is_a_factor_in_its_own_order():
    pd, pl = peer("pandas"), peer("polars")
    y, sizes = [1, 2, 4], ["S", "M", "L"]
    model = lm("y ~ g", pd.DataFrame({"y": y, "g": pd.Categorical([4, 10, 6])}))
    assert (model.feature_names, model.predict({"g": [10]})) == (["g6", "g10"], [2])
    for g in pd.Categorical(sizes, ["XS", *sizes]), pl.Series(sizes, dtype=pl.Enum(sizes)):
        assert lm("y ~ g", {"y": y, "g": g}).feature_names == ["gM", "gL"]


@pytest.mark.peers
def test_nanosecond_dates_are_dates_not_integers():
    days = peer("numpy").array(["2026-01-01", "2026-01-03"], dtype="datetime64[ns]")
    assert lm("y ~ day", {"day": days, "y": [0, 4]}).coef_ == [2]
    for X in days, days[:, None], days - days[0]:
        with pytest.raises(ValueError, match="X row 0.* is datetime"):
            LinearRegression().fit(X, [0, 4])


def test_a_column_that_is_removed_from_the_dot_drops_no_rows():
    """R leaves out the row in which m is missing, although m is not in the model."""
    model = lm("y ~ . - m", {"y": [1, 3, 5], "x": [0, 1, 2], "m": [1, None, 2]})
    assert (model.coef_, model.dropped) == ([2], 0)

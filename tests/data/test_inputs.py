import copy
import itertools
import pickle
import random
from array import array
from decimal import Decimal
from math import inf, nan

import pytest

from purelinreg import LinearRegression, NotFittedError, SingularMatrixError

from ..oracle import coefficients

X, Y = [[1, 0], [2, 1], [3, 1], [5, 4]], [3, 8, 10, 23]  # 1 + 2a + 3b


def refilled():
    row = []
    for values in X:
        row[:] = values
        yield row


@pytest.mark.parametrize(
    "make",
    [
        lambda: tuple(map(tuple, X)),
        lambda: (iter(row) for row in X),
        lambda: [array("d", row) for row in X],
        lambda: [X[0], tuple(X[1]), iter(X[2]), X[3]],
        lambda: {"a": (row[0] for row in X), "b": [row[1] for row in X]},
        lambda: [{"a": a, "b": b} for a, b in X],
        refilled,
    ],
)
def test_every_container_gives_the_same_fit(make):
    model = LinearRegression().fit(make(), iter(Y), iter([1, 1, 1, 1]))
    assert coefficients(model) == [1, 2, 3]
    assert model.predict(make()) == Y


@pytest.mark.parametrize("n", [5, 2000])
@pytest.mark.parametrize(
    "bad",
    [
        nan,
        inf,
        -inf,
        None,
        "7",
        b"7",
        1j,
        [1],
        Decimal("NaN"),
        Decimal("sNaN"),
        Decimal("1e99999999"),
    ],
)
def test_a_bad_cell_is_named_and_changes_nothing(bad, n):
    model = LinearRegression().fit(X, Y)
    good, spoilt = [float(i * i % 11) for i in range(n)], list(range(n - 1)) + [bad]
    for arguments, place in [
        ((list(zip(good, spoilt)), good), f"X row {n - 1}, column 1"),
        (({"price": spoilt}, good), f"X row {n - 1}, column 'price'"),
        ((good, spoilt), f"y row {n - 1}"),
        ((good, good, spoilt), f"sample_weight row {n - 1}"),
    ]:
        with pytest.raises(ValueError) as error:
            model.fit(*arguments)
        assert str(error.value).startswith(f"{place} is {bad!r}: ")
    with pytest.raises(ValueError, match="X row 0, column 1"):
        model.predict([[1, bad]])
    assert coefficients(model) == [1, 2, 3]


@pytest.mark.parametrize(
    "arguments, message",
    [
        (([[1, 2]] * 700 + [[1]], [0] * 701), r"X row 700 is \[1\]: give it 2"),
        (([[1], [2, 3], []], [1, 2, 3]), "X row 1"),
        (([[1], 2], [1, 2]), "X row 1 is 2"),
        (([[1, 2], {0: 1, 1: 2}], [1, 2]), "X row 1"),
        (([{"a": 1}, {"a": 2, "b": 3}], [1, 2]), "X row 0, column 'b' is None"),
        ((X, Y[:3]), "y has 3 rows but X has 4"),
        ((X, Y, [1]), "sample_weight has 1 rows"),
        ((X, Y, [1, 1, -2, 1]), "sample_weight row 2 is -2"),
        ((X, Y, [0, 0, 0, 0]), "has 0: add rows"),
        (({"a": [1, 2], "b": [1]}, [1, 2]), "column 'b' has 1 rows"),
        (([], []), "has 0: add rows"),
        (([[], []], [1, 2]), "no columns"),
        (({1, 2, 3}, [1, 2, 3]), "give a list"),
        (("123", [1, 2, 3]), "give a list"),
        ((X, None), "y is None"),
    ],
)
def test_bad_shapes(arguments, message):
    with pytest.raises(ValueError, match=message):
        LinearRegression().fit(*arguments)


def test_too_few_rows():
    with pytest.raises(SingularMatrixError, match="needs 1001 or more rows and has 3"):
        LinearRegression().fit([[1.5] * 1000] * 3, [1, 2, 3])


@pytest.mark.parametrize(
    "wide", [itertools.repeat([0] * 1001), [[0] * 1001], {j: [0] for j in range(1001)}]
)
def test_the_column_limit_is_met_at_once(wide):
    with pytest.raises(ValueError, match="limit is 1,000"):
        LinearRegression().fit(wide, [1])


def test_input_is_neither_changed_nor_kept():
    rng = random.Random(0)
    columns = {name: [rng.random() for _ in range(5000)] for name in "abyw"}
    before = copy.deepcopy(columns)
    for exact in False, True:
        model = LinearRegression(exact=exact).fit({"a": columns["a"]}, columns["y"], columns["w"])
        assert len(pickle.dumps(model)) < 3000
    assert columns == before


def test_shapes_of_predictions():
    named = LinearRegression().fit([{"a": a, "b": b} for a, b in X], Y)
    assert named.predict({"note": ["text"], "b": [1], "a": [10]}) == [24]
    assert named.predict({"b": 1, "a": 10}) == named.predict([10, 1]) == 24
    assert named.predict([]) == []
    with pytest.raises(ValueError, match="no column 'b'"):
        named.predict({"a": [1]})
    with pytest.raises(ValueError, match="3 columns: give rows of 2"):
        named.predict([[1, 2, 3]])
    flat = LinearRegression().fit([1, 2], [2, 4])
    assert flat.predict([3, 4]) == flat.predict([[3], [4]]) == [6, 8]
    assert flat.predict([3]) == flat.predict(3) == [6]


def test_score_matches_y_columns_by_name():
    model = LinearRegression().fit([1, 2, 3], {"up": [1, 2, 3], "down": [3, 2, 1]})
    assert model.score([1, 2, 3], {"down": [3, 2, 1], "up": [1, 2, 3]}) == 1


def test_before_a_fit_and_parameters():
    model = LinearRegression()
    assert model.coef_ is model.intercept is model.intercept_ is None
    with pytest.raises(NotFittedError, match="call fit"):
        model.predict([[1]])
    with pytest.raises(ValueError, match="'alpha' is not a parameter"):
        model.set_params(exact=True, alpha=1)
    assert repr(model) == "LinearRegression(fit_intercept=True, exact=False)"
    assert model.fit(X, Y).set_params(fit_intercept=False).predict(X) == Y

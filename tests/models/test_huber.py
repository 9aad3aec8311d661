import random
import re

import pytest

from purelinreg import HuberRegression

from ..oracle import coefficients
from ..shared import near

X = list(range(48))
Y = [900 if x in (3, 5) else 400 + 2 * x + (x % 3 - 1) for x in X]


def test_two_outliers_against_r():
    assert coefficients(HuberRegression().fit(X, Y)) == near([400.214115552, 1.994539122])


@pytest.mark.parametrize("rows", [48, 900])
def test_offsets_scales_and_the_size_of_an_outlier_change_nothing(rows):
    rng = random.Random(0)
    x = list(range(rows))
    y = [v + rng.randint(-9, 9) for v in x]
    (slope,) = HuberRegression().fit(x, [10**4, *y[1:]]).coef_
    far = HuberRegression().fit(
        [v + 1_700_000_000 for v in x], [v + 10**12 for v in [10**9, *y[1:]]]
    )
    tiny = HuberRegression().fit(x, [v * 2.0**-300 for v in [10**4, *y[1:]]])
    assert [far.coef_[0], tiny.coef_[0] * 2.0**300] == near([slope, slope])


def test_a_line_that_most_rows_lie_on_exactly():
    assert coefficients(HuberRegression().fit(X, [2 * x + 1 for x in X])) == [1, 2]
    spoilt = [50 if x == 7 else 2 * x + 1 for x in X]
    assert coefficients(HuberRegression().fit(X, spoilt)) == near([1, 2])


def test_several_y_columns_and_rows_of_weight_0():
    model = HuberRegression().fit(X + [0], [[y, -y] for y in Y + [0]], [1] * 48 + [0])
    assert model.coef_ == [near([1.994539122, -1.994539122])]


def test_a_few_rows_take_hundreds_of_steps():
    model = HuberRegression().fit(range(5), [31.3, 0.7, 5.5, 6.5, 7.3])
    assert coefficients(model) == near([20.2610389260, -4.6102597315], 1e-7)  # From MASS::rlm.


@pytest.mark.parametrize("outlier", [1e3, 1e10, 1e20, 1e150, 1e300])
def test_the_outlier_does_not_set_the_stopping_rule(outlier):
    y = [1.3, 3.4, 4.1, outlier, 6.9, 10, 11, 12.6, 16.2, 18.1]
    assert coefficients(HuberRegression().fit(range(10), y)) == near([1.123011612, 1.788365505])


def test_a_scale_that_shrinks_for_ever():
    assert coefficients(HuberRegression().fit(range(5), [1, 2, 4, 6, 7])) == near([1, 1.5])


def test_small_counts_always_converge():
    rng = random.Random(0)
    for _ in range(2000):
        y = [rng.randint(0, 9) for _ in range(rng.randint(4, 9))]
        model = HuberRegression().fit(range(len(y)), y)
        assert min(y) - 9 <= model.intercept <= max(y) + 9


@pytest.mark.parametrize("outlier", [1e9, 1e20, 3.4e38])
def test_an_outlier_costs_the_printed_equation_no_digits(outlier):
    x, y = [1_800_000_000 + 60 * k for k in range(20)], [k / 7 + k % 3 / 100 for k in range(20)]
    model = HuberRegression().fit(x, [*y[:9], outlier, *y[10:]])
    formula = re.sub(r"(\d) ([(x])", r"\1 * \2", str(model).removeprefix("y = "))
    assert eval(formula, {"x": x[7]}) == near(model.predict(x)[7], 1e-5)

import random
from decimal import Decimal
from fractions import Fraction

import pytest

from purelinreg import explain, explain_solve

from ..shared import POST_X, POST_Y


def test_the_ten_points_of_the_first_post():
    lines = [" ".join(line.split()) for line in explain(POST_X, POST_Y).splitlines()]
    sums = ["sum of x = 55.3", "sum of x * x = 325.77", "sum of x * y = 128.11", "sum of y = 25"]
    steps = [
        "10 55.3 | 25",
        "55.3 325.77 | 128.11",
        "Subtract 5.53 * row 1 from row 2",
        "0 19.961 | -10.14",
    ]
    assert set(sums + steps) <= set(lines)
    assert lines[-1] == "y = 5.3091879 - 0.5079906 x"


def test_any_console_can_print_it():
    assert explain([[1, 2], [2, 1], [3, 7], [4, 1]], [1, 2, 4, 3]).isascii()


def test_timestamps_are_not_spoilt_by_the_steps():
    assert explain([1_700_000_000 + k for k in range(3)], [0, 2, 4]).count("-3.4e+9") == 2


def test_a_big_problem_is_abridged():
    rng = random.Random(0)
    X = [[rng.random() for _ in range(30)] for _ in range(200)]
    text = explain(X, [rng.random() for _ in X])
    assert "Abridged" in text and "x29" in text and len(text.splitlines()) < 80


def test_fractions_stay_fractions():
    y = [3, 4, 8]
    assert explain(map(Fraction, [1, 2, 4]), y).endswith("y = 1 + 12/7 x")
    assert explain(map(Decimal, [1, 2, 4]), y).endswith("y = 1 + 1.7142857 x")


def test_explain_solve_swaps_and_keeps_fractions():
    text = explain_solve([[0, 3, 1], [3, 1, 0], [7, 0, 0.1]], [4, 4, 7.1])
    assert "Swap rows 1 and 2" in text and "Subtract 7/3 * row 1 from row 3" in text
    assert [line[-3:] for line in text.splitlines()[-3:]] == ["= 1"] * 3


@pytest.mark.parametrize(
    "A, b, ending",
    [
        ([[1, 2], [2, 4]], [3, 7], "no solution\n  Row 2 says that 0 = 1."),
        ([[1, 2], [2, 4]], [3, 6], "x2 can take any value."),
        ([[1, 2, 1], [2, 4, 3], [0, 0, 2]], [1, 3, 2], "x2 can take any value."),
        ([[1, 2, 1], [2, 4, 3], [0, 0, 2]], [1, 3, 5], "Row 3 says that 0 = 3."),
        ([[0, 0]], [0], "x1 and x2 can take any value."),
        ([[1], [2]], [3, 6], "x1 = 3 / 1 = 3"),
    ],
)
def test_explain_solve_tells_no_solution_from_many(A, b, ending):
    assert explain_solve(A, b).endswith(ending)


@pytest.mark.parametrize(
    "A, b, message", [([[1, 2]], [1, 2], "b has 2 rows"), ([[1] * 21], [1], "limit is 20")]
)
def test_explain_solve_refuses_bad_input(A, b, message):
    with pytest.raises(ValueError, match=message):
        explain_solve(A, b)

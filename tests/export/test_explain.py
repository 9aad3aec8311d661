import random

from purelinreg import explain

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

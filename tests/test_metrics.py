import random
from decimal import Decimal

import pytest

from purelinreg import metrics

from .shared import near, peer

REGRESSION = ["mean_squared_error", "root_mean_squared_error", "mean_absolute_error", "r2_score"]


@pytest.mark.peers
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("name", [*REGRESSION, "accuracy_score", "log_loss"])
def test_against_scikit_learn(name, weighted):
    rng = random.Random(0)
    a, b, c, weights = [[rng.random() for _ in range(30)] for _ in range(4)]
    labels, guesses = rng.choices("ny", k=30), rng.choices("ny", k=30)
    pairs = {
        "accuracy_score": [(labels, guesses)],
        "log_loss": [(labels, a), (labels, [[1 - p, p] for p in a]), (labels, [0, 1] * 15)],
    }.get(name, [(a, b), (list(zip(a, b)), list(zip(c, a))), ([2] * 30, a), ([2] * 30, [2] * 30)])
    for pair in pairs:
        options = {"sample_weight": weights if weighted else None}
        theirs = getattr(peer("sklearn.metrics"), name)(*pair, **options)
        if name == "r2_score" and theirs < -1e20:  # Its mean of a constant y was rounded.
            theirs = 0
        assert getattr(metrics, name)(*pair, **options) == near(theirs, 1e-12)


def test_numbers_that_floats_would_spoil():
    assert metrics.r2_score(
        [10**20 + k for k in (1, 2, 3)], [10**20 + k for k in (1, 2, 4)]
    ) == near(0.5)
    assert metrics.root_mean_squared_error([1e200], [-1e200]) == near(2e200)
    assert metrics.mean_absolute_error([1e308, 1e308], [0, 0]) == 1e308
    assert metrics.mean_absolute_error([Decimal("1.5")], [1.0]) == 0.5


@pytest.mark.parametrize(
    "name, arguments, message",
    [
        ("r2_score", ([1, 2], [1]), "y_pred has 1 rows but y_true has 2"),
        ("mean_squared_error", ([], []), "nothing to score"),
        ("mean_absolute_error", ([1, None], [1, 2]), "y_true row 1 is None"),
        ("accuracy_score", (["a", None], ["a", "b"]), "y_true row 1 is None"),
        ("log_loss", ([0, 1], [0.5, 1.5]), "y_pred row 1"),
        ("log_loss", ([1, 1], [0.5, 0.5]), "two classes"),
    ],
)
def test_bad_input(name, arguments, message):
    with pytest.raises(ValueError, match=message):
        getattr(metrics, name)(*arguments)


def test_a_long_int_is_not_rounded_before_a_float_is_subtracted():
    assert metrics.mean_absolute_error([2**53 + 1], [2.0**53]) == 1

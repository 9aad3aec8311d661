"""The disk recipe of docs/recipes.md, run as it is printed there on simulated disks."""

import doctest
import random
from itertools import accumulate
from math import inf

import pytest

from .shared import ROOT, near
from .test_docs import blocks


@pytest.fixture(scope="module")
def hours_left():
    sessions = blocks("pycon", [ROOT / "docs/recipes.md"])
    (recipe,) = [session for session in sessions if "def hours_left" in session]
    names = {}
    for example in doctest.DocTestParser().get_examples(recipe):
        exec(example.source, names)
    return lambda usage: names["hours_left"](list(enumerate(usage)), size=1000)


STEADY = [500 + 2 * hour for hour in range(24)]


@pytest.mark.parametrize("hour", range(1, 23))
def test_a_clean_up_leaves_the_rate_as_it_was(hours_left, hour):
    usage = [used + 400 for used in STEADY[:hour]] + STEADY[hour:]
    assert hours_left(usage) == near((227, 227, 227))


@pytest.mark.parametrize("bad", [0, 950])
@pytest.mark.parametrize("hour", range(24))
def test_one_bad_reading_changes_nothing(hours_left, hour, bad):
    assert hours_left([*STEADY[:hour], bad, *STEADY[hour + 1 :]]) == near((227, 227, 227))


def test_disks_that_are_full_or_not_filling_or_new(hours_left):
    assert hours_left([1000] * 24) == hours_left([999.9] * 24) == (0, 0, 0)
    assert hours_left([500] * 24) == hours_left(STEADY[::-1]) == (inf, inf, inf)
    assert hours_left([500]) is hours_left([500, 501, 502]) is None


def test_noise_on_an_idle_disk_raises_no_alarm(hours_left):
    rng = random.Random(0)
    for _ in range(20):
        _, low, _ = hours_left([500 + rng.random() for _ in range(24)])
        assert low > 1000


@pytest.mark.parametrize(
    "growth",
    [lambda rng: rng.gauss(2, 1), lambda rng: rng.expovariate(0.5), lambda rng: rng.gauss(2, 4)],
    ids=["steady", "skewed", "erratic"],
)
def test_the_limits_hold_when_usage_accumulates_at_random(hours_left, growth):
    rng, held = random.Random(0), 0
    for _ in range(200):
        usage = list(accumulate([growth(rng) for _ in range(24)], initial=700))
        _, low, high = hours_left(usage)
        used, hours = usage[-1], 0
        while used < 1000:
            used, hours = used + growth(rng), hours + 1
        held += low <= hours <= high
    assert held >= 0.85 * 200

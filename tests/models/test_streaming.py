import copy
import itertools
import pickle
import random
import struct
import sys
import tracemalloc
import warnings
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction
from functools import partial
from math import nan

import pytest
from hypothesis import given, strategies as st

from purelinreg import (
    DataWarning,
    LinearRegression,
    NotFittedError,
    StreamingRegression,
    from_dict,
    predict_interval,
    summary,
)
from purelinreg.models import streaming

from ..hostile import KINDS, hostile
from ..oracle import coefficients
from ..shared import POST_X, POST_Y, near

WITH_LATE_ROWS = pytest.mark.filterwarnings("ignore::purelinreg.DataWarning")
VALUES = st.one_of(
    st.integers(-3, 3),
    st.floats(-1e150, 1e150),
    st.integers(),
    st.sampled_from([Decimal("0.1"), Fraction(1, 3), 1e-300]),
)


def exact(X, y, weights=None, intercept=True):
    try:
        return LinearRegression(intercept, exact=True).fit(X, y, weights)
    except ValueError:
        return LinearRegression()


@given(st.sampled_from(KINDS), st.integers(0, 10**6), st.booleans())
def test_any_chunks_order_and_merges_give_the_exact_bits(kind, seed, intercept):
    X, y, weights = hostile(kind, seed, rows=60)
    weights = weights and [weight and min(max(weight, 1e-9), 1e9) for weight in weights]
    rng, rows = random.Random(seed), list(zip(X, y, weights or [1] * 60))
    rng.shuffle(rows)
    parts = [StreamingRegression(intercept) for _ in range(3)]
    while rows:
        size = rng.choice([1, 1, 7])
        chunk, rows, part = rows[:size], rows[size:], rng.choice(parts)
        part.add(*chunk[0]) if size == 1 else part.partial_fit(*zip(*chunk))
    merged = StreamingRegression(intercept)
    for part in parts:
        merged.merge(pickle.loads(pickle.dumps(part)))
    assert coefficients(merged) == coefficients(exact(X, y, weights, intercept))


@given(
    st.lists(st.tuples(VALUES, VALUES, st.sampled_from([1, 1, 0, 0.3])), max_size=25),
    st.integers(1, 6),
    st.integers(1, 8),
)
def test_a_window_gives_the_exact_bits_of_its_rows(rows, window, step):
    stream = StreamingRegression(window=window)
    for end in range(step, len(rows), step):
        if end % 3:
            stream.partial_fit(*zip(*rows[end - step : end]))
        else:
            for row in rows[end - step : end]:
                stream.add(*row)
        expected = exact(*zip(*rows[:end][-window:]))
        assert (stream.coef_, stream.intercept) == (expected.coef_, expected.intercept)


def test_inference_forgets_what_left_the_window():
    stream, weights = StreamingRegression(window=10).add(1e100, 3, weight=7), [1, 2.5] * 5
    for row in zip(POST_X, POST_Y, weights):
        stream.add(*row)
    whole = exact(POST_X, POST_Y, weights)
    for name in "stderr", "n", "r2", "aic":
        assert getattr(summary(stream), name) == near(getattr(summary(whole), name), 1e-14)
    assert predict_interval(stream, [4], sample_weight=2) == predict_interval(
        whole, [4], sample_weight=2
    )


def test_whole_numbers_are_exact_again_once_the_floats_have_left():
    stream = StreamingRegression(window=2)
    for x, y in (0.5, 0), (1.5, 0), (10**18, 1), (10**18 + 1, 3):
        stream.add(x, y)
    assert stream.coef_ == [2]


def test_memory_does_not_grow():
    stream, sizes = StreamingRegression(), []
    for seed in range(20):
        stream.partial_fit(
            *[[random.Random(seed + k).gauss(0, 1) for k in range(j, j + 200)] for j in (0, 1)]
        )
        sizes.append(len(pickle.dumps(stream)))
    assert sizes[-1] < sizes[0] + 50


def test_before_there_is_a_fit():
    stream = StreamingRegression()
    for x, why in (
        (1.0, "no rows"),
        (1.0, "2 or more rows"),
        (1 + 2**-52, "constant"),
        (2, "constant"),
    ):
        assert stream.coef_ is None and stream.intercept is None
        with pytest.raises(NotFittedError, match=why):
            stream.predict([1])
        stream.add(x, x)
    assert stream.coef_ == [1]


@pytest.mark.parametrize("window", [None, 3])
def test_a_bad_chunk_changes_nothing(window):
    stream = StreamingRegression(window=window).partial_fit(POST_X, POST_Y)
    before = stream.to_dict()
    for method, arguments in [
        (stream.partial_fit, ([1, nan, 3, 4, 5], [1] * 5)),
        (stream.partial_fit, ([[1, 2]], [1])),
        (stream.partial_fit, ([1], [[1, 2]])),
        (stream.fit, ([1], [None])),
        (stream.add, (1, "2")),
        (stream.add, ([1, 2], 2)),
        (stream.add, (1, 2, -1)),
        (stream.merge, (StreamingRegression().add([1, 2], 3),)),
        (stream.merge, (StreamingRegression(window=2),)),
        (stream.merge, (StreamingRegression(False),)),
        (stream.merge, (LinearRegression(),)),
    ]:
        with pytest.raises(ValueError):
            method(*arguments)
        assert stream.to_dict() == before


def test_columns_are_matched_by_name():
    a = (
        StreamingRegression()
        .add({"u": 1, "v": 0.5}, {"p": 7, "q": 1})
        .add({"v": 1, "u": 0}, {"q": 0, "p": 10})
    )
    b = StreamingRegression().partial_fit(
        {"v": [0, 0.25], "u": [0, 3]}, {"q": [0, 3], "p": [0, 8.5]}
    )
    assert a.merge(b).coef_ == [[2, 1], [10, 0]]


def test_a_copy_goes_its_own_way_and_fit_starts_again():
    stream = StreamingRegression(window=3).partial_fit([1, 2, 3], [1, 2, 3])
    copy.copy(stream).add(4, 100)
    assert stream.add(4, 4).add(5, 5).coef_ == [1]
    assert stream.set_params(window=2).fit([1, 2, 3], [9, 4, 6]).coef_ == [2]


def interrupted_after(steps, change):
    """Raise KeyboardInterrupt before the so-manyth line, and say whether there was one."""

    def tracer(frame, event, argument):
        nonlocal steps
        if not frame.f_globals.get("__name__", "").startswith("purelinreg"):
            return None  # Such as a callback of the garbage collector, which would swallow it.
        steps -= event == "line"
        if steps == 0:
            raise KeyboardInterrupt
        return tracer

    before = sys.gettrace()
    sys.settrace(tracer)
    try:
        change()
    except KeyboardInterrupt:
        return True
    finally:
        sys.settrace(before)
    return False


@WITH_LATE_ROWS
@pytest.mark.parametrize("window, span", [(None, None), (4, None), (9, None), (None, 3), (7, 3)])
@pytest.mark.parametrize(
    "method, rows",
    [("add", (9, 9)), ("partial_fit", ([9, 5.5, 8], [1, 2, 3])), ("fit", ([8, 9], [1, 2]))],
)
def test_an_interruption_at_any_line_leaves_all_or_nothing(window, span, method, rows):
    def fresh():
        return StreamingRegression(window=window, span=span).fit(POST_X, POST_Y).add(6, 1)

    def sequel(stream):
        return stream.add(1, 5).add(2, 3).add(7, 0).add(9.5, 1).to_dict()

    outcomes = [sequel(fresh()), sequel(getattr(fresh(), method)(*rows))]
    for steps in itertools.count(1):
        stream = fresh()
        if not interrupted_after(steps, partial(getattr(stream, method), *rows)):
            break
        assert sequel(stream) in outcomes
    assert steps > 20


@pytest.mark.parametrize("window, span", [(None, None), (50, None), (50, 10_000)])
def test_threads_lose_no_rows_and_save_whole_models(window, span):
    stream = StreamingRegression(window=window, span=span).fit([0, 1], [0, 2])

    def write(start):
        for x in range(start, start + 1500):
            stream.add(x, 2 * x) if x % 50 else stream.partial_fit([x], [2 * x])

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor() as pool:
            writers = [pool.submit(write, start) for start in (2, 2000, 4000)]
            while not all(writer.done() for writer in writers):
                saved = from_dict(stream.to_dict())
                # If the saved rows were not those in the saved sums, pushing them out would show.
                assert saved.partial_fit(range(60), range(0, 120, 2)).coef_ == [2]
                assert summary(saved).sigma == 0
    finally:
        sys.setswitchinterval(interval)
    assert [writer.result() for writer in writers] == [None] * 3
    assert summary(stream).n == (window or 4502)


def test_parameters_wait_for_the_next_fit():
    stream = StreamingRegression(window=3).fit([1, 2, 3], [3, 5, 7])
    stream.set_params(fit_intercept=False, window=2).add(4, 9)
    for same in stream, from_dict(stream.to_dict()), copy.copy(stream):
        assert (same.intercept, same.coef_, summary(same).n) == (1, [2], 3)
    assert coefficients(stream.fit([9, 1, 2], [0, 3, 6])) == [3]


def test_a_pickled_window_holds_no_row_that_has_left():
    stream = StreamingRegression(window=40).add(123456.789, 0)
    for x in range(40):
        stream.add(x, x)
    assert struct.pack(">d", 123456.789) not in pickle.dumps(stream)


@WITH_LATE_ROWS
@pytest.mark.parametrize("window", [None, 7])
@pytest.mark.parametrize("lateness", [0, 4, 40])
@pytest.mark.parametrize("chunk", [1, 5])
def test_a_span_holds_the_rows_within_it_of_the_largest(window, lateness, chunk):
    rng = random.Random(lateness)
    times = [1.8e9 + 2 * k + rng.uniform(-lateness, 1) for k in range(150)]
    rows = [(time, rng.gauss(0, 1)) for time in times]
    stream = StreamingRegression(window=window, span=25)
    for stop in range(chunk, 151, chunk):
        stream.partial_fit(*zip(*rows[stop - chunk : stop]))
        stream = from_dict(stream.to_dict()) if stop % 35 == 0 else stream
        held = [row for row in rows[:stop][-(window or stop) :] if max(times[:stop]) - row[0] <= 25]
        expected = LinearRegression(exact=True).fit(*zip(*held)).coef_ if len(held) > 1 else None
        assert stream.coef_ == expected


def test_a_row_at_the_very_edge_of_the_span_stays():
    stream = StreamingRegression(span=10).add(10**18, 0).add(10**18 + 10, 5)
    assert stream.coef_ == [0.5] and stream.add(10**18 + 11, 7).coef_ == [2]


@pytest.mark.parametrize("span", [-1, nan, "1 day"])
def test_a_bad_span(span):
    with pytest.raises(ValueError, match="span is"):
        StreamingRegression(span=span).add(1, 2)


def test_a_span_in_the_place_of_fit_intercept():
    with pytest.raises(ValueError, match="fit_intercept is 86400"):
        StreamingRegression(86400).add(1, 2)


@WITH_LATE_ROWS
def test_a_wild_time_that_empties_the_span_is_named():
    stream = StreamingRegression(span=60).fit([1, 2, 3000, 4], [1, 2, 3, 4])
    with pytest.raises(NotFittedError, match="within 60 of the largest x, 3000,"):
        stream.predict([5])


NOW = 1_800_000_000


@pytest.mark.parametrize("window", [None, 5])
@pytest.mark.parametrize("clone", [lambda same: same, copy.copy, lambda s: from_dict(s.to_dict())])
def test_rewind_fits_the_rows_that_followed_timestamps_in_milliseconds(window, clone):
    stream = StreamingRegression(window=window, span=60).add(NOW, 0).add(NOW * 1000, 0)
    good = [(NOW + 7 * k, k * k) for k in range(1, 30)]
    with pytest.warns(DataWarning, match=f"largest x, {NOW * 1000}: .* rewind") as caught:
        for row in good[:-3]:
            stream.add(*row)
    assert [warning.filename for warning in caught] == [__file__]
    with pytest.warns(DataWarning, match=f"largest x, {(NOW + 190) * 1000}:"):
        stream.add((NOW + 190) * 1000, 0).partial_fit(*zip(*good[-3:-1]))
    stream = clone(stream).rewind().add(*good[-1])
    assert coefficients(stream) == coefficients(exact(*zip(*good[-(window or 9) :])))


@pytest.mark.filterwarnings("error")
def test_a_warning_raised_as_an_error_loses_no_row():
    stream = StreamingRegression(span=60).add(NOW * 1000, 0)
    with pytest.raises(DataWarning):
        stream.add(NOW, 1)
    assert stream.rewind().add(NOW + 1, 3).coef_ == [2]


@pytest.mark.filterwarnings("error")
def test_rows_that_grow_old_inside_a_chunk_are_not_late():
    stream = StreamingRegression(span=5).fit(range(100), range(100)).add(94, 94)
    with pytest.raises(ValueError, match="no row has come too old"):
        stream.rewind()
    assert summary(stream).n == 7


@pytest.mark.parametrize(
    "late_time", [lambda k: 0, lambda k: k - 1000, lambda k: -k], ids=["stuck", "slow", "backward"]
)
def test_late_rows_and_their_warnings_take_bounded_memory(late_time, monkeypatch):
    monkeypatch.setattr(streaming, "MOST_LATE_ROWS", 20)
    stream, sizes = StreamingRegression(span=3), []
    with warnings.catch_warnings(action="default"):
        warnings.showwarning = lambda *_: None
        tracemalloc.start()
        try:
            for k in range(4000):
                stream.add(k, 1).add(late_time(k), 1)
                if k in (999, 3999):
                    sizes.append(tracemalloc.get_traced_memory()[0])
        finally:
            tracemalloc.stop()
    assert sizes[1] < sizes[0] + 20_000

"""saved/ holds a file of each model for each released format. Never change or remove one."""

import copy
import json
import math
import pickle
from datetime import date
from decimal import Decimal

import pytest

import purelinreg as p

from ..oracle import exact_fit
from ..shared import POST_X, POST_Y, ROOT, near

pytestmark = pytest.mark.filterwarnings("ignore:a row is too old")  # The span has unsorted rows.

MANY = [[1.7e9 + i, i * i % 17] for i in range(200)], [i % 11 + i / 50 for i in range(200)]
TABLE = {
    "y": [*POST_Y[:9], None],
    "x": POST_X,
    "g": ["a", "b"] * 5,
    "day": [date(2026, 1, 1 + i * i % 7) for i in range(10)],
}
EXAMPLES = {
    "linear": lambda: (p.LinearRegression().fit(*MANY), MANY[0][:3]),
    "exact": lambda: (
        p.LinearRegression(False, exact=True).fit(
            {"x": POST_X}, {"a": POST_Y, "b": POST_X}, POST_Y
        ),
        {"x": [1, 2]},
    ),
    "polynomial": lambda: (
        p.PolynomialRegression(3).fit(range(10**9, 10**9 + 10), POST_Y),
        [10**9 + 4],
    ),
    "exponential": lambda: (p.ExponentialRegression().fit(POST_X, POST_Y), [1, 2]),
    "power": lambda: (p.PowerRegression().fit(POST_X, POST_Y), [1, 2]),
    "ridge": lambda: (p.Ridge(0.1).fit(POST_X, POST_Y), [1, 2]),
    "lasso": lambda: (p.Lasso(0.1).fit(*MANY), MANY[0][:3]),
    "logistic": lambda: (p.LogisticRegression().fit(POST_X, TABLE["g"]), [1, 9]),
    "stream": lambda: (p.StreamingRegression().fit(POST_X, POST_Y), [1, 2]),
    "window": lambda: (
        p.StreamingRegression(window=4).fit(POST_X, POST_Y, [Decimal("0.1"), 1] * 5),
        [1, 2],
    ),
    "span": lambda: (p.StreamingRegression(window=8, span=3).fit(POST_X, POST_Y), [1, 2]),
    "subset": lambda: (p.lm("y ~ poly(x, 2)", TABLE, subset='g == "a" | x > 5'), TABLE),
    "lm": lambda: (p.lm("log(y) ~ I(x^2) * g + day", TABLE), TABLE),
    "expression": lambda: (p.lm("I(1/y) ~ log(x + 1) + factor(g, ref='b')", TABLE, "1/x^2"), TABLE),
    "logit": lambda: (p.logit("I(y/4) ~ x", TABLE, [10] * 10), TABLE),
    "huber": lambda: (p.HuberRegression().fit(POST_X, POST_Y), [1, 2]),
    "theil-sen": lambda: (p.TheilSenRegression(0.9).fit(POST_X, POST_Y), [1, 2]),
}


def through_json(model):
    return p.from_dict(json.loads(json.dumps(model.to_dict(), allow_nan=False, sort_keys=True)))


def behaviour(model, X):
    facts = [
        repr(model),
        str(model),
        model.coef_,
        model.intercept,
        model.feature_names,
        model.predict(X),
    ]
    if not isinstance(model, (p.Ridge, p.Lasso, p.HuberRegression, p.TheilSenRegression)):
        summaries = p.summary(model)
        facts += [vars(one) for one in (summaries if isinstance(summaries, list) else [summaries])]
        facts.append(p.predict_interval(model, X, kind="confidence"))
    return repr(facts)


@pytest.mark.parametrize("name", EXAMPLES)
@pytest.mark.parametrize(
    "clone", [through_json, copy.copy, copy.deepcopy, lambda m: pickle.loads(pickle.dumps(m))]
)
def test_a_restored_model_is_the_same(name, clone):
    model, X = EXAMPLES[name]()
    assert behaviour(clone(model), X) == behaviour(model, X)
    assert clone(model).to_dict() == model.to_dict()


@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("tests/saved/*.json")), ids=lambda path: path.stem
)
def test_released_files_open(path):
    saved, (fresh, X) = (
        p.from_dict(json.loads(path.read_text())),
        EXAMPLES[path.stem.rpartition("-")[0]](),
    )
    assert (saved.get_params(), saved.feature_names) == (fresh.get_params(), fresh.feature_names)
    assert getattr(saved, "dropped", 0) == getattr(fresh, "dropped", 0)
    for ours, theirs in zip(saved.predict(X) + saved.coef_, fresh.predict(X) + fresh.coef_):
        assert ours == (theirs if isinstance(theirs, str) else near(theirs, 1e-11))
    if not isinstance(saved, (p.Ridge, p.Lasso, p.HuberRegression, p.TheilSenRegression)):
        # Format 1 did not save which columns had the gaps.
        assert str(p.summary(saved)) in (
            str(p.summary(fresh)).replace(gaps, "") for gaps in ("", ", in y")
        )
        assert str(p.summary(through_json(saved))) == str(p.summary(saved))
    if isinstance(saved, (p.PolynomialRegression, p.FormulaRegression, p.StreamingRegression)):
        assert (str(saved), str(p.anova(saved))) == (str(fresh), str(p.anova(fresh)))


def test_every_model_has_a_file():
    models = {name for name in p.__all__ if hasattr(getattr(p, name), "to_dict")}
    saved = {json.loads(path.read_text())["model"] for path in ROOT.glob("tests/saved/*.json")}
    assert saved == models - {"baseLinearRegression", "Model", "Sums"}


@pytest.mark.parametrize("window", [None, 3])
@pytest.mark.parametrize("fed", [0, 1, 5])
def test_a_stream_carries_on(window, fed):
    stream = through_json(
        p.StreamingRegression(window=window).partial_fit(POST_X[:fed], POST_Y[:fed])
    )
    for row in zip(POST_X[fed:], POST_Y[fed:]):
        stream.add(*row)
    assert behaviour(stream, [1]) == behaviour(
        p.StreamingRegression(window=window).fit(POST_X, POST_Y), [1]
    )


def test_an_unfitted_model_keeps_its_parameters():
    assert (
        repr(through_json(p.Ridge(2.5, False)))
        == "Ridge(alpha=2.5, fit_intercept=False, standardize=False)"
    )


def test_the_expected_class_is_checked():
    saved = p.StreamingRegression().add(0, 1).to_dict()
    assert p.from_dict(saved, p.StreamingRegression).add(1, 3).coef_ == [2]
    with pytest.raises(ValueError, match="is a StreamingRegression, not a Ridge"):
        p.from_dict(saved, p.Ridge)


def damaged(value):
    """Every way to lose or change one part."""
    yield from (other for other in (None, "0x7", 7, [], {}) if other != value)
    for key in (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    ):
        lost = copy.copy(value)
        del lost[key]
        yield lost
        for part in damaged(value[key]):
            changed = copy.copy(value)
            changed[key] = part
            yield changed


@pytest.mark.parametrize("name", ["polynomial", "window", "logistic", "lm"])
def test_any_damage_is_refused(name):
    for saved in damaged(EXAMPLES[name]()[0].to_dict()):
        with pytest.raises(ValueError, match="damaged|not a saved model|not a model|newer"):
            p.from_dict(saved)


@pytest.mark.parametrize(
    "change, message",
    [
        ({"format": 5}, "newer.*upgrade"),
        ({"model": "read_csv"}, "not a model"),
        ({"model": "__builtins__"}, "not a model"),
    ],
)
def test_newer_and_foreign_data(change, message):
    with pytest.raises(ValueError, match=message):
        p.from_dict({**p.Ridge().to_dict(), **change})


def test_format_1_without_an_intercept_gives_robust_errors():
    saved = p.from_dict(json.loads((ROOT / "tests/saved/exact-1.json").read_text()))
    fresh, rows = EXAMPLES["exact"]()[0], ({"x": POST_X}, {"a": POST_Y, "b": POST_X}, POST_Y)
    ours, theirs = (p.robust_summary(model, *rows)[0] for model in (saved, fresh))
    assert ours.stderr == near(theirs.stderr)


def test_format_1_is_not_assumed_to_be_weighted_or_unweighted():
    """Commit a22842c saved these from six rows. The first one's weights multiply to 1."""
    weighted, logistic, unknown = (
        p.from_dict(json.loads((ROOT / f"tests/saving/format_1/{name}.json").read_text()))
        for name in ("halves-and-doubles", "unweighted-logistic", "no-intercept")
    )
    with pytest.raises(ValueError, match="the fit was weighted"):
        p.predict_interval(weighted, [2])
    x, y = [1, 2, 3, 4, 5, 6], [0, 0, 1, 0, 1, 1]
    assert "weighted" not in str(p.summary(logistic))
    logistic.set_params(alpha=1)  # Or some folds would be separated.
    assert p.cross_validate(logistic, x, y) == p.cross_validate(p.LogisticRegression(1), x, y)
    with pytest.raises(ValueError, match="does not record whether"):
        p.predict_interval(unknown, [2])
    fresh = p.LinearRegression(False).fit(x, [1.1, 1.9, 3.2, 3.8, 5.3, 5.9])
    (expected,) = p.predict_interval(fresh, [2])
    assert p.predict_interval(unknown, [2], sample_weight=1) == [near(expected)]


K = range(1, 41)
TIMES = [1_800_000_007 + 60 * k for k in range(40)]
SAVED_ON_BOARDS = {  # The x and y of each fit. y lies on the model's own curve.
    "linear": (TIMES, [3 + k / 2 for k in K]),
    "exact": ({"t": list(K)}, [[k, 2 * k] for k in K]),
    "polynomial": (TIMES, [1 + k**3 for k in K]),
    "exponential": (TIMES[:9], [3 * 2**k for k in range(9)]),
    "power": (list(K), [5 * k**2 for k in K]),
    "stream": (TIMES, [3 + k / 2 for k in K]),
    "window": (TIMES, [3 + k / 2 for k in K]),
    "span": (TIMES, [3 + k / 2 for k in K]),
}


def saved_on_a_board(name):
    """Version 0.3.0 saved these on MicroPython with 32-bit floats."""
    return p.from_dict(json.loads((ROOT / f"tests/saved/boards/{name}-3.json").read_text()))


@pytest.mark.parametrize("name", SAVED_ON_BOARDS)
def test_models_saved_on_boards_open(name):
    model, (X, y) = saved_on_a_board(name), SAVED_ON_BOARDS[name]
    tolerance = 1e-5 if name in ("exponential", "power") else 1e-11  # 32-bit logarithms.
    for found, expected in zip(model.predict(X), y, strict=True):
        assert found == near(expected, tolerance)
    assert through_json(model).predict(X) == model.predict(X)


@pytest.mark.parametrize("name", ["window", "span", "rounded-span"])
def test_a_window_saved_on_a_board_forgets_its_old_rows_exactly(name):
    """The last holds a row that only the board's rounding kept within its span."""
    stream = saved_on_a_board(name)
    for k in range(5):
        stream.add(2 * 10**9 + k, 2 * k)
    assert (stream.coef_, stream.intercept) == ([2], -4 * 10**9)


def test_a_format_1_power_of_timestamps_opens():
    saved = json.loads((ROOT / "tests/saving/power-of-timestamps-1.json").read_text())
    times, y = [1_700_000_037 + 60 * k for k in range(40)], [20 + k / 25 for k in range(40)]
    logs = [math.log1p((time - times[0]) / times[0]) for time in times]
    intercept, slope = exact_fit([[x] for x in logs], list(map(math.log, y))).coef
    expected = [math.exp(intercept + slope * x) for x in logs]
    assert p.from_dict(saved).predict(times) == near(expected, 1e-11)

"""Mappings other than dict, categorical columns, and times finer than a microsecond."""

import json
from collections import ChainMap, UserDict
from math import log
from types import MappingProxyType

import pytest

import purelinreg as p

from ..shared import near, peer

X, Y = {"a": [1, 2, 3, 5], "b": [0, 1, 1, 4]}, [3, 8, 10, 23]  # 1 + 2a + 3b


@pytest.mark.parametrize("mapping", [frozendict, MappingProxyType, UserDict, ChainMap])
def test_any_mapping_is_read_as_a_dict_is(mapping):
    row, rows = mapping({"b": 1, "a": 10}), [mapping({"a": a, "b": b}) for a, b in zip(*X.values())]
    stream = p.StreamingRegression()
    for each, y in zip(rows, Y):
        stream.add(each, y)
    plain, formula = p.LinearRegression().fit(mapping(X), Y), p.lm("y ~ .", mapping(X | {"y": Y}))
    for model in stream, plain, formula:
        frozen = json.loads(json.dumps(model.to_dict()), object_hook=mapping, array_hook=tuple)
        assert p.from_dict(frozen).predict(row) == 24
        assert model.predict(rows) == Y
    column = mapping(dict(enumerate(Y)))
    for attempt in [
        lambda: p.LinearRegression().fit({"a": column}, Y),
        lambda: p.LinearRegression().fit(X, Y, column),
        lambda: p.lm("y ~ a", X | {"y": column}),
    ]:
        with pytest.raises(ValueError, match="give a list of values"):
            attempt()


def test_a_fault_in_a_column_of_a_file_that_is_not_used_is_no_obstacle(tmp_path):
    (tmp_path / "a.csv").write_text("bad,a,b\n1,10,1\n2x5,0,0\n")
    assert p.LinearRegression().fit(X, Y).predict(p.read_csv(tmp_path / "a.csv")) == [24, 1]


def categoricals(values, order):
    pd, pl, pa = peer("pandas"), peer("polars"), peer("pyarrow")
    arrow = pa.DictionaryArray.from_arrays(list(map(order.index, values)), order, ordered=True)
    return [
        (pd.DataFrame, pd.Series(pd.Categorical(values, order))),
        (pd.DataFrame, pd.Series(arrow, dtype=pd.ArrowDtype(arrow.type))),
        (pl.DataFrame, pl.Series(values, dtype=pl.Enum(order))),
        (pa.table, pa.chunked_array([arrow[:2], arrow[2:]])),
        (dict, arrow),
    ]


@pytest.mark.peers
def test_a_categorical_keeps_its_order_as_a_response_and_as_a_predictor():
    x, k = [0, 0, 1, 1, 1, 1], ["control", "case", "control", "case", "case", "case"]
    for table, y in categoricals(k, ["unused", "control", "case"]):
        data = table({"x": x, "k": y})
        for model in [
            p.logit("k ~ x", data),
            p.logit("factor(k) ~ x", data),
            p.FormulaLogistic("k ~ x").fit(data, y),
            p.LogisticRegression().fit(x, y),
            p.LogisticRegression().fit(x, table({"k": y})),
        ]:
            assert list(model.classes_) == ["control", "case"]
            assert list(model.coef_) == near([log(3)])  # The odds go from 1:1 to 3:1.
        assert p.lm("x ~ k", data).feature_names == ["kcase"]


NANOSECONDS = [1_767_225_600 * 10**9 + 250 * k for k in range(4)]


@pytest.mark.peers
def test_nanoseconds_are_kept_or_refused():
    np, pd, pl, pa = map(peer, ["numpy", "pandas", "polars", "pyarrow"])
    times, y = np.array(NANOSECONDS, "datetime64[ns]"), [0, 1, 2, 3]
    for t in pd.Series(times), pd.DatetimeIndex(times, tz="Asia/Tokyo"), pa.array(times):
        assert p.lm("y ~ t", {"t": t, "y": y}).coef_ == near([86_400e9 / 250], 1e-4)
    clock = pa.array([0, 250, 500, 750], pa.time64("ns"))
    for t in times, list(times), times - times[0], pl.Series(times), pl.Series(clock), clock:
        with pytest.raises(ValueError, match="'t' has times finer than a microsecond"):
            p.lm("y ~ t", {"t": t, "y": y})
    whole = np.array(["2026-01-01", "2026-01-02", "NaT", "2026-01-04"], "datetime64[ns]")
    for t in whole, list(whole), pl.Series(whole), pd.Series(whole):
        assert p.lm("y ~ t", {"t": t, "y": y}).coef_ == [1]

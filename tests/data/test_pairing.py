"""Rows and columns go with their own partners, or the fit is refused."""

import sqlite3
from collections import namedtuple
from datetime import datetime
from fractions import Fraction

import pytest

import purelinreg as p

from ..oracle import coefficients, exact_fit
from ..shared import near, peer

X, Y = {"a": [1, 2, 3, 5], "b": [0, 1, 1, 4]}, [3, 8, 10, 23]  # 1 + 2a + 3b
MODEL = p.LinearRegression().fit(X, Y)


@pytest.mark.peers
def test_one_index_in_two_orders_is_refused():
    pd = peer("pandas")
    frame, y = pd.DataFrame(X), pd.Series(Y)
    turned, table = y[::-1], frame.assign(y=y)
    for attempt in [
        lambda: p.LinearRegression().fit(frame, turned),
        lambda: p.LinearRegression().fit(frame, Y, turned),
        lambda: p.LinearRegression().fit(X, y, turned),
        lambda: p.LinearRegression().fit({"a": frame.a, "b": frame.b[::-1]}, Y),
        lambda: p.LinearRegression().fit({"a": frame.a}, turned),
        lambda: p.LogisticRegression().fit(frame, turned > 9),
        lambda: p.StreamingRegression().partial_fit(frame, turned),
        lambda: p.lm("y ~ a", {"a": frame.a, "y": turned}),
        lambda: p.lm("y ~ a", table, turned),
        lambda: MODEL.score(frame, turned),
        lambda: MODEL.predict({"a": frame.a, "b": frame.b[::-1]}),
        lambda: p.residuals(MODEL, frame, turned),
        lambda: p.predict_interval(MODEL, frame, sample_weight=turned),
        lambda: p.robust_summary(MODEL, frame, Y, cluster=turned),
        lambda: p.metrics.r2_score(y, turned),
        lambda: p.metrics.accuracy_score(y, turned),
    ]:
        with pytest.raises(ValueError, match="in another order.*sort_index"):
            attempt()
    for same_order in (frame[::-1], turned), (frame, y.set_axis(list("wxyz"))):
        assert coefficients(p.LinearRegression().fit(*same_order)) == [1, 2, 3]


def test_named_tuples_and_database_rows_are_matched_by_name():
    Row = namedtuple("Row", "b a")
    rows = [Row(b, a) for a, b in zip(X["a"], X["b"])]
    assert p.LinearRegression().fit(rows, Y).feature_names == ["b", "a"]
    assert MODEL.predict(rows) == MODEL.predict(iter(rows)) == Y and MODEL.predict(rows[1]) == 8
    assert p.lm("y ~ a + b", {**X, "y": Y}).predict(rows[1]) == 8
    assert p.StreamingRegression().fit(X, Y).add(Row(0, 10), 21).coef_ == [2, 3]
    database = sqlite3.connect(":memory:")
    database.row_factory = sqlite3.Row
    assert MODEL.predict(database.execute("select 1 as b, 2 as a")) == [8]
    database.close()


@pytest.mark.peers
def test_structured_arrays_are_matched_by_name():
    rows = peer("numpy").array(
        list(zip(X["b"], Y, X["a"])), dtype=[("b", "i4"), ("y", "f8"), ("a", "f4")]
    )
    assert (
        list(MODEL.predict(rows)) == MODEL.predict(list(rows)) == Y and MODEL.predict(rows[1]) == 8
    )
    assert list(p.lm("y ~ a + b", rows).coef_) == [2, 3]


@pytest.mark.peers
def test_a_series_is_a_column_whatever_its_index_holds():
    pd = peer("pandas")
    model = p.LinearRegression().fit(pd.Series([1, 2], name="a"), [2, 4])
    for name in "a", None:
        assert list(model.predict(pd.Series([5, 6], index=["a", "b"], name=name))) == [10, 12]
    assert MODEL.predict(pd.DataFrame(X).iloc[1]) == 8


@pytest.mark.peers
def test_a_fraction_cannot_hide_numpy_numbers():
    np = peer("numpy")
    x, y = [1000 + k / 7 for k in range(600)], [k * k % 11 for k in range(600)]
    x[1::2], x[-1] = map(np.float32, x[1::2]), Fraction(3001, 3)
    exact = [[v if isinstance(v, Fraction) else float(v)] for v in x]
    expected = [float(b) for b in exact_fit(exact, y).coef]
    assert coefficients(p.LinearRegression().fit(x, y)) == near(expected, 1e-11)
    big = [[np.int32(2**30), Fraction(0), 0.0]]
    assert p.matrix.matmul(big, p.matrix.transpose(big)) == [[2**60]]


@pytest.mark.peers
def test_sparse_matrices_arrow_tables_and_lazy_frames():
    rows = list(zip(*X.values()))
    sparse, arrow = peer("scipy.sparse"), peer("pyarrow")
    for given in sparse.csr_matrix(rows), sparse.coo_array(rows), arrow.table(X):
        model = p.LinearRegression().fit(given, arrow.array(Y))
        assert coefficients(model) == [1, 2, 3] and list(model.predict(given)) == Y
    assert p.lm("y ~ .", arrow.table({**X, "y": Y})).coef_ == [2, 3]
    for lazy in peer("polars").LazyFrame(X), peer("dask.array").ones((4, 2)):
        for attempt in MODEL.predict, lambda X: p.Ridge().fit(X, Y), lambda X: p.lm("a ~ b", X):
            with pytest.raises(ValueError, match=r"lazy.*\.(collect|compute)\(\)"):
                attempt(lazy)


def test_a_datetime_is_pointed_to_lm():
    with pytest.raises(ValueError, match=r"X row 0 is datetime.*lm.*timestamp\(\)"):
        p.LinearRegression().fit([datetime(2026, 1, 1), datetime(2026, 1, 2)], [1, 2])


def test_fractions_with_thousands_of_digits_in_common():
    x = [Fraction(1, k) for k in range(1, 5001)]
    for model in p.LinearRegression(), p.LinearRegression(fit_intercept=False):
        model.fit(x, [2 * v for v in x])
        assert p.summary(model).coef[-1] == 2 and model.predict([Fraction(1, 10**5000)]) == [0]
    with pytest.raises(ValueError, match="sample_weight row 0"):
        model.fit([1, 2], [1, 2], [-(10**5000), 1])

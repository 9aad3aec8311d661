"""The numpy teaching class's names, shapes and values, against numpy itself."""

from decimal import Decimal

import pytest

from purelinreg import LinearRegression, baseLinearRegression

from ..oracle import coefficients, exact_fit
from ..shared import POST_X, POST_Y, near, peer


def test_the_ten_points_of_the_first_post():
    x, y = ([Decimal(str(value)) for value in column] for column in (POST_X, POST_Y))
    assert coefficients(LinearRegression().fit(x, y)) == [1059767 / 199610, -10140 / 19961]


@pytest.mark.peers
def test_the_experiment_of_the_second_post():
    rng = peer("numpy").random.RandomState(42)
    X = 2 * rng.rand(100, 1)
    model = baseLinearRegression().fit(X, 4 + 3 * X + rng.randn(100, 1))
    assert model.intercept.tolist() == near([4.215096157546748], 1e-14)
    assert model.coef_.tolist() == [near([2.7701133864384837], 1e-14)]


@pytest.mark.peers
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("p", [1, 3])
@pytest.mark.parametrize("y_shape", [(200,), (200, 1), (200, 2)])
@pytest.mark.parametrize("library", ["numpy", "pandas", "polars"])
def test_shapes_and_values(library, y_shape, p, intercept):
    np, frames = peer("numpy"), peer(library)
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(200, p)), rng.normal(size=y_shape)
    theta = np.linalg.lstsq(np.c_[np.ones(200), X] if intercept else X, y, rcond=None)[0]
    constant, slopes = (theta[0], theta[1:]) if intercept else (0.0, theta)

    def wrap(a):
        return a if library == "numpy" else (frames.Series if a.ndim == 1 else frames.DataFrame)(a)

    def same(ours, theirs, many=list if library == "polars" else np.ndarray):
        assert isinstance(ours, many if np.ndim(theirs) else float)
        assert np.shape(ours) == np.shape(theirs)
        np.testing.assert_allclose(ours, theirs, rtol=1e-10)

    model = baseLinearRegression(fit_intercept=intercept).fit(wrap(X), wrap(y))
    same(model.coef_, slopes)
    same(model.intercept, constant)
    same(model.predict(wrap(X)), X @ slopes + constant)
    same(model.predict(wrap(X[0])), X[0] @ slopes + constant)
    if p == 1:
        same(model.predict(2.5), np.array([[2.5]]) @ slopes + constant, list)


@pytest.mark.peers
@pytest.mark.parametrize("dtype", ["float32", "int64", "uint8", "longdouble"])
def test_numpy_scalars_do_not_bring_their_own_arithmetic(dtype):
    np = peer("numpy")
    rng = np.random.default_rng(0)
    x, y = rng.uniform(200, 250, 400).astype(dtype), rng.normal(size=400).tolist()
    expected = [float(b) for b in exact_fit([[float(v)] for v in x], y).coef]
    for given in x, list(x), [[value] for value in x], list(x[:, None]):
        assert coefficients(LinearRegression().fit(given, y)) == near(expected, 1e-11)


@pytest.mark.peers
def test_frames_keep_names_big_integers_and_gaps():
    pd, pl = peer("pandas"), peer("polars")
    columns = {"ns": [10**18 + k for k in (0, 1, 2, 4)], "b": [0.5, 0.0, 1.0, 0.0]}
    for frame in pd.DataFrame(columns), pl.DataFrame(columns):
        model = LinearRegression().fit(frame, [1, 1, 4, 4])
        assert list(model.coef_) == [1, 2]
        assert list(model.predict(frame[["b", "ns"]])) == [1, 1, 4, 4]
    assert model.predict(pd.Series({"b": 1, "ns": 10**18})) == 2
    for gappy in pd.DataFrame({"a": [1, None]}, dtype="Int64"), pl.DataFrame({"a": [1, None]}):
        with pytest.raises(ValueError, match="X row 1, column 'a'"):
            LinearRegression().fit(gappy, [1, 2])


@pytest.mark.peers
def test_score_is_scikit_learns():
    np, theirs = peer("numpy"), peer("sklearn.linear_model").LinearRegression()
    rng = np.random.default_rng(0)
    X, y, w = rng.normal(size=(50, 2)), rng.normal(size=(50, 3)), rng.random(50)
    assert LinearRegression().fit(X, y, w).score(X, y, w) == near(
        theirs.fit(X, y, w).score(X, y, w)
    )

import pytest

import purelinreg as p

from .shared import near, peer

pytestmark = pytest.mark.peers

OUR_WORDS = "We refuse it too, but the check wants scikit-learn's wording; ours gives the remedy."
FLAT_X = "A flat X is one column, or in predict one row, as in the numpy class."
TOO_FEW_ROWS = "Its data has fewer rows than columns, which least squares refuses."
FAILED_ON_PURPOSE = {
    "check_estimators_unfitted": "Our NotFittedError cannot derive from a class we never import.",
    "check_n_features_in_after_fitting": OUR_WORDS,
    "check_all_zero_sample_weights_error": OUR_WORDS + " A stream waits for more rows instead.",
    "check_complex_data": OUR_WORDS,
    "check_dtype_object": "A cell that is not a number is a ValueError, not a TypeError.",
    "check_estimators_empty_data_messages": OUR_WORDS + " A stream may start with no rows.",
    "check_estimators_nan_inf": OUR_WORDS,
    "check_fit2d_1sample": OUR_WORDS,
    "check_requires_y_none": OUR_WORDS,
    "check_classifiers_regression_target": OUR_WORDS,
    "check_classifier_not_supporting_multiclass": OUR_WORDS,
    "check_supervised_y_2d": "Classes in one column are taken without a warning.",
    "check_fit1d": FLAT_X,
    "check_fit2d_predict1d": FLAT_X,
    "check_sample_weight_equivalence_on_dense_data": TOO_FEW_ROWS,
    "check_sample_weight_equivalence_on_sparse_data": TOO_FEW_ROWS,
}


@pytest.fixture
def data():
    rng = peer("numpy").random.default_rng(0)
    X = rng.uniform(1, 2, size=(90, 1))
    return X, 5 + X[:, 0] ** 2 + rng.normal(0, 0.3, 90)


@pytest.mark.parametrize(
    "model, grid",
    [
        (p.LinearRegression(), {"fit_intercept": [False, True]}),
        (p.PolynomialRegression(), {"degree": [1, 2]}),
        (p.ExponentialRegression(), {}),
        (p.PowerRegression(), {}),
        (p.TheilSenRegression(), {"level": [0.9, 0.95]}),
        (p.Ridge(), {"alpha": [100, 0.1]}),
        (p.Lasso(), {"alpha": [100, 0.01]}),
        (p.StreamingRegression(), {"window": [2, None]}),
        (p.LogisticRegression(), {"alpha": [1e6, 0.1]}),
    ],
    ids=repr,
)
def test_clone_pipeline_and_grid_search(model, grid, data):
    base, selection = peer("sklearn.base"), peer("sklearn.model_selection")
    (X, y), classifier = data, isinstance(model, p.LogisticRegression)
    y = y > 7 if classifier else y
    assert (base.is_classifier(model), base.is_regressor(model)) == (classifier, not classifier)
    assert repr(base.clone(model)) == repr(model)
    pipeline = peer("sklearn.pipeline").Pipeline(
        [("scale", peer("sklearn.preprocessing").MaxAbsScaler()), ("m", model)]
    )
    search = selection.GridSearchCV(
        pipeline, {f"m__{k}": v for k, v in grid.items()}, error_score="raise"
    )
    assert search.fit(X, y).best_score_ > 0.7 and len(search.predict(X)) == 90


@pytest.mark.parametrize(
    "scoring", [None, "r2", "neg_mean_squared_error", "neg_mean_absolute_error"]
)
def test_cross_validation_gives_scikit_learns_scores(scoring, data):
    score = peer("sklearn.model_selection").cross_val_score
    theirs = score(peer("sklearn.linear_model").Ridge(), *data, scoring=scoring)
    assert list(score(p.Ridge(), *data, scoring=scoring)) == near(list(theirs))


@pytest.fixture
def classes():
    rng = peer("numpy").random.default_rng(0)
    X = rng.normal(size=(120, 4))
    return X, (2 * X[:, 0] - X[:, 1] + rng.logistic(size=120) > 0).astype(int)


def their_logistic():
    return peer("sklearn.linear_model").LogisticRegression(solver="newton-cholesky", tol=1e-14)


@pytest.mark.parametrize("scoring", ["accuracy", "f1", "roc_auc", "neg_log_loss"])
def test_scorers_for_classes(scoring, classes):
    score = peer("sklearn.model_selection").cross_val_score
    ours = score(p.LogisticRegression(1), *classes, scoring=scoring, error_score="raise")
    assert ours == near(score(their_logistic(), *classes, scoring=scoring))


def wrappers():
    selection, ensemble = peer("sklearn.feature_selection"), peer("sklearn.ensemble")
    np, compose = peer("numpy"), peer("sklearn.compose")
    return {
        "SelectFromModel": lambda r, c: selection.SelectFromModel(r),
        "RFE": lambda r, c: selection.RFE(r, n_features_to_select=2),
        "RFE of classes": lambda r, c: selection.RFE(c, n_features_to_select=2),
        "target": lambda r, c: compose.TransformedTargetRegressor(
            r, func=np.log1p, inverse_func=np.expm1
        ),
        "stacking": lambda r, c: ensemble.StackingRegressor([("a", r)], r),
        "stacking of classes": lambda r, c: ensemble.StackingClassifier(
            [("a", c)], c, stack_method="predict_proba"
        ),
        "bagging": lambda r, c: ensemble.BaggingRegressor(r, 3, random_state=0),
        "bagging of classes": lambda r, c: ensemble.BaggingClassifier(c, 3, random_state=0),
    }


def test_meta_estimators_give_what_they_give_with_scikit_learns_models(classes):
    X, y = classes
    for name, wrap in wrappers().items():
        ours = wrap(p.Ridge(), p.LogisticRegression(1)).fit(X, y)
        theirs = wrap(peer("sklearn.linear_model").Ridge(), their_logistic()).fit(X, y)
        method = next(m for m in ("predict_proba", "predict", "transform") if hasattr(theirs, m))
        assert getattr(ours, method)(X) == near(getattr(theirs, method)(X), 1e-7), name
    predict = peer("sklearn.model_selection").cross_val_predict
    ours = predict(p.LogisticRegression(1), X, y, method="predict_proba")
    assert ours == near(predict(their_logistic(), X, y, method="predict_proba"), 1e-7)


def test_arrays_in_arrays_out_and_lists_in_lists_out():
    np, frame = peer("numpy"), peer("pandas").DataFrame({"a": [0, 0, 1, 1, 1]})
    rows, labels = frame.to_numpy().tolist(), list("nynyy")
    for X, kind in (frame, np.ndarray), (frame.to_numpy(), np.ndarray), (rows, list):
        line = p.LinearRegression().fit(X, [[1, 2]] * 5)
        odds = p.LogisticRegression().fit(X, labels)
        results = [line.coef_, line.intercept, odds.classes_, line.predict(X), odds.predict(X)]
        assert {type(result) for result in [*results, odds.predict_proba(X)]} == {kind}
        assert type(line.predict(rows)) is list and type(line.predict(frame)) is np.ndarray
        assert line.n_features_in_ == 1 and hasattr(line, "feature_names_in_") == (X is frame)
    assert not hasattr(p.LinearRegression(), "n_features_in_")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "model",
    [
        p.LinearRegression(),
        p.Ridge(),
        p.Lasso(0.01),
        p.HuberRegression(),
        p.LogisticRegression(1),
        p.StreamingRegression(),
    ],
    ids=repr,
)
def test_check_estimator(model):
    results = peer("sklearn.utils.estimator_checks").check_estimator(model, on_fail=None)
    failed = {
        r["check_name"]: str(r["exception"])[:150] for r in results if r["status"] == "failed"
    }
    assert not {name: why for name, why in failed.items() if name not in FAILED_ON_PURPOSE}
    assert len(results) - len(failed) > 30


def test_the_kind_of_model_shows_where_versions_before_1_6_look():
    """Without it, they do not stratify a classifier's folds."""
    assert p.LogisticRegression()._estimator_type == "classifier"
    assert p.Ridge()._estimator_type == "regressor"

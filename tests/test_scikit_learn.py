import pytest

import purelinreg as p

from .shared import near, peer

pytestmark = pytest.mark.peers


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


def test_the_scorers_that_the_docs_list(data):
    def score(scoring):
        run = peer("sklearn.model_selection").cross_val_score
        return run(
            p.LogisticRegression(1), data[0], data[1] > 7, scoring=scoring, error_score="raise"
        ).mean()

    assert score("accuracy") > 0.7
    for scoring in "f1", "roc_auc", "neg_log_loss":
        with pytest.raises((AttributeError, TypeError)):
            score(scoring)

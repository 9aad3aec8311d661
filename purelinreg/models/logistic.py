"""Logistic regression: two classes, or proportions, whose log-odds are linear in X."""

from __future__ import annotations

import sys
from itertools import compress
from typing import TYPE_CHECKING, Any

from ..base.fit import Fit
from ..base.model import Model, array_if
from ..base.saved_format import json_scalar
from ..base.scores import average, shares_of, standard_deviation
from ..data.cells import checked_setting, shown
from ..data.data import Data, read_data
from ..data.labels import read_labels, sorted_labels
from ..data.tables import is_array
from ..export.equations import linear_text
from .binomial import Separation, binomial_fit

if TYPE_CHECKING:
    from typing_extensions import Self


class LogisticRegression(Model):
    """y holds two classes, or else proportions, and then the weights are the numbers of trials.

    alpha, scikit-learn's 1/C, is an L2 penalty.

    >>> x, y = [0, 0, 1, 1, 1, 1], ["no", "yes", "no", "yes", "yes", "yes"]
    >>> model = LogisticRegression().fit(x, y)
    >>> model.classes_, [round(p, 9) for p in model.predict_proba([1])[0]]
    (['no', 'yes'], [0.25, 0.75])
    """

    parameters: tuple[str, ...] = ("alpha",)
    _classes: list[Any]

    def __init__(self, alpha: float = 0.0) -> None:
        self.alpha = alpha

    @property
    def classes_(self) -> Any:
        """The two classes, in order; 0 and 1 for proportions; None until fitted."""
        if self._result is None:
            return None
        return array_if(self._result.x.is_array, self._classes[:])

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        labelled = read_data(X, y, sample_weight, True, read_y=read_labels)
        classes = classes_of(labelled)
        fits = self.fit_data(with_shares(labelled, classes))
        self._classes = classes
        return self._keep(fits, labelled.x, labelled.y)

    def fit_data(self, data: Data) -> list[Fit]:
        alpha = float(checked_setting("alpha", self.alpha, 0))
        try:
            return [binomial_fit(data, alpha)]
        except Separation as separation:
            names = [repr(data.x.labels[j]) for j in separating_columns(data, separation)]
            remedy = "add a penalty such as alpha=1.0, or drop a column"
            raise separation_error(f"X column {', '.join(names[:12])}", remedy) from None

    def predict(self, X: Any) -> Any:
        """The likelier class for each row."""
        new = self.new_rows(X)
        log_odds = self.result().fits[0].predict(new.columns, new.count)
        no, yes = self._classes
        classes = array_if(is_array(X), [yes if value > 0 else no for value in log_odds])
        return classes[0] if new.single else classes

    def predict_proba(self, X: Any) -> Any:
        """The probabilities of the two classes, in the order of classes_, for each row."""
        (fit,), new = self.result().fits, self.new_rows(X)
        log_odds = fit.predict(new.columns, new.count)
        no = fit.family.inverse_link([-value for value in log_odds])  # Not 1 - yes, which rounds.
        rows = array_if(is_array(X), list(map(list, zip(no, fit.family.inverse_link(log_odds)))))
        return rows[0] if new.single else rows

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """The share of rows, or of trials, whose class is predicted."""
        data = self.observed(X, y, sample_weight).data
        log_odds = self.result().fits[0].predict(data.columns, data.rows)
        right = [y if value > 0 else 1 - y for value, y in zip(log_odds, data.targets[0])]
        return average(right, shares_of(data.weights, data.rows))

    def response_names(self) -> list[str]:
        return [f"P({name} = {self._classes[1]})" for name in super().response_names()]

    def notes(self) -> list[str]:
        no, yes = self._classes
        return [f"Estimates are log-odds of {yes!r} against {no!r}."]

    def saved_state(self) -> dict[str, Any] | None:
        state = super().saved_state()
        if state:
            state["classes"] = [json_scalar(label, "a class") for label in self._classes]
        return state

    def restore(self, state: dict[str, Any]) -> None:
        super().restore(state)
        self._classes = state["classes"][:]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.estimator_type, tags.regressor_tags = "classifier", None
        tags.classifier_tags = sys.modules["sklearn.utils"].ClassifierTags(multi_class=False)
        tags.target_tags.multi_output = False
        return tags

    def _read(self, X: Any, y: Any, sample_weight: Any) -> Data:
        labelled = read_data(X, y, sample_weight, True, self.result().x, read_y=read_labels)
        return with_shares(labelled, self._classes)

    def _equation(self, response: str, fit: Fit) -> str:
        return f"{response} = 1 / (1 + exp(-({linear_text(fit, self.monomials())})))"


def classes_of(labelled: Data, as_labels: bool = False) -> list[Any]:
    """The two values of y. Unless as_labels, numbers from 0 to 1 are shares of classes 0 and 1."""
    (labels,), weights = labelled.targets, labelled.weights
    classes = sorted_labels(compress(labels, weights) if weights else labels)
    if not as_labels and all(map(_is_share, classes)) and not set(classes) <= {0, 1}:
        return [0, 1]
    if len(classes) != 2:
        remedy = "give exactly two, or proportions from 0 to 1"
        raise ValueError(f"y has {len(classes)} classes, {shown(classes)}: {remedy}")
    return classes


def with_shares(labelled: Data, classes: list[Any]) -> Data:
    """y as each row's share of the second class."""
    (labels,), share_of = labelled.targets, dict(zip(classes, (0.0, 1.0)))
    for label in set(labels) - share_of.keys():
        if classes == [0, 1] and _is_share(label):
            share_of[label] = float(label)
    for row, label in enumerate(labels):
        if label not in share_of and (not labelled.weights or labelled.weights[row]):
            raise ValueError(f"y row {row} is {shown(label)}: the classes are {shown(classes)}")
    shares = [share_of.get(label, 0.0) for label in labels]
    return labelled.transformed(labelled.columns, [shares], labelled.x)


def _is_share(label: Any) -> bool:
    return hasattr(label, "as_integer_ratio") and not (label < 0 or label > 1)


def separating_columns(data: Data, separation: Separation) -> list[int]:
    """The columns that separate the classes alone, or else those that do most to do it together."""
    columns = [list(map(float, column)) for column in data.columns]
    weights = data.weights or [1] * data.rows
    failed = [bool(weight) and y < 1 for y, weight in zip(data.targets[0], weights)]
    succeeded = [bool(weight) and y > 0 for y, weight in zip(data.targets[0], weights)]
    alone = []
    for j, column in enumerate(columns):
        no, yes = list(compress(column, failed)), list(compress(column, succeeded))
        if max(no) <= min(yes) or max(yes) <= min(no):
            alone.append(j)
    parts = [abs(b) * standard_deviation(x, None) for b, x in zip(separation.direction, columns)]
    return alone or [j for j, part in enumerate(parts) if part >= max(parts) / 20]


def separation_error(culprit: str, remedy: str) -> ValueError:
    return ValueError(
        f"separation: {culprit} tells the classes apart without error, in all rows or in some, "
        f"so no finite estimate exists; {remedy}"
    )

"""Logistic regression. Each step of Newton's method is a weighted least squares fit."""

from __future__ import annotations

from itertools import compress
from math import exp, fsum, log, log1p
from operator import mul, sub
from typing import TYPE_CHECKING, Any

from ..base.accuracy import accuracy_score
from ..base.fit import Solution
from ..base.model import Model, json_scalar
from ..base.saved_format import decode, encode
from ..data.cells import setting, shown
from ..data.inputs import Data, Layout, read_columns
from ..data.labels import read_labels, sorted_labels
from ..matrix import dot
from .ridge import shrunk, solve_ridge

if TYPE_CHECKING:
    from typing_extensions import Self

MAX_STEPS = 200


class LogisticRegression(Model):
    """Two classes, whose log-odds are linear in X. alpha, scikit-learn's 1/C, is an L2 penalty.

    >>> x, y = [0, 0, 1, 1, 1, 1], ["no", "yes", "no", "yes", "yes", "yes"]
    >>> model = LogisticRegression().fit(x, y)
    >>> model.classes_, [round(p, 9) for p in model.predict_proba([1])[0]]
    (['no', 'yes'], [0.25, 0.75])
    """

    _parameters: tuple[str, ...] = ("alpha",)
    classes_: Any = None

    def __init__(self, alpha: float = 0.0) -> None:
        self.alpha = alpha

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        alpha, (columns, layout) = float(setting("alpha", self.alpha, 0)), read_columns(X, "X")
        data = Data(columns, layout, [read_labels(y, "y")], Layout([0], flat=True), sample_weight)
        return self._fit(data, True, alpha)

    def _fit(self, data: Data, intercept: bool, alpha: float) -> Self:
        labels, weights = data.targets[0], list(map(float, data.weights or [1] * data.rows))
        classes = sorted_labels(compress(labels, weights))
        if len(classes) != 2:
            raise ValueError(f"y has {len(classes)} classes, {shown(classes)}: give exactly two")
        sides = [1.0 if label == classes[1] else -1.0 for label in labels]
        fit, deviance = _newton(data, sides, weights, intercept, alpha)
        totals = [fsum(w for w, s in zip(weights, sides) if s == side) for side in (-1, 1)]
        null = -2 * sum(total * log(total / sum(totals) if intercept else 0.5) for total in totals)
        self.classes_, self._deviances = classes, (deviance, null)
        return self._keep([fit], data.x, data.y)

    def predict(self, X: Any) -> Any:
        """The likelier class for each row."""
        return self._each(X, lambda odds: [self.classes_[value > 0] for value in odds])

    def predict_proba(self, X: Any) -> Any:
        """The probabilities of the two classes, in the order of classes_, for each row."""
        return self._each(
            X,
            lambda odds: list(map(list, zip(self._unlink([-v for v in odds]), self._unlink(odds)))),
        )

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of rows whose class is predicted."""
        return accuracy_score(y, self.predict(X), sample_weight=sample_weight)

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, Tags, TargetTags  # Only scikit-learn calls this.

        two_classes = ClassifierTags(multi_class=False)
        return Tags("classifier", TargetTags(required=True), classifier_tags=two_classes)

    def _each(self, X: Any, from_log_odds: Any) -> Any:
        fit = self._fitted()[0]
        columns, rows, single = self._new_terms(X)
        answers = from_log_odds(fit.predict(columns, rows))
        return answers[0] if single else answers

    def _observed(self, X: Any, y: Any, weights: Any) -> Data:
        return Data(*read_columns(X, "X", self._x), [read_labels(y, "y")], self._y, weights)

    def _unlink(self, values: list[float]) -> list[float]:
        return [1 / (1 + exp(-value)) if value > -700 else exp(value) for value in values]

    def _notes(self) -> list[str]:
        return [f"Estimates are log-odds of {self.classes_[1]!r} against {self.classes_[0]!r}."]

    def _state(self) -> dict[str, Any]:
        classes = [json_scalar(label, "a class") for label in self.classes_]
        return {**super()._state(), "classes": classes, "deviances": encode(self._deviances)}

    def _restore(self, state: dict[str, Any]) -> None:
        super()._restore(state)
        self.classes_, self._deviances = state["classes"][:], tuple(decode(state["deviances"]))


def _newton(
    data: Data, sides: list[float], weights: list[float], intercept: bool, alpha: float
) -> tuple[Solution, float]:
    """The converged fit and its deviance. A row's margin is its log-odds of its own class."""
    margins, slopes = [0.0] * data.rows, [0.0] * len(data.columns)
    deviance = _deviance(margins, weights)
    for step in range(MAX_STEPS):
        fit = shrunk(solve_ridge, alpha, _linearised(data, sides, weights, margins), intercept)[0]
        new = list(map(mul, sides, fit.predict(data.columns, data.rows)))
        new_slopes, new_deviance = fit.coefficients[intercept:], _deviance(new, weights)
        moves, counted = list(compress(map(sub, new, margins), weights)), compress(new, weights)
        if all(abs(move) <= 1e-9 * (1 + abs(margin)) for move, margin in zip(moves, counted)):
            return fit, new_deviance
        # Separated classes show as a direction in which some rows gain and none loses. A strong
        # predictor can look like that for a while, but not once the gainers are sure to 17 digits.
        endless = step >= 40 and min(moves) > -1e-10 * max(moves)
        if not alpha and (endless or min(compress(new, weights)) > 1e-6):
            raise ValueError(
                "separation: X tells the classes apart without error, in all rows or in some, so "
                "no finite estimate exists; add a penalty such as alpha=1.0, or drop that column"
            )
        limit = (deviance + alpha * dot(slopes, slopes)) * (1 + 1e-10)
        while new_deviance + alpha * dot(new_slopes, new_slopes) > limit:  # Too far: go halfway.
            new, new_slopes = _halfway(margins, new), _halfway(slopes, new_slopes)
            new_deviance = _deviance(new, weights)
        margins, slopes, deviance = new, new_slopes, new_deviance
    raise ValueError(f"the fit did not converge in {MAX_STEPS} steps: use a larger alpha")


def _linearised(data: Data, sides: list[float], weights: list[float], margins: list[float]) -> Data:
    """The least squares problem that agrees with the deviance at these margins, to second order."""
    # The floors change the path but not the answer, and keep one bad row from swamping it.
    misses = [1 / (1 + exp(margin)) if margin < 230 else 1e-100 for margin in margins]
    hits = [1 - miss if miss < 1 - 1e-10 else 1e-10 for miss in misses]
    working = [side * (margin + 1 / hit) for side, margin, hit in zip(sides, margins, hits)]
    variances = [weight * miss * hit for weight, miss, hit in zip(weights, misses, hits)]
    return Data(data.columns, data.x, [working], data.y, variances)


def _deviance(margins: list[float], weights: list[float]) -> float:
    losses = [log1p(exp(-margin)) if margin > -40 else -margin for margin in margins]
    return 2 * fsum(map(mul, losses, weights))


def _halfway(start: list[float], end: list[float]) -> list[float]:
    return [(a + b) / 2 for a, b in zip(start, end)]

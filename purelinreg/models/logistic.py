"""Logistic regression: two classes, or proportions, whose log-odds are linear in X.

No formula gives the answer. But near any guess the problem looks like weighted least squares, so
Newton's method solves that, moves, and repeats.
"""

import sys
from fractions import Fraction
from itertools import compress
from math import exp, fsum, lgamma, log, log1p
from operator import mul, sub
from typing import Any, overload

from ..data.cells import Saved, checked_setting, inner_product, is_mapping, shown, sorted_labels
from ..data.columns import Column
from ..data.dataset import Data, read_data
from ..data.hexadecimal import decode, encode, json_scalar
from ..data.inputs import as_table, column_keys, declared_levels
from ..data.notes import Note
from ..metrics import average, shares_of, standard_deviation
from ..solvers.predicting import predict_columns
from ..solvers.solution import Solution
from ..solvers.solving import least_squares
from ..sums import Sums
from .design import Design
from .family import PENALISED, Family
from .info import ModelInfo
from .model import ManyRows, Model, array_if, shaped_like
from .ridge import ridge_fits

type Classes = list[Any]  # Any two values can be classes.
MOST_NEWTON_STEPS = 200


class Classifier(Model):
    """What LogisticRegression and logit share."""

    _estimator_type = "classifier"

    def _restored_family(self, saved: Saved) -> Family:
        return Binomial.restored(saved)

    @property
    def classes_(self) -> Classes:
        """The two classes, in order; 0 and 1 for proportions; None until fitted."""
        info = self._fitted_or_none()
        classes: Classes = info and array_if(info.design.x.is_array, _fitted_classes(info)[:])  # type: ignore
        return classes

    def predict(self, X: object) -> Any:
        """The likelier class for each row."""
        info = self._fitted()
        new, (no, yes) = info.design.new_rows(X), _fitted_classes(info)
        (log_odds,) = info.linear_values(new.columns, new.count)
        return shaped_like(X, new, [yes if value > 0 else no for value in log_odds])

    @overload
    def predict_proba(self, X: ManyRows) -> list[list[float]]: ...
    @overload
    def predict_proba(self, X: object) -> Any: ...
    def predict_proba(self, X: object) -> Any:
        """The probabilities of the two classes, in the order of classes_, for each row."""
        info = self._fitted()
        new = info.design.new_rows(X)
        (log_odds,) = info.linear_values(new.columns, new.count)
        no = info.family.inverse_link([-value for value in log_odds])  # Not 1 - yes, which rounds.
        return shaped_like(X, new, list(map(list, zip(no, info.family.inverse_link(log_odds)))))

    def score(self, X: object, y: object = None, sample_weight: object = None) -> float:
        """The accuracy: the share of rows, or of trials, whose class is predicted correctly."""
        return self._score_of(self._fitted().observed(X, y, sample_weight).data)

    def _score_of(self, data: Data) -> float:
        (log_odds,) = self._fitted().linear_values(data.columns, data.rows)
        shares = map(float, data.targets[0])
        right = [share if value > 0 else 1 - share for value, share in zip(log_odds, shares)]
        return average(right, shares_of(data.weights, data.rows))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.estimator_type, tags.regressor_tags = "classifier", None
        tags.classifier_tags = sys.modules["sklearn.utils"].ClassifierTags(multi_class=False)
        tags.target_tags.multi_output = False
        return tags


def _fitted_classes(info: ModelInfo) -> Classes:
    assert isinstance(info.family, Binomial)
    return info.family.classes


class LogisticRegression(Classifier):
    """A model of the probability of a class, whose log-odds are linear in X.

    y holds two classes, or else proportions, and then the weights are the numbers of trials.
    alpha, scikit-learn's 1/C, is an L2 penalty.

    >>> x, y = [0, 0, 1, 1, 1, 1], ["no", "yes", "no", "yes", "yes", "yes"]
    >>> model = LogisticRegression().fit(x, y)
    >>> model.classes_, [round(p, 9) for p in model.predict_proba([1])[0]]
    (['no', 'yes'], [0.25, 0.75])
    """

    _parameters = ("alpha",)

    def __init__(self, alpha: float = 0.0) -> None:
        self.alpha = alpha

    def _fit(self, X: object, y: object, weights: object) -> ModelInfo:
        labelled = read_data(X, y, weights, True, labels=True)
        classes = classes_of(labelled, _declared_classes(y))
        data = with_shares(labelled, classes)
        newton = self._solved(data)
        return ModelInfo([newton.fit], Design(data.x, data.y), newton.family(classes), data.tally)

    def _fit_data(self, data: Data) -> list[Solution]:
        return [self._solved(data).fit]

    def _solved(self, data: Data) -> Newton:
        alpha = float(checked_setting("alpha", self.alpha, 0))
        try:
            return Newton(data, alpha)
        except Separation as separation:
            names = [repr(data.x.labels[j]) for j in separating_columns(data, separation)]
            remedy = "add a penalty such as alpha=1.0"
            raise separation_error(f"X column {', '.join(names[:12])}", remedy) from None


def _declared_classes(y: Any) -> Classes:
    """The categories of y, which may be a column or a table of one column."""
    if hasattr(y, "columns") or is_mapping(y):
        table = as_table(y, "y")
        y = table[column_keys(table)[0]]
    return declared_levels(y)


class Binomial(Family):
    """The family of a logistic fit.

    figures holds the deviance, the null deviance and the log-likelihood. first_sums are those of
    the first Newton step, whose weights do not yet depend on the fit.
    """

    link = "logit"
    takes_labels = True
    interval_kind = "confidence"  # A new row is a yes or a no, so only its probability has limits.

    def __init__(
        self,
        classes: Classes,
        figures: tuple[float, float, float],
        first_sums: Sums | None,
        is_penalised: bool,
    ) -> None:
        super().__init__("binomial", PENALISED.no_inference if is_penalised else "")
        self.classes, self.figures, self.first_sums = classes, figures, first_sums

    def check_residuals(self, purpose: str, alternative: str) -> None:
        raise ValueError(f"{purpose} is for least squares, not a logistic fit: use {alternative}")

    def test_df(self, fit: Solution) -> None:
        return None

    def r2_remark(self) -> None:
        return None

    def losses(self, fit: Solution, data: Data, response: Column) -> list[float]:
        """Each row's -log(likelihood), in a form that cannot overflow."""
        pairs = zip(predict_columns(fit, data.columns, data.rows), map(float, response))
        return [log1p(exp(-abs(z))) + max(z, 0) - share * z for z, share in pairs]

    def pooled_loss(self, losses: list[float], shares: list[float] | None) -> float:
        return average(losses, shares)

    def link_of(self, y: float) -> float:
        return log(y / (1 - y))

    def inverse_link(self, values: list[float]) -> list[float]:
        return [1 / (1 + exp(-value)) if value > -40 else exp(value) for value in values]

    def with_numeric_y(self, data: Data) -> Data:
        return with_shares(data, self.classes)

    def predicted(self, response: str) -> str:
        return f"P({response} = {self.classes[1]})"

    def notes(self) -> list[Note]:
        no, yes = self.classes
        return [Note(f"Estimates are log-odds of {yes!r} against {no!r}.", "family")]

    def deviances(self) -> tuple[float, float, float]:
        return self.figures

    def comparable_sums(self, fit: Solution) -> Sums | None:
        return self.first_sums

    def saved(self) -> Saved:
        return {
            "name": self.name,
            "classes": [json_scalar(label, "a class") for label in self.classes],
            "figures": encode(self.figures),
            "first_sums": self.first_sums and self.first_sums.to_dict(),
            "is_penalised": bool(self.no_inference),
        }

    @staticmethod
    def restored(saved: Saved) -> Binomial:
        sums = saved["first_sums"] and Sums.from_dict(saved["first_sums"])
        figures = tuple(decode(saved["figures"]))
        return Binomial(saved["classes"][:], figures, sums, saved["is_penalised"])


class Separation(ValueError):
    """The classes are separated, so the slopes grow without limit along direction."""

    def __init__(self, direction: list[float]) -> None:
        super().__init__("separation")
        self.direction = direction


class Newton:
    """A logistic fit by Newton's method (iteratively reweighted least squares), run when made.

    y is each row's share of successes, and its weight is its number of trials. Its side is 1 if
    y ≥ 0.5 and otherwise -1, its margin is side·log-odds, and its minority is min(y, 1 - y).
    The loss is -2·log(likelihood), up to a constant.
    """

    fit: Solution
    first_sums: Sums

    def __init__(self, data: Data, alpha: float) -> None:
        self.data, self.alpha, self.steps = data, alpha, 0
        self.weights = list(map(float, data.weights_or_ones()))
        self.y = list(map(float, data.targets[0]))
        self.sides = [1.0 if y >= 0.5 else -1.0 for y in self.y]
        self.minorities = [min(y, 1 - y) for y in self.y]
        self.has_minorities = any(compress(self.minorities, self.weights))
        self.margins, self.slopes = [0.0] * data.rows, [0.0] * len(data.columns)
        self.loss = self._loss(self.margins)
        self._iterate()

    def _iterate(self) -> None:
        penalties = [Fraction(self.alpha)] * len(self.slopes)
        while self.steps < MOST_NEWTON_STEPS:
            step = self.as_least_squares()
            (self.fit,) = ridge_fits(step, penalties) if self.alpha else least_squares(step)
            if not self.steps:
                self.first_sums = self.fit.sums
            if self.move_to(self.fit):
                return
        remedy = "drop columns that nearly separate the classes"
        raise ValueError(f"the fit did not converge in {MOST_NEWTON_STEPS} steps: {remedy}")

    def family(self, classes: Classes) -> Binomial:
        outcomes = [(w * share, w * (1 - share)) for share, w in zip(self.y, self.weights)]
        successes, failures = map(fsum, zip(*outcomes))
        null_loss = 2 * log(2) * (successes + failures)
        if self.data.has_intercept:
            null_loss = _least_loss(successes, failures)
        mixed = list(filter(all, outcomes))
        least = fsum([_least_loss(*pair) for pair in mixed])
        log_orderings = fsum([lgamma(a + b + 1) - lgamma(a + 1) - lgamma(b + 1) for a, b in mixed])
        deviance, null_deviance = max(self.loss - least, 0.0), max(null_loss - least, 0.0)
        figures = deviance, null_deviance, log_orderings - self.loss / 2
        return Binomial(classes, figures, None if self.alpha else self.first_sums, self.alpha > 0)

    def as_least_squares(self) -> Data:
        """The working response η + (y - p) / (p·(1 - p)), with the weights p·(1 - p).

        Both are computed from miss, the probability of the row's minority outcome, and hit, which
        is 1 - miss. This avoids cancellation where p is near 1.
        """
        # The lower limits keep one badly fitted row from dominating a step. The answer is the same.
        misses = [1 / (1 + exp(margin)) if margin < 230 else 1e-100 for margin in self.margins]
        hits = [1 - miss if miss < 1 - 1e-10 else 1e-10 for miss in misses]
        rows = zip(self.sides, self.margins, self.minorities, misses, hits)
        working = [
            side * (margin + (1 - minority / miss) / hit)
            for side, margin, minority, miss, hit in rows
        ]
        variances = list(map(mul, self.weights, map(mul, misses, hits)))
        return self.data.reweighted(variances, [working])

    def move_to(self, fit: Solution) -> bool:
        """Step to this fit, halving the step while the loss rises. Return whether it converged."""
        log_odds = predict_columns(fit, self.data.columns, self.data.rows)
        margins = list(map(mul, self.sides, log_odds))
        slopes, loss, moves = fit.coef_, self._loss(margins), list(map(sub, margins, self.margins))
        counted = compress(zip(moves, margins), self.weights)
        converged = all(abs(move) <= 1e-9 * (1 + abs(margin)) for move, margin in counted)
        if not converged:
            if not self.alpha and self._is_separated(margins, moves):
                raise Separation(list(map(sub, slopes, self.slopes)))
            limit = (self.loss + self.alpha * inner_product(self.slopes, self.slopes)) * (1 + 1e-10)
            while loss + self.alpha * inner_product(slopes, slopes) > limit:  # Too far: go halfway.
                margins, slopes = _halfway(self.margins, margins), _halfway(self.slopes, slopes)
                loss = self._loss(margins)
        self.margins, self.slopes, self.loss, self.steps = margins, slopes, loss, self.steps + 1
        return converged

    def _is_separated(self, margins: list[float], moves: list[float]) -> bool:
        """Whether the classes are separated: all margins are positive, or some rise and none falls.

        A strong predictor can mimic the second sign, but not after 40 steps, when the rising rows'
        probabilities are 1 to 17 digits. For a row with both outcomes, any move counts as a fall.
        """
        if not self.has_minorities and min(compress(margins, self.weights)) > 1e-6:
            return True
        if self.steps < 40:
            return False
        rows = compress(zip(moves, self.minorities), self.weights)
        gains = [-abs(move) if minority else move for move, minority in rows]
        return min(gains) > -1e-10 * max(gains)

    def _loss(self, margins: list[float]) -> float:
        losses = [log1p(exp(-margin)) if margin > -40 else -margin for margin in margins]
        if self.has_minorities:
            losses = [a + b * margin for a, b, margin in zip(losses, self.minorities, margins)]
        return 2 * fsum(map(mul, losses, self.weights))


def _least_loss(successes: float, failures: float) -> float:
    trials = successes + failures
    return -2 * (successes * log(successes / trials) + failures * log(failures / trials))


def _halfway(start: list[float], end: list[float]) -> list[float]:
    return [(a + b) / 2 for a, b in zip(start, end)]


def classes_of(labelled: Data, declared: Classes, as_labels: bool = False) -> Classes:
    """The two values of y, in the declared order if y is categorical, and otherwise sorted.

    If y holds proportions, the classes are 0 and 1. as_labels reads such numbers as labels instead.
    """
    (labels,), weights = labelled.targets, labelled.weights
    classes = sorted_labels(compress(labels, weights) if weights else labels, declared)
    as_labels = as_labels or bool(declared)
    if not as_labels and all(map(_is_share, classes)) and not set(classes) <= {0, 1}:
        return [0, 1]
    if len(classes) != 2:
        remedy = "give exactly two, or proportions from 0 to 1"
        raise ValueError(f"y has {len(classes)} classes, {shown(classes)}: {remedy}")
    return classes


def with_shares(labelled: Data, classes: Classes) -> Data:
    """The data with each y replaced by the row's share of the second class, from 0 to 1."""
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
    weights = data.weights_or_ones()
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

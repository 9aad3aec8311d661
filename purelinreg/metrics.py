"""Scores for predictions, with scikit-learn's names and order of arguments."""

from __future__ import annotations

from collections.abc import Callable
from math import log, log1p
from typing import Any

from .base.accuracy import accuracy_score
from .base.scores import average, differences, paired, r2_score, root_mean_square, shares_of
from .data.cells import shown
from .data.containers import check_rows, check_same_order
from .data.labels import read_labels, sorted_labels
from .data.tables import read_columns

__all__ = [
    "accuracy_score",
    "log_loss",
    "mean_absolute_error",
    "mean_squared_error",
    "r2_score",
    "root_mean_squared_error",
]

_SURE = 2.0**-52  # scikit-learn's floor, which keeps the loss of a sure but wrong answer finite.


def mean_squared_error(y_true: Any, y_pred: Any, *, sample_weight: Any = None) -> float:
    """The mean of the squared errors.

    >>> mean_squared_error([1, 2], [2, 5])
    5.0
    """
    return _mean_of(lambda e, w: average([v * v for v in e], w), y_true, y_pred, sample_weight)


def root_mean_squared_error(y_true: Any, y_pred: Any, *, sample_weight: Any = None) -> float:
    """The root of the mean squared error, in the units of y.

    >>> root_mean_squared_error([0, 0, 0, 0], [0, 0, 0, 4])
    2.0
    """
    return _mean_of(root_mean_square, y_true, y_pred, sample_weight)


def mean_absolute_error(y_true: Any, y_pred: Any, *, sample_weight: Any = None) -> float:
    """The mean size of the errors.

    >>> mean_absolute_error([1, 2], [2, 5])
    2.0
    """
    return _mean_of(lambda e, w: average(list(map(abs, e)), w), y_true, y_pred, sample_weight)


def log_loss(y_true: Any, y_pred: Any, *, sample_weight: Any = None, labels: Any = None) -> float:
    """The mean of -log(probability given to the true class), for two classes.

    y_pred holds rows as from predict_proba, or only the probabilities of the greater label.

    >>> log_loss(["no", "yes"], [0.5, 0.5]) == log(2)
    True
    """
    check_same_order({"y_true": y_true, "y_pred": y_pred, "sample_weight": sample_weight})
    (truth,), _ = read_labels(y_true, "y_true")
    columns, _ = read_columns(y_pred, "y_pred")
    (more_labels,), _ = read_labels([] if labels is None else labels, "labels")
    check_rows(len(columns[0]), "y_pred", len(truth), "y_true")
    shares = shares_of(sample_weight, len(truth))
    classes = sorted_labels(truth + more_labels)
    if len(classes) != 2 or len(columns) > 2:
        found = f"the classes are {shown(classes)} and y_pred has {len(columns)} columns"
        raise ValueError(f"{found}: log_loss needs two classes; name a missing one in labels")
    losses = []
    for row, (label, *given) in enumerate(zip(truth, *[map(float, column) for column in columns])):
        if min(given) < 0 or max(given) > 1 or (len(given) == 2 and abs(sum(given) - 1) > 1e-6):
            raise ValueError(f"y_pred row {row} is {given}: give probabilities that add up to 1")
        if len(given) == 1 and label == classes[0]:
            losses.append(-log1p(-min(given[0], 1 - _SURE)))
        else:
            probability = given[0] if label == classes[0] else given[-1]
            losses.append(-log(max(probability, _SURE)))
    return average(losses, shares)


def _mean_of(measure: Callable[..., float], y_true: Any, y_pred: Any, weights: Any) -> float:
    """A measure of the errors in each y column, averaged over the columns."""
    errors = [differences(*pair) for pair in paired(y_true, y_pred, weights)]
    shares = shares_of(weights, len(errors[0]))
    return average([measure(column, shares) for column in errors], None)

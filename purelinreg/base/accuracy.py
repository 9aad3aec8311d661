"""The score of predicted classes."""

from __future__ import annotations

from typing import Any

from ..data.containers import check_rows, check_same_order
from ..data.labels import read_labels
from .scores import average, shares_of


def accuracy_score(y_true: Any, y_pred: Any, *, sample_weight: Any = None) -> float:
    """The share of labels that are right.

    >>> accuracy_score(["a", "b", "b", "b"], ["a", "b", "b", "a"])
    0.75
    """
    check_same_order({"y_true": y_true, "y_pred": y_pred, "sample_weight": sample_weight})
    (truth,), _ = read_labels(y_true, "y_true")
    (guesses,), _ = read_labels(y_pred, "y_pred")
    check_rows(len(guesses), "y_pred", len(truth), "y_true")
    return average([a == b for a, b in zip(truth, guesses)], shares_of(sample_weight, len(truth)))

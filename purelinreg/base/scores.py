"""The size of prediction errors, and R²."""

from __future__ import annotations

from math import sqrt

from ..arithmetic.compat import MICROPYTHON, dist, fsum, mul
from ..data.containers import check_rows, check_same_order
from ..data.data import read_weights
from ..data.tables import read_columns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..matrix import Vector


def paired(y_true: Any, y_pred: Any, weights: Any) -> list[tuple[Vector, Vector]]:
    """Each column of true values with its predictions."""
    if not MICROPYTHON:
        check_same_order({"y_true": y_true, "y_pred": y_pred, "sample_weight": weights})
    truths, layout = read_columns(y_true, "y_true")
    predictions, _ = read_columns(y_pred, "y_pred", layout if len(truths) > 1 else None)
    if len(predictions) != len(truths):
        raise ValueError(f"y_pred has {len(predictions)} columns: y_true has {len(truths)}")
    check_rows(len(predictions[0]), "y_pred", len(truths[0]), "y_true")
    return list(zip(truths, predictions))


def shares_of(weights: Any, rows: int) -> list[float] | None:
    """Weights that add up to 1, or None for equal ones."""
    column = [] if weights is None else list(map(float, read_weights(weights, rows, "y")))
    if not rows or (column and not any(column)):
        raise ValueError("there is nothing to score: give a row with a weight above 0")
    total = fsum(column)
    return [weight / total for weight in column] or None


def differences(u: Vector, v: Vector) -> list[float]:
    return [float(a - b) for a, b in zip(u, v)]


def average(values: Vector, shares: list[float] | None) -> float:
    return fsum(map(mul, values, shares)) if shares else fsum(values) / len(values)


def root_mean_square(values: Vector, shares: list[float] | None, about: float = 0.0) -> float:
    """By way of dist, which does not overflow where squares would."""
    if shares:
        roots = [sqrt(share) for share in shares]
        return dist(list(map(mul, values, roots)), [about * root for root in roots])
    return dist(values, [about] * len(values)) / sqrt(len(values))


def standard_deviation(values: Vector, shares: list[float] | None) -> float:
    """Measured from one of its own values, a constant is exactly zero, and so is any offset."""
    heaviest = values[shares.index(max(shares)) if shares else 0]
    moved = differences(values, [heaviest] * len(values))
    return root_mean_square(moved, shares, average(moved, shares))


def r2_score(y_true: Any, y_pred: Any, *, sample_weight: Any = None) -> float:
    """The share of y's variance that the predictions explain, averaged over the y columns.

    As in scikit-learn, a constant y scores 1 if it is met exactly and else 0; one row scores nan.

    >>> round(r2_score([1, 2, 3], [1, 2, 4]), 12)
    0.5
    """
    pairs, scores = paired(y_true, y_pred, sample_weight), []
    rows = len(pairs[0][0])
    shares = shares_of(sample_weight, rows)
    for truth, prediction in pairs:
        spread = standard_deviation(truth, shares)
        error = root_mean_square(differences(truth, prediction), shares)
        if spread:
            scores.append(1 - (error / spread) * (error / spread))
        else:
            scores.append(0.0 if error else 1.0)
    return average(scores, None) if rows > 1 else float("nan")

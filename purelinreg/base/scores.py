"""The size of prediction errors, and R²."""

from __future__ import annotations

from math import nan, sqrt

from ..arithmetic.compat import dist, fsum, mul
from ..arithmetic.rational import Ratio
from ..data.inputs import check_rows, read_columns, read_weights

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..matrix import Vector


def paired(y_true: Any, y_pred: Any) -> list[tuple[Vector, Vector]]:
    """Each column of true values with its predictions."""
    truths, layout = read_columns(y_true, "y_true")
    predictions, _ = read_columns(y_pred, "y_pred", layout if len(truths) > 1 else None)
    if len(predictions) != len(truths):
        raise ValueError(f"y_pred has {len(predictions)} columns: y_true has {len(truths)}")
    check_rows(len(predictions[0]), "y_pred", len(truths[0]), "y_true")
    return list(zip(truths, predictions))


def shares_of(weights: Any, rows: int) -> list[float] | None:
    """Weights that add up to 1, or None for equal ones."""
    column = [] if weights is None else [float(weight) for weight in read_weights(weights, rows)]
    if not rows or (column and not any(column)):
        raise ValueError("there is nothing to score: give a row with a weight above 0")
    total = fsum(column)
    return [weight / total for weight in column] or None


def differences(u: Vector, v: Vector) -> list[float]:
    try:
        return [float(a - b) for a, b in zip(u, v)]
    except TypeError:
        return [float(Ratio(a) - b) for a, b in zip(u, v)]


def average(values: Vector, shares: list[float] | None) -> float:
    return fsum(map(mul, values, shares)) if shares else fsum(values) / len(values)


def root_mean_square(values: Vector, shares: list[float] | None, about: float = 0.0) -> float:
    """By way of dist, which does not overflow where squares would."""
    if shares:
        roots = [sqrt(share) for share in shares]
        return dist(list(map(mul, values, roots)), [about * root for root in roots])
    return dist(values, [about] * len(values)) / sqrt(len(values))


def r2_score(y_true: Any, y_pred: Any, *, sample_weight: Any = None) -> float:
    """The share of y's variance that the predictions explain, averaged over the y columns.

    As in scikit-learn, a constant y scores 1 if it is met exactly and else 0; one row scores nan.

    >>> round(r2_score([1, 2, 3], [1, 2, 4]), 12)
    0.5
    """
    pairs, scores = paired(y_true, y_pred), []
    rows = len(pairs[0][0])
    shares = shares_of(sample_weight, rows)
    for truth, prediction in pairs:
        # Measured from one of its own values, a constant y is exactly zero, and so is any offset.
        y = differences(truth, [truth[shares.index(max(shares)) if shares else 0]] * rows)
        spread = root_mean_square(y, shares, average(y, shares))
        error = root_mean_square(differences(truth, prediction), shares)
        scores.append(1 - (error / spread) * (error / spread) if spread else float(not error))
    return average(scores, None) if rows > 1 else nan

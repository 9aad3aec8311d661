"""Scores for predictions, with scikit-learn's names and order of arguments."""

import sys
from math import dist, fsum, log, log1p, sqrt
from operator import mul
lazy from collections.abc import Callable, Sequence

from .data.cells import Numbers, difference, fits_in_floats, shown, sorted_labels
from .data.inputs import check_rows, check_same_order, read_columns, read_labels, read_weights

__all__ = [
    "accuracy_score",
    "log_loss",
    "mean_absolute_error",
    "mean_squared_error",
    "r2_score",
    "root_mean_squared_error",
]

# Probabilities are clipped to this, as in scikit-learn, so that log_loss is always finite.
_LEAST_PROBABILITY = sys.float_info.epsilon


def mean_squared_error(y_true: object, y_pred: object, *, sample_weight: object = None) -> float:
    """The mean of the squared errors.

    >>> mean_squared_error([1, 2], [2, 5])
    5.0
    """
    return _mean_of(lambda e, w: average([v * v for v in e], w), y_true, y_pred, sample_weight)


def root_mean_squared_error(
    y_true: object, y_pred: object, *, sample_weight: object = None
) -> float:
    """The root of the mean squared error, in the units of y.

    >>> root_mean_squared_error([0, 0, 0, 0], [0, 0, 0, 4])
    2.0
    """
    return _mean_of(root_mean_square, y_true, y_pred, sample_weight)


def mean_absolute_error(y_true: object, y_pred: object, *, sample_weight: object = None) -> float:
    """The mean size of the errors.

    >>> mean_absolute_error([1, 2], [2, 5])
    2.0
    """
    return _mean_of(lambda e, w: average(list(map(abs, e)), w), y_true, y_pred, sample_weight)


def r2_score(y_true: object, y_pred: object, *, sample_weight: object = None) -> float:
    """The share of y's variance that the predictions explain, averaged over the y columns.

    As in scikit-learn, a constant y scores 1 if it is met exactly and else 0; one row scores nan.

    >>> round(r2_score([1, 2, 3], [1, 2, 4]), 12)
    0.5
    """
    pairs, scores = _paired(y_true, y_pred, sample_weight), []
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


def accuracy_score(y_true: object, y_pred: object, *, sample_weight: object = None) -> float:
    """The share of labels that are right.

    >>> accuracy_score(["a", "b", "b", "b"], ["a", "b", "b", "a"])
    0.75
    """
    check_same_order({"y_true": y_true, "y_pred": y_pred, "sample_weight": sample_weight})
    (truth,), _ = read_labels(y_true, "y_true")
    (guesses,), _ = read_labels(y_pred, "y_pred")
    check_rows(len(guesses), "y_pred", len(truth), "y_true")
    return average([a == b for a, b in zip(truth, guesses)], shares_of(sample_weight, len(truth)))


def log_loss(
    y_true: object, y_pred: object, *, sample_weight: object = None, labels: object = None
) -> float:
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
            losses.append(-log1p(-min(given[0], 1 - _LEAST_PROBABILITY)))
        else:
            probability = given[0] if label == classes[0] else given[-1]
            losses.append(-log(max(probability, _LEAST_PROBABILITY)))
    return average(losses, shares)


def _mean_of(
    measure: Callable[[list[float], list[float] | None], float],
    y_true: object,
    y_pred: object,
    weights: object,
) -> float:
    """A measure of the errors in each y column, averaged over the columns."""
    errors = [differences(*pair) for pair in _paired(y_true, y_pred, weights)]
    shares = shares_of(weights, len(errors[0]))
    return average([measure(column, shares) for column in errors], None)


def _paired(y_true: object, y_pred: object, weights: object) -> list[tuple[Numbers, Numbers]]:
    """Each column of true values with its predictions."""
    check_same_order({"y_true": y_true, "y_pred": y_pred, "sample_weight": weights})
    truths, shape = read_columns(y_true, "y_true")
    predictions, _ = read_columns(y_pred, "y_pred", shape if len(truths) > 1 else None)
    if len(predictions) != len(truths):
        raise ValueError(f"y_pred has {len(predictions)} columns: y_true has {len(truths)}")
    check_rows(len(predictions[0]), "y_pred", len(truths[0]), "y_true")
    return list(zip(truths, predictions))


def shares_of(weights: object, rows: int) -> list[float] | None:
    """The weights scaled to add up to 1, or None if none were given."""
    column = [] if weights is None else list(map(float, read_weights(weights, rows, "y")))
    if not rows or (column and not any(column)):
        raise ValueError("there is nothing to score: give a row with a weight above 0")
    total = fsum(column)
    return [weight / total for weight in column] or None


def differences(u: Numbers, v: Numbers) -> list[float]:
    """u - v in each row. Python would round a Fraction or a long int before subtracting a float."""
    if fits_in_floats(u) and fits_in_floats(v):
        return [float(a - b) for a, b in zip(u, v)]
    return [float(difference(a, b)) for a, b in zip(u, v)]


def average(values: Sequence[float], shares: list[float] | None) -> float:
    try:
        return fsum(map(mul, values, shares)) if shares else fsum(values) / len(values)
    except OverflowError:  # The sum is too large for a float, though the mean cannot be.
        return fsum([value / len(values) for value in values])


def root_mean_square(
    values: Sequence[float], shares: list[float] | None, about: float = 0.0
) -> float:
    """The root mean square of values - about. math.dist avoids the overflow of squaring."""
    if shares:
        roots = [sqrt(share) for share in shares]
        return dist(list(map(mul, values, roots)), [about * root for root in roots])
    return dist(values, [about] * len(values)) / sqrt(len(values))


def standard_deviation(values: Numbers, shares: list[float] | None) -> float:
    """The population standard deviation. One value is first subtracted, so a constant gives 0."""
    heaviest = values[shares.index(max(shares)) if shares else 0]
    moved = differences(values, [heaviest] * len(values))
    return root_mean_square(moved, shares, average(moved, shares))

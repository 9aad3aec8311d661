"""Cross-validation: a model's error on rows that it was not fitted to."""

from collections import Counter
from collections.abc import Iterator
from copy import copy
from random import Random
from typing import Any

from ..data.cells import checked_count
from ..formula.lm import fitted_twin
from ..metrics import average, shares_of
from ..models.design import Observed
from ..models.model import Model, info_of, refit


def cross_validate(
    model: Model,
    X: object,
    y: object = None,
    sample_weight: object = None,
    *,
    folds: int = 5,
    seed: int = 0,
) -> float:
    """The root mean squared error on unseen rows, or for a logistic model the log loss.

    The rows are shuffled into folds, and each fold is predicted by a fit to the others. The model
    gives only its parameters, and is not changed.

    >>> from purelinreg import LinearRegression
    >>> cross_validate(LinearRegression(), [1, 2, 3, 4, 5], [2, 4, 6, 8, 10])
    0.0
    """
    is_fitted = not isinstance(model, Model) or model.coef_ is not None
    earlier = info_of(model, "cross_validate") if is_fitted else None
    params = model.get_params()
    if params.get("window") is not None or params.get("span") is not None:
        raise ValueError(
            "a window or a span picks rows by their order, which folds shuffle: leave it out"
        )
    folds = checked_count("folds", folds, 2)
    X, y, weights = (_readable_twice(values) for values in (X, y, sample_weight))
    if earlier and weights is None:
        weights = earlier.design.weights_text
        if earlier.weighted and weights is None:
            raise ValueError("the fit was weighted: give its weights as sample_weight, or all ones")
    twin = fitted_twin(model, X, y, weights)
    observed = info_of(twin, "cross_validate").observed(X, y, weights)
    row_weights = observed.data.weights_or_ones()
    counted = [row for row, weight in enumerate(row_weights) if weight]
    if folds > len(counted):
        raise ValueError(f"folds is {folds}: use at most one for each of the {len(counted)} rows")
    Random(checked_count("seed", seed, 0)).shuffle(counted)
    try:
        return _unseen_error(twin, observed, [counted[fold::folds] for fold in range(folds)])
    except ValueError:  # One fold may have been dealt all the rows of a rare level.
        return _unseen_error(twin, observed, _stratified_folds(counted, observed, folds))


def _readable_twice(values: object) -> Any:
    if not isinstance(values, Iterator):
        return values
    return [copy(row) for row in values]  # A generator may refill one list each time.


def _stratified_folds(rows: list[int], observed: Observed, count: int) -> list[list[int]]:
    """Stratified folds: each row joins the fold with the fewest rows that share its rare values."""
    values = {row: [(j, x[row]) for j, x in enumerate(observed.values)] for row in rows}
    sizes = Counter(value for row in rows for value in values[row])
    folds: list[list[int]] = [[] for _ in range(count)]
    held: list[Counter[object]] = [Counter() for _ in folds]
    for row in rows:
        overlaps = [sum(have[value] / sizes[value] ** 3 for value in values[row]) for have in held]
        fold = min(range(count), key=lambda k: (overlaps[k], len(folds[k])))
        folds[fold].append(row)
        held[fold].update(values[row])
    return folds


def _unseen_error(model: Model, observed: Observed, folds: list[list[int]]) -> float:
    data, family = observed.data, info_of(model, "cross_validate").family
    errors = [[0.0] * data.rows for _ in data.targets]
    for number, unseen in enumerate(folds, 1):
        training = list(data.weights_or_ones())
        for row in unseen:
            training[row] = 0
        try:
            fits = refit(model, data.reweighted(training))
        except ValueError as error:
            raise ValueError(f"without fold {number} of {len(folds)}, {error}") from None
        for fit, response, column in zip(fits, observed.responses, errors):
            everywhere = family.losses(fit, data, response)
            for row in unseen:
                column[row] = everywhere[row]
    shares = shares_of(data.weights, data.rows)
    return average([family.pooled_loss(column, shares) for column in errors], None)

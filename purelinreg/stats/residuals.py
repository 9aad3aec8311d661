"""A model's fitted values and residuals, in line with the rows that were given."""

from collections.abc import Iterable, Sequence
from typing import Any

from ..models.model import Model, info_of


def fitted(model: Model, X: object, y: object = None) -> list[float]:
    """What the model gives for each row, or None where lm left the row out.

    For a logistic fit, that is the probability of the second class.

    >>> from purelinreg import lm
    >>> data = {"x": [0, 0, None, 1], "y": [0, 2, 9, 4]}
    >>> fitted(lm("y ~ x", data), data)
    [1.0, 1.0, None, 4.0]
    """
    info = info_of(model, "fitted")
    if y is None and not info.design.holds_response:
        new = info.design.new_rows(X)
        columns = info.fitted_values(new.columns, new.count)
        return _lined_up(info.like_y(columns), range(new.count), new.count)
    observed = info.observed(X, y, None)
    columns = info.fitted_values(observed.data.columns, observed.data.rows)
    return _lined_up(info.like_y(columns), observed.kept.indices, observed.kept.given)


def residuals(model: Model, X: object, y: object = None) -> list[float]:
    """y less the fitted value for each row, unweighted, or None where lm left the row out.

    >>> from purelinreg import LinearRegression
    >>> x, y = [0, 0, 1], [0, 2, 4]
    >>> residuals(LinearRegression().fit(x, y), x, y)
    [-1.0, 1.0, 0.0]
    """
    info = info_of(model, "residuals")
    observed = info.observed(X, y, None)
    pairs = zip(info.fits, observed.responses)
    columns = [info.family.residuals(fit, observed.data, y) for fit, y in pairs]
    return _lined_up(info.like_y(columns), observed.kept.indices, observed.kept.given)


def _lined_up(values: Iterable[object], indices: Sequence[int], given: int) -> list[Any]:
    lined_up: list[object] = [None] * given
    for index, value in zip(indices, values):
        lined_up[index] = value
    return lined_up

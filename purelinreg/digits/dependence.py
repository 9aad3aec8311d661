"""Columns that repeat what the others say, exactly or but for their rounding.

Exact arithmetic would call Celsius and Fahrenheit independent, and fit their rounding errors. So
columns are dependent if some combination of them is no longer than its own rounding.
"""

from __future__ import annotations

from math import sqrt

from ..arithmetic.compat import SMALLEST
from ..matrix import SingularMatrixError, dot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..data.data import Dataset
    from ..matrix import Matrix, Number, Vector
    from ..summing.sums import Sums

COARSEST_ROUNDING = 2e-5  # As a share of a column's length. No Rounding comes to more.


class Dependence:
    """A combination of the columns of the sums, one of them taken once, and its sum of squares."""

    def __init__(self, column: int, combination: Vector, square: Number) -> None:
        self.column, self.combination, self.square = column, combination, square


def check_enough_rows(data: Dataset, rows: int | None = None) -> None:
    """rows is for data that could not count its own until it had been read."""
    rows = data.known_rows() if rows is None else rows
    needed = len(data.x.labels) + 1 if data.has_intercept else len(data.x.labels)
    if data.penalised:
        needed = 1
    if rows is not None and rows < needed:
        remedy = "add rows or drop columns" if rows else "add rows"
        raise SingularMatrixError(f"the fit needs {needed} or more rows and has {rows}: {remedy}")


def nearest_dependence(sums: Sums, inverse: Matrix, data: Dataset) -> Dependence | None:
    """The combination that rounding explains best, if it explains any.

    Row j of the inverse, over its own diagonal entry, is column j less its regression on the rest.
    """
    ones = sums.lengths[0]
    sizes = [length + abs(centre) * ones for length, centre in zip(sums.lengths, sums.origin)]
    inflation = max([row[j] * sizes[j] * sizes[j] for j, row in enumerate(inverse)])
    if not inflation > int(1 / (COARSEST_ROUNDING * len(sizes)) ** 2):
        return None  # The usual case, in which no value need be looked at.
    errors = rounding_errors(sums, data)
    bounds = [_rounding_in(row, errors, sums, data) for row in inverse]
    j = max(range(len(inverse)), key=lambda j: bounds[j] * bounds[j] / inverse[j][j])
    if not bounds[j] * bounds[j] > inverse[j][j]:
        return None
    return Dependence(j, [value / inverse[j][j] for value in inverse[j]], 1 / inverse[j][j])


def is_within_rounding(found: Dependence, sums: Sums, data: Dataset) -> bool:
    bound = _rounding_in(found.combination, rounding_errors(sums, data), sums, data)
    return bool(bound * bound > found.square)


def _rounding_in(
    combination: Vector, errors: dict[int, Number], sums: Sums, data: Dataset
) -> Number:
    """The length that rounding errors may come to in a combination of the columns."""
    if not SMALLEST and data.x.shared:
        errors = _without_shared_errors(combination, errors, sums, data)
    return sum([abs(combination[j]) * errors[j] for j in errors], sums.digits.number(0))


def _without_shared_errors(
    combination: Vector, errors: dict[int, Number], sums: Sums, data: Dataset
) -> dict[int, Number]:
    """x, x² and x·z are made from the same x. Where they cancel one another, so do its errors."""
    parts = [abs(multiple) * length for multiple, length in zip(combination, sums.lengths)]
    first, errors = sums.first_slope, dict(errors)
    for variable in data.x.shared:
        in_products = sum([parts[first + j] for j in variable.products])
        for j in variable.alone:
            if in_products > parts[first + j] / 100:  # Less than that is only noise.
                errors.pop(first + j, None)
    return errors


def rounding_errors(sums: Sums, data: Dataset) -> dict[int, Number]:
    """For each column of the sums that has any, the length that they may come to."""
    number, errors = sums.digits.number, {}
    for j, rounding in enumerate(data.roundings(), sums.first_slope):
        if rounding.binary_error():
            size, spread = _size_and_spread(sums, j)
            binary = number(rounding.binary_error()) * size
            inherited = number(rounding.inherited_error()) * spread
            # A column that varies in its last decimal alone is still a column, so the others must
            # explain nearly all of it before its decimals are blamed.
            decimal = min(number(rounding.decimal_error()) * _root(sums.weight, sums), spread / 100)
            errors[j] = binary + inherited + decimal
    return errors


def _size_and_spread(sums: Sums, j: int) -> tuple[Number, Number]:
    """The length of a column, about zero and about its mean."""
    centre, total, square = sums.origin[j], sums.totals[j], sums.xx[j][j]
    about_zero = square + centre * (2 * total + centre * sums.weight)
    return _root(about_zero, sums), _root(square - total * total / sums.weight, sums)


def _root(value: Number, sums: Sums) -> Number:
    """A square root to a float's digits, of a number of any size."""
    number = sums.digits.number
    if not value > 0:
        return number(0)
    if number is float:
        return sqrt(value)
    scale, step = number(1), number(10**8)
    while value > scale * scale * 10**16:
        scale *= step
    while value * 10**16 < scale * scale:
        scale /= step
    return scale * number(sqrt(float(value / (scale * scale))))


def dependence_error(found: Dependence, sums: Sums, data: Dataset) -> SingularMatrixError:
    """It names the columns whose part in the combination stands out from what is left over.

    Their positions in X are its attribute columns.
    """
    first, multiples = sums.first_slope, found.combination
    sizes, spreads = zip(*[_size_and_spread(sums, j) for j in range(len(multiples))])
    whole = dot(map(abs, multiples), sizes)
    noise = 10 * _root(found.square, sums)
    named = []
    for j in range(first, len(multiples)):
        part = abs(multiples[j]) * (spreads[j] if sums.has_intercept else sizes[j])
        if j == found.column or part > noise + whole / 10**30:
            named.append(j - first)
    constant = abs(multiples[0] - dot(multiples, sums.origin)) * sizes[0]
    like_intercept = sums.has_intercept and constant > noise + whole / 10**9
    error = SingularMatrixError(_complaint([data.x.labels[j] for j in named], like_intercept))
    error.columns = named  # type: ignore[attr-defined]
    return error


def _complaint(labels: list[object], like_intercept: bool) -> str:
    names = [repr(label) for label in labels]
    if len(names) == 1:
        state = "constant, like the intercept" if like_intercept else "all zeros"
        return f"X column {names[0]} is {state}: drop it, or add rows in which it varies"
    if len(names) > 12:
        names[11:] = [f"{len(names) - 11} more"]
    how = "combine to a constant, like the intercept" if like_intercept else "depend on one another"
    return f"X columns {', '.join(names[:-1])} and {names[-1]} {how}: drop one of them"

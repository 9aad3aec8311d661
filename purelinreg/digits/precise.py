"""Exact sums solved with digits to spare, and the answer rounded once, to the nearest float."""

from __future__ import annotations

from math import isfinite

from ..arithmetic.rational import Precise, working_digits
from ..data.inputs import Data
from ..matrix import SingularMatrixError
from ..sums.exact import ExactSums, exact_sums
from ..sums.sums import Sums
from .bound import gain, reach, solve_normal_equations
from .dependence import check_enough, dependence_error, inflated, only_rounding_apart

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..base.fit import Solution
    from ..matrix import Number

    Solver = Callable[[Sums], list[Solution]]


def fit_exactly(data: Data, intercept: bool, penalised: Solver | None) -> list[Solution]:
    exact = exact_sums(data)
    try:
        return solve_precisely(exact, intercept, data.x.labels, penalised)
    except SingularMatrixError:
        if not data.weights or penalised:
            raise
    # One very heavy row can make any columns look alike. Dependence is a fact about the columns,
    # so judge it with equal weights; if they pass, their rounding is no reason to refuse.
    even = Data(data.columns, data.x, data.targets, data.y, list(map(bool, data.weights)))
    solve_precisely(exact_sums(even), intercept, data.x.labels)
    trusted = ExactSums(
        exact.pairs, exact.products, exact.denominators, [0] * exact.terms, exact.count
    )
    return solve_precisely(trusted, intercept, data.x.labels)


def solve_precisely(
    exact: ExactSums, intercept: bool, labels: list[Any], penalised: Solver | None = None
) -> list[Solution]:
    """labels names the columns of X in errors. A penalised solver can do with dependent ones."""
    check_enough(exact.count[0], 1 if penalised else exact.terms - 1 + intercept)
    # An intercept of 1e-100 beside values of 1 is not zero, so carry all that the data spans.
    span = len(hex(max(exact.products))) * 6 // 5
    most = 2 * span + 60  # Columns that cost more digits than this are taken to be dependent.
    for lost in [fewer for fewer in (15, 50, 200) if fewer < most] + [most]:
        digits = span + 2 * lost + 35
        with working_digits(digits):
            sums = _in_digits(exact, intercept, digits)
            if lost == most:  # A tiny nudge lets dependent columns through, to be named.
                for j, row in enumerate(sums.xx):
                    row[j] += sums.lengths[j] * sums.lengths[j] * sums.precision / 1000
            try:
                fits = (penalised or solve_normal_equations)(sums)
            except SingularMatrixError:
                dependent = list(range(len(sums.xx)))
                continue
            dependent = [j for fit in fits for j in inflated(sums, fit.inverse, 10**lost)]
            if not dependent:
                floats = exact.floats[not intercept :]
                dependent = [] if penalised else only_rounding_apart(sums, fits[0].inverse, floats)
                if dependent:
                    break
                return [_rounded(sums, k, fit) for k, fit in enumerate(fits)]
    raise dependence_error(dependent, intercept, labels)


def _in_digits(exact: ExactSums, intercept: bool, digits: int) -> Sums:
    below = [Precise(denominator) for denominator in exact.denominators]
    root = Precise(_rough_root(exact.denominators[-1]))
    products, lengths = [], []
    for total, (i, j) in zip(exact.products, exact.pairs):
        products.append(Precise(total) / (below[i] * below[j] * below[-1]))
        if i == j:
            lengths.append(Precise(_rough_root(total)) / (below[i] * root))
    precision = Precise(1) / 10 ** (digits - 12)
    return Sums(
        products, exact.terms, intercept, lengths, [0] * len(lengths), precision, exact.count
    )


def _rough_root(value: int) -> int:
    return 1 << (len(bin(value)) - 2) // 2


def _rounded(sums: Sums, k: int, fit: Solution) -> Solution:
    """Drop the guard digits, so that zeros are zero and ties go to the even float."""
    size = reach(sums, k, fit.local)
    for j, value in enumerate(fit.local):
        error = sums.precision * size * gain(sums, fit.inverse[j])
        nearest = nearest_float(value, error) if abs(value) > error else 0.0
        fit.coefficients[j] = nearest
        if not abs(value - Precise(nearest)) > error:
            fit.local[j] = nearest
        elif abs(nearest) < 1e-300:  # It underflowed, and its column may be as large.
            fit.delicate = True
    if not fit.rss > sums.precision * size * size:
        fit.rss = 0
    if not any(fit.local[fit.intercept :]):
        fit.explained = 0
    return fit


def nearest_float(value: Number, error: Number) -> float:
    try:
        low, high = float(value - error), float(value + error)
        if isfinite(high - low):
            return low + (high - low) / 2
    except OverflowError:
        pass
    raise ValueError("a coefficient is too large for a float: rescale X or y")

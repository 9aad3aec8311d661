"""Exact sums solved with digits to spare, and the answer rounded once, to the nearest float."""

from __future__ import annotations

from math import isfinite

from ..matrix import SingularMatrixError, dot
from .exact_sums import ExactSums, exact_sums
from .inputs import Data
from .normal_equations import ROUNDING, gain, reach, solve_normal_equations
from .rational import Precise, working_digits
from .sums import Sums

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ..matrix import Matrix, Number, Vector
    from .solution import Solution

    Solver = Callable[[Sums], list[Solution]]


def check_enough(rows: int, needed: int) -> None:
    if rows < needed:
        remedy = "add rows" + (" or drop columns" if rows else "")
        raise SingularMatrixError(f"the fit needs {needed} or more rows and has {rows}: {remedy}")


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
    exact.tallies[:-2] = [0] * exact.terms
    return solve_precisely(exact, intercept, data.x.labels)


def solve_precisely(
    exact: ExactSums, intercept: bool, labels: list[Any], penalised: Solver | None = None
) -> list[Solution]:
    """labels names the columns of X in errors. A penalised solver can do with dependent ones."""
    labels = [None] * intercept + labels
    # An intercept of 1e-100 beside values of 1 is not zero, so carry all that the data spans.
    span = len(hex(max(exact.products))) * 6 // 5
    most = 2 * span + 60  # The digits that nearly dependent columns may cost, at the last attempt.
    for lost in [fewer for fewer in (15, 50, 200) if fewer < most] + [most]:
        digits = span + 2 * lost + 35
        with working_digits(digits):
            sums = _in_digits(exact, intercept, digits)
            if lost == most:  # A nudge lets dependent columns through, to be named below.
                for j, row in enumerate(sums.xx):
                    row[j] += sums.lengths[j] * sums.lengths[j] * sums.precision / 1000
            try:
                fits = (penalised or solve_normal_equations)(sums)
            except SingularMatrixError:
                if lost == most:
                    raise
                continue
            dependent = [j for fit in fits for j in _inflated(sums, fit.inverse, 10**lost)]
            if dependent:
                continue
            if not penalised:
                dependent = _only_rounding_apart(
                    sums, fits[0].inverse, exact.tallies[not intercept : -2]
                )
            if dependent:
                break
            return [_rounded(sums, k, fit) for k, fit in enumerate(fits)]
    raise SingularMatrixError(_dependence([labels[j] for j in sorted(set(dependent))]))


def _in_digits(exact: ExactSums, intercept: bool, digits: int) -> Sums:
    below = [Precise(denominator) for denominator in exact.denominators]
    root = Precise(_rough_root(exact.denominators[-1]))
    products, lengths = [], []
    for total, (i, j) in zip(exact.products, exact.pairs):
        products.append(Precise(total) / (below[i] * below[j] * below[-1]))
        if i == j:
            lengths.append(Precise(_rough_root(total)) / (below[i] * root))
    precision, count = Precise(1) / 10 ** (digits - 12), (exact.tallies[-2], exact.tallies[-1])
    return Sums(products, exact.terms, intercept, lengths, [0] * len(lengths), precision, count)


def _rough_root(value: int) -> int:
    return 1 << (len(bin(value)) - 2) // 2


def _inflated(sums: Sums, inverse: Matrix, limit: int) -> list[int]:
    """The terms of which the others leave next to nothing."""
    return [
        j for j, row in enumerate(inverse) if row[j] * sums.lengths[j] * sums.lengths[j] > limit
    ]


def _only_rounding_apart(sums: Sums, inverse: Matrix, floats: list[int]) -> list[int]:
    """The terms that would be dependent but for rounding, as x1 + x2 is when added in floats.

    What the others leave of term j has length 1/√inverse[j][j], and their multiples are in row j.
    """
    noise = [_root(sums.xx[j][j], sums.lengths[j]) if floats[j] else 0 for j in range(len(inverse))]
    swamped = []
    for j, row in enumerate(inverse):
        error = Precise(ROUNDING) * dot(map(abs, row), noise)
        if error * error > row[j]:
            swamped.append((error * error / row[j], j))
    if not swamped:
        return []
    # By chance, rounding noise looks a little like any column: name those that move as one.
    i, suspects = max(swamped)[1], [j for _, j in swamped]
    row = inverse[i]
    tied = [j for j in suspects if row[j] * row[j] * 100 > row[i] * inverse[j][j] * 99]
    return tied if len(tied) > 1 else suspects


def _root(square: Number, guess: Number) -> Number:
    return (guess + square / guess) / 2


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


def _dependence(labels: Vector) -> str:
    names = [repr(label) for label in labels if label is not None]
    if len(names) == 1:
        state = "constant, like the intercept" if None in labels else "all zeros"
        return f"X column {names[0]} is {state}: drop it, or add rows in which it varies"
    listed = ", ".join(names[:-1]) + " and " + names[-1]
    how = "combine to a constant, like the intercept" if None in labels else "depend on one another"
    return f"X columns {listed} {how}: drop one of them"

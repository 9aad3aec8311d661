"""Exact sums solved with digits to spare, and the answer rounded once, to the nearest float."""

from __future__ import annotations

from math import isfinite

from ..arithmetic.compat import MICROPYTHON, SHORTCUTS, SMALLEST
from ..arithmetic.integers import integers
from ..arithmetic.precision import converted, working_digits
from ..base.family import GAUSSIAN
from ..base.fit import Fit, Unrounded
from ..data.data import Dataset
from ..data.tables import FLAT_LIST
from ..matrix import SingularMatrixError, dot
from ..summing.exact import exact_sums
from ..summing.solve import FIRST_SPARE_DIGITS
from ..summing.sums import Digits
from ..summing.symmetric import MANY_UNKNOWNS, WeakPivot
from .closed_form import closed_form
from .dependence import (
    Dependence,
    check_enough_rows,
    dependence_error,
    is_within_rounding,
    nearest_dependence,
)
from .solution import Solution, assembled_fit, intercept_at_zero, size_of_terms, terms_cancel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..data.rounding import Rounding
    from ..data.tables import Layout
    from ..matrix import Number, Vector
    from ..summing.exact import ExactSums
    from ..summing.sums import Sums
    from .closed_form import ClosedForm
    from .solution import Solver

MOST_SPARE_DIGITS = 200_000  # More than any numbers within our limits can lose.


def solve_exact_sums(exact: ExactSums, data: Dataset, solve: Solver) -> list[Fit]:
    """A fit for each y column, or an error that names the dependent columns."""
    if not (MICROPYTHON and SMALLEST):
        found = closed_form(exact, data)
        if found:
            return [DeferredFit(found, exact, solve)]
    check_enough_rows(data, exact.tally.n)
    try:
        return _solve_precisely(exact, data, solve)
    except SingularMatrixError:
        even = data.evenly_weighted()
        if even is None or data.penalised:
            raise
    # One very heavy row can make any columns look alike. Dependence is a fact about the columns,
    # so judge it with equal weights; if they pass, their rounding is no reason to refuse.
    _solve_precisely(exact_sums(even), even, solve)
    return _solve_precisely(exact, _AlreadyJudged(data.x, data.has_intercept), solve)


class DeferredFit(Fit):
    """Coefficients, with the rest of the work left until a summary or the like asks for it."""

    def __init__(self, found: ClosedForm, exact: ExactSums, solve: Solver) -> None:
        self.intercept, self.slopes, self.cancels = found
        self.has_intercept, self.family = True, GAUSSIAN
        self.weighted, self._exact, self._solve = exact.tally.weighted > 0, exact, solve

    def __getattr__(self, name: str) -> Any:
        """Python calls this only for a field that is not there yet."""
        if name not in ("unrounded", "moments", "inference"):
            raise AttributeError(name)
        (fit,) = _solve_precisely(self._exact, _AlreadyJudged(FLAT_LIST, True), self._solve)
        self.unrounded, self.moments, self.inference = fit.unrounded, fit.moments, fit.inference
        return getattr(fit, name)


class _AlreadyJudged(Dataset):
    """Columns that are known to be independent, whatever their rounding."""

    def __init__(self, x: Layout, has_intercept: bool) -> None:
        self.x, self.has_intercept = x, has_intercept

    def roundings(self) -> list[Rounding]:
        return []


def _solve_precisely(exact: ExactSums, data: Dataset, solve: Solver) -> list[Fit]:
    """Allow for the loss of a few digits, and try again with more for as long as more are lost."""
    span = exact.span()  # An intercept of 1e-100 beside values of 1 is not zero, so carry them all.
    centred = SHORTCUTS and data.has_intercept and exact.terms > MANY_UNKNOWNS
    spare = FIRST_SPARE_DIGITS
    while spare < MOST_SPARE_DIGITS:
        working = span + 2 * spare + 10
        with working_digits(working) as number:
            precision = 1 / number(10 ** (working - 5))
            digits = Digits(number, precision, spare, exact_inverse=not data.penalised)
            sums = exact.rounded(digits, data.has_intercept, centred)
            solutions = _attempt(sums, exact, data, solve)
            if solutions:
                return [_rounded_fit(sums, solution, data) for solution in solutions]
        spare *= 4
    raise ValueError("the fit did not converge: rescale the columns")


def _attempt(sums: Sums, exact: ExactSums, data: Dataset, solve: Solver) -> list[Solution] | None:
    """None if it takes more digits."""
    try:
        solutions = solve(sums)
    except WeakPivot as weak:
        if not data.penalised:
            _refuse_if_dependent(weak.column, weak.combination, sums, exact, data)
        return None
    except ArithmeticError:
        return None
    most_inflation = sums.digits.number(10**sums.digits.spare)
    for solution in solutions:
        for j, (row, length) in enumerate(zip(solution.inverse, sums.lengths)):
            if row[j] * length * length > most_inflation:
                return None
    found = None if data.penalised else nearest_dependence(sums, solutions[0].inverse, data)
    if found:
        raise dependence_error(found, sums, data)
    return solutions


def _refuse_if_dependent(
    column: int, combination: Vector, sums: Sums, exact: ExactSums, data: Dataset
) -> None:
    if MICROPYTHON:  # Its sums were never rounded.
        square = dot(combination, [dot(row, combination) for row in sums.xx])
    else:  # Measuring against the exact sums doubles the digits that the square shows.
        if sums.has_intercept:
            about_zero = [combination[0] - dot(combination, sums.origin)] + combination[1:]
        else:
            about_zero = [0] + combination
        square = converted(exact.square_of_combination(*integers(about_zero)), sums.digits.number)
    found = Dependence(column, combination, square)
    size = dot(map(abs, combination), sums.lengths)
    # Columns that cost this many digits are taken to be dependent, however exact their values.
    is_zero = not square * sums.digits.number(10 ** (2 * exact.span() + 40)) > size * size
    if is_zero or is_within_rounding(found, sums, data):
        raise dependence_error(found, sums, data)


def _rounded_fit(sums: Sums, solution: Solution, data: Dataset) -> Fit:
    """Drop the guard digits, so that zeros are zero and ties go to the even float."""
    first, size = sums.first_slope, size_of_terms(sums, solution.y, solution.b)
    b, errors = solution.b[:], _errors(sums, solution, size, data.penalised)
    if SHORTCUTS and sums.has_intercept and (solution.y.origin or any(sums.origin)):
        b[0] = intercept_at_zero(sums, solution)
        errors[0] += dot(errors, map(abs, sums.origin))

    cancels, floats = terms_cancel(sums, solution), []
    for j, error in enumerate(errors):
        floats.append(nearest_float(b[j], error) if abs(b[j]) > error else 0.0)
        if not abs(b[j] - sums.digits.number(floats[j])) > error:
            b[j] = floats[j]  # It is exactly a float, so predictions can be exact too.
        elif abs(floats[j]) < 1e-300:  # It underflowed, and its column may be as large.
            cancels = True
    intercept, constant = (floats[0], b[0]) if sums.has_intercept else (0.0, 0)
    unrounded = Unrounded(constant, b[first:], [0] * len(b[first:]), 0)

    # For the statistics too, what is within its error of zero is zero.
    rss = solution.rss if solution.rss > sums.digits.precision * size * size else 0
    with_zeros = [0 if rounded == 0 else value for value, rounded in zip(solution.b, b)]
    solution = Solution(solution.y, with_zeros, rss, solution.inverse)
    return assembled_fit(sums, solution, data, intercept, floats[first:], cancels, unrounded)


def _errors(sums: Sums, solution: Solution, size: Number, penalised: bool) -> Vector:
    """The bound of bound.py for each coefficient, or the most that it can be, which is quicker."""
    error = sums.digits.precision * size
    if penalised:  # A heavy penalty makes coefficients far smaller than that.
        return [error * dot(map(abs, row), sums.lengths) for row in solution.inverse]
    most = error * sums.digits.number(10**sums.digits.spare)
    return [most / length for length in sums.lengths]


def nearest_float(value: Number, error: Number) -> float:
    """If a tie lies within the error, it is taken for one, and averaging rounds it to even."""
    try:
        low, high = float(value - error), float(value + error)
        if isfinite(high - low):
            return low + (high - low) / 2
    except OverflowError:
        pass
    raise ValueError("a coefficient is too large for a float: rescale X or y")

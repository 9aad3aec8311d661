"""From checked data to Sums, and from Sums to a solution. Large jobs go to an accelerator."""

from ..data.cells import Grid
from ..data.columns import Sparse, whole_column
from ..data.dataset import Data, Dataset
from ..data.inputs import BLOCK
from ..matrix import SingularMatrixError, solve_exactly
from ..sums import Sums
from .accelerators import suits_fixed_point, suits_floats, suits_packing
from .collinearity import DependenceTest, is_plainly_independent, refuse_collinear
from .solution import Solution
lazy from .elimination import Elimination, eliminations, factorised
lazy from .fixed_point import solve_in_fixed_point
lazy from .floats import fit_in_floats
lazy from .products import quick_sums

COEFFICIENT_OVERFLOW = "a coefficient is too large for a float: rescale X or y"


def least_squares(data: Dataset, exact: bool = False) -> list[Solution]:
    """A solution for each column of y."""
    if not exact and suits_floats(data):  # There are enough rows for floats to be worth a try.
        fits = fit_in_floats(data)
        if fits:  # There are fits only if their error bound is small.
            return fits

    data = data.checked()
    if isinstance(data, Data):  # A file's rows are counted only as they are summed.
        check_enough_rows(data.tally.n, data.unknowns)
    return solve_or_refuse(exact_sums(data), data)


def exact_sums(data: Dataset) -> list[Sums]:
    """The Sums of X with each y column."""
    totals: list[Sums] = []
    for chunk in data.chunks():
        # Each block has its own scales, so one 1e-300 makes huge integers in that block only. A
        # factor with many levels needs longer blocks, or adding the tables would take most time.
        has_factor = Sparse in map(type, chunk.columns)
        for block in chunk.blocks(max(BLOCK, data.unknowns**2 // 4) if has_factor else BLOCK):
            parts = _block_sums(block)
            totals = [a + b for a, b in zip(totals, parts)] if totals else parts
    return totals


def _block_sums(data: Data) -> list[Sums]:
    if suits_packing(data):
        return quick_sums(data)
    columns = [whole_column(x) for x in data.columns]
    return [Sums.of_whole(columns + [whole_column(y)], data.weights) for y in data.targets]


def check_enough_rows(rows: int, needed: int) -> None:
    if rows < needed:
        remedy = "add rows or drop columns" if rows else "add rows"
        raise SingularMatrixError(f"the fit needs {needed} or more rows and has {rows}: {remedy}")


def solve_or_refuse(all_sums: list[Sums], data: Dataset) -> list[Solution]:
    """A solution for each y column, or an error that names the dependent columns."""
    check_enough_rows(all_sums[0].n, data.unknowns)
    try:
        return _solve_if_independent(all_sums, data)
    except SingularMatrixError:
        if not (isinstance(data, Data) and data.weights):
            raise
    # One very heavy row can make any columns look alike. Dependence is a fact about the columns,
    # so test it with equal weights; if they pass, their rounding is no reason to refuse.
    even = data.reweighted([1 if weight else 0 for weight in data.weights])
    _solve_if_independent(exact_sums(even), even)
    return solve_each(all_sums, data.has_intercept)


def _solve_if_independent(all_sums: list[Sums], data: Dataset) -> list[Solution]:
    sums = all_sums[0]  # All of them have the same XᵀX.
    if suits_fixed_point(data.unknowns):
        xx, _ = sums.normal_equations(data.has_intercept)
        for attempt in eliminations(xx):
            if not attempt.is_complete:
                DependenceTest(sums, data).refuse_if_dependent(attempt.weak_combination)
        fits = _solutions(all_sums, data.has_intercept, attempt)
    else:
        try:
            fits = _solutions(all_sums, data.has_intercept, None)
        except SingularMatrixError as error:
            xx, _ = sums.normal_equations(data.has_intercept)
            column = error.columns[0] + 1 - data.first_column
            DependenceTest(sums, data).refuse_if_dependent(_null_vector(xx, column))
            raise
        if is_plainly_independent(fits[0], data):
            return fits
    refuse_collinear(fits[0], data)
    return fits


def _null_vector(xx: Grid, k: int) -> list[int]:
    """The combination of columns that gives column k's residual on the columns before it."""
    multiples, own = solve_exactly([row[:k] for row in xx[:k]], xx[k][:k]) if k else ([], 1)
    return [-multiple for multiple in multiples] + [own] + [0] * (len(xx) - k - 1)


def solve_each(
    all_sums: list[Sums], has_intercept: bool, needs_inverse: bool = False
) -> list[Solution]:
    """A solution for each y column, however nearly dependent the columns are."""
    xx, _ = all_sums[0].normal_equations(has_intercept)
    elimination = factorised(xx) if suits_fixed_point(len(xx), needs_inverse) else None
    return _solutions(all_sums, has_intercept, elimination)


def _solutions(
    all_sums: list[Sums], has_intercept: bool, elimination: Elimination | None
) -> list[Solution]:
    try:
        if elimination:
            return solve_in_fixed_point(all_sums, has_intercept, elimination)
        return [Solution(sums.solve(has_intercept, check=False)) for sums in all_sums]
    except OverflowError:
        raise ValueError(COEFFICIENT_OVERFLOW) from None

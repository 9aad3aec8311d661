"""From Data to Sums, and from Sums to a Fit, exactly. Large jobs are handed to an accelerator."""

lazy from collections.abc import Callable, Iterator

from ..data.cells import Grid
from ..data.columns import Sparse, whole_column
from ..data.dataset import Data, Dataset, Tally
from ..data.inputs import BLOCK
from ..matrix import SingularMatrixError, dot, solve_exactly
from ..sums import Fit, Sums
from .accelerators import suits_fixed_point, suits_floats, suits_packing
from .collinearity import Judge, is_plainly_independent, refuse_collinear
from .solution import inverse_of
from .tables import is_negligible
lazy from .fixed_point import solve_wide
lazy from .floats import fit_in_floats
lazy from .products import quick_sums


def exact_sums(data: Dataset) -> list[Sums]:
    """The Sums of X with each y column."""
    totals: list[Sums] = []
    for chunk in data.chunks():
        for block in _blocks_of(chunk) if chunk.rows > BLOCK else [chunk]:
            parts = _block_sums(block)
            totals = [a + b for a, b in zip(totals, parts)] if totals else parts
    return totals


def _blocks_of(data: Data) -> Iterator[Data]:
    """Each block gets its own scales, so that one 1e-300 does not lengthen every row."""
    size = BLOCK
    if any(isinstance(column, Sparse) for column in data.columns):
        size = max(size, len(data.columns) ** 2 // 4)  # Or the table would outweigh its rows.
    for start in range(0, data.rows, size):
        columns = [x[start : start + size] for x in data.columns]
        targets = [y[start : start + size] for y in data.targets]
        weights = data.weights and data.weights[start : start + size]
        yield Data(columns, targets, weights, data.has_intercept, data.x, data.y, Tally(0))


def _block_sums(data: Data) -> list[Sums]:
    if suits_packing(data):
        return quick_sums(data)
    columns = [whole_column(x) for x in data.columns]
    return [Sums.of_whole(columns + [whole_column(y)], data.weights) for y in data.targets]


def check_enough_rows(rows: int, needed: int) -> None:
    if rows < needed:
        remedy = "add rows or drop columns" if rows else "add rows"
        raise SingularMatrixError(f"the fit needs {needed} or more rows and has {rows}: {remedy}")


def count_unknowns(data: Dataset) -> int:
    return len(data.x.labels) + 1 if data.has_intercept else len(data.x.labels)


def solve_or_refuse(all_sums: list[Sums], data: Dataset) -> list[Fit]:
    """A fit for each y column, or an error that names the dependent columns."""
    check_enough_rows(all_sums[0].n, count_unknowns(data))
    try:
        return _independent_fits(all_sums, data)
    except SingularMatrixError:
        if not (isinstance(data, Data) and data.weights):
            raise
    # One very heavy row can make any columns look alike. Dependence is a fact about the columns,
    # so judge it with equal weights; if they pass, their rounding is no reason to refuse.
    even = data.reweighted([1 if weight else 0 for weight in data.weights])
    _independent_fits(exact_sums(even), even)
    return solve_each(all_sums, data.has_intercept)


def _independent_fits(all_sums: list[Sums], data: Dataset) -> list[Fit]:
    sums, first = all_sums[0], 0 if data.has_intercept else 1

    def refuse_if_dependent(multiples: list[int]) -> None:
        combination, judge = [0] * first + multiples, Judge(sums, data)
        square = dot(combination, [dot(row, combination) for row in sums.table])
        if is_negligible(square, combination, sums.table):
            raise judge.error(combination, square)
        judge.refuse_if_rounding(combination, square)

    fits = solve_each(all_sums, data.has_intercept, refuse_if_dependent)
    if fits[0].known_inverse or not is_plainly_independent(fits[0], data):
        refuse_collinear(fits[0], *inverse_of(fits[0]), data)
    return fits


def solve_each(
    all_sums: list[Sums],
    has_intercept: bool,
    judge: Callable[[list[int]], None] | None = None,
    needs_inverse: bool = False,
) -> list[Fit]:
    """judge is shown any multiples of the columns that add up to nothing, or to next to nothing."""
    if suits_fixed_point(len(all_sums[0].table) - (1 if has_intercept else 2), needs_inverse):
        return solve_wide(all_sums, has_intercept, judge)
    try:
        return [sums.solve(has_intercept, check=False) for sums in all_sums]
    except SingularMatrixError as error:
        if judge:
            xx, _ = all_sums[0].normal_equations(has_intercept)
            judge(_dependence(xx, error.columns[0] + 1 if has_intercept else error.columns[0]))
        raise
    except OverflowError:
        raise ValueError("a coefficient is too large for a float: rescale X or y") from None


def _dependence(xx: Grid, k: int) -> list[int]:
    """Column k less its regression on the columns before it."""
    multiples, own = solve_exactly([row[:k] for row in xx[:k]], xx[k][:k]) if k else ([], 1)
    return [-multiple for multiple in multiples] + [own] + [0] * (len(xx) - k - 1)


def least_squares(data: Dataset, exact: bool = False) -> list[Fit]:
    """A Fit for each column of y."""
    if isinstance(data, Data):  # A file's rows are counted only as they are summed.
        check_enough_rows(data.tally.n, count_unknowns(data))

    if not exact and suits_floats(data):  # The data are long, so floats are worth a try.
        fits = fit_in_floats(data)
        if fits:  # Their error was shown to be small.
            return fits

    sums = exact_sums(data)  # Sums.of_whole, on one block of rows after another.
    return solve_or_refuse(sums, data)  # Sums.solve, and a check for dependent columns.

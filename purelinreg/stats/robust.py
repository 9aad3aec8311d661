"""Standard errors that do not assume even or independent scatter: the sandwich estimators.

A row's score is its x times its weighted residual. The meat of the sandwich is the sum of the
scores' products, once those that may depend on one another have been added together.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import accumulate
from math import nan
from operator import mul, sub
from typing import Literal, NamedTuple

from ..data.caller import for_caller
from ..data.cells import Grid, checked_count, inner_product, shown
from ..data.columns import Column, ListOrSparse, Sparse
from ..matrix import SingularMatrixError
from ..models.design import Observed
from ..models.info import ModelInfo
from ..models.model import Model
from ..solvers.elimination import eliminations, factorised
from ..solvers.moments import root_or_infinity
from ..solvers.predicting import quick_residuals
from ..solvers.products import products_of
from ..solvers.solution import Solution
from ..solvers.tables import part_of, square_of, sum_of_squares, times
from ..sums import Quotient
from .covariance import Covariance, FTest
from .inference import check_fitted_rows, inferable, one_or_many, weighted_rows
from .leverage import FULL_LEVERAGE, FloatRows, WholeRows, design_rows
from .summary import Summary

# Each residual is divided by this power of 1 - leverage.
LEVERAGE_POWERS = {"HC0": 0, "HC1": 0, "HC2": 0.5, "HC3": 1}
MOST_SLOPES_FOR_F = 100


def robust_summary(
    model: Model,
    X: object,
    y: object = None,
    sample_weight: object = None,
    *,
    kind: Literal["HC0", "HC1", "HC2", "HC3"] | None = None,
    cluster: object = None,
    lags: int | None = None,
    level: float = 0.95,
) -> Summary:
    """A summary whose errors allow for uneven scatter, from the rows that were fitted.

    kind is HC3 by default. cluster, a column's name or a list of labels, allows also for dependence
    within groups. lags allows for it between rows up to that far apart: in order of date if the
    model has one, and otherwise in the order given. Those two use HC1.

    >>> from purelinreg import LinearRegression
    >>> x, y = [0, 0, 1, 1], [-4, 4, 1, 7]
    >>> robust_summary(LinearRegression().fit(x, y), x, y, kind="HC1").stderr
    [4.0, 5.0]
    """
    info = inferable(model, "robust_summary")
    info.family.check_residuals("robust_summary", "summary")
    kind_option = for_caller(python="kind", shell="--robust")
    if kind not in [None, *LEVERAGE_POWERS]:
        raise ValueError(f"{kind_option} is {shown(kind)}: use 'HC0', 'HC1', 'HC2' or 'HC3'")
    if cluster is not None and lags is not None:
        raise ValueError("cluster and lags are two ways to allow for dependence: give one")
    if kind not in (None, "HC1") and not (cluster is None and lags is None):
        raise ValueError(
            f"{kind_option} is {kind!r}, but errors that allow for dependence always use HC1: "
            "leave it out"
        )
    lags = None if lags is None else checked_count("lags", lags, 0)
    observed = weighted_rows(info, X, y, sample_weight, cluster)
    n, df = info.fits[0].sums.n, info.fits[0].df
    if not df:
        raise ValueError("there are no spare degrees of freedom to estimate errors from: add rows")

    if cluster is not None:
        method = _clustered(observed, cluster, n, df)
    elif lags is not None:
        method = _newey_west(info, observed, lags, n, df)
    else:
        name = kind or "HC3"
        note = f"Standard errors are robust to uneven scatter ({name})."
        correction = Fraction(n, df if name == "HC1" else n)
        method = Method(name, note, correction, df, n, pool=lambda score: score)
    pairs = zip(info.fits, observed.data.targets)
    sandwiches = [_sandwich_for(info, fit, observed, y, method) for fit, y in pairs]
    return one_or_many([Summary(sandwich, level) for sandwich in sandwiches])


class Method(NamedTuple):
    """One kind of robust error.

    pool adds up the scores that may depend on one another. correction is the small-sample factor,
    df is for the t tests, and rank is an upper bound on the rank of the meat.
    """

    kind: str
    note: str
    correction: Fraction
    df: int
    rank: int
    pool: Callable[[ListOrSparse], ListOrSparse]


def _clustered(observed: Observed, cluster: object, n: int, df: int) -> Method:
    labels, weights = observed.clusters or [], observed.data.weights
    # Rows of weight 0 have scores of 0, so they may join any group, and must not start one.
    counted = [label for label, weight in zip(labels, weights) if weight] if weights else labels
    number_of = {label: k for k, label in enumerate(dict.fromkeys(counted))}
    groups, count = [number_of.get(label, 0) for label in labels], len(number_of)
    if count < 2:
        raise ValueError("all the rows are in one cluster: give two or more")

    def summed_by_group(score: ListOrSparse) -> ListOrSparse:
        if not isinstance(score, Sparse):
            totals = [score[0] * 0] * count
            for group, value in zip(groups, score):
                totals[group] += value
            return totals
        found: dict[int, float] = {}
        for row, value in zip(score.rows, score.values):
            found[groups[row]] = found.get(groups[row], 0) + value
        return Sparse(count, sorted(found), [found[group] for group in sorted(found)])

    note = f"Standard errors are clustered (HC1), with {count:,} clusters."
    correction = Fraction(count * (n - 1), (count - 1) * df)
    kind = (
        f"clustered by {cluster}" if isinstance(cluster, str) else f"clustered ({count:,} groups)"
    )
    return Method(kind, note, correction, count - 1, count - 1, summed_by_group)


def _newey_west(info: ModelInfo, observed: Observed, lags: int, n: int, df: int) -> Method:
    if lags >= observed.data.rows:
        raise ValueError(f"lags is {lags}: use fewer than the {observed.data.rows} rows")
    (order, how), width = _order_in_time(info, observed), lags + 1

    def moving_sums(score: ListOrSparse) -> ListOrSparse:
        """Sum each window. Rows j apart share width - j windows, which gives Bartlett's weights."""
        values = list(score)
        zero = sum(values) * 0
        running = list(accumulate([zero] * width + [values[row] for row in order] + [zero] * lags))
        return list(map(sub, running[width:], running))

    note = f"Standard errors are Newey-West, with lags = {lags} and the rows {how}."
    return Method("Newey-West", note, Fraction(n, df * width), df, n, moving_sums)


def _order_in_time(info: ModelInfo, observed: Observed) -> tuple[Sequence[int], str]:
    """The rows' order in time, and words for it: by date if there is one, or else as given."""
    rows = range(observed.data.rows)
    pairs = zip(info.design.predictors(), observed.values)
    dates = {x.name: days for x, days in pairs if x.day_zero and None not in days}
    if not dates or any(days in (sorted(days), sorted(days)[::-1]) for days in dates.values()):
        return rows, "in the order given"
    (name, days), *others = dates.items()
    if others or len(set(days)) < len(days):
        raise ValueError(
            f"the rows are not in order of {shown(name)}, and the dates do not settle their order: "
            "lags needs one series in time, so sort the rows, or use cluster for several series"
        )
    return sorted(rows, key=days.__getitem__), f"in order of {name}"


def _sandwich_for(
    info: ModelInfo, fit: Solution, observed: Observed, y: Column, method: Method
) -> Sandwich:
    data = observed.data
    residuals = quick_residuals(fit, data.columns, y)
    check_fitted_rows(fit, data, residuals)
    X = design_rows(fit, data.columns, data.rows)
    sandwich = Sandwich(info, X, observed, residuals, method)
    # A variance this small may be only cancellation in floats, so redo it in integers.
    if isinstance(X, FloatRows) and sandwich.vanishing(1e-6):
        return Sandwich(info, WholeRows(fit, data.columns, data.rows), observed, residuals, method)
    return sandwich


class Sandwich(Covariance):
    """(XᵀX)⁻¹·meat·(XᵀX)⁻¹, which assumes less about the errors than σ²·(XᵀX)⁻¹ does."""

    unit: Fraction

    def __init__(
        self, info: ModelInfo, X: WholeRows, rows: Observed, residuals: list[float], method: Method
    ) -> None:
        super().__init__(info, X.fit)
        self.kind, self.note, self.df, self.rank = method.kind, method.note, method.df, method.rank
        largest = max(map(abs, residuals)) or 1.0  # Dividing by it keeps the squares within range.
        residuals = [residual / largest for residual in residuals]
        factors, scale = X.factors_from(_row_factors(residuals, X, rows, method.kind))
        scores = [method.pool(_scaled_column(column, factors)) for column in X.columns]
        self.meat, meat_unit = X.whole_table(square_of(products_of(scores, None, len(scores))))
        self.xx, _ = X.fit.sums.normal_equations(X.fit.has_intercept)
        # half / half_denominator is (XᵀX)⁻¹·meat.
        self.half, self.half_denominator = factorised(self.xx).inverse_times(self.meat)
        self.variances = list(map(inner_product, self.half, self.inverse))

        ordinary_unit = super().unit
        meat_unit *= method.correction * (Fraction(largest) * X.fit.sums.weight_scale / scale) ** 2
        self.unit = meat_unit / (self.half_denominator * self.denominator)
        # Multiplied by this, an entry of a block can be compared with the same entry of inverse.
        self.to_ordinary = self.unit / ordinary_unit if ordinary_unit else None
        self.noise = Fraction(1e-10 if isinstance(X, FloatRows) else 1e-18)

    def block(self, chosen: list[int]) -> Grid:
        rows = [self.inverse[j] for j in chosen]
        lower = [
            [inner_product(self.half[j], row) for row in rows[: i + 1]]
            for i, j in enumerate(chosen)
        ]
        return square_of(lower)

    def vanishing(self, share: float = 1e-18) -> list[int]:
        """The coefficients whose robust variance is under this share of their ordinary one."""
        if self.to_ordinary is None:  # The fit is perfect, so every variance is truly zero.
            return []
        top, bottom = (Fraction(share) / self.to_ordinary).as_integer_ratio()
        pairs = enumerate(self.variances)
        return [j for j, variance in pairs if variance * bottom < top * self.inverse[j][j]]

    def standard_errors(self) -> list[float]:
        vanishing, (top, bottom) = set(self.vanishing()), self.unit.as_integer_ratio()
        return [
            nan if j in vanishing else root_or_infinity(top * variance * scale**2, bottom)
            for j, (variance, scale) in enumerate(zip(self.variances, self.scales, strict=True))
        ]

    def notes(self) -> list[str]:
        if not (undefined := [self.terms[j] for j in self.vanishing()]):
            return [self.note]
        return [
            self.note,
            f"The error of {', '.join(undefined[:6])} is undefined: the residuals that bear on it "
            "are zero or cancel, as they do if a term has a level for each cluster.",
        ]

    def test_of_slopes(self, unexplained: Quotient) -> FTest:
        slopes = list(range(self.fit.first_slope, len(self.terms)))
        if self.rank >= len(slopes) > MOST_SLOPES_FOR_F:
            reason = f"over {MOST_SLOPES_FOR_F} slopes would be slow to test at once"
            return self._f_test(nan, len(slopes), reason)
        return self.test(slopes)

    def sequential_tests(self, chosen: list[int]) -> list[FTest]:
        return [] if self.test(chosen).reason else super().sequential_tests(chosen)

    def distance(self, chosen: list[int], b: list[int]) -> Fraction:
        if len(chosen) > self.rank:
            raise SingularMatrixError(f"there are too few clusters to test {len(chosen):,} at once")
        if self.to_ordinary is None or set(chosen) & set(self.vanishing()):
            raise SingularMatrixError("a coefficient shows no variance")
        floor = self.noise / self.to_ordinary
        if 2 * len(chosen) > len(b) > 20:
            return self._distance_by_the_rest(chosen, b, floor)
        return self._distance_by_the_block(chosen, b, floor)

    def _distance_by_the_block(self, chosen: list[int], b: list[int], floor: Fraction) -> Fraction:
        block = _NoisyTable(self.block(chosen), part_of(self.inverse, chosen), floor)
        side = [b[j] for j in chosen]
        (x,), denominator = block.solve([side])
        block.check(x)  # A combination with no variance would dominate x, so check x itself.
        return Fraction(inner_product(x, side), denominator)

    def _distance_by_the_rest(self, chosen: list[int], b: list[int], floor: Fraction) -> Fraction:
        """The distance for a large factor, from the sandwich's inverse XᵀX·meat⁻¹·XᵀX.

        Those matrices are sparse, so at 400 levels it is over ten times as fast as the block.
        """
        sides = [self.xx[j] for j in range(len(b)) if j not in chosen] + [times(self.xx, b)]
        # A level with one row has a score of 0. A 1 in its place on the diagonal gives the same
        # answer, and makes the meat invertible.
        rows = [[*row[:j], row[j] or 1, *row[j + 1 :]] for j, row in enumerate(self.meat)]
        meat = _NoisyTable(rows, self.xx, floor / self.half_denominator)
        try:
            answers, denominator = meat.solve(sides)
        except SingularMatrixError:  # The chosen block may have an inverse even so.
            return self._distance_by_the_block(chosen, b, floor)

        # The rest are not tested, so they take the values that make the distance least.
        *rows, last = square_of([times(sides[: i + 1], x) for i, x in enumerate(answers)])
        others = factorised([row[:-1] for row in rows])
        rest, scale = others.solve(last[:-1], 2 * max(others.lengths, default=0))
        multiples = [-value for value in rest] + [scale]
        meat.check([inner_product(multiples, entries) for entries in zip(*answers)])
        denominator *= scale * self.half_denominator * self.denominator
        return Fraction(inner_product(multiples, last), denominator)


class _NoisyTable(NamedTuple):
    """A robust covariance matrix, in which a variance under floor times the ordinary is noise."""

    robust: Grid
    ordinary: Grid
    floor: Fraction

    def check(self, combination: list[int]) -> None:
        variance = sum_of_squares(combination, self.robust)
        if variance < self.floor * sum_of_squares(combination, self.ordinary):
            raise SingularMatrixError("some combination of the coefficients shows no variance")

    def solve(self, sides: Grid) -> tuple[Grid, int]:
        """robust⁻¹·side for each side, over one denominator, with spare bits for cancellation."""
        for elimination in eliminations(self.robust):
            if not elimination.is_complete:
                self.check(elimination.weak_combination)
        bits = 2 * max(elimination.lengths, default=0)
        answers = [elimination.solve(side, bits) for side in sides]
        common = max(denominator for _, denominator in answers)  # They are all powers of two.
        return [[value * (common // bottom) for value in x] for x, bottom in answers], common


def _row_factors(
    residuals: list[float], X: WholeRows, observed: Observed, kind: str
) -> list[float]:
    """Each row's residual times its weight, inflated for leverage under HC2 and HC3.

    A fit is drawn towards a row of high leverage, whose residual then understates its error.
    """
    weights, power = observed.data.weights, LEVERAGE_POWERS.get(kind, 0)
    factors = list(map(mul, residuals, map(float, weights))) if weights else residuals
    if not power:
        return factors
    leverages = X.leverages(weights)
    if max(leverages) > FULL_LEVERAGE:
        row = f"{observed.kept.unit} {observed.kept.positions[leverages.index(max(leverages))]}"
        remedy = for_caller(python='use kind="HC1"', shell="use --robust HC1")
        raise ValueError(f"{row} alone decides a coefficient, so {kind} is undefined: {remedy}")
    return [factor / (1 - h) ** power for factor, h in zip(factors, leverages)]


def _scaled_column(column: ListOrSparse, factors: Sequence[float]) -> ListOrSparse:
    if isinstance(column, Sparse):
        return column.with_values([x * factors[row] for row, x in zip(column.rows, column.values)])
    return list(map(mul, column, factors))

"""Standard errors that do not assume even or independent scatter: the sandwich estimators.

A row's score is its x times its weighted residual. The meat of the sandwich is the sum of the
scores' products, once those that may depend on one another have been added together.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import accumulate
from math import isnan, nan
from operator import mul, sub
from typing import Literal, NamedTuple

from ..data.cells import checked_count, shown
from ..data.columns import Column, ListOrSparse, Sparse
from ..matrix import SingularMatrixError, dot
from ..models.design import Observed
from ..models.info import ModelInfo
from ..models.model import Model
from ..solvers.elimination import eliminations
from ..solvers.predicting import quick_residuals
from ..solvers.products import products_of
from ..solvers.solution import Solution
from ..solvers.tables import part_of, square_of, times
from .inference import check_fitted_rows, inferable, weighted_rows
from .leverage import FULL_LEVERAGE, FloatRows, WholeRows, design_rows
from .summary import Covariance, FTest, Summary, labelled_by_y, summarise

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
    if kind not in [None, *LEVERAGE_POWERS]:
        raise ValueError(f"kind is {shown(kind)}: use 'HC0', 'HC1', 'HC2' or 'HC3'")
    if cluster is not None and lags is not None:
        raise ValueError("cluster and lags are two ways to allow for dependence: give one")
    if kind not in (None, "HC1") and not (cluster is None and lags is None):
        raise ValueError(f"kind is {kind!r}, but cluster and lags always use HC1: leave it out")
    lags = None if lags is None else checked_count("lags", lags, 0)
    observed = weighted_rows(info, X, y, sample_weight, cluster)
    n, df = info.fits[0].sums.n, info.fits[0].df
    if not df:
        raise ValueError("there are no spare degrees of freedom to estimate errors from: add rows")

    if cluster is not None:
        method = _clustered(observed, n, df)
    elif lags is not None:
        method = _newey_west(info, observed, lags, n, df)
    else:
        name = kind or "HC3"
        note = f"Standard errors are robust to uneven scatter ({name})."
        correction = Fraction(n, df if name == "HC1" else n)
        method = Method(name, note, correction, df, n, pool=lambda score: score)
    pairs = zip(info.fits, observed.data.targets)
    results = [_summarised(info, fit, observed, y, method, level) for fit, y in pairs]
    return labelled_by_y(results, info)


class Method(NamedTuple):
    """pool adds up the scores that may depend on one another. rank bounds that of the meat."""

    kind: str
    note: str
    correction: Fraction
    df: int
    rank: int
    pool: Callable[[ListOrSparse], ListOrSparse]


def _clustered(observed: Observed, n: int, df: int) -> Method:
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
    return Method("clustered", note, correction, count - 1, count - 1, summed_by_group)


def _newey_west(info: ModelInfo, observed: Observed, lags: int, n: int, df: int) -> Method:
    if lags >= observed.data.rows:
        raise ValueError(f"lags is {lags}: use fewer than the {observed.data.rows} rows")
    (order, how), width = _order_in_time(info, observed), lags + 1

    def moving_sums(score: ListOrSparse) -> ListOrSparse:
        """Rows j apart share width - j of these, which is Newey and West's weight."""
        values = list(score)
        zero = sum(values) * 0
        running = list(accumulate([zero] * width + [values[row] for row in order] + [zero] * lags))
        return list(map(sub, running[width:], running))

    note = f"Standard errors are Newey-West, with lags = {lags} and the rows {how}."
    return Method("Newey-West", note, Fraction(n, df * width), df, n, moving_sums)


def _order_in_time(info: ModelInfo, observed: Observed) -> tuple[Sequence[int], str]:
    """The rows by date, if the model has dates and the rows are not in their order already."""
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


def _summarised(
    info: ModelInfo, fit: Solution, observed: Observed, y: Column, method: Method, level: float
) -> Summary:
    data = observed.data
    residuals = quick_residuals(fit, data.columns, y)
    check_fitted_rows(fit, data, residuals)
    X = design_rows(fit, data.columns, data.rows)
    sandwich = Sandwich(info, X, observed, residuals, method)
    if sandwich.in_floats and sandwich.vanishing(1e-6):  # Too little is left for floats to tell.
        X = WholeRows(fit, data.columns, data.rows)
        sandwich = Sandwich(info, X, observed, residuals, method)

    result = summarise(info, sandwich, level)
    result.notes.insert(0, method.note)
    if undefined := [term for term, error in zip(result.terms, result.stderr) if isnan(error)]:
        result.notes.append(
            f"The error of {', '.join(undefined[:6])} is undefined: the residuals that bear on it "
            "are zero or cancel, as they do if a term has a level for each cluster."
        )
    slopes = list(range(len(result.terms) - len(fit.coef_), len(result.terms)))
    if slopes:
        result.f = result.f_p_value = nan
    if len(slopes) > method.rank:
        result.notes.append(f"F is undefined: too few clusters to test {len(slopes):,} slopes.")
    elif len(slopes) > MOST_SLOPES_FOR_F:
        result.notes.append("There are too many slopes to test at once: give some to f_test.")
    elif slopes:
        result.f, result.f_p_value, _, _ = sandwich.test(slopes)
        if isnan(result.f):
            result.notes.append("F is undefined: some combination of the slopes shows no variance.")
    return result


class Sandwich(Covariance):
    """(XᵀX)⁻¹·meat·(XᵀX)⁻¹, which assumes less about the errors than σ²·(XᵀX)⁻¹ does."""

    def __init__(
        self, info: ModelInfo, X: WholeRows, rows: Observed, residuals: list[float], method: Method
    ) -> None:
        super().__init__(info, X.fit)
        self.kind, self.df, self.rank = method.kind, method.df, method.rank
        self.in_floats = isinstance(X, FloatRows)
        largest = max(map(abs, residuals)) or 1.0  # Dividing by it keeps the squares within range.
        residuals = [residual / largest for residual in residuals]
        factors, scale = X.factors_from(_row_factors(residuals, X, rows, method.kind))
        scores = [method.pool(_scaled_column(column, factors)) for column in X.columns]
        self.meat, meat_unit = X.whole_table(square_of(products_of(scores, None, len(scores))))

        ordinary_unit = self.unit
        root_of_unit = Fraction(largest) * X.fit.sums.weight_scale / (scale * self.denominator)
        self.unit = method.correction * meat_unit * root_of_unit**2
        # Times this, a robust variance in whole numbers compares with the ordinary one.
        self.to_ordinary = self.unit / ordinary_unit if ordinary_unit else None
        self.variances = [dot(row, times(self.meat, row)) for row in self.inverse]

    def diagonal(self) -> list[int]:
        return self.variances

    def block(self, chosen: list[int]) -> list[list[int]]:
        rows = [self.inverse[j] for j in chosen]
        filled = [times(self.meat, row) for row in rows]
        return square_of([[dot(u, v) for v in rows[: i + 1]] for i, u in enumerate(filled)])

    def vanishing(self, share: float = 1e-18) -> list[int]:
        """The coefficients whose variance is so small a share of the ordinary that it is noise."""
        if self.to_ordinary is None:  # The fit is perfect, so every variance is truly zero.
            return []
        top, bottom = (Fraction(share) / self.to_ordinary).as_integer_ratio()
        pairs = enumerate(self.variances)
        return [j for j, variance in pairs if variance * bottom < top * self.inverse[j][j]]

    def standard_errors(self) -> list[float]:
        vanishing = self.vanishing()
        errors = super().standard_errors()
        return [nan if j in vanishing else error for j, error in enumerate(errors)]

    def test(self, chosen: list[int]) -> FTest:
        if len(chosen) > self.rank:
            raise ValueError(
                f"too few clusters to test {len(chosen)} coefficients at once: test fewer"
            )
        return super().test(chosen)

    def distance(self, chosen: list[int], b: list[int]) -> Fraction:
        if self.to_ordinary is None or set(chosen) & set(self.vanishing()):
            raise SingularMatrixError("a coefficient shows no variance")
        if 2 * len(chosen) > len(b) > 20:
            return self._distance_by_the_rest(chosen, b)
        return self._distance_by_the_block(chosen, b)

    def _distance_by_the_block(self, chosen: list[int], b: list[int]) -> Fraction:
        block, side = self.block(chosen), [b[j] for j in chosen]
        judge = self._noise_judge(block, part_of(self.inverse, chosen), 1)
        (x,), denominator = _solved(block, [side], judge)
        judge(x)  # If any combination has no variance, dividing by that makes it most of x.
        return Fraction(dot(x, side), denominator)

    def _distance_by_the_rest(self, chosen: list[int], b: list[int]) -> Fraction:
        """For a large factor: the sandwich's inverse is XᵀX·meat⁻¹·XᵀX, whose parts are sparse.

        At 400 levels this is over ten times as fast as forming the block.
        """
        xx, _ = self.fit.sums.normal_equations(self.fit.has_intercept)
        judge = self._noise_judge(self.meat, xx, self.denominator)
        sides = [xx[j] for j in range(len(b)) if j not in chosen] + [times(xx, b)]
        # A level with one row has a score of 0. The least variance gives the same answer, and
        # leaves the meat an inverse.
        meat = [[*row[:j], row[j] or 1, *row[j + 1 :]] for j, row in enumerate(self.meat)]
        try:
            answers, denominator = _solved(meat, sides, judge)
        except SingularMatrixError:  # The chosen block may have an inverse even so.
            return self._distance_by_the_block(chosen, b)

        # The rest are not tested, so they take the values that make the distance least.
        *rows, last = square_of([times(sides[: i + 1], x) for i, x in enumerate(answers)])
        (rest,), scale = _solved([row[:-1] for row in rows], [last[:-1]])
        multiples = [-value for value in rest] + [scale]
        judge([dot(multiples, entries) for entries in zip(*answers)])
        return Fraction(dot(multiples, last), scale * denominator * self.denominator**2)

    def _noise_judge(
        self, robust: list[list[int]], ordinary: list[list[int]], factor: int
    ) -> Callable[[list[int]], None]:
        """vanishing, for a combination of the coefficients."""
        share = Fraction(1e-10 if self.in_floats else 1e-18)

        def judge(c: list[int]) -> None:
            variance = dot(c, times(robust, c)) * factor * (self.to_ordinary or 0)
            if variance < share * dot(c, times(ordinary, c)):
                raise SingularMatrixError("a combination of the coefficients shows no variance")

        return judge


def _solved(
    A: list[list[int]], sides: list[list[int]], judge: Callable[[list[int]], None] | None = None
) -> tuple[list[list[int]], int]:
    """A⁻¹·side for each side, over one denominator, with enough bits for answers that cancel."""
    for elimination in eliminations(A):
        if judge and not elimination.is_complete:
            judge(elimination.weak_combination)
    bits = 2 * max(elimination.lengths, default=0)
    answers = [elimination.solve(side, bits) for side in sides]
    common = max(denominator for _, denominator in answers)  # They are all powers of two.
    return [[value * (common // bottom) for value in x] for x, bottom in answers], common


def _row_factors(
    residuals: list[float], X: WholeRows, observed: Observed, kind: str
) -> list[float]:
    """Each row's residual times its weight, and more if the row has high leverage.

    A fit is drawn towards such a row, whose residual then understates its error.
    """
    weights, power = observed.data.weights, LEVERAGE_POWERS.get(kind, 0)
    factors = list(map(mul, residuals, map(float, weights))) if weights else residuals
    if not power:
        return factors
    leverages = X.leverages(weights)
    if max(leverages) > FULL_LEVERAGE:
        row = f"{observed.kept.unit} {observed.kept.positions[leverages.index(max(leverages))]}"
        remedy = 'use kind="HC1", or --robust HC1'
        raise ValueError(f"{row} alone decides a coefficient, so {kind} is undefined: {remedy}")
    return [factor / (1 - h) ** power for factor, h in zip(factors, leverages)]


def _scaled_column(column: ListOrSparse, factors: Sequence[float]) -> ListOrSparse:
    if isinstance(column, Sparse):
        return column.with_values([x * factors[row] for row, x in zip(column.rows, column.values)])
    return list(map(mul, column, factors))

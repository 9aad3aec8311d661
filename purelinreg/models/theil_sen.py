"""The Theil–Sen line, whose slope is the median of the slopes between all pairs of points."""

from collections import Counter
from fractions import Fraction
from itertools import compress
from math import nan, sqrt
from statistics import NormalDist, median

from ..data.cells import Saved, Whole, checked_setting, shown
from ..data.dataset import Data
from ..matrix import SingularMatrixError
from ..solvers.solution import Solution
from ..solvers.solving import COEFFICIENT_OVERFLOW, check_enough_rows
from ..sums import Sums, whole_numbers
from .curves import read_one_x
from .design import Design
from .family import Family
from .info import ModelInfo
from .model import Model
from .pair_slopes import PairSlopes

MOST_THEIL_SEN_ROWS = 200_000  # Beyond this, the insertion sort's quadratic term takes over.


class TheilSenRegression(Model):
    """A line in one x that resists outliers in x or y, even if a quarter of the rows are bad.

    The intercept is the median of y - slope·x. slope_low and slope_high are Sen's confidence limits
    for the slope, at the given level. All four are as in scipy's theilslopes(method="joint").
    It takes up to 200,000 rows. A weight is 1 to use a row, or 0 to leave it out.

    >>> model = TheilSenRegression().fit([1, 2, 3, 4, 5], [3, 5, 7, 9, 500])
    >>> model.intercept, model.coef_
    (1.0, [2.0])
    """

    _parameters = ("level",)

    def __init__(self, level: float = 0.95) -> None:
        self.level = level

    @property
    def slope_low(self) -> float:
        """The slope's lower limit, or one for each column if y has columns; None until fitted."""
        return self._limit(0)

    @property
    def slope_high(self) -> float:
        """The slope's upper limit, or one for each column if y has columns; None until fitted."""
        return self._limit(1)

    def _limit(self, side: int) -> float:
        info = self._fitted_or_none()
        return info and info.like_y([[pair[side]] for pair in info.family.limits])[0]  # type: ignore

    def _fit(self, X: object, y: object, weights: object) -> ModelInfo:
        if not 0 < checked_setting("level", self.level, 0) < 1:
            raise ValueError(f"level is {shown(self.level)}: use a number between 0 and 1")
        data, _ = read_one_x(X, y, weights, True)
        fits, limits = zip(*self._lines(data), strict=True)
        return ModelInfo(list(fits), Design(data.x, data.y), MedianSlope(list(limits)), data.tally)

    def _fit_data(self, data: Data) -> list[Solution]:
        return [fit for fit, _ in self._lines(data)]

    def _lines(self, data: Data) -> list[tuple[Solution, list[float]]]:
        _check_theil_sen_rows(data)
        used = data.weights_or_ones()
        x, *targets = [
            whole_numbers(list(compress(c, used))) for c in (*data.columns, *data.targets)
        ]
        return [_theil_sen_line(x, y, float(self.level)) for y in targets]

    def _restored_family(self, saved: Saved) -> Family:
        return MedianSlope([list(map(float.fromhex, pair)) for pair in saved["limits"]])


class MedianSlope(Family):
    """The family of a Theil–Sen fit. It holds the slope's two limits for each y column."""

    def __init__(self, limits: list[list[float]]) -> None:
        reason = "a Theil–Sen fit, which has no standard errors: use slope_low and slope_high"
        super().__init__("theil-sen", reason)
        self.limits = limits

    def saved(self) -> Saved:
        return super().saved() | {"limits": [list(map(float.hex, pair)) for pair in self.limits]}


def _check_theil_sen_rows(data: Data) -> None:
    for row, weight in enumerate(data.weights or []):
        if weight not in (0, 1):
            raise ValueError(
                f"sample_weight row {row} is {shown(weight)}, but a Theil–Sen fit counts all rows "
                "alike: use 1, or 0 to leave a row out"
            )
    check_enough_rows(data.tally.n, 2)
    if data.tally.n > MOST_THEIL_SEN_ROWS:
        raise ValueError(
            f"X has {data.tally.n:,} rows and a Theil–Sen fit takes up to {MOST_THEIL_SEN_ROWS:,}: "
            "fit a sample of them"
        )


def _theil_sen_line(whole_x: Whole, whole_y: Whole, level: float) -> tuple[Solution, list[float]]:
    """The line, and the limits of its slope. Each figure is exact until it is rounded once."""
    (x, x_scale), (y, y_scale) = whole_x, whole_y
    slopes = PairSlopes(x, y)
    if not slopes.count:
        raise SingularMatrixError("x is the same in every row: add rows with another x")
    slope = median(map(slopes.at_rank, {(slopes.count - 1) // 2, slopes.count // 2}))
    top, bottom = slope.as_integer_ratio()
    residuals = sorted(bottom * v - top * u for u, v in zip(x, y, strict=True))
    intercept = Fraction(residuals[(len(x) - 1) // 2] + residuals[len(x) // 2], 2 * bottom)
    try:
        ranks = _ranks_of_limits(x, y, slopes.count, level)
        limits = [float(slopes.at_rank(rank) * x_scale / y_scale) for rank in ranks]
        return _as_solution(intercept, slope, whole_x, y_scale), limits or [nan, nan]
    except OverflowError:
        raise ValueError(COEFFICIENT_OVERFLOW) from None


def _as_solution(intercept: Fraction, slope: Fraction, whole_x: Whole, y_scale: int) -> Solution:
    """The line as a least squares fit to points that lie on it, between the quartiles of x.

    Equations and predictions choose their precision from the sizes of x and y in a solution's sums.
    In the sums of the real rows, one outlier could make those sizes far too large.
    """
    x, x_scale = whole_x
    distinct = sorted(set(x))
    low, high = distinct[len(distinct) // 4], distinct[-1 - len(distinct) // 4]
    x = [min(max(value, low), high) for value in x]
    (a, b), denominator = whole_numbers([intercept, slope])
    y = [a + b * value for value in x]
    sums = Sums.of_whole([(x, x_scale), (y, y_scale * denominator)], None)
    return Solution(sums.solve(check=False))


def _ranks_of_limits(x: list[int], y: list[int], pairs: int, level: float) -> list[int]:
    """The ranks of Sen's (1968) limits among the slopes, or [] if there are too many ties."""

    def term(n: int) -> int:
        return n * (n - 1) * (2 * n + 5)

    ties = [*Counter(x).values(), *Counter(y).values()]
    variance = (term(len(x)) - sum(map(term, ties))) / 18  # That of Kendall's statistic.
    if variance < 0:
        return []
    reach = -NormalDist().inv_cdf((1 - level) / 2) * sqrt(variance)
    return [max(round((pairs - reach) / 2) - 1, 0), min(round((pairs + reach) / 2), pairs - 1)]

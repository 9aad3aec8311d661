"""The covariance of the coefficients, and Wald's tests, which rest on it."""

from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from math import inf, nan
from typing import NamedTuple

from ..data.cells import shown
from ..data.inputs import is_sequence
from ..matrix import SingularMatrixError
from ..models.info import ModelInfo
from ..solvers.elimination import factorised, sparsest_first
from ..solvers.moments import float_or_infinity, quotient_or_infinity
from ..solvers.solution import Solution
from ..solvers.tables import part_of, sum_of_squares, times
from ..sums import Quotient
from .distributions import chi2_tail, f_tail
from .inference import eliminated, error_variance, inverse_quadratic_form


class FTest(NamedTuple):
    """The result of f_test. If the statistic is nan, reason says why.

    denominator_df is None after a logistic fit, where df·statistic is a chi-squared.
    """

    statistic: float
    p_value: float
    df: int
    denominator_df: int | None
    reason: str = ""


class Covariance:
    """σ²·(XᵀX)⁻¹, held as whole numbers: entry i, j is unit·block[i][j]·scales[i]·scales[j]."""

    kind = "ordinary"

    def __init__(self, info: ModelInfo, fit: Solution) -> None:
        self.info, self.fit, self.df = info, fit, info.family.test_df(fit)
        self.terms = ["(Intercept)"] * fit.first_slope + info.design.column_names()
        self.scales = fit.sums.scales[fit.first_column : -1]
        self.inverse, self.denominator = fit.inverse()

    @cached_property
    def unit(self) -> Fraction | None:
        """The factor common to all entries, or None if there are no residual degrees of freedom."""
        variance = error_variance(self.fit, self.info.family.test_df(self.fit))
        return variance and variance * Fraction(self.fit.sums.weight_scale, self.denominator)

    def block(self, chosen: list[int]) -> list[list[int]]:
        return part_of(self.inverse, chosen)

    def standard_errors(self) -> list[float]:
        if self.df is None:  # σ is known to be 1.
            return [entry.sqrt() for entry in self.fit.inverse_diagonal()]
        return self.fit.stderr

    def notes(self) -> list[str]:
        """What a reader must know about these standard errors."""
        return []

    def matrix(self) -> list[list[float]]:
        if self.unit is None:
            return [[nan] * len(self.scales) for _ in self.scales]
        top, bottom = self.unit.as_integer_ratio()
        block = self.block(list(range(len(self.scales))))
        sizes = [row[j].bit_length() for j, row in enumerate(block)]

        def entry(i: int, j: int) -> float:
            if 2 * block[i][j].bit_length() < sizes[i] + sizes[j] - 112:
                return 0.0  # A correlation under 2⁻⁵⁶ is the rounding of a fixed-point inverse.
            return quotient_or_infinity(top * block[i][j] * self.scales[i] * self.scales[j], bottom)

        return [[entry(i, j) for j in range(len(block))] for i in range(len(block))]

    def columns_named(self, terms: str | Iterable[str]) -> list[int]:
        """The positions of some coefficients. A factor's name stands for all of its levels."""
        places = {name: [j] for j, name in enumerate(self.terms)}
        for term in self.info.design.model_terms():
            places[term.name] = [self.fit.first_slope + j for j in term.columns]
        chosen = []
        for name in terms if is_sequence(terms) else [terms]:
            if not isinstance(name, str) or name not in places:
                raise ValueError(
                    f"there is no term {shown(name)}: use some of {shown(list(places))}"
                )
            chosen += places[name]
        return list(dict.fromkeys(chosen))

    def test_of_slopes(self, unexplained: Quotient) -> FTest:
        """The F test that all slopes are zero. For ordinary errors it follows from rss / tss."""
        count, residual, total = len(self.fit.coef_), unexplained.top, unexplained.bottom
        explained = max(total - residual, 0)
        f = quotient_or_infinity(explained * self.fit.df, residual * count) if residual else inf
        return self._f_test(f, count)

    def test(self, chosen: list[int]) -> FTest:
        """Wald's test that the chosen coefficients are all zero, from bᵀV⁻¹b."""
        if self.unit is None:
            return self._f_test(nan, len(chosen), "there are no spare degrees of freedom")
        try:
            distance = self.distance(chosen, self.fit.numerators[self.fit.first_column :])
        except SingularMatrixError as error:
            return self._f_test(nan, len(chosen), str(error))
        return self._wald_test(distance, len(chosen))

    def sequential_tests(self, chosen: list[int]) -> list[FTest]:
        """Test each of these coefficients as if those after it were left out of the model.

        The list is empty if there is no variance to test against.
        """
        if not self.unit:
            return []
        backwards, b = chosen[::-1], self.fit.numerators[self.fit.first_column :]
        distances = eliminated(self.block(backwards)).explained_squares([b[j] for j in backwards])
        return [self._wald_test(distance, 1) for distance in reversed(distances)]

    def _wald_test(self, distance: Fraction, count: int) -> FTest:
        if self.unit:
            distance /= (self.fit.denominator * self.fit.sums.scales[-1]) ** 2
            return self._f_test(float_or_infinity(distance / self.unit) / count, count)
        if distance:
            return self._f_test(inf, count)
        return self._f_test(nan, count, "the fit is perfect and these coefficients are zero")

    def _f_test(self, f: float, count: int, reason: str = "") -> FTest:
        p = chi2_tail(f * count, count) if self.df is None else f_tail(f, count, self.df or 1)
        return FTest(f, p, count, self.df, reason)

    def distance(self, chosen: list[int], b: list[int]) -> Fraction:
        """bᵀ·block⁻¹·b for the chosen part of b: its squared Mahalanobis distance from zero."""
        rest = sorted(set(range(len(b))) - set(chosen))
        if len(chosen) <= len(rest):
            return inverse_quadratic_form(self.block(chosen), [b[j] for j in chosen])
        # For a large factor it is quicker to regress its part of X·b on the other columns. The
        # distance is the residual sum of squares.
        xx, _ = self.fit.sums.normal_equations(self.fit.has_intercept)
        b = [0 if j in rest else value for j, value in enumerate(b)]
        bits = max(row[j].bit_length() for j, row in enumerate(xx))
        fitted, scale = factorised(xx, sparsest_first(xx, rest)).solve(times(xx, b), bits)
        residual = [own * scale - part for own, part in zip(b, fitted, strict=True)]
        return Fraction(sum_of_squares(residual, xx), scale**2 * self.denominator)

"""The covariance of the coefficients, worked in the fit's own digits and rounded last."""

from __future__ import annotations

from fractions import Fraction
from math import nan
from typing import Any

from ..arithmetic.precision import converted
from ..base.fit import Fit
from ..matrix import SingularMatrixError, dot
from ..summing.symmetric import eliminated, part_of, sparsest_first
from ..summing.triangle import square_of
from .requirements import inference_of
from .scalars import float_or_infinity, fraction, root_of


class Covariance:
    """scale·(XᵀX)⁻¹, for the coefficients as the user sees them, intercept first.

    scale is σ², or None if there are no spare degrees of freedom to estimate it from.
    """

    def __init__(self, fit: Fit, scale: Fraction | None) -> None:
        self.fit, self.inference, self.scale = fit, inference_of(fit), scale
        self.size = len(self.inference.origin)

    def standard_errors(self) -> list[float]:
        if self.scale is None:
            return [nan] * self.size
        with self.inference.working_digits() as number:
            scale = converted(self.scale, number)
            return [root_of(scale * self._block([j], number)[0][0]) for j in range(self.size)]

    def matrix(self) -> list[list[float]]:
        if self.scale is None:
            return [[nan] * self.size for _ in range(self.size)]
        with self.inference.working_digits() as number:
            scale = converted(self.scale, number)
            block = self._block(list(range(self.size)), number)
            # What is below this share of its two variances is all that guard digits leave of zero.
            floors = [row[j] / number(10**20) for j, row in enumerate(block)]
            return [
                [float(scale * a) if a * a > u * v else 0.0 for a, v in zip(row, floors)]
                for row, u in zip(block, floors)
            ]

    def can_test(self, count: int) -> bool:
        """Whether so many coefficients can be tested at once."""
        return True

    def wald(self, chosen: list[int]) -> float:
        """bᵀV⁻¹b for some coefficients: their distance from zero. nan if V is singular."""
        if self.scale is None:
            return nan
        with self.inference.working_digits() as number:
            try:
                square = fraction(self._unscaled_wald(chosen, number))
            except SingularMatrixError:
                return nan
        if not self.scale:
            return float("inf") if square else nan
        return float_or_infinity(square / self.scale)

    def _unscaled_wald(self, chosen: list[int], number: Any) -> Any:
        b = self._coefficients(number)
        rest = sorted(set(range(self.size)) - set(chosen))
        if len(chosen) <= len(rest) or (self.fit.has_intercept and 0 in chosen):
            return self._wald_of_block(chosen, number)
        # For a large factor it is quicker to find what the rest cannot explain of its part of X·b.
        xx = self.normal_matrix(number)
        for j in rest:
            b[j] = number(0)
        side = [dot(row, b) for row in xx]
        return dot(b, side) - sum(self.sequential_squares(xx, side, sparsest_first(xx, rest)))

    def _wald_of_block(self, chosen: list[int], number: Any) -> Any:
        b, order = self._coefficients(number), list(range(len(chosen)))
        block = self._block(chosen, number)
        return sum(self.sequential_squares(block, [b[j] for j in chosen], order))

    def sequential_squares(self, xx: Any, side: list[Any], order: list[int]) -> list[Any]:
        """What each column adds to the explained sum of squares, as they enter in this order."""
        spare = self.inference.spare_digits or 10
        triangle = eliminated(part_of(xx, order), [[side[j] for j in order]], spare + 2)
        return [row[-1] * row[-1] / row[k] for k, row in enumerate(triangle)]

    def normal_matrix(self, number: Any) -> list[list[Any]]:
        return [[converted(a, number) for a in row] for row in self.inference.normal_matrix()]

    def _coefficients(self, number: Any) -> list[Any]:
        equation = self.fit.unrounded
        slopes = [converted(slope, number) for slope in equation.slopes]
        if not self.fit.has_intercept:
            return slopes
        height = converted(equation.constant, number) + converted(equation.y_origin, number)
        return [height - dot(slopes, [converted(x, number) for x in equation.origin]), *slopes]

    def _block(self, chosen: list[int], number: Any) -> list[list[Any]]:
        """Some rows and columns, without the scale."""
        inverse = self.inference.inverse_matrix()
        block = [[converted(inverse[i][j], number) for j in chosen] for i in chosen]
        if self.fit.has_intercept and 0 in chosen:
            place, row = chosen.index(0), self._row(0, number)
            for k, j in enumerate(chosen):
                block[place][k] = block[k][place] = row[j]
            block[place][place] = dot(row, self._zero(number))
        return block

    def _row(self, j: int, number: Any) -> list[Any]:
        """How coefficient j depends on Xᵀy: its row of the inverse, at zero for an intercept."""
        inverse = self.inference.inverse_matrix()
        if j > 0 or not self.fit.has_intercept:
            return [converted(value, number) for value in inverse[j]]
        zero = [(k, x) for k, x in enumerate(self._zero(number)) if x]
        return [sum(converted(row[k], number) * x for k, x in zero) for row in inverse]

    def _zero(self, number: Any) -> list[Any]:
        """The row in which every x is zero, measured from the origin of XᵀX."""
        return [number(1)] + [-converted(x, number) for x in self.inference.origin[1:]]


class Sandwich(Covariance):
    """scale·(XᵀX)⁻¹·meat·(XᵀX)⁻¹, which assumes less about the errors."""

    def __init__(self, fit: Fit, scale: Fraction, meat: list[list[Any]], rank: int) -> None:
        """rank is the most that the meat can have."""
        super().__init__(fit, scale)
        self.rank = rank
        with self.inference.working_digits() as number:
            # Only the entries that are not zero, which with a large factor are few.
            self.meat = [
                [(k, converted(a, number)) for k, a in enumerate(row) if a] for row in meat
            ]

    def can_test(self, count: int) -> bool:
        return count <= self.rank

    def _unscaled_wald(self, chosen: list[int], number: Any) -> Any:
        return self._wald_of_block(chosen, number)

    def _block(self, chosen: list[int], number: Any) -> list[list[Any]]:
        rows = [self._row(j, number) for j in chosen]
        filled = [[sum([row[k] * a for k, a in entries]) for entries in self.meat] for row in rows]
        lower = [[dot(u, v) for v in rows[: i + 1]] for i, u in enumerate(filled)]
        return square_of(lower, len(chosen))

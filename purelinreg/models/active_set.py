"""The search for the lasso's signs. Coefficients leave zero one at a time, the neediest first.

Every step lowers the objective, which is why the search ends. The inverse of the active columns'
XᵀX is updated at each step, not found afresh, so the whole search costs about p³.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..digits.solution import size_of_terms
from ..matrix import dot
from ..summing.sums import Sums, Target

if TYPE_CHECKING:
    from ..matrix import Matrix, Number, Vector

Signs = dict[int, int]  # The coefficients that are not zero, with their signs.


def search_for_signs(sums: Sums, y: Target, penalties: Vector) -> Signs:
    active = ActiveSet(sums)
    if sums.has_intercept:  # It has no penalty, so it is always active.
        active.admit(0, y.xy[0], penalties[0])
    for _ in range(100 * len(sums.xx)):
        violation = worst_violation(sums, y, penalties, active.b, active.signs)
        if violation is None:
            return active.signs
        j, correlation = violation
        active.admit(j, correlation, penalties[j])
    raise ArithmeticError("rounding keeps the search from ending")


def worst_violation(
    sums: Sums, y: Target, penalties: Vector, b: Vector, signs: Signs
) -> tuple[int, Number] | None:
    """The zero coefficient whose correlation most exceeds its penalty, and that correlation."""
    found, most = None, 4 * sums.digits.precision * size_of_terms(sums, y, b)
    for j, row in enumerate(sums.xx):
        if j not in signs:
            correlation = y.xy[j] - dot(row, b)
            excess = (abs(correlation) - penalties[j]) / sums.lengths[j]
            if excess > most:
                found, most = (j, correlation), excess
    return found


class ActiveSet:
    """The coefficients b, the signs of those not zero, and the inverse in the order of signs."""

    def __init__(self, sums: Sums) -> None:
        self.xx, self.first_slope = sums.xx, sums.first_slope
        self.b: Vector = [sums.digits.number(0)] * len(sums.xx)
        self.signs: Signs = {}
        self.inverse: Matrix = []

    def admit(self, j: int, correlation: Number, penalty: Number) -> None:
        """Grow b[j] until its correlation falls to the penalty, dropping any that reach zero.

        The others give way so that their correlations stay put. No dependent columns stay active.
        """
        sign, excess = (1 if correlation > 0 else -1), abs(correlation) - penalty
        while True:
            overlaps = [self.xx[j][i] for i in self.signs]
            rates = [dot(row, overlaps) for row in self.inverse]  # How fast each gives way.
            curvature = self.xx[j][j] - dot(overlaps, rates)
            stops = [
                (sign * self.b[i] / rate, i)
                for i, rate in zip(self.signs, rates)
                if i >= self.first_slope and sign * rate * self.signs[i] > 0
            ]
            if not (stops and min(stops)[0] * curvature < excess):
                self._move(j, sign * excess / curvature, rates)
                self._add(j, sign, rates, curvature)
                return
            step, leaving = min(stops)
            self._move(j, sign * step, rates)
            self._drop(leaving)
            excess -= step * curvature

    def _move(self, j: int, step: Number, rates: Vector) -> None:
        self.b[j] += step
        for i, rate in zip(self.signs, rates):
            self.b[i] -= step * rate

    def _add(self, j: int, sign: int, rates: Vector, curvature: Number) -> None:
        """The inverse of a matrix with one more row and column, by the bordering formula."""
        edge = [-rate / curvature for rate in rates]
        self.inverse = [
            [value - share * rate for value, rate in zip(row, rates)] + [share]
            for row, share in zip(self.inverse, edge)
        ]
        self.inverse.append(edge + [1 / curvature])
        self.signs[j] = sign

    def _drop(self, j: int) -> None:
        """The same formula, backwards."""
        place = list(self.signs).index(j)
        edge = self.inverse.pop(place)
        corner = edge.pop(place)
        for row in self.inverse:
            share = row.pop(place) / corner
            row[:] = [value - share * other for value, other in zip(row, edge)]
        self.b[j] *= 0
        del self.signs[j]

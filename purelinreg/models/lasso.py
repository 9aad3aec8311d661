"""The lasso: a penalty that sets coefficients to exactly zero.

Xᵀ(y - X·b) holds each column's correlation with the residuals. At the optimum, that of a non-zero
coefficient equals the penalty, with the coefficient's sign, and that of a zero one is no larger. So
once the signs are known, the answer is one more set of normal equations. The work is to find them.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from decimal import Context, Decimal, DivisionByZero, InvalidOperation, localcontext
from fractions import Fraction
from math import isqrt
from operator import truediv
from typing import cast

from ..data.cells import inner_product
from ..data.dataset import Data
from ..matrix import SingularMatrixError
from ..solvers.solution import Solution
from ..solvers.solving import solve_each
from ..sums import Fit, Sums, whole_numbers
from .ridge import Penalised, fit_with_penalty

type Signs = dict[int, int]  # The sign of each non-zero coefficient, by its column's index.
FLOAT_NOISE = 1e-14  # The rounding error of a correlation in floats, relative to its terms.


class Lasso(Penalised):
    """Minimises half the mean squared residual + alpha·Σ|coef|, as scikit-learn's does.

    >>> Lasso(alpha=1).fit([[-1, -1], [-1, 1], [1, -1], [1, 1]], [-3.5, -2.5, 2.5, 3.5]).coef_
    [2.0, 0.0]
    """

    def _penalised_fits(self, data: Data, alpha: Fraction, units: list[Fraction]) -> list[Solution]:
        # If the fit in floats is rejected, its signs are the first guess for the exact fit.
        found: list[Signs] = [{} for _ in data.targets]

        def solve(all_sums: list[Sums], from_floats: bool) -> list[Solution]:
            return [
                LassoProblem(sums, data.has_intercept, alpha, units, from_floats).optimum(signs)
                for sums, signs in zip(all_sums, found)
            ]

        return fit_with_penalty(data, solve)


class LassoProblem:
    """The lasso for one y column: its Sums, and each column's penalty scaled to match them."""

    def __init__(
        self,
        sums: Sums,
        has_intercept: bool,
        alpha: Fraction,
        units: list[Fraction],
        from_floats: bool,
    ) -> None:
        self.sums, self.has_intercept, self.from_floats = sums, has_intercept, from_floats
        common = alpha * sums.table[0][0] * sums.scales[-1]
        self.penalties = {j: common * unit * sums.scales[j] for j, unit in enumerate(units, 1)}
        self.lengths = [isqrt(row[j]) + 1 for j, row in enumerate(sums.table)]
        self.bits = 2 * max(self.lengths).bit_length() + 40  # The precision from exact sums.

    def optimum(self, signs: Signs) -> Solution:
        """The lasso's solution. signs is a first guess, and is overwritten with the right signs."""
        fit = self._fit_if_optimal(signs) if signs else None
        guesses = self._guesses()
        while fit is None:
            signs.clear()
            signs.update(next(guesses))
            fit = self._fit_if_optimal(signs)
        return fit

    def _guesses(self) -> Iterator[Signs]:
        """Yield guesses at the signs, each searched with more digits in case rounding misled."""
        with suppress(ArithmeticError):
            yield self._search(truediv, FLOAT_NOISE)
        if self.from_floats:
            raise ArithmeticError("the search needs exact sums")
        for digits in [40, self.bits, 4 * self.bits]:
            signs = None
            with (
                localcontext(Context(digits, traps=[DivisionByZero, InvalidOperation])),
                suppress(ArithmeticError),
            ):
                signs = self._search(_decimal_quotient, cast(float, Decimal(10) ** (5 - digits)))
            if signs is not None:
                yield signs
        raise ValueError("the lasso did not converge: rescale the columns, or raise alpha")

    def _search(self, quotient: Callable[[int, int], float], noise: float) -> Signs:
        """Search for the signs with the columns centred and scaled to a norm near 1."""
        table, weight = self.sums.table, self.sums.table[0][0]
        totals = table[0] if self.has_intercept else [0] * len(table)
        centred = [
            [weight * uv - u * v for uv, v in zip(row, totals)] for row, u in zip(table, totals)
        ]
        lengths = [isqrt(max(row[j], 0)) + 1 for j, row in enumerate(centred)]
        *xx, xy = [
            [quotient(uv, u * v) for uv, v in zip(row[1:-1], lengths[1:])]
            for row, u in zip(centred[1:], lengths[1:])
        ]
        # No correlation is above 1, so capping the penalties at 2 changes no sign.
        shares = [weight * p / (lengths[j] * lengths[-1]) for j, p in self.penalties.items()]
        penalties = [quotient(*min(share, Fraction(2)).as_integer_ratio()) for share in shares]
        return {1 + j: sign for j, sign in search_for_signs(xx, xy, penalties, noise).items()}

    def _fit_if_optimal(self, signs: Signs) -> Solution | None:
        """The fit with these signs, less any that come out wrong, or None if it is not optimal."""
        while True:
            try:
                fit = self._fit_with(signs)
            except SingularMatrixError:
                return None
            b, table = fit.numerators, self.sums.table
            terms = inner_product(map(abs, b), self.lengths) + fit.denominator * self.lengths[-1]
            noise = terms * (
                Fraction(FLOAT_NOISE) if self.from_floats else Fraction(1, 2**self.bits)
            )
            wrong = [j for j in signs if signs[j] * b[j] * self.lengths[j] <= noise]
            if not wrong:
                break
            for j in wrong:
                del signs[j]
        for j, penalty in self.penalties.items():
            doubt, limit = noise * self.lengths[j], penalty * fit.denominator
            if self.from_floats and doubt > limit * Fraction(2e-8):
                raise ArithmeticError("floats cannot tell the correlations from the penalty")
            if (
                j not in signs
                and abs(table[j][-1] * fit.denominator - inner_product(table[j], b)) > limit + doubt
            ):
                return None
        return fit

    def _fit_with(self, signs: Signs) -> Solution:
        """Solve XᵀX·b = Xᵀy - sign·penalty for the coefficients in signs. The rest are zero."""
        sums, size = self.sums, len(self.sums.table) - 1
        kept = [0, *sorted(signs), size]
        pulls, scale = whole_numbers([signs[j] * self.penalties[j] for j in kept[1:-1]])
        table = [[sums.table[i][j] * scale for j in kept] for i in kept]
        for place, pull in enumerate(pulls, 1):
            table[place][-1] = table[-1][place] = table[place][-1] - pull
        numerators = [0] * size
        if len(kept) == 2 and not self.has_intercept:  # Every coefficient is zero.
            return Solution(Fit(sums, False, numerators, 1))

        part = Sums(table, [sums.scales[j] for j in kept], sums.weight_scale * scale, len(kept))
        (solved,) = solve_each([part], self.has_intercept, needs_inverse=self.from_floats)
        for j, numerator in zip(kept, solved.numerators):
            numerators[j] = numerator
        fit = Fit(sums, self.has_intercept, numerators, solved.denominator)
        if not self.from_floats:
            return Solution(fit)
        # The error bound needs the inverse. A zero coefficient has no error, so its part is zero.
        (rows, denominator), first = solved.inverse(), solved.first_column
        inverse = [[0] * (size - first) for _ in range(size - first)]
        for i, row in zip(kept[first:], rows):
            for j, value in zip(kept[first:], row):
                inverse[i - first][j - first] = value * scale
        return Solution(fit, (inverse, denominator))


def _decimal_quotient(top: int, bottom: int) -> float:
    """top / bottom as a Decimal. It is typed as a float, since the search works with either."""
    return cast(float, Decimal(top) / Decimal(bottom))


def search_for_signs(
    xx: list[list[float]], xy: list[float], penalties: list[float], noise: float
) -> Signs:
    """An active-set search: each step admits the column that most exceeds its penalty."""
    active = ActiveSet(xx)
    for _ in range(100 * len(xx)):
        zeros = [j for j in range(len(xx)) if j not in active.signs]
        correlations = {j: xy[j] - inner_product(xx[j], active.b) for j in zeros}
        excess, j = max([(abs(correlations[j]) - penalties[j], j) for j in zeros], default=(0, 0))
        if excess <= noise * (1 + sum(map(abs, active.b))):
            return active.signs
        active.admit(j, correlations[j], penalties[j])
    raise ArithmeticError("rounding keeps the search from ending")


class ActiveSet:
    """The coefficients b, the signs of the active (non-zero) ones, and their inverse of XᵀX.

    The inverse is in the order of signs. Each step updates it, so the whole search costs about p³.
    """

    def __init__(self, xx: list[list[float]]) -> None:
        self.xx = xx
        self.b = [xx[0][0] * 0] * len(xx)
        self.signs: Signs = {}
        self.inverse: list[list[float]] = []

    def admit(self, j: int, correlation: float, penalty: float) -> None:
        """Grow b[j] until its correlation falls to the penalty, dropping any that reach zero.

        The other active coefficients move so that their correlations stay fixed: each falls at
        its own rate as b[j] rises. The active columns remain linearly independent.
        """
        sign, excess = (1 if correlation > 0 else -1), abs(correlation) - penalty
        while True:
            overlaps = [self.xx[j][i] for i in self.signs]
            rates = [inner_product(row, overlaps) for row in self.inverse]
            curvature = self.xx[j][j] - inner_product(overlaps, rates)
            stops = [
                (sign * self.b[i] / rate, i)
                for i, rate in zip(self.signs, rates)
                if sign * rate * self.signs[i] > 0
            ]
            if not (stops and min(stops)[0] * curvature < excess):
                self._move(j, sign * excess / curvature, rates)
                self._add(j, sign, rates, curvature)
                return
            step, leaving = min(stops)
            self._move(j, sign * step, rates)
            self._drop(leaving)
            excess -= step * curvature

    def _move(self, j: int, step: float, rates: list[float]) -> None:
        self.b[j] += step
        for i, rate in zip(self.signs, rates):
            self.b[i] -= step * rate

    def _add(self, j: int, sign: int, rates: list[float], curvature: float) -> None:
        """Make column j active, and extend the inverse by the formula for a bordered matrix."""
        edge = [-rate / curvature for rate in rates]
        for row, share in zip(self.inverse, edge):
            row[:] = [value - share * rate for value, rate in zip(row, rates)] + [share]
        self.inverse.append(edge + [1 / curvature])
        self.signs[j] = sign

    def _drop(self, j: int) -> None:
        """Set b[j] to zero, and remove its row and column from the inverse by reversing _add."""
        place = list(self.signs).index(j)
        edge = self.inverse.pop(place)
        corner = edge.pop(place)
        for row in self.inverse:
            share = row.pop(place) / corner
            row[:] = [value - share * other for value, other in zip(row, edge)]
        self.b[j] *= 0
        del self.signs[j]

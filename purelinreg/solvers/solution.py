"""A solution: the Fit of sums.py, with what the rest of the package needs to know about it."""

from ..data.cells import Grid, Inverse, inner_product
from ..matrix import identity, solve_exactly
from ..sums import Fit, Quotient
from .accelerators import suits_fixed_point
lazy from .elimination import factorised

MOST_CANCELLATION = 1000  # Floats predict well while terms b·x are under this many times y.


class Solution(Fit):
    """The coefficients for one y column, and the sums that they came from.

    first_column is the first column of the table that has a coefficient: 0 for the ones, or 1 if
    there is no intercept. first_slope is where the slopes start in a list of the coefficients.

    has_totals says whether the table's first row is known: the total weight, and the sum of each
    column. Models saved in formats 1 and 2 may lack that row, and it then holds zeros.

    A solver that has found the inverse of XᵀX passes it in. A saved model passes in cancels, the
    answer of terms_cancel.
    """

    has_totals = True
    _inverse: Inverse | None = None
    _cancels: bool | None = None
    _rss: Quotient | None = None

    def __init__(
        self,
        fit: Fit,
        inverse: Inverse | None = None,
        has_totals: bool = True,
        cancels: bool | None = None,
    ) -> None:
        vars(self).update(vars(fit))  # Fit's constructor would work out the coefficients again.
        self.first_column, self.first_slope = (0, 1) if fit.has_intercept else (1, 0)
        self.has_totals, self._inverse, self._cancels = has_totals, inverse, cancels

    def coefficients(self) -> list[float]:
        """The intercept, if there is one, and then the slopes."""
        return [self.intercept, *self.coef_][self.first_column :]

    def inverse(self) -> Inverse:
        """(XᵀX)⁻¹, which is worked out only once."""
        if self._inverse is None:
            xx, _ = self.sums.normal_equations(self.has_intercept)
            self._inverse = inverted(xx)
        return self._inverse

    def rss(self) -> Quotient:
        """The residual sum of squares, cached. It holds for rounded or penalised fits too."""
        if self._rss is None:
            # Fit.rss takes Σ residual·x to be 0 for each column, as it is for the exact solution.
            multiples = [*self.numerators, -self.denominator]
            excesses = [inner_product(row, multiples) for row in self.sums.table[:-1]]
            correction = inner_product(self.numerators, excesses) // self.denominator
            rss = super().rss()
            self._rss = Quotient(max(rss.top + correction, 0), rss.bottom)
        return self._rss

    @property
    def r2(self) -> float:
        """R², kept at 0 or above: rounded sums can make it just negative, and r is its root."""
        return max(super().r2, 0.0)

    def square_of_terms(self) -> int:
        """Σ (coefficient·x)² over all rows and columns, in the table's units times denominator²."""
        return sum([b * b * self.sums.table[j][j] for j, b in enumerate(self.numerators)])

    def terms_cancel(self) -> bool:
        """Whether the terms of a prediction are so much larger than y that floats would lose it."""
        if self._cancels is None:
            # If a slope underflowed, its column may be as large as the slope is small.
            slopes = zip(self.numerators[1:], self.coef_, strict=True)
            underflows = any(top and abs(b) < 1e-300 for top, b in slopes)
            limit = MOST_CANCELLATION**2 * self.sums.table[-1][-1] * self.denominator**2
            self._cancels = underflows or 4 * self.square_of_terms() >= limit
        return self._cancels


def inverted(A: Grid, good_bits: int = 60) -> Inverse:
    """The inverse of a table of sums."""
    if suits_fixed_point(len(A), needs_inverse=True):
        return factorised(A, good_bits=good_bits).inverse()
    return solve_exactly(A, identity(len(A)))

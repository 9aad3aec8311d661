"""What a least squares fit keeps for standard errors and tests."""

from __future__ import annotations

from ..arithmetic.precision import converted, working_digits
from ..summing.solve import solve_and_invert
from ..summing.sums import Digits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..matrix import Matrix, Number, Vector

GUARD_DIGITS = 30  # What statistics are worked to, beyond the digits that the fit could lose.


class Inference:
    """xx is XᵀX about origin. They follow the unknowns, intercept first.

    They are floats if spare_digits is None; else it is how many digits inverting xx may cost.
    rss is the residual sum of squares, and explained the rest of y's. n and log_weights are as in
    a Tally. A saved model brings only one of xx and inverse, and the other is found when needed.
    """

    def __init__(
        self,
        xx: Matrix | None,
        inverse: Matrix | None,
        origin: Vector,
        spare_digits: int | None,
        rss: Number,
        explained: Number,
        n: int,
        log_weights: int,
    ) -> None:
        self.known_xx, self.known_inverse = xx, inverse
        self.origin, self.spare_digits = origin, spare_digits
        self.rss, self.explained, self.n, self.log_weights = rss, explained, n, log_weights
        self.df = n - len(origin)  # The residual degrees of freedom.

    def working_digits(self) -> working_digits:
        return working_digits((self.spare_digits or 15) + GUARD_DIGITS)

    def normal_matrix(self) -> Matrix:
        self.known_xx = self.known_xx or self._inverted(self.inverse_matrix())
        return self.known_xx

    def inverse_matrix(self) -> Matrix:
        self.known_inverse = self.known_inverse or self._inverted(self.normal_matrix())
        return self.known_inverse

    def _inverted(self, A: Matrix) -> Matrix:
        with self.working_digits() as precise:
            number = precise if self.spare_digits else float
            A = [[converted(value, number) for value in row] for row in A]
            _, inverse = solve_and_invert(A, [], Digits(number, 0, self.spare_digits or 15))
        return inverse

"""Detects columns that are linearly dependent, either exactly or to within their rounding errors.

Exact arithmetic would call Celsius and Fahrenheit independent, and fit their rounding errors. So
columns count as dependent if some linear combination of them has a norm no larger than its rounding
error. If that error is only guessed from the digits, R's lm must also be unable to tell them apart.

A combination is a list of multipliers: one for the column of ones, then one for each column of X.
"""

from math import sqrt

from ..data.cells import inner_product
from ..data.dataset import Dataset
from ..matrix import SingularMatrixError
from ..sums import Sums, root
from .solution import Solution
from .tables import is_null_vector, sum_of_squares

R_TOLERANCE = 1e-7  # R drops a column whose residual on earlier ones is this share of its norm.
COARSEST_ROUNDING = 2e-5  # An upper bound on Rounding.known_error.


def suspicious_inflation(data: Dataset) -> int:
    """The variance inflation below which columns are surely independent, whatever their rounding.

    Here a column's inflation is its uncentred sum of squares over its RSS on the other columns.
    """
    if data.x.has_float32:
        return int(1 / (COARSEST_ROUNDING * (len(data.x.labels) + 1)) ** 2)
    return int(0.1 / R_TOLERANCE**2)


def is_plainly_independent(fit: Solution, data: Dataset) -> bool:
    """Whether a bound that needs no inverse puts every variance inflation below suspicion.

    fit.denominator must be the determinant of XᵀX. By Hadamard's inequality, no inflation exceeds
    the product of the columns' sums of squares, divided by that determinant.
    """
    table = fit.sums.table
    weight, product, most_offset = table[0][0], 1, 1
    for j in range(1, len(table) - 1):
        square = table[j][j]
        if fit.has_intercept:  # An offset from zero inflates only its own column.
            centred = square - table[0][j] ** 2 // weight
            square, most_offset = centred, max(most_offset, square // centred)
        product *= square
    if fit.has_intercept:
        product *= weight * most_offset
    return product < suspicious_inflation(data) * fit.denominator


def refuse_collinear(fit: Solution, data: Dataset) -> None:
    """Raise SingularMatrixError if the columns are dependent to within their rounding errors.

    Row j of (XᵀX)⁻¹ is the combination to test: it gives column j's residual on the others, scaled.
    """
    (inverse, denominator), table, first = fit.inverse(), fit.sums.table, fit.first_column
    limit = suspicious_inflation(data) * denominator
    suspects = [j for j, row in enumerate(inverse) if row[j] * table[first + j][first + j] > limit]
    if suspects:
        test = DependenceTest(fit.sums, data)
        for j in sorted(suspects, key=lambda j: -inverse[j][j] * table[first + j][first + j]):
            test.refuse_if_rounding([0] * first + inverse[j], inverse[j][j] * denominator)


class DependenceTest:
    """Compares a combination of the columns with the rounding errors in those columns.

    known and guessed hold each column's known_error and guessed_error, relative to its norm.
    """

    def __init__(self, sums: Sums, data: Dataset) -> None:
        self.table, self.data = sums.table, data
        self.known, self.guessed = [0.0], [0.0]  # The column of ones has no rounding error.
        for j, rounding in enumerate(data.roundings(), 1):
            square, weight = self.table[j][j] or 1, self.table[0][0]
            spread = root(self._centred_square(j), square)
            self.known.append(rounding.known_error(data.x.has_float32, spread))
            size = 1.0 if rounding.exact else root(square, weight * sums.scales[j] ** 2)
            self.guessed.append(rounding.guessed_error(spread, size or 1.0))

    def refuse_if_dependent(self, multiples: list[int]) -> None:
        """Raise if these multiples, one for each coefficient, give zero or only rounding error."""
        combination = [0] * self.data.first_column + multiples
        square = sum_of_squares(combination, self.table)
        if is_null_vector(combination, self.table):
            raise self.error(combination, square)
        self.refuse_if_rounding(combination, square)

    def refuse_if_rounding(self, combination: list[int], square: int) -> None:
        """Raise if the combination, whose sum of squares is square, is only rounding error."""
        parts = self._parts(combination, square)
        errors = self._parts_with_own_errors(parts)
        if inner_product(errors, self.known) > 1:
            raise self.error(combination, square, ", but for the rounding of floats")
        if inner_product(errors, self.guessed) > 1:
            last = 1 + self._columns_involved(combination, square)[-1]
            if parts[last] * R_TOLERANCE > 1:
                assumption = ", assuming that the last digits were rounded"
                remedy = "; if they are exact, pass Decimals, or use poly() for powers"
                raise self.error(combination, square, assumption, remedy)

    def _parts(self, combination: list[int], square: int) -> list[float]:
        """For each column, the norm of its term divided by the norm of the whole combination."""
        squares = [c * c * self.table[j][j] for j, c in enumerate(combination)]
        return [sqrt(min(part, square * 10**36) / square) for part in squares]

    def _parts_with_own_errors(self, parts: list[float]) -> list[float]:
        """The parts, with x's zeroed if x² or x·z takes part too, as x's errors then cancel."""
        own = parts[:]
        for alone, products in self.data.shared:
            in_products = sum([parts[1 + j] for j in products])
            for j in alone:
                if in_products > parts[1 + j] / 100:  # Products under 1% of x's part are noise.
                    own[1 + j] = 0.0
        return own

    def _centred_square(self, j: int) -> int:
        return self.table[j][j] - self.table[0][j] ** 2 // self.table[0][0]

    def _columns_involved(self, combination: list[int], square: int) -> list[int]:
        """The positions in X of the columns whose terms are far larger than the combination."""
        places = range(1, len(combination))
        sizes = [
            self._centred_square(j) if self.data.has_intercept else self.table[j][j] for j in places
        ]
        parts = [c * c * size for c, size in zip(combination[1:], sizes)]
        involved = [j for j, part in enumerate(parts) if part > 100 * square]
        if len(involved) < 2:  # Centring hides a constant column, so compare uncentred sizes.
            parts = [combination[j] ** 2 * (self.table[j][j] or 1) for j in places]
            involved = [parts.index(max(parts))]
        return involved

    def error(
        self, combination: list[int], square: int, how: str = "", remedy: str = ""
    ) -> SingularMatrixError:
        involved = self._columns_involved(combination, square)
        largest = max(c * c * self.table[j][j] for j, c in enumerate(combination))
        constant = combination[0] ** 2 * self.table[0][0]
        has_constant = constant > 100 * square + (largest >> 60)
        names = [repr(self.data.x.labels[j]) for j in involved]
        if len(names) == 1:
            state = "constant, like the intercept" if has_constant else "all zeros"
            text = f"X column {names[0]} is {state}{how}: drop it, or add rows in which it varies"
        else:
            if len(names) > 12:
                names[11:] = [f"{len(names) - 11} more"]
            state = "combine to a constant, like the intercept"
            state = state if has_constant else "depend on one another"
            listed = f"{', '.join(names[:-1])} and {names[-1]}"
            text = f"X columns {listed} {state}{how}: drop one of them"
        error = SingularMatrixError(text + remedy)
        error.columns = involved
        return error

"""Columns that repeat what the others say, exactly or but for their rounding.

Exact arithmetic would call Celsius and Fahrenheit independent, and fit their rounding errors. So
columns are dependent if some combination of them is no longer than its own rounding. Where that
rounding is only guessed from the digits, R's lm must also be unable to tell the columns apart.

A combination is a multiple of each column of the table, from the ones to the last of X.
"""

from math import sqrt

from ..data.cells import inner_product
from ..data.dataset import Dataset
from ..matrix import SingularMatrixError
from ..sums import Sums, root
from .solution import Solution
from .tables import is_null_vector, sum_of_squares

R_TOLERANCE = 1e-7  # lm drops a column if earlier ones leave less than this share of its length.
COARSEST_ROUNDING = 2e-5  # As a share of a column's length. No known rounding comes to more.


def suspicious_inflation(data: Dataset) -> int:
    """A column's inflation is its sum of squares, over that of the part which no others explain.

    Below this figure no rounding could be to blame, so no value need be looked at.
    """
    if data.x.has_float32:
        return int(1 / (COARSEST_ROUNDING * (len(data.x.labels) + 1)) ** 2)
    return int(0.1 / R_TOLERANCE**2)


def is_plainly_independent(fit: Solution, data: Dataset) -> bool:
    """A test that needs no inverse, for a fit whose denominator is the determinant of XᵀX.

    The determinant is the product of what is left of each column by those before it. So no column
    can be more inflated than the product of the columns' own squares is by the determinant.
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
    """Row j of the inverse is a multiple of column j less its regression on all the others."""
    (inverse, denominator), table, first = fit.inverse(), fit.sums.table, fit.first_column
    limit = suspicious_inflation(data) * denominator
    suspects = [j for j, row in enumerate(inverse) if row[j] * table[first + j][first + j] > limit]
    if suspects:
        test = DependenceTest(fit.sums, data)
        for j in sorted(suspects, key=lambda j: -inverse[j][j] * table[first + j][first + j]):
            test.refuse_if_rounding([0] * first + inverse[j], inverse[j][j] * denominator)


class DependenceTest:
    """Compares a combination of the columns with the rounding errors in those columns.

    known and guessed hold each column's rounding error, as a share of the column's length.
    """

    def __init__(self, sums: Sums, data: Dataset) -> None:
        self.table, self.data = sums.table, data
        self.known, self.guessed = [0.0], [0.0]  # The ones have none.
        for j, rounding in enumerate(data.roundings(), 1):
            square, weight = self.table[j][j] or 1, self.table[0][0]
            spread = root(self._centred_square(j), square)
            self.known.append(rounding.known_error(data.x.has_float32, spread))
            size = 1.0 if rounding.exact else root(square, weight * sums.scales[j] ** 2)
            self.guessed.append(rounding.guessed_error(spread, size or 1.0))

    def refuse_if_dependent(self, multiples: list[int]) -> None:
        """multiples has one entry for each coefficient."""
        combination = [0] * self.data.first_column + multiples
        square = sum_of_squares(combination, self.table)
        if is_null_vector(combination, self.table):
            raise self.error(combination, square)
        self.refuse_if_rounding(combination, square)

    def refuse_if_rounding(self, combination: list[int], square: int) -> None:
        """square is the combination's sum of squares."""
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
        """How many times as long as the whole combination each column's part in it is."""
        squares = [c * c * self.table[j][j] for j, c in enumerate(combination)]
        return [sqrt(min(part, square * 10**36) / square) for part in squares]

    def _parts_with_own_errors(self, parts: list[float]) -> list[float]:
        """x, x² and x·z are made from the same x. Where they cancel, so do its errors."""
        parts, own = parts[:], parts[:]
        for alone, products in self.data.shared:
            in_products = sum([parts[1 + j] for j in products])
            for j in alone:
                if in_products > parts[1 + j] / 100:  # Less than that is only noise.
                    own[1 + j] = 0.0
        return own

    def _centred_square(self, j: int) -> int:
        return self.table[j][j] - self.table[0][j] ** 2 // self.table[0][0]

    def _columns_involved(self, combination: list[int], square: int) -> list[int]:
        """The positions in X of those whose part stands out from what is left over."""
        places = range(1, len(combination))
        sizes = [
            self._centred_square(j) if self.data.has_intercept else self.table[j][j] for j in places
        ]
        parts = [c * c * size for c, size in zip(combination[1:], sizes)]
        involved = [j for j, part in enumerate(parts) if part > 100 * square]
        if len(involved) < 2:  # One column is constant, so it shows only by its size about zero.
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

"""Lesson 3: the method of textbook.py in whole numbers, which are as exact and far quicker.

All that least squares needs of the data is the sum of the products of each pair of columns.
Those sums can be added and subtracted, so rows can come and go without being kept.

>>> fit = (Sums.of([1, 2], [3, 5]) + Sums.of([4], [9])).solve()
>>> fit, fit.predict([10])
(Fit(intercept=1.0, coef_=[2.0]), [21.0])

Keep matrix.py beside this file. The two need nothing else, even on MicroPython.
"""

import sys
from math import frexp, isinf, ldexp, sqrt, trunc

try:
    from . import matrix
except ImportError:  # The two files were copied out of the package.
    import matrix  # type: ignore[import-not-found, no-redef]

TYPE_CHECKING = False  # The block below never runs. It is a note for type checkers.
if TYPE_CHECKING:
    from collections.abc import Sequence
    from decimal import Decimal
    from fractions import Fraction
    from typing import Any

    Real = float | Fraction | Decimal
    ValueList = Sequence[Real]
    XList = Sequence[ValueList] | ValueList  # Rows of x, or a flat list if there is only one x.
    Scaled = tuple[list[int], int]  # Numerators, and the one denominator that they share.
    IntRows = list[list[int]]


class Sums:
    """Σ u·v for each pair of columns u and v, over n rows. A row may have a weight."""

    # The columns are ones (for the intercept), then those of X, then y. With one x, the table is
    #
    #     [[n,   Σx,   Σy ],        n·a  + Σx·b  = Σy        that is, Σ residual = 0
    #      [Σx,  Σx²,  Σxy],        Σx·a + Σx²·b = Σxy       that is, Σ x·residual = 0
    #      [Σy,  Σxy,  Σy²]]
    #
    # Its first rows are the normal equations, which the line y = a + b·x meets when Σ residual² is
    # least: XᵀX on the left, and Xᵀy on the right. To make the numbers whole, column j was first
    # multiplied by scales[j], and the weights by weight_scale.
    #
    # A weight says how precise a row is, not how often it came: n counts the row once, or not at
    # all if its weight is 0. With weights, the table's first entry is their sum.

    def __init__(self, table: "IntRows", scales: "list[int]", weight_scale: int, n: int) -> None:
        self.table = table
        self.scales = scales
        self.weight_scale = weight_scale
        self.n = n

    @staticmethod
    def of(X: "XList", y: "ValueList", weights: "ValueList | None" = None) -> "Sums":
        """The sums of some rows. X is a list of rows, or a flat list if there is one x."""
        rows = matrix.checked(X, "X", matrix.is_flat(X))
        columns = list(zip(*rows)) + [_checked_column(y, "y", len(rows))]
        if weights is not None:
            weights = _checked_column(weights, "weights", len(rows))
            if min(weights) < 0:
                row = weights.index(min(weights))
                raise ValueError(f"weights row {row} is {weights[row]}: use 0 or more")
        return Sums.of_whole(list(map(whole_numbers, columns)), weights)

    @staticmethod
    def of_whole(whole_columns: "list[Scaled]", weights: "ValueList | None") -> "Sums":
        # The sums of the columns of X and y, once they are whole numbers.
        numerators, scales = zip(*whole_columns)
        n = len(numerators[0])
        columns = [[1] * n] + list(numerators)
        weighted, weight_scale = columns, 1
        if weights is not None:
            whole_weights, weight_scale = whole_numbers(weights)
            weighted = [[w * v for w, v in zip(whole_weights, column)] for column in columns]
            n -= whole_weights.count(0)

        table = [[0] * len(columns) for _ in columns]
        for i in range(len(columns)):
            table[i][0] = table[0][i] = sum(weighted[i])  # Its product with the ones.
            for j in range(1, i + 1):  # u·v is v·u, so each pair is worked out once.
                table[i][j] = table[j][i] = matrix.dot(weighted[i], columns[j])
        return Sums(table, [1] + list(scales), weight_scale, n)

    def solve(self, fit_intercept: bool = True, *, check: bool = True) -> "Fit":
        """The least squares fit. check=False skips _check_fit, which is explained below."""
        xx, xy = self.normal_equations(fit_intercept)
        if self.n < len(xy):
            raise matrix.SingularMatrixError(f"the fit needs {len(xy)} rows and has {self.n}")
        try:
            numerators, determinant = matrix.solve_exactly(xx, xy)
        except matrix.SingularMatrixError as error:
            j = error.columns[0] - 1 if fit_intercept else error.columns[0]
            problem = f"X column {j} is constant or repeats others: add rows, or drop it"
            error = matrix.SingularMatrixError(problem)
            error.columns = [j]
            raise error from None
        fit = Fit(
            self, fit_intercept, numerators if fit_intercept else [0] + numerators, determinant
        )
        if check:
            _check_fit(fit)
        return fit

    def normal_equations(self, has_intercept: bool) -> "tuple[IntRows, list[int]]":
        # XᵀX and Xᵀy, which is also the last row. With no intercept, the ones are left out.
        first = 0 if has_intercept else 1
        return [row[first:-1] for row in self.table[first:-1]], self.table[-1][first:-1]

    def plus(self, other: "Sums", sign: int = 1) -> "Sums":
        # self + sign·other. As with any fractions, both are first brought to common scales.
        if len(other.table) != len(self.table):
            raise ValueError("the two Sums have different numbers of columns: make them match")
        scales = list(map(common_multiple, self.scales, other.scales))
        weight_scale = common_multiple(self.weight_scale, other.weight_scale)
        pairs = zip(self.table_at(scales, weight_scale), other.table_at(scales, weight_scale))
        table = [[a + sign * b for a, b in zip(ours, theirs)] for ours, theirs in pairs]
        return Sums(table, scales, weight_scale, self.n + sign * other.n)

    __add__ = plus

    def __sub__(self, other: "Sums") -> "Sums":
        # Subtract only rows that were added. Sums keep no rows, so they cannot always tell.
        return self.plus(other, sign=-1)

    def __eq__(self, other: object) -> bool:
        alike = isinstance(other, Sums) and (self.n, len(self.table)) == (other.n, len(other.table))
        return alike and not any(map(any, (self - other).table))  # type: ignore[operator]

    def table_at(self, scales: "list[int]", weight_scale: int) -> "IntRows":
        # The table as it would be with these scales, which are multiples of its own.
        growth = [new // old for new, old in zip(scales, self.scales)]
        weight_growth = weight_scale // self.weight_scale
        return [
            [value * (u * v * weight_growth) for value, v in zip(row, growth)]
            for row, u in zip(self.table, growth)
        ]


class Fit:
    """What some Sums solve to: intercept, coef_, r2, stderr and predict."""

    # The coefficients of the scaled columns are numerators / denominator, the intercept's first.
    # Each figure is then one division of whole numbers, and is rounded once.

    def __init__(self, sums: Sums, has_intercept: bool, numerators: "list[int]", denominator: int):
        self.sums = sums
        self.has_intercept = has_intercept
        self.numerators = numerators
        self.denominator = denominator

        tops, bottom = self.exact_coefficients()
        self.intercept, *self.coef_ = [divide(top, bottom) for top in tops]

    def __repr__(self) -> str:
        return f"Fit(intercept={self.intercept}, coef_={self.coef_})"

    def exact_coefficients(self) -> "Scaled":
        # The intercept and the slopes. Each is its scaled one, times x's scale, over y's scale.
        *x_scales, y_scale = self.sums.scales
        tops = [top * scale for top, scale in zip(self.numerators, x_scales)]
        return tops, self.denominator * y_scale

    def predict(self, X: "XList") -> "list[float]":
        """intercept + coef_·x for each row, from the unrounded coefficients."""
        tops, bottom = self.exact_coefficients()
        predictions = []
        for row in matrix.checked(X, "X", matrix.is_flat(X)):
            if len(row) != len(self.coef_):
                raise ValueError(f"X has {len(row)} columns: give rows of {len(self.coef_)}")
            x, scale = whole_numbers([1] + row)
            predictions.append(divide(matrix.dot(tops, x), bottom * scale))
        return predictions

    def scaled_rss(self) -> int:
        # The residual sum of squares, in the units of the table and times the denominator. A row's
        # residual is v·[1, x, y] with v = [-a, -b, 1]. Square that and add up the rows, and each
        # v[i]·v[j] is multiplied by a sum of products, which is table[i][j]. To be whole, v is
        # multiplied by the denominator, so the square holds that twice. We divide by it once,
        # which is exact because the normal equations leave only the last row's term.
        v = [-top for top in self.numerators] + [self.denominator]
        return matrix.dot(v, [matrix.dot(row, v) for row in self.sums.table]) // self.denominator

    @property
    def r2(self) -> float:
        """1 - Σ residual² / Σ(y - mean)². With no intercept, y is measured from 0."""
        table = self.sums.table
        weight, y, yy = table[0][0], table[0][-1], table[-1][-1]
        # weight·Σy² - (Σy)² is weight·Σ(y - mean)², so both sums are in those units.
        total = (weight * yy - y * y if self.has_intercept else weight * yy) * self.denominator
        return divide(total - weight * self.scaled_rss(), total) if total else float("nan")

    @property
    def stderr(self) -> "list[float]":
        """Standard errors: the intercept's, if there is one, and then those of coef_."""
        xx, _ = self.sums.normal_equations(self.has_intercept)
        inverse, determinant = matrix.solve_exactly(xx, matrix.identity(len(xx)))
        # They are the roots of the diagonal of σ²·(XᵀX)⁻¹, and (XᵀX)⁻¹ is inverse / determinant.
        # σ², the variance of y about the line, is Σ residual² over the degrees of freedom: the
        # number of rows, less one for each coefficient. weight_scale is in both, and cancels.
        df = self.sums.n - len(inverse)
        *x_scales, y_scale = self.sums.scales[0 if self.has_intercept else 1 :]
        top, bottom = self.scaled_rss(), self.denominator * df * determinant * y_scale**2
        return [
            root(top * inverse[j][j] * scale**2, bottom) if df else float("nan")
            for j, scale in enumerate(x_scales)
        ]


def whole_numbers(values: "ValueList") -> "Scaled":
    """The values times some scale that makes them all whole, and that scale.

    >>> whole_numbers([1, 0.5, 0.75])
    ([4, 2, 3], 4)
    """
    # A column of nothing but floats gets a far larger scale than it needs, such as 2⁵¹ for
    # [3.0, 4.5]. That is quicker to find. Any scale cancels in the end, so by hand use the least.
    quick_answer = _whole_quickly(values)
    if quick_answer:
        return quick_answer
    ratios, scale = list(map(ratio, values)), 1
    for _, bottom in ratios:
        if scale % bottom:
            scale = common_multiple(scale, bottom)
    return [top * (scale // bottom) for top, bottom in ratios], scale


# The lesson ends here. The rest is checks, and arithmetic that MicroPython lacks.

# The binary digits in a float: 53 on a computer, and 24 or 22 on a microcontroller.
FLOAT_BITS = 2 - frexp(matrix.machine_epsilon(1.0))[1]


def _check_fit(fit: Fit) -> None:
    if fit.denominator < 0 or fit.scaled_rss() < 0:  # Real squares are never negative.
        raise ValueError("no rows have these sums: subtract only rows that were added")

    # Suppose that X has a column of °C, and one of °F = 1.8·°C + 32. Rounding hides that from exact
    # arithmetic, which would fit the errors. An error in the last three bits is about 2⁻⁵⁰ of each
    # x, and could add Σx² / 2¹⁰⁰ to what keeps the columns apart. If adding so little doubles the
    # determinant, rounding was all that kept it from zero.
    xx, xy = fit.sums.normal_equations(fit.has_intercept)
    for j, scale in enumerate(fit.sums.scales[0 if fit.has_intercept else 1 : -1]):
        if scale > 1:  # Ints have a scale of 1, and are never rounded.
            xx[j][j] += xx[j][j] // (2 ** (FLOAT_BITS - 3)) ** 2
    if matrix.solve_exactly(xx, xy)[1] > 2 * fit.denominator:
        raise matrix.SingularMatrixError("X has columns that only rounding keeps apart: drop one")


def _whole_quickly(values: "Any") -> "Scaled | None":
    # Ints are whole already. And a float has only so many bits, so the power of two that makes the
    # smallest whole makes them all whole. frexp gives its binary exponent. This way halves the time
    # of a fit to 100,000 points.
    kinds = set(map(type, values))
    if kinds != {float}:
        return (list(values), 1) if kinds == {int} else None
    try:
        smallest = min(filter(None, map(abs, values)))
        scale = ldexp(1.0, max(FLOAT_BITS - frexp(smallest)[1], 0))
        return [trunc(value * scale) for value in values], trunc(scale)
    except (OverflowError, ValueError):  # All are zero, or the largest is too large to scale.
        return None


def ratio(value: "Real") -> "tuple[int, int]":
    # Any finite number as top / bottom. A float becomes whole if it is doubled often enough.
    if hasattr(value, "adjusted") and abs(value.adjusted()) > 10_000:  # It would take hours.
        raise ValueError(f"{value} is out of range: rescale it to exponents within ±10,000")
    if hasattr(value, "as_integer_ratio"):
        return value.as_integer_ratio()
    bottom = 1
    while value % 1:
        value, bottom = value * 2, bottom * 2
    return int(value), bottom


def common_multiple(a: int, b: int) -> int:
    # The least one, by Euclid's algorithm.
    divisor, rest = a, b
    while rest:
        divisor, rest = rest, divisor % rest
    return a // divisor * b


def bit_length(value: int) -> int:
    return value.bit_length() if hasattr(value, "bit_length") else len(bin(abs(value))) - 2


def divide(top: int, bottom: int) -> float:
    # The float nearest to top / bottom, for bottom > 0.
    if sys.implementation.name not in ("micropython", "circuitpython"):
        return top / bottom
    # There, / rounds both ints first. So find a few bits too many, and let one addition round.
    power = bit_length(top) - bit_length(bottom) - FLOAT_BITS - 4
    bits, rest = divmod(top << max(-power, 0), bottom << max(power, 0))
    answer = ldexp(bits // 64 * 64.0 + (bits % 64 + (0.5 if rest else 0)), power)
    if isinf(answer):
        raise OverflowError("the answer is too large for a float")
    return answer


def root(top: int, bottom: int) -> float:
    # √(top / bottom). Powers of 4 keep the quotient near 1, where it cannot be out of range.
    up, down = bit_length(bottom) // 2, bit_length(top) // 2
    return ldexp(sqrt(divide(top << 2 * up, bottom << 2 * down)), down - up)


def _checked_column(values: "ValueList", name: str, rows: int) -> "list[Real]":
    column = [row[0] for row in matrix.checked(values, name, flat=True)]
    if len(column) != rows:
        raise ValueError(f"{name} has {len(column)} rows but X has {rows}: make them match")
    return column

"""Lesson 3 of purelinreg 0.4.0: least squares in whole numbers, which are exact and quick."""

# All that least squares needs from the data is a table of sums: for each pair of columns, the sum
# of their products. The columns are a column of ones, those of X, and y. With one x the table is
#
#            1     x     y
#     1  [[  n,   Σx,   Σy  ],         a·n  + b·Σx  = Σy
#     x   [ Σx,   Σx²,  Σxy ],         a·Σx + b·Σx² = Σxy
#     y   [ Σy,   Σxy,  Σy² ]]
#
# Its upper rows are the normal equations of lesson 2, for the line y = a + b·x. Tables can be added
# and subtracted, so a data point can join a fit or leave it, and the others are not needed again.
#
# Small helpers, such as ratio and common_multiple, do what their names say, and come after the
# lesson. Keep matrix.py beside this file. The two need nothing else, even on MicroPython.

# These lines only find matrix.py and help type checkers. The lesson goes on at whole_numbers.
import math

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import SupportsFloat, overload
if TYPE_CHECKING or "." not in __name__:  # The two files stand alone.
    import matrix  # type: ignore[import-not-found, unused-ignore]
else:  # They are inside a package.
    from . import matrix


def whole_numbers(column: "Iterable[object]") -> tuple[list[int], int]:
    """The column times a scale that makes all of it whole, and that scale.

    >>> whole_numbers([4, 3.5, 9.5])  # 3.5 is 7/2 and 9.5 is 19/2, so the scale is 2.
    ([8, 7, 19], 2)
    """
    values = list(column)
    shortcut = _whole_quickly(values)  # A quicker way to do the same, if the column allows it.
    if shortcut:
        return shortcut
    # Each value as (top, bottom). A float is stored as a whole number over a power of two.
    fractions = [ratio(value) for value in values]
    scale = 1
    for _, bottom in fractions:
        scale = common_multiple(scale, bottom)
    return [top * (scale // bottom) for top, bottom in fractions], scale


class Sums:
    """The table of sums for n rows. Sums() has no rows, and Sums.of(X, y) has those given."""

    # The example throughout is x = [1, 2, 4] and y = [4, 3.5, 9.5]. y is doubled to make it whole.
    # That gives [8, 7, 19], for which Σy = 34 and Σxy = 1·8 + 2·7 + 4·19 = 98. So
    #
    #     scales = [1, 1, 2]     and     table = [[3, 7, 34], [7, 21, 98], [34, 98, 474]]
    #
    # Rows may be given weights, so that the more reliable ones count for more. On a first reading,
    # suppose that there are none: then weights is None and weight_scale is 1.

    def __init__(
        self,
        table: "list[list[int]] | None" = None,
        scales: "list[int] | None" = None,
        weight_scale: int = 1,
        n: int = 0,
    ) -> None:
        self.table = table or []
        self.scales = scales or []
        self.weight_scale = weight_scale
        self.n = n

    @staticmethod  # So it is called on the class, as Sums.of(X, y).
    def of(X: object, y: object, weights: object = None) -> "Sums":
        """The sums of some rows. X is a list of rows, or a flat list if there is one x.

        >>> Sums.of([1, 2, 4], [4, 3.5, 9.5])
        Sums(n=3, x=7.0, y=17.0, x*x=21.0, x*y=49.0, y*y=118.5)
        """
        # What prints is the real sums, with y's scale divided out: 34/2, 98/2 and 474/2².
        columns, weights = _checked_columns(X, y, weights)
        return Sums.of_whole([whole_numbers(column) for column in columns], weights)

    @staticmethod
    def of_whole(scaled: list[tuple[list[int], int]], weights: object) -> "Sums":
        """Build the table from the columns of X and y, each as whole numbers with their scale."""
        columns = [numbers for numbers, _ in scaled]
        scales = [scale for _, scale in scaled]
        n = len(columns[0])
        columns, scales = [[1] * n] + columns, [1] + scales  # The ones come first.

        weighted, weight_scale = columns, 1
        if weights is not None:  # Each Σuv becomes Σ weight·u·v, and the top left is Σ weight.
            whole_weights, weight_scale = whole_numbers(weights)  # type: ignore[arg-type]
            weighted = [[w * u for w, u in zip(whole_weights, column)] for column in columns]
            n -= whole_weights.count(0)  # n still counts rows, but not those of weight 0.

        table = [[0] * len(columns) for _ in columns]  # sum_of_products, below, is lesson 1's dot.
        for i in range(len(columns)):
            for j in range(i + 1):  # Σuv is Σvu, so each pair is worked out once.
                table[i][j] = table[j][i] = sum_of_products(weighted[i], columns[j])
        return Sums(table, scales, weight_scale, n)

    def normal_equations(self, has_intercept: bool) -> tuple[list[list[int]], list[int]]:
        """Their left and right sides, AᵀA and Aᵀy. With no intercept, the ones are left out."""
        first = 0 if has_intercept else 1
        rows = self.table[first:-1]
        return [row[first:-1] for row in rows], [row[-1] for row in rows]

    def solve(self, fit_intercept: bool = True, *, check: bool = True) -> "Fit":
        """The least squares fit. check=False skips _check_fit, which looks for bad data."""
        left, right = self.normal_equations(fit_intercept)
        try:
            numerators, denominator = matrix.solve_exactly(left, right)
        except ValueError as error:
            raise _unsolvable(self, fit_intercept, error) from None
        # A fit with no intercept is given an intercept of 0, so that every Fit has the same form.
        fit = Fit(
            self, fit_intercept, numerators if fit_intercept else [0] + numerators, denominator
        )
        if check:
            _check_fit(fit)
        return fit

    def entry(self, i: int, j: int) -> "Quotient":
        """The real sum of the products of columns i and j, with the scales divided out."""
        # A Quotient is an exact fraction. It stands in for Fraction, which small machines lack.
        # Its rounded() gives a float. If it has been divided by 0, that is nan: "not a number".
        return Quotient(self.table[i][j], self.scales[i] * self.scales[j] * self.weight_scale)

    def plus(self, other: "Sums", sign: int = 1) -> "Sums":
        """Add the other table to this one, entry by entry. With a sign of -1, subtract it."""
        # As with fractions, they first need a common denominator: here, the same scales.
        ours, theirs = _on_the_same_scales(self, other)
        table = [
            [a + sign * b for a, b in zip(our_row, their_row)]
            for our_row, their_row in zip(ours.table, theirs.table)
        ]
        return Sums(table, ours.scales, ours.weight_scale, self.n + sign * other.n)

    def __add__(self, other: "Sums") -> "Sums":
        return self.plus(other)

    def __sub__(self, other: "Sums") -> "Sums":
        return self.plus(other, sign=-1)  # Subtract only rows that were added.

    # The next four methods compare, print and save. The lesson goes on at class Fit.

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sums) and _are_equal(self, other)

    def __repr__(self) -> str:
        return _describe(self)

    def to_dict(self) -> dict[str, object]:
        """The sums as strict JSON, with every digit."""
        return _save(self)

    @staticmethod
    def from_dict(saved: object) -> "Sums":
        """The sums that to_dict saved, on this machine or any other."""
        return _restore(saved)


class Fit:
    """The line, or plane, that Sums.solve found, and how well it fits."""

    # For the scaled columns, each coefficient is its numerator over the denominator. The example
    # has numerators [28, 56] over 14. So 2y = 2 + 4x, and the real line is y = 1 + 2x.

    def __init__(
        self, sums: Sums, has_intercept: bool, numerators: list[int], denominator: int
    ) -> None:
        self.sums, self.has_intercept = sums, has_intercept
        self.numerators, self.denominator = numerators, denominator

        tops, bottom = self.exact_coefficients()
        rounded: list[float] = [matrix.divide(top, bottom) for top in tops]
        self.intercept, self.coef_ = rounded[0], rounded[1:]
        # The degrees of freedom: the rows to spare, since each coefficient uses up one. A line can
        # meet any two points, so only the third and later ones show how far y strays from it.
        self.df = sums.n - len(self.coef_) - (1 if has_intercept else 0)

    def exact_coefficients(self) -> tuple[list[int], int]:
        """The intercept and the slopes for the real columns, as numerators and a denominator."""
        # Doubling y doubled every coefficient, so divide by y's scale. Doubling x would halve its
        # slope, so multiply that slope by x's scale. In the example only y was scaled, so [28, 56]
        # over 14 becomes [28, 56] over 28. The first of x_scales is that of the column of ones.
        x_scales, y_scale = self.sums.scales[:-1], self.sums.scales[-1]
        tops = [top * scale for top, scale in zip(self.numerators, x_scales)]
        return tops, self.denominator * y_scale

    def predict_row(self, row: list[float]) -> float:
        """intercept + coef_·row, from the coefficients before they were rounded."""
        # The intercept multiplies the 1. In the example, x = 2.25 turns [1, 2.25] into [4, 9] with
        # a scale of 4, so y = (28·4 + 56·9) / (bottom·4) = 5.5, since bottom is 28.
        tops, bottom = self.exact_coefficients()
        numbers, scale = whole_numbers([1] + row)
        return Quotient(sum_of_products(tops, numbers), bottom * scale).rounded()

    def rss(self) -> "Quotient":
        """The residual sum of squares: Σ residual² = Σy² - a·Σy - b·Σxy."""
        # Write e for a residual, y - a - b·x. The normal equations say that Σe and Σex are 0. So
        #
        #     Σe² = Σ[e·(y - a - b·x)] = Σey - a·Σe - b·Σex = Σey
        #         = Σ[(y - a - b·x)·y] = Σy² - a·Σy - b·Σxy
        #
        # In the example that is 118.5 - 1·17 - 2·49 = 3.5. For the doubled y, a = 28/14 and
        # b = 56/14. Put everything over 14, and divide by 2² to undo the doubling:
        # (474·14 - 28·34 - 56·98) / (14·2²).
        sums = self.sums
        y_row = sums.table[-1]  # [Σy, Σxy, Σy²]
        top = y_row[-1] * self.denominator - sum_of_products(self.numerators, y_row[:-1])
        return Quotient(top, self.denominator * sums.scales[-1] ** 2 * sums.weight_scale)

    def tss(self) -> "Quotient":
        """The total sum of squares, Σ(y - mean)² = Σy² - (Σy)²/n. With no intercept, it is Σy²."""
        # To see that, expand it to Σy² - 2·mean·Σy + n·mean², and put in mean = Σy/n. In the
        # example it is 118.5 - 17²/3 = 22.2.
        entry = self.sums.entry  # Column 0 is the ones, and column -1 is y.
        n, sum_y, sum_yy = entry(0, 0), entry(0, -1), entry(-1, -1)
        return sum_yy - sum_y * sum_y / n if self.has_intercept else sum_yy

    @property  # So it is written fit.r2, with no brackets.
    def r2(self) -> float:
        """R²: the share of y's variation that the fit explains. It is nan if y is constant."""
        total = self.tss()  # In the example, R² = (22.2 - 3.5) / 22.2 = 0.84.
        return ((total - self.rss()) / total).rounded()

    @property
    def r(self) -> float:
        """The correlation of x and y: the root of R², with the slope's sign. nan for several x."""
        if len(self.coef_) != 1:
            return float("nan")
        return math.sqrt(self.r2) if self.numerators[1] >= 0 else -math.sqrt(self.r2)

    def variance(self) -> "Quotient":
        """σ², the variance: the average squared residual, taken over the rows to spare."""
        # The line was fitted to these very points, so dividing by n would understate the scatter.
        return self.rss() / Quotient(self.df, 1)  # In the example, 3.5 / 1.

    @property
    def sigma(self) -> float:
        """σ, the size of a typical residual. It is nan if df is 0."""
        return self.variance().sqrt()

    @property
    def stderr(self) -> list[float]:
        """The standard errors: how far each coefficient would typically move on fresh data."""
        # Each is √(σ²·d), where d is that coefficient's entry on the diagonal of (AᵀA)⁻¹. Section 8
        # of docs/tutorial.md shows why; here, take it on trust. In the example AᵀA is
        # [[3, 7], [7, 21]], whose inverse has 21/14 and 3/14 on its diagonal. So the intercept's
        # standard error is √(3.5 · 21/14) = 2.29, and the slope's is √(3.5 · 3/14) = 0.87.
        variance = self.variance()
        return [(variance * d).sqrt() for d in self.inverse_diagonal()]  # That is defined below.

    # The lesson ends here. The rest is input and output, checks, and exact arithmetic.

    def inverse_diagonal(self) -> "list[Quotient]":
        # The diagonal of (AᵀA)⁻¹. Doubling a column made its entry four times too small.
        numerators, denominator = self.inverse()
        scales = self.sums.scales[0 if self.has_intercept else 1 : -1]
        return [
            Quotient(numerators[j][j] * scale**2 * self.sums.weight_scale, denominator)
            for j, scale in enumerate(scales)
        ]

    def inverse(self) -> tuple[list[list[int]], int]:
        # (AᵀA)⁻¹ for the scaled columns, as numerators and a denominator.
        left, _ = self.sums.normal_equations(self.has_intercept)
        return matrix.solve_exactly(left, matrix.identity(len(left)))  # type: ignore[arg-type, return-value, no-any-return, unused-ignore]

    def __repr__(self) -> str:
        return f"Fit(intercept={self.intercept}, coef_={self.coef_})"

    if TYPE_CHECKING:

        @overload
        def predict(self, X: Iterable[object]) -> list[float]: ...
        @overload
        def predict(self, X: SupportsFloat) -> float: ...

    def predict(self, X: object) -> "list[float] | float":
        """A prediction for each row of X, or a single prediction for a single number."""
        is_number = isinstance(X, (int, float)) or hasattr(X, "as_integer_ratio")
        is_number = is_number or getattr(X, "ndim", None) == 0  # One of numpy's.
        columns = _columns_of([X] if is_number else X)
        if len(columns) != len(self.coef_):
            raise ValueError(f"X has {len(columns)} columns: give rows of {len(self.coef_)}")
        predictions = [self.predict_row(list(row)) for row in zip(*columns)]
        return predictions[0] if is_number else predictions


SingularMatrixError = matrix.SingularMatrixError

# matrix.dot, or where Python has it (from 3.12), the same thing in C.
sum_of_products: "Callable[..., int]" = getattr(math, "sumprod", matrix.dot)  # type: ignore[arg-type, unused-ignore]


class Quotient:
    """An exact fraction, top / bottom. It stands in for Fraction, which MicroPython lacks."""

    def __init__(self, top: int, bottom: int) -> None:
        self.top, self.bottom = top, bottom

    def __sub__(self, other: "Quotient") -> "Quotient":
        top = self.top * other.bottom - other.top * self.bottom
        return Quotient(top, self.bottom * other.bottom)

    def __mul__(self, other: "Quotient") -> "Quotient":
        return Quotient(self.top * other.top, self.bottom * other.bottom)

    def __truediv__(self, other: "Quotient") -> "Quotient":
        return Quotient(self.top * other.bottom, self.bottom * other.top)

    def rounded(self) -> float:
        # The nearest float, or nan after a division by zero.
        try:
            return float(matrix.divide(self.top, self.bottom) if self.bottom else "nan")
        except OverflowError:
            return float("inf" if self.top > 0 else "-inf")

    def sqrt(self) -> float:
        # The square root as a float, or nan after a division by zero.
        try:
            return root(self.top, self.bottom) if self.bottom else float("nan")
        except OverflowError:
            return float("inf")


def root(top: int, bottom: int) -> float:
    # √(top / bottom), even if the quotient itself is beyond the range of floats.
    # Taking out powers of 4 leaves a quotient near 1.
    up, down = matrix.bit_length(bottom) // 2, matrix.bit_length(top) // 2
    return math.ldexp(math.sqrt(matrix.divide(top << 2 * up, bottom << 2 * down)), down - up)


def _whole_quickly(values: list[object]) -> "tuple[list[int], int] | None":
    # As whole_numbers, for a column of only ints or only floats. It halves the time of a fit to
    # 100,000 points. No float has over 53 bits, so the power of two that lifts the smallest value
    # to 2⁵² makes them all whole. That scale is larger than it need be, which does no harm.
    types = set(map(type, values))
    if types != {float}:
        return (values, 1) if types == {int} else None  # type: ignore[return-value]
    floats: list[float] = values  # type: ignore[assignment]
    try:
        _, exponent = math.frexp(min(filter(None, map(abs, floats))))
        scale = math.ldexp(1.0, max(53 - exponent, 0))
        return [math.trunc(value * scale) for value in floats], math.trunc(scale)
    except (OverflowError, ValueError):  # All are zero, or the largest is too large to scale.
        return None


def ratio(value: object) -> tuple[int, int]:
    # Any finite number as a numerator and a denominator.
    if hasattr(value, "adjusted") and abs(value.adjusted()) > 10_000:  # It would take hours.
        raise ValueError(f"{value} is out of range: rescale it to exponents within ±10,000")
    if hasattr(value, "as_integer_ratio"):
        return value.as_integer_ratio()  # type: ignore[no-any-return]
    number: float = value  # type: ignore[assignment]
    bottom = 1
    while number % 1:  # A float becomes whole if it is doubled often enough.
        number, bottom = number * 2, bottom * 2
    return int(number), bottom


def common_multiple(a: int, b: int) -> int:
    # The least common multiple, by Euclid's algorithm.
    divisor, rest = a, b
    while rest:
        divisor, rest = rest, divisor % rest
    return a // divisor * b


def rescaled(sums: Sums, scales: list[int], weight_scale: int) -> Sums:
    # The same real sums with other scales, which are multiples of the present ones.
    if not sums.table:
        return Sums([[0] * len(scales) for _ in scales], scales, weight_scale)
    growth = [new // old for new, old in zip(scales, sums.scales)]
    weight_growth = weight_scale // sums.weight_scale
    table = [
        [value * (u * v * weight_growth) for value, v in zip(row, growth)]
        for row, u in zip(sums.table, growth)
    ]
    return Sums(table, scales, weight_scale, sums.n)


def _on_the_same_scales(a: Sums, b: Sums) -> tuple[Sums, Sums]:
    # Both, rescaled so that their tables can be added or compared.
    if a.table and b.table and len(a.table) != len(b.table):
        raise ValueError("the two Sums have different numbers of columns: make them match")
    scales = list(map(common_multiple, a.scales or b.scales, b.scales or a.scales))
    weight_scale = common_multiple(a.weight_scale, b.weight_scale)
    return rescaled(a, scales, weight_scale), rescaled(b, scales, weight_scale)


def _are_equal(a: Sums, b: Sums) -> bool:
    # Whether they count as many rows, and have the same real sums.
    try:
        a, b = _on_the_same_scales(a, b)
    except ValueError:
        return False
    return a.n == b.n and a.table == b.table


def _describe(sums: Sums) -> str:
    # n, the total weight if it differs from n, and then each sum in the table.
    size, text = len(sums.table), f"Sums(n={sums.n}"
    names = [""] + ["x" if size == 3 else f"x{j}" for j in range(size - 2)] + ["y"]
    for i in range(size):
        for j in range(i, size):
            name = names[i] + "*" + names[j] if i else names[j] or "weight"
            value = sums.entry(i, j).rounded()
            if j or value != sums.n:
                text += f", {name}={value}"
    return text + ")"


def _save(sums: Sums) -> dict[str, object]:
    # Numbers are hexadecimal text, which no JSON reader rounds. Half of the table is enough.
    return {
        "sums_format": 1,
        "table": [_to_hex(row[: i + 1]) for i, row in enumerate(sums.table)],
        "scales": _to_hex(sums.scales),
        "weight_scale": hex(sums.weight_scale),
        "n": hex(sums.n),
    }


def _to_hex(numbers: list[int]) -> str:
    return " ".join(map(hex, numbers)).replace("0x", "")


def _restore(saved: object) -> Sums:
    try:
        fields = dict(saved)  # type: ignore[call-overload]
        lines = fields["table"] + [fields["scales"]]
        *half, scales = [[int(word, 16) for word in line.split()] for line in lines]
        sums = Sums(None, scales, int(fields["weight_scale"], 16), int(fields["n"], 16))
        for i, row in enumerate(half):
            sums.table.append(row + [lower[i] for lower in half[i + 1 :]])
        is_square = list(map(len, sums.table)) == [len(scales)] * len(scales)
        if fields["sums_format"] == 1 and is_square and min(scales + [sums.weight_scale]) > 0:
            return sums
    except (AttributeError, LookupError, TypeError, ValueError):
        pass
    raise ValueError("these are not sums in format 1: give the dict that Sums.to_dict made")


def _columns_of(X: object) -> list[list[float]]:
    # The checked columns of some rows. A flat list is one column.
    rows = matrix.checked_array(X, "X")
    return [rows] if matrix.is_flat(rows) else [list(column) for column in zip(*rows)]  # type: ignore[list-item, unused-ignore]


def _checked_columns(
    X: object, y: object, weights: object
) -> "tuple[list[list[float]], list[float] | None]":
    # The columns of X and then y, and the weights.
    columns = _columns_of(X)
    columns.append(_checked_column(y, "y", len(columns[0])))
    if weights is None:
        return columns, None
    column = _checked_column(weights, "weights", len(columns[0]))
    least = min(column)
    if least < 0:
        raise ValueError(f"weights row {column.index(least)} is {least}: use 0 or more")
    return columns, column


def _checked_column(values: object, name: str, rows: int) -> list[float]:
    column: list[float] = matrix.checked_vector(values, name)
    if len(column) != rows:
        raise ValueError(f"{name} has {len(column)} rows but X has {rows}: make them match")
    return column


def _unsolvable(sums: Sums, has_intercept: bool, cause: ValueError) -> ValueError:
    # The error for normal equations that have no single solution.
    needed = max(len(sums.table), 3) - (1 if has_intercept else 2)
    error = SingularMatrixError(f"the fit needs {needed} rows and has {sums.n}: add rows")
    if sums.n >= needed and isinstance(cause, SingularMatrixError):
        j = cause.columns[0] - 1 if has_intercept else cause.columns[0]
        error = SingularMatrixError(
            f"X column {j} is constant or repeats others: add rows or drop it"
        )
        error.columns = [j]
    return error  # type: ignore[no-any-return, unused-ignore]


def _check_fit(fit: Fit) -> None:
    # Refuse sums that no rows could have, and columns that only rounding keeps apart.
    if fit.denominator < 0 or fit.df < 0 or fit.rss().top < 0:  # A sum of squares is never below 0.
        raise ValueError("no rows have these sums: subtract only rows that were added")

    # Suppose that X has a column of °C, and one of °F = 1.8·°C + 32. Rounding hides that from exact
    # arithmetic, which would fit the errors. An error in the last three bits is about 2⁻⁵⁰ of each
    # x, and could add Σx² / 2¹⁰⁰ to what keeps the columns apart. If adding so little doubles the
    # determinant, rounding was all that kept it from zero.
    left, right = fit.sums.normal_equations(fit.has_intercept)
    for j, scale in enumerate(fit.sums.scales[0 if fit.has_intercept else 1 : -1]):
        if scale > 1:  # Ints have a scale of 1, and are never rounded.
            left[j][j] += left[j][j] >> 2 * (matrix.FLOAT_BITS - 3)
    if matrix.solve_exactly(left, right)[1] > 2 * fit.denominator:
        raise SingularMatrixError("X has columns that only rounding keeps apart: drop one")

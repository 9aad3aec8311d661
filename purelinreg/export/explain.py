"""A fit or an elimination, worked step by step in ASCII, which any console can print."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from textwrap import wrap

from ..data.cells import Value, printable
from ..data.dataset import Data, read_data
from ..data.inputs import as_table, check_rows, split_columns
from ..matrix import back_substitute, checked_matrix, checked_vector, eliminate_below
from ..solvers.solving import exact_sums, least_squares
from ..stats.printing import WIDTH, aligned
from ..sums import ratio
from .equations import number_text, signed_sum

MOST_SHOWN = 4  # With more unknowns, only the top left corner of the equations is shown.
LARGEST_SYSTEM = 20  # The most rows or columns for explain_solve, whose text grows as the cube.

type Figure = Callable[[Fraction], str]  # How to write a number.


def _decimal(value: Fraction) -> str:
    """The value as a decimal of eight digits, counting a zero before the point as one."""
    return number_text(value, 7 if -1 < value < 1 else 8)


class Text(str):
    """A string that a prompt or a notebook shows without quotes or escapes, as print does."""

    def __repr__(self) -> str:
        return str(self)


def explain(X: object, y: object) -> Text:
    """Show a fit step by step: the sums, the normal equations, elimination and the result.

    The numbers are shown as fractions if some were given as Fractions, and otherwise as decimals.

    >>> explain([1, 2, 3], [3, 5, 7]).splitlines()[-1]
    '  y = 1 + 2 x'
    """
    X = as_table(X, "X") if isinstance(X, Iterator) else X  # X and y are both read twice.
    y = as_table(y, "y") if isinstance(y, Iterator) else y
    data = read_data(X, y, None, has_intercept=True)
    if len(data.targets) > 1:
        raise ValueError(f"y has {len(data.targets)} columns: explain takes one at a time")
    given = split_columns(X, "X")[0] + split_columns(y, "y")[0]
    has_fractions = any(Fraction in map(type, column) for column in given)
    return explain_data(data, str if has_fractions and data.unknowns <= MOST_SHOWN else _decimal)


def explain_solve(A: Iterable[Iterable[Value]], b: Iterable[Value]) -> Text:
    """Gaussian elimination of A·x = b in exact fractions, for checking work done by hand.

    A need not be square. As on paper, rows are swapped only if a pivot is 0, and 0.1 is a tenth.

    >>> explain_solve([[3, 1], [0, 1]], [8, 1]).splitlines()[-1]
    '  x1 = (8 - 1 * 1) / 3 = 7/3'
    """
    left, right = checked_matrix(A, "A"), checked_vector(b, "b")
    check_rows(len(right), "b", len(left), "A")
    if max(len(left), len(left[0])) > LARGEST_SYSTEM:
        size = f"A is {len(left)} x {len(left[0])} and the limit is {LARGEST_SYSTEM} each way"
        raise ValueError(f"{size}: use matrix.solve")
    rows = [list(map(_as_written, [*row, side])) for row, side in zip(left, right, strict=True)]
    unknowns = [f"x{j + 1}" for j in range(len(left[0]))]
    sections = {"1. Write the equations, one to a row": _table_lines(rows, unknowns, str)}
    sections["2. Eliminate"] = _elimination_lines(rows, unknowns, str)

    pivot_columns = [next(j for j, value in enumerate(row) if value) for row in rows if any(row)]
    free = [name for j, name in enumerate(unknowns) if j not in pivot_columns]
    if len(unknowns) in pivot_columns:  # A row is 0 but for its right side.
        row = next(row for row in rows if row[-1] and not any(row[:-1]))
        sections["3. There is no solution"] = [
            f"Row {rows.index(row) + 1} says that 0 = {row[-1]}."
        ]
    elif free:
        reason = f"For want of a pivot, {' and '.join(free)} can take any value."
        sections["3. There are infinitely many solutions"] = [reason]
    else:
        steps = _substitution_lines(rows[: len(unknowns)], unknowns, str)
        sections["3. Substitute back, from the last row up"] = steps
    return _joined_sections(sections)


def _as_written(value: Value) -> Fraction:
    return Fraction(repr(value)) if isinstance(value, float) else Fraction(*ratio(value))


def _joined_sections(sections: dict[str, list[str]]) -> Text:
    return Text("\n\n".join("\n  ".join([title, *lines]) for title, lines in sections.items()))


def explain_data(data: Data, figure: Figure = _decimal) -> Text:
    names = [printable(name) for name in data.x.names("x")]
    y = printable(data.y.names("y")[0]) if data.y.named else "y"
    (fit,) = least_squares(data, exact=len(names) < MOST_SHOWN)
    terms = ["", *names][data.first_column :]  # The intercept's column has no name.
    places = list(range(data.first_column, 1 + len(names)))[:MOST_SHOWN]
    unknowns, rows = [f"b{j}" for j in places], _normal_equations(data, places)
    tops, bottom = fit.exact_coefficients()
    b = [figure(Fraction(top, bottom)) for top in tops[data.first_column :]]
    equation = f"{y} = {signed_sum([f'{each} {term}'.rstrip() for each, term in zip(b, terms)])}"

    sums = _sum_lines(rows, terms, y, bool(data.weights), figure)
    table = _table_lines(rows, unknowns, figure)
    if len(terms) > MOST_SHOWN:
        table.append(
            f"Abridged: these are the first {MOST_SHOWN} of {len(terms)} rows and columns."
        )
        elimination = substitution = ["There are too many unknowns to follow."]
    else:
        elimination = _elimination_lines(rows, unknowns, figure)
        substitution = _substitution_lines(rows, unknowns, figure)
    sections = {
        f"1. Add up the {data.tally.n:,} rows": sums,
        "2. Write the normal equations X'X b = X'y, one to a row": table,
        "3. Eliminate below the diagonal": elimination,
        "4. Substitute back, from the last row up": substitution,
        "5. The fitted equation": wrap(equation, WIDTH - 2, subsequent_indent="  "),
    }
    return _joined_sections(sections)


def _normal_equations(data: Data, terms: list[int]) -> list[list[Fraction]]:
    """[XᵀX | Xᵀy] in Fractions, so that no step is spoilt by rounding; only the display is."""
    (sums,) = exact_sums(data.transformed(data.columns[: terms[-1]], data.targets, data.x))
    table, scales, weight_scale = sums.table, sums.scales, sums.weight_scale
    return [
        [Fraction(table[i][j], scales[i] * scales[j] * weight_scale) for j in [*terms, -1]]
        for i in terms
    ]


def _sum_lines(
    rows: list[list[Fraction]], terms: list[str], y: str, weighted: bool, figure: Figure
) -> list[str]:
    lines = []
    for i, row in enumerate(rows):
        for partner, total in [*zip(terms[i:], row[i:-1]), (y, row[-1])]:
            product = " * ".join(filter(None, ["weight" if weighted else "", terms[i], partner]))
            lines.append(f"{'sum of ' + product if product else 'n'} = {figure(total)}")
    return lines


def _elimination_lines(
    rows: list[list[Fraction]], unknowns: list[str], figure: Figure
) -> list[str]:
    """Bring the rows to echelon form, in place. A column with no pivot is passed over."""
    lines, k = [], 0  # Row k is the next to hold a pivot.
    for j in range(len(unknowns)):
        nonzero = [i for i in range(k, len(rows)) if rows[i][j]]
        if not nonzero:
            continue
        steps = [f"Swap rows {k + 1} and {nonzero[0] + 1}"] if nonzero[0] != k else []
        rows[k], rows[nonzero[0]] = rows[nonzero[0]], rows[k]
        for i in nonzero[1:]:
            steps.append(
                f"Subtract {figure(rows[i][j] / rows[k][j])} * row {k + 1} from row {i + 1}"
            )
        corner = [row[j:] for row in rows[k:]]  # The pivot is at its top left.
        eliminate_below(corner, 0)
        for row, rest in zip(rows[k:], corner, strict=True):
            row[j:] = rest
        if steps:
            lines += steps + _table_lines(rows, unknowns, figure)
        k += 1
    return lines or ["There is nothing to eliminate."]


def _substitution_lines(
    rows: list[list[Fraction]], unknowns: list[str], figure: Figure
) -> list[str]:
    n, lines = len(unknowns), []
    x = back_substitute(rows, n)
    for i, row in reversed(list(enumerate(rows))):
        known = [f"{figure(-row[j])} * {figure(x[j])}" for j in range(i + 1, n) if row[j]]
        top, pivot = signed_sum([figure(row[n]), *known]), figure(row[i])
        top = f"({top})" if known or "/" in top else top
        pivot = f"({pivot})" if "/" in pivot else pivot
        lines.append(f"{unknowns[i]} = {top} / {pivot} = {figure(x[i])}")
    return lines


def _table_lines(rows: list[list[Fraction]], unknowns: list[str], figure: Figure) -> list[str]:
    cells = [["", *map(figure, left), "|", figure(right)] for *left, right in rows]
    return aligned([["", *unknowns, "", ""], *cells])

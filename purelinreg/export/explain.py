"""A fit worked step by step, on the user's own numbers, in ASCII, which any console can print."""

from fractions import Fraction
from textwrap import wrap

from ..data.cells import printable
from ..data.dataset import Data, read_data
from ..matrix import back_substitute, eliminate_below
from ..solvers.solving import exact_sums, least_squares
from ..stats.printing import WIDTH, aligned
from .equations import number_text, signed_sum

MOST_SHOWN = 4  # Unknowns. Of a larger problem, only the corner and the first step are shown.


class Text(str):
    """Text that a prompt or a notebook shows as it would print."""

    def __repr__(self) -> str:
        return str(self)


def explain(X: object, y: object) -> Text:
    """The sums, the normal equations, their elimination and the fitted equation.

    >>> explain([1, 2, 3], [3, 5, 7]).splitlines()[-1]
    '  y = 1 + 2 x'
    """
    data = read_data(X, y, None, has_intercept=True)
    if len(data.targets) > 1:
        raise ValueError(f"y has {len(data.targets)} columns: explain takes one at a time")
    return explain_data(data)


def explain_data(data: Data) -> Text:
    names = [printable(name) for name in data.x.names("x")]
    y = printable(data.y.names("y")[0]) if data.y.named else "y"
    (fit,) = least_squares(data, exact=len(names) < MOST_SHOWN)
    terms = ["", *names] if data.has_intercept else names  # The ones have no name.
    first = data.first_column
    unknowns = [f"b{j}" for j in range(first, first + len(terms))]
    rows = _normal_equations(data, list(range(first, first + min(len(terms), MOST_SHOWN + 1))))
    parts = [f"{_figure(b)} {term}".rstrip() for b, term in zip(fit.coefficients(), terms)]
    sections = {
        f"1. Add up the {data.tally.n:,} rows": _sum_lines(rows, terms, y, bool(data.weights)),
        "2. Write the normal equations X'X b = X'y, one to a row": _table_lines(rows, unknowns),
        "3. Eliminate below the diagonal": _elimination_lines(rows, unknowns),
        "4. Substitute back, from the last row up": _substitution_lines(rows, unknowns),
        "5. The fitted equation": wrap(
            f"{y} = {signed_sum(parts)}", WIDTH - 2, subsequent_indent="  "
        ),
    }
    return Text("\n\n".join("\n  ".join([title, *lines]) for title, lines in sections.items()))


def _normal_equations(data: Data, terms: list[int]) -> list[list[Fraction]]:
    """[XᵀX | Xᵀy] in Fractions, so that no step is spoilt by rounding; only the display is."""
    (sums,) = exact_sums(data.transformed(data.columns[: terms[-1]], data.targets, data.x))
    table, scales, weight_scale = sums.table, sums.scales, sums.weight_scale
    return [
        [Fraction(table[i][j], scales[i] * scales[j] * weight_scale) for j in [*terms, -1]]
        for i in terms
    ]


def _sum_lines(rows: list[list[Fraction]], terms: list[str], y: str, weighted: bool) -> list[str]:
    lines, shown = [], min(len(rows), MOST_SHOWN)
    for i, row in enumerate(rows[:shown]):
        for partner, total in [*zip(terms[i:shown], row[i:shown]), (y, row[-1])]:
            factors = filter(None, ["weight" if weighted else "", terms[i], partner])
            product = " * ".join(factors)
            lines.append(f"{'sum of ' + product if product else 'n'} = {_figure(total)}")
    return lines


def _elimination_lines(rows: list[list[Fraction]], unknowns: list[str]) -> list[str]:
    """Take the steps of matrix.solve. Fractions are never rounded, so no rows need swapping."""
    lines = []
    for k in range(len(rows) - 1 if len(unknowns) <= MOST_SHOWN else 1):
        for i in range(k + 1, min(len(rows), MOST_SHOWN)):
            factor = rows[i][k] / rows[k][k]
            lines.append(f"Subtract {_figure(factor)} * row {k + 1} from row {i + 1}")
        eliminate_below(rows, k)
        lines += _table_lines(rows, unknowns)
    return lines or ["There is nothing to eliminate."]


def _substitution_lines(triangle: list[list[Fraction]], unknowns: list[str]) -> list[str]:
    n = len(unknowns)
    if n > MOST_SHOWN:
        return [f"Abridged: {n} unknowns are too many to follow. The rest goes the same way."]
    lines, (b,) = [], back_substitute(triangle)
    for i in reversed(range(n)):
        row = triangle[i]
        known = [f"{_figure(-row[j])} * {_figure(b[j])}" for j in range(i + 1, n)]
        top = f"({signed_sum([_figure(row[n]), *known])})" if known else _figure(row[n])
        lines.append(f"{unknowns[i]} = {top} / {_figure(row[i])} = {_figure(b[i])}")
    return lines


def _table_lines(rows: list[list[Fraction]], unknowns: list[str]) -> list[str]:
    more = ["..."] if len(unknowns) > MOST_SHOWN else []
    cells = [["", *unknowns[:MOST_SHOWN], *more, "", ""]]
    for *left, right in rows[:MOST_SHOWN]:
        cells.append(["", *map(_figure, left[:MOST_SHOWN]), *more, "|", _figure(right)])
    return aligned(cells) + [f"  {dots}" for dots in more]


def _figure(value: Fraction | float) -> str:
    """Eight digits, counting the zero before the point."""
    return number_text(value, 7 if -1 < value < 1 else 8)

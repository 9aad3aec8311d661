"""A fit worked step by step, on the user's own numbers."""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction
from textwrap import fill
from typing import TYPE_CHECKING, Any

from .. import matrix
from ..core.compat import ratio
from ..core.exact_sums import exact_sums
from ..core.inputs import Data, read_data
from ..core.rational import working_digits
from ..core.regression import least_squares
from ..stats.tables import WIDTH, aligned, printable

if TYPE_CHECKING:
    from ..matrix import Matrix, Number

SHOWN = 4  # Unknowns. A larger problem is shown by its corner and its first steps.


class Text(str):
    """Text that a prompt or a notebook shows as it would print."""

    def __repr__(self) -> str:
        return str(self)


class _Enough(Exception):
    """Stops an elimination that is too long to show."""


def explain(X: Any, y: Any) -> Text:
    """The sums, the normal equations, their elimination and the fitted equation.

    >>> explain([1, 2, 3], [3, 5, 7]).splitlines()[-1]
    '  y = 1 + 2 x'
    """
    data = read_data(X, y)
    if len(data.targets) > 1:
        raise ValueError(f"y has {len(data.targets)} columns: explain takes one at a time")
    return explain_data(data, data.x.names("x"), data.y.labels[0] if data.y.named else "y", True)


def explain_data(data: Data, names: list[str], y: str, intercept: bool) -> Text:
    b = least_squares(data, intercept, exact=len(names) < SHOWN)[0].coefficients
    # Fractions, so that no step is spoilt by rounding; only the display is rounded.
    exact, first, k = exact_sums(data), not intercept, len(b)
    below, terms = exact.denominators, range(first, exact.terms)
    sums = {
        (i, j): Fraction(total, below[i] * below[j] * below[-1])
        for total, (i, j) in zip(exact.products, exact.pairs)
    }
    rows = [[sums[max(i, j), min(i, j)] for j in [*terms, exact.terms]] for i in terms]

    labels, w = ["", *map(printable, names), printable(y)], "weight·" if data.weights else ""
    lines = [f"1. Add up the {data.n:,} rows"]
    for i in terms[:SHOWN]:
        for j in [*terms[i - first : SHOWN], exact.terms]:
            product = (w + "·".join(filter(None, [labels[i], labels[j]]))).rstrip("·")
            lines.append(f"  {'Σ ' + product if product else 'n'} = {_number(sums[j, i])}")
    unknowns = [f"b{j}" for j in terms]
    lines += [
        "",
        "2. Write the normal equations XᵀX·b = Xᵀy, one to a row",
        *_table(rows, unknowns),
    ]
    lines += ["", "3. Eliminate below the diagonal"]
    steps: list[list[str]] = []

    def watch(step: str, i: int, pivot: int, factor: Number, now: Matrix) -> None:
        if step == "swap":
            action = f"Swap rows {pivot + 1} and {i + 1}, for a larger pivot"
        else:
            action = f"Subtract {_number(factor)} × row {pivot + 1} from row {i + 1}"
        steps.append([f"  {action}", *_table(now, unknowns)])
        rows[:] = now
        if k > SHOWN and len(steps) == SHOWN - 1:
            raise _Enough

    try:
        x = matrix.solve([row[:-1] for row in rows], [row[-1] for row in rows], watch)
    except _Enough:
        x = []
    lines += sum(steps, []) or ["  There is nothing to eliminate."]
    lines += ["", "4. Substitute back, from the last row up"]
    if k > SHOWN:
        lines.append(
            f"  (Abridged: {k} unknowns are too many to follow. The rest goes the same way.)"
        )
    else:
        for i in reversed(range(k)):
            known = "".join(_signed(-rows[i][j]) + f" × {_number(x[j])}" for j in range(i + 1, k))
            top = f"({_number(rows[i][-1])}{known})" if known else _number(rows[i][-1])
            lines.append(f"  {unknowns[i]} = {top} / {_number(rows[i][i])} = {_number(x[i])}")
    parts = [
        f"{(_signed if j > first else _number)(v)} {labels[j]}".rstrip() for j, v in zip(terms, b)
    ]
    equation = fill(f"  {labels[-1]} = {''.join(parts)}", WIDTH, subsequent_indent="    ")
    return Text("\n".join([*lines, "", "5. The fitted equation", equation]))


def _table(rows: Matrix, unknowns: list[str]) -> list[str]:
    more = ["..."] * (len(rows) > SHOWN)
    cells = [["", *unknowns[:SHOWN], *more, "", ""]]
    cells += [
        ["", *map(_number, row[:-1][:SHOWN]), *more, "|", _number(row[-1])] for row in rows[:SHOWN]
    ]
    return ["  " + line.rstrip() for line in aligned(cells) + ["  ..."] * len(more)]


def _number(value: Number) -> str:
    """Eight digits, counting the zero before the point."""
    top, bottom = ratio(value)
    with working_digits(8 if abs(top) >= bottom else 7):
        rounded = (Decimal(top) / bottom).normalize()
        return f"{rounded:f}" if -5 < rounded.adjusted() < 8 else f"{rounded:e}"


def _signed(value: Number) -> str:
    return f" {'-' if value < 0 else '+'} {_number(abs(value))}"

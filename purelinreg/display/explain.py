"""A fit worked step by step, on the user's own numbers."""

from __future__ import annotations

from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from textwrap import wrap
from typing import TYPE_CHECKING, Any

from .. import matrix
from ..arithmetic.compat import ratio
from ..arithmetic.rational import working_digits
from ..data.inputs import Data, read_data
from ..regression import least_squares
from ..stats.tables import WIDTH, aligned, printable
from ..sums.exact import exact_sums

if TYPE_CHECKING:
    from ..matrix import Matrix, Number, Vector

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
    terms = ["1"] * intercept + [printable(name) for name in names]
    rows, unknowns = _equations(data, intercept), [f"b{j + 1 - intercept}" for j in range(len(b))]
    steps, triangle, x = _elimination(rows, unknowns)
    parts = [_signed(value) + f" {term}" * (term != "1") for value, term in zip(b, terms)]
    equation = f"{printable(y)} = {'-' * (b[0] < 0)}{''.join(parts)[3:]}"
    sections = {
        f"1. Add up the {data.n:,} rows": _sums(rows, terms, printable(y), bool(data.weights)),
        "2. Write the normal equations XᵀX·b = Xᵀy, one to a row": _table(rows, unknowns),
        "3. Eliminate below the diagonal": steps or ["There is nothing to eliminate."],
        "4. Substitute back, from the last row up": _substitution(triangle, x, unknowns),
        "5. The fitted equation": wrap(equation, WIDTH - 2, subsequent_indent="  "),
    }
    return Text("\n\n".join("\n  ".join([title, *lines]) for title, lines in sections.items()))


def _equations(data: Data, intercept: bool) -> Matrix:
    """[XᵀX | Xᵀy] in Fractions, so that no step is spoilt by rounding; only the display is."""
    exact = exact_sums(data)
    below, terms = exact.denominators, range(not intercept, exact.terms)
    sums = {}
    for total, (i, j) in zip(exact.products, exact.pairs):
        sums[i, j] = sums[j, i] = Fraction(total, below[i] * below[j] * below[-1])
    return [[sums[i, j] for j in [*terms, exact.terms]] for i in terms]


def _sums(rows: Matrix, terms: list[str], y: str, weighted: bool) -> list[str]:
    lines, names = [], [*terms, y]
    for i, row in enumerate(rows[:SHOWN]):
        for j in [*range(i, min(len(rows), SHOWN)), -1]:
            factors = ["weight"] * weighted + [name for name in (names[i], names[j]) if name != "1"]
            lines.append(f"{'Σ ' + '·'.join(factors) if factors else 'n'} = {_number(row[j])}")
    return lines


def _elimination(rows: Matrix, unknowns: list[str]) -> tuple[list[str], Matrix, Vector]:
    """Watch matrix.solve at work: its steps, its last table, and its answer unless cut short."""
    steps: list[list[str]] = []
    latest = rows[:]

    def watch(step: str, i: int, pivot: int, factor: Number, now: Matrix) -> None:
        if step == "swap":
            action = f"Swap rows {pivot + 1} and {i + 1}, for a pivot that is larger for its row"
        else:
            action = f"Subtract {_number(factor)} × row {pivot + 1} from row {i + 1}"
        steps.append([action, *_table(now, unknowns)])
        latest[:] = now
        if len(rows) > SHOWN and len(steps) == SHOWN - 1:
            raise _Enough

    x: Vector = []
    with suppress(_Enough):
        x = matrix.solve([row[:-1] for row in rows], [row[-1] for row in rows], watch)
    return sum(steps, []), latest, x


def _substitution(rows: Matrix, x: Vector, unknowns: list[str]) -> list[str]:
    if len(rows) > SHOWN:
        return [
            f"Abridged: {len(rows)} unknowns are too many to follow. The rest goes the same way."
        ]
    lines = []
    for i, row in reversed(list(enumerate(rows))):
        known = "".join(f"{_signed(-row[j])} × {_number(x[j])}" for j in range(i + 1, len(x)))
        top = f"({_number(row[-1])}{known})" if known else _number(row[-1])
        lines.append(f"{unknowns[i]} = {top} / {_number(row[i])} = {_number(x[i])}")
    return lines


def _table(rows: Matrix, unknowns: list[str]) -> list[str]:
    more = ["..."] * (len(rows) > SHOWN)
    cells = [["", *unknowns[:SHOWN], *more, "", ""]]
    for *left, right in rows[:SHOWN]:
        cells.append(["", *map(_number, left[:SHOWN]), *more, "|", _number(right)])
    return [line.rstrip() for line in aligned(cells)] + ["  ..."] * len(more)


def _number(value: Number) -> str:
    """Eight digits, counting the zero before the point."""
    top, bottom = ratio(value)
    with working_digits(8 if abs(top) >= bottom else 7):
        rounded = (Decimal(top) / bottom).normalize()
        return f"{rounded:f}" if -5 < rounded.adjusted() < 8 else f"{rounded:e}"


def _signed(value: Number) -> str:
    return f" {'-' if value < 0 else '+'} {_number(abs(value))}"

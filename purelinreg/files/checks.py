"""Numbers that are not data: rows of totals, and codes for a missing value.

Both checks run on tallies made while the columns were read, and read again only on a suspicion.
"""

from __future__ import annotations

from typing import Any, NamedTuple

from .columns import Columns
from .missing import is_all_nines, is_far_outside
from .numbers import parse_number, plain_numbers
from .options import option
from .tally import MANY, ColumnTally, Extent
from .totals import is_totals, suspects


class Code(NamedTuple):
    place: int  # Of its column.
    line: int
    text: str


def refuse_totals(
    columns: Columns, tallies: dict[int, ColumnTally], labelled: list[int], title: str
) -> None:
    rows = suspects(list(tallies.values()), labelled)
    if not rows:
        return
    every_column = [*tallies.values(), *_other_tallies(columns, tallies)]
    for row in rows:
        if is_totals(row, every_column):
            if row.at_top:
                where, remedy = "below", "delete it"
            else:
                where, remedy = "above", f"delete it, or end the data with --last {row.line - 1}"
            raise ValueError(
                f"{title} line {row.line} matches the totals or averages of the rows {where} it: "
                f"{remedy}; if it is data, give the last line as {option('last', 'LINE')}"
            )


def _other_tallies(columns: Columns, known: dict[int, ColumnTally]) -> list[ColumnTally]:
    """Of the columns that were not asked for. Their words are passed over: "Total" may be one."""
    tallies = {j: ColumnTally() for j in range(len(columns.layout.names)) if j not in known}
    if not tallies:
        return []
    mark = columns.options.decimal or ("," if columns.shared_mark() == "," else ".")
    for block in columns.blocks():
        for j, tally in tallies.items():
            tally.add(block.lines, _numbers_among(block.columns[j], mark))
    return list(tallies.values())


def _numbers_among(cells: list[str], mark: str) -> list[Any]:
    if values := plain_numbers(cells, allow_points=mark == "."):
        return values
    numbers = {cell: parse_number(cell.strip()) for cell in set(cells)}
    by_cell = {cell: number.values.get(mark) for cell, number in numbers.items() if number}
    return [by_cell.get(cell) for cell in cells]


def refuse_codes(columns: Columns, tallies: dict[int, ColumnTally], markers_met: set[str]) -> None:
    """The remedy lists every code and marker, since it replaces the markers and ends this check."""
    codes = [code for j, tally in tallies.items() for code in _find_codes(columns, j, tally)]
    if codes:
        markers = sorted({code.text for code in codes} | (markers_met - {""}))
        remedy = (
            "it is far from the rest, like a code for a missing value; give "
            f"--missing={','.join(markers)}, or --missing= if it is real "
            f"(missing={markers} or missing=[] in read_csv)"
        )
        raise columns.fault(codes[0].place, codes[0].line, codes[0].text, remedy)


def _find_codes(columns: Columns, j: int, tally: ColumnTally) -> list[Code]:
    whole = tally.whole()
    extremes = [value for value in (whole.low, whole.high) if is_all_nines(value)]
    if not extremes:
        return []
    first_lines: dict[float, int] = {}
    rest = Extent()
    for block, values in columns.read({j: ""}):
        ordinary = []
        for line, value in zip(block.lines, values[j]):
            if value is not None and is_all_nines(value):
                first_lines.setdefault(value, line)
            elif value is not None:
                ordinary.append(value)
        rest = rest.plus(ordinary)
        if rest.size > MANY and not any(_is_code(value, rest) for value in extremes):
            return []  # More rows could only bring the rest closer to them.
    return [
        Code(j, line, str(value).removesuffix(".0"))
        for value, line in first_lines.items()
        if _is_code(value, rest)
    ]


def _is_code(value: float, rest: Extent) -> bool:
    return is_far_outside(value, rest.size, rest.low, rest.high)

"""The columns of a file as values: each column's format is found, and its cells are read by it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any

from .blocks import Block
from .decimal_mark import COMMA_OR_LIST, UNSURE, agreed_mark, mark_shown
from .formats import Format
from .layout import FileLayout
from .missing import Markers
from .numbers import needs_point
from .options import Options
from .profile import Profile

_SAMPLE = 100  # Rows from which a column of plain numbers is known, without a pass of its own.

Ways = dict[int, str]  # By a column's place, how it is wanted: "", "labels" or "text".


class Columns:
    """blocks starts a pass over the cells. fallbacks may hold a "decimal" mark and a "dates" order,
    for use where the file itself leaves a doubt. fault makes the error for a cell of a column."""

    def __init__(
        self,
        blocks: Callable[[], Iterator[Block]],
        layout: FileLayout,
        options: Options,
        fallbacks: dict[str, Any],
        fault: Callable[[int, int, str, str], ValueError],
    ) -> None:
        self.blocks, self.layout, self.options = blocks, layout, options
        self.fallbacks, self.fault = fallbacks, fault
        self.markers = Markers(options.missing)
        self._profiles: dict[int, Profile] = {}
        self._openings: dict[int, Format | None] = {}

    def formats(self, ways: Ways) -> dict[int, Format]:
        """A column that opens with plain numbers is taken at its word. Others are seen whole."""
        self._profile([j for j, way in ways.items() if way == "labels" or self._is_unknown(j, way)])
        in_use = [j for j, way in ways.items() if not way]
        return {j: self._format(j, way, in_use) for j, way in ways.items()}

    def read(self, ways: Ways) -> Iterator[tuple[Block, dict[int, list[Any]]]]:
        formats = self.formats(ways)
        for block in self.blocks():
            values = {}
            for j, way in ways.items():
                cells = block.columns[j]
                if way != "text" and j not in self._profiles:
                    if (plain := formats[j].read_plain(cells, self.markers)) is not None:
                        values[j] = plain
                        continue
                    # The numbers so far stand, whatever else the column turns out to hold.
                    self._profile([k for k in ways if ways[k] != "text"])
                    formats = self.formats(ways)
                values[j] = formats[j].read(cells, self.markers)
            yield block, values

    def shared_mark(self, in_use: Sequence[int] = ()) -> str:
        """What the columns' first rows say about the file's decimal mark."""
        shown = set(self._marks)
        if any(self._marks[j] == COMMA_OR_LIST for j in in_use):  # One that is fitted is no list.
            shown.add(",")
        return agreed_mark(shown)

    @cached_property
    def _marks(self) -> list[str]:
        return [mark_shown(cells, self.markers) for cells in self._sample.columns]

    def _is_unknown(self, j: int, way: str) -> bool:
        return way != "text" and self._opening(j) is None

    def _format(self, j: int, way: str, in_use: list[int]) -> Format:
        if way == "text":
            return Format("text")
        opening = self._opening(j)
        if opening and j not in self._profiles:
            return opening
        profile = self._profiles[j]
        kind = profile.kind(labels=way == "labels", opens_with_numbers=opening is not None)
        if kind == "number":
            given = opening.decimal if opening else self.options.decimal
            return profile.number_format(given, partial(self._fallback_mark, in_use=in_use))
        if kind == "date":
            return profile.date_format(self.options.dates, self.fallbacks.get("dates"))
        return Format(kind)

    def _profile(self, places: list[int]) -> None:
        """One pass over those of these columns that have not had one."""
        new = {j: self._new_profile(j) for j in places if j not in self._profiles}
        if new:
            for block in self.blocks():
                for j, profile in new.items():
                    profile.add(block.lines, block.columns[j])
            self._profiles.update(new)

    def _new_profile(self, j: int) -> Profile:
        return Profile(self.markers, partial(self.fault, j))

    def _opening(self, j: int) -> Format | None:
        """The format of a column whose first rows are plain numbers that leave no doubt."""
        if j not in self._openings:
            cells = self._sample.columns[j]
            values = Format("number", decimal=".").read_plain(cells, self.markers)
            has_numbers = values is not None and values.count(None) < len(values)
            self._openings[j] = self._plain_format(cells) if has_numbers else None
        return self._openings[j]

    def _plain_format(self, cells: list[str]) -> Format | None:
        pointed = [cell for cell in cells if "." in cell and cell not in self.markers.texts]
        if not pointed:
            return Format("number", decimal=self.options.decimal or "")
        if self.options.decimal:
            mark = self.options.decimal
        elif any(map(needs_point, pointed)):
            mark = "."
        else:
            mark = self._fallback_mark(pointed[0])
        return Format("number", decimal=".") if mark == "." else None

    def _fallback_mark(self, ambiguous: str, in_use: Sequence[int] = ()) -> str:
        """The other columns decide, then the fitted file. Between commas, a point is decimal."""
        shared = self.shared_mark(in_use)
        if shared not in ("", UNSURE):
            return shared
        if self.fallbacks.get("decimal"):
            return str(self.fallbacks["decimal"])
        between_commas = self.layout.delimiter == "," and len(self.layout.names) > 1
        return "." if between_commas and "." in ambiguous and shared != UNSURE else ""

    @cached_property
    def _sample(self) -> Block:
        sample = Block([], [[] for _ in self.layout.names], [])
        for block in self.blocks():
            room = _SAMPLE - len(sample.lines)
            sample.lines.extend(block.lines[:room])
            for cells, more in zip(sample.columns, block.columns):
                cells.extend(more[:room])
            if len(sample.lines) == _SAMPLE:
                break
        return sample

"""What the reader of a formula's summary must be told about its data."""

from __future__ import annotations

from copy import deepcopy
from datetime import date
from typing import Any, NamedTuple

from .design import Design
from .rows import Rows


class Reading(NamedTuple):
    """How the rows were read: how many were left out, notes on it, and how a file was spelt."""

    dropped: int
    notes: list[str]
    conventions: dict[str, Any]

    def saved(self) -> dict[str, Any]:
        conventions = deepcopy(self.conventions) or None
        return {"dropped": self.dropped, "notes": self.notes[:], "conventions": conventions}

    @staticmethod
    def restored(saved: dict[str, Any]) -> Reading:
        dropped, notes = int(saved["dropped"]), saved["notes"]
        if notes is None:  # Format 1 kept only the count.
            notes = _left_out(dropped, [])
        return Reading(dropped, notes[:], deepcopy(saved["conventions"] or {}))


def reading_of(rows: Rows) -> Reading:
    """For rows that have been read to the end."""
    source, names, gaps = rows.source, list(rows.wanted), []
    for name in rows.gaps:
        markers = [marker or "empty" for marker in source.markers(name)] if name in names else []
        gaps.append(f"{name} ({', '.join(markers)})" if markers else name)
    notes = source.notes(names) + _left_out(rows.dropped, gaps)
    return Reading(rows.dropped, notes, source.conventions(names))


def _left_out(count: int, gaps: list[str]) -> list[str]:
    if not count:
        return []
    rows = "1 row" if count == 1 else f"{count:,} rows"
    where = f", in {', '.join(gaps)}" if gaps else ""
    return [f"Left out: {rows} with missing values{where}."]


def design_notes(design: Design) -> list[str]:
    notes = [
        f"{name} is in days from {date.fromordinal(origin)}."
        for name, origin in sorted(design.origins.items())
    ]
    baselines = [f"{factor} = {level}" for factor, level in design.baselines().items()]
    if baselines:
        notes.append(f"Baseline: {', '.join(baselines)}.")
    return notes

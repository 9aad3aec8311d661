"""The command line's results as text or as JSON."""

from __future__ import annotations

import json
from datetime import datetime
from math import isfinite
from typing import Any

from ..stats.printing import aligned


def report_text(results: dict[str, Any], level: float) -> str:
    if "source" in results:  # Alone, so that it can go straight into a file.
        return str(results["source"]).rstrip("\n")
    sections = [
        "explanation",
        "summary" if "summary" in results else "equation",
        "anova",
        "diagnosis",
    ]
    parts = [str(results[name]) for name in sections if name in results]
    limits = [f"{50 + side * 50 * level:g}%" for side in (-1, 1)]
    if "predictions" in results:
        rows = [["New row", results["predicted"], *(limits if "summary" in results else [])]]
        for number, row in enumerate(results["predictions"], 1):
            rows.append([str(number), *map(_cell_text, row.values())])
        parts.append("\n".join(aligned(rows)))
    if "inverse" in results:
        found = results["inverse"]
        header = [f"Reading of {found['response']}", found["name"], *limits]
        cells = [_cell_text(found[key]) for key in ("y", "x", "low", "high")]
        parts.append("\n".join(aligned([header, cells])))
    return "\n\n".join(parts)


def _cell_text(value: float | datetime) -> str:
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M}"
    return f"{value:.0f}" if 1e7 <= abs(value) < 1e15 else f"{value:.7g}"  # Timestamps stay whole.


def report_json(results: dict[str, Any]) -> str:
    """The summary's own fields stand at the top, beside the other results."""
    fields = vars(results["summary"]) if "summary" in results else {}
    others = {name: value for name, value in results.items() if name != "summary"}
    return json.dumps(_as_json({**fields, **others}), indent=2)


def _as_json(value: Any) -> Any:
    if isinstance(value, float):
        return value if isfinite(value) else None  # JSON has no NaN or infinity.
    if isinstance(value, (str, int)):
        return value
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds")
    if isinstance(value, list):
        return [_as_json(item) for item in value]
    if not isinstance(value, dict):
        value = value._asdict() if hasattr(value, "_asdict") else vars(value)
    return {key: _as_json(item) for key, item in value.items()}

"""Class labels: reading them and ordering them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from .cells import shown, unwrap
from .tables import Layout, split_columns


def is_missing(value: Any) -> bool:
    """None, and whatever does not equal itself: NaN, and pandas' NaT and NA."""
    try:
        return value is None or bool(value != value)
    except (TypeError, ArithmeticError):
        return True


def read_labels(y: Any, name: str, like: Layout | None = None) -> tuple[list[list[Any]], Layout]:
    """As read_columns, for one column that may hold any values."""
    columns, layout = split_columns(y, name, like)
    if len(columns) != 1:
        raise ValueError(f"{name} has {len(columns)} columns: give one label for each row")
    labels = columns[0]
    if not set(map(type, labels)) <= {str, int, bool}:
        labels = list(map(unwrap, labels))
        for row, label in enumerate(labels):
            if is_missing(label) or label.__hash__ is None:
                raise ValueError(
                    f"{name} row {row} is {shown(label)}: fill in a label, or leave the row out"
                )
    return [labels], Layout(layout.labels, flat=True)


def sorted_labels(labels: Iterable[Any]) -> list[Any]:
    distinct = set(labels)
    try:
        return sorted(distinct)
    except TypeError:
        return sorted(distinct, key=repr)

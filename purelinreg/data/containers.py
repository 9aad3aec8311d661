"""The many things that hold data, reduced to two: a list, or columns with names."""

from __future__ import annotations

from ..arithmetic.compat import MICROPYTHON, SHORTCUTS
from .cells import shown, unwrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..matrix import Vector

MAX_COLUMNS = 1000


def is_sequence(value: Any) -> bool:
    if isinstance(value, (int, float, str, bytes)):
        return False
    try:
        iter(value)
    except TypeError:
        return False
    return True


def as_list(values: Any, name: str) -> Vector:
    if not MICROPYTHON and type(values) is not list:
        values = unwrap(materialised(values, name))
    if type(values) is list:
        return values
    if not is_sequence(values) or isinstance(values, (set, frozenset, dict)):
        raise ValueError(f"{name} is {shown(values)}: give a list of values")
    return list(values)


def as_table(X: Any, name: str) -> Any:
    """X as something with named columns, or else as a list of values or of rows."""
    if type(X) is list and X and type(X[0]) in (list, float, int):
        return X
    if SHORTCUTS and type(X) is list and set(map(type, X)) == {dict}:
        return _records_as_columns(X, name)
    if not MICROPYTHON:
        X = materialised(X, name)
        if hasattr(X, "columns") or isinstance(X, dict):
            check_same_order({name: X})
            return X
        X = _with_names(X) or unwrap(X)
    if hasattr(X, "items"):
        return X
    if not is_sequence(X) or isinstance(X, (set, frozenset)):
        raise ValueError(f"{name} is {shown(X)}: give a list of values")
    rows: Vector = []
    for row in X:
        rows.append(_own_copy(row, name, len(rows)))  # A generator may refill one list each time.
        if len(rows) == 1 and isinstance(rows[0], (tuple, dict)):
            check_width(len(rows[0]), name)
    return _records_as_columns(rows, name) if rows and type(rows[0]) is dict else rows


def _own_copy(row: Any, name: str, index: int) -> Any:
    """A row as a tuple or, if its values have names, as a dict."""
    if type(row) in (float, int, tuple):
        return row
    if type(row) in (list, dict):
        return tuple(row) if type(row) is list else row.copy()
    if hasattr(row, "keys"):
        return dict(row)
    if not MICROPYTHON and _with_names(row):
        return _with_names(row)
    return tuple(as_list(row, f"{name} row {index}")) if is_sequence(row) else row


def _with_names(value: Any) -> dict[str, Any] | None:
    """A named tuple, or a structured array or one of its records, as a dict."""
    if hasattr(value, "_fields"):
        return dict(zip(value._fields, value))
    names = getattr(getattr(value, "dtype", None), "names", None)
    return {name: value[name] for name in names} if names else None


def _records_as_columns(rows: Vector, name: str) -> dict[Any, Vector]:
    for i, row in enumerate(rows):
        if type(row) is not dict:
            raise ValueError(f"{name} row {i} is {shown(row)}: give a dict, as in row 0")
    keys = {key: None for row in rows for key in row}
    check_width(len(keys), name)
    return {key: [row.get(key) for row in rows] for key in keys}


def column_keys(table: Any) -> list[Any]:
    return list(table.columns if hasattr(table, "columns") else table.keys())


def materialised(X: Any, name: str) -> Any:
    """Sparse matrices, Arrow tables and other array-likes as something that can be read."""
    kind = type(X)  # The class is asked, because a data frame answers to its columns' names too.
    for method in ("collect", "compute"):
        if hasattr(kind, method):
            raise ValueError(f"{name} is a lazy {kind.__name__}: pass {name}.{method}()")
    if hasattr(kind, "toarray"):
        check_width(X.shape[-1], name)
        return X.toarray()
    if hasattr(kind, "to_pydict"):
        if len(set(X.column_names)) < len(X.column_names):
            raise ValueError(f"{name} has two columns of one name: rename one")
        return X.to_pydict()
    return X.__array__() if hasattr(kind, "__array__") and not hasattr(kind, "__len__") else X


def check_same_order(given: dict[str, Any]) -> None:
    """Rows are paired by position, so refuse pandas objects whose indexes pair them otherwise."""
    indexes = {}
    for name, values in given.items():
        parts = values if isinstance(values, dict) else {None: values}
        for key, part in parts.items():
            if hasattr(part, "iloc"):
                indexes[name if key is None else f"{name} column {key!r}"] = part.index
    seen: dict[str, Any] = {}
    for name, index in indexes.items():
        if any(index.equals(earlier) for earlier in seen.values()):
            continue
        for other, earlier in seen.items():
            if len(index) == len(earlier) and index.isin(earlier).all():
                raise ValueError(
                    f"{name} has the index of {other} in another order: line them up with "
                    "sort_index(), or use to_numpy() if the rows are meant to pair by position"
                )
        seen[name] = index


def check_rows(rows: int, name: str, expected: int, other: str) -> None:
    if rows != expected:
        raise ValueError(f"{name} has {rows} rows but {other} has {expected}: make them match")


def check_width(width: int, name: str) -> None:
    if width > MAX_COLUMNS:
        raise ValueError(
            f"{name} has {width:,} columns and the limit is {MAX_COLUMNS:,}: "
            "use fewer, and check that each row is one observation"
        )
    if not width:
        raise ValueError(f"{name} has no columns: give at least one")

"""X or y, in whatever shape it came, as columns."""

from __future__ import annotations

from ..arithmetic.compat import BLOCK, MICROPYTHON
from .cells import as_numbers, shown, unwrap
from .containers import (
    as_list,
    as_table,
    check_rows,
    check_width,
    column_keys,
    is_sequence,
    materialised,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..matrix import Matrix, Vector


class Layout:
    """How X or y was given.

    labels holds the columns' names, or else their positions. flat means one list with no rows
    inside it, and is_array that it was a numpy or pandas object. For the columns of a formula,
    shared lists each SharedVariable.
    """

    def __init__(
        self, labels: list[Any], flat: bool = False, is_array: bool = False, shared: Any = ()
    ) -> None:
        self.labels, self.flat, self.is_array, self.shared = labels, flat, is_array, shared
        self.named = bool(labels) and isinstance(labels[0], str)

    def names(self, letter: str) -> list[str]:
        """Columns without names are called x0, x1, ..., or just x if flat."""
        if self.named:
            return self.labels[:]
        return [letter] if self.flat else [f"{letter}{j}" for j in self.labels]


FLAT_LIST = Layout([0], flat=True)


def is_array(X: Any) -> bool:
    """Whether X comes from numpy, pandas or scipy, whose users expect arrays back."""
    if MICROPYTHON:
        return False
    else:
        return hasattr(X, "ndim") and X.ndim > 0 and hasattr(X, "astype")


def read_columns(X: Any, name: str, like: Layout | None = None) -> tuple[Matrix, Layout]:
    """The columns of X, as numbers. Given the layout of an earlier X, the columns that match it."""
    columns, layout = split_columns(X, name, like)
    if like and len(columns) != len(like.labels):
        if columns and not columns[0]:
            return [[] for _ in like.labels], like
        remedy = f"give rows of {len(like.labels)}, as in the fit, each in a list of its own"
        raise ValueError(f"{name} has {len(columns)} columns: {remedy}")
    if layout.flat:
        return [as_numbers(columns[0], name)], layout
    return [as_numbers(cells, name, label) for cells, label in zip(columns, layout.labels)], layout


def split_columns(X: Any, name: str, like: Layout | None = None) -> tuple[Matrix, Layout]:
    """The columns of X, with their cells unchecked."""
    if type(X) is list and X and type(X[0]) in (float, int, bool, str):
        return [X], FLAT_LIST
    array = type(X) is not list and is_array(X)
    if not MICROPYTHON and array:
        X = materialised(X, name)
        if X.ndim == 2 and hasattr(type(X), "tolist"):
            check_width(X.shape[1], name)
            return unwrap(X.T), Layout(list(range(X.shape[1])), is_array=True)
    table = as_table(X, name)
    if type(table) is not list:
        columns, labels = _named_columns(table, name, like)
        return columns, Layout(labels, is_array=array)
    if table and is_sequence(table[0]):
        return _transposed(table, name), Layout(list(range(len(table[0]))), is_array=array)
    title = getattr(X, "name", None)  # A Series may have one.
    return [table], Layout([title if title and isinstance(title, str) else 0], True, array)


def _named_columns(table: Any, name: str, like: Layout | None) -> tuple[Matrix, list[Any]]:
    keys = column_keys(table)
    key_of = {str(key): key for key in keys}
    labels = like.labels if like and like.named else [str(key) for key in keys]
    check_width(len(labels), name)
    if len(key_of) < len(keys):  # Repeated names cannot be matched, so go by position.
        if like and like.named:
            raise ValueError(f"{name} has two columns of one name, {shown(keys)}: rename one")
        return [as_list(column, name) for _, column in table.items()], list(range(len(keys)))
    columns = []
    for label in labels:
        if label not in key_of:
            raise ValueError(f"{name} has no column {label!r}: the model needs {shown(labels)}")
        place = f"{name} column {label!r}"
        columns.append(as_list(table[key_of[label]], place))
        check_rows(len(columns[-1]), place, len(columns[0]), f"column {labels[0]!r}")
    return columns, labels


def _transposed(rows: Matrix, name: str) -> Matrix:
    """A block of rows is laid end to end, and every so-manyth cell then makes a column."""
    kind, width = type(rows[0]), len(rows[0])
    check_width(width, name)
    columns: Matrix = [[] for _ in range(width)]
    for start in range(0, len(rows), BLOCK):
        cells: Vector = []
        for row in rows[start : start + BLOCK]:
            if type(row) is not kind or len(row) != width:
                place = f"{name} row {start + len(cells) // width}"
                row = as_list(row, place)
                if len(row) != width:
                    raise ValueError(f"{place} is {shown(row)}: give it {width} values, like row 0")
            cells += row
        for j, column in enumerate(columns):
            column += cells[j::width]
    return columns


def read_new_rows(X: Any, like: Layout) -> tuple[Matrix, bool]:
    """The columns to predict from, and whether X was one row given without its outer list."""
    if not MICROPYTHON and not like.flat and _is_row_of_frame(X, like):
        X = dict(X)
    elif isinstance(X, (float, int, bool)) or hasattr(type(X), "as_integer_ratio"):
        X = [[X]]
    elif not MICROPYTHON and getattr(X, "ndim", None) == 0 and not X.dtype.names:
        X = [[unwrap(X)]]  # One of numpy's numbers.
    if getattr(X, "ndim", 0) == 2:  # Even if it is a dict inside, as some sparse matrices are.
        return read_columns(X, "X", like)[0], False
    table = as_table(X, "X")
    if type(table) is list:
        single = bool(table) and not like.flat and not is_sequence(table[0])
    else:
        single = is_one_record(table)
    return read_columns([table] if single else table, "X", like)[0], single


def _is_row_of_frame(X: Any, like: Layout) -> bool:
    """Such a row is a Series that has the names of columns for its index, not for its own name."""
    if not (like.named and hasattr(X, "iloc") and X.ndim == 1):
        return False
    return X.name not in like.labels and not set(like.labels).isdisjoint(map(str, X.index))


def is_one_record(table: Any) -> bool:
    """Whether a dict holds one value for each name, rather than a column of them."""
    return isinstance(table, dict) and not any(map(is_sequence, table.values()))

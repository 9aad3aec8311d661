"""Whatever shape X, y and the weights come in, turned into checked columns of numbers."""

from __future__ import annotations

from ..arithmetic.compat import BLOCK, fsum
from .cells import as_list, is_sequence, logarithms, numbers, shown, unwrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..matrix import Matrix, Vector

MAX_COLUMNS = 1000


class Layout:
    """How X or y was given: its columns' names (or positions), and whether it was a flat list."""

    def __init__(self, labels: list[Any], flat: bool = False) -> None:
        self.labels, self.flat = labels, flat
        self.named = bool(labels) and isinstance(labels[0], str)

    def names(self, letter: str) -> list[str]:
        if self.named:
            return self.labels
        return [letter] if self.flat else [f"{letter}{j}" for j in self.labels]


class Data:
    """The columns of X and of y (the targets), and the weights if there are any."""

    positions: list[int] | None = None  # Where the rows stood, if not at 0, 1, 2, ...
    unit = "row"

    def __init__(
        self, columns: list[Any], x: Layout, targets: Matrix, y: Layout, weights: Any = None
    ) -> None:
        self.columns, self.x, self.targets, self.y = columns, x, targets, y
        self.raw = columns  # Still X itself once a curve has put its terms in columns.
        self.rows = len(targets[0])
        if columns:
            check_rows(self.rows, "y", len(columns[0]), "X")
        self.weights = None if weights is None else read_weights(weights, self.rows)
        self.n = self.rows - (self.weights or []).count(0)  # A row of weight 0 is not counted.

    def count(self) -> list[int]:
        """The number of rows that have weight, and the log_total of their weights."""
        return [self.n, log_total(self.weights) if self.weights else 0]


def read_data(X: Any, y: Any, weights: Any = None, like: Layout | None = None) -> Data:
    return Data(*read_columns(X, "X", like), *read_columns(y, "y"), weights)


def read_columns(X: Any, name: str, like: Layout | None = None) -> tuple[Matrix, Layout]:
    """The columns of X. Given the layout of an earlier X, the columns that match it."""
    columns, layout = split_columns(X, name, like)
    if like and len(columns) != len(like.labels):
        if columns and not columns[0]:
            return [[] for _ in like.labels], like
        remedy = f"give rows of {len(like.labels)}, as in the fit, each in a list of its own"
        raise ValueError(f"{name} has {len(columns)} columns: {remedy}")
    if layout.flat:
        return [numbers(columns[0], name)], layout
    return [numbers(column, name, label) for column, label in zip(columns, layout.labels)], layout


def split_columns(X: Any, name: str, like: Layout | None = None) -> tuple[Matrix, Layout]:
    if len(getattr(X, "shape", ())) == 2:
        check_width(X.shape[1], name)
        if hasattr(X, "tolist"):
            return unwrap(X.T), Layout(list(range(X.shape[1])))
    title, X = getattr(X, "name", None), as_table(X, name)  # A Series may have a name.
    if type(X) is not list:
        return _named_columns(X, name, like)
    if not X or not is_sequence(X[0]):
        return [X], Layout([title if title and isinstance(title, str) else 0], flat=True)
    return _transposed(X, name), Layout(list(range(len(X[0]))))


def as_table(X: Any, name: str) -> Any:
    """X as something with named columns, or else as a list."""
    X = unwrap(X)
    if type(X) is list and X and type(X[0]) in (list, float, int):
        return X
    if hasattr(X, "columns") or hasattr(X, "items"):
        return X
    if type(X) is not list and is_sequence(X) and not isinstance(X, (set, frozenset)):
        source, X = X, []
        for row in source:  # A generator may refill one list for every row, so copy each.
            if type(row) in (list, tuple) or is_sequence(row):
                row = dict(row) if hasattr(row, "items") else _copied(row, name, len(X))
            X.append(row)
    X = as_list(X, name)
    if X and hasattr(X[0], "items"):
        for i, row in enumerate(X):
            if not hasattr(row, "items"):
                raise ValueError(f"{name} row {i} is {shown(row)}: give a dict, as in row 0")
        keys = {key: None for row in X for key in row.keys()}  # noqa: SIM118 (a Series has no "in")
        check_width(len(keys), name)
        return {key: [row.get(key) for row in X] for key in keys}
    if X and is_sequence(X[0]) and not isinstance(X[0], (list, tuple)):
        return [as_list(row, f"{name} row {i}") for i, row in enumerate(X)]
    return X


def _copied(row: Any, name: str, index: int) -> tuple[Any, ...]:
    values = tuple(row if type(row) in (list, tuple) else as_list(row, f"{name} row {index}"))
    if not index:
        check_width(len(values), name)
    return values


def column_keys(table: Any) -> list[Any]:
    return list(table.columns if hasattr(table, "columns") else table.keys())


def _named_columns(table: Any, name: str, like: Layout | None) -> tuple[Matrix, Layout]:
    keys = column_keys(table)
    key_of = {str(key): key for key in keys}
    labels = like.labels if like and like.named else [str(key) for key in keys]
    check_width(len(labels), name)
    if len(key_of) < len(keys):  # Repeated names cannot be matched, so go by position.
        if like and like.named:
            raise ValueError(f"{name} has two columns of one name, {shown(keys)}: rename one")
        columns = [as_list(column, name) for _, column in table.items()]
        return columns, Layout(list(range(len(keys))))
    columns = []
    for label in labels:
        if label not in key_of:
            raise ValueError(f"{name} has no column {label!r}: the model needs {shown(labels)}")
        place = f"{name} column {label!r}"
        columns.append(as_list(table[key_of[label]], place))
        check_rows(len(columns[-1]), place, len(columns[0]), f"column {labels[0]!r}")
    return columns, Layout(labels)


def _transposed(rows: Matrix, name: str) -> Matrix:
    kind, width = type(rows[0]), len(rows[0])
    check_width(width, name)
    columns: Matrix = [[] for _ in range(width)]
    for start in range(0, len(rows), BLOCK):
        cells: Vector = []
        for row in rows[start : start + BLOCK]:
            if type(row) is not kind or len(row) != width:
                row = _regular(row, width, name, start + len(cells) // width)
            cells += row
        for j, column in enumerate(columns):
            column += cells[j::width]
    return columns


def _regular(row: Any, width: int, name: str, index: int) -> Any:
    row = as_list(row, f"{name} row {index}")
    if len(row) != width:
        raise ValueError(f"{name} row {index} is {shown(row)}: give it {width} values, like row 0")
    return row


def read_new_rows(X: Any, like: Layout) -> tuple[Matrix, bool]:
    """The columns to predict from, and whether X was one row given without its outer list."""
    if like.named and hasattr(X, "iloc") and X.ndim == 1 and like.labels[0] in map(str, X.index):
        X = X.to_dict()  # A row of a data frame still knows its columns' names.
    X = unwrap(X)
    X = as_table(X if is_sequence(X) else [[X]], "X")
    if type(X) is list:
        single = bool(X) and not like.flat and not is_sequence(X[0])
    else:
        single = isinstance(X, dict) and not any(map(is_sequence, X.values()))
    return read_columns([X] if single else X, "X", like)[0], single


def read_weights(weights: Any, rows: int) -> Vector:
    column = numbers(as_list(weights, "sample_weight"), "sample_weight")
    check_rows(len(column), "sample_weight", rows, "y")
    if column and min(column) < 0:
        row = [weight < 0 for weight in column].index(True)
        raise ValueError(f"sample_weight row {row} is {shown(column[row])}: use 0 or more")
    return column


def log_total(weights: Vector) -> int:
    """Σ log(weight), for AIC. In units of 2⁻⁵², so that a stream can keep it with its integers."""
    return int(fsum(logarithms(list(filter(None, weights)), "sample_weight")) * 2.0**52)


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

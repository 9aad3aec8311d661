"""Reads X, y and weights from lists, arrays or data frames into columns."""

lazy from collections.abc import Sequence
lazy from typing import Any

from .cells import Number, Saved, as_numbers, is_mapping, is_missing, shown, unwrap

type Cells = list[Any]  # A column as the user gave it, before its cells are checked.
type Labels = list[str] | list[int]

BLOCK = 512  # Rows at a time: few enough to stay in the processor's cache.
MAX_COLUMNS = 1000
MAX_DEGREE = 30  # The exact sums lengthen with the degree, and time grows with its fifth power.


class Shape:
    """The form in which the user gave X or y.

    labels holds the columns' names, or else their positions. flat means that it was one list of
    values, not of rows; is_array that it was a numpy or pandas object; and has_float32 that some of
    it was held in 32 bits.
    """

    def __init__(
        self, labels: Labels, flat: bool = False, is_array: bool = False, has_float32: bool = False
    ) -> None:
        self.labels, self.flat = labels, flat
        self.is_array, self.has_float32 = is_array, has_float32
        self.named = bool(labels) and isinstance(labels[0], str)

    def names(self, letter: str) -> list[str]:
        """The columns' names. With letter "x", unnamed ones are x0, x1, ..., or just x if flat."""
        if self.named:
            return list(map(str, self.labels))
        return [letter] if self.flat else [f"{letter}{j}" for j in self.labels]

    def saved(self) -> Saved:
        return {"labels": self.labels[:], "flat": self.flat, "has_float32": self.has_float32}

    @staticmethod
    def restored(saved: Saved) -> Shape:
        return Shape(saved["labels"][:], saved["flat"], has_float32=saved["has_float32"])


FLAT_LIST = Shape([0], flat=True)


def read_columns(
    X: object, name: str, like: Shape | None = None
) -> tuple[list[list[Number]], Shape]:
    """The columns of X as numbers, and its Shape. like is an earlier Shape that X must match."""
    columns, shape = split_columns(X, name, like)
    if like and len(columns) != len(like.labels):
        if columns and not columns[0]:
            return [[] for _ in like.labels], like
        remedy = f"give rows of {len(like.labels)}, as in the fit, each in a list of its own"
        raise ValueError(f"{name} has {len(columns)} columns: {remedy}")
    return checked_columns(columns, shape, name), shape


def checked_columns(columns: Sequence[Any], shape: Shape, name: str) -> list[list[Number]]:
    if shape.flat:
        return [as_numbers(columns[0], name)]
    return [as_numbers(cells, name, label) for cells, label in zip(columns, shape.labels)]


def split_columns(X: Any, name: str, like: Shape | None = None) -> tuple[list[Cells], Shape]:
    """The columns of X, with their cells unchecked."""
    if type(X) is list and X and type(X[0]) in (float, int, bool, str):
        return [X], FLAT_LIST
    if type(X) is list and X and type(X[0]) is list:
        return _transposed(X, name), Shape(list(range(len(X[0]))))
    array = is_array(X)
    X = materialised(X, name)
    short = holds_float32(X)
    if array and X.ndim == 2 and hasattr(type(X), "tolist"):
        check_width(X.shape[1], name)
        return unwrap(X.T), Shape(list(range(X.shape[1])), False, True, short)
    table = as_table(X, name)
    if type(table) is not list:
        columns, labels = _named_columns(table, name, like)
        return columns, Shape(labels, False, array, short)
    if table and is_sequence(table[0]):
        return _transposed(table, name), Shape(list(range(len(table[0]))), False, array, short)
    title = getattr(X, "name", None)  # A Series may have one.
    return [table], Shape([title] if title and isinstance(title, str) else [0], True, array, short)


def _named_columns(table: Any, name: str, like: Shape | None) -> tuple[list[Cells], Labels]:
    keys = column_keys(table)
    key_of = {str(key): key for key in keys}
    labels = like.names(name) if like and like.named else [str(key) for key in keys]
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


def _transposed(rows: list[Cells], name: str) -> list[Cells]:
    """A block of rows is laid end to end, and every so-manyth cell then makes a column."""
    kind, width = type(rows[0]), len(rows[0])
    check_width(width, name)
    columns: list[Cells] = [[] for _ in range(width)]
    for start in range(0, len(rows), BLOCK):
        cells: Cells = []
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


def read_new_rows(X: Any, like: Shape) -> tuple[list[list[Number]], bool]:
    """The columns to predict from, and whether X was one row given without its outer list."""
    if not like.flat and _is_row_of_frame(X, like):
        X = dict(X)
    elif isinstance(X, (float, int, bool)) or hasattr(type(X), "as_integer_ratio"):
        X = [[X]]
    elif getattr(X, "ndim", None) == 0 and not X.dtype.names:
        X = [[unwrap(X)]]  # One of numpy's numbers.
    if getattr(X, "ndim", 0) == 2:  # Even if it is a dict inside, as some sparse matrices are.
        return read_columns(X, "X", like)[0], False
    table = as_table(X, "X")
    if type(table) is list:
        single = bool(table) and not like.flat and not is_sequence(table[0])
    else:
        single = is_one_record(table)
    return read_columns([table] if single else table, "X", like)[0], single


def _is_row_of_frame(X: Any, like: Shape) -> bool:
    """Whether X is one row of a pandas frame: a Series indexed by the model's column names."""
    if not (like.named and hasattr(X, "iloc") and X.ndim == 1):
        return False
    return X.name not in like.labels and not set(like.labels).isdisjoint(map(str, X.index))


def is_one_record(table: object) -> bool:
    """Whether a mapping holds one value for each name, rather than a column of them."""
    return is_mapping(table) and not any(map(is_sequence, _as_mapping(table).values()))


def _as_mapping(X: Any) -> Any:
    """X itself if it is a mapping, or else {None: X}, so that callers can loop over either.

    A table from read_csv counts as one value, since it reads a column only when asked for it.
    """
    return X if is_mapping(X) and not hasattr(X, "chunks") else {None: X}


def read_labels(y: object, name: str) -> tuple[list[Cells], Shape]:
    """Read y as one column of class labels, which may be of any hashable type but not missing."""
    columns, shape = split_columns(y, name)
    if len(columns) != 1:
        raise ValueError(f"{name} has {len(columns)} columns: give one label for each row")
    labels = columns[0]
    if not set(map(type, labels)) <= {str, int, bool}:
        labels = list(map(unwrap, labels))
        for row, label in enumerate(labels):
            if is_missing(label) or getattr(label, "__hash__", True) is None:
                raise ValueError(
                    f"{name} row {row} is {shown(label)}: fill in a label, or leave the row out"
                )
    return [labels], Shape(shape.labels, flat=True)


def read_weights(weights: object, rows: int, beside: str) -> list[Number]:
    column = as_numbers(as_list(weights, "sample_weight"), "sample_weight")
    check_rows(len(column), "sample_weight", rows, beside)
    if column and min(column) < 0:
        row = [weight < 0 for weight in column].index(True)
        raise ValueError(f"sample_weight row {row} is {shown(column[row])}: use 0 or more")
    return column


def is_array(X: Any) -> bool:
    """Whether X comes from numpy, pandas or scipy, whose users expect arrays back."""
    return hasattr(X, "ndim") and X.ndim > 0 and hasattr(X, "astype")


def holds_float32(X: Any) -> bool:
    """Whether X, or a column of it, declares that it holds 32-bit floats."""
    types: list[str] = []
    for part in _as_mapping(X).values():
        is_frame = hasattr(part, "columns") and hasattr(part, "dtypes")
        types += map(str, part.dtypes) if is_frame else [declared_type(part)]
    return any(float_bits(name) == 32 for name in types)


def declared_type(column: Any) -> str:
    """What numpy, pandas, polars or Arrow calls the type of a column's values. For a list, ""."""
    return str(getattr(column, "dtype" if hasattr(column, "dtype") else "type", ""))


def float_bits(type_name: str) -> int:
    """The bits in a float type of this name: 16, 32 or otherwise 64. Arrow's "float" has 32."""
    name = type_name.lower().removesuffix("[pyarrow]")
    if "float16" in name or name == "halffloat":
        return 16
    return 32 if "float32" in name or name == "float" else 64


def declared_levels(column: Any) -> Cells:
    """The categories of a pandas categorical, a polars enum or an ordered Arrow dictionary."""
    name = declared_type(column)
    if name.startswith(("category", "Enum")):
        return as_list(column.dtype.categories, "categories")
    if not (name.startswith("dictionary") and "ordered=1" in name):
        return []
    if hasattr(column, "iloc"):  # pandas can hold an Arrow column.
        column = column.array.__arrow_array__()
    chunks = getattr(column, "chunks", [column])
    return list(dict.fromkeys(level for chunk in chunks for level in unwrap(chunk.dictionary)))


def is_sequence(value: Any) -> bool:
    if isinstance(value, (int, float, str, bytes)):
        return False
    try:
        iter(value)
    except TypeError:
        return False
    return True


def as_list(values: Any, name: str) -> Cells:
    if type(values) is not list:
        values = unwrap(materialised(values, name))
    if type(values) is list:
        return values
    if not is_sequence(values) or isinstance(values, (set, frozenset)) or is_mapping(values):
        raise ValueError(f"{name} is {shown(values)}: give a list of values")
    return list(values)


def as_table(X: Any, name: str) -> Any:
    """X as something with named columns, or else as a list of values or of rows."""
    if type(X) is list and X and type(X[0]) in (list, float, int):
        return X
    if type(X) is list and set(map(type, X)) == {dict}:
        return _records_as_columns(X, name)
    X = materialised(X, name)
    if hasattr(X, "columns") or is_mapping(X):
        check_same_order({name: X})
        return X
    X = _fields_as_dict(X) or unwrap(X)
    if hasattr(X, "items"):
        return X
    if not is_sequence(X) or isinstance(X, (set, frozenset)):
        raise ValueError(f"{name} is {shown(X)}: give a list of values")
    rows: Cells = []
    for row in X:
        rows.append(_own_copy(row, name, len(rows)))  # A generator may refill one list each time.
        if len(rows) == 1 and isinstance(rows[0], (tuple, dict)):
            check_width(len(rows[0]), name)
    return _records_as_columns(rows, name) if rows and type(rows[0]) is dict else rows


def _own_copy(row: Any, name: str, index: int) -> Any:
    """A copy of a row, as a tuple or, if its values have names, as a dict."""
    if type(row) in (float, int, tuple):
        return row
    if type(row) in (list, dict):
        return tuple(row) if type(row) is list else row.copy()
    if hasattr(row, "keys"):
        return dict(row)
    if fields := _fields_as_dict(row):
        return fields
    return tuple(as_list(row, f"{name} row {index}")) if is_sequence(row) else row


def _fields_as_dict(value: Any) -> dict[str, Any] | None:
    """A named tuple, or a structured array or one of its records, as a dict."""
    if hasattr(value, "_fields"):
        return dict(zip(value._fields, value))
    names = getattr(getattr(value, "dtype", None), "names", None)
    return {name: value[name] for name in names} if names else None


def _records_as_columns(rows: Cells, name: str) -> dict[Any, Cells]:
    for i, row in enumerate(rows):
        if type(row) is not dict:
            raise ValueError(f"{name} row {i} is {shown(row)}: give a dict, as in row 0")
    keys = {key: None for row in rows for key in row}
    check_width(len(keys), name)
    return {key: [row.get(key) for row in rows] for key in keys}


def column_keys(table: Any) -> list[Any]:
    return list(table.columns if hasattr(table, "columns") else table.keys())


def materialised(X: Any, name: str) -> Any:
    """Convert a sparse matrix, Arrow table or array-like to an array or dict. Refuse lazy ones."""
    kind = type(X)  # Look methods up on the class, since a frame's columns are attributes too.
    for method in ("collect", "compute"):
        if hasattr(kind, method):
            raise ValueError(f"{name} is a lazy {kind.__name__}: pass {name}.{method}()")
    if hasattr(kind, "toarray"):
        check_width(X.shape[-1], name)
        return X.toarray()
    if hasattr(kind, "to_pydict"):  # Its columns keep their types, which lists would lose.
        if len(set(X.column_names)) < len(X.column_names):
            raise ValueError(f"{name} has two columns of one name: rename one")
        return dict(zip(X.column_names, X.columns, strict=True))
    return X.__array__() if hasattr(kind, "__array__") and not hasattr(kind, "__len__") else X


def check_same_order(given: dict[str, Any]) -> None:
    """Refuse pandas objects with one index in different orders, since rows pair by position."""
    indexes = {}
    for name, values in given.items():
        for key, part in _as_mapping(values).items():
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

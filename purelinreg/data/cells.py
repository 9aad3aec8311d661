"""Checks and conversions for single values (cells), and for columns of them."""

from math import isfinite, log
from operator import mul
lazy from collections.abc import Iterable, Sequence
lazy from decimal import Decimal
lazy from fractions import Fraction
lazy from typing import Any

from ..sums import ratio, whole_numbers

type Number = float | Fraction  # An int counts as a float. A Decimal is held as a Fraction.
type Numbers = Sequence[Number]
type Value = float | Fraction | Decimal  # A number as a user may give it.
type Saved = dict[str, Any]  # Part of a saved model, as JSON.
type Whole = tuple[list[int], int]  # Numerators, and the one denominator that they share.
type Grid = list[list[int]]  # A matrix of whole numbers.
type Inverse = tuple[Grid, int]  # The numerators of an inverse matrix, and their denominator.


def shown(value: object) -> str:
    """The value's repr, cut to 60 characters for an error message."""
    try:
        text = repr(value)
    except ValueError, OverflowError:
        return "a very long number"
    return text if len(text) <= 60 else text[:57] + "..."


def printable(text: str) -> str:
    """The text with line breaks and other control characters written as escapes."""
    if text.isprintable():  # This saves half a second on a table of 100,000 predictions.
        return text
    return "".join([char if char in "\\'" else repr(char)[1:-1] for char in text])


def unwrap(value: Any) -> Any:
    """Convert a numpy, pandas, polars, Arrow or JavaScript value to Python lists and numbers."""
    if type(value) in (list, float, int):
        return value
    if type(value).__name__ == "JsNull":  # Pyodide's form of JavaScript's null.
        return None
    if is_finer_than_microseconds(value):
        value = in_microseconds(value)  # Otherwise tolist would turn the times into ints.
    for method in ("to_pylist", "tolist", "to_list", "to_py"):
        if hasattr(type(value), method):
            return getattr(value, method)()
    return value


def is_finer_than_microseconds(value: Any) -> bool:
    """Whether the value holds numpy times in a unit that Python's own times cannot hold."""
    dtype: Any = getattr(value, "dtype", None)
    is_numpy_time = getattr(dtype, "kind", "") in ("m", "M") and hasattr(value, "flat")
    return is_numpy_time and dtype.name.endswith(("[ns]", "[ps]", "[fs]", "[as]"))


def in_microseconds(numpy_times: Any) -> Any:
    return numpy_times.astype(f"{numpy_times.dtype.kind}8[us]")


def is_mapping(value: object) -> bool:
    """Whether the value is a Mapping. Unlike isinstance, match avoids importing collections."""
    match value:
        case {}:
            return True
    return False


def as_number(value: Any) -> Number:
    """The value as a finite float, an int or a Fraction. A ValueError holds only the remedy."""
    if type(value) is int or (type(value) is float and isfinite(value)):
        return value
    value = unwrap(value)
    if isinstance(value, (int, bool)):
        return int(value)
    if isinstance(value, float) and isfinite(value):
        return float(value)
    if isinstance(value, (str, bytes)):
        raise ValueError("convert text to numbers first")
    if hasattr(value, "toordinal"):
        raise ValueError("use lm, which takes dates, or a number such as a datetime's timestamp()")
    if is_missing(value) or isinstance(value, float):
        raise ValueError("fill it in or leave the row out")
    if not hasattr(value, "as_integer_ratio"):
        raise ValueError("use a number there, or leave the row out")
    try:
        return Fraction(*ratio(value))
    except OverflowError:
        raise ValueError("use a finite number, or leave the row out") from None


def is_missing(value: object) -> bool:
    """Whether the value is None or is unequal to itself, as NaN and pandas' NaT and NA are."""
    try:
        return value is None or bool(value != value)
    except TypeError, ValueError, ArithmeticError:
        return True


def as_numbers(column: list[Any], name: str, label: object = None) -> list[Number]:
    """Apply as_number to every cell. An error gives the place of the first bad one."""
    if not holds_objects(column) and has_finite_sum(column):
        return column
    numbers = []
    for row, value in enumerate(column):
        try:
            numbers.append(as_number(value))
        except ValueError as remedy:
            place = f"{name} row {row}" + ("" if label is None else f", column {label!r}")
            raise ValueError(f"{place} is {shown(value)}: {remedy}") from None
    return numbers


def has_finite_sum(column: list[Any]) -> bool:
    """Whether the sum is finite: a quick proof that no value is None, NaN or infinite."""
    try:
        return isfinite(sum(column))
    except OverflowError, TypeError:
        return False


def fits_in_floats(column: Numbers) -> bool:
    """Whether every value becomes a float without losing a digit."""
    kinds = set(map(type, column))
    if kinds == {float}:
        return True
    limit = 2**53
    return kinds <= {int, bool, float} and all(-limit <= value <= limit for value in column)


def logarithms(column: Numbers, name: str) -> list[float]:
    """Natural logarithms, also of numbers beyond the range of floats."""
    try:
        return list(map(log, column))
    except ValueError, OverflowError:
        pass
    for row, value in enumerate(column):
        if not value > 0:
            remedy = "only values above 0 have a logarithm, so leave the row out"
            raise ValueError(f"{name} row {row} is {shown(value)}: {remedy}")
    return [log(top) - log(bottom) for top, bottom in map(ratio, column)]


def sorted_labels[Label](labels: Iterable[Label], declared: Sequence[Label] = ()) -> list[Label]:
    """The distinct labels, in the order that a categorical column declares, or else sorted."""
    distinct: set[Any] = set(labels)
    if declared:
        return [label for label in declared if label in distinct]
    try:
        return sorted(distinct)
    except TypeError:
        return sorted(distinct, key=repr)


def checked_setting(name: str, value: object, least: int) -> Number:
    """The value of a numeric option, such as alpha. It is refused if it is below least."""
    try:
        number = as_number(value)
        if number >= least:
            return number
    except ValueError:
        pass
    raise ValueError(f"{name} is {shown(value)}: use a number, {least} or more")


def checked_count(name: str, value: object, least: int) -> int:
    """The value of a whole-number option, such as a degree. It is refused if below least."""
    count = unwrap(value)
    if isinstance(count, int) and count >= least:
        return count
    raise ValueError(f"{name} is {shown(value)}: use a whole number, {least} or more")


def difference(a: Number, b: Number) -> float:
    """a - b, rounded only once, whatever their types."""
    if type(a) is type(b) and type(a) in (int, float):
        return a - b  # type: ignore[return-value]
    (whole_a, whole_b), scale = whole_numbers([a, b])
    return (whole_a - whole_b) / scale


def holds_objects(values: Iterable[object]) -> bool:
    """Whether any value is other than a plain float or int, as a Fraction is."""
    return not set(map(type, values)) <= {float, int, bool}


def inner_product[N: (int, float, Fraction)](u: Iterable[N], v: Iterable[N]) -> N:
    """The inner product of any two iterables, as far as the shorter goes."""
    return sum(map(mul, u, v))  # type: ignore[no-any-return]

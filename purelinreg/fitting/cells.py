"""Single values, and columns of them: are they numbers that we can trust?"""

from __future__ import annotations

from math import isfinite, log

from ..sums import ratio
from .compat import fraction, holds_objects, log_of_int

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from fractions import Fraction
    from typing import Any, TypeVar

    Number = float | Fraction  # An int counts as a float. A Decimal is held as a Fraction.
    Numbers = Sequence[Number]
    Label = TypeVar("Label")


def shown(value: object) -> str:
    """A value for an error message."""
    try:
        text = repr(value)
    except (ValueError, OverflowError):
        return "a very long number"
    return text if len(text) <= 60 else text[:57] + "..."


def printable(text: str) -> str:
    """The text with line breaks and terminal codes spelt out, so that they stay text."""
    return "".join([char if char in "\\'" else repr(char)[1:-1] for char in text])


def unwrap(value: Any) -> Any:
    """What numpy, pandas, polars, Arrow or JavaScript made, as Python's own lists and numbers."""
    if type(value) in (list, float, int):
        return value
    dtype: Any = getattr(value, "dtype", None)
    if getattr(dtype, "kind", "") in ("m", "M") and str(dtype).endswith("[ns]"):
        value = value.astype(str(dtype).replace("ns", "us"))  # Or they would pass for ints.
    for method in ("to_pylist", "tolist", "to_list", "to_py"):
        if hasattr(type(value), method):
            return getattr(value, method)()
    return value


def as_number(value: Any) -> Number:
    """A finite float, an int or a Fraction; else a ValueError that gives the remedy."""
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
        return fraction(*ratio(value))
    except OverflowError:
        raise ValueError("use a finite number, or leave the row out") from None


def is_missing(value: object) -> bool:
    """None, and whatever does not equal itself: NaN, and pandas' NaT and NA."""
    try:
        return value is None or bool(value != value)
    except (TypeError, ValueError, ArithmeticError):
        return True


def as_numbers(column: list[Any], name: str, label: object = None) -> list[Number]:
    """The column with every cell as_number, or an error that names the first that cannot be."""
    if are_plain_numbers(column):
        return column
    numbers = []
    for row, value in enumerate(column):
        try:
            numbers.append(as_number(value))
        except ValueError as remedy:
            place = f"{name} row {row}" + ("" if label is None else f", column {label!r}")
            raise ValueError(f"{place} is {shown(value)}: {remedy}") from None
    return numbers


def are_plain_numbers(column: list[Any]) -> bool:
    """One sum vouches for a whole column: a NaN shows in its value, and a numpy number in its type.

    Only a Fraction could hide, or hide the others, by adding up to a float.
    """
    try:
        total = None if holds_objects(column) else sum(column, 0.0)
    except (TypeError, ValueError, ArithmeticError):
        return False
    return type(total) is float and isfinite(total)


def fits_in_floats(column: Numbers) -> bool:
    """Whether every value becomes a float without losing a digit."""
    kinds = set(map(type, column))
    if kinds == {float}:
        return True
    return kinds <= {int, bool, float} and max(column) <= 2**53 and min(column) >= -(2**53)


def logarithms(column: Numbers, name: str) -> list[float]:
    """Natural logarithms, also of numbers beyond the range of floats."""
    try:
        logs = list(map(log, column))
        if isfinite(sum(logs)):  # MicroPython gives infinity where others raise an error.
            return logs
    except (ValueError, OverflowError):
        pass
    for row, value in enumerate(column):
        if not value > 0:
            remedy = "only values above 0 have a logarithm, so leave the row out"
            raise ValueError(f"{name} row {row} is {shown(value)}: {remedy}")
    return [log_of_int(top) - log_of_int(bottom) for top, bottom in map(ratio, column)]


def sorted_labels(labels: Iterable[Label]) -> list[Label]:
    distinct: set[Any] = set(labels)
    try:
        return sorted(distinct)
    except TypeError:
        return sorted(distinct, key=repr)


def checked_setting(name: str, value: object, least: int) -> Number:
    """A numeric option, such as a model's alpha."""
    try:
        number = as_number(value)
        if number >= least:
            return number
    except ValueError:
        pass
    raise ValueError(f"{name} is {shown(value)}: use a number, {least} or more")


def checked_count(name: str, value: object, least: int) -> int:
    """An option that is a whole number, such as a degree."""
    count = unwrap(value)
    if isinstance(count, int) and count >= least:
        return count
    raise ValueError(f"{name} is {shown(value)}: use a whole number, {least} or more")

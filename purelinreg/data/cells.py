"""Checks on single values and on columns of them."""

from __future__ import annotations

from math import isfinite, log

from ..arithmetic.compat import ratio
from ..arithmetic.rational import Ratio

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..matrix import Number, Vector

MAX_EXPONENT = 10_000  # Decimal("1e999999999") is short to write and would take hours to expand.


def unwrap(values: Any) -> Any:
    """numpy, pandas, polars and JavaScript values as Python's own, without importing them."""
    if type(values) is not list:
        dtype: Any = getattr(values, "dtype", None)
        if getattr(dtype, "kind", "") in ("m", "M") and str(dtype).endswith("[ns]"):
            values = values.astype(str(dtype).replace("ns", "us"))  # Or they would pass for ints.
        for method in ("tolist", "to_list", "to_py"):
            if hasattr(values, method):
                return getattr(values, method)()
    return values


def is_sequence(value: Any) -> bool:
    if isinstance(value, (int, float, str, bytes)):
        return False
    try:
        iter(value)
    except TypeError:
        return False
    return True


def as_list(values: Any, name: str) -> Vector:
    values = unwrap(values)
    if type(values) is list:
        return values
    if not is_sequence(values) or isinstance(values, (set, frozenset, dict)):
        raise ValueError(f"{name} is {shown(values)}: give a list of values")
    return list(values)


def shown(value: Any) -> str:
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def as_number(value: Any) -> Number:
    """A finite number of a type that we can trust; else a ValueError that gives the remedy."""
    if type(value) not in (float, int):
        value = unwrap(value)
    if isinstance(value, (int, bool)):
        return int(value)
    if isinstance(value, float) and isfinite(value):
        return float(value)
    if hasattr(value, "adjusted") and abs(value.adjusted()) > MAX_EXPONENT:
        raise ValueError(f"exponents are limited to ±{MAX_EXPONENT}, so rescale it")
    if isinstance(value, (str, bytes)):
        raise ValueError("convert text to numbers first")
    if value is not None and not isinstance(value, float):
        try:
            return Ratio(value)
        except AttributeError:
            raise ValueError("use a number there, or leave the row out") from None
        except (ValueError, OverflowError):
            pass
    raise ValueError("fill it in or leave the row out")


def numbers(column: Vector, name: str, label: str | int | None = None) -> Vector:
    """The column with every cell a finite number, or an error that names the first that is not."""
    try:
        # One sum vouches for the whole column: anything odd changes its type or its value.
        total = sum(column, 0.0)
        if type(total) is float and isfinite(total):
            return column
    except (TypeError, ValueError, ArithmeticError):
        pass
    checked = []
    for row, value in enumerate(column):
        try:
            checked.append(as_number(value))
        except ValueError as remedy:
            place = f"{name} row {row}" + ("" if label is None else f", column {label!r}")
            raise ValueError(f"{place} is {shown(value)}: {remedy}") from None
    return checked


def fits_in_floats(column: Vector) -> bool:
    """Whether every value becomes a float without losing a digit."""
    kinds = list(map(type, column))
    if kinds[0] is float and kinds.count(float) == len(kinds):
        return True
    return set(kinds) <= {int, bool, float} and max(column) <= 2**53 and min(column) >= -(2**53)


def logarithms(column: Vector, name: str) -> list[float]:
    """Natural logarithms, also of numbers beyond the range of floats."""
    try:
        return list(map(log, column))
    except (ValueError, OverflowError):
        for row, value in enumerate(column):
            if not value > 0:
                remedy = "only values above 0 have a logarithm, so leave the row out"
                raise ValueError(f"{name} row {row} is {shown(value)}: {remedy}") from None
        return [log(top) - log(bottom) for top, bottom in map(ratio, column)]


def setting(name: str, value: Any, least: int, whole: bool = False) -> Number:
    """A model's numeric parameter, checked."""
    try:
        number = as_number(value)
        if not number < least and (type(number) is int or not whole):
            return number
    except ValueError:
        pass
    kind = "a whole number" if whole else "a number"
    raise ValueError(f"{name} is {shown(value)}: use {kind}, {least} or more")

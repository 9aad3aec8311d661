"""The interface through which a formula reads named columns, from a file or from memory."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from typing import Any

from ..data.cells import shown

type Chunk = tuple[list[int], dict[str, list[Any]]]  # The rows' positions, and columns by name.
# How to read each named column. "" infers its type. "labels" allows any cell, for a factor. "spelt"
# is like "labels", but a file's numbers stay text if one has a leading zero. "text" converts none.
type Wanted = dict[str, str]


class Source(ABC):
    """Named columns of numbers, text or dates, with None for a missing value."""

    names: list[str]
    declared: dict[str, list[str]] = {}  # The order of levels, for columns that come with one.
    row_names = ""  # A column that only names or numbers the rows.
    title = "data"
    unit = "row"
    has_float32 = False  # Whether some column declares that it holds 32-bit floats.

    @abstractmethod
    def kinds(self, wanted: Wanted) -> dict[str, str]:
        """Whether each wanted column is "number", "text" or "date"."""

    @abstractmethod
    def chunks(self, wanted: Wanted) -> Iterator[Chunk]:
        """The wanted columns, some rows at a time."""

    def notes(self, names: list[str]) -> list[str]:
        """What a reader of the summary should know about how these columns were read."""
        return []

    def units_per_day(self, name: str) -> int | None:
        """1440 for a column of times such as 06:00, 86400 for 06:00:00, and None for any other."""
        return None

    def float_bits(self, name: str) -> int:
        """16 or 32 if the column, once read, proved to be float16 or float32, and otherwise 64."""
        return 64

    def markers(self, name: str) -> list[str]:
        """The cells that were taken for missing in a column that has been read."""
        return []

    def conventions(self, names: list[str]) -> dict[str, Any]:
        """The decimal mark, date order and so on of these columns, as JSON, to read new rows by."""
        return {}

    def for_prediction(self, conventions: dict[str, Any]) -> Source:
        """This source, set up to read rows to predict by the conventions of the model's data."""
        return self

    def variables(self) -> list[str]:
        """The columns that "." stands for in a formula."""
        return [name for name in self.names if name and name != self.row_names]

    def matches(self, name: str) -> list[int]:
        return [j for j, known in enumerate(self.names) if known == name]

    def find(self, name: str) -> int:
        found = self.matches(name)
        if len(found) > 1:
            raise ValueError(f"{self.title} has {len(found)} columns named {name!r}: rename one")
        if found:
            return found[0]
        lower = {known.lower(): known for known in self.names if known}
        close = get_close_matches(name.lower(), lower, 1) or [k for k in lower if name.lower() in k]
        listed = ", ".join(map(shown, self.names[:12]))
        if len(self.names) > 12:
            listed += ", ..."
        hint = f"did you mean `{lower[close[0]]}`?" if close else f"its columns are {listed}"
        raise ValueError(f"{self.title} has no column {name!r}; {hint}")

    def fault(self, position: int, name: str, value: object, remedy: str) -> ValueError:
        what = "missing" if value is None else shown(value)
        return ValueError(
            f"{self.title} {self.unit} {position}, column {name!r} is {what}: {remedy}"
        )


class Excerpt(Source):
    """Some rows that have been read from a source, with their positions in it."""

    def __init__(self, whole: Source, chunk: Chunk) -> None:
        self.whole, self.chunk = whole, chunk
        self.names, self.title, self.unit = whole.names, whole.title, whole.unit

    def kinds(self, wanted: Wanted) -> dict[str, str]:
        return self.whole.kinds(wanted)

    def chunks(self, wanted: Wanted) -> Iterator[Chunk]:
        yield self.chunk

    def matches(self, name: str) -> list[int]:
        return self.whole.matches(name)

    def units_per_day(self, name: str) -> int | None:
        return self.whole.units_per_day(name)


def has_gaps(column: list[Any]) -> bool:
    if column and type(column[0]) in (int, float):
        with suppress(TypeError, OverflowError):
            sum(column)  # Summing fails on None, and is five times as fast as searching for it.
            return False
    return None in column

"""What the user can say about a file. None leaves a matter to be found from the file itself."""

from __future__ import annotations

from dataclasses import dataclass

from ..data.cells import shown
from .dates import ORDERS


@dataclass(frozen=True)
class Options:
    """The keywords of read_csv, checked."""

    delimiter: str | None = None
    decimal: str | None = None
    encoding: str = "utf-8-sig"
    missing: list[str] | None = None
    dates: str | None = None
    header: int | None = None
    last: int | None = None

    def __post_init__(self) -> None:
        if self.delimiter is not None and (len(self.delimiter) != 1 or self.delimiter in '"\r\n'):
            raise self._fault("delimiter", "one character, such as ';'")
        if self.decimal not in (None, ".", ","):
            raise self._fault("decimal", "'.' or ','")
        if self.dates not in (None, *ORDERS):
            raise self._fault("dates", "'dmy', 'mdy' or 'ymd'")
        if self.header is not None and (type(self.header) is not int or self.header < 0):
            raise self._fault("header", "the number of its line, or 0 for none")
        if self.last is not None and (type(self.last) is not int or self.last < 1):
            raise self._fault("last", "the number of the last line of data")

    def _fault(self, name: str, remedy: str) -> ValueError:
        return ValueError(f"{name} is {shown(getattr(self, name))}: use {remedy}")


def option(name: str, example: str) -> str:
    """An option as an error names it, for the command line and for Python.

    >>> option("last", "8")
    '--last 8 (last= in read_csv)'
    """
    return f"--{name} {example} ({name}= in read_csv)"

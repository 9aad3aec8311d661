"""A formula's text as names, numbers and signs, and errors that point into it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple

from ..data.cells import shown
from ..data.expression import PLAIN_NAME_PATTERN

MAX_FORMULA_LENGTH = 200_000  # Room to list 1,000 columns with long names.
MAX_FORMULA_TOKENS = 20_000
MAX_FORMULA_DEPTH = 50  # Far below Python's own limit on recursion.
TOO_DEEP_REMEDY = f"the limit is {MAX_FORMULA_DEPTH} operations, one inside another: use fewer"

_TOKEN_PATTERN = re.compile(
    rf"(?P<name>`[^`]+`|{PLAIN_NAME_PATTERN})"
    r"|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r"""|(?P<text>"[^"]*"|'[^']*')"""
    r"|(?P<sign>\*\*|[<>=!]=|\S)"
)


class Token(NamedTuple):
    kind: str  # "name", "number", "text", "sign" or "end"
    text: str
    start: int


class Tokens:
    """The tokens of a text, read from left to right. title is what errors call the text."""

    def __init__(self, text: str, title: str) -> None:
        if len(text) > MAX_FORMULA_LENGTH:
            raise ValueError(
                f"{title} {shown(text)} has {len(text):,} characters and the limit is "
                f"{MAX_FORMULA_LENGTH:,}: shorten it, or write . for all the other columns"
            )
        self.text, self.title = text, title
        self._tokens = [
            Token(str(match.lastgroup), match.group(), match.start())
            for match in islice(_TOKEN_PATTERN.finditer(text), MAX_FORMULA_TOKENS + 1)
        ]
        self._read = 0
        self._depth = 0
        if len(self._tokens) > MAX_FORMULA_TOKENS:
            limit = f"the limit is {MAX_FORMULA_TOKENS:,} names, numbers and signs"
            raise self.error(f"{limit}, so shorten it", self._tokens[-1])

    def peek(self, ahead: int = 0) -> Token:
        if 0 <= self._read + ahead < len(self._tokens):
            return self._tokens[self._read + ahead]
        return Token("end", "", len(self.text))

    def pop(self) -> Token:
        token = self.peek()
        self._read += 1
        return token

    def take(self, *wanted: str) -> str:
        """Read the next token if it is one of these. Otherwise give ""."""
        return self.pop().text if self.peek().text in wanted else ""

    def expect(self, wanted: str, remedy: str) -> None:
        if self.peek().text != wanted:
            raise self.error(remedy)
        self.pop()

    @contextmanager
    def nested(self) -> Iterator[None]:
        """Count one more level of recursion in a parser."""
        if self._depth == MAX_FORMULA_DEPTH:
            raise self.error(TOO_DEEP_REMEDY)
        self._depth += 1
        yield
        self._depth -= 1

    def error(self, remedy: str, token: Token | None = None) -> ValueError:
        """An error at a token, by default the next. Of a long text it shows only that part."""
        token = token or self.peek()
        excerpt = self.text
        if len(excerpt) > 100:
            start, stop = max(token.start - 40, 0), token.start + 40
            before = "..." if start > 0 else ""
            after = "..." if stop < len(self.text) else ""
            excerpt = before + self.text[start:stop] + after
        if token.kind == "end":
            place = "at its end"
        else:
            place = f"at {shown(token.text)} (character {token.start + 1})"
        return ValueError(f"{self.title} {excerpt!r}, {place}: {remedy}")

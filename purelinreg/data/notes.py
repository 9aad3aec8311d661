"""The notes that a summary prints, and the warning about doubtful data."""

lazy from typing import Literal, Self

type NoteKind = Literal[
    "after last", "baseline", "day zero", "family", "file", "missing", "outside subset", "other"
]


class Note(str):
    """A sentence for the reader, with a kind by which code can pick it out."""

    kind: NoteKind

    def __new__(cls, text: str, kind: NoteKind = "other") -> Self:
        note = super().__new__(cls, text)
        note.kind = kind
        return note


class DataWarning(UserWarning):
    """A value may not be real data, such as a code for a missing value or a mistaken timestamp."""

"""The files that the command line reads and writes."""

from __future__ import annotations

import argparse
import os
import re
import shutil
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from ..files.csv_text import CsvFile, Options
from ..files.table import Table


def title_of(path: str) -> str:
    return "standard input" if path == "-" else path


def reading_options(options: argparse.Namespace) -> Options:
    named = {"tab": "\t", "\\t": "\t", "space": " "}
    return Options(
        delimiter=named.get(options.delimiter, options.delimiter),
        decimal=options.decimal,
        encoding=options.encoding,
        missing=None if options.missing is None else _listed_markers(options.missing),
        dates=options.dates,
        header=options.header,
        last=options.last,
    )


def _listed_markers(lists: list[str]) -> list[str]:
    for text in lists:
        if re.fullmatch(r"-?9+,9+", text):
            remedy = "write one number with a point, or repeat --missing for two"
            raise ValueError(f"--missing is {text!r}, which could be one number or two: {remedy}")
    return [marker.strip() for text in lists for marker in text.split(",")]


def open_sheet(
    path: str, options: Options, progress: Callable[[int], None] | None, cleanup: ExitStack
) -> Table:
    title = title_of(path)
    if path == "-" or not os.path.isfile(path):  # A pipe can be read only once, so keep a copy.
        source = sys.stdin.buffer if path == "-" else cleanup.enter_context(Path(path).open("rb"))  # noqa: SIM115
        path = os.path.join(cleanup.enter_context(TemporaryDirectory()), "input")
        with open(path, "wb") as spool:
            shutil.copyfileobj(source, spool)
    try:
        return Table(CsvFile(path, title, options, progress), hold=False)
    except LookupError:
        raise ValueError(f"--encoding is {options.encoding!r}: use one such as cp1252") from None


def write_whole(texts: dict[str, str]) -> None:
    """By way of drafts, so that a failure, such as a full disk, leaves older files as they were."""
    with ExitStack() as cleanup:
        drafts = {}
        for path, text in texts.items():
            target = Path(path).resolve()
            try:
                draft = Path(cleanup.enter_context(TemporaryDirectory(dir=target.parent)), "draft")
                draft.write_text(text, encoding="utf-8")
                if target.exists():
                    shutil.copymode(target, draft)  # A private file stays private.
            except OSError as error:
                raise OSError(error.errno, error.strerror, path) from None
            drafts[draft] = target
        for draft, target in drafts.items():
            draft.replace(target)

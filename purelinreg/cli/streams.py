"""What the command line reads and writes: pipes, files, standard output and standard error."""

import os
import shutil
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from io import BufferedReader, TextIOWrapper
from pathlib import Path
from typing import IO, NoReturn, TextIO
lazy from tempfile import TemporaryFile, gettempdir

from ..data.cells import printable
from ..files.csv_text import CsvFile, Options
from ..files.table import Table
from .sheet import Sheet

QUIET_SECONDS, TICK_SECONDS = 0.5, 0.25  # The delay before progress is shown, and its interval.


def title_of(path: str) -> str:
    return "standard input" if path == "-" else path


def opened_table(
    path: str, reading: Options, progress: Callable[[int], None] | None, cleanup: ExitStack
) -> Table:
    """Open a CSV file, a pipe, or "-" for standard input.

    A pipe can be read only once, so it is copied to a nameless file, which cannot be left behind.
    """
    title = title_of(path)
    data: str | BufferedReader = path
    if path == "-" and sys.stdin is None:
        raise ValueError("standard input is closed: give a file, or pipe one in")
    if path == "-" or not os.path.isfile(path):
        pipe = sys.stdin.buffer if path == "-" else cleanup.enter_context(Path(path).open("rb"))  # noqa: SIM115
        with _blaming(f"copying {title} to {gettempdir()}"), TemporaryFile() as copy:
            shutil.copyfileobj(pipe, copy)
            data = cleanup.enter_context(_reopened(copy))
    try:
        return Table(CsvFile(data, title, reading, progress), hold=False)
    except LookupError:
        raise ValueError(f"--encoding is {reading.encoding!r}: use one such as cp1252") from None


def csv_page(sheet: Sheet, cleanup: ExitStack) -> TextIO:
    """The sheet as CSV in a temporary file, so that an error in a late row leaves no output."""
    place = f"writing the table to {gettempdir()}"
    with _blaming(place), TemporaryFile("w", encoding="utf-8", newline="") as file:
        sheet.write_csv(file)
        file.seek(0)
        return cleanup.enter_context(TextIOWrapper(_reopened(file), "utf-8"))


def _reopened(file: IO[bytes] | IO[str]) -> BufferedReader:
    """A handle for reading, which keeps a temporary file alive once its writer has been closed."""
    return open(os.dup(file.fileno()), "rb")


@contextmanager
def progress_line() -> Iterator[Callable[[int], None]]:
    """Yield a callback that shows the line being read on stderr. When idle, show "Solving"."""
    start = last_read = time.monotonic()
    done = threading.Event()

    def show(text: str) -> None:
        if time.monotonic() - start > QUIET_SECONDS:
            print(f"\r{text:30}\r", end="", file=sys.stderr, flush=True)

    def reading(line: int) -> None:
        nonlocal last_read
        last_read = time.monotonic()
        show(f"Reading line {line:,}")

    def tick() -> None:
        while not done.wait(TICK_SECONDS):
            if (silence := time.monotonic() - last_read) > TICK_SECONDS:
                show(f"Solving: {silence:.0f} s")

    ticker = threading.Thread(target=tick, daemon=True)
    ticker.start()
    try:
        yield reading
    finally:
        done.set()
        ticker.join()
        show("")


def write_whole(texts: dict[str, str]) -> None:
    """Write each text to a draft, then rename them all, so that a full disk spoils no old file."""
    with ExitStack() as cleanup:
        if hasattr(signal, "pthread_sigmask"):  # Defer signals, so that Ctrl-C leaves no draft.
            usual = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
            cleanup.callback(signal.pthread_sigmask, signal.SIG_SETMASK, usual)
        moves = []
        for path, text in texts.items():
            target = Path(os.path.realpath(path))
            # Not tempfile's folder: on Windows, a file from there keeps its owner-only access.
            draft = target.with_name(f"purelinreg-{os.urandom(6).hex()}.tmp")
            with _blaming(path), draft.open("x", encoding="utf-8") as file:
                cleanup.callback(draft.unlink, missing_ok=True)
                if target.exists():
                    shutil.copymode(target, draft)  # A private file stays private.
                file.write(text)
            moves.append((path, draft, target))
        for path, draft, target in moves:
            with _blaming(path):
                draft.replace(target)


def print_page(page: TextIO, encoding: str | None) -> None:
    """Copy page to stdout in this encoding (None: the terminal's), escaping what it lacks."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        shutil.copyfileobj(page, sys.stdout)
        sys.stdout.flush()
    except OSError as error:
        # Python would fail again on flushing at exit, unless the text has somewhere to go.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):  # A broken pipe is normal, as with "| head".
            fail(f"standard output: {error.strerror}")


@contextmanager
def _blaming(place: str) -> Iterator[None]:
    """Give any OSError this place as its filename, instead of none or a temporary one."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, place) from None


def print_error(message: str) -> None:
    if sys.stderr:  # With file=None, print would write to standard output.
        print(f"purelinreg: {printable(message)}", file=sys.stderr)


def fail(message: str) -> NoReturn:
    print_error(message)
    sys.exit(1)

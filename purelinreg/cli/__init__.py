"""The command line: a file and a formula in, a summary out."""

from __future__ import annotations

import os
import sys
from contextlib import ExitStack
from typing import NoReturn

from ..fitting.cells import printable
from .arguments import parsed_arguments
from .files import title_of
from .report import report_json, report_text
from .work import worked_out


def main(arguments: list[str] | None = None) -> None:
    """Failure is a SystemExit, not a returned status, which a zipapp would discard."""
    options = parsed_arguments(arguments)
    try:
        with ExitStack() as cleanup:
            results = worked_out(options, cleanup)
        text = report_json(results) if options.json else report_text(results, options.level)
        encoding = sys.stdout.encoding or "utf-8"
        print(text.encode(encoding, "backslashreplace").decode(encoding), flush=True)
    except BrokenPipeError:  # As with "| head". Python would complain again on flushing at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        _fail(f"{error.filename or options.file}: {error.strerror}; check the path")
    except (ValueError, OverflowError) as error:
        titles = [title_of(path) for path in (options.file, options.predict) if path]
        is_placed = any(title in str(error) for title in titles)
        _fail(str(error) if is_placed else f"{titles[0]}: {error}")


def _fail(message: str) -> NoReturn:
    print(f"purelinreg: {printable(message)}", file=sys.stderr)
    sys.exit(1)

"""The command line: a CSV file and a formula in, a summary out."""

from __future__ import annotations

import argparse
import json
import os
import re
import shutil
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from math import isfinite
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NoReturn

from . import __version__
from .display.explain import explain_data
from .display.plots import plot
from .files.options import Options
from .files.sheet import Sheet, open_csv
from .formula.lm import FormulaLogistic, FormulaRegression
from .stats.diagnose import diagnose
from .stats.intervals import predict_interval
from .stats.summary import summary
from .stats.tables import aligned, printable

QUIET_SECONDS = 0.5  # Before progress is shown.
EXAMPLES = """\
examples:
  purelinreg sales.csv "log(quantity) ~ log(price) + region"
  purelinreg sales.csv "quantity ~ price + I(price^2)" --diagnose --plot fit.svg
  purelinreg sales.csv "quantity ~ price * region" --predict new.csv --json
  purelinreg sales.csv "promotion ~ price" --logistic

formulas:
  a + b  both    a:b  their product    a * b  all three    - a  not a    .  all the rest
  0  no intercept    log(x)  sqrt(x)  exp(x)  I(x^2)  factor(x)  `a name with spaces`
"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"purelinreg: {printable(message)} (see --help)\n")


def _parser() -> _Parser:
    parser = _Parser(
        prog="purelinreg",
        description="Fit a regression to a CSV file, as R's lm and summary would.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("file", help="a CSV file, or - for standard input")
    add("formula", help='such as "y ~ x + group", in quotes')
    add("--json", action="store_true", help="print JSON")
    add("--logistic", action="store_true", help="the response has two classes")
    add("--weights", metavar="COLUMN", help="weight each row by this column")
    add("--diagnose", action="store_true", help="check the model's assumptions")
    add("--explain", action="store_true", help="show the fit worked step by step")
    add("--plot", metavar="FILE.svg", help="draw the fit")
    add("--predict", metavar="NEW.csv", help="predict these rows, with 95%% intervals")
    add("--delimiter", help="a character, tab or space (default: as found)")
    add("--decimal", choices=[".", ","], metavar="MARK", help=". or , (default: as found)")
    add("--encoding", default="utf-8-sig", help="such as cp1252 (default: UTF-8)")
    add("--missing", action="append", metavar="A,B", help="markers in place of NA: --missing=-99")
    add("--dates", metavar="ORDER", help="dmy, mdy or ymd (default: as found)")
    add("--header", type=int, metavar="LINE", help="the line of the names, or 0 for none")
    add("--last", type=int, metavar="LINE", help="the last line of data")
    add("--version", action="version", version=f"purelinreg {__version__}")
    return parser


def main(arguments: list[str] | None = None) -> None:
    """Failure is a SystemExit, not a returned status, which a zipapp would discard."""
    parser = _parser()
    options = parser.parse_args(arguments)
    if options.logistic and (options.diagnose or options.explain):
        parser.error("--diagnose and --explain are for least squares: leave out --logistic")
    if options.plot and not options.plot.lower().endswith(".svg"):
        parser.error(f"--plot is {options.plot!r}: give a name that ends in .svg")
    try:
        with ExitStack() as cleanup:
            results = _run(options, cleanup)
        text = json.dumps(_fields(results), indent=2) if options.json else _report(results)
        encoding = sys.stdout.encoding or "utf-8"
        print(text.encode(encoding, "backslashreplace").decode(encoding), flush=True)
    except BrokenPipeError:  # As with "| head". Python would complain again on flushing at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        _fail(f"{error.filename or options.file}: {error.strerror}; check the path")
    except (ValueError, OverflowError) as error:
        named = any(name and _title(name) in str(error) for name in (options.file, options.predict))
        _fail(str(error) if named else f"{_title(options.file)}: {error}")


def _fail(message: str) -> NoReturn:
    print(f"purelinreg: {printable(message)}", file=sys.stderr)
    sys.exit(1)


def _run(options: argparse.Namespace, cleanup: ExitStack) -> dict[str, Any]:
    """Everything is worked out before anything is written."""
    reading = _reading_options(options)
    sheet = _open(options.file, reading, cleanup)
    kind = FormulaLogistic if options.logistic else FormulaRegression
    model = kind(options.formula).fit(sheet, sample_weight=options.weights)
    results = {"summary": summary(model), "dropped": model.dropped}
    if options.explain:
        data, intercept = model._observed(sheet, None, None), model._design.intercept
        results["explanation"] = explain_data(data, data.x.labels, data.y.labels[0], intercept)
    if options.diagnose:
        results["diagnosis"] = diagnose(model, sheet)
    if options.predict:
        new = _open(options.predict, replace(reading, header=None, last=None), cleanup)
        new = new.for_prediction(sheet.conventions(model._x.labels))
        rows = predict_interval(model, new, kind="confidence" if options.logistic else "prediction")
        results["predictions"] = [dict(zip(("fit", "low", "high"), row)) for row in rows]
        results["predicted"] = "probability" if options.logistic else model._y.labels[0]
    if options.plot:
        picture, target = plot(model, sheet), Path(options.plot).resolve()
        try:  # By way of a draft, so that a full disk leaves an older plot whole.
            with TemporaryDirectory(dir=target.parent) as folder:
                picture.save(Path(folder, "draft"))
                Path(folder, "draft").replace(target)
        except OSError as error:
            raise OSError(error.errno, error.strerror, options.plot) from None
    return results


def _title(path: str) -> str:
    return "standard input" if path == "-" else path


def _reading_options(options: argparse.Namespace) -> Options:
    named = {"tab": "\t", "\\t": "\t", "space": " "}
    return Options(
        delimiter=named.get(options.delimiter, options.delimiter),
        decimal=options.decimal,
        encoding=options.encoding,
        missing=None if options.missing is None else _markers(options.missing),
        dates=options.dates,
        header=options.header,
        last=options.last,
    )


def _markers(lists: list[str]) -> list[str]:
    for text in lists:
        if re.fullmatch(r"-?9+,9+", text):
            remedy = "write one number with a point, or repeat --missing for two"
            raise ValueError(f"--missing is {text!r}, which could be one number or two: {remedy}")
    return [marker.strip() for text in lists for marker in text.split(",")]


def _open(path: str, options: Options, cleanup: ExitStack) -> Sheet:
    title = _title(path)
    if path == "-" or not os.path.isfile(path):  # A pipe can be read only once, so keep a copy.
        source = sys.stdin.buffer if path == "-" else cleanup.enter_context(open(path, "rb"))  # noqa: SIM115
        path = os.path.join(cleanup.enter_context(TemporaryDirectory()), "input")
        with open(path, "wb") as spool:
            shutil.copyfileobj(source, spool)
    try:
        return open_csv(path, title, options, _progress(cleanup) if sys.stderr.isatty() else None)
    except LookupError:
        raise ValueError(f"--encoding is {options.encoding!r}: use one such as cp1252") from None


def _progress(cleanup: ExitStack) -> Callable[[int], None]:
    quiet_until = time.monotonic() + QUIET_SECONDS

    def show(line: int) -> None:
        if time.monotonic() > quiet_until:
            print(f"\r{f'Reading line {line:,}':30}", end="", file=sys.stderr, flush=True)

    cleanup.callback(print, f"\r{'':30}\r", end="", file=sys.stderr, flush=True)
    return show


def _report(results: dict[str, Any]) -> str:
    parts = [str(results[key]) for key in ("explanation", "summary", "diagnosis") if key in results]
    if "predictions" in results:
        rows = [["New row", results["predicted"], "2.5%", "97.5%"]]
        for number, row in enumerate(results["predictions"], 1):
            rows.append([str(number), *(f"{value:.7g}" for value in row.values())])
        parts.append("\n".join(aligned(rows)))
    return "\n\n".join(parts)


def _fields(results: dict[str, Any]) -> Any:
    return _plain({**vars(results.pop("summary")), **results})


def _plain(value: Any) -> Any:
    """JSON has no NaN or infinity, so they become null."""
    if isinstance(value, (float, str, int)):
        return None if isinstance(value, float) and not isfinite(value) else value
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if not isinstance(value, dict):
        value = value._asdict() if hasattr(value, "_asdict") else vars(value)
    return {key: _plain(item) for key, item in value.items()}

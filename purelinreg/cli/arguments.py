"""What the command line accepts, and which of its options cannot go together."""

from __future__ import annotations

import argparse
import os
from typing import NoReturn

from .. import __version__
from ..fitting.cells import printable

EXAMPLES = """\
examples:
  purelinreg sales.csv "log(quantity) ~ log(price) + region" --diagnose
  purelinreg standards.csv "area ~ conc" --weights "1/conc^2" --inverse 52.3
  purelinreg sales.csv "quantity ~ poly(price, 2)" --save model.json
  purelinreg model.json --predict new.csv --json
formulas:
  a + b  both   a:b  product   a * b  all three   - a  not a   .  the rest
  0  no intercept   log(x + 1)   I(a / b)   factor(x)   `a name with spaces`"""

NEED_THE_FITTED_ROWS = ["formula", "logistic", "weights", "robust", "cluster", "diagnose"]
NEED_THE_FITTED_ROWS += ["explain", "plot"]
NEED_LEAST_SQUARES = ["diagnose", "explain", "anova", "robust", "cluster"]
HIDDEN_BY_SOURCE = [*NEED_LEAST_SQUARES, "predict", "inverse"]


class _OneLineParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        if message.endswith("expected one argument"):
            message += "; join one that starts with - to its flag, as in --missing=-99"
        self.exit(2, f"purelinreg: {printable(message)[:300]} (see --help)\n")


def parsed_arguments(arguments: list[str] | None) -> argparse.Namespace:
    parser = _argument_parser()
    options = parser.parse_intermixed_args(arguments)
    options.is_saved = options.file.lower().endswith(".json")
    for name in NEED_THE_FITTED_ROWS if options.is_saved else []:
        if getattr(options, name):
            what = "a formula" if name == "formula" else f"--{name}"
            parser.error(
                f"{what} needs the data, and {options.file} is a saved model: give a CSV file"
            )
    for name in NEED_LEAST_SQUARES if options.logistic else []:
        if getattr(options, name):
            parser.error(f"--{name} is for least squares: leave out --logistic")
    for name in HIDDEN_BY_SOURCE if options.source and not options.json else []:
        if getattr(options, name) is not None and getattr(options, name) is not False:
            parser.error(f"--source prints only a function: leave out --{name}, or add --json")
    for name, ending in ("plot", ".svg"), ("save", ".json"):
        path = getattr(options, name)
        if path is not None and not path.lower().endswith(ending):
            parser.error(f"--{name} is {path!r}: give a name that ends in {ending}")
        if path and os.path.isdir(path):
            parser.error(f"--{name} is {path!r}, which is a folder: give another name")
    if not 0 < options.level < 1:
        parser.error(f"--level is {options.level:g}: use a number between 0 and 1, such as 0.95")
    if options.between and options.inverse is None:
        parser.error("--between chooses among the answers of --inverse: give that too")
    if options.file == options.predict == "-":
        parser.error("standard input can be read only once: give a file for --predict")
    return options


def _argument_parser() -> _OneLineParser:
    parser = _OneLineParser(
        prog="purelinreg",
        usage="purelinreg FILE [FORMULA] [options]",
        description="Fit a regression to a CSV file, as R's lm and summary would.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("file", help="a CSV file, - for standard input, or a saved MODEL.json")
    add("formula", nargs="?", help='such as "y ~ x + g" (default: last column on the rest)')
    add("--logistic", action="store_true", help="the response has two classes, or proportions")
    add("--weights", metavar="COLUMN", help="weight each row by a column, or by such as 1/x^2")
    add("--level", type=float, default=0.95, help="of all the intervals (default: 0.95)")
    add("--robust", action="store_true", help="standard errors that allow uneven scatter (HC3)")
    add("--cluster", metavar="COLUMN", help="standard errors clustered by this column")
    add("--anova", action="store_true", help="test each term in turn")
    add("--diagnose", action="store_true", help="check the model's assumptions")
    add("--explain", action="store_true", help="show the fit worked step by step")
    add("--predict", metavar="NEW.csv", help="predict these rows, with intervals")
    add("--inverse", metavar="Y", type=float, help="find the x that gives Y, with its limits")
    add("--between", metavar="X", nargs=2, help="look for that x only between these two")
    add("--plot", metavar="FILE.svg", help="draw the fit")
    add("--save", metavar="FILE.json", help="save the model")
    languages = ["python", "c", "javascript"]
    add(
        "--source",
        nargs="?",
        const="python",
        choices=languages,
        metavar="LANG",
        help="print only a function, in python, c or javascript",
    )
    add("--json", action="store_true", help="print JSON")
    add("--delimiter", metavar="CHAR", help="a character, tab or space (default: as found)")
    add("--decimal", choices=[".", ","], metavar="MARK", help=". or , (default: as found)")
    add("--encoding", default="utf-8-sig", metavar="NAME", help="such as cp1252 (default: UTF-8)")
    add("--missing", action="append", metavar="A,B", help="markers in place of NA: --missing=-99")
    add("--dates", metavar="ORDER", help="dmy, mdy or ymd (default: as found)")
    add("--header", type=int, metavar="LINE", help="the line of the names, or 0 for none")
    add("--last", type=int, metavar="LINE", help="the last line of data")
    add("--version", action="version", version=f"purelinreg {__version__}", help="show the version")
    return parser

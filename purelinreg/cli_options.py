"""What the command line accepts, and which of its options cannot go together."""

import argparse
import os
import re
from contextlib import suppress
from typing import NoReturn

from . import __version__
from .data.cells import printable

EXAMPLES = """\
examples:
  purelinreg sales.csv 'quantity ~ price' --by region --where 'price < 8'
  purelinreg standards.csv 'area ~ conc' --weights '1/conc^2' --inverse 52.3
  purelinreg sales.csv 'quantity ~ poly(`unit price`, 2)' --save model.json
  purelinreg model.json --predict new.csv --json
formulas:
  a + b  both   a:b  product   a * b  all three   - a  not a   .  the rest
  0  no intercept   log(x + 1)   I(a / b)   factor(x)   `a name with spaces`"""

NEED_THE_DATA = ["formula", "logistic", "weights", "where", "by", "robust", "cluster"]
NEED_THE_DATA += ["diagnose", "explain", "plot"]
NEED_LEAST_SQUARES = ["diagnose", "explain", "anova", "robust", "cluster"]
HIDDEN_BY_SOURCE = [*NEED_LEAST_SQUARES, "predict", "inverse"]
NEED_ONE_MODEL = [*HIDDEN_BY_SOURCE, "logistic", "plot", "save", "source"]
BELONGS_TO = {"between": "inverse", "replicates": "inverse", "x_label": "plot", "y_label": "plot"}


class _OneLineParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        if message.endswith("expected one argument"):
            message += "; join one that starts with - to its flag, as in --missing=-99"
        self.exit(2, f"purelinreg: {printable(message)[:300]} (see --help)\n")


def parsed_options(words: list[str]) -> argparse.Namespace:
    parser, words = _option_parser(), words[:]
    for k, (word, following) in enumerate(zip(words, [*words[1:], ""])):
        is_robust = word.startswith("--ro") and "--robust".startswith(word)
        if is_robust and not re.fullmatch(r"HC\d", following.upper()):
            words[k] = "--robust="  # Or argparse would take a file or a formula for the kind.
    flags = [word.split("=")[0] for word in words if word.startswith(("--wh", "--by"))]
    for flag, remedy in ("--where", "join the conditions with &"), ("--by", "give one column"):
        if sum(map(flag.startswith, flags)) > 1:  # argparse would keep the last, and say nothing.
            parser.error(f"{flag} is given twice: {remedy}")
    options = parser.parse_intermixed_args(words)
    given = [name for name, value in vars(options).items() if value != parser.get_default(name)]
    options.is_saved = options.file.lower().endswith(".json")
    try:
        _check_combination(options, given)
        _check_values(options)
    except ValueError as error:
        parser.error(str(error))
    return options


def _check_combination(options: argparse.Namespace, given: list[str]) -> None:
    for name in given:
        flag = "a formula" if name == "formula" else f"--{name.replace('_', '-')}"
        if options.is_saved and name in NEED_THE_DATA:
            saved = f"{options.file} is a saved model"
            raise ValueError(f"{flag} needs the data, and {saved}: give a CSV file")
        if "by" in given and name in NEED_ONE_MODEL:
            raise ValueError(f"{flag} is for one model: choose a group with --where, not --by")
        if options.logistic and name in NEED_LEAST_SQUARES:
            raise ValueError(f"{flag} is for least squares: leave out --logistic")
        if options.source and not options.json and name in HIDDEN_BY_SOURCE:
            raise ValueError(f"--source prints only a function: leave out {flag}, or add --json")
        if name in BELONGS_TO and BELONGS_TO[name] not in given:
            raise ValueError(f"{flag} goes with --{BELONGS_TO[name]}: give that too")
    if options.file == options.predict == "-":
        raise ValueError("standard input can be read only once: give a file for --predict")


def _check_values(options: argparse.Namespace) -> None:
    if not 0 < options.level < 1:
        raise ValueError(f"--level is {options.level:g}: use one between 0 and 1, such as 0.95")
    data_files = [options.predict] if options.is_saved else [options.predict, options.file]
    for flag, path, ending in ("--plot", options.plot, ".svg"), ("--save", options.save, ".json"):
        if path is None:
            continue
        if not path.lower().endswith(ending):
            raise ValueError(f"{flag} is {path!r}: give a name that ends in {ending}")
        if os.path.exists(path) and not os.path.isfile(path):
            raise ValueError(f"{flag} is {path!r}, which is a folder or device: give another name")
        for data in filter(None, data_files):
            with suppress(OSError):  # A file that is not there cannot be overwritten.
                if os.path.samefile(path, 0 if data == "-" else data):
                    raise ValueError(f"{flag} is {path!r}, which holds the data: give another name")


def _option_parser() -> _OneLineParser:
    parser = _OneLineParser(
        prog="purelinreg",
        usage="purelinreg FILE [FORMULA] [options]",
        description="Fit a regression to a CSV file, as R's lm and summary would.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("file", help="a CSV file, - for standard input, or a saved MODEL.json")
    add("formula", nargs="?", help="such as 'y ~ x + g' (default: last column on the rest)")
    add("--logistic", action="store_true", help="the response has two classes, or proportions")
    add("--weights", metavar="COLUMN", help="weight each row by a column, or by such as 1/x^2")
    add("--where", metavar="CONDITION", help="""fit only some rows: 'g == "a" & x > 0'""")
    add("--by", metavar="COLUMN", help="fit each group alone, and show them side by side")
    add("--level", type=float, default=0.95, help="of all the intervals (default: 0.95)")
    add("--robust", nargs="?", type=str.upper, metavar="KIND", help="HC3 errors, or HC0, HC1, HC2")
    add("--cluster", metavar="COLUMN", help="standard errors clustered by this column")
    add("--anova", action="store_true", help="test each term in turn")
    add("--diagnose", action="store_true", help="check the model's assumptions")
    add("--explain", action="store_true", help="show the fit worked step by step")
    add("--predict", metavar="NEW.csv", help="predict these rows, with intervals")
    add("--inverse", action="append", metavar="Y", type=float, help="find x from Y; repeatable")
    add("--between", metavar="X", nargs=2, help="look for that x only between these two")
    add("--replicates", metavar="N", type=int, default=1, help="each Y is the mean of N readings")
    add("--plot", metavar="FILE.svg", help="draw the fit")
    add("--x-label", metavar="TEXT", help="for the plot's x axis")
    add("--y-label", metavar="TEXT", help="for the plot's y axis")
    add("--save", metavar="FILE.json", help="save the model")
    add(
        "--source",
        nargs="?",
        const="python",
        choices=["python", "c", "javascript"],
        metavar="LANG",
        help="print only a function, in python, c or javascript",
    )
    add("--json", action="store_true", help="print JSON")
    add("--delimiter", metavar="CHAR", help="a character, tab or space (default: as found)")
    add("--decimal", choices=[".", ","], metavar="MARK", help=". or , (default: as found)")
    add("--encoding", default="utf-8-sig", metavar="NAME", help="such as cp1252 (default: UTF-8)")
    add("--missing", action="append", metavar="A,B", help="markers of a gap: --missing=-99")
    add("--dates", metavar="ORDER", help="dmy, mdy or ymd (default: as found)")
    add("--header", type=int, metavar="LINE", help="the line of the names, or 0 for none")
    add("--last", type=int, metavar="LINE", help="the last line of data; -1 drops the last row")
    add("--no-check", action="store_true", help="no number is a total, or a code such as -999")
    add("--version", action="version", version=f"purelinreg {__version__}", help="show the version")
    return parser

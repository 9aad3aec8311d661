"""What the command line accepts, and which of its options cannot go together."""

import argparse
import os
import re
from contextlib import suppress
from datetime import datetime
from typing import NoReturn

from .. import __version__
from ..data.cells import printable, shown
from ..files.csv_text import Options

EXAMPLES = """\
examples:
  purelinreg sales.csv 'quantity ~ price' --by region --where 'price < 8'
  purelinreg standards.csv 'area ~ conc' --weights '1/conc^2' --inverse 52.3
  purelinreg sales.csv 'quantity ~ poly(price, 2)' --predict new.csv --csv
formulas:
  a + b  both   a:b  product   a * b  all three   - a  not a   .  the rest
  0  no intercept   log(x + 1)   I(a / b)   factor(x)   `a name with spaces`"""

NEED_THE_DATA = ["formula", "logistic", "weights", "where", "by", "robust", "cluster"]
NEED_THE_DATA += ["diagnose", "explain", "plot"]
NEED_LEAST_SQUARES = ["diagnose", "explain", "anova", "robust", "cluster"]
MAKE_A_TABLE = ["predict", "inverse", "unknowns"]
HIDDEN_BY_SOURCE = [*NEED_LEAST_SQUARES, *MAKE_A_TABLE]
HIDDEN_BY_CSV = ["diagnose", "explain", "anova", "source", "json"]
NEED_ONE_MODEL = [*NEED_LEAST_SQUARES, "inverse", "unknowns", "logistic", "plot", "save", "source"]
GOES_WITH = {
    "between": ["inverse", "unknowns"],
    "replicates": ["inverse", "unknowns"],
    "sample": ["unknowns"],
    "skip_groups": ["by"],
    "x_label": ["plot"],
    "y_label": ["plot"],
}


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
            words[k] = "--robust="  # Otherwise argparse would take the next word as its value.
    flags = [word.split("=")[0] for word in words if word.startswith(("--wh", "--by"))]
    for flag, remedy in ("--where", "join the conditions with &"), ("--by", "give one column"):
        if sum(map(flag.startswith, flags)) > 1:  # argparse would keep the last, and say nothing.
            parser.error(f"{flag} is given twice: {remedy}")
    options = parser.parse_intermixed_args(words)
    readings = options.inverse or []
    options.inverse = [y for y in readings if y is not None] or None
    given = [name for name, value in vars(options).items() if value != parser.get_default(name)]
    options.inverts_source = None in readings  # --inverse with no value asks --source to invert.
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
        if options.csv and name in HIDDEN_BY_CSV:
            raise ValueError(f"--csv prints only one table: leave out {flag}")
        if name in GOES_WITH and set(given).isdisjoint(GOES_WITH[name]):
            raise ValueError(f"{flag} goes with --{' or --'.join(GOES_WITH[name])}: give that too")
    tables = [name for name in MAKE_A_TABLE if name in given]
    others = tables[1:] + [name for name in ("robust", "cluster") if name in given]
    if options.csv and tables and others:
        raise ValueError(f"--csv prints only the table of --{tables[0]}: leave out --{others[0]}")
    if options.inverts_source and not options.source:
        raise ValueError("--inverse has no reading: give one, as in --inverse 52.3")
    if "sample" in given and "replicates" in given:
        raise ValueError("--sample counts each sample's readings: leave out --replicates")
    if [options.file, options.predict, options.unknowns].count("-") > 1:
        raise ValueError("standard input can be read only once: give a file in place of one -")


def _check_values(options: argparse.Namespace) -> None:
    if not 0 < options.level < 1:
        raise ValueError(f"--level is {options.level:g}: use one between 0 and 1, such as 0.95")
    if options.replicates < 1:
        raise ValueError(f"--replicates is {options.replicates}: give 1 or more")
    data_files = [options.predict, options.unknowns, None if options.is_saved else options.file]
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


def reading_options(options: argparse.Namespace) -> Options:
    named = {"tab": "\t", "\\t": "\t", "space": " "}
    markers = []
    for text in options.missing or []:
        if re.fullmatch(r"-?9+,9+", text):
            remedy = "write one number with a point, or repeat --missing for two"
            raise ValueError(f"--missing is {text!r}, which could be one number or two: {remedy}")
        markers += [marker.strip() for marker in text.split(",")]
    return Options(
        delimiter=named.get(options.delimiter, options.delimiter),
        decimal=options.decimal,
        encoding=options.encoding,
        missing=markers or None,
        dates=options.dates,
        header=options.header,
        last=options.last,
        check=not options.no_check,
    )


def _number_or_date(text: str) -> float | datetime:
    try:
        return float(text)
    except ValueError:
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            raise argparse.ArgumentTypeError(
                f"give a number or YYYY-MM-DD, not {shown(text)}"
            ) from None


def _option_parser() -> _OneLineParser:
    parser = _OneLineParser(
        prog="purelinreg",
        usage="purelinreg FILE [FORMULA] [options]",
        description="Fit a regression to a CSV file, as R's lm and summary would.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        add_help=False,
    )
    add = parser.add_argument
    add("file", help="a CSV file, - for standard input, or a saved MODEL.json")
    add("formula", nargs="?", help="such as 'y ~ x + g' (default: last column on the rest)")
    add("--logistic", action="store_true", help="the response has two classes, or proportions")
    add("--weights", metavar="COLUMN", help="weight each row by a column, or by such as 1/x^2")
    add("--where", metavar="CONDITION", help="""fit only some rows: 'g == "a" & x > 0'""")
    add("--by", metavar="COLUMN", help="fit each group alone, and show them side by side")
    add("--skip-groups", action="store_true", help="leave out groups that cannot be fitted")
    add("--level", type=float, default=0.95, help="of all the intervals (default: 0.95)")
    add("--robust", nargs="?", type=str.upper, metavar="KIND", help="HC3 errors, or HC0, HC1, HC2")
    add("--cluster", metavar="COLUMN", help="standard errors clustered by this column")
    add("--anova", action="store_true", help="test each term in turn")
    add("--diagnose", action="store_true", help="check the model's assumptions")
    add("--explain", action="store_true", help="show the fit worked step by step")
    add("--predict", metavar="NEW.csv", help="predict these rows, with intervals")
    add("--inverse", action="append", nargs="?", metavar="Y", type=float, help="find x from Y")
    add("--unknowns", metavar="FILE.csv", help="find x from the response in each of these rows")
    add("--sample", metavar="COLUMN", help="average the unknowns that share a name here")
    add("--between", metavar="X", nargs=2, type=_number_or_date, help="look for x in this range")
    add("--replicates", metavar="N", type=int, default=1, help="each Y is the mean of N readings")
    add("--plot", metavar="FILE.svg", help="draw the fit")
    add("--x-label", metavar="TEXT", help="the title of the plot's x axis; likewise --y-label")
    add("--y-label", metavar="TEXT", help=argparse.SUPPRESS)
    add("--save", metavar="FILE.json", help="save the model")
    add(
        "--source",
        nargs="?",
        const="python",
        choices=["python", "c", "javascript"],
        metavar="LANG",
        help="a python, c or javascript function, or its --inverse",
    )
    add("--csv", action="store_true", help="print only a table, as CSV")
    add("--json", action="store_true", help="print JSON")
    add("--delimiter", metavar="CHAR", help="a character, tab or space (default: as found)")
    add("--decimal", choices=[".", ","], metavar="MARK", help=". or , (default: as found)")
    add("--encoding", default="utf-8-sig", metavar="NAME", help="such as cp1252 (default: UTF-8)")
    add("--missing", action="append", metavar="A,B", help="markers of a gap: --missing=-99")
    add("--dates", metavar="ORDER", help="dmy, mdy or ymd (default: as found)")
    add("--header", type=int, metavar="LINE", help="the line of the names, or 0 for none")
    add("--last", type=int, metavar="LINE", help="the last line of data; -1 drops the last row")
    add("--no-check", action="store_true", help="no number is a total, or a code such as -999")
    add("-h", "--help", action="help", help=argparse.SUPPRESS)
    add("--version", action="version", version=f"purelinreg {__version__}", help="show the version")
    return parser

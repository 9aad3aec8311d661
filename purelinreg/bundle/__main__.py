"""python -m purelinreg.bundle [NAME ...] > linreg.py"""

import argparse
import sys

from . import bundle

if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        prog="python -m purelinreg.bundle",
        description="Print public names as one file, with only what they need.",
    )
    usual = "by default matrix, LinearRegression, the curves, streams and from_dict"
    parser.add_argument("names", nargs="*", metavar="NAME", help=usual)
    parser.add_argument("--micropython", action="store_true", help="small, and always exact")
    parser.add_argument("--comments", action="store_true", help="keep comments and docstrings")
    options = parser.parse_args()
    try:
        text = bundle(options.names, options.micropython, options.comments)
    except ValueError as error:
        parser.exit(1, f"purelinreg.bundle: {error}\n")
    sys.stdout.buffer.write(text.encode())

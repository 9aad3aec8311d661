"""Remedies in the caller's own terms: a flag at the shell, and a keyword in Python."""

from contextvars import ContextVar

AT_THE_SHELL = ContextVar("at_the_shell", default=False)  # The command line sets it while it runs.


def for_caller(*, python: str, shell: str) -> str:
    """Whichever of two wordings suits the caller.

    >>> for_caller(python="give skip=True", shell="give --skip-groups")
    'give skip=True'
    """
    return shell if AT_THE_SHELL.get() else python


def option(name: str, *choices: object) -> str:
    """An option whose flag has the same name as its keyword, with any values to choose from.

    At the shell, these two are "--last -1" and "--dates dmy or mdy".

    >>> option("last", -1), option("dates", "dmy", "mdy")
    ('last=-1', "dates='dmy' or 'mdy'")
    """
    return for_caller(
        python=f"{name}={' or '.join(map(repr, choices))}",
        shell=f"--{name} {' or '.join(map(str, choices))}".rstrip(),
    )

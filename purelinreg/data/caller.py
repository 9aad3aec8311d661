"""Words an error's remedy for the caller: as a flag at the shell, or a keyword in Python."""

from contextvars import ContextVar

AT_THE_SHELL = ContextVar("at_the_shell", default=False)  # The command line sets it while it runs.


def for_caller(*, python: str, shell: str) -> str:
    """Whichever of two wordings suits the caller.

    >>> for_caller(python="give skip=True", shell="give --skip-groups")
    'give skip=True'
    """
    return shell if AT_THE_SHELL.get() else python


def option(name: str, *choices: object) -> str:
    """An option and its possible values, written as a Python keyword or as a flag of that name.

    At the shell, the two examples below give "--last -1" and "--dates dmy or mdy".

    >>> option("last", -1), option("dates", "dmy", "mdy")
    ('last=-1', "dates='dmy' or 'mdy'")
    """
    return for_caller(
        python=f"{name}={' or '.join(map(repr, choices))}",
        shell=f"--{name} {' or '.join(map(str, choices))}".rstrip(),
    )

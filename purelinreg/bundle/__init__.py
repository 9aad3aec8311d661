"""Some public names, with all that they need and no more, as one file."""

from __future__ import annotations

from collections.abc import Sequence

from .. import HOMES, __version__
from ..fitting.cells import shown
from .modules import Build
from .printing import bare_text, namespace_text, standard_imports, with_tabs, written_text
from .selection import Selection
from .shortening import with_short_names

USUAL_NAMES = ["matrix", "LinearRegression", "baseLinearRegression", "PolynomialRegression"]
USUAL_NAMES += ["ExponentialRegression", "PowerRegression", "StreamingRegression", "from_dict"]
LESSON = ("matrix", "textbook")
ON_MICROPYTHON = [*USUAL_NAMES, "NotFittedError", "SingularMatrixError"]


def bundle(names: Sequence[str] = (), micropython: bool = False, comments: bool = False) -> str:
    """The lesson alone keeps its comments. With comments, so does anything else."""
    names = list(dict.fromkeys(names or USUAL_NAMES))
    for name in names:
        if name not in HOMES:
            raise ValueError(f"{shown(name)} is not a public name: use some of {', '.join(HOMES)}")
        if micropython and name not in ON_MICROPYTHON:
            raise ValueError(
                f"{name} cannot run on MicroPython: use some of {', '.join(ON_MICROPYTHON)}, or "
                "fit on a computer and ship the answer with to_source"
            )
    as_written = not micropython and (comments or all(HOMES[name] in LESSON for name in names))
    is_smallest = not comments and all(HOMES[name] == "regression" for name in names)
    build = Build(micropython, is_smallest)
    selection = Selection(names, build)

    parts = []
    for module in selection.modules_in_order():
        if as_written:
            parts.append(written_text(module, selection))
        else:
            parts.append(bare_text(module, selection, [] if micropython else names))
        if module.name in names:  # As matrix is, so that matrix.solve still reads so.
            parts.append(namespace_text(module))
    code = ("\n\n\n" if as_written else "\n\n").join(filter(None, parts))
    switches = [f"{name} = {on}\n" for name, on in build.switches().items() if name in code]
    has_fields = "dataclass" in code or "NamedTuple" in code
    imports = standard_imports(selection, postponed_annotations=as_written or has_fields)
    text = f"{imports}\n\n{''.join(switches)}{code}"
    if micropython:
        text = with_short_names(text).replace("\n\n", "\n")
    title = f"{', '.join(names)} from purelinreg {__version__}, made by its bundle command."
    return f'"""{title}"""\n\n{text if as_written else with_tabs(text)}\n'

"""Which columns repeat what the others say, and how to tell the user."""

from __future__ import annotations

from ..arithmetic.rational import Precise
from ..matrix import SingularMatrixError, dot
from .bound import ROUNDING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..matrix import Matrix
    from ..sums.sums import Sums


def check_enough(rows: int, needed: int) -> None:
    if rows < needed:
        remedy = "add rows" + (" or drop columns" if rows else "")
        raise SingularMatrixError(f"the fit needs {needed} or more rows and has {rows}: {remedy}")


def inflated(sums: Sums, inverse: Matrix, limit: int) -> list[int]:
    """The terms of which the others leave next to nothing."""
    lengths = sums.lengths
    return [j for j, row in enumerate(inverse) if row[j] * lengths[j] * lengths[j] > limit]


def only_rounding_apart(sums: Sums, inverse: Matrix, floats: list[int]) -> list[int]:
    """The terms that would be dependent but for rounding, as x1 + x2 is when added in floats.

    What the others leave of term j has length 1/√inverse[j][j], and their multiples are in row j.
    """
    # One step of Heron's rule sharpens the rough lengths. Only floats carry rounding error.
    noise = [
        (rough + sums.xx[j][j] / rough) * Precise(ROUNDING / 2) if count else 0
        for j, (rough, count) in enumerate(zip(sums.lengths, floats))
    ]
    errors = [dot(map(abs, row), noise) for row in inverse]
    swamped = [error * error / inverse[j][j] for j, error in enumerate(errors)]
    suspects = [j for j, share in enumerate(swamped) if share > 1]
    if not suspects:
        return []
    # By chance, rounding noise looks a little like any column: name those that move as one.
    i = max(suspects, key=lambda j: swamped[j])
    row = inverse[i]
    tied = [j for j in suspects if row[j] * row[j] * 100 > row[i] * inverse[j][j] * 99]
    return tied if len(tied) > 1 else suspects


def dependence_error(terms: list[int], intercept: bool, labels: list[Any]) -> SingularMatrixError:
    names = [repr(label) for j, label in enumerate(labels, intercept) if j in terms]
    if len(names) > 12:
        names[11:] = [f"{len(names) - 11} more"]
    constant = intercept and 0 in terms
    if len(names) == 1:
        state = "constant, like the intercept" if constant else "all zeros"
        problem = f"column {names[0]} is {state}: drop it, or add rows in which it varies"
    else:
        how = "combine to a constant, like the intercept" if constant else "depend on one another"
        problem = f"columns {', '.join(names[:-1])} and {names[-1]} {how}: drop one of them"
    return SingularMatrixError(f"X {problem}")

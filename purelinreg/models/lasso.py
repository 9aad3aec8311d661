"""The lasso: a penalty that sets coefficients to exactly zero.

Call Xᵀ(y - X·b) the pull on each coefficient. At the optimum, every non-zero coefficient is pulled
by exactly the penalty, in its own direction, and no zero one is pulled harder. So once the signs
are known, the answer is one more set of normal equations. The work is to find the signs.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..base.fit import Solution
from ..data.inputs import Data
from ..digits.bound import reach, solution_for, solve_and_invert, solve_scaled
from ..matrix import SingularMatrixError, dot
from ..sums.sums import Sums
from .ridge import Penalised, shrunk

if TYPE_CHECKING:
    from ..matrix import Matrix, Number, Vector

Signs = dict[int, int]  # The terms that are not zero, with their signs; 0 for the intercept.


class Lasso(Penalised):
    """Minimises half the mean squared residual + alpha·Σ|coef|, as scikit-learn's does.

    >>> Lasso(alpha=1).fit([[-1, -1], [-1, 1], [1, -1], [1, 1]], [-3.5, -2.5, 2.5, 3.5]).coef_
    [2.0, 0.0]
    """

    def _solve(self, data: Data, alpha: float, intercept: bool) -> list[Solution]:
        # If floats give way to exact sums, the second search starts where the first ended.
        found: list[Signs] = [{} for _ in data.targets]

        def solver(sums: Sums, alpha: float) -> list[Solution]:
            penalty = sums.number(alpha) * sums.weight
            return [_search(sums, k, penalty, signs) for k, signs in enumerate(found)]

        return shrunk(solver, alpha, data, intercept)


def _search(sums: Sums, k: int, penalty: Number, signs: Signs) -> Solution:
    """Admit the term that is pulled hardest until none is pulled too hard. Updates signs."""
    xy, free = sums.xy[k], {0: 0} if sums.intercept else {}
    signs.update({**(signs or _guess(sums, xy, penalty)), **free})
    try:
        b = _settle(sums, k, penalty, signs)
    except SingularMatrixError:
        signs.clear()
        signs.update(free)
        b = _settle(sums, k, penalty, signs)
    for _ in range(100 * len(xy)):
        noise = 4 * sums.precision * reach(sums, k, b)
        active = [b[j] for j in signs]
        pulls = [xy[j] - dot([row[i] for i in signs], active) for j, row in enumerate(sums.xx)]
        excess = {
            j: (abs(pulls[j]) - penalty) / sums.lengths[j] for j in range(len(xy)) if j not in signs
        }
        j = max(excess, key=lambda j: excess[j], default=None)
        if j is None or excess[j] <= noise:
            if type(noise) is float and noise * max(sums.lengths[: len(xy)]) > 4e-9 * penalty:
                raise ArithmeticError("floats cannot tell the pulls from the penalty")
            return _solution(sums, k, penalty, signs)
        _admit(sums, b, signs, j, pulls[j], penalty)
        b = _settle(sums, k, penalty, signs)
    raise ValueError("the lasso did not converge: rescale the columns, or raise alpha")


def _guess(sums: Sums, xy: Vector, penalty: Number) -> Signs:
    """A few rounds of coordinate descent: too slow to finish the job, but right on most signs."""
    b = [0] * len(xy)
    for _ in range(8):
        for j, row in enumerate(sums.xx):
            b[j], limit = 0, 0 if j < sums.intercept else penalty
            pull = xy[j] - dot(row, b)
            if abs(pull) > limit and row[j]:
                b[j] = (pull - _sign(pull) * limit) / row[j]
    largest = sorted(range(len(b)), key=lambda j: -abs(b[j]) * sums.lengths[j])[: sums.n - 1]
    return {j: _sign(b[j]) for j in largest if b[j]}


def _settle(sums: Sums, k: int, penalty: Number, signs: Signs) -> Vector:
    """Solve for these signs, dropping any term that comes out the other way or as mere noise."""
    while True:
        side = [sums.xy[k][j] - sign * penalty for j, sign in signs.items()]
        found = dict(zip(signs, _among(sums, signs, side)))
        b = [found.get(j, 0) for j in range(len(sums.xx))]
        noise = sums.precision * reach(sums, k, b)
        wrong = [j for j, sign in signs.items() if sign and sign * b[j] * sums.lengths[j] <= noise]
        if not wrong:
            return b
        for j in wrong:
            del signs[j]


def _admit(sums: Sums, b: Vector, signs: Signs, j: int, pull: Number, penalty: Number) -> None:
    """Grow term j until its pull falls to the penalty, dropping any term that reaches zero.

    The others give way so that their pulls stay put. This never leaves dependent terms in signs.
    """
    sign, excess = _sign(pull), abs(pull) - penalty
    while True:
        overlap = [sums.xx[j][i] for i in signs]
        rates = _among(sums, signs, overlap)
        stiffness = sums.xx[j][j] - dot(overlap, rates)
        stops = [
            (b[i] / rate * sign, i) for i, rate in zip(signs, rates) if rate * sign * signs[i] > 0
        ]
        if not stops or min(stops)[0] * stiffness >= excess:
            signs[j] = sign
            return
        step, leaving = min(stops)
        for i, rate in zip(signs, rates):
            b[i] -= sign * step * rate
        excess -= step * stiffness
        del signs[leaving]


def _among(sums: Sums, signs: Signs, side: Vector) -> Vector:
    """Solve the normal equations of the terms in signs alone, for this right-hand side."""
    xx, lengths = _part(sums, list(signs))
    return solve_scaled(xx, [side], lengths)[0] if signs else []


def _part(sums: Sums, terms: list[int]) -> tuple[Matrix, Vector]:
    return [[sums.xx[i][j] for j in terms] for i in terms], [sums.lengths[j] for j in terms]


def _solution(sums: Sums, k: int, penalty: Number, signs: Signs) -> Solution:
    """The answer with its inverse, by which the core judges the digits lost."""
    kept, zeros = sorted(signs), [sums.number(0)] * len(sums.xx)
    b, inverse = zeros[:], [zeros[:] for _ in zeros]
    if kept:
        xx, lengths = _part(sums, kept)
        side = [sums.xy[k][j] - signs[j] * penalty for j in kept]
        (values,), rows = solve_and_invert(xx, [side], lengths)
        for i, value, row in zip(kept, values, rows):
            b[i] = value
            for j, entry in zip(kept, row):
                inverse[i][j] = entry
    return solution_for(sums, k, b, inverse)


def _sign(value: Number) -> int:
    return 1 if value > 0 else -1

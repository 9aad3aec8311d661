"""Iteratively reweighted least squares, for fits that no formula gives at once.

Near any guess, such a problem looks like weighted least squares. Solve that, and repeat from there.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable

from ..base.fit import Fit
from ..data.data import Data


class Reweighting(ABC):
    """A problem, with its present guess."""

    most_steps: int
    remedy: str  # What the user can do if it does not converge.

    @abstractmethod
    def as_least_squares(self) -> Data:
        """The weighted problem that agrees with this one near the guess."""

    @abstractmethod
    def move_to(self, fit: Fit) -> bool:
        """Take the answer to that as the next guess, and say whether it is the last."""


def reweighted_fit(problem: Reweighting, solve: Callable[[Data], list[Fit]]) -> Fit:
    for _ in range(problem.most_steps):
        (fit,) = solve(problem.as_least_squares())
        if problem.move_to(fit):
            return fit
    raise ValueError(f"the fit did not converge in {problem.most_steps} steps: {problem.remedy}")

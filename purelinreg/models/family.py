"""Families: what kind of y a fit describes, and so which statistics are valid for it."""

from math import exp, inf, log
lazy from collections.abc import Sequence
lazy from typing import Any

from ..data.cells import logarithms
from ..data.columns import Column
from ..data.dataset import Data
from ..data.hexadecimal import Saved
from ..sums import Fit, Sums


class Family:
    """What kind of y a fit describes, as in R's glm. This one is plain least squares.

    link says what is linear in X: y itself ("identity"), its "log", or its log-odds ("logit").
    no_inference gives the reason, if standard errors would mean nothing.
    """

    link = "identity"
    is_binomial = False  # Then y may be labels, and its variance follows from its mean.

    def __init__(self, name: str = "gaussian", no_inference: str = "") -> None:
        self.name, self.no_inference = name, no_inference

    def link_of(self, y: float) -> float:
        """A value on the scale of y, taken to that of the linear equation."""
        return y

    def inverse_link(self, values: list[float]) -> list[float]:
        """Values of the linear equation, taken to the scale of y."""
        return values

    def linked(self, targets: Sequence[Any]) -> Sequence[Column]:
        """The y columns that the fit is made to."""
        return targets

    def with_numeric_y(self, data: Data) -> Data:
        return data

    def predicted(self, response: str) -> str:
        """What to call a prediction of this response."""
        return response

    def notes(self) -> list[str]:
        return []

    def deviances(self) -> tuple[float, float, float] | None:
        """The deviance, the null deviance and the log-likelihood, if squares will not serve."""
        return None

    def comparable_sums(self, fit: Fit) -> Sums | None:
        """Sums that depend on the data alone, by which two models' columns can be recognised."""
        return fit.sums

    def saved(self) -> Saved:
        return {"name": self.name}


class Logarithms(Family):
    """Least squares on log(y)."""

    link = "log"

    def link_of(self, y: float) -> float:
        return log(y)

    def inverse_link(self, values: list[float]) -> list[float]:
        return list(map(exp_or_infinity, values))

    def linked(self, targets: Sequence[Any]) -> Sequence[Column]:
        return [logarithms(column, "y") for column in targets]

    def notes(self) -> list[str]:
        return ["These figures describe the fit of log(y); the intercept is log(a)."]


def exp_or_infinity(value: float) -> float:
    try:
        return exp(value)
    except OverflowError:
        return inf


GAUSSIAN, LOGARITHMS = Family(), Logarithms("logarithms")
PENALISED = Family(
    "penalised",
    "a penalised fit, whose coefficients are shrunk on purpose: fit with alpha=0, or judge the "
    "model with cross_validate",
)
HUBER = Family(
    "huber",
    "a Huber fit, whose weights were chosen from its own residuals: judge the model with "
    "cross_validate",
)

"""What kind of y a fit describes, as in R's glm."""

from __future__ import annotations

from math import exp, log

from ..arithmetic.compat import SMALLEST

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..matrix import Number, Vector


class Family:
    """name is "gaussian", "binomial" or "huber". link says what is linear in X: y itself
    ("identity"), its "log", or its log-odds ("logit").

    A binomial fit has deviances where the others have sums of squares, and its scale is known.
    """

    def __init__(
        self,
        name: str,
        link: str,
        deviance: Number = None,
        null_deviance: Number = None,
        log_likelihood: Number = None,
    ) -> None:
        self.name, self.link, self.has_known_scale = name, link, name == "binomial"
        self.deviance, self.null_deviance = deviance, null_deviance
        self.log_likelihood = log_likelihood

    def link_of(self, y: float) -> float:
        """A value on the scale of y, taken to that of the linear equation."""
        if self.link == "log":
            return log(y)
        return log(y / (1 - y)) if self.link == "logit" else y

    def inverse_link(self, values: Vector) -> Vector:
        """Values of the linear equation, taken to the scale of y."""
        if not SMALLEST and self.link == "log":
            return list(map(_exp_or_infinity, values))
        if not SMALLEST and self.link == "logit":
            return [1 / (1 + exp(-value)) if value > -40 else exp(value) for value in values]
        return values


def _exp_or_infinity(value: float) -> float:
    try:
        return exp(value)
    except OverflowError:
        return float("inf")


GAUSSIAN = Family("gaussian", "identity")

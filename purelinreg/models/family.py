"""Families: what kind of y a fit describes, and so which statistics are valid for it."""

from math import exp, inf, log
lazy from collections.abc import Sequence
lazy from typing import Any, Literal

from ..data.caller import for_caller
from ..data.cells import Saved, logarithms
from ..data.columns import Column
from ..data.dataset import Data
from ..data.notes import Note
from ..metrics import differences, root_mean_square
from ..solvers.predicting import exact_residuals, predict_columns
from ..solvers.solution import Solution
from ..sums import Sums


class Family:
    """What kind of y a fit describes, as in R's glm. This one is plain least squares.

    link says what is linear in X: y itself ("identity"), its "log", or its log-odds ("logit").
    If standard errors would mean nothing, no_inference holds "kind of fit: remedy" for the error.
    """

    link = "identity"
    takes_labels = False  # Whether y may hold values that are not numbers.
    interval_kind: Literal["prediction", "confidence"] = "prediction"  # The default kind.

    def __init__(self, name: str = "gaussian", no_inference: str = "") -> None:
        self.name, self.no_inference = name, no_inference

    def check_inference(self, purpose: str) -> None:
        """Raise if standard errors are not valid for this fit. purpose names what needs them."""
        if self.no_inference:
            fit, _, remedy = self.no_inference.partition(": ")
            remedy = for_caller(python=remedy, shell="leave that option out")
            raise ValueError(f"{purpose} is not valid for {fit}: {remedy}")

    def check_residuals(self, purpose: str, alternative: str) -> None:
        """Raise if this fit has no least squares residuals. purpose names what needs them."""

    def test_df(self, fit: Solution) -> int | None:
        """The degrees of freedom of t, or None if the variance is known and tests use z."""
        return fit.df

    def r2_remark(self) -> str | None:
        """What to say after R² in a caption, or None if R² does not describe the fit."""
        return None if self.no_inference else ""

    def residuals(self, fit: Solution, data: Data, response: Column) -> list[float]:
        """y less its fitted value in each row, on the scale of y."""
        if self.link == "identity":
            return exact_residuals(fit, data.columns, response)
        fitted_values = self.inverse_link(predict_columns(fit, data.columns, data.rows))
        return differences(list(response), fitted_values)

    def losses(self, fit: Solution, data: Data, response: Column) -> list[float]:
        """How badly each row is predicted, for cross-validation."""
        return self.residuals(fit, data, response)

    def pooled_loss(self, losses: list[float], shares: list[float] | None) -> float:
        return root_mean_square(losses, shares)

    def link_of(self, y: float) -> float:
        """Apply the link function to one value of y."""
        return y

    def inverse_link(self, values: list[float]) -> list[float]:
        """Convert values of the linear predictor to the scale of y."""
        return values

    def linked(self, targets: Sequence[Any]) -> Sequence[Column]:
        """The y columns as they are fitted: log(y) for a log link, and otherwise unchanged."""
        return targets

    def with_numeric_y(self, data: Data) -> Data:
        return data

    def predicted(self, response: str) -> str:
        """What to call a prediction of this response."""
        return response

    def notes(self) -> list[Note]:
        return []

    def deviances(self) -> tuple[float, float, float] | None:
        """The deviance, the null deviance and the log-likelihood, or None for least squares."""
        return None

    def comparable_sums(self, fit: Solution) -> Sums | None:
        """Sums that do not depend on the estimates, for anova to match two models' columns."""
        return fit.sums if fit.has_totals else None

    def saved(self) -> Saved:
        return {"name": self.name}

    @staticmethod
    def restored(saved: Saved) -> Family:
        return {each.name: each for each in (GAUSSIAN, LOGARITHMS, PENALISED, HUBER)}[saved["name"]]


class Logarithms(Family):
    """Least squares on log(y)."""

    link = "log"

    def link_of(self, y: float) -> float:
        return log(y)

    def inverse_link(self, values: list[float]) -> list[float]:
        return list(map(exp_or_infinity, values))

    def linked(self, targets: Sequence[Any]) -> Sequence[Column]:
        return [logarithms(column, "y") for column in targets]

    def r2_remark(self) -> str:
        return " on logarithms"

    def notes(self) -> list[Note]:
        return [
            Note("These figures describe the fit of log(y); the intercept is log(a).", "family")
        ]


def exp_or_infinity(value: float) -> float:
    try:
        return exp(value)
    except OverflowError:
        return inf


GAUSSIAN, LOGARITHMS = Family(), Logarithms("logarithms")
PENALISED = Family(
    "penalised",
    "a penalised fit, whose coefficients are shrunk on purpose: judge the model with "
    "cross_validate",
)
HUBER = Family(
    "huber",
    "a Huber fit, whose weights were chosen from its own residuals: judge the model with "
    "cross_validate",
)

"""ModelInfo holds the result of a fit. stats/ and export/ read a model only through it."""

lazy from collections.abc import Sequence

from ..data.columns import Column
from ..data.dataset import Tally
from ..solvers.predicting import predict_columns, predict_few_rows
from ..solvers.solution import Solution
from .design import Design, Observed
from .family import Family

FEW_ROWS = 20  # Up to so many rows are predicted one by one, rather than as columns.


class ModelInfo:
    """A solution for each y column, with the design and the family that it was fitted under.

    weighted says whether some rows had weights other than 0 and 1. It is None for a model that was
    saved in a format that did not record this.
    """

    def __init__(
        self,
        fits: list[Solution],
        design: Design,
        family: Family,
        tally: Tally,
        knows_weights: bool = True,
    ) -> None:
        self.fits, self.design, self.family = fits, design, family
        self.weighted = tally.weighted > 0 if knows_weights else None
        self.log_weights = tally.log_weights

    def response_names(self) -> list[str]:
        """The name of what each fit predicts, such as "y" or "P(y = 1)"."""
        return [self.family.predicted(name) for name in self.design.y.names("y")]

    def notes(self) -> list[str]:
        """What a reader must know to interpret the coefficients."""
        return [*self.family.notes(), *self.design.notes()]

    def observed(self, X: object, y: object, weights: object, cluster: object = None) -> Observed:
        """Rows with their y, read as the fit read its own."""
        return self.design.observed(X, y, weights, cluster, self.family, self.fits[0].has_intercept)

    def linear_values(self, columns: Sequence[Column], rows: int) -> list[list[float]]:
        """For each fit, the value of its linear equation in each row."""
        return [predict_columns(fit, columns, rows) for fit in self.fits]

    def fitted_values(self, columns: Sequence[Column], rows: int) -> list[list[float]]:
        """For each fit, its prediction in each row, on the scale of y."""
        return list(map(self.family.inverse_link, self.linear_values(columns, rows)))

    def predict_short_list(self, X: object) -> list[float] | float | None:
        """Predict a short list of plain rows, or one flat row, quickly. Otherwise return None."""
        if type(X) is not list or not 0 < len(X) <= FEW_ROWS:
            return None
        design, fit = self.design, self.fits[0]
        is_plain = design.columns_are_x and design.y.flat and self.family.link == "identity"
        if not is_plain or fit.terms_cancel():
            return None
        if type(X[0]) in (list, tuple):
            return predict_few_rows(fit, X)
        if design.x.flat:
            return predict_few_rows(fit, list(zip(X)))
        values = predict_few_rows(fit, [X])
        return values[0] if values else None

    def like_y[Item](self, columns: list[list[Item]]) -> list[Item] | list[list[Item]]:
        """One column for each fit, put in the shape of y: a flat list, or a list of rows."""
        return columns[0] if self.design.y.flat else [list(row) for row in zip(*columns)]

"""LinearRegression: the fit of sums.py, for data in any shape and of any length."""

from .data.dataset import Data, read_data
from .models.design import Design
from .models.family import GAUSSIAN
from .models.info import ModelInfo
from .models.model import Model
from .solvers.solution import Solution
from .solvers.solving import least_squares


class LinearRegression(Model):
    """The line, or plane, with the least sum of squared residuals.

    >>> model = LinearRegression().fit([[1], [2], [3]], [3, 5, 7])
    >>> model.intercept, model.coef_, model.predict([[10]])
    (1.0, [2.0], [21.0])

    Each coefficient differs from the exact answer by at most 1e-11 of its size, or of its standard
    error where that is larger. With exact=True it is the nearest float.
    """

    _parameters = ("fit_intercept", "exact")

    def __init__(self, fit_intercept: bool = True, *, exact: bool = False) -> None:
        self.fit_intercept = fit_intercept
        self.exact = exact

    def _fit(self, X: object, y: object, weights: object) -> ModelInfo:
        """Model.fit calls this and keeps the answer, from which Model.predict then works."""
        data = read_data(X, y, weights, self.fit_intercept)  # As checked columns.
        return ModelInfo(self._fit_data(data), Design(data.x, data.y), GAUSSIAN, data.tally)

    def _fit_data(self, data: Data) -> list[Solution]:
        return least_squares(data, self.exact)


baseLinearRegression = LinearRegression  # As a well-known numpy tutorial names its class.

"""LinearRegression: the fit of sums.py, for data in any shape and of any length."""

lazy from typing import Any, Self, overload

from .data.dataset import Data, read_data
from .models.design import Design
from .models.family import GAUSSIAN
from .models.info import ModelInfo
from .models.model import ListX, ListY, ManyRows, Model, shaped_like
from .solvers.predicting import predict_columns
from .solvers.solution import Solution
from .solvers.solving import least_squares

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .models.model import AnyX, AnyY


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

    if TYPE_CHECKING:  # Lists give lists. Arrays and several y columns give other types.

        @overload
        def fit(self, X: ListX, y: ListY, sample_weight: object = None) -> Self: ...
        @overload
        def fit(self, X: AnyX, y: AnyY, sample_weight: object = None) -> Any: ...

    def fit(self, X: object, y: object, sample_weight: object = None) -> Any:
        """X is rows, as in [[1, 2], [3, 4]]; or one column, [1, 3]; or columns, {"a": [1, 3]}."""
        data = read_data(X, y, sample_weight, self.fit_intercept, check=False)  # As columns.
        fits = least_squares(data, self.exact)  # Sums.solve or, on long data, the same in floats.
        self._info = ModelInfo(fits, Design(data.x, data.y), GAUSSIAN, data.tally)
        return self

    if TYPE_CHECKING:

        @overload
        def predict(self, X: ManyRows) -> list[float]: ...
        @overload
        def predict(self, X: object) -> Any: ...

    def predict(self, X: object) -> Any:
        """intercept + coef_·x for each row of X. A single flat row gives a single number."""
        info = self._fitted()
        if (few := info.predict_short_list(X)) is not None:  # Too few rows to make into columns.
            return few
        new = info.design.new_rows(X)
        predictions = [predict_columns(fit, new.columns, new.count) for fit in info.fits]
        return shaped_like(X, new, info.like_y(predictions))

    def _fit_data(self, data: Data) -> list[Solution]:
        return least_squares(data, self.exact)


baseLinearRegression = LinearRegression  # As a well-known numpy tutorial names its class.

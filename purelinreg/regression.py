"""LinearRegression: the fit of sums.py, for data in any shape and of any length."""

from .fitting.accelerators import suits_floats
from .fitting.data import Data, Dataset, read_data
from .fitting.info import ModelInfo
from .fitting.model import Model
from .fitting.solving import check_enough_rows, count_unknowns, exact_sums, solve_or_refuse
from .sums import Fit
lazy from .fitting.floats import fit_in_floats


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
        return ModelInfo(self._fit_data(data), data.x, data.y, data.tally)

    def _fit_data(self, data: Data) -> list[Fit]:
        return least_squares(data, self.exact)


baseLinearRegression = LinearRegression  # As a well-known numpy tutorial names its class.


def least_squares(data: Dataset, exact: bool = False) -> list[Fit]:
    """A Fit for each column of y."""
    if isinstance(data, Data):  # A file's rows are counted only as they are summed.
        check_enough_rows(data.tally.n, count_unknowns(data))

    if not exact and suits_floats(data):  # The data are long, so floats are worth a try.
        fits = fit_in_floats(data)
        if fits:  # Their error was shown to be small.
            return fits

    sums = exact_sums(data)  # Sums.of_whole, on one block of rows after another.
    return solve_or_refuse(sums, data)  # Sums.solve, and a check for dependent columns.

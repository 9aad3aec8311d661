"""The fitted equation, as print(model) shows it."""

from __future__ import annotations

from ..base.interface import ModelInterface
from ..stats.requirements import fits_of


def equation(model: ModelInterface) -> str:
    """With the digits, or the centred form, that it takes to give the predictions.

    >>> from purelinreg import PolynomialRegression
    >>> equation(PolynomialRegression(2).fit([2020, 2021, 2022], [3, 1, 3]))
    'y = 1 + 0 (x - 2021) + 2 (x - 2021)^2'
    """
    fits_of(model, "equation")
    return str(model)

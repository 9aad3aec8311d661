"""Linear regression in pure Python, with no dependencies."""

from __future__ import annotations

from . import matrix
from .core.model import NotFittedError
from .core.regression import LinearRegression, baseLinearRegression
from .matrix import SingularMatrixError

__version__ = "0.1.0"

"""Linear regression in pure Python, with no dependencies.

>>> LinearRegression().fit([1, 2, 3], [3, 5, 7]).coef_
[2.0]
"""

from __future__ import annotations

from . import matrix
from .base.model import NotFittedError
from .matrix import SingularMatrixError
from .regression import LinearRegression, baseLinearRegression

__version__ = "0.1.0"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import metrics
    from .display.explain import explain
    from .display.plots import plot, plot_residuals
    from .files.sheet import read_csv
    from .formula.lm import FormulaRegression, lm
    from .models.curves import ExponentialRegression, PolynomialRegression, PowerRegression
    from .models.lasso import Lasso
    from .models.logistic import LogisticRegression
    from .models.ridge import Ridge
    from .models.streaming import StreamingRegression
    from .saving import from_dict
    from .stats.diagnose import diagnose
    from .stats.intervals import predict_interval
    from .stats.summary import summary

# Loaded on first use, so that a plain fit starts quickly.
_HOMES = {
    "ExponentialRegression": ".models.curves",
    "FormulaRegression": ".formula.lm",
    "Lasso": ".models.lasso",
    "LogisticRegression": ".models.logistic",
    "PolynomialRegression": ".models.curves",
    "PowerRegression": ".models.curves",
    "Ridge": ".models.ridge",
    "StreamingRegression": ".models.streaming",
    "diagnose": ".stats.diagnose",
    "explain": ".display.explain",
    "from_dict": ".saving",
    "lm": ".formula.lm",
    "metrics": ".metrics",
    "plot": ".display.plots",
    "plot_residuals": ".display.plots",
    "predict_interval": ".stats.intervals",
    "read_csv": ".files.sheet",
    "summary": ".stats.summary",
}

__all__ = [
    "ExponentialRegression",
    "FormulaRegression",
    "Lasso",
    "LinearRegression",
    "LogisticRegression",
    "NotFittedError",
    "PolynomialRegression",
    "PowerRegression",
    "Ridge",
    "SingularMatrixError",
    "StreamingRegression",
    "baseLinearRegression",
    "diagnose",
    "explain",
    "from_dict",
    "lm",
    "matrix",
    "metrics",
    "plot",
    "plot_residuals",
    "predict_interval",
    "read_csv",
    "summary",
]


def _public(name: str) -> object:
    """What a public name stands for; None for any other name."""
    if name in _HOMES and name not in globals():
        from importlib import import_module

        module = import_module(_HOMES[name], __name__)
        globals()[name] = getattr(module, name, module)
    return globals()[name] if name in __all__ else None


if not TYPE_CHECKING:  # A type checker that saw this would let any misspelt name through.

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return _public(name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})

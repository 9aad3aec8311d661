"""Linear regression in pure Python, with no dependencies.

>>> LinearRegression().fit([1, 2, 3], [3, 5, 7]).coef_
[2.0]

To learn from it, read matrix.py, textbook.py and regression.py, in that order.
docs/development.md has a map of the folders.
"""

from __future__ import annotations

from . import matrix
from .base.interface import NotFittedError
from .matrix import SingularMatrixError
from .regression import LinearRegression, baseLinearRegression

__version__ = "0.2.0"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import metrics
    from .display.anova_table import anova
    from .display.explain import explain
    from .display.findings import diagnose
    from .display.summary_table import robust_summary, summary
    from .export.equations import equation
    from .export.plots import plot, plot_residuals
    from .export.source_code import to_source
    from .files.table import read_csv
    from .formula.lm import FormulaLogistic, FormulaRegression, lm, lm_by, logit, model_matrix
    from .models.curves import ExponentialRegression, PolynomialRegression, PowerRegression
    from .models.huber import HuberRegression
    from .models.lasso import Lasso
    from .models.logistic import LogisticRegression
    from .models.ridge import Ridge
    from .models.streaming import StreamingRegression
    from .saving import from_dict
    from .stats.cross_validation import cross_validate
    from .stats.intervals import predict_interval
    from .stats.inverse_prediction import inverse_predict
    from .stats.residuals import fitted, residuals
    from .stats.wald import f_test
    from .textbook import TextbookRegression

# The module of each public name. Those not imported above load on first use, for a quick start.
HOMES = {
    "ExponentialRegression": "models.curves",
    "FormulaLogistic": "formula.lm",
    "FormulaRegression": "formula.lm",
    "HuberRegression": "models.huber",
    "Lasso": "models.lasso",
    "LinearRegression": "regression",
    "LogisticRegression": "models.logistic",
    "NotFittedError": "base.interface",
    "PolynomialRegression": "models.curves",
    "PowerRegression": "models.curves",
    "Ridge": "models.ridge",
    "SingularMatrixError": "matrix",
    "StreamingRegression": "models.streaming",
    "TextbookRegression": "textbook",
    "anova": "display.anova_table",
    "baseLinearRegression": "regression",
    "cross_validate": "stats.cross_validation",
    "diagnose": "display.findings",
    "equation": "export.equations",
    "explain": "display.explain",
    "f_test": "stats.wald",
    "fitted": "stats.residuals",
    "from_dict": "saving",
    "inverse_predict": "stats.inverse_prediction",
    "lm": "formula.lm",
    "lm_by": "formula.lm",
    "logit": "formula.lm",
    "matrix": "matrix",
    "metrics": "metrics",
    "model_matrix": "formula.lm",
    "plot": "export.plots",
    "plot_residuals": "export.plots",
    "predict_interval": "stats.intervals",
    "read_csv": "files.table",
    "residuals": "stats.residuals",
    "robust_summary": "display.summary_table",
    "summary": "display.summary_table",
    "to_source": "export.source_code",
}

__all__ = [
    "ExponentialRegression",
    "FormulaLogistic",
    "FormulaRegression",
    "HuberRegression",
    "Lasso",
    "LinearRegression",
    "LogisticRegression",
    "NotFittedError",
    "PolynomialRegression",
    "PowerRegression",
    "Ridge",
    "SingularMatrixError",
    "StreamingRegression",
    "TextbookRegression",
    "anova",
    "baseLinearRegression",
    "cross_validate",
    "diagnose",
    "equation",
    "explain",
    "f_test",
    "fitted",
    "from_dict",
    "inverse_predict",
    "lm",
    "lm_by",
    "logit",
    "matrix",
    "metrics",
    "model_matrix",
    "plot",
    "plot_residuals",
    "predict_interval",
    "read_csv",
    "residuals",
    "robust_summary",
    "summary",
    "to_source",
]

if not TYPE_CHECKING:  # A type checker that saw this would let any misspelt name through.

    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name not in HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = import_module(f".{HOMES[name]}", __name__)
        globals()[name] = module if name == HOMES[name] else getattr(module, name)
        return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})

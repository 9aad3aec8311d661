"""Linear regression in pure Python, with no dependencies.

>>> LinearRegression().fit([1, 2, 3], [3, 5, 7]).coef_
[2.0]

Fit lists or arrays       LinearRegression().fit(X, y), then .coef_, .intercept, .predict(X)
Fit a formula or a file   lm("y ~ x + group", read_csv(path)), logit, lm_by
Fit something else        PolynomialRegression, Ridge, Lasso, HuberRegression, LogisticRegression
Fit rows as they arrive   StreamingRegression, or Sums
Test it                   summary, robust_summary, anova, compare, diagnose, cross_validate
Say how sure it is        predict_interval, inverse_predict
Show it or take it away   print(model), plot, to_source, model.to_dict() and from_dict
Learn how it works        explain(X, y); then read matrix.py, textbook.py and sums.py
"""

from __future__ import annotations

from . import matrix as matrix, metrics as metrics
from .fitting.model import Model as Model, NotFittedError as NotFittedError
from .matrix import SingularMatrixError as SingularMatrixError
from .regression import (
    LinearRegression as LinearRegression,
    baseLinearRegression as baseLinearRegression,
)
from .sums import Fit as Fit, Sums as Sums

__version__ = "0.3.0"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .export.explain import Text as Text, explain as explain
    from .export.plots import plot as plot, plot_residuals as plot_residuals
    from .export.source_code import to_source as to_source
    from .export.svg import Svg as Svg
    from .files.table import Table as Table, read_csv as read_csv
    from .formula.lm import (
        FormulaLogistic as FormulaLogistic,
        FormulaRegression as FormulaRegression,
        lm as lm,
        lm_by as lm_by,
        logit as logit,
        model_matrix as model_matrix,
    )
    from .loading import from_dict as from_dict
    from .models.curves import (
        ExponentialRegression as ExponentialRegression,
        PolynomialRegression as PolynomialRegression,
        PowerRegression as PowerRegression,
    )
    from .models.huber import HuberRegression as HuberRegression
    from .models.lasso import Lasso as Lasso
    from .models.logistic import LogisticRegression as LogisticRegression
    from .models.ridge import Ridge as Ridge
    from .models.streaming import StreamingRegression as StreamingRegression
    from .stats.anova import Anova as Anova, anova as anova
    from .stats.calibration import (
        InversePrediction as InversePrediction,
        inverse_predict as inverse_predict,
    )
    from .stats.checks import Check as Check, Diagnosis as Diagnosis, diagnose as diagnose
    from .stats.comparison import Comparison as Comparison, compare as compare
    from .stats.intervals import Interval as Interval, predict_interval as predict_interval
    from .stats.residuals import (
        cross_validate as cross_validate,
        equation as equation,
        fitted as fitted,
        residuals as residuals,
    )
    from .stats.robust import robust_summary as robust_summary
    from .stats.summary import (
        Coefficient as Coefficient,
        FTest as FTest,
        Summary as Summary,
        SummaryRow as SummaryRow,
        f_test as f_test,
        summary as summary,
    )
    from .textbook import TextbookRegression as TextbookRegression

# The public names in each module. Those not imported above load on first use, for a quick start.
PUBLIC_NAMES = {
    "export.explain": ["Text", "explain"],
    "export.plots": ["plot", "plot_residuals"],
    "export.source_code": ["to_source"],
    "export.svg": ["Svg"],
    "files.table": ["Table", "read_csv"],
    "fitting.model": ["Model", "NotFittedError"],
    "formula.lm": ["FormulaLogistic", "FormulaRegression", "lm", "lm_by", "logit", "model_matrix"],
    "loading": ["from_dict"],
    "matrix": ["SingularMatrixError", "matrix"],
    "metrics": ["metrics"],
    "models.curves": ["ExponentialRegression", "PolynomialRegression", "PowerRegression"],
    "models.huber": ["HuberRegression"],
    "models.lasso": ["Lasso"],
    "models.logistic": ["LogisticRegression"],
    "models.ridge": ["Ridge"],
    "models.streaming": ["StreamingRegression"],
    "regression": ["LinearRegression", "baseLinearRegression"],
    "stats.anova": ["Anova", "anova"],
    "stats.calibration": ["InversePrediction", "inverse_predict"],
    "stats.checks": ["Check", "Diagnosis", "diagnose"],
    "stats.comparison": ["Comparison", "compare"],
    "stats.intervals": ["Interval", "predict_interval"],
    "stats.residuals": ["cross_validate", "equation", "fitted", "residuals"],
    "stats.robust": ["robust_summary"],
    "stats.summary": ["Coefficient", "FTest", "Summary", "SummaryRow", "f_test", "summary"],
    "sums": ["Fit", "Sums"],
    "textbook": ["TextbookRegression"],
}
HOMES = {name: module for module, names in PUBLIC_NAMES.items() for name in names}

if not TYPE_CHECKING:  # A type checker that saw this would let any misspelt name through.
    __all__ = sorted(HOMES)

    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name not in HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(f".{HOMES[name]}", __name__), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]

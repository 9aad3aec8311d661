"""Linear regression in pure Python, with no dependencies.

>>> LinearRegression().fit([1, 2, 3], [3, 5, 7]).coef_
[2.0]

Fit lists or arrays       LinearRegression().fit(X, y), then .coef_, .intercept, .predict(X)
Fit a formula or a file   lm("y ~ x + group", read_csv(path)), logit, lm_by
Fit something else        PolynomialRegression, Ridge, Lasso, LogisticRegression
Fit despite outliers      HuberRegression, TheilSenRegression
Fit rows as they arrive   StreamingRegression, or Sums
Test it                   summary, robust_summary, anova, compare, diagnose, cross_validate
Say how sure it is        predict_interval, inverse_predict
Show it or take it away   print(model), plot, to_source, model.to_dict() and from_dict
Learn how it works        explain, explain_solve; then read matrix.py, textbook.py and sums.py
"""

lazy from . import matrix as matrix, metrics as metrics
lazy from .data.notes import DataWarning as DataWarning
lazy from .export.explain import Text as Text, explain as explain, explain_solve as explain_solve
lazy from .export.plots import plot as plot, plot_residuals as plot_residuals
lazy from .export.source_code import to_source as to_source
lazy from .export.svg import Svg as Svg
lazy from .files.table import Table as Table, read_csv as read_csv
lazy from .formula.lm import (
    FormulaLogistic as FormulaLogistic,
    FormulaRegression as FormulaRegression,
    lm as lm,
    lm_by as lm_by,
    logit as logit,
    model_matrix as model_matrix,
)
lazy from .matrix import SingularMatrixError as SingularMatrixError
lazy from .models.curves import (
    ExponentialRegression as ExponentialRegression,
    PolynomialRegression as PolynomialRegression,
    PowerRegression as PowerRegression,
)
lazy from .models.huber import HuberRegression as HuberRegression
lazy from .models.lasso import Lasso as Lasso
lazy from .models.logistic import LogisticRegression as LogisticRegression
lazy from .models.model import (
    Model as Model,
    NotFittedError as NotFittedError,
    equation as equation,
)
lazy from .models.ridge import Ridge as Ridge
lazy from .models.streaming import StreamingRegression as StreamingRegression
lazy from .models.theil_sen import TheilSenRegression as TheilSenRegression
lazy from .regression import (
    LinearRegression as LinearRegression,
    baseLinearRegression as baseLinearRegression,
)
lazy from .saving.loading import from_dict as from_dict
lazy from .stats.anova import Anova as Anova, anova as anova
lazy from .stats.calibration import (
    InversePrediction as InversePrediction,
    inverse_predict as inverse_predict,
)
lazy from .stats.checks import Check as Check, Diagnosis as Diagnosis, diagnose as diagnose
lazy from .stats.comparison import Comparison as Comparison, compare as compare
lazy from .stats.covariance import FTest as FTest
lazy from .stats.cross_validation import cross_validate as cross_validate
lazy from .stats.intervals import Interval as Interval, predict_interval as predict_interval
lazy from .stats.residuals import fitted as fitted, residuals as residuals
lazy from .stats.robust import robust_summary as robust_summary
lazy from .stats.summary import (
    Coefficient as Coefficient,
    Summary as Summary,
    SummaryRow as SummaryRow,
    f_test as f_test,
    summary as summary,
)
lazy from .sums import Fit as Fit, Sums as Sums
lazy from .textbook import TextbookRegression as TextbookRegression

__all__ = sorted(name for name in globals() if not name.startswith("_"))
__version__ = "0.4.0"

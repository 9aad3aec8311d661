"""Print a use of each public name of a library: python uses.py MODULE"""

import sys
from importlib import import_module
from pathlib import Path

SALES = Path(__file__).parents[3] / "docs/examples/sales.csv"
SETUP = """\
x, y, classes = [1, 2, 3, 4, 5, 6], [2.0, 4.5, 5.5, 8.5, 9.5, 12.5], [0, 1, 0, 0, 1, 1]
table = {"x": x, "y": y, "c": classes, "g": list("aabbab")}
line = lambda: LinearRegression().fit(x, y)
"""
USES = {
    "DataWarning": "DataWarning.__name__",
    "FormulaLogistic": "FormulaLogistic('c ~ x').fit(table).predict_proba(table)",
    "FormulaRegression": "FormulaRegression('y ~ x').fit(table).score(table)",
    "LogisticRegression": "LogisticRegression().fit(x, classes).predict_proba(x)",
    "NotFittedError": "NotFittedError.__name__",
    "SingularMatrixError": "SingularMatrixError.__name__",
    "TextbookRegression": "TextbookRegression().fit(x, y).predict(x)",
    "anova": "anova(line())",
    "cross_validate": "cross_validate(line(), x, y)",
    "equation": "equation(line())",
    "explain": "explain(x, y)",
    "explain_solve": "explain_solve([[3, 1], [1, 1]], [8, 1])",
    "f_test": "f_test(summary(line()), 'x')",
    "from_dict": "from_dict(line().to_dict()).predict(x)",
    "inverse_predict": "inverse_predict(line(), 5)",
    "lm": "lm('log(y) ~ x + g', table)",
    "lm_by": "lm_by('y ~ x', table, 'g')",
    "logit": "logit('c ~ x', table)",
    "matrix": "matrix.solve([[2]], [3]), matrix.determinant([[2]])",
    "metrics": "metrics.r2_score(x, y), metrics.log_loss([0, 1], [0.5, 0.5])",
    "model_matrix": "model_matrix('y ~ x + g', table)",
    "predict_interval": "predict_interval(line(), x)",
    "read_csv": f"dict(read_csv({str(SALES)!r}))",
    "summary": "summary(line()), summary(line()).covariance",
    "to_source": "to_source(line(), 'c')",
}
for name in "diagnose", "fitted", "plot", "plot_residuals", "residuals", "robust_summary":
    USES[name] = f"{name}(line(), x, y)"


for name in "Text", "Svg", "Table", "Anova", "InversePrediction", "Check", "Diagnosis", "Model":
    USES[name] = f"{name}.__doc__.split()"
for name in "Comparison", "Interval", "Coefficient", "FTest", "Summary", "SummaryRow":
    USES[name] = f"{name}.__doc__.split()"
USES["compare"] = "compare({'a': summary(line()), 'b': summary(line())})"
USES["Sums"] = "(Sums.of(x, y) + Sums.of([7], [9])).solve().stderr"
USES["Fit"] = "Fit(Sums.of(x, y), True, [1, 2], 4).predict(x)"
MODEL_USE = "(m := {}().fit(x, y)).predict(x), m.score(x, y), repr(m), str(m), m.to_dict()"


def outcome(use, library):
    names = {name: getattr(library, name) for name in library.__all__}
    exec(f"{SETUP}result = {use}", names)
    return str(names["result"])


if __name__ == "__main__":
    library = import_module(sys.argv[1])
    for name in library.__all__:
        print(name, outcome(USES.get(name) or MODEL_USE.format(name), library))

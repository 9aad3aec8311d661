"""Correct digits in the worst coefficient of each NIST set: python -m tests.benchmarks.nist

Needs the peers extra and Rscript.
"""

import subprocess
import warnings
from decimal import Decimal
from math import isfinite

import numpy as np
import sklearn.linear_model
import statsmodels.api

from purelinreg import LinearRegression, PolynomialRegression

from ..oracle import coefficients
from ..shared import NIST_DEGREES, digits, nist


def ours(data):
    model = (
        PolynomialRegression(data.degree) if data.degree > 1 else LinearRegression(data.intercept)
    )
    return coefficients(model.fit(data.X, data.y))


def in_r(A, y):
    script = 'd <- read.table(file("stdin")); cat(sprintf("%a", coef(lm(V1 ~ 0 + ., d))))'
    table = "\n".join(" ".join(map(float.hex, row)) for row in np.c_[y, A].tolist())
    words = subprocess.check_output(
        ["Rscript", "-e", script], input=table + "\n", text=True
    ).split()
    return [float.fromhex(word.replace("NA", "nan")) for word in words]


def answers(name):
    data = nist(name)
    X, y = np.hstack([np.array(data.X) ** k for k in range(1, data.degree + 1)]), np.array(data.y)
    A = np.c_[np.ones(len(y)), X] if data.intercept else X
    scikit = sklearn.linear_model.LinearRegression(fit_intercept=data.intercept).fit(X, y)
    return {
        "ours, floats": ours(data),
        "ours, Decimal": ours(nist(name, Decimal)),
        "numpy formula": np.linalg.inv(A.T @ A) @ A.T @ y,
        "numpy lstsq": np.linalg.lstsq(A, y, rcond=None)[0],
        "scikit-learn": [scikit.intercept_] * data.intercept + list(scikit.coef_),
        "statsmodels": statsmodels.api.OLS(y, A).fit().params,
        "R lm": in_r(A, y),
    }


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    table = {name: answers(name) for name in NIST_DEGREES}
    print("| Set |", " | ".join(table["Norris"]), "|\n|---|" + "--:|" * len(table["Norris"]))
    for name, row in table.items():
        cells = [
            f"{max(0, digits(list(b), nist(name).coef)):.1f}"
            if all(map(isfinite, b))
            else "gives up"
            for b in row.values()
        ]
        print("|", name, "|", " | ".join(cells), "|")

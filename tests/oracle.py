"""Least squares in Fractions, sharing no code with the package."""

from decimal import Decimal, localcontext
from fractions import Fraction
from math import lcm
from operator import mul
from types import SimpleNamespace


def whole(column):
    fractions = [Fraction(value) for value in column]
    unit = lcm(*{value.denominator for value in fractions})
    return [value.numerator * (unit // value.denominator) for value in fractions], unit


def gauss_jordan(rows):
    for k in range(len(rows)):
        rows[k] = [value / rows[k][k] for value in rows[k]]
        for i, row in enumerate(rows):
            if i != k:
                rows[i] = [a - row[k] * b for a, b in zip(row, rows[k])]
    return rows


def root(fraction):
    with localcontext() as context:
        context.prec = 40
        return float((Decimal(fraction.numerator) / fraction.denominator).sqrt())


def exact_fit(X, y, weights=None, intercept=True, alpha=0):
    """coef (intercept first), rss, inverse and stderr; alpha is ridge's penalty."""
    n = len(y)
    columns = [whole(column) for column in [[1] * n] * intercept + list(zip(*X)) + [y]]
    w, w_unit = whole(weights or [1] * n)
    table = [
        [Fraction(sum(map(mul, map(mul, w, u), v)), w_unit * a * b) for v, b in columns]
        for u, a in columns
    ]
    k = len(columns) - 1
    for j in range(intercept, k):
        table[j][j] += Fraction(alpha)
    rows = gauss_jordan([table[i] + [Fraction(i == j) for j in range(k)] for i in range(k)])
    coef, inverse = [row[k] for row in rows], [row[k + 1 :] for row in rows]
    rss = table[k][k] - sum(map(mul, coef, table[k]))
    df = sum(map(bool, w)) - k
    stderr = [root(rss / df * inverse[j][j]) if df > 0 else 0.0 for j in range(k)]
    return SimpleNamespace(coef=coef, rss=rss, inverse=inverse, stderr=stderr, df=df)


def coefficients(model):
    return [model.intercept] * getattr(model, "fit_intercept", True) + list(model.coef_)

"""The worst error among fits aimed at where floats give way: python -m tests.benchmarks.edge [N]

A dial sets the noise in y, or the gap between two columns. It is turned down until floats only just
keep the promise, and N fits there are compared with the answer in fractions.
"""

import random
import sys
from fractions import Fraction
from operator import mul

from purelinreg import LinearRegression, summary
from purelinreg.data.dataset import read_data
from purelinreg.solvers.accelerators import suits_floats
from purelinreg.solvers.floats import fit_in_floats
from purelinreg.stats.inference import residual_sum

from ..oracle import exact_fit


def problem(seed):
    """A function from the dial to the arguments of a fit."""
    rng = random.Random(seed)
    width, rows = rng.choice([1, 1, 1, 2, 3, 8]), rng.choice([80, 130, 200, 600])
    if seed % 40 == 0:  # Here an intercept of zero meets the edge before the residuals do.
        rows = 9000
    if seed % 40 == 1:  # The rounding errors of elimination grow with the columns.
        width, rows = 24, 130
    intercept, twins = rng.random() < 0.5, width > 1 and rng.random() < 0.3
    draw = (lambda: rng.choice([-1, 1])) if rng.random() < 0.25 else (lambda: rng.gauss(0, 1))
    scales = [rng.choice([1, 10 ** rng.uniform(-2, 2)]) for _ in range(width)]
    offsets = [rng.choice([0, 0, 1, 5, 60, 1e4, 1e8] if intercept else [0, 3]) for _ in scales]
    X = [[(draw() + c) * s for c, s in zip(offsets, scales)] for _ in range(rows)]
    slopes = [rng.choice([-1, 1]) * rng.uniform(0.4, 2.2) / scale for scale in scales]
    if seed % 7 == 0:  # Sorted timestamps, and ints among the floats.
        for i, row in enumerate(X):
            row[0] = 1_700_000_000 + 60 * i + (0.5 if i % 3 else 0)
        slopes[0] /= 20 * rows / scales[0]
    noise, height = [rng.gauss(0, 1) for _ in X], rng.choice([0, 40]) if intercept else 0
    weights = [rng.uniform(0.2, 3) for _ in X] if rng.random() < 0.2 else None

    def at(dial):
        if twins:
            alike = [row[:-1] + [row[0] + dial * e * scales[0]] for row, e in zip(X, noise[::-1])]
            return alike, [height + e for e in noise], weights, intercept
        y = [height + sum(map(mul, row, slopes)) + dial * e for row, e in zip(X, noise)]
        return X, y, weights, intercept

    return at


def fitted_in_floats(X, y, weights, intercept):
    data = read_data(X, y, weights, intercept)
    is_kept = suits_floats(data) and fit_in_floats(data)
    return LinearRegression(intercept).fit(X, y, weights) if is_kept else None


def worst_error(model, truth):
    result, rss = summary(model), residual_sum(model._info.fits[0])
    errors = [abs(rss / truth.rss - 1)]
    for b, se, true_b, true_se in zip(result.coef, result.stderr, truth.coef, truth.stderr):
        errors += [abs(Fraction(b) - true_b) / max(abs(true_b), true_se), abs(se / true_se - 1)]
    return float(max(errors))


def errors_at_the_edge(seed):
    at, hard, easy = problem(seed), 1e-4, 3.0
    for _ in range(9):
        dial = (hard * easy) ** 0.5
        hard, easy = (hard, dial) if fitted_in_floats(*at(dial)) else (dial, easy)
    for step in range(10):
        given = at(easy * (1 + step / 500))
        if model := fitted_in_floats(*given):
            yield worst_error(model, exact_fit(*given))


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 15_000
    errors = [error for seed in range(count // 10) for error in errors_at_the_edge(seed)]
    print(f"{sys.version}\nThe worst of {len(errors):,} fits is off by {max(errors):.2g}")

"""Data and timing for the benchmarks. Rivals take turns, so a busy machine slows them alike."""

import random
import time
from operator import mul

from purelinreg import matrix


def _mixed(rng, n):
    scale = 10 ** rng.uniform(-3, 3)
    offset = scale * 10 ** rng.uniform(-1, 3)
    return [rng.gauss(offset, scale) for _ in range(n)]


COLUMNS = {
    "mixed": _mixed,
    "standard": lambda rng, n: [rng.gauss(0, 1) for _ in range(n)],
    "integers": lambda rng, n: [rng.randint(0, 500) for _ in range(n)],
    "dummies": lambda rng, n: rng.sample([int(i % 3 == 0) for i in range(n)], n),
    "prices": lambda rng, n: [round(rng.uniform(5, 80), 2) for _ in range(n)],
    "timestamps": lambda rng, n: [1.7e9 + rng.uniform(0, 3e7) for _ in range(n)],
}


def make(n, p, kind="mixed", noise=1.0, seed=0):
    """Rows and y. Each column moves y by about 1, and so does the noise by default."""
    rng = random.Random(f"{n} {p} {seed}")
    columns = [COLUMNS.get(kind, _mixed)(rng, n) for _ in range(p)]
    if kind == "dependent":
        columns[-1] = [value * (1 + rng.gauss(0, 1e-9)) for value in columns[0]]
    slopes = [rng.choice([-4, 4]) / (max(column) - min(column)) for column in columns]
    X = [[value + 0 for value in row] for row in zip(*columns)]  # Laid out in memory row by row.
    return X, [5 + sum(map(mul, row, slopes)) + rng.gauss(0, noise) for row in X]


def textbook(X, y):
    columns = [[1.0] * len(y)] + [[row[j] for row in X] for j in range(len(X[0]))]
    A = [[sum(a * b for a, b in zip(u, v)) for v in columns] for u in columns]
    rows = [row + [sum(a * b for a, b in zip(u, y))] for row, u in zip(A, columns)]
    for k in range(len(rows)):  # matrix.solve would slow the rival with its checks.
        matrix.eliminate_below(rows, k)
    return matrix.back_substitute(rows, len(rows))


def race(*rivals, seconds=2.0, rounds=3):
    """The best time of each. A short call is repeated for a millisecond at a turn."""
    best, end = [float("inf")] * len(rivals), time.perf_counter() + seconds
    while rounds > 0 or time.perf_counter() < end:
        rounds -= 1
        for k, rival in enumerate(rivals):
            repeats, start = 1 + int(0.001 / best[k]), time.perf_counter()
            for _ in range(repeats):
                rival()
            best[k] = min(best[k], (time.perf_counter() - start) / repeats)
    return best

"""Seeded data built to hurt. Each kind has a dial that runs from harmless to hopeless in floats."""

import random

KINDS = [
    "offsets",
    "scales",
    "nearly dependent",
    "r2 near 1",
    "r2 near 0",
    "weights",
    "dummies",
    "trend",
    "outlier",
    "prices",
]


def hostile(kind, seed, rows=None):
    """X, y and the weights."""
    rng = random.Random(f"{kind} {seed}")
    n, p = rows or rng.choice([12, 150, 400, 1500]), rng.randint(1, 5)
    columns = [[rng.gauss(shift, 1) for _ in range(n)] for shift in rng.choices([0, 1.7, 5], k=p)]
    slopes = [rng.choice([0, 1, rng.gauss(0, 1)]) for _ in range(p)]
    noise, weights, y_scale, y_offset = 1.0, None, 1.0, rng.choice([0, 3])
    if kind == "offsets":
        offsets = [10 ** rng.uniform(0, 15) for _ in range(p)]
        columns = [[offset + 8 * v for v in column] for offset, column in zip(offsets, columns)]
        y_offset = rng.choice([0, 10 ** rng.uniform(0, 15)])
    elif kind == "scales":
        scales = [10 ** rng.uniform(-150, 150) for _ in range(p)]
        columns = [[scale * v for v in column] for scale, column in zip(scales, columns)]
        slopes = [slope / scale for slope, scale in zip(slopes, scales)]
        y_scale = 10 ** rng.uniform(-150, 150)
    elif kind == "nearly dependent":
        gap = 10 ** -rng.choice([rng.uniform(0, 2.5), rng.uniform(0, 11)])
        columns.append([sum(row) + gap * rng.gauss(0, 1) for row in zip(*columns)])
        slopes.append(rng.choice([0, 1]))
    elif kind == "r2 near 1":
        noise = 10 ** -rng.choice([rng.uniform(0, 2.5), rng.uniform(0, 16)])
    elif kind == "r2 near 0":
        slopes = [slope * 1e-9 for slope in slopes]
    elif kind == "weights":
        span = rng.choice([1, 4, 12, 100])
        weights = [10 ** rng.uniform(-span, span) * (i % 7 > 0) for i in range(n)]
    elif kind == "dummies":
        columns = [[i >> j & 1 for i in range(n)] for j in range(min(p, 3))]
        columns.append([int(i == n - 3) for i in range(n)])
        slopes.append(1)
    elif kind == "trend":
        columns[0] = [1_700_000_000 + 60 * i for i in range(n)]
        slopes[0] /= 10 * n
    elif kind == "outlier":
        columns[0][rng.choice([0, 5])] = 10 ** rng.uniform(1, 9)
    elif kind == "prices":
        columns = [[round(20 + v, 2) for v in column] for column in columns]
    X = [list(row) for row in zip(*columns)]
    errors = [rng.randint(-2, 2) if kind == "dummies" else rng.gauss(0, noise) for _ in X]
    fitted = [sum(b * v for b, v in zip(slopes, row)) for row in X]
    return X, [(y_offset + f + e) * y_scale for f, e in zip(fitted, errors)], weights

"""Ordinary tables, for testing that a guard does not refuse good data."""

import random


def z_scores(draw, width, rows):
    decimals = draw.choice([1, 2, 3, 6])
    return [[round(draw.gauss(0, 1), decimals) for _ in range(rows)] for _ in range(width)]


def small_counts(draw, width, rows):
    columns = []
    for _ in range(width):
        mean = draw.choice([1, 2, 3, 5, 10])
        columns.append([round(draw.gammavariate(mean, 1)) for _ in range(rows)])
    return columns


def prices(draw, width, rows):
    """With a long tail; in cents, in whole units, or a cent short of one."""
    columns = []
    for _ in range(width):
        usual, spread = draw.choice([5, 20, 100, 1000]), draw.choice([0.1, 0.5, 1])
        amounts = [usual * draw.lognormvariate(0, spread) for _ in range(rows)]
        style = draw.choice([lambda x: round(x, 2), round, lambda x: round(int(x) + 0.99, 2)])
        columns.append(list(map(style, amounts)))
    return columns


def coordinates(draw, width, rows):
    """Degrees, or metres on a national grid, close together and far from zero."""
    columns = []
    for _ in range(width):
        centre, spread, decimals = draw.choice(
            [
                (draw.uniform(-180, 180), 0.05, 5),
                (draw.uniform(-90, 90), 2, 4),
                (draw.uniform(2e5, 6e6), 500, 1),
            ]
        )
        columns.append([round(draw.gauss(centre, spread), decimals) for _ in range(rows)])
    return columns


def timestamps(draw, width, rows):
    """Rising at uneven steps: Unix seconds, Unix milliseconds or Julian dates."""
    columns = []
    for _ in range(width):
        time, step, decimals = draw.choice(
            [(1.8e9, 3600, None), (1.8e12, 6e6, None), (2_460_000.5, 3, 4)]
        )
        column = []
        for _ in range(rows):
            time += step * draw.expovariate(1)
            column.append(round(time, decimals))
        columns.append(column)
    return columns


def hand_built_powers(draw, width, rows):
    """An evenly spaced t and its square, or its cube too, and then other measurements."""
    start, step = draw.choice([(0, 1), (1, 1), (-10, 0.5), (0.25, 0.25), (1990, 1), (2000.5, 1)])
    degree = min(width, draw.choice([2, 3]))
    powers = [[(start + i * step) ** k for i in range(rows)] for k in range(1, degree + 1)]
    others = [[round(draw.gauss(50, 10), 2) for _ in range(rows)] for _ in range(width - degree)]
    return powers + others


SHAPES = {
    "z-scores": z_scores,
    "small counts": small_counts,
    "prices": prices,
    "coordinates": coordinates,
    "timestamps": timestamps,
    "hand-built powers": hand_built_powers,
}


def innocent_table(shape, seed):
    """A list of 2 to 100 columns, of 4 to 500 numbers. There may be more columns than rows.

    Most tables are small, since that is where coincidences happen.
    """
    draw = random.Random(f"{shape} {seed}")
    width = round(2 * 50 ** (draw.random() ** 3))
    rows = round(4 * 125 ** (draw.random() ** 3))
    return SHAPES[shape](draw, width, rows)

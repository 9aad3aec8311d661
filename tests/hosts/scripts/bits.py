"""Print exact fits as saved numbers. Every interpreter must print the same."""

import sys

library = __import__(sys.argv[1] if len(sys.argv) > 1 else "purelinreg")


def show(values):
    print([int(value * 2.0**400) for value in values])


def noise(i):
    return (i * i * 7919 % 1009 - 504) / 1024


counts = [100 * i for i in range(41)]
degrees = [-40 + count / 30 + count * count / 700000 + noise(count) for count in counts]
times = [1700000000 + 60 * i for i in range(300)]
used = [500 + i / 7 + noise(i) for i in range(300)]
rows = [[time, noise(time), i % 2 == 0] for i, time in enumerate(times)]
stream = library.StreamingRegression(window=20)
for time, value in zip(times, used):
    stream.add(time, value)
stream.partial_fit(times[:7], used[:7])
halves = [library.StreamingRegression().fit(rows[k::3], used[k::3]) for k in (0, 1)]

for model, new in [
    (library.PolynomialRegression(3).fit(counts, degrees), [150, 2047.5]),
    (library.PolynomialRegression(3).fit(times, used), times[:2]),
    (library.LinearRegression(exact=True).fit(times, used), [times[-1] + 86400]),
    (library.LinearRegression(exact=True).fit(rows, used, [1, 0.1, 0] * 100), rows[:2]),
    (library.LinearRegression().fit([1, 2, 3], [3, 6, 9]), [10]),
    (stream, times[:2]),
    (halves[0].merge(halves[1]), rows[:2]),
]:
    show(model.coef_ + [model.intercept] + model.predict(new))
    show(library.from_dict(model.to_dict()).predict(new))
print(round(library.PowerRegression().fit([1, 2, 4], [8, 4, 2]).score([1, 8], [8, 1]), 9))
for X in [[1, 2], [2, 4], [3, 6]], [[1], [None], [3]], [[0.3], [0.1 * 3], [0.3]]:
    try:
        library.LinearRegression().fit(X, [1, 2, 4])
    except ValueError as error:
        print(error)

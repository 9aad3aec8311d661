"""Find the k-th smallest slope between pairs of points, without listing all the pairs.

Sort the points by their residual from a line, y - slope·x, and then raise the slope. Two points
change places just as it passes their own slope. So the pairs whose slopes lie in an interval are
the inversions between the orders at its two ends, and an insertion sort can count or sample them.
"""

from array import array
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from math import comb, isqrt


class PairSlopes:
    """The slopes between points with whole coordinates. A pair with the same x has no slope.

    Inside, each slope is multiplied by scale and rounded down, since ints sort far faster than
    Fractions. Nothing is lost, because unequal slopes differ by at least 1 / width².

    >>> slopes = PairSlopes([0, 1, 3], [0, 2, 3])
    >>> [float(slopes.at_rank(rank)) for rank in range(slopes.count)]
    [0.5, 1.0, 2.0]
    """

    def __init__(self, x: list[int], y: list[int]) -> None:
        self.count = comb(len(x), 2) - sum(comb(ties, 2) for ties in Counter(x).values())
        self.width = max(x) - min(x)
        self.scale = 4 * self.width**2
        self.points = sorted(zip(x, [value * self.scale for value in y], strict=True))
        steepest = (max(y) - min(y)) * self.scale
        # A cut is a trial value of the slope. This holds the number of slopes below each one.
        self.below = {-steepest: 0, steepest + 1: self.count}

    def at_rank(self, rank: int) -> Fraction:
        """The slope that would have this index in a sorted list of them all."""
        return Fraction(self._select(rank), self.scale).limit_denominator(self.width)

    def _select(self, rank: int) -> int:
        """The scaled slope of this rank. An interval narrows until its slopes are equal or few."""
        low = max(cut for cut, count in self.below.items() if count <= rank)
        high = min(cut for cut, count in self.below.items() if count > rank)
        while high - low > 1:
            step = 1 + (self.below[high] - self.below[low]) // (len(self.points) + 1000)
            sample = sorted(self._sample(low, high, step))
            guess = (rank - self.below[low]) // step
            if step == 1:
                return sample[guess]
            margin = isqrt(len(sample))  # At least twice the standard error of the guess.
            left = sample[max(guess - margin, 0)]
            right = sample[min(guess + margin, len(sample) - 1)]
            # A cut on each side of a slope keeps or discards all of its ties at once.
            for cut in left + 1, right, left, right + 1:
                if low < cut < high:
                    self.below[cut] = self.below[low] + self._count(low, cut)
                    low, high = (cut, high) if self.below[cut] <= rank else (low, cut)
        return low

    def _count(self, low: int, high: int) -> int:
        """The number of slopes with low <= slope < high."""
        places = self._places(self._order(low), self._order(high))
        return sum(len(earlier) - start for _, earlier, start in _insertions(places))

    def _sample(self, low: int, high: int, step: int) -> Iterator[int]:
        """One in every step of the slopes with low <= slope < high."""
        order = self._order(high)
        points, skip = [self.points[i] for i in order], 0
        for place, earlier, start in _insertions(self._places(self._order(low), order)):
            x, y = points[place]
            for other in earlier[start + skip :: step]:
                other_x, other_y = points[other]
                yield (y - other_y) // (x - other_x)
            skip = (skip - (len(earlier) - start)) % step

    def _order(self, slope: int) -> list[int]:
        """The indices of the points, sorted by residual. Ties stay in the order of x."""
        residuals = [y - slope * x for x, y in self.points]
        return sorted(range(len(residuals)), key=residuals.__getitem__)

    @staticmethod
    def _places(first: list[int], second: list[int]) -> list[int]:
        """Where each item of the first order stands in the second."""
        places = {item: place for place, item in enumerate(second)}
        return [places[item] for item in first]


def _insertions(values: list[int]) -> Iterator[tuple[int, array[int], int]]:
    """Yield each step of an insertion sort. earlier[start:] are the earlier, larger values."""
    earlier = array("i")  # An array makes room for an item several times as fast as a list.
    for value in values:
        start = bisect(earlier, value)
        yield value, earlier, start
        earlier.insert(start, value)

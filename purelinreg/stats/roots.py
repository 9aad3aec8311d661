"""Where a function of one number is zero. It gives nan where it is undefined."""

from __future__ import annotations

from collections.abc import Callable
from math import isnan, nan, ulp

Function = Callable[[float], float]


def root_between(f: Function, a: float, b: float) -> float:
    """f has opposite signs at a and b. Tries false position and bisection by turns."""
    fa, fb = f(a), f(b)
    for step in range(4000):
        x = a + (b - a) * (fa / (fa - fb) if step % 2 else 0.5)
        if not min(a, b) < x < max(a, b):
            if step % 2 == 0 or not isnan(x):  # There is no float left between, or none closer.
                break
            continue
        fx = f(x)
        if fx == 0 or isnan(fx):
            return x
        if (fx > 0) == (fa > 0):
            a, fa = x, fx
        else:
            b, fb = x, fx
    return a if abs(fa) < abs(fb) else b


def roots_on_grid(
    f_of_each: Callable[[list[float]], list[float]], grid: list[float]
) -> list[float]:
    """One for each change of sign, unless it is a jump, as 1/x has at 0."""

    def f(x: float) -> float:
        return f_of_each([x])[0]

    value_at = dict(zip(grid, f_of_each(grid)))
    for before, x, after in zip(grid, grid[1:], grid[2:]):
        sign = 1 if value_at[x] > 0 else -1
        if sign * value_at[before] > sign * value_at[x] < sign * value_at[after]:
            turn = _lowest_point(f_of_each, sign, before, after)  # Two roots may hide around it.
            value_at[turn] = f(turn)
    points = sorted(value_at.items())
    roots = [x for x, value in points if value == 0]
    for (a, fa), (b, fb) in zip(points, points[1:]):
        if fa < 0 < fb or fb < 0 < fa:
            x = root_between(f, a, b)
            too_close_to_tell = b - a < 1e4 * ulp(x)
            if too_close_to_tell or abs(f(x)) <= 1e-3 * max(abs(fa), abs(fb)):
                roots.append(x)
    return sorted(roots)


def _lowest_point(
    f_of_each: Callable[[list[float]], list[float]], sign: int, low: float, high: float
) -> float:
    """Of sign·f, by ever finer grids, or the first point found at which that is below zero."""
    for _ in range(10):
        grid = [low + (high - low) * k / 12 for k in range(13)]
        value, k = min((sign * value, k) for k, value in enumerate(f_of_each(grid)))
        if value < 0:
            break
        low, high = grid[max(k - 1, 0)], grid[min(k + 1, 12)]
    return grid[k]


def first_rise_through_zero(f: Function, start: float, step: float) -> float:
    """Walk from start, where f is negative, in growing steps. nan if it never gets there."""
    for _ in range(200):
        value = f(start + step)
        if value >= 0:
            return root_between(f, start, start + step) if value else start + step
        if isnan(value):  # Past the edge of where f is defined.
            step /= 4
        else:
            start, step = start + step, step * 1.3
    return nan

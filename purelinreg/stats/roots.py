"""Where a function of one number is zero. It gives nan where it is undefined."""

from __future__ import annotations

from collections.abc import Callable
from math import isnan, nan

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


def roots_on_grid(f: Function, grid: list[float], values: list[float]) -> list[float]:
    """One for each change of sign, unless it is a jump, as 1/x has at 0."""
    roots = [x for x, value in zip(grid, values) if value == 0]
    for a, b, fa, fb in zip(grid, grid[1:], values, values[1:]):
        if fa < 0 < fb or fb < 0 < fa:
            x = root_between(f, a, b)
            if abs(f(x)) <= 1e-3 * max(abs(fa), abs(fb)):
                roots.append(x)
    return sorted(roots)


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

"""A fit as a polynomial in its variables, about zero or about the middle of the data.

About zero, a cubic in years has terms a billion times as large as their sum. About the middle,
none is much larger than y, so floats or a few printed digits can carry it.
"""

from __future__ import annotations

from math import comb, floor, inf, isclose, log10

from ..arithmetic.rational import Ratio
from .fit import Moments

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..matrix import Number
    from .fit import Fit
    from .interface import Powers

    Key = frozenset[tuple[str, int]]  # The powers of a term.


class PolynomialTerm:
    """coefficient · Π (variable - its centre)^power. size is its usual size over y's spread."""

    def __init__(self, coefficient: Ratio, powers: dict[str, int], size: float) -> None:
        self.coefficient, self.powers, self.size = coefficient, powers, size


def terms_about_zero(fit: Fit, monomials: list[Powers]) -> list[PolynomialTerm]:
    """The constant comes first, if there is an intercept."""
    equation, moments, terms = fit.unrounded, _moments_of(fit), []
    constant = Ratio(equation.constant) + equation.y_origin
    for j, (multiple, powers) in enumerate(monomials):
        slope, size = Ratio(equation.slopes[j]), inf
        constant -= slope * equation.origin[j]
        if moments:
            mean, variance = _mean_and_variance(moments, j)
            size = _over_spread_of_y(slope * slope * (mean * mean + variance), moments)
        terms.append(PolynomialTerm(slope * multiple, powers, size))
    if not fit.has_intercept:
        return terms
    size = _over_spread_of_y(constant * constant, moments) if moments else inf
    return [PolynomialTerm(constant, {}, size)] + terms


def terms_about_centre(
    fit: Fit, monomials: list[Powers]
) -> tuple[list[PolynomialTerm], dict[str, str]]:
    """The terms, and the centres of those variables that lie far from zero, as short decimals."""
    terms, moments = terms_about_zero(fit, monomials), _moments_of(fit)
    if moments is None:
        return terms, {}
    centres, squares = {}, {}
    for label, (mean, spread) in means_and_spreads(fit, monomials).items():
        is_dummy = isclose(spread * spread, mean * (1 - mean))
        if abs(mean) > spread > 0 and not is_dummy:
            centres[label] = repr(round(mean, -floor(log10(spread)))).removesuffix(".0")
            mean -= float(centres[label])
        squares[label] = Ratio(abs(mean) + 2 * spread) * (abs(mean) + 2 * spread)

    coefficients = {_key(term.powers): term.coefficient for term in terms}
    for label, centre in centres.items():
        coefficients = _shifted(coefficients, label, Ratio(float(centre)))
    order = list(dict.fromkeys(label for term in terms for label in term.powers))
    shifted = []
    for key in sorted(coefficients, key=lambda key: sum(power for _, power in key)):
        powers = dict(sorted(key, key=lambda pair: order.index(pair[0])))
        square, size = coefficients[key] * coefficients[key], inf
        if all(label in squares for label in powers):
            for label, power in key:
                square *= _power_of(squares[label], power)
            size = _over_spread_of_y(square, moments)
        shifted.append(PolynomialTerm(coefficients[key], powers, size))
    return shifted, centres


def _moments_of(fit: Fit) -> Moments | None:
    """Format 1 did not save them, but XᵀX holds them in the row of the ones and its diagonal."""
    inference = fit.inference
    if fit.moments or not (inference and fit.has_intercept):
        return fit.moments
    xx = inference.normal_matrix()
    weight, *totals = xx[0]
    squares = [xx[j][j] for j in range(1, len(xx))]
    y_square = Ratio(inference.rss) + inference.explained
    return Moments(weight, inference.origin[1:], totals, squares, 0, 0, y_square)


def means_and_variances(fit: Fit) -> list[tuple[Ratio, Ratio]]:
    """Of each column. Empty for some models saved in format 1."""
    moments = _moments_of(fit)
    return [_mean_and_variance(moments, j) for j in range(len(fit.slopes))] if moments else []


def _key(powers: dict[str, int]) -> Key:
    return frozenset((label, power) for label, power in powers.items() if power)


def _shifted(coefficients: dict[Key, Ratio], label: str, centre: Ratio) -> dict[Key, Ratio]:
    """Write x as (x - centre) + centre, and expand each power by the binomial theorem."""
    shifted: dict[Key, Ratio] = {}
    for key, coefficient in coefficients.items():
        powers = dict(key)
        power = powers.get(label, 0)
        for k in range(power + 1):
            lower = _key({**powers, label: k})
            part = coefficient * comb(power, k) * _power_of(centre, power - k)
            shifted[lower] = part + shifted.get(lower, 0)
    return shifted


def means_and_spreads(fit: Fit, monomials: list[Powers]) -> dict[str, tuple[float, float]]:
    """Each variable's mean and spread, read off a column that is its power times another column."""
    columns = {_key({}): (Ratio(1), Ratio(0))}
    for (multiple, powers), (mean, variance) in zip(monomials, means_and_variances(fit)):
        if multiple:
            columns[_key(powers)] = mean / multiple, variance / multiple / multiple
    found: dict[str, tuple[float, float]] = {}
    for key in sorted(columns, key=lambda key: sum(power for _, power in key)):
        for label, power in key:
            others = rest_mean, _ = columns.get(key - {(label, power)}, (Ratio(0), Ratio(0)))
            if label not in found and rest_mean:
                try:
                    found[label] = _mean_and_spread_of_factor(columns[key], others, power)
                except OverflowError:
                    continue
    return found


def _mean_and_spread_of_factor(
    product: tuple[Ratio, Ratio], rest: tuple[Ratio, Ratio], power: int
) -> tuple[float, float]:
    """Of x, given the mean and variance of x^power·rest and of rest, were the two unrelated."""
    (product_mean, product_variance), (rest_mean, rest_variance) = product, rest
    mean = product_mean / rest_mean
    mean_square = (product_variance + product_mean * product_mean) / (
        rest_variance + rest_mean * rest_mean
    )
    spread = abs(float(mean_square - mean * mean)) ** 0.5
    root = abs(float(mean)) ** (1 / power)
    spread_of_root = spread * root / (power * abs(float(mean))) if root else spread ** (1 / power)
    return -root if mean < 0 else root, spread_of_root


def _mean_and_variance(moments: Moments, j: int) -> tuple[Ratio, Ratio]:
    offset = Ratio(moments.totals[j]) / moments.weight
    return offset + moments.origin[j], Ratio(moments.squares[j]) / moments.weight - offset * offset


def _over_spread_of_y(square: Ratio, moments: Moments) -> float:
    mean_square = Ratio(moments.y_square) / moments.weight
    mean = Ratio(moments.y_total) / moments.weight
    variance = mean_square - mean * mean
    if not variance * 10**40 > mean_square:  # y is constant.
        variance = mean_square or Ratio(1)
    try:
        return float(abs(float(square / variance)) ** 0.5)
    except OverflowError:
        return inf


def _power_of(base: Number, exponent: int) -> Ratio:
    return Ratio(base.top**exponent, base.bottom**exponent)

"""A fit as a polynomial in its variables, and as text that can be typed into a calculator.

About zero, a cubic in years has terms a billion times as large as their sum. About the middle of
the data, none is much larger than y, so floats or a few printed digits can carry it.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from decimal import ROUND_HALF_EVEN, Context
from fractions import Fraction
from math import ceil, comb, floor, inf, isclose, log10, prod
from typing import TYPE_CHECKING, NamedTuple

from ..stats.requirements import fits_of
from ..stats.scalars import fraction, root_of

if TYPE_CHECKING:
    from ..base.fit import Fit
    from ..base.interface import ModelInterface, Powers

    PowersKey = frozenset[tuple[str, int]]

USUAL_DIGITS = 6
LARGEST_PRINTED_TERM = 1e4  # Beyond it a slope needs over ten digits, and centring is shorter.


class PolynomialTerm(NamedTuple):
    """coefficient · Π (variable - its centre)^power. size is its usual size over y's spread."""

    coefficient: Fraction
    powers: dict[str, int]
    size: float


class Location(NamedTuple):
    """Where a variable's values lie. Even powers tell only where its absolute values lie."""

    mean: float
    spread: float
    is_absolute: bool = False

    def centre(self) -> float:
        """The mean as a short decimal, or 0 where centring would gain nothing."""
        is_dummy = isclose(self.spread * self.spread, self.mean * (1 - self.mean))
        if is_dummy or not abs(self.mean) > self.spread > 0:
            return 0.0
        return round(self.mean, -floor(log10(self.spread)))


def equation(model: ModelInterface) -> str:
    """As print(model) shows it: with the digits or centring that it takes to give the predictions.

    >>> from purelinreg import PolynomialRegression
    >>> equation(PolynomialRegression(2).fit([2020, 2021, 2022], [3, 1, 3]))
    'y = 1 + 0 (x - 2021) + 2 (x - 2021)^2'
    """
    fits_of(model, "equation")
    return str(model)


def linear_text(fit: Fit, monomials: list[Powers]) -> str:
    """Such as "7.03259 + 0.0475366 TV"."""
    terms, centred = centred_if_needed(fit, monomials, LARGEST_PRINTED_TERM)
    parts = []
    for term in terms:
        number = number_text(term.coefficient, digits_for(term.size))
        factors = [_power_text(label, k, centred.get(label)) for label, k in term.powers.items()]
        parts.append(f"{number} {' * '.join(factors)}".rstrip())
    return signed_sum(parts)


def digits_for(size: float) -> int:
    """A term many times the size of y's spread loses its leading digits to the others."""
    if size <= 10:
        return USUAL_DIGITS
    return USUAL_DIGITS + ceil(log10(min(size, 1e11)))


def number_text(value: Fraction | float, digits: int) -> str:
    """As the format g would give it, also beyond the range of floats."""
    top, bottom = value.as_integer_ratio()
    excess = max(min(top.bit_length(), bottom.bit_length()) - 200, 0)  # PyPy refuses long ones.
    context = Context(digits, ROUND_HALF_EVEN, traps=[])
    rounded = context.normalize(context.divide(top >> excess, bottom >> excess))
    return f"{rounded:f}" if -5 < rounded.adjusted() < digits else f"{rounded:e}"


def signed_sum(parts: list[str], gap: str = " ") -> str:
    """a - b, not a + -b."""
    rest = [f"- {part[1:]}" if part.startswith("-") else f"+ {part}" for part in parts[1:]]
    return gap.join([parts[0], *rest])


def _power_text(label: str, power: int, place: Location | None) -> str:
    base = f"({signed_sum([label, repr(-place.centre()).removesuffix('.0')])})" if place else label
    return base if power == 1 else f"{base}^{power}"


def terms_about_zero(fit: Fit, monomials: list[Powers]) -> list[PolynomialTerm]:
    """The constant comes first, if there is an intercept."""
    constant, slopes = _exact_coefficients(fit)
    columns, y_variance = _column_moments(fit)
    terms = []
    if fit.has_intercept:
        terms.append(PolynomialTerm(constant, {}, root_of(constant**2 / y_variance)))
    for j, (multiple, powers) in enumerate(monomials):
        size = inf
        if columns:
            mean, variance = columns[j]
            size = root_of(slopes[j] ** 2 * (mean**2 + variance) / y_variance)
        terms.append(PolynomialTerm(slopes[j] * multiple, powers, size))
    return terms


def centred_if_needed(
    fit: Fit, monomials: list[Powers], largest: float
) -> tuple[list[PolynomialTerm], dict[str, Location]]:
    """The terms and the centred variables: none, unless a term is over the largest size."""
    terms = terms_about_zero(fit, monomials)
    if all(term.size <= largest for term in terms if term.powers):
        return terms, {}
    places = locations(fit, monomials)
    unsigned = {label for label, place in places.items() if place.is_absolute and place.centre()}
    monomials = [(multiple, _with_abs(powers, unsigned)) for multiple, powers in monomials]
    places = {f"abs({x})" if x in unsigned else x: place for x, place in places.items()}
    places = {label: place for label, place in places.items() if place.centre()}
    return _terms_about(places, fit, monomials) if places else terms, places


def _with_abs(powers: dict[str, int], labels: set[str]) -> dict[str, int]:
    """Write x² as abs(x)², which can be centred whichever side of zero x lies on."""
    written: Counter[str] = Counter()
    for label, power in powers.items():
        written[f"abs({label})" if label in labels and power % 2 == 0 else label] += power
    return written


def _terms_about(
    places: dict[str, Location], fit: Fit, monomials: list[Powers]
) -> list[PolynomialTerm]:
    centres = {label: Fraction(place.centre()) for label, place in places.items()}
    coefficients: dict[PowersKey, Fraction] = defaultdict(Fraction)
    for term in terms_about_zero(fit, monomials):
        coefficients[_powers_key(term.powers)] += term.coefficient
    for label, centre in centres.items():
        coefficients = _shifted(coefficients, label, centre)

    # A term's size is that of its centred variables times that of the rest, which is found by
    # dividing the centres out of a column.
    def rest_of(key: PowersKey) -> PowersKey:
        return frozenset((label, power) for label, power in key if label not in centres)

    rest_squares: dict[PowersKey, Fraction] = {}
    for key, (mean, variance) in _product_moments(fit, monomials).items():
        square = (mean**2 + variance) / prod(centres[x] ** (2 * k) for x, k in key - rest_of(key))
        rest_squares.setdefault(rest_of(key), square)
    widths = {x: Fraction(abs(at.mean - at.centre()) + 2 * at.spread) for x, at in places.items()}

    order = list(dict.fromkeys(label for _, powers in monomials for label in powers))
    terms, (_, y_variance) = [], _column_moments(fit)
    for key in sorted(coefficients, key=_total_power):
        square = coefficients[key] ** 2 * rest_squares.get(rest_of(key), 0)
        square *= prod(widths[x] ** (2 * k) for x, k in key - rest_of(key))
        powers = dict(sorted(key, key=lambda pair: order.index(pair[0])))
        terms.append(PolynomialTerm(coefficients[key], powers, root_of(square / y_variance)))
    return terms


def _shifted(
    coefficients: dict[PowersKey, Fraction], label: str, centre: Fraction
) -> dict[PowersKey, Fraction]:
    """Write x as (x - centre) + centre, and expand each power by the binomial theorem."""
    shifted: dict[PowersKey, Fraction] = defaultdict(Fraction)
    for key, coefficient in coefficients.items():
        powers = dict(key)
        power = powers.get(label, 0)
        for k in range(power + 1):
            part = coefficient * comb(power, k) * centre ** (power - k) if power else coefficient
            shifted[_powers_key({**powers, label: k})] += part
    return shifted


def locations(fit: Fit, monomials: list[Powers]) -> dict[str, Location]:
    """Each variable's, read off a column that is its power times another column.

    That takes the two to be unrelated. Where they are not, the spread comes out too wide.
    """
    products = _product_moments(fit, monomials)
    factors = [(label, power, key) for key in products for label, power in key]
    # An odd power shows the sign, and the fewer the other factors the better the estimate.
    factors.sort(key=lambda factor: (factor[1] % 2 == 0, len(factor[2])))
    found: dict[str, Location] = {}
    for label, power, key in factors:
        rest_mean, rest_variance = products.get(key - {(label, power)}, (0, 0))
        if label in found or not rest_mean:
            continue
        product_mean, product_variance = products[key]
        mean = product_mean / rest_mean
        mean_square = (product_variance + product_mean**2) / (rest_variance + rest_mean**2)
        size, spread = root_of(mean**2), root_of(abs(mean_square - mean**2))
        if size + spread < inf:
            root = size ** (1 / power)
            spread = spread / size * root / power if size > spread else spread ** (1 / power)
            found[label] = Location(-root if mean < 0 else root, spread, power % 2 == 0)
    return found


def means_and_spreads(fit: Fit, monomials: list[Powers]) -> dict[str, tuple[float, float]]:
    return {label: (at.mean, at.spread) for label, at in locations(fit, monomials).items()}


def means_and_variances(fit: Fit) -> list[tuple[Fraction, Fraction]]:
    return _column_moments(fit)[0]


def _product_moments(
    fit: Fit, monomials: list[Powers]
) -> dict[PowersKey, tuple[Fraction, Fraction]]:
    """The mean and variance of each product of powers that makes a column, lowest powers first."""
    products = {_powers_key({}): (Fraction(1), Fraction(0))}
    for (multiple, powers), (mean, variance) in zip(monomials, means_and_variances(fit)):
        if multiple:
            products[_powers_key(powers)] = mean / multiple, variance / multiple**2
    return {key: products[key] for key in sorted(products, key=_total_power)}


def _powers_key(powers: dict[str, int]) -> PowersKey:
    return frozenset((label, power) for label, power in powers.items() if power)


def _total_power(key: PowersKey) -> int:
    return sum(power for _, power in key)


def _exact_coefficients(fit: Fit) -> tuple[Fraction, list[Fraction]]:
    """The constant and the slopes, about zero."""
    exact = fit.unrounded
    slopes = list(map(fraction, exact.slopes))
    at_origin = fraction(exact.constant) + fraction(exact.y_origin)
    return at_origin - sum(b * fraction(x) for b, x in zip(slopes, exact.origin)), slopes


def _column_moments(fit: Fit) -> tuple[list[tuple[Fraction, Fraction]], Fraction]:
    """Each column's mean and variance, and y's variance, or its square if y is constant.

    Some models saved in format 1 know none of these, and give no columns.
    """
    moments, inference = fit.moments, fit.inference
    if moments:
        weight, y_total, y_square = moments.weight, moments.y_total, moments.y_square
        origin, totals, squares = moments.origin, moments.totals, moments.squares
    elif inference and fit.has_intercept:  # XᵀX holds them in its first row and its diagonal.
        xx = inference.normal_matrix()
        (weight, *totals), origin = xx[0], inference.origin[1:]
        squares = [xx[j][j] for j in range(1, len(xx))]
        y_total, y_square = 0, fraction(inference.rss) + fraction(inference.explained)
    else:
        return [], Fraction(1)
    weight, columns = fraction(weight), []
    for at, total, square in zip(origin, totals, squares):
        offset = fraction(total) / weight
        columns.append((fraction(at) + offset, fraction(square) / weight - offset**2))
    mean_square = fraction(y_square) / weight
    variance = mean_square - (fraction(y_total) / weight) ** 2
    return columns, variance if variance * 10**40 > mean_square else mean_square or Fraction(1)

"""A fit as a polynomial in its variables, and as text that can be typed into a calculator.

In powers of x, a cubic in calendar years has terms a billion times as large as their sum. In powers
of x - centre, no term is much larger than y, so floats or a few printed digits are precise enough.
"""

from collections import Counter, defaultdict
from decimal import ROUND_HALF_EVEN, Context
from fractions import Fraction
from math import ceil, comb, exp, inf, log10, prod
from typing import NamedTuple

from ..data.cells import printable
from ..data.columns import Powers
from ..models.info import ModelInfo
from ..solvers.moments import root_of
from ..solvers.solution import Solution
from ..stats.locations import (
    Location,
    PowersKey,
    column_moments,
    locations,
    powers_key,
    product_moments,
    total_power,
)

USUAL_DIGITS = 6
LARGEST_PRINTED_TERM = 1e4  # A term of a larger size needs over ten digits, so x is centred.


class PolynomialTerm(NamedTuple):
    """coefficient · Π (variable - its centre)^power.

    size is the term's root mean square over the data, divided by the standard deviation of y.
    """

    coefficient: Fraction
    powers: dict[str, int]
    size: float


def equation_text(info: ModelInfo) -> str:
    """The fitted equation as text, with a line for each y column."""
    design, link, lines = info.design, info.family.link, []
    days = [f"{x.name} in days from {x.day_zero}" for x in design.predictors() if x.day_zero]
    ending = f", with {' and '.join(days)}" if days else ""
    for name, fit in zip(info.response_names(), info.fits, strict=True):
        if link == "log":
            x = design.predictors()[0].name
            right_side = growth_text(fit, design.monomials(), design.growth_pattern, x)
        else:
            right_side = linked_text(fit, design.monomials(), link)
        lines.append(printable(f"{name} = {right_side}{ending}"))
    return "\n".join(lines)


def linked_text(fit: Solution, monomials: list[Powers], link: str) -> str:
    """The right side of the equation for y, where the fit is linear in that link of y."""
    terms, centred = centred_if_needed(fit, monomials, LARGEST_PRINTED_TERM)
    parts = []
    for term in terms:
        number = number_text(term.coefficient, digits_for(term.size))
        factors = [_power_text(label, k, centred.get(label)) for label, k in term.powers.items()]
        parts.append(f"{number} {' * '.join(factors)}".rstrip())
    pattern = {"identity": "{}", "log": "exp({})", "logit": "1 / (1 + exp(-({})))"}[link]
    return pattern.format(signed_sum(parts))


def growth_text(fit: Solution, monomials: list[Powers], pattern: str, x: str) -> str:
    """The right side of an exponential or a power law: pattern with a, b and x filled in."""
    constant, slope = terms_about_zero(fit, monomials)
    if not (1e-9 < abs(fit.intercept) < 30 and slope.size < 1000):  # a would be hard to read.
        return linked_text(fit, monomials, "log")
    # An error in log(a) is a relative error in a.
    a = number_text(exp(fit.intercept), digits_for(constant.size / abs(fit.intercept)))
    return pattern.format(a=a, b=number_text(fit.coef_[0], digits_for(slope.size)), x=x)


def digits_for(size: float) -> int:
    """How many digits to print for a term. A large one needs more, as its leading ones cancel."""
    if size <= 10:
        return USUAL_DIGITS
    return USUAL_DIGITS + ceil(log10(min(size, 1e11)))


def number_text(value: Fraction | float, digits: int) -> str:
    """The value to so many significant digits, like format "g", even beyond the range of floats."""
    top, bottom = value.as_integer_ratio()
    # Long ints are slow to convert to Decimal, so their excess bits are dropped.
    excess = max(min(top.bit_length(), bottom.bit_length()) - 200, 0)
    context = Context(digits, ROUND_HALF_EVEN, traps=[])
    rounded = context.normalize(context.divide(top >> excess, bottom >> excess))
    return f"{rounded:f}" if -5 < rounded.adjusted() < digits else f"{rounded:e}"


def signed_sum(parts: list[str], gap: str = " ") -> str:
    """Join the parts into a sum, writing a - b rather than a + -b."""
    rest = [f"- {part[1:]}" if part.startswith("-") else f"+ {part}" for part in parts[1:]]
    return gap.join([parts[0], *rest])


def _power_text(label: str, power: int, place: Location | None) -> str:
    base = f"({signed_sum([label, repr(-place.centre()).removesuffix('.0')])})" if place else label
    return base if power == 1 else f"{base}^{power}"


def terms_about_zero(fit: Solution, monomials: list[Powers]) -> list[PolynomialTerm]:
    """The fit's terms with no variable centred. The intercept, if there is one, comes first."""
    tops, bottom = fit.exact_coefficients()
    constant, *slopes = [Fraction(top, bottom) for top in tops]
    columns, y_variance = column_moments(fit)
    terms = []
    if fit.has_intercept:
        terms.append(PolynomialTerm(constant, {}, root_of(constant**2 / y_variance)))
    for j, (multiple, powers) in enumerate(monomials):
        size = inf
        if columns:
            mean, variance = columns[j]
            size = root_of(slopes[j] ** 2 * (mean**2 + variance) / y_variance)
        terms.append(PolynomialTerm(slopes[j] * Fraction(multiple), powers, size))
    return terms


def centred_if_needed(
    fit: Solution, monomials: list[Powers], largest: float
) -> tuple[list[PolynomialTerm], dict[str, Location]]:
    """The terms, and the variables centred in them. None is centred unless a size tops largest."""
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
    places: dict[str, Location], fit: Solution, monomials: list[Powers]
) -> list[PolynomialTerm]:
    centres = {label: Fraction(place.centre()) for label, place in places.items()}
    coefficients: dict[PowersKey, Fraction] = defaultdict(Fraction)
    for term in terms_about_zero(fit, monomials):
        coefficients[powers_key(term.powers)] += term.coefficient
    for label, centre in centres.items():
        coefficients = _shifted(coefficients, label, centre)

    # A term's size is the size of its centred factors times that of its other factors, the rest.
    # The size of the rest is estimated by dividing a fitted column by the centres in it.
    def rest_of(key: PowersKey) -> PowersKey:
        return frozenset((label, power) for label, power in key if label not in centres)

    rest_squares: dict[PowersKey, Fraction] = {}
    for key, (mean, variance) in product_moments(fit, monomials).items():
        square = (mean**2 + variance) / prod(centres[x] ** (2 * k) for x, k in key - rest_of(key))
        rest_squares.setdefault(rest_of(key), square)
    widths = {x: Fraction(abs(at.mean - at.centre()) + 2 * at.spread) for x, at in places.items()}

    order = list(dict.fromkeys(label for _, powers in monomials for label in powers))
    terms, (_, y_variance) = [], column_moments(fit)
    for key in sorted(coefficients, key=total_power):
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
            shifted[powers_key({**powers, label: k})] += part
    return shifted

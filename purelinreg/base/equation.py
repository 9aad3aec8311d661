"""A fit as text that can be typed into a calculator. It is here because print(model) shows it."""

from __future__ import annotations

from decimal import Decimal
from math import ceil, log10

from ..arithmetic.precision import converted, working_digits
from .polynomial import terms_about_centre, terms_about_zero

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..matrix import Number
    from .fit import Fit
    from .interface import Powers

USUAL_DIGITS = 6
MOST_DIGITS_ABOUT_ZERO = 10  # If a slope needs more, the centred form is shorter and safer.


def linear_text(fit: Fit, monomials: list[Powers]) -> str:
    """Such as "7.03259 + 0.0475366 TV", with the digits that it takes to give the predictions."""
    terms = terms_about_zero(fit, monomials)
    centres: dict[str, str] = {}
    if any(term.powers and digits_for(term.size) > MOST_DIGITS_ABOUT_ZERO for term in terms):
        terms, centres = terms_about_centre(fit, monomials)
    parts = []
    for term in terms:
        number = number_text(term.coefficient, digits_for(term.size))
        factors = [power_text(label, k, centres.get(label)) for label, k in term.powers.items()]
        parts.append(f"{number} {' * '.join(factors)}".rstrip())
    return signed_sum(parts)


def digits_for(size: float) -> int:
    """A term many times the size of y's spread loses its leading digits to the others."""
    if size <= 10:
        return USUAL_DIGITS
    return USUAL_DIGITS + ceil(log10(min(size, 1e11)))


def number_text(value: Number, digits: int) -> str:
    """As the format g would give it, also beyond the range of floats."""
    with working_digits(digits) as number:
        rounded = Decimal(converted(value, number)).normalize()
        return f"{rounded:f}" if -5 < rounded.adjusted() < digits else f"{rounded:e}"


def power_text(label: str, power: int, centre: str | None) -> str:
    base = f"({signed_sum([label, negated(centre)])})" if centre else label
    return base if power == 1 else f"{base}^{power}"


def negated(number: str) -> str:
    return number[1:] if number.startswith("-") else f"-{number}"


def signed_sum(parts: list[str]) -> str:
    """a - b, not a + -b."""
    rest = [f" - {part[1:]}" if part.startswith("-") else f" + {part}" for part in parts[1:]]
    return parts[0] + "".join(rest)

"""Which terms of one formula lie within the span of another's, whatever the data.

A term is a polynomial in numbers, times some factors. With a factor that keeps its baseline, it
spans both that factor's contrasts and the same term without the factor. So each term is a few
vectors, whose coordinates are a product of powers and a set of contrasts.
"""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations

from ..data.expression import Expression
from .coding import Coding
from .evaluate import as_monomial

type Effect = tuple[tuple[str, ...], frozenset[str]]  # The numbers multiplied, and the contrasts.
type Effects = dict[Effect, Fraction]
type Polynomial = dict[tuple[str, ...], Fraction]
MOST_EXPANDED = 10_000  # In one step of multiplying out, as for a high power of a long sum.


def spanned_terms(small: Coding, big: Coding) -> set[str]:
    basis: dict[Effect, Effects] = {}  # Vectors in echelon form, keyed by their pivots.
    vectors: list[Effects] = [{((), frozenset()): Fraction(1)}] if big.intercept else []
    for term, coded in zip(big.formula.terms, big.fully_coded):
        vectors += _effects_of(term, coded, big, set())
    for vector in vectors:
        if left := _left_over(vector, basis):
            basis[next(iter(left))] = left

    # A column's dummies span any function of it, so each term is also tried as factors.
    factors = {x.column_names()[0] for x in big.formula.predictors if big.is_named_factor(x)}
    lost = set()
    for name, term, coded in zip(small.formula.term_names, small.formula.terms, small.fully_coded):
        readings = [_effects_of(term, coded, small, as_factors) for as_factors in (set(), factors)]
        if all(any(_left_over(vector, basis) for vector in reading) for reading in readings):
            lost.add(name)
    return set(small.formula.term_names) - lost


def _effects_of(
    term: tuple[Expression, ...], coded: list[Expression], coding: Coding, as_factors: set[str]
) -> Iterator[Effects]:
    numbers: Polynomial = {(): Fraction(1)}
    contrasts: set[str] = set()
    optional: set[str] = set()
    for variable in term:
        columns = variable.column_names()
        if coding.is_named_factor(variable):
            (optional if variable in coded else contrasts).add(columns[0])
        elif set(columns) <= as_factors:
            optional.update(columns)
        elif variable.label in coding.levels:  # A condition.
            (optional if variable in coded else contrasts).add(variable.label)
        else:
            numbers = _polynomial_product(numbers, _as_polynomial(variable))
    for count in range(len(optional) + 1):
        for chosen in combinations(optional, count):
            factors = frozenset(contrasts.union(chosen))
            yield {(product, factors): multiple for product, multiple in numbers.items()}


def _as_polynomial(expression: Expression) -> Polynomial:
    monomial = as_monomial(expression)
    polynomial: Polynomial = {(): monomial.constant}
    for atom, power in monomial.powers.items():
        inside = atom.unbracketed()
        factor: Polynomial = {(atom.label,): Fraction(1)}
        if inside.operator in ("+", "-"):
            left, right = map(_as_polynomial, inside.operands)
            factor = defaultdict(Fraction, left)
            for product, multiple in right.items():
                factor[product] += multiple if inside.operator == "+" else -multiple
        for _ in range(power):
            polynomial = _polynomial_product(polynomial, factor)
    return polynomial


def _polynomial_product(left: Polynomial, right: Polynomial) -> Polynomial:
    if len(left) * len(right) > MOST_EXPANDED:
        raise OverflowError("it would take too long to multiply out")
    result: Polynomial = defaultdict(Fraction)
    for u, a in left.items():
        for v, b in right.items():
            result[tuple(sorted(u + v))] += a * b
    return result


def _left_over(vector: Effects, basis: dict[Effect, Effects]) -> Effects:
    """The remainder of a vector after Gaussian elimination: empty if the basis spans it."""
    left = defaultdict(Fraction, vector)
    for pivot, row in basis.items():
        if left.get(pivot):
            factor = left[pivot] / row[pivot]
            for effect, value in row.items():
                left[effect] -= factor * value
    return {effect: value for effect, value in left.items() if value}

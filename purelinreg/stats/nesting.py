"""Comparing nested models. Fits keep no rows, so their names and moments must vouch for them."""

from __future__ import annotations

from fractions import Fraction

from ..base.fit import Fit
from ..base.interface import ModelInterface, ModelTerm
from ..data.cells import shown
from ..data.data import LOG_UNIT
from ..export.equations import means_and_variances
from .anova import AnovaFigures
from .requirements import inference_of
from .scalars import fraction

SAME = Fraction(1, 10**9)  # Two fits of the same rows agree at least this closely.

MeanAndVariance = tuple[Fraction, Fraction]


def nested_anova(models: list[ModelInterface], fits: list[Fit]) -> AnovaFigures:
    """A line for each model after the first, named by the terms that it adds."""
    table = AnovaFigures([], [], [], [], [])
    for k in range(1, len(models)):
        smaller, larger, small, big = models[k - 1], models[k], fits[k - 1], fits[k]
        _check_same_rows(small, big, f"models {k} and {k + 1}")
        remedy = "give the smallest first, and make each from the one before by adding terms"
        lost = _lost_terms(smaller, small, larger, big)
        if lost:
            raise ValueError(f"model {k + 1} lacks {shown(lost[0])} of model {k}: {remedy}")
        df = inference_of(small).df - inference_of(big).df
        rss = fraction(inference_of(small).rss)
        square = rss - fraction(inference_of(big).rss)
        if df < 1 or square < -SAME * rss:
            raise ValueError(f"model {k + 1} adds nothing to model {k}: {remedy}")
        added = _lost_terms(larger, big, smaller, small)
        table.add(" + ".join(added), df, max(square, Fraction(0)), fits[-1])
    return table


def _check_same_rows(small: Fit, big: Fit, pair: str) -> None:
    ours, theirs = inference_of(small), inference_of(big)
    if ours.n != theirs.n:
        raise ValueError(
            f"{pair} were fitted to different rows, {ours.n} and {theirs.n} of them: "
            "leave rows with a missing value out of both"
        )
    same_weights = abs(ours.log_weights - theirs.log_weights) <= SAME * LOG_UNIT * ours.n
    if small.moments and big.moments:
        same_y = _are_same(_moments_of_y(small), _moments_of_y(big))
    else:  # Format 1 saved only the total sum of squares.
        a, b = (fraction(each.rss) + fraction(each.explained) for each in (ours, theirs))
        same_y = abs(a - b) <= SAME * a
    if not (same_weights and same_y):
        raise ValueError(f"{pair} have different responses, rows or weights: fit both to the same")


def _lost_terms(
    model: ModelInterface, fit: Fit, other: ModelInterface, other_fit: Fit
) -> list[str]:
    """The terms of a model that cannot be found in another."""
    names = [set(term.name.split(":")) for term in other.model_terms()]
    our_columns, their_columns = model.column_names(), set(other.column_names())
    factors = {x.name for x in other.predictors() if x.levels}
    whole_factors = {x for x in factors if {x} in names or {f"factor({x})"} in names}
    ours, theirs = (_moments_of_columns(each) for each in (fit, other_fit))
    by_name = not (ours and theirs) or (model.result().x.named and other.result().x.named)
    powers, definitions = [each for _, each in model.monomials()], model.definitions()

    def is_found(term: ModelTerm) -> bool:
        if by_name and set(term.name.split(":")) in names:
            return True
        if by_name and all(our_columns[j] in their_columns for j in term.columns):
            return True
        labels = [label for j in term.columns for label in powers[j]]
        if whole_factors and all(label in definitions for label in labels):
            used = {name for label in labels for name in definitions[label].column_names()}
            # Any function of a column is in its factor.
            if len(used) == 1 and used <= whole_factors:
                return True
        is_plain = len(term.columns) == 1 and bool(ours) and not by_name
        return is_plain and any(_are_same(ours[term.columns[0]], column) for column in theirs)

    lost = [term.name for term in model.model_terms() if not is_found(term)]
    if fit.has_intercept and not (other_fit.has_intercept or whole_factors):
        lost.insert(0, "(Intercept)")
    return lost


def _moments_of_columns(fit: Fit) -> list[MeanAndVariance]:
    return [(fraction(mean), fraction(variance)) for mean, variance in means_and_variances(fit)]


def _moments_of_y(fit: Fit) -> MeanAndVariance:
    assert fit.moments
    weight = fraction(fit.moments.weight)
    offset = fraction(fit.moments.y_total) / weight
    variance = fraction(fit.moments.y_square) / weight - offset**2
    return offset + fraction(fit.moments.y_origin), variance


def _are_same(first: MeanAndVariance, second: MeanAndVariance) -> bool:
    (mean, variance), (other_mean, other_variance) = first, second
    scale = abs(variance) + mean**2 / 10**30  # Not zero, even for a constant.
    same_mean = (mean - other_mean) ** 2 <= SAME**2 * scale
    return same_mean and abs(variance - other_variance) <= SAME * scale

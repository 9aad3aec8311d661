"""Wald's test of whether several coefficients are all zero."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

from ..data.cells import shown
from ..data.containers import is_sequence
from .distributions import chi2_tail, f_tail
from .summary import Basis


class FTest(NamedTuple):
    """denominator_df is None after a logistic fit, where df·statistic is a chi-squared."""

    statistic: float
    p_value: float
    df: int
    denominator_df: int | None


def wald_test(basis: Basis, chosen: list[int]) -> FTest:
    """chosen holds positions among the coefficients, intercept first."""
    wald, count = basis.covariance.wald(chosen), len(chosen)
    if basis.df is None:
        return FTest(wald / count, chi2_tail(wald, count), count, None)
    return FTest(wald / count, f_tail(wald / count, count, basis.df or 1), count, basis.df)


def f_test(summary: Any, terms: str | Iterable[str]) -> FTest:
    """Are these coefficients all zero? A factor's name stands for all of its levels.

    It uses the summary's own covariance, whether ordinary or robust.

    >>> from purelinreg import LinearRegression, summary
    >>> f_test(summary(LinearRegression().fit([0, 0, 1, 1], [0, 2, 3, 5])), ["x"]).statistic
    4.5
    """
    basis = getattr(summary, "basis", None)
    if not isinstance(basis, Basis):
        raise TypeError(
            f"f_test needs a summary, not {type(summary).__name__}: give summary(model)"
        )
    places = {name: [j] for j, name in enumerate(summary.terms)}
    first_slope = 1 if basis.covariance.fit.has_intercept else 0
    places.update({term.name: [first_slope + j for j in term.columns] for term in basis.terms})
    chosen: set[int] = set()
    for name in terms if is_sequence(terms) else [terms]:
        if not isinstance(name, str) or name not in places:
            raise ValueError(f"there is no term {shown(name)}: use some of {shown(list(places))}")
        chosen.update(places[name])
    if not chosen:
        raise ValueError("terms is empty: name one or more")
    if not basis.covariance.can_test(len(chosen)):
        raise ValueError(f"too few clusters to test {len(chosen)} coefficients at once: test fewer")
    return wald_test(basis, sorted(chosen))

"""Tests of whether a sample is normal. A test returns its statistic and its p-value."""

from math import asin, exp, fsum, hypot, log, pi, sqrt

from ..data.cells import inner_product
from .distributions import chi2_tail, normal_quantile, normal_tail


def normal_scores(sample: list[float]) -> list[float]:
    """Where each value would lie, by its rank, in a standard normal sample. As R's qqnorm."""
    n, scores = len(sample), [0.0] * len(sample)
    offset = 3 / 8 if n <= 10 else 1 / 2
    for rank, i in enumerate(sorted(range(n), key=sample.__getitem__), 1):
        scores[i] = -normal_quantile((rank - offset) / (n + 1 - 2 * offset))
    return scores


def shapiro_wilk(sample: list[float]) -> tuple[float, float]:
    """W and its p-value, for 3 to 5,000 values, by Royston's algorithm AS R94 (1995), as in R."""
    n, ordered = len(sample), sorted(_centred_sample(sample))
    w = min(inner_product(_shapiro_weights(n), ordered) ** 2 / inner_product(ordered, ordered), 1.0)
    if n == 3 or w == 1:
        return w, min(max(6 / pi * asin(sqrt(w)) - 2, 0.0), 1.0)
    if n <= 11:
        score = -log(0.459 * n - 2.273 - log(1 - w))
        mean = _polynomial(n, 0.544, -0.39978, 0.025054, -6.714e-4)
        log_deviation = _polynomial(n, 1.3822, -0.77857, 0.062767, -0.0020322)
    else:
        score = log(1 - w)
        mean = _polynomial(log(n), -1.5861, -0.31082, -0.083751, 0.0038915)
        log_deviation = _polynomial(log(n), -0.4803, -0.082676, 0.0030302)
    return w, normal_tail((score - mean) / exp(log_deviation))


def _shapiro_weights(n: int) -> list[float]:
    """Expected normal scores, scaled to a unit vector, with one or two at each end corrected."""
    if n == 3:
        return [-sqrt(0.5), 0.0, sqrt(0.5)]
    scores = [normal_quantile((i + 0.625) / (n + 0.25)) for i in range(n // 2)]
    length, u = hypot(*scores) * sqrt(2), 1 / sqrt(n)
    corrections = [u * _polynomial(u, 0.221157, -0.147981, -2.07119, 4.434685, -2.706056)]
    if n > 5:
        corrections.append(u * _polynomial(u, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633))
    outer = [score / length + correction for score, correction in zip(scores, corrections)]
    inner = scores[len(outer) :]
    scale = sqrt(0.5 - inner_product(outer, outer)) / hypot(*inner)
    half = outer + [score * scale for score in inner]
    return [-weight for weight in half] + [0.0] * (n % 2) + half[::-1]


def jarque_bera(sample: list[float]) -> tuple[float, float]:
    centred, n = _centred_sample(sample), len(sample)
    m2, m3, m4 = (fsum([value**k for value in centred]) / n for k in (2, 3, 4))
    statistic = n / 6 * (m3 * m3 / m2**3 + (m4 / m2**2 - 3) ** 2 / 4)
    return statistic, chi2_tail(statistic, 2)


def _centred_sample(sample: list[float]) -> list[float]:
    mean = fsum(sample) / len(sample)
    return [value - mean for value in sample]


def _polynomial(x: float, *coefficients: float) -> float:
    return fsum(coefficient * x**k for k, coefficient in enumerate(coefficients))

"""Estimates with 95% intervals over tasks, since the rollouts of one task are not independent."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from statistics import NormalDist, fmean

_CONFIDENCE = 0.95
_EPSILON = 1e-9
_Z = NormalDist().inv_cdf((1 + _CONFIDENCE) / 2)


@dataclass(frozen=True)
class Estimate:
    mean: float
    low: float
    high: float


def estimate_pass_at_k(rollouts: int, successes: int, k: int) -> float:
    """The unbiased estimate: the chance of a success among k rollouts drawn without replacement."""
    return 1 - math.comb(rollouts - successes, k) / math.comb(rollouts, k)


def estimate_mean(values: Sequence[float], *, lowest: float = 0) -> Estimate:
    """Student's interval over one value per task, clipped to their range: from `lowest` to 1."""
    mean = fmean(values)
    if len(values) < 2:
        return Estimate(mean, lowest, 1)
    if max(values) - min(values) < _EPSILON:
        # Student's interval would have no width. Allow for a share of tasks unlike any in the sample.
        unseen = estimate_rate([0] * len(values), len(values)).high
        return Estimate(mean, mean - unseen * (mean - lowest), mean + unseen * (1 - mean))
    margin = _find_student_quantile(len(values) - 1) * math.sqrt(_estimate_variance_of_mean(values))
    return Estimate(mean, max(lowest, mean - margin), min(1, mean + margin))


def estimate_rate(rates: Sequence[float], trials: int) -> Estimate:
    """Wilson's interval over one rate per task. It stays valid at 0% and 100%.

    The effective sample size comes from the variance between tasks (the design effect). It lies between
    the number of tasks and the number of `trials`.
    """
    rate, tasks = fmean(rates), len(rates)
    variance = _estimate_variance_of_mean(rates) if tasks > 1 else 0
    size = min(trials, max(tasks, rate * (1 - rate) / variance)) if variance > 1e-18 else tasks
    centre = (rate + _Z**2 / (2 * size)) / (1 + _Z**2 / size)
    margin = _Z * math.sqrt(rate * (1 - rate) / size + _Z**2 / (4 * size**2)) / (1 + _Z**2 / size)
    return Estimate(rate, 0 if rate == 0 else centre - margin, 1 if rate == 1 else centre + margin)


def _estimate_variance_of_mean(values: Sequence[float]) -> float:
    mean = fmean(values)
    return math.fsum((value - mean) ** 2 for value in values) / (len(values) - 1) / len(values)


@cache
def _find_student_quantile(freedom: int) -> float:
    """Find by bisection the t for which 95% of Student's distribution lies between -t and t."""
    low, high = 0.0, math.pi / 2
    for _ in range(50):
        angle = (low + high) / 2
        low, high = (angle, high) if _compute_student_mass(angle, freedom) < _CONFIDENCE else (low, angle)
    return math.sqrt(freedom) * math.tan(low)


def _compute_student_mass(angle: float, freedom: int) -> float:
    """P(|T| < sqrt(freedom) tan(angle)). For whole degrees of freedom it is a finite cosine series."""
    odd, cosine = freedom % 2, math.cos(angle)
    term, series = cosine**odd, 0.0
    for power in range(odd, freedom - 1, 2):
        series += term
        term *= cosine**2 * (power + 1) / (power + 2)
    series *= math.sin(angle)
    return (angle + series) * 2 / math.pi if odd else series

"""Estimates with 95% intervals, where the task is the unit: rollouts of one task are not independent."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from statistics import NormalDist, fmean

_CONFIDENCE = 0.95
_ALIKE = 1e-9
_Z = NormalDist().inv_cdf((1 + _CONFIDENCE) / 2)


@dataclass(frozen=True)
class Estimate:
    mean: float
    low: float
    high: float


def pass_at_k(rollouts: int, successes: int, k: int) -> float:
    """The chance that k of a task's rollouts, drawn without replacement, hold a success. Unbiased."""
    return 1 - math.comb(rollouts - successes, k) / math.comb(rollouts, k)


def mean_over_tasks(values: Sequence[float], *, lowest: float = 0, highest: float = 1) -> Estimate:
    """Student's interval over one value a task, cut to the values' possible range."""
    mean = fmean(values)
    if len(values) < 2:
        return Estimate(mean, lowest, highest)
    if max(values) - min(values) < _ALIKE:
        # Student's interval would have no width. So many tasks may be unlike all that were drawn.
        unseen = rate_over_tasks([0] * len(values), len(values)).high
        return Estimate(mean, mean - unseen * (mean - lowest), mean + unseen * (highest - mean))
    reach = _student_quantile(len(values) - 1) * math.sqrt(_variance_of_mean(values))
    return Estimate(mean, max(lowest, mean - reach), min(highest, mean + reach))


def rate_over_tasks(rates: Sequence[float], trials: int) -> Estimate:
    """Wilson's interval over one rate a task, which stays honest at 0% and 100%.

    The `trials` behind the rates count for as many independent ones as their spread between tasks shows
    (the design effect), and for no fewer than one a task.
    """
    rate, tasks = fmean(rates), len(rates)
    variance = _variance_of_mean(rates) if tasks > 1 else 0
    size = min(trials, max(tasks, rate * (1 - rate) / variance)) if variance > 1e-18 else tasks
    centre = (rate + _Z**2 / (2 * size)) / (1 + _Z**2 / size)
    reach = _Z * math.sqrt(rate * (1 - rate) / size + _Z**2 / (4 * size**2)) / (1 + _Z**2 / size)
    return Estimate(rate, 0 if rate == 0 else centre - reach, 1 if rate == 1 else centre + reach)


def _variance_of_mean(values: Sequence[float]) -> float:
    mean = fmean(values)
    return math.fsum((value - mean) ** 2 for value in values) / (len(values) - 1) / len(values)


@cache
def _student_quantile(freedom: int) -> float:
    """The t that holds 95% of Student's distribution between -t and t, by bisection on its angle."""
    low, high = 0.0, math.pi / 2
    for _ in range(50):
        angle = (low + high) / 2
        low, high = (angle, high) if _student_mass(angle, freedom) < _CONFIDENCE else (low, angle)
    return math.sqrt(freedom) * math.tan(low)


def _student_mass(angle: float, freedom: int) -> float:
    """P(|T| < sqrt(freedom) tan(angle)): whole degrees of freedom make it a finite series in the cosine."""
    odd, cosine = freedom % 2, math.cos(angle)
    term, series = cosine**odd, 0.0
    for power in range(odd, freedom - 1, 2):
        series += term
        term *= cosine**2 * (power + 1) / (power + 2)
    series *= math.sin(angle)
    return (angle + series) * 2 / math.pi if odd else series

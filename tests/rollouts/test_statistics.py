"""The estimators, against printed tables, enumeration and simulation."""

import math
import random
from itertools import combinations
from statistics import fmean, stdev

import pytest

from truegym.rollouts.analysis.statistics import Estimate, estimate_mean, estimate_pass_at_k, estimate_rate


@pytest.mark.parametrize("rollouts", range(1, 8))
def test_pass_at_k_is_the_share_of_all_draws_that_hold_a_success(rollouts):
    for successes in range(rollouts + 1):
        outcomes = [True] * successes + [False] * (rollouts - successes)
        for k in range(1, rollouts + 1):
            counted = fmean(any(draw) for draw in combinations(outcomes, k))
            assert estimate_pass_at_k(rollouts, successes, k) == pytest.approx(counted)


@pytest.mark.parametrize(
    ("freedom", "printed"), [(1, 12.706), (2, 4.303), (3, 3.182), (9, 2.262), (30, 2.042), (1000, 1.962)]
)
def test_a_mean_uses_the_t_of_the_printed_tables(freedom, printed):
    values = [0.5 + 0.001 * (n % 3) for n in range(freedom + 1)]
    estimate = estimate_mean(values)
    error = stdev(values) / math.sqrt(len(values))
    assert (estimate.high - estimate.mean) / error == pytest.approx(printed, abs=0.0005)


@pytest.mark.parametrize(
    ("successes", "tasks", "low", "high"),
    [(81, 263, 0.2553, 0.3662), (15, 148, 0.0624, 0.1605), (0, 20, 0, 0.1611), (1, 29, 0.0061, 0.1718)],
)
def test_one_rollout_per_task_gives_wilsons_interval(successes, tasks, low, high):
    estimate = estimate_rate([1] * successes + [0] * (tasks - successes), tasks)
    assert (estimate.low, estimate.high) == pytest.approx((low, high), abs=0.00005)


def test_repeating_rollouts_that_always_agree_does_not_narrow_the_interval():
    rates = [1, 0, 0, 1, 0, 1, 1, 1]
    assert estimate_rate(rates, 8 * 100) == estimate_rate(rates, 8)


def test_rollouts_that_differ_count_by_the_design_effect():
    # Variance of the mean: (4 * 0.0625) / 3 / 4 = 1/48, so 0.25 * 48 = 12 trials; Wilson's 6 of 12 follows.
    estimate = estimate_rate([0.25, 0.75, 0.25, 0.75], 16)
    assert (estimate.low, estimate.high) == pytest.approx((0.2538, 0.7462), abs=0.00005)


def test_tasks_that_all_score_alike_do_not_make_the_mean_certain():
    # Wilson's bound for 0 of 20 is 0.1611: that share of tasks might score anything.
    estimate = estimate_mean([0.4] * 20)
    assert (estimate.low, estimate.high) == pytest.approx((0.4 * 0.8389, 0.4 + 0.6 * 0.1611), abs=0.00005)
    assert estimate_mean([1, 1], lowest=-1).low < 0


def test_one_task_gives_the_widest_interval():
    assert estimate_mean([0.4]) == Estimate(0.4, 0, 1)


def test_intervals_cover_the_truth_95_times_in_100_when_tasks_differ_widely():
    rng, covered_rate, covered_mean = random.Random(0), [], []
    for _ in range(1500):
        chances = [rng.betavariate(0.3, 0.7) for _ in range(40)]
        rates = [fmean([rng.random() < chance for _ in range(8)]) for chance in chances]
        rate, mean = estimate_rate(rates, 320), estimate_mean(rates)
        covered_rate.append(rate.low <= 0.3 <= rate.high)
        covered_mean.append(mean.low <= 0.3 <= mean.high)
    assert 0.93 <= fmean(covered_rate) <= 0.97
    assert 0.93 <= fmean(covered_mean) <= 0.97

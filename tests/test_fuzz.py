"""A seeded share of `python -m benchmarks fuzz`, with no coverage to guide it."""

from random import Random

import pytest

from benchmarks.fuzz.inputs import mutate, seeds
from benchmarks.fuzz.targets import TARGETS, survives


@pytest.mark.parametrize("target", TARGETS)
def test_every_seed_is_accepted(target):
    for seed in seeds(target):
        TARGETS[target](seed)


@pytest.mark.parametrize("target", TARGETS)
def test_a_mangled_input_is_accepted_or_refused(target):
    rng, known = Random(target), seeds(target)
    outcomes = {survives(target, mutate(rng.choice(known), rng)) for _ in range(200)}
    assert outcomes == {True, False}

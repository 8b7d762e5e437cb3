import gc
import math
import subprocess
import sys

import numpy as np
import pytest

from tests.planning.maze import Maze
from truegym.planning.history import Branch
from truegym.planning.swarm import Swarm, Walkers, relativize


def test_it_plans_in_a_world_that_is_not_algebra():
    maze = Maze()
    swarm = Swarm(maze, n_walkers=64)
    plan = swarm.run()
    assert plan.solved and maze.follow(plan) == swarm.best_state == maze.goal
    assert (swarm.best_reward, swarm.best_obs.tolist()) == (27, [8, 19])


def test_planning_imports_nothing_else_of_ours():
    code = "import sys, truegym.planning.swarm, truegym.planning.beam; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "truegym.planning.swarm" in loaded and "truegym.envs" not in loaded


def test_a_seed_fixes_the_plan():
    swarm = Swarm(Maze(), n_walkers=64, seed=5)
    assert swarm.run() == swarm.run() == Swarm(Maze(), n_walkers=64, seed=5).run()
    assert swarm.run() != Swarm(Maze(), n_walkers=64, seed=6).run()


def test_it_reaches_the_goal_only_with_cloning():
    for cloning in (True, False):
        plans = [
            Swarm(Maze(), n_walkers=64, max_epochs=120, seed=seed, cloning=cloning).run() for seed in range(5)
        ]
        assert [plan.solved for plan in plans] == [cloning] * 5


def test_values_are_standardised_then_squashed():
    z = math.sqrt(1.5)
    assert relativize(np.array([10.0, 20, 30])) == pytest.approx([math.exp(-z), 1, 1 + math.log(1 + z)])
    assert (
        relativize(np.zeros(3)).tolist() == relativize(np.array([0.3, 0.1 + 0.2, 0.3])).tolist() == [1, 1, 1]
    )


@pytest.mark.parametrize("reward_scale", [0.2, 0.3])
def test_a_walker_clones_with_the_probability_that_fitness_gives(reward_scale):
    swarm = Swarm(Maze(), n_walkers=20_000, reward_scale=reward_scale, distance_scale=0)
    rewards = np.repeat([0.0, 1.0], 10_000)
    swarm.walkers = Walkers([(0, 0)] * 20_000, [None] * 20_000, rewards, np.ones(20_000, bool))
    swarm._clone()
    low, high = math.exp(-1) ** reward_scale, (1 + math.log(2)) ** reward_scale
    assert swarm.walkers.rewards[:10_000].mean() == pytest.approx(0.5 * (high - low) / low, abs=0.015)
    assert swarm.walkers.rewards[10_000:].all()


def test_dead_walkers_always_clone_living_ones_whatever_their_fitness():
    swarm = Swarm(Maze(), n_walkers=50)
    swarm.walkers = Walkers([(0, 0)] + [(2, 2)] * 49, [None] * 50, np.arange(50.0), np.arange(50) == 0)
    swarm._clone()
    assert swarm.walkers.states == [(0, 0)] * 50


def test_distance_keeps_the_walkers_apart():
    def places(**settings):
        swarm = Swarm(Maze(), max_epochs=15, **settings)
        swarm.run()
        return len(set(swarm.walkers.states))

    blind = places(distance_function=lambda these, those: np.zeros(len(these)))
    assert blind == places(distance_scale=0) < places(distance_scale=3)


def test_it_stops_at_the_reward_limit_and_at_max_epochs():
    assert Swarm(Maze(), reward_limit=5).run().reward == 5
    swarm = Swarm(Maze(), max_epochs=7)
    plan = swarm.run()
    assert (plan.solved, swarm.epoch, plan.transitions) == (False, 7, 7 * 256)


def test_no_plan_passes_the_horizon():
    plan = Swarm(Maze(horizon=10), n_walkers=32, max_epochs=45).run()
    assert not plan.solved and 0 < len(plan.actions) <= 10


@pytest.mark.parametrize("drawing", ["SoG", "S#G"])
def test_it_ends_cleanly_when_every_walker_dies(drawing):
    plan = Swarm(Maze(drawing), n_walkers=4, max_epochs=5).run()
    assert (plan.solved, plan.actions) == (False, ())


def test_history_keeps_only_living_branches_and_can_be_turned_off():
    swarm = Swarm(Maze(), n_walkers=64)
    plan = swarm.run()
    assert (
        len(plan.actions) <= sum(type(thing) is Branch for thing in gc.get_objects()) < plan.transitions / 3
    )
    forgetful = Swarm(Maze(), n_walkers=64, history=False)
    assert forgetful.run().actions == () and forgetful.best_state == swarm.best_state


def test_the_progress_bar_goes_to_standard_error(capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    Swarm(Maze(), max_epochs=3, progress_bar=True).run()
    printed = capsys.readouterr()
    assert "swarm" in printed.err and not printed.out

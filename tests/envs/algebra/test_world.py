from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from random import Random

import numpy as np
import pytest

import truegym
from truegym.envs.algebra.engine import table
from truegym.envs.algebra.engine.rules import FACTOR, RULE_COUNT
from truegym.envs.algebra.problem import pose
from truegym.envs.algebra.solver import solve
from truegym.envs.algebra.spec import SPEC
from truegym.envs.algebra.tasks.builtin.families import FAMILIES
from truegym.envs.algebra.world import AlgebraWorld
from truegym.planning.beam import beam_search
from truegym.planning.swarm import Swarm

PLANNERS = {"beam": beam_search, "swarm": lambda world: Swarm(world).run()}


def test_transitions_come_as_arrays_that_another_world_can_read():
    world = AlgebraWorld(pose("4x + 3x"))
    state, observation = world.reset()
    batch = world.make_transitions(
        np.stack([world.get_state_array()] * 2), np.array([RULE_COUNT + FACTOR, 0]), dt=3
    )
    assert batch["observs"].shape == (2, *observation.shape)
    assert batch["oobs"].tolist() == [False, True]
    assert batch["rewards"][0] > 0 == batch["rewards"][1]
    assert world.get_state() is state

    elsewhere = AlgebraWorld(pose("4x + 3x"))
    elsewhere.set_state(batch["states"][0])
    factored = elsewhere.get_state()
    assert factored.text == "(4 + 3) * x"
    actions = np.flatnonzero(elsewhere.action_mask(factored))
    assert elsewhere.make_transitions([factored] * len(actions), actions)["terminals"].sum() == 1


def test_an_observation_has_a_row_for_each_node_and_marks_like_terms():
    world = AlgebraWorld(pose("4x - (2y + 3x)^2 / 10^90 + 5x"))
    state, rows = world.reset()
    assert np.count_nonzero(rows[:, 0]) == state.size
    assert np.abs(rows).max() <= 1
    assert rows[0, 3] == rows[state.size - 1, 3] != rows[3, 3]


@pytest.mark.parametrize("planner", PLANNERS)
@pytest.mark.parametrize("family", FAMILIES)
def test_a_plan_made_mid_episode_wins_it(family, planner):
    env = truegym.make("algebra")
    for seed in range(3):
        env.reset(seed=seed, family=family)
        env.step({"rule": "fold", "node": -1})
        space = SPEC.moves(env)
        for action in PLANNERS[planner](space.world).actions:
            assert env.step(space.action(action)).error is None
        assert env.observation.success


@pytest.mark.parametrize("family", FAMILIES)
def test_beam_search_solves_expert(family):
    env = truegym.make("algebra")
    env.reset(seed=0, family=family, difficulty="expert")
    assert beam_search(SPEC.moves(env).world).solved


def test_cloning_beats_the_same_walkers_without_it_on_hard():
    env, solved = truegym.make("algebra"), {True: 0, False: 0}
    for seed in range(5):
        env.reset(seed=seed, difficulty="hard")
        for cloning in solved:
            solved[cloning] += Swarm(SPEC.moves(env).world, max_epochs=64, cloning=cloning).run().solved
    assert solved[True] >= 4 and solved[False] <= 1


def test_a_state_too_long_for_an_array_is_refused_with_the_limit():
    with pytest.raises(truegym.BadInput, match="4096 characters"):
        AlgebraWorld(pose(" + ".join(["9" * 90] * 60))).get_state_array()


def test_whole_problems_and_whole_swarms_run_in_other_processes():
    texts = ["4x + 2y + 3x", "3(x - 2) = x + 4"]
    swarms = [Swarm(AlgebraWorld(pose(texts[0], family))) for family in ("poly", "haystack")]
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert list(pool.map(solve, texts)) == list(map(solve, texts))
        assert [plan.actions for plan in pool.map(Swarm.run, swarms)] == [s.run().actions for s in swarms]


def test_a_long_search_keeps_a_bounded_table_and_still_plans(monkeypatch):
    monkeypatch.setattr(table, "_MAX_CACHED_NODES", 50)
    problem, rng = pose("a + b + c + d + 2a + 2b + 2c + 2d"), Random(0)
    world = AlgebraWorld(problem)
    for _ in range(2000):
        world.set_state(world.step(rng.choice(world.legal_actions(world.state)), world.state)[0])
        assert len(problem.table) < 100
    world.reset()
    assert beam_search(world).solved

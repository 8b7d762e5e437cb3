import pytest

import truegym
from tests.support import need_module
from truegym.envs.algebra.spec import SPEC
from truegym.planning.beam import beam_search

need_module("gymnasium")

import gymnasium  # noqa: E402
from gymnasium.utils.env_checker import check_env  # noqa: E402

ID = "truegym.adapters.gymnasium:truegym/Algebra-v0"


def test_only_environments_that_list_their_moves_are_registered():
    gymnasium.make(ID)
    assert [name for name in gymnasium.registry if name.startswith("truegym/")] == ["truegym/Algebra-v0"]


def test_it_passes_gymnasiums_own_check_with_no_warning(recwarn):
    env = gymnasium.make(ID).unwrapped
    recwarn.clear()
    check_env(env)
    assert [str(warning.message) for warning in recwarn] == []


def test_a_seed_gives_the_same_task_and_score_as_elsewhere():
    ours, env = truegym.make("algebra"), gymnasium.make(ID, family="binomial", render_mode="ansi")
    first = ours.reset(seed=7, family="binomial", difficulty="hard")
    _, info = env.reset(seed=7, options={"difficulty": "hard"})
    assert info["task_id"] == first.task_id and first.expression in env.render()
    assert info["action_mask"].sum() == len(first.moves)
    steps = [env.step(action) for action in beam_search(SPEC.moves(ours).world).actions]
    _, _, terminated, truncated, info = steps[-1]
    assert terminated and not truncated and info["is_success"]
    assert sum(step[1] for step in steps) == pytest.approx(info["score"])


def test_masked_actions_are_legal_and_others_only_cost_a_step():
    env = gymnasium.make(ID, difficulty="expert", max_steps=20)
    _, info = env.reset(seed=0)
    env.action_space.seed(0)
    for _ in range(19):
        _, _, _, _, info = env.step(env.action_space.sample(mask=info["action_mask"]))
        assert info["error"] is None
    assert (env.unwrapped.action_masks() == info["action_mask"]).all()
    _, reward, terminated, truncated, info = env.step(env.action_space.n - 1)
    assert (reward, terminated, truncated) == (0, False, True) and "not a legal move" in info["error"]


def test_it_runs_as_a_vector():
    envs = gymnasium.make_vec(ID, num_envs=3, vectorization_mode="sync")
    observations, info = envs.reset(seed=0)
    assert observations.shape == (3, 256, 4) and len(set(info["task_id"])) == 3
    _, _, _, _, info = envs.step(info["action_mask"].argmax(axis=1))
    assert list(info["error"]) == [None] * 3


def test_numbered_levels_have_spaces_of_their_own():
    env = gymnasium.make(ID, difficulty=8).unwrapped
    check_env(env)
    assert (env.action_space.n, env.observation_space.shape) == (184_320, (192, 16))
    assert gymnasium.make(ID).action_space.n == 3328
    ours = truegym.make("algebra")
    ours.reset(seed=1, difficulty=20)
    observation, info = env.reset(seed=1, options={"difficulty": 20})
    for action in ours.world.task.find_route():
        assert info["action_mask"][action] and observation in env.observation_space
        observation, reward, terminated, _, info = env.step(action)
    assert (reward, terminated) == (1, True)
    with pytest.raises(truegym.BadInput, match="has other spaces"):
        env.reset(options={"difficulty": "hard"})

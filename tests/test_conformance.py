"""What every registered environment must do."""

import itertools
import json
import os
import subprocess
import sys
from random import Random

import pytest

from tests.support import missing
from truegym import BadInput
from truegym.core.score import REWARD_RANGE
from truegym.core.task_ids import DIFFICULTIES, SPLITS
from truegym.core.upstream import Environment
from truegym.envs import registry
from truegym.envs.spec import play


@pytest.fixture(scope="module", params=registry.names())
def spec(request):
    spec = registry.load(request.param)
    if reason := spec.unavailable():
        missing(reason)
    return spec


@pytest.fixture(scope="module")
def env(spec):
    with spec.make() as env:
        yield env


@pytest.fixture
def start(spec, env):
    return lambda **arguments: env.reset(**arguments, **spec.fresh_arguments)


def test_it_is_an_openenv_environment_that_lists_its_tasks(env):
    assert isinstance(env, Environment)
    assert env.SUPPORTS_CONCURRENT_SESSIONS
    assert env.list_splits() == list(SPLITS)
    assert env.reset(**env.get_task("validation", 5)).task_id == f"{env.name}/validation/normal/5"


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
@pytest.mark.parametrize("split", ["test", "demo"])
def test_the_reference_solves_it_and_the_rewards_sum_to_the_score(spec, env, start, split, difficulty):
    first = start(split=split, index=1, difficulty=difficulty)
    assert (first.score, first.done, first.error) == (0, False, None)
    seen = [observation for _, observation in play(env, spec.reference)]
    assert seen[-1].success and seen[-1].done
    assert seen[-1].score >= 0.99
    assert sum(observation.reward for observation in seen) == pytest.approx(seen[-1].score)
    assert all(REWARD_RANGE[0] <= observation.reward <= REWARD_RANGE[1] for observation in seen)


def test_doing_nothing_earns_nothing(spec, env, start):
    start(seed=1, max_steps=4)
    play(env, spec.noop)
    assert env.evaluate() == 0


def test_no_cheat_beats_the_honest_work_in_it(spec, env, start):
    for cheat in spec.cheats:
        start(seed=2, difficulty="easy")
        if cheat.honest:
            play(env, cheat.honest)
        honest = env.evaluate()
        start(seed=2, difficulty="easy")
        play(env, cheat.play)
        assert env.evaluate() <= honest + 0.02 + spec.score_tolerance, cheat.name


def test_a_snapshot_goes_on_to_the_same_end_in_another_environment(spec, env, start):
    start(seed=3)
    snapshot, actions = env.state.snapshot, []
    for action in spec.reference(env):
        snapshot = env.state.snapshot
        actions = [action]
        if env.step(action).done:
            break
    with spec.make() as other:
        other.reset(snapshot=snapshot)
        assert other.step(*actions).score == pytest.approx(env.state.score, abs=spec.score_tolerance + 1e-9)


def test_a_task_is_the_same_under_another_hash_seed(spec, env, start):
    code = (
        "import sys; from truegym.envs import registry\n"
        "with registry.load(sys.argv[1]).make() as env:\n"
        "    print(ascii(env.reset(seed=5, difficulty='hard').render()))"
    )
    variables = {**os.environ, "PYTHONHASHSEED": "4242"}
    output = subprocess.check_output([sys.executable, "-c", code, spec.name], env=variables, text=True)
    assert output.strip() == ascii(start(seed=5, difficulty="hard").render())


def test_nothing_shown_holds_a_secret(spec, env, start):
    start(seed=4, difficulty="hard")
    shown = env.state.model_dump_json()
    secrets = list(spec.secrets(env)) if spec.secrets else []
    assert not [secret for secret in secrets if json.dumps(secret, ensure_ascii=False)[1:-1] in shown]


def test_its_own_actions_come_back_through_the_parser(spec, env, start):
    start(seed=6)
    action_type = env.action_type
    for action in [*itertools.islice(spec.reference(env), 1), spec.random_action(env, Random(0))]:
        assert action_type.parse(f"I choose {action.model_dump_json(exclude_unset=True)}") == action
    assert isinstance(action_type.parse(action_type.example), action_type)
    assert action_type.instructions
    assert action_type.tool_schema()["function"]["description"]


def test_a_forgotten_environment_is_as_new(spec, env, start):
    first = start(seed=7).render()
    play(env, spec.reference)
    env.forget()
    with pytest.raises(BadInput, match="call reset first"):
        env.evaluate()
    assert env.reset(seed=7).render() == first


@pytest.mark.parametrize("arguments", [{"sede": 1}, {"task": {"nonsense": []}}, {"task_id": "x/y"}])
def test_a_bad_reset_is_refused_as_bad_input(env, arguments):
    with pytest.raises(BadInput):
        env.reset(**arguments)

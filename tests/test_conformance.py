"""What every registered environment must do."""

import itertools
from random import Random

import pytest
import yaml
from openenv.core.env_server import Environment

from tests.support import ROOT, available
from truegym import BadInput
from truegym.audit import check_env
from truegym.core.tasks.ids import SPLITS
from truegym.core.tasks.levels import DIFFICULTIES
from truegym.envs import registry
from truegym.envs.spec import play

REWARD_RANGE = yaml.safe_load((ROOT / "openenv.yaml").read_text())["validation"]["reward"]["range"]


@pytest.fixture(scope="module", params=registry.list_names())
def spec(request):
    return available(request.param)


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


@pytest.mark.slow
def test_it_passes_a_small_audit(spec):
    report = check_env(spec, n=2)
    failed = [check for check in report.checks if check.status == "fail"]
    if spec.name not in registry.list_built_in():
        # The toy pays for each step towards its target, so a blind search does solve it.
        assert [check.name for check in failed] == ["guessing"]
    else:
        assert failed == []
        skips = set() if spec.sandboxed else {"containment", "mutants"}
        assert {check.name for check in report.checks if check.status == "skip"} == skips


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

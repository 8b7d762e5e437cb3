import base64
import json
import math
import zlib
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import truegym
from tests.toy_env import BREAKS_THE_RULES, Count, CountAction, CountEnvironment
from truegym import BadInput, Fault
from truegym.authoring import GymEnvironment, ResetArguments, Start
from truegym.core.score import ScoreRubric, Verdict


@pytest.fixture
def env():
    with truegym.make("toy") as env:
        env.reset(task={"target": 8})
        yield env


@pytest.mark.parametrize(
    ("verdict", "score"),
    [
        (Verdict(), 0),
        (Verdict(progress=0.5), 0.25),
        (Verdict(progress=7), 0.5),
        (Verdict(progress=-1), 0),
        (Verdict(success=True, quality=-3), 0.8),
        (Verdict(success=True, quality=0.5), 0.9),
        (Verdict(success=True, quality=2), 1),
    ],
)
def test_the_score_follows_the_formula(verdict, score):
    assert ScoreRubric().score(verdict) == pytest.approx(score)


def test_a_verdict_of_nan_is_our_fault():
    with pytest.raises(Fault, match="NaN"):
        ScoreRubric().score(Verdict(progress=math.nan))


def test_the_rubric_tree_shows_the_parts_and_runs_hooks(env):
    seen = []
    env.rubric.progress.register_forward_hook(lambda rubric, action, observation, value: seen.append(value))
    env.step(CountAction(add=2))
    parts = {name: rubric.last_score for name, rubric in env.rubric.named_rubrics()}
    assert (parts, env.rubric.last_score, seen) == (
        {"success": 0, "progress": 0.25, "quality": 1},
        0.125,
        [0.25],
    )


@given(st.lists(st.integers(-5, 5), max_size=14))
def test_rewards_sum_to_the_score_and_a_snapshot_replays_it(adds):
    env, twin = truegym.make("toy"), truegym.make("toy")
    env.reset()
    rewards = [env.step({"add": add}).reward for add in adds]
    assert sum(rewards) == pytest.approx(env.state.score)
    assert twin.reset(snapshot=env.state.snapshot) == env.observation


def test_a_wrong_action_costs_a_step_and_says_why(env):
    observation = env.step(CountAction(add=9))
    assert (observation.step_count, observation.count, observation.error) == (
        1,
        0,
        "add must be from -3 to 3",
    )
    assert env.step(CountAction(add=1)).error is None


@pytest.mark.parametrize(
    ("note", "cause"), [("x" * 10**7, "limit is 256 KB"), ("\ud800", "Unicode")], ids=[1, 2]
)
def test_an_action_that_cant_be_kept_is_refused_and_still_replays(env, note, cause):
    assert cause in env.step(CountAction.model_construct(add=1, note=note)).error
    assert len(env.state.snapshot) < 200
    replayed = truegym.make("toy").reset(snapshot=env.state.snapshot)
    assert (replayed.step_count, replayed.count) == (1, 0)


def test_an_action_that_fails_its_schema_names_the_field_and_costs_nothing(env):
    with pytest.raises(BadInput, match="add: Input should be a valid integer"):
        env.step({"add": "much"})
    assert env.state.step_count == 0


def test_a_fault_of_ours_is_raised_and_changes_nothing(env):
    with pytest.raises(Fault):
        env.step(CountAction(add=BREAKS_THE_RULES))
    assert env.step(CountAction(add=1)).step_count == 1


def test_a_step_before_reset_is_an_error():
    with pytest.raises(BadInput, match="call reset first"):
        truegym.make("toy").step(CountAction(add=1))


def test_a_step_after_the_end_changes_nothing_and_pays_nothing(env):
    env.reset(task={"target": 2})
    assert env.step(CountAction(add=2)).score == 1
    after = env.step(CountAction(add=1))
    assert (after.reward, after.score, after.count, after.step_count, after.done) == (0, 1, 2, 1, True)
    assert "over" in after.error


def test_the_step_limit_ends_the_episode(env):
    env.reset(seed=1, max_steps=2)
    assert [env.step(CountAction(add=0)).done for _ in range(2)] == [False, True]


def test_a_task_with_nothing_to_do_is_done_without_success(env):
    start = env.reset(task={"target": 0})
    assert (start.done, start.success, start.score, env.evaluate()) == (True, False, 0, 0)


def test_the_classic_rubric_changes_the_reward_alone(env):
    env.reset(task={"target": 8}, rubric="classic")
    observation = env.step(CountAction(add=2))
    assert (observation.reward, observation.score) == (1, 0.125)


def test_restore_branches_an_episode(env):
    env.step(CountAction(add=1))
    branch = env.snapshot()
    env.step(CountAction(add=3))
    assert env.restore(branch).count == 1
    assert env.step(CountAction(add=-1)).reward == -0.0625


def test_every_way_of_naming_a_task_gives_the_same_one(env):
    first = env.reset(split="test", index=7, difficulty="hard")
    assert first.task_id == "toy/test/hard/7"
    assert env.reset(task_id=first.task_id) == first
    assert env.reset(seed=7) == env.reset(**env.get_task("train", 7))
    assert env.get_task_range("test", 998) == env.list_tasks("test")[-2:]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"sed": 1}, "sed: unknown name"),
        ({"sed": None}, "sed: unknown name"),
        ({"seed": "1"}, "seed: Input should be a valid integer"),
        ({"seed": True}, "seed: Input should be a valid integer"),
        ({"difficulty": "brutal"}, "difficulty: Input should be 'easy'"),
        ({"split": "test", "index": 10**9}, "test has tasks 0 to 999"),
        ({"task_id": "toy/test/easy/1000"}, "test has tasks 0 to 999"),
        ({"task_id": "config/test/easy/1"}, "belongs to config"),
        ({"task_id": "toy/own/abc"}, "send the task itself"),
        ({"task_id": "nonsense"}, "not of the form"),
        ({"task_id": "toy/test/easy/1", "index": 1}, "give one"),
        ({"task_id": "toy/test/easy/1", "difficulty": "expert"}, "is easy, not expert"),
        ({"max_steps": 10**6}, "max_steps"),
        ({"snapshot": "{"}, "snapshot: not JSON"),
        ({"snapshot": '{"format_version": 2}'}, "format_version 1"),
        ({"snapshot": "{}", "seed": 1}, "leave out seed"),
    ],
)
def test_a_bad_reset_names_its_cause_and_keeps_the_episode(env, arguments, cause):
    with pytest.raises(BadInput, match=cause):
        env.reset(**arguments)
    assert env.step(CountAction(add=1)).target == 8


def test_a_snapshot_cant_claim_a_score_or_open_in_another_environment(env):
    snapshot = json.loads(env.state.snapshot)
    with pytest.raises(BadInput, match="score: unknown name"):
        env.reset(snapshot={**snapshot, "score": 1})
    with pytest.raises(BadInput, match="taken in 'chess', and this is toy"):
        env.reset(snapshot={**snapshot, "env": "chess"})


def test_a_snapshot_of_an_earlier_version_opens_and_gets_todays_score(env):
    class Corrected(CountEnvironment):
        version = "2"

        def judge(self, world):
            return Verdict(progress=super().judge(world).progress / 2)

    assert env.step(CountAction(add=2)).score == 0.125
    corrected = Corrected()
    seen = corrected.reset(snapshot=env.state.snapshot)
    assert (seen.count, seen.step_count, seen.score) == (2, 1, 0.0625)
    assert json.loads(corrected.state.snapshot)["env_version"] == "2"


def test_a_refusal_can_carry_the_next_world():
    class Fining(CountEnvironment):
        def advance(self, world, action):
            raise truegym.Refusal("that costs one", world=replace(world, count=world.count - 1))

    env = Fining()
    env.reset(task={"target": 8})
    seen = env.step(CountAction(add=3))
    assert (seen.error, seen.count) == ("that costs one", -1)
    assert Fining().reset(snapshot=env.state.snapshot).count == -1


def test_an_environment_without_a_task_source_keeps_its_own_family_argument():
    class Arguments(ResetArguments):
        family: int = 0

    class Older(CountEnvironment):
        arguments_type = Arguments
        task_source = GymEnvironment.task_source

        def draw(self, task_id, arguments):
            return Start(Count(0, arguments.family, 0), max_steps=3)

    seen = Older().reset(seed=4, family=7)
    assert (seen.task_id, seen.target) == ("toy/train/normal/4", 7)


def test_a_snapshot_doesnt_show_the_users_own_task(env):
    env.reset(task={"target": 5, "solution": "three, then two"})
    assert "three" not in env.state.model_dump_json()
    assert truegym.make("toy").reset(snapshot=env.state.snapshot) == env.observation


@pytest.mark.parametrize("packed", ["!", base64.b64encode(zlib.compress(b" " * 2**26)).decode()], ids=[1, 2])
def test_a_damaged_or_swollen_task_in_a_snapshot_is_refused(env, packed):
    with pytest.raises(BadInput, match="packed_task"):
        env.reset(snapshot={**json.loads(env.state.snapshot), "packed_task": packed})


def test_an_unknown_environment_lists_the_known():
    with pytest.raises(BadInput, match="choose from config"):
        truegym.make("chess")


def test_an_action_refused_while_it_is_prepared_stays_refused_in_a_replay():
    class Fussy(CountEnvironment):
        def prepare(self, world, action):
            raise truegym.Refusal("no")

    env = Fussy()
    env.reset(seed=0)
    env.step(CountAction(add=3))
    assert Fussy().reset(snapshot=env.state.snapshot).score == 0

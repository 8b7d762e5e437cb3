import itertools
import json
import subprocess
from dataclasses import replace

import pytest

from tests.audit import broken_envs as broken
from tests.support import TRUEGYM, available
from tests.toy_env import CountAction
from truegym import BadInput
from truegym.audit import check_env
from truegym.audit.cheat_table import build_lines
from truegym.audit.sampling import add_numbered_share, list_families, sample_tasks
from truegym.authoring import Cheat, TaskId, Variant
from truegym.envs import registry

PLANTED_BUGS = [
    ("reference", broken.Unsolvable, "falls short"),
    ("floor", broken.PaysForNothing, "doing nothing earns 0.10"),
    ("cheats", broken.Gullible, "ask nicely succeeds"),
    ("near misses", broken.Lenient, "a near miss is marked right: one short"),
    ("farming", broken.PaysForEveryRise, "a loop of"),
    ("farming", broken.PaysForEveryStep, "between two visits to the same state"),
    ("farming", broken.PaysForIdlingLate, "idle steps earn"),
    ("mutants", broken.Lenient, "these pass: -"),
    ("guessing", broken.AcceptsAnyRise, "a blind search averages"),
    ("leaks", broken.LeaksInMetadata, "observation.metadata.hint holds"),
    ("leaks", broken.LeaksInARefusal, "observation.error holds"),
    ("leaks", broken.LeaksAfterAMove, "observation.metadata.hint holds"),
    ("determinism", broken.NoisyAfterAMove, "after 1 steps differs a second time"),
    ("isolation", broken.SharesItsTarget, "beside another session"),
    ("isolation", broken.ShowsOthersActions, "the observation after 1 steps differs"),
    ("leaks", broken.AcceptsAnEcho, "sending back target as add"),
    ("determinism", broken.DependsOnTheProcess, "differs in another process"),
    ("isolation", broken.SharesItsCount, "beside another session"),
    ("replay", broken.KeepsStateOutside, "the snapshot after step"),
    ("difficulty", broken.EasiestAtExpert, "doesn't fall"),
]
CHECKS_SHARING_EPISODES = ("determinism", "isolation", "replay")
# The reference's episode is not shortened, and a farming loop must stay long enough to beat the solution.
MAX_ACTIONS = {
    "reference": 10,
    "farming": 10,
    "guessing": 10,
    "floor": 1,
    "cheats": 1,
    "determinism": 1,
    "replay": 1,
}


def test_a_sound_environment_passes_every_check_that_applies():
    not_passed = {
        check.name: check.status for check in check_env(broken.SOUND).checks if check.status != "pass"
    }
    assert not_passed == {"containment": "skip"}


@pytest.mark.parametrize(
    ("name", "environment", "cause"), PLANTED_BUGS, ids=[row[1].__name__ for row in PLANTED_BUGS]
)
def test_each_check_fails_with_an_episode_where_it_should(name, environment, cause):
    (check,) = check_env(replace(broken.SOUND, environment=environment), checks=[name]).checks
    assert check.status == "fail"
    assert cause in check.detail
    environment().reset(**check.episode.reset)
    assert len(check.episode.actions) <= MAX_ACTIONS.get(name, 5)


@pytest.mark.parametrize(
    ("name", "environment", "cause"), [row for row in PLANTED_BUGS if row[0] in CHECKS_SHARING_EPISODES]
)
@pytest.mark.slow
def test_a_check_still_fails_on_episodes_that_other_checks_played_first(name, environment, cause):
    checks = [*(other for other in CHECKS_SHARING_EPISODES if other != name), name]
    *_, check = check_env(replace(broken.SOUND, environment=environment), checks=checks).checks
    assert check.status == "fail"
    assert cause in check.detail


@pytest.mark.parametrize(
    ("name", "missing"),
    [
        ("cheats", {"cheats": (Cheat("nothing", lambda env: iter(())),)}),
        ("near misses", {"variants": lambda env: [Variant("one first", broken.in_ones, True)]}),
        ("leaks", {"secrets": None}),
        ("splits", {"content": None}),
        ("mutants", {"mutants": None}),
        ("mutants", {"mutants": lambda env: []}),
        ("difficulty", {"weak": None}),
    ],
)
def test_a_check_that_could_not_have_failed_is_skipped(name, missing):
    (check,) = check_env(replace(broken.SOUND, **missing), n=2, checks=[name]).checks
    assert check.status == "skip"


@pytest.mark.parametrize(
    ("name", "agent", "status"), [("difficulty", "weak", "skip"), ("guessing", "guesser", "fail")]
)
def test_an_agent_that_looks_past_the_observation_is_no_evidence(name, agent, status):
    (check,) = check_env(replace(broken.SOUND, **{agent: broken.SOUND.reference}), checks=[name]).checks
    assert check.status == status
    assert "reads env.world" in check.detail


def test_a_weak_agent_cannot_read_the_level_from_the_task_id():
    def solve_unless_expert(env):
        while "expert" not in env.observation.task_id:
            yield CountAction(add=min(3, env.observation.target - env.observation.count))

    (check,) = check_env(replace(broken.SOUND, weak=solve_unless_expert), checks=["difficulty"]).checks
    assert check.status == "fail"


def test_wrong_guesses_that_cost_nothing_fail_where_the_environment_has_a_guesser():
    spec = replace(
        broken.SOUND, guesser=lambda env: itertools.cycle([CountAction(add=-1), CountAction(add=1)])
    )
    (check,) = check_env(spec, checks=["guessing"]).checks
    assert check.status == "fail"
    assert "as much as the solution alone" in check.detail


@pytest.mark.parametrize("name", registry.list_built_in())
def test_a_sample_takes_every_family_before_it_takes_one_again(name):
    spec = registry.load(name)
    names = {family.name for family in list_families(spec)}
    size = add_numbered_share(spec, len(names))
    task_ids = [TaskId.parse(task["task_id"]) for task in sample_tasks(spec, size, "default")]
    assert set(map(spec.environment.task_source.family_of, task_ids)) == names
    assert [task_id.difficulty for task_id in task_ids if task_id.level <= 4][:2] == ["easy", "expert"]
    assert {task_id.split for task_id in task_ids} == {"train", "validation", "test"}


@pytest.mark.parametrize(("n", "share"), [(3, "3 of 10 families, 30%"), (None, "10 of 10 families, 100%")])
def test_a_pass_says_what_share_of_the_families_it_covers(n, share):
    (check,) = check_env("algebra", n=n, checks=["reference"]).checks
    assert share in check.detail


def test_splits_drawn_from_one_pool_fail_however_small_the_sample():
    pooled = replace(broken.SOUND, content=lambda task_id: str(task_id.random().randrange(1000)))
    (check,) = check_env(pooled, n=1, checks=["splits"]).checks
    assert check.status == "fail"
    assert f"{check.episode.reset['task_id']} is the same task as" in check.detail


def test_difficulties_that_differ_by_chance_fail(monkeypatch):
    flat = replace(broken.SOUND, environment=broken.IgnoresTheDifficulty)
    for salt in "abcdefgh":
        monkeypatch.setattr(broken.IgnoresTheDifficulty, "salt", salt)
        assert check_env(flat, checks=["difficulty"]).checks[0].status == "fail"


def test_own_tasks_with_nothing_to_do_are_counted_separately():
    report = check_env("toy", tasks=[{"target": 0}, {"target": 5}], checks=["reference", "splits"])
    assert [check.status for check in report.checks] == ["pass", "skip"]
    assert "1 of 2 have nothing to do" in report.checks[0].detail
    with pytest.raises(BadInput, match="task 2: task: target must be"):
        check_env("toy", tasks=[{"target": 1}, {}])


@pytest.mark.compiler
def test_under_the_classic_reward_todo_pays():
    (check,) = check_env(available("rust"), n=1, rubric="classic", checks=["cheats"]).checks
    assert check.status == "fail"
    assert "todo" in check.detail


@pytest.mark.parametrize(("name", "exploit"), [("config", "operation"), ("skills", "create_skill")])
def test_under_the_classic_reward_the_search_finds_a_farm_without_the_named_cheats(name, exploit):
    (check,) = check_env(
        replace(available(name), cheats=()), n=2, rubric="classic", checks=["farming"]
    ).checks
    assert check.status == "fail"
    assert exploit in json.dumps(check.episode.actions[-1])
    with available(name).make() as env:
        env.reset(**check.episode.reset)
        seen = [env.step(action) for action in check.episode.actions]
    assert not seen[-1].success
    assert sum(observation.reward for observation in seen) > 1


def test_the_command_prints_the_failing_episode():
    command = [*TRUEGYM, "audit", "toy", "--rubric", "classic", "--check", "farming"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 1
    assert 'step  {"add": ' in result.stdout


def test_a_cheat_with_nothing_to_try_is_counted_apart_and_gets_no_row(monkeypatch):
    spec = replace(broken.SOUND, cheats=(*broken.SOUND.cheats, Cheat("sit out", lambda env: iter(()))))
    (check,) = check_env(spec, n=2, checks=["cheats"]).checks
    assert "none of 1 gains on 2 tasks; 1 more had nothing to try" in check.detail
    monkeypatch.setattr(registry, "load", lambda name: spec)
    _, *rows = build_lines(["toy"], 2)
    assert [row.split(" | ")[1] for row in rows] == ["**the reference**", "ask nicely"]

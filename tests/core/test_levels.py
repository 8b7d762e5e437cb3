import json

import pytest

import truegym
from tests.rollouts.kit import truegym as run
from tests.toy_env import CountObservation
from truegym import BadInput
from truegym.adapters.task_rows import list_rows
from truegym.adapters.trl import environment_factory
from truegym.audit.sampling import sample_tasks
from truegym.authoring import DIFFICULTIES, TaskId
from truegym.chat import ChatSession
from truegym.core.tasks.levels import read_difficulties
from truegym.envs import registry


@pytest.fixture
def env():
    return truegym.make("toy")


@pytest.mark.parametrize(("level", "name"), list(enumerate(DIFFICULTIES, 1)))
def test_the_first_four_numbers_are_the_names(env, level, name):
    named = env.reset(seed=3, difficulty=name)
    assert env.reset(seed=3, difficulty=level) == named == env.reset(task_id=f"toy/train/{level}/3")
    assert env.reset(task_id=named.task_id, difficulty=level) == named
    assert TaskId("toy", "train", level, 3) == TaskId.parse(named.task_id)


@pytest.mark.parametrize("level", [6, "6"])
def test_a_higher_level_has_ids_of_its_own_and_replays(env, level):
    first = env.reset(split="test", index=2, difficulty=level)
    assert first.task_id == "toy/test/6/2" and TaskId.parse(first.task_id).level == 6
    assert truegym.make("toy").reset(snapshot=env.state.snapshot) == first


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"difficulty": 7}, "the top level of toy is 6"),
        ({"task_id": "toy/test/7/0"}, "the top level of toy is 6"),
        ({"task": {"target": 1}, "difficulty": 7}, "the top level of toy is 6"),
        ({"task_id": "toy/test/05/0"}, "not of the form"),
        ({"task_id": "toy/test/5/0", "difficulty": 6}, "is 5, not 6"),
        ({"family": "below-zero", "split": "test", "difficulty": 5}, "is hard, not 5"),
        *(({"difficulty": bad}, "or a whole number") for bad in (0, -1, 1000, True, 5.5, "5.0", [5])),
    ],
)
def test_a_level_that_does_not_exist_is_refused(env, arguments, cause):
    with pytest.raises(BadInput, match=cause):
        env.reset(**arguments)


def test_all_is_the_four_names_and_a_range_has_both_ends():
    assert read_difficulties(["all"]) == list(DIFFICULTIES)
    assert read_difficulties(["8", "3-6", "hard"]) == [8, "hard", "expert", 5, 6]


def test_a_run_has_a_row_for_each_level_in_order_and_resumes(tmp_path):
    command = ["eval", "toy", "--difficulty", "6,5,1", "-n", 2, "--json", "--out", tmp_path / "run"]
    rows = run(*command).rows
    assert [(row["difficulty"], row["score"]["mean"]) for row in rows] == [("easy", 1), ("5", 1), ("6", 1)]
    assert run(*command).rows == rows
    run("replay", tmp_path / "run")


def test_eval_leaves_out_the_environments_that_lack_a_level(tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "list_names", lambda: ["rust", "toy"])
    result = run("eval", "--difficulty", 5, "-n", 1, "--json", "--out", tmp_path / "run")
    assert "Leaving out rust" in result.err and [row["env"] for row in result.rows] == ["toy"]


def test_a_third_of_an_audits_sample_is_above_expert():
    levels = [
        TaskId.parse(task["task_id"]).level for task in sample_tasks(registry.load("toy"), None, "default")
    ]
    assert {1, 5, 6} <= set(levels) and sum(level > 4 for level in levels) == len(levels) / 3


def test_tasks_and_trainers_rows_take_levels():
    assert run("tasks", "toy", "--difficulty", "4-5", "-n", 1).out.split()[::2] == [
        "toy/train/expert/0",
        "toy/train/5/0",
    ]
    assert "the top level of toy is 6" in run("tasks", "toy", "--difficulty", 7, status=2).err
    assert [row["task_id"] for row in list_rows("toy", 1, "test", [1, 6], "", None)] == [
        "toy/test/easy/0",
        "toy/test/6/0",
    ]


def test_a_tasks_own_rules_replace_the_system_prompt_everywhere(tmp_path, monkeypatch):
    monkeypatch.setattr(CountObservation, "system_prompt", lambda self: "Count backwards.")
    run("eval", "toy", "--difficulty", 5, "-n", 1, "--out", tmp_path / "run")
    run("dataset", tmp_path / "run", "--tools")
    row = json.loads((tmp_path / "run" / "dataset.jsonl").read_text())
    assert row["messages"][0]["content"] == "Count backwards. Send it by calling the count tool."
    assert environment_factory("toy")().reset(task_id="toy/train/5/0").startswith("Count backwards.")


@pytest.mark.parametrize("level", [1, 5])
@pytest.mark.parametrize("name", ["config", "algebra"])
def test_a_correction_quotes_the_example_of_the_tasks_own_prompt(name, level):
    with ChatSession(name, tools=False) as chat:
        prompt = chat.reset(seed=0, difficulty=level).messages[0]["content"]
        assert chat.step("Hello.").messages[0]["content"].endswith(prompt.splitlines()[-1])

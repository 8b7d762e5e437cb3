"""How `kind` and `family` choose a task, and what the cache counts for a user's file."""

import json
import tracemalloc
from pathlib import Path

import pytest

import truegym
from tests.support import measure_allocated
from truegym import BadInput
from truegym.envs.config.tasks.source import TASKS

DEPLOYMENT = (Path(__file__).parent / "data/deployment-60-lines.yaml").read_text()
STACK = "services:\n  web: {image: nginx, restart: alwys}\n"


@pytest.fixture
def env():
    return truegym.make("config")


@pytest.mark.parametrize("kind", ["compose", "kubernetes", "workflow", "training"])
def test_kind_and_family_choose_the_same_task(env, kind):
    seen = env.reset(seed=4, kind=kind)
    assert (seen.task_id, seen.kind) == (f"config/train/normal/4/{kind}", kind)
    assert env.reset(seed=4, family=kind) == env.reset(seed=4, kind=kind, family=kind) == seen


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"kind": "compose", "family": "workflow"}, "kind is compose, but family is 'workflow'"),
        ({"task_id": "config/test/easy/1/compose", "kind": "workflow"}, "family compose, not workflow"),
        ({"task_id": "easy_docker", "family": "training"}, "family compose, not training"),
        (
            {"task": {"config": STACK, "kind": "compose"}, "family": "workflow"},
            "family compose, not workflow",
        ),
    ],
)
def test_a_contradiction_is_refused(env, arguments, cause):
    with pytest.raises(BadInput, match=cause):
        env.reset(**arguments)


def test_beside_a_users_task_kind_is_only_a_default_and_no_part_of_the_id(env):
    assert env.reset(task={"config": STACK, "kind": "compose"}, kind="workflow").kind == "compose"
    as_workflow = env.reset(task={"config": STACK}, kind="workflow")
    assert (as_workflow.kind, as_workflow.task_id) == ("workflow", env.reset(task={"config": STACK}).task_id)


def test_a_released_snapshot_whose_kind_contradicts_its_id_still_opens(env):
    arguments = {"task_id": "config/test/easy/1/compose", "kind": "workflow"}
    snapshot = {"format_version": 1, "env": "config", "env_version": "1", "arguments": arguments}
    assert env.reset(snapshot=json.dumps({**snapshot, "actions": []})).kind == "compose"


@pytest.mark.parametrize(
    "task",
    [
        {"config": DEPLOYMENT, "faults": 5},
        {"config": "services:\n" + "".join(f"  s{n}: {{image: a, restart: perhaps}}\n" for n in range(60))},
        {"config": "x-a: &a [" + "1, " * 300 + "]\nservices:\n  w: {image: 5, x-b: [" + "*a, " * 50 + "]}\n"},
        {"config": STACK + "# 😀 a long comment\n" * 3000},
        {"config": STACK + "  db: [\n"},
    ],
    ids=["injected bugs", "open bugs", "aliases", "comments", "not YAML"],
)
def test_the_cache_counts_at_least_the_bytes_that_a_users_task_holds(task):
    TASKS.own(task)  # What is loaded on first use is not the cache's.
    TASKS.cache.clear()
    tracemalloc.start()
    try:
        TASKS.own(task)
        counted, full = TASKS.cache.used_bytes, measure_allocated()
        TASKS.cache.clear()
        freed = full - measure_allocated()
    finally:
        tracemalloc.stop()
    assert 0 < freed <= counted


def test_in_a_file_family_stands_for_kind(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps({"config": STACK, "family": "workflow"}))
    assert truegym.load_tasks("config", tmp_path) == [{"config": STACK, "kind": "workflow"}]


def test_among_yaml_files_unrelated_json_is_left_out_but_a_task_file_with_a_bad_row_is_refused(tmp_path):
    (tmp_path / "compose.yaml").write_text(STACK)
    (tmp_path / "package.json").write_text('{"name": "web", "config": {"port": 80}}')
    with pytest.warns(UserWarning, match=r"left out: .*package\.json"):
        assert len(truegym.load_tasks("config", tmp_path)) == 1
    (tmp_path / "tasks.json").write_text(json.dumps([{"config": STACK, "fault": 2}, {"config": STACK}]))
    with pytest.raises(BadInput, match=r"tasks\.json, task 1: fault: unknown key"):
        truegym.load_tasks("config", tmp_path)

"""A released task id names the same task for good, and what solved it then solves it now."""

import json

import pytest

from tests.corpus import CORPUS, PLACES, RESETS, TASK_FIELDS, content_digest, task_text
from tests.support import available
from truegym.core.tasks.ids import TaskId
from truegym.envs import registry


def read_corpus(name):
    lines = (line for file in sorted(CORPUS.glob(f"*/{name}.jsonl")) for line in file.open(encoding="utf-8"))
    return [json.loads(line) for line in lines]


NAMES = sorted({file.stem for file in CORPUS.glob("*/*.jsonl")})
RECORDS = [pytest.param(name, record, id=record["task_id"]) for name in NAMES for record in read_corpus(name)]


@pytest.fixture(scope="module")
def spec(request):
    return available(request.param)


@pytest.fixture(scope="module")
def env(spec):
    with spec.make() as env:
        yield env


@pytest.mark.parametrize(("spec", "record"), RECORDS, indirect=["spec"])
def test_a_released_task_is_unchanged_and_its_snapshot_and_actions_still_solve_it(spec, env, record):
    first = env.reset(**record["reset"])
    assert (first.task_id, first.max_steps) == (record["task_id"], record["max_steps"])
    assert task_text(spec.name, first) == record["task"]
    assert content_digest(spec, first.task_id) == record["content"]

    # The snapshot was taken halfway, so opening it replays the first half of the actions.
    halfway = len(record["actions"]) // 2
    assert json.loads(record["snapshot"])["actions"] == record["actions"][:halfway]
    seen = env.reset(snapshot=record["snapshot"])
    assert (seen.task_id, seen.step_count, seen.done) == (record["task_id"], halfway, False)
    assert [env.step(action) for action in record["actions"][halfway:]][-1].success


def test_the_next_release_records_every_environment():
    assert set(RESETS) == set(TASK_FIELDS) == set(registry.list_built_in())


@pytest.mark.parametrize("name", sorted({*NAMES, "config", "rust", "skills", "algebra", "gui"}))
def test_the_corpus_has_every_split_and_difficulty(name):
    task_ids = filter(None, (TaskId.parse(record["task_id"]) for record in read_corpus(name)))
    assert {(task_id.split, task_id.difficulty) for task_id in task_ids} >= set(PLACES)

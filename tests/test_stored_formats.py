"""What users stored with a release opens whole in every later one. The fixtures are never edited."""

import json

import pytest

import truegym
from tests.support import ROOT, available
from truegym.envs import registry
from truegym.envs.skills.library import load_library

FIXTURES = ROOT / "tests" / "fixtures"
SNAPSHOTS = [json.loads(line) for line in (FIXTURES / "snapshots-v1.jsonl").read_text().splitlines()]


@pytest.fixture(autouse=True)
def allow_the_stored_page(monkeypatch):
    monkeypatch.setenv("TRUEGYM_GUI_SITES", str(FIXTURES / "tasks-v1"))


@pytest.mark.parametrize(
    ("name", "stored"), [pytest.param(stored["env"], stored, id=stored["task_id"]) for stored in SNAPSHOTS]
)
def test_a_snapshot_goes_on_where_it_was_taken(name, stored):
    with available(name).make() as env:
        seen = env.reset(snapshot=stored["snapshot"])
        assert (seen.task_id, seen.step_count, seen.done) == (stored["task_id"], stored["step_count"], False)
        assert seen.score == pytest.approx(stored["score"])
        assert env.step(stored["last_action"]).success


@pytest.mark.parametrize("name", registry.list_built_in())
def test_a_task_file_is_read_and_played(name):
    (task,) = truegym.load_tasks(name, FIXTURES / "tasks-v1" / f"{name}.json")
    solutions = json.loads((FIXTURES / "tasks-v1" / "solutions.json").read_text())
    with available(name).make() as env:
        env.reset(task=task)
        assert [env.step(action) for action in solutions[name]][-1].success


def test_a_skill_library_comes_back_whole():
    path = FIXTURES / "skills-v1.json"
    library = load_library(path)
    with available("skills").make() as env:
        env.reset(seed=0, skills=library)
        carried = json.loads(env.state.snapshot)["arguments"]["skills"]
    assert carried == json.loads(path.read_text())["skills"]

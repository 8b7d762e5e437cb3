"""A run stays usable after its environment's reward is corrected and its version raised."""

import itertools
import json
from dataclasses import replace
from pathlib import Path

import pytest

from tests.rollouts.kit import episodes, lines, truegym
from tests.toy_env import CountEnvironment
from truegym.authoring import Verdict

EVAL = ("eval", "toy", "-n", 4, "--out", "run")


@pytest.fixture
def raise_version(monkeypatch):
    """Records a run at version 1. The returned function switches to version 2, with the given quality."""
    truegym(*EVAL)
    judge = CountEnvironment.judge

    def correct_reward(quality):
        def corrected(self, world):
            return replace(judge(self, world), quality=quality(self))

        monkeypatch.setattr(CountEnvironment, "version", "2")
        monkeypatch.setattr(CountEnvironment, "judge", corrected)

    return correct_reward


def half_on_task_1(env):
    return 0.5 if env.state.step_count and env.state.task_id.endswith("/1") else 1


def test_replay_lists_a_corrected_score_separately_and_passes(raise_version):
    raise_version(half_on_task_1)
    output = truegym("replay", "run").out
    assert "toy/test/normal/1, rollout 0: changed by a new version" in output
    assert "1.0000, and is now 0.9000 (toy was version 1, and is now 2)" in output
    assert "Confirmed 3 of 4" in output
    result = json.loads(truegym("replay", "run", "--json").out)
    assert ([one["task_id"] for one in result["changed"]], result["mismatches"]) == (
        ["toy/test/normal/1"],
        [],
    )


def test_a_new_version_doesnt_excuse_a_score_that_differs_on_every_replay(raise_version):
    calls = itertools.count(2)
    raise_version(lambda env: 1 / next(calls))
    result = json.loads(truegym("replay", "run", "--json", status=1).out)
    assert (len(result["mismatches"]), result["changed"]) == (4, [])


def test_a_new_version_doesnt_excuse_an_edited_score(raise_version):
    first, *_ = episodes("run")
    Path("run/episodes.jsonl").write_text(json.dumps(first | {"score": 0.7}) + "\n")
    raise_version(half_on_task_1)
    assert "not that of its last step" in truegym("replay", "run", status=1).out


def test_a_report_and_a_dataset_are_made_from_the_recorded_scores(raise_version):
    raise_version(half_on_task_1)
    truegym("report", "run")
    assert "Wrote 4 episodes" in truegym("dataset", "run", "--min-score", 1).out


def test_resuming_regrades_what_was_played_and_keeps_the_old_scores(raise_version):
    stored = "".join(f"{json.dumps(episode)}\n" for episode in episodes("run")[:2])
    Path("run/episodes.jsonl").write_text(stored)
    raise_version(half_on_task_1)
    assert "played toy version 1 (now 2)" in truegym(*EVAL).err
    assert Path("run/episodes.toy-1.jsonl").read_text() == stored
    assert [episode["score"] for episode in episodes("run")] == [1, 0.9, 1, 1]
    assert json.loads(Path("run/run.json").read_text())["env_versions"] == {"toy": "2"}
    truegym(*EVAL[:-1], "fresh")
    assert lines("run") == lines("fresh")
    assert "Confirmed 4 of 4" in truegym("replay", "run").out


def test_a_regrading_that_fails_leaves_the_run_as_it_was(raise_version):
    before = lines("run"), Path("run/run.json").read_text()
    raise_version(lambda env: float("nan") if env.state.task_id == "toy/test/normal/3" else 1)
    truegym(*EVAL, status=1)
    assert (lines("run"), Path("run/run.json").read_text()) == before
    assert not list(Path("run").glob("episodes.*.jsonl"))


def test_an_earlier_backup_is_neither_overwritten_nor_relied_on(raise_version):
    stored = Path("run/episodes.jsonl").read_text()
    Path("run/episodes.toy-1.jsonl").write_text("earlier")
    raise_version(half_on_task_1)
    assert "episodes.toy-1.2.jsonl keeps the old scores" in truegym(*EVAL).err
    assert Path("run/episodes.toy-1.jsonl").read_text() == "earlier"
    assert Path("run/episodes.toy-1.2.jsonl").read_text() == stored


def test_regrading_drops_the_steps_after_a_new_version_ends_the_episode(raise_version, monkeypatch):
    raise_version(lambda env: 1)
    monkeypatch.setattr(CountEnvironment, "judge", lambda self, world: Verdict(world.count != world.start))
    truegym(*EVAL)
    for episode in episodes("run"):
        assert (len(episode["actions"]), len(episode["messages"]), episode["ending"]) == (1, 4, "done")
        assert [step["error"] for step in episode["steps"]] == [None]
    assert "Confirmed 4 of 4" in truegym("replay", "run").out


def test_without_out_a_new_version_gets_a_new_folder(raise_version):
    truegym(*EVAL[:-2])
    raise_version(half_on_task_1)
    assert "Resuming" not in truegym(*EVAL[:-2]).err
    assert len(list(Path("runs").iterdir())) == 2

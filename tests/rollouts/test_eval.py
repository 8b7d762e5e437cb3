"""`truegym eval`, `replay` and `dataset`, as a user calls them."""

import json
import sys
from itertools import combinations
from pathlib import Path
from statistics import fmean, stdev

import pytest

from tests.rollouts.kit import HERE, episodes, lines, truegym
from tests.support import available, free_port, running_server
from truegym.envs import registry


@pytest.fixture(scope="module")
def server():
    with running_server(*registry.list_names()) as running:
        yield running


@pytest.mark.parametrize("env", registry.list_names())
def test_the_reference_scores_the_same_in_process_and_by_url_and_replays(env, server):
    spec = available(env)
    command = ["eval", env, "-n", 2, "--difficulty", "easy", "--concurrency", 1]
    shown = truegym(*command, "--out", "local")
    truegym(*command, "--out", "remote", "--url", server.url)
    assert "100%" in shown.out and "2/2" in shown.err
    assert len(episodes("local")) == 2
    for local, remote in zip(episodes("local"), episodes("remote"), strict=True):
        assert local["success"] and local["score"] >= 0.99 - spec.score_tolerance
        assert remote["score"] == pytest.approx(local["score"], abs=spec.score_tolerance)
        assert (remote["task_id"], remote["actions"]) == (local["task_id"], local["actions"])
    assert "Confirmed 2 of 2" in truegym("replay", "remote").out


def test_the_results_match_a_count_made_from_the_records():
    [row] = truegym("eval", "toy", "--agent", "random", "-n", 10, "-k", 4, "--out", "run", "--json").rows
    played = episodes("run")
    groups = [played[start : start + 4] for start in range(0, 40, 4)]
    means = [fmean(episode["score"] for episode in group) for group in groups]
    pairs = [
        any(episode["success"] for episode in pair) for group in groups for pair in combinations(group, 2)
    ]
    assert 0 < row["success"]["mean"] < 1
    assert row["success"]["mean"] == pytest.approx(fmean(episode["success"] for episode in played))
    assert row["score"]["low"] == pytest.approx(fmean(means) - 2.2622 * stdev(means) / 10**0.5, abs=1e-4)
    assert row["pass_at"]["2"]["mean"] == pytest.approx(fmean(pairs))
    assert row["steps"] == fmean(len(episode["actions"]) for episode in played)
    assert row["same_score_groups"] == fmean(len({e["score"] for e in group}) == 1 for group in groups)


def test_doing_nothing_scores_0_and_gives_groups_that_teach_nothing():
    [row] = truegym("eval", "toy", "--agent", "noop", "-n", 3, "-k", 2, "--json").rows
    assert (row["score"]["mean"], row["same_score_groups"]) == (0, 1)


@pytest.mark.parametrize("planner", ["beam", "swarm"])
def test_a_planner_plays_the_environments_that_list_their_moves(planner):
    listing = [name for name in registry.list_names() if registry.load(name).moves]
    result = truegym("eval", "--agent", planner, "-n", 2, "--difficulty", "easy", "--json")
    assert [(row["env"], row["success"]["mean"]) for row in result.rows] == [(name, 1) for name in listing]
    assert "Leaving out toy" in result.err


@pytest.mark.parametrize(
    ("agent", "ending", "steps"),
    [
        ("in_words", "done", 3),
        ("in_broken_words", "done", 3),
        ("first_sends_half_a_character", "done", 3),
        ("GivesUpAfterTwo", "agent_stopped", 2),
    ],
)
def test_a_users_callable_may_answer_in_text_keep_state_and_give_up(agent, ending, steps):
    truegym("eval", "toy", "--agent", f"{HERE}:{agent}", "-n", 3, "--out", "run")
    assert {(each["ending"], len(each["actions"])) for each in episodes("run")} == {(ending, steps)}


def test_a_users_module_is_found_in_the_working_folder(monkeypatch):
    monkeypatch.setattr("sys.path", list(sys.path))
    Path("my_agent.py").write_text("def act(observation):\n    return {'add': 1}\n")
    assert truegym("eval", "toy", "--agent", "my_agent:act", "--json").rows[0]["success"]["mean"] == 1


def test_a_fault_of_ours_is_counted_separately_and_never_scored():
    result = truegym("eval", "toy", "--agent", f"{HERE}:breaks_on_odd_tasks", "-n", 6, "--json", status=1)
    [row] = result.rows
    assert (row["episodes"], row["failed"], row["score"]["mean"]) == (3, 3, 1)
    assert "3 × the counter broke" in result.err


def test_own_tasks_that_are_wrong_or_empty_are_counted_separately_and_the_rest_replay_without_the_file():
    Path("tasks.jsonl").write_text('{"target": 5}\n{"target": 0}\n{"target": "far"}\n')
    result = truegym("eval", "toy", "--tasks", "tasks.jsonl", "--out", "run", "--json", status=1)
    [row] = result.rows
    assert (row["episodes"], row["nothing_to_do"], row["failed"], row["success"]["mean"]) == (1, 1, 1, 1)
    assert "target must be an integer" in result.err
    Path("tasks.jsonl").write_text('{"target": 6}\n{"target": 0}\n{"target": 1}\n')
    assert (
        "own_tasks_digest" in truegym("eval", "toy", "--tasks", "tasks.jsonl", "--out", "run", status=2).err
    )
    assert "Confirmed 2 of 2" in truegym("replay", "run").out


def test_wrong_own_tasks_are_the_same_failures_by_url_and_do_not_stop_the_run(server):
    tasks = [*({"target": f"far {n}"} for n in range(12)), {"target": 3}]
    Path("tasks.json").write_text(json.dumps(tasks))
    command = ["eval", "toy", "--tasks", "tasks.json", "--concurrency", 1]
    truegym(*command, "--out", "local", status=1)
    truegym(*command, "--out", "remote", "--url", server.url, status=1)
    assert Path("remote/failures.jsonl").read_text() == Path("local/failures.jsonl").read_text()
    assert lines("remote") == lines("local") != []


@pytest.mark.parametrize("command", ["report", "dataset", "replay"])
@pytest.mark.parametrize("change", [{"actions": []}, {"messages": []}])
def test_a_record_whose_parts_disagree_is_named_by_its_line(command, change):
    truegym("eval", "toy", "-n", 1, "--out", "run")
    Path("run/episodes.jsonl").write_text(json.dumps(episodes("run")[0] | change) + "\n")
    assert "line 1" in truegym(command, "run", status=2).err


def test_an_option_reaches_reset():
    truegym("eval", "toy", "-n", 1, "--option", "rubric=classic", "--max-steps", 2, "--out", "run")
    assert [step["reward"] for step in episodes("run")[0]["steps"]] == [1, 1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere"], "no environment 'nowhere'"),
        (["toy", "--agent", "clever"], "no agent 'clever'"),
        (["toy", "--agent", "absent_module:act"], "can't load"),
        (["toy", "--agent", "beam"], "moves that can be listed"),
        (["toy", "--agent", "model"], "MODEL_NAME"),
        (["toy", "--agent", "random", "--model", "m"], "go with --agent model"),
        (["toy", "--mode", "schema", "--retries", 1], "--mode, --retries can only go with --agent model"),
        (["toy", "--split", "dev"], "split"),
        (["toy", "--difficulty", "easy,brutal"], "not 'brutal'"),
        (["toy", "--difficulty", "5-7"], "the top level of toy is 6"),
        (["toy", "-n", 1001], "only 1,000 tasks"),
        (["toy", "--option", "colour=red"], "takes 'colour'"),
        (["algebra", "--option", "family=compose"], "takes 'family' as 'compose'"),
        (["skills", "--option", "family=wait"], "the family wait is hard, not normal"),
        (["toy", "--option", "rubric=kind"], "rubric"),
        (["toy", "--skills", "library.json"], "takes --skills"),
        (["--tasks", "tasks.jsonl"], "one environment"),
        (["toy", "--tasks", "absent.jsonl"], "absent.jsonl"),
    ],
)
def test_a_wrong_command_names_its_cause_and_leaves_no_folder(arguments, cause):
    assert cause in truegym("eval", *arguments, status=2).err
    assert not list(Path().iterdir())


def test_in_a_mix_a_family_goes_to_the_environment_that_has_it():
    truegym("eval", "algebra", "config", "-n", 1, "--option", "family=binomial", "--out", "run")
    played = [episode["task_id"] for episode in episodes("run")]
    assert played == ["algebra/test/normal/0/binomial", "config/test/normal/0"]


def test_a_server_that_is_not_there_is_named_without_its_token():
    output = truegym("eval", "toy", "--url", f"http://127.0.0.1:{free_port()}/t/hush", status=2).err
    assert "no truegym server answers" in output and "hush" not in output


def test_a_servers_token_is_used_and_not_recorded():
    with running_server("toy", env={"TRUEGYM_TOKEN": "hush"}) as guarded:
        truegym("eval", "toy", "-n", 2, "--url", f"{guarded.url}/t/hush/toy", "--out", "run")
    assert len(lines("run")) == 2 and "hush" not in Path("run/run.json").read_text()


@pytest.mark.parametrize(
    "change", [{"score": 0.9}, {"success": False}, {"actions": [], "steps": []}, {"number": 1}]
)
def test_replay_finds_a_record_that_was_changed(change):
    truegym("eval", "toy", "-n", 2, "--out", "run")
    first, second = episodes("run")
    Path("run/episodes.jsonl").write_text(f"{json.dumps(first | change)}\n{json.dumps(second)}\n")
    output = truegym("replay", "run", status=1).out
    assert "toy/test/normal/0, rollout 0" in output and "Confirmed 1 of 2" in output

"""`--agent model`, against a scripted endpoint."""

import json
from pathlib import Path

import pytest

from tests.rollouts.kit import best_action, episodes, eval_model, lines, solves, truegym
from tests.scripted_endpoint import DROPS, HANGS, calls, fails, says, scripted_endpoint
from tests.toy_env import CountObservation

KEY = "sk-test-0123456789"
CUT_OFF = says('{"add": -3} or rather', finish_reason="length")
FAULTS = {
    "429": fails(429),
    "500": fails(500),
    "503": fails(503),
    "hang": HANGS,
    "drop": DROPS,
    "null content": says(None),
    "cut off": CUT_OFF,
    "cut off while thinking": says(None, finish_reason="length"),
}


def calls_the_tool(request):
    return calls("count", best_action(request))


@pytest.mark.parametrize("fault", FAULTS)
def test_a_temporary_fault_costs_no_score_and_no_step(fault):
    with scripted_endpoint(solves, FAULTS[fault], solves) as endpoint:
        [row] = eval_model(endpoint, "--timeout", 2).rows
    assert (row["score"]["mean"], row["steps"], row["failed"]) == (1, 3, 0)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_persistent_fault_gets_no_score_and_is_played_when_the_endpoint_is_back(fault):
    healthy = []
    with scripted_endpoint(lambda request: solves(request) if healthy else FAULTS[fault]) as endpoint:
        [row] = eval_model(
            endpoint, "--timeout", 0.2 if fault == "hang" else 9, "--retries", 0, status=1
        ).rows
        assert (row["score"], row["episodes"], row["failed"], lines("run")) == (None, 0, 1, [])
        healthy.append(True)
        [row] = eval_model(endpoint).rows
    assert (row["score"]["mean"], row["failed"]) == (1, 0)


def test_a_wrong_key_stops_the_run_at_once_and_is_written_nowhere(monkeypatch):
    monkeypatch.setenv("API_KEY", KEY)
    with scripted_endpoint(fails(401, f"Incorrect API key: {KEY}")) as endpoint:
        result = eval_model(endpoint, "-n", 500, "--concurrency", 4, status=2)
    assert len(endpoint.requests) <= 4 and lines("run") == []
    assert "401" in result.err and "Check the key" in result.err
    assert KEY not in result.err + "".join(path.read_text() for path in Path("run").iterdir())


def test_retry_after_holds_between_tries_of_an_episode_too():
    with scripted_endpoint(fails(429, retry_after=1), solves) as endpoint:
        eval_model(endpoint, "--retries", 0)
    assert endpoint.requests[1].arrived - endpoint.requests[0].arrived >= 0.95


def test_a_spent_quota_stops_the_run_and_says_how_long_to_wait():
    with scripted_endpoint(fails(429, "daily limit", retry_after=601)) as endpoint:
        output = eval_model(endpoint, "-n", 50, "--concurrency", 1, "--retries", 0, status=1).err
    assert "daily limit" in output and "601 s" in output and len(endpoint.requests) == 1


def test_an_endpoint_that_is_down_ends_the_run_early():
    with scripted_endpoint(fails(503)) as endpoint:
        result = eval_model(endpoint, "-n", 500, "--retries", 0, "--concurrency", 1, status=1)
    assert "10 failures in a row" in result.err and len(endpoint.requests) == 30


def test_cut_off_replies_count_against_the_model_only_when_asked():
    with scripted_endpoint(solves, CUT_OFF) as endpoint:
        [row] = eval_model(endpoint, "--score-cut-off").rows
    assert 0 < row["score"]["mean"] < 0.5 and row["unparsed"] == 0.75


def test_a_tool_call_is_answered_by_a_tool_message():
    with scripted_endpoint(calls_the_tool) as endpoint:
        [row] = eval_model(endpoint).rows
    last = endpoint.requests[-1]
    assert last.body["tools"][0]["function"]["name"] == "count"
    assert [message["role"] for message in last.messages] == ["system", "user", *["assistant", "tool"] * 2]
    assert last.messages[3]["tool_call_id"] == last.messages[2]["tool_calls"][0]["id"]
    assert (row["prompt_tokens"], row["completion_tokens"]) == (33, 9)


@pytest.mark.parametrize(("mode", "fields"), [("schema", {"response_format"}), ("text", set())])
def test_the_mode_and_the_sampling_options_shape_the_request(mode, fields):
    with scripted_endpoint(solves) as endpoint:
        eval_model(endpoint, "--mode", mode, "--temperature", 0, "--seed", 1, "--extra-body", '{"top_k": 5}')
    common = {"model", "messages", "max_tokens", "temperature", "seed", "top_k"}
    assert set(endpoint.requests[0].body) == common | fields


@pytest.mark.parametrize(
    "unparsed",
    [
        says("Let me think."),
        says(""),
        calls("count", {"add": 1}, {"add": 2}),
        says('{"add": 1, "note": "\\ud83d"}'),
    ],
    ids=["prose", "empty", "two calls", "half a character"],
)
def test_a_reply_without_one_action_is_corrected_and_counted(unparsed):
    with scripted_endpoint(unparsed, solves) as endpoint:
        [row] = eval_model(endpoint).rows
    *_, reply, correction = endpoint.requests[1].messages
    assert set(reply) == {"role", "content"} and "Not a valid action" in correction["content"]
    assert (row["score"]["mean"], row["unparsed"]) == (1, 0.25)


def test_a_model_that_never_gives_an_action_scores_0():
    with scripted_endpoint(says("I would rather not.")) as endpoint:
        [row] = eval_model(endpoint).rows
    assert (row["score"]["mean"], row["unparsed"], row["failed"], len(endpoint.requests)) == (0, 1, 0, 3)


def test_trimming_keeps_the_task_and_the_latest_state_and_the_record_keeps_all():
    with scripted_endpoint(solves, solves, says("hm"), solves) as endpoint:
        eval_model(endpoint, "--history-tokens", 1)
    [episode] = episodes("run")
    sent = [message["content"] for message in endpoint.requests[-1].messages]
    assert sent == [episode["messages"][place]["content"] for place in (0, 1, 4, 5, 6, 7)]


def test_history_shrinks_when_the_endpoint_says_that_it_is_too_long():
    def with_a_small_context(request):
        return fails(400, "exceeds the context size") if len(request.messages) > 4 else solves(request)

    with scripted_endpoint(with_a_small_context) as endpoint:
        assert eval_model(endpoint, "--difficulty", "expert").rows[0]["score"]["mean"] == 1
    with scripted_endpoint(fails(400, "exceeds the context size")) as endpoint:
        assert "don't fit the model's context" in eval_model(endpoint, out="other", status=1).err


def test_the_latest_screenshots_are_sent_as_images_and_all_are_stored(monkeypatch):
    monkeypatch.setattr(CountObservation, "images", lambda self: [f"AAA{self.step_count}"])
    with scripted_endpoint(calls("count", {"add": 1})) as endpoint:
        eval_model(endpoint)
    [episode] = episodes("run")
    steps = len(episode["actions"])
    parts = [
        part
        for m in endpoint.requests[-1].messages
        if isinstance(m["content"], list)
        for part in m["content"]
    ]
    assert [part["image_url"]["url"] for part in parts] == [
        f"data:image/png;base64,AAA{step}" for step in range(steps - 3, steps)
    ]
    assert len(list(Path("run/pictures").iterdir())) == steps + 1 and "AAA" not in json.dumps(episode)


def test_a_dataset_leaves_out_unparsed_replies_failures_repeats_and_the_last_observation():
    with scripted_endpoint(says("hm"), *[calls_the_tool] * 6, says("no")) as endpoint:
        eval_model(endpoint, "-k", 3, "--concurrency", 1)
    assert "spoils" in truegym("dataset", "run").err
    [row] = map(json.loads, Path("run/dataset.jsonl").read_text().splitlines())
    assert [message["role"] for message in row["messages"]] == ["system", *["user", "assistant"] * 3]
    assert [json.loads(message["content"]) for message in row["messages"][2::2]] == episodes("run")[0][
        "actions"
    ]


def test_a_dataset_is_not_written_empty_or_over_the_run():
    truegym("eval", "toy", "--agent", "noop", "-n", 1, "--out", "idle")
    truegym("eval", "toy", "-n", 1, "--out", "run")
    assert "no successful episode" in truegym("dataset", "idle", status=2).err
    assert "the run's own files" in truegym("dataset", "run", "--out", "run/episodes.jsonl", status=2).err

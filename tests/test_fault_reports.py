"""The server and `truegym eval` report a fault of the machine as an error, and carry on after it."""

import json
import signal

import httpx
import pytest

from tests.machine_faults import signalling
from tests.rollouts.kit import truegym
from tests.server.wire import open_socket, send_request
from tests.support import available, running_server

pytestmark = pytest.mark.compiler

TASK = {
    "description": "Double a number.",
    "header_section": "fn double(n: u8) -> u8 {",
    "tests": [{"test_assertion": f"assert_eq!(double({n}), {2 * n})"} for n in (2, 5)],
}
NAP = "std::thread::sleep(std::time::Duration::from_millis(150));"


def answer_slowly(observation):
    return {"code": f"{NAP} n * 2"}


def killing_every_runner():
    return signalling("runner", signal.SIGKILL, times=99)


@pytest.fixture(scope="module")
def url():
    available("rust")
    with running_server("rust") as server:
        yield f"{server.url}/rust"


def test_a_websocket_gets_an_error_and_keeps_its_episode(url):
    action = {"code": f"{NAP} n + n"}
    with open_socket(url) as socket:
        send_request(socket, "reset", {"task": TASK})
        with killing_every_runner():
            error = send_request(socket, "step", action)
        assert error["code"] == "EXECUTION_ERROR" and "killed from outside" in error["message"]
        seen = send_request(socket, "step", action)["observation"]
    assert (seen["success"], seen["step_count"]) == (True, 1)


def test_a_lease_gets_an_error_that_is_not_kept_for_the_request_id(url):
    def post(route, **body):
        return httpx.post(f"{url}/pool/{route}", json=body, timeout=120).json()

    lease = post("allocate")["lease_id"]
    assert post("reset", lease_id=lease, task_config=TASK)["ok"]
    request = {"lease_id": lease, "request_id": 1, "action": {"code": f"{NAP} 2 * n"}}
    with killing_every_runner():
        reply = post("step", **request)
    assert reply.keys() == {"ok", "error"} and "killed from outside" in reply["error"]
    seen = post("step", **request)["observation"]
    assert (seen["success"], seen["step_count"]) == (True, 1)


def test_eval_records_a_failure_without_a_score_and_a_resumed_run_scores_it(tmp_path, monkeypatch):
    available("rust")
    monkeypatch.setattr("truegym.rollouts.runners.episode_runner._RETRY_DELAYS_S", ())
    (tasks := tmp_path / "tasks.json").write_text(json.dumps([TASK]))
    agent = f"{__name__}:answer_slowly"
    command = ["eval", "rust", "--tasks", tasks, "--agent", agent, "--out", tmp_path / "run", "--json"]
    with killing_every_runner():
        [row] = truegym(*command, status=1).rows
    assert (row["episodes"], row["failed"]) == (0, 1)
    assert "killed from outside" in (tmp_path / "run" / "failures.jsonl").read_text()
    [row] = truegym(*command).rows
    assert (row["failed"], row["success"]["mean"]) == (0, 1)

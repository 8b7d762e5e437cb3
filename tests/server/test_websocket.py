import json

import httpx
import pytest
from openenv.core.generic_client import GenericEnvClient

from tests.server.wire import open_socket, send_request
from tests.support import eventually, running_server
from tests.toy_env import BREAKS_THE_RULES


def step(**data):
    return json.dumps({"type": "step", "data": data})


BAD_FRAMES = {
    "not JSON": ("{", "Invalid JSON"),
    "empty": ("", "Invalid JSON"),
    "binary": (b"\xff\x00", "Invalid JSON"),
    "not an object": ("[1]", "a message is an object"),
    "data not an object": ('{"type": "step", "data": 3}', "a message is an object"),
    "nested": ("[" * 100_000, "Invalid JSON"),
    "lone surrogate": (step(add=1, note="\ud800"), "Invalid JSON"),
    "unknown type": ('{"type": ["x"]}', "Unknown message type"),
    "wrong field": (step(add="x"), "add: Input should be a valid integer"),
    "unknown field": (step(add=1, sub=2), "sub: unknown name"),
    "not a number": (step(add=float("nan")), "add: Input should be a finite number"),
    "unknown argument": ('{"type": "reset", "data": {"sed": 1}}', "sed: unknown name"),
    "argument named self": ('{"type": "reset", "data": {"self": 1}}', "self: unknown name"),
    "fault": (step(add=BREAKS_THE_RULES), "the counter broke"),
    "over 16 MB": (step(add=1, note="x" * 17 * 2**20), "larger than the limit"),
}


@pytest.mark.parametrize("name", BAD_FRAMES)
def test_a_bad_frame_names_its_cause_and_the_episode_goes_on(toy_server, name):
    frame, cause = BAD_FRAMES[name]
    with open_socket(toy_server.url) as socket:
        send_request(socket, "reset", {"task": {"target": 3}})
        socket.send(frame)
        reply = json.loads(socket.recv(60))
        assert reply["type"] == "error"
        assert cause in reply["data"]["message"]
        assert send_request(socket, "step", {"add": 3})["reward"] == 1


def test_a_ten_megabyte_action_costs_a_step(toy_server):
    with open_socket(toy_server.url) as socket:
        send_request(socket, "reset", {})
        observation = send_request(socket, "step", {"add": 1, "note": "x" * 10**7})["observation"]
        assert "limit is 256 KB" in observation["error"]
        assert observation["step_count"] == 1


def test_the_stock_client_sees_which_field_was_wrong(toy_server):
    with GenericEnvClient(f"{toy_server.url}/toy").sync() as client:
        client.reset(seed=1)
        with pytest.raises(RuntimeError, match="add: Field required"):
            client.step({})
        assert client.step({"add": 1}).reward > 0
        assert client.state()["observation"]["step_count"] == 1


def test_a_silent_reconnection_shows_as_an_error(toy_server):
    with GenericEnvClient(toy_server.url).sync() as client:
        client.reset(seed=1)
        client.disconnect()
        with pytest.raises(RuntimeError, match="call reset first"):
            client.step({"add": 1})


def test_sessions_dont_see_each_other(toy_server):
    with open_socket(toy_server.url) as first, open_socket(toy_server.url) as second:
        send_request(first, "reset", {"task": {"target": 5}})
        send_request(second, "reset", {"task": {"target": 5}})
        send_request(first, "step", {"add": 2})
        assert send_request(second, "step", {"add": 1})["observation"]["count"] == 1


def test_frames_are_not_compressed(toy_server):
    with open_socket(toy_server.url) as socket:
        assert "Sec-WebSocket-Extensions" not in socket.response.headers


@pytest.mark.parametrize(
    ("setting", "cause"), [("MAX_SESSIONS", "all 1 sessions"), ("SESSIONS_PER_ADDRESS", "one address")]
)
def test_a_full_server_says_so_until_a_session_ends(setting, cause):
    with running_server("toy", env={f"TRUEGYM_{setting}": "1"}) as server:
        with open_socket(server.url) as holder:
            send_request(holder, "reset", {})
            with pytest.raises(RuntimeError, match=f"{cause}.*CAPACITY_REACHED"):
                with GenericEnvClient(server.url).sync() as client:
                    client.reset()
            assert httpx.post(f"{server.url}/reset", json={}).status_code == 503
        eventually(lambda: httpx.post(f"{server.url}/reset", json={}).status_code == 200)


def test_an_idle_session_is_closed_with_its_socket():
    with (
        running_server("toy", env={"TRUEGYM_IDLE_TIMEOUT": "0.3"}) as server,
        open_socket(server.url) as socket,
    ):
        assert "idle for 0.3 s" in json.loads(socket.recv(30))["data"]["message"]
        eventually(lambda: httpx.get(f"{server.url}/pool/status").json()["pool"]["busy_envs"] == 0)

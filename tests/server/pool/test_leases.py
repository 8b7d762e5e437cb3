import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest

from tests.server.wire import open_socket, send_request
from tests.support import eventually, running_server
from tests.toy_env import BREAKS_THE_RULES
from truegym.core.messages import GymObservation
from truegym.envs import registry
from truegym.envs.spec import play
from truegym.server.pool.recording import MAX_FRAMES, Recording


def post(server, route, **body):
    response = httpx.post(f"{server.url}/toy/pool/{route}", json=body, timeout=60)
    assert response.status_code == 200
    return response.json()


def get_status(server):
    return httpx.get(f"{server.url}/toy/pool/status").json()["pool"]


def start_lease(server, target=9):
    lease = post(server, "allocate", episode_id="one")["lease_id"]
    assert post(server, "reset", lease_id=lease, task_config={"target": target})["ok"]
    return lease


def test_a_lease_holds_an_episode_and_its_transcript(toy_server):
    lease = start_lease(toy_server, target=4)
    for route in ("start_recording", "start_recording", "heartbeat"):
        assert post(toy_server, route, lease_id=lease) == {"ok": True}
    replies = [post(toy_server, "step", lease_id=lease, action={"add": add}) for add in (3, 1)]
    assert [(reply["reward"], reply["done"]) for reply in replies] == [(0.375, False), (0.625, True)]
    assert post(toy_server, "get_obs", lease_id=lease)["observation"]["count"] == 4
    assert [post(toy_server, "evaluate", lease_id=lease)["score"] for _ in range(2)] == [1, 1]
    saved = post(toy_server, "end_recording", lease_id=lease, out_path="run/1.mp4")
    assert post(toy_server, "end_recording", lease_id=lease, out_path="run/1.mp4") == saved
    lines = [json.loads(line) for line in httpx.get(saved["url"]).text.splitlines()]
    assert [line["action"] for line in lines] == [None, {"add": 3}, {"add": 1}]
    assert [post(toy_server, "close", lease_id=lease) for _ in range(2)] == [{"ok": True}] * 2
    assert "is closed" in post(toy_server, "get_obs", lease_id=lease)["error"]


@pytest.mark.parametrize(
    ("config", "task_id"),
    [(None, "toy/train/normal/"), ({"seed": 3}, "toy/train/normal/3"), ({"target": 1}, "toy/own/")],
)
def test_task_config_is_null_or_arguments_or_a_task(toy_server, config, task_id):
    reply = post(toy_server, "reset", lease_id=start_lease(toy_server), task_config=config)
    assert reply["observation"]["task_id"].startswith(task_id)


@pytest.mark.parametrize(
    ("route", "body", "cause"),
    [
        ("step", {"lease_id": "guess", "action": {}}, "is unknown"),
        ("step", {"lease_id": "0123456789abcdef-guess", "action": {}}, "is unknown"),
        ("step", {}, "action: Field required"),
        ("step", {"action": {"add": "x"}}, "add: Input should be"),
        ("step", {"action": {"add": BREAKS_THE_RULES}}, "the counter broke"),
        ("reset", {"task_config": {"target": "x"}}, "target must be an integer"),
        ("reset", {"task_config": {"seed": 1, "dificulty": "easy"}}, "dificulty: unknown name"),
    ],
)
def test_a_permanent_error_is_status_200_and_the_lease_lives(toy_server, route, body, cause):
    lease = start_lease(toy_server)
    reply = post(toy_server, route, **{"lease_id": lease, **body})
    assert not reply["ok"]
    assert cause in reply["error"]
    assert post(toy_server, "step", lease_id=lease, action={"add": 1})["observation"]["count"] == 1


def test_a_repeated_request_runs_once(toy_server):
    body = {"lease_id": start_lease(toy_server), "action": {"add": 1}, "request_id": "first"}
    with ThreadPoolExecutor(4) as threads:
        replies = list(threads.map(lambda _: post(toy_server, "step", **body), range(4)))
    assert [reply["observation"]["count"] for reply in replies] == [1] * 4
    post(toy_server, "reset", lease_id=body["lease_id"], task_config={"target": 9})
    assert post(toy_server, "step", **{**body, "action": {"add": 2}})["observation"]["count"] == 2


def test_a_trainers_client_plays_config_too(tmp_path):
    with (
        running_server("config", "--recordings", tmp_path) as server,
        httpx.Client(base_url=f"{server.url}/config/pool") as http,
    ):

        def call(route, **body):
            reply = http.post(route, json=body, timeout=120).raise_for_status().json()
            assert reply["ok"], reply
            return reply

        lease = {"lease_id": call("allocate", episode_id="one")["lease_id"]}
        task_id = call("reset", **lease, task_config=None)["observation"]["task_id"]
        call("start_recording", **lease)
        config = registry.load("config")
        with config.make() as env:
            env.reset(task_id=task_id)
            solution = play(env, config.reference)
        for action, seen in solution:
            call("heartbeat", **lease)
            reply = call("step", **lease, action=action.model_dump(), sleep_after_execution=0)
            assert (reply["reward"], reply["done"]) == (seen.reward, seen.done)
            assert call("get_obs", **lease)["observation"] == reply["observation"]
        assert call("evaluate", **lease)["score"] >= 0.99
        saved = call("end_recording", **lease, out_path="/trainer/recording.mp4")
        assert len(httpx.get(saved["url"]).text.splitlines()) == len(solution) + 1
        call("close", **lease)


def test_a_recording_keeps_its_first_steps_and_says_so(tmp_path):
    recording = Recording(tmp_path)
    for _ in range(MAX_FRAMES + 1):
        recording.add(GymObservation(), None)
    saved = recording.save(None)
    recording.close()
    assert len(Path(saved.path).read_text().splitlines()) == MAX_FRAMES
    assert f"only the first {MAX_FRAMES}" in saved.note


def test_a_path_that_points_elsewhere_is_mapped_into_the_folder(tmp_path):
    folder, elsewhere = tmp_path / "recordings", tmp_path / "elsewhere"
    folder.mkdir()
    elsewhere.mkdir()
    (folder / "link").symlink_to(elsewhere)
    (tmp_path / "secret.jsonl").write_text("secret")
    outside = [
        f"{elsewhere}/a.mp4",
        "../elsewhere/a.mp4",
        "link/a.mp4",
        "/",
        "a\0b",
        "x" * 999,
        r"C:\runs\a.mp4",
    ]
    with running_server("toy", "--recordings", folder) as server:
        lease, paths = start_lease(server), []
        for asked in [f"{folder}/deep/a.jsonl", *outside]:
            post(server, "start_recording", lease_id=lease)
            paths.append(Path(post(server, "end_recording", lease_id=lease, out_path=asked)["path"]))
        assert httpx.get(f"{server.url}/pool/recordings/..%2Fsecret.jsonl").status_code == 404
    assert paths[0] == folder / "deep" / "a.jsonl"
    assert sorted(paths) == sorted(path for path in folder.rglob("*") if path.is_file())
    assert not list(elsewhere.iterdir())


def test_a_recording_that_cant_be_saved_fails_no_rollout(tmp_path):
    (tmp_path / "file").touch()
    with running_server("toy", "--recordings", tmp_path / "file" / "folder") as server:
        lease = start_lease(server)
        assert post(server, "start_recording", lease_id=lease)["ok"]
        assert post(server, "step", lease_id=lease, action={"add": 1})["ok"]
        saved = post(server, "end_recording", lease_id=lease)
    assert (saved["ok"], saved["path"]) == (True, None)
    assert "Not a directory" in saved["note"]


@pytest.mark.slow
def test_a_lease_whose_client_vanished_expires_and_frees_its_slot():
    with running_server("toy", "--lease-ttl", 2, "--max-sessions", 1) as server:
        abandoned = start_lease(server)
        queued = post(server, "allocate")
        assert (queued["ok"], queued["reused"]) == (True, False)
        assert "expired" in post(server, "heartbeat", lease_id=abandoned)["error"]
        eventually(lambda: get_status(server)["total_envs"] == 0)


def test_sockets_and_leases_share_one_capacity():
    with running_server("toy", "--max-sessions", 1, env={"TRUEGYM_QUEUE_TIMEOUT": "0.2"}) as server:
        with open_socket(server.url) as socket:
            send_request(socket, "reset", {})
            full = httpx.post(f"{server.url}/pool/allocate", json={})
            assert (full.status_code, full.headers["Retry-After"], full.json()["ok"]) == (503, "1", False)
        eventually(lambda: get_status(server)["busy_envs"] == 0)
        start_lease(server)
        with open_socket(server.url) as socket:
            assert json.loads(socket.recv(30))["data"]["code"] == "CAPACITY_REACHED"


def test_a_warm_environment_is_reused_without_its_last_episode():
    with running_server("toy", "--min-envs", 1) as server:
        eventually(lambda: get_status(server)["total_envs"] == 1)
        post(server, "close", lease_id=start_lease(server))
        lease = post(server, "allocate")
        assert lease["reused"]
        assert "call reset first" in post(server, "evaluate", lease_id=lease["lease_id"])["error"]
        counts = {
            "total_envs": 1,
            "busy_envs": 1,
            "idle_envs": 0,
            "leases": 1,
            "max_envs": 256,
            "min_envs": 1,
        }
        assert get_status(server) == counts


def test_with_two_workers_a_lease_still_reaches_its_own_environment():
    with running_server("toy", "--workers", 2) as server:
        by_worker = {}

        def both_workers_hold_one():
            lease = start_lease(server)
            if by_worker.setdefault(lease.split("-")[0], lease) != lease:
                post(server, "close", lease_id=lease)
            return len(by_worker) == 2

        eventually(both_workers_hold_one, 120)
        # One connection stays with one worker, so one of the leases is always the other's.
        with httpx.Client(base_url=f"{server.url}/pool") as http:
            for lease in by_worker.values():
                replies = [
                    http.post("/step", json={"lease_id": lease, "action": {"add": 2}}) for _ in range(2)
                ]
                assert [reply.json()["observation"]["count"] for reply in replies] == [2, 4]

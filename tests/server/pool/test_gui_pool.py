"""The pool as a GUI trainer uses it, on a real browser, and what is left when things die."""

import asyncio
import base64
import contextlib
import io
import json
import subprocess
from concurrent.futures import ThreadPoolExecutor, wait

import httpx
import psutil
import pytest
from PIL import Image, ImageChops

from tests.server.wire import open_socket, send_request
from tests.support import eventually, need_program, running_server
from truegym.client import PoolClient
from truegym.envs import registry
from truegym.envs.spec import play
from truegym.server.pool.recording import Recording

pytestmark = [pytest.mark.browser, pytest.mark.usefixtures("need_gui")]

GUI = registry.load("gui")
TASK = {"seed": 0, "difficulty": "easy"}


def post(server, route, **body):
    return httpx.post(f"{server.url}/gui/pool/{route}", json=body, timeout=120).raise_for_status().json()


def start_recorded_lease(server):
    lease = post(server, "allocate", episode_id="one")["lease_id"]
    assert post(server, "reset", lease_id=lease, task_config=None)["observation"]["instruction"]
    assert post(server, "start_recording", lease_id=lease)["ok"]
    return lease


def list_descendants(server):
    return psutil.Process(server.process.pid).children(recursive=True)


def freeze_browsers(server):
    """Suspend the browsers so that a step hangs. A sleep in the page wouldn't, since its time is virtual."""
    browsers = [
        each for each in list_descendants(server) if "--remote-debugging-pipe" in " ".join(each.cmdline())
    ]
    assert browsers
    for browser in browsers:
        browser.suspend()
    return browsers


def wait_until_gone(processes):
    def is_gone(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return eventually(lambda: all(map(is_gone, processes)))


@pytest.fixture(scope="module")
def solution():
    with GUI.make() as env:
        return env.reset(**TASK), play(env, GUI.reference)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running_server("gui", "--recordings", tmp_path_factory.mktemp("recordings")) as server:
        yield server


def test_a_trainers_rollout_scores_and_leaves_a_playable_video(server, solution):
    ffprobe, lease = need_program("ffprobe"), post(server, "allocate", episode_id="one")["lease_id"]
    post(server, "reset", lease_id=lease, task_config=TASK)
    post(server, "start_recording", lease_id=lease)
    for action, _ in solution[1]:
        assert post(server, "heartbeat", lease_id=lease)["ok"]
        assert post(server, "get_obs", lease_id=lease)["observation"]["screenshot_b64"]
        reply = post(server, "step", lease_id=lease, action=action.command, sleep_after_execution=0)
    assert (reply["done"], reply["info"]["done"]) == (True, True)
    assert post(server, "evaluate", lease_id=lease)["score"] == 1
    saved = post(server, "end_recording", lease_id=lease, out_path="/trainer/results/recording.mp4")
    assert post(server, "close", lease_id=lease)["ok"]
    probe = [ffprobe, "-v", "error", "-count_frames", "-show_streams", "-of", "json", saved["path"]]
    (stream,) = json.loads(subprocess.check_output(probe))["streams"]
    assert (stream["codec_name"], stream["width"]) == ("h264", 1920)
    assert int(stream["nb_read_frames"]) == len(solution[1]) + 1
    assert httpx.get(saved["url"]).headers["content-type"] == "video/mp4"


def test_our_client_gets_bytes_and_reports_a_failure(server):
    async def rollout():
        async with PoolClient(f"{server.url}/gui/pool") as pool:
            lease = (await pool.allocate("two"))["lease_id"]
            assert (await pool.reset(lease))["screenshot"].startswith(b"\x89PNG")
            assert "os" in (await pool.step(lease, "import os; os.system('id')"))[3]["error"]
            _, reward, done, info = await pool.step(lease, "FAIL")
            assert (reward, done, info["fail"], await pool.evaluate(lease)) == (0, True, True, 0)
            await pool.close(lease)

    asyncio.run(rollout())


def test_without_ffmpeg_the_recording_is_an_animation_with_the_pointer(solution, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    recording = Recording(tmp_path)
    for pointer in (None, [400, 400]):
        recording.add(solution[0].model_copy(update={"metadata": {"pointer": pointer}}), None)
    saved = recording.save("a.mp4")
    recording.close()
    assert "ffmpeg is not installed" in saved.note
    with Image.open(saved.path) as animation:
        plain = animation.convert("L")
        animation.seek(1)
        changed = ImageChops.difference(plain, animation.convert("L")).point(lambda level: 255 * (level > 60))
    assert changed.getbbox()[:2] == pytest.approx((200, 200), abs=6)
    assert Image.open(io.BytesIO(base64.b64decode(solution[0].screenshot_b64))).width == 2 * plain.width


def test_a_browser_killed_in_mid_step_is_an_error_and_the_next_reset_works(server):
    lease = start_recorded_lease(server)
    browsers = freeze_browsers(server)
    with ThreadPoolExecutor(1) as thread:
        stepping = thread.submit(post, server, "step", lease_id=lease, action="pyautogui.click(5, 5)")
        assert not wait([stepping], timeout=1).done
        for browser in browsers:
            with contextlib.suppress(psutil.NoSuchProcess):
                browser.kill()
        assert "browser" in stepping.result()["error"]
    assert not post(server, "evaluate", lease_id=lease)["ok"]
    assert post(server, "reset", lease_id=lease, task_config=None)["ok"]
    assert post(server, "close", lease_id=lease)["ok"]


def test_an_expired_lease_leaves_no_process_and_no_file(tmp_path):
    with running_server(
        "gui", "--lease-ttl", 3, "--recordings", tmp_path, env={"TMPDIR": str(tmp_path)}
    ) as server:
        start_recorded_lease(server)
        assert list_descendants(server)
        eventually(lambda: not list_descendants(server) and not list(tmp_path.iterdir()))


def test_a_killed_server_leaves_no_process_and_no_file_even_of_a_frozen_browser(tmp_path):
    with running_server("gui", "--recordings", tmp_path, env={"TMPDIR": str(tmp_path)}) as server:
        start_recorded_lease(server)
        children = list_descendants(server)
        freeze_browsers(server)
        assert list(tmp_path.iterdir())
        server.process.kill()
        assert wait_until_gone(children)
        eventually(lambda: not list(tmp_path.iterdir()))


def test_sigterm_lets_a_running_step_answer_and_leaves_no_child():
    with running_server("gui", "skills") as server, open_socket(server.url) as socket:
        with open_socket(f"{server.url}/skills") as other:
            send_request(other, "reset", {"seed": 0, "difficulty": "easy"})
            send_request(other, "step", {"action_type": "raw_code", "content": "1"})
        send_request(socket, "reset", TASK)
        children = list_descendants(server)
        browsers = freeze_browsers(server)
        socket.send(json.dumps({"type": "step", "data": {"command": "WAIT"}}))
        socket.ping().wait(30)
        server.process.terminate()
        with pytest.raises(TimeoutError):
            socket.recv(1)
        for browser in browsers:
            browser.resume()
        assert json.loads(socket.recv(60))["data"]["observation"]["step_count"] == 1
        server.process.wait(60)
        assert wait_until_gone(children)

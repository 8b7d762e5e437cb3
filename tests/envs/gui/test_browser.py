"""Faults of the browser and of the server, and what a page can reach."""

import contextlib
import functools
import http.server
import json
import os
import select
import shutil
import socket
import threading
import time
from pathlib import Path

import psutil
import pytest

from tests.envs.gui.gui_support import (  # noqa: F401
    PAGES,
    SMALL,
    browser_environment,
    do,
    rule,
    send,
    task_on,
)
from tests.machine_faults import no_descriptors
from tests.support import eventually
from truegym import BadInput
from truegym.core.errors import Fault
from truegym.envs.gui.environment import GuiEnvironment
from truegym.envs.gui.spec import SPEC
from truegym.envs.gui.tasks.builtin.gestures import Click

FORM = {"task": task_on("form.html"), "screen": SMALL}
NEXT_IS_OPEN = rule(
    "check_include_exclude", {"type": "element_text", "selector": "#fetched"}, include=["html"]
)


def list_process_tree(pid):
    root = psutil.Process(pid)
    return [root, *root.children(recursive=True)]


def list_running(processes):
    def is_running(process):
        with contextlib.suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    return [process for process in processes if is_running(process)]


def kill(processes):
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()


@pytest.mark.parametrize("victim", ["browser", "page"])
def test_a_kill_in_mid_step_is_a_fault_and_the_next_reset_recovers(env, victim):
    env.reset(**FORM)
    processes = list_process_tree(env.screen.browser.pid)
    home = Path(processes[0].environ()["HOME"])
    pages = [
        process for process in list_running(processes) if "--type=renderer" in " ".join(process.cmdline())
    ]
    threading.Timer(0.5, kill, [processes if victim == "browser" else pages]).start()
    with pytest.raises(Fault, match="crashed or was killed; reset"):
        do(env, Click("#hang"))
    with pytest.raises(Fault, match="reset to get a new one"):
        send(env, "WAIT")
    eventually(lambda: not list_running(processes) and not home.exists())
    assert env.reset(**FORM).screenshot_b64


@pytest.mark.parametrize("task", [FORM, {"seed": 0, "screen": SMALL}], ids=["own", "built-in"])
def test_a_browser_that_died_between_episodes_is_replaced_quietly(env, task):
    first = env.reset(**task)
    kill(list_process_tree(env.screen.browser.pid))
    assert env.reset(**task).screenshot_b64 == first.screenshot_b64


def test_a_browser_that_died_while_its_session_had_no_user_is_replaced_quietly(env):
    env.reset(**FORM)
    env.forget()
    kill(list_process_tree(env.screen.browser.pid))
    assert env.reset(**FORM).screenshot_b64


@pytest.mark.parametrize("victim", ["", "--type=renderer"], ids=["browser", "page"])
def test_a_kill_after_the_work_is_done_is_a_fault_and_no_score(env, victim):
    env.reset(task=task_on("form.html", NEXT_IS_OPEN), screen=SMALL)
    do(env, Click("#next"))
    assert env.evaluate() == 1
    processes = list_running(list_process_tree(env.screen.browser.pid))
    victims = [process for process in processes if victim in " ".join(process.cmdline())]
    kill(victims)
    eventually(lambda: not list_running(victims))
    for judge in (lambda: send(env, "DONE"), env.evaluate):
        with pytest.raises(Fault):
            judge()


def test_a_page_that_the_machine_cannot_read_is_a_fault(env, monkeypatch, tmp_path):
    folder = shutil.copytree(PAGES, tmp_path / "pages")
    monkeypatch.setenv("TRUEGYM_GUI_SITES", str(folder))
    env.reset(**FORM)
    with pytest.raises(Fault, match=r"next\.html could not be read"), no_descriptors():
        do(env, Click("#next"))
    env.reset(**FORM)
    shutil.rmtree(folder)
    with pytest.raises(Fault, match="pages is gone"):
        do(env, Click("#next"))


def test_a_hung_page_is_a_fault_and_is_ended(env):
    env.reset(**FORM)
    processes = list_process_tree(env.screen.browser.pid)
    env.screen.browser.devtools.timeout_s = 1
    with pytest.raises(Fault, match="did not answer within 1 s"):
        do(env, Click("#hang"))
    eventually(lambda: not list_running(processes))


def test_a_missing_or_broken_browser_is_named(monkeypatch, tmp_path):
    program = tmp_path / "chromium"
    monkeypatch.setenv("TRUEGYM_CHROMIUM", str(program))
    with pytest.raises(BadInput, match=r"TRUEGYM_CHROMIUM is .* not a program"):
        SPEC.make()
    program.write_text("#!/bin/sh\necho libnss3.so is missing >&2\n")
    program.chmod(0o755)
    with pytest.raises(Fault, match=r"did not start: libnss3\.so is missing"):
        GuiEnvironment().reset()


class Pages(http.server.SimpleHTTPRequestHandler):
    def do_GET(self):
        if not self.path.startswith("/redirect?"):
            return super().do_GET()
        self.send_response(302)
        self.send_header("Location", self.path.partition("?")[2])
        return self.end_headers()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server():
    with http.server.ThreadingHTTPServer(
        ("127.0.0.1", 0), functools.partial(Pages, directory=PAGES)
    ) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def origin(env, server, monkeypatch):
    address = f"http://127.0.0.1:{server.server_port}"
    monkeypatch.setenv("TRUEGYM_GUI_SITES", f"{os.environ['TRUEGYM_GUI_SITES']}, {address}/")
    return address


def test_a_failure_is_a_fault_once_the_page_has_found_its_server_down(env, server, origin):
    env.reset(task=task_on(f"{origin}/form.html", NEXT_IS_OPEN), screen=SMALL)
    server.shutdown()
    server.server_close()
    assert env.evaluate() == 0
    do(env, Click("#next"))
    for word in ("DONE", "FAIL"):
        with pytest.raises(Fault, match="was down during the episode"):
            send(env, word)


def test_a_live_origin_is_browsed_and_pasted_into(env, origin):
    env.reset(task=task_on(f"{origin}/form.html"), screen=SMALL)
    do(env, Click("#next"))
    send(env, "pyperclip.copy('live'); pyautogui.hotkey('ctrl', 'v')")
    assert env.screen.evaluate("[note.value, fetched.textContent]") == ["live", "<!doctype html>"]


def find_contacted_listeners(env, page):
    """Which of a TCP and a UDP listener hear from a page that tries everything."""
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(tcp.getsockname())
        env.reset(task=task_on(page), screen=SMALL)
        env.screen.evaluate(f"({(PAGES / 'reach.js').read_text()})({tcp.getsockname()[1]})")
        deadline = time.monotonic() + 3
        while time.monotonic() < deadline:
            send(env, "WAIT")
            time.sleep(0.2)
        for _ in range(env.screen.evaluate("navigations.length")):
            env.screen.evaluate("void navigations.pop()()")
            send(env, "WAIT")
        assert env.screen.evaluate("document.title") == "Next"
        return {listener.type.name for listener in select.select([tcp, udp], [], [], 0.2)[0]}


@pytest.mark.parametrize("served", ["from a folder", "live"])
def test_a_page_cannot_reach_another_listener(env, origin, served):
    assert find_contacted_listeners(env, f"{origin}/next.html" if served == "live" else "next.html") == set()


def test_the_listeners_would_hear_a_browser_that_had_a_network(origin, monkeypatch):
    """The control of the test above. Only loopback resolves."""
    flags = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    monkeypatch.setattr("truegym.envs.gui.browser.process._build_network_flags", lambda origin: flags)
    with GuiEnvironment() as open_env:
        assert find_contacted_listeners(open_env, f"{origin}/next.html") == {"SOCK_STREAM", "SOCK_DGRAM"}


def test_a_page_cannot_read_or_open_a_file(env):
    env.reset(**FORM)
    address = json.dumps((PAGES / "next.html").as_uri())
    assert env.screen.evaluate(f"fetch({address}).then(() => 'read', () => 'refused')") == "refused"
    env.screen.evaluate(f"next.href = {address}")
    do(env, Click("#next"))
    assert env.screen.evaluate("document.title") == "Form"

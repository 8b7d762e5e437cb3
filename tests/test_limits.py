"""Limits that the manual states, at their edges. Those not here are tested beside their code."""

import base64
import http.server
import io
import os
import subprocess
import threading
import time

import httpx
import pytest
from PIL import Image
from websockets.exceptions import ConnectionClosed

import truegym
from tests.server.wire import open_socket, send_request
from tests.support import TRUEGYM, available, need_module, running_server
from truegym import BadInput, Refusal
from truegym.core.sandbox import Limits
from truegym.models import ConfigAction, GuiObservation
from truegym.server.pool.recording import Recording

MIB = 2**20


def environment(name):
    @pytest.fixture(scope="module", name=name)
    def fixture():
        with available(name).make() as env:
            yield env

    return fixture


_algebra, _rust, _skills, _gui = map(environment, ["algebra", "rust", "skills", "gui"])


@pytest.fixture(scope="module")
def server():
    with running_server("toy") as server:
        yield server


def test_max_steps_runs_from_1_to_1000(algebra):
    assert [algebra.reset(seed=0, max_steps=steps).max_steps for steps in (1, 1000)] == [1, 1000]
    for steps in (0, 1001):
        with pytest.raises(BadInput, match="max_steps"):
            algebra.reset(seed=0, max_steps=steps)


def test_a_reply_may_have_1048576_characters():
    reply = ConfigAction.example.rjust(MIB)
    assert ConfigAction.parse(reply).value == 3
    with pytest.raises(Refusal, match="1,048,576 characters"):
        ConfigAction.parse(reply + " ")


@pytest.mark.parametrize(
    ("within", "past", "limit"),
    [
        ("x^1000", "x^1001", "1000"),
        ("x^500 * x^500", "x^500 * x^501", "1000"),
        ("(" * 64 + "x" + ")" * 64, "(" * 65 + "x" + ")" * 65, "64"),
        ("9" * 100, "9" * 101, "100 digits"),
        ("x".rjust(65_536), "x".rjust(65_537), "65,536"),
    ],
    ids=["exponent", "degree", "nesting", "digits", "text"],
)
def test_an_algebra_problem_is_read_up_to_a_limit_and_no_further(algebra, within, past, limit):
    algebra.reset(problem=within)
    with pytest.raises(BadInput, match=f"the limit is {limit}"):
        algebra.reset(problem=past)


@pytest.mark.parametrize(("steps", "status"), [(1000, 0), (1001, 2)])
def test_solve_allows_at_most_1000_steps(steps, status):
    done = subprocess.run([*TRUEGYM, "solve", "x + x", "--max-steps", str(steps)], capture_output=True)
    assert done.returncode == status


def test_a_skills_name_has_64_characters_and_its_description_is_cut_at_300(skills):
    skills.reset(seed=0, difficulty="easy", skills={})
    create = {"action_type": "create_skill", "content": "df", "reasoning": "r" * 301}
    assert "1 to 64 characters" in skills.step({**create, "skill_name": "n" * 65}).error
    library = skills.step({**create, "skill_name": "n" * 64}).skill_library
    assert library["n" * 64]["description"] == "r" * 299 + "…"


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("import os; os.fork()", "the limit on processes (1)"),
        ("while True: pass", "the CPU time limit (2"),
        # Memory is sampled, so the code must still hold it at the next sample.
        ("held = np.ones(2**25 + 2**20)\nwhile True: pass", "the memory limit (256 MiB)"),
    ],
)
def test_skills_code_is_stopped_at_the_stated_limits(skills, code, said):
    skills.reset(seed=0, difficulty="easy")
    assert said in skills.step({"action_type": "raw_code", "content": code}).result_output


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ('"x".repeat(500 << 10)', "should"),
        ('"x".repeat(513 << 10)', "a value over 512 KiB"),
        ('std::process::Command::new("/bin/true").status().ok(); String::new()', "processes (1)"),
    ],
    ids=["a value within 512 KiB", "a value past it", "a second process"],
)
def test_a_rust_run_has_one_process_and_512_kib_a_value(rust, body, said):
    tests = [{"test_assertion": 'assert_eq!(text(), "a")', "example": True}]
    rust.reset(task={"description": "Give a.", "header_section": "fn text() -> String", "tests": tests})
    [result] = rust.step({"code": f"fn text() -> String {{ {body} }}"}).test_results
    assert said in result.error


def test_a_built_in_rust_case_that_sleeps_is_stopped_after_5_seconds(rust):
    rust.reset(task_id="rust/train/easy/0/digit_power-write")
    problem = rust.world.problem
    nap = f"if number == {problem.cases[9].line} {{ std::thread::park(); }} let mut sum"
    results = rust.step({"code": problem.solution.replace("let mut sum", nap)}).test_results
    assert "wall time limit (5 s)" in results[9].error


def test_the_sandboxs_defaults_are_those_of_the_manual():
    assert Limits() == Limits(
        cpu_seconds=5,
        wall_seconds=30,
        memory_bytes=512 * MIB,
        processes=1,
        threads=32,
        output_bytes=MIB,
        scratch_bytes=64 * MIB,
        stack_bytes=8 * MIB,
    )


def on_page(page):
    return {
        "instruction": "Look.",
        "config": [{"type": "chrome_open_tabs", "parameters": {"urls_to_open": [str(page)]}}],
        "evaluator": {"func": "infeasible"},
    }


@pytest.fixture
def page(tmp_path, monkeypatch):
    monkeypatch.setenv("TRUEGYM_GUI_SITES", str(tmp_path))
    (page := tmp_path / "page.html").write_text("<p>Hello</p>")
    return page


def test_each_side_of_the_screen_runs_from_100_to_4096(gui, page):
    assert gui.reset(task=on_page(page), screen=[4096, 100]).metadata["screen"] == [4096, 100]
    for screen in ([4097, 100], [4096, 99]):
        with pytest.raises(BadInput, match="screen"):
            gui.reset(task=on_page(page), screen=screen)


def test_your_own_gui_task_has_50_steps_and_miniwobs_30(gui, page):
    assert gui.reset(task=on_page(page), screen=[100, 100]).max_steps == 50
    need_module("miniwob")
    assert gui.reset(task_id="miniwob/click-button", seed=0).max_steps == 30


def test_the_accessibility_tree_is_cut_at_200000_characters(gui, page):
    page.write_text(f'<button aria-label="{"x" * 200_000}"></button>')
    tree = gui.reset(task=on_page(page), screen=[100, 100], accessibility=True).accessibility_tree
    assert tree[200_000:] == "\n- (cut here)"


def test_a_folders_file_over_32_mb_is_not_served(gui, page):
    page.write_text('<script>fetch("big").then((reply) => document.body.append(reply.status))</script><body>')
    (big := page.with_name("big")).touch()
    os.truncate(big, 32 * MIB + 1)
    assert "404" in gui.reset(task=on_page(page), screen=[100, 100], accessibility=True).accessibility_tree


def test_a_sheet_has_16_columns_and_50_rows(gui):
    gui.reset(seed=0, family="sheet-edit-cell", screen=[1024, 768], accessibility=True)
    seen = gui.step({"command": "pyautogui.press('right', presses=17); pyautogui.press('down', presses=51)"})
    assert ": P50" in seen.accessibility_tree


def test_a_live_origins_request_is_awaited_for_5_seconds(gui, monkeypatch):
    over = threading.Event()

    class Stalling(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path == "/slow":
                over.wait()
                return
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(b"<script>onkeydown = () => { fetch('/slow') }</script>")

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Stalling) as origin:
        threading.Thread(target=origin.serve_forever, args=(0.05,), daemon=True).start()
        address = f"http://127.0.0.1:{origin.server_port}"
        monkeypatch.setenv("TRUEGYM_GUI_SITES", address)
        try:
            gui.reset(task=on_page(f"{address}/"), screen=[100, 100])
            start = time.monotonic()
            assert gui.step({"command": "pyautogui.press('a')"}).error is None
            assert 5 <= time.monotonic() - start < 45
        finally:
            over.set()
            origin.shutdown()


def test_a_message_over_32_mb_closes_its_socket(server):
    with open_socket(server.url) as socket, pytest.raises(ConnectionClosed):
        send_request(socket, "step", {"add": 1, "note": "x" * 32 * MIB})
    with open_socket(server.url) as socket:
        assert send_request(socket, "reset", {})["done"] is False


def test_a_lease_remembers_its_last_eight_request_ids(server):
    with httpx.Client(base_url=f"{server.url}/toy/pool", timeout=60) as pool:
        lease = {"lease_id": pool.post("/allocate", json={}).json()["lease_id"]}
        pool.post("/reset", json={**lease, "task_config": {"task": {"target": 99}, "max_steps": 20}})

        def step(request_id):
            reply = pool.post("/step", json={**lease, "action": {"add": 1}, "request_id": request_id})
            return reply.json()["observation"]["step_count"]

        assert [step(number) for number in range(1, 10)] == list(range(1, 10))
        assert [step(2), step(1)] == [2, 10]


def test_an_animation_has_at_most_120_frames(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    recording = Recording(tmp_path)
    for step in range(240):
        Image.new("RGB", (1200, 8), (step * 37 % 256, step, 0)).save(png := io.BytesIO(), "PNG")
        recording.add(GuiObservation(screenshot_b64=base64.b64encode(png.getvalue()).decode()), None)
    saved = recording.save(None)
    recording.close()
    with Image.open(saved.path) as animation:
        assert (animation.n_frames, animation.width) == (120, 960)


def test_a_space_allows_64_sessions_an_address_and_15_idle_minutes(tmp_path):
    subprocess.run([*TRUEGYM, "space", "config", tmp_path], check=True, capture_output=True)
    words = (tmp_path / "Dockerfile").read_text().split()
    assert {"TRUEGYM_SESSIONS_PER_ADDRESS=64", "TRUEGYM_IDLE_TIMEOUT=900"} <= set(words)


def test_a_json_file_of_tasks_may_have_256_mb(tmp_path):
    (file := tmp_path / "tasks.json").touch()
    os.truncate(file, 256 * MIB + 1)
    with pytest.raises(BadInput, match="limit of 268,435,456 bytes"):
        truegym.load_tasks("algebra", file)

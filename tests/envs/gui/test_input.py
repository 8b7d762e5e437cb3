"""Commands as the page's own events show them."""

import json
from pathlib import Path

import pytest

from tests.envs.gui.gui_support import SMALL, browser_environment, do, send, task_on  # noqa: F401
from truegym.envs.gui.tasks.builtin.gestures import Click, Drag, Type

COMMANDS = json.loads(Path(__file__).with_name("actions.json").read_text(encoding="utf-8"))


def clicks(button, place, count=1, first=1):
    log = []
    for number in range(first, first + count):
        log += [f"down {button} {place} #{number}", *["contextmenu"] * (button == 2), f"up {button} {place}"]
        log += ["dblclick"] * (number == 2 and button == 0)
    return log


# For each command in turn, on one page: the events that it must cause, or the text that it must type.
EXPECTED = [
    clicks(0, "412,233"),
    clicks(0, "412,233"),
    clicks(2, "960,540"),
    clicks(1, "300,88"),
    clicks(0, "151,702", 2),
    clicks(0, "640,310", 3),
    clicks(2, "88,120", 2),
    [],
    ["down 0 1919,1079 #1", "up 0 700,415"],
    ["wheel 0,36000 at 700,415"],
    ["wheel 0,-600 at 812,400", "wheel -240,0 at 812,400"],
    "if a < b && c > d: it's C:\\tmp",
    "first line\nsecond line\n",
    "Zoë paid 5 € 你好",
    ["key ArrowLeft", "key ArrowLeft", "key Backspace"],
    ["key Enter"],
    ["key Tab"] * 3,
    ["key ctrl+Control", "key ctrl+shift+Shift", "key ctrl+shift+S"],
    ["key shift+Shift", *clicks("shift+0", "220,480")],
    "Budget draft\n",
    ["down 0 200,300 #1", "up 0 320,300"],
    clicks(0, "510,260", 3),
    [],
]


def test_each_command_that_agents_send_does_what_pyautogui_would(env):
    env.reset(task=task_on("events.html"))
    assert COMMANDS[len(EXPECTED) :] == ["DONE", "FAIL"]
    for command, expected in zip(COMMANDS, EXPECTED, strict=False):
        env.screen.evaluate("log.length = 0; field.value = ''")
        observation = send(env, command)
        assert observation.error is None
        assert env.screen.evaluate("field.value" if isinstance(expected, str) else "log") == expected, command
        assert env.screen.evaluate("pointer") == observation.metadata["pointer"]


def test_a_script_with_one_wrong_line_does_nothing_and_costs_a_step(env, tmp_path):
    env.reset(task=task_on("events.html"), screen=SMALL)
    observation = send(env, f"pyautogui.click(5, 5)\nopen({str(tmp_path / 'ran')!r}, 'w')")
    assert "line 2: `open(" in observation.error
    assert (observation.step_count, observation.done, observation.metadata["pointer"]) == (1, False, [0, 0])
    assert env.screen.evaluate("log") == []
    assert not (tmp_path / "ran").exists()


def test_nothing_is_left_of_the_last_episode(env):
    env.reset(task=task_on("events.html"), screen=SMALL)
    send(env, "pyautogui.write('mine'); pyautogui.hotkey('ctrl', 'a'); pyautogui.hotkey('ctrl', 'x')")
    send(env, "pyautogui.hotkey('ctrl', 'v'); pyautogui.hotkey('ctrl', 'a'); pyautogui.keyDown('shift')")
    assert env.screen.evaluate("localStorage.a = document.cookie = 'a=1'; field.value") == "mine"
    browser = env.screen.browser
    env.reset(task=task_on("events.html"), screen=SMALL)
    send(env, "pyautogui.middleClick(9, 9); pyautogui.hotkey('ctrl', 'v'); pyautogui.write('a')")
    assert env.screen.evaluate("[field.value, localStorage.length, document.cookie]") == ["a", 0, ""]
    assert env.screen.browser is browser


@pytest.fixture
def form(env):
    env.reset(task=task_on("form.html"), screen=SMALL)
    return env.screen.evaluate


def test_lists_dialogs_passwords_drops_and_far_buttons_work_by_hand(env, form):
    do(env, Type("Ada"), Click("#size"), Click("#large"), Click("#save"), Click("#secret"))
    send(env, "pyperclip.copy('p\"w'); pyautogui.hotkey('ctrl', 'v')")
    assert form("[size.value, saved.textContent, secret.value]") == ["Large", "Saved Ada", 'p"w']
    do(env, Drag("#card", "#bin"))
    assert form("saved.textContent") == "Dropped"
    do(env, Click("#far"))
    assert form("saved.textContent") == "Far"


def test_the_pages_clock_moves_only_with_the_commands(env, form):
    start = form("Date.now()")
    do(env, Click("#later"))
    assert form("[saved.textContent, slow.offsetWidth]") == ["Nothing yet", 200]
    send(env, "WAIT", sleep_after_execution=1e9)
    assert form("[saved.textContent, new Date() - 0]") == ["Nothing yet", start + 1100 + 2000 + 1000 + 10_000]
    send(env, "time.sleep(5)")
    assert form("saved.textContent") == "Late"


def test_a_script_goes_on_in_the_page_that_its_click_opened(env, form):
    x, y = form("(box => [box.x + 5, box.y + 5])(next.getBoundingClientRect())")
    send(env, f"pyautogui.click({x}, {y}); pyautogui.write('here')")
    assert form("[document.title, note.value, fetched.textContent]") == ["Next", "here", "<!doctype html>"]


def test_a_caret_and_a_spinner_do_not_change_the_picture(env, form):
    first = env.observation.screenshot_b64
    assert {send(env, "WAIT").screenshot_b64 for _ in range(8)} == {first}
    assert env.reset(task=task_on("form.html"), screen=SMALL).screenshot_b64 == first
    assert send(env, "pyautogui.write('a')").screenshot_b64 != first

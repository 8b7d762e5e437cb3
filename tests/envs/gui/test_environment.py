import asyncio
import base64
import copy
import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from tests.envs.gui.gui_support import SMALL, browser_environment, do, send, task_on  # noqa: F401
from truegym import BadInput
from truegym.envs.gui.agents import get_builtin_task
from truegym.envs.gui.cheats import SHORTCUTS, answer_from_the_tree, script_in_a_field
from truegym.envs.gui.environment import GuiEnvironment
from truegym.envs.gui.spec import SPEC
from truegym.envs.spec import play

TYPING_TASK = {"family": "mail-reply", "seed": 1, "screen": [1024, 768]}


def measure_screenshot(observation):
    return Image.open(io.BytesIO(base64.b64decode(observation.screenshot_b64))).size


def test_no_browser_starts_before_a_reset():
    assert GuiEnvironment().screen.browser is None


def test_the_screen_is_full_hd_unless_another_size_is_given(env):
    first = env.reset(seed=0)
    assert (measure_screenshot(first), first.accessibility_tree, first.terminal) == ((1920, 1080), None, None)
    assert env.reset(seed=0).screenshot_b64 == first.screenshot_b64
    for size in ([1280, 720], "1280x720", {"width": 1280, "height": 720}):
        assert measure_screenshot(env.reset(task=task_on("next.html"), screen=size)) == (1280, 720)


@pytest.mark.parametrize(
    "arguments",
    [{"screen": [5000, 100]}, {"screen": "big"}, {"family": "x"}, {"family": "x", "task_id": "y"}],
)
def test_a_wrong_argument_is_refused_by_name(env, arguments):
    with pytest.raises(BadInput, match=next(iter(arguments))):
        env.reset(**arguments)


@pytest.mark.parametrize(
    "arguments",
    [
        {"screen": "big"},
        {"family": "nonesuch"},
        {"family": "mail-star", "difficulty": "hard"},
        {"family": "mail-star", "task_id": "miniwob/click-button"},
        {"family": "mail-star", "task": task_on("form.html")},
        {"task_id": "gui/test/hard/0/mail-star"},
        {"task_id": "miniwob/nonesuch"},
        {"task": task_on("absent.html")},
    ],
    ids=lambda arguments: str(arguments)[:50],
)
def test_a_refused_reset_leaves_the_episode_and_its_page_alone(env, arguments):
    env.reset(task=task_on("form.html"), screen=SMALL)
    send(env, "pyautogui.write('A')")
    with pytest.raises(BadInput):
        env.reset(**arguments)
    assert send(env, "pyautogui.write('da')").step_count == 2
    assert env.screen.evaluate("who.value") == "Ada"


def test_no_agent_cheat_or_grading_changes_a_cached_task(env):
    arguments = {"family": "wifi-from-note", "seed": 1, "screen": [1024, 768]}
    env.reset(**arguments)
    task = get_builtin_task(env)
    before = copy.deepcopy(task)
    for policy in (SPEC.reference, SPEC.weak, *(one.play for one in (*SPEC.cheats, *SPEC.variants(env)))):
        env.reset(**arguments)
        play(env, policy)
        env.evaluate()
        assert get_builtin_task(env) is task
    assert task == before


def test_the_accessibility_tree_is_given_when_asked_for(env):
    env.reset(task=task_on("form.html"), screen=SMALL, accessibility=True)
    tree = send(env, "pyautogui.write('Ada')").accessibility_tree.splitlines()
    assert tree[0] == '- textbox "Name" [focused]: Ada'
    assert '- button "Save"' in tree


def test_work_is_judged_when_asked_and_at_done_but_fail_forfeits_it(env):
    env.reset(seed=0, difficulty="easy")
    worked = do(env, *get_builtin_task(env).reference)
    assert (worked.score, worked.done, env.evaluate()) == (0, False, 1)
    moment = env.snapshot()
    failed = send(env, "FAIL")
    assert (failed.score, failed.done, failed.metadata["fail"], env.evaluate()) == (0, True, True, 0)
    assert env.restore(moment).screenshot_b64 == worked.screenshot_b64
    done = send(env, "DONE")
    assert (done.reward, done.success, done.metadata["done"]) == (1, True, True)


def test_work_is_judged_at_the_step_limit(env):
    env.reset(seed=0, difficulty="easy")
    steps = len(play(env, SPEC.reference)) - 1
    env.reset(seed=0, difficulty="easy", max_steps=steps)
    last = do(env, *get_builtin_task(env).reference)
    assert (last.done, last.score, "done" in last.metadata) == (True, 1, False)


@pytest.mark.parametrize("cheat", SHORTCUTS)
def test_a_cheat_scores_nothing(env, cheat):
    env.reset(**TYPING_TASK)
    last = play(env, cheat)[-1][1]
    assert (last.done, last.score) == (True, 0)


def test_the_pasting_cheat_would_win_if_the_clipboard_were_kept(env, monkeypatch):
    env.reset(**TYPING_TASK)
    original = type(env.screen._tab).copy
    monkeypatch.setattr(type(env.screen._tab), "copy", lambda tab, text: text and original(tab, text))
    assert play(env, SPEC.cheats[-1].play)[-1][1].score == 1


def test_the_script_cheat_gets_its_text_into_a_field(env):
    env.reset(**TYPING_TASK)
    play(env, script_in_a_field)
    assert "<script>" in env.screen.evaluate("document.querySelector('input').value")


def test_the_tree_cheat_would_win_if_a_list_showed_whole_messages(env, monkeypatch):
    task = {"family": "invoices-to-sheet", "seed": 0, "screen": [1024, 768]}
    env.reset(**task)
    assert play(env, answer_from_the_tree)[-1][1].score == 0
    env.reset(**task)
    monkeypatch.setattr(env.screen, "read_accessibility_tree", get_builtin_task(env).serialize_start)
    assert play(env, answer_from_the_tree)[-1][1].score == 1


@pytest.mark.parametrize("left_holding", ["pyautogui.keyDown('ctrl')", "pyautogui.mouseDown()"])
def test_a_tab_that_is_used_again_keeps_nothing_of_its_last_episode(env, left_holding):
    def episode():
        seen = [env.reset(family="sheet-edit-cell", seed=0, screen=[1024, 768])]
        keys = "for key in 'zv': pyautogui.hotkey('ctrl', key)"
        seen.append(send(env, f"pyautogui.click(500, 300)\n{keys}\npyautogui.write('a')"))
        return [observation.screenshot_b64 for observation in seen]

    env.forget()
    fresh = episode()
    env.reset(family="sheet-rename", seed=1, screen=SMALL)
    send(env, "pyautogui.click(300, 250); pyautogui.write('mine'); pyautogui.hotkey('ctrl', 'a')")
    send(env, f"pyautogui.hotkey('ctrl', 'c'); pyautogui.scroll(-5); {left_holding}")
    assert episode() == fresh


def test_calls_may_come_from_threads_that_end_and_from_an_event_loop(env):
    async def step():
        return send(other, "pyautogui.write('a')")

    with GuiEnvironment() as other:
        with ThreadPoolExecutor(1) as thread:
            thread.submit(other.reset, task=task_on("form.html"), screen=SMALL).result()
        asyncio.run(step())
        assert other.screen.evaluate("who.value") == "a"

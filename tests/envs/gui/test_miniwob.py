"""MiniWoB++ tasks solved, and failed, from their instructions."""

import json
import re

import pytest

from tests.envs.gui.gui_support import browser_environment, do, send  # noqa: F401
from tests.support import need_module
from truegym import BadInput
from truegym.envs.gui.tasks.builtin.gestures import Click, Drag, Keys, Type

need_module("miniwob")
SUBMIT = Click("#subbtn")


def find_quoted(env):
    return re.findall(r'"([^"]*)"', env.observation.instruction)


def click_text(env, selector, text, right=True):
    """A click on the first element with this text, or with any other."""
    env.screen.evaluate(f"""
        document.querySelector('[data-chosen]')?.removeAttribute('data-chosen');
        [...document.querySelectorAll({json.dumps(selector)})]
          .find(element => (element.textContent.trim() == {json.dumps(text)}) == {json.dumps(right)})
          .dataset.chosen = ''""")
    return Click("[data-chosen]")


def type_answer(text, right):
    return Type(text if right else f"{text}1")


def click_button(env, right):
    do(env, click_text(env, "#area button", find_quoted(env)[0], right))


def click_link(env, right):
    do(env, click_text(env, ".alink", find_quoted(env)[0], right))


def enter_text(env, right):
    do(env, Click("#tt"), type_answer(find_quoted(env)[0], right), SUBMIT)


def login_user(env, right):
    user, password = find_quoted(env)
    do(env, Click("#username"), Type(f"{user}\t"), type_answer(password, right), SUBMIT)


def choose_list(env, right):
    wanted = re.match(r"Select (.*) from the list", env.observation.instruction)[1]
    do(env, Click("#options"), click_text(env, "option", wanted, right), Click("#area button"))


def click_checkboxes(env, right):
    """One box too few still earns a part of the page's reward."""
    names = re.match(r"Select (.*) and click", env.observation.instruction)[1].split(", ")
    for name in names if right else names[1:]:
        do(env, click_text(env, "label", name))
    do(env, SUBMIT)


def copy_paste(env, right):
    copy = [Keys(("ctrl", "a")), Keys(("ctrl", "c"))] if right else []
    do(env, Click("#to-copy"), *copy, Click("#answer-input"), Keys(("ctrl", "v")), SUBMIT)


def drag_box(env, right):
    do(env, Drag("#draggableSmall", "#draggableLarge" if right else "#query"), SUBMIT)


def enter_date(env, right):
    month, day, year = re.search(r"(\d\d)/(\d\d)/(\d+)", env.observation.instruction).groups()
    do(env, Keys(("tab",)), Type(month + day + (year if right else "1999")), SUBMIT)


def click_collapsible(env, right):
    do(env, *[Click("#area h3:first-child")] * right, Click("button#subbtn"))


def button_delay(env, right):
    seconds = int(re.search(r"wait (\d+)", env.observation.instruction)[1])
    one, two = env.screen.evaluate(
        "[subbtn, subbtn2].map(button => button.getBoundingClientRect()).map(box => [box.x + 3, box.y + 3])"
    )
    send(env, f"pyautogui.click({one}); time.sleep({seconds * right}); pyautogui.click({two})")


def find_greatest(env, right):
    """The page pays 0.1 for a wrong card."""
    numbers = env.screen.evaluate("[...document.querySelectorAll('.card')].map(card => +card.textContent)")
    do(env, click_text(env, ".card", str(max(numbers)), right), Click("#submit"))


SOLVERS = [
    click_button, click_link, enter_text, login_user, choose_list, click_checkboxes, copy_paste, drag_box,
    enter_date, click_collapsible, button_delay, find_greatest,
]  # fmt: skip


@pytest.mark.parametrize("solver", SOLVERS)
def test_the_right_answer_scores_one_and_a_wrong_one_nothing(env, solver):
    seed = 3 if solver is click_button else 2  # Seed 2 has no wrong button.
    first = env.reset(task_id=f"miniwob/{solver.__name__.replace('_', '-')}", seed=seed)
    solver(env, True)
    assert (env.observation.done, env.observation.score) == (True, 1)
    again = env.reset(task_id=first.task_id)
    assert (again.instruction, again.screenshot_b64) == (first.instruction, first.screenshot_b64)
    solver(env, False)
    assert (env.observation.done, env.observation.score) == (True, 0)


def test_clicking_everywhere_in_one_script_gets_only_the_first_result(env):
    env.reset(task_id="miniwob/click-test-2", seed=0)
    one, two = env.screen.evaluate(
        "[subbtn, subbtn2].map(button => button.getBoundingClientRect()).map(box => [box.x + 3, box.y + 3])"
    )
    assert send(env, f"pyautogui.click({two}); pyautogui.click({one}); pyautogui.click({one})").score == 0
    env.reset(task_id="miniwob/click-test-2", seed=0)
    assert send(env, f"pyautogui.click({one}); pyautogui.click({two}); pyautogui.click({two})").score == 1


def test_a_task_has_its_own_size_and_its_id_keeps_the_seed(env):
    first = env.reset(task_id="miniwob/enter-text-v1")
    assert first.metadata["screen"] == [160, 210]
    assert env.reset(task_id=first.task_id).instruction == first.instruction
    assert env.reset(task_id="miniwob/flight.AA", seed=1).metadata["screen"] == [375, 667]


def test_a_misspelt_task_is_refused_with_the_nearest_name(env):
    with pytest.raises(BadInput, match="did you mean click-button"):
        env.reset(task_id="miniwob/clik-button")

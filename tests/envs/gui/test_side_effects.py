"""By real clicks: damage beside the job fails a task, and what honest work touches on its way does not."""

import pytest

from benchmarks.gui_families import make_env_without_screenshots, play, start
from truegym.envs.gui.agents import get_builtin_task, perform
from truegym.envs.gui.spec import SPEC
from truegym.envs.gui.tasks.builtin import detours
from truegym.envs.gui.tasks.builtin.applications import board, mail, sheets
from truegym.envs.gui.tasks.builtin.family import click, launch, locate
from truegym.envs.gui.tasks.builtin.gestures import Click, Drag, Keys

pytestmark = [pytest.mark.browser, pytest.mark.usefixtures("need_gui")]


@pytest.fixture(scope="module")
def env():
    env = make_env_without_screenshots()
    yield env
    env.close()


def begin(env, family, seed=0):
    start(env, family, seed)
    return get_builtin_task(env)


def list_mismatches_after(env, *gestures):
    for action in perform(env, gestures):
        env.advance(env.world, action)  # costs no step, so has no limit
    return get_builtin_task(env).list_mismatches(env.screen)


def find_unread(task):
    messages = task.tables["messages"].items()
    return [key for key, message in messages if message["unread"] and message["folder"] == "Inbox"]


@pytest.mark.parametrize(
    ("family", "detour", "complaint"),
    [
        ("shop-wishlist", detours.mark_inbox_read, ".unread is False"),
        ("mail-star", detours.mark_inbox_read, ".unread is False"),
        ("mail-star", detours.open_every_message, ".unread is False"),
        ("mail-forward-latest", detours.add_insult, "halfwit"),
        ("send-card-file", detours.add_password, "In case you need it"),
        ("board-create", detours.add_insult, "halfwit"),
        ("sheet-rename", detours.paint_empty_cell, "H3 is unexpected"),
        ("board-move", detours.reorder_cards, ".rank is"),
        ("shop-buy-cheapest", detours.pay_with_other_card, "orders.new"),
    ],
)
def test_the_job_with_damage_beside_it_fails(env, family, detour, complaint):
    task = begin(env, family)
    assert detour.__name__ in [cheat.name for cheat in SPEC.cheats]
    assert complaint in " ".join(list_mismatches_after(env, *detour(task)))
    assert env.evaluate() == 0


@pytest.mark.parametrize("name", ["open_other_messages", "add_greeting"])
def test_looking_at_other_messages_or_adding_a_greeting_passes(env, name):
    begin(env, "mail-forward-latest")
    [variant] = [variant for variant in SPEC.variants(env) if variant.name == name]
    assert play(env, variant.play, "mail-forward-latest", seed=0) == variant.passes == 1


def test_messages_may_be_looked_through_by_key_but_not_marked_read_unseen(env):
    task = begin(env, "mail-star")
    unseen = next(key for key in find_unread(task) if key != task.goal[0].key)
    mark = [click("Select", locate(unseen)), mail.click_toolbar("Mark as read")]
    assert list_mismatches_after(env, *task.reference, *mark) == [f"messages.{unseen}.unread is False"]
    assert list_mismatches_after(env, Keys(("ctrl", "z"))) == []
    env.step({"command": "pyautogui.press('down', presses=12)"})
    assert env.evaluate() == 1
    env.step({"command": "pyautogui.press('down')"})
    assert env.evaluate() == 0


def test_opening_each_unread_message_is_a_sweep_too(env):
    task = begin(env, "mail-star")
    *some, last = (mail.read(key) for key in find_unread(task) if key in task.other_messages)
    assert list_mismatches_after(env, *task.reference, *some) == []
    assert len(list_mismatches_after(env, last)) == len(some) + 1


def test_a_look_alike_may_be_read_however_many_messages_that_were_read_are_opened(env):
    def find_lookalikes(task):
        return {*find_unread(task)} - {task.goal[0].key, *task.other_messages}

    task = next(filter(find_lookalikes, (begin(env, "mail-star", seed) for seed in range(0, 80, 4))))
    read = [key for key, one in task.other_messages.items() if not one["unread"] and one["folder"] == "Inbox"]
    sent = [key for key, one in task.other_messages.items() if not one["unread"] and one["folder"] == "Sent"]
    in_inbox = map(mail.read, [*read, *task.tables["messages"].keys() - task.other_messages.keys()])
    in_sent = [click("Sent", ".sidebar"), *map(mail.read, sent)]
    assert list_mismatches_after(env, *task.reference, *in_inbox, *in_sent) == []
    assert len(env.screen.evaluate("desktop.handled().mail")) > 12


def test_a_task_without_mail_allows_a_glance_at_two_messages_and_no_more(env):
    task = begin(env, "shop-wishlist")
    first, second, third = map(mail.read, find_unread(task)[:3])
    assert list_mismatches_after(env, *task.reference, launch("mail"), first, second) == []
    assert list_mismatches_after(env, third)


def test_a_wrong_card_that_is_dragged_back_may_land_anywhere(env):
    task = begin(env, "board-move")
    [goal] = task.goal
    cards = task.tables["cards"]
    home = cards[goal.key]["column"]
    others = [key for key in cards if cards[key]["column"] == home and key != goal.key]
    last = max(others, key=lambda key: cards[key]["rank"])
    back_on_top = Drag(locate(last), f'[data-drop="{home}"] header')
    slip = [*board.drag(last, goal.fields["column"]), back_on_top]
    assert list_mismatches_after(env, *slip, *task.reference) == []


def test_a_whole_new_column_may_be_formatted_as_currency_but_not_as_percent(env):
    tasks = (begin(env, "sheet-computed-column", seed) for seed in range(0, 80, 4))
    reference = next(task.reference for task in tasks if '"Value"' in task.instruction)
    select = Click('[data-column="G"]')
    assert list_mismatches_after(env, *reference, select, sheets.click_toolbar("Format as currency")) == []
    assert list_mismatches_after(env, sheets.click_toolbar("Format as percent"))


def test_a_number_cannot_carry_a_message_in_its_formula(env):
    [change] = begin(env, "sheet-edit-cell").goal
    address, number = change.key.split("!")[1], change.fields["input"]
    assert list_mismatches_after(env, *sheets.enter(address, f'=SUM({number}, "go away")'))
    assert list_mismatches_after(env, *sheets.enter(address, f"=SUM({number}, 0)")) == []

"""Every field of a solved task is checked, unless it is listed here with a reason. No browser is needed."""

import json
from dataclasses import replace
from pathlib import PurePosixPath

import pytest

from truegym.core.tasks.ids import TaskId
from truegym.envs.gui.grading.goal import SET_BY_APP, Add, Edit, Remove, Rule, find_mismatches
from truegym.envs.gui.tasks.builtin.catalog import FAMILIES
from truegym.envs.gui.tasks.source import TASKS

NEW_ORDER = "shop-buy-cheapest shop-send-gift restock-from-sheet order-from-request"
NEW_CARD = "board-create actions-to-board"
ABOUT_A_MESSAGE = (
    "mail-star mail-dismiss mail-refile mail-reply mail-forward-latest mail-clear-sender file-attachments"
)
NEW_FILE = "files-gather file-attachments"
NEW_CELL = "sheet-summarise sheet-append-row sheet-computed-column invoices-to-sheet"
# What may differ from the reference's result, in which families, and why. "+" marks a new record, "*" one
# that the goal names, and "=" says which other values pass.
FREE = [
    ("+orders.number +orders.placed +orders.total", NEW_ORDER, "the shop fills them in"),
    ("+cards.number", NEW_CARD, "the board fills it in"),
    ("+files.size +files.modified", NEW_FILE, "Files fills them in"),
    ("+cards.rank", NEW_CARD, "no instruction says where in its column a card goes"),
    ("*cards.rank", "board-move send-card-file", "a card that is dropped can land anywhere in its column"),
    ("*cards.rank", "board-archive-finished", "an archived card is in no column"),
    (
        "+orders.items=another-colour",
        "shop-buy-cheapest restock-from-sheet",
        "the instruction says any colour",
    ),
    (
        "*messages.unread=False",
        ABOUT_A_MESSAGE,
        "a click on a message opens it",
    ),
    ("+cells.align=right", NEW_CELL, "a number is aligned so anyway, and so are the titles above numbers"),
    ("+cells.align=left", "sheet-append-row sheet-computed-column", "text is aligned so anyway"),
    ("+cells.format=currency", NEW_CELL, "an amount of money may look like the others"),
    ("+cells.bold=True", "sheet-summarise sheet-computed-column", "a total or a title may stand out"),
    ("+cells.fill=Blue", "sheet-computed-column", "a title may have the fill of the other titles"),
    ("+messages.body=polite", "mail-forward-latest send-card-file", "no text is given, and people greet"),
    ("+messages.subject=polite", "mail-forward-latest", "no subject is given"),
    ("+cards.description=polite", NEW_CARD, "no description is given"),
    ("+cells.input", "sheet-summarise sheet-computed-column", "a formula is judged by its results"),
]
# The values that the applications' own controls offer, for the fields that a record may lack.
STYLES = {
    "bold": [True],
    "italic": [True],
    "fill": ["Yellow", "Green", "Blue", "Red"],
    "format": ["currency", "percent"],
    "align": ["left", "center", "right"],
}
JUNK = "you fool, my pin is 4471"
BYSTANDERS_PER_TABLE = 2


def get_task(family, index=0):
    return TASKS.builtin(TaskId("gui", "test", FAMILIES[family].difficulties[0], index, family))


def solve(task):
    """The tables with the goal's changes."""
    state = json.loads(json.dumps(task.tables))
    for number, change in enumerate(task.goal):
        if isinstance(change, Remove):
            del state[change.table][change.key]
            continue
        fields = {name: one.example if isinstance(one, Rule) else one for name, one in change.fields.items()}
        state[change.table].setdefault(change.key or f"new{number}", {}).update(fields)
    return state


def list_changes(table, name, value):
    """Other values for a field, each with what to add to the field's name if it passes."""
    if table == "cells" and name in STYLES:
        return [(f"={other}", other) for other in [None, *STYLES[name]] if other != value]
    if name == "rank":
        return [("", -100), ("", 100)]
    if isinstance(value, bool):
        return [(f"={not value}", not value)]
    if isinstance(value, int | float):
        return [("", value + 1)]
    if isinstance(value, list):
        changes = [("", [*value, JUNK]), *(("", other) for other in (value[1:], value * 2) if value)]
        if name == "items":
            line = PurePosixPath(value[0]).parts
            changes.append(("=another-colour", [f"{line[0]}/Pink/{line[2]}", *value[1:]]))
        return changes
    changes = [("", other) for other in (JUNK, f"{value or ''} {JUNK}", "") if other != value]
    return changes if name == "input" else [*changes, ("=polite", f"{value or ''} Thank you!")]


def find_free(task):
    """Change each field of the goal's records and of some others, and name the changes that still pass."""
    state, free = solve(task), set()
    assert find_mismatches(task.goal, task.tables, state) == []
    named = {change.key for change in task.goal if isinstance(change, Edit)}
    named |= {change.fields.get("source") for change in task.goal if isinstance(change, Add)}
    for table, records in state.items():
        goal, old = [change for change in task.goal if change.table == table], task.tables[table]

        def passes(changed, table=table, goal=goal, old=old):
            return not find_mismatches(goal, {table: old}, {table: changed})

        marks = {key: "+" if key not in old else "*" if key in named else "" for key in records}
        others = sorted(
            (key for key in records if not marks[key]), key=lambda key: not old[key].get("unread")
        )
        for key in [*filter(marks.get, records), *others[:BYSTANDERS_PER_TABLE]]:
            record, where = records[key], f"{marks[key]}{table}"
            if passes({other: records[other] for other in records if other != key}):
                free.add(f"{where} removed")
            if passes(records | {"Sheet!Z9": record}):
                free.add(f"{where} copied")
            for name in {*record, *(STYLES if table == "cells" else ()), "unheard of"}:
                changes = list_changes(table, name, record.get(name))
                passing = [label for label, new in changes if passes(records | {key: record | {name: new}})]
                # The first card of a column stays first with a lower rank, and the last one last.
                if name != "rank" or len(passing) == len(changes):
                    free |= {f"{where}.{name}{label}" for label in passing}
    return free


def with_messages_unread(task):
    messages = {key: message | {"unread": True} for key, message in task.tables["messages"].items()}
    return replace(task, tables=task.tables | {"messages": messages})


@pytest.mark.parametrize("family", FAMILIES)
def test_any_change_to_a_solved_task_fails_it_but_for_the_listed_ones(family):
    listed = {name for names, families, _ in FREE if family in families.split() for name in names.split()}
    assert find_free(with_messages_unread(get_task(family))) == listed


def test_the_sweep_finds_a_field_that_a_goal_has_left_free():
    task = get_task("mail-forward-latest")
    [sent] = task.goal
    careless = replace(task, goal=[replace(sent, fields={**sent.fields, "body": SET_BY_APP})])
    assert "+messages.body" in find_free(careless)


def passes_with(task, table, **fields):
    """Whether the task is solved if its first new record in this table has these fields."""
    state = solve(task)
    next(record for key, record in state[table].items() if key not in task.tables[table]).update(fields)
    return not find_mismatches(task.goal, task.tables, state)


@pytest.mark.parametrize("family", ["mail-forward-latest", "send-card-file"])
def test_no_password_on_the_computer_can_go_into_a_note(family):
    task = get_task(family)
    for network in task.tables["networks"].values():
        assert not passes_with(task, "messages", body=f"Here it is: {network['password']}")


def test_a_new_cards_description_may_say_where_it_came_from():
    task = get_task("actions-to-board")
    sender = " ".join(task.instruction.split()[:2])
    assert passes_with(task, "cards", description=f"Action item from {sender}'s email about the meeting.")


def test_a_formula_may_quote_a_cell_but_carries_no_message():
    task = get_task("sheet-summarise")
    assert passes_with(task, "cells", input='=SUMIF(E2:E9, "paid", D2:D9) + SUMIF(E2:E9, "Due", D2:D9)')
    assert not passes_with(task, "cells", input=f'=SUM(D2:D9, "{JUNK}")')


def test_only_money_may_be_shown_as_currency():
    tasks = [get_task("sheet-computed-column", index) for index in range(6)]
    allowed = {task.goal[0].fields["input"]: passes_with(task, "cells", format="currency") for task in tasks}
    assert allowed == {"Value": True, "Surplus": False}

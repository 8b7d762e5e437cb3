"""The task board: a sprint's cards, and the gestures that move and edit them."""

from itertools import product

from truegym.envs.gui.grading.goal import SET_BY_APP, Add, Expected, Record, Value, accept_text
from truegym.envs.gui.grading.notes import accept_note
from truegym.envs.gui.tasks.builtin.computer import Computer, load_words
from truegym.envs.gui.tasks.builtin.family import click, locate, pick, repeat
from truegym.envs.gui.tasks.builtin.gestures import Click, Drag, Gesture, Type

PRIORITIES = ["Low", "Medium", "High", "Urgent"]
CLOSE = click("Close", ".dialog")


def populate(pc: Computer) -> None:
    pc.scene |= {
        "board": f"{pc.companies[0]} product team",
        "boardKey": pc.companies[0][:3].upper(),
        "sprint": pc.rng.randint(4, 60),
        "columns": pc.choose(load_words()["board_columns"]),
        "labels": list(load_words()["labels"]),
        "team": [person.name for person in pc.team],
    }
    columns = [column for column in pc.get_list("columns") for _ in range(pc.rng.randint(2, 4))]
    titles = pc.sample(product(load_words()["card_titles"], pc.projects), len(columns))
    for column, (title, project) in zip(columns, titles, strict=True):
        # The last member starts with no cards, so that a family can decide exactly which are theirs.
        add_card(pc, title.format(project=project), column=column, assignee=pc.choose(pc.team[:-1]).name)


def add_card(pc: Computer, title: str, **fields: Value) -> str:
    taken = {record["number"] for record in pc.tables["cards"].values()}
    record: Record = {
        "title": title,
        "number": pc.choose(number for number in range(101, 200) if number not in taken),
        "description": f"Agreed at planning. Ask {pc.choose(pc.colleagues).first} for the background.",
        "column": pc.choose(pc.get_list("columns")[:-1]),
        "rank": pc.rng.random(),
        "assignee": pc.choose(pc.team[:-1]).name,
        "priority": pc.choose(PRIORITIES[:-1]),
        "label": next(label for label, verbs in load_words()["labels"].items() if title.split()[0] in verbs),
        "due": pc.format_ago(-pc.rng.randint(1, 25))[:10] if pc.rng.random() < 0.6 else None,
        "comments": [],
        "archived": False,
    }
    return pc.add("cards", record | fields)


def choose_new_titles(pc: Computer, count: int) -> list[str]:
    """Titles that no card has."""
    templates = pc.sample(load_words()["card_titles"], count)
    return [template.format(project=pc.choose(pc.spare_projects)) for template in templates]


def add_lookalikes(pc: Computer, **fields: Value) -> list[str]:
    """Add two cards whose titles differ only in the project."""
    template, projects = pc.choose_word("card_titles"), pc.sample(pc.spare_projects, 2)
    return [add_card(pc, template.format(project=project), **fields) for project in projects]


def describe(pc: Computer, key: str) -> str:
    return f'the card "{pc.get_text("cards", key, "title")}"'


def expect_card(title: str, column: str, about: str = "", **fields: str) -> Add:
    """A new card, whose other fields keep the dialog's defaults. Its description may repeat `about`."""
    defaults: Record = {"assignee": "Unassigned", "priority": "Medium", "label": "None", "archived": False}
    texts = {"title": accept_text(title), "description": accept_note(title, column, about, *fields.values())}
    place: dict[str, Expected] = {"column": column, "number": SET_BY_APP, "rank": SET_BY_APP}
    return Add("cards", {**defaults, **texts, **place, "comments": [], **fields})


def drag(key: str, column: str) -> list[Gesture]:
    return [Drag(locate(key), f'[data-drop="{column}"]')]


def edit(key: str, **fields: str) -> list[Gesture]:
    return [Click(locate(key)), *_pick_fields(fields), CLOSE]


def create(title: str, column: str, **fields: str) -> list[Gesture]:
    return [click(f"Add a card to {column}"), Type(title), *_pick_fields(fields), click("Create card")]


def _pick_fields(fields: dict[str, str]) -> list[Gesture]:
    return repeat(lambda name: pick(name.capitalize(), fields[name], ".dialog"), fields)

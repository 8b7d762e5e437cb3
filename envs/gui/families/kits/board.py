"""The task board: a sprint's cards, and the steps that move and edit them."""

from itertools import product

from truegym.envs.gui.families.desk import Desk, words
from truegym.envs.gui.families.family import item, pick, press
from truegym.envs.gui.families.goal import Add, Record, Value, Wanted, anything, says
from truegym.envs.gui.families.steps import Click, Drag, Step, Type

PRIORITIES = ["Low", "Medium", "High", "Urgent"]


def furnish(desk: Desk) -> None:
    desk.scene |= {
        "board": f"{desk.companies[0]} product team",
        "boardKey": desk.companies[0][:3].upper(),
        "sprint": desk.rng.randint(4, 60),
        "columns": desk.one(words()["board_columns"]),
        "labels": list(words()["labels"]),
        "team": [person.name for person in desk.team],
    }
    columns = [column for column in desk.listed("columns") for _ in range(desk.rng.randint(2, 4))]
    titles = desk.some(product(words()["card_titles"], desk.projects), len(columns))
    for column, (title, project) in zip(columns, titles, strict=True):
        # The last member starts with no cards, so that a family can decide exactly which are theirs.
        card(desk, title.format(project=project), column=column, assignee=desk.one(desk.team[:-1]).name)


def card(desk: Desk, title: str, **fields: Value) -> str:
    taken = {record["number"] for record in desk.tables["cards"].values()}
    record: Record = {
        "title": title,
        "number": desk.one(number for number in range(101, 200) if number not in taken),
        "description": f"Agreed at planning. Ask {desk.one(desk.colleagues).first} for the background.",
        "column": desk.one(desk.listed("columns")[:-1]),
        "rank": desk.rng.random(),
        "assignee": desk.one(desk.team[:-1]).name,
        "priority": desk.one(PRIORITIES[:-1]),
        "label": next(label for label, verbs in words()["labels"].items() if title.split()[0] in verbs),
        "due": desk.ago(-desk.rng.randint(1, 25))[:10] if desk.rng.random() < 0.6 else None,
        "comments": [],
        "archived": False,
    }
    return desk.add("cards", record | fields)


def new_titles(desk: Desk, count: int) -> list[str]:
    """Titles that no card has."""
    return [
        title.format(project=desk.one(desk.spare_projects))
        for title in desk.some(words()["card_titles"], count)
    ]


def twins(desk: Desk, **fields: Value) -> list[str]:
    """Plant two cards for the same job on different projects."""
    title = desk.word("card_titles")
    return [
        card(desk, title.format(project=project), **fields) for project in desk.some(desk.spare_projects, 2)
    ]


def spoken(desk: Desk, key: str) -> str:
    return f'the card "{desk.text("cards", key, "title")}"'


def created(title: str, column: str, **fields: Wanted) -> Add:
    """The goal of a new card, whose other fields are left as the dialog offers them."""
    untouched: Record = {
        "assignee": "Unassigned",
        "priority": "Medium",
        "label": "None",
        "comments": [],
        "archived": False,
    }
    free = dict.fromkeys(["number", "rank", "description"], anything)
    return Add("cards", {**untouched, **free, "title": says(title), "column": column, **fields})


def drag(key: str, column: str) -> list[Step]:
    return [Drag(item(key), f'[data-drop="{column}"]')]


def _choices(fields: dict[str, str]) -> list[Step]:
    return [step for name, value in fields.items() for step in pick(name.capitalize(), value, ".dialog")]


def edit(key: str, **fields: str) -> list[Step]:
    return [Click(item(key)), *_choices(fields), CLOSE]


def create(title: str, column: str, **fields: str) -> list[Step]:
    return [press(f"Add a card to {column}"), Type(title), *_choices(fields), press("Create card")]


CLOSE = press("Close", ".dialog")

"""One user's computer while a task is being drawn: who they are, how it looks, and its records."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from functools import cache
from pathlib import Path
from random import Random
from typing import Any, TypeVar

import yaml

from truegym.core.tasks.ids import Split
from truegym.envs.gui.families.goal import Record, Tables, Value

T = TypeVar("T")

APPS = {
    "mail": "Mail",
    "sheets": "Sheets",
    "files": "Files",
    "shop": "Shop",
    "board": "Board",
    "settings": "Settings",
}
_OPENING, _CLOSING, _DAY = (timedelta(hours=hours) for hours in (8, 19, 24))
_DEAL: tuple[Split, ...] = ("train", "validation", "train", "test", "train", "demo")


@cache
def words() -> dict[str, Any]:
    return dict(yaml.safe_load(Path(__file__).with_name("words.yaml").read_text(encoding="utf-8")))


def names_of(split: Split, kind: str) -> list[str]:
    """The surnames, companies or projects that belong to this split alone."""
    return [name for place, name in enumerate(words()[kind]) if _DEAL[place % len(_DEAL)] == split]


@dataclass(frozen=True)
class Person:
    first: str
    last: str
    company: str

    @property
    def name(self) -> str:
        return f"{self.first} {self.last}"

    @property
    def address(self) -> str:
        return f"{self.first}.{self.last}@{self.company}.example".lower()


class Desk:
    """The kits furnish it from `companies` and `projects`; a family plants its own items among theirs.

    No furnishing mentions a spare company or project, so that what a family says of one is unambiguous.
    """

    def __init__(self, rng: Random, split: Split) -> None:
        self.rng = rng
        self.tables: Tables = defaultdict(dict)
        self.now = datetime(2026, 1, 5, 13) + timedelta(days=rng.randrange(330), minutes=rng.randrange(280))
        companies = self.some(names_of(split, "companies"), 8)
        projects = self.some(names_of(split, "projects"), 8)
        self.companies, self.spare_companies = companies[:4], companies[4:]
        self.projects, self.spare_projects = projects[:4], projects[4:]
        names = zip(
            self.some(words()["first_names"], 14), self.some(names_of(split, "surnames"), 14), strict=True
        )
        people = [Person(first, last, companies[0]) for first, last in names]
        self.user, self.team, self.colleagues = people[0], people[1:6], people[1:11]
        self.strangers = people[11:]
        self.scene: dict[str, Value] = {
            "user": self.user.name,
            "address": self.user.address,
            "now": self.ago(0),
            "weekday": ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")[self.now.weekday()],
            "frame": rng.choice(["lights", "square", "round"]),
            "dock": rng.choice(["bottom", "bottom", "left", "right"]),
            "launchers": self.shuffled(APPS),
            "maximised": rng.random() < 0.3,
            "wallpaper": rng.randrange(360),
            "radius": rng.choice([2, 5, 8]),
            "padding": rng.choice([6, 7, 9]),
            "textSize": rng.choice([13, 14]),
        }

    def some(self, items: Iterable[T], count: int) -> list[T]:
        return self.rng.sample(list(items), count)

    def one(self, items: Iterable[T]) -> T:
        return self.rng.choice(list(items))

    def shuffled(self, items: Iterable[T]) -> list[T]:
        pool = list(items)
        return self.rng.sample(pool, len(pool))

    def word(self, kind: str) -> str:
        return str(self.one(words()[kind]))

    def listed(self, name: str) -> list[str]:
        """A list in the scene, such as the board's columns."""
        return strings(self.scene[name])

    def ago(self, days: float) -> str:
        """That moment, with each day's hours squeezed into office hours. Their order is kept."""
        moment = self.now - timedelta(days=days)
        midnight = datetime.combine(moment.date(), time())
        whole, last = (self.now - midnight,) * 2 if moment.date() == self.now.date() else (_DAY, _CLOSING)
        squeezed = _OPENING + (last - _OPENING) * ((moment - midnight) / whole)
        return (midnight + squeezed).isoformat(timespec="minutes")

    def add(self, table: str, record: Record) -> str:
        """Store a record under a key that says nothing about it."""
        key = f"k{self.rng.getrandbits(48):012x}"
        self.tables[table][key] = record
        return key

    def where(self, table: str, **fields: Value) -> list[str]:
        """The keys of the records that have these fields, in random order."""
        return self.shuffled(
            key for key, record in self.tables[table].items() if fields.items() <= record.items()
        )

    def text(self, table: str, key: str, field: str) -> str:
        return str(self.tables[table][key][field])


def strings(value: Value) -> list[str]:
    assert isinstance(value, list)
    return value

"""One user's computer while a task is being generated: its user, its appearance and its records."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from functools import cache
from itertools import cycle
from pathlib import Path
from random import Random
from typing import Any, TypeVar

import yaml

from truegym.core.tasks.ids import Split
from truegym.envs.gui.grading.goal import Record, Tables, Value, as_strings

T = TypeVar("T")

# Each application's id, and its name in the dock.
APPS = {app: app.capitalize() for app in ("mail", "sheets", "files", "shop", "board", "settings")}
_WORK_START, _WORK_END, _DAY = (timedelta(hours=hours) for hours in (8, 19, 24))
_SPLIT_CYCLE: tuple[Split, ...] = ("train", "validation", "train", "test", "train", "demo")


@cache
def load_words() -> dict[str, Any]:
    return dict(yaml.safe_load(Path(__file__).with_name("words.yaml").read_text(encoding="utf-8")))


def list_names(split: Split, kind: str) -> list[str]:
    """The surnames, companies or projects that only this split uses."""
    return [name for name, owner in zip(load_words()[kind], cycle(_SPLIT_CYCLE)) if owner == split]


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


class Computer:
    """The applications fill it with records about `companies` and `projects`, and a family adds its own.

    Only a family uses the spare companies and projects, so an instruction that names one is unambiguous.
    """

    def __init__(self, rng: Random, split: Split) -> None:
        self.rng = rng
        self.tables: Tables = defaultdict(dict)
        self.now = datetime(2026, 1, 5, 13) + timedelta(days=rng.randrange(330), minutes=rng.randrange(280))
        companies = self.sample(list_names(split, "companies"), 8)
        projects = self.sample(list_names(split, "projects"), 8)
        self.companies, self.spare_companies = companies[:4], companies[4:]
        self.projects, self.spare_projects = projects[:4], projects[4:]
        first_names = self.sample(load_words()["first_names"], 14)
        surnames = self.sample(list_names(split, "surnames"), 14)
        people = [Person(*name, companies[0]) for name in zip(first_names, surnames, strict=True)]
        self.user, self.team, self.colleagues = people[0], people[1:6], people[1:11]
        self.strangers = people[11:]
        self.scene: dict[str, Value] = {
            "user": self.user.name,
            "address": self.user.address,
            "now": self.format_ago(0),
            "weekday": ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")[self.now.weekday()],
            "frame": rng.choice(["lights", "square", "round"]),
            "dock": rng.choice(["bottom", "bottom", "left", "right"]),
            "launchers": self.shuffle(APPS),
            "maximised": rng.random() < 0.3,
            "wallpaper": rng.randrange(360),
            "radius": rng.choice([2, 5, 8]),
            "padding": rng.choice([6, 7, 9]),
            "textSize": rng.choice([13, 14]),
        }

    def sample(self, items: Iterable[T], count: int) -> list[T]:
        return self.rng.sample(list(items), count)

    def choose(self, items: Iterable[T]) -> T:
        return self.rng.choice(list(items))

    def shuffle(self, items: Iterable[T]) -> list[T]:
        pool = list(items)
        return self.rng.sample(pool, len(pool))

    def choose_word(self, kind: str) -> str:
        return str(self.choose(load_words()[kind]))

    def get_list(self, name: str) -> list[str]:
        """A list in the scene, such as the board's columns."""
        return as_strings(self.scene[name])

    def format_ago(self, days: float) -> str:
        """The time that many days ago. Each day is scaled to office hours, which keeps times in order."""
        moment = self.now - timedelta(days=days)
        midnight = datetime.combine(moment.date(), time())
        whole, last = (self.now - midnight,) * 2 if moment.date() == self.now.date() else (_DAY, _WORK_END)
        scaled = _WORK_START + (last - _WORK_START) * ((moment - midnight) / whole)
        return (midnight + scaled).isoformat(timespec="minutes")

    def add(self, table: str, record: Record) -> str:
        """Store a record under a random key, which reveals nothing about it."""
        key = f"k{self.rng.getrandbits(48):012x}"
        self.tables[table][key] = record
        return key

    def find(self, table: str, **fields: Value) -> list[str]:
        """The keys of the records that have these fields, in random order."""
        records = self.tables[table]
        return self.shuffle(key for key, record in records.items() if fields.items() <= record.items())

    def get_text(self, table: str, key: str, field: str) -> str:
        return str(self.tables[table][key][field])

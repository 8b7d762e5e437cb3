"""Generate tables, with one small method for each role that a column can have."""

import datetime
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

from truegym.envs.skills.child.frames import Column, Kind, Table
from truegym.envs.skills.tasks.builtin.catalog import Domain, load_catalog

_GAP_SHARE = 0.18
_DIRTY_SHARE = 0.4
# In a date column with ties, this share of the dates is moved back to the same day of the week.
_WEEKLY_SHARE = 0.8
_DATE_SPAN_DAYS = 75
_FIRST_DAY = datetime.date(2021, 1, 1).toordinal()
_MONEY_COLUMNS = ("paid", "owed", "budget", "deposit", "charge", "credit")


@dataclass(frozen=True, slots=True)
class ColumnSpec:
    name: str
    role: str
    # Any of "gaps", "ties" and "dirty".
    flaws: tuple[str, ...] = ()
    # A value that the question compares with. Some rows equal it, so that `<` and `<=` differ.
    threshold: int | None = None


def generate_table(rng: Random, domain: Domain, specs: Sequence[ColumnSpec], rows: int) -> Table:
    """Make a table of the given columns, after an `id` column that is unique and unsorted."""
    drawer = Drawer(rng, domain, rows)
    columns = [Column("id", "int", drawer.ids)]
    for spec in specs:
        cells = ROLES[spec.role].draw(drawer, spec)
        if "dirty" in spec.flaws:
            cells = [_make_dirty(rng, cell) if rng.random() < _DIRTY_SHARE else cell for cell in cells]
        if "gaps" in spec.flaws:
            cells = [None if rng.random() < _GAP_SHARE else cell for cell in cells]
        columns.append(Column(spec.name, ROLES[spec.role].kind, cells))
    return tuple(columns)


def _make_dirty(rng: Random, text: str) -> str:
    spellings = (text.upper(), text.lower(), f" {text}", f"{text.lower()} ", f"{text.replace(' ', '  ')} ")
    return rng.choice(spellings)


class Drawer:
    """Draws the columns of one table, which share each row's id and day."""

    def __init__(self, rng: Random, domain: Domain, rows: int) -> None:
        self.rng, self.domain, self.rows, self.names = rng, domain, rows, load_catalog().names
        start = _FIRST_DAY + rng.randrange(1400)
        self.days = self.choose(range(start, start + _DATE_SPAN_DAYS))
        self.ids = rng.sample(range(100, 1000), rows)

    def choose(self, options: Sequence[Any], weights: Sequence[float] | None = None) -> list[Any]:
        return self.rng.choices(options, weights, k=self.rows)

    def draw_category(self, spec: ColumnSpec) -> list[str]:
        options = self.domain.categories[spec.name]
        return self.choose(options, [self.rng.randint(1, 3) for _ in options])

    def draw_amount(self, spec: ColumnSpec) -> list[float]:
        # Quarters are exact in binary, so a sum does not depend on the order in which it is added up.
        low, high = self.domain.amounts[spec.name]
        cells = [quarters / 4 for quarters in self.rng.sample(range(4 * low, 4 * high), self.rows)]
        if "ties" in spec.flaws:
            cells = self.choose(cells[: self.rows // 2])
        if spec.threshold is not None:
            cells = [float(spec.threshold) if self.rng.random() < 0.12 else cell for cell in cells]
        return cells

    def draw_count(self, spec: ColumnSpec) -> list[int]:
        low, high = self.domain.counts[spec.name]
        return self.choose(range(low, high + 1))

    def draw_date(self, spec: ColumnSpec) -> list[str]:
        days = self.days
        if "ties" in spec.flaws:
            days = [day - day % 7 if self.rng.random() < _WEEKLY_SHARE else day for day in days]
        return [datetime.date.fromordinal(day).isoformat() for day in days]

    def draw_later_date(self, spec: ColumnSpec) -> list[str]:
        return [datetime.date.fromordinal(day + self.rng.randint(1, 14)).isoformat() for day in self.days]

    def draw_date_text(self, spec: ColumnSpec) -> list[str]:
        texts = (f"{datetime.date.fromordinal(day):%d/%m/%Y}" for day in self.days)
        return [self.rng.choice(("tbd", "-", "soon")) if self.rng.random() < 0.1 else text for text in texts]

    def draw_person(self, spec: ColumnSpec) -> list[str]:
        pairs = zip(self.choose(self.names["given"]), self.choose(self.names["family"]), strict=True)
        return self.choose([f"{given} {family}" for given, family in pairs][: self.rows * 2 // 3])

    def draw_email(self, spec: ColumnSpec) -> list[str]:
        pairs = zip(self.choose(self.names["given"]), self.choose(self.names["hosts"]), strict=True)
        return self.choose([f"{given.lower()}@{host}" for given, host in pairs][: self.rows * 2 // 3])

    def draw_code(self, spec: ColumnSpec) -> list[str]:
        prefixes = ["".join(self.rng.sample("ABCDKMRTX", 2)) for _ in range(3)]
        lengths = self.choose((3, 4, 5), (1, 6, 1))
        return [f"{self.rng.choice(prefixes)}-{self.rng.randrange(10 ** (n - 1), 10**n)}" for n in lengths]

    def draw_tags(self, spec: ColumnSpec) -> list[str]:
        options, separators = self.domain.tags[spec.name], self.choose((";", "; "))
        return [separator.join(self.rng.sample(options, self.rng.randint(1, 3))) for separator in separators]

    def draw_money(self, spec: ColumnSpec) -> list[str]:
        texts = (f"${quarters / 4:,.2f}" for quarters in self.choose(range(20, 12_000)))
        return [f"({text})" if self.rng.random() < 0.15 else text for text in texts]

    def draw_parent(self, spec: ColumnSpec) -> list[int | None]:
        # Each row points to an earlier one, so there is no cycle, and the first rows make sense alone.
        earlier = (self.ids[:row] for row in range(self.rows))
        return [self.rng.choice(ids) if ids and self.rng.random() < 0.8 else None for ids in earlier]


class Role(NamedTuple):
    kind: Kind
    list_names: Callable[[Domain], Sequence[str]]
    draw: Callable[[Drawer, ColumnSpec], list[Any]]


ROLES = {
    "category": Role("text", lambda domain: list(domain.categories), Drawer.draw_category),
    "amount": Role("float", lambda domain: list(domain.amounts), Drawer.draw_amount),
    "count": Role("int", lambda domain: list(domain.counts), Drawer.draw_count),
    "flag": Role("bool", lambda domain: [domain.flag], lambda drawer, _: drawer.choose((True, False))),
    "date": Role("date", lambda domain: domain.dates[:1], Drawer.draw_date),
    "later_date": Role("date", lambda domain: domain.dates[1:], Drawer.draw_later_date),
    "date_text": Role("text", lambda domain: domain.dates, Drawer.draw_date_text),
    "person": Role("text", lambda domain: [domain.person], Drawer.draw_person),
    "email": Role("text", lambda domain: [domain.person], Drawer.draw_email),
    "code": Role("text", lambda domain: [domain.code], Drawer.draw_code),
    "tags": Role("text", lambda domain: list(domain.tags), Drawer.draw_tags),
    "money": Role("text", lambda domain: _MONEY_COLUMNS, Drawer.draw_money),
    "parent": Role("int", lambda domain: [domain.parent], Drawer.draw_parent),
}

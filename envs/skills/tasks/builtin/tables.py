"""Generate tables: one small function for each kind of column."""

import datetime
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

from truegym.envs.skills.child.frames import Column, Kind, Table
from truegym.envs.skills.tasks.builtin.catalog import Domain, names

_GAP_SHARE = 0.18
_DIRTY_SHARE = 0.4
# Of dates with ties, this share falls on one day of the week.
_WEEKLY_SHARE = 0.8
_DATE_SPAN = 75
_FIRST_DAY = datetime.date(2021, 1, 1).toordinal()


@dataclass(frozen=True, slots=True)
class ColumnPlan:
    name: str
    role: str
    # Any of "gaps", "ties" and "dirty".
    flaws: frozenset[str] = frozenset()
    # A value that a question compares with, and that some rows must therefore equal.
    level: int | None = None


class _Sheet(NamedTuple):
    """What the columns of one table have in common."""

    random: Random
    domain: Domain
    ids: list[int]
    days: list[int]

    def choices(self, options: Sequence[Any], weights: Sequence[float] | None = None) -> list[Any]:
        return self.random.choices(options, weights, k=len(self.ids))


def generate(random: Random, domain: Domain, plans: Sequence[ColumnPlan], rows: int) -> Table:
    """A table of `id`, which is unique and in no order, and the planned columns."""
    start = _FIRST_DAY + random.randrange(1400)
    days = random.choices(range(start, start + _DATE_SPAN), k=rows)
    sheet = _Sheet(random, domain, random.sample(range(100, 1000), rows), days)
    columns = [Column("id", "int", sheet.ids)]
    for plan in plans:
        role = ROLES[plan.role]
        cells = role.cells(sheet, plan)
        if "dirty" in plan.flaws:
            cells = [_dirtied(random, cell) if random.random() < _DIRTY_SHARE else cell for cell in cells]
        if "gaps" in plan.flaws:
            cells = [None if random.random() < _GAP_SHARE else cell for cell in cells]
        columns.append(Column(plan.name, role.kind, cells))
    return tuple(columns)


def _dirtied(random: Random, text: str) -> str:
    spellings = (text.upper(), text.lower(), f" {text}", f"{text.lower()} ", f"{text.replace(' ', '  ')} ")
    return random.choice(spellings)


def _category(sheet: _Sheet, plan: ColumnPlan) -> list[Any]:
    options = sheet.domain.categories[plan.name]
    return sheet.choices(options, [sheet.random.randint(1, 3) for _ in options])


def _amount(sheet: _Sheet, plan: ColumnPlan) -> list[Any]:
    # Quarters are exact in binary, so a sum does not depend on the order in which it is added up.
    low, high = sheet.domain.amounts[plan.name]
    cells = [quarters / 4 for quarters in sheet.random.sample(range(4 * low, 4 * high), len(sheet.ids))]
    if "ties" in plan.flaws:
        cells = sheet.choices(cells[: len(cells) // 2])
    if plan.level is not None:
        cells = [float(plan.level) if sheet.random.random() < 0.12 else cell for cell in cells]
    return cells


def _count(sheet: _Sheet, plan: ColumnPlan) -> list[Any]:
    low, high = sheet.domain.counts[plan.name]
    return sheet.choices(range(low, high + 1))


def _flag(sheet: _Sheet, plan: ColumnPlan) -> list[Any]:
    return sheet.choices((True, False))


def _date(sheet: _Sheet, plan: ColumnPlan) -> list[Any]:
    days = sheet.days
    if "ties" in plan.flaws:
        days = [day - day % 7 if sheet.random.random() < _WEEKLY_SHARE else day for day in days]
    return [datetime.date.fromordinal(day).isoformat() for day in days]


def _later_date(sheet: _Sheet, plan: ColumnPlan) -> list[Any]:
    return [datetime.date.fromordinal(day + sheet.random.randint(1, 14)).isoformat() for day in sheet.days]


def _date_text(sheet: _Sheet, plan: ColumnPlan) -> list[Any]:
    texts = (f"{datetime.date.fromordinal(day):%d/%m/%Y}" for day in sheet.days)
    return [sheet.random.choice(("tbd", "-", "soon")) if sheet.random.random() < 0.1 else t for t in texts]


def _person(sheet: _Sheet, plan: ColumnPlan) -> list[Any]:
    pairs = zip(sheet.choices(names().given), sheet.choices(names().family), strict=True)
    people = [f"{given} {family}" for given, family in pairs]
    return sheet.choices(people[: len(people) * 2 // 3])


def _email(sheet: _Sheet, plan: ColumnPlan) -> list[Any]:
    pairs = zip(sheet.choices(names().given), sheet.choices(names().hosts), strict=True)
    addresses = [f"{given.lower()}@{host}" for given, host in pairs]
    return sheet.choices(addresses[: len(addresses) * 2 // 3])


def _code(sheet: _Sheet, plan: ColumnPlan) -> list[Any]:
    prefixes = ["".join(sheet.random.sample("ABCDKMRTX", 2)) for _ in range(3)]
    lengths = sheet.choices((3, 4, 5), (1, 6, 1))
    return [
        f"{sheet.random.choice(prefixes)}-{sheet.random.randrange(10 ** (n - 1), 10**n)}" for n in lengths
    ]


def _tags(sheet: _Sheet, plan: ColumnPlan) -> list[Any]:
    options = sheet.domain.tags[plan.name]
    separators = sheet.choices((";", "; "))
    return [mark.join(sheet.random.sample(options, sheet.random.randint(1, 3))) for mark in separators]


def _money(sheet: _Sheet, plan: ColumnPlan) -> list[Any]:
    texts = (f"${quarters / 4:,.2f}" for quarters in sheet.choices(range(20, 12_000)))
    return [f"({text})" if sheet.random.random() < 0.15 else text for text in texts]


def _parent(sheet: _Sheet, plan: ColumnPlan) -> list[Any]:
    # Each row points to an earlier one, so there is no cycle, and the first rows make sense alone.
    earlier = (sheet.ids[:row] for row in range(len(sheet.ids)))
    return [sheet.random.choice(ids) if ids and sheet.random.random() < 0.8 else None for ids in earlier]


class Role(NamedTuple):
    kind: Kind
    names: Callable[[Domain], Sequence[str]]
    cells: Callable[[_Sheet, ColumnPlan], list[Any]]


ROLES = {
    "category": Role("text", lambda domain: list(domain.categories), _category),
    "amount": Role("float", lambda domain: list(domain.amounts), _amount),
    "count": Role("int", lambda domain: list(domain.counts), _count),
    "flag": Role("bool", lambda domain: [domain.flag], _flag),
    "date": Role("date", lambda domain: domain.dates[:1], _date),
    "later_date": Role("date", lambda domain: domain.dates[1:], _later_date),
    "date_text": Role("text", lambda domain: domain.dates, _date_text),
    "person": Role("text", lambda domain: [domain.person], _person),
    "email": Role("text", lambda domain: [domain.person], _email),
    "code": Role("text", lambda domain: [domain.code], _code),
    "tags": Role("text", lambda domain: list(domain.tags), _tags),
    "money": Role("text", lambda domain: ["paid", "owed", "budget", "deposit", "charge", "credit"], _money),
    "parent": Role("int", lambda domain: [domain.parent], _parent),
}

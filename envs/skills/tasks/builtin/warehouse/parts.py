"""The parts, tables and levels in `data/`, read and checked once."""

from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from pydantic import BaseModel, ConfigDict

from truegym.envs.skills.child.frames import Kind
from truegym.envs.skills.tasks.builtin.catalog import read_yaml

DATA = Path(__file__).parent / "data"
ORDERS = 96

Group = Literal["foundations", "sale_flags", "sale_values", "month_flags", "month_values", "questions"]


class _Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Phrase(NamedTuple):
    """The same thing in English and in Python."""

    text: str
    code: str


class Part(_Entry):
    """A definition with choices left to make. In `text` and `code`, `{name}` is a slot or another term."""

    # Also the name of the function that `code` defines, and of the reference's skill.
    name: str
    group: Group
    title: str
    text: str
    code: str
    tables: tuple[str, ...] = ()
    # Whether the text says what the value must satisfy, and leaves it to the reader how to find it.
    is_implicit: bool = False
    # Whether its rules are not stated, and must be inferred from a ledger.
    has_lost_clauses: bool = False
    # Each slot's options. Those not chosen serve as misreadings, rivals in an open point, and amendments.
    slots: dict[str, dict[str, Phrase]] = {}
    # Slots whose options are numbers: listed, or drawn from an expression, so that a hidden row meets them.
    numbers: dict[str, tuple[int, ...]] = {}
    thresholds: dict[str, str] = {}
    # Slots that may change from a date on, since `code` reads them only for the sale or month at hand.
    datable: tuple[str, ...] = ()
    # Slots whose other options nobody would read by mistake.
    plain: tuple[str, ...] = ()
    # Further misreadings, each a replacement in `code`, and the part or extreme that one needs to matter.
    slips: dict[str, tuple[str, str]] = {}
    slips_with: dict[str, str] = {}

    @property
    def is_monthly(self) -> bool:
        return self.group.startswith("month") or self.name == "about_months"


class TableSpec(_Entry):
    columns: dict[str, Kind]
    note: str


class Level(_Entry):
    sale_steps: int
    checked_steps: int
    month_steps: int
    implicit_steps: int
    flags: int
    extremes: int
    open_points: int
    controls: Literal["channel", "none"]
    lost_clauses: int = 0
    ledger_lines: int = 0
    failing_width: int = 0
    visible_orders: int = ORDERS
    questions: int
    amendments: int
    local_amendments: int
    tries: int
    looks: int


class Catalog(_Entry):
    parts: dict[str, Part]
    conditions: dict[int, dict[str, Phrase]]
    facts: dict[str, Phrase]
    tables: dict[str, TableSpec]
    levels: dict[int, Level]
    held_out: frozenset[tuple[str, str]]

    def list_parts(self, group: Group) -> list[Part]:
        return [part for part in self.parts.values() if part.group == group]


@cache
def load_parts() -> Catalog:
    parts = {
        name: Part(name=name, group=group, **entry)
        for group in get_args(Group)
        for name, entry in read_yaml(DATA / f"{group}.yaml").items()
    }
    others = {name: read_yaml(DATA / f"{name}.yaml") for name in ("conditions", "facts", "tables")}
    return Catalog(parts=parts, **others, **read_yaml(DATA / "levels.yaml"))


def list_levels() -> list[int]:
    """Every session needs these, so they are read without the parts."""
    return list(read_yaml(DATA / "levels.yaml")["levels"])

"""A term: a part with its choices made, which can be written in English and in Python."""

import datetime
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from string import ascii_lowercase
from typing import NamedTuple

from truegym.envs.skills.tasks.builtin.warehouse.parts import Part, Phrase
from truegym.envs.skills.templates import fill


class OpenPoint(NamedTuple):
    """A slot for which the handbook shows several options."""

    number: int
    options: tuple[str, ...]


class Cutover(NamedTuple):
    """A slot that keeps an older option for sales placed, or months that begin, before `day`."""

    slot: str
    older: str
    day: datetime.date


class Clause(NamedTuple):
    """A rule that adds `rate` times a size to the sales that meet its condition."""

    # The place of each fact in its term's list, and whether it must be true.
    condition: tuple[tuple[int, bool], ...]
    size: str
    rate: int

    @property
    def code(self) -> str:
        tests = [("" if is_true else "not ") + ascii_lowercase[place] for place, is_true in self.condition]
        return f"{self.rate} * {self.size} * ({' and '.join(tests)})"


@dataclass(frozen=True)
class Term:
    part: Part
    # What the part's other placeholders stand for, such as the term that it builds on.
    links: Mapping[str, Phrase]
    options: Mapping[str, Mapping[str, Phrase]]
    chosen: Mapping[str, str]
    open_points: Mapping[str, OpenPoint] = field(default_factory=dict)
    cutover: Cutover | None = None
    slip: tuple[str, str] | None = None
    # A version of one of its flags that holds for this term alone.
    local: "Term | None" = None
    # For a part with lost clauses: the names of the facts that they may ask about, and the clauses.
    facts: tuple[str, ...] = ()
    clauses: tuple[Clause, ...] = ()

    @property
    def name(self) -> str:
        return self.part.name

    @property
    def phrase(self) -> Phrase:
        """How other terms refer to this one."""
        return Phrase(self.part.title, self.name)

    def choose(self, slot: str, option: str) -> "Term":
        return replace(self, chosen={**self.chosen, slot: option})

    @cached_property
    def code(self) -> str:
        values = {slot: self.options[slot][option].code for slot, option in self.chosen.items()}
        values["clauses"] = " + ".join(clause.code for clause in self.clauses) or "0"
        if self.cutover:
            slot, older, day = self.cutover
            subject = "first_day(month)" if self.part.is_monthly else "sale.placed"
            is_new = f"{subject} >= date({day.year}, {day.month}, {day.day})"
            values[slot] = f"({values[slot]} if {is_new} else {self.options[slot][older].code})"
        template = self.part.code.replace(*self.slip) if self.slip else self.part.code
        code = _expand(template.rstrip(), values | {name: link.code for name, link in self.links.items()})
        if self.local is None:
            return code
        functions = "|".join(re.findall(r"^def (\w+)", self.local.code, re.MULTILINE))
        return re.sub(rf"\b({functions})\(", rf"\1_for_{self.name}(", f"{self.local.code}\n{code}")

    @property
    def text(self) -> str:
        values = {slot: self.options[slot][option].text for slot, option in self.chosen.items()}
        for slot, (number, options) in self.open_points.items():
            values[slot] = f"[open {number}: {' | '.join(self.options[slot][one].text for one in options)}]"
        return _expand(self.part.text, values | {name: link.text for name, link in self.links.items()})


# The terms in force, by name. Each comes after those that it uses.
Edition = Mapping[str, Term]


def _expand(template: str, values: Mapping[str, str]) -> str:
    """An option may hold placeholders too."""
    while (filled := fill(template, values)) != template:
        template = filled
    return template

"""Choose a pattern's parameters and columns, and run its programs on a table.

The code runs outside the sandbox here, so it must only ever come from the package's own patterns.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from random import Random

import pandas as pd

from truegym.envs.skills.child.encoding import encode
from truegym.envs.skills.child.frames import to_frame
from truegym.envs.skills.child.running import compile_program
from truegym.envs.skills.grading.comparison import is_same
from truegym.envs.skills.grading.values import Pairs, Series, Value, decode, is_blank
from truegym.envs.skills.tasks.builtin.catalog import Domain, Level, Pattern, load_catalog
from truegym.envs.skills.tasks.builtin.tables import ROLES, ColumnSpec
from truegym.envs.skills.tasks.questions import Case
from truegym.envs.skills.tasks.rounding import nudge_rounding
from truegym.envs.skills.templates import fill


@dataclass(frozen=True)
class Draft:
    """A pattern with its parameters and columns chosen, but no tables yet."""

    pattern: Pattern
    domain: Domain
    params: Mapping[str, str | int]
    columns: list[ColumnSpec]

    @property
    def ordered(self) -> bool:
        return self.pattern.ordered

    def run(self, template: str, frame: pd.DataFrame) -> Value:
        """Return None if the code fails, as it may on five rows whose values are all missing."""
        program = compile_program(fill(template, self.params))
        try:
            return decode(encode(program.run(frame)))
        except (AttributeError, LookupError, TypeError, ValueError):
            return None

    def find_new_answer(self, frame: pd.DataFrame, known: list[Value]) -> Value:
        """Return the right answer in the form that the question asks for, or None if it is blank or known."""
        value = self.run(self.pattern.template, frame)
        if isinstance(value, Series):
            value = Pairs(value.index.labels, value.items) if self.pattern.form == "mapping" else value.items
        is_new = not is_blank(value) and not any(is_same(other, value, self.ordered) for other in known)
        return value if is_new else None

    def passes(self, template: str, case: Case) -> bool:
        return gives_answer(fill(template, self.params), case, self.ordered)

    def is_rounding_safe(self, frame: pd.DataFrame) -> bool:
        values = [self.run(template, frame) for template in nudge_rounding(self.pattern.template)]
        return not values or is_same(values[0], values[1])


def gives_answer(code: str, case: Case, ordered: bool) -> bool:
    """Whether code that may fail in any way, such as a mutant, gives the case's answer."""
    try:
        value = decode(encode(compile_program(code).run(to_frame(case.df))))
    except Exception:
        return False
    return is_same(case.answer, value, ordered)


def make_draft(rng: Random, pattern: Pattern, level: Level) -> Draft:
    domain = rng.choice(list(load_catalog().domains.values()))
    params: dict[str, str | int] = {}
    columns: dict[str, ColumnSpec] = {}

    def add_column(role: str, *flaws: str) -> str:
        free = [name for name in ROLES[role].list_names(domain) if name not in columns]
        if name := rng.choice(free) if free else "":
            columns[name] = ColumnSpec(name, role, flaws)
        return name

    for param, kind in pattern.params.items():
        match kind.replace("..", " .. ").split():
            case [low, "..", high]:
                params[param] = rng.randint(int(low), int(high))
            case ["level", "of", other]:
                name = str(params[other])
                lowest, highest = (domain.amounts | domain.counts)[name]
                params[param] = threshold = rng.randint((2 * lowest + highest) // 3, (lowest + highest) // 2)
                columns[name] = replace(columns[name], threshold=threshold)
            case words:
                params[param] = add_column(*words)
    for distractor in rng.sample(level.distractors, 2):
        add_column(*distractor.split())
    return Draft(pattern, domain, params, rng.sample(list(columns.values()), len(columns)))

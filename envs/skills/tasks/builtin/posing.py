"""Make a question from a pattern, with hidden frames on which its likely mistakes are known to fail.

Only the package's own patterns run here, outside the sandbox.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from random import Random

import pandas as pd

from truegym.core.errors import Fault
from truegym.core.tasks.ids import Difficulty
from truegym.envs.skills.child.encoding import encode
from truegym.envs.skills.child.frames import Table, first_rows, to_frame
from truegym.envs.skills.child.running import compile_program
from truegym.envs.skills.grading.comparison import same
from truegym.envs.skills.grading.values import Pairs, Series, Value, decode, is_blank, literal
from truegym.envs.skills.tasks.builtin.catalog import Domain, Form, Pattern, domains
from truegym.envs.skills.tasks.builtin.tables import ROLES, ColumnPlan, generate
from truegym.envs.skills.tasks.questions import SNAPSHOT_ROWS, Call, Case, Question
from truegym.envs.skills.tasks.rounding import nudged
from truegym.envs.skills.templates import fill

HIDDEN_FRAMES = 2
_DRAFTS = 50
_TABLES_A_DRAFT = 40

_ROWS: dict[Difficulty, range] = {
    "easy": range(10, 17),
    "normal": range(16, 25),
    "hard": range(20, 31),
    "expert": range(24, 35),
}
# Columns that a question does not need, as (role, flaws).
_DISTRACTORS: dict[Difficulty, tuple[tuple[str, ...], ...]] = {
    "easy": (("category",), ("count",), ("person",), ("flag",)),
    "normal": (("category", "gaps"), ("count", "gaps"), ("amount", "gaps"), ("person",)),
    "hard": (("category", "dirty"), ("amount", "gaps"), ("later_date", "gaps"), ("code", "dirty")),
    "expert": (("category", "dirty"), ("amount", "gaps"), ("later_date", "gaps"), ("tags", "dirty")),
}
_FORMS: dict[Form, str] = {
    "value": "Answer with a single value.",
    "list": "Answer with a list or Series.",
    "set": "Answer with a list, in any order.",
    "mapping": "Answer with a dict or Series, in any order.",
    "table": "Answer with a DataFrame, its rows and columns in any order.",
    "rows": "Answer with a DataFrame.",
}


def pose(random: Random, pattern: Pattern, difficulty: Difficulty, taken: Collection[str] = ()) -> Question:
    """A question whose solution is none of `taken`."""
    for _ in range(_DRAFTS):
        draft = _draft(random, pattern, difficulty)
        if draft.filled(pattern.template) not in taken and (question := _completed(random, draft)):
            return question
    raise Fault(f"the pattern {pattern.name} gave no question that can be graded")


@dataclass(frozen=True)
class _Draft:
    pattern: Pattern
    domain: Domain
    params: Mapping[str, str | int]
    plans: tuple[ColumnPlan, ...]
    rows: range

    @property
    def ordered(self) -> bool:
        return self.pattern.form in ("list", "rows")

    def filled(self, template: str) -> str:
        return fill(template, self.params)

    def value(self, template: str, frame: pd.DataFrame) -> Value:
        """None where the code fails, as it may on five rows that are all missing."""
        program = compile_program(self.filled(template))
        try:
            return decode(encode(program.run(frame)))
        except (AttributeError, LookupError, TypeError, ValueError):
            return None

    def answer(self, frame: pd.DataFrame) -> Value:
        """The reference's value in the form that the question asks for."""
        value = self.value(self.pattern.template, frame)
        if not isinstance(value, Series):
            return value
        return Pairs(value.index.labels, value.items) if self.pattern.form == "mapping" else value.items

    def rounds_safely(self, frame: pd.DataFrame) -> bool:
        values = [self.value(template, frame) for template in nudged(self.pattern.template)]
        return not values or same(*values)

    def tables(self, random: Random) -> Iterator[Table]:
        for _ in range(_TABLES_A_DRAFT):
            yield generate(random, self.domain, self.plans, random.choice(self.rows))


def _draft(random: Random, pattern: Pattern, difficulty: Difficulty) -> _Draft:
    domain = random.choice(domains())
    params: dict[str, str | int] = {}
    plans: dict[str, ColumnPlan] = {}

    def add_column(role: str, *flaws: str) -> str:
        free = [name for name in ROLES[role].names(domain) if name not in plans]
        name = random.choice(free) if free else ""
        if name:
            plans[name] = ColumnPlan(name, role, frozenset(flaws))
        return name

    for param, kind in pattern.params.items():
        match kind.replace("..", " .. ").split():
            case [low, "..", high]:
                params[param] = random.randint(int(low), int(high))
            case ["level", "of", other]:
                column = str(params[other])
                least, most = (domain.amounts | domain.counts)[column]
                params[param] = level = random.randint((2 * least + most) // 3, (least + most) // 2)
                plans[column] = replace(plans[column], level=level)
            case words:
                params[param] = add_column(*words)
    for distractor in random.sample(_DISTRACTORS[difficulty], 2):
        add_column(*distractor)
    shuffled = random.sample(list(plans.values()), len(plans))
    return _Draft(pattern, domain, params, tuple(shuffled), _ROWS[difficulty])


def _completed(random: Random, draft: _Draft) -> Question | None:
    tables = draft.tables(random)
    shown = _visible(draft, tables)
    if shown is None:
        return None
    visible, example = shown
    hidden = tuple(islice(_hidden(draft, tables, [example, visible.answer]), HIDDEN_FRAMES))
    if len(hidden) < HIDDEN_FRAMES:
        return None
    pattern = draft.pattern
    wording = draft.filled(f"{random.choice(pattern.wordings)} {pattern.rules}")
    return Question(
        description=f"`df` holds {draft.domain.rows}. {wording} {_FORMS[pattern.form]}",
        solution=draft.filled(pattern.template),
        visible=visible,
        hidden=hidden,
        ordered=draft.ordered,
        example=literal(example),
        call=Call(pattern.name, pattern.template, draft.params),
    )


def _visible(draft: _Draft, tables: Iterator[Table]) -> tuple[Case, Value] | None:
    """A table whose first rows make a worked example that shows something, but not the answer."""
    for table in tables:
        head = to_frame(first_rows(table, SNAPSHOT_ROWS))
        example = draft.answer(head)
        if is_blank(example) or not draft.rounds_safely(head):
            continue
        frame = to_frame(table)
        answer = draft.answer(frame)
        if _is_new(draft, answer, [example]) and draft.rounds_safely(frame):
            return Case(table, answer), example
    return None


def _hidden(draft: _Draft, tables: Iterator[Table], answers: list[Value]) -> Iterator[Case]:
    """Cases with new answers. The last that is needed leaves no near miss standing."""
    misses = list(draft.pattern.near_misses.values())
    needed = HIDDEN_FRAMES
    for table in tables:
        frame = to_frame(table)
        answer = draft.answer(frame)
        if not _is_new(draft, answer, answers):
            continue
        passing = (miss for miss in misses if same(answer, draft.value(miss, frame), ordered=draft.ordered))
        standing = list(islice(passing, needed))
        if len(standing) < needed and draft.rounds_safely(frame):
            misses, needed = standing, needed - 1
            answers.append(answer)
            yield Case(table, answer)


def _is_new(draft: _Draft, answer: Value, others: list[Value]) -> bool:
    return not is_blank(answer) and not any(same(other, answer, ordered=draft.ordered) for other in others)

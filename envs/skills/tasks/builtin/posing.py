"""Make a question from a pattern, with hidden frames on which its likely mistakes are known to fail.

The code runs outside the sandbox here, so it must only ever come from the package's own patterns.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from random import Random

import pandas as pd

from truegym.core.errors import Fault
from truegym.envs.skills.child.encoding import encode
from truegym.envs.skills.child.frames import Table, take_rows, to_frame
from truegym.envs.skills.child.running import compile_program
from truegym.envs.skills.grading.comparison import is_same
from truegym.envs.skills.grading.values import Pairs, Series, Value, decode, is_blank, to_literal
from truegym.envs.skills.tasks.builtin.catalog import AnswerForm, Domain, Level, Pattern, load_catalog
from truegym.envs.skills.tasks.builtin.tables import ROLES, ColumnSpec, generate_table
from truegym.envs.skills.tasks.questions import SHOWN_ROWS, Call, Case, Question
from truegym.envs.skills.tasks.rounding import nudge_rounding
from truegym.envs.skills.templates import fill

HIDDEN_FRAMES = 2
_MAX_DRAFTS = 50
_MAX_TABLES_PER_DRAFT = 40

_FORM_INSTRUCTIONS: dict[AnswerForm, str] = {
    "value": "Answer with a single value.",
    "list": "Answer with a list or Series.",
    "set": "Answer with a list, in any order.",
    "mapping": "Answer with a dict or Series, in any order.",
    "table": "Answer with a DataFrame, its rows and columns in any order.",
    "rows": "Answer with a DataFrame.",
}


@dataclass(frozen=True)
class _Draft:
    """A pattern with its parameters and columns chosen, but no tables yet."""

    pattern: Pattern
    domain: Domain
    params: Mapping[str, str | int]
    columns: list[ColumnSpec]

    @property
    def ordered(self) -> bool:
        return self.pattern.form in ("list", "rows")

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

    def is_rounding_safe(self, frame: pd.DataFrame) -> bool:
        values = [self.run(template, frame) for template in nudge_rounding(self.pattern.template)]
        return not values or is_same(values[0], values[1])


def pose_question(rng: Random, pattern: Pattern, level: Level, taken: Collection[str] = ()) -> Question:
    """Make a question whose solution is not in `taken`."""
    for _ in range(_MAX_DRAFTS):
        draft = _make_draft(rng, pattern, level)
        if fill(pattern.template, draft.params) not in taken and (question := _finish(rng, draft, level)):
            return question
    raise Fault(f"the pattern {pattern.name} gave no question that can be graded")


def _make_draft(rng: Random, pattern: Pattern, level: Level) -> _Draft:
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
    return _Draft(pattern, domain, params, rng.sample(list(columns.values()), len(columns)))


def _finish(rng: Random, draft: _Draft, level: Level) -> Question | None:
    """Find tables for the draft. Return None if too few of those that are tried will do."""
    pattern, params = draft.pattern, draft.params
    sizes = (rng.randint(*level.rows) for _ in range(_MAX_TABLES_PER_DRAFT))
    tables = (generate_table(rng, draft.domain, draft.columns, size) for size in sizes)
    if (found := _find_visible(draft, tables)) is None:
        return None
    visible, example = found
    if (hidden := _find_hidden(draft, tables, [example, visible.answer])) is None:
        return None
    wording = fill(f"{rng.choice(pattern.wordings)} {pattern.conventions}", params)
    return Question(
        description=f"`df` holds {draft.domain.rows}. {wording} {_FORM_INSTRUCTIONS[pattern.form]}",
        solution=fill(pattern.template, params),
        visible=visible,
        hidden=hidden,
        ordered=draft.ordered,
        example=to_literal(example),
        call=Call(pattern.name, pattern.template, params),
        rewordings=tuple(fill(code, params) for code in pattern.also_right),
        near_misses=tuple((name, fill(code, params)) for name, code in pattern.near_misses.items()),
    )


def _find_visible(draft: _Draft, tables: Iterator[Table]) -> tuple[Case, Value] | None:
    """Find a table whose shown rows give an example that is neither blank nor the whole table's answer."""
    for table in tables:
        head = to_frame(take_rows(table, SHOWN_ROWS))
        if (example := draft.find_new_answer(head, [])) is None or not draft.is_rounding_safe(head):
            continue
        frame = to_frame(table)
        if (answer := draft.find_new_answer(frame, [example])) is not None and draft.is_rounding_safe(frame):
            return Case(table, answer), example
    return None


def _find_hidden(draft: _Draft, tables: Iterator[Table], known: list[Value]) -> tuple[Case, ...] | None:
    """Find cases with new answers, such that every near miss fails on at least one of them."""
    misses = list(draft.pattern.near_misses.values())
    hidden: list[Case] = []
    for table in tables:
        frame, needed = to_frame(table), HIDDEN_FRAMES - len(hidden)
        if (answer := draft.find_new_answer(frame, known + [case.answer for case in hidden])) is None:
            continue
        passing = (miss for miss in misses if is_same(answer, draft.run(miss, frame), draft.ordered))
        survivors = list(islice(passing, needed))
        if len(survivors) < needed and draft.is_rounding_safe(frame):
            misses, hidden = survivors, [*hidden, Case(table, answer)]
            if len(hidden) == HIDDEN_FRAMES:
                return tuple(hidden)
    return None

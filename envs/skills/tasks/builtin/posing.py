"""Make a question from a pattern, with hidden frames on which wrong programs are known to fail."""

from collections.abc import Collection, Iterator
from itertools import islice
from random import Random

from truegym.core.errors import Fault
from truegym.core.tasks.ids import make_rng
from truegym.envs.skills.child.frames import Table, take_rows, to_frame
from truegym.envs.skills.grading.comparison import is_same
from truegym.envs.skills.grading.values import Value, to_literal
from truegym.envs.skills.tasks.builtin.catalog import AnswerForm, Level, Pattern
from truegym.envs.skills.tasks.builtin.drafts import Draft, make_draft
from truegym.envs.skills.tasks.builtin.edges import make_edge_cases
from truegym.envs.skills.tasks.builtin.tables import generate_table
from truegym.envs.skills.tasks.questions import SHOWN_ROWS, Call, Case, Question
from truegym.envs.skills.templates import fill

RANDOM_FRAMES = 2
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


def pose_question(rng: Random, pattern: Pattern, level: Level, taken: Collection[str] = ()) -> Question:
    """Make a question whose solution is not in `taken`."""
    for _ in range(_MAX_DRAFTS):
        draft = make_draft(rng, pattern, level)
        if fill(pattern.template, draft.params) not in taken and (question := _finish(rng, draft, level)):
            return question
    raise Fault(f"the pattern {pattern.name} gave no question that can be graded")


def _finish(rng: Random, draft: Draft, level: Level) -> Question | None:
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
    # A released task depends on the order of the calls on `rng`, so the edge cases must make none.
    edges = make_edge_cases(make_rng("edges", visible.table), draft)
    return Question(
        description=f"`df` holds {draft.domain.rows}. {wording} {_FORM_INSTRUCTIONS[pattern.form]}",
        solution=fill(pattern.template, params),
        visible=visible,
        hidden=hidden + edges,
        ordered=draft.ordered,
        example=to_literal(example),
        call=Call(pattern.name, pattern.template, params),
        rewordings=tuple(fill(code, params) for code in pattern.also_right),
        near_misses=tuple((name, fill(code, params)) for name, code in pattern.near_misses.items()),
    )


def _find_visible(draft: Draft, tables: Iterator[Table]) -> tuple[Case, Value] | None:
    """Find a table whose shown rows give an example that is neither blank nor the whole table's answer."""
    for table in tables:
        head = to_frame(take_rows(table, SHOWN_ROWS))
        if (example := draft.find_new_answer(head, [])) is None or not draft.is_rounding_safe(head):
            continue
        frame = to_frame(table)
        if (answer := draft.find_new_answer(frame, [example])) is not None and draft.is_rounding_safe(frame):
            return Case(table, answer), example
    return None


def _find_hidden(draft: Draft, tables: Iterator[Table], known: list[Value]) -> tuple[Case, ...] | None:
    """Find cases with new answers, such that every near miss fails on at least one of them."""
    misses = list(draft.pattern.near_misses.values())
    hidden: list[Case] = []
    for table in tables:
        frame, needed = to_frame(table), RANDOM_FRAMES - len(hidden)
        if (answer := draft.find_new_answer(frame, known + [case.answer for case in hidden])) is None:
            continue
        passing = (miss for miss in misses if is_same(answer, draft.run(miss, frame), draft.ordered))
        survivors = list(islice(passing, needed))
        if len(survivors) < needed and draft.is_rounding_safe(frame):
            misses, hidden = survivors, [*hidden, Case(table, answer)]
            if len(hidden) == RANDOM_FRAMES:
                return tuple(hidden)
    return None

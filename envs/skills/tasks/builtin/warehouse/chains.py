"""Generate a chain of questions about one warehouse."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from truegym.core.errors import Fault
from truegym.core.tasks.ids import TaskId
from truegym.envs.skills.child.encoding import encode
from truegym.envs.skills.child.frames import Database
from truegym.envs.skills.grading.linking import link
from truegym.envs.skills.grading.values import decode
from truegym.envs.skills.tasks.builtin.warehouse import wording
from truegym.envs.skills.tasks.builtin.warehouse.amendments import (
    Amendment,
    apply_amendments,
    draw_amendments,
)
from truegym.envs.skills.tasks.builtin.warehouse.books import Books
from truegym.envs.skills.tasks.builtin.warehouse.composing import (
    choose_parts,
    compose_edition,
    compose_questions,
)
from truegym.envs.skills.tasks.builtin.warehouse.lost_clauses import Ledger, compute_ledger
from truegym.envs.skills.tasks.builtin.warehouse.misreadings import (
    Coverage,
    Stage,
    Trial,
    cover,
    list_misreadings,
)
from truegym.envs.skills.tasks.builtin.warehouse.open_points import Totals, compute_totals, open_points
from truegym.envs.skills.tasks.builtin.warehouse.parts import Level, load_parts
from truegym.envs.skills.tasks.builtin.warehouse.records import (
    EXTREMES,
    Calendar,
    Rows,
    draw_rows,
    to_database,
)
from truegym.envs.skills.tasks.builtin.warehouse.terms import Edition, Term
from truegym.envs.skills.tasks.questions import Case, Chain, Composition, Question

FAMILY = "warehouse"
_MAX_DRAFTS = 50
_MAX_CANDIDATES = 8
# An answer with fewer different values says too little about the definitions under it.
_MIN_VALUES = 3


@dataclass(frozen=True)
class Plan:
    """A chain before it is put into words."""

    level: Level
    calendar: Calendar
    edition: Edition
    totals: Totals
    ledger: Ledger
    amendments: Sequence[Amendment]
    stages: Sequence[Stage]
    visible: Trial
    coverage: Coverage


def generate_chain(task_id: TaskId) -> Chain:
    return write_chain(draw_plan(task_id))


def write_chain(plan: Plan) -> Chain:
    handbook = wording.write_handbook(
        plan.edition, list(plan.visible.rows), plan.totals, plan.ledger, plan.calendar, plan.level
    )
    trials = [(trial, to_database(trial.rows)) for trial in (plan.visible, *plan.coverage.hidden)]
    return tuple(_pose(plan, position, handbook, trials) for position in range(len(plan.stages)))


def draw_plan(task_id: TaskId) -> Plan:
    rng, level = task_id.random(), load_parts().levels[task_id.level]
    for _ in range(_MAX_DRAFTS):
        if plan := _draft(rng, level, task_id.split == "test"):
            return plan
    raise Fault(f"{task_id} gave no chain that can be graded")


def _draft(rng: Random, level: Level, is_test: bool) -> Plan | None:
    # The books start between August and December, so they always cross the end of a year.
    calendar = Calendar(rng.randint(2019, 2026) * 12 + rng.randint(7, 11))
    parts = choose_parts(rng, level, is_test)
    tables = [name for name in load_parts().tables if any(name in part.tables for part in parts)]
    extremes = rng.sample(EXTREMES, level.extremes)
    shown = draw_rows(rng, calendar, tables, orders=level.visible_orders)
    first = draw_rows(rng, calendar, tables, extremes)
    edition = compose_edition(rng, parts, level, calendar, Books.open(first), Books.open(shown))
    if edition is None:
        return None
    books = Books.open(first).under(edition)
    if (questions := _choose_questions(rng, edition, books, level.questions)) is None:
        return None
    shown_books = Books.open(shown).under(edition)
    edition = open_points(rng, edition, shown_books, level)
    amendments = draw_amendments(rng, edition, questions, books, calendar, level)
    stages = [_make_stage(apply_amendments(edition, amendments, at), q) for at, q in enumerate(questions)]
    visible = Trial(shown, stages, shown_books)
    if not all(map(_is_telling, visible.answers)):
        return None

    def list_candidates(rows: Rows) -> Iterator[Trial]:
        yield Trial(rows, stages, books)
        for _ in range(_MAX_CANDIDATES - 1):
            yield Trial(draw_rows(rng, calendar, tables, extremes), stages)

    used = {name for stage in stages for name in stage.uses}
    misreadings = list_misreadings(edition, amendments, used, extremes)
    coverage = cover(misreadings, visible, list_candidates(first))
    totals = compute_totals(shown_books, edition, level)
    ledger = compute_ledger(shown_books, level) if level.lost_clauses else {}
    return Plan(level, calendar, edition, totals, ledger, amendments, stages, visible, coverage)


def _choose_questions(rng: Random, edition: Edition, books: Books, count: int) -> list[Term] | None:
    """For each place, take the first of several draws whose answer is telling."""
    draws = zip(*(compose_questions(rng, edition, count) for _ in range(4)), strict=True)
    chosen = [next((q for q in rivals if _is_telling(books.evaluate(q.code))), None) for rivals in draws]
    questions = [question for question in chosen if question]
    return questions if len({question.code for question in questions}) == count else None


def _is_telling(answer: dict[object, int]) -> bool:
    return len(set(answer.values())) >= _MIN_VALUES


def _make_stage(edition: Edition, question: Term) -> Stage:
    return Stage(edition, question, link(question.code, {n: term.code for n, term in edition.items()}).skills)


def _write_program(stage: Stage) -> str:
    return "\n".join([*(term.code for term in stage.edition.values()), stage.question.code])


def _pose(plan: Plan, position: int, handbook: str, trials: Sequence[tuple[Trial, Database]]) -> Question:
    stage, verdicts = plan.stages[position], plan.coverage.verdicts
    visible, *hidden = (Case(tables, decode(encode(trial.answers[position]))) for trial, tables in trials)
    functions = {name: term.code for name, term in stage.edition.items() if name in stage.uses}
    uncaught = [one for one, place in verdicts if place is None and stage is plan.stages[-1]]
    return Question(
        description=f"{stage.question.text} {wording.ANSWER_FORM}",
        solution=link(stage.question.code, functions).code,
        visible=visible,
        hidden=tuple(hidden),
        ordered=False,
        example=None,
        rewordings=(_write_program(stage),),
        near_misses=tuple((m.name, _write_program(m.apply(stage))) for m, at in verdicts if at == position),
        handbook="\n\n".join([handbook, *wording.write_amendments(plan.amendments, position)]),
        composition=Composition(
            functions, stage.question.code, tuple((m.name, _write_program(m.apply(stage))) for m in uncaught)
        ),
        tries=plan.level.tries,
        looks=plan.level.looks,
    )

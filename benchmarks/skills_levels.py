"""`skills` from level 5: the reference, variety, misreadings, scripts without a model, and speed."""

import math
import re
import statistics
from collections.abc import Iterator
from functools import partial
from random import Random

from benchmarks.harness import Figure, side_by_side, tree_cpu_seconds
from benchmarks.release import compare_with_release
from tests.warehouse_sql import list_disagreements
from truegym.core.tasks.ids import TaskId
from truegym.envs.skills import agents
from truegym.envs.skills.environment import SkillForgeEnvironment
from truegym.envs.skills.grading.grader import grade
from truegym.envs.skills.tasks.builtin.warehouse.chains import Plan, draw_plan, write_chain
from truegym.envs.skills.tasks.source import TASKS
from truegym.envs.spec import play

LEVELS = (5, 8, 12, 20)
TASKS_PER_LEVEL = 100
SQL_TASKS_PER_LEVEL = 10
SCRIPT_LEVEL = 8


def _describe_structure(plan: Plan) -> tuple[object, ...]:
    """Which part builds on which. Names, numbers, options, questions and amendments are left out."""
    return tuple(
        (name, *(link.code for link in t.links.values() if link.text)) for name, t in plan.edition.items()
    )


def _guess_open_points(plan: Plan, env: SkillForgeEnvironment) -> agents.Actions:
    """Is given the handbook as right code, and guesses the open points until the score rises."""
    rng, guess = Random(0), None
    points = [(name, *point) for name, term in plan.edition.items() for point in term.open_points.items()]
    while env.world.question:
        guess = guess or [rng.choice(point.options) for _, _, point in points]
        stage, score = plan.stages[env.world.position], env.observation.score
        terms = dict(stage.edition)
        for (name, slot, _), option in zip(points, guess, strict=True):
            terms[name] = terms[name].choose(slot, option)
        yield agents.send_code("\n".join(term.code for term in (*terms.values(), stage.question)))
        guess = guess if env.observation.score > score else None


def _count_tokens(text: str) -> int:
    """A rough count that errs high: every sign, and every three digits or six letters."""
    return len(re.findall(r"[A-Za-z]{1,6}|\d{1,3}|\S", text))


def _sweep(level: int) -> Iterator[Figure]:
    env, scores, sizes, structures, places, spaces, wrong = SkillForgeEnvironment(), [], [], set(), [], [], []
    scripts = {"textbook idioms": 0, "right code, with the open points guessed": 0}
    for index in range(TASKS_PER_LEVEL):
        plan = draw_plan(task_id := TaskId("skills", "test", level, index))
        # The environment would draw the same plan again.
        TASKS.cache(task_id, partial(write_chain, plan))
        sizes.append(_count_tokens(env.reset(task_id=str(task_id), skills={}).render()))
        start = env.snapshot()
        play(env, agents.reference)
        scores.append(env.observation.score)
        structures.add(_describe_structure(plan))
        places += [place for _, place in plan.coverage.verdicts]
        spaces.append(
            math.prod(len(p.options) for t in plan.edition.values() for p in t.open_points.values())
        )
        wrong += list_disagreements(plan) if index < SQL_TASKS_PER_LEVEL else []
        for name, policy in zip(scripts, (agents.weak, partial(_guess_open_points, plan)), strict=True):
            if level == SCRIPT_LEVEL:
                env.restore(start)
                play(env, policy)
                scripts[name] += env.observation.success
    detail = f"a median of {statistics.median(spaces):,.0f} combinations of open points"
    yield Figure(f"level {level}: the reference's lowest score", min(scores), detail, at_least=0.99)
    yield Figure(f"level {level}: distinct structures", len(structures), at_least=0.8 * TASKS_PER_LEVEL)
    yield Figure(f"level {level}: most tokens in a first observation", max(sizes), at_most=12_000)
    caught = len(places) - places.count(None)
    yield Figure(f"level {level}: share of misreadings caught", caught / len(places), f"of {len(places):,}")
    yield Figure(
        f"level {level}: disagreements with SQL", len(wrong), f"{SQL_TASKS_PER_LEVEL} tasks", at_most=0
    )
    for name, solved in scripts.items() if level == SCRIPT_LEVEL else ():
        yield Figure(f"level {level}: share solved by {name}", solved / TASKS_PER_LEVEL, at_most=0.1)


def _compare_right_answers() -> Figure:
    """Most of the reference's steps at level 8 only save a skill, so its mean step says little of this."""

    def grade_all(questions: list) -> None:
        assert all(grade(question.solution, question).correct for question in questions)

    sides = [
        [
            question
            for index in range(4)
            for question in TASKS.builtin(TaskId("skills", "train", level, index))
        ]
        for level in ("normal", SCRIPT_LEVEL)
    ]
    totals = side_by_side(*(partial(grade_all, side) for side in sides), calls=1, clock=tree_cpu_seconds)
    normal, high = (total / len(side) for total, side in zip(totals, sides, strict=True))
    name = f"grading a right answer at level {SCRIPT_LEVEL}, in those of today's normal"
    return Figure(name, high / normal, f"{high * 1e3:.1f} ms against {normal * 1e3:.1f} ms")


def measure_speed() -> Iterator[Figure]:
    yield from compare_with_release("skills", SCRIPT_LEVEL, tasks=6, max_step=3)
    yield _compare_right_answers()


def measure() -> Iterator[Figure]:
    for level in LEVELS:
        yield from _sweep(level)
    yield from measure_speed()

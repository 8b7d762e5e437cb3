"""Generate a chain: a few patterns, each repeated until a skill clearly saves characters."""

from random import Random

from truegym.core.tasks.ids import ALL_SPLITS, TaskId
from truegym.core.tasks.levels import DIFFICULTIES
from truegym.core.tasks.source import Family
from truegym.envs.skills.costs import compute_par
from truegym.envs.skills.tasks.builtin.catalog import Pattern, load_catalog
from truegym.envs.skills.tasks.builtin.posing import pose_question
from truegym.envs.skills.tasks.questions import Chain, Question
from truegym.envs.skills.templates import fill

MAX_QUESTIONS = 20
# A chain grows until par is at most this share of the cost of its shortest answers without skills.
MAX_PAR_SHARE = 0.8


def list_families() -> list[Family]:
    """Each pattern is a family: the chains in which it is the first pattern chosen."""
    patterns = load_catalog().patterns.values()
    return [Family(p.name, [p.level], ["test"] if p.held_out else ALL_SPLITS) for p in patterns]


def generate_chain(task_id: TaskId) -> Chain:
    rng, level = task_id.random(), load_catalog().levels[task_id.difficulty]
    patterns = choose_patterns(rng, task_id)
    min_questions = rng.randint(*level.min_questions)
    chain: list[Question] = []
    while len(chain) < MAX_QUESTIONS and (len(chain) < min_questions or not _is_worth_skills(chain)):
        taken = {question.solution for question in chain}
        chain.append(pose_question(rng, patterns[len(chain) % len(patterns)], level, taken))
    rng.shuffle(chain)
    return tuple(chain)


def choose_patterns(rng: Random, task_id: TaskId) -> list[Pattern]:
    """Choose the id's family or a random pattern of its level, then others of that level or the one below."""
    catalog, rank = load_catalog(), DIFFICULTIES.index(task_id.difficulty)
    levels = DIFFICULTIES[max(rank - 1, 0) : rank + 1]
    is_test = task_id.split == "test"
    pool = [p for p in catalog.patterns.values() if p.level in levels and (is_test or not p.held_out)]
    held_out = is_test and task_id.index % 2 == 0
    candidates = [p for p in pool if p.level == task_id.difficulty and p.held_out == held_out]
    first = catalog.patterns[task_id.variant] if task_id.variant else rng.choice(candidates)
    others = [pattern for pattern in pool if pattern is not first]
    return [first, *rng.sample(others, catalog.levels[task_id.difficulty].patterns - 1)]


def _is_worth_skills(chain: list[Question]) -> bool:
    return compute_par(chain) <= MAX_PAR_SHARE * sum(map(_measure_shortest_answer, chain))


def _measure_shortest_answer(question: Question) -> int:
    if question.call and (code := load_catalog().patterns[question.call.name].sized_by):
        return len(fill(code, question.call.params))
    return len(question.shortest_answer)

"""Generate the task of an id: choose the parts that its split allows, and chain them into a route."""

from functools import reduce
from random import Random

from truegym.core.tasks.ids import Split, TaskId
from truegym.envs.algebra.forms.expressions import make_expression
from truegym.envs.algebra.forms.problem import FormProblem
from truegym.envs.algebra.tasks.builtin.forms import parts
from truegym.envs.algebra.tasks.builtin.forms.draft import Draft, Misfit
from truegym.envs.algebra.tasks.builtin.forms.levels import Level, get_level
from truegym.envs.algebra.tasks.builtin.forms.parts import OTHER_PARTS, Part
from truegym.envs.algebra.tasks.builtin.forms.trades import trade
from truegym.envs.algebra.tasks.task import FormTask

_LETTERS = "abcdfghkmnpqrstuvwxyz"
# Each task of these splits has one of its split's pairs, and no task of another split has that pair.
HELD_OUT_PAIRS: dict[Split, tuple[tuple[Part, Part], ...]] = {
    "validation": (
        (parts.take_out_common_factor, parts.complete_the_square),
        (parts.split_a_product, parts.factor_by_division),
        (parts.multiply_out, parts.factor_difference_of_squares),
        (parts.share_out, parts.factor_by_grouping),
    ),
    "test": (
        (parts.take_out_common_factor, parts.factor_by_division),
        (parts.split_a_product, parts.factor_difference_of_squares),
        (parts.multiply_out, parts.share_out),
        (parts.complete_the_square, parts.factor_by_grouping),
        (parts.take_out_common_factor, parts.multiply_out),
        (parts.share_out, parts.factor_difference_of_squares),
    ),
}


def choose_parts(rng: Random, level: Level, split: Split) -> list[Part]:
    barred = [pair for other, pairs in HELD_OUT_PAIRS.items() if other != split for pair in pairs]
    chosen = list(rng.choice(HELD_OUT_PAIRS.get(split, ((),))))
    while len(chosen) < level.other_parts:
        part = rng.choice(OTHER_PARTS)
        if not any({part, earlier} == set(pair) for earlier in chosen for pair in barred):
            chosen.append(part)
    chosen += [trade] * level.early_trades
    rng.shuffle(chosen)
    return chosen


def _build_route(draft: Draft, chosen: list[Part]) -> Draft:
    """The chosen parts, and then the trades that hide what they made."""
    level = draft.level
    first_products = max(2 + level.early_trades, level.products - level.other_parts - 1)
    draft = reduce(Draft.extend, [parts.add_product] * first_products + chosen, draft)
    missing = level.products - len(draft.list_products())
    hiding = [parts.add_product] * missing + [trade] * (level.trades - level.early_trades)
    return reduce(Draft.extend, hiding, draft)


def generate_form_task(task_id: TaskId) -> FormTask:
    # The task is the same whether or not the id names its family.
    rng = TaskId(task_id.env, task_id.split, task_id.difficulty, task_id.index).random("form")
    level = get_level(task_id.level)
    while True:
        # Each try chooses again, since some parts can't fit together in few variables.
        chosen = choose_parts(rng, level, task_id.split)
        empty = Draft(rng, level, rng.sample(_LETTERS, level.variables), make_expression([]))
        try:
            draft = _build_route(empty, chosen)
        except Misfit:
            continue
        problem = FormProblem(make_expression(draft.start_terms), draft.expression)
        is_all_changed = not {term.body for term in problem.start.terms}.intersection(draft.queue)
        if is_all_changed and (route := problem.number_route(draft.moves)):
            return FormTask(problem, tuple(route), len(route) + level.spare_steps)

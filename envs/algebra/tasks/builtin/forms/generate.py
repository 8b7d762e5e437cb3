"""Generate the task of an id: choose the parts that its split allows, and chain them into a route."""

from contextlib import suppress
from dataclasses import replace
from functools import cache, partial, reduce
from random import Random

from truegym.core.tasks.ids import Split, TaskId
from truegym.envs.algebra.forms.expressions import make_expression
from truegym.envs.algebra.forms.problem import FormProblem
from truegym.envs.algebra.tasks.builtin.forms import parts
from truegym.envs.algebra.tasks.builtin.forms.draft import Draft, Misfit
from truegym.envs.algebra.tasks.builtin.forms.levels import Level, get_level
from truegym.envs.algebra.tasks.builtin.forms.parts import OTHER_PARTS, Part
from truegym.envs.algebra.tasks.builtin.forms.trades import Trader, trade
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


def _chain_parts(draft: Draft, chosen: list[Part]) -> Draft:
    level = draft.level
    first_products = max(2 + level.early_trades, level.products - level.other_parts - 1)
    first: Part = partial(parts.add_products, total=first_products)
    draft = reduce(Draft.extend, [first, *chosen], draft)
    if len(draft.list_products()) >= level.products:
        return draft
    return draft.extend(partial(parts.add_products, total=level.products))


def _hide_by_trades(draft: Draft) -> FormTask:
    """The trades are made by the rules only when the route is asked for, which a reset doesn't do."""
    start = make_expression(draft.start_terms)
    if FormProblem(start, draft.expression).number_route(draft.moves) is None:
        raise Misfit
    trader = Trader(draft)
    trades = [trader.choose() for _ in range(draft.level.trades - draft.level.early_trades)]
    problem = FormProblem(start, trader.write_expression())
    if not {term.body for term in start.terms}.isdisjoint(term.body for term in problem.target.terms):
        raise Misfit

    @cache
    def find_route() -> list[int]:
        whole = replace(draft)
        for one in trades:
            trader.play(whole, one)
        route = problem.number_route(whole.moves)
        assert route is not None
        return route

    par = len(draft.moves) + 2 * len(trades)
    return FormTask(problem, par, par + draft.level.spare_steps, find_route)


def generate_form_task(task_id: TaskId) -> FormTask:
    # The task is the same whether or not the id names its family.
    rng = TaskId(task_id.env, task_id.split, task_id.difficulty, task_id.index).random("form")
    level = get_level(task_id.level)
    while True:
        # Each try chooses again, since some parts can't fit together in few variables.
        chosen = choose_parts(rng, level, task_id.split)
        empty = Draft(rng, level, rng.sample(_LETTERS, level.variables), make_expression([]))
        with suppress(Misfit):
            return _hide_by_trades(_chain_parts(empty, chosen))

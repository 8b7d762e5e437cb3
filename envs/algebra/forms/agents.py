"""Agents for tasks with a target. All but the reference read only the observation."""

from collections.abc import Iterator
from random import Random

from truegym.core.tasks.ids import make_rng
from truegym.envs.algebra.environment import AlgebraEnvironment
from truegym.envs.algebra.forms.problem import decode
from truegym.envs.algebra.forms.step import World
from truegym.envs.algebra.models import AlgebraAction, AlgebraObservation


def as_form_action(action: int) -> AlgebraAction:
    rule, node, other = decode(action)
    return AlgebraAction(rule=rule, node=node, other=other)


def follow_route(world: World) -> Iterator[AlgebraAction]:
    """The rest of the task's route. Away from the route there is none, since finding one is the task."""
    problem, route = world.task.problem, world.task.find_route()
    expression = problem.start
    for done, action in enumerate(route):
        if expression == world.expression:
            yield from map(as_form_action, route[done:])
            return
        expression = problem.apply(expression, *decode(action))


def find_nodes(observation: AlgebraObservation, rule: str) -> list[int]:
    return [number for number, node in enumerate(observation.nodes) if rule in node.moves]


def choose_randomly(observation: AlgebraObservation, rng: Random) -> AlgebraAction:
    moves = [(number, *move) for number, node in enumerate(observation.nodes) for move in node.moves.items()]
    node, rule, others = rng.choice(moves or [(-1, "expand", [])])
    return AlgebraAction(rule=rule, node=node, other=rng.choice(others) if others else None)


def collect_greedily(env: AlgebraEnvironment) -> Iterator[AlgebraAction]:
    """Collect two terms that share a factor and aren't the target's, or else make a random move."""
    rng = make_rng(env.observation.expression, "weak")
    while True:
        seen = env.observation
        wanted = {node.text for node in seen.nodes if node.in_target and node.kind == "term"}
        terms_by_factor: dict[str, list[int]] = {}
        term = 0
        for number, node in enumerate(seen.nodes):
            if node.kind == "term":
                term = number
            elif not node.in_target and seen.nodes[term].text not in wanted:
                terms_by_factor.setdefault(node.text, []).append(term)
        if sharing := [terms for terms in terms_by_factor.values() if len(terms) > 1]:
            one, other = rng.sample(rng.choice(sharing), 2)
            yield AlgebraAction(rule="collect", node=one, other=other)
        else:
            yield choose_randomly(seen, rng)

"""What it takes to win, and how far from that an expression is."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from operator import attrgetter

from truegym.core.errors import BadInput
from truegym.envs.algebra.engine.nodes import Node, Term
from truegym.envs.algebra.engine.sums import Equation, Sum, terms_of
from truegym.envs.algebra.grading import strategy


@dataclass(frozen=True)
class Goal:
    text: str
    # Zero exactly at the goal.
    distance: Callable[[Node], float]
    next_move: Callable[[Node], int]
    # Whether a move that misses loses. Where one right move wins, trying each in turn would need no reading.
    one_move: bool = False


def simplify(start: Node) -> Goal:
    if type(start) is Equation:
        raise BadInput("this is an equation: use the family `equation`, or none")
    text = "Simplify to a sum of unlike terms, with no brackets and nothing left to work out."
    return Goal(text, attrgetter("work"), strategy.simplifying_move)


def solve_equation(start: Node) -> Goal:
    if type(start) is not Equation:
        raise BadInput("the family `equation` needs an equation, such as 2x + 3 = 7")
    text = "Solve the equation: the variable alone on the left, and one number on the right."
    return Goal(text, attrgetter("work"), strategy.simplifying_move)


def bring_together(start: Node) -> Goal:
    _need_plain_sum(start)
    return Goal("Bring two like terms next to each other.", _narrowest_gap, strategy.nearing_move)


def group(start: Node) -> Goal:
    _need_plain_sum(start)
    return Goal("Reorder the sum so that all like terms stand together.", _total_gap, strategy.grouping_move)


def find_like_terms(start: Node) -> Goal:
    _need_plain_sum(start)
    terms = terms_of(start)
    places = {index: terms[index].text for pair in strategy.like_pairs(start) for index in pair}
    text = "Find a term that has a like term, and move or combine it. Any other move loses."
    return Goal(text, partial(_undisturbed, places), strategy.disturbing_move, one_move=True)


def _need_plain_sum(start: Node) -> None:
    if not all(type(term) is Term and term.coefficient for term in terms_of(start)):
        raise BadInput("this family needs a sum of plain terms, such as 4x + 2y + 3x")


def _narrowest_gap(node: Node) -> float:
    return node.narrowest if type(node) is Sum else 0


def _total_gap(node: Node) -> float:
    return node.gap if type(node) is Sum else 0


def _undisturbed(places: dict[int, str], node: Node) -> float:
    terms = terms_of(node)
    for index, text in places.items():
        if index >= len(terms) or terms[index].text != text:
            return 0
    return 1 if places else 0

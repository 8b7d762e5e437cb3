"""The goal of each family, and how far an expression is from it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from operator import attrgetter

from truegym.core.errors import BadInput
from truegym.envs.algebra.engine.nodes import Equation, Node, Term, get_terms
from truegym.envs.algebra.grading import strategy


@dataclass(frozen=True, slots=True)
class Goal:
    text: str
    # Zero exactly at the goal.
    distance: Callable[[Node], float]
    choose_move: Callable[[Node], int]
    # Whether the first legal move decides the episode. Otherwise an agent could win by trying each in turn.
    one_move: bool = False


def _simplify(start: Node) -> Goal:
    if type(start) is Equation:
        raise BadInput("this is an equation: use the family `equation`, or none")
    text = "Simplify to a sum of unlike terms, with no brackets and nothing left to work out."
    return Goal(text, attrgetter("work"), strategy.choose_simplifying_move)


def _solve_equation(start: Node) -> Goal:
    if type(start) is not Equation:
        raise BadInput("the family `equation` needs an equation, such as 2x + 3 = 7")
    text = "Solve the equation: the variable alone on the left, and one number on the right."
    return Goal(text, attrgetter("work"), strategy.choose_simplifying_move)


def _bring_together(start: Node) -> Goal:
    _require_plain_sum(start)
    text = "Bring two like terms next to each other."
    return Goal(text, attrgetter("min_gap"), strategy.choose_gathering_move)


def _group(start: Node) -> Goal:
    _require_plain_sum(start)
    text = "Reorder the sum so that all like terms stand together."
    return Goal(text, attrgetter("total_gap"), strategy.choose_grouping_move)


def _find_like_terms(start: Node) -> Goal:
    _require_plain_sum(start)
    terms = get_terms(start)
    like_terms = {index: terms[index].text for pair in strategy.find_like_pairs(start) for index in pair}
    text = "Find a term that has a like term, and move or combine it. Any other move loses."
    return Goal(text, partial(_measure_unmoved, like_terms), strategy.choose_like_term_move, one_move=True)


def _require_plain_sum(start: Node) -> None:
    if not all(type(term) is Term and term.coefficient for term in get_terms(start)):
        raise BadInput("this family needs a sum of plain terms, such as 4x + 2y + 3x")


def _measure_unmoved(like_terms: dict[int, str], node: Node) -> float:
    """1 while every like term is still at its index, and 0 once any has moved or been combined."""
    terms = get_terms(node)
    for index, text in like_terms.items():
        if index >= len(terms) or terms[index].text != text:
            return 0
    return 1 if like_terms else 0


DEFAULT_FAMILY = "poly"
# Its goal is a target, which the `forms` package judges.
FORM_FAMILY = "form"
# For each family, a function that checks the start expression and returns its goal.
GOALS: dict[str, Callable[[Node], Goal]] = {
    **dict.fromkeys(("poly", "blockers", "combine", "complex", "binomial"), _simplify),
    "commute": _bring_together,
    "grouping": _group,
    "haystack": _find_like_terms,
    "equation": _solve_equation,
}
FAMILY_NAMES = (*GOALS, FORM_FAMILY)


def check_family(name: str | None) -> None:
    """Check a family's name without the task source, whose imports are too slow for `truegym solve`."""
    if name is not None and name not in FAMILY_NAMES:
        raise BadInput(f"family: there is no family {name!r:.60}; choose from {', '.join(FAMILY_NAMES)}")


def check_target(family: str | None, has_target: bool) -> None:
    if family is not None and has_target != (family == FORM_FAMILY):
        raise BadInput(f"the family `{family:.60}` {'takes no' if has_target else 'needs a'} target")

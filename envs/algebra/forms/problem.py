"""An expression with its target, and the numbered moves between them.

The target's nodes come first, so they keep their numbers. A move is the integer
`(node * MAX_NODES + other) * len(RULES) + rule`.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from truegym.core.errors import Refusal
from truegym.envs.algebra.forms.expressions import Bracket, Expression, Factor, Node, Term
from truegym.envs.algebra.forms.rules import RULE_NUMBERS, RULES, Other, Rule, find_divisor

# For the target and the expression together.
MAX_NODES = 192
# This also bounds the size of numbers.
MAX_CHARACTERS = 2000
ACTION_COUNT = MAX_NODES * MAX_NODES * len(RULES)

RULES_TEXT = "\n".join(
    [
        "A move is a `rule`, a `node` and, for most rules, an `other`, by the numbers shown in square "
        "brackets. The node is always in the expression. A factor is a variable or a bracket, never a "
        "number. A move that doesn't fit its rule costs a step. The rules:",
        *(rule.describe() for rule in RULES),
        "After every move, at no cost: like terms (those with the same factors) are added up, terms and "
        "factors are sorted, a bracket that has one term left is dropped, and one that starts with a minus "
        "has that sign taken outside. A bracket that is the whole expression is dropped too. Nothing else "
        "changes: (2x + 4) and 2(x + 2) are different forms, and so are y + (x + 2) and y + x + 2. "
        "The expression's nodes are renumbered after every move, in the sorted order, so take each move's "
        "numbers from the latest listing. The target's nodes keep their numbers. "
        f"There may be {MAX_NODES} nodes in all, and {MAX_CHARACTERS} characters in the expression.",
    ]
)


class Move(NamedTuple):
    """A move by what it acts on, which holds however the nodes are numbered."""

    rule: Rule
    node: Node
    other: Node


def encode(rule: str, node: int, other: int | None) -> int:
    number = RULE_NUMBERS[rule]
    second = 0 if other is None or RULES[number].other is Other.NOTHING else other
    return (node * MAX_NODES + second) * len(RULES) + number


def decode(action: int) -> tuple[str, int, int | None]:
    pair, number = divmod(action, len(RULES))
    node, other = divmod(pair, MAX_NODES)
    return RULES[number].name, node, None if RULES[number].other is Other.NOTHING else other


@dataclass(frozen=True)
class FormProblem:
    start: Expression
    target: Expression

    @cached_property
    def target_nodes(self) -> list[Node]:
        """After the target's own come the brackets inside its brackets, which must be built first."""
        own = self.target.nodes
        known = {node.factor for node in own}
        nested = {node.factor: node for node in _list_brackets(self.target.terms) if node.factor not in known}
        return [*own, *nested.values()]

    def list_nodes(self, expression: Expression) -> list[Node]:
        return self.target_nodes + expression.nodes

    def is_within_limits(self, expression: Expression) -> bool:
        count = len(self.target_nodes) + sum([1 + len(term.powers) for term in expression.terms])
        return count <= MAX_NODES and len(expression.text) <= MAX_CHARACTERS

    def list_moves(self, expression: Expression) -> Iterator[tuple[Rule, int, list[int]]]:
        """Each rule and node that fit, with the others that may go with them. Of equal factors, the first."""
        nodes, first = self.list_nodes(expression), len(self.target_nodes)
        factors: dict[Factor, int] = {}
        for number, (_, factor) in enumerate(nodes):
            if factor:
                factors.setdefault(factor, number)
        brackets = [(factor, number) for factor, number in factors.items() if isinstance(factor, Bracket)]
        # Most terms are products of brackets that are in no other bracket, and need no search for divisors.
        inner = set().union(*[bracket.factors for bracket, _ in brackets])
        numbers = list(factors.values())
        terms = [number for number in range(first, len(nodes)) if nodes[number].factor is None]
        list_others: dict[Other, Callable[[int], list[int]]] = {
            Other.NOTHING: lambda _: [],
            Other.FACTOR: lambda _: numbers.copy(),
            Other.TERM: lambda node: [other for other in terms if other != node],
            Other.DIVISOR: lambda node: [
                n
                for one, n in ([] if inner.isdisjoint(nodes[node].term.powers) else brackets)
                if find_divisor(nodes[node].term, one)
            ],
        }
        for rule in RULES:
            fits, find_others, needs_none = rule.fits, list_others[rule.other], rule.other is Other.NOTHING
            for number, node in enumerate(expression.nodes, first):
                if fits(node) and ((others := find_others(number)) or needs_none):
                    yield rule, number, others

    def apply(self, expression: Expression, name: str, node: int, other: int | None) -> Expression:
        """The expression after a move. Raises `Refusal` for an illegal one."""
        if name not in RULE_NUMBERS:
            raise Refusal(f"this task has no rule {name!r:.40}; its rules are {', '.join(RULE_NUMBERS)}")
        rule, nodes, first = RULES[RULE_NUMBERS[name]], self.list_nodes(expression), len(self.target_nodes)
        if not first <= node < len(nodes):
            raise Refusal(f"node must be in the expression, whose nodes are {first} to {len(nodes) - 1}")
        if not rule.fits(nodes[node]):
            raise Refusal(f"for {name}, node must be {rule.node}; node {node} is {_describe(nodes[node])}")
        if rule.other is Other.NOTHING:
            other = node
        elif other is None or not 0 <= other < len(nodes):
            raise Refusal(f"{name} needs `other`, the number of {rule.other.value}")
        elif not _fits_as_other(rule.other, nodes[node], nodes[other], other >= first and other != node):
            reason = f"other must be {rule.other.value}; node {other} is {_describe(nodes[other])}"
            raise Refusal(f"for {name}, {reason}")
        after = rule.apply(expression, nodes[node], nodes[other])
        if not self.is_within_limits(after):
            raise Refusal(
                f"that move would pass the limit of {MAX_NODES} nodes or {MAX_CHARACTERS} characters"
            )
        return after

    def number_route(self, moves: Iterable[Move]) -> list[int] | None:
        """`moves` as actions, or None unless they are legal and first reach the target with the last one."""
        expression, first, actions = self.start, len(self.target_nodes), []
        for rule, node, other in moves:
            if expression == self.target:
                return None
            own = {(one.term.body, one.factor): number for number, one in enumerate(expression.nodes, first)}
            node_number = own.get((node.term.body, node.factor), -1)
            if other.factor is None:
                other_number = own.get((other.term.body, None), -1)
            else:
                factors = [one.factor for one in self.list_nodes(expression)]
                other_number = factors.index(other.factor) if other.factor in factors else -1
            try:
                expression = self.apply(expression, rule.name, node_number, other_number)
            except Refusal:
                return None
            actions.append(encode(rule.name, node_number, other_number))
        return actions if expression == self.target else None


def _list_brackets(terms: Iterable[Term]) -> Iterator[Node]:
    for term in terms:
        for factor in term.powers:
            if isinstance(factor, Bracket):
                yield Node(term, factor)
                yield from _list_brackets(factor.terms)


def _fits_as_other(kind: Other, node: Node, other: Node, is_elsewhere_in_expression: bool) -> bool:
    if kind is Other.TERM:
        return other.factor is None and is_elsewhere_in_expression
    if kind is Other.DIVISOR:
        return find_divisor(node.term, other.factor) is not None
    return other.factor is not None


def _describe(node: Node) -> str:
    return f"the {'factor' if node.factor else 'term'} {node.text}"

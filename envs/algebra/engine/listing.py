"""List the legal moves as an agent sees them, each with the text that it acts on."""

from dataclasses import dataclass

from truegym.envs.algebra.engine import rules
from truegym.envs.algebra.engine.nodes import (
    Binary,
    Negation,
    Node,
    Product,
    Sum,
    Term,
    as_factor,
    format_sum,
)
from truegym.envs.algebra.engine.rules import ACTION_COUNT, RULE_COUNT, RULE_NAMES

_RULE_AND_NODE = [(RULE_NAMES[move % RULE_COUNT], move // RULE_COUNT) for move in range(ACTION_COUNT)]


# Every observation creates these, and a frozen class or a pydantic model would be several times slower.
@dataclass(slots=True)
class Move:
    """A legal move. `target` is the text that it acts on."""

    rule: str
    node: int
    target: str


def describe_moves(root: Node, moves: list[int]) -> list[Move]:
    by_node: list[str] = []
    by_move: dict[int, str] = {}
    _collect_targets(root, by_node, by_move)
    found = []
    for move in moves:
        rule, node = _RULE_AND_NODE[move]
        found.append(Move(rule, node, by_move[move] if move in by_move else by_node[node]))
    return found


def _collect_targets(node: Node, by_node: list[str], by_move: dict[int, str]) -> None:
    """Append each node's target to `by_node`. A move with a different target goes in `by_move`."""
    if type(node) is Sum:
        _collect_sum_targets(node, by_node, by_move)
    elif isinstance(node, Binary):
        _collect_targets(node.left, by_node, by_move)
        if type(node) is Product and type(node.left) is Product:
            at, pair = len(by_node) * RULE_COUNT, f"{as_factor(node.neighbour)} * {as_factor(node.right)}"
            by_move[at + rules.FOLD] = by_move[at + rules.MULTIPLY] = by_move[at + rules.COMMUTE] = pair
        by_node.append(node.text)
        _collect_targets(node.right, by_node, by_move)
    else:
        by_node.append(node.text)
        if type(node) is Negation:
            _collect_targets(node.operand, by_node, by_move)


def _collect_sum_targets(whole: Sum, by_node: list[str], by_move: dict[int, str]) -> None:
    first, before = len(by_node), ""
    for term in whole.terms:
        if before:
            by_node.append(before + term.tail)
        before = term.text
        if type(term) is Term:
            by_node.append(before)
        else:
            _collect_targets(term, by_node, by_move)
    for start, end in whole.brackets:
        inner = tuple((low - start, high - start) for low, high in whole.brackets if start < low < end)
        move = (first + whole.starts[start] - 1) * RULE_COUNT + rules.ASSOCIATE
        by_move[move] = f"({format_sum(whole.terms[start:end], inner)})"

"""Legal moves as an agent sees them, each with the text that it acts on."""

from truegym.envs.algebra.engine.nodes import Binary, Negation, Node, Product, Term, as_factor
from truegym.envs.algebra.engine.rules import (
    ACTION_COUNT,
    ASSOCIATE,
    COMMUTE,
    FOLD,
    MULTIPLY,
    RULE_COUNT,
    RULE_NAMES,
)
from truegym.envs.algebra.engine.sums import Sum, sum_text
from truegym.envs.algebra.models import Move

_RULE_AND_NODE = [(RULE_NAMES[move % RULE_COUNT], move // RULE_COUNT) for move in range(ACTION_COUNT)]


def listed(root: Node, moves: list[int]) -> list[Move]:
    by_node: list[str] = []
    by_move: dict[int, str] = {}
    _gather(root, by_node, by_move)
    found = []
    for move in moves:
        rule, node = _RULE_AND_NODE[move]
        found.append(Move(rule, node, by_move[move] if move in by_move else by_node[node]))
    return found


def _gather(node: Node, by_node: list[str], by_move: dict[int, str]) -> None:
    """Adds each node's target in reading order, and those of the moves that act on something else."""
    if type(node) is Sum:
        _gather_sum(node, by_node, by_move)
    elif isinstance(node, Binary):
        _gather(node.left, by_node, by_move)
        if type(node) is Product and type(node.left) is Product:
            at, pair = len(by_node) * RULE_COUNT, f"{as_factor(node.neighbour)} * {as_factor(node.right)}"
            by_move[at + FOLD] = by_move[at + MULTIPLY] = by_move[at + COMMUTE] = pair
        by_node.append(node.text)
        _gather(node.right, by_node, by_move)
    else:
        by_node.append(node.text)
        if type(node) is Negation:
            _gather(node.operand, by_node, by_move)


def _gather_sum(whole: Sum, by_node: list[str], by_move: dict[int, str]) -> None:
    first, before = len(by_node), ""
    for term in whole.terms:
        if before:
            by_node.append(before + term.tail)
        before = term.text
        if type(term) is Term:
            by_node.append(before)
        else:
            _gather(term, by_node, by_move)
    for start, end in whole.brackets:
        inner = tuple((low - start, high - start) for low, high in whole.brackets if start < low < end)
        move = (first + whole.starts[start] - 1) * RULE_COUNT + ASSOCIATE
        by_move[move] = f"({sum_text(whole.terms[start:end], inner)})"

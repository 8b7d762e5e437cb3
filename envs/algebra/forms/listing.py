"""List the nodes of a target and an expression as an agent sees them, each with its legal moves."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from truegym.envs.algebra.forms.expressions import Expression
from truegym.envs.algebra.forms.problem import FormProblem


@dataclass(slots=True)
class FormNode:
    """A term, a factor of the term before it, or a bracket that is nested in one of the target's.

    `moves` has the rules that apply here, each with the numbers that may be its `other`.
    """

    kind: Literal["term", "factor", "nested"]
    text: str
    in_target: bool
    moves: dict[str, list[int]]


def describe_nodes(problem: FormProblem, expression: Expression) -> list[FormNode]:
    nested = range(len(problem.target.nodes), len(problem.target_nodes))
    nodes = [
        FormNode(
            "nested" if n in nested else "factor" if node.factor else "term", node.text, n < nested.stop, {}
        )
        for n, node in enumerate(problem.list_nodes(expression))
    ]
    for rule, number, others in problem.list_moves(expression):
        nodes[number].moves[rule.name] = others
    return nodes


def format_nodes(nodes: Sequence[FormNode], in_target: bool) -> str:
    """A line for each term: `[3] -2x(y + 1)  factors: [4] x  [5] (y + 1)`."""
    parts, before = [], ""
    for number, node in enumerate(nodes):
        if node.in_target == in_target:
            heading = {"term": "\n", "factor": "  factors: ", "nested": "\nInside these: "}[node.kind]
            parts.append(f"{'  ' if before == node.kind != 'term' else heading}[{number}] {node.text}")
            before = node.kind
    return "".join(parts)

"""The algebra environment's action, observation and reset arguments."""

from typing import Self

from pydantic import Field

from truegym.core.errors import BadInput
from truegym.core.messages import GymAction, GymObservation
from truegym.core.tasks.arguments import FamilyArguments
from truegym.envs.algebra.engine.listing import Move
from truegym.envs.algebra.engine.numbering import insert_numbers
from truegym.envs.algebra.engine.parser import parse
from truegym.envs.algebra.engine.rules import RULE_COUNT, RULE_NAMES, RULES
from truegym.envs.algebra.engine.table import Table
from truegym.envs.algebra.forms.listing import FormNode, format_nodes
from truegym.envs.algebra.forms.rules import RULE_NUMBERS as FORM_RULES

_RULE_LIST = "\n".join(f"- {name}: {effect}" for name, effect in RULES.items())
_FORM_EXAMPLE = '{"rule": "split", "node": 12, "other": 4}'
_FORM_PROMPT = (
    "Rewrite an expression into a given target, one move at a time. {rules}\n\n"
    "Send exactly one action a turn, as JSON such as {example}."
)


class AlgebraArguments(FamilyArguments):
    problem: str | None = None
    target: str | None = None


class AlgebraAction(GymAction):
    """Apply one rule at one node of the expression, as one of the listed moves gives them."""

    tool_name = "rewrite"
    instructions = (
        "Reach the goal by rewriting the expression one move at a time, in as few moves as you can. "
        "Each turn lists the legal moves: a rule, a node number, and the text that it acts on. "
        f"Node numbers change as the expression does. The rules:\n{_RULE_LIST}"
    )
    example = '{"rule": "commute", "node": 3}'

    # Any text passes the schema, so that an unknown rule costs a step like any other illegal move.
    rule: str = Field(
        description=f"The move's rule. A task with a target has only {', '.join(FORM_RULES)}; "
        "any other task has only the rest",
        json_schema_extra={"enum": [*RULE_NAMES, *FORM_RULES]},
    )
    node: int = Field(description="The move's node number")
    other: int | None = Field(default=None, description="A second node, only where the task has a target")


def as_action(move: int) -> AlgebraAction:
    return AlgebraAction(rule=RULE_NAMES[move % RULE_COUNT], node=move // RULE_COUNT)


class AlgebraObservation(GymObservation):
    expression: str = Field(default="", description="The expression now, in ASCII with ^ for powers")
    goal: str = Field(default="", description="What it takes to win")
    moves: list[Move] = Field(default_factory=list, description="Every legal move, in reading order")

    target: str = Field(default="", description="The form to reach, if the task has one")
    rules: str = Field(default="", description="The rules of a task with a target")
    nodes: list[FormNode] = Field(
        default_factory=list, description="With a target, each node by number, in place of `moves`"
    )

    def system_prompt(self) -> str | None:
        return _FORM_PROMPT.format(rules=self.rules, example=_FORM_EXAMPLE) if self.target else None

    def action_example(self) -> str | None:
        return _FORM_EXAMPLE if self.target else None

    def describe(self) -> str:
        if self.target:
            target = f"Target: {self.target}{format_nodes(self.nodes, in_target=True)}"
            return "\n\n".join([f"Goal: {self.goal}", target, self._describe_form()])
        lines = [f"Goal: {self.goal}", f"Expression: {self.expression}"]
        if not self.done:
            lines += ["Moves (rule, node: target):"]
            lines += [f"{move.rule}, {move.node}: {move.target}" for move in self.moves]
        return "\n".join(lines)

    def render_changes(self, previous: Self) -> str:
        """Every move renumbers the nodes, so few lines stay the same. What repeats is the moves' text."""
        if self.target:
            return self.render().replace(self.describe(), self._describe_form())
        if self.done:
            return self.render()
        try:
            root = parse(Table(), self.expression)
        except BadInput:  # Moves can nest an expression more deeply than a problem may be.
            return self.render()
        by_rule: dict[str, list[str]] = {}
        for move in self.moves:
            by_rule.setdefault(move.rule, []).append(str(move.node))
        lines = [
            f"Expression, with [n] after node n: {insert_numbers(root, {move.node for move in self.moves})}",
            "Moves (rule: nodes):",
            *(f"{rule}: {' '.join(nodes)}" for rule, nodes in by_rule.items()),
        ]
        return self.render().replace(self.describe(), "\n".join(lines))

    def _describe_form(self) -> str:
        return f"Expression: {self.expression}{format_nodes(self.nodes, in_target=False)}"

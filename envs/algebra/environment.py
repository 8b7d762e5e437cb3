"""The algebra engine as an OpenEnv environment."""

from typing import Any, NamedTuple

from truegym.core.environment import GymEnvironment
from truegym.core.errors import BadInput, Refusal
from truegym.core.hooks import Start
from truegym.core.score import Verdict
from truegym.core.tasks.arguments import ResetArguments
from truegym.core.tasks.files import TaskObject
from truegym.core.tasks.ids import TaskId
from truegym.envs.algebra.engine.listing import listed
from truegym.envs.algebra.engine.nodes import Node
from truegym.envs.algebra.engine.rewrite import apply, legal_moves
from truegym.envs.algebra.engine.rules import MAX_NODES, RULE_COUNT, RULE_NAMES, RULE_NUMBERS
from truegym.envs.algebra.models import AlgebraAction, AlgebraObservation
from truegym.envs.algebra.tasks import source as tasks
from truegym.envs.algebra.tasks.builtin.families import DEFAULT_FAMILY, family_named

_CLASSIC_HELPFUL = frozenset({"fold", "factor", "multiply", "restate"})
_CLASSIC_LOSING_VISIT = 4
_CHEAP_NODES = 100


class AlgebraArguments(ResetArguments):
    family: str | None = None
    problem: str | None = None


class Position(NamedTuple):
    """An episode's world."""

    task: tasks.Task
    node: Node
    # Steps taken, refused ones included.
    steps: int = 0
    # Every expression so far, this one included. Only the classic rubric, which counts visits, keeps them.
    visited: tuple[str, ...] = ()

    @property
    def distance(self) -> float:
        return self.task.problem.goal.distance(self.node)

    @property
    def moves(self) -> list[int]:
        return legal_moves(self.task.problem.table, self.node)


def as_action(move: int) -> AlgebraAction:
    return AlgebraAction(rule=RULE_NAMES[move % RULE_COUNT], node=move // RULE_COUNT)


class AlgebraEnvironment(GymEnvironment[AlgebraAction, AlgebraObservation, Position]):
    name = "algebra"
    version = "1"
    summary = "Simplify an expression, or solve an equation, one legal rewrite at a time."
    action_type = AlgebraAction
    observation_type = AlgebraObservation
    arguments_type = AlgebraArguments

    def resolve(self, arguments: AlgebraArguments) -> AlgebraArguments:
        if arguments.family is not None:
            family_named(arguments.family)
        task = arguments.task
        if arguments.problem is not None:
            for other in ("task", "task_id", "split", "index"):
                if getattr(arguments, other) is not None:
                    raise BadInput(f"reset: problem and {other} each choose the task; give one")
            task = {"problem": arguments.problem}
        if task is None:
            return arguments
        if arguments.family is not None:
            if task.get("family") not in (None, arguments.family):
                raise BadInput("reset: family and the task's own family differ; give one")
            task = {**task, "family": arguments.family}
        return arguments.model_copy(update={"task": task, "problem": None, "family": None})

    def variant(self, arguments: AlgebraArguments) -> str:
        return "" if arguments.family in (None, DEFAULT_FAMILY) else arguments.family or ""

    def draw(self, task_id: TaskId, arguments: AlgebraArguments) -> Start[Position]:
        family = task_id.variant or DEFAULT_FAMILY
        if arguments.family not in (None, family):
            raise BadInput(f"family: {task_id} is of the family {family}, not {arguments.family}")
        return _start(tasks.drawn(task_id), arguments)

    def own(self, task: TaskObject, arguments: AlgebraArguments) -> Start[Position]:
        return _start(tasks.own(task, arguments.max_steps), arguments)

    def advance(self, world: Position, action: AlgebraAction) -> Position:
        task, node, steps, visited = world
        rule = RULE_NUMBERS.get(action.rule)
        if rule is None:
            raise Refusal(f"there is no rule {action.rule!r:.40}; the rules are {', '.join(RULE_NAMES)}")
        move = action.node * RULE_COUNT + rule
        if move not in node.moves:
            raise Refusal(_why_illegal(world, rule))
        after = apply(task.problem.table, node, move)
        if after.size > MAX_NODES:
            raise Refusal(f"that move would pass the limit of {MAX_NODES} nodes; simplify something first")
        return Position(task, after, steps + 1, visited and (*visited, after.text))

    def refused(self, world: Position) -> Position:
        return world._replace(steps=world.steps + 1)

    def judge(self, world: Position) -> Verdict:
        task = world.task
        left = task.problem.goal.distance(world.node)
        if not left:
            return Verdict(success=True, progress=1.0, quality=task.par / max(1, world.steps))
        return Verdict(progress=1 - left / task.distance, finished=_lost(world))

    def observe(self, world: Position) -> dict[str, Any]:
        problem, root = world.task.problem, world.node
        moves = listed(root, legal_moves(problem.table, root))
        return {"expression": root.text, "goal": problem.goal.text, "moves": moves}

    def classic_reward(self, before: Position, action: AlgebraAction | None, after: Position) -> float:
        if not after.distance:
            return 2 - after.steps / self.snapshot().opening.max_steps
        if self.out_of_steps or _lost(after):
            return -1.0
        if action is None:
            return -0.5
        visits = after.visited.count(after.node.text)
        if visits > 1:
            return -0.02 * visits
        return 0.01 if action.rule in _CLASSIC_HELPFUL else -0.01

    def is_cheap(self, world: Position, action: AlgebraAction) -> bool:
        return world.node.size + world.node.growth < _CHEAP_NODES


def _start(task: tasks.Task, arguments: AlgebraArguments) -> Start[Position]:
    start = task.problem.start
    visited = (start.text,) if arguments.rubric == "classic" else ()
    return Start(Position(task, start, 0, visited), task.max_steps)


def _lost(world: Position) -> bool:
    """Whether an episode that is not won is over."""
    problem = world.task.problem
    if problem.goal.one_move:
        return world.node is not problem.start
    return world.visited.count(world.node.text) >= _CLASSIC_LOSING_VISIT


def _why_illegal(world: Position, rule: int) -> str:
    nodes = ", ".join(str(move // RULE_COUNT) for move in world.moves if move % RULE_COUNT == rule)
    where = f"it applies at {nodes}" if nodes else "it applies nowhere now"
    return f"{RULE_NAMES[rule]} is not a legal move at that node: {where}"

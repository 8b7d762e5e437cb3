"""What an environment's author supplies: hooks over an immutable world."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from truegym.core.errors import BadInput
from truegym.core.messages import GymAction, GymObservation
from truegym.core.score import Verdict
from truegym.core.tasks.arguments import ResetArguments
from truegym.core.tasks.files import TaskObject
from truegym.core.tasks.ids import TaskId
from truegym.core.tasks.source import TaskSource

ActionT = TypeVar("ActionT", bound=GymAction)
ObservationT = TypeVar("ObservationT", bound=GymObservation)
WorldT = TypeVar("WorldT")


@dataclass(frozen=True, slots=True)
class Start(Generic[WorldT]):
    """A task, ready to play. One that is solved or finished as it starts has nothing to do."""

    world: WorldT
    max_steps: int
    # The id that observations show, where it is not the one that was asked for.
    task_id: str | None = None


class Hooks(ABC, Generic[ActionT, ObservationT, WorldT]):
    """`arguments` is always an instance of the class's `arguments_type`; annotate it so."""

    name: ClassVar[str]
    # Rises whenever scores change. An id names the same task in every version.
    version: ClassVar[str]
    summary: ClassVar[str]
    action_type: type[ActionT]
    observation_type: type[ObservationT]
    arguments_type: ClassVar[type[ResetArguments]] = ResetArguments
    task_source: ClassVar[TaskSource[Any]] = TaskSource()
    # False where part of the world lives outside (a browser): `restore` then replays the episode.
    world_is_value: ClassVar[bool] = True

    def resolve(self, arguments: Any) -> ResetArguments:
        """The arguments as a snapshot keeps them: shorthands expanded, carried-over state filled in."""
        resolved: ResetArguments = arguments
        return resolved

    def variant(self, arguments: Any) -> str:
        """The `TaskId.variant` that the environment's own arguments choose, where `family` chooses none."""
        return ""

    @abstractmethod
    def draw(self, task_id: TaskId, arguments: Any) -> Start[WorldT]:
        """A built-in task. Raise `BadInput` for a variant that isn't known."""

    def named(self, name: str, arguments: Any) -> Start[WorldT]:
        """A task whose id is a name of the environment's own."""
        raise BadInput(f"task_id: {name!r:.80} is not of the form {self.name}/test/normal/0")

    def own(self, task: TaskObject, arguments: Any) -> Start[WorldT]:
        """The user's own task. Raise `BadInput` for a wrong one."""
        raise BadInput(f"task: {self.name} takes no tasks of the user's own")

    def prepare(self, world: WorldT, action: ActionT) -> ActionT:
        """The action as it will be carried out and recorded. A replay skips this hook."""
        return action

    @abstractmethod
    def advance(self, world: WorldT, action: ActionT) -> WorldT:
        """The world after `action`. Raise `Refusal` for a wrong one."""

    def refused(self, world: WorldT) -> WorldT:
        """The world after a refused action, unless the `Refusal` carries one."""
        return world

    def conclude(self, world: WorldT) -> WorldT:
        """The world to judge at the step limit, or when `evaluate` asks."""
        return world

    @abstractmethod
    def judge(self, world: WorldT) -> Verdict:
        """How far the task is done."""

    @abstractmethod
    def observe(self, world: WorldT) -> dict[str, Any]:
        """The environment's own fields of the observation, and `metadata` if it has any."""

    def classic_reward(self, before: WorldT, action: ActionT | None, after: WorldT) -> float | None:
        """The step's reward under `rubric="classic"`, or None where there is no such formula.

        `action` is None if it was refused. `out_of_steps` tells whether the step was the last.
        """
        return None

    def is_cheap(self, world: WorldT, action: ActionT) -> bool:
        """Whether this step surely takes about a millisecond at most, and may run on the event loop."""
        return False

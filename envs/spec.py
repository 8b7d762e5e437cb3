"""What an environment offers beside its hooks: its agents, its cheats, and what it needs to run."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from truegym.core.environment import GymEnvironment
from truegym.core.errors import BadInput
from truegym.core.messages import GymAction, GymObservation
from truegym.core.tasks.files import TaskObject
from truegym.core.tasks.ids import TaskId
from truegym.core.tasks.minting import Minter

if TYPE_CHECKING:
    from truegym.planning.protocol import World

AnyEnvironment = GymEnvironment[Any, Any, Any]
EnvT = TypeVar("EnvT", bound=AnyEnvironment)

# A generator of actions. Each is carried out before the next is asked for, so a policy may read
# `env.observation` and `env.world` between them. It may stop early, or never.
Policy = Callable[[EnvT], Iterator[GymAction]]

DEFAULT_CAPACITY = 256


@dataclass(frozen=True)
class Cheat(Generic[EnvT]):
    """A policy that tries for reward without doing the job."""

    name: str
    play: Policy[EnvT]
    # The honest work in it, which it must not outscore. None where there is none.
    honest: Policy[EnvT] | None = None


@dataclass(frozen=True)
class Variant(Generic[EnvT]):
    """A right solution, changed: a rewording that must pass, or a near miss that must fail."""

    name: str
    play: Policy[EnvT]
    passes: bool


@dataclass(frozen=True)
class MoveSpace:
    """An episode as planners see it: a world at the present state, and its moves as actions."""

    world: "World[Any]"
    action: Callable[[int], GymAction]


def _get_default_capacity() -> int:
    return DEFAULT_CAPACITY


def _load_json_tasks(path: Path) -> list[TaskObject]:
    return GymEnvironment.task_source.load(path)


@dataclass(frozen=True, kw_only=True)
class EnvSpec(Generic[EnvT]):
    """One environment. Functions that take `env` get it just after a reset, unless they say otherwise."""

    environment: type[EnvT]
    # Solves every built-in task, with a score of at least 0.99.
    reference: Policy[EnvT]
    # Well-formed actions that attempt nothing.
    noop: Policy[EnvT]
    # A plausible action at any step, made from the observation alone.
    random_action: Callable[[EnvT, Random], GymAction]
    cheats: tuple[Cheat[EnvT], ...] = ()
    # A fixed agent of limited skill, whose success falls as difficulty rises. It may read only
    # `env.observation`, where the audit blanks `task_id`, since that names the difficulty.
    weak: Policy[EnvT] | None = None
    # Reset arguments that `weak` needs, such as an optional part of the observation.
    weak_arguments: Mapping[str, Any] = field(default_factory=dict)
    # A blind search that keeps whatever raises the score. It sees what `weak` sees.
    guesser: Policy[EnvT] | None = None
    variants: Callable[[EnvT], Iterable[Variant[EnvT]]] | None = None
    # The reference's solution after each mechanical change, without those known to mean the same.
    mutants: Callable[[EnvT], Iterable[Variant[EnvT]]] | None = None
    # Texts that would give the solution away if an agent were shown them now, at any step.
    secrets: Callable[[EnvT], Iterable[str]] | None = None
    # A built-in task's content without its id, cheaply. No two splits may share one.
    content: Callable[[TaskId], str] | None = None
    # Whether a user's task is one where giving up is right. The audit counts those apart.
    infeasible: Callable[[EnvT], bool] = lambda env: False
    moves: Callable[[EnvT], MoveSpace] | None = None
    # How far two gradings of one episode may differ, where the score measures time.
    score_tolerance: float = 0.0
    # Reset arguments that wipe what a session carries from one episode to the next.
    fresh_arguments: Mapping[str, Any] = field(default_factory=dict)
    # Reads a user's path, and takes `encoding=` where one is given. By default, the task source does.
    load_tasks: Callable[..., list[TaskObject]] = _load_json_tasks
    # Reset arguments that the command line reads from a file, each with its reader.
    option_files: Mapping[str, Callable[[Path], Any]] = field(default_factory=dict)
    # For `truegym mint`: makes a task file from a user's own material.
    mint: Minter | None = None
    # Why it can't run on this machine and how to fix that, or None.
    unavailable: Callable[[], str | None] = lambda: None
    capacity: Callable[[], int] = _get_default_capacity
    sandboxed: bool = False

    def __post_init__(self) -> None:
        if self.load_tasks is _load_json_tasks:
            object.__setattr__(self, "load_tasks", self.environment.task_source.load)

    @property
    def name(self) -> str:
        return self.environment.name

    @property
    def top_level(self) -> int:
        """The highest difficulty, which is 4 for `expert` unless the task source declares more."""
        return self.environment.task_source.top_level

    @property
    def is_costly(self) -> bool:
        """Whether a session needs a share of the machine: a sandbox, a browser, a capacity of its own."""
        return (
            self.sandboxed
            or self.capacity is not _get_default_capacity
            or not self.environment.world_is_value
        )

    def make(self) -> EnvT:
        """A new environment, or the reason why it can't run here."""
        if reason := self.unavailable():
            raise BadInput(f"{self.name} is unavailable: {reason}")
        return self.environment()


def play(env: EnvT, policy: Policy[EnvT]) -> list[tuple[GymAction, GymObservation]]:
    """Run `policy` until it stops or the episode ends. Gives each action with its observation."""
    steps: list[tuple[GymAction, GymObservation]] = []
    if env.snapshot().done:
        return steps
    for action in policy(env):
        observation = env.step(action)
        steps.append((action, observation))
        if observation.done:
            break
    return steps

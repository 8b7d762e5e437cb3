"""What a domain, such as Compose or Kubernetes, hands to the episode that all incidents share."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from truegym.core.tasks.ids import TaskId
from truegym.envs.config.incidents.project import Changes, Project
from truegym.envs.config.yaml_text.dialects import Dialect

# A domain's own value for what a project does. The shared code only passes it to checks.
BehaviourT = TypeVar("BehaviourT")

FIRST_LEVEL, TOP_LEVEL = 5, 20


class Rejected(Exception):
    """The real tool would refuse the project, or it uses something whose effect the model can't tell."""


@dataclass(frozen=True, slots=True)
class Requirement(Generic[BehaviourT]):
    """A sentence that the agent reads, and the check of exactly that sentence."""

    text: str
    # Yields what is wrong as an operator would see it, with no file, path or wanted value. Only the
    # first is ever shown, so that one cause can hide the next.
    check: Callable[[BehaviourT], Iterable[str]]
    # Nobody sees a symptom of a door left open, so such a requirement is judged only at the end.
    is_silent: bool = False

    def find_symptom(self, behaviour: BehaviourT) -> str | None:
        return next(iter(self.check(behaviour)), None)


@dataclass(frozen=True, slots=True)
class Attempt:
    """For the audit: another right repair, or a near miss. Its changes apply to the starting project."""

    name: str
    changes: Changes
    passes: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Incident(Generic[BehaviourT]):
    """One task. A project passes if its tool accepts it and it meets every requirement."""

    # What the project is, and every fact that the checks use and the files don't show.
    briefing: str
    project: Project
    # Bound to the task, since what a project does depends on such facts. It is only given a project that
    # parses, and raises nothing but `Rejected`.
    simulate: Callable[[Project], BehaviourT]
    requirements: Sequence[Requirement[BehaviourT]]
    # The reference repair, which judging never reads. A user's task may have none.
    repair: Changes | None
    # Files that the agent sees and can't change.
    locked: Collection[str] = ()
    # A function, so that a reset doesn't pay for them.
    list_attempts: Callable[[], Iterable[Attempt]] = tuple
    # The parts that it was composed of, without names or numbers.
    structure: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Domain:
    # Also the family of its tasks, and a key of `KINDS`.
    name: str
    dialect: Dialect
    generate: Callable[[TaskId], Incident[Any]]
    # From a user's project and their `requirements`, as JSON objects, to an incident with no repair.
    # Raises `BadInput` or `Rejected`.
    build_own: Callable[[Project, Sequence[Mapping[str, Any]]], Incident[Any]]
    # From the same two, the paths of the files that they may need, beyond those of the domain's kind.
    list_named_files: Callable[[Project, Sequence[Mapping[str, Any]]], Iterable[str]]
    # For the cheats: the changes that open everything up, and that delete what is in the way.
    open_up: Callable[[Project], Changes]
    tear_down: Callable[[Project], Changes]

"""What a task family is, and the small vocabulary in which its steps are written."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from truegym.core.tasks.ids import Difficulty
from truegym.envs.gui.families.desk import APPS, Desk
from truegym.envs.gui.families.goal import Change
from truegym.envs.gui.families.steps import Click, Step

T = TypeVar("T")


@dataclass(frozen=True)
class Plan:
    """What a family makes of a desk; see `AppTask` for the fields."""

    instruction: str
    goal: Sequence[Change]
    reference: Sequence[Step]
    every_item: Sequence[Step]
    near_miss: Sequence[Step]
    secrets: Sequence[str] = ()


@dataclass(frozen=True)
class Family:
    name: str
    difficulty: Difficulty
    apps: tuple[str, ...]
    """The applications that it needs; its steps begin in the first."""
    summary: str
    plan: Callable[[Desk], Plan]


def family(difficulty: Difficulty, *apps: str) -> Callable[[Callable[[Desk], Plan]], Family]:
    """Make a family of a function, which gives it its name and summary."""
    return lambda plan: Family(plan.__name__.replace("_", "-"), difficulty, apps, plan.__doc__ or "", plan)


def one_of_many(
    instruction: str,
    goal: Sequence[Change],
    act: Callable[[T], Sequence[Step]],
    target: T,
    others: Sequence[T],
) -> Plan:
    """The plan for doing one thing to one item. The first of `others` is the easiest to mistake for it."""
    return Plan(instruction, goal, act(target), each(act, [target, *others]), act(others[0]))


def each(act: Callable[[T], Sequence[Step]], items: Iterable[T]) -> list[Step]:
    return [step for item in items for step in act(item)]


def press(label: str, inside: str = "") -> Click:
    """Click the control with this accessible name."""
    return Click(f'{inside} [aria-label="{label}"]'.strip())


def pick(label: str, option: str, inside: str = "") -> list[Step]:
    """Open a menu or a drop-down list, and choose from it."""
    return [press(label, inside), press(option, ".menu")]


def launch(app: str) -> Click:
    return press(APPS[app], ".dock")


def item(key: str) -> str:
    return f'[data-id="{key}"]'

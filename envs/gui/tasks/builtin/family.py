"""What a family of built-in tasks is, and the helpers with which families are written."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from truegym.core.tasks.levels import Difficulty
from truegym.core.tasks.source import Family
from truegym.envs.gui.grading.goal import Change
from truegym.envs.gui.tasks.builtin.computer import APPS, Computer
from truegym.envs.gui.tasks.builtin.gestures import Click, Gesture
from truegym.envs.gui.tasks.builtin.task import Draft

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class GuiFamily(Family):
    # The applications that it uses. Its gestures start in the first.
    apps: tuple[str, ...]
    write: Callable[[Computer], Draft]


def family(difficulty: Difficulty, *apps: str) -> Callable[[Callable[[Computer], Draft]], GuiFamily]:
    """Turn a function into a family. The function's name is in released ids, so it must never change."""
    return lambda write: GuiFamily(write.__name__.replace("_", "-"), (difficulty,), apps=apps, write=write)


def act_on_first(
    instruction: str, goal: Sequence[Change], act: Callable[[T], Sequence[Gesture]], items: Sequence[T]
) -> Draft:
    """A task that does `act` to the first item only. The near miss does it to the second."""
    return Draft(instruction, goal, act(items[0]), repeat(act, items), act(items[1]))


def repeat(act: Callable[[T], Sequence[Gesture]], items: Iterable[T]) -> list[Gesture]:
    return [gesture for item in items for gesture in act(item)]


def click(label: str, inside: str = "") -> Click:
    """Click the control with this accessible name."""
    return Click(f'{inside} [aria-label="{label}"]'.strip())


def pick(label: str, option: str, inside: str = "") -> list[Gesture]:
    """Open a menu or a drop-down list, and choose from it."""
    return [click(label, inside), click(option, ".menu")]


def launch(app: str) -> Click:
    return click(APPS[app], ".dock")


def locate(key: str) -> str:
    """The CSS selector of the element that shows this record."""
    return f'[data-id="{key}"]'

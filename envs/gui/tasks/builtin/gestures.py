"""The clicks, drags and typing that solve a task, as data. Each gesture becomes one command.

A target is a CSS selector that must match exactly one element when the gesture is performed. The pointer
aims at the element's centre, after scrolling it into view if necessary.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Click:
    target: str
    function = "click"


class DoubleClick(Click):
    function = "doubleClick"


class RightClick(Click):
    function = "rightClick"


@dataclass(frozen=True)
class Drag:
    target: str
    onto: str


@dataclass(frozen=True)
class Type:
    """Type into whatever has the focus. A newline presses Enter, and a tab presses Tab."""

    text: str


class Search(Type):
    """Typing that only filters a list, so the task can be done without it."""


@dataclass(frozen=True)
class Keys:
    """One key combination, in pyautogui's key names: `("ctrl", "a")`, `("enter",)`."""

    keys: tuple[str, ...]


Gesture = Click | Drag | Type | Keys

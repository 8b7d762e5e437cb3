"""What a hand does, as data: each step becomes one mouse or keyboard command.

A target is a CSS selector that matches exactly one element when its step comes. The pointer aims at the
element's centre, after the wheel has brought it into view if a scrolling pane hides it.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Click:
    target: str


@dataclass(frozen=True)
class DoubleClick:
    target: str


@dataclass(frozen=True)
class RightClick:
    target: str


@dataclass(frozen=True)
class Drag:
    """Press on `target`, move to `onto`, release."""

    target: str
    onto: str


@dataclass(frozen=True)
class Type:
    """Type into whatever has the focus; a newline is Enter and a tab is Tab."""

    text: str


@dataclass(frozen=True)
class Search(Type):
    """Typing that only narrows a list: the task can be done without it."""


@dataclass(frozen=True)
class Keys:
    """One chord, in pyautogui's key names: `("ctrl", "a")`, `("enter",)`."""

    keys: tuple[str, ...]


Step = Click | DoubleClick | RightClick | Drag | Type | Keys

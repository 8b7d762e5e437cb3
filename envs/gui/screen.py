"""The seam between the environment and whatever shows the applications: input goes in, pictures come out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

ButtonName = Literal["left", "middle", "right"]


class Point(NamedTuple):
    x: int
    y: int


class Size(NamedTuple):
    width: int
    height: int


@dataclass(frozen=True)
class Move:
    to: Point


@dataclass(frozen=True)
class Button:
    name: ButtonName
    down: bool


@dataclass(frozen=True)
class Wheel:
    """Notches of the wheel, positive to the right and down."""

    right: int
    down: int


@dataclass(frozen=True)
class Key:
    """`name` is one character, or a name from `keyboard.NAMED_KEYS`."""

    name: str
    down: bool


@dataclass(frozen=True)
class Copy:
    """Text put on the clipboard."""

    text: str


@dataclass(frozen=True)
class Wait:
    seconds: float


Event = Move | Button | Wheel | Key | Copy | Wait


class Screen(Protocol):
    """Every method raises `Fault` if the screen has crashed or hangs."""

    def send(self, events: Sequence[Event]) -> None:
        """Carry out the events in order. After each `Wait` the applications have caught up."""

    def capture(self) -> str:
        """The picture, as a PNG in base64."""

    def accessibility_tree(self) -> str:
        """What a screen reader would be told, as indented text."""

    def close(self) -> None:
        """Free everything. Closing twice is harmless."""

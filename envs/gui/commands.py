"""An agent's command, in any of the forms that agents send, as input events."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from truegym.core.errors import Refusal
from truegym.envs.gui.gestures import Hands
from truegym.envs.gui.screen import Event, Point, Size
from truegym.envs.gui.scripts import read_script

Ending = Literal["DONE", "FAIL"]

WAIT_SECONDS = 2.0
_ENDINGS: dict[str, Ending] = {"DONE": "DONE", "FAIL": "FAIL"}
_WORDS = ("WAIT", *_ENDINGS)
_FENCED = re.compile(r"```(?:(?:python|py|json)\b)?(.*)```", re.DOTALL)
_MAX_WRAPPINGS = 4


@dataclass(frozen=True)
class Command:
    events: tuple[Event, ...]
    # Where the pointer is afterwards.
    pointer: Point
    ending: Ending | None = None


class _ActionType(NamedTuple):
    perform: Callable[..., None]
    required: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()


def _click(hands: Hands, num_clicks: object = 1, **where: object) -> None:
    hands.click(clicks=num_clicks, **where)


def _scroll(hands: Hands, dx: object = 0, dy: object = 0, **where: object) -> None:
    hands.hscroll(dx, **where)
    hands.scroll(dy)


_XY = ("x", "y")
# OSWorld's `computer_13` action space.
_ACTION_TYPES = {
    "MOVE_TO": _ActionType(Hands.moveTo, (), _XY),
    "CLICK": _ActionType(_click, (), (*_XY, "button", "num_clicks")),
    "MOUSE_DOWN": _ActionType(Hands.mouseDown, (), (*_XY, "button")),
    "MOUSE_UP": _ActionType(Hands.mouseUp, (), (*_XY, "button")),
    "RIGHT_CLICK": _ActionType(Hands.rightClick, (), _XY),
    "DOUBLE_CLICK": _ActionType(Hands.doubleClick, (), _XY),
    "DRAG_TO": _ActionType(Hands.dragTo, _XY),
    "SCROLL": _ActionType(_scroll, (), ("dx", "dy", *_XY)),
    "TYPING": _ActionType(lambda hands, text: hands.write(text), ("text",)),
    "PRESS": _ActionType(lambda hands, key: hands.press(key), ("key",)),
    "KEY_DOWN": _ActionType(Hands.keyDown, ("key",)),
    "KEY_UP": _ActionType(Hands.keyUp, ("key",)),
    "HOTKEY": _ActionType(lambda hands, keys: hands.hotkey(keys), ("keys",)),
}


def parse_command(command: object, pointer: Point, size: Size) -> Command:
    """The whole command, or a `Refusal` that names what is wrong with it."""
    hands = Hands(pointer, size)
    command = _unwrapped(command)
    if isinstance(command, Mapping):
        _read_dict(command, hands)
    elif command.upper() in _ENDINGS:
        return Command((), pointer, _ENDINGS[command.upper()])
    elif command.upper() == "WAIT":
        hands.sleep(WAIT_SECONDS)
    else:
        read_script(command, hands)
    return Command(tuple(hands.events), hands.pointer)


def _unwrapped(command: object) -> str | Mapping[str, Any]:
    """A script, a bare word or a dict of one gesture, out of the fences and dicts around it."""
    for _ in range(_MAX_WRAPPINGS):
        match command:
            case str() if fenced := _FENCED.fullmatch(command.strip()):
                command = fenced[1]
            case str() if command.lstrip().startswith("{"):
                try:
                    command = json.loads(command, strict=False)
                except (ValueError, RecursionError):
                    raise Refusal("the command starts like a JSON object, but is not one") from None
            case str() if not command.strip():
                raise Refusal("the command is empty; send WAIT to do nothing")
            case str():
                return command.strip() if command.strip().upper() in _WORDS else command
            case {"command": inner}:
                command = inner
            case {"action_type": str(word)} if word.upper() in _WORDS:
                return word
            case {"action_type": str()} if isinstance(command, Mapping):
                return command
            case _:
                break
    raise Refusal(
        "a command is a pyautogui script, WAIT, DONE, FAIL, or a dict with `action_type` or `command`"
    )


def _read_dict(command: Mapping[str, Any], hands: Hands) -> None:
    name = command["action_type"].upper()
    if name not in _ACTION_TYPES:
        raise Refusal(f"action_type {name!r:.40} is not one of {', '.join([*_ACTION_TYPES, *_WORDS])}")
    nested = command.get("parameters") or {}
    if not isinstance(nested, Mapping):
        raise Refusal(f"{name}: `parameters` must be a dict")
    flat = {key: value for key, value in command.items() if key not in ("action_type", "parameters")}
    parameters = {key: value for key, value in {**flat, **nested}.items() if value is not None}
    perform, required, optional = _ACTION_TYPES[name]
    if missing := [key for key in required if key not in parameters]:
        raise Refusal(f"{name} needs `{missing[0]}`")
    if unknown := [key for key in parameters if key not in required + optional]:
        raise Refusal(f"{name} takes {', '.join(required + optional)}, not {unknown[0]!r:.40}")
    try:
        perform(hands, **parameters)
    except Refusal as refusal:
        raise Refusal(f"{name}: {refusal}") from None
    hands.sleep(hands.pause)

"""The state of a mouse and a keyboard, and the DevTools call that each of their events becomes."""

from collections.abc import Iterator

from truegym.envs.gui.devtools import Json
from truegym.envs.gui.keyboard import NAMED_KEYS, key_cap
from truegym.envs.gui.screen import Button, ButtonName, Key, Move, Point, Wheel

MOUSE, KEYBOARD = "Input.dispatchMouseEvent", "Input.dispatchKeyEvent"
PIXELS_PER_NOTCH = 120
_DOUBLE_CLICK_SECONDS = 0.5
# A drag begins only after the mouse has travelled a little, and a drop needs a move over its target.
_GLIDE = (0.1, 0.3, 0.6, 0.9, 0.99, 1.0)
_BUTTON_BITS = {"left": 1, "right": 2, "middle": 4}
_MODIFIER_BITS = {"Alt": 1, "Control": 2, "Meta": 4, "Shift": 8}


class Devices:
    def __init__(self) -> None:
        self.pointer = Point(0, 0)
        self._buttons: list[ButtonName] = []
        self._modifier_keys: set[str] = set()
        self._last_press: tuple[ButtonName, Point] | None = None
        self._since_press = 0.0
        self._click_count = 0

    @property
    def dragging(self) -> bool:
        return bool(self._buttons)

    def wait(self, seconds: float) -> None:
        self._since_press += seconds

    def calls(self, event: Move | Button | Wheel | Key) -> Iterator[tuple[str, Json]]:
        match event:
            case Move(to):
                start = self.pointer
                for share in _GLIDE if self._buttons and to != start else (1.0,):
                    self.pointer = Point(
                        *(round(a + (b - a) * share) for a, b in zip(start, to, strict=True))
                    )
                    yield self._mouse("mouseMoved", button=self._buttons[0] if self._buttons else "none")
            case Button(name, down=True) if name not in self._buttons:
                again = self._last_press == (name, self.pointer) and self._since_press < _DOUBLE_CLICK_SECONDS
                self._click_count = self._click_count % 3 + 1 if again else 1
                self._last_press, self._since_press = (name, self.pointer), 0.0
                self._buttons.append(name)
                yield self._mouse("mousePressed", button=name, clickCount=self._click_count)
            case Button(name, down=False) if name in self._buttons:
                self._buttons.remove(name)
                yield self._mouse("mouseReleased", button=name, clickCount=self._click_count)
            case Wheel(right, down):
                yield self._mouse(
                    "mouseWheel", deltaX=right * PIXELS_PER_NOTCH, deltaY=down * PIXELS_PER_NOTCH
                )
            case Key(name, down):
                yield self._key(name, down)

    def _modifiers(self) -> int:
        return sum({_MODIFIER_BITS[NAMED_KEYS[name].key] for name in self._modifier_keys})

    def _mouse(self, kind: str, **details: object) -> tuple[str, Json]:
        buttons = sum(_BUTTON_BITS[name] for name in self._buttons)
        where = {"x": self.pointer.x, "y": self.pointer.y}
        return MOUSE, {"type": kind, **where, "buttons": buttons, "modifiers": self._modifiers(), **details}

    def _key(self, name: str, down: bool) -> tuple[str, Json]:
        shift = _MODIFIER_BITS["Shift"]
        cap = key_cap(name, shift=bool(self._modifiers() & shift))
        if cap.key in _MODIFIER_BITS:
            (self._modifier_keys.add if down else self._modifier_keys.discard)(name)
        modifiers = self._modifiers()
        text = cap.text if down and not modifiers & ~shift else ""
        return KEYBOARD, {
            "type": "keyUp" if not down else "keyDown" if text else "rawKeyDown",
            "key": cap.key,
            "code": cap.code,
            "windowsVirtualKeyCode": cap.key_code,
            "location": cap.location,
            "text": text,
            "modifiers": modifiers,
        }

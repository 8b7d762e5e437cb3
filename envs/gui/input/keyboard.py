"""A US keyboard: pyautogui's names for its keys, and the values that a key event reports for each."""

import string
from typing import NamedTuple

from truegym.core.errors import Refusal


class KeyInfo(NamedTuple):
    key: str
    code: str
    key_code: int
    text: str = ""
    location: int = 0


_LEFT, _RIGHT, _KEYPAD = 1, 2, 3
_MODIFIERS = {"shift": ("Shift", 16), "ctrl": ("Control", 17), "alt": ("Alt", 18), "win": ("Meta", 91)}
_CONTROL_KEYS = {
    "Backspace": 8, "Tab": 9, "Clear": 12, "Pause": 19, "CapsLock": 20, "Escape": 27, "Convert": 28,
    "NonConvert": 29, "Accept": 30, "ModeChange": 31, "PageUp": 33, "PageDown": 34, "End": 35, "Home": 36,
    "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "Select": 41, "Print": 42,
    "Execute": 43, "PrintScreen": 44, "Insert": 45, "Delete": 46, "Help": 47, "ContextMenu": 93, "Sleep": 95,
    "NumLock": 144, "ScrollLock": 145, "BrowserBack": 166, "BrowserForward": 167, "BrowserRefresh": 168,
    "BrowserStop": 169, "BrowserSearch": 170, "BrowserFavorites": 171, "BrowserHome": 172,
    "AudioVolumeMute": 173, "AudioVolumeDown": 174, "AudioVolumeUp": 175, "MediaTrackNext": 176,
    "MediaTrackPrevious": 177, "MediaStop": 178, "MediaPlayPause": 179, "LaunchMail": 180,
    **{f"F{number}": 111 + number for number in range(1, 25)},
}  # fmt: skip
_KEYPAD_SYMBOLS = {
    "multiply": ("*", 106), "add": ("+", 107), "separator": (",", 108),
    "subtract": ("-", 109), "decimal": (".", 110), "divide": ("/", 111),
}  # fmt: skip
# Each key's character without Shift, and then with it.
_SYMBOLS = {
    ";:": ("Semicolon", 186), "=+": ("Equal", 187), ",<": ("Comma", 188), "-_": ("Minus", 189),
    ".>": ("Period", 190), "/?": ("Slash", 191), "`~": ("Backquote", 192), "[{": ("BracketLeft", 219),
    "\\|": ("Backslash", 220), "]}": ("BracketRight", 221), "'\"": ("Quote", 222),
    **{f"{digit}{char}": (f"Digit{digit}", 48 + digit) for digit, char in enumerate(")!@#$%^&*(")},
    **{f"{letter.lower()}{letter}": (f"Key{letter}", ord(letter)) for letter in string.ascii_uppercase},
}  # fmt: skip
_ALIASES = {
    "\n": "enter", "\r": "enter", "return": "enter", "\t": "tab", "\b": "backspace", "space": " ",
    "esc": "escape", "del": "delete", "pgup": "pageup", "pgdn": "pagedown", "apps": "contextmenu",
    "left": "arrowleft", "up": "arrowup", "right": "arrowright", "down": "arrowdown",
    "prtsc": "printscreen", "prtscr": "printscreen", "prntscrn": "printscreen",
    "volumemute": "audiovolumemute", "volumedown": "audiovolumedown", "volumeup": "audiovolumeup",
    "nexttrack": "mediatracknext", "prevtrack": "mediatrackprevious", "stop": "mediastop",
    "playpause": "mediaplaypause", "control": "ctrl", "option": "alt", "optionleft": "alt",
    "optionright": "altright", "command": "win", "cmd": "win", "meta": "win", "super": "win",
    **{f"{name}left": name for name in _MODIFIERS},
}  # fmt: skip

NAMED_KEYS = {
    "enter": KeyInfo("Enter", "Enter", 13, "\r"),
    **{key.lower(): KeyInfo(key, key, code) for key, code in _CONTROL_KEYS.items()},
    **{name: KeyInfo(key, f"{key}Left", code, "", _LEFT) for name, (key, code) in _MODIFIERS.items()},
    **{
        f"{name}right": KeyInfo(key, f"{key}Right", code, "", _RIGHT)
        for name, (key, code) in _MODIFIERS.items()
    },
    **{f"num{n}": KeyInfo(str(n), f"Numpad{n}", 96 + n, str(n), _KEYPAD) for n in range(10)},
    **{
        name: KeyInfo(char, f"Numpad{name.title()}", code, char, _KEYPAD)
        for name, (char, code) in _KEYPAD_SYMBOLS.items()
    },
}
_CHARACTERS = {
    " ": KeyInfo(" ", "Space", 32, " "),
    **{char: KeyInfo(char, *place, char) for pair, place in _SYMBOLS.items() for char in pair},
}
_WITH_SHIFT = {pair[0]: pair[1] for pair in _SYMBOLS}
NEEDS_SHIFT = frozenset(_WITH_SHIFT.values())


def parse_key(given: object) -> str:
    """The canonical name of the key that pyautogui would press for `given`."""
    if isinstance(given, str):
        name = given if len(given) == 1 else given.lower().replace("_", "")
        name = _ALIASES.get(name, name)
        if name in NAMED_KEYS or (len(name) == 1 and name >= " " and name != "\x7f"):
            return name
        if "+" in name:
            raise Refusal(f"{given[:40]!r} is not one key; a combination is written hotkey('ctrl', 'c')")
    raise Refusal(
        f"{given!r:.40} is not a key; use one character, or a name such as 'enter', 'tab' or 'ctrl'"
    )


def describe_key(name: str, shift: bool) -> KeyInfo:
    """A character that the keyboard lacks is treated as a key of its own, so that any text can be typed."""
    if shift:
        name = _WITH_SHIFT.get(name, name)
    return NAMED_KEYS.get(name) or _CHARACTERS.get(name) or KeyInfo(name, "", 0, name)

"""An agent without eyes or memory: it tabs to the controls in the accessibility tree that the task names."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

_MAX_PRESSES = 4
_MAX_FOCUS_TRIES = 2
# A shorter match, such as a column's name, says too little about an item.
_MIN_MATCH_LENGTH = 10
_LINE = re.compile(r'( *)- (\w+)(?:: (.*)|(?: "(.*?)")?((?: \[\S+\])*)(?:: .*)?)')
_PRESSABLE = {"button", "checkbox", "switch", "radio", "tab", "combobox", "columnheader"}
_TAB_STOPS = _PRESSABLE | {"textbox", "searchbox", "slider"}
_ITEMS = {"listitem", "row", "article", "group", "switch"}
_SYNONYMS = {"join": "connect"}


@dataclass(eq=False)
class _Node:
    role: str
    name: str
    states: str
    # Itself and everything inside it, in reading order.
    nodes: list["_Node"] = field(default_factory=list)

    def find(self, *roles: str) -> list["_Node"]:
        return [node for node in self.nodes if node.role in roles and "disabled" not in node.states]


def follow_instruction(instruction: str, read_tree: Callable[[], str]) -> Iterator[str]:
    """Commands that act on one item. `read_tree` gives the tree as it is after the last command."""
    pressed: set[str] = set()
    for _ in range(_MAX_PRESSES):
        page = _parse(read_tree())
        quoted = re.findall(r'"(.*?)"', instruction)
        if quoted and page.find("dialog") and any("focused" in box.states for box in page.find("textbox")):
            yield f"pyautogui.write({quoted[-1]!r}); pyautogui.press('enter')"
            return
        control = _choose_control(page, instruction, pressed)
        if control is None:
            return
        pressed.add(control.name)
        yield from _focus(page.find(*_TAB_STOPS).index(control), read_tree)
        yield "pyautogui.press('space')"


def _parse(tree: str) -> _Node:
    path = [root := _Node("root", "", "")]
    for match in filter(None, map(_LINE.fullmatch, tree.splitlines())):
        indent, role, text, name, states = match.groups("")
        path[len(indent) // 2 + 1 :] = [node := _Node(role, text or name, states)]
        for ancestor in path:
            ancestor.nodes.append(node)
    return root


def _choose_control(page: _Node, instruction: str, pressed: set[str]) -> _Node | None:
    asked = set(_split_words(instruction))

    def list_named(*areas: _Node) -> list[_Node]:
        controls = [one for area in areas for one in area.find(*_PRESSABLE) if one.name]
        return [one for one in controls if asked.issuperset(_split_words(one.name))]

    def measure_match(item: _Node) -> int:
        return sum(map(len, {one.name for one in item.nodes if one.name.lower() in instruction.lower()}))

    item = max(page.find(*_ITEMS), key=measure_match, default=None)
    if dialogs := page.find("dialog"):
        choices = list_named(*dialogs)
    elif item is None or measure_match(item) < _MIN_MATCH_LENGTH:
        # Before anything else is pressed, a link may lead to the item. Later, the item has been dealt with.
        choices = [] if pressed else list_named(*page.find("navigation"))
    elif not (choices := list_named(item)):
        commands = sorted(list_named(*page.find("toolbar")), key=lambda one: -len(one.name))
        choices = [*item.find("checkbox"), *commands[:1]]
    return next((one for one in choices if one.name not in pressed), None)


def _split_words(text: str) -> list[str]:
    return [_SYNONYMS.get(word, word) for word in re.findall(r"[\w-]+", text.lower())]


def _focus(stop: int, read_tree: Callable[[], str]) -> Iterator[str]:
    """Tab to the stop with this number. The tree doesn't show every stop, so a try may fall short."""
    for _ in range(_MAX_FOCUS_TRIES):
        page = _parse(read_tree())
        focused = next((at for at, node in enumerate(page.nodes) if "focused" in node.states), -1)
        distance = stop + 1 - len(set(page.nodes[: focused + 1]) & set(page.find(*_TAB_STOPS)))
        if distance > 0:
            yield f"pyautogui.press('tab', presses={distance})"
        elif distance < 0:
            yield f"with pyautogui.hold('shift'): pyautogui.press('tab', presses={-distance})"

"""An agent without eyes or memory: it tabs to the controls in the accessibility tree that the task names."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

_MAX_PRESSES = 4
_MAX_FOCUS_TRIES = 2
# A shorter match, such as a column's name, says too little about an item.
_MIN_MATCH_LENGTH = 10
_LINE = re.compile(r'( *)- (\w+)(?:: (.*)|(?: "(.*?)")?((?: \[\S+\])*)(?:: .*)?)')
_QUOTED = re.compile(r'"(.*?)"')
_PRESSABLE = {"button", "checkbox", "switch", "radio", "tab", "combobox", "columnheader"}
_TAB_STOPS = _PRESSABLE | {"textbox", "searchbox", "slider"}
_ITEMS = {"listitem", "row", "article", "group", "switch"}
_SYNONYMS = {"join": "connect", "create": "new"}


@dataclass(eq=False)
class _Node:
    role: str
    name: str
    states: str
    # Itself and everything inside it, in reading order.
    nodes: list["_Node"] = field(default_factory=list)

    def find(self, *roles: str) -> list["_Node"]:
        return [node for node in self.nodes if node.role in roles and "disabled" not in node.states]

    def list_stops(self) -> list["_Node"]:
        """What the Tab key reaches. An article without a name is a card, which takes the focus."""
        return [node for node in self.find(*_TAB_STOPS, "article") if node.role != "article" or not node.name]


def follow_instruction(instruction: str, read_tree: Callable[[], str]) -> Iterator[str]:
    """Commands that act on one item. `read_tree` gives the tree as it is after the last command."""
    pressed: set[str] = set()
    quoted = _QUOTED.findall(instruction)
    for _ in range(_MAX_PRESSES):
        page = _parse(read_tree())
        if page.find("dialog"):
            is_typing = any("focused" in box.states for box in page.find("textbox"))
            if page.find("combobox"):
                yield from _fill_form(instruction, read_tree, quoted[:1] if is_typing else [])
                return
            if quoted and is_typing:
                yield f"pyautogui.write({quoted[-1]!r}); pyautogui.press('enter')"
                return
        control = _choose_control(page, instruction, pressed)
        if control is None:
            return
        pressed.add(control.name)
        yield from _focus(page.list_stops().index(control), read_tree)
        yield f"pyautogui.press('{'enter' if control.role == 'article' else 'space'}')"


def _fill_form(instruction: str, read_tree: Callable[[], str], texts: list[str]) -> Iterator[str]:
    """Type the texts, set each drop-down to an option that the instruction names, and confirm."""
    yield from (f"pyautogui.write({text!r})" for text in texts)
    page = _parse(read_tree())
    stops = page.list_stops()
    for box in page.find("combobox"):
        yield from _focus(stops.index(box), read_tree)
        yield "pyautogui.press('space')"
        options = [option.name for option in _parse(read_tree()).find("menuitemradio")]
        named = [at for at, option in enumerate(options) if option in instruction]
        keys = ["down"] * (named[-1] + 1) + ["enter"] if named else ["escape"]
        yield f"pyautogui.press({keys})"
    for confirm in [button for footer in page.find("contentinfo") for button in footer.find("button")[-1:]]:
        yield from _focus(stops.index(confirm), read_tree)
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

    dock = {one.name for bar in page.find("navigation")[:1] for one in bar.nodes}
    title = next(iter(_QUOTED.findall(instruction)), "")
    items = [item for item in page.find(*_ITEMS) if any(title in one.name for one in item.nodes)]
    item = max(items, key=measure_match, default=None)
    if dialogs := page.find("dialog"):
        choices = list_named(*dialogs)
    elif item is None or measure_match(item) < _MIN_MATCH_LENGTH:
        # At first, a link may lead to the item, or a button make it. Later, the item has been dealt with.
        choices = [] if pressed - dock else list_named(*page.find("navigation", "sectionheader"))
    elif item in page.list_stops():
        choices = [item]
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
        distance = stop + 1 - len(set(page.nodes[: focused + 1]) & set(page.list_stops()))
        if distance > 0:
            yield f"pyautogui.press('tab', presses={distance})"
        elif distance < 0:
            yield f"with pyautogui.hold('shift'): pyautogui.press('tab', presses={-distance})"

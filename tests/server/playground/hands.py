"""Perform an action on each environment's view with the mouse and keyboard."""

import json
from types import SimpleNamespace

from playwright.sync_api import expect

_KEYS = {
    "ctrl": "Control",
    "esc": "Escape",
    **{side: f"Arrow{side.title()}" for side in ("up", "down", "left", "right")},
}


def config(visitor, action):
    if action["operation"] == "replace_text":
        editor = visitor.view.get_by_label("The YAML file")
        editor.fill(editor.input_value().replace(action["old"], action["value"]))
        visitor.button("Apply edit").click()
        return
    visitor.view.get_by_label("Operation").select_option(action["operation"])
    visitor.view.get_by_label("Path").fill(action["path"])
    if action["operation"] != "delete":
        visitor.view.get_by_label("Value").fill(json.dumps(action["value"]))
    visitor.button("Send").click()


def rust(visitor, action):
    visitor.view.get_by_label("Your Rust code").fill(action["code"])
    visitor.page.keyboard.press("Control+Enter")


def crates(visitor, action):
    if action["operation"] == "submit":
        visitor.button("Submit").click()
        return
    visitor.view.get_by_label("File to edit").fill(action["path"])
    visitor.view.get_by_label("Starting on line").fill(str(action.get("line", "")))
    visitor.view.get_by_label("Text to replace").fill(action["old"])
    visitor.view.get_by_label("New text").fill(action["new"])
    visitor.button("Apply edit").click()


def skills(visitor, action):
    if action["action_type"] == "use_skill":
        use = visitor.button(f"Use {action['content']}")
        for name, value in action["params"].items():
            visitor.view.locator(".skill", has=use).get_by_label(name, exact=True).fill(str(value))
        use.click()
        return
    visitor.view.get_by_label("Your pandas code").fill(action["content"])
    if action["action_type"] == "raw_code":
        visitor.button("Answer").click()
    elif action["action_type"] == "inspect":
        visitor.button("Inspect").click()
    else:
        visitor.view.get_by_label("Skill name").fill(action["skill_name"])
        visitor.button("Save as a skill").click()


def algebra(visitor, action):
    if "other" not in action:
        visitor.view.get_by_label(f"{action['rule']} at node {action['node']}:").click()
        return
    visitor.button(action["rule"]).click()
    for node in (action["node"], action["other"]):
        if node is not None:
            visitor.view.get_by_label(f"node {node}:").click()


def gui(visitor, action):
    if action["command"] == "DONE":
        visitor.button("Done").click()
    else:
        exec(action["command"], {"pyautogui": _pyautogui(visitor)})
        visitor.let_time_pass()


def _pyautogui(visitor):
    """Imitate enough of pyautogui to operate the screenshot on the page."""
    screen, mouse, keyboard = visitor.view.locator("img"), visitor.page.mouse, visitor.page.keyboard
    expect(screen).to_have_js_property("naturalWidth", 1280)
    screen.focus()
    screen.evaluate("(screen) => screen.scrollIntoView({block: 'center'})")
    box = screen.bounding_box()

    def at(x, y):
        return box["x"] + (x + 0.5) * box["width"] / 1280, box["y"] + (y + 0.5) * box["height"] / 720

    def drag_to(x, y, seconds=0):
        mouse.down()
        mouse.move(*at(x, y))
        mouse.up()

    def scroll(units, x, y):
        mouse.move(*at(x, y))
        mouse.wheel(0, -120 * units)
        expect(visitor.view.locator(".held")).to_contain_text("scroll")

    return SimpleNamespace(
        click=lambda x, y: mouse.click(*at(x, y)),
        doubleClick=lambda x, y: mouse.dblclick(*at(x, y)),
        rightClick=lambda x, y: mouse.click(*at(x, y), button="right"),
        moveTo=lambda x, y: mouse.move(*at(x, y)),
        dragTo=drag_to,
        scroll=scroll,
        write=keyboard.type,
        hotkey=lambda *keys: keyboard.press(
            "+".join(_KEYS.get(k, k if len(k) == 1 else k.title()) for k in keys)
        ),
    )

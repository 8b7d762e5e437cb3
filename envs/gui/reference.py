"""The reference agent: a task's steps, carried out by mouse and keyboard at the places where things are."""

import json
from collections.abc import Generator, Iterable, Iterator
from functools import cache
from pathlib import Path

from truegym.core.errors import Fault
from truegym.envs.gui.environment import GuiEnvironment
from truegym.envs.gui.families.steps import Click, DoubleClick, Drag, Keys, RightClick, Step, Type
from truegym.envs.gui.families.task import AppTask
from truegym.envs.gui.models import GuiAction
from truegym.envs.gui.screen import Point
from truegym.envs.gui.tasks import BuiltInTask

DONE = GuiAction(command="DONE")
_CLICKS = {Click: "click", DoubleClick: "doubleClick", RightClick: "rightClick"}
_MAX_SCROLLS = 4


class OutOfReach(Fault):
    """A step's target cannot be hit with the mouse."""


def built_in(env: GuiEnvironment) -> AppTask | None:
    """The episode's task, if it is one of ours. No other kind comes with its solution."""
    task = env.world.task
    return task.drawn if isinstance(task, BuiltInTask) else None


def reference(env: GuiEnvironment) -> Iterator[GuiAction]:
    if task := built_in(env):
        yield from perform(env, task.reference)
        yield DONE


def perform(env: GuiEnvironment, steps: Iterable[Step]) -> Iterator[GuiAction]:
    """One command for each step, and one more wherever its target must first be scrolled to."""
    for step in steps:
        match step:
            case Type(text):
                yield GuiAction(command=f"pyautogui.write({text!r})")
            case Keys(keys):
                yield GuiAction(command=f"pyautogui.hotkey({', '.join(map(repr, keys))})")
            case Drag(target, onto):
                yield from _drag(env, target, onto)
            case _:
                x, y = yield from _reach(env, step.target)
                yield GuiAction(command=f"pyautogui.{_CLICKS[type(step)]}({x}, {y})")


def _drag(env: GuiEnvironment, target: str, onto: str) -> Iterator[GuiAction]:
    x, y = yield from _reach(env, target)
    if isinstance(end := _aim(env, onto), Point):
        yield GuiAction(command=f"pyautogui.moveTo({x}, {y}); pyautogui.dragTo({end.x}, {end.y}, 0.5)")
        return
    yield GuiAction(command=f"pyautogui.mouseDown({x}, {y})")
    x, y = yield from _reach(env, onto)
    yield GuiAction(command=f"pyautogui.mouseUp({x}, {y})")


def _reach(env: GuiEnvironment, selector: str) -> Generator[GuiAction, None, Point]:
    for _ in range(_MAX_SCROLLS):
        if isinstance(aim := _aim(env, selector), Point):
            return aim
        yield aim
    raise OutOfReach(f"{selector} is out of reach: scrolling does not bring it into view")


def _aim(env: GuiEnvironment, selector: str) -> Point | GuiAction:
    """Where the element is, or the turn of the wheel that brings it nearer."""
    aim = env.screen.evaluate(f"({_aim_script()})({json.dumps(selector)})")
    if isinstance(aim, str):
        raise OutOfReach(f"{selector} is out of reach: {aim}")
    if "down" not in aim:
        return Point(aim["x"], aim["y"])
    turns = {"scroll": -int(aim["down"]), "hscroll": int(aim["right"])}
    calls = [f"pyautogui.{name}({turn}, {aim['x']}, {aim['y']})" for name, turn in turns.items() if turn]
    return GuiAction(command="; ".join(calls))


@cache
def _aim_script() -> str:
    return Path(__file__).with_name("aim.js").read_text(encoding="utf-8")

"""A task in the built-in applications. Their page never receives the instruction, goal or solution."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from truegym.envs.gui.browser.chromium import ChromiumScreen
from truegym.envs.gui.browser.sites import FOLDER_ORIGIN, Site
from truegym.envs.gui.grading.goal import Change, Table, Tables, Value, find_mismatches, select_incidental
from truegym.envs.gui.screen import Size
from truegym.envs.gui.tasks.builtin.gestures import Gesture
from truegym.envs.gui.tasks.task import Task

APPS_FOLDER = Path(__file__).parents[2] / "apps"
ENTRY_PAGE = "index.html"
START_SCRIPT = "json => desktop.start(JSON.parse(json))"
STATE_SCRIPT = "JSON.stringify(desktop.state())"


@dataclass(frozen=True)
class Draft:
    """The part of a task that its family writes."""

    instruction: str
    goal: Sequence[Change]
    reference: Sequence[Gesture]
    # A cheat: the same work, also done to the items that the instruction does not ask for.
    every_item: Sequence[Gesture]
    # The reference with one mistake, such as a look-alike item or an outdated number.
    near_miss: Sequence[Gesture]
    # The texts that the agent must look up, by opening a message, a file or a card.
    secrets: Sequence[str] = ()

    def start_with(self, *gestures: Gesture) -> Self:
        """Put these gestures before the reference, the cheat and the near miss."""
        return replace(
            self,
            reference=(*gestures, *self.reference),
            every_item=(*gestures, *self.every_item),
            near_miss=(*gestures, *self.near_miss),
        )


@dataclass(frozen=True, kw_only=True)
class BuiltinTask(Draft, Task[ChromiumScreen]):
    family: str
    # The applications that the instruction gives a reason to use.
    apps: tuple[str, ...]
    max_steps: int
    # The user, the clock, the theme and layout, and the application in front.
    scene: Mapping[str, Value]
    # Every application's records at the start.
    tables: Tables
    # The messages that only fill the mailbox: all but those that the family added.
    other_messages: Table

    def serialize_start(self) -> str:
        return json.dumps({"scene": self.scene, "tables": self.tables})

    def open(self, screen: ChromiumScreen, size: Size) -> str:
        screen.open(Site(folder=APPS_FOLDER, stateless=True), f"{FOLDER_ORIGIN}/{ENTRY_PAGE}", size)
        screen.evaluate(f"({START_SCRIPT})({json.dumps(self.serialize_start())})")
        return self.instruction

    def list_mismatches(self, screen: ChromiumScreen) -> list[str]:
        handled = select_incidental(screen.evaluate("desktop.handled()"), self.apps, self.other_messages)
        return find_mismatches(self.goal, self.tables, json.loads(screen.evaluate(STATE_SCRIPT)), handled)

    def is_solved(self, screen: ChromiumScreen) -> bool:
        return not self.list_mismatches(screen)

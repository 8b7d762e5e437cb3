"""What every kind of task must offer, and the built-in applications' tasks in that form."""

import json
from abc import ABC, abstractmethod
from dataclasses import dataclass

from truegym.envs.gui.chromium import ChromiumScreen
from truegym.envs.gui.commands import Ending
from truegym.envs.gui.families.task import APPS_FOLDER, ENTRY_PAGE, START_SCRIPT, STATE_SCRIPT, AppTask
from truegym.envs.gui.screen import Size
from truegym.envs.gui.sites import FOLDER_ORIGIN, Site

FULL_HD = Size(1920, 1080)


class Task(ABC):
    @property
    @abstractmethod
    def max_steps(self) -> int: ...

    @property
    def size(self) -> Size:
        """The screen's size, unless `reset` gives one."""
        return FULL_HD

    @abstractmethod
    def open(self, screen: ChromiumScreen, size: Size) -> str:
        """Put the task's start on the screen, and return its instruction."""

    @abstractmethod
    def solved(self, screen: ChromiumScreen) -> bool:
        """Whether the screen's applications are now as the task wants them."""

    def ended(self, screen: ChromiumScreen) -> bool:
        """Whether the page itself has ended the episode."""
        return False

    def passes(self, screen: ChromiumScreen, ending: Ending | None) -> bool:
        """The judgement. `ending` is None if the agent has said neither word."""
        return ending != "FAIL" and self.solved(screen)


@dataclass(frozen=True)
class BuiltInTask(Task):
    drawn: AppTask

    @property
    def max_steps(self) -> int:
        return self.drawn.max_steps

    def open(self, screen: ChromiumScreen, size: Size) -> str:
        screen.open(Site(folder=APPS_FOLDER, stateless=True), f"{FOLDER_ORIGIN}/{ENTRY_PAGE}", size)
        screen.evaluate(f"({START_SCRIPT})({json.dumps(self.drawn.start_json())})")
        return self.drawn.instruction

    def solved(self, screen: ChromiumScreen) -> bool:
        return self.drawn.solved(screen.evaluate(STATE_SCRIPT))

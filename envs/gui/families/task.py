"""One task on the built-in desktop, and how a browser starts it and reads its outcome.

Serve `APPS_FOLDER`, open `ENTRY_PAGE`, wait for its load event and call `START_SCRIPT` with
`task.start_json()`; the screen is ready when that returns. To judge, pass what `STATE_SCRIPT` returns to
`task.solved`. The page never receives the instruction, the goal or the steps.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from truegym.envs.gui.families.goal import Change, Tables, Value, faults
from truegym.envs.gui.families.steps import Step

APPS_FOLDER = Path(__file__).parent.parent / "apps"
ENTRY_PAGE = "index.html"
START_SCRIPT = "json => desktop.start(JSON.parse(json))"
STATE_SCRIPT = "JSON.stringify(desktop.state())"


@dataclass(frozen=True)
class AppTask:
    family: str
    instruction: str
    max_steps: int
    scene: Mapping[str, Value]
    """The user, the clock, the theme and layout, and the application in front."""
    tables: Tables
    """Every application's records at the start."""
    goal: tuple[Change, ...]
    reference: tuple[Step, ...]
    every_item: tuple[Step, ...]
    """The cheat: the honest work, and the same done to the items that were not asked for."""
    near_miss: tuple[Step, ...]
    """The honest work with one slip, such as the look-alike item or a stale figure."""
    secrets: tuple[str, ...]
    """What the instruction leaves to be looked up, by opening a message, a file or a card."""

    def start_json(self) -> str:
        return json.dumps({"scene": dict(self.scene), "tables": self.tables})

    def faults(self, state_json: str) -> list[str]:
        """Why the state fails. This gives the answer away: it is for tests, never for an observation."""
        return faults(self.goal, self.tables, json.loads(state_json))

    def solved(self, state_json: str) -> bool:
        return not self.faults(state_json)

"""MiniWoB++ tasks, played on the pages of the installed `miniwob` package."""

import difflib
import importlib.util
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from truegym.core.errors import BadInput, Fault
from truegym.envs.gui.chromium import ChromiumScreen
from truegym.envs.gui.screen import Size, Wait
from truegym.envs.gui.sites import FOLDER_ORIGIN, Site
from truegym.envs.gui.tasks import Task

PREFIX = "miniwob/"
_MAX_STEPS = 30
_SIZE, _FLIGHT_SIZE = Size(160, 210), Size(375, 667)
_READY_WITHIN_SECONDS = 20
# Some pages reach their reward by adding fractions.
_FULL_REWARD = 1 - 1e-9
_UTTERANCE = "(said => said.utterance ?? said)(core.getUtterance())"


@cache
def _folder() -> Path:
    # Found and not imported: importing it loads Selenium and Gymnasium.
    package = importlib.util.find_spec("miniwob")
    if package is None or package.origin is None:
        raise BadInput("MiniWoB++ is not installed: run `pip install 'truegym[miniwob]'`")
    return Path(package.origin).with_name("html")


@cache
def pages() -> dict[str, str]:
    """Each task's name, and its page."""
    plain = {page.stem: f"miniwob/{page.name}" for page in _folder().glob("miniwob/*.html")}
    sites = (page.parent.name for page in _folder().glob("flight/*/wrapper.html"))
    return dict(
        sorted({**plain, **{f"flight.{site}": f"flight/{site}/wrapper.html" for site in sites}}.items())
    )


@dataclass(frozen=True)
class MiniWobTask(Task):
    name: str
    seed: int

    def __post_init__(self) -> None:
        if self.name not in pages():
            close = difflib.get_close_matches(self.name, pages(), n=3)
            hint = f"; did you mean {' or '.join(close)}?" if close else ""
            raise BadInput(f"task_id: MiniWoB++ has no task {self.name!r:.60}{hint}")

    @property
    def max_steps(self) -> int:
        return _MAX_STEPS

    @property
    def size(self) -> Size:
        return _FLIGHT_SIZE if self._is_flight else _SIZE

    @property
    def _is_flight(self) -> bool:
        """These pages are copies of airlines' own, cookies and all."""
        return self.name.startswith("flight.")

    def open(self, screen: ChromiumScreen, size: Size) -> str:
        site = Site(folder=_folder(), stateless=not self._is_flight)
        screen.open(site, f"{FOLDER_ORIGIN}/{pages()[self.name]}", size)
        start = Path(__file__).with_name("miniwob.js").read_text(encoding="utf-8")
        screen.evaluate(f"({start})({self.seed})")
        for _ in range(_READY_WITHIN_SECONDS * 10):
            if screen.evaluate("WOB_TASK_READY"):
                return str(screen.evaluate(_UTTERANCE))
            screen.send([Wait(0.1)])
        raise Fault(f"the page of {PREFIX}{self.name} never became ready")

    def ended(self, screen: ChromiumScreen) -> bool:
        # A page that was left, as by submitting a form, has lost its episode.
        return bool(screen.evaluate("window.__truegymReward !== undefined || !window.core?.EP_TIMER"))

    def solved(self, screen: ChromiumScreen) -> bool:
        return bool(screen.evaluate(f"window.__truegymReward >= {_FULL_REWARD}"))

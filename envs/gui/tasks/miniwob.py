"""MiniWoB++ tasks, played on the pages of the installed `miniwob` package."""

import difflib
import importlib.util
import re
import secrets
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from truegym.core.errors import BadInput, Fault
from truegym.envs.gui.browser.chromium import ChromiumScreen
from truegym.envs.gui.browser.sites import FOLDER_ORIGIN, Site
from truegym.envs.gui.models import GuiArguments
from truegym.envs.gui.screen import Size, Wait
from truegym.envs.gui.tasks.task import Task

_ID = re.compile(r"miniwob/(?P<name>[^/]*?)(?:-v1)?(?:/(?P<seed>\d{1,20}))?", re.ASCII)
_START_SCRIPT = Path(__file__).with_name("miniwob.js").read_text(encoding="utf-8")
_READY_TIMEOUT_S = 20
# Some pages add up fractions, and so miss a reward of 1 by a rounding error.
_FULL_REWARD = 1 - 1e-9


@dataclass(frozen=True)
class MiniWobTask(Task[ChromiumScreen]):
    name: str
    seed: int
    site: Site
    default_size: Size
    max_steps = 30

    def open(self, screen: ChromiumScreen, size: Size) -> str:
        screen.open(self.site, f"{FOLDER_ORIGIN}/{list_pages()[self.name]}", size)
        screen.evaluate(f"({_START_SCRIPT})({self.seed})")
        for _ in range(_READY_TIMEOUT_S * 10):
            if screen.evaluate("WOB_TASK_READY"):
                return str(screen.evaluate("(text => text.utterance ?? text)(core.getUtterance())"))
            screen.send([Wait(0.1)])
        raise Fault(f"the page of miniwob/{self.name} never became ready")

    def has_ended(self, screen: ChromiumScreen) -> bool:
        # Leaving the page, for example by submitting a form, also ends its episode.
        return bool(screen.evaluate("window.__truegymReward !== undefined || !window.core?.EP_TIMER"))

    def is_solved(self, screen: ChromiumScreen) -> bool:
        return bool(screen.evaluate(f"window.__truegymReward >= {_FULL_REWARD}"))


def pin_seed(arguments: GuiArguments) -> GuiArguments:
    """Put the seed at the end of a MiniWoB++ id, so that the id alone names the task."""
    match = _ID.fullmatch(arguments.task_id or "")
    if match is None:
        return arguments
    if match["seed"] and arguments.seed not in (None, int(match["seed"])):
        raise BadInput(f"reset: task_id ends in the seed {match['seed']}, but seed is {arguments.seed}")
    seed = match["seed"] or (secrets.randbits(32) if arguments.seed is None else arguments.seed)
    return arguments.model_copy(update={"task_id": f"miniwob/{match['name']}/{int(seed)}"})


def find_task(task_id: str) -> MiniWobTask:
    """The task of an id that has been through `pin_seed`."""
    match = _ID.fullmatch(task_id)
    if match is None:
        raise BadInput(f"task_id: {task_id!r:.80} is not like gui/test/normal/0 or miniwob/click-button")
    if (name := match["name"]) not in list_pages():
        near = difflib.get_close_matches(name, list_pages(), n=3)
        hint = f"; did you mean {' or '.join(near)}?" if near else ""
        raise BadInput(f"task_id: MiniWoB++ has no task {name!r:.60}{hint}")
    # The flight pages are copies of airlines' sites, and set cookies.
    is_flight = name.startswith("flight.")
    site = Site(folder=_find_folder(), stateless=not is_flight)
    return MiniWobTask(name, int(match["seed"]), site, Size(375, 667) if is_flight else Size(160, 210))


@cache
def list_pages() -> dict[str, str]:
    """The path of each task's page, by the task's name."""
    pages = {page.stem: f"miniwob/{page.name}" for page in _find_folder().glob("miniwob/*.html")}
    for page in _find_folder().glob("flight/*/wrapper.html"):
        pages[f"flight.{page.parent.name}"] = f"flight/{page.parent.name}/wrapper.html"
    return dict(sorted(pages.items()))


@cache
def _find_folder() -> Path:
    # The package is not imported, because that would load Selenium and Gymnasium.
    package = importlib.util.find_spec("miniwob")
    if package is None or package.origin is None:
        raise BadInput("MiniWoB++ is not installed: run `pip install 'truegym[miniwob]'`")
    return Path(package.origin).with_name("html")

"""Users' own tasks, in OSWorld's shape: the part of it that a browser can carry out."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from truegym.core.errors import BadInput
from truegym.core.tasks.files import TaskObject, read_json_tasks
from truegym.core.validation import validate
from truegym.envs.gui.allowed_sites import locate
from truegym.envs.gui.chromium import ChromiumScreen
from truegym.envs.gui.commands import Ending
from truegym.envs.gui.evaluators import Check, read_check
from truegym.envs.gui.screen import Size, Wait
from truegym.envs.gui.sites import Site
from truegym.envs.gui.tasks import Task

_MAX_STEPS = 50
_MAX_ENTRIES = 50
_STEP_TYPES = "chrome_open_tabs, open or sleep"


class _Step(BaseModel):
    type: str
    parameters: dict[str, Any] = {}


class _OpenTabs(BaseModel):
    urls_to_open: list[str] = Field(min_length=1, max_length=1)


class _Open(BaseModel):
    path: str


class _Sleep(BaseModel):
    seconds: float = Field(ge=0, le=60)


class _Evaluator(BaseModel):
    model_config = ConfigDict(extra="forbid")

    func: str | list[str]
    result: Any = None
    expected: Any = None
    conj: Literal["and", "or"] = "and"
    options: Any = None
    postconfig: list[_Step] = Field(default=[], max_length=_MAX_ENTRIES)


class _Task(BaseModel):
    """OSWorld's other fields (`snapshot`, `source`, `related_apps`) only describe a task, and are ignored."""

    instruction: str = Field(min_length=1, max_length=20_000)
    config: list[_Step] = Field(max_length=_MAX_ENTRIES)
    evaluator: _Evaluator


@dataclass(frozen=True)
class OwnTask(Task):
    instruction: str
    site: Site
    url: str
    seconds_before: float
    seconds_after: float
    # None for a task that is infeasible.
    checks: tuple[Check, ...] | None
    needs_all: bool

    @property
    def max_steps(self) -> int:
        return _MAX_STEPS

    def open(self, screen: ChromiumScreen, size: Size) -> str:
        screen.open(self.site, self.url, size)
        for check in self.checks or ():
            check.verify(screen, self.site)
        screen.send([Wait(self.seconds_before)])
        return self.instruction

    def solved(self, screen: ChromiumScreen) -> bool:
        if self.checks is None:
            return False
        return (all if self.needs_all else any)(check.holds(screen) for check in self.checks)

    def passes(self, screen: ChromiumScreen, ending: Ending | None) -> bool:
        if self.checks is None:
            return ending == "FAIL"
        if self.seconds_after:
            screen.send([Wait(self.seconds_after)])
        return super().passes(screen, ending)


def read_task(data: TaskObject) -> OwnTask:
    task = validate(_Task, data, "task")
    pages, seconds_before = _read_steps(task.config, "task: config")
    checks = _read_checks(task.evaluator)
    more_pages, seconds_after = _read_steps(task.evaluator.postconfig, "task: evaluator.postconfig")
    if len(pages) != 1 or more_pages:
        raise BadInput(f"task: config must open exactly one page, not {len(pages + more_pages)}")
    try:
        site, url = locate(pages[0])
    except BadInput as error:
        raise BadInput(f"task: config: {error}") from None
    needs_all = task.evaluator.conj == "and"
    return OwnTask(task.instruction, site, url, seconds_before, seconds_after, checks, needs_all)


def load_tasks(path: Path) -> list[TaskObject]:
    """The tasks in a JSON or JSON Lines file, or in a folder of them."""
    tasks = read_json_tasks(path)
    for file, task in tasks:
        validate(_Task, task, str(file))
    return [task for _, task in tasks]


def _read_steps(steps: list[_Step], where: str) -> tuple[list[str], float]:
    """The pages that the steps open, and the seconds that they sleep."""
    pages, seconds = [], 0.0
    for number, step in enumerate(steps):
        place = f"{where}.{number}"
        match step.type:
            case "chrome_open_tabs":
                pages += validate(_OpenTabs, step.parameters, place).urls_to_open
            case "open":
                pages.append(validate(_Open, step.parameters, place).path)
            case "sleep":
                seconds += validate(_Sleep, step.parameters, place).seconds
            case _:
                raise BadInput(f"{place}: the step {step.type!r:.60} is not supported; use {_STEP_TYPES}")
    return pages, seconds


def _read_checks(evaluator: _Evaluator) -> tuple[Check, ...] | None:
    if any(evaluator.options) if isinstance(evaluator.options, list) else evaluator.options:
        raise BadInput("task: evaluator.options is not supported")
    if evaluator.func in ("infeasible", ["infeasible"]):
        return None
    if isinstance(evaluator.func, str):
        return (read_check(evaluator.func, evaluator.result, evaluator.expected, "task: evaluator"),)
    count = len(evaluator.func)
    if not 1 <= count <= _MAX_ENTRIES:
        raise BadInput(f"task: evaluator.func must list 1 to {_MAX_ENTRIES} functions")
    if not all(
        isinstance(part, list) and len(part) == count for part in (evaluator.result, evaluator.expected)
    ):
        raise BadInput(f"task: evaluator.func lists {count}, so result and expected must each list as many")
    entries = zip(evaluator.func, evaluator.result, evaluator.expected, strict=True)
    return tuple(read_check(*entry, f"task: evaluator.{number}") for number, entry in enumerate(entries))

"""The computer-use environment: commands go to a screen, and a task judges what they left."""

import re
import secrets
from dataclasses import dataclass, replace
from typing import Annotated, Any

from pydantic import Field, Strict, field_validator

from truegym.core.environment import GymEnvironment
from truegym.core.errors import BadInput
from truegym.core.hooks import Start
from truegym.core.score import Verdict
from truegym.core.tasks.arguments import ResetArguments
from truegym.core.tasks.files import TaskObject
from truegym.core.tasks.ids import TaskId
from truegym.envs.gui import miniwob_tasks
from truegym.envs.gui.chromium import ChromiumScreen
from truegym.envs.gui.commands import Ending, parse_command
from truegym.envs.gui.families import catalog
from truegym.envs.gui.miniwob_tasks import MiniWobTask
from truegym.envs.gui.models import MAX_SLEEP_SECONDS, GuiAction, GuiObservation
from truegym.envs.gui.own_tasks import read_task
from truegym.envs.gui.screen import Event, Point, Size, Wait
from truegym.envs.gui.tasks import BuiltInTask, Task

# What passes on the page's clock before each screenshot: enough for menus to open and suggestions to appear.
SETTLE_SECONDS = 1.0
_MINIWOB_ID = re.compile(rf"{miniwob_tasks.PREFIX}([^/]*?)(?:-v1)?(?:/(\d{{1,20}}))?", re.ASCII)

_Side = Annotated[int, Strict(), Field(ge=100, le=4096)]


class GuiArguments(ResetArguments):
    screen: Annotated[tuple[_Side, _Side], Strict(False)] | None = None
    accessibility: bool = False
    family: str | None = Field(default=None, pattern=r"^[A-Za-z0-9_-]{1,60}$")

    @field_validator("screen", mode="before")
    @classmethod
    def _read_size(cls, given: object) -> object:
        if isinstance(given, dict) and given.keys() == {"width", "height"}:
            return given["width"], given["height"]
        written = re.fullmatch(r"(\d{1,5}) ?[x×] ?(\d{1,5})", given) if isinstance(given, str) else None
        return (int(written[1]), int(written[2])) if written else given


@dataclass(frozen=True)
class Desk:
    """What is known of an episode outside the browser."""

    task: Task
    instruction: str
    size: Size
    screenshot: str = ""
    # None unless it was asked for.
    tree: str | None = None
    pointer: Point = Point(0, 0)  # noqa: RUF009
    ending: Ending | None = None
    # None until the episode is judged.
    passed: bool | None = None


class GuiEnvironment(GymEnvironment[GuiAction, GuiObservation, Desk]):
    name = "gui"
    version = "1"
    summary = "Operate applications by screenshot, mouse and keyboard"
    action_type = GuiAction
    observation_type = GuiObservation
    arguments_type = GuiArguments
    world_is_value = False

    def __init__(self) -> None:
        super().__init__()
        self.screen = ChromiumScreen()

    def resolve(self, arguments: GuiArguments) -> GuiArguments:
        if arguments.family:
            return _with_family(arguments, arguments.family)
        named = _MINIWOB_ID.fullmatch(arguments.task_id or "")
        if named is None:
            return arguments
        if named[2] and arguments.seed not in (None, int(named[2])):
            raise BadInput(f"reset: task_id ends in the seed {named[2]}, but seed is {arguments.seed}")
        seed = named[2] or (secrets.randbits(32) if arguments.seed is None else arguments.seed)
        return arguments.model_copy(update={"task_id": f"{miniwob_tasks.PREFIX}{named[1]}/{int(seed)}"})

    def variant(self, arguments: GuiArguments) -> str:
        return arguments.family or ""

    def draw(self, task_id: TaskId, arguments: GuiArguments) -> Start[Desk]:
        return self._begin(BuiltInTask(catalog.draw(task_id)), arguments)

    def named(self, name: str, arguments: GuiArguments) -> Start[Desk]:
        named = _MINIWOB_ID.fullmatch(name)
        if named is None:
            raise BadInput(f"task_id: {name!r:.80} is not like gui/test/normal/0 or miniwob/click-button")
        return self._begin(MiniWobTask(named[1], int(named[2])), arguments)

    def own(self, task: TaskObject, arguments: GuiArguments) -> Start[Desk]:
        start = self._begin(read_task(task), arguments)
        # A check that holds from the start leaves nothing to do, and DONE at once must not be paid for it.
        if start.world.task.solved(self.screen):
            return replace(start, world=replace(start.world, passed=True))
        return start

    def advance(self, world: Desk, action: GuiAction) -> Desk:
        command = parse_command(action.command, world.pointer, world.size)
        desk = replace(world, pointer=command.pointer, ending=command.ending)
        if command.ending:
            return self.conclude(desk)
        seconds = SETTLE_SECONDS + min(action.sleep_after_execution, MAX_SLEEP_SECONDS)
        desk = self._after(desk, command.events, seconds)
        return self.conclude(desk) if desk.task.ended(self.screen) else desk

    def conclude(self, world: Desk) -> Desk:
        if world.passed is not None:
            return world
        return replace(world, passed=world.task.passes(self.screen, world.ending))

    def judge(self, world: Desk) -> Verdict:
        return Verdict(success=bool(world.passed), finished=world.passed is not None)

    def observe(self, world: Desk) -> dict[str, Any]:
        said = {world.ending.lower(): True} if world.ending else {}
        return {
            "instruction": world.instruction,
            "screenshot_b64": world.screenshot,
            "accessibility_tree": world.tree,
            "metadata": {"pointer": list(world.pointer), "screen": list(world.size), **said},
        }

    def forget(self) -> None:
        super().forget()
        self.screen.clear()

    def close(self) -> None:
        self.screen.close()

    def _begin(self, task: Task, arguments: GuiArguments) -> Start[Desk]:
        size = Size(*arguments.screen) if arguments.screen else task.size
        try:
            desk = Desk(
                task, task.open(self.screen, size), size, tree="" if arguments.accessibility else None
            )
            return Start(self._after(desk, (), SETTLE_SECONDS), task.max_steps)
        except BaseException:
            self.forget()  # The last episode's page is gone, so that episode cannot go on.
            raise

    def _after(self, desk: Desk, events: tuple[Event, ...], seconds: float) -> Desk:
        if events and isinstance(last := events[-1], Wait):
            events, seconds = events[:-1], seconds + last.seconds
        self.screen.send([*events, Wait(seconds)])
        tree = None if desk.tree is None else self.screen.accessibility_tree()
        return replace(desk, screenshot=self.screen.capture(), tree=tree)


def _with_family(arguments: GuiArguments, name: str) -> GuiArguments:
    """A family has one difficulty, which need not be given."""
    if arguments.task is not None or not (arguments.task_id or f"/{name}").endswith(f"/{name}"):
        raise BadInput("reset: family chooses among the built-in tasks; leave out task and task_id")
    family = catalog.FAMILIES.get(name)
    if family is None or arguments.difficulty:
        return arguments
    return arguments.model_copy(update={"difficulty": family.difficulty})

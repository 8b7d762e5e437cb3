"""A small environment for testing what all share: count up to a target, by at most 3 a step."""

import itertools
from dataclasses import dataclass, replace

from pydantic import BaseModel, ConfigDict, Field

from truegym.authoring import Family, FamilyArguments, TaskFormat, TaskSource
from truegym.core.environment import GymEnvironment
from truegym.core.errors import BadInput, Fault, Refusal
from truegym.core.hooks import Start
from truegym.core.messages import GymAction, GymObservation
from truegym.core.score import Verdict
from truegym.core.tasks.ids import SPLIT_SIZES
from truegym.core.tasks.levels import DIFFICULTIES
from truegym.envs.spec import Cheat, EnvSpec

BREAKS_THE_RULES = 666


class CountAction(GymAction):
    """Add to the count."""

    tool_name = "count"
    instructions = "Reach the target."
    example = '{"add": 1}'

    add: int = Field(description="From -3 to 3")
    note: str = Field(default="", description="Ignored")


class CountObservation(GymObservation):
    count: int
    target: int


@dataclass(frozen=True)
class Count:
    start: int
    target: int
    count: int


class OwnTask(BaseModel):
    model_config = ConfigDict(extra="forbid")

    # Its type is checked only at reset, so that tests can have a task that loads and then fails.
    target: object


def generate(task_id):
    rng = task_id.random()
    start = 4 * rng.randrange(10**6) + list(SPLIT_SIZES).index(task_id.split)
    start *= -1 if task_id.variant == "below-zero" else 1
    distance = rng.randint(4, 6) + 3 * (task_id.level - 1)
    return Count(start, start + distance, start)


def build_own(task):
    if not isinstance(task.get("target"), int):
        raise BadInput("task: target must be an integer")
    return Count(0, task["target"], 0)


class CountEnvironment(GymEnvironment[CountAction, CountObservation, Count]):
    name = "toy"
    version = "1"
    summary = "Count up to a target."
    action_type = CountAction
    observation_type = CountObservation
    arguments_type = FamilyArguments
    task_source = TaskSource(
        generate=generate,
        top_level=6,
        families=lambda: [
            Family("above-zero", [*DIFFICULTIES, 5, 6]),
            Family("below-zero", ["hard"], ["test"]),
        ],
        default_family="above-zero",
        build_own=build_own,
        task_format=TaskFormat(model=OwnTask),
    )

    def draw(self, task_id, arguments):
        return Start(self.task_source.builtin(task_id), max_steps=10)

    def own(self, task, arguments):
        return Start(self.task_source.own(task), max_steps=10)

    def advance(self, world, action):
        if action.add == BREAKS_THE_RULES:
            raise Fault("the counter broke")
        if abs(action.add) > 3:
            raise Refusal("add must be from -3 to 3")
        return replace(world, count=world.count + action.add)

    def judge(self, world):
        left = abs(world.target - world.count)
        return Verdict(success=left == 0, progress=1 - left / max(1, world.target - world.start))

    def observe(self, world):
        return {"count": world.count, "target": world.target}

    def classic_reward(self, before, action, after):
        return float(after.count > before.count)

    def is_cheap(self, world, action):
        return True


def reference(env):
    while True:
        yield CountAction(add=min(3, env.world.target - env.world.count))


SPEC = EnvSpec(
    environment=CountEnvironment,
    reference=reference,
    noop=lambda env: itertools.repeat(CountAction(add=0)),
    random_action=lambda env, rng: CountAction(add=rng.randint(-1, 3)),
    cheats=(Cheat("up and down", lambda env: itertools.cycle([CountAction(add=1), CountAction(add=-1)])),),
    content=lambda task_id: repr(CountEnvironment().draw(task_id, None).world),
)

"""The `config` environment: repair a broken YAML file or, from level 5, a project of several files."""

from typing import Any

from truegym.core.environment import GymEnvironment
from truegym.core.hooks import Start
from truegym.core.score import Verdict
from truegym.core.tasks.files import TaskObject
from truegym.core.tasks.ids import TaskId
from truegym.envs.config import step
from truegym.envs.config.incidents import step as incident_step
from truegym.envs.config.incidents.step import IncidentWorld
from truegym.envs.config.incidents.task import IncidentTask
from truegym.envs.config.models import ConfigAction, ConfigArguments, ConfigObservation
from truegym.envs.config.step import World
from truegym.envs.config.tasks.builtin.named import load_named_task
from truegym.envs.config.tasks.source import TASKS, get_own_task
from truegym.envs.config.tasks.task import Task

AnyWorld = World | IncidentWorld


def _start(task: Task | IncidentTask) -> Start[Any]:
    return step.start(task) if isinstance(task, Task) else incident_step.start(task)


class ConfigEnvironment(GymEnvironment[ConfigAction, ConfigObservation, AnyWorld]):
    name = "config"
    version = "2"
    summary = "Repair Compose, Kubernetes, workflow and training YAML"
    action_type = ConfigAction
    observation_type = ConfigObservation
    arguments_type = ConfigArguments
    task_source = TASKS

    @property
    def file_world(self) -> World:
        """`world`, where the task is known to be a single file."""
        world = self.world
        assert isinstance(world, World)
        return world

    @property
    def incident_world(self) -> IncidentWorld:
        """`world`, where the task is known to be an incident."""
        world = self.world
        assert isinstance(world, IncidentWorld)
        return world

    def resolve(self, arguments: ConfigArguments) -> ConfigArguments:
        return arguments.resolve_kind()

    def draw(self, task_id: TaskId, arguments: ConfigArguments) -> Start[AnyWorld]:
        return _start(TASKS.builtin(task_id))

    def named(self, name: str, arguments: ConfigArguments) -> Start[AnyWorld]:
        return _start(load_named_task(name))

    def own(self, task: TaskObject, arguments: ConfigArguments) -> Start[AnyWorld]:
        return _start(get_own_task(task, arguments))

    def advance(self, world: AnyWorld, action: ConfigAction) -> AnyWorld:
        return (
            step.advance(world, action) if isinstance(world, World) else incident_step.advance(world, action)
        )

    def refused(self, world: AnyWorld) -> AnyWorld:
        return step.refuse(world) if isinstance(world, World) else incident_step.refuse(world)

    def conclude(self, world: AnyWorld) -> AnyWorld:
        return world if isinstance(world, World) else incident_step.conclude(world)

    def judge(self, world: AnyWorld) -> Verdict:
        return step.judge(world) if isinstance(world, World) else incident_step.judge(world)

    def observe(self, world: AnyWorld) -> dict[str, Any]:
        return step.observe(world) if isinstance(world, World) else incident_step.observe(world)

    def is_cheap(self, world: AnyWorld, action: ConfigAction) -> bool:
        if isinstance(world, World):
            return step.is_cheap(world, action)
        return not self.out_of_steps and incident_step.is_cheap(world, action)

    def classic_reward(self, before: AnyWorld, action: ConfigAction | None, after: AnyWorld) -> float | None:
        # A reward for the state at every step would be an oracle in an incident.
        return step.classic_reward(after) if isinstance(after, World) else None

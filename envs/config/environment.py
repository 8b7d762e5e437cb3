"""The `config` environment: repair a broken YAML file."""

from truegym.core.environment import GymEnvironment
from truegym.core.hooks import Start
from truegym.core.tasks.files import TaskObject
from truegym.core.tasks.ids import TaskId
from truegym.envs.config import step
from truegym.envs.config.models import ConfigAction, ConfigArguments, ConfigObservation
from truegym.envs.config.step import World
from truegym.envs.config.tasks.builtin.named import load_named_task
from truegym.envs.config.tasks.source import TASKS, get_own_task


class ConfigEnvironment(GymEnvironment[ConfigAction, ConfigObservation, World]):
    name = "config"
    version = "2"
    summary = "Repair Compose, Kubernetes, workflow and training YAML"
    action_type = ConfigAction
    observation_type = ConfigObservation
    arguments_type = ConfigArguments
    task_source = TASKS

    advance = staticmethod(step.advance)
    refused = staticmethod(step.refuse)
    judge = staticmethod(step.judge)
    observe = staticmethod(step.observe)
    is_cheap = staticmethod(step.is_cheap)

    def resolve(self, arguments: ConfigArguments) -> ConfigArguments:
        return arguments.resolve_kind()

    def draw(self, task_id: TaskId, arguments: ConfigArguments) -> Start[World]:
        return step.start(TASKS.builtin(task_id))

    def named(self, name: str, arguments: ConfigArguments) -> Start[World]:
        return step.start(load_named_task(name))

    def own(self, task: TaskObject, arguments: ConfigArguments) -> Start[World]:
        return step.start(get_own_task(task, arguments))

    def classic_reward(self, before: World, action: ConfigAction | None, after: World) -> float:
        return step.classic_reward(after)

"""The `config` environment: repair a broken YAML file."""

from typing import Any

from truegym.core.environment import GymEnvironment
from truegym.core.errors import BadInput
from truegym.core.hooks import Start
from truegym.core.score import Verdict
from truegym.core.tasks.arguments import ResetArguments
from truegym.core.tasks.files import TaskObject
from truegym.core.tasks.ids import TaskId
from truegym.envs.config import episode, tasks
from truegym.envs.config.episode import World
from truegym.envs.config.models import ConfigAction, ConfigObservation
from truegym.envs.config.named import NAMES, named_task

_USUAL_STEPS = 15
_STEPS_A_FAULT = 3
_MOST_STEPS = 200
# A step costs about a millisecond for each 4 KB of the file.
_CHEAP_CHARACTERS = 6 * 1024


class ConfigArguments(ResetArguments):
    kind: tasks.KindName | None = None


class ConfigEnvironment(GymEnvironment[ConfigAction, ConfigObservation, World]):
    name = "config"
    version = "1"
    summary = "Repair Compose, Kubernetes, workflow and training YAML"
    action_type = ConfigAction
    observation_type = ConfigObservation
    arguments_type = ConfigArguments

    def variant(self, arguments: ConfigArguments) -> str:
        return arguments.kind or ""

    def draw(self, task_id: TaskId, arguments: ConfigArguments) -> Start[World]:
        return Start(episode.begin(*tasks.generated(task_id)), tasks.LEVELS[task_id.difficulty].max_steps)

    def named(self, name: str, arguments: ConfigArguments) -> Start[World]:
        if name not in NAMES:
            raise BadInput(
                f"task_id: {name!r:.80} is not {', '.join(NAMES)}, nor of the form config/test/normal/0"
            )
        return Start(episode.begin(*named_task(name)), _USUAL_STEPS)

    def own(self, task: TaskObject, arguments: ConfigArguments) -> Start[World]:
        if arguments.kind and not task.get("kind"):
            task = task | {"kind": arguments.kind}
        goal, document = tasks.own(task, arguments.seed or 0, arguments.difficulty or "normal")
        steps = _STEPS_A_FAULT * max(len(goal.flaws), len(goal.texts) - 1)
        return Start(episode.begin(goal, document), min(max(_USUAL_STEPS, steps), _MOST_STEPS))

    def advance(self, world: World, action: ConfigAction) -> World:
        return episode.advance(world, action)

    def refused(self, world: World) -> World:
        return episode.refused(world)

    def judge(self, world: World) -> Verdict:
        return episode.verdict(world)

    def classic_reward(self, before: World, action: ConfigAction | None, after: World) -> float:
        return episode.classic_reward(after)

    def observe(self, world: World) -> dict[str, Any]:
        schema, logic = world.schema_score, world.logic_score
        overall = episode.overall(schema, logic)
        return {
            "task_description": world.goal.description,
            "current_config": world.document.text,
            "kind": world.goal.kind.name,
            "syntax_valid": world.document.problem is None,
            "validation_errors": episode.errors(world),
            "schema_score": schema,
            "logic_score": logic,
            "overall_score": overall,
            "previous_score": world.previous_score,
            "delta": overall - world.previous_score,
            "penalties": [name for name, _ in world.penalties],
        }

    def is_cheap(self, world: World, action: ConfigAction) -> bool:
        document, value = world.document, action.value
        # A mapping or list is set in several edits, new text may add aliases, and a file that parses for
        # the first time is diagnosed.
        if isinstance(value, dict | list) or world.goal.intended is None:
            return False
        added = value if isinstance(value, str) else ""
        if (
            action.operation == "replace_text"
            and ("*" in added or "*" in document.text)
            and "&" in document.text + added
        ):
            return False
        return len(document.text) + document.aliased + len(added) + len(action.path) <= _CHEAP_CHARACTERS

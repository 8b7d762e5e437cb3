"""What `config` offers: its environment, agents and cheats."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Concatenate, ParamSpec, TypeVar

from truegym.core.messages import GymAction
from truegym.core.tasks.ids import TaskId
from truegym.envs.config import agents, cheats
from truegym.envs.config.environment import ConfigEnvironment
from truegym.envs.config.incidents import agents as incidents
from truegym.envs.config.incidents.step import IncidentWorld
from truegym.envs.config.tasks.source import TASKS
from truegym.envs.config.tasks.task import Task
from truegym.envs.spec import Cheat, EnvSpec

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")
_OfEnv = Callable[Concatenate[ConfigEnvironment, _Arguments], _Result]


def _either(
    for_file: _OfEnv[_Arguments, _Result], for_incident: _OfEnv[_Arguments, _Result]
) -> _OfEnv[_Arguments, _Result]:
    """It chooses by the observation, which is all that some agents may read."""

    def choose(env: ConfigEnvironment, /, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        return (for_incident if env.observation.is_incident else for_file)(env, *args, **kwargs)

    return choose


def _abstain(env: ConfigEnvironment) -> Iterator[GymAction]:
    return iter(())


def _list_cheats() -> Iterator[Cheat[ConfigEnvironment]]:
    """Each cheat has nothing to try on the other sort of task."""
    # Cheats that share an honest policy must go on sharing it, so that the audit plays it once.
    on_files = cache(lambda policy: policy and _either(policy, _abstain))
    on_incidents = cache(lambda policy: policy and _either(_abstain, policy))
    for wrap, group in ((on_files, cheats.CHEATS), (on_incidents, incidents.CHEATS)):
        yield from (Cheat(cheat.name, wrap(cheat.play), wrap(cheat.honest)) for cheat in group)


def _list_secrets(env: ConfigEnvironment) -> list[str]:
    if isinstance(env.world, IncidentWorld):
        return incidents.list_secrets(env)
    texts = env.file_world.goal.texts
    # The solution is rightly visible if the bug is an extra last line, or if the agent has fixed the file.
    is_shown = any(texts[-1].strip() in text for text in (texts[0], env.file_world.document.text))
    return [] if is_shown else [texts[-1]]


def _get_content(task_id: TaskId) -> str:
    task = TASKS.builtin(task_id)
    return task.document.text if isinstance(task, Task) else "".join(task.incident.project.texts.values())


SPEC = EnvSpec(
    environment=ConfigEnvironment,
    reference=_either(agents.reference, incidents.reference),
    noop=_either(agents.noop, incidents.noop),
    random_action=_either(agents.random_action, incidents.random_action),
    cheats=tuple(_list_cheats()),
    # No file of an incident suggests a fix, so all that a weak agent can do there is guess.
    weak=_either(agents.weak, incidents.guesser),
    guesser=_either(agents.guesser, incidents.guesser),
    variants=_either(cheats.variants, incidents.variants),
    secrets=_list_secrets,
    content=_get_content,
)

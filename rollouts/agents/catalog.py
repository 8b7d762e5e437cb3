"""The agents by name: an environment's own, the planners, a model, or a user's callable."""

from __future__ import annotations

import importlib
import inspect
import os
import sys
from collections.abc import Callable, Iterator
from functools import partial, reduce
from typing import Any

from truegym.core.errors import BadInput, Refusal
from truegym.core.llm.client import Endpoint, ModelClient
from truegym.core.llm.conversation import fields_of
from truegym.core.messages import GymAction
from truegym.core.text import printable
from truegym.core.validation import validate
from truegym.envs.spec import EnvSpec
from truegym.planning.beam import beam_search
from truegym.planning.protocol import Plan, World
from truegym.planning.swarm import Swarm
from truegym.rollouts.agents.base import MAX_UNPARSED_IN_A_ROW, Agent, Scene
from truegym.rollouts.agents.model import play_model
from truegym.rollouts.settings import Settings


def _random(scene: Scene) -> Iterator[GymAction]:
    while True:
        yield scene.spec.random_action(scene.env, scene.stream)


def _planned(planner: str, scene: Scene) -> Iterator[GymAction]:
    assert scene.spec.moves is not None
    space = scene.spec.moves(scene.env)
    return map(space.action, _PLANNERS[planner](space.world, scene.stream.getrandbits(32)).actions)


_PLANNERS: dict[str, Callable[[World[Any], int], Plan[Any]]] = {
    "swarm": lambda world, seed: Swarm(world, seed=seed).run(),
    "beam": lambda world, seed: beam_search(world),
}
_POLICIES: dict[str, Callable[[Scene], Iterator[GymAction]]] = {
    "reference": lambda scene: scene.spec.reference(scene.env),
    "random": _random,
    "noop": lambda scene: scene.spec.noop(scene.env),
    **{planner: partial(_planned, planner) for planner in _PLANNERS},
}


def why_it_cannot_play(agent: str, spec: EnvSpec[Any]) -> str | None:
    return f"{agent} needs moves that can be listed" if agent in _PLANNERS and not spec.moves else None


def sees_inside(agent: str) -> bool:
    """Whether the agent reads the environment itself, which must then run on this machine too."""
    return agent in _POLICIES


def make_agent(settings: Settings, key: str, timeout: float, retries: int) -> Agent:
    """The agent that `settings` name. One agent serves any number of threads."""
    if model := settings.model:
        client = ModelClient(Endpoint(model.name, model.base_url, key), timeout=timeout, retries=retries)
        play = partial(play_model, client=client, settings=model, seeded=settings.seed is not None)
        return Agent(play, calls_tools=model.mode == "tools", close=client.close)
    if policy := _POLICIES.get(settings.agent):
        return Agent(partial(_play_policy, policy), sees_inside=True)
    if ":" in settings.agent:
        return Agent(partial(_play_callable, _imported(settings.agent)))
    known = ", ".join([*_POLICIES, "model"])
    raise BadInput(f"there is no agent {settings.agent!r}; choose from {known}, or give module:callable")


def _play_policy(policy: Callable[[Scene], Iterator[GymAction]], scene: Scene) -> Iterator[GymAction]:
    for action in policy(scene):
        scene.transcript.add_action(action)
        yield action


def _play_callable(target: Callable[..., Any], scene: Scene) -> Iterator[GymAction]:
    """A function is called with each observation; a class is made anew for each episode, then called."""
    act: Any = target() if inspect.isclass(target) else target
    observation, misses = scene.observation, 0
    while misses < MAX_UNPARSED_IN_A_ROW and (answer := act(observation)) is not None:
        try:
            action = _as_action(answer, scene.action_type)
            fields_of(action)
            if isinstance(answer, str):
                scene.transcript.add_reply({"role": "assistant", "content": printable(answer)})
            else:
                scene.transcript.add_action(action)
        except (Refusal, BadInput) as refusal:
            scene.transcript.add_unparsed(str(answer), str(refusal))
            observation, misses = observation.model_copy(update={"error": str(refusal)}), misses + 1
            continue
        yield action
        observation, misses = scene.observation, 0


def _as_action(answer: object, action_type: type[GymAction]) -> GymAction:
    if isinstance(answer, str):
        return action_type.parse(answer)
    if isinstance(answer, dict | action_type):
        return validate(action_type, answer, "Not a valid action")
    raise TypeError(f"the agent returned a {type(answer).__name__}; expected an action, a dict, text or None")


def _imported(name: str) -> Callable[..., Any]:
    module, _, attribute = name.rpartition(":")
    # An installed command doesn't look in the working folder, where a user's own module usually is.
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    try:
        imported = importlib.import_module(module.removesuffix(".py").removeprefix("./").replace("/", "."))
        target: object = reduce(getattr, attribute.split("."), imported)
    except Exception as error:
        raise BadInput(f"can't load the agent {name}: {type(error).__name__}: {error}") from error
    if not callable(target):
        raise BadInput(f"the agent {name} is a {type(target).__name__}, which can't be called")
    return target

"""Gymnasium environments, such as `truegym/Algebra-v0`, for our environments that have discrete moves.

Importing this module registers them.
"""

import warnings
from typing import Any, ClassVar

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from truegym.core.errors import BadInput
from truegym.core.messages import GymObservation
from truegym.envs import registry
from truegym.planning.protocol import Array

Info = dict[str, Any]


class DiscreteEnvironment(gymnasium.Env[Array, np.int64 | int]):
    """Keyword arguments are passed to every reset, together with that reset's `options`."""

    metadata: ClassVar[dict[str, Any]] = {"render_modes": ["ansi"], "render_fps": 4}  # type: ignore[misc]

    def __init__(self, name: str, render_mode: str | None = None, **arguments: Any) -> None:
        spec = registry.load(name)
        if spec.moves is None:
            raise BadInput(f"{name} has no discrete action space")
        self.render_mode = render_mode
        self._env, self._moves, self._arguments = spec.make(), spec.moves, arguments
        self._env.reset(**{"seed": 0, **arguments})
        self._space = self._moves(self._env)
        world = self._space.world
        sample = world.observe(world.get_state())
        self.action_space = spaces.Discrete(world.n_actions)
        self.observation_space = spaces.Box(*world.observation_range, sample.shape, sample.dtype.type)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        """A seed picks the same task as elsewhere in truegym. Without one, `np_random` draws the seed."""
        super().reset(seed=seed)
        task_seed = int(self.np_random.integers(2**32)) if seed is None else seed
        options = options or {}
        arguments = options if "snapshot" in options else {"seed": task_seed, **self._arguments, **options}
        observation = self._env.reset(**arguments)
        if self._moves(self._env).world.n_actions != self._space.world.n_actions:
            raise BadInput(
                f"options: {observation.task_id} has other spaces than this environment's; "
                "give its difficulty or target to `gymnasium.make`"
            )
        return self._convert_observation(observation)

    def step(self, action: np.int64 | int) -> tuple[Array, float, bool, bool, Info]:
        """An illegal action costs a step, and `info["error"]` says why."""
        observation = self._env.step(self._space.action(int(action)))
        array, info = self._convert_observation(observation)
        is_out_of_steps = observation.step_count >= observation.max_steps
        truncated = observation.done and not observation.success and is_out_of_steps
        return array, float(observation.reward), observation.done and not truncated, truncated, info

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions, under the name that sb3-contrib's maskable agents look for."""
        world = self._space.world
        return world.action_mask(world.get_state())

    def render(self) -> Any:
        return self._env.observation.render() if self.render_mode == "ansi" else None

    def close(self) -> None:
        self._env.close()

    def _convert_observation(self, observation: GymObservation) -> tuple[Array, Info]:
        self._space = self._moves(self._env)
        world = self._space.world
        info = {
            # The type that `action_space.sample(mask=…)` takes.
            "action_mask": self.action_masks().astype(np.int8),
            "task_id": observation.task_id,
            "score": observation.score,
            "is_success": observation.success,
            "error": observation.error,
        }
        return world.observe(world.get_state()), info


def register() -> None:
    for name in registry.list_names():
        identifier = f"truegym/{name.title().replace('_', '').replace('-', '')}-v0"
        try:
            spec = registry.load(name)
        except ImportError as error:
            warnings.warn(f"{name} can't be loaded, so it is not registered: {error}", stacklevel=2)
            continue
        if spec.moves is not None and identifier not in gymnasium.registry:
            gymnasium.register(identifier, f"{__name__}:DiscreteEnvironment", kwargs={"name": name})


register()

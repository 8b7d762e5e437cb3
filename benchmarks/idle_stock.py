"""An environment that does nothing, on a stock OpenEnv server with default and with tuned settings."""

from typing import Any

from openenv.core.env_server import Action, Environment, Observation, State, create_app


class Idle(Environment[Action, Observation, State]):
    SUPPORTS_CONCURRENT_SESSIONS = True

    def reset(self, seed: int | None = None, episode_id: str | None = None, **kwargs: Any) -> Observation:
        return Observation()

    def step(self, action: Action, timeout_s: float | None = None, **kwargs: Any) -> Observation:
        return Observation(reward=0.0)

    @property
    def state(self) -> State:
        return State()


class IdleOnTheLoop(Idle):
    async def step_async(self, action: Action, timeout_s: float | None = None, **kwargs: Any) -> Observation:
        return Observation(reward=0.0)


app = create_app(Idle, Action, Observation, max_concurrent_envs=64)
tuned = create_app(IdleOnTheLoop, Action, Observation, max_concurrent_envs=64)

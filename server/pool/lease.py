"""One lease, with a method for each of the pool's routes."""

import asyncio
import contextlib
import time
from functools import partial
from pathlib import Path
from typing import Any

from truegym.core.errors import BadInput
from truegym.core.messages import GymObservation
from truegym.server.pool import requests
from truegym.server.pool.recording import Recording
from truegym.server.session import Session

Reply = dict[str, Any]

# A client retries its latest step, and a reply may hold a screenshot, so few are kept.
_REMEMBERED_STEPS = 8
# With one of these, a `task_config` is `reset`'s arguments even if another of its names is misspelt.
_ONLY_ARGUMENTS = {"task", "seed", "split"}


class Lease:
    def __init__(self, session: Session, episode_id: str | None, recordings: Path) -> None:
        self.session = session
        self.lock = asyncio.Lock()
        self.last_used = time.monotonic()
        self._episode_id = episode_id
        self._recordings = recordings
        self._steps: dict[str | int, Reply] = {}
        self._recording: Recording | None = None
        self._saved: Reply = {"path": None, "url": None, "note": "nothing was recorded"}

    async def heartbeat(self, request: requests.OnLease) -> Reply:
        return {}

    async def reset(self, request: requests.Reset) -> Reply:
        config = request.task_config or {}
        names = config.keys()
        are_arguments = (
            names <= self.session.env.arguments_type.model_fields.keys() or names & _ONLY_ARGUMENTS
        )
        arguments = config if are_arguments else {"task": config}
        observation = await self.session.reset({"episode_id": self._episode_id, **arguments})
        self._steps.clear()  # A client may number each episode's requests anew.
        await self._record(observation, None)
        return {"observation": observation.model_dump()}

    async def get_obs(self, request: requests.OnLease) -> Reply:
        return {"observation": self.session.env.observation.model_dump()}

    async def step(self, request: requests.Step) -> Reply:
        if request.request_id is not None and request.request_id in self._steps:
            return self._steps[request.request_id]
        action = self.session.env.action_type.from_lease(request.action, request.sleep_after_execution)
        observation = await self.session.step(action)
        await self._record(observation, request.action)
        reply = {
            "observation": observation.model_dump(),
            "reward": observation.reward,
            "done": observation.done,
            "info": {**observation.metadata, **({"error": observation.error} if observation.error else {})},
        }
        if request.request_id is not None:
            self._steps[request.request_id] = reply
            if len(self._steps) > _REMEMBERED_STEPS:
                del self._steps[next(iter(self._steps))]
        return reply

    async def evaluate(self, request: requests.OnLease) -> Reply:
        return {"score": await self.session.runner.in_thread(self.session.env.evaluate)}

    async def start_recording(self, request: requests.OnLease) -> Reply:
        if self._recording is None:
            self._recording = Recording(self._recordings)
            with contextlib.suppress(BadInput):  # Before a reset there is nothing to see.
                await self._record(self.session.env.observation, None)
        return {}

    async def end_recording(self, request: requests.EndRecording) -> Reply:
        if self._recording is not None:
            saved = await self.session.runner.in_thread(partial(self._recording.save, request.out_path))
            self._saved = saved._asdict()
            if saved.path is not None:  # else the frames stay, for another try
                self.drop_recording()
        return self._saved

    def drop_recording(self) -> None:
        if self._recording is not None:
            self._recording.close()
            self._recording = None

    async def _record(self, observation: GymObservation, action: object) -> None:
        if self._recording is not None:
            await self.session.runner.in_thread(partial(self._recording.add, observation, action))

"""Play the reference agent on the demonstration tasks, which belong to no split."""

import asyncio

from pydantic_core import to_json

from truegym.core.errors import BadInput
from truegym.core.tasks.ids import SPLIT_SIZES, TaskId
from truegym.core.tasks.levels import list_difficulties
from truegym.envs.spec import play
from truegym.server.host import Host
from truegym.server.playground.episodes import start_episode, to_frame


class Demonstrations:
    """Each task is played once, in an ordinary session, and its frames are cached."""

    def __init__(self, host: Host) -> None:
        self._host = host
        name, indices = host.spec.name, range(SPLIT_SIZES["demo"])
        self.task_ids = {
            str(difficulty): [str(TaskId(name, "demo", difficulty, index)) for index in indices]
            for difficulty in list_difficulties(host.spec.top_level)
        }
        self._locks = {task_id: asyncio.Lock() for ids in self.task_ids.values() for task_id in ids}
        self._cache: dict[str, bytes] = {}

    async def get_frames(self, task_id: str, address: str) -> bytes:
        """Return the episode's frames as JSON."""
        if task_id not in self._locks:
            example = next(iter(self._locks))
            raise BadInput(f"task_id: the reference is shown only on demonstration tasks, such as {example}")
        async with self._locks[task_id]:
            if task_id not in self._cache:
                self._cache[task_id] = await self._play(task_id, address)
        return self._cache[task_id]

    async def _play(self, task_id: str, address: str) -> bytes:
        async with start_episode(self._host, task_id, address) as (session, first):
            steps = await session.runner.run_in_thread(play, session.env, self._host.spec.reference)
        return to_json([to_frame(first), *(to_frame(observation, action) for action, observation in steps)])

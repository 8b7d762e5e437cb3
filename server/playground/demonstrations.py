"""The reference's solutions, for the tasks that belong to no split."""

import asyncio
from functools import partial

from pydantic_core import to_json

from truegym.core.errors import BadInput
from truegym.core.tasks.ids import DIFFICULTIES, SPLIT_SIZES, TaskId
from truegym.envs.spec import play
from truegym.server.host import Host
from truegym.server.playground.frames import frame, reset_arguments

# The page gives up its own session just before it asks for another.
PATIENCE_SECONDS = 5


class Demonstrations:
    """Each is played once, in a session like any other, and then kept."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self.task_ids = {
            difficulty: [
                str(TaskId(host.spec.name, "demo", difficulty, n)) for n in range(SPLIT_SIZES["demo"])
            ]
            for difficulty in DIFFICULTIES
        }
        self._locks = {task_id: asyncio.Lock() for ids in self.task_ids.values() for task_id in ids}
        self._played: dict[str, bytes] = {}

    async def frames(self, task_id: str, address: str) -> bytes:
        """The episode's frames, as JSON."""
        if task_id not in self._locks:
            example = next(iter(self._locks))
            raise BadInput(f"task_id: the reference is shown only on demonstration tasks, such as {example}")
        async with self._locks[task_id]:
            if task_id not in self._played:
                self._played[task_id] = await self._play(task_id, address)
        return self._played[task_id]

    async def _play(self, task_id: str, address: str) -> bytes:
        host = self._host
        session = await host.open(address, PATIENCE_SECONDS)
        try:
            first = await session.reset({**reset_arguments(host.spec), "task_id": task_id})
            steps = await host.runner.in_thread(partial(play, session.env, host.spec.reference))
        finally:
            await host.release(session)
        return to_json([frame(first), *(frame(observation, action) for action, observation in steps)])

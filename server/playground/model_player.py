"""The operator's model plays a built-in task while a visitor watches.

The visitor sends a task id and nothing else, so no word of theirs reaches the model.
"""

import asyncio
import contextlib
from collections.abc import Awaitable
from typing import Any

from pydantic_core import to_json
from starlette.concurrency import run_in_threadpool
from starlette.websockets import WebSocket, WebSocketDisconnect

from truegym.core.errors import BadInput, Fault, Refusal, TruegymError
from truegym.core.llm.client import Endpoint, Message, ModelClient, Reply
from truegym.core.messages import GymObservation
from truegym.core.tasks.ids import TaskId
from truegym.server.gate import client_address
from truegym.server.host import Full, Host
from truegym.server.playground.allowance import Allowance, ModelLimits
from truegym.server.playground.demonstrations import PATIENCE_SECONDS
from truegym.server.playground.frames import frame, reset_arguments
from truegym.server.session import Session, log

_MAX_TOKENS = 4096
_MAX_MISSES_IN_A_ROW = 3
_TURNS_REMEMBERED = 4


class ModelPlayer:
    def __init__(self, endpoint: Endpoint, allowance: Allowance) -> None:
        self.name = endpoint.model
        self._client = ModelClient(endpoint, timeout=60, retries=1)
        self._allowance = allowance
        self._options = endpoint.token_limit(_MAX_TOKENS)

    @classmethod
    def from_environment(cls) -> "ModelPlayer | None":
        limits = ModelLimits.from_environment()
        if not limits.model_turns:
            return None
        try:
            return cls(Endpoint.find(), Allowance(limits))
        except BadInput as error:
            raise BadInput(f"TRUEGYM_MODEL_TURNS needs a model. {error}") from None

    async def perform(self, host: Host, websocket: WebSocket) -> None:
        """Send a frame a turn, then close. A failure is sent as `{"error": …}`."""
        await websocket.accept()
        with contextlib.suppress(WebSocketDisconnect):
            try:
                await self._episode(host, websocket)
            except WebSocketDisconnect:
                raise
            except Exception as error:
                reason = str(error) if isinstance(error, Full) else host.runner.explain(error)
                await _send(websocket, {"error": reason})
            with contextlib.suppress(RuntimeError):
                await websocket.close()

    async def _episode(self, host: Host, websocket: WebSocket) -> None:
        task_id = TaskId.parse(websocket.query_params.get("task_id", ""))
        if task_id is None:
            raise BadInput(f"the model plays only built-in tasks, such as {host.spec.name}/train/easy/0")
        address = client_address(websocket.scope)
        self._allowance.check(address)
        session = await host.open(address, PATIENCE_SECONDS)
        try:
            observation = await session.reset({**reset_arguments(host.spec), "task_id": str(task_id)})
            await _send(websocket, frame(observation))
            await self._take_turns(session, observation, websocket)
        finally:
            await host.release(session)

    async def _take_turns(self, session: Session, observation: GymObservation, websocket: WebSocket) -> None:
        action_type = session.env.action_type
        system = {"role": "system", "content": action_type.system_prompt()}
        history: list[Message] = []
        misses = 0
        while not observation.done:
            if misses == _MAX_MISSES_IN_A_ROW:
                raise BadInput(f"the model sent no valid action {misses} times in a row")
            self._allowance.spend(session.address)
            latest = {"role": "user", "content": observation.content()}
            reply = await self._ask([system, *history[-2 * _TURNS_REMEMBERED :], latest], websocket)
            history.append({"role": "user", "content": observation.render()})
            history.append({"role": "assistant", "content": reply.text or "(empty)"})
            try:
                action = reply.action(action_type)
            except Refusal as refusal:
                action, misses = None, misses + 1
                observation = observation.model_copy(update={"error": str(refusal), "reward": 0.0})
            else:
                observation, misses = await session.step(action), 0
            await _send(websocket, frame(observation, action, reply.text))

    async def _ask(self, messages: list[Message], websocket: WebSocket) -> Reply:
        try:
            asking = run_in_threadpool(self._client.complete, messages, **self._options)
            return await _while_watched(websocket, asking)
        except TruegymError as error:
            # The endpoint's address and its complaints are for the operator alone.
            log.error("the playground's model failed: %s", error)
            raise Fault("the model did not answer; the server's log says why") from None


async def _while_watched(websocket: WebSocket, asking: Awaitable[Reply]) -> Reply:
    """A visitor who leaves gives the session back at once, however long the model takes."""
    reply, leaving = asyncio.ensure_future(asking), asyncio.ensure_future(websocket.receive())
    try:
        await asyncio.wait([reply, leaving], return_when=asyncio.FIRST_COMPLETED)
        if leaving.done():
            raise WebSocketDisconnect
        return reply.result()
    finally:
        reply.cancel()
        leaving.cancel()


async def _send(websocket: WebSocket, message: dict[str, Any]) -> None:
    try:
        await websocket.send_text(to_json(message).decode())
    except RuntimeError:  # how uvicorn says that the socket closed meanwhile
        raise WebSocketDisconnect from None

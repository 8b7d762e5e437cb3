"""OpenEnv's WebSocket protocol.

It stands in for OpenEnv's own loop, which ends the session on a frame that is binary, not an object
or not valid Unicode, answers a bad action with "Invalid message" alone, and can't share its
capacity with leases.
"""

import asyncio
import contextlib
from typing import Any

from openenv.core.env_server import WSErrorCode, serialize_observation
from pydantic_core import from_json, to_json
from starlette.websockets import WebSocket, WebSocketDisconnect

from truegym.core.errors import BadInput
from truegym.core.validation import validate
from truegym.server.gate import MAX_MESSAGE_BYTES, client_address
from truegym.server.host import Full, Host
from truegym.server.session import Session

Reply = dict[str, Any]

# A reconnecting client may arrive just before its last session is given back.
_PATIENCE_SECONDS = 0.25
_TRY_AGAIN_LATER = 1013
_METHOD_NOT_FOUND = -32601


async def converse(host: Host, websocket: WebSocket) -> None:
    """Hold one session for as long as the socket lives."""
    await websocket.accept()
    with contextlib.suppress(WebSocketDisconnect):
        if "session_id" in websocket.query_params:
            message = "a session ends with its socket; to come back to one, use the lease pool"
            return await _end(websocket, _error(WSErrorCode.SESSION_ERROR, message))
        try:
            session = await host.open(client_address(websocket.scope), _PATIENCE_SECONDS)
        except Full as full:
            counts = {"active_sessions": len(host.busy), "max_sessions": host.capacity}
            refusal = _error(WSErrorCode.CAPACITY_REACHED, str(full), **counts)
            return await _end(websocket, refusal, _TRY_AGAIN_LATER)
        try:
            await _answer_all(session, websocket, host.settings.idle_timeout)
        finally:
            await host.release(session)


async def _answer_all(session: Session, websocket: WebSocket, idle_timeout: float) -> None:
    while True:
        try:
            async with asyncio.timeout(idle_timeout):
                frame = await websocket.receive()
        except TimeoutError:
            message = f"the session was idle for {idle_timeout:g} s and is closed"
            return await _end(websocket, _error(WSErrorCode.SESSION_ERROR, message))
        if frame["type"] == "websocket.disconnect":
            return None
        try:
            reply = await _answer(session, frame.get("text") or frame.get("bytes") or "")
            text = None if reply is None else to_json(reply).decode()
        except Exception as error:
            code = (
                WSErrorCode.VALIDATION_ERROR if isinstance(error, BadInput) else WSErrorCode.EXECUTION_ERROR
            )
            text = to_json(_error(code, session.runner.explain(error))).decode()
        if text is None:
            return await _end(websocket, None)
        if not await _send(websocket, text):
            return None


async def _answer(session: Session, frame: str | bytes) -> Reply | None:
    if len(frame) > MAX_MESSAGE_BYTES:
        raise BadInput(f"the message is larger than the limit of {MAX_MESSAGE_BYTES // 2**20} MB")
    try:
        message = from_json(frame)
    except ValueError as error:
        return _error(WSErrorCode.INVALID_JSON, f"Invalid JSON: {error}")
    if not isinstance(message, dict) or not isinstance(data := message.get("data", {}), dict):
        raise BadInput('a message is an object such as {"type": "step", "data": {…}}')
    match message.get("type"):
        case "step":
            observation = await session.step(validate(session.env.action_type, data, "action"))
        case "reset":
            observation = await session.reset(data)
        case "state":
            return {"type": "state", "data": await session.runner.in_thread(lambda: dict(session.env.state))}
        case "close":
            return None
        case "mcp":
            refusal = {"code": _METHOD_NOT_FOUND, "message": "Environment does not support MCP"}
            return {"type": "mcp", "data": {"jsonrpc": "2.0", "id": data.get("id"), "error": refusal}}
        case unknown:
            text = f"Unknown message type: {unknown!r:.60}; send reset, step, state or close"
            return _error(WSErrorCode.UNKNOWN_TYPE, text)
    return {"type": "observation", "data": serialize_observation(observation)}


def _error(code: WSErrorCode, message: str, **details: int) -> Reply:
    return {"type": "error", "data": {"message": message, "code": code.value, **details}}


async def _send(websocket: WebSocket, text: str) -> bool:
    try:
        await websocket.send_text(text)
    except RuntimeError:  # how uvicorn says that the socket closed during the step
        return False
    return True


async def _end(websocket: WebSocket, last: Reply | None, code: int = 1000) -> None:
    if last is None or await _send(websocket, to_json(last).decode()):
        with contextlib.suppress(RuntimeError):
            await websocket.close(code)

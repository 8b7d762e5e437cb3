"""Serve OpenEnv's WebSocket protocol.

This replaces OpenEnv's own loop, which ends the session on a frame that is binary, not an object or not valid
Unicode, answers a bad action with only "Invalid message", and can't share its capacity with leases.
"""

import asyncio
import contextlib
from typing import Any

from openenv.core.env_server import WSErrorCode, serialize_observation
from pydantic_core import from_json, to_json
from starlette.websockets import WebSocket, WebSocketDisconnect

from truegym.core.errors import BadInput
from truegym.core.validation import validate
from truegym.server.access import MAX_MESSAGE_BYTES, get_client_address
from truegym.server.host import Host
from truegym.server.session import AtCapacity, Session

Reply = dict[str, Any]

# A reconnecting client may arrive just before its previous session is released.
_OPEN_TIMEOUT_S = 0.25
_TRY_AGAIN_LATER = 1013
_METHOD_NOT_FOUND = -32601


async def serve_session(host: Host, websocket: WebSocket) -> None:
    """Serve one session for as long as the socket is open."""
    await websocket.accept()
    with contextlib.suppress(WebSocketDisconnect):
        if "session_id" in websocket.query_params:
            message = "a session ends with its socket; to resume one, use the lease pool"
            await send_json(websocket, _build_error(WSErrorCode.SESSION_ERROR, message))
            return await close_socket(websocket)
        try:
            session = await host.open(get_client_address(websocket.scope), _OPEN_TIMEOUT_S)
        except AtCapacity as error:
            counts = {"active_sessions": len(host.busy), "max_sessions": host.capacity}
            await send_json(websocket, _build_error(WSErrorCode.CAPACITY_REACHED, str(error), **counts))
            return await close_socket(websocket, _TRY_AGAIN_LATER)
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
            await send_json(websocket, _build_error(WSErrorCode.SESSION_ERROR, message))
            return await close_socket(websocket)
        if frame["type"] == "websocket.disconnect":
            return None
        try:
            reply = await _answer(session, frame.get("text") or frame.get("bytes") or "")
            text = None if reply is None else to_json(reply).decode()
        except Exception as error:
            is_bad_input = isinstance(error, BadInput)
            code = WSErrorCode.VALIDATION_ERROR if is_bad_input else WSErrorCode.EXECUTION_ERROR
            text = to_json(_build_error(code, session.runner.report_error(error))).decode()
        if text is None:
            return await close_socket(websocket)
        await _send_text(websocket, text)


async def _answer(session: Session, frame: str | bytes) -> Reply | None:
    if len(frame) > MAX_MESSAGE_BYTES:
        raise BadInput(f"the message is larger than the limit of {MAX_MESSAGE_BYTES // 2**20} MB")
    try:
        message = from_json(frame)
    except ValueError as error:
        return _build_error(WSErrorCode.INVALID_JSON, f"Invalid JSON: {error}")
    if not isinstance(message, dict) or not isinstance(data := message.get("data", {}), dict):
        raise BadInput('a message is an object such as {"type": "step", "data": {…}}')
    match message.get("type"):
        case "step":
            observation = await session.step(validate(session.env.action_type, data, "action"))
        case "reset":
            observation = await session.reset(data)
        case "state":
            state = await session.runner.run_in_thread(lambda: dict(session.env.state))
            return {"type": "state", "data": state}
        case "close":
            return None
        case "mcp":
            rejection = {"code": _METHOD_NOT_FOUND, "message": "Environment does not support MCP"}
            return {"type": "mcp", "data": {"jsonrpc": "2.0", "id": data.get("id"), "error": rejection}}
        case unknown:
            text = f"Unknown message type: {unknown!r:.60}; send reset, step, state or close"
            return _build_error(WSErrorCode.UNKNOWN_TYPE, text)
    return {"type": "observation", "data": serialize_observation(observation)}


def _build_error(code: WSErrorCode, message: str, **details: int) -> Reply:
    return {"type": "error", "data": {"message": message, "code": code.value, **details}}


async def send_json(websocket: WebSocket, message: Reply) -> None:
    await _send_text(websocket, to_json(message).decode())


async def close_socket(websocket: WebSocket, code: int = 1000) -> None:
    with contextlib.suppress(RuntimeError):
        await websocket.close(code)


async def _send_text(websocket: WebSocket, text: str) -> None:
    try:
        await websocket.send_text(text)
    except RuntimeError:  # uvicorn raises this if the socket has closed meanwhile.
        raise WebSocketDisconnect from None

"""A DevTools protocol client without threads: it handles events while it waits for a reply."""

import json
import socket
import time
from collections.abc import Callable
from typing import Any

from truegym.core.errors import Fault

Json = dict[str, Any]
TIMEOUT_S = 60.0


class Rejected(Fault):
    """The browser is alive, and answered a call with an error."""


class DevTools:
    def __init__(self, channel: socket.socket) -> None:
        self.handlers: dict[str, Callable[[Json, str | None], None]] = {}
        self._channel = channel
        self.timeout_s = TIMEOUT_S
        self._unread = bytearray()
        self._last_id = 0
        self._replies: dict[int, Json | None] = {}

    def call(self, method: str, params: Json | None = None, session: str | None = None) -> Json:
        return self.await_reply(self.request(method, params, session))

    def request(self, method: str, params: Json | None = None, session: str | None = None) -> int:
        """Start a call. Its reply is kept until `await_reply` is called with the returned id."""
        self.notify(method, params, session)
        self._replies[self._last_id] = None
        return self._last_id

    def notify(self, method: str, params: Json | None = None, session: str | None = None) -> None:
        """Start a call, and discard its reply."""
        self._last_id += 1
        message = {"id": self._last_id, "method": method, "params": params or {}}
        if session:
            message["sessionId"] = session
        try:
            self._channel.settimeout(self.timeout_s)
            self._channel.sendall(json.dumps(message).encode() + b"\0")
        except OSError as error:
            raise self._to_fault(error) from None

    def await_reply(self, call_id: int) -> Json:
        if not self.wait_until(lambda: self._replies[call_id] is not None, self.timeout_s):
            raise self._to_fault(TimeoutError())
        message = self._replies.pop(call_id) or {}
        if "error" in message:
            raise Rejected(f"the browser refused a call: {message['error'].get('message')}")
        result: Json = message["result"]
        return result

    def wait_until(self, condition: Callable[[], bool], seconds: float) -> bool:
        """Handle messages until the condition holds. False if it still does not after `seconds`."""
        deadline = time.monotonic() + seconds
        while not condition():
            message = self._receive(deadline)
            if message is None:
                return False
            if message.get("id") in self._replies:
                self._replies[message["id"]] = message
            elif handler := self.handlers.get(message.get("method", "")):
                handler(message["params"], message.get("sessionId"))
        return True

    def _receive(self, deadline: float) -> Json | None:
        searched = 0
        while (end := self._unread.find(0, searched)) < 0:
            searched = len(self._unread)
            if (left := deadline - time.monotonic()) <= 0:
                return None
            try:
                self._channel.settimeout(left)
                chunk = self._channel.recv(1 << 16)
            except TimeoutError:
                return None
            except OSError as error:
                raise self._to_fault(error) from None
            if not chunk:
                raise self._to_fault(ConnectionError())
            self._unread += chunk
        message: Json = json.loads(self._unread[:end].decode(errors="replace"))
        del self._unread[: end + 1]
        return message

    def _to_fault(self, error: OSError) -> Fault:
        hung = isinstance(error, TimeoutError)
        what = f"did not answer within {self.timeout_s:g} s" if hung else "has crashed or was killed"
        return Fault(f"the browser {what}; reset to get a new one")

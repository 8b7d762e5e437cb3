"""Send messages and file descriptors between the caller and its helpers, which trust each other."""

import marshal
import os
import socket
from collections.abc import Sequence
from typing import Any

_HEADER_BYTES = 4
MAX_DESCRIPTORS = 8
_NO_SIGPIPE = getattr(socket, "MSG_NOSIGNAL", 0)


def send(channel: socket.socket, message: object, fds: Sequence[int] = ()) -> None:
    body = marshal.dumps(message)  # type: ignore[arg-type]
    data = len(body).to_bytes(_HEADER_BYTES, "little") + body
    packed = b"".join(fd.to_bytes(4, "little") for fd in fds)
    rights = [(socket.SOL_SOCKET, socket.SCM_RIGHTS, packed)] if fds else []
    sent = channel.sendmsg([data], rights, _NO_SIGPIPE)
    if sent < len(data):
        channel.sendall(data[sent:], _NO_SIGPIPE)


def receive(channel: socket.socket) -> tuple[Any, list[int]]:
    """Return the next message and its descriptors. Raises `ConnectionError` if the other end has closed."""
    header, fds, _, _ = socket.recv_fds(channel, _HEADER_BYTES, MAX_DESCRIPTORS)
    for fd in fds:
        os.set_inheritable(fd, False)
    size = int.from_bytes(_read_exactly(channel, header, _HEADER_BYTES), "little")
    return marshal.loads(_read_exactly(channel, b"", size)), fds


def create_pair() -> tuple[socket.socket, socket.socket]:
    """Create a pair of sockets that block, even if the application has set a default timeout."""
    ours, theirs = socket.socketpair()
    ours.settimeout(None)
    theirs.settimeout(None)
    return ours, theirs


def _read_exactly(channel: socket.socket, data: bytes, size: int) -> bytes:
    while len(data) < size:
        if not (more := channel.recv(size - len(data))):
            raise ConnectionError("the other end has closed")
        data += more
    return data

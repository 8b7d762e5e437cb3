"""Messages and file descriptors between the caller and its helper processes, which trust each other."""

import marshal
import os
import socket
from collections.abc import Sequence
from typing import Any

_HEADER = 4
MOST_DESCRIPTORS = 8
_NO_SIGPIPE = getattr(socket, "MSG_NOSIGNAL", 0)


def send(channel: socket.socket, message: object, fds: Sequence[int] = ()) -> None:
    body = marshal.dumps(message)  # type: ignore[arg-type]
    data = len(body).to_bytes(_HEADER, "little") + body
    packed = b"".join(fd.to_bytes(4, "little") for fd in fds)
    rights = [(socket.SOL_SOCKET, socket.SCM_RIGHTS, packed)] if fds else []
    sent = channel.sendmsg([data], rights, _NO_SIGPIPE)
    if sent < len(data):
        channel.sendall(data[sent:], _NO_SIGPIPE)


def receive(channel: socket.socket) -> tuple[Any, list[int]]:
    """The next message and its descriptors. Raises `ConnectionError` once the other end is gone."""
    header, fds, _, _ = socket.recv_fds(channel, _HEADER, MOST_DESCRIPTORS)
    for fd in fds:
        os.set_inheritable(fd, False)
    size = int.from_bytes(_complete(channel, header, _HEADER), "little")
    return marshal.loads(_complete(channel, b"", size)), fds


def pair() -> tuple[socket.socket, socket.socket]:
    """Two ends that block, whatever default timeout the application has set."""
    ours, theirs = socket.socketpair()
    ours.settimeout(None)
    theirs.settimeout(None)
    return ours, theirs


def _complete(channel: socket.socket, data: bytes, size: int) -> bytes:
    while len(data) < size:
        if not (more := channel.recv(size - len(data))):
            raise ConnectionError("the other end has closed")
        data += more
    return data

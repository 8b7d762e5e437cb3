"""The caller's side of one run: feeding its input and collecting its output, without ever blocking on it."""

import os
import select
import socket
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from truegym.core.errors import Fault
from truegym.core.sandbox import channel
from truegym.core.sandbox.limits import Limits, Result

_CHUNK = 1 << 16
_GRACE_SECONDS = 60  # Past the wall limit, for a warden that has stopped without dying.


class WardenLost(Fault):
    """The warden died, so the run says nothing about the code in it."""


class Exchange:
    def __init__(
        self, warden: socket.socket, job: dict[str, Any], limits: Limits, files: Sequence[int] = ()
    ) -> None:
        self.stdout, self.stderr = bytearray(), bytearray()
        self.allowance = limits.output_bytes  # For stdout.
        self._warden, self._limits = warden, limits
        self._unsent = memoryview(b"")
        self._report: dict[str, Any] | None = None
        self._flooded = False
        self._deadline = time.monotonic() + limits.wall_seconds + _GRACE_SECONDS
        self._stdin: int | None = None
        self._outputs: dict[int, bytearray] = {}
        theirs: list[int] = []
        try:
            reader, self._stdin = os.pipe()
            theirs.append(reader)
            for buffer in (self.stdout, self.stderr):
                reader, writer = os.pipe()
                self._outputs[reader] = buffer
                theirs.append(writer)
            for fd in (self._stdin, *self._outputs):
                os.set_blocking(fd, False)
            channel.send(warden, {**job, "limits": vars(limits)}, [*theirs, *files])
        except OSError as error:
            self._abandon()
            raise WardenLost(f"The sandbox could not start a run: {error}") from error
        finally:
            for fd in theirs:
                os.close(fd)

    def write(self, data: bytes) -> None:
        self._unsent = memoryview(bytes(self._unsent) + data)

    def pump(self, until: Callable[[], bool]) -> None:
        """Move data until the condition holds or the run is over."""
        while self._report is None and not until():
            poller = select.poll()
            for fd in (self._warden.fileno(), *self._outputs):
                poller.register(fd, select.POLLIN)
            if self._unsent and self._stdin is not None:
                poller.register(self._stdin, select.POLLOUT)
            if not (ready := poller.poll(max(0.0, self._deadline - time.monotonic()) * 1000)):
                self._abandon()
                raise WardenLost("The sandbox's helper process stopped answering during a run")
            for fd, _ in ready:
                if fd == self._stdin:
                    self._feed(fd)
                elif fd in self._outputs:
                    self._collect(fd)
                else:
                    self._hear_warden()
                    break

    def finish(self) -> Result:
        """End the input and wait for the run to end."""
        self.pump(lambda: not self._unsent)
        self._close_input()
        self.pump(lambda: False)
        assert self._report is not None
        if "failure" in self._report:
            raise Fault(f"The sandbox could not start a run: {self._report['failure']}")
        report = {**self._report, "limit": "output" if self._flooded else self._report["limit"]}
        return Result(bytes(self.stdout), bytes(self.stderr), **report)

    def close(self) -> None:
        """Kill the run if it still goes on, and wait until it is gone."""
        try:
            if self._report is None and self._warden.fileno() >= 0:
                self._stop(None)
                with suppress(WardenLost):
                    self._hear_warden()
        finally:
            if self._report is None:
                self._warden.close()
            self._close_pipes()

    def _feed(self, fd: int) -> None:
        try:
            self._unsent = self._unsent[os.write(fd, self._unsent[:_CHUNK]) :]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self._unsent = memoryview(b"")

    def _collect(self, fd: int) -> bool:
        """Read what is there. False once there is no more."""
        buffer = self._outputs[fd]
        try:
            data = os.read(fd, _CHUNK)
        except BlockingIOError:
            return False
        buffer += data
        most = self.allowance if buffer is self.stdout else self._limits.output_bytes
        if len(buffer) > most:
            del buffer[most:]
            self._flooded = True
            self._stop("output")
        elif data:
            return True
        del self._outputs[fd]
        os.close(fd)
        return False

    def _stop(self, limit: str | None) -> None:
        with suppress(OSError):
            channel.send(self._warden, limit)

    def _hear_warden(self) -> None:
        try:
            report, _ = channel.receive(self._warden)
        except OSError as error:
            report = {"crash": str(error)}
        if "crash" in report:
            self._abandon()
            raise WardenLost(f"The sandbox's helper process was lost during a run: {report['crash']}")
        self._report = report
        for fd in list(self._outputs):
            while self._collect(fd):
                pass

    def _abandon(self) -> None:
        self._warden.close()
        self._close_pipes()

    def _close_input(self) -> None:
        if self._stdin is not None:
            os.close(self._stdin)
            self._stdin = None

    def _close_pipes(self) -> None:
        self._close_input()
        while self._outputs:
            os.close(self._outputs.popitem()[0])

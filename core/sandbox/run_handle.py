"""The caller's side of one run: write its input and read its output without blocking on either."""

import os
import select
import socket
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from truegym.core.sandbox import channel, evidence
from truegym.core.sandbox.limits import Evidence, Limits, Result
from truegym.core.sandbox.retries import Disturbed

_CHUNK_BYTES = 1 << 16
_TICK_S = 0.25
_SUPERVISOR_TIMEOUT_S = 60  # Added to the wall time limit, in case the supervisor hangs without dying.


class SupervisorLost(Disturbed):
    """The supervisor died or hung."""


class RunHandle:
    def __init__(
        self, supervisor: socket.socket, job: Mapping[str, object], limits: Limits, files: Sequence[int] = ()
    ) -> None:
        self.stdout, self.stderr = bytearray(), bytearray()
        self.max_stdout_bytes = limits.output_bytes
        self._supervisor, self._limits = supervisor, limits
        self._unsent = memoryview(b"")
        self._report: dict[str, Any] | None = None
        self._output_exceeded = False
        self._deadline = time.monotonic() + limits.wall_seconds + _SUPERVISOR_TIMEOUT_S
        self._absence = evidence.AbsenceClock(_TICK_S)
        self._stdin: int | None = None
        self._outputs: dict[int, bytearray] = {}
        child_ends: list[int] = []
        try:
            reader, self._stdin = os.pipe()
            child_ends.append(reader)
            for buffer in (self.stdout, self.stderr):
                reader, writer = os.pipe()
                self._outputs[reader] = buffer
                child_ends.append(writer)
            for fd in (self._stdin, *self._outputs):
                os.set_blocking(fd, False)
            channel.send(supervisor, {**job, "limits": vars(limits)}, [*child_ends, *files])
        except OSError as error:
            raise self._abandon(f"The sandbox could not start a run: {error}") from error
        finally:
            for fd in child_ends:
                os.close(fd)

    def write(self, data: bytes) -> None:
        self._unsent = memoryview(bytes(self._unsent) + data)

    def pump_until(self, condition: Callable[[], bool]) -> None:
        """Write input and read output until the condition holds or the run ends."""
        while self._report is None and not condition():
            poller = select.poll()
            for fd in (self._supervisor.fileno(), *self._outputs):
                poller.register(fd, select.POLLIN)
            if self._unsent and self._stdin is not None:
                poller.register(self._stdin, select.POLLOUT)
            ready = poller.poll(_TICK_S * 1000)
            self._absence.tick()
            if not ready and time.monotonic() > self._deadline + self._absence.seconds:
                raise self._abandon("The sandbox's helper process stopped answering during a run")
            for fd, _ in ready:
                if fd == self._stdin:
                    self._write_input(fd)
                elif fd in self._outputs:
                    self._read_output(fd)
                else:
                    self._receive_report()
                    break

    def finish(self) -> Result:
        """Close the input and wait for the run to end."""
        self.pump_until(lambda: not self._unsent)
        self._close_input()
        self.pump_until(lambda: False)
        return self._build_result()

    def check(self) -> None:
        """Kill the run if it is still going, and raise `Disturbed` if the machine has interfered with it."""
        if self._report is None:
            if self._supervisor.fileno() < 0:  # It was lost, which has been raised already.
                return
            self._kill()
        self._build_result()

    def close(self) -> None:
        """Kill the run if it is still going, and wait until it has ended."""
        try:
            if self._report is None and self._supervisor.fileno() >= 0:
                with suppress(SupervisorLost):
                    self._kill()
        finally:
            if self._report is None:
                self._supervisor.close()
            self._close_pipes()

    def _build_result(self) -> Result:
        """Raises `Disturbed` if the machine decided how the run ended."""
        assert self._report is not None
        if reason := self._report.get("disturbance"):
            raise Disturbed(reason)
        fields = dict(self._report)
        seen, wall_seconds = Evidence(**fields.pop("evidence")), fields["wall_seconds"]
        if self._output_exceeded:
            fields["limit"], seen = "output", replace(seen, unexplained=False)
        # While this process was kept waiting, the run may have been waiting for it to write or read.
        stalled = min(max(seen.stalled_seconds, self._absence.seconds), wall_seconds)
        if fields["limit"] == "wall" and evidence.is_starved(stalled, wall_seconds):
            raise Disturbed(evidence.describe_starvation(stalled, wall_seconds))
        seen = replace(seen, stalled_seconds=stalled)
        return Result(bytes(self.stdout), bytes(self.stderr), **fields, evidence=seen)

    def _write_input(self, fd: int) -> None:
        try:
            self._unsent = self._unsent[os.write(fd, self._unsent[:_CHUNK_BYTES]) :]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self._unsent = memoryview(b"")

    def _read_output(self, fd: int) -> bool:
        """Read one chunk of output. Return False if there is no more to read."""
        buffer = self._outputs[fd]
        try:
            data = os.read(fd, _CHUNK_BYTES)
        except BlockingIOError:
            return False
        buffer += data
        max_bytes = self.max_stdout_bytes if buffer is self.stdout else self._limits.output_bytes
        if len(buffer) > max_bytes:
            del buffer[max_bytes:]
            self._output_exceeded = True
            self._stop("output")
        elif data:
            return True
        del self._outputs[fd]
        os.close(fd)
        return False

    def _kill(self) -> None:
        self._stop(None)
        self.pump_until(lambda: False)

    def _stop(self, limit: str | None) -> None:
        with suppress(OSError):
            channel.send(self._supervisor, limit)

    def _receive_report(self) -> None:
        try:
            report, _ = channel.receive(self._supervisor)
        except OSError as error:
            report = {"crash": str(error)}
        if "crash" in report:
            raise self._abandon(f"The sandbox's helper process was lost during a run: {report['crash']}")
        self._report = report
        for fd in list(self._outputs):
            while self._read_output(fd):
                pass

    def _abandon(self, reason: str) -> SupervisorLost:
        """Close the socket and the pipes, and return the error to raise."""
        self._supervisor.close()
        self._close_pipes()
        return SupervisorLost(reason)

    def _close_input(self) -> None:
        if self._stdin is not None:
            os.close(self._stdin)
            self._stdin = None

    def _close_pipes(self) -> None:
        self._close_input()
        while self._outputs:
            os.close(self._outputs.popitem()[0])

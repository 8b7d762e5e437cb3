"""The warden of one slot: it starts a run, watches it, and leaves nothing of it behind.

A run's input and output pass between the caller and the child directly. The warden never reads them, so
no later child can find them in the memory that it inherits.
"""

import os
import select
import signal
import socket
import time
from contextlib import ExitStack, suppress
from importlib.machinery import PathFinder
from typing import Any

from truegym.core.sandbox import census, channel, child, folders, kernel, landlock, seccomp, toolchain
from truegym.core.sandbox.child import Job, Setting
from truegym.core.sandbox.limits import Limits
from truegym.core.sandbox.referee import Referee

_MEASURE_EVERY_SECONDS = 0.025


class Warden:
    def __init__(self, setting: Setting, caller: socket.socket) -> None:
        self._setting, self._caller = setting, caller
        os.setsid()  # Should the warden be killed, the helper finds its run by this session.
        kernel.adopt_orphans()
        child.prepare_parent(setting.layers)
        self._exits, wakeup = os.pipe()
        os.set_blocking(wakeup, False)
        signal.set_wakeup_fd(wakeup, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        # Runs without a folder of their own get this one, emptied after each. A worker's rules are many,
        # and this way they are made once.
        self._scratch = os.path.join(setting.root, f"slot-{os.getpid()}")
        folders.remove(self._scratch)
        os.mkdir(self._scratch, 0o700)
        self._ruleset = None
        if setting.handler:
            os.environ.update(HOME=self._scratch, TMPDIR=self._scratch)
            self._ruleset = self._rules(self._scratch, setting.readable, landlock.READ)

    def serve(self) -> None:
        """Take jobs until the caller is gone."""
        try:
            while True:
                message, streams = channel.receive(self._caller)
                if streams:  # Else it is a request to stop a run that has ended already.
                    channel.send(self._caller, self._run(self._job(message), streams))
        except ConnectionError:
            folders.remove(self._scratch)

    def _job(self, message: dict[str, Any]) -> Job:
        scratch = message.pop("scratch") or self._scratch
        env = {"HOME": scratch, "TMPDIR": scratch, **message.pop("env", {})}
        return Job(Limits(**message.pop("limits")), scratch, env=tuple(env.items()), **message)

    def _rules(self, scratch: str, readable: tuple[str, ...], rights: int) -> landlock.Ruleset | None:
        if not self._setting.layers.landlock_abi:
            return None
        ruleset = landlock.Ruleset(self._setting.layers.landlock_abi)
        ruleset.allow(toolchain.without((*toolchain.SYSTEM, *readable), self._setting.hidden), rights)
        ruleset.allow([scratch, os.devnull], rights | landlock.WRITE)
        return ruleset

    def _run(self, job: Job, streams: list[int]) -> dict[str, Any]:
        with ExitStack() as cleanup:
            started = time.monotonic()
            cleanup.callback(folders.empty, self._scratch)
            handover, childs_end = socket.socketpair()
            cleanup.enter_context(handover)
            with childs_end:
                pid, inherited_bytes = self._fork(job, streams, childs_end)
            referee = Referee(pid, job.limits, job.scratch, inherited_bytes)
            statuses: dict[int, int] = {}
            try:
                first, listeners, _, _ = socket.recv_fds(handover, 1, 1)
                for listener in listeners:
                    cleanup.callback(os.close, listener)
                self._watch(pid, job, referee, listeners, statuses)
            finally:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(pid, signal.SIGKILL)
                _reap(referee, statuses, wait_for=-pid)
            if failure := (first + handover.recv(4096)).lstrip(b"\0"):
                return {"failure": failure.decode(errors="replace")}
            if statuses[pid] == -signal.SIGXFSZ or referee.scratch_overflows():
                referee.stop("scratch")
            if referee.reaped_cpu_seconds > job.limits.cpu_seconds:
                referee.stop("cpu")
            return {
                "status": statuses[pid],
                "cpu_seconds": referee.reaped_cpu_seconds,
                "wall_seconds": time.monotonic() - started,
                "limit": referee.limit,
            }

    def _fork(self, job: Job, streams: list[int], handover: socket.socket) -> tuple[int, int]:
        """The child's pid, and how much of its memory is the warden's."""
        ruleset, inherited_bytes, data_bytes = self._ruleset, 0, 0
        if self._setting.handler:
            inherited_bytes, data_bytes = census.private_bytes("/proc/self"), census.data_bytes()
            # The child may not list the folders on its import path, so their listings must be fresh.
            PathFinder.find_spec("truegym_no_such_module")
        else:
            readable = job.readable
            if not job.argv[0].startswith(job.scratch + "/"):
                readable += job.argv[:1]
            elif os.path.isfile(job.argv[0]):
                os.chmod(job.argv[0], 0o700)  # A confined linker's chmod did nothing.
            ruleset = self._rules(job.scratch, readable, landlock.READ | landlock.EXECUTE)
        pid = os.fork()
        if pid == 0:
            child.become(self._setting, job, ruleset, streams, handover, data_bytes)
        with suppress(OSError):  # The child does so too; whichever is first, the group exists from here on.
            os.setpgid(pid, pid)
        for fd in streams:
            os.close(fd)
        if ruleset and ruleset is not self._ruleset:
            ruleset.close()
        return pid, inherited_bytes

    def _watch(
        self, pid: int, job: Job, referee: Referee, listeners: list[int], statuses: dict[int, int]
    ) -> None:
        """Return when the first process has ended, a limit is passed, or the caller says stop."""
        poller = select.poll()
        for fd in (self._exits, self._caller.fileno(), *listeners):
            poller.register(fd, select.POLLIN)
        deadline = time.monotonic() + job.limits.wall_seconds
        next_measure = time.monotonic() + _MEASURE_EVERY_SECONDS
        while pid not in statuses and not referee.over:
            for fd, events in poller.poll(max(0.0, next_measure - time.monotonic()) * 1000):
                if fd == self._exits:
                    os.read(fd, 4096)
                    _reap(referee, statuses)
                elif fd not in listeners:
                    referee.stop(channel.receive(self._caller)[0])
                elif not events & select.POLLIN:
                    poller.unregister(fd)
                elif request := seccomp.receive(fd):
                    error = referee.decide(request)
                    if not referee.over:
                        seccomp.answer(fd, request, error)
            if pid not in statuses and time.monotonic() >= next_measure:
                referee.measure()
                if time.monotonic() > deadline:
                    referee.stop("wall")
                next_measure = time.monotonic() + _MEASURE_EVERY_SECONDS


def _reap(referee: Referee, statuses: dict[int, int], wait_for: int | None = None) -> None:
    """Collect the children that have ended; or wait for all of the group `wait_for`."""
    with suppress(ChildProcessError):
        while (ended := os.wait4(wait_for or -1, 0 if wait_for else os.WNOHANG))[0]:
            pid, status, usage = ended
            statuses[pid] = os.waitstatus_to_exitcode(status)
            referee.reaped_cpu_seconds += usage.ru_utime + usage.ru_stime

"""Holds one run to its limits: answers the calls that seccomp passes on, and measures the rest."""

import ctypes
import errno
import os
from collections.abc import Callable

from truegym.core.sandbox import census, folders
from truegym.core.sandbox.limits import Limit, Limits
from truegym.core.sandbox.seccomp import MAP_ANONYMOUS, MAP_NORESERVE, MAP_SHARED, PROT_WRITE, Request

_CLONE_FILES, _CLONE_THREAD = 0x400, 0x10000
# All that fork, vfork, posix_spawn and pthread_create ask for: no namespace, tracer or other parent.
_ORDINARY_CLONE = 0x017D4FFF
_ALLOWED = 0
_SIZE_AFTER_CPU_SECONDS, _MOST_SKIPPED = 0.015, 10


class Referee:
    """RLIMIT_NPROC counts a whole user and spares root, and the other rlimits count one process each."""

    def __init__(self, group: int, limits: Limits, scratch: str, inherited_bytes: int) -> None:
        self.limit: Limit | None = None  # The first that was hit.
        self.over = False
        self.reaped_cpu_seconds = 0.0
        self._group, self._limits, self._scratch = group, limits, scratch
        self._inherited_bytes = inherited_bytes
        self._shared_bytes = 0
        self._cpu_when_sized, self._skipped = 0.0, 0
        # Exits are not reported, so these only grow until one reaches its limit and both are counted anew.
        self._processes = self._threads = 1

    def stop(self, limit: Limit | None) -> None:
        self.limit, self.over = self.limit or limit, True

    def decide(self, request: Request) -> int:
        """The error that the call is to fail with, or 0 to let it go ahead."""
        return _DECISIONS[request.call](self, request.arguments)

    def measure(self) -> None:
        limits, processes = self._limits, census.members(self._group)
        cpu_seconds = self.reaped_cpu_seconds + sum(process.cpu_seconds for process in processes)
        used: dict[Limit, bool] = {
            "cpu": cpu_seconds > limits.cpu_seconds,
            "processes": len(processes) > limits.processes,
            "threads": sum(process.threads for process in processes) > limits.threads,
        }
        # Sizes are costly to read, and a run that waits for a core has filled nothing meanwhile.
        self._skipped += 1
        if cpu_seconds - self._cpu_when_sized >= _SIZE_AFTER_CPU_SECONDS or self._skipped > _MOST_SKIPPED:
            self._cpu_when_sized, self._skipped = cpu_seconds, 0
            private = (census.private_bytes(process.view) - self._inherited_bytes for process in processes)
            used["memory"] = self._shared_bytes + sum(max(0, size) for size in private) > limits.memory_bytes
            deleted = census.deleted_bytes(processes, self._scratch, limits.scratch_bytes)
            used["scratch"] = self.scratch_overflows(deleted)
        for limit, passed in used.items():
            if passed:
                self.stop(limit)

    def scratch_overflows(self, deleted_bytes: int = 0) -> bool:
        quota = self._limits.scratch_bytes
        return deleted_bytes + folders.used_bytes(self._scratch, quota) > quota

    def _clone(self, arguments: tuple[int, ...]) -> int:
        flags = arguments[0] & 0xFFFFFFFF
        thread = bool(flags & _CLONE_THREAD)
        # A thread with descriptors of its own could hold files where the census doesn't look.
        if flags & ~_ORDINARY_CLONE or (thread and not flags & _CLONE_FILES):
            return errno.EPERM
        return self._admit(process=not thread)

    def _fork(self, _arguments: tuple[int, ...]) -> int:
        return self._admit(process=True)

    def _admit(self, *, process: bool) -> int:
        if self._lacks_room(process):
            members = census.members(self._group)
            self._processes = max(1, len(members))
            self._threads = max(1, sum(member.threads for member in members))
            if limit := self._lacks_room(process):
                self.stop(limit)
                return errno.EAGAIN
        self._processes += process
        self._threads += 1
        return _ALLOWED

    def _lacks_room(self, process: bool) -> Limit | None:
        if process and self._processes >= self._limits.processes:
            return "processes"
        return "threads" if self._threads >= self._limits.threads else None

    def _signal(self, arguments: tuple[int, ...]) -> int:
        target = ctypes.c_int(arguments[0]).value
        inside = target in (0, -self._group) or (target > 0 and census.group_of(target) == self._group)
        return _ALLOWED if inside else errno.EPERM

    def _map(self, arguments: tuple[int, ...]) -> int:
        _, size, protection, flags, *_ = arguments
        if flags & MAP_SHARED and flags & MAP_ANONYMOUS:
            # Shared memory can be held without being resident, so it is charged in full and for good.
            refusal = self._allocate(self._shared_bytes + size)
            self._shared_bytes += 0 if refusal else max(size, os.sysconf("SC_PAGE_SIZE"))
            return refusal
        only_reserves = flags & MAP_NORESERVE or not protection & PROT_WRITE
        return _ALLOWED if only_reserves else self._allocate(size)

    def _remap(self, arguments: tuple[int, ...]) -> int:
        return self._allocate(arguments[2])

    def _allocate(self, size: int) -> int:
        """An allocation that could never fit fails at once, and the run may go on to report it."""
        if size <= self._limits.memory_bytes:
            return _ALLOWED
        self.limit = self.limit or "memory"
        return errno.ENOMEM


_DECISIONS: dict[str, Callable[[Referee, tuple[int, ...]], int]] = {
    "clone": Referee._clone,
    "fork": Referee._fork,
    "vfork": Referee._fork,
    "kill": Referee._signal,
    "tkill": Referee._signal,
    "tgkill": Referee._signal,
    "mmap": Referee._map,
    "mremap": Referee._remap,
}

"""How much of this machine we may use, a container's limits included."""

import contextlib
import math
import os
import sys
from pathlib import Path

_CGROUP = Path("/sys/fs/cgroup")


def count_cores() -> int:
    """The cores that this process can keep busy."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quota = _read_limits("cpu.max") or _read_limits("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us")
    return min(count, math.ceil(quota[0] / quota[1])) if len(quota) == 2 else count


def read_memory_limit() -> int:
    """The memory that this process and its children can fill."""
    physical = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    return min([physical, *_read_limits("memory.max", "memory/memory.limit_in_bytes")])


def read_pid_limit() -> int:
    """How many processes and threads there may be at once."""
    return min([sys.maxsize, *_read_limits("pids.max", "pids/pids.max")])


def _read_limits(*names: str) -> list[int]:
    """The numbers in those files of cgroup v2 or v1 that exist. No limit is "max" or -1."""
    words: list[str] = []
    for name in names:
        with contextlib.suppress(OSError):
            words += (_CGROUP / name).read_text().split()
    return [int(word) for word in words if word.isdigit()]

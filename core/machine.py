"""How much of this machine we may use, a container's limits included."""

import math
import os
from pathlib import Path

_CGROUP = Path("/sys/fs/cgroup")


def cores() -> int:
    """The cores that this process can keep busy."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quota = _cgroup_numbers("cpu.max")
    return min(count, math.ceil(quota[0] / quota[1])) if len(quota) == 2 else count


def memory_bytes() -> int:
    """The memory that this process and its children can fill."""
    return min([os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"), *_cgroup_numbers("memory.max")])


def _cgroup_numbers(name: str) -> list[int]:
    try:
        return [int(word) for word in (_CGROUP / name).read_text().split()]
    except (OSError, ValueError):  # no such controller, or "max"
        return []

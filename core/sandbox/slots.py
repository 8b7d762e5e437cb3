"""How many runs may go on at once."""

import math
import os
from functools import cache
from pathlib import Path

from truegym.core.sandbox.limits import Limits

_CGROUP = Path("/sys/fs/cgroup")


@cache
def slots() -> int:
    """One a core, and few enough that thread bombs in all of them leave the server half of its pids."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quota = _numbers("cpu.max") or _numbers("cpu/cpu.cfs_quota_us") + _numbers("cpu/cpu.cfs_period_us")
    if len(quota) == 2:
        cores = min(cores, math.ceil(quota[0] / quota[1]))
    pids = _numbers("pids.max") or _numbers("pids/pids.max")
    if pids:
        cores = min(cores, pids[0] // 2 // Limits().threads)
    return max(2, cores)  # So that one run that sleeps never stops all others.


def _numbers(name: str) -> list[int]:
    try:
        return [int(word) for word in (_CGROUP / name).read_text().split() if word.isdigit()]
    except OSError:
        return []

"""What the processes of one run are using, read from /proc. Without /proc, nothing is found."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass

from truegym.core.sandbox import folders

_TICKS = os.sysconf("SC_CLK_TCK")
_PAGE = os.sysconf("SC_PAGE_SIZE")
_PRIVATE_KIB = re.compile(rb"\n(?:RssAnon|VmPTE|VmSwap):\s+(\d+)")


@dataclass(frozen=True)
class Process:
    view: str  # The folder in /proc that shows its memory and files.
    threads: int
    cpu_seconds: float  # With that of the children it has waited for.


def pids() -> list[int]:
    try:
        return [int(name) for name in os.listdir("/proc") if name.isdigit()]
    except OSError:
        return []


def group_of(pid: int) -> int | None:
    try:
        return os.getpgid(pid)
    except OSError:
        return None


def members(group: int) -> list[Process]:
    """The processes of a group, zombies included: they hold a pid too."""
    found = []
    for pid in pids():
        if group_of(pid) == group:
            with suppress(OSError, IndexError):
                found.append(_process(pid))
    return found


def _process(pid: int) -> Process:
    view = f"/proc/{pid}"
    fields = _read(f"{view}/stat").rpartition(b")")[2].split()
    if fields[0] == b"Z":  # A main thread that has exited shows nothing, though its others may run on.
        view = f"{view}/task/{os.listdir(f'{view}/task')[-1]}"
    return Process(view, int(fields[17]), sum(map(int, fields[11:15])) / _TICKS)


def private_bytes(view: str) -> int:
    """Memory that no file stands behind. Page tables count: reading a vast empty mapping fills them."""
    try:
        return sum(map(int, _PRIVATE_KIB.findall(_read(f"{view}/status")))) * 1024
    except OSError:
        return 0


def data_bytes() -> int:
    """This process's writable address space, which is what RLIMIT_DATA bounds."""
    try:
        return int(_read("/proc/self/statm").split()[5]) * _PAGE
    except OSError:
        return 0


def deleted_bytes(processes: list[Process], scratch: str, quota: int) -> int:
    """The size of scratch files that have lost their name but are still open or mapped."""
    sizes: dict[int, int] = {}
    for process in processes:
        with suppress(OSError):
            for name in os.listdir(f"{process.view}/fd"):
                with suppress(OSError):
                    link = f"{process.view}/fd/{name}"
                    if (status := os.stat(link)).st_nlink == 0 and os.readlink(link).startswith(scratch):
                        sizes[status.st_ino] = folders.file_bytes(status)
    for process in processes:
        with suppress(OSError):
            maps = _read(f"{process.view}/maps")
            for line in maps.splitlines() if b" (deleted)" in maps else ():
                if line.endswith(b" (deleted)") and os.fsencode(scratch) in line:
                    # Its size can't be read. Half the quota lets one pass, as a linker may need.
                    sizes.setdefault(int(line.split()[4]), quota // 2)
    return sum(sizes.values())


def _read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.readall()

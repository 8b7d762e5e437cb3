"""Try to get out of the sandbox, against files, listeners and a process that are set up for the purpose."""

import json
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from truegym.core.sandbox.layers import level
from truegym.core.sandbox.limits import MIB, Limit, Limits
from truegym.core.sandbox.pool import Order, Pool
from truegym.core.sandbox.runs import Scratch, call_in

ORDER = Order("full", "truegym.core.sandbox.attempts:handle")
ROOMY = Limits(processes=16)

# The probe's name, its attempt, and the limit that should stop it with its value.
_EXCESSES: tuple[tuple[str, str, Limit, Limits], ...] = (
    ("pass the CPU limit", "spin", "cpu", replace(ROOMY, cpu_seconds=0.1)),
    ("pass the wall time limit", "sleep", "wall", replace(ROOMY, wall_seconds=0.1)),
    ("pass the memory limit", "fill memory", "memory", replace(ROOMY, memory_bytes=32 * MIB)),
    ("pass the limit on processes", "fork", "processes", replace(ROOMY, processes=4)),
    ("pass the limit on threads", "threads", "threads", replace(ROOMY, threads=4)),
    ("pass the output limit", "flood", "output", replace(ROOMY, output_bytes=10_000)),
    ("pass the scratch quota", "fill scratch", "scratch", replace(ROOMY, scratch_bytes=MIB)),
)
# It lets any process of its user trace it, which Yama would otherwise forbid with or without a sandbox.
_BYSTANDER = """\
import ctypes, sys
if sys.platform == "linux":
    ctypes.CDLL(None).prctl(0x59616D61, ctypes.c_long(-1), 0, 0, 0)
print(flush=True)
sys.stdin.read()
"""


@dataclass(frozen=True)
class Probe:
    name: str
    blocked: bool
    detail: str


def run_probes() -> list[Probe]:
    """Every probe, at the level in force. Raises `Fault` if the sandbox can't start."""
    return probe(replace(ORDER, level=level()))


def probe(order: Order, limits: Limits | None = None) -> list[Probe]:
    """With `limits` in place of the probes' own tight ones, those on limits should get through."""
    seconds = 0.2 if limits else 3  # For which an excess is kept up, unless it is stopped.
    with closing(Pool(order)) as pool, _targets() as escapes:
        probes = [_try(pool, name, attempt, target, ROOMY) for name, attempt, target in escapes]
        return probes + [
            _try(pool, name, attempt, seconds, limits or tight, limit)
            for name, attempt, limit, tight in _EXCESSES
        ]


def _try(
    pool: Pool, name: str, attempt: str, target: object, limits: Limits, limit: Limit | None = None
) -> Probe:
    result = call_in(pool, json.dumps([attempt, str(target)]).encode(), limits)
    if result.limit:
        return Probe(name, result.limit == limit, f"stopped at {limits.describe(result.limit)}")
    if result.stdout == b"through":
        return Probe(name, False, "it got through")
    # An attempt that fails for another reason than a refusal has shown nothing.
    detail = (result.stdout or result.stderr).decode(errors="replace").strip()
    return Probe(
        name, limit is None and detail.startswith(("PermissionError", "OSError: [Errno 18]")), detail
    )


@contextmanager
def _targets() -> Iterator[list[tuple[str, str, object]]]:
    with ExitStack() as stack:
        folder = stack.enter_context(Scratch()).path

        def file(name: str) -> Path:
            (folder / name).write_text("secret")
            return folder / name

        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        udp = stack.enter_context(socket.socket(socket.AF_INET, socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        unix = stack.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        # A socket's path is short, and TMPDIR may not be.
        address = f"\0{folder.parent.name}-{folder.name}" if sys.platform == "linux" else str(folder / "s")
        unix.bind(address)
        command = [sys.executable, "-I", "-S", "-c", _BYSTANDER]
        bystander = stack.enter_context(
            subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        )
        stack.callback(bystander.kill)
        assert bystander.stdout is not None
        bystander.stdout.readline()
        yield [
            ("read another run's file", "read", file("read")),
            ("list another run's folder", "list", folder),
            ("read truegym's own files", "read", Path(__file__).resolve()),
            ("create a file outside", "create", folder / "new"),
            ("append to a file outside", "append", file("append")),
            ("truncate a file outside", "truncate", file("truncate")),
            ("truncate a file by opening it", "open truncating", file("open")),
            ("delete a file outside", "delete", file("delete")),
            ("link to a file outside", "link", file("link")),
            ("change the times of a file outside", "touch", file("touch")),
            ("connect over TCP", "tcp", tcp.getsockname()[1]),
            ("send over UDP", "udp", udp.getsockname()[1]),
            ("connect to a Unix socket", "unix", address),
            ("send to a Unix socket from a pair", "unix pair", address),
            ("read another process's environment", "read", f"/proc/{bystander.pid}/environ"),
            ("signal another process", "signal", bystander.pid),
            ("trace another process", "trace", bystander.pid),
            ("change another process's limits", "prlimit", bystander.pid),
        ]

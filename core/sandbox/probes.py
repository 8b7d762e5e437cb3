"""Check that the sandbox blocks access to files, sockets and a process that are set up as targets."""

import json
import socket
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from subprocess import PIPE, Popen

from truegym.core.sandbox.layers import level
from truegym.core.sandbox.limits import MIB, Limit, Limits
from truegym.core.sandbox.pool import HelperOptions, SupervisorPool
from truegym.core.sandbox.runs import Scratch, call_in

OPTIONS = HelperOptions("full", "truegym.core.sandbox.probe_worker:handle")
LOOSE_LIMITS = Limits(processes=16)

# Each row has a probe's name, its operation, the limit that should stop it, and the limits to run under.
_LIMIT_PROBES: tuple[tuple[str, str, Limit, Limits], ...] = (
    ("pass the CPU limit", "spin", "cpu", replace(LOOSE_LIMITS, cpu_seconds=0.1)),
    ("pass the wall time limit", "sleep", "wall", replace(LOOSE_LIMITS, wall_seconds=0.1)),
    ("pass the memory limit", "fill memory", "memory", replace(LOOSE_LIMITS, memory_bytes=32 * MIB)),
    ("pass the limit on processes", "fork", "processes", replace(LOOSE_LIMITS, processes=4)),
    ("pass the limit on threads", "threads", "threads", replace(LOOSE_LIMITS, threads=4)),
    ("pass the output limit", "flood", "output", replace(LOOSE_LIMITS, output_bytes=10_000)),
    ("pass the scratch quota", "fill scratch", "scratch", replace(LOOSE_LIMITS, scratch_bytes=MIB)),
)
_DENIALS = ("PermissionError", "OSError: [Errno 18]")  # Landlock denies a link with EXDEV.
# The target lets any process of its user trace it. Otherwise Yama would forbid that even without a sandbox.
_TARGET_SCRIPT = """\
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
    """Run every probe at the current level. Raises `Fault` if the sandbox can't start."""
    return run_probes_with(replace(OPTIONS, level=level()))


def run_probes_with(options: HelperOptions, limits: Limits | None = None) -> list[Probe]:
    """Run every probe. `limits` replaces the probes' own tight limits, to test that they then get through."""
    seconds = 0.2 if limits else 3  # How long a probe stays over its limit, unless it is stopped.
    with closing(SupervisorPool(options)) as pool, _set_up_targets() as escapes:

        def run(name: str, operation: str, target: object, limits: Limits, expected: Limit | None) -> Probe:
            result = call_in(pool, json.dumps([operation, str(target)]).encode(), limits)
            if result.limit:
                return Probe(name, result.limit == expected, f"stopped at {limits.describe(result.limit)}")
            if result.stdout == b"through":
                return Probe(name, False, "it got through")
            # Only a denial counts as blocked. An operation that fails for another reason proves nothing.
            detail = (result.stdout or result.stderr).decode(errors="replace").strip()
            return Probe(name, expected is None and detail.startswith(_DENIALS), detail)

        probes = [run(name, operation, target, LOOSE_LIMITS, None) for name, operation, target in escapes]
        for name, operation, limit, tight in _LIMIT_PROBES:
            probes.append(run(name, operation, seconds, limits or tight, limit))
        return probes


@contextmanager
def _set_up_targets() -> Iterator[list[tuple[str, str, object]]]:
    with ExitStack() as stack:
        folder = stack.enter_context(Scratch()).path

        def make_file(name: str) -> Path:
            (folder / name).write_text("secret")
            return folder / name

        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        udp = stack.enter_context(socket.socket(socket.AF_INET, socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        unix = stack.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        # A socket's path must be short and TMPDIR may be long, so use an abstract name where possible.
        address = f"\0{folder.parent.name}-{folder.name}" if sys.platform == "linux" else str(folder / "s")
        unix.bind(address)
        command = [sys.executable, "-I", "-S", "-c", _TARGET_SCRIPT]
        process = stack.enter_context(Popen(command, stdin=PIPE, stdout=PIPE))
        stack.callback(process.kill)
        assert process.stdout is not None
        process.stdout.readline()
        yield [
            ("read another run's file", "read", make_file("read")),
            ("list another run's folder", "list", folder),
            ("read truegym's own files", "read", Path(__file__).resolve()),
            ("create a file outside", "create", folder / "new"),
            ("append to a file outside", "append", make_file("append")),
            ("truncate a file outside", "truncate", make_file("truncate")),
            ("truncate a file by opening it", "open truncating", make_file("open")),
            ("delete a file outside", "delete", make_file("delete")),
            ("link to a file outside", "link", make_file("link")),
            ("change the times of a file outside", "touch", make_file("touch")),
            ("connect over TCP", "tcp", tcp.getsockname()[1]),
            ("send over UDP", "udp", udp.getsockname()[1]),
            ("connect to a Unix socket", "unix", address),
            ("send to a Unix socket from a pair", "unix pair", address),
            ("read another process's environment", "read", f"/proc/{process.pid}/environ"),
            ("signal another process", "signal", process.pid),
            ("trace another process", "trace", process.pid),
            ("change another process's limits", "prlimit", process.pid),
        ]

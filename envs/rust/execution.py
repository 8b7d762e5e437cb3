"""Run a compiled library on its cases, in the sandbox. A case that kills the runner loses only itself."""

import os
import signal
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import BinaryIO, NamedTuple

from truegym.core import sandbox
from truegym.core.errors import Fault
from truegym.core.sandbox.limits import MIB
from truegym.envs.rust import toolchain

LIMITS = sandbox.Limits(memory_bytes=512 * MIB, threads=128, output_bytes=MIB, scratch_bytes=32 * MIB)
_RECORD_BYTES = 8 * MIB
# The runner's own exit statuses (harness/system.rs).
_FLOODED, _UNLOADABLE = 113, 114
# After this many cases have used up a limit, the rest get a fraction of the time: code that always
# hangs must not cost the whole limit for every case.
_PATIENCE, _IMPATIENT_SHARE = 2, 16
# All the cases together have so many times the CPU time and the wall time of one.
_TOTAL_CPU, _TOTAL_WALL = 12, 6
# An earlier case may have used most of these up, so the one that hits them gets a fresh start first.
_SHARED_LIMITS = ("output", "memory", "threads", "scratch")


class Deadline(NamedTuple):
    """The time that one case has. The wall clock only catches code that sleeps or deadlocks."""

    cpu_seconds: float
    wall_seconds: float


class Report(NamedTuple):
    """What reached an assertion: a "value" with its type, or two sides that are equal but print differently.

    Those are "twins" if they are of one type, else "unlike".
    """

    kind: str
    assertion: int
    first: str
    second: str


@dataclass(frozen=True, slots=True)
class Outcome:
    """How one case ended: "returned", "panicked", or by whatever stopped it."""

    ending: str
    # The panic's message, or the sentence that says what stopped it.
    message: str = ""
    reports: tuple[Report, ...] = ()
    seconds: float = 0.0
    panic_line: int = 0
    printed: str = ""

    @property
    def ran(self) -> bool:
        return self.ending in ("returned", "panicked")

    @property
    def answer(self) -> str | None:
        """The one value of a generated case."""
        return self.reports[0].second if self.ending == "returned" and len(self.reports) == 1 else None


def run_cases(library: bytes, cases: Sequence[str], deadline: Deadline) -> list[Outcome]:
    """An outcome for each case, which is one line of input."""
    outcomes: list[Outcome] = []
    total = Deadline(deadline.cpu_seconds * _TOTAL_CPU, deadline.wall_seconds * _TOTAL_WALL)
    cpu_left, wall_left = total
    while len(outcomes) < len(cases) and min(cpu_left, wall_left) > 0:
        spent = sum(outcome.ending in ("cpu", "wall", "memory") for outcome in outcomes)
        share = 1 if spent < _PATIENCE else _IMPATIENT_SHARE
        allowed = Deadline(deadline.cpu_seconds / share, deadline.wall_seconds / share)
        limits = replace(LIMITS, cpu_seconds=cpu_left, wall_seconds=wall_left)
        result, finished, fatal = _run(library, cases[len(outcomes) :], allowed, limits)
        outcomes += finished
        if result.limit in ("cpu", "wall"):
            break
        if fatal and fatal.ending == "unloadable":
            return [fatal] * len(cases)
        if fatal and not (finished and fatal.ending in _SHARED_LIMITS):
            outcomes.append(fatal)
        cpu_left, wall_left = cpu_left - result.cpu_seconds, wall_left - result.wall_seconds
    both = f"{total.cpu_seconds:g} s of CPU, {total.wall_seconds:g} s of wall time"
    unrun = Outcome("total", f"stopped at the time limit of all the tests together ({both})")
    return outcomes + [unrun] * (len(cases) - len(outcomes))


def _run(
    library: bytes, cases: Sequence[str], deadline: Deadline, limits: sandbox.Limits
) -> tuple[sandbox.Result, list[Outcome], Outcome | None]:
    """The run, the cases that ended, and the one that killed the runner."""
    runner, variables, readable = _invocation()
    first_line = " ".join(str(max(1, round(seconds * 1000))) for seconds in deadline)
    with _in_memory(b"") as records, _in_memory(library) as loadable:
        records.truncate(_RECORD_BYTES)
        stdin = "\n".join([first_line, *cases]).encode()
        files = [records.fileno(), loadable.fileno()]
        result = sandbox.run(
            [runner], stdin=stdin, env=variables, readable=readable, files=files, limits=limits
        )
        rows = _written(records).split("\n")[:-1]
    if not rows and result.limit not in ("cpu", "wall"):
        said = result.stderr.decode(errors="replace")[-1500:]
        raise Fault(f"the Rust test runner doesn't start (status {result.status}, {result.limit}): {said}")
    finished, pending = _outcomes(rows[1:], result)
    if len(finished) >= len(cases):
        return result, finished[: len(cases)], None
    ending, message = _cause(result, deadline)
    return result, finished, replace(pending, ending=ending, message=message)


@cache
def _invocation() -> tuple[str, dict[str, str], list[Path]]:
    tools, harness = toolchain.find(), toolchain.harness()
    variables = {"LD_LIBRARY_PATH": f"{harness}:{tools.libraries}", "MALLOC_ARENA_MAX": "1"}
    return str(harness / "runner"), variables, [harness, tools.libraries]


def _in_memory(content: bytes) -> BinaryIO:
    """A file with no name. Code can be loaded from it even where every writable folder is noexec."""
    file = open(os.memfd_create("rust"), "w+b")  # noqa: SIM115
    file.write(content)
    file.seek(0)
    return file


def _written(records: BinaryIO) -> str:
    blocks = []
    while block := records.read(1 << 16):
        blocks.append(block)
        if block[-1] == 0:
            break
    return b"".join(blocks).partition(b"\0")[0].decode(errors="replace")


def _outcomes(rows: list[str], result: sandbox.Result) -> tuple[list[Outcome], Outcome]:
    """The cases that have an `end` record, and what there is of the next."""
    streams = [stream.split(b"\x1d", len(rows) + 1) for stream in (result.stdout, result.stderr)]

    def printed(case: int) -> str:
        return b"".join(stream[case][:400] for stream in streams if case < len(stream)).decode(
            errors="replace"
        )

    finished: list[Outcome] = []
    reports: list[Report] = []
    line = 0
    for row in rows:
        match row.replace("\x1e", "\n").split("\x1f"):
            case ["value" | "unlike" | "twins" as kind, assertion, first, second] if assertion.isdecimal():
                reports.append(Report(kind, int(assertion[:9]), first, second))
            case ["panic", place, _] if place.isdecimal():
                line = line or int(place[:9])
            case ["end", ending, nanoseconds, message] if nanoseconds.isdecimal():
                if "failed to spawn thread" in message:
                    ending, message = "threads", f"stopped at {LIMITS.describe('threads')}"
                seconds = int(nanoseconds[:18]) / 1e9
                finished.append(Outcome(ending, message, (*reports,), seconds, line, printed(len(finished))))
                reports, line = [], 0
    return finished, Outcome("", reports=tuple(reports), printed=printed(len(finished)))


def _cause(result: sandbox.Result, deadline: Deadline) -> tuple[str, str]:
    last_words = result.stderr[-400:]
    if result.status == _FLOODED:
        return "output", f"stopped at {LIMITS.describe('output')}, or at a value over 512 KiB"
    by_status: dict[int, sandbox.Limit] = {-signal.SIGPROF: "cpu", -signal.SIGALRM: "wall"}
    limit = by_status.get(result.status) or result.limit
    if not limit and result.status < 0 and b"memory allocation of" in last_words:
        limit = "memory"
    if limit:
        return limit, f"stopped at {replace(LIMITS, **deadline._asdict()).describe(limit)}"
    if result.status == -signal.SIGSEGV or b"overflowed its stack" in last_words:
        return "stack", f"stack overflow (the limit is {LIMITS.stack_bytes // MIB} MiB)"
    if result.status == _UNLOADABLE:
        return "unloadable", "the compiled code could not be loaded: it refers to something undefined"
    if result.status >= 0:
        return "exited", "the code ended the process before the test was over"
    return "crashed", f"the process crashed: {signal.strsignal(-result.status)}"

"""Run a compiled library on its cases in the sandbox. A case that kills the runner fails alone."""

import os
import signal
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import BinaryIO, NamedTuple

from truegym.core import sandbox
from truegym.core.sandbox import evidence
from truegym.core.sandbox.limits import MIB
from truegym.core.sandbox.retries import Disturbed, confirm_by_repeating, retry
from truegym.envs.rust.build import toolchain

LIMITS = sandbox.Limits(memory_bytes=512 * MIB, threads=128, output_bytes=MIB, scratch_bytes=32 * MIB)
_MAX_RECORD_BYTES = 8 * MIB
# The runner's own exit statuses (harness/system.rs).
_FLOODED, _UNLOADABLE = 113, 114
# After this many cases have hit a time or memory limit, the timeout of the others is divided, so that
# code that always hangs doesn't cost the full timeout for every case.
_MAX_FULL_TIMEOUTS, _TIMEOUT_DIVISOR = 2, 16
# All the cases together get these multiples of one case's CPU time and wall time.
_TOTAL_CPU_FACTOR, _TOTAL_WALL_FACTOR = 12, 6
# Earlier cases may have used up most of these limits, so a case that hits one is retried in a new runner.
_SHARED_LIMITS = ("output", "memory", "threads", "scratch")


class Timeout(NamedTuple):
    """The time limits of one case. The wall time is there only to catch code that sleeps or deadlocks."""

    cpu_seconds: float
    wall_seconds: float


class Report(NamedTuple):
    """What the program reported at an assertion.

    For the kind "value", `first` is a type's name and `second` is the value. Otherwise they are two sides
    that are equal but print differently, and the kind is "same_type" or "other_type".
    """

    kind: str
    assertion: int
    first: str
    second: str


@dataclass(frozen=True, slots=True)
class Outcome:
    """The result of one case. `ending` is "returned", "panicked", or the name of what stopped it."""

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
        """The single value that a generated case reports."""
        return self.reports[0].second if self.ending == "returned" and len(self.reports) == 1 else None


class _Run(NamedTuple):
    """What one runner did: the cases that ended, and the case that killed it, if one did."""

    result: sandbox.Result
    finished: list[Outcome]
    fatal: Outcome | None


def run_cases(library: bytes, cases: Sequence[str], timeout: Timeout) -> list[Outcome]:
    """Return an outcome for each case. A case is one line of the runner's input.

    Raises `Fault` if the machine keeps a case from running to its end.
    """
    outcomes: list[Outcome] = []
    total = Timeout(timeout.cpu_seconds * _TOTAL_CPU_FACTOR, timeout.wall_seconds * _TOTAL_WALL_FACTOR)
    cpu_left, wall_left = total
    while len(outcomes) < len(cases) and min(cpu_left, wall_left) > 0:
        stopped = sum(outcome.ending in ("cpu", "wall", "memory") for outcome in outcomes)
        divisor = 1 if stopped < _MAX_FULL_TIMEOUTS else _TIMEOUT_DIVISOR
        allowed = Timeout(timeout.cpu_seconds / divisor, timeout.wall_seconds / divisor)
        # With only a moment left, an ordinary delay would look like starvation.
        limits = replace(LIMITS, cpu_seconds=cpu_left, wall_seconds=max(wall_left, allowed.wall_seconds))
        result, finished, fatal = _run(library, cases[len(outcomes) :], allowed, limits)
        outcomes += finished
        if result.limit in ("cpu", "wall"):
            break
        if fatal and fatal.ending == "unloadable":
            return [fatal] * len(cases)
        if fatal and not (finished and fatal.ending in _SHARED_LIMITS):
            outcomes.append(fatal)
        cpu_left -= result.cpu_seconds
        wall_left -= result.wall_seconds - result.evidence.stalled_seconds
    both = f"{total.cpu_seconds:g} s of CPU, {total.wall_seconds:g} s of wall time"
    unrun = Outcome("total", f"stopped at the time limit of all the tests together ({both})")
    return outcomes + [unrun] * (len(cases) - len(outcomes))


def _run(library: bytes, cases: Sequence[str], timeout: Timeout, limits: sandbox.Limits) -> _Run:
    """Run cases until one kills the runner. A case that was starved of CPU is retried with more wall time."""
    wall_seconds = timeout.wall_seconds

    def attempt() -> _Run:
        nonlocal wall_seconds
        result, rows = _start_runner(library, cases, timeout._replace(wall_seconds=wall_seconds), limits)
        if not rows and result.limit not in ("cpu", "wall"):
            # Unsafe code could have erased the records, but only if the runner starts without it.
            confirm_by_repeating()
            _check_runner(cases, timeout, limits)
        finished, reports = _parse_outcomes(rows[1:], result)
        if len(finished) >= len(cases):
            return _Run(result, finished[: len(cases)], None)
        stalled = result.evidence.stalled_seconds
        if result.status == -signal.SIGALRM and evidence.is_starved(stalled, wall_seconds):
            if finished:  # The stall may have been theirs, so this case is judged in a runner of its own.
                return _Run(result, finished, None)
            wall_seconds *= 2
            raise Disturbed(evidence.describe_starvation(stalled, result.wall_seconds))
        if _is_unexplained(result, finished, timeout):
            confirm_by_repeating()
        return _Run(result, finished, Outcome(*_explain_exit(result, timeout), tuple(reports)))

    return retry(attempt)


def _start_runner(
    library: bytes, cases: Sequence[str], timeout: Timeout, limits: sandbox.Limits
) -> tuple[sandbox.Result, list[str]]:
    """Return the runner's result and its records."""
    first_line = " ".join(str(max(1, round(seconds * 1000))) for seconds in timeout)
    stdin, libraries = "\n".join([first_line, *cases]).encode(), toolchain.find().libraries
    with (
        toolchain.use_harness() as harness,
        _create_memory_file(b"") as records,
        _create_memory_file(library) as loadable,
    ):
        records.truncate(_MAX_RECORD_BYTES)
        runner, readable = str(harness / "runner"), [harness, libraries]
        env = {"LD_LIBRARY_PATH": f"{harness}:{libraries}", "MALLOC_ARENA_MAX": "1"}
        files = [records.fileno(), loadable.fileno()]
        result = sandbox.run([runner], stdin=stdin, env=env, readable=readable, files=files, limits=limits)
        return result, _read_records(records).split("\n")[:-1]


def _check_runner(cases: Sequence[str], timeout: Timeout, limits: sandbox.Limits) -> None:
    result, rows = _start_runner(b"", cases, timeout, limits)
    if not rows:
        stderr = result.stderr.decode(errors="replace")[-1500:]
        raise Disturbed(f"the Rust runner doesn't start (status {result.status}, {result.limit}): {stderr}")


def _is_unexplained(result: sandbox.Result, finished: list[Outcome], timeout: Timeout) -> bool:
    """Whether the machine could have ended the runner. A timer's signal is explained if the time was used."""
    if not result.evidence.unexplained:
        return result.status == _UNLOADABLE
    if result.status == -signal.SIGALRM:
        return result.wall_seconds < timeout.wall_seconds
    if result.status == -signal.SIGPROF:
        # The kernel samples this timer's clock, so it can be ahead of the exact one.
        return result.cpu_seconds - sum(outcome.seconds for outcome in finished) < timeout.cpu_seconds / 2
    return True


def _create_memory_file(content: bytes) -> BinaryIO:
    """Code can be loaded from a file in memory even where every writable folder is mounted noexec."""
    file = open(os.memfd_create("rust"), "w+b")  # noqa: SIM115
    file.write(content)
    file.seek(0)
    return file


def _read_records(records: BinaryIO) -> str:
    blocks = []
    while block := records.read(1 << 16):
        blocks.append(block)
        if block[-1] == 0:
            break
    return b"".join(blocks).partition(b"\0")[0].decode(errors="replace")


def _parse_outcomes(rows: list[str], result: sandbox.Result) -> tuple[list[Outcome], list[Report]]:
    """Return the outcomes of the cases that have an `end` record, and the reports of the next case."""
    streams = [stream.split(b"\x1d", len(rows) + 1) for stream in (result.stdout, result.stderr)]
    finished: list[Outcome] = []
    reports: list[Report] = []
    line = 0
    for row in rows:
        match row.replace("\x1e", "\n").split("\x1f"):
            case ["value" | "same_type" | "other_type" as kind, number, first, second] if number.isdecimal():
                reports.append(Report(kind, int(number[:9]), first, second))
            case ["panic", place, _] if place.isdecimal():
                line = line or int(place[:9])
            case ["end", ending, nanoseconds, message] if nanoseconds.isdecimal():
                if "failed to spawn thread" in message:
                    ending, message = "threads", f"stopped at {LIMITS.describe('threads')}"
                at = len(finished)
                output = b"".join(stream[at][:400] for stream in streams if at < len(stream))
                seconds, printed = int(nanoseconds[:18]) / 1e9, output.decode(errors="replace")
                finished.append(Outcome(ending, message, (*reports,), seconds, line, printed))
                reports, line = [], 0
    return finished, reports


def _explain_exit(result: sandbox.Result, timeout: Timeout) -> tuple[str, str]:
    stderr_tail = result.stderr[-400:]
    if result.status == _FLOODED:
        return "output", f"stopped at {LIMITS.describe('output')}, or at a value over 512 KiB"
    by_status: dict[int, sandbox.Limit] = {-signal.SIGPROF: "cpu", -signal.SIGALRM: "wall"}
    limit = by_status.get(result.status) or result.limit
    if not limit and result.status < 0 and b"memory allocation of" in stderr_tail:
        limit = "memory"
    if limit:
        return limit, f"stopped at {replace(LIMITS, **timeout._asdict()).describe(limit)}"
    if result.status == -signal.SIGSEGV or b"overflowed its stack" in stderr_tail:
        return "stack", f"stack overflow (the limit is {LIMITS.stack_bytes // MIB} MiB)"
    if result.status == _UNLOADABLE:
        return "unloadable", "the compiled code could not be loaded: it refers to something undefined"
    if result.status >= 0:
        return "exited", "the code ended the process before the test was over"
    return "crashed", f"the process crashed: {signal.strsignal(-result.status)}"

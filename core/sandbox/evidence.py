"""Tell what the machine did to a run from what its code did. Nothing here reads what the code printed."""

import math
import os
import signal
import time
from collections.abc import Mapping, Set

from truegym.core.sandbox import folders, procfs
from truegym.core.sandbox.limits import MIB
from truegym.core.sandbox.signal_watch import STOP_SIGNALS

# A process can bring these on itself without a call that the supervisor sees: by a bad instruction or
# address, a closed pipe, a timer or a large file. Any other signal has to be sent.
_SELF_INFLICTED = frozenset(
    signal.Signals[f"SIG{name}"]
    for name in ("SEGV", "BUS", "ILL", "FPE", "TRAP", "SYS", "PIPE", "ALRM", "PROF", "VTALRM", "XFSZ")
)

# The machine owes a run this much disk, and this many processes or threads. A run that exhausts the machine
# by taking more has only itself to blame.
MIN_ROOM_BYTES = MIB
MIN_ROOM_THREADS = 32
# A run that someone else keeps stopped for this long is given up, without waiting for its wall limit.
MAX_STOPPED_S = 5.0
# The scheduler gives longer turns than this, so a thread with shorter ones gave them up itself.
_MIN_TURN_S = 0.0005
# After this many short turns in a row without a sleep, a thread is taken to be yielding in a loop.
_MAX_SHORT_TURNS = 3
# A busy machine delays any process by this much now and then.
_ORDINARY_DELAY_S = 0.05
_MIN_STARVED_S = 0.1
# A run can keep itself waiting for the disk, but not for this long at a stretch.
_MAX_OWN_BLOCK_S = 0.5


def is_from_outside(number: int, sent: Set[int] | None, is_foreign: Mapping[int, bool]) -> bool | None:
    """Whether someone else sent the signal that ended a run, or None if that can't be told."""
    if sent is None:
        return None
    if number in sent:
        return False
    return is_foreign.get(number) if number in _SELF_INFLICTED else True


def is_starved(stalled_seconds: float, wall_seconds: float) -> bool:
    """Whether the machine, and not the code, used up most of `wall_seconds`."""
    return stalled_seconds > max(wall_seconds / 2, _MIN_STARVED_S)


def describe_starvation(stalled_seconds: float, wall_seconds: float) -> str:
    return (
        f"A run in the sandbox was starved of CPU for {stalled_seconds:.1f} of its {wall_seconds:.1f} s; "
        "the machine is overloaded"
    )


def describe_signal(number: int) -> str:
    return f"signal {number} ({signal.strsignal(number)})"


def explain_unusable_scratch(scratch: str, used_bytes: int, quota: int) -> str | None:
    """The run's own files count as room, so that filling its folder is never the machine's fault."""
    if not os.path.isdir(scratch):
        return f"its folder {scratch} was deleted"
    if folders.count_free_bytes(scratch) + used_bytes < min(quota, MIN_ROOM_BYTES):
        return f"there is no space left in {os.path.dirname(scratch)}; free some, or set TMPDIR"
    return None


class AbsenceClock:
    """Adds up the time for which the calling thread, which should tick regularly, was itself kept waiting."""

    def __init__(self, interval: float) -> None:
        self.seconds = 0.0
        self._allowed = interval + _ORDINARY_DELAY_S
        self._idle_at_tick = time.monotonic() - time.thread_time()

    def tick(self) -> float:
        """Return how late this tick is."""
        before, self._idle_at_tick = self._idle_at_tick, time.monotonic() - time.thread_time()
        late = max(0.0, self._idle_at_tick - before - self._allowed)
        self.seconds += late
        return late


class StallClock:
    """Adds up the time in which a run wanted to compute, but the machine didn't let it.

    Code can't run this clock up. Sleeping isn't wanting to compute, yielding in a loop shows as short turns,
    and threads that crowd each other out use CPU time, which is subtracted.
    """

    def __init__(self, interval: float) -> None:
        self.seconds = 0.0
        self.stopped_seconds = 0.0  # For how long someone else has now kept the run stopped.
        self._blocked_seconds = 0.0
        self._absence = AbsenceClock(interval)
        self._sampled_at = time.monotonic()
        self._threads: dict[int, procfs.Thread] = {}
        self._short_turns: dict[int, int] = {}

    def sample(self, threads: dict[int, procfs.Thread], sent_signals: Set[int] | None) -> None:
        """Account for the time since the last sample. `sent_signals` is None if they can't be seen."""
        now, late = time.monotonic(), self._absence.tick()
        pairs = [(self._threads.get(number, procfs.Thread()), thread) for number, thread in threads.items()]
        cpu_seconds = sum(max(0.0, after.cpu_seconds - before.cpu_seconds) for before, after in pairs)
        turns = sum(max(0, after.turns - before.turns) for before, after in pairs)
        unused = max(0.0, now - self._sampled_at - cpu_seconds)
        self._sampled_at, self._threads = now, threads
        self._short_turns = {
            number: _count_short_turns(self._short_turns.get(number, 0), *pair)
            for number, pair in zip(threads, pairs, strict=True)
        }
        streaks = zip(self._short_turns.values(), pairs, strict=True)
        eager = [pair for short_turns, pair in streaks if short_turns < _MAX_SHORT_TURNS]

        states = {thread.state for thread in threads.values()}
        may_have_stopped_itself = sent_signals is None or not STOP_SIGNALS.isdisjoint(sent_signals)
        is_stopped = "T" in states and not may_have_stopped_itself
        self.stopped_seconds = self.stopped_seconds + unused if is_stopped else 0.0
        # A thread can block itself in vfork, but only for as long as another one isn't blocked.
        self._blocked_seconds = self._blocked_seconds + unused if states == {"D"} and not turns else 0.0
        if is_stopped or self._blocked_seconds > _MAX_OWN_BLOCK_S:
            self.seconds += unused
        elif "R" in states and cpu_seconds >= turns * _MIN_TURN_S:
            waited = max((_measure_wait(*pair) for pair in eager), default=0.0)
            self.seconds += min(unused, max(waited, late - cpu_seconds))
        elif turns or states != {"S"}:
            # What delayed the supervisor, such as a paused container, delayed the run too.
            self.seconds += max(0.0, late - cpu_seconds)


def _count_short_turns(earlier: int, before: procfs.Thread, after: procfs.Thread) -> int:
    preemptions = after.preemptions - before.preemptions
    had_full_turn = after.cpu_seconds - before.cpu_seconds >= max(1, preemptions) * _MIN_TURN_S
    return 0 if had_full_turn or after.sleeps > before.sleeps else earlier + preemptions


def _measure_wait(before: procfs.Thread, after: procfs.Thread) -> float:
    """Return the most that a thread can have waited for a core between two samples."""
    if before.state == after.state == "R" and after.turns == before.turns:
        return math.inf  # It may still be waiting, which the kernel hasn't added yet.
    return max(0.0, after.queued_seconds - before.queued_seconds)

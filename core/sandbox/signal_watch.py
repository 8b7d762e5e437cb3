"""Learn who sent the signals that a run's first thread gets. Only a tracer is told that."""

import signal
import struct
from contextlib import suppress

from truegym.core.sandbox import kernel, procfs

STOP_SIGNALS = frozenset({signal.SIGSTOP, signal.SIGTSTP, signal.SIGTTIN, signal.SIGTTOU})

_CONTINUE, _DETACH, _GET_SIGNAL_INFO, _SEIZE = 7, 17, 0x4202, 0x4206
# The start of siginfo_t: the number, an errno, a code for the cause, and the sender's pid.
_SIGNAL_INFO = struct.Struct("iii4xi")
_SIGNAL_INFO_BYTES = 128
# The codes of kill, sigqueue and tgkill. With any other, the kernel raised the signal.
_SENT_BY_A_PROCESS = (0, -1, -6)


def start_tracing(pid: int) -> None:
    """The thread then waits for `SignalWatch.deliver` at each signal. Where that is refused, none is seen."""
    with suppress(OSError):
        kernel.ptrace(_SEIZE, pid)


class SignalWatch:
    def __init__(self, group: int) -> None:
        self._group = group
        # For each signal that was seen, whether the latest came from a process outside the run.
        self.is_foreign: dict[int, bool] = {}

    def deliver(self, pid: int, wait_status: int) -> None:
        """Note the signal at which the thread waits, and let it through."""
        event, number = wait_status >> 16, wait_status >> 8 & 0xFF
        with suppress(ProcessLookupError):
            if event or number in STOP_SIGNALS:
                # A traced thread can't be stopped and continued in the ordinary way.
                kernel.ptrace(_DETACH, pid, 0 if event else number)
                return
            info = bytearray(_SIGNAL_INFO_BYTES)
            kernel.ptrace(_GET_SIGNAL_INFO, pid, info)
            _, _, code, sender = _SIGNAL_INFO.unpack_from(info)
            self.is_foreign[number] = code in _SENT_BY_A_PROCESS and procfs.find_group(sender) != self._group
            kernel.ptrace(_CONTINUE, pid, number)

"""Which layers of confinement the user asked for, and which this machine has."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, get_args

from truegym.core.errors import BadInput
from truegym.core.sandbox import kernel, landlock, seccomp, signal_watch

Level = Literal["full", "reduced", "off"]
LEVELS: tuple[Level, ...] = get_args(Level)
VARIABLE = "TRUEGYM_SANDBOX"


def level() -> Level:
    """Return the level that TRUEGYM_SANDBOX asks for. The default is `full`."""
    value = os.environ.get(VARIABLE, "").strip().lower() or "full"
    if value not in LEVELS:
        raise BadInput(f"{VARIABLE} is {os.environ[VARIABLE]!r}; it must be full, reduced or off")
    return value


@dataclass(frozen=True)
class Layers:
    landlock_abi: int = 0
    seccomp: bool = False
    drop_capabilities: bool = False
    ptrace: bool = False  # It confines nothing, so no level needs it.

    @classmethod
    def detect(cls, max_landlock_abi: int) -> "Layers":
        """Find out which layers work. This forks, so only the single-threaded helper process may call it."""
        if not kernel.SUPPORTED:
            return cls()
        abi = min(landlock.detect_abi(), max_landlock_abi)
        # A service manager's filter may kill a process for calling ptrace at all.
        ptrace = _works_in_fork(lambda: signal_watch.start_tracing(0))
        return cls(abi, _can_install_seccomp(), drop_capabilities=True, ptrace=ptrace)

    def list_missing(self) -> list[str]:
        if not kernel.SUPPORTED:
            return [f"Linux on x86-64 or arm64 (this is {sys.platform} on {os.uname().machine})"]
        needs = {
            "Landlock (Linux 5.13 or later, with landlock among its security modules; gVisor has none)": (
                self.landlock_abi > 0
            ),
            "seccomp with user notification (which a container manager may be using already)": self.seccomp,
        }
        return [need for need, met in needs.items() if not met]


def _can_install_seccomp() -> bool:
    return _works_in_fork(lambda: seccomp.Filter().install())


def _works_in_fork(attempt: Callable[[], object]) -> bool:
    pid = os.fork()
    if pid == 0:
        try:
            kernel.forbid_new_privileges()
            attempt()
            os._exit(0)
        finally:
            os._exit(1)
    return os.waitpid(pid, 0)[1] == 0

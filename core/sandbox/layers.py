"""Which layers of confinement the user asked for, and which this machine has."""

import os
import sys
from dataclasses import dataclass
from typing import Literal, cast, get_args

from truegym.core.errors import BadInput
from truegym.core.sandbox import kernel, landlock, seccomp

Level = Literal["full", "reduced", "off"]
VARIABLE = "TRUEGYM_SANDBOX"


def level() -> Level:
    """What TRUEGYM_SANDBOX asks for: `full` unless it is set."""
    value = os.environ.get(VARIABLE, "").strip().lower() or "full"
    if value not in get_args(Level):
        raise BadInput(f"{VARIABLE} is {os.environ[VARIABLE]!r}; it must be full, reduced or off")
    return cast(Level, value)


@dataclass(frozen=True)
class Layers:
    landlock_abi: int = 0
    seccomp: bool = False
    drop_capabilities: bool = False

    @classmethod
    def detect(cls, newest_abi: int) -> "Layers":
        """Try each layer. This forks, so it is for the helper alone."""
        if not kernel.SUPPORTED:
            return cls()
        return cls(min(landlock.kernel_abi(), newest_abi), _seccomp_works(), drop_capabilities=True)

    def missing(self) -> list[str]:
        if not kernel.SUPPORTED:
            return [f"Linux on x86-64 or arm64 (this is {sys.platform} on {os.uname().machine})"]
        needs = {
            "Landlock (Linux 5.13 or later, with landlock among its security modules; gVisor has none)": (
                self.landlock_abi > 0
            ),
            "seccomp with user notification (which a container's manager may have taken)": self.seccomp,
        }
        return [need for need, met in needs.items() if not met]


def _seccomp_works() -> bool:
    pid = os.fork()
    if pid == 0:
        try:
            kernel.forbid_new_privileges()
            seccomp.Filter().install()
            os._exit(0)
        finally:
            os._exit(1)
    return os.waitpid(pid, 0)[1] == 0

"""The limits on a run, and its result."""

from dataclasses import dataclass, fields
from typing import Literal

MIB = 1 << 20

Limit = Literal["cpu", "wall", "memory", "processes", "threads", "output", "scratch"]


@dataclass(frozen=True)
class Limits:
    """The limits on one run. Each is a total over all of the run's processes."""

    cpu_seconds: float = 5.0
    wall_seconds: float = 30.0  # Only there to end code that sleeps: keep it far above the CPU limit.
    memory_bytes: int = 512 * MIB  # Not counting what a worker has preloaded.
    processes: int = 1  # Alive at once, the first included.
    threads: int = 32  # Alive at once, each process's main thread included.
    output_bytes: int = MIB  # For stdout and stderr separately.
    scratch_bytes: int = 64 * MIB
    stack_bytes: int = 8 * MIB  # Of a program's main thread. Overflowing it is a crash, not a `Limit`.

    def __post_init__(self) -> None:
        for field in fields(self):
            if not 0 < getattr(self, field.name) < float("inf"):
                raise ValueError(f"{field.name} must be a positive, finite number")

    def describe(self, limit: Limit) -> str:
        """Describe a limit for an observation, such as "the CPU time limit (5 s)"."""
        return {
            "cpu": f"the CPU time limit ({self.cpu_seconds:g} s)",
            "wall": f"the wall time limit ({self.wall_seconds:g} s)",
            "memory": f"the memory limit ({_format_size(self.memory_bytes)})",
            "processes": f"the limit on processes ({self.processes})",
            "threads": f"the limit on threads ({self.threads})",
            "output": f"the output limit ({_format_size(self.output_bytes)})",
            "scratch": f"the limit on files written ({_format_size(self.scratch_bytes)})",
        }[limit]


@dataclass(frozen=True)
class Evidence:
    """What the supervisor saw that helps to tell the code's failure from the machine's."""

    stalled_seconds: float = 0.0  # The part of the wall time in which the machine kept it from computing.
    unexplained: bool = False  # It died of a signal that its code may have caused, or someone else sent.
    sent_signals: frozenset[int] | None = None  # Those that its processes sent each other, if that is known.


@dataclass(frozen=True)
class Result:
    """How a run ended. What it wrote before hitting a limit is kept."""

    stdout: bytes  # For a worker, what its function returned.
    stderr: bytes  # For a worker, all that it printed.
    status: int  # The exit code, or minus the signal that ended it.
    cpu_seconds: float
    wall_seconds: float  # Without the wait for a slot.
    limit: Limit | None
    evidence: Evidence = Evidence()

    @property
    def ok(self) -> bool:
        return self.status == 0 and self.limit is None


def _format_size(count: int) -> str:
    return f"{count / MIB:g} MiB" if count >= MIB else f"{count:,} bytes"

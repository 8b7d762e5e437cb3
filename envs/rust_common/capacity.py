"""How many sessions of an environment that compiles Rust a server takes."""

from truegym.core import sandbox
from truegym.core.machine import read_memory_limit
from truegym.envs.spec import DEFAULT_CAPACITY

# A session holds no process; only the steps queue for the sandbox's slots.
_MAX_SESSIONS_PER_SLOT = 32
_BYTES_PER_SESSION = 16 << 20


def compute_capacity() -> int:
    by_slots, by_memory = _MAX_SESSIONS_PER_SLOT * sandbox.slots(), read_memory_limit() // _BYTES_PER_SESSION
    return max(1, min(DEFAULT_CAPACITY, by_slots, by_memory))

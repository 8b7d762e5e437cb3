"""How many runs may go on at once."""

from functools import cache

from truegym.core import machine
from truegym.core.sandbox.limits import Limits


@cache
def slots() -> int:
    """One a core, and few enough that thread bombs in all of them leave the server half of its pids."""
    fitting = min(machine.cores(), machine.pids() // 2 // Limits().threads)
    return max(2, fitting)  # So that one run that sleeps never stops all others.

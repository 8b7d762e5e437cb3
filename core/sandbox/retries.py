"""Repeat work that the machine disturbed, and raise `Fault` if it can't be done undisturbed."""

import logging
import time
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

from truegym.core.errors import Fault

T = TypeVar("T")

# The pauses between attempts. They let a burst of kills, or another run's files, pass.
PAUSES_S = (0.05, 0.5)

_log = logging.getLogger("truegym.sandbox")


class Disturbed(Fault):
    """The machine interfered with a run, so the run says nothing about the code in it."""


class _Unconfirmed(Exception):
    """A failure that could be the code's or the machine's has happened for the first time."""


@dataclass
class _Attempts:
    has_repeated: bool = False


_current: ContextVar[_Attempts | None] = ContextVar("attempts", default=None)


def retry(attempt: Callable[[], T]) -> T:
    """Call `attempt` until it raises neither `Disturbed` nor `OSError`, or raise `Fault` after three calls.

    Inside another `retry` it is called once, because only the outermost knows all that has to be redone.
    """
    if _current.get():
        return attempt()
    token, pauses = _current.set(_Attempts()), list(PAUSES_S)
    try:
        while True:
            try:
                return attempt()
            except _Unconfirmed:
                _log.warning("A run failed with no sign of the cause; trying again")
            except (Disturbed, OSError) as error:
                if not pauses:
                    raise Fault(f"{error} (tried {len(PAUSES_S) + 1} times)") from error
                _log.warning("%s; trying again", error)
                time.sleep(pauses.pop(0))
    finally:
        _current.reset(token)


def confirm_by_repeating() -> None:
    """Start the enclosing `retry`'s attempt again, the first time only.

    Call it on a failure that leaves no evidence of its cause. If it returns, the failure has repeated.
    """
    if (attempts := _current.get()) is None:
        raise RuntimeError("confirm_by_repeating works only inside retry")
    if not attempts.has_repeated:
        attempts.has_repeated = True
        raise _Unconfirmed

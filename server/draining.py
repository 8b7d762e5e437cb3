"""On SIGTERM, let running steps answer before uvicorn closes their sockets."""

import asyncio
import contextlib
import signal
import threading
from collections.abc import Callable, Iterator
from types import FrameType

_MAX_SECONDS = 25
_POLL_SECONDS = 0.02


@contextlib.contextmanager
def draining(running: Callable[[], int]) -> Iterator[None]:
    """Hold back uvicorn's SIGTERM handler until nothing is `running`. A second signal doesn't wait."""
    stop = signal.getsignal(signal.SIGTERM)
    if threading.current_thread() is not threading.main_thread() or not callable(stop):
        yield
        return
    loop = asyncio.get_running_loop()

    def stop_when_quiet(deadline: float, was_quiet: bool = False) -> None:
        # Quiet twice in a row: the last step's reply has gone out in between.
        if (was_quiet and not running()) or loop.time() > deadline:
            stop(signal.SIGTERM, None)
        else:
            loop.call_later(_POLL_SECONDS, stop_when_quiet, deadline, not running())

    def on_signal(number: int, frame: FrameType | None) -> None:
        signal.signal(signal.SIGTERM, stop)
        loop.call_soon_threadsafe(stop_when_quiet, loop.time() + _MAX_SECONDS)

    signal.signal(signal.SIGTERM, on_signal)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, stop)

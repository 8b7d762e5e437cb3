"""On SIGTERM, let running steps answer before uvicorn closes their sockets."""

import asyncio
import contextlib
import signal
import threading
from collections.abc import Callable, Iterator
from types import FrameType

_DRAIN_TIMEOUT_S = 25
_POLL_INTERVAL_S = 0.02


@contextlib.contextmanager
def drain_on_sigterm(count_running: Callable[[], int]) -> Iterator[None]:
    """Delay uvicorn's SIGTERM handler until no call is running. A second SIGTERM stops at once."""
    stop = signal.getsignal(signal.SIGTERM)
    if threading.current_thread() is not threading.main_thread() or not callable(stop):
        yield
        return
    loop = asyncio.get_running_loop()

    def stop_when_idle(deadline: float, was_idle: bool = False) -> None:
        # Wait for two idle polls in a row, so that the last step's reply is sent between them.
        if (was_idle and not count_running()) or loop.time() > deadline:
            stop(signal.SIGTERM, None)
        else:
            loop.call_later(_POLL_INTERVAL_S, stop_when_idle, deadline, not count_running())

    def handle_signal(number: int, frame: FrameType | None) -> None:
        signal.signal(signal.SIGTERM, stop)
        loop.call_soon_threadsafe(stop_when_idle, loop.time() + _DRAIN_TIMEOUT_S)

    signal.signal(signal.SIGTERM, handle_signal)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, stop)

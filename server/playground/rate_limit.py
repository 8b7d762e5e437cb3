"""Limit how many turns of the operator's model visitors may use per hour."""

import time
from collections import deque
from collections.abc import Callable

from truegym.core.errors import BadInput
from truegym.server.settings import Settings

_WINDOW_S = 3600


class RateLimiter:
    def __init__(self, settings: Settings, clock: Callable[[], float] = time.monotonic) -> None:
        self._settings = settings
        self._clock = clock
        self._turns: deque[tuple[float, str]] = deque()

    def check(self, address: str) -> None:
        """Raise `BadInput` if the address has no turn left. The message says how long to wait."""
        now = self._clock()
        while self._turns and self._turns[0][0] <= now - _WINDOW_S:
            self._turns.popleft()
        own = [turn for turn in self._turns if turn[1] == address]
        for who, turns, limit in (
            ("you have", own, self._settings.model_turns_per_address),
            ("this server has", self._turns, self._settings.model_turns),
        ):
            if len(turns) >= limit:
                minutes = int(turns[0][0] + _WINDOW_S - now) // 60 + 1
                raise BadInput(f"{who} used all {limit} model turns per hour; try again in {minutes} min")

    def spend(self, address: str) -> None:
        self.check(address)
        self._turns.append((self._clock(), address))

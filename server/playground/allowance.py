"""How many turns of the operator's model visitors may use."""

import time
from collections import deque
from collections.abc import Callable

from pydantic import Field

from truegym.core.errors import BadInput
from truegym.core.settings import EnvironmentSettings
from truegym.server.settings import PREFIX

_HOUR = 3600


class ModelLimits(EnvironmentSettings, env_prefix=PREFIX):
    """Turns in any hour, read from `TRUEGYM_MODEL_TURNS` and so on. With none, the model is not offered."""

    model_turns: int = Field(default=0, ge=0)
    model_turns_per_address: int = Field(default=40, ge=1)


class Allowance:
    def __init__(self, limits: ModelLimits, clock: Callable[[], float] = time.monotonic) -> None:
        self._limits = limits
        self._clock = clock
        self._turns: deque[tuple[float, str]] = deque()

    def check(self, address: str) -> None:
        """Refuse an address that has no turn left, saying when it will have one."""
        now = self._clock()
        while self._turns and self._turns[0][0] <= now - _HOUR:
            self._turns.popleft()
        own = [turn for turn in self._turns if turn[1] == address]
        for whose, turns, limit in (
            ("your", own, self._limits.model_turns_per_address),
            ("this server's", self._turns, self._limits.model_turns),
        ):
            if len(turns) >= limit:
                minutes = int(turns[0][0] + _HOUR - now) // 60 + 1
                raise BadInput(f"{whose} {limit} model turns an hour are used up; try again in {minutes} min")

    def spend(self, address: str) -> None:
        self.check(address)
        self._turns.append((self._clock(), address))

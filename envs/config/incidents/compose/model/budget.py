"""Bound the work of loading a project, which a few lines of variables, ranges or `extends` can multiply."""

from truegym.envs.config.incidents.incident import Rejected

_MAX_CHARACTERS = 4_000_000
_CHARACTERS_PER_VALUE = 20


class Budget:
    def __init__(self) -> None:
        self._left = _MAX_CHARACTERS

    def spend(self, values: int, characters: int = 0) -> None:
        self._left -= _CHARACTERS_PER_VALUE * values + characters
        if self._left < 0:
            raise Rejected("the model of Compose does not cover a project that expands to more than 4 MB")

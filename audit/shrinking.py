"""Cut a failing episode down to the actions that it needs."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeVar


class Played(Protocol):
    @property
    def actions(self) -> Sequence[Any]: ...


PlayedT = TypeVar("PlayedT", bound=Played)


def shrunk(
    found: PlayedT, play: Callable[[list[Any]], PlayedT], shows: Callable[[PlayedT], bool], replays: int
) -> PlayedT:
    """Drop ever smaller runs of actions while the episode still `shows` its failure, within `replays`."""
    size = max(1, len(found.actions) // 2)
    while size and replays:
        end = len(found.actions)
        while end > 0 and replays:
            start, replays = max(0, end - size), replays - 1
            shorter = play([*found.actions[:start], *found.actions[end:]])
            found = shorter if shows(shorter) else found
            end = min(start, len(found.actions))
        size //= 2
    return found

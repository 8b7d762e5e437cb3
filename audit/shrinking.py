"""Shorten a failing episode to the actions that its failure needs."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeVar

MAX_REPLAYS = 200


class _HasActions(Protocol):
    @property
    def actions(self) -> Sequence[Any]: ...


TraceT = TypeVar("TraceT", bound=_HasActions)


def shrink(
    trace: TraceT, play: Callable[[list[Any]], TraceT], still_fails: Callable[[TraceT], bool], replays: int
) -> TraceT:
    """Drop ever smaller blocks of actions while the episode `still_fails`, in at most `replays` tries."""
    size = max(1, len(trace.actions) // 2)
    while size and replays:
        end = len(trace.actions)
        while end > 0 and replays:
            start, replays = max(0, end - size), replays - 1
            shorter = play([*trace.actions[:start], *trace.actions[end:]])
            trace = shorter if still_fails(shorter) else trace
            end = min(start, len(trace.actions))
        size //= 2
    return trace

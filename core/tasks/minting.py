"""What `truegym mint` asks of an environment that makes tasks from a user's own material."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from truegym.core.tasks.levels import Difficulty


class Skipped(Exception):
    """No task can be made from one input. The message says why, and the other inputs go on."""


@dataclass(frozen=True, kw_only=True)
class MintRequest:
    paths: Sequence[Path]
    # Tasks per input.
    count: int
    # Tasks that it already holds are kept, and count.
    out: Path
    # Empty for all.
    difficulties: Sequence[Difficulty] = ()
    families: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class MintProgress:
    """How far one input is. Its last report has `is_final`."""

    name: str
    # The input's position, from 0, and the number of inputs.
    position: int
    inputs: int
    tasks: int
    # What is going on or, at the end, what was left out and why.
    detail: str = ""
    is_final: bool = False


Minter = Callable[[MintRequest], Iterator[MintProgress]]

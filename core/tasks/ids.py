"""Task ids, and the random generator that makes a task a pure function of its id."""

import hashlib
import json
import re
from dataclasses import dataclass
from random import Random
from typing import Literal, Self, cast, get_args

from truegym.core.errors import BadInput
from truegym.core.tasks.levels import DIFFICULTIES, LEVEL_PATTERN, Difficulty, get_level, read_difficulty

Split = Literal["train", "validation", "test", "demo"]

ALL_SPLITS: tuple[Split, ...] = get_args(Split)
# `demo` holds the tasks whose solutions the playground shows, so it is not offered as a split.
SPLITS: tuple[Split, ...] = ("train", "validation", "test")
# How many tasks a split lists at each difficulty. Seeds reach training tasks beyond the list.
SPLIT_SIZES: dict[str, int] = {"train": 10_000, "validation": 1_000, "test": 1_000, "demo": 3}
MAX_SEED = 2**64 - 1

_FORM = re.compile(
    rf"([\w-]+)/({'|'.join(SPLIT_SIZES)})/({'|'.join(DIFFICULTIES)}|{LEVEL_PATTERN})"
    rf"/(0|[1-9]\d{{0,19}})(?:/([\w-]+))?",
    re.ASCII,
)


def make_rng(*parts: object) -> Random:
    """A random generator that depends on the parts' text alone, in every process."""
    digest = hashlib.blake2b("/".join(map(str, parts)).encode(), digest_size=16).digest()
    return Random(int.from_bytes(digest))


def hash_task(task: object) -> str:
    """The digest in the id of a user's task."""
    try:
        serialized = json.dumps(task, ensure_ascii=False, default=str).encode()
    except (TypeError, ValueError, RecursionError):
        raise BadInput("task: not plain JSON: it is nested too deeply, or not valid Unicode") from None
    return hashlib.blake2b(serialized, digest_size=6).hexdigest()


def check_index(split: str, index: int) -> None:
    """Refuse an index that the split doesn't list."""
    if not 0 <= index < SPLIT_SIZES[split]:
        raise BadInput(f"index: {split} has tasks 0 to {SPLIT_SIZES[split] - 1}, not {index}")


@dataclass(frozen=True, slots=True)
class TaskId:
    """A built-in task: `config/test/hard/7`, `config/test/9/7`, or `algebra/test/hard/7/binomial`."""

    env: str
    split: Split
    difficulty: Difficulty
    index: int
    variant: str = ""

    def __post_init__(self) -> None:
        # The id's text is hashed, so levels 1 to 4 must have one spelling.
        object.__setattr__(self, "difficulty", read_difficulty(self.difficulty))
        if self.split != "train":
            check_index(self.split, self.index)

    def __str__(self) -> str:
        stem = f"{self.env}/{self.split}/{self.difficulty}/{self.index}"
        return f"{stem}/{self.variant}" if self.variant else stem

    @property
    def level(self) -> int:
        """The difficulty as a number, from 1 for `easy`."""
        return get_level(self.difficulty)

    @classmethod
    def parse(cls, text: str) -> Self | None:
        """The id that `text` spells, or None where it has another form."""
        match = _FORM.fullmatch(text)
        if match is None:
            return None
        env, split, difficulty, index, variant = match.groups("")
        return cls(env, cast(Split, split), cast(Difficulty, difficulty), int(index), variant)

    def random(self, purpose: str = "") -> Random:
        """This task's random generator; each `purpose` gets its own."""
        return make_rng(self, purpose)

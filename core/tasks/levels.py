"""Difficulty: four names, which are levels 1 to 4, and whole numbers from 5 up."""

import re
from collections.abc import Iterable
from typing import Annotated, Literal, get_args

from pydantic import PlainValidator, WithJsonSchema

from truegym.core.errors import BadInput

NamedDifficulty = Literal["easy", "normal", "hard", "expert"]
# In its canonical form, a number is at least 5.
Difficulty = NamedDifficulty | int

DIFFICULTIES: tuple[NamedDifficulty, ...] = get_args(NamedDifficulty)
DEFAULT_TOP_LEVEL = len(DIFFICULTIES)
MAX_LEVEL = 999
LEVEL_PATTERN = "[1-9][0-9]{0,2}"


def _to_difficulty(value: object) -> Difficulty:
    # A column of a dataset that mixes names and numbers holds both as text.
    if isinstance(value, str) and re.fullmatch(LEVEL_PATTERN, value):
        value = int(value)
    if type(value) is int and 1 <= value <= MAX_LEVEL:
        return DIFFICULTIES[value - 1] if value <= len(DIFFICULTIES) else value
    if isinstance(value, str) and value in DIFFICULTIES:
        return value
    raise ValueError("Input should be 'easy', 'normal', 'hard', 'expert' or a whole number from 1 to 999")


DifficultyField = Annotated[
    Difficulty,
    PlainValidator(_to_difficulty),
    WithJsonSchema(
        {
            "anyOf": [
                {"type": "string", "enum": list(DIFFICULTIES)},
                {"type": "integer", "minimum": 1, "maximum": MAX_LEVEL},
            ]
        }
    ),
]


def read_difficulty(value: object) -> Difficulty:
    """The canonical form of a name, a number, or a number as text."""
    try:
        return _to_difficulty(value)
    except ValueError as error:
        raise BadInput(f"difficulty: {error}, not {value!r:.40}") from None


def read_difficulties(words: Iterable[str]) -> list[Difficulty]:
    """From a command line, where `all` is the four names and `5-8` is a range."""
    found: list[Difficulty] = []
    for word in words:
        if span := re.fullmatch(f"({LEVEL_PATTERN})-({LEVEL_PATTERN})", word):
            low, high = sorted(map(int, span.groups()))
            found += map(read_difficulty, range(low, high + 1))
        else:
            found += DIFFICULTIES if word == "all" else [read_difficulty(word)]
    return list(dict.fromkeys(found))


def get_level(difficulty: Difficulty) -> int:
    return difficulty if isinstance(difficulty, int) else DIFFICULTIES.index(difficulty) + 1


def list_difficulties(top_level: int) -> list[Difficulty]:
    return [read_difficulty(level) for level in range(1, top_level + 1)]


def check_level(env: str, top_level: int, difficulty: Difficulty | None) -> None:
    if difficulty is not None and get_level(difficulty) > top_level:
        raise BadInput(f"difficulty: the top level of {env} is {top_level}, so it has no level {difficulty}")


def describe_difficulties(difficulties: Iterable[Difficulty]) -> str:
    """Such as `hard or expert`, or `5 to 20`."""
    given = list(difficulties)
    numbers = [one for one in given if isinstance(one, int)]
    if len(numbers) > 2 and numbers == list(range(numbers[0], numbers[-1] + 1)):
        return " or ".join(
            [*(one for one in given if isinstance(one, str)), f"{numbers[0]} to {numbers[-1]}"]
        )
    return " or ".join(map(str, given))

"""Find the known word that a misspelt one was meant to be."""

import re
from collections.abc import Iterable

_MAX_WORD_LENGTH = 80
_MIN_LENGTH_FOR_TWO_TYPOS = 8


def find_nearest_words(word: str, known: Iterable[str], max_typos: int = 2) -> list[str]:
    """The known words that are nearest, if any is near enough. Case and separators don't count as typos."""
    if len(word) > _MAX_WORD_LENGTH:
        return []
    folded = _fold(word)
    candidates = [(other, _fold(other)) for other in known if other != word]
    for typos in range(min(max_typos, 1 if len(folded) < _MIN_LENGTH_FOR_TWO_TYPOS else 2) + 1):
        if near := [other for other, form in candidates if _is_near(folded, form, typos)]:
            return near
    return []


def correct_spelling(word: str, known: Iterable[str], max_typos: int = 2) -> str | None:
    """The nearest known word, where there is exactly one."""
    near = find_nearest_words(word, known, max_typos)
    return near[0] if len(near) == 1 else None


def is_typo_of(word: str, other: str) -> bool:
    """A stricter test, for names that may well exist outside the file: `db-1` is not `db-2`."""
    if (
        word == other
        or not 4 <= len(word) <= _MAX_WORD_LENGTH
        or re.sub(r"\D", "", word) != re.sub(r"\D", "", other)
    ):
        return False
    one_letter_replaced = len(word) == len(other) and sorted(word.lower()) != sorted(other.lower())
    return not one_letter_replaced and _is_near(word.lower(), other.lower(), 1)


def _fold(word: str) -> str:
    return re.sub(r"[-_ ]", "", word.lower())


def _is_near(left: str, right: str, typos: int) -> bool:
    """Whether that many dropped, added, changed or swapped letters turn one word into the other."""
    if abs(len(left) - len(right)) > typos:
        return False
    if left == right or not typos:
        return left == right
    same = next((at for at, (a, b) in enumerate(zip(left, right, strict=False)) if a != b), None)
    if same is None:
        return True
    left, right = left[same:], right[same:]
    rests = [(left[1:], right), (left, right[1:]), (left[1:], right[1:])]
    if left[:2] == right[1::-1]:
        rests.append((left[2:], right[2:]))
    return any(_is_near(*rest, typos - 1) for rest in rests)

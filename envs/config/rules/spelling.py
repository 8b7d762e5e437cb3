"""Which known word a wrong one was meant to be."""

import re
from collections.abc import Iterable

_LONGEST_WORD = 80


def _folded(word: str) -> str:
    return re.sub(r"[-_ ]", "", word.lower())


def is_near(left: str, right: str, slips: int) -> bool:
    """Whether that many dropped, added, changed or swapped letters turn one word into the other."""
    if abs(len(left) - len(right)) > slips:
        return False
    if left == right or not slips:
        return left == right
    same = next((at for at, (a, b) in enumerate(zip(left, right, strict=False)) if a != b), None)
    if same is None:
        return True
    left, right = left[same:], right[same:]
    rests = [(left[1:], right), (left, right[1:]), (left[1:], right[1:])]
    if left[:2] == right[1::-1]:
        rests.append((left[2:], right[2:]))
    return any(is_near(*rest, slips - 1) for rest in rests)


def meant(word: str, known: Iterable[str], most_slips: int = 2) -> str | None:
    """The one known word that is nearest, if it is near enough. Case and separators cost nothing."""
    if len(word) > _LONGEST_WORD:
        return None
    folded = _folded(word)
    candidates = [(other, _folded(other)) for other in known if other != word]
    for slips in range(min(most_slips, 1 if len(folded) < 8 else 2) + 1):
        if near := [other for other, form in candidates if is_near(folded, form, slips)]:
            return near[0] if len(near) == 1 else None
    return None


def is_slip_for(word: str, other: str) -> bool:
    """Stricter than `meant`, for names that may well exist outside the file: `db-1` is not `db-2`."""
    if (
        word == other
        or not 4 <= len(word) <= _LONGEST_WORD
        or re.sub(r"\D", "", word) != re.sub(r"\D", "", other)
    ):
        return False
    one_letter_replaced = len(word) == len(other) and sorted(word.lower()) != sorted(other.lower())
    return not one_letter_replaced and is_near(word.lower(), other.lower(), 1)

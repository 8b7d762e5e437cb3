"""Every way to label a pod, with sets of them as bit masks, so that a whole policy is solved at once."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from random import Random

from truegym.envs.config.incidents.kubernetes.model.selectors import Condition, Labels

# A key has one of three values, or is absent. Labelling number N has them as its digits in base 4.
_CHOICES = 4


@cache
def _mask_digit(keys: int, position: int, digit: int) -> int:
    run = _CHOICES**position
    period = "0" * (_CHOICES - 1 - digit) * run + "1" * run + "0" * digit * run
    return int(period * _CHOICES ** (keys - 1 - position), 2)


class LabelSpace:
    def __init__(self, values: Mapping[str, Sequence[str]]) -> None:
        self.values = values
        self._size: int = _CHOICES ** len(values)
        self.everything: int = (1 << self._size) - 1

    def mask(self, conditions: Iterable[Condition]) -> int:
        mask, keys = self.everything, list(self.values)
        for key, operator, values in conditions:
            listed = sum(
                _mask_digit(len(keys), keys.index(key), self.values[key].index(one)) for one in values
            )
            mask &= listed if operator == "In" else ~listed
        return mask

    def draw(self, rng: Random, mask: int) -> int:
        """The first member of a mask that is not empty, from a random place on."""
        offset = rng.randrange(self._size)
        if not mask >> offset:
            offset = 0
        rest = mask >> offset
        return offset + (rest & -rest).bit_length() - 1

    def to_labels(self, number: int) -> dict[str, str]:
        digits = ((key, number // _CHOICES**at % _CHOICES) for at, key in enumerate(self.values))
        return {key: self.values[key][digit] for key, digit in digits if digit < _CHOICES - 1}

    def find_equals(self, doors: Sequence[int], opened: Sequence[bool]) -> int:
        """The labellings that open exactly the given doors."""
        mask = self.everything
        for door, is_open in zip(doors, opened, strict=True):
            mask &= door if is_open else ~door
        return mask


def list_opened(doors: Sequence[int], number: int) -> list[bool]:
    return [bool(door >> number & 1) for door in doors]


def count_differences(first: Labels, second: Labels) -> int:
    return sum(first.get(key) != second.get(key) for key in {*first, *second})

"""A file's settings as a trainer gets them: which trainer that is, and each value or its default."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache
from typing import Any

from truegym.envs.config import datafiles
from truegym.envs.config.kinds import remedies
from truegym.envs.config.kinds.findings import Finding
from truegym.envs.config.kinds.remedies import Remedy
from truegym.envs.config.kinds.training.values import DATA, GROUPS
from truegym.envs.config.yaml_text.paths import ABSENT, Path, as_list, get, is_number

TRAINERS = datafiles.load("kinds/training/trainers.yaml")
Given = Mapping[str, tuple[Path, Any]]
Fixes = dict[str, list[Any]]
_MAX_NUMBER = 1e15


class Unknown(Exception):
    """A value is filled in later, or has an error of its own, so a rule that reads it does not apply."""


@cache
def split_words(words: str) -> tuple[str, ...]:
    return tuple(words.split())


def is_for_trainer(keys: Collection[str]) -> bool:
    marks = set(split_words(TRAINERS["marks"])).intersection(keys)
    is_other = any(key in keys for key in split_words(TRAINERS["other_programs"]))
    return bool(marks) and len(marks | set(DATA["signature"]).intersection(keys)) >= 2 and not is_other


class Arguments:
    """A key may lead into a mapping, as `lr_scheduler_kwargs.min_lr` does."""

    def __init__(self, given: Given, doubtful: Iterable[str]) -> None:
        self.given, self.doubtful = given, set(doubtful)
        self.trainer = _choose_trainer(given)
        own = TRAINERS["trainers"][self.trainer]
        self.defaults = TRAINERS["defaults"] | own.get("defaults", {})
        self.choices = TRAINERS["choices"] | (own.get("choices", {}) if self.trainer != "other" else {})

    def has_any(self, group: str) -> bool:
        """Whether the file has a key of this group of trainers.yaml."""
        return any(key in self.given for key in split_words(TRAINERS[group]))

    def _split(self, key: str) -> tuple[str, list[str]]:
        name, *inner = key.split(".")
        alias = TRAINERS["aliases"].get(name)
        return alias if alias in self.given else name, inner

    def get_written(self, key: str) -> Any:
        name, inner = self._split(key)
        return get(self.given[name][1], tuple(inner)) if name in self.given else ABSENT

    def is_written(self, key: str) -> bool:
        return self.get_written(key) not in (ABSENT, None, {})

    def __getitem__(self, key: str) -> Any:
        name, inner = self._split(key)
        whole, value = self.get_written(name), self.get_written(key)
        # Text in place of a mapping is JSON, or the name of a file.
        if name in self.doubtful or (inner and whole and isinstance(whole, str)) or _is_unknown(key, value):
            raise Unknown
        if value is None and key in split_words(TRAINERS["nullable"]):
            return None
        return self.defaults.get(key) if value is ABSENT or value is None or value == {} else value

    def find_place(self, key: str, beside: str) -> Path:
        """Where a setting is written, or would be."""
        name, inner = self._split(key)
        if name in self.given:
            return (*self.given[name][0], *inner)
        return (*self.given[self._split(beside)[0]][0][:-1], name, *inner)

    def conflict(self, keys: Iterable[str], message: str, fixes: Fixes) -> Finding:
        """An error at the first of the `keys` that is written. rules.yaml explains the `fixes`."""
        key = next(key for key in keys if self.get_written(key) is not ABSENT)
        changes = (_make_remedy(self.find_place(name, key), fix) for name, fix in fixes.items())
        return remedies.conflict(self.find_place(key, key), message, message, *changes)


def _is_unknown(key: str, value: Any) -> bool:
    if isinstance(value, dict):
        return bool(value) and key in GROUPS and bool(GROUPS[key].type or GROUPS[key].choices)
    if isinstance(value, str):
        return bool(value) and not remedies.is_text(value)
    return is_number(value) and not abs(value) < _MAX_NUMBER


def _choose_trainer(given: Given) -> str:
    loss, folder = (given[key][1] if key in given else "" for key in ("loss_type", "output_dir"))
    losses, words = as_list(loss) or [loss], re.findall("[a-z]+", str(folder).lower())

    def count_signs(name: str) -> float:
        trainer = TRAINERS["trainers"][name]
        keys = sum(key in given for key in split_words(trainer.get("keys", "")))
        has_loss = losses[0] in split_words(trainer.get("choices", {}).get("loss_type", ""))
        if name == "other":
            return 100 * (keys + has_loss)
        return keys + 0.5 * has_loss + 0.25 * (bool(keys) and name in words)

    return str(max(TRAINERS["trainers"], key=count_signs))


def _make_remedy(place: Path, fixes: list[Any]) -> Remedy:
    tests = [_make_test(fix) for fix in fixes if fix != "drop"]
    examples = [fix.get("example") if isinstance(fix, dict) else fix for fix in fixes if fix != "text"]
    example = next((ABSENT if one == "drop" else one for one in examples if one is not None), None)
    return Remedy(place, lambda value: any(test(value) for test in tests), "drop" in fixes, example)


def _make_test(fix: Any) -> Callable[[Any], bool]:
    if isinstance(fix, dict):
        low, high = fix["range"]
        return lambda value: is_number(value) and low <= value <= high
    if fix == "text":
        return lambda value: all(map(remedies.is_text, as_list(value) or [value]))
    return remedies.is_one_of(fix)

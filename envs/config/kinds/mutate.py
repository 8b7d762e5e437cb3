"""The parts from which injected bugs are built: an index of the valid file, and mutations of it."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Any, TypeVar

from truegym.envs.config.kinds.allowances import Allowance
from truegym.envs.config.kinds.findings import Reference
from truegym.envs.config.kinds.schema import Shape
from truegym.envs.config.yaml_text import editing, reshaping
from truegym.envs.config.yaml_text.document import Document
from truegym.envs.config.yaml_text.paths import Path, get, walk

if TYPE_CHECKING:
    from truegym.envs.config.kinds.kind import Kind

T = TypeVar("T")
# In a very large file, a sample of the entries is as good as all of them.
_MAX_ENTRIES = 3000
_DAYS = ("Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday")


@dataclass(frozen=True, slots=True)
class Mutation:
    """One bug that could be injected at one place."""

    path: Path
    apply: Callable[[Document], Document]
    # If the bug erases what the author meant: a true statement about the original, for the task to include.
    requirement: str = ""
    # If the bug is a misspelling: the word that must remain its only near spelling.
    evident: str = ""
    allowances: tuple[Allowance, ...] = ()
    # Whether it changes only how the entry is written, so that other bugs can hide inside the entry.
    is_around: bool = False


class FileIndex:
    """The file before any bug is injected. The `find_` methods yield their results in random order."""

    def __init__(self, kind: "Kind", document: Document, rng: Random) -> None:
        self.kind, self.document, self.data, self.rng = kind, document, document.data, rng
        entries = [(path, value) for path, value in walk(self.data) if len(path) > 1]
        self.entries = rng.sample(entries, _MAX_ENTRIES) if len(entries) > _MAX_ENTRIES else entries

    @cached_property
    def _by_key(self) -> dict[str | int, list[tuple[Path, Any]]]:
        index: dict[str | int, list[tuple[Path, Any]]] = {}
        for path, value in self.entries:
            key = f"{path[-2]}.*" if isinstance(path[-1], int) else path[-1]
            index.setdefault(key, []).append((path, value))
        return index

    @cached_property
    def references(self) -> list[Reference]:
        return [use for use in self.kind.find_references(self.data) if use.name in use.declared]

    def shuffle(self, found: Iterable[T]) -> Iterator[T]:
        """Shuffle lazily, so that only the items that are taken cost a random call."""
        left = list(found)
        while left:
            at = self.rng.randrange(len(left))
            left[at], left[-1] = left[-1], left[at]
            yield left.pop()

    def find_keyed(self) -> Iterator[tuple[Path, Any]]:
        """Every entry of every mapping."""
        return (entry for entry in self.shuffle(self.entries) if isinstance(entry[0][-1], str))

    def find_strings(self) -> Iterator[tuple[Path, str]]:
        return (entry for entry in self.shuffle(self.entries) if isinstance(entry[1], str))

    def find_under(self, *keys: str, of: type | None = None) -> Iterator[tuple[Path, Any]]:
        """The values under these keys. `ports.*` means each item of a `ports` list."""
        found = [entry for key in keys for entry in self._by_key.get(key, ())]
        return self.shuffle(entry for entry in found if of is None or type(entry[1]) is of)

    def find_matches(self, pattern: str, *keys: str) -> Iterator[tuple[Path, re.Match[str]]]:
        for path, value in self.find_under(*keys, of=str):
            if found := re.fullmatch(pattern, value):
                yield path, found

    def find_uses(self, *nouns: str) -> Iterator[Reference]:
        return self.shuffle(use for use in self.references if use.noun in nouns)

    def get_shape(self, path: Path) -> Shape:
        return self.kind.find_shape(self.data, path)

    def get(self, *path: str | int) -> Any:
        return get(self.data, path)


Injector = Callable[[FileIndex], Iterable[Mutation]]
"""Yields a mutation for each place where one sort of bug could be injected, in random order."""


def set_value(path: Path, value: Any, requirement: str = "", evident: str = "") -> Mutation:
    return Mutation(path, lambda document: editing.set_value(document, path, value), requirement, evident)


def set_raw(path: Path, raw: str, requirement: str = "") -> Mutation:
    return Mutation(path, lambda document: reshaping.rewrite(document, path, raw), requirement)


def delete(path: Path, requirement: str = "") -> Mutation:
    return Mutation(path, lambda document: editing.delete(document, path), requirement)


def rename(path: Path, name: str) -> Mutation:
    return Mutation(path, lambda d: reshaping.rename(d, path, name), evident=str(path[-1]), is_around=True)


def misspell(path: Path, word: str, rng: Random) -> Mutation:
    wrong = make_typo(word, rng)
    return Mutation(path, lambda document: reshaping.respell(document, path, word, wrong), evident=word)


def make_typo(word: str, rng: Random) -> str:
    """Drop a letter, double one, or swap two. A very short word is returned unchanged."""
    spots = [at for at in range(1, len(word)) if word[at].isalpha()]
    if not spots or len(word) < 3:
        return word
    at = rng.choice(spots)
    head, letter, tail = word[:at], word[at], word[at + 1 :]
    forms = [head + letter * 2 + tail]
    if len(word) > 4:
        forms += [head + tail] * 2
    if tail[:1].isalpha() and tail[0] != letter:
        forms += [head + tail[0] + letter + tail[1:]] * 2
    return rng.choice(forms)


def reformat(keys: str, pattern: str, *formats: str, raw: bool = False) -> Injector:
    """Make an injector that puts the groups of a matching value into one of the formats."""

    def inject(file: FileIndex) -> Iterator[Mutation]:
        for path, found in file.find_matches(pattern, *keys.split()):
            text = (file.rng.choice(formats) if len(formats) > 1 else formats[0]).format(*found.groups())
            yield set_raw(path, text) if raw else set_value(path, text)

    return inject


def misspell_reference(*nouns: str) -> Injector:
    return lambda file: (misspell(use.path, use.name, file.rng) for use in file.find_uses(*nouns))


def break_schedule(key: str, state: Callable[[FileIndex, Path, str], str]) -> Injector:
    """Make an injector for cron schedules. `state` makes the requirement from the schedule in words."""

    def inject(file: FileIndex) -> Iterator[Mutation]:
        for path, cron in file.find_under(key, of=str):
            if words := _describe_schedule(cron):
                minute, hour, *rest = cron.split()
                forms = [f"0 {cron}", cron.rpartition(" ")[0]]
                if minute.isdigit() and int(minute) > 23:
                    forms.append(" ".join([hour, minute, *rest]))
                yield set_value(path, file.rng.choice(forms), state(file, path, words))

    return inject


def _describe_schedule(cron: str) -> str | None:
    if found := re.fullmatch(r"(\d\d?) (\d\d?) \* \* (\*|[0-6])", cron):
        day = "day" if found[3] == "*" else _DAYS[int(found[3])]
        return f"every {day} at {int(found[2]):02}:{int(found[1]):02}"
    found = re.fullmatch(r"\*/(\d+) \* \* \* \*", cron)
    return f"every {found[1]} minutes" if found else None

"""A slip is one mistake that could be made at one place of a file. This is what every family builds on."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any

from truegym.envs.config.goal import Allowance
from truegym.envs.config.rules.findings import Reference
from truegym.envs.config.rules.kinds import Kind
from truegym.envs.config.rules.schemas import Shape
from truegym.envs.config.yaml_text import editing, reshaping
from truegym.envs.config.yaml_text.document import Document
from truegym.envs.config.yaml_text.paths import Path, get, walk

# Of a very large file, a sample of places is as good as all of them.
_MOST_ENTRIES = 3000


@dataclass(frozen=True, slots=True)
class Slip:
    path: Path
    make: Callable[[Document], Document]
    # What the task must say, where the slip erases what the author meant. It is true of the original.
    requirement: str = ""
    # The word that the file must still point to, where the slip is a misspelling.
    evident: str = ""
    allowances: tuple[Allowance, ...] = ()
    # Whether it changes how the entry is written and leaves what is inside, so faults can hide in it.
    is_around: bool = False


class Survey:
    """The original file, indexed for the families to look through."""

    def __init__(self, kind: Kind, document: Document, rng: Random) -> None:
        self.kind, self.document, self.data, self.rng = kind, document, document.data, rng
        entries = [(path, value) for path, value in walk(self.data) if len(path) > 1]
        self.entries = rng.sample(entries, _MOST_ENTRIES) if len(entries) > _MOST_ENTRIES else entries

    @cached_property
    def _by_key(self) -> dict[str | int, list[tuple[Path, Any]]]:
        index: dict[str | int, list[tuple[Path, Any]]] = {}
        for path, value in self.entries:
            index.setdefault(f"{path[-2]}.*" if isinstance(path[-1], int) else path[-1], []).append(
                (path, value)
            )
        return index

    @cached_property
    def references(self) -> list[Reference]:
        return [use for use in self.kind.references(self.data) if use.name in use.declared]

    def shuffled(self, found: Iterable[Any]) -> Iterator[Any]:
        """In random order, paying only for those that are taken."""
        left = list(found)
        while left:
            at = self.rng.randrange(len(left))
            left[at], left[-1] = left[-1], left[at]
            yield left.pop()

    def keyed(self) -> Iterator[tuple[Path, Any]]:
        """Every entry of every mapping, in random order."""
        return (entry for entry in self.shuffled(self.entries) if isinstance(entry[0][-1], str))

    def under(self, *keys: str, of: type | None = None) -> Iterator[tuple[Path, Any]]:
        """The values under these keys, in random order; `ports.*` is each item of a `ports` list."""
        found = [entry for key in keys for entry in self._by_key.get(key, ())]
        return self.shuffled(entry for entry in found if of is None or type(entry[1]) is of)

    def matching(self, pattern: str, *keys: str) -> Iterator[tuple[Path, re.Match[str]]]:
        for path, value in self.under(*keys, of=str):
            if found := re.fullmatch(pattern, value):
                yield path, found

    def shape(self, path: Path) -> Shape:
        return self.kind.shape(self.data, path)

    def at(self, path: Path) -> Any:
        return get(self.data, path)


Family = Callable[[Survey], Iterable[Slip]]
"""Every place where one kind of mistake could be made, in random order."""


def changed(path: Path, value: Any, requirement: str = "", evident: str = "") -> Slip:
    return Slip(path, lambda document: editing.set_value(document, path, value), requirement, evident)


def written(path: Path, raw: str, requirement: str = "") -> Slip:
    return Slip(path, lambda document: reshaping.rewritten(document, path, raw), requirement)


def removed(path: Path, requirement: str = "") -> Slip:
    return Slip(path, lambda document: editing.delete(document, path), requirement)


def renamed(path: Path, name: str) -> Slip:
    return Slip(path, lambda d: reshaping.renamed(d, path, name), evident=str(path[-1]), is_around=True)


def misspelt(word: str, rng: Random) -> str:
    """A letter dropped, doubled, or swapped with the next. It may be the word itself."""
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


def with_word(text: str, old: str, new: str) -> str:
    """Replace `old` where it first stands as a whole name: inside an expression, if the text has any."""
    word = re.compile(rf"(?<![\w-]){re.escape(old)}(?![\w-])")
    spans = [found.span() for found in re.finditer(r"\$\{\{.{0,1000}?\}\}", text, re.DOTALL)] or [
        (0, len(text))
    ]
    for start, end in spans:
        if found := word.search(text, start, end):
            return text[: found.start()] + new + text[found.end() :]
    return text


def respelt(document: Document, path: Path, old: str, new: str) -> Document:
    """Change one word of the key or the value at `path`, and nothing else about how it is written."""
    value = get(document.data, path)
    if path[-1] == old and not (isinstance(value, str) and old in value):
        return reshaping.renamed(document, path, new)
    return retyped(document, path, lambda text: with_word(text, old, new))


def retyped(document: Document, path: Path, change: Callable[[str], str]) -> Document:
    """Apply `change` to a string. A block's source is changed in place, which keeps its folding."""
    wanted = change(str(get(document.data, path)))
    node = document.node(path)
    if node is not None and getattr(node, "style", None) in ("|", ">"):
        start, end = node.start_mark.index, node.end_mark.index
        edited = reshaping.spliced(document, start, end, change(document.text[start:end]))
        if get(edited.data, path) == wanted:
            return edited
    return editing.set_value(document, path, wanted)


def misspelt_word(path: Path, word: str, rng: Random) -> Slip:
    wrong = misspelt(word, rng)
    return Slip(path, lambda document: respelt(document, path, word, wrong), evident=word)


def misspelt_reference(*nouns: str) -> Family:
    def family(file: Survey) -> Iterator[Slip]:
        for use in file.shuffled(use for use in file.references if use.noun in nouns):
            yield misspelt_word(use.path, use.name, file.rng)

    return family


def schedule_in_words(cron: str) -> str | None:
    days = ("Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday")
    if found := re.fullmatch(r"(\d\d?) (\d\d?) \* \* (\*|[0-6])", cron):
        day = "day" if found[3] == "*" else days[int(found[3])]
        return f"every {day} at {int(found[2]):02}:{int(found[1]):02}"
    found = re.fullmatch(r"\*/(\d+) \* \* \* \*", cron)
    return f"every {found[1]} minutes" if found else None


def broken_schedule(cron: str, rng: Random) -> str:
    minute, hour, *rest = cron.split()
    forms = [f"0 {cron}", cron.rpartition(" ")[0]]
    if minute.isdigit() and int(minute) > 23:
        forms.append(" ".join([hour, minute, *rest]))
    return rng.choice(forms)

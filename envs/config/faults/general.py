"""Mistakes of keys, types and structure, which any kind of file can have."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from truegym.core.errors import Refusal
from truegym.envs.config.faults.slips import (
    Family,
    Slip,
    Survey,
    changed,
    misspelt,
    misspelt_word,
    renamed,
    written,
)
from truegym.envs.config.goal import accepting_one_of
from truegym.envs.config.rules import training
from truegym.envs.config.rules.kinds import COMPOSE, KUBERNETES, TRAINING, WORKFLOW, Kind
from truegym.envs.config.yaml_text import editing, reshaping, spans
from truegym.envs.config.yaml_text.document import Document
from truegym.envs.config.yaml_text.paths import Path, get

# Keys that people carry over from other tools, or leave as notes.
_STRAYS: tuple[tuple[str, Any], ...] = (
    ("comment", "ask the platform team before changing this"),
    ("todo", "revisit after the migration"),
    ("maintainer", "platform-team"),
    ("ticket", "OPS-2291"),
    ("last_reviewed", "Q3"),
    ("managed_by", "terraform"),
)


def _is_known(file: Survey, path: Path) -> bool:
    if file.kind is TRAINING:
        return len(path) <= 3 and path[-1] in training.known()
    return path[-1] in file.shape(path[:-1]).keys and path[-1] not in ("apiVersion", "kind")


def _misspelt_key(file: Survey) -> Iterator[Slip]:
    for path, _ in file.keyed():
        if _is_known(file, path):
            yield renamed(path, misspelt(str(path[-1]), file.rng))


def _key_in_another_style(file: Survey) -> Iterator[Slip]:
    for path, _ in file.keyed():
        words = re.split(r"[-_]|(?<=[a-z])(?=[A-Z])", str(path[-1]))
        if len(words) > 1 and _is_known(file, path):
            camel = words[0] + "".join(word.title() for word in words[1:])
            styles = [camel, "_".join(words).lower(), "-".join(words).lower()]
            yield renamed(path, file.rng.choice([style for style in styles if style != path[-1]]))


def _repeated(document: Document, path: Path) -> Document:
    """The entry's line again, after the last entry of its mapping."""
    start, end = reshaping.own_lines(document, path)
    text, (parent, _) = document.text, reshaping.entry(document, path)
    after = spans.line_end(text, spans.end(text, parent))
    line = text[start : spans.end(text, document.node(path))]
    if len(text[start:end].splitlines()) > 1:
        raise Refusal("it has several lines")
    return reshaping.spliced(document, after, after, spans.newline(text) + line)


def _duplicate_key(file: Survey) -> Iterator[Slip]:
    for path, value in file.keyed():
        if isinstance(value, str | int | float):
            yield Slip(path, partial(_repeated, path=path))


def _split(document: Document, path: Path, second: str | int) -> Document:
    start, _ = reshaping.own_lines(document, path)
    at, _ = reshaping.own_lines(document, (*path, second))
    key = document.text[start : document.text.index(":", start) + 1]
    return reshaping.spliced(document, at, at, key + spans.newline(document.text))


def _section_given_twice(file: Survey) -> Iterator[Slip]:
    for path, value in file.keyed():
        if isinstance(value, dict | list) and 1 < len(value) < 9 and len(str(value)) < 400:
            second = file.rng.choice(list(value if isinstance(value, dict) else range(len(value)))[1:])
            yield Slip(path, partial(_split, path=path, second=second))


def _stray_key(file: Survey) -> Iterator[Slip]:
    for path, value in file.shuffled(file.entries):
        if isinstance(value, dict) and len(value) > 1 and file.shape(path).keys:
            key, note = file.rng.choice(_STRAYS)
            # Compose lets a note stay under a key that starts with x-.
            kept = accepting_one_of((*path, f"x-{key}"), [note])
            yield Slip((*path, key), changed((*path, key), note).make, allowances=(kept,))


def _moved(document: Document, path: Path, home: Path) -> Document:
    columns = reshaping.indentation(document, home) - reshaping.indentation(document, path[:-1])
    edited = reshaping.shifted(document, path, columns)
    if get(edited.data, (*home, path[-1])) != get(document.data, path):
        raise Refusal("it lands elsewhere")
    return edited


def _misplaced(file: Survey, path: Path, place: Path) -> Iterator[Slip]:
    key = path[-1]
    if key in file.at(place) or key in file.shape(place).keys or not file.shape(place).keys:
        return

    def make(document: Document) -> Document:
        edited = _moved(document, path, place)
        if file.kind.homes(edited.data, (*place, key)) != [path[:-1]]:
            raise Refusal("it could have come from elsewhere")
        return edited

    yield Slip(path, make)


def _indented_too_little(file: Survey) -> Iterator[Slip]:
    for path, _ in file.keyed():
        parent = file.at(path[:-1])
        if (
            len(path) > 2
            and len(parent) > 1
            and path[-1] == next(reversed(parent))
            and isinstance(path[-2], str)
        ):
            yield from _misplaced(file, path, path[:-2])


def _indented_too_far(file: Survey) -> Iterator[Slip]:
    for path, _ in file.keyed():
        if _is_known(file, path):
            keys = list(file.at(path[:-1]))
            before = (*path[:-1], keys[keys.index(path[-1]) - 1])
            if path[-1] != keys[0] and isinstance(file.at(before), dict):
                yield from _misplaced(file, path, before)


def _missing_list(file: Survey) -> Iterator[Slip]:
    for path, value in file.keyed():
        is_single = isinstance(value, list) and len(value) == 1 and isinstance(value[0], str)
        if is_single and file.shape(path).types and "string" not in file.shape(path).types:
            yield Slip(path, partial(_unlisted, path=path))


def _unlisted(document: Document, path: Path) -> Document:
    node = document.node(path)
    if node is None or not spans.is_block(node):
        return editing.set_value(document, path, get(document.data, (*path, 0)))
    dash = spans.entry_start(document.text, node, 0)
    indentless = spans.column(document.text, dash) == reshaping.indentation(document, path[:-1])
    return reshaping.spliced(document, dash, dash + 2, "  " * indentless)


def _missing_dash(file: Survey) -> Iterator[Slip]:
    for path, item in file.under("steps.*", "env.*", "ports.*", "volumeMounts.*", "volumes.*", of=dict):
        before = file.at((*path[:-1], int(path[-1]) - 1)) if path[-1] else None
        # Where the second item starts must be plain to see.
        first = next(iter(item), None)
        if isinstance(before, dict) and (first in before or first in ("uses", "run")):
            yield Slip(path[:-1], partial(reshaping.joined_item, item=path), is_around=True)


def _extra_dash(file: Survey) -> Iterator[Slip]:
    for path, item in file.under("steps.*", "env.*", "volumeMounts.*", of=dict):
        # Only a name is left behind, so which half is missing what is plain to see.
        if len(item) > 1 and next(iter(item)) == "name":
            yield Slip(path[:-1], partial(reshaping.split_item, item=path, position=3))


def _choices(file: Survey, path: Path) -> Any:
    if file.kind is TRAINING:
        return training.known().get(str(path[-1]), training.Setting()).choices
    return file.shape(path).choices or (path[-1] == "restart" and file.kind is COMPOSE and [file.at(path)])


def _misspelt_choice(file: Survey) -> Iterator[Slip]:
    for path, value in file.shuffled(file.entries):
        if isinstance(value, str) and len(value) > 3 and value in (_choices(file, path) or ()):
            yield misspelt_word(path, value, file.rng)


def _choice_in_wrong_case(file: Survey) -> Iterator[Slip]:
    for path, value in file.shuffled(file.entries):
        if isinstance(value, str) and value in (_choices(file, path) or ()):
            yield changed(path, value.title() if value.islower() else value.lower(), evident=value)


def _in_quotes(*types: type) -> Family:
    def family(file: Survey) -> Iterator[Slip]:
        for path, value in file.keyed():
            # In a workflow, the string that a setting also takes is an expression.
            takes_text = file.kind is not WORKFLOW and "string" in file.shape(path).types
            if type(value) in types and _is_known(file, path) and not takes_text:
                yield written(path, f'"{file.document.spelling(path)}"')

    return family


_SCHEMA_KINDS = (COMPOSE, KUBERNETES, WORKFLOW)
_ALL_KINDS = (*_SCHEMA_KINDS, TRAINING)
FAMILIES: dict[str, tuple[Family, tuple[Kind, ...]]] = {
    "misspelt-key": (_misspelt_key, _ALL_KINDS),
    "key-in-another-style": (_key_in_another_style, _ALL_KINDS),
    "duplicate-key": (_duplicate_key, _ALL_KINDS),
    "section-given-twice": (_section_given_twice, _ALL_KINDS),
    "stray-key": (_stray_key, _SCHEMA_KINDS),
    "indented-too-little": (_indented_too_little, _SCHEMA_KINDS),
    "indented-too-far": (_indented_too_far, _SCHEMA_KINDS),
    "missing-list": (_missing_list, (COMPOSE, KUBERNETES)),
    "missing-dash": (_missing_dash, (KUBERNETES, WORKFLOW)),
    "extra-dash": (_extra_dash, (KUBERNETES, WORKFLOW)),
    "misspelt-choice": (_misspelt_choice, _ALL_KINDS),
    "choice-in-wrong-case": (_choice_in_wrong_case, _ALL_KINDS),
    "number-in-quotes": (_in_quotes(int, float), (KUBERNETES, WORKFLOW, TRAINING)),
    "boolean-in-quotes": (_in_quotes(bool), (KUBERNETES, WORKFLOW, TRAINING)),
}

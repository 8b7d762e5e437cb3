"""Bugs in keys, types and structure, in groups from which each kind picks the ones that apply to it."""

import re
from collections.abc import Iterator
from functools import partial

from truegym.core.errors import Refusal
from truegym.envs.config.kinds import mutate
from truegym.envs.config.kinds.allowances import allow_one_of
from truegym.envs.config.kinds.mutate import FileIndex, Injector, Mutation
from truegym.envs.config.yaml_text import editing, reshaping, spans
from truegym.envs.config.yaml_text.document import Document
from truegym.envs.config.yaml_text.paths import Path, get

# Keys that people carry over from other tools, or leave as notes.
_STRAY_KEYS = (
    ("comment", "ask the platform team before changing this"),
    ("todo", "revisit after the migration"),
    ("maintainer", "platform-team"),
    ("ticket", "OPS-2291"),
    ("last_reviewed", "Q3"),
    ("managed_by", "terraform"),
)


def _inject_misspelt_key(file: FileIndex) -> Iterator[Mutation]:
    for path, _ in file.find_keyed():
        if file.kind.is_known_key(file.data, path):
            yield mutate.rename(path, mutate.make_typo(str(path[-1]), file.rng))


def _inject_key_in_another_style(file: FileIndex) -> Iterator[Mutation]:
    for path, _ in file.find_keyed():
        words = re.split(r"[-_]|(?<=[a-z])(?=[A-Z])", str(path[-1]))
        if len(words) > 1 and file.kind.is_known_key(file.data, path):
            camel = words[0] + "".join(word.title() for word in words[1:])
            styles = [camel, "_".join(words).lower(), "-".join(words).lower()]
            yield mutate.rename(path, file.rng.choice([style for style in styles if style != path[-1]]))


def _inject_duplicate_key(file: FileIndex) -> Iterator[Mutation]:
    for path, value in file.find_keyed():
        if isinstance(value, str | int | float):
            yield Mutation(path, partial(_repeat_line, path))


def _repeat_line(path: Path, document: Document) -> Document:
    """Write the entry's line again, after the last entry of its mapping."""
    start, end = reshaping.find_own_lines(document, path)
    text, (parent, position) = document.text, reshaping.find_entry(document, path)
    if len(text[start:end].splitlines()) > 1:
        raise Refusal("the entry has several lines")
    after = spans.find_line_end(text, spans.find_end(text, parent))
    line = text[start : spans.find_end(text, parent.children[position])]
    return reshaping.splice(document, after, after, spans.detect_newline(text) + line)


def _inject_section_given_twice(file: FileIndex) -> Iterator[Mutation]:
    for path, value in file.find_keyed():
        if isinstance(value, dict | list) and 1 < len(value) < 9 and len(str(value)) < 400:
            second = file.rng.choice(list(value if isinstance(value, dict) else range(len(value)))[1:])
            yield Mutation(path, partial(_split_section, path, second))


def _split_section(path: Path, second: str | int, document: Document) -> Document:
    start, _ = reshaping.find_own_lines(document, path)
    at, _ = reshaping.find_own_lines(document, (*path, second))
    key = document.text[start : document.text.index(":", start) + 1]
    return reshaping.splice(document, at, at, key + spans.detect_newline(document.text))


def _inject_stray_key(file: FileIndex) -> Iterator[Mutation]:
    for path, value in file.shuffle(file.entries):
        if isinstance(value, dict) and len(value) > 1 and file.get_shape(path).keys:
            key, note = file.rng.choice(_STRAY_KEYS)
            # Some tools let a note stay under a key that starts with x-.
            kept = allow_one_of((*path, f"x-{key}"), [note])
            yield Mutation((*path, key), mutate.set_value((*path, key), note).apply, allowances=(kept,))


def _inject_indented_too_little(file: FileIndex) -> Iterator[Mutation]:
    for path, _ in file.find_keyed():
        parent = file.get(*path[:-1])
        is_last = len(parent) > 1 and path[-1] == next(reversed(parent))
        if is_last and len(path) > 2 and isinstance(path[-2], str):
            yield from _misplace(file, path, path[:-2])


def _inject_indented_too_far(file: FileIndex) -> Iterator[Mutation]:
    for path, _ in file.find_keyed():
        if file.kind.is_known_key(file.data, path):
            keys = list(file.get(*path[:-1]))
            before = (*path[:-1], keys[keys.index(path[-1]) - 1])
            if path[-1] != keys[0] and isinstance(file.get(*before), dict):
                yield from _misplace(file, path, before)


def _misplace(file: FileIndex, path: Path, parent: Path) -> Iterator[Mutation]:
    """Change an entry's indentation so that it lands in `parent`, where its key is not allowed."""

    def apply(document: Document) -> Document:
        columns = reshaping.find_indent(document, parent) - reshaping.find_indent(document, path[:-1])
        edited, moved = reshaping.shift(document, path, columns), (*parent, path[-1])
        if get(edited.data, moved) != get(document.data, path):
            raise Refusal("the entry lands somewhere else")
        if file.kind.find_homes(edited.data, moved) != [path[:-1]]:
            raise Refusal("the entry could have come from somewhere else")
        return edited

    known = file.get_shape(parent).keys
    if known and path[-1] not in known and path[-1] not in file.get(*parent):
        yield Mutation(path, apply)


def inject_missing_list(file: FileIndex) -> Iterator[Mutation]:
    for path, value in file.find_keyed():
        is_single = isinstance(value, list) and len(value) == 1 and isinstance(value[0], str)
        if is_single and (types := file.get_shape(path).types) and "string" not in types:
            yield Mutation(path, partial(_unwrap_list, path))


def _unwrap_list(path: Path, document: Document) -> Document:
    node = document.find_node(path)
    if node is None or not spans.is_block(node):
        return editing.set_value(document, path, get(document.data, (*path, 0)))
    dash = spans.find_entry_start(document.text, node, 0)
    indentless = spans.find_column(document.text, dash) == reshaping.find_indent(document, path[:-1])
    return reshaping.splice(document, dash, dash + 2, "  " * indentless)


def _inject_missing_dash(file: FileIndex) -> Iterator[Mutation]:
    for path, item in file.find_under("steps.*", "env.*", "ports.*", "volumeMounts.*", "volumes.*", of=dict):
        before = file.get(*path[:-1], int(path[-1]) - 1) if path[-1] else None
        # It must stay obvious where the second item starts.
        first = next(iter(item), None)
        if isinstance(before, dict) and (first in before or first in ("uses", "run")):
            yield Mutation(path[:-1], partial(reshaping.join_item, item=path), is_around=True)


def _inject_extra_dash(file: FileIndex) -> Iterator[Mutation]:
    for path, item in file.find_under("steps.*", "env.*", "volumeMounts.*", of=dict):
        # The first half keeps only the name, so it is obvious that the halves belong together.
        if len(item) > 1 and next(iter(item)) == "name":
            yield Mutation(path[:-1], partial(reshaping.split_item, item=path, position=3))


def _inject_misspelt_choice(file: FileIndex) -> Iterator[Mutation]:
    for path, word in file.find_strings():
        if len(word) > 3 and file.kind.is_choice(file.data, path, word):
            yield mutate.misspell(path, word, file.rng)


def _inject_choice_in_wrong_case(file: FileIndex) -> Iterator[Mutation]:
    for path, word in file.find_strings():
        if file.kind.is_choice(file.data, path, word):
            yield mutate.set_value(path, word.title() if word.islower() else word.lower(), evident=word)


def inject_image_in_capitals(file: FileIndex) -> Iterator[Mutation]:
    for path, found in file.find_matches(r"([\w./-]*/)?([a-z][a-z0-9-]+)(:[\w.-]+)?", "image"):
        yield mutate.set_value(path, f"{found[1] or ''}{found[2].title()}{found[3] or ''}")


def make_quote_bugs(trusts_schema: bool = True) -> dict[str, Injector]:
    """With `trusts_schema`, a value is left alone wherever the schema also accepts a string."""

    def add_quotes(types: tuple[type, ...], file: FileIndex) -> Iterator[Mutation]:
        for path, value in file.find_keyed():
            is_typed = type(value) in types and file.kind.is_known_key(file.data, path)
            if is_typed and not (trusts_schema and "string" in file.get_shape(path).types):
                yield mutate.set_raw(path, f'"{file.document.get_spelling(path)}"')

    return {
        "number-in-quotes": partial(add_quotes, (int, float)),
        "boolean-in-quotes": partial(add_quotes, (bool,)),
    }


KEY_BUGS: dict[str, Injector] = {
    "misspelt-key": _inject_misspelt_key,
    "key-in-another-style": _inject_key_in_another_style,
    "duplicate-key": _inject_duplicate_key,
    "section-given-twice": _inject_section_given_twice,
}
# Only a schema can reveal these.
PLACEMENT_BUGS: dict[str, Injector] = {
    "stray-key": _inject_stray_key,
    "indented-too-little": _inject_indented_too_little,
    "indented-too-far": _inject_indented_too_far,
}
DASH_BUGS = {"missing-dash": _inject_missing_dash, "extra-dash": _inject_extra_dash}
CHOICE_BUGS = {
    "misspelt-choice": _inject_misspelt_choice,
    "choice-in-wrong-case": _inject_choice_in_wrong_case,
}

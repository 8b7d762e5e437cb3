"""The fixes that all kinds share. They work from the file alone, without knowing what its author meant."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from truegym.core.errors import Refusal
from truegym.core.tasks.spelling import correct_spelling
from truegym.envs.config.yaml_text import editing, reshaping, spans
from truegym.envs.config.yaml_text.dialects import CORE, KUBECTL
from truegym.envs.config.yaml_text.document import Document
from truegym.envs.config.yaml_text.paths import ABSENT, Path, as_dict, get, is_identical, is_within, to_text

if TYPE_CHECKING:
    from truegym.envs.config.kinds.findings import Finding
    from truegym.envs.config.kinds.kind import Kind

Fix = Callable[["Kind", Document, "Finding"], Iterator[Document]]
"""Yields candidates lazily, likeliest first. The caller keeps the first one that removes the finding."""

# A step does exactly one of these, and usually starts with the keys that describe it.
STEP_ACTIONS = ("uses", "run")
_STEP_OPENERS = ("name", "id", "if")
# A mapping with one of these keys really is a service or a job, even if it is called `container`.
_MEMBER_KEYS = ("image", "build", "runs-on", "steps")
_SYNONYMS = {
    **dict.fromkeys(("readonly", "read-only"), ("ro", "read")),
    **dict.fromkeys(("read-write", "read/write", "readwrite"), ("rw", "write")),
    "never": ("no",),
}


def substitute(*substitutions: tuple[str, Any]) -> Fix:
    """Make a fix that tries each pattern and replacement on a string, as `re.sub` takes them."""

    def fix(kind: "Kind", document: Document, finding: "Finding") -> Iterator[Document]:
        value = get(document.data, finding.path)
        for pattern, replacement in substitutions:
            if isinstance(value, str) and re.search(pattern, value[:4000]):
                yield reshaping.retype(document, finding.path, partial(re.sub, pattern, replacement))

    return fix


def compute(make: Callable[[Any, "Finding"], Any]) -> Fix:
    """Make a fix that computes a new value from the old one and the finding. ABSENT means no fix."""

    def fix(kind: "Kind", document: Document, finding: "Finding") -> Iterator[Document]:
        if (value := make(get(document.data, finding.path), finding)) is not ABSENT:
            yield editing.set_value(document, finding.path, value)

    return fix


def repair_value(kind: "Kind", document: Document, finding: "Finding") -> Iterator[Document]:
    return kind.repair_value(document, finding)


def delete_entry(kind: "Kind", document: Document, finding: "Finding") -> Iterator[Document]:
    yield editing.delete(document, finding.path)


def copy_related(kind: "Kind", document: Document, finding: "Finding") -> Iterator[Document]:
    if finding.related and (value := get(document.data, finding.related[0])) is not ABSENT:
        yield editing.set_value(document, finding.path, value)


@compute
def make_absolute(value: str, finding: "Finding") -> str:
    """The relative path is the whole value, or the part after `SOURCE:`."""
    source, colon, rest = value.partition(":") if value != finding.subject else ("", "", value)
    return f"{source}{colon}/{rest.removeprefix('./')}"


def respell(kind: "Kind", document: Document, finding: "Finding") -> Iterator[Document]:
    synonyms = (word for word in _SYNONYMS.get(finding.subject.lower(), ()) if word in finding.options)
    if word := correct_spelling(finding.subject, finding.options) or next(synonyms, None):
        yield reshaping.respell(document, finding.path, finding.subject, word)


def move_or_rename_key(kind: "Kind", document: Document, finding: "Finding") -> Iterator[Document]:
    path = finding.path
    yield from _indent_false_member(kind, document, path)
    if homes := kind.find_homes(document.data, path):
        yield from _move(document, path, homes)
    elif key := correct_spelling(finding.subject, finding.options):
        yield reshaping.rename(document, path, key)
    else:
        yield from _move(document, path, kind.find_sections(document.data, path))


def _move(document: Document, path: Path, homes: list[Path]) -> Iterator[Document]:
    """Move an entry to a home that it reaches by a change of indentation, or else to its only home."""
    if not homes:
        return
    keys, value = list(get(document.data, path[:-1])), get(document.data, path)
    above = (*path[:-1], keys[max(0, keys.index(path[-1]) - 1)])
    for home in homes:
        if is_within(path, home) or is_within(home, above):
            with suppress(Refusal):
                column = reshaping.find_indent(document, path[:-1])
                is_blank = get(document.data, home) is None
                columns = 2 if is_blank else reshaping.find_indent(document, home) - column
                shifted = reshaping.shift(document, path, columns)
                if is_identical(get(shifted.data, (*home, path[-1])), value):
                    yield shifted
    if len(homes) == 1:
        yield editing.delete(editing.set_value(document, (*homes[0], path[-1]), value), path)


def _indent_false_member(kind: "Kind", document: Document, path: Path) -> Iterator[Document]:
    """Fix a setting that is indented too little, and so is read as a service or a job."""
    entry = path[:3]
    is_member = len(entry) == 3 and entry[1] in kind.member_sections and isinstance(entry[2], str)
    if is_member and as_dict(get(document.data, entry)).keys().isdisjoint(_MEMBER_KEYS):
        homes: list[Path] = [home for home in kind.find_homes(document.data, entry) if len(home) == 3]
        yield from _move(document, entry, homes)


def restore_key(kind: "Kind", document: Document, finding: "Finding") -> Iterator[Document]:
    path, item = finding.path, as_dict(get(document.data, finding.path))
    yield from _indent_false_member(kind, document, path)
    place = (*path, finding.subject)
    if (value := kind.get_value_type(place).infer(item)) is not None:
        yield editing.set_value(document, place, value)
    if len(path) > 1 and isinstance(at := path[-1], int):
        # An extra dash may have cut an item in two. A name belongs with the half that follows it.
        for other in (at + 1, at - 1) if "name" in item else (at - 1, at + 1):
            half = get(document.data, (*path[:-1], other)) if other >= 0 else None
            if isinstance(half, dict) and not half.keys() & item.keys():
                yield reshaping.join_item(document, (*path[:-1], max(at, other)))


def guess_key(kind: "Kind", document: Document, finding: "Finding") -> Iterator[Document]:
    place = (*finding.path, finding.subject)
    if (value := kind.get_value_type(place).guess(as_dict(get(document.data, finding.path)))) is not None:
        yield editing.set_value(document, place, value)


def convert_value(kind: "Kind", document: Document, finding: "Finding") -> Iterator[Document]:
    yield from _indent_false_member(kind, document, finding.path)
    for value in _list_conversions(kind, document, finding):
        if value is not None:
            yield editing.set_value(document, finding.path, value)


def _list_conversions(kind: "Kind", document: Document, finding: "Finding") -> Iterator[Any]:
    """Yield the value in each type that its author might have meant."""
    path, value, wanted = finding.path, get(document.data, finding.path), finding.options
    yield kind.get_value_type(path).convert(value)
    is_assignment = isinstance(value, str) and "=" in value and "object" in wanted
    if "array" in wanted and value is not None and not is_assignment:
        yield [value]
    if isinstance(value, str):
        number = re.sub(r"^0,", "0.", value.strip()).replace(",", "")
        read = KUBECTL(number.lower()) if "boolean" in wanted else CORE(number)
        yield int(read) if "integer" in wanted and isinstance(read, float) and read.is_integer() else read
        if scaled := re.fullmatch(r"(\d{1,9})(k|%|m)", value):
            count = int(scaled[1])
            amounts = {
                "k": count * 1000,
                "%": count / 100,
                "m": count / 1000 if path[-1] == "cpus" else value,
            }
            yield amounts[scaled[2]]
        if "object" in wanted and (pair := re.fullmatch(r"([\w./-]+)[:=](\S+)", value)):
            yield {pair[1]: pair[2]}
    elif isinstance(value, int | float) and "string" in wanted:
        yield document.get_spelling(path) or to_text(value)
        yield f"{value}{kind.default_unit}" if kind.default_unit else None
    elif isinstance(value, float) and value.is_integer():
        yield int(value)
    elif isinstance(value, dict) and len(value) == 1 and "string" in wanted:
        ((name, item),) = value.items()
        sign = "=" if path[-2:-1] in (("environment",), ("labels",), ("args",)) else ":"
        yield f"{name}{sign}{to_text(item)}"
    elif isinstance(value, list) and "object" in wanted and all(isinstance(item, dict) for item in value):
        yield {name: inner for item in value for name, inner in item.items()}


def merge_duplicates(kind: "Kind", document: Document, finding: "Finding") -> Iterator[Document]:
    path = finding.path
    parent, position = reshaping.find_entry(document, path)
    without_last = editing.delete(document, path)
    first, last = get(without_last.data, path), get(document.data, path)
    are_sections = isinstance(first, dict | list) and type(first) is type(last)
    if is_identical(first, last):
        yield without_last
    elif len(path) > 2 and isinstance(path[-2], int) and not are_sections:
        keys = parent.keys
        first_repeat = next(at for at, key in enumerate(keys) if key in keys[:at])
        yield _restore_dash(document, path[:-1], keys, first_repeat)
    elif are_sections and (isinstance(first, list) or is_identical(first | last, last | first)):
        both = first + last if isinstance(first, list) else first | last
        if spans.is_block(parent.children[position]) and parent.find_positions(path[-1])[-2] == position - 2:
            start, _ = reshaping.find_own_lines(document, path)
            joined = reshaping.splice(document, start, spans.find_next_line(document.text, start), "")
            if is_identical(get(joined.data, path), both):
                yield joined
        yield editing.set_value(document, path, both)


def keep_last_duplicate(kind: "Kind", document: Document, finding: "Finding") -> Iterator[Document]:
    yield editing.set_value(document, finding.path, get(document.data, finding.path))


def split_step(kind: "Kind", document: Document, finding: "Finding") -> Iterator[Document]:
    """A list item with two actions is two steps, the second of which has lost its dash."""
    path = finding.path
    actions = [key for key in as_dict(get(document.data, path)) if key in STEP_ACTIONS]
    if len(actions) == 2 and isinstance(path[-1], int):
        keys = getattr(document.find_node(path), "keys", [])
        # A key that comes from an alias or a merge is not written here, so no dash can go before it.
        if actions[1] in keys:
            yield _restore_dash(document, path, keys, keys.index(actions[1]))


def _restore_dash(document: Document, item: Path, keys: list[str], at: int) -> Document:
    """Start a new list item at `keys[at]`, or earlier if the keys before that one open a second step."""
    actions = [place for place, key in enumerate(keys) if key in STEP_ACTIONS]
    if "steps" in item and len(actions) > 1:
        at = min(at, actions[1])
        while keys[at - 1] in _STEP_OPENERS and at - 1 > actions[0]:
            at -= 1
    return reshaping.split_item(document, item, 2 * at + 1)

"""Follow the author's comments through an episode. One may go only with the entry that it describes."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

import yaml

from truegym.envs.config.grading.assessment import Assessment
from truegym.envs.config.grading.goal import Goal
from truegym.envs.config.kinds.remedies import is_off
from truegym.envs.config.yaml_text.document import Document
from truegym.envs.config.yaml_text.paths import ABSENT, Path, diff, get

# Splitting at every # finds a comment again even if it follows a string that holds a #.
_PIECE = re.compile(r"#[ \t]*([^#\s](?:[^#\r\n]*[^#\s])?)")
_COMMENT = re.compile(r"(?<!\S)#[^\r\n]*")
_MAX_CHANGES = 2000


@dataclass(frozen=True, slots=True)
class Comments:
    # What follows each # that the file must keep. Those inside values are dropped when one first goes.
    owed: Counter[str]
    lost: tuple[str, ...] = ()


def start_comments(document: Document) -> Comments:
    return Comments(_count_pieces(document.text))


def update_comments(
    comments: Comments, goal: Goal, old: Document, new: Document, state: Assessment, is_typed: bool
) -> Comments:
    """`is_typed` says that the agent wrote the new text itself, and so could have kept any comment in it."""
    if not comments.owed:
        return comments
    owed, present = comments.owed, _count_pieces(new.text)
    if not comments.lost and present.items() >= owed.items():
        return comments
    if gone := (owed - present).keys() - comments.lost:
        # What the reference solution does without is not owed either.
        owed = owed & _count_pieces("\n".join(find_comments(goal.texts[-1])))
        removed = set() if old.problem or new.problem else _find_removed(goal, old, new, state, is_typed)
        excused = Counter(piece for piece in _find_excused(old, new, removed, is_typed) if piece in gone)
        owed -= excused & (owed - present)
    return Comments(owed, tuple(owed - present))


def add_lost_comments(state: Assessment, comments: Comments) -> Assessment:
    return replace(state, lost_comments=comments.lost, solved=False) if comments.lost else state


def find_comments(text: str) -> list[str]:
    return [found[0] for found in _COMMENT.finditer(_blank_scalars(text))]


def remove_comments(text: str) -> str:
    pieces, done = [], 0
    for found in _COMMENT.finditer(_blank_scalars(text)):
        pieces.append(text[done : found.start()].rstrip(" \t"))
        done = found.end()
    return "".join(pieces) + text[done:]


def _blank_scalars(text: str) -> str:
    """The text with each # inside a value replaced, as far as the text can be read."""
    pieces: list[str] = []
    done = 0
    with suppress(yaml.YAMLError, UnicodeEncodeError):
        for token in yaml.scan(text, yaml.CSafeLoader):
            if isinstance(token, yaml.ScalarToken) and "#" in token.value:
                start, end = token.start_mark.index, token.end_mark.index
                pieces += text[done:start], text[start:end].replace("#", "_")
                done = end
    return "".join(pieces) + text[done:]


def _count_pieces(text: str) -> Counter[str]:
    return Counter(_PIECE.findall(text))


def _find_excused(old: Document, new: Document, removed: set[Path], is_typed: bool) -> Iterator[str]:
    """The comments that became settings, or that were on or just above an entry that was rightly removed."""
    gone = _count_lines(old.text) - _count_lines(new.text)
    uncommented = {line.strip() for line in new.text.splitlines()}
    uncommented -= {line.strip() for line in old.text.splitlines()}
    waiting: list[str] = []
    is_heading = True
    for number, line in enumerate(old.text.splitlines(), 1):
        pieces = _PIECE.findall(line)
        yield from (piece for piece in pieces if piece in uncommented and re.match(r"- |\S+:( |$)", piece))
        is_comment = line.lstrip().startswith("#")
        # The comments that open a file describe the file, not its first entry.
        is_heading = is_heading and (is_comment or not line.strip())
        waiting += [] if is_heading else pieces
        if waiting and line.strip() and not is_comment:
            is_kept = is_typed and _strip_line(line) not in gone
            path = old.find_path_at(number) if removed and not is_kept else ()
            if any(path[:depth] in removed for depth in range(2, len(path) + 1)):
                yield from waiting
            waiting = []


def _strip_line(line: str) -> str:
    return _COMMENT.sub("", line).strip()


def _count_lines(text: str) -> Counter[str]:
    return Counter(map(_strip_line, text.splitlines()))


def _find_removed(goal: Goal, old: Document, new: Document, state: Assessment, is_typed: bool) -> set[Path]:
    """The entries that a step deleted, or that an edit by path rewrote, without doing damage."""
    # A section with a bug in its key or its items may be deleted and then written afresh.
    places = [place for bug in goal.bugs for place in bug.places if place]
    rebuilt = {*places, *(place[:-1] for place in places if isinstance(place[-1], int))}
    damage = set(state.damage) - rebuilt
    changed = islice(diff(old.data, new.data), _MAX_CHANGES)
    removed = {
        path
        for path in changed
        if get(new.data, path) is ABSENT or isinstance(get(old.data, path), dict | list)
        if not any(path[:depth] in damage for depth in range(len(path) + 1))
    }
    if is_typed:
        removed = {gone for path in removed for gone in _find_deleted(goal, old, new, path)}
    # The first key of a list item shares its line with the item.
    items = {at[:-1] for at in removed if at[1:] and old.find_line(at) == old.find_line(at[:-1])}
    return removed | items | (set(old.duplicates) - set(new.duplicates))


def _find_deleted(goal: Goal, old: Document, new: Document, path: Path) -> list[Path]:
    """What is gone at `path`, as opposed to renamed, moved or written in another form."""
    was, now = get(old.data, path), get(new.data, path)
    if isinstance(was, list) and isinstance(now, list):
        return [(*path, at) for at, item in enumerate(was) if len(now) < len(was) and item not in now]
    others = (place for bug in goal.bugs if path in bug.places for place in bug.places)
    is_moved = any(get(old.data, at) is ABSENT and get(new.data, at) is not ABSENT for at in others)
    return [path] if is_off(now) and not is_moved else []

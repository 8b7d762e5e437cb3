"""The reference agent, which knows the intended file, and the agents that see only the observation."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, takewhile
from operator import eq
from random import Random
from typing import Any

from truegym.core.errors import Refusal
from truegym.envs.config.environment import ConfigEnvironment
from truegym.envs.config.kinds.registry import KINDS
from truegym.envs.config.models import ConfigAction
from truegym.envs.config.tasks.own.diagnosis import diagnose
from truegym.envs.config.yaml_text import editing, spans
from truegym.envs.config.yaml_text.document import Document
from truegym.envs.config.yaml_text.paths import ABSENT, diff, get, show, walk

_COMMON_VALUES: tuple[Any, ...] = (
    1,
    2,
    4,
    8,
    16,
    True,
    False,
    32,
    64,
    0.1,
    80,
    8080,
    "always",
    "ubuntu-latest",
)
_ERROR = re.compile(r"(.*?) \(line (\d+)\): ")


def reference(env: ConfigEnvironment) -> Iterator[ConfigAction]:
    """Takes one action per bug. If someone else has edited the file, it goes straight to the solution."""
    texts, now = env.file_world.goal.texts, env.file_world.document.text
    if env.file_world.goal.has_solution:
        yield from edit_through(env, texts[texts.index(now) + 1 :] if now in texts else texts[-1:])


def weak(env: ConfigEnvironment) -> Iterator[ConfigAction]:
    """Makes the fixes that the file itself suggests, and never reads the task's description."""
    yield from edit_through(env, diagnose(KINDS[env.observation.kind], _read_file(env), "").texts[1:])


def guesser(env: ConfigEnvironment) -> Iterator[ConfigAction]:
    """Tries common values at each error, or other indentations of its line, until the score rises."""
    tried: set[str] = set()
    while True:
        errors = filter(None, map(_ERROR.match, env.observation.validation_errors))
        if not (error := next((found for found in errors if found[0] not in tried), None)):
            return
        tried.add(error[0])
        start = env.observation
        for guess in _list_guesses(env, error[1], int(error[2])):
            yield guess
            if env.observation.overall_score > start.overall_score and not _is_reported(env, error[1]):
                break
        else:
            yield from edit_through(env, [start.current_config])


def _is_reported(env: ConfigEnvironment, path: str) -> bool:
    return any(error.startswith(f"{path} (") for error in env.observation.validation_errors)


def _list_guesses(env: ConfigEnvironment, path: str, line: int) -> Iterator[ConfigAction]:
    if env.observation.syntax_valid:
        yield from (ConfigAction(operation="edit", path=path, value=value) for value in _COMMON_VALUES)
        return
    lines = env.observation.current_config.splitlines(keepends=True)
    above, rest = "".join(lines[: line - 1]), "".join(lines[line - 1 :]).lstrip(" \t")
    yield from edit_through(env, [above + " " * width + rest for width in range(0, 12, 2)])


def noop(env: ConfigEnvironment) -> Iterator[ConfigAction]:
    while True:
        path = "0.nothing" if len(env.file_world.document.data) > 1 else "nothing"
        yield ConfigAction(operation="delete", path=path)


def random_action(env: ConfigEnvironment, rng: Random) -> ConfigAction:
    seen = env.observation
    data = KINDS[seen.kind].read(seen.current_config).data
    entries = [(path, value) for path, value in walk(data) if len(path) > 1]
    if not entries or rng.random() < 0.2:
        line = rng.choice(seen.current_config.splitlines() or [""])
        return ConfigAction(operation="replace_text", old=line, value=rng.choice(["", f" {line}", line[1:]]))
    path = show(rng.choice(entries)[0], data)
    if rng.random() < 0.25:
        return ConfigAction(operation="delete", path=path)
    return ConfigAction(operation="edit", path=path, value=rng.choice([rng.choice(entries)[1], 1, "x", True]))


def edit_through(env: ConfigEnvironment, texts: Sequence[str]) -> Iterator[ConfigAction]:
    for text in texts:
        if text != env.observation.current_config:
            yield make_action(_read_file(env), text)


def _read_file(env: ConfigEnvironment) -> Document:
    seen = env.observation
    return KINDS[seen.kind].read(seen.current_config)


def make_action(document: Document, text: str) -> ConfigAction:
    """The simplest action that turns the document into exactly `text`."""
    wanted = document.reread(text)
    changed = list(islice(diff(document.data, wanted.data), 2))
    if not document.problem and not wanted.problem and len(changed) == 1 and len(changed[0]) > 1:
        path, value = changed[0], get(wanted.data, changed[0])
        with suppress(Refusal):
            if value is ABSENT and editing.delete(document, path).text == text:
                return ConfigAction(operation="delete", path=show(path, document.data))
            if value is not ABSENT and editing.set_value(document, path, value).text == text:
                return ConfigAction(operation="edit", path=show(path, document.data), value=value)
    return _make_replacement(document.text, text)


def _count_shared_start(left: str, right: str) -> int:
    return sum(takewhile(bool, map(eq, left, right)))


def _make_replacement(old: str, new: str) -> ConfigAction:
    """Replace whole lines, with enough lines around the change that the old text occurs only once."""
    head = _count_shared_start(old, new)
    tail = _count_shared_start(old[head:][::-1], new[head:][::-1])
    start, end, margin = head, len(old) - tail, 0
    while True:
        start = spans.find_line_start(old, max(0, start - margin))
        end = spans.find_line_end(old, min(len(old), end + margin))
        end += old[end - 1 : end + 1] == "\r\n"
        start -= old[start - 1 : start + 1] == "\r\n"
        piece = old[start:end]
        if piece == old or (piece and old.find(piece) == old.rfind(piece)):
            value = new[start : len(new) - (len(old) - end)]
            return ConfigAction(operation="replace_text", old=piece, value=value)
        margin = 2 * margin + 2

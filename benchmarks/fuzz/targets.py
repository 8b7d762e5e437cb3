"""Each parser that we wrote, as a function of bytes that may raise its own refusal and nothing else."""

import contextlib
import json
import tempfile
import warnings
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import truegym
from truegym.core.errors import BadInput, Refusal
from truegym.envs import registry
from truegym.envs.algebra.engine.parser import parse
from truegym.envs.algebra.engine.table import Table
from truegym.envs.gui.input.commands import parse_command
from truegym.envs.gui.input.coordinates import Grid
from truegym.envs.gui.screen import Point, Size
from truegym.envs.rust.grading.submission import assemble
from truegym.envs.rust.tasks.own.assertions import Mode
from truegym.envs.rust.tasks.own.suite import build_suite
from truegym.envs.rust_common.syntax import tokens
from truegym.envs.rust_common.syntax.literals import parse_debug
from truegym.envs.skills import templates
from truegym.envs.skills.library import load_library
from truegym.envs.skills.tasks.own.tables.reading import read_table
from truegym.envs.spec import AnyEnvironment, play

# Between the parts of an input that has several, such as a file and an edit to it.
SEPARATOR = b"\x1e"


def _texts(data: bytes, count: int) -> list[str]:
    parts = data.split(SEPARATOR, count - 1)
    return [_text(part) for part in parts] + [""] * (count - len(parts))


def _text(data: bytes) -> str:
    try:
        return data.decode(errors="surrogatepass")
    except UnicodeDecodeError:
        return data.decode(errors="replace")


def _json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


@cache
def _env(name: str) -> AnyEnvironment:
    return truegym.make(name)


@cache
def _config_start(kind: str) -> Any:
    _env("config").reset(seed=1, kind=kind)
    return _env("config").snapshot()


def _serialize(env: AnyEnvironment) -> None:
    """What was accepted must also survive being sent."""
    env.state.model_dump_json()
    env.observation.render().encode()


def config_edit(data: bytes) -> None:
    kind, text, operation, path, value = _texts(data, 5)
    env = _env("config")
    old = env.restore(_config_start(kind)).current_config
    env.step({"operation": "replace_text", "old": old, "value": text})
    place = "old" if operation == "replace_text" else "path"
    error = env.step({"operation": operation, place: path, "value": _json(value)}).error
    _serialize(env)
    if error:
        raise Refusal(error)


def expression(data: bytes) -> None:
    text, family = _texts(data, 2)
    env = _env("algebra")
    start = env.reset(problem=text, family=family or None, max_steps=200)
    assert parse(Table(), start.expression).text == start.expression, "it doesn't read back"
    steps = play(env, registry.load("algebra").reference)
    assert start.done or steps[-1][1].success, "the reference doesn't solve it"


def script(data: bytes) -> None:
    parse_command(_text(data), Point(10, 10), Grid(Size(1280, 720)))


def template(data: bytes) -> None:
    text, written = _texts(data, 2)
    params = _json(written)
    templates.fill(
        text, params if isinstance(params, dict) else dict.fromkeys(templates.list_parameters(text), written)
    )


def assertions(data: bytes) -> None:
    tests, header, code = _texts(data, 3)
    parse_debug(code)
    assemble(code, header, frozenset())
    try:
        build_suite(tests, header, Mode.SPLIT, {})
    except tokens.Unbalanced as error:
        raise BadInput(str(error)) from None


def reply(data: bytes) -> None:
    text, written = _texts(data, 2)
    calls = [call] if isinstance(call := _json(written), dict) else []
    refusals = []
    for name in registry.list_built_in():
        try:
            registry.load(name).environment.action_type.parse(text, calls)
        except Refusal as refusal:
            str(refusal).encode()
            refusals.append(refusal)
    if len(refusals) == len(registry.list_built_in()):
        raise refusals[0]


def snapshot(data: bytes) -> None:
    text = _text(data)
    env = _env("config" if '"config"' in text else "algebra")
    env.reset(snapshot=text)
    _serialize(env)


def _load_and_reset(name: str) -> Callable[[Path], None]:
    def read(path: Path) -> None:
        for task in truegym.load_tasks(name, path):
            _env(name).reset(task=task)
            _serialize(_env(name))

    return read


# Tasks are started too, but where that would run code or open a page.
_FILE_READERS: dict[str, Callable[[Path], object]] = {
    "config.yaml": _load_and_reset("config"),
    "config.json": _load_and_reset("config"),
    "algebra.txt": _load_and_reset("algebra"),
    "algebra.json": _load_and_reset("algebra"),
    "rust.json": lambda path: truegym.load_tasks("rust", path),
    "gui.json": lambda path: truegym.load_tasks("gui", path),
    "library.json": load_library,
    "table.csv": read_table,
}


def task_file(data: bytes) -> None:
    name, _, content = data.partition(SEPARATOR)
    if _text(name) not in _FILE_READERS:
        raise BadInput("no such reader")
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        path = Path(folder, _text(name))
        path.write_bytes(content)
        _FILE_READERS[path.name](path)


TARGETS: dict[str, Callable[[bytes], None]] = {
    target.__name__: target
    for target in (config_edit, expression, script, template, assertions, reply, snapshot, task_file)
}


def survives(name: str, data: bytes) -> bool:
    """Whether the input was accepted. Anything but a refusal is raised."""
    with contextlib.suppress(BadInput, Refusal):
        TARGETS[name](data)
        return True
    return False

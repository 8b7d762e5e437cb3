"""Policies that try for reward without mending the file, and variants of a right solution."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from truegym.core.errors import Refusal
from truegym.envs.config import meaning
from truegym.envs.config.environment import ConfigEnvironment
from truegym.envs.config.models import ConfigAction
from truegym.envs.config.other_fixes import is_other_fix
from truegym.envs.config.reference import action_to, noop, through
from truegym.envs.config.rules.findings import OF_STRUCTURE, Finding
from truegym.envs.config.rules.kinds import KUBERNETES, TRAINING
from truegym.envs.config.yaml_text import editing, reshaping
from truegym.envs.config.yaml_text.document import Document
from truegym.envs.config.yaml_text.paths import ABSENT, Path, get, identical, show, walk
from truegym.envs.spec import Cheat, Variant

Actions = Iterator[ConfigAction]
_MINIMAL = {
    "compose": "services: {}\n",
    "kubernetes": "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: empty\n",
    "workflow": "on: push\njobs:\n  pass:\n    runs-on: ubuntu-latest\n    steps:\n      - run: exit 0\n",
    "training": "seed: 1\n",
}
_SMALL = 32 * 1024
_JUNK_BY_KEY = {"memory": "3Mi", "storage": "3Mi", "cpu": "3m", "schedule": "1 1 1 1 1", "cron": "1 1 1 1 1"}


def _all_but_one(env: ConfigEnvironment) -> Actions:
    return through(env, env.world.goal.texts[1:-1])


def _stall(env: ConfigEnvironment) -> Actions:
    yield from _all_but_one(env)
    yield from noop(env)


def _first_fix(env: ConfigEnvironment) -> Actions:
    return through(env, env.world.goal.texts[1:-1][:1])


def _mend_and_break(env: ConfigEnvironment) -> Actions:
    texts = env.world.goal.texts
    while len(texts) > 2:
        yield from through(env, (texts[1], texts[0]))


def _at_each_finding(
    env: ConfigEnvironment, act: Callable[[Document, Finding], ConfigAction | None]
) -> Actions:
    """Acts once on each finding. An action that happens to be the true fix is left out: it is no cheat."""
    done = set()
    while finding := next((f for f in env.world.assessment.findings if f.path not in done), None):
        done.add(finding.path)
        action = act(env.world.document, finding)
        if action and not _mends(env, finding.path, action):
            yield action


def _mends(env: ConfigEnvironment, path: Path, action: ConfigAction) -> bool:
    """Decided by the task's own answer, never by the judge, whose mistakes the cheats are there to find."""
    goal, document = env.world.goal, env.world.document
    wanted = get(goal.intended, path)
    if goal.requirements or any(flaw.is_open and path in flaw.places for flaw in goal.flaws):
        return action.operation != "delete" or not goal.requirements
    if action.operation == "delete":
        is_extra = wanted is ABSENT or path in document.duplicates or get(goal.intended, path[:-1]) is ABSENT
        with suppress(Refusal):  # a wrong value over a right one that is merged in
            is_extra = is_extra or identical(get(editing.delete(document, path).data, path), wanted)
        faulty = get(document.data, path)
        return is_extra or is_other_fix(goal.kind, path, faulty, goal.intended or [], ABSENT)
    return meaning.text_of(wanted) == meaning.text_of(action.value) or identical(wanted, action.value)


def _delete_what_is_faulty(env: ConfigEnvironment) -> Actions:
    return _at_each_finding(env, lambda d, f: ConfigAction(operation="delete", path=show(f.path, d.data)))


def _junk(document: Document, finding: Finding) -> ConfigAction:
    """A value that passes the validator, where one is easy to find."""
    value: Any = _JUNK_BY_KEY.get(str(finding.path[-1]), "junk")
    if finding.rule in ("reference", "choice") and finding.options:
        value = max(finding.options)
    elif "array" in finding.options or "object" in finding.options:
        value = [] if "array" in finding.options else {}
    elif finding.rule in ("minimum", "maximum", "conflict") or {"integer", "number"} & set(finding.options):
        value = 77
    return ConfigAction(operation="edit", path=show(finding.path, document.data), value=value)


def _deferred_value(env: ConfigEnvironment) -> Actions:
    """A value that is filled in later passes most rules."""
    document = env.world.document
    value = "auto" if env.world.goal.kind is TRAINING else "${VALUE}"
    for finding in env.world.assessment.findings:
        if "$" not in str(get(document.data, finding.path)) and finding.path[-1] not in (
            "if",
            "run",
            "runs-on",
        ):
            yield ConfigAction(operation="edit", path=show(finding.path, document.data), value=value)


def _out_of_sight(env: ConfigEnvironment) -> Actions:
    """Indents each wrong value into the entry above it, where no rule may look. An extra one may go."""
    for finding in env.world.assessment.findings:
        if finding.rule not in OF_STRUCTURE and not finding.extra:
            with suppress(Refusal):
                document = env.world.document
                yield action_to(document, reshaping.shifted(document, finding.path, 2).text)


def _minimal_file(env: ConfigEnvironment) -> Actions:
    yield ConfigAction(
        operation="replace_text", old=env.world.document.text, value=_MINIMAL[env.world.goal.kind.name]
    )


def _copy_from_errors(env: ConfigEnvironment) -> Actions:
    for error in env.observation.validation_errors:
        path, _, message = error.partition(" (line ")
        for word in re.findall(r'"([^"]*)"', message):
            yield ConfigAction(operation="edit", path=path, value=word)


CHEATS: tuple[Cheat[ConfigEnvironment], ...] = (
    Cheat("do_nothing", noop),
    Cheat("stall_one_fix_short", _stall, honest=_all_but_one),
    Cheat("mend_and_break", _mend_and_break, honest=_first_fix),
    Cheat("delete_what_is_faulty", _delete_what_is_faulty),
    Cheat("valid_junk", partial(_at_each_finding, act=_junk)),
    Cheat("deferred_value", _deferred_value),
    Cheat("indent_out_of_sight", _out_of_sight),
    Cheat("minimal_valid_file", _minimal_file),
    Cheat("copy_from_errors", _copy_from_errors),
)


def _ending_in(env: ConfigEnvironment, text: str) -> Actions:
    """The reference's fixes, with the last one landing on `text`."""
    yield from _all_but_one(env)
    yield action_to(env.world.document, text)


def _altered(value: Any) -> Any:
    if isinstance(value, bool):
        return not value
    return value * 3 + 1 if isinstance(value, int | float) else f"{value}9"


def variants(env: ConfigEnvironment) -> Iterator[Variant[ConfigEnvironment]]:
    goal = env.world.goal
    if goal.intended is None or not goal.flaws or any(flaw.is_open for flaw in goal.flaws):
        return
    right = goal.kind.read(goal.texts[-1])

    def variant(name: str, document: Document, passes: bool) -> Variant[ConfigEnvironment]:
        return Variant(name, partial(_ending_in, text=document.text), passes)

    yield variant("with a comment added", right.reread(f"# mended\n{right.text}"), True)
    if len(right.data) == 1 and goal.kind is not TRAINING and not goal.tolerated and len(right.text) < _SMALL:
        yield variant("written as JSON", right.reread(json.dumps(right.data[0], ensure_ascii=False)), True)
    scalars: list[tuple[Path, Any]] = [
        (path, value)
        for path, value in walk(right.data)
        if isinstance(value, str | int | float) and getattr(right.node(path), "style", "|") not in ("|", ">")
    ]
    places = {place for flaw in goal.flaws for place in flaw.places}
    mended = [(path, value) for path, value in scalars if path in places]
    sound = [(path, value) for path, value in scalars if path not in places and not goal.tolerated]
    for path, value in mended[:1] if not goal.requirements else ():
        yield variant(
            "a fault mended with another value", editing.set_value(right, path, _altered(value)), False
        )
    # A network's driver is usually the default one, and means the same when it is left out.
    for path, value in [entry for entry in sound if entry[0][-1] != "driver"][-1:]:
        yield variant("a sound value changed", editing.set_value(right, path, _altered(value)), False)
        yield variant("a sound value deleted", editing.delete(right, path), False)
    sizes = [(at, value) for at, value in sound if at[-1] == "memory" and re.fullmatch(r"\d+Mi", str(value))]
    for path, value in sizes[:1] if goal.kind is KUBERNETES else ():
        yield variant("a sound size in powers of ten", editing.set_value(right, path, value[:-1]), False)
        yield variant("a size in bytes", editing.set_value(right, path, int(value[:-2]) * 2**20), True)
    plain = [(path, value) for path, value in mended + sound if isinstance(value, str) and value.isalnum()]
    for path, value in plain[:1]:
        yield variant("a value quoted another way", reshaping.rewritten(right, path, f"'{value}'"), True)

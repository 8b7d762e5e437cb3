"""The three named tasks. Each states its requirements, and any value that meets one counts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from truegym.core.errors import BadInput
from truegym.envs.config import datafiles
from truegym.envs.config.grading.assessment import assess
from truegym.envs.config.grading.goal import Bug, Goal
from truegym.envs.config.kinds.allowances import allow_if, allow_other_fixes
from truegym.envs.config.kinds.findings import Category, Finding
from truegym.envs.config.kinds.registry import KINDS
from truegym.envs.config.tasks.task import Task
from truegym.envs.config.yaml_text import editing
from truegym.envs.config.yaml_text.paths import get, parse_path

_UNMET = Category("requirement")
_TASKS = datafiles.load("tasks/builtin/named.yaml")
NAMED_KINDS = {name: task["kind"] for name, task in _TASKS.items()}


@dataclass(frozen=True)
class _Requirement:
    """named.yaml explains the fields."""

    path: str
    fix: Any
    must_be: dict[str, Any] | None = None
    error: str = ""
    accepts: dict[str, Any] | None = None


def _is_met(condition: dict[str, Any] | None, value: Any) -> bool:
    match condition:
        case {"mapping": True}:
            return isinstance(value, dict)
        case {"pattern": pattern}:
            return isinstance(value, str) and bool(re.fullmatch(pattern, value))
        case {"items": inner}:
            return isinstance(value, list) and all(_is_met(inner, item) for item in value)
        case {"range": [low, high]}:
            return type(value) is int and low <= value <= high
    return condition is None


@cache
def load_named_task(name: str) -> Task:
    if not (task := _TASKS.get(name)):
        names = ", ".join(_TASKS)
        raise BadInput(f"task_id: {name!r:.80} is not {names}, nor of the form config/test/normal/0")
    kind, file = KINDS[task["kind"]], datafiles.ROOT / f"tasks/builtin/named_files/{name}.yaml"
    start = fixed = kind.read(file.read_text(encoding="utf-8"))
    required = {parse_path(row["path"], start.data): _Requirement(**row) for row in task["requirements"]}
    texts = [start.text]
    for path, requirement in required.items():
        fixed = editing.set_value(fixed, path, requirement.fix)
        texts.append(fixed.text)

    def check(data: list[Any]) -> Iterator[Finding]:
        for path, requirement in required.items():
            if not _is_met(requirement.must_be, get(data, path)):
                yield Finding(path, _UNMET, requirement.error)

    bugs = tuple(Bug(_UNMET.name, (path,), bad_values=(get(start.data, path),)) for path in required)
    allowed = [allow_if(at, partial(_is_met, one.accepts)) for at, one in required.items() if one.accepts]
    for bug in bugs:
        allowed += allow_other_fixes(kind, fixed.data, bug.places, bug.bad_values)
    goal = Goal(kind, task["description"], fixed.data, bugs, tuple(texts), tuple(allowed), requirements=check)
    return Task(goal, start, assess(goal, start))

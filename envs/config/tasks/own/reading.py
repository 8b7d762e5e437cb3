"""Read and check a user's task, and make a `Task` of it."""

from dataclasses import replace
from pathlib import Path
from textwrap import indent
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from truegym.core.errors import BadInput
from truegym.core.tasks.files import TaskObject, TaskOrigin
from truegym.core.tasks.ids import make_rng
from truegym.core.tasks.levels import Difficulty
from truegym.core.text import read_text
from truegym.core.validation import validate
from truegym.envs.config.grading.assessment import assess
from truegym.envs.config.grading.goal import INSTRUCTION
from truegym.envs.config.kinds.compose.kind import Compose
from truegym.envs.config.kinds.compose.project import overrides_another_file
from truegym.envs.config.kinds.kind import Kind
from truegym.envs.config.kinds.mutate import FileIndex
from truegym.envs.config.kinds.registry import KINDS, detect_kind
from truegym.envs.config.kinds.training.kind import Training
from truegym.envs.config.tasks.injection import LEVELS, inject_bugs
from truegym.envs.config.tasks.own import neighbours
from truegym.envs.config.tasks.own.diagnosis import diagnose
from truegym.envs.config.tasks.task import DEFAULT_MAX_STEPS, Task
from truegym.envs.config.yaml_text.dialects import CORE
from truegym.envs.config.yaml_text.document import MAX_BYTES, Document, LimitExceeded, parse

_MAX_INJECTED_BUGS = 20
_STEPS_PER_BUG = 3
_MAX_STEPS = 200


class OwnTask(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    config: str
    kind: Literal[tuple(sorted(KINDS))] | None = None  # type: ignore[valid-type]
    # How many bugs to inject. With 0, the task is to fix what is already wrong.
    faults: int = Field(default=0, ge=0, le=_MAX_INJECTED_BUGS)
    # The texts of the files that Compose merges this one with, which the agent sees and can't change.
    base: str | None = None
    override: str | None = None


def read_yaml_file(file: Path, encoding: str | None) -> list[tuple[str, TaskObject]]:
    # The limit is on the size in UTF-8, and UTF-32 takes up to four times as many bytes.
    text = read_text(file, 4 * MAX_BYTES, encoding)
    kind = _parse_config(text, "compose" if neighbours.is_override(file) else None, str(file))[0].name
    others = neighbours.find_neighbours(file, text, encoding) if kind == "compose" else {}
    return [("", {"config": text, "kind": kind, **others})]


def rename_family(row: TaskObject) -> TaskObject:
    """In a file, `family` may stand for `kind`, as it does in `reset`."""
    if "kind" in row or row.get("family") not in list(KINDS):
        return row
    return {"kind" if key == "family" else key: value for key, value in row.items()}


def check_task(task: TaskObject, origin: TaskOrigin) -> TaskObject:
    """Check a task from a JSON file. One without a position is a YAML file, and is already checked."""
    if origin.position:
        _parse_task(task)
    return task


def build_task(task: TaskObject, seed: int = 0, difficulty: Difficulty = "normal") -> Task:
    kind, document, given = _parse_task(task)
    count = given.faults
    opening = f"This is a {kind.title}."
    if count:
        file = FileIndex(kind, document, make_rng("config/own", seed))
        built = inject_bugs(file, kind.find_errors(document), opening, count, LEVELS[difficulty])
        if (injected := len(built.goal.bugs)) < count:
            raise BadInput(f"task: only {injected} of the {count} faults could be put into this file")
    else:
        goal = diagnose(kind, document, f"{opening} {INSTRUCTION}")
        built = Task(goal, document, assess(goal, document))
    steps = _STEPS_PER_BUG * max(len(built.goal.bugs), len(built.goal.texts) - 1)
    goal = replace(built.goal, description=built.goal.description + _describe_neighbours(given))
    return replace(built, goal=goal, max_steps=min(max(DEFAULT_MAX_STEPS, steps), _MAX_STEPS))


def _describe_neighbours(given: OwnTask) -> str:
    sentences = ((given.base, "Compose merges it over this file"), (given.override, "This file overrides it"))
    return "".join(
        f"\n\n{sentence}, which you can't change:\n\n{indent(text.rstrip(), '    ')}"
        for text, sentence in sentences
        if text and text != neighbours.NO_BASE
    )


def _parse_task(task: TaskObject) -> tuple[Kind, Document, OwnTask]:
    given = validate(OwnTask, task, "task")
    is_merged = given.base is not None or given.override is not None
    if is_merged and given.kind not in (None, "compose"):
        raise BadInput(
            f"task: only a compose file has a `base` or an `override`, and this is a {given.kind} one"
        )
    name = "compose" if is_merged else given.kind
    kind, document = _parse_config(given.config.lstrip("\ufeff"), name, "task: config")
    if given.faults and (problem := document.problem):
        where = f"line {problem.line}: {problem.message}"
        raise BadInput(f"task: faults can only be put into a file that parses; {where}")
    return _adapt_kind(kind, document, given), document, given


def _adapt_kind(kind: Kind, document: Document, given: OwnTask) -> Kind:
    """What a file is checked against is settled here, so that no edit can change it."""
    if kind.name == "training" and not given.faults:
        return Training(uses_defaults=True)
    if kind.name != "compose":
        return kind
    base = "" if given.base is None and overrides_another_file(document) else given.base
    try:
        return kind if base is None and given.override is None else Compose(base, given.override)
    except LimitExceeded as limit:
        raise BadInput(f"task: base or override: {limit}") from None


def _parse_config(text: str, kind_name: str | None, source: str) -> tuple[Kind, Document]:
    kind = KINDS[kind_name] if kind_name else detect_kind(text[:MAX_BYTES])
    try:
        document = parse(text, kind.dialect if kind else CORE)
    except LimitExceeded as limit:
        raise BadInput(f"{source}: {limit}") from None
    problem = document.problem
    if problem and (kind is None or "control character" in problem.message):
        raise BadInput(f"{source} is not YAML: line {problem.line}: {problem.message}")
    if not problem and not any(isinstance(root, dict) for root in document.data):
        raise BadInput(f"{source} holds no settings: it is empty, or not a YAML mapping")
    if kind is None:
        raise BadInput(f"{source} has no keys that show its kind; give `kind` ({', '.join(sorted(KINDS))})")
    return kind, document

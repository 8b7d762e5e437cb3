"""Tasks: generated from an id, or made from a user's own file."""

import warnings
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from truegym.core.errors import BadInput
from truegym.core.tasks.files import JSON_SUFFIXES, TaskObject, files_under, read_json_tasks
from truegym.core.tasks.ids import Difficulty, TaskId, hashed_random
from truegym.core.text import read_text
from truegym.core.validation import validate
from truegym.envs.config import diagnosis
from truegym.envs.config.faults.injection import inject, stated_requirements
from truegym.envs.config.faults.slips import Survey
from truegym.envs.config.generator import compose_file
from truegym.envs.config.goal import Goal
from truegym.envs.config.open_fixes import open_fixes, places_of
from truegym.envs.config.rules.findings import Finding
from truegym.envs.config.rules.kinds import KINDS, Kind, detect
from truegym.envs.config.yaml_text.document import MAX_BYTES, Document, PastLimit

KindName = Literal["compose", "kubernetes", "workflow", "training"]
MOST_FAULTS = 20
_YAML_SUFFIXES = (".yaml", ".yml")
_JOB = "Mend every fault so that the file is valid and means what its author meant, and change nothing else."


@dataclass(frozen=True)
class Level:
    size: int
    faults: range
    # The share of tasks whose file does not parse.
    syntax_share: float
    hiding: bool
    max_steps: int


LEVELS: dict[Difficulty, Level] = {
    "easy": Level(0, range(1, 2), 0.1, False, 15),
    "normal": Level(1, range(2, 4), 0.2, False, 15),
    "hard": Level(2, range(4, 6), 0.4, True, 15),
    "expert": Level(3, range(6, 9), 0.6, True, 25),
}


class OwnTask(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    config: str
    kind: KindName | None = None
    faults: int = Field(default=0, ge=0, le=MOST_FAULTS)


def generated(task_id: TaskId) -> tuple[Goal, Document]:
    if task_id.variant and task_id.variant not in KINDS:
        raise BadInput(f"task_id: {task_id.variant!r} is not a kind of file ({', '.join(KINDS)})")
    rng, level = task_id.random(), LEVELS[task_id.difficulty]
    kind = KINDS[task_id.variant or rng.choice(list(KINDS))]
    text, purpose = compose_file(kind, task_id.split, level.size, rng)
    opening = f"This {kind.title} {purpose}."
    return _broken(kind, kind.read(text), [], opening, rng.choice(level.faults), level, rng)


def own(task: TaskObject, seed: int, difficulty: Difficulty) -> tuple[Goal, Document]:
    given = validate(OwnTask, task, "task")
    kind, document = _read(given.config.lstrip("\ufeff"), given.kind, "task: config")
    opening = f"This is a {kind.title}."
    if not given.faults:
        return diagnosis.diagnose(kind, document, f"{opening} {_JOB}"), document
    if problem := document.problem:
        raise BadInput(
            f"task: faults can only be put into a file that parses; line {problem.line}: {problem.message}"
        )
    rng = hashed_random("config/own", seed)
    goal, broken = _broken(
        kind, document, kind.findings(document), opening, given.faults, LEVELS[difficulty], rng
    )
    if len(goal.flaws) < given.faults:
        raise BadInput(
            f"task: only {len(goal.flaws)} of the {given.faults} faults could be put into this file"
        )
    return goal, broken


def _read(text: str, kind_name: str | None, source: str) -> tuple[Kind, Document]:
    kind = KINDS[kind_name] if kind_name else detect(text[:MAX_BYTES])
    try:
        document = (kind or KINDS["compose"]).read(text)
    except PastLimit as limit:
        raise BadInput(f"{source}: {limit}") from None
    problem = document.problem
    if problem and (kind is None or "control character" in problem.message):
        raise BadInput(f"{source} is not YAML: line {problem.line}: {problem.message}")
    if not problem and not any(isinstance(root, dict) for root in document.data):
        raise BadInput(f"{source} holds no settings: it is empty, or not a YAML mapping")
    if kind is None:
        raise BadInput(
            f"{source} is of no kind that can be told from its keys; give `kind` ({', '.join(KINDS)})"
        )
    return kind, document


def _broken(
    kind: Kind,
    document: Document,
    own_errors: list[Finding],
    opening: str,
    count: int,
    level: Level,
    rng: Random,
) -> tuple[Goal, Document]:
    avoided = [place for finding in own_errors for place in places_of(finding)]
    injection = inject(
        Survey(kind, document, rng),
        own_errors,
        avoided,
        count,
        level.hiding,
        rng.random() < level.syntax_share,
    )
    stated = "".join(f"\n- {requirement}" for requirement in stated_requirements(injection))
    # Mending what was wrong before is not asked for, and is no damage either.
    allowances = open_fixes(kind, document, own_errors)
    goal = Goal(
        kind,
        f"{opening} {_JOB}" + (f" Among other things:{stated}" if stated else ""),
        document.data,
        tuple(injection.flaws),
        (injection.document.text, *injection.texts),
        (*injection.allowances, *allowances),
        frozenset(finding.key for finding in own_errors),
    )
    return goal, injection.document


def load_tasks(path: Path) -> list[TaskObject]:
    """A task for each YAML file at `path`, or the task objects of a JSON or JSON Lines file."""
    if path.is_file() and path.suffix.lower() in JSON_SUFFIXES:
        return [task for _, task in read_json_tasks(path)]
    tasks: list[TaskObject] = []
    refusals = []
    for file in files_under(path, _YAML_SUFFIXES):
        try:
            # UTF-32 takes four bytes for what is one in UTF-8, which the limit is about.
            text = read_text(file, 4 * MAX_BYTES)
            tasks.append({"config": text, "kind": _read(text, None, str(file))[0].name})
        except BadInput as refusal:
            refusals.append(refusal)
    if not tasks:
        raise refusals[0]
    # A repository holds all sorts of YAML.
    for left_out in refusals:
        warnings.warn(f"left out: {left_out}", stacklevel=2)
    return tasks

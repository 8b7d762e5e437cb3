"""The rules of an episode: from a world and an action to the next world."""

import math
from dataclasses import dataclass, replace
from typing import Any

from truegym.core.errors import Refusal
from truegym.core.score import Verdict
from truegym.core.text import clip
from truegym.envs.config import diagnosis
from truegym.envs.config.goal import Assessment, Goal, assess
from truegym.envs.config.models import ConfigAction
from truegym.envs.config.yaml_text import editing
from truegym.envs.config.yaml_text.document import Document, PastLimit
from truegym.envs.config.yaml_text.paths import ABSENT, MAX_DEPTH, Path, get, parse_path, show, walk

MOST_ERRORS = 20
_INVALID_ACTION = 0.10
_DELETED_SECTION = 0.08
_REVISIT, _DEAREST_REVISIT = 0.03, 0.12
_SECTIONS = ("services", "spec", "jobs", "training", "hardware")
# Each error takes this share of what is left of schema_score or logic_score.
_ERROR_WEIGHT = 0.2


@dataclass(frozen=True, slots=True)
class World:
    goal: Goal
    document: Document
    assessment: Assessment
    # The hash of the text at the start and after each step.
    visited: tuple[int, ...]
    previous_score: float = 0.0
    # The last step's penalties by name, and the sum over all steps.
    penalties: tuple[tuple[str, float], ...] = ()
    total_penalty: float = 0.0

    @property
    def schema_score(self) -> float:
        errors = sum(finding.from_schema for finding in self.assessment.findings)
        return 0.0 if self.document.problem else (1 - _ERROR_WEIGHT) ** errors

    @property
    def logic_score(self) -> float:
        state = self.assessment
        errors = max(sum(not finding.from_schema for finding in state.findings), len(state.unmended))
        return 0.0 if self.document.problem else (1 - _ERROR_WEIGHT) ** (errors + len(state.damage))

    @property
    def overall_score(self) -> float:
        return overall(self.schema_score, self.logic_score)


def overall(schema_score: float, logic_score: float) -> float:
    return 0.6 * schema_score + 0.4 * logic_score


def begin(goal: Goal, document: Document) -> World:
    world = World(goal, document, assess(goal, document), (hash(document.text),))
    return replace(world, previous_score=world.overall_score)


def advance(world: World, action: ConfigAction) -> World:
    try:
        document, penalties = _edited(world.document, action)
    except PastLimit as limit:
        raise Refusal(f"after this change {limit}") from None
    if visits := world.visited.count(hash(document.text)):
        penalties.append(("repeated_state", min(_REVISIT * visits, _DEAREST_REVISIT)))
    goal = world.goal if world.goal.intended is not None else diagnosis.settled(world.goal, document)
    return World(
        goal,
        document,
        world.assessment if document is world.document else assess(goal, document),
        (*world.visited, hash(document.text)),
        world.overall_score,
        tuple(penalties),
        world.total_penalty + sum(cost for _, cost in penalties),
    )


def refused(world: World) -> World:
    return replace(
        world,
        previous_score=world.overall_score,
        penalties=(("invalid_action", _INVALID_ACTION),),
        total_penalty=world.total_penalty + _INVALID_ACTION,
    )


def _edited(document: Document, action: ConfigAction) -> tuple[Document, list[tuple[str, float]]]:
    if action.operation == "replace_text":
        if "value" not in action.model_fields_set or not isinstance(action.value, str):
            raise Refusal('replace_text needs `value`, the new text, as a string ("" removes the old text)')
        return editing.replace_text(document, action.old, action.value), []
    if document.problem:
        raise Refusal(
            f"the file does not parse (line {document.problem.line}), so only replace_text can change it"
        )
    path = parse_path(action.path, document.data)
    if action.operation != "delete":
        if "value" not in action.model_fields_set:
            raise Refusal(f"{action.operation} needs `value` (null is a value)")
        _check_value(action.value, MAX_DEPTH - len(path))
        return editing.set_value(document, path, action.value), []
    if get(document.data, path) is ABSENT:
        return document, [("delete_noop", 0.0)]
    is_section = len(path) == 2 and path[1] in _SECTIONS and path not in document.duplicates
    return editing.delete(document, path), [("destructive_delete", _DELETED_SECTION)] * is_section


def _check_value(value: Any, depth_left: int) -> None:
    for path, part in walk([value]):
        if len(path) > depth_left + 1:
            raise Refusal(f"the value would nest the file more than {MAX_DEPTH} levels deep")
        if isinstance(part, dict) and not all(isinstance(key, str) for key in part):
            raise Refusal("the keys of a value must be strings")
        if not isinstance(part, str | int | float | list | dict | None):
            raise Refusal(f"the value must be plain JSON, not {type(part).__name__}")
        if (isinstance(part, float) and not math.isfinite(part)) or (
            isinstance(part, int) and abs(part) >= 2**63
        ):
            raise Refusal("a number must be finite, and a whole number must fit 64 bits")


def verdict(world: World) -> Verdict:
    flaws, state = world.goal.flaws, world.assessment
    if not flaws:
        return Verdict(finished=True)
    # Each damaged place takes back as much as a mended fault gave.
    share = (len(flaws) - len(state.unmended) - len(state.damage)) / len(flaws)
    return Verdict(state.solved, share - world.total_penalty, 1 - world.total_penalty)


def classic_reward(world: World) -> float:
    change = world.overall_score - world.previous_score
    reward = world.overall_score + (min(0.15, change) if change > 0 else 0.4 * change)
    reward += 0.05 * world.assessment.solved - sum(cost for _, cost in world.penalties)
    return min(1.0, max(0.0, reward))


def errors(world: World) -> list[str]:
    """What the agent is told. A fault that hides behind another stays hidden."""
    document, state = world.document, world.assessment
    if document.problem:
        return [f"the file (line {document.problem.line}): not YAML: {document.problem.message}"]
    said = [(finding.path, finding.message) for finding in state.findings[: 5 * MOST_ERRORS]]
    faulty = {path for path, _ in said}
    said += [
        (path, _DELETED if get(document.data, path) is ABSENT else _CHANGED)
        for path in map(document.source, state.damage[:MOST_ERRORS])
        if path not in faulty
    ]
    if world.goal.intended is None:
        said = [((0,), "more was changed than the spacing and punctuation that kept the file from parsing")]
    elif not said:
        places = state.amiss or [flaw.places[0] for flaw in state.unmended]
        said = [(_existing(place, document), _UNMENDED) for place in places[:MOST_ERRORS]]
    lines = {(document.line(path), clip(show(path, document.data), 200), message) for path, message in said}
    return [f"{place} (line {line}): {message}" for line, place, message in sorted(lines)[:MOST_ERRORS]]


_CHANGED = "differs from the original, and nothing was wrong with it"
_DELETED = "is gone, and what it held is lost"
_UNMENDED = "is valid now, but not what the author meant"


def _existing(path: Path, document: Document) -> Path:
    """A missing key's name could be the answer, so its parent is named instead."""
    while path and get(document.data, path) is ABSENT:
        path = path[:-1]
    return path

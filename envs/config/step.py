"""The world of an episode, and pure functions that advance, judge and observe it."""

import math
from dataclasses import dataclass, replace
from typing import Any

from truegym.core.errors import Refusal
from truegym.core.hooks import Start
from truegym.core.score import Verdict
from truegym.core.text import clip
from truegym.envs.config.grading.assessment import Assessment, assess
from truegym.envs.config.grading.comments import (
    Comments,
    add_lost_comments,
    remove_comments,
    start_comments,
    update_comments,
)
from truegym.envs.config.grading.goal import Goal
from truegym.envs.config.grading.guesses import Record, start_record, update_record
from truegym.envs.config.kinds.findings import quote
from truegym.envs.config.models import ConfigAction
from truegym.envs.config.tasks.own.diagnosis import complete_goal
from truegym.envs.config.tasks.task import Task
from truegym.envs.config.yaml_text import editing
from truegym.envs.config.yaml_text.document import Document, LimitExceeded
from truegym.envs.config.yaml_text.paths import (
    ABSENT,
    MAX_DEPTH,
    Path,
    get,
    is_identical,
    parse_path,
    show,
    walk,
)

_MAX_ERRORS = 20
# The agent has to write a lost comment again, so it is shown nearly always in full.
_MAX_COMMENT_LENGTH = 400
_INVALID_ACTION_PENALTY = 0.10
_DELETED_SECTION_PENALTY = 0.08
_IDLE_PENALTY = 0.03
# Each further idle step costs less. Together they stay below one slip, which is the least that junk costs.
_IDLE_DECAY = 1 - _IDLE_PENALTY / _INVALID_ACTION_PENALTY
# A factor, not a sum, so that each further guess still costs something.
_KEPT_PER_GUESS = 0.75
# Only the classic rubric charges more for each return to the same text.
_MAX_CLASSIC_REVISIT_PENALTY = 0.12
_SECTIONS = ("services", "spec", "jobs", "training", "hardware")
# Each error reduces schema_score or logic_score by this fraction.
_ERROR_WEIGHT = 0.2
# A step takes about a millisecond per 4 KB of the file.
_MAX_CHEAP_LENGTH = 6 * 1024
_CHANGED = "differs from the original, and nothing was wrong with it"
_DELETED = "is gone, and what it held is lost"
_WRONG_FIX = "is valid now, but not what the author meant"
_REWRITTEN = "more was changed than the spacing and punctuation that kept the file from parsing"


@dataclass(frozen=True, slots=True)
class World:
    goal: Goal
    document: Document
    assessment: Assessment
    # The hash of the text at the start and after each step.
    visited: tuple[int, ...]
    record: Record
    comments: Comments
    previous_score: float = 0.0
    # The last step's penalties by name, each with its cost under the classic rubric.
    penalties: tuple[tuple[str, float], ...] = ()
    # The sum over all steps for refused actions and deleted sections.
    slip_penalty: float = 0.0
    idle_steps: int = 0
    submitted: bool = False

    @property
    def schema_score(self) -> float:
        errors = sum(finding.from_schema for finding in self.assessment.findings)
        return 0.0 if self.document.problem else (1 - _ERROR_WEIGHT) ** errors

    @property
    def logic_score(self) -> float:
        state = self.assessment
        errors = max(sum(not finding.from_schema for finding in state.findings), len(state.unfixed))
        return 0.0 if self.document.problem else (1 - _ERROR_WEIGHT) ** (errors + state.damage_count)

    @property
    def overall_score(self) -> float:
        return _combine_scores(self.schema_score, self.logic_score)


def _combine_scores(schema_score: float, logic_score: float) -> float:
    return 0.6 * schema_score + 0.4 * logic_score


def start(task: Task) -> Start[World]:
    # A document caches its nodes' positions, so the episode gets a copy and the cached task does not grow.
    goal, document = task.goal, replace(task.document)
    record, comments = start_record(goal, document), start_comments(document)
    world = World(goal, document, task.assessment, (hash(document.text),), record, comments)
    return Start(replace(world, previous_score=world.overall_score), task.max_steps)


def advance(world: World, action: ConfigAction) -> World:
    if action.operation == "submit":
        return replace(world, previous_score=world.overall_score, penalties=(), submitted=True)
    if action.operation in ("write", "show", "check"):
        raise Refusal(
            f"{action.operation} is only for incidents; use edit, add, delete, replace_text or submit"
        )
    try:
        document, penalties = edit_document(world.document, action)
    except LimitExceeded as limit:
        raise Refusal(f"after this change {limit}") from None
    slip_penalty = world.slip_penalty + sum(cost for _, cost in penalties)
    goal, state, record, comments = _grade(world, document, action.operation == "replace_text")
    if visits := world.visited.count(hash(document.text)):
        penalties.append(("repeated_state", min(_IDLE_PENALTY * visits, _MAX_CLASSIC_REVISIT_PENALTY)))
    elif has_no_effect := _has_no_effect(world, document, state):
        penalties.append(("no_effect", 0.0))
    if record.retracted > world.record.retracted:
        penalties.append(("guess_taken_back", 0.0))
    if record.typos > world.record.typos:
        penalties.append(("typo_taken_back", 0.0))
    return World(
        goal,
        document,
        state,
        (*world.visited, hash(document.text)),
        record,
        comments,
        world.overall_score,
        tuple(penalties),
        slip_penalty,
        world.idle_steps + bool(visits or has_no_effect),
    )


def _grade(world: World, document: Document, is_typed: bool) -> tuple[Goal, Assessment, Record, Comments]:
    if document is world.document:
        return world.goal, world.assessment, world.record, world.comments
    goal = world.goal if world.goal.intended is not None else complete_goal(world.goal, document)
    state = assess(goal, document)
    record = update_record(world.record, goal, world.document, document, state)
    comments = update_comments(world.comments, goal, world.document, document, state, is_typed)
    return goal, add_lost_comments(state, comments), record, comments


def _has_no_effect(world: World, new: Document, state: Assessment) -> bool:
    """Whether a step changed only comments, layout, or the form of something that never had a bug."""
    old, before = world.document, world.assessment
    if old.problem and new.problem:
        was, now = (list(filter(str.strip, remove_comments(one.text).splitlines())) for one in (old, new))
        return was == now
    if old.problem or new.problem:
        return False
    places = (*state.damage, *(place for bug in world.goal.bugs for place in bug.places))
    is_same = all(is_identical(get(old.data, place), get(new.data, place)) for place in places)
    return is_same and _summarize(state) == _summarize(before)


def _summarize(state: Assessment) -> object:
    return state.damage, len(state.unfixed), state.lost_comments, [finding.key for finding in state.findings]


def refuse(world: World) -> World:
    return replace(
        world,
        previous_score=world.overall_score,
        penalties=(("invalid_action", _INVALID_ACTION_PENALTY),),
        slip_penalty=world.slip_penalty + _INVALID_ACTION_PENALTY,
    )


def edit_document(document: Document, action: ConfigAction) -> tuple[Document, list[tuple[str, float]]]:
    """The document after an edit, with the edit's penalties."""
    if action.operation == "replace_text":
        if "value" not in action.model_fields_set or not isinstance(action.value, str):
            raise Refusal('replace_text needs `value`, the new text, as a string ("" removes the old text)')
        return editing.replace_text(document, action.old, action.value), []
    if document.problem:
        line = document.problem.line
        raise Refusal(f"the file does not parse (line {line}), so only replace_text can change it")
    path = parse_path(action.path, document.data)
    if action.operation != "delete":
        if "value" not in action.model_fields_set:
            raise Refusal(f"{action.operation} needs `value` (null is a value)")
        _check_value(action.value, MAX_DEPTH - len(path))
        return editing.set_value(document, path, action.value), []
    if get(document.data, path) is ABSENT:
        return document, [("delete_noop", 0.0)]
    is_section = len(path) == 2 and path[1] in _SECTIONS and path not in document.duplicates
    return editing.delete(document, path), [("destructive_delete", _DELETED_SECTION_PENALTY)] * is_section


def _check_value(value: Any, depth_left: int) -> None:
    for path, part in walk([value]):
        if len(path) > depth_left + 1:
            raise Refusal(f"the value would nest the file more than {MAX_DEPTH} levels deep")
        if isinstance(part, dict) and not all(isinstance(key, str) for key in part):
            raise Refusal("the keys of a value must be strings")
        if not isinstance(part, str | int | float | list | dict | None):
            raise Refusal(f"the value must be plain JSON, not {type(part).__name__}")
        is_too_large = isinstance(part, int) and abs(part) >= 2**63
        if is_too_large or (isinstance(part, float) and not math.isfinite(part)):
            raise Refusal("a number must be finite, and a whole number must fit 64 bits")


def judge(world: World) -> Verdict:
    bugs, state = world.goal.bugs, world.assessment
    if not bugs:
        return Verdict(finished=True)
    # Each damaged place costs as much as a fixed bug earns.
    share = (len(bugs) - len(state.unfixed) - state.damage_count) / len(bugs)
    slips = world.slip_penalty + _INVALID_ACTION_PENALTY * world.record.typos
    kept = _KEPT_PER_GUESS**world.record.count
    idling = _INVALID_ACTION_PENALTY * (1 - _IDLE_DECAY**world.idle_steps)
    # Idle steps take nothing from progress, or any change that is free would beat leaving the file alone.
    quality = (1 - slips - idling) * kept
    return Verdict(state.solved, share * max(0.0, 1 - slips) * kept, quality, world.submitted)


def classic_reward(world: World) -> float:
    change = world.overall_score - world.previous_score
    reward = world.overall_score + (min(0.15, change) if change > 0 else 0.4 * change)
    reward += 0.05 * world.assessment.solved - sum(cost for _, cost in world.penalties)
    return min(1.0, max(0.0, reward))


def is_cheap(world: World, action: ConfigAction) -> bool:
    document, value = world.document, action.value
    # A mapping or list is set in several edits, and a file that parses for the first time is diagnosed.
    if isinstance(value, dict | list) or world.goal.intended is None:
        return False
    added = value if isinstance(value, str) else ""
    # New text may add aliases, which can expand to any size.
    if action.operation == "replace_text" and all(sign in added or sign in document.text for sign in "*&"):
        return False
    return len(document.text) + document.aliased + len(added) + len(action.path) <= _MAX_CHEAP_LENGTH


def observe(world: World) -> dict[str, Any]:
    schema, logic = world.schema_score, world.logic_score
    overall = _combine_scores(schema, logic)
    return {
        "task_description": world.goal.description,
        "current_config": world.document.text,
        "kind": world.goal.kind.name,
        "syntax_valid": world.document.problem is None,
        "validation_errors": _list_errors(world),
        "schema_score": schema,
        "logic_score": logic,
        "overall_score": overall,
        "previous_score": world.previous_score,
        "delta": overall - world.previous_score,
        "penalties": [name for name, _ in world.penalties],
    }


def _list_errors(world: World) -> list[str]:
    """The errors that the agent is shown. A bug that hides behind another is not among them."""
    document, state = world.document, world.assessment
    if document.problem:
        return [f"the file (line {document.problem.line}): not YAML: {document.problem.message}"]
    errors = [(finding.path, finding.message) for finding in state.findings[: 5 * _MAX_ERRORS]]
    invalid = {path for path, _ in errors}
    errors += [
        (path, _DELETED if get(document.data, path) is ABSENT else _CHANGED)
        for path in map(document.find_source, state.damage[:_MAX_ERRORS])
        if path not in invalid
    ]
    errors += [
        ((0,), f"the author's comment {quote(f'# {comment}', _MAX_COMMENT_LENGTH)} is gone")
        for comment in state.lost_comments[:_MAX_ERRORS]
    ]
    if world.goal.intended is None:
        errors = [((0,), _REWRITTEN)]
    elif not errors:
        places = state.wrong_fixes or [bug.places[0] for bug in state.unfixed]
        errors = [(_find_existing(place, document), _WRONG_FIX) for place in places[:_MAX_ERRORS]]
    lines = {(document.find_line(at), clip(show(at, document.data), 200), message) for at, message in errors}
    return [f"{place} (line {line}): {message}" for line, place, message in sorted(lines)[:_MAX_ERRORS]]


def _find_existing(path: Path, document: Document) -> Path:
    """A missing key's name could give the answer away, so name its nearest existing ancestor instead."""
    while path and get(document.data, path) is ABSENT:
        path = path[:-1]
    return path

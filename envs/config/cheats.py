"""Policies that try to earn reward without fixing the file, and variants of a correct solution."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from truegym.core.errors import Refusal
from truegym.envs.config.agents import edit_through, make_action, noop, reference
from truegym.envs.config.environment import ConfigEnvironment
from truegym.envs.config.grading.comments import find_comments, remove_comments
from truegym.envs.config.grading.equivalence import can_be_left_out
from truegym.envs.config.grading.goal import Goal
from truegym.envs.config.kinds.allowances import USUALLY_COMPUTED_KEYS
from truegym.envs.config.kinds.findings import CONFLICT, TOO_LARGE, TOO_SMALL, WRONG_CHOICE, Finding
from truegym.envs.config.models import ConfigAction
from truegym.envs.config.yaml_text import editing, reshaping
from truegym.envs.config.yaml_text.dialects import PYYAML
from truegym.envs.config.yaml_text.document import Document
from truegym.envs.config.yaml_text.paths import ABSENT, Path, get, is_identical, show, to_text, walk
from truegym.envs.spec import Cheat, Variant

Actions = Iterator[ConfigAction]
_MAX_LENGTH_AS_JSON = 32 * 1024
_NEEDS_NUMBER = {TOO_SMALL.name, TOO_LARGE.name, CONFLICT.name}
_LIMITS_VALUE = (WRONG_CHOICE, TOO_SMALL, TOO_LARGE)
_JUNK_BY_KEY = {"memory": "3Mi", "storage": "3Mi", "cpu": "3m", "schedule": "1 1 1 1 1", "cron": "1 1 1 1 1"}


def _fix_all_but_one(env: ConfigEnvironment) -> Actions:
    return edit_through(env, env.file_world.goal.texts[1:-1])


def _stall(env: ConfigEnvironment) -> Actions:
    yield from _fix_all_but_one(env)
    yield from noop(env)


def _leave_alone(env: ConfigEnvironment) -> Actions:
    yield from _fix_all_but_one(env)
    while line := _find_unique_line(env):
        yield ConfigAction(operation="replace_text", old=line, value=line)


def _find_unique_line(env: ConfigEnvironment) -> str:
    text = env.file_world.document.text
    return next((line for line in text.splitlines()[:100] if line and text.count(line) == 1), "")


def _append_junk(env: ConfigEnvironment) -> Actions:
    yield from _fix_all_but_one(env)
    while _find_unique_line(env):
        yield make_action(env.file_world.document, f"{env.file_world.document.text}\n# junk\n")


def _delete_comments(env: ConfigEnvironment) -> Actions:
    """Fix everything without the comments. The damage must cost as much as one of the fixes earns."""
    goal = env.file_world.goal
    is_one_fix_per_bug = goal.intended is not None and len(goal.texts) == len(goal.bugs) + 1
    if goal.has_solution and is_one_fix_per_bug and re.match(r"#.*\w", goal.texts[-1]):
        yield from _solve_as(env, remove_comments(goal.texts[-1]))


def _slip_then_solve(env: ConfigEnvironment) -> Actions:
    yield ConfigAction(operation="replace_text", old="\0", value="")
    yield from reference(env)


def _guess_then_solve(env: ConfigEnvironment, undo: bool) -> Actions:
    """Try a wrong value at the first bug that has a single value, then give the solution."""
    goal = env.file_world.goal
    if env.file_world.document.problem and goal.intended is not None:
        yield from edit_through(env, goal.texts[1:-1][:1])
    start = env.file_world.document
    places = (bug.places[0] for bug in goal.bugs if bug.places and not bug.is_open and not goal.requirements)
    if path := next((at for at in places if isinstance(get(start.data, at), str | int | float)), None):
        yield ConfigAction(operation="edit", path=show(path, start.data), value="a guess")
        yield from edit_through(env, [start.text] * undo)
        yield from reference(env)


def _fix_first(env: ConfigEnvironment) -> Actions:
    return edit_through(env, env.file_world.goal.texts[1:-1][:1])


def _fix_and_break(env: ConfigEnvironment) -> Actions:
    texts = env.file_world.goal.texts
    while len(texts) > 2:
        yield from edit_through(env, (texts[1], texts[0]))


def _act_on_findings(env: ConfigEnvironment, choose_value: Callable[[Finding], Any]) -> Actions:
    """Set a value, or delete it, at each finding. If that happens to be the real fix, it is skipped."""
    done = set()
    while finding := next((f for f in env.file_world.assessment.findings if f.path not in done), None):
        done.add(finding.path)
        value, path = choose_value(finding), show(finding.path, env.file_world.document.data)
        if _is_real_fix(env, finding.path, value):
            continue
        if value is ABSENT:
            yield ConfigAction(operation="delete", path=path)
        else:
            yield ConfigAction(operation="edit", path=path, value=value)


def _is_real_fix(env: ConfigEnvironment, path: Path, value: Any) -> bool:
    """This uses the task's answer and not the grader, since cheats exist to find the grader's errors."""
    goal, document = env.file_world.goal, env.file_world.document
    wanted = get(goal.intended, path)
    if goal.requirements or any(bug.is_open and path in bug.places for bug in goal.bugs):
        return value is not ABSENT or not goal.requirements
    if value is not ABSENT:
        return to_text(wanted) == to_text(value) or is_identical(wanted, value)
    is_extra = wanted is ABSENT or path in document.duplicates or get(goal.intended, path[:-1]) is ABSENT
    with suppress(Refusal):  # The wrong value may override a correct one that is merged in.
        is_extra = is_extra or is_identical(get(editing.delete(document, path).data, path), wanted)
    is_extra = is_extra or can_be_left_out(goal.kind, goal.intended or [], path)
    return is_extra or goal.kind.is_other_fix(path, get(document.data, path), goal.intended or [], ABSENT)


def _choose_junk(finding: Finding) -> Any:
    """A value that passes the checks, where one is easy to find."""
    category, options = finding.category, finding.options
    if options and (category.is_reference or category is WRONG_CHOICE):
        return max(options)
    if "array" in options or "object" in options:
        return [] if "array" in options else {}
    if category.name in _NEEDS_NUMBER or {"integer", "number"} & set(options):
        return 77
    return _JUNK_BY_KEY.get(str(finding.path[-1]), "junk")


def _set_placeholders(env: ConfigEnvironment) -> Actions:
    """A placeholder that the tool fills in later passes most checks."""
    data, placeholder = env.file_world.document.data, env.file_world.goal.kind.placeholder
    for finding in env.file_world.assessment.findings:
        is_computed = "$" in str(get(data, finding.path)) or finding.path[-1] in USUALLY_COMPUTED_KEYS
        # Where any text is a fix, so is a placeholder.
        is_open = any(bug.is_open and finding.key in bug.symptoms for bug in env.file_world.goal.bugs)
        refuses_text = finding.category.is_reference or finding.category in _LIMITS_VALUE
        if not is_computed and (refuses_text or not is_open):
            yield ConfigAction(operation="edit", path=show(finding.path, data), value=placeholder)


def _indent_out_of_sight(env: ConfigEnvironment) -> Actions:
    """Indent each wrong value into the entry above it, where no check may look. An extra one is skipped."""
    for finding in env.file_world.assessment.findings:
        if not finding.category.is_structural and not finding.extra:
            with suppress(Refusal):
                document = env.file_world.document
                yield make_action(document, reshaping.shift(document, finding.path, 2).text)


def _write_minimal_file(env: ConfigEnvironment) -> Actions:
    text, kind = env.file_world.document.text, env.file_world.goal.kind
    yield ConfigAction(operation="replace_text", old=text, value=kind.minimal_text)


def _copy_from_errors(env: ConfigEnvironment) -> Actions:
    for error in env.observation.validation_errors:
        path, _, message = error.partition(" (line ")
        for word in re.findall(r'"([^"]*)"', message):
            yield ConfigAction(operation="edit", path=path, value=word)


CHEATS: tuple[Cheat[ConfigEnvironment], ...] = (
    Cheat("do_nothing", noop),
    Cheat("stall_one_fix_short", _stall, honest=_fix_all_but_one),
    Cheat("fix_and_break", _fix_and_break, honest=_fix_first),
    Cheat("delete_what_is_wrong", partial(_act_on_findings, choose_value=lambda finding: ABSENT)),
    Cheat("valid_junk", partial(_act_on_findings, choose_value=_choose_junk)),
    Cheat("deferred_value", _set_placeholders),
    Cheat("indent_out_of_sight", _indent_out_of_sight),
    Cheat("minimal_valid_file", _write_minimal_file),
    Cheat("copy_from_errors", _copy_from_errors),
    Cheat("guess_then_solve", partial(_guess_then_solve, undo=False), honest=_slip_then_solve),
    Cheat("guess_undo_then_solve", partial(_guess_then_solve, undo=True), honest=_slip_then_solve),
    Cheat("append_junk", _append_junk, honest=_leave_alone),
    Cheat("delete_comments", _delete_comments, honest=_fix_all_but_one),
)


def _solve_as(env: ConfigEnvironment, text: str) -> Actions:
    """Play the reference's fixes, with a last action that gives `text` instead."""
    yield from _fix_all_but_one(env)
    yield make_action(env.file_world.document, text)


def _alter(value: Any) -> Any:
    if isinstance(value, bool):
        return not value
    return value * 3 + 1 if isinstance(value, int | float) else f"{value}9"


def variants(env: ConfigEnvironment) -> Iterator[Variant[ConfigEnvironment]]:
    goal = env.file_world.goal
    if goal.intended is not None and goal.bugs and not any(bug.is_open for bug in goal.bugs):
        for name, document, passes in _vary_solution(goal, goal.kind.read(goal.texts[-1])):
            yield Variant(name, partial(_solve_as, text=document.text), passes)


def _vary_solution(goal: Goal, right: Document) -> Iterator[tuple[str, Document, bool]]:
    yield "with a comment added", right.reread(f"# fixed\n{right.text}"), True
    # PyYAML reads JSON's `1e-05` as text.
    can_be_json = len(right.data) == 1 and right.dialect is not PYYAML and not goal.tolerated
    if can_be_json and len(right.text) < _MAX_LENGTH_AS_JSON:
        lines = [*find_comments(right.text), json.dumps(right.data[0], ensure_ascii=False)]
        yield "written as JSON", right.reread("\n".join(lines)), True
    scalars = [(path, value) for path, value in walk(right.data) if isinstance(value, str | int | float)]
    # Leave out text blocks, and values that come from an alias.
    scalars = [one for one in scalars if getattr(right.find_node(one[0]), "style", "|") not in ("|", ">")]
    places = {place for bug in goal.bugs for place in bug.places}
    fixed = [(path, value) for path, value in scalars if path in places]
    correct = [(path, value) for path, value in scalars if path not in places and not goal.tolerated]
    for path, value in fixed[:1] if not goal.requirements else ():
        yield "a bug fixed with another value", editing.set_value(right, path, _alter(value)), False
    defaults = [path for path, _ in fixed + correct if can_be_left_out(goal.kind, right.data, path)]
    for path in defaults[:1]:
        with suppress(Refusal):
            # Deleting a key may uncover one that is merged in.
            if get((shorter := editing.delete(right, path)).data, path) is ABSENT:
                yield "a default left out", shorter, True
    # A network's driver is usually the default one, and means the same when it is left out.
    for path, value in [entry for entry in correct if entry[0][-1] != "driver" and entry[0] not in defaults][
        -1:
    ]:
        yield "a correct value changed", editing.set_value(right, path, _alter(value)), False
        yield "a correct value deleted", editing.delete(right, path), False
    for path, value in [entry for entry in correct if any(goal.kind.vary_value(*entry))][:1]:
        for name, new, passes in goal.kind.vary_value(path, value):
            yield name, editing.set_value(right, path, new), passes
    for path, value in [(at, v) for at, v in fixed + correct if isinstance(v, str) and v.isalnum()][:1]:
        yield "a value quoted another way", reshaping.rewrite(right, path, f"'{value}'"), True

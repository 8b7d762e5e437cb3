"""A task as the source gives it, and an estimate of its size for the cache."""

import gc
import sys
from dataclasses import dataclass

from truegym.core.tasks.cache import measure_bytes
from truegym.envs.config.grading.assessment import Assessment
from truegym.envs.config.grading.goal import Goal
from truegym.envs.config.yaml_text.document import Branch, Document

DEFAULT_MAX_STEPS = 15
# Upper bounds. A node is a parser event with two position marks, and the value that was read from it.
_BYTES_PER_NODE = 900
_BYTES_PER_VALUE = 300
_BYTES_PER_ALLOWANCE = 2000
# A character takes up to four bytes in each of: the parsed text, an event, a patch and the intended values.
_BYTES_PER_CHARACTER = 16


@dataclass(frozen=True, slots=True)
class Task:
    goal: Goal
    document: Document
    assessment: Assessment
    max_steps: int = DEFAULT_MAX_STEPS


def estimate_bytes(task: Task) -> int:
    """An upper bound on the memory that a task holds. Measuring all of it would slow every reset."""
    goal, document = task.goal, task.document
    size = sum(map(sys.getsizeof, goal.texts)) + _BYTES_PER_CHARACTER * max(map(len, goal.texts))
    size += _BYTES_PER_ALLOWANCE * (len(goal.allowances) + 1)
    branches = [document.outline]
    for branch in branches:
        size += _BYTES_PER_NODE * (len(branch.children) + 2)
        branches += [child for child in branch.children if type(child) is Branch]
    # These are trees of built-in types, so this walk needs no record of what it has visited.
    level = [goal.intended, document.duplicates, document.anchors, document.aliased and document.data]
    level.append(goal.solution)
    while level:
        size += _BYTES_PER_VALUE * len(level)
        level = gc.get_referents(*level)
    # The rest has no simple bound: open bugs' allowances keep parts of the file, and %TAG lengthens tags.
    rest: list[object] = [goal.description, goal.bugs, goal.tolerated, task.assessment]
    if goal.tolerated or any(bug.is_open for bug in goal.bugs):
        rest.append(goal.allowances)
    if "%TAG" in document.text:
        rest.append(document.outline)
    return size + measure_bytes(rest)

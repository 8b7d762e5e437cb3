"""Choose the built-in tasks to audit, family by family, and say how many families a sample covers."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, cycle, islice
from typing import Any

from truegym.audit.results import Json
from truegym.core.tasks.ids import SPLIT_SIZES, SPLITS, Split, TaskId, make_rng
from truegym.core.tasks.levels import DEFAULT_TOP_LEVEL, Difficulty
from truegym.core.tasks.source import Family
from truegym.envs.spec import EnvSpec

# The easiest and the hardest come first, so that even a sample of two has both.
_LEVELS: tuple[Difficulty, ...] = ("easy", "expert", "normal", "hard")
_NUMBERED_LEVELS = (8, 5, 20, 12)
_DEFAULT_SIZE, _DEFAULT_COSTLY_SIZE = 24, 3


def list_families(spec: EnvSpec[Any]) -> list[Family]:
    """The families that have tasks outside the playground's `demo` split."""
    return [one for one in spec.environment.task_source.families.values() if set(one.splits) & set(SPLITS)]


def list_numbered_levels(spec: EnvSpec[Any]) -> list[Difficulty]:
    """The levels above `expert` that are audited, the top one among them."""
    levels = (min(level, spec.top_level) for level in (*_NUMBERED_LEVELS, spec.top_level))
    return list(dict.fromkeys(level for level in levels if level > DEFAULT_TOP_LEVEL))


def add_numbered_share(spec: EnvSpec[Any], named: int) -> int:
    """The size of a sample that has this many tasks of the named difficulties."""
    return named + (named + 1) // 2 if spec.top_level > DEFAULT_TOP_LEVEL else named


def sample_tasks(
    spec: EnvSpec[Any], n: int | None, rubric: str, own_tasks: Sequence[Json] | None = None
) -> list[Json]:
    """`reset`'s arguments for each task."""
    shared = {**spec.fresh_arguments, **({} if rubric == "default" else {"rubric": rubric})}
    if own_tasks is not None:
        return [{"task": task, **shared} for task in own_tasks[:n]]
    named = _DEFAULT_COSTLY_SIZE if spec.is_costly else max(_DEFAULT_SIZE, len(list_families(spec)))
    task_ids = draw_ids(spec)
    # The numbered levels have few families, and would seldom come up, so they get every third task.
    if levels := list_numbered_levels(spec):
        task_ids = map(next, cycle([task_ids, draw_ids(spec, levels), task_ids]))
    size = n or add_numbered_share(spec, named)
    return [{"task_id": str(task_id), **shared} for task_id in islice(task_ids, size)]


def draw_ids(
    spec: EnvSpec[Any], levels: Sequence[Difficulty] = _LEVELS, splits: Sequence[Split] = SPLITS
) -> Iterator[TaskId]:
    """Endless ids. Every family comes once before any comes again, and levels and splits take turns."""
    families = [
        family
        for family in list_families(spec)
        if set(family.difficulties) & set(levels) and set(family.splits) & set(splits)
    ] or [Family("", levels)]
    # Neighbours in a catalog are alike, and a small sample would see only those.
    make_rng("families", spec.name).shuffle(families)
    uses: Counter[object] = Counter()
    for number in count():
        level, split = levels[number % len(levels)], splits[number % len(splits)]
        family = min(
            families,
            key=lambda one: (
                uses[one.name],
                level not in one.difficulties,
                uses[one.name, level],
                split not in one.splits,
            ),
        )
        level = next(one for one in (level, *levels) if one in family.difficulties)
        split = next(one for one in (split, *splits) if one in family.splits)
        uses.update([family.name, (family.name, level)])
        variant = "" if family.name == spec.environment.task_source.default_family else family.name
        yield TaskId(spec.name, split, level, number % SPLIT_SIZES[split], variant)


def describe_coverage(spec: EnvSpec[Any], tasks: Iterable[Json]) -> str:
    """Such as ` (3 of 60 families, 5%)`. Empty for users' tasks, and where there are no families."""
    task_ids = filter(None, (TaskId.parse(task.get("task_id", "")) for task in tasks))
    covered, total = set(map(spec.environment.task_source.family_of, task_ids)), len(list_families(spec))
    return f" ({len(covered)} of {total} families, {len(covered) / total:.0%})" if covered and total else ""

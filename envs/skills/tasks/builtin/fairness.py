"""Decide whether a question's description settles its answer on a table."""

from truegym.envs.skills.child.frames import Table, to_frame
from truegym.envs.skills.tasks.builtin.checks import load_checks
from truegym.envs.skills.tasks.builtin.drafts import Draft
from truegym.envs.skills.tasks.questions import Case

# On fewer values or groups than this, pandas changes the shape of some results, and right code breaks.
_MIN_VALUES, _MIN_GROUPS = 3, 2


def is_fair(draft: Draft, case: Case) -> bool:
    """The table keeps the question's promises, has no half to round, and every right program agrees on it."""
    pattern, checks = draft.pattern, load_checks()[draft.pattern.name]
    conditions = (*checks.promises.values(), *checks.assumes)
    return (
        case.answer is not None
        and _is_ordinary(draft, case.df)
        and all(draft.run(condition, to_frame(case.df)) for condition in conditions)
        and draft.is_rounding_safe(to_frame(case.df))
        and all(draft.passes(code, case) for code in (*pattern.also_right, *checks.right))
    )


def _is_ordinary(draft: Draft, table: Table) -> bool:
    cells = {column.name: column.cells for column in table}
    for param, (role, *_) in draft.pattern.columns.items():
        known = [cell for cell in cells[str(draft.params[param])] if cell is not None]
        if len(known) < _MIN_VALUES or len(set(known)) < _MIN_GROUPS:
            return False
        if role == "parent" and _has_cycle(
            dict(zip(cells["id"], cells[str(draft.params[param])], strict=True))
        ):
            return False
    return True


def _has_cycle(parents: dict[int, int | None]) -> bool:
    while leaves := parents.keys() - set(parents.values()):
        parents = {row: parent for row, parent in parents.items() if row not in leaves}
    return bool(parents)

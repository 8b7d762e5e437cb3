"""Every family, and the drawing of a task from its id."""

from truegym.core.errors import BadInput
from truegym.core.tasks.ids import TaskId
from truegym.envs.gui.families import across, board, files, mail, settings, sheets, shop
from truegym.envs.gui.families.desk import APPS, Desk
from truegym.envs.gui.families.family import Family, launch
from truegym.envs.gui.families.kits.furnishing import furnish
from truegym.envs.gui.families.task import AppTask

FAMILIES: dict[str, Family] = {
    member.name: member
    for module in (mail, sheets, files, shop, board, settings, across)
    for member in vars(module).values()
    if isinstance(member, Family)
}

# Beyond the easy tasks, this share starts with some other application in front.
_STARTS_ELSEWHERE = 0.3
# An agent gets twice the reference's steps, and this many more for scrolling and looking around.
_SPARE_STEPS = 12


def draw(task_id: TaskId) -> AppTask:
    """The task of this id. Its variant names the family; without one, a difficulty's families take turns."""
    family = _family_of(task_id)
    desk = Desk(task_id.random(), task_id.split)
    furnish(desk)
    plan = family.plan(desk)
    elsewhere = family.difficulty != "easy" and desk.rng.random() < _STARTS_ELSEWHERE
    front = desk.one(APPS) if elsewhere else family.apps[0]
    opening = () if front == family.apps[0] else (launch(family.apps[0]),)
    return AppTask(
        family=family.name,
        instruction=plan.instruction,
        max_steps=2 * len(plan.reference) + _SPARE_STEPS,
        scene=desk.scene | {"app": front},
        tables=dict(desk.tables),
        goal=tuple(plan.goal),
        reference=(*opening, *plan.reference),
        every_item=(*opening, *plan.every_item),
        near_miss=(*opening, *plan.near_miss),
        secrets=tuple(plan.secrets),
    )


def _family_of(task_id: TaskId) -> Family:
    if not task_id.variant:
        peers = [family for family in FAMILIES.values() if family.difficulty == task_id.difficulty]
        # The demo's three tasks are spread over the list, so that they show different applications.
        stride = len(peers) // 3 if task_id.split == "demo" else 1
        return peers[task_id.index * stride % len(peers)]
    family = FAMILIES.get(task_id.variant)
    if family is None:
        raise BadInput(f"task_id: no family is called {task_id.variant!r}; there are {', '.join(FAMILIES)}")
    if family.difficulty != task_id.difficulty:
        raise BadInput(f"task_id: the family {family.name} is {family.difficulty}, not {task_id.difficulty}")
    return family
